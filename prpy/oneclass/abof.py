"""Data description by the angle-based outlier factor (ABOF).

Seen from a query z, target i gives ``u[i] = (x[i] - z) / |x[i] - z|**2``, and the factor is the
variance of ``u[i] @ u[j]`` over all pairs. Its two sums need no pass over the pairs:

- With few features, they come from the sum of the u and from the K x K matrix ``u.T @ u``.
- With many, ``2 u[i] @ u[j] = v[i] + v[j] - v[i] v[j] D[i, j]`` by the law of cosines, for the
  inverse squared distances v to the query and the squared distances D among the targets. The sums
  are then quadratic forms in D and its squares, which many queries share.

Either way the terms i = j must be subtracted, and that of a very near target would drown the rest.
So the pairs with the nearest target are summed apart.
"""

from dataclasses import dataclass

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.groupby import duplicate_groups
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.core.stored import stored
from prpy.oneclass.description import Fracrej, Scored, data_description

_CACHED_VALUES = 2**16
_QUERY_BLOCK, _TARGET_BLOCK = 256, 512
_MIN_TARGETS = 3
_LEAST_SQUARED = 1e-150  # distance; the square of its inverse must not overflow


def _row_dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, b)


def _inverses(squared: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """v with 0 for the nearest target; that target and its v; the number of targets that count.

    A target that equals the query has no direction, and does not count.
    """
    rows, equal = np.arange(len(squared)), np.flatnonzero(squared < _LEAST_SQUARED)
    squared.flat[equal] = np.inf
    counts = squared.shape[1] - np.bincount(equal // squared.shape[1], minlength=len(rows))
    inverses = np.reciprocal(squared, out=squared)
    nearest = inverses.argmax(axis=1)
    largest = inverses[rows, nearest]
    inverses[rows, nearest] = 0
    return inverses, nearest, largest, counts


def _variance(sums: np.ndarray, squares: np.ndarray, counts: np.ndarray) -> np.ndarray:
    n_pairs = counts * (counts - 1) / 2
    return np.maximum(squares - sums**2 / np.maximum(n_pairs, 1), 0) / np.maximum(n_pairs - 1, 1)


def _by_moments(queries: np.ndarray, features: np.ndarray) -> np.ndarray:
    """In time ``M K**2`` to a query; ``features`` has the targets in its columns."""
    u = features - queries[:, :, None]
    v, nearest, largest, counts = _inverses(np.einsum("qkm,qkm->qm", u, u))
    near = u[np.arange(len(u)), :, nearest] * largest[:, None]
    u *= v[:, None]
    total, moments = u.sum(axis=2), u @ u.swapaxes(1, 2)
    sums = (_row_dots(total, total) - v.sum(axis=1)) / 2 + _row_dots(near, total)
    squares = (np.einsum("qkl,qkl->q", moments, moments) - _row_dots(v, v)) / 2
    return _variance(sums, squares + np.einsum("qk,qkl,ql->q", near, moments, near), counts)


def _by_distances(queries: np.ndarray, x: np.ndarray) -> np.ndarray:
    """In time ``M**2`` to a query, with a block of D at a time."""
    squared_distances = _compiled.distances.pairwise.squared_distances
    v, nearest, largest, counts = _inverses(squared_distances(queries, x))
    near = (largest[:, None] * (1 - v * squared_distances(x[nearest], x)) + v) / 2 * (v > 0)
    w, forms = v * v, np.zeros((3, len(v)))
    for rows in batch_slices(len(x), _TARGET_BLOCK):
        d = squared_distances(x, x[rows])
        weighted = v @ d
        forms[0] += _row_dots(weighted, v[:, rows])
        forms[1] += _row_dots(weighted, w[:, rows])
        forms[2] += _row_dots(w @ np.square(d, out=d), w[:, rows])
    others, v_sum, w_sum = counts - 1, v.sum(axis=1), w.sum(axis=1)
    sums = (others - 1) * v_sum / 2 - forms[0] / 4
    squares = ((others - 2) * w_sum + v_sum**2) / 4 - forms[1] / 2 + forms[2] / 8
    return _variance(sums + near.sum(axis=1), squares + _row_dots(near, near), counts)


@stored("abof_description", "x", shapes="x[m,K]")
@dataclass(frozen=True)
class Abof:
    """The angle-based outlier factor among the distinct targets ``x``."""

    x: np.ndarray

    def similarity(self, x: np.ndarray) -> np.ndarray:
        n_targets, n_features = self.x.shape
        # The work to a query and target of each method, in multiply-adds of a matrix product.
        if n_features * (n_features + 60) > n_targets * (2 + n_features / 100):
            blocks = batch_slices(len(x), _QUERY_BLOCK)
            return np.concatenate(run_all(lambda rows: _by_distances(x[rows], self.x), blocks))
        features = np.ascontiguousarray(self.x.T, np.float64)
        blocks = batch_slices(len(x), _CACHED_VALUES // features.size)
        return np.concatenate(run_all(lambda rows: _by_moments(x[rows], features), blocks))


@data_description(name="ABOF")
def abof_dd(a: Dataset, fracrej: Fracrej = 0.1) -> Scored:
    """Angle-based outlier factor (ABOF) data description, for data with many features.

    The score of z is the variance of ``(p - z) @ (q - z) / (|p - z|**2 |q - z|**2)`` over all pairs
    of different targets p and q. From outside, the targets lie far off and in one direction, so it
    is low. A target that equals z is left out. With M targets of K features an object takes time in
    proportion to ``M min(M, K**2)``, and memory is linear in M.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the different training targets to reject.

    See Also
    --------
    lofdd, knndd

    References
    ----------
    Kriegel, Schubert and Zimek, Angle-based outlier detection in high-dimensional data, KDD 2008.

    Examples
    --------
    >>> w = abof_dd(np.array([[0, 0], [0, 2], [2, 0], [2, 2]]), 0)
    >>> (np.array([[1, 1], [5, 1]]) * w * labeld).tolist()
    ['target', 'outlier']
    """
    x = a.data[duplicate_groups(a.data)[0]]
    if len(x) < _MIN_TARGETS:
        raise PrpyError("a variance of angles needs three targets that differ. Add objects.")
    record = Abof(x)
    return Scored(record, record.similarity(x))
