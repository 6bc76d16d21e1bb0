"""Recognising row numbers, counters and times of acquisition.

Conditions are mostly measured one after another, so that such a column tells the class. So does a
strong measurement. But its values thin out towards their ends, while a clock's stop dead.
"""

import itertools

import numpy as np

from prpy.workbench.study.tables import column_names

_MIN_VALUES = 11
_MIN_RUN = 4  # rows of one class in succession; fewer are strays
_MAX_STRAYS = 0.03
_LOG_SPACING_VARIANCE = np.pi**2 / 6  # between independent draws
_HINT = 2.0  # the log-likelihood ratio that one hint of a clock is worth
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


def _tail_evidence(blocks: list[np.ndarray]) -> float:
    """The log-likelihood ratio of values that thin out towards their ends, against a flat density.

    It is read from the logarithms of the spacings, which hardly notice a clock's pauses. The best
    of three shapes counts: normal blocks, exponential ones, or one normal cut into blocks.
    """
    from scipy.special import ndtri

    everything, evidence = np.sort(np.concatenate(blocks)), np.zeros(3)
    for block in blocks:
        distinct, counts = np.unique(block, return_counts=True)
        if len(distinct) < _MIN_RUN:
            continue
        spacings = np.log(np.diff(distinct) / (counts[1:] + counts[:-1]))
        rank = np.cumsum(counts)[:-1] / len(block)
        overall = np.searchsorted(everything, distinct[1:]) / len(everything)
        shapes = np.array([ndtri(rank) ** 2 / 2, -np.log1p(-rank), ndtri(overall) ** 2 / 2])
        shapes -= shapes.mean(axis=1, keepdims=True)
        evidence += (shapes * (spacings - shapes / 2)).sum(axis=1)
    return float(evidence.max() / _LOG_SPACING_VARIANCE)


def _runs_steadily(values: np.ndarray) -> bool:
    """Whether many values fill their range alike, as a cytometer's clock does and no survival."""
    counts = np.bincount(np.searchsorted(np.linspace(values.min(), values.max(), 5)[1:-1], values))
    is_flat = np.abs(counts / counts.mean() - 1).max() < 0.35
    return bool(is_flat and len(np.unique(values)) >= max(_MANY_VALUES, len(values) / 2))


def _is_evenly_spaced(steps: np.ndarray) -> bool:
    """Whether long steps are far rarer than between independent draws.

    Those have exponential gaps, whose 90th percentile is 3.3 times their median.
    """
    if len(steps) < 2 * _MIN_VALUES or np.mean(steps == 0) > 0.1:
        return False
    median, long = np.quantile(np.abs(steps), [0.5, 0.9])
    return bool(long < median * np.clip(3.3 * np.exp(-6 / np.sqrt(len(steps))), 1.1, 2.3))


def _follows_rows(values: np.ndarray, classes: np.ndarray) -> bool:
    """Whether it rises or falls down each class's rows, apart from a few fresh starts."""
    order = np.argsort(classes, kind="stable")
    steps = np.diff(values[order])[np.diff(classes[order]) == 0]
    rises, falls = np.sum(steps > 0), np.sum(steps < 0)
    return bool(rises + falls >= _MIN_VALUES - 2 and min(rises, falls) <= 0.03 * (rises + falls))


def _is_calendar_time(values: np.ndarray) -> bool:
    """Whether all are dates within three years, as some program counts them."""
    low, high = values.min(), values.max()
    return any(a <= low and high <= b and high - low < 1100 * day for a, b, day in _CALENDARS)


def _in_runs(labels: np.ndarray) -> np.ndarray:
    """For each label, whether it is one of several equal ones in succession."""
    lengths = np.diff(np.flatnonzero(np.r_[True, labels[1:] != labels[:-1], True]))
    return np.repeat(lengths >= _MIN_RUN, lengths)


def _has_strays(labels: np.ndarray) -> np.ndarray:
    """For each class, whether more of it lies outside runs than slips or one short run explain."""
    sizes = np.bincount(labels)
    allowed = np.maximum(_MAX_STRAYS * sizes, np.minimum(_MIN_RUN - 1, sizes / 8))
    return np.bincount(labels, ~_in_runs(labels)) > allowed


def _class_blocks(values: np.ndarray, classes: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The sorted values, cut wherever one class gives way to another; and each block's class.

    Classes that mingle count as one. There are no blocks if most do.
    """
    # Ties in the table's order would look like blocks, if that is sorted by class.
    order = np.random.default_rng(0).permutation(len(values))
    order = order[np.argsort(values[order])]
    values, classes = values[order], classes[order]
    mingles = _has_strays(classes)
    labels = np.where(mingles[classes], len(mingles), classes)
    kept = _in_runs(labels)
    if mingles[classes].mean() > 0.8 or _has_strays(labels).any():
        return [], labels[:0]
    starts = np.flatnonzero(np.diff(labels[kept], prepend=-1))
    return np.split(values[kept], starts[1:]), labels[kept][starts]


def _alternate(blocks: list[np.ndarray], labels: np.ndarray) -> bool:
    """Whether two classes return in force, or one does so often. No measurement does that."""
    sizes = np.array([*map(len, blocks)])
    largest = np.array([sizes[labels == x].max() / sizes[labels == x].sum() for x in set(labels)])
    return bool(np.sum(largest < 0.75) > 1 or largest.min() < 0.4)


def _adjoin(blocks: list[np.ndarray]) -> bool:
    """Whether each block starts where the last one stopped, or after a pause like their own."""
    pause = min(np.diff(block).max() for block in blocks)
    return all(
        second[0] - first[-1] < max(0.1 * (np.ptp(first) + np.ptp(second)), 1.5 * pause)
        for first, second in itertools.pairwise(blocks)
    )


def _starts_like_stopwatch(block: np.ndarray) -> bool:
    """Whether it runs from about 0 for some minutes, if these are seconds."""
    return bool(0 <= block[0] < 0.05 * block[-1] and block[-1] > 120)


@np.errstate(all="ignore")  # values near the limits of floats
def is_row_number(values: np.ndarray) -> bool:
    """Whether it is a row number, also after rows were removed, reordered or joined."""
    values = values[np.isfinite(values)]
    if (values % 1).any() or (n_values := len(np.unique(values))) < _MIN_VALUES:
        return False
    steps = np.diff(values)
    is_dense = np.ptp(values) < 1.25 * len(values) and n_values == len(values)
    only_rises = (steps > 0).all() and np.median(steps) <= 10 and _tail_evidence([values]) <= 0
    return bool(only_rises or np.mean(steps == 1) > 0.75 or is_dense)


def is_acquisition_time(name: str, values: np.ndarray, classes: np.ndarray) -> bool:
    """Whether it is a time or a counter. Values are finite, and classes are numbers from 0."""
    n_values = len(np.unique(values))
    if n_values > 1 and column_names.names_acquisition(name):
        return True
    is_sorted, is_named = _follows_rows(values, classes), column_names.names_time(name)
    is_measured = column_names.names_measurement(name)  # but 'total seconds' may be a clock
    if n_values < _MIN_VALUES or (is_measured and not is_sorted):
        return False
    if is_sorted and _is_evenly_spaced(np.diff(values)):
        return True
    by_class = [values[classes == one] for one in np.unique(classes)]
    # An intensity may well be about 45,000, as Excel's dates are.
    if _is_calendar_time(values) and (is_sorted or values[0] > 1e6 or _tail_evidence(by_class) < 0):
        return True
    if (is_sorted or is_named) and not is_measured:
        is_steady = _runs_steadily(values) or all(map(_runs_steadily, by_class))
        if is_steady and _tail_evidence(by_class) < -_HINT:
            return True
    blocks, labels = _class_blocks(values, classes)
    if len(blocks) < 2:
        return False
    if _alternate(blocks, labels):
        return True
    if not all(map(np.ptp, blocks)):  # as where the controls all have 0
        return False
    if _is_evenly_spaced(np.diff(np.concatenate(blocks))):
        return True
    # In rows that were never shuffled, a clock would rise.
    by_chance = 1 - np.sum((np.bincount(classes) / len(classes)) ** 2)
    is_shuffled = np.mean(np.diff(classes) != 0) > by_chance / 2
    is_cut_cleanly = _adjoin(blocks) and sum(map(len, blocks)) > 0.985 * len(values)
    is_cut_cleanly &= is_sorted or is_shuffled
    hints = sum([is_sorted, is_cut_cleanly, _starts_like_stopwatch(blocks[0]), 2 * is_named])
    hints -= 2 * is_measured
    return hints > 0 and _tail_evidence(by_class) < _HINT * (hints - 2)
