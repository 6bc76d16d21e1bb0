"""Assertions that two results are the same."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.values import Values


def assert_same(first: Any, second: Any) -> None:
    """Assert that two results are equal, with their labels, but for rounding."""
    if isinstance(first, list | tuple):
        for one, other in zip(first, second, strict=True):
            assert_same(one, other)
        return
    if isinstance(first, Mapping):
        first, second = repr(first), repr(second)
    assert type(first) is type(second), (type(first), type(second))
    if isinstance(first, Dataset):
        for field in ("labels", "lablist", "featlab", "ident"):
            assert_array_equal(getattr(first, field), getattr(second, field), field)
    first, second = np.asarray(first), np.asarray(second)
    assert first.shape == second.shape, (first.shape, second.shape)
    if first.dtype.kind == "f":
        scale = np.abs(second[np.isfinite(second)]).max(initial=0)
        assert_allclose(first, second, rtol=1e-9, atol=1e-12 * scale)
    else:
        assert_array_equal(first, second)


def assert_identical(first: Any, second: Any, place: str = "value") -> None:
    """Assert that two values hold exactly the same, down to the types of their parts."""
    if first is second:
        return
    if isinstance(first, Values):  # which may compute their numbers when they are read
        first, second = ([x.array, x.shape[1] and x.winners()] for x in (first, second))
    elif hasattr(first, "toarray"):
        first, second = ([type(x), x.toarray()] for x in (first, second))
    elif hasattr(first, "_asdict"):
        first, second = first._asdict(), second._asdict()
    assert type(first) is type(second), f"{place}: {type(first)} is not {type(second)}"
    if isinstance(first, np.ndarray) and not first.dtype.hasobject:
        assert_array_equal(first, second, place, strict=True)
    elif hasattr(first, "iterrows"):  # a DataFrame
        import pandas as pd

        pd.testing.assert_frame_equal(first, second, check_exact=True, obj=place)
    elif (parts := _parts(first, second)) is None:
        assert repr(first) == repr(second), f"{place}: {first!r} is not {second!r}"
    else:
        others = _parts(second, first) or {}
        assert parts.keys() == others.keys(), f"{place}: has {[*parts]}, not {[*others]}"
        for key, part in parts.items():
            assert_identical(part, others[key], f"{place}.{key}")


def _parts(value: Any, other: Any) -> dict[Any, Any] | None:
    if isinstance(value, np.ndarray):
        return {"shape": value.shape, "items": value.ravel().tolist()}
    if isinstance(value, list | tuple | dict):
        return value if isinstance(value, dict) else dict(enumerate(value))
    if isinstance(value, set):
        return dict(enumerate(sorted(value, key=repr)))
    if isinstance(value, np.random.Generator):
        return dict(value.bit_generator.state)
    if not hasattr(value, "__dict__") or hasattr(value, "get_params"):
        return None
    return {
        key: getattr(value, key)
        for key in vars(value) | vars(other)
        if not isinstance(getattr(type(value), key, None), cached_property) and hasattr(value, key)
    }
