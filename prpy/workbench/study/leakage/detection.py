"""Heuristics for data leakage: columns that give the class away, and duplicate rows."""

import itertools
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from prpy.workbench.study.leakage.settings import is_setting
from prpy.workbench.study.leakage.times import is_acquisition_time
from prpy.workbench.study.tables.column_names import names_acquisition, names_measurement

Leak = Literal["blank", "time", "setting"]
_MIN_EVIDENCE = 10  # rows, or different values
_MAX_EXPECTED_MATCHES = 0.02


def factorize(values: np.ndarray) -> np.ndarray:
    """Equal values get the same number from 0, and so do missing ones."""
    import pandas as pd

    return pd.factorize(values, use_na_sentinel=False)[0]


def _is_blank_by_class(is_blank: np.ndarray, classes: np.ndarray) -> bool:
    """Whether some class nearly always lacks it, and another nearly never."""
    sizes = np.bincount(classes)
    shares = np.bincount(classes, is_blank)[sizes >= 3] / sizes[sizes >= 3]
    return bool(np.any(shares >= 0.9) and np.any(shares <= 0.1))


def _describes_groups(values: np.ndarray, classes: np.ndarray, groups: np.ndarray) -> bool:
    """Whether many groups each have a value of their own, in no order of class, as with an age.

    Each value then lies in one class, which tells nothing about a new group.
    """
    _, first = np.unique(values, return_index=True)
    n_groups = len(np.unique(groups))
    if len(first) < max(_MIN_EVIDENCE, 0.6 * n_groups, 3 * len(np.unique(classes))):
        return False
    is_constant = len(np.unique(np.c_[groups, values], axis=0)) == n_groups
    changes = np.count_nonzero(np.diff(classes[first]))
    return is_constant and bool(changes > max(len(first) / 5, len(np.unique(classes))))


def _numbers_groups(values: np.ndarray, classes: np.ndarray, groups: np.ndarray) -> bool:
    """Whether whole numbers recur, each in one group alone, and go up class by class."""
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    units, n_classes = factorize(groups * (classes.max() + 1) + classes), len(np.unique(classes))
    if (values % 1).any() or 3 * len(first) > len(values) or units.max() + 1 < 2 * n_classes:
        return False
    is_in_order = np.count_nonzero(np.diff(classes[first])) < n_classes
    return bool(is_in_order and np.mean(units[first][codes] == units) > 0.95)


@np.errstate(all="ignore")  # values near the limits of floats
def find_leak(
    name: str,
    values: np.ndarray,
    partitions: Sequence[np.ndarray],
    groupings: Sequence[np.ndarray] = (),
) -> Leak | None:
    """How a column gives the class away, if it does.

    ``partitions`` are ways to form the classes, and ``groupings`` ways to form groups that a split
    keeps whole; all as numbers from 0.
    """
    known = np.isfinite(values)
    if any(_is_blank_by_class(~known, classes) for classes in partitions):
        return "blank"
    if not known.any():
        return None
    values = values[known]
    checks: dict[Leak, Callable[..., bool]] = {"time": is_acquisition_time, "setting": is_setting}
    for (leak, check), classes in itertools.product(checks.items(), partitions):
        if check(name, values, classes[known]):
            is_harmless = not names_acquisition(name) and any(
                _describes_groups(values, classes[known], groups[known]) for groups in groupings
            )
            return None if is_harmless else leak
    is_code = not names_measurement(name) and any(
        _numbers_groups(values, classes[known], groups[known])
        for classes, groups in itertools.product(partitions, groupings)
    )
    return "setting" if is_code else None


def duplicate_rows(x: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """For each row, whether an earlier one of its class has the same numbers, and not by chance.

    Rows of counts or grades often agree. So only columns with many values are evidence, and a
    value is the weaker evidence the more different rows have it. Whole numbers that all differ
    may be identifiers, and hide no copy.
    """
    import pandas as pd

    is_id = [pd.Index(col).is_unique and np.array_equal(col, col.round()) for col in x.T]
    x = x[:, ~np.array(is_id)]
    if not x.size:
        return np.zeros(len(x), bool)
    is_duplicate = pd.DataFrame(np.column_stack([x, classes])).duplicated().to_numpy(copy=True)
    if not is_duplicate.any():
        return is_duplicate
    distinct = ~pd.DataFrame(x).duplicated().to_numpy()
    expected = np.full(len(x), float(distinct.sum()) ** 2)  # pairs that agree by chance
    for codes in map(factorize, x.T):
        if codes.max() >= _MIN_EVIDENCE:
            others = np.bincount(codes[distinct])[codes] - 1
            expected *= np.maximum(others, 0.1) / distinct.sum()
    return is_duplicate & (expected < _MAX_EXPECTED_MATCHES)
