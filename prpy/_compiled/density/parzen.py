"""Gaussian kernel sums, and bandwidth selection by leave-one-out cross-validation.

``ml_bandwidths`` maximises the leave-one-out likelihood of the objects: it finds a zero of the
derivative in log h by Brent's method. ``discriminative_bandwidth`` maximises the leave-one-out
posterior of their true classes, by PRTools' step-halving search in log h.
"""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from prpy._compiled.density.parzen_float32 import (
    FAR,
    MIN_EXPONENT,
    class_kernel_sums,
    mean_squared_distances,
    shift_by_class,
    shift_by_neighbour,
)
from prpy._compiled.distances.pairwise import row_blocks, squared_distances
from prpy._compiled.jit import as_input, compiled, inlined
from prpy._compiled.neighbours.search import nearest as nearest_neighbours
from prpy._compiled.simd import F64_LANES, horizontal_minimum, load, minimum, splat
from prpy.core.groupby import duplicate_groups
from prpy.core.runtime.threads import run_all

MAX_CACHED = 2**28  # float32 distances cached between trial bandwidths: 1 GiB
_CACHED_PER_FEATURE = 2**22  # with few features, computing them again beats filling new memory
_POSTERIOR_TOLERANCE = 1e-3  # change in the mean posterior
_TAYLOR = tuple(1 / math.factorial(power) for power in range(9, -1, -1))
_MAX_ITER = 1000
_LOG_H_TOLERANCE = 1e-4
_SUBSAMPLE_FROM = 4000  # objects, from which the search starts on a subsample
_SUBSAMPLE_STEP = 16  # the subsample is one block of rows in so many
_MAX_LOOKAHEAD = 6  # bandwidths to a pass over the distances, if these are not cached


@partial(inlined, fastmath={"reassoc", "contract"})
def _exp_sum(exponents: np.ndarray, least: float) -> float:
    """``sum(exp(least - exponents))`` to 14 digits, by the 64th power of a Taylor series."""
    total = 0.0
    for column in range(len(exponents)):
        step, value = max(least - exponents[column], MIN_EXPONENT) / 64, 0.0
        for coefficient in _TAYLOR:
            value = value * step + coefficient
        for _ in range(6):
            value *= value
        total += value
    return total


@inlined
def _row_minimum(matrix: np.ndarray, row: int) -> float:
    n_whole, least = matrix.shape[1] // F64_LANES * F64_LANES, splat(np.inf)
    for first in range(0, n_whole, F64_LANES):
        least = minimum(load(matrix, row, first), least)
    found = matrix[row, 0]
    for column in range(n_whole, matrix.shape[1]):
        found = min(found, matrix[row, column])
    return float(min(found, horizontal_minimum(least)))


@compiled
def _log_row_sums(exponents: np.ndarray) -> np.ndarray:
    logs = np.empty(len(exponents))
    for row in range(len(exponents)):
        least = _row_minimum(exponents, row)
        logs[row] = math.log(_exp_sum(exponents[row], least)) - least
    return logs


def log_row_sums(exponents: np.ndarray) -> np.ndarray:
    """``log(sum(exp(-exponents)))`` for each row, without underflow."""
    return _log_row_sums(as_input(exponents, np.float64))


def log_kernel_sums(
    x: np.ndarray,
    scaled: Callable[[np.ndarray], np.ndarray],
    centres: np.ndarray,
    log_weights: np.ndarray | None = None,
    left_out: np.ndarray | None = None,
) -> np.ndarray:
    """``log(sum(weight * exp(-|scaled(x) - centre|**2)))`` for each row of ``x``.

    Row ``i`` does without centre ``left_out[i]``, unless that is negative.
    """

    def sums(rows: slice) -> np.ndarray:
        exponents = squared_distances(scaled(x[rows]), centres)
        if log_weights is not None:
            exponents -= log_weights
        if left_out is not None:
            own = np.flatnonzero(left_out[rows] >= 0)
            exponents[own, left_out[rows][own]] = np.finfo(np.float64).max
        return log_row_sums(exponents)

    return np.concatenate(run_all(sums, row_blocks(len(x), max(centres.shape))))


def _factors(bandwidths: np.ndarray) -> np.ndarray:
    return np.maximum(-0.5 / bandwidths**2, -FAR).astype(np.float32)


def _kernels(shifted: np.ndarray, factor: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        exponents = shifted * factor
    return np.exp(np.maximum(exponents, MIN_EXPONENT, out=exponents), out=exponents)


def _cached_rows(x: np.ndarray) -> int:
    return min(MAX_CACHED, _CACHED_PER_FEATURE * x.shape[1]) // len(x)


class _BlockCache:
    """An M x M float32 matrix in blocks of rows, of which as many are cached as memory allows."""

    def __init__(self, x: np.ndarray, compute: Callable[[slice], np.ndarray]) -> None:
        self._cached_rows, self._compute = _cached_rows(x), compute
        self._blocks: dict[int, np.ndarray] = {}

    def block(self, rows: slice) -> np.ndarray:
        block = self._blocks.get(rows.start)
        if block is None:
            block = self._compute(rows)
            if rows.stop <= self._cached_rows:
                self._blocks[rows.start] = block
        return block


def _mean_posteriors(
    x: np.ndarray,
    sizes: np.ndarray,
    weights: np.ndarray,
    memberships: np.ndarray | None,
    groups: np.ndarray | None,
) -> Callable[[np.ndarray, int], np.ndarray]:
    """For trial bandwidths, the geometric mean leave-one-out posterior of the true class.

    It scores one block of objects in ``every``. Objects of one group are left out together.
    """
    m, bounds = len(x), np.r_[0, np.cumsum(sizes)]
    indices, classes = np.arange(m), np.repeat(np.arange(len(sizes)), sizes)
    nearest, starts = np.empty((m, len(sizes))), bounds[:-1]
    is_scored = sizes[classes] > 1 if memberships is None else np.ones(m, bool)
    if groups is not None and memberships is None:
        several_groups = np.minimum.reduceat(groups, starts) < np.maximum.reduceat(groups, starts)
        is_scored = several_groups[classes]
    # Leaving an object out lowers the weight of its own class.
    bias = m / (m - 1) * (1 - 1 / sizes[classes] if memberships is None else np.ones(m))

    def shifted_distances(rows: slice) -> np.ndarray:
        squared = squared_distances(x[rows], x)
        squared[np.arange(len(squared)), indices[rows]] = FAR
        if groups is not None:
            squared[groups[rows, None] == groups] = FAR
        nearest[rows] = np.minimum.reduceat(squared, starts, axis=1)
        return shift_by_class(squared, bounds, nearest[rows])

    distances = _BlockCache(x, shifted_distances)

    def log_posteriors(bandwidths: np.ndarray, rows: slice) -> np.ndarray:
        block, factors = distances.block(rows), _factors(bandwidths)
        log_offsets = np.log(weights) - nearest[rows] / (2 * bandwidths[:, None, None] ** 2)
        logs = log_offsets + np.log(class_kernel_sums(block, bounds, factors))
        if memberships is None:
            log_true = logs[:, np.arange(len(block)), classes[rows]]
        else:
            agreement = memberships[rows] @ memberships.T
            sums = [np.add.reduceat(_kernels(block, one) * agreement, starts, 1) for one in factors]
            log_true = np.logaddexp.reduce(log_offsets + np.log(np.array(sums) + 1e-300), axis=2)
        return log_true - np.logaddexp.reduce(logs, axis=2)

    def posteriors(bandwidths: np.ndarray, every: int) -> np.ndarray:
        blocks = row_blocks(m, m)[::every]
        logs = np.hstack(run_all(partial(log_posteriors, bandwidths), blocks))
        rows = np.concatenate([indices[block] for block in blocks])
        logs = logs[:, is_scored[rows]] + np.log(bias[rows[is_scored[rows]]])
        return np.exp(logs.sum(axis=1) / max(logs.shape[1], 1))

    return posteriors


def discriminative_bandwidth(
    x: np.ndarray,
    sizes: np.ndarray,
    weights: np.ndarray,
    memberships: np.ndarray | None,
    groups: np.ndarray | None = None,
) -> float:
    """The bandwidth for objects sorted into classes of these ``sizes`` and object ``weights``.

    The optimum is flat, so the trial values and the stopping rule decide, and are PRTools'.
    """
    x = x - x[0].astype(np.float64)
    unit = float(x.std(axis=0, ddof=1).max()) if len(x) > 1 else 0.0
    if not unit or sizes.max() == 1:
        return unit or 1.0
    posteriors = _mean_posteriors(x / unit, sizes, np.maximum(weights, 1e-300), memberships, groups)
    # In units of the first step, trial values are binary fractions and recur exactly.
    first_step = math.log(10) / x.shape[1]

    def scores(trials: np.ndarray, every: int = 1) -> dict[float, float]:
        return dict(zip(trials, posteriors(np.exp(trials * first_step), every), strict=True))

    def search(scored: dict[float, float], every: int, lookahead: int) -> float:
        log_h, step, best = 0.0, 1.0, 0.0
        for _ in range(_MAX_ITER):
            if log_h not in scored:
                scored.update(scores(log_h - step * np.arange(lookahead), every))
            score = scored[log_h]
            if score < best:
                step /= 2
            log_h += step if score < best else -step
            if abs(score - best) <= _POSTERIOR_TOLERANCE or step * first_step < 1e-12:
                break
            best = max(best, score)
        return unit * math.exp(log_h * first_step)

    if _cached_rows(x) >= len(x):
        return search({}, 1, 1)
    # A search on a subsample predicts the trials, so that one pass over all pairs scores most.
    on_subsample: dict[float, float] = {}
    search(on_subsample, _SUBSAMPLE_STEP, 1)
    return search(scores(np.array(list(on_subsample))), 1, min(_MAX_LOOKAHEAD, 1 + x.shape[1] // 8))


def _bracketed_root(function: Callable[[float], float]) -> float:
    """A zero of a decreasing function, bracketed by steps from 0; NaN if there is none."""
    from scipy.optimize import brentq

    step = math.copysign(math.log(2), function(0.0))
    for trial in range(64):
        if function((trial + 1) * step) * step <= 0:
            return float(brentq(function, trial * step, (trial + 1) * step, xtol=_LOG_H_TOLERANCE))
    return math.nan


def _newton_root(function: Callable[[float], float], approx: Callable[[float], float]) -> float:
    """Newton steps from the zero of an approximation, with its derivative; NaN if they stall."""
    root = _bracketed_root(approx)
    if math.isnan(root) or (derivative := (approx(root + 0.01) - approx(root)) / 0.01) >= 0:
        return math.nan
    max_step = 0.1
    while abs(step := function(root) / derivative) < max_step:
        root, max_step = root - step, abs(step) / 2
        if abs(step) < _LOG_H_TOLERANCE:
            return root
    return math.nan


def ml_bandwidths(x: np.ndarray, weight_rows: np.ndarray, exact: bool = False) -> np.ndarray:
    """For each row of object weights, the h at which the leave-one-out likelihood is stationary.

    There ``K h**2`` equals the objects' mean squared distance to the others, weighted by the
    kernels. Equal objects do not count for each other, and if all are equal the result is NaN.
    Unless ``exact``, each kernel is scaled to 1 at its own nearest neighbour, as in PRTools.
    """
    firsts, copies = duplicate_groups(x)
    if len(firsts) < 2:
        return np.full(len(weight_rows), np.nan)
    distinct = x[firsts]
    nearest = nearest_neighbours(distinct, distinct, 2).distances[copies, 1]
    if (unit := nearest.max()) < 1e-300:
        return np.full(len(weight_rows), np.nan)
    row_offsets, column_offsets = (nearest, 0 * nearest) if exact else (0 * nearest, nearest)
    blocks, scaled_offsets = row_blocks(len(x), len(x)), (column_offsets / unit).astype(np.float32)

    def shifted_distances(rows: slice) -> np.ndarray:
        squared = squared_distances(x[rows], x)
        return shift_by_neighbour(squared, row_offsets[rows], column_offsets, 1 / unit)

    distances = _BlockCache(x, shifted_distances)

    def bandwidth(weights: np.ndarray) -> float:
        column_weights = weights.astype(np.float32)

        def block_means(factor: np.ndarray, rows: slice) -> np.ndarray:
            shifted, offsets = distances.block(rows), row_offsets[rows] / unit
            return mean_squared_distances(shifted, offsets, scaled_offsets, column_weights, factor)

        @cache
        def log_ratio(log_h: float, every: int = 1) -> float:
            row_weights = np.concatenate([weights[rows] for rows in blocks[::every]])
            means = run_all(partial(block_means, _factors(np.exp(log_h))), blocks[::every])
            mean = row_weights @ np.concatenate(means) / (row_weights.sum() or 1)
            return math.log(max(mean, 1e-300) / x.shape[1]) / 2 - log_h

        if len(x) >= _SUBSAMPLE_FROM:
            log_h = _newton_root(log_ratio, partial(log_ratio, every=_SUBSAMPLE_STEP))
            if not math.isnan(log_h):
                return math.exp(log_h)
        return math.exp(_bracketed_root(log_ratio))

    return math.sqrt(unit) * np.array([bandwidth(weights) for weights in weight_rows])
