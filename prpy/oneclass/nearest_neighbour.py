"""Data descriptions by the distance to the nearest target, relative to that target's own."""

from dataclasses import dataclass

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.groupby import duplicate_groups
from prpy.core.inputs import distances
from prpy.core.stored import stored
from prpy.linalg.row_blocks import cache_sized_blocks
from prpy.oneclass.description import Fracrej, Scored, data_description

_NO_SPACING = "a neighbour's own distance needs two targets that differ. Train on more objects."


def _ratios(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    """0 / 0 is 0: the object equals a target."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.divide(numerators, denominators, np.zeros(len(numerators)), where=numerators > 0)


@stored("nn_description", "x spacing", shapes="x[m,K] spacing[m]")
@dataclass(frozen=True)
class NnRatio:
    """``spacing`` has the squared distance from each target in ``x`` to the nearest other."""

    x: np.ndarray
    spacing: np.ndarray

    def distance(self, x: np.ndarray) -> np.ndarray:
        squared, rows = _compiled.neighbours.search.nearest(x, self.x, 1)
        return _ratios(squared[:, 0], self.spacing[rows[:, 0]])


@stored("dissimilarity_nn_description", "spacing", shapes="spacing[K]")
@dataclass(frozen=True)
class NnDissimilarityRatio:
    """``spacing`` has the dissimilarity from each column's target to the nearest other."""

    spacing: np.ndarray

    def distance(self, d: np.ndarray) -> np.ndarray:
        columns = distances(d, copy=False).data.argmin(axis=1)
        return _ratios(d[np.arange(len(d)), columns], self.spacing[columns])


def _left_out(two_least: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """The spacing of each object's neighbour without the object, which may be its nearest."""
    first, second = two_least[:, 0], two_least[:, 1]
    return np.where(is_first & (second < np.inf), second, first)


@data_description(name="Nearest neighbour OC")
def nndd(a: Dataset, fracrej: Fracrej = 0.1) -> Scored:
    """Nearest-neighbour data description: a distance relative to the local spacing of the targets.

    With t the target nearest to x, and u the nearest to t that differs from it, the score is
    ``|x - t|**2 / |t - u|**2``. For the threshold each training object is left out in turn.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.

    See Also
    --------
    knndd, lofdd : The distance itself; a steadier ratio, from k neighbours.
    dnndd : From dissimilarities.

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = nndd(np.array([[0], [1], [3]]), 0)
    >>> +(np.array([[-3], [6]]) * w)
    array([[-9.  , -4.  ],
           [-2.25, -4.  ]])
    """
    firsts, groups = duplicate_groups(a.data)
    if len(firsts) < 2:
        raise PrpyError(_NO_SPACING)
    x = a.data[firsts]
    squared, rows = _compiled.neighbours.search.nearest(x, x, min(3, len(x)))
    two_least = np.column_stack([squared[:, 1:], np.full(len(x), np.inf)])[:, :2]
    neighbours = rows[:, 1]
    is_first = (neighbours[neighbours] == np.arange(len(x))) & (np.bincount(groups) == 1)
    scores = _ratios(two_least[:, 0], _left_out(two_least[neighbours], is_first))
    return Scored(NnRatio(x, two_least[:, 0].copy()), scores[groups])


def _two_least(d: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two least entries above 0 of each row, and the column of the first."""
    least, columns = np.empty((len(d), 2)), np.empty(len(d), np.int64)
    for rows in cache_sized_blocks(d, 64):
        block = np.where(d[rows] > 0, d[rows], np.inf)
        least[rows], columns[rows] = np.partition(block, 1, axis=1)[:, :2], block.argmin(axis=1)
    return least, columns


@data_description(learns_from="all", takes="dissimilarities", name="Distance NN OC")
def dnndd(d: Dataset, fracrej: Fracrej = 0.1) -> Scored:
    """Nearest-neighbour data description on dissimilarities to the targets.

    The score is the dissimilarity to the nearest target, over the least above 0 from that target
    to another. For the threshold each training object is left out in turn. Labels play no part:
    all objects count as targets. New objects need the same columns.

    Parameters
    ----------
    d : Dataset or array
        The square matrix of the dissimilarities among the targets.
    fracrej : float, default 0.1
        The fraction of the training objects to reject.

    See Also
    --------
    nndd, dknndd

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = dnndd(np.array([[0, 1, 3], [1, 0, 2], [3, 2, 0]]), 0)
    >>> +(np.array([[3, 4, 6], [6, 5, 3]]) * w)
    array([[-3. , -2. ],
           [-1.5, -2. ]])
    """
    if not d.data.any():
        raise PrpyError(_NO_SPACING)
    (from_rows, neighbours), (to_columns, nearest) = _two_least(d.data), _two_least(d.data.T)
    spacing, has_neighbour = from_rows[:, 0].copy(), from_rows[:, 0] < np.inf
    others = _left_out(to_columns[neighbours], nearest[neighbours] == np.arange(len(d)))
    scores = _ratios(np.where(has_neighbour, spacing, 0), others)
    return Scored(NnDissimilarityRatio(spacing), scores)
