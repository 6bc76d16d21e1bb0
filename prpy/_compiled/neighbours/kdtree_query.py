"""The k nearest neighbours in a k-d tree, by depth-first branch and bound.

Each query has a bound: the squared radius of its current k-th neighbour, widened by all rounding
errors. It skips a node whose bounding box lies beyond that. In a leaf, the quantised distances
filter the objects by the same bound, and the rest are measured exactly.

It departs from the textbook search in that a batch of nearby queries descends together, one to a
SIMD lane, so that a leaf is read once for all of them. A leaf is one panel.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from prpy._compiled.distances.microkernel import four_rows, gather_panel, squared_distance
from prpy._compiled.distances.projection import F32_FLOOR
from prpy._compiled.distances.quantisation import quantised_distances
from prpy._compiled.jit import compiled, inlined
from prpy._compiled.simd import (
    F32_LANES,
    F64_LANES,
    broadcast,
    fma,
    less_equal_mask,
    load,
    masked_argmin,
    maximum,
    minimum,
    popcount,
    splat,
    store,
    subtract,
    trailing_zeros,
)


class Tree(NamedTuple):
    boxes: np.ndarray
    leaves: np.ndarray  # panels of quantised vectors: the projection, if any, then all features
    first_words: int  # the length of the first of those two
    rows: np.ndarray  # where the objects of the leaves are in `x`
    x: np.ndarray


class Queries(NamedTuple):
    panels: np.ndarray  # of the projection on the axes of the boxes
    quantised: np.ndarray
    # A true distance r is at most r * scale + error bound after projection or quantisation.
    error_bounds: np.ndarray
    scale: float
    rows: np.ndarray  # where the queries are in `x`
    x: np.ndarray
    bounding_rank: int  # the neighbour whose distance is the radius; later ones may be missed


@inlined
def _add_box_term(total: Any, values: Any, boxes: np.ndarray, node: int, axis: int) -> Any:
    """Add the squared distance along one axis to a node's bounding box."""
    low, high = broadcast(boxes, node, axis), broadcast(boxes, node, boxes.shape[1] // 2 + axis)
    difference = subtract(values, minimum(maximum(values, low), high))
    return fma(total, difference, difference)


@inlined
def child_distances(panel: np.ndarray, boxes: np.ndarray, node: int, zero: Any) -> Any:
    """Each query's squared distances to the bounding boxes of a node's two children."""
    left = right = zero
    for axis in range(boxes.shape[1] // 2):
        values = load(panel, axis, 0)
        left = _add_box_term(left, values, boxes, 2 * node, axis)
        right = _add_box_term(right, values, boxes, 2 * node + 1, axis)
    return left, right


@inlined
def votes_for_left(left: Any, right: Any, voters: int) -> int:
    """Of the lanes in a mask, how many more are nearer to the left child than to the right."""
    for_left, for_right = less_equal_mask(left, right), less_equal_mask(right, left)
    return int(popcount(voters & for_left) - popcount(voters & for_right))


@inlined
def _any_within(estimates: Any, bounds: np.ndarray, four_queries: Any) -> bool:
    first = subtract(estimates[0], broadcast(bounds, 0, four_queries[0]))
    second = subtract(estimates[1], broadcast(bounds, 0, four_queries[1]))
    third = subtract(estimates[2], broadcast(bounds, 0, four_queries[2]))
    fourth = subtract(estimates[3], broadcast(bounds, 0, four_queries[3]))
    excess = minimum(minimum(first, second), minimum(third, fourth))
    return bool(less_equal_mask(excess, splat(np.float32(0))) != 0)


@inlined
def _insert(distances: np.ndarray, indices: np.ndarray, row: int, value: float, index: int) -> None:
    """Put a reference into a query's sorted list, if it belongs there."""
    last = j = distances.shape[1] - 1
    while j >= 0 and (
        distances[row, j] > value or (distances[row, j] == value and indices[row, j] > index)
    ):
        if j < last:
            distances[row, j + 1], indices[row, j + 1] = distances[row, j], indices[row, j]
        j -= 1
    if j < last:
        distances[row, j + 1], indices[row, j + 1] = value, index


@inlined
def _within_in_float64(copy: np.ndarray, x: np.ndarray, row: int, squared_radius: float) -> int:
    """The mask of the objects in a copied leaf that may be this near to ``x[row]``."""
    low = high = splat(0.0)
    for feature in range(len(copy)):
        value = splat(np.float64(x[row, feature]))
        difference = subtract(load(copy, feature, 0), value)
        low = fma(low, difference, difference)
        difference = subtract(load(copy, feature, F64_LANES), value)
        high = fma(high, difference, difference)
    limit = splat(squared_radius * (1 + 1e-9) + 1e-300)  # `squared_distance` adds in another order
    return int(less_equal_mask(low, limit) | less_equal_mask(high, limit) << F64_LANES)


@inlined
def _scan_leaf(
    tree: Tree,
    leaf: int,
    queries: Queries,
    active: np.ndarray,
    n_active: int,
    bounds: np.ndarray,
    copy: np.ndarray,
    distances: np.ndarray,
    indices: np.ndarray,
) -> None:
    """Update the neighbours and bounds of the ``active`` queries with the objects of a leaf."""
    _, leaves, first_words, reference_rows, references = tree
    _, quantised, error_bounds, scale, query_rows, x, bounding_rank = queries
    panel, is_copied = leaves[leaf], False
    occupied = (1 << min(F32_LANES, len(reference_rows) - leaf * F32_LANES)) - 1
    for first in range(0, n_active, 4):
        a, b, c, d = four_rows(first, n_active)
        four_queries = active[a], active[b], active[c], active[d]
        start, stop = 0, first_words
        while True:  # filter by the projection, if there is one, and then by all features
            estimates = quantised_distances(panel, quantised, four_queries, start, stop)
            within = _any_within(estimates, bounds, four_queries)
            if not within or stop == len(panel):
                break
            start, stop = stop, len(panel)
        for i in range(min(4, n_active - first) if within else 0):
            query, mask = four_queries[i], occupied
            row = query_rows[query]
            if is_copied:
                mask &= _within_in_float64(copy, x, row, distances[row, -1])
            while mask := mask & less_equal_mask(estimates[i], broadcast(bounds, 0, query)):
                lane = masked_argmin(estimates[i], mask)  # the nearest tightens the bound most
                reference = reference_rows[leaf * F32_LANES + lane]
                mask ^= 1 << lane
                value = squared_distance(x, row, references, reference)
                if value > distances[row, -1]:
                    # In a tight cluster far from the centre, quantisation tells nothing apart.
                    if not is_copied and popcount(mask) > 3 * F32_LANES // 4:
                        gather_panel(references, reference_rows[leaf * F32_LANES :], copy)
                        mask &= _within_in_float64(copy, x, row, distances[row, -1])
                        is_copied = True
                    continue
                _insert(distances, indices, row, value, reference)
                radius = math.sqrt(distances[row, bounding_rank])
                radius = radius * scale + error_bounds[query] + F32_FLOOR
                bounds[0, query] = radius * radius


@compiled
def search(
    tree: Tree, queries: Queries, distances: np.ndarray, indices: np.ndarray, batch_size: int
) -> None:
    """Fill the queries' rows of ``distances`` and ``indices``."""
    count, first_leaf = len(queries.rows), len(tree.boxes) // 2
    bounds = np.empty((1, count + F32_LANES), np.float32)
    for query in range(count + F32_LANES):
        bounds[0, query] = np.inf if query < count else -1.0  # spare lanes visit nothing
    stack, active = np.empty(64, np.int64), np.empty(batch_size, np.int64)
    copy = np.zeros((tree.x.shape[1], F32_LANES))
    box_distances = np.empty((64, batch_size), np.float32)  # to the nodes on the stack
    for first in range(0, count, batch_size):
        offsets = range(0, min(batch_size, count - first), F32_LANES)
        for offset in offsets:
            store(box_distances, 0, offset, splat(np.float32(0)))
        stack[0], top = 1, 0
        while top >= 0:
            node, n_active, votes = stack[top], 0, 0
            for offset in offsets:
                bound = load(bounds, 0, first + offset)
                near = less_equal_mask(load(box_distances, top, offset), bound)
                left = right = splat(np.float32(np.nan))  # within no bound
                if near and node < first_leaf:
                    panel = queries.panels[(first + offset) // F32_LANES]
                    left, right = child_distances(panel, tree.boxes, node, splat(np.float32(0)))
                    votes += votes_for_left(left, right, near)
                    n_active += 1
                while near and node >= first_leaf:
                    active[n_active] = first + offset + trailing_zeros(near)
                    near &= near - 1
                    n_active += 1
                store(box_distances, top, offset, left)
                store(box_distances, top + 1, offset, right)
            if not n_active or node >= first_leaf:
                leaf = node - first_leaf
                if n_active and leaf < len(tree.leaves):
                    _scan_leaf(
                        tree, leaf, queries, active, n_active, bounds, copy, distances, indices
                    )
                top -= 1
                continue
            stack[top], stack[top + 1] = 2 * node, 2 * node + 1
            if votes >= 0:  # the child that is nearer to most queries goes on top
                stack[top], stack[top + 1] = 2 * node + 1, 2 * node
                for offset in offsets:
                    left = load(box_distances, top, offset)
                    store(box_distances, top, offset, load(box_distances, top + 1, offset))
                    store(box_distances, top + 1, offset, left)
            top += 1
