"""Matrices of squared Euclidean or city block distances: computing, indexing and sorting them."""

from typing import Any

import numpy as np

from prpy._compiled.distances.microkernel import (
    add_squared_differences,
    empty_panels,
    four_rows,
    pack_panel,
    squared_distance,
)
from prpy._compiled.jit import as_input, compiled, inlined
from prpy._compiled.simd import (
    F64_LANES,
    absolute,
    add,
    broadcast,
    load,
    splat,
    square_root,
    store,
    subtract,
)
from prpy.core.runtime.threads import BLOCK_WORK, batch_slices, run_all

_BLOCK_ENTRIES = 2**18


@inlined
def _add_absolute_differences(sums: Any, panel: np.ndarray, x: np.ndarray, rows: Any) -> Any:
    """Add the city block distances of four rows of ``x`` to a panel."""
    a, b, c, d = sums
    for feature in range(len(panel)):
        values = load(panel, feature, 0)
        a = add(a, absolute(subtract(values, broadcast(x, rows[0], feature))))
        b = add(b, absolute(subtract(values, broadcast(x, rows[1], feature))))
        c = add(c, absolute(subtract(values, broadcast(x, rows[2], feature))))
        d = add(d, absolute(subtract(values, broadcast(x, rows[3], feature))))
    return a, b, c, d


@compiled
def _fill_distances(
    a: np.ndarray,
    b: np.ndarray,
    out: np.ndarray,
    panel: np.ndarray,
    remainder: np.ndarray,
    p: int,
    root: bool,
) -> None:
    zeros = splat(0.0), splat(0.0), splat(0.0), splat(0.0)
    for first in range(0, len(b), F64_LANES):
        pack_panel(b, first, panel)
        for row in range(0, len(a), 4):
            rows = four_rows(row, len(a))
            if p == 1:
                sums = _add_absolute_differences(zeros, panel, a, rows)
            else:
                sums = add_squared_differences(zeros, panel, a, rows, 0, a.shape[1])
            if root:
                sums = (
                    square_root(sums[0]),
                    square_root(sums[1]),
                    square_root(sums[2]),
                    square_root(sums[3]),
                )
            for i in range(min(4, len(a) - row)):
                if first + F64_LANES <= len(b):
                    store(out, row + i, first, sums[i])
                else:  # a whole vector would run past the end of the row
                    store(remainder, 0, 0, sums[i])
                    for lane in range(len(b) - first):
                        out[row + i, first + lane] = remainder[0, lane]


def check_same_features(a: np.ndarray, b: np.ndarray) -> None:
    """The compiled loops read as many features of one set as the other has."""
    if a.shape[1] != b.shape[1]:
        raise ValueError(f"objects of {a.shape[1]} and {b.shape[1]} features cannot be compared.")


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The squared distance from each row of ``a`` to each row of ``b``."""
    return summed_powers(a, b, 2, np.empty((len(a), len(b))))


def summed_powers(
    a: np.ndarray, b: np.ndarray, p: int, out: np.ndarray, root: bool = False
) -> np.ndarray:
    """``sum(abs(x - y)**p)`` for p = 1 or 2, or its square root, into contiguous float64."""
    check_same_features(a, b)
    b = as_input(b)

    def fill_rows(rows: slice) -> None:
        scratch = empty_panels(1, b.shape[1] + 1, np.float64)[0]
        _fill_distances(
            as_input(a[rows], np.float64), b, out[rows], scratch[1:], scratch[:1], p, root
        )

    run_all(fill_rows, batch_slices(len(a), max(128, BLOCK_WORK // (b.size + 16 * len(b) + 1))))
    return out


@compiled
def _paired_squared_distances(x: np.ndarray, partners: np.ndarray) -> np.ndarray:
    distances = np.empty(len(x))
    for row in range(len(x)):
        distances[row] = squared_distance(x, row, x, partners[row])
    return distances


def paired_squared_distances(x: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """The squared distance from each row ``i`` to row ``partners[i]``."""
    return _paired_squared_distances(as_input(x), as_input(partners, np.int64))


@compiled
def _gather(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(rows)):
        source, target = matrix[rows[i]], out[i]
        for j in range(len(columns)):
            target[j] = source[columns[j]]


def submatrix(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """``matrix[np.ix_(rows, columns)]`` in float64, which in NumPy takes longer than a linkage."""
    out = np.empty((len(rows), len(columns)))
    _gather(as_input(matrix), as_input(rows, np.int64), as_input(columns, np.uint32), out)
    return out


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Slices of a rows x columns matrix that are small enough to stay in the cache."""
    return batch_slices(rows, max(64, _BLOCK_ENTRIES // max(columns, 1)))


@compiled
def _finish_sort(distances: np.ndarray, keys: np.ndarray, mask: int, ordered: np.ndarray) -> None:
    """Turn the keys into columns. An insertion sort orders those whose truncated values tied."""
    for row in range(len(keys)):
        for i in range(keys.shape[1]):
            column = keys[row, i] & mask
            value, j = distances[row, column], i
            while j > 0 and ordered[row, j - 1] > value:
                ordered[row, j], keys[row, j] = ordered[row, j - 1], keys[row, j - 1]
                j -= 1
            ordered[row, j], keys[row, j] = value, column


def sort_rows(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row of non-negative values in ascending order, and its stable ``argsort``."""
    distances = as_input(distances, np.float64)
    # Such floats sort as their bits do. With the column in the lowest bits, a plain
    # vectorised sort does the work of a stable argsort, many times faster.
    mask = (1 << distances.shape[1].bit_length()) - 1
    keys = distances.view(np.int64) & (np.iinfo(np.int64).max - mask)
    keys |= np.arange(distances.shape[1])
    keys.sort(axis=1)
    ordered = np.empty(distances.shape)
    _finish_sort(distances, keys, mask, ordered)
    return ordered, keys
