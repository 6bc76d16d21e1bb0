"""Building a balanced k-d tree, by median splits along the axis of largest variance.

The tree is implicit, as a binary heap is: node 1 is the root, and node n has the children 2n and
2n + 1. It is built level by level, and each node is split by quickselect.
"""

import numpy as np

from prpy._compiled.jit import as_input, compiled, inlined

_SAMPLE_SIZE = 16  # objects per node that choose its split axis


def leaf_order(points: np.ndarray, leaf_size: int) -> np.ndarray:
    """An order of the points in which each run of ``leaf_size`` is a leaf."""
    order, points = np.arange(len(points), dtype=np.uint64), as_input(points)
    node_size = leaf_size * _padded_leaf_count(len(points), leaf_size)
    while node_size > leaf_size:
        _split_level(points, order, node_size)
        node_size //= 2
    return order.view(np.int64)


def _padded_leaf_count(count: int, leaf_size: int) -> int:
    """The number of leaves, rounded up to a power of two."""
    return 1 << ((count - 1) // leaf_size).bit_length()


@inlined
def _widest_axis(points: np.ndarray, members: np.ndarray) -> int:
    sample, widest, largest = members[:: max(1, len(members) // _SAMPLE_SIZE)], 0, 0.0
    for axis in range(points.shape[1]):
        origin, total, squares = np.float64(points[sample[0], axis]), 0.0, 0.0
        for member in sample:
            deviation = points[member, axis] - origin
            total, squares = total + deviation, squares + deviation * deviation
        scatter = squares - total * total / len(sample)
        if scatter > largest:
            widest, largest = axis, scatter
    return widest


@inlined
def _partition(keys: np.ndarray, members: np.ndarray, pivot: float, with_equal: bool) -> int:
    """Move the keys below the pivot to the front, without branches, and return their number."""
    front = np.uint64(0)
    for i in range(np.uint64(len(keys))):
        key, member = keys[i], members[i]
        keys[i], members[i] = keys[front], members[front]
        keys[front], members[front] = key, member
        front += np.uint64((key < pivot) | (with_equal & (not key > pivot)))
    return int(np.int64(front))


@compiled
def _split_level(points: np.ndarray, order: np.ndarray, node_size: int) -> None:
    """In each node, move the ``node_size // 2`` lowest members along its axis to the front."""
    all_keys, state = np.empty(len(order), points.dtype), 1
    for first in range(0, len(order) - node_size // 2, node_size):
        members = order[first : first + node_size]
        keys, axis, wanted = all_keys[: len(members)], _widest_axis(points, members), node_size // 2
        for i in range(len(members)):
            keys[i] = points[members[i], axis]
        while 0 < wanted < len(keys):
            state = state * 48271 % 2147483647  # no order of the data makes these pivots bad
            pivot = keys[state % len(keys)]
            n_low = _partition(keys, members, pivot, False)
            if not n_low:  # the pivot is the least, and its equals may be many
                n_low = _partition(keys, members, pivot, True)
                if n_low >= wanted:
                    break
            if n_low > wanted:
                keys, members = keys[:n_low], members[:n_low]
            else:
                keys, members, wanted = keys[n_low:], members[n_low:], wanted - n_low


def bounding_boxes(points: np.ndarray, leaf_size: int) -> np.ndarray:
    """Per node the lower corner and then the upper one, for points in the order of the leaves."""
    n_nodes = 2 * _padded_leaf_count(len(points), leaf_size)
    boxes = np.empty((n_nodes, 2, points.shape[1]), points.dtype)
    _fill_boxes(as_input(points), leaf_size, boxes)
    return boxes.reshape(n_nodes, -1)


@compiled
def _fill_boxes(points: np.ndarray, leaf_size: int, boxes: np.ndarray) -> None:
    for node in range(len(boxes) - 1, 0, -1):
        first = (node - len(boxes) // 2) * leaf_size
        for axis in range(points.shape[1]):
            low, high = np.inf, -np.inf
            if first < 0:
                low = min(boxes[2 * node, 0, axis], boxes[2 * node + 1, 0, axis])
                high = max(boxes[2 * node, 1, axis], boxes[2 * node + 1, 1, axis])
            else:
                for row in range(first, min(first + leaf_size, len(points))):
                    low, high = min(low, points[row, axis]), max(high, points[row, axis])
            boxes[node, 0, axis], boxes[node, 1, axis] = low, high
