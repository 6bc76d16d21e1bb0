"""Categorical features: their domain is a list of N names, for which they hold 1..N."""

from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, described, listed
from prpy.core.names import are_words, match_names
from prpy.core.values import Values

Domains = Sequence[np.ndarray | None]


def is_categorical(domain: np.ndarray | None) -> TypeGuard[np.ndarray]:
    """Whether the domain names the values of its feature."""
    return domain is not None and are_words(domain)


def feature_name(a: Dataset, column: int) -> str:
    """The name of a feature, or else its index."""
    return (str(a.featlab[column]) if len(a.featlab) else "") or f"feature {column}"


def recoded(codes: np.ndarray, own: np.ndarray, wanted: np.ndarray, name: str) -> np.ndarray:
    """Codes from 1 into the categories ``own``, as codes into ``wanted``. NaN stays."""
    if np.array_equal(own, wanted):
        return codes
    indices = np.nan_to_num(codes).astype(np.int64)
    new = np.append(np.nan, match_names(own, wanted))[indices]
    if len(unknown := np.flatnonzero(new == 0)):
        raise PrpyError(
            f"object {unknown[0]} has {described(own[indices[unknown[0]] - 1])} for {name!r}, "
            f"but the known categories are {listed(wanted.tolist())}. Correct its spelling, "
            "leave such objects out, or train on a set that has this category."
        )
    return new


def in_common_categories(parts: Sequence[Dataset]) -> list[Dataset]:
    """Sets with the same features, coded alike: by the first list of categories, extended."""
    common: list[np.ndarray | None] = []
    for domains in zip(*(a.featdom for a in parts if a.featdom), strict=True):
        names = [name for one in domains if is_categorical(one) for name in one.tolist()]
        common.append(frozen(np.array(list(dict.fromkeys(names)))) if names else None)
    return [in_categories(a, common) for a in parts]


def in_categories(a: Dataset, domains: Domains) -> Dataset:
    """With the codes of ``domains``, for the features that are categorical in both."""
    pairs = enumerate(zip(a.featdom, domains, strict=False))
    differing = [
        (column, own, wanted)
        for column, (own, wanted) in pairs
        if own is not wanted and is_categorical(own) and is_categorical(wanted)
        if not np.array_equal(own, wanted)
    ]
    if not differing:
        return a
    x, featdom = +a, list(a.featdom)
    for column, own, wanted in differing:
        x[:, column] = recoded(x[:, column], own, wanted, feature_name(a, column))
        featdom[column] = wanted
    return a.replace(values=Values(x), featdom=tuple(featdom))
