"""Automatic limits and contour levels, at round numbers as in MATLAB."""

import math
from typing import Any

import numpy as np

_MAX_STEPS = 10
_TOLERANCE = 1e-9


def round_steps(low: float, high: float) -> np.ndarray:
    """At most ten steps of 1, 2 or 5 times a power of ten, which cover this range."""
    if not (math.isfinite(high - low) and high - low > 1e-300):
        return np.array([low, high])
    exponent = math.floor(math.log10((high - low) / _MAX_STEPS))
    for factor in (1, 2, 5, 10, 20):
        step = factor * 10.0**exponent
        first, last = math.floor(low / step + _TOLERANCE), math.ceil(high / step - _TOLERANCE)
        if last - first <= _MAX_STEPS:
            break
    return np.array([float(f"{factor * count}e{exponent}") for count in range(first, last + 1)])


def _round_limits(low: float, high: float) -> tuple[float, float]:
    steps = round_steps(low, high)
    return steps[0], steps[-1]


def _widened(low: float, high: float) -> tuple[float, float]:
    if not math.isfinite(high - low):
        return 0, 1
    is_point = abs(high - low) <= 1e-13 * max(abs(low), abs(high))
    return (low - 1, high + 1) if is_point else (min(low, high), max(low, high))


def _decades(low: float, high: float) -> tuple[float, float]:
    first, last = math.log10(low) + _TOLERANCE, math.log10(high) - _TOLERANCE
    return 10.0 ** math.floor(first), 10.0 ** math.ceil(last)


def use_round_limits(ax: Any) -> None:
    """Matplotlib has only a global setting for this, so these axes' locators are told instead."""
    ax.set_xmargin(0)
    ax.set_ymargin(0)
    for axis in (ax.xaxis, ax.yaxis):
        locator = axis.get_major_locator()
        if axis.get_scale() == "log":
            locator.view_limits = _decades
        else:
            locator.view_limits, locator.nonsingular = _round_limits, _widened
