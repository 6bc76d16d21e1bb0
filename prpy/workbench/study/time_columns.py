"""Recognising row numbers, counters and times of acquisition.

Conditions are mostly measured one after another, so that such a column tells the class. So does a
strong measurement. But its values thin out towards their ends, while a clock's stop dead.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from prpy.workbench.study import column_names

_MIN_VALUES = 11
_MIN_RUN = 4  # rows of one class in succession; fewer are strays
_MAX_STRAYS = 0.03
_MAX_THINNING = 0.7  # a clock has 0, and a normal distribution about 1.3
_MANY_VALUES = 40
# From about 2000 to 2040: the first value, the last, and the length of a day.
_CALENDARS = (
    *((9e8 * unit, 2.2e9 * unit, 86_400 * unit) for unit in (1, 1e3, 1e6, 1e9)),  # Unix
    (36_500, 51_200, 1),  # Excel
    (730_400, 745_200, 1),  # MATLAB
    (2_451_500, 2_466_200, 1),  # Julian day
    (20_000_101, 20_401_231, 28),  # 20240131
    (20_000_101e6, 20_401_231e6, 28e6),  # 20240131120000
)


def _end_thinning(values: np.ndarray) -> np.ndarray:
    """For the lowest and the highest tenth, the log of how much sparser it is than the middle.

    A mean of logarithms hardly notices a clock's pauses and bursts.
    """
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 6:
        return np.zeros(2)
    sparseness = np.log(np.diff(distinct) / (counts[1:] + counts[:-1]))
    rank = np.cumsum(counts)[:-1] / len(values)
    low, high = max(2, np.sum(rank < 0.1)), max(2, np.sum(rank > 0.9))
    middle = sparseness[low:-high] if low + high < len(sparseness) else sparseness
    return np.array([sparseness[:low].mean(), sparseness[-high:].mean()]) - middle.mean()


def _has_tails(blocks: list[np.ndarray]) -> bool:
    """Whether they thin out at all ends, at the outer two, or strongly at the upper ones.

    A measurement that was cut into classes does the second, and a skewed one the third.
    """
    ends = np.concatenate([_end_thinning(block) for block in blocks])
    return bool(max(ends.mean(), ends[[0, -1]].mean(), ends[1::2].mean() / 2) > _MAX_THINNING)


def _is_evenly_spaced(steps: np.ndarray) -> bool:
    """Whether long steps are far rarer than between independent draws.

    Those have exponential gaps, whose 90th percentile is 3.3 times their median.
    """
    if len(steps) < 2 * _MIN_VALUES or np.mean(steps == 0) > 0.1:
        return False
    median, long = np.quantile(np.abs(steps), [0.5, 0.9])
    return bool(long < median * np.clip(3.3 * np.exp(-6 / np.sqrt(len(steps))), 1.1, 2.3))


def _follows_rows(values: np.ndarray) -> bool:
    """Whether it rises or falls down the table, apart from a few fresh starts."""
    steps = np.diff(values)
    rises, falls = np.sum(steps > 0), np.sum(steps < 0)
    return bool(min(rises, falls) <= 0.1 * (rises + falls))


def _is_calendar_time(values: np.ndarray) -> bool:
    """Whether all are dates within three years, as some program counts them."""
    low, high = values.min(), values.max()
    return any(a <= low and high <= b and high - low < 1100 * day for a, b, day in _CALENDARS)


def _blocks(values: np.ndarray, is_member: np.ndarray) -> list[np.ndarray]:
    """Sorted values, cut wherever a class gives way to the others; none if they mingle."""
    starts = np.flatnonzero(np.r_[True, is_member[1:] != is_member[:-1]])
    lengths = np.diff(starts, append=len(values))
    in_run = np.repeat(lengths >= _MIN_RUN, lengths)
    if min(in_run[is_member].mean(), in_run[~is_member].mean()) < 1 - _MAX_STRAYS:
        return []
    return np.split(values[in_run], np.flatnonzero(np.diff(is_member[in_run])) + 1)


def _class_blocks(values: np.ndarray, classes: np.ndarray) -> Iterator[list[np.ndarray]]:
    """The blocks of each class that has ranges of values to itself."""
    # Ties in the table's order would look like blocks, if that is sorted by class.
    order = np.random.default_rng(0).permutation(len(values))
    order = order[np.argsort(values[order])]
    values, classes = values[order], classes[order]
    sizes = np.bincount(classes)
    followed = np.bincount(classes[1:][classes[1:] == classes[:-1]], minlength=len(sizes))
    for one in np.flatnonzero((followed > sizes / 2) & (sizes < len(values))):
        if blocks := _blocks(values, classes == one):
            yield blocks


def _alternate(blocks: list[np.ndarray]) -> bool:
    """Whether the class and the others both return in force. No measurement does that."""
    sizes = np.array([len(block) for block in blocks])
    return all(side.max() < 0.75 * side.sum() for side in (sizes[::2], sizes[1::2]))


def _adjoin(blocks: list[np.ndarray]) -> bool:
    """Whether each block starts where the last one stopped, or after a pause as those within."""
    pause = min(np.diff(block).max() for block in blocks)
    return all(
        second[0] - first[-1] < max(0.1 * (np.ptp(first) + np.ptp(second)), 1.5 * pause)
        for first, second in itertools.pairwise(blocks)
    )


def _starts_like_stopwatch(block: np.ndarray) -> bool:
    """Whether it runs from about 0 for some minutes, if these are seconds."""
    return bool(0 <= block[0] < 0.05 * block[-1] and block[-1] > 120)


def is_row_number(values: np.ndarray) -> bool:
    """Whether it is a row number, also after rows were removed, reordered or joined."""
    values = values[np.isfinite(values)]
    if len(values) < _MIN_VALUES or (values % 1).any():
        return False
    steps = np.diff(values)
    is_dense = np.ptp(values) < 1.25 * len(values) and len(np.unique(values)) == len(values)
    only_rises = (steps > 0).all() and np.median(steps) <= 10 and not _has_tails([values])
    return bool(only_rises or np.mean(steps == 1) > 0.75 or is_dense)


def is_acquisition_time(name: str, values: np.ndarray, classes: np.ndarray) -> bool:
    """Whether it is a time or a counter. Values are finite, and classes are numbers from 0."""
    n_values = len(np.unique(values))
    if n_values > 1 and column_names.names_acquisition(name):
        return True
    if n_values < _MIN_VALUES or column_names.names_measurement(name):
        return False
    is_sorted, is_named = _follows_rows(values), column_names.names_time(name)
    is_dated = _is_calendar_time(values)
    if is_sorted and _is_evenly_spaced(np.diff(values)):
        return True
    is_hinted = (is_sorted and is_named) or is_dated
    if is_hinted and not _has_tails([values[classes == one] for one in np.unique(classes)]):
        return True
    for blocks in _class_blocks(values, classes):
        if len(blocks) > 3 and _alternate(blocks):
            return True
        if len(blocks) < 2 or not all(map(np.ptp, blocks)):  # as where controls all have 0
            continue
        if _is_evenly_spaced(np.diff(np.concatenate(blocks))):
            return True
        # The shape of a few values says little, and needs more support.
        hints = sum([is_sorted, _adjoin(blocks), _starts_like_stopwatch(blocks[0]), 2 * is_named])
        if hints >= (1 if n_values >= _MANY_VALUES else 2) and not _has_tails(blocks):
            return True
    return False
