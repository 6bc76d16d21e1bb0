"""Data description by the minimum spanning tree (MST) of the targets."""

import heapq
import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from prpy import _compiled
from prpy._compiled.distances.metric_spaces import Euclidean
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.groupby import duplicate_groups
from prpy.core.parameters import CountOrZero
from prpy.core.stored import stored
from prpy.oneclass.description import Fracrej, Scored, data_description

_Forest = list[dict[int, float]]  # for each vertex, the length of the edge to each neighbour


class _Path(NamedTuple):
    negated_length: float  # so that a heap gives the longest first
    vertices: list[int]


@stored("segments_description", "x tree", shapes="x[m,K] tree[n,_]<m", holds=lambda s: s.is_valid)
@dataclass(frozen=True)
class Segments:
    """The distance to the nearest edge; each row of ``tree`` joins two rows of ``x``."""

    x: np.ndarray
    tree: np.ndarray

    @property
    def is_valid(self) -> bool:
        """Whether there are edges, each with two ends."""
        return len(self.tree) > 0 and self.tree.shape[1] == 2

    def distance(self, x: np.ndarray) -> np.ndarray:
        used, edges = np.unique(self.tree, return_inverse=True)
        vertices = self.x[used].astype(np.float64)
        return _compiled.distances.segments.segment_distances(x, vertices, edges.reshape(-1, 2))


def _path_to_farthest(forest: _Forest, start: int) -> _Path:
    """From the farthest vertex of its tree back to ``start``."""
    depths, parents, waiting = {start: 0.0}, {}, [start]
    for vertex in waiting:
        for other, length in forest[vertex].items():
            if other not in depths:
                depths[other], parents[other] = depths[vertex] + length, vertex
                waiting.append(other)
    path = [max(reversed(depths), key=depths.__getitem__)]
    while path[-1] != start:
        path.append(parents[path[-1]])
    return _Path(-depths[path[0]], path)


def _longest_path(forest: _Forest, vertex: int) -> _Path:
    """In a tree, the farthest vertex from any is an end of the longest path."""
    return _path_to_farthest(forest, _path_to_farthest(forest, vertex).vertices[0])


def _longest_paths(edges: np.ndarray, lengths: np.ndarray, count: int) -> np.ndarray:
    """The edges of the longest path, then of the longest among the edges left, and so on."""
    forest: _Forest = [{} for _ in range(len(edges) + 1)]
    for (one, other), length in zip(edges.tolist(), lengths.tolist(), strict=True):
        forest[one][other] = forest[other][one] = length
    heap, kept = [_longest_path(forest, 0)], []
    while heap and count:
        path, count = heapq.heappop(heap).vertices, count - 1
        for one, other in pairwise(path):
            del forest[one][other], forest[other][one]
            kept.append((one, other))
        for vertex in path:
            if forest[vertex]:
                heapq.heappush(heap, _longest_path(forest, vertex))
    return np.array(kept)


def _accepting(values: np.ndarray, fracrej: float) -> float:
    """The largest of the lowest ``1 - fracrej`` of the values, or 0 if that is none of them."""
    return float(np.r_[0, np.sort(values)][math.floor(len(values) * (1 - fracrej) + 0.5)])


@data_description(name="MST Data Description", outputs=("tree",), index_outputs=("tree",))
def mst_dd(a: Dataset, fracrej: Fracrej = 0.1, n: CountOrZero = 0) -> Scored:
    """Minimum spanning tree data description: the distance to the nearest point on an edge.

    All targets lie on the tree, so the threshold is the edge length that the fraction ``fracrej``
    of the edges exceeds. Equal targets are one vertex. Training takes time that is quadratic in the
    number of targets, and memory that is linear.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
    n : int, default 0
        If above 0, only so many paths are kept: the longest, then the longest among the other
        edges, and so on. If that leaves targets off the tree, the threshold rejects the fraction
        ``fracrej`` of the targets, or all of those if they are fewer.

    Returns
    -------
    Mapping
        With ``threshold``, and the edges in ``tree`` as pairs of indices among the targets.
        ``full_output`` adds ``tree``.

    See Also
    --------
    knndd, hclust

    References
    ----------
    Juszczak, Tax, Pekalska and Duin, Minimum spanning tree based one-class classifier,
    Neurocomputing 72, 2009.

    Examples
    --------
    >>> w = mst_dd(np.array([[0, 0], [4, 0], [4, 3]]), 0)
    >>> +(np.array([[2, -1], [9, 1]]) * w)
    array([[-1., -4.],
           [-5., -4.]])
    """
    firsts, _ = duplicate_groups(a.data)
    if len(firsts) < 2:
        raise PrpyError("a tree needs two targets that differ. Train on more objects.")
    edges, lengths = _compiled.hierarchy.slink.minimum_spanning_tree(Euclidean(a.data[firsts]))
    kept = np.sort(firsts[_longest_paths(edges, lengths, n) if n else edges], axis=1)
    record = Segments(a.data, kept[np.lexsort(kept.T[::-1])])
    covers_all = len(np.unique(kept)) == len(firsts)
    values = lengths if covers_all else record.distance(a.data)
    return Scored(record, threshold=_accepting(values, fracrej))
