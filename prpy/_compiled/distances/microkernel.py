"""The SIMD microkernel of every distance: a panel of objects against four rows of a matrix.

As in a BLAS matrix product, objects are first packed into panels. A panel is a features x lanes
array with one object in each lane, so that one load gives a feature of all of them.

Distances are sums of squared differences. Unlike the expansion into dot products, those are
symmetric, give 0 for equal objects and suffer no cancellation far from the origin.
"""

from functools import partial
from typing import Any

import numpy as np

from prpy._compiled.jit import compiled, inlined
from prpy._compiled.simd import F32_LANES, VECTOR_BYTES, broadcast, fma, load, subtract


def empty_panels(count: int, n_features: int, dtype: Any) -> np.ndarray:
    """A (count, n_features, lanes) array that starts on a cache line."""
    shape = (count, n_features, VECTOR_BYTES // np.dtype(dtype).itemsize)
    size = count * n_features * VECTOR_BYTES
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


@inlined
def pack_panel(x: np.ndarray, first: int, panel: np.ndarray) -> None:
    """Copy the rows from ``first`` into the lanes; past the end, repeat the last row."""
    for lane in range(panel.shape[1]):
        row = min(first + lane, len(x) - 1)
        for feature in range(x.shape[1]):
            panel[feature, lane] = x[row, feature]


@inlined
def gather_panel(x: np.ndarray, rows: np.ndarray, panel: np.ndarray) -> None:
    """Copy these rows into the first lanes, as far as they fit."""
    for lane in range(np.uint64(min(len(rows), panel.shape[1]))):
        row = np.uint64(rows[lane])
        for feature in range(np.uint64(len(panel))):
            panel[feature, lane] = x[row, feature]


@compiled
def pack_panels(x: np.ndarray, panels: np.ndarray) -> None:
    """``pack_panel`` for all rows of an int32 matrix."""
    for index in range(len(panels)):
        pack_panel(x, index * F32_LANES, panels[index])


def as_panels(x: np.ndarray) -> np.ndarray:
    """The rows of a float32 matrix, packed into panels."""
    panels = empty_panels(-(-len(x) // F32_LANES), x.shape[1], x.dtype)
    pack_panels(np.ascontiguousarray(x).view(np.int32), panels.view(np.int32))
    return panels


@inlined
def four_rows(row: int, count: int) -> tuple[int, int, int, int]:
    """Four consecutive indices below ``count``; past the end, the last one again."""
    return row, min(row + 1, count - 1), min(row + 2, count - 1), min(row + 3, count - 1)


@inlined
def _add_square(total: Any, a: Any, b: Any) -> Any:
    difference = subtract(a, b)
    return fma(total, difference, difference)


@inlined
def add_squared_differences(
    sums: Any, panel: np.ndarray, x: np.ndarray, rows: Any, start: int, stop: int
) -> Any:
    """Add the squared distances of four rows of ``x`` to a panel, over features ``start:stop``."""
    a, b, c, d = sums
    for feature in range(start, stop):
        values = load(panel, feature, 0)
        a = _add_square(a, values, broadcast(x, rows[0], feature))
        b = _add_square(b, values, broadcast(x, rows[1], feature))
        c = _add_square(c, values, broadcast(x, rows[2], feature))
        d = _add_square(d, values, broadcast(x, rows[3], feature))
    return a, b, c, d


@inlined
def add_dot_products(sums: Any, panel: np.ndarray, x: np.ndarray, rows: Any) -> Any:
    """Add the dot products of four rows of ``x`` with a panel: half the work of differences."""
    a, b, c, d = sums
    for feature in range(len(panel)):
        values = load(panel, feature, 0)
        a = fma(a, values, broadcast(x, rows[0], feature))
        b = fma(b, values, broadcast(x, rows[1], feature))
        c = fma(c, values, broadcast(x, rows[2], feature))
        d = fma(d, values, broadcast(x, rows[3], feature))
    return a, b, c, d


@partial(inlined, fastmath={"reassoc", "contract"})
def squared_distance(a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    """The squared distance between ``a[i]`` and ``b[j]``, in float64."""
    total = 0.0
    for feature in range(a.shape[1]):
        difference = np.float64(a[i, feature]) - np.float64(b[j, feature])
        total += difference * difference
    return float(total)
