"""Comparing many bags with many, a tile at a time, without a matrix of all pairs of instances."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from prpy.core.bags import Bags
from prpy.core.memory import check_memory
from prpy.core.runtime.threads import batch_slices, run_all

# From two matrices of instances, the matrix of their proximities.
Between = Callable[[np.ndarray, np.ndarray], np.ndarray]

_TILE_SIDE = 512  # instances


def runs(bags: Bags, most: int | None = None) -> list[slice]:
    """Consecutive bags with at most so many instances; a larger bag is on its own."""
    found, start, most = [], 0, most or _TILE_SIDE
    while start < len(bags):
        end = max(start + 1, int(bags.bounds.searchsorted(bags.bounds[start] + most, "right")) - 1)
        found.append(slice(start, end))
        start = end
    return found


def by_tiles(function: Callable[[slice, slice], np.ndarray], x: Bags, y: Bags) -> np.ndarray:
    """The matrix of bags by bags, from a function of a run of each."""
    what = f"a matrix of {len(x):,} x {len(y):,} bags"
    check_memory(len(x) * len(y), what, "Compare with fewer bags, as from gendatmil.")
    out = np.empty((len(x), len(y)))

    def fill(tile: tuple[slice, slice]) -> None:
        out[tile] = function(*tile)

    run_all(fill, list(product(runs(x), runs(y))))
    return out


def strips(x: Bags, y: Bags) -> Iterator[tuple[slice, np.ndarray]]:
    """The rows of a tile, with where its bags start in them. Only one large bag needs several."""
    if len(x) > 1:
        yield slice(None), x.starts
        return
    for rows in batch_slices(len(x.instances), max(8, _TILE_SIDE**2 // len(y.instances))):
        yield rows, x.starts


def block_totals(
    ufunc: np.ufunc, matrix: np.ndarray, row_starts: np.ndarray, column_starts: np.ndarray
) -> np.ndarray:
    """The sum, or another reduction, of the block of each pair of bags."""
    return ufunc.reduceat(along_rows(ufunc, matrix, row_starts), column_starts, axis=1)


def along_rows(ufunc: np.ufunc, matrix: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """As ``ufunc.reduceat(matrix, starts)``, which goes column by column and is far slower."""
    ends = [*starts[1:].tolist(), len(matrix)]
    if len(starts) == len(matrix):
        return matrix
    return np.array([ufunc.reduce(matrix[i:j]) for i, j in zip(starts.tolist(), ends, strict=True)])


def check_pair_size(x: Bags, y: Bags, copies: int) -> None:
    """Refuse bags too large for a method that needs all pairs of their instances at once."""
    n, m = (int(bags.sizes.max()) for bags in (x, y))
    what = f"comparing bags of {n:,} and {m:,} instances in this way"
    check_memory(copies * n * m, what, "Take fewer instances of each, or use 'meanmin'.")
