"""The RBF kernel in one pass, and products of a kernel matrix with a vector of weights."""

import math
from typing import Any

import numpy as np

from prpy._compiled.distances.microkernel import (
    add_squared_differences,
    empty_panels,
    four_rows,
    pack_panel,
)
from prpy._compiled.distances.pairwise import check_same_features
from prpy._compiled.jit import as_input, compiled, inlined
from prpy._compiled.simd import F64_LANES, fma, maximum, splat, store
from prpy.core.runtime.threads import BLOCK_WORK, batch_slices, run_all

_SQUARINGS = 6
MAX_EXPONENT = 2.0**_SQUARINGS  # the exponent at which ``exp_by_squaring`` is clipped
_TAYLOR = tuple(1 / math.factorial(power) for power in range(8, -1, -1))


@inlined
def exp_by_squaring(squares: Any, rate: Any) -> Any:
    """``exp(64 * rate * squares)`` to within 1e-14, as the 64th power of a Taylor polynomial."""
    zero = splat(-0.0)
    argument, value = maximum(fma(zero, squares, rate), splat(-1.0)), splat(_TAYLOR[0])
    for coefficient in _TAYLOR[1:]:
        value = fma(splat(coefficient), value, argument)
    for _ in range(_SQUARINGS):
        value = fma(zero, value, value)
    return value


@compiled
def _fill_rbf_sums(
    x: np.ndarray,
    centres: np.ndarray,
    weights: np.ndarray,
    gamma: float,
    out: np.ndarray,
    panel: np.ndarray,
) -> None:
    """Each pass compares a panel of objects, one to a SIMD lane, with four centres."""
    zero, rate = splat(0.0), splat(-gamma / MAX_EXPONENT)
    for first in range(0, len(x), F64_LANES):
        pack_panel(x, first, panel)
        total = zero
        for row in range(0, len(centres), 4):
            rows = four_rows(row, len(centres))
            a, b, c, d = add_squared_differences(
                (zero, zero, zero, zero), panel, centres, rows, 0, x.shape[1]
            )
            total = fma(total, splat(weights[row]), exp_by_squaring(a, rate))
            total = fma(total, splat(weights[row + 1]), exp_by_squaring(b, rate))
            total = fma(total, splat(weights[row + 2]), exp_by_squaring(c, rate))
            total = fma(total, splat(weights[row + 3]), exp_by_squaring(d, rate))
        store(out, 0, first, total)


def rbf_sums(x: np.ndarray, centres: np.ndarray, weights: np.ndarray, gamma: float) -> np.ndarray:
    """``exp(-gamma * squared_distances(x, centres)) @ weights``, without the matrix."""
    check_same_features(x, centres)
    x, centres = as_input(x, np.float64), as_input(centres, np.float64)
    padded, out = np.concatenate([weights, np.zeros(3)]), np.empty((1, len(x) + F64_LANES))

    def fill_rows(rows: slice) -> None:
        panel = empty_panels(1, x.shape[1], np.float64)[0]
        _fill_rbf_sums(x[rows], centres, padded, gamma, out[:, rows.start :], panel)

    panels = BLOCK_WORK // (F64_LANES * (centres.size + 8 * len(centres)) + 1) + 1
    run_all(fill_rows, batch_slices(len(x), F64_LANES * panels))
    return out[0, : len(x)]


@compiled
def _fill_rbf_matrix(x: np.ndarray, gamma: float, out: np.ndarray, panel: np.ndarray) -> None:
    """For at least a panel of objects. The last panel and rows overlap the ones before."""
    zero, rate, count = splat(0.0), splat(-gamma / MAX_EXPONENT), len(x)
    for start in range(0, count, F64_LANES):
        first = min(start, count - F64_LANES)
        pack_panel(x, first, panel)
        for row in range(first, count, 4):
            rows = four_rows(row, count)
            sums = add_squared_differences((zero, zero, zero, zero), panel, x, rows, 0, x.shape[1])
            for i in range(4):
                store(out, min(row + i, count - 1), first, exp_by_squaring(sums[i], rate))
        for column in range(first, first + F64_LANES):
            mirrored = out[column]
            for row in range(first + F64_LANES, count):
                mirrored[np.uint64(row)] = out[np.uint64(row), np.uint64(column)]


def rbf_matrix(x: np.ndarray, gamma: float) -> np.ndarray:
    """``exp(-gamma * squared_distances(x, x))``, as accurate as ``rbf_sums``."""
    if (count := len(x)) < F64_LANES:
        return rbf_matrix(x[np.arange(F64_LANES) % count], gamma)[:count, :count]
    out, panel = np.empty((count, count)), np.empty((x.shape[1], F64_LANES))
    _fill_rbf_matrix(as_input(x, np.float64), gamma, out, panel)
    return out


@compiled
def _weighted_rows(matrix: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.zeros(matrix.shape[1])
    for index in range(len(rows)):
        row, weight = matrix[rows[index]], weights[index]
        for column in range(len(total)):
            total[column] += weight * row[column]
    return total


def weighted_rows(matrix: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """``weights @ matrix[rows]``, without the copy."""
    return _weighted_rows(as_input(matrix), rows, weights)
