"""Recognising doses, codes and settings: a few recurring numbers that go with the classes."""

import numpy as np

from prpy.workbench.study.tables import column_names

_FEW_VALUES = 12
_MAX_RARE = 0.1  # of the rows, with typos or doses that were tried once
_MIN_ROWS = 3  # of a value that recurs
_MIN_REPEATS = 8  # in all; fewer agree with the classes by chance


def _predicts(counts: np.ndarray, tolerance: float) -> bool:
    """Whether, in a contingency table, the row tells the column but for a share of exceptions.

    They must also be few beside the errors of always saying the commonest column, or any rare
    symptom would pass (Goodman and Kruskal's lambda).
    """
    total = counts.sum()
    errors, baseline = total - counts.max(axis=1).sum(), total - counts.sum(axis=0).max()
    return bool(errors <= tolerance * total and errors < max(0.1, 2 * tolerance) * baseline)


def _marks_one_class(counts: np.ndarray, tolerance: float) -> bool:
    """Whether some class has its values to itself, as the controls have dose 0."""
    sizes = counts.sum(axis=1)
    return any(
        _predicts(np.c_[own, sizes - own], tolerance)
        for own in counts.T
        if own.sum() >= _MIN_REPEATS
    )


def _has_tail(counts: np.ndarray) -> bool:
    """Whether the frequencies of some class's values fall off by degrees, as those of counts do."""
    is_usual_class = counts == counts.max(axis=1, keepdims=True)  # typos make no tail
    for own in (counts * is_usual_class).T:
        shares = own[own > 0] / max(own.max(), 1)
        on_slope = np.sum((shares > 0.03) & (shares < 0.6))
        if len(shares) >= 4 and on_slope >= 2 and min(shares[0], shares[-1]) < 0.25:
            return True
    return False


def _is_graded(counts: np.ndarray) -> bool:
    """Whether a class has three or more values, and some far more often, which no plan would do."""
    usual = counts[counts >= max(_MIN_ROWS, counts.max() / 10)]
    return len(usual) >= 3 and bool(usual.max() > 2.5 * usual.min())


def _is_scale(values: np.ndarray, levels: np.ndarray, counts: np.ndarray) -> bool:
    """Whether several values to a class are counts, grades or rounded measurements."""
    recurs = counts.sum(axis=1) >= _MIN_ROWS
    gaps = np.diff(levels[recurs])
    is_whole_steps = np.median(gaps) == 1
    if not is_whole_steps and np.median(np.abs(np.diff(np.log(gaps)))) > np.log(1.4):
        return False  # a dilution series, or one arbitrary number for each image
    if _has_tail(counts) or (is_whole_steps and any(map(_is_graded, counts.T))):
        return True
    sizes = counts[recurs].sum(axis=1)
    is_planned = np.ptp(sizes) <= 1 or np.count_nonzero(np.diff(values)) < 2 * len(levels)
    has_constant_class = np.any(counts.max(axis=0) > (1 - _MAX_RARE) * counts.sum(axis=0))
    return bool(
        (is_whole_steps or len(sizes) > _FEW_VALUES) and not (is_planned or has_constant_class)
    )


def is_setting(name: str, values: np.ndarray, classes: np.ndarray) -> bool:
    """Whether it restates the classes. Values are finite, and classes are numbers from 0."""
    levels, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    recurs = sizes >= _MIN_ROWS
    is_dose = column_names.names_dose(name)
    has_rare_values = sizes[~recurs].sum() > _MAX_RARE * len(values)
    is_amount = is_dose or column_names.names_concentration(name)
    if has_rare_values and not is_amount:
        return False
    counts = np.zeros((len(levels), classes.max() + 1), np.int64)
    np.add.at(counts, (codes, classes), 1)
    counts = counts[:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return False
    if is_amount and levels[0] == 0 and _predicts(np.c_[counts[0], counts[1:].sum(axis=0)], 0.04):
        return True  # also one by body weight, whose other values never recur
    usual = counts[recurs]
    if has_rare_values or len(usual) < 2 or usual.sum() - len(usual) < _MIN_REPEATS:
        return False
    if column_names.names_setting(name) and len(usual) <= _FEW_VALUES and _predicts(usual, 0.25):
        return is_dose or not _has_tail(counts)
    # A grade, or a symptom of 0 or 1, may agree with the diagnosis in nearly all rows.
    is_measured = column_names.names_measurement(name)
    tolerance = 0.015 if is_measured or set(levels[recurs]) == {0, 1} else 0.04
    if _predicts(usual.T, tolerance):
        return True
    if is_measured or len(usual) < 3:
        return not is_measured and _predicts(usual, tolerance)
    tells_class = _predicts(usual, tolerance) or _marks_one_class(usual, tolerance)
    return tells_class and not _is_scale(values, levels, counts)
