"""Data descriptions by the distances to the k nearest targets, from features or dissimilarities."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import distances
from prpy.core.parameters import number
from prpy.core.runtime.threads import batch_slices
from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows, map_squared_distances
from prpy.oneclass.description import Fracrej, Scored, data_description

Neighbours = Annotated[int, number(whole=True)]

BLOCK_NEIGHBOURS = 2**21
_LOG_VOLUME_OF_COPY = math.log(1e-20)
_MAX_EXHAUSTIVE = 500  # objects
_FIRST_KS, _FIRST_SAMPLE, _STANDARD_ERRORS = 4, 64, 5
_MAX_SEARCHED = 200  # neighbours; for more, whole rows of distances are sorted
_SORTED_ROWS = 1024
_N_RANGES = 256  # of k, in geometric progression
_DROPPED_BITS, _N_BINS = 46, 4096  # a histogram with 64 bins to a factor of 2


def checked_k(k: int, n_objects: int) -> int:
    """A number of neighbours that each training object has; for 0 or less, the root of M."""
    k = k if k > 0 else math.floor(math.sqrt(n_objects) + 0.5)
    if k >= n_objects:
        raise PrpyError(
            f"k = {k} needs at least {k + 1} targets, but there "
            f"{'is' if n_objects == 1 else 'are'} {counted(n_objects, 'target')}. "
            f"{'Lower k, or train' if k > 1 else 'Train'} on more objects."
        )
    return k


@stored(
    "knn_description",
    "x k method",
    shapes="x[m,K] 1<=k[]<m",
    holds=lambda record: record.method in ("kappa", "delta", "gamma"),
)
@dataclass(frozen=True)
class KnnDistance:
    """A squared distance to the ``k`` nearest of the targets ``x``."""

    x: np.ndarray
    k: int
    method: str

    def distance(self, x: np.ndarray, skip: int = 0) -> np.ndarray:
        """Without the ``skip`` nearest."""

        def of_block(block: np.ndarray) -> np.ndarray:
            found = _compiled.neighbours.search.nearest(block, self.x, self.k + skip)
            return self.from_neighbours(block, *(lists[:, skip:] for lists in found))

        return by_rows(of_block, x, max(BLOCK_NEIGHBOURS // self.k, 1))

    def from_neighbours(self, x: np.ndarray, squared: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Given the squared distances and the rows of the ``k`` nearest targets."""
        if self.method != "delta":
            return squared[:, -1] if self.method == "kappa" else squared.mean(axis=1)
        origin = x.astype(np.float64)
        offsets = sum(self.x[column] - origin for column in rows.T) / self.k
        return np.einsum("ij,ij->i", offsets, offsets)


def _log_densities(squared: np.ndarray, n_features: int) -> np.ndarray:
    """``log(k / volume)`` for each k, from sorted squared distances that start with the own."""
    log_unit_ball = n_features / 2 * math.log(math.pi) - math.lgamma(n_features / 2 + 1)
    with np.errstate(divide="ignore"):
        logs = np.log(squared[:, 1:])
    logs *= -n_features / 2
    if logs[:, 0].max() == np.inf:
        logs[logs == np.inf] = log_unit_ball - _LOG_VOLUME_OF_COPY
    logs += np.log(np.arange(1, squared.shape[1]))  # all without the volume of the unit ball
    return logs


def _gains(queries: np.ndarray, x: np.ndarray, limit: int, base: int) -> np.ndarray:
    """For k up to ``limit``, the mean gain in log density over k = ``base``; its mean square."""

    def sums(squared: np.ndarray) -> np.ndarray:
        gains = _log_densities(squared, x.shape[1])
        gains -= gains[:, base - 1, None].copy()
        return np.array([np.einsum("ij->j", gains), np.einsum("ij,ij->j", gains, gains)])

    def sorted_sums(squared: np.ndarray) -> np.ndarray:
        squared.sort(axis=1)
        return sums(squared[:, : limit + 1])

    total = np.zeros((2, limit))
    if limit <= _MAX_SEARCHED and 8 * limit < len(x):
        for rows in batch_slices(len(queries), BLOCK_NEIGHBOURS // limit):
            total += sums(_compiled.neighbours.search.nearest(queries[rows], x, limit + 1)[0])
    else:
        for rows in batch_slices(len(queries), _SORTED_ROWS):
            total += sum(map_squared_distances(sorted_sums, queries[rows], x))
    return total / len(queries)


def _ranked_lower_bounds(squared: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """``np.sort(squared)[:, ranks]`` rounded down, from a histogram of the floats' leading bits."""
    bounds = np.empty((len(squared), len(ranks)), np.int64)
    for row, bits in zip(bounds, squared.view(np.int64), strict=True):
        bins = bits >> _DROPPED_BITS
        lowest = max(bins.max() - _N_BINS, 0)
        bins -= lowest
        found = np.bincount(np.maximum(bins, 0, out=bins)).cumsum().searchsorted(ranks, "right")
        row[:] = np.where(found, found + lowest, 0) << _DROPPED_BITS
    return bounds.view(np.float64)


def _may_win(mean: np.ndarray, square: np.ndarray, size: int, best: float) -> np.ndarray:
    """Which gains are within reach of the best, by their mean and mean square in a sample."""
    error = np.sqrt(np.maximum(square - mean**2, 0) / (size - 1))
    return np.flatnonzero(~(mean + _STANDARD_ERRORS * error < best))


def _sample(count: int, size: int) -> np.ndarray:
    return np.linspace(0, count - 1, size).astype(np.int64)


def _largest_contender(x: np.ndarray, base: np.ndarray, best: float) -> int:
    """Rule out whole ranges of k without sorting, by upper bounds on the gains of a sample."""
    rows = _sample(len(x), _FIRST_SAMPLE)
    ks = np.unique(np.geomspace(_FIRST_KS + 1, len(x), _N_RANGES).round().astype(np.int64))
    bounds = partial(_ranked_lower_bounds, ranks=ks[:-1])
    squared = np.vstack(map_squared_distances(bounds, x[rows], x))
    with np.errstate(divide="ignore", invalid="ignore"):  # a bound of 0 rules nothing out
        gains = np.log(ks[1:] - 1) - x.shape[1] / 2 * np.log(squared) - base[rows, None]
        contenders = _may_win(gains.mean(axis=0), np.square(gains).mean(axis=0), len(rows), best)
    return int(ks[contenders[-1] + 1]) - 1 if len(contenders) else _FIRST_KS


def likeliest_k(x: np.ndarray, squared: np.ndarray) -> int:
    """The k for which the leave-one-out k-nearest-neighbour density of the objects is highest.

    Trying each k on each object would sort all distances. So a large set does that for the first
    few k only. Growing samples of it then rule out each larger k that loses to the best of those
    by five standard errors, and what remains is tried on all. ``squared`` has each object's least
    distances, for those first k.
    """
    limit, size = len(x) - 1, _FIRST_SAMPLE
    if len(x) > _MAX_EXHAUSTIVE:
        logs = _log_densities(squared, x.shape[1])
        first = np.einsum("ij->j", logs - logs[:, -1:]) / len(x)
        limit = _largest_contender(x, logs[:, -1], first.max())
        while limit > _FIRST_KS and size < len(x) / 2:
            mean, square = _gains(x[_sample(len(x), size)], x, limit, _FIRST_KS)[:, _FIRST_KS:]
            contenders = _may_win(mean, square, size, first.max())
            limit, size = _FIRST_KS + int(contenders.max(initial=-1)) + 1, 4 * size
        if limit == _FIRST_KS:
            return int(first.argmax()) + 1
    return int(_gains(x, x, limit, 1)[0].argmax()) + 1 if limit else 1


def _name(k: int | None = None, method: str = "kappa", **_: object) -> str:
    return f"k-NN OC ({method}{f' k={k}' if k and k > 0 else ''})"


@data_description(name=_name)
def knndd(
    a: Dataset,
    fracrej: Fracrej = 0.1,
    k: Neighbours | None = None,
    method: Literal["kappa", "delta", "gamma"] = "kappa",
) -> Scored:
    """k-nearest-neighbour data description: a squared distance to the k nearest targets.

    For the threshold, a training object is not its own neighbour.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    k : int, optional
        By default the k that maximises the leave-one-out likelihood of the density
        ``k / volume``, which is mostly 1. Beyond 500 targets, samples of them first rule out the
        values that lose clearly. With 0 or less, k is the square root of the number of targets.
    method : {'kappa', 'delta', 'gamma'}
        The squared distance to the k-th neighbour, that to the mean of the k neighbours, or the
        mean of the squared distances to them.

    Returns
    -------
    Mapping
        With ``k``, ``method`` and ``threshold``.

    See Also
    --------
    nndd, lofdd : Distances relative to those among the neighbours.
    dknndd : From dissimilarities.

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = knndd(np.array([[0], [1], [3]]), 0, 1)
    >>> +(np.array([[4], [6]]) * w)
    array([[-1., -4.],
           [-9., -4.]])
    """
    x = a.data
    if k is None:
        squared, rows = _compiled.neighbours.search.nearest(x, x, min(_FIRST_KS + 1, len(x)))
        if (k := likeliest_k(x, squared)) < squared.shape[1]:  # so no other search is needed
            record, others = KnnDistance(x, k, method), slice(1, k + 1)
            return Scored(record, record.from_neighbours(x, squared[:, others], rows[:, others]))
    record = KnnDistance(x, checked_k(k, len(x)), method)
    return Scored(record, record.distance(x, skip=1))


@stored(
    "dissimilarity_knn_description",
    "k method",
    shapes="1<=k[]<K",
    holds=lambda record: record.method in ("kappa", "gamma"),
)
@dataclass(frozen=True)
class KnnDissimilarity:
    """The ``k``-th least dissimilarity of a row, or the mean of the ``k`` least."""

    k: int
    method: str

    def distance(self, d: np.ndarray, skip: int = 0) -> np.ndarray:
        """Without the ``skip`` least."""
        last = self.k + skip - 1

        def of_block(block: np.ndarray) -> np.ndarray:
            least = np.sort(np.partition(block, last, axis=1)[:, : last + 1], axis=1)[:, skip:]
            return least[:, -1] if self.method == "kappa" else least.mean(axis=1, dtype=np.float64)

        return by_rows(of_block, distances(d, copy=False).data)


_SELF_BELOW = 1e-6  # of the mean dissimilarity: the root of a rounded square


@data_description(learns_from="all", takes="distances", name="Distance k-NN OC")
def dknndd(
    d: Dataset,
    fracrej: Fracrej = 0.1,
    k: Neighbours = 1,
    method: Literal["kappa", "gamma"] = "kappa",
) -> Scored:
    """k-nearest-neighbour data description on dissimilarities to the targets.

    Labels play no part: all columns count as targets. For the threshold the least entry of each
    training row is left out, as that to the object itself; in a matrix that is not square, only if
    it is 0. New objects need the same columns.

    Parameters
    ----------
    d : Dataset or array
        The dissimilarities among the targets.
    fracrej : float, default 0.1
        The fraction of the training objects to reject.
    k : int, default 1
        With 0 or less, the square root of the number of columns.
    method : {'kappa', 'gamma'}
        The k-th least dissimilarity, or the mean of the k least.

    See Also
    --------
    knndd, dnndd

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = dknndd(np.array([[0, 1, 3], [1, 0, 2], [3, 2, 0]]), 0)
    >>> +(np.array([[4, 3, 1], [6, 5, 3]]) * w)
    array([[-1., -2.],
           [-3., -2.]])
    """
    record = KnnDissimilarity(checked_k(k, d.shape[1]), method)
    scores = record.distance(d.data, skip=1)
    if d.shape[0] != d.shape[1]:
        is_prototype = d.data.min(axis=1) <= _SELF_BELOW * d.data.mean()
        scores = np.where(is_prototype, scores, record.distance(d.data))
    return Scored(record, scores)
