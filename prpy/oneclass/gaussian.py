"""Data descriptions by one normal density."""

from dataclasses import dataclass

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.memory import check_feature_matrices
from prpy.core.parameters import Share
from prpy.core.stored import stored
from prpy.linalg.moments import scatter_of
from prpy.linalg.row_blocks import by_rows
from prpy.oneclass.description import Fracrej, data_description
from prpy.transform.density.gaussian import is_well_conditioned, regularised


@stored("mahalanobis_description", "m sinv", shapes="m[K] sinv[K,K]")
@dataclass(frozen=True)
class Mahalanobis:
    """The squared Mahalanobis distance to the mean ``m``, for the inverse covariance ``sinv``."""

    m: np.ndarray
    sinv: np.ndarray

    def distance(self, x: np.ndarray) -> np.ndarray:
        def of_block(block: np.ndarray) -> np.ndarray:
            deviations = block - self.m
            return np.einsum("ij,ij->i", deviations @ self.sinv, deviations)

        return by_rows(of_block, x)


@data_description(name="Gaussian OC")
def gauss_dd(a: Dataset, fracrej: Fracrej = 0.1, r: Share = 0.001) -> Mahalanobis:
    """Gaussian data description: the squared Mahalanobis distance to the mean of the targets.

    Their covariance matrix G is regularised to ``(1 - r) G + r mean(diag(G)) I``.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    r : float from 0 to 1, default 0.001

    See Also
    --------
    data_description, oc_set, dd_setfn

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> a = oc_set(iris(), 1)
    >>> int(istarget(a * gauss_dd(a, 0.1) * labeld).sum())
    45
    """
    check_feature_matrices(3, a.shape[1])
    scatter = scatter_of(a.data)
    cov = regularised(scatter.covariance(), 0, r)
    if not cov.any():
        raise PrpyError("a covariance needs two targets that differ. Train on more objects.")
    if not r and not is_well_conditioned(cov):
        raise PrpyError("the covariance of the targets is singular. Regularise it with r above 0.")
    return Mahalanobis(scatter.mean, np.linalg.inv(cov))
