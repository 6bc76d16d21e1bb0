"""Single linkage by SLINK, which reads each distance once and stores none.

Objects are added one at a time to the pointer representation of the dendrogram: object i first
joins a later object at ``heights[i]`` (lambda), and the last object of that cluster is
``pointers[i]`` (pi). See Sibson, SLINK: an optimally efficient algorithm for the single-link
cluster method, 1973.

With ties SLINK could merge clusters that do not touch. So here each height carries its edge, the
pair of objects (i, j) that it came from, as the number i * n + j, and the edges break the ties.
"""

import numpy as np

from prpy._compiled.distances.metric_spaces import Space
from prpy._compiled.hierarchy.dendrogram import Dendrogram, batches
from prpy._compiled.jit import compiled, inlined


def slink(space: Space) -> Dendrogram:
    return Dendrogram.from_merges(*minimum_spanning_tree(space))


def minimum_spanning_tree(space: Space) -> tuple[np.ndarray, np.ndarray]:
    """The edges, as pairs of objects, and their lengths in ascending order."""
    n = len(space)
    pointers, heights = np.arange(n, dtype=np.uint64), np.full(n, np.inf)
    edges = np.zeros(n, np.int64)
    for rows in batches(n):
        _add_objects(space.between(rows, slice(rows.stop)), rows.start, pointers, heights, edges)
    order = np.lexsort((edges[:-1], heights[:-1]))
    return np.column_stack(np.divmod(edges[order], n)), heights[order]


@inlined
def _precedes(height: float, edge: int, other_height: float, other_edge: int) -> bool:
    return (height < other_height) | ((height == other_height) & (edge < other_edge))


@compiled
def _add_objects(
    distances: np.ndarray, first: int, pointers: np.ndarray, heights: np.ndarray, edges: np.ndarray
) -> None:
    """Add the objects from ``first`` on. ``m`` is Sibson's work array M, with edges ``m_edges``."""
    m_edges = np.empty_like(edges)
    for new in range(first, first + len(distances)):
        m = distances[new - first]
        for i in range(new):
            m_edges[i] = i * len(edges) + new
        for i in range(new):
            j, height, edge = pointers[i], m[i], m_edges[i]
            if height <= heights[i] and _precedes(height, edge, heights[i], edges[i]):
                height, heights[i] = heights[i], height
                edge, edges[i] = edges[i], edge
                pointers[i] = new
            if height <= m[j] and _precedes(height, edge, m[j], m_edges[j]):
                m[j], m_edges[j] = height, edge
        for i in range(new):
            j = pointers[i]
            if heights[j] <= heights[i] and _precedes(heights[j], edges[j], heights[i], edges[i]):
                pointers[i] = new
