"""Shortest paths in the graph whose edges are the dissimilarities."""

from typing import Any, NamedTuple

import numpy as np

from prpy.core.arrays import as_indices
from prpy.core.chains import left_out
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, fixed, with_indices, with_rows
from prpy.core.inputs import AnyData, distances, not_empty
from prpy.core.parameters import CountOrZero
from prpy.data.prototypes import square
from prpy.dissimilarity.transforms import square_proximities


def _without_gaps(d: Dataset) -> Dataset:
    """Checked, with the largest value in place of infinity, which stands for no edge."""
    x = not_empty(d).loaded().data
    return distances(d.with_results(np.where(x == np.inf, x.max(where=x < np.inf, initial=0), x)))


def _graph(lengths: np.ndarray) -> Any:
    """As a sparse graph. In a dense one SciPy would take a length of 0 for no edge."""
    from scipy.sparse import csr_matrix

    count = len(lengths)
    structure = np.tile(np.arange(count, dtype=np.int32), count), count * np.arange(count + 1)
    return csr_matrix((lengths.astype(np.float64).ravel(), *structure))


@fixed(takes="dataset", when_trained=left_out, keeps_features=True)
def makemetric(d: Dataset) -> Dataset:
    """Make a square dissimilarity matrix metric: each entry becomes the shortest path's length.

    A pair starts with the smaller of its two dissimilarities, and infinity means that it has
    none. The result is the largest metric below ``d``. The Floyd-Warshall algorithm takes time
    cubic in the number of objects. In a chain it acts on the training set only.

    See Also
    --------
    nmf, dspath, makesym

    Examples
    --------
    >>> makemetric(np.array([[0, 1, 9], [1, 0, 2], [9, 2, 0]]))[0]
    array([0., 1., 3.])
    """
    from scipy.sparse.csgraph import floyd_warshall

    d = square_proximities(d)
    square(_without_gaps(d))
    return d.with_results(floyd_warshall(_graph(np.minimum(d.data, d.data.T))))


class ShortestPath(NamedTuple):
    length: float
    path: np.ndarray


@checked
@with_indices(parameters=("i", "j"), outputs=("path",))
@with_rows("path")
def dspath(d: AnyData, i: CountOrZero, j: CountOrZero) -> ShortestPath:
    """The length of the shortest path from object ``i`` to object ``j``, by Dijkstra's algorithm.

    Parameters
    ----------
    d : square Dataset or matrix
        ``d[i, j]`` is the length of the edge from i to j, and infinity if there is none.
    i, j : indices from 0

    Returns
    -------
    float
        With ``full_output``, also the objects on the ``path``, from i to j. Where there is no
        path it is empty, and the length is infinite.

    See Also
    --------
    makemetric

    Examples
    --------
    >>> dspath(np.array([[0, 1, 9], [1, 0, 2], [9, 2, 0]]), 0, 2, full_output=True)
    ShortestPath(length=3.0, path=array([0, 1, 2]))
    """
    from scipy.sparse.csgraph import dijkstra

    d = square_proximities(d)
    _without_gaps(d)
    as_indices([i, j], len(d), "object")
    lengths, before = dijkstra(_graph(d.data), indices=i, return_predecessors=True)
    path = [j] if lengths[j] < np.inf else []
    while path and path[-1] != i:
        path.append(before[path[-1]])
    return ShortestPath(float(lengths[j]), np.array(path[::-1], np.int64))
