"""The operators, and the elementwise functions, of datasets and mappings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.calculations import Calculation
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.mapping import Mapping
from prpy.matlab.prtools.objects.mapping_fields import mapping_data
from prpy.matlab.runtime.calls import method
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, as_numbers, is_cell, shape_of

_ARITHMETIC = {"plus": "+", "minus": "-", "times": "*", "rdivide": "/", "power": "**"}
_LOGIC = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_LOGIC |= {"and": "&", "or": "|", "xor": "^"}
_KEEPING_LABELS = "abs ceil conj exp floor log real round sign sqrt"


def on_numbers(name: str, *args: Value, nargout: int = 1) -> Any:
    """MATLAB's own function, with each dataset's numbers in its place."""
    if any(isinstance(one, Mapping) for one in args):
        raise MatlabError("it is not defined for a mapping. Apply the mapping first: a*w.")
    numbers = [one.data if isinstance(one, Dataset) else one for one in args]
    return getattr(ml, name)(*numbers, **({"nargout": nargout} if nargout > 1 else {}))


def keeping_labels(name: str, *args: Value) -> Value:
    """As ``on_numbers``, in a dataset like the first. A datafile does it when it is read."""
    a = next((one for one in args if isinstance(one, Dataset)), None)
    others = [one for one in args if one is not a]
    if is_lazy(a) and all(not isinstance(x, Dataset) and shape_of(x) == (1, 1) for x in others):
        holes = tuple(None if one is a else one for one in args)
        return a.queued(partial(_filled_in, name, holes))  # type: ignore[union-attr]
    result = as_array(on_numbers(name, *args))
    assert a is not None
    if len(result) != len(a):
        raise MatlabError(f"the result has {len(result)} rows, but the dataset has {len(a)}.")
    b = a.loaded().with_results(as_numbers(result))  # PRTools keeps no logicals
    # It does keep ranges, by which dd_normc knows a distance from a density.
    has_ranges = a.featdom and all(one is None or one.ndim == 2 for one in a.featdom)
    return b.replace(featdom=a.featdom) if has_ranges and b.shape == a.shape else b


def _filled_in(name: str, args: tuple[Value, ...], a: Dataset) -> Dataset:
    return keeping_labels(name, *(a if one is None else one for one in args))


def _binary(name: str, symbol: str, x: Value, y: Value) -> Value:
    if isinstance(x, Mapping) or isinstance(y, Mapping):
        left, right = (v if isinstance(v, Mapping) else as_numbers(v).ravel() for v in (x, y))
        return Calculation(left, symbol, right)
    if name in _ARITHMETIC and not (is_lazy(x) or is_lazy(y)):
        shapes = shape_of(x), shape_of(y)
        if name == "plus" and shapes[0] == (0, 0):
            return y
        if shapes[0] != shapes[1] and (1, 1) not in shapes:
            sizes = (" x ".join(map(str, shape)) for shape in shapes)
            raise MatlabError(f"a dataset needs equal sizes, not {' and '.join(sizes)}.")
    return keeping_labels(name, x, y)


def _declare(name: str, function: Callable[..., Value], *fixed: str) -> None:
    method(name)(partial(function, name, *fixed))


for _name, _symbol in (_ARITHMETIC | _LOGIC).items():
    _declare(_name, _binary, _symbol)
for _name in [*_KEEPING_LABELS.split(), "mpower"]:
    _declare(_name, keeping_labels)


@method("ldivide")
def _ldivide(x: Value, y: Value) -> Value:
    if isinstance(x, Dataset) and isinstance(y, Dataset):  # the labels are the first one's
        return keeping_labels("ldivide", x, y)
    return _binary("rdivide", "/", y, x)


@method("mrdivide")
def _mrdivide(x: Value, y: Value) -> Value:
    if isinstance(x, Mapping) and not isinstance(y, Mapping):
        return _binary("rdivide", "/", x, y)
    return keeping_labels("mrdivide", x, y)


@method("uminus")
def _uminus(x: Value) -> Value:
    return -x if isinstance(x, Mapping) else keeping_labels("uminus", x)


@method("not")
def _not(x: Value) -> Value:
    return ~x if isinstance(x, Mapping) else keeping_labels("not", x)


@method("uplus")
def _uplus(x: Value) -> Value:
    if isinstance(x, Dataset):
        return +x
    data = mapping_data(x)
    return data.item() if is_cell(data) and data.size == 1 else data


@method("transpose")
def _transpose(x: Value) -> Value:
    if isinstance(x, Mapping):
        raise MatlabError("a mapping is transposed by w', without the dot.")
    labels = x.featlab if len(x.featlab) else None
    b = Dataset(np.empty((x.shape[1], 0)), labels).with_values(np.ascontiguousarray(x.data.T))
    if x.labtype != "crisp" and x.targets.shape[1] > 1:
        raise UnsupportedError("soft labels or several targets cannot name features here.")
    return b.with_featlab(x.labels.ravel()) if len(x.lablist) else b


@method("ctranspose")
def _ctranspose(x: Value) -> Value:
    if isinstance(x, Mapping):
        return x.T
    return _transpose(keeping_labels("conj", x) if np.iscomplexobj(x.data) else x)
