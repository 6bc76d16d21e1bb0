"""Features made comparable, so that distances do not depend on their units.

Scaling by the range harms pixels less than scaling by the standard deviation does, which blows up
those that are nearly always 0. Either blows up the weak components of spectra and embeddings, so
features that seem to share a unit are left as they are.
"""

import numpy as np

_SAMPLE_SIZE = 10_000
_MIN_STEPS = 4  # a range counts as at least so many of the smallest differences between values
_ROUNDING = 1e-13
_MIN_SHARING = 16  # features; fewer may be alike by chance, and lose little by scaling
_MAX_BELOW_MEDIAN, _MAX_ABOVE_MEDIAN = 3, 30  # the ratios of ranges within one unit
_MIN_COMPONENTS, _MAX_CORRELATION = 5, 1e-3


def _robust_range(column: np.ndarray) -> float:
    """Outliers count as far as a fence, and 0 means constant."""
    values = np.unique(column[:: len(column) // _SAMPLE_SIZE + 1]).astype(float)
    if len(values) < 2:
        values = np.unique(column).astype(float)
    if np.ptp(values) <= _ROUNDING * np.abs(values).max():
        return 0.0
    low, high = values[len(values) // 10], values[-1 - len(values) // 10]
    fenced = np.ptp(values.clip(2 * low - high, 2 * high - low))
    # At its full range, a column such as sex would cut the neighbour graph in two.
    return float(max(fenced, _MIN_STEPS * np.diff(values).min()))


def _are_principal_components(x: np.ndarray) -> bool:
    """Whether the first features are uncorrelated and have falling variances."""
    first = x[:, :_MIN_COMPONENTS].astype(float)
    stds = first.std(axis=0)
    if len(stds) < _MIN_COMPONENTS or not np.all(np.diff(stds, append=0) < 0):
        return False
    return bool(np.abs(np.corrcoef(first.T) - np.eye(len(stds))).max() < _MAX_CORRELATION)


def _are_alike(ranges: np.ndarray) -> bool:
    """A few may be much wider than most, as peaks are. The learned metric can undo that."""
    if len(ranges) < _MIN_SHARING:
        return False
    ratios = ranges / np.median(ranges)
    return bool(ratios.min() >= 1 / _MAX_BELOW_MEDIAN and ratios.max() <= _MAX_ABOVE_MEDIAN)


def unit_free_scales(x: np.ndarray) -> np.ndarray | None:
    """What to divide each feature by, or None if they share a unit, as bytes are taken to."""
    if x.itemsize == 1 or _are_principal_components(x):
        return None
    ranges = np.array([_robust_range(column) for column in x.T])
    if _are_alike(ranges[ranges > 0]):
        return None
    return np.where(ranges > 0, ranges, np.inf)


def standard_deviations(x: np.ndarray) -> np.ndarray:
    """Of each feature, with 1 for a constant one."""
    return np.array([one.std(dtype=float) if one.max() > one.min() else 1 for one in x.T])
