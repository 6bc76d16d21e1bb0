"""The k nearest neighbours by insertion sort, for a panel of queries at once.

Each query has a SIMD lane, and a reference enters the sorted lists of all lanes in one pass, so no
branch depends on a single query. All is in float64, and needs no allowance for rounding: the
distance to a bounding box takes the same monotonic steps as that to an object inside it.
"""

from typing import Any, NamedTuple

import numpy as np

from prpy._compiled.distances.microkernel import add_squared_differences, four_rows, pack_panel
from prpy._compiled.jit import compiled, inlined
from prpy._compiled.neighbours.kdtree_query import child_distances, votes_for_left
from prpy._compiled.simd import (
    F64_LANES,
    less_equal_mask,
    load,
    maximum,
    minimum,
    select_less_pair,
    splat,
    store,
)

MAX_DEPTH = 64


class Tree(NamedTuple):
    """With a single leaf, the search is by brute force."""

    boxes: np.ndarray
    leaf_size: int
    rows: np.ndarray  # the original row of each object
    x: np.ndarray  # leaf after leaf


@inlined
def _lesser(a: Any, i: Any, b: Any, j: Any) -> Any:
    """Of two distances with their indices; a tie goes to the lower index."""
    return minimum(a, b), select_less_pair(a, i, b, j, i, j)


@inlined
def _insert(distances: np.ndarray, indices: np.ndarray, value: Any, row: int, n_seen: int) -> None:
    """Put a reference into the list of each lane where it belongs."""
    slot, index = min(n_seen, len(distances) - 1), splat(np.float64(row))
    old = load(distances, slot, 0)
    if not less_equal_mask(value, old):
        return
    # A slot keeps the lesser of its entry and the new one, unless the entry before it moves up.
    kept, kept_index = _lesser(value, index, old, load(indices, slot, 0))
    while slot and less_equal_mask(value, load(distances, slot - 1, 0)):
        old, old_index = load(distances, slot - 1, 0), load(indices, slot - 1, 0)
        moved_index = select_less_pair(value, index, old, old_index, old_index, kept_index)
        store(distances, slot, 0, maximum(old, kept))
        store(indices, slot, 0, moved_index)
        kept, kept_index = _lesser(value, index, old, old_index)
        slot -= 1
    store(distances, slot, 0, kept)
    store(indices, slot, 0, kept_index)


@inlined
def _scan_leaf(
    tree: Tree,
    leaf: int,
    panel: np.ndarray,
    distances: np.ndarray,
    indices: np.ndarray,
    n_seen: int,
) -> int:
    """Returns the number of references that the lists have seen."""
    _, size, rows, x = tree
    zero, stop = splat(0.0), min((leaf + 1) * size, len(x))
    for first in range(leaf * size, stop, 4):
        four = four_rows(first, stop)
        a, b, c, d = add_squared_differences(
            (zero, zero, zero, zero), panel, x, four, 0, len(panel)
        )
        least = minimum(minimum(a, b), minimum(c, d))
        if less_equal_mask(least, load(distances, len(distances) - 1, 0)):
            for row in range(first, min(first + 4, stop)):
                _insert(distances, indices, a, rows[row], n_seen)
                a, b, c, n_seen = b, c, d, n_seen + 1
    return n_seen


@compiled
def search(
    tree: Tree,
    queries: np.ndarray,
    rows: np.ndarray,
    distances: np.ndarray,
    indices: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Fill the queries' ``rows`` of ``distances`` and ``indices``.

    ``scratch`` is a panel with a row for each feature and tree level, and two for each neighbour.
    """
    k, first_leaf, stack = distances.shape[1], len(tree.boxes) // 2, np.empty(MAX_DEPTH, np.int64)
    best, best_rows = scratch[:k], scratch[k : 2 * k]
    box_distances, panel = scratch[2 * k : 2 * k + MAX_DEPTH], scratch[2 * k + MAX_DEPTH :]
    for first in range(0, len(rows), F64_LANES):
        batch = rows[first : first + F64_LANES]
        pack_panel(queries, first, panel)
        for slot in range(k):
            store(best, slot, 0, splat(np.inf))
            store(best_rows, slot, 0, splat(len(tree.x) - 1.0))  # which loses every tie
        store(box_distances, 0, 0, splat(0.0))
        stack[0], top, n_seen = 1, 0, 0
        while top >= 0:
            node = stack[top]
            near = less_equal_mask(load(box_distances, top, 0), load(best, k - 1, 0))
            if not near or node >= first_leaf:
                if near:
                    n_seen = _scan_leaf(tree, node - first_leaf, panel, best, best_rows, n_seen)
                top -= 1
                continue
            left, right = child_distances(panel, tree.boxes, node, splat(0.0))
            left_is_on_top = int(votes_for_left(left, right, near) >= 0)
            stack[top + left_is_on_top], stack[top + 1 - left_is_on_top] = 2 * node, 2 * node + 1
            store(box_distances, top + left_is_on_top, 0, left)
            store(box_distances, top + 1 - left_is_on_top, 0, right)
            top += 1
        for lane in range(len(batch)):
            for slot in range(k):
                distances[batch[lane], slot] = best[slot, lane]
                indices[batch[lane], slot] = best_rows[slot, lane]
