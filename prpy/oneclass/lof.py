"""Data descriptions by the local outlier factor (LOF)."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.groupby import duplicate_groups
from prpy.core.memory import check_memory
from prpy.core.parameters import Count, Counts
from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows
from prpy.oneclass.description import Fracrej, Scored, data_description
from prpy.oneclass.knn import BLOCK_NEIGHBOURS, checked_k

if TYPE_CHECKING:
    from prpy._compiled.neighbours.local_outlier_factor import LocalOutlierFactors

_DEFAULT_RANGE = 20


@stored(
    "lof_description",
    "x range squared",
    shapes="x[m,K] 1<=range[n]<m",
    holds=lambda record: len(record.range),
)
@dataclass(frozen=True)
class Lof:
    """The largest local outlier factor among the targets ``x``, over the k in ``range``."""

    x: np.ndarray
    range: np.ndarray
    squared: bool = False  # distances, as in a mapping that dd_tools' lofrangedd trained

    def __reduce__(self) -> tuple[Any, ...]:
        return Lof, (self.x, self.range, self.squared)

    @property
    def k(self) -> int:
        """The largest number of neighbours."""
        return int(self.range.max())

    @cached_property
    def _search(self) -> tuple["LocalOutlierFactors", np.ndarray]:
        """The neighbourhoods of the distinct targets, and each target's index among those."""
        size = len(self.x) * (4 * self.k + 4 * len(self.range))
        check_memory(size, f"{self.k} neighbours of each target", "Use fewer neighbours.")
        firsts, groups = duplicate_groups(self.x)
        if len(firsts) < 2:
            raise PrpyError("a local density needs two targets that differ. Train on more objects.")
        factors = _compiled.neighbours.local_outlier_factor.LocalOutlierFactors
        ks, counts = self.range.tolist(), np.bincount(groups)
        return factors(self.x.take(firsts, axis=0), counts, ks, bool(self.squared)), groups

    @property
    def lof(self) -> np.ndarray:
        """That of each target."""
        factors, groups = self._search
        return factors.of_training()[groups]

    def distance(self, x: np.ndarray) -> np.ndarray:
        return by_rows(self._search[0].of_queries, x, max(BLOCK_NEIGHBOURS // self.k, 1))


def _scored(x: np.ndarray, ks: np.ndarray) -> Scored:
    checked_k(int(ks.max()), len(x))
    record = Lof(x, ks)
    return Scored(record, record.lof)


@data_description(name=lambda k=3, **_: f"LOF k:{k}")
def lofdd(a: Dataset, fracrej: Fracrej = 0.05, k: Count = 3) -> Scored:
    """Local outlier factor (LOF) data description: the neighbours' density over the object's own.

    The neighbours of p are the k nearest, and all that tie with the last. Its density is 1 over
    the mean of ``max(|p - o|, k-distance(o))`` over its neighbours o. The LOF is near 1 inside a
    cluster of any density, and larger outside.

    A new object gets the LOF that it would have as one more training object. That is scikit-learn's
    ``negative_outlier_factor_`` for the enlarged set, where ``novelty=True`` only approximates it.
    A target with k copies has the density 1 over its distance to the nearest that differs.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.05
        The fraction of the training targets to reject.
    k : int, default 3

    Returns
    -------
    Mapping
        With ``k``, ``threshold``, and in ``lof`` the factor of each training target.

    See Also
    --------
    lofrangedd, nndd, knndd

    References
    ----------
    Breunig, Kriegel, Ng and Sander, LOF: identifying density-based local outliers, SIGMOD 2000.

    Examples
    --------
    >>> lofdd(np.array([[0], [1], [2], [6]]), k=1).lof
    array([1., 1., 1., 4.])
    """
    return _scored(a.data, np.array([k]))


@data_description(name="LOF range")
def lofrangedd(a: Dataset, fracrej: Fracrej = 0.05, range: Counts | None = None) -> Scored:
    """Data description by the largest local outlier factor over several numbers of neighbours.

    Each factor is as in ``lofdd``. The neighbours are searched once; after that an object takes
    time in proportion to the sum of the squares of those numbers.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.05
        The fraction of the training targets to reject.
    range : list of int, optional
        The numbers of neighbours, such as ``np.arange(10, 21)``. A single number stands for all
        from there on, which suits small sets only. The default is 20 alone, or all other targets
        if they are fewer.

    Returns
    -------
    Mapping
        With ``range``, ``threshold``, and in ``lof`` the score of each training target.

    See Also
    --------
    lofdd

    References
    ----------
    Breunig, Kriegel, Ng and Sander, LOF: identifying density-based local outliers, SIGMOD 2000.

    Examples
    --------
    >>> lofrangedd(np.array([[0], [1], [2], [6]]), range=[1, 2]).lof.round(2)
    array([1.  , 1.33, 1.  , 4.  ])
    """
    if range is None:
        return _scored(a.data, np.array([max(min(_DEFAULT_RANGE, len(a) - 1), 1)]))
    if len(range) == 1:
        range = np.arange(checked_k(int(range[0]), len(a)), len(a))
    return _scored(a.data, range)
