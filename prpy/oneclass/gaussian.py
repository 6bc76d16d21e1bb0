"""Data descriptions by one normal density."""

from dataclasses import dataclass

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.memory import check_feature_matrices
from prpy.core.parameters import Share
from prpy.core.stored import stored
from prpy.linalg.cholesky import inverse_cholesky
from prpy.linalg.moments import scatter_of
from prpy.linalg.row_blocks import by_rows
from prpy.linalg.tolerances import EPS
from prpy.oneclass.description import Fracrej, data_description
from prpy.transform.density.low_rank import LowRank
from prpy.transform.pca import principal_axes

_SINGULAR = "the covariance of the targets is singular. Regularise it with a larger r."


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


@stored("low_rank_mahalanobis_description", "m cov", shapes="m[K] cov(K,_)")
@dataclass(frozen=True)
class LowRankMahalanobis:
    """As ``Mahalanobis``, for more features than objects, without a K x K matrix."""

    m: np.ndarray
    cov: LowRank

    @property
    def sinv(self) -> np.ndarray:
        check_feature_matrices(4, len(self.m))
        return self.cov.power(np.diag(1 / self.cov.scale), -1) / self.cov.scale[:, None]

    def distance(self, x: np.ndarray) -> np.ndarray:
        def of_block(block: np.ndarray) -> np.ndarray:
            whitened = self.cov.power(((block - self.m) / self.cov.scale).T, -0.5)
            return np.einsum("ij,ij->j", whitened, whitened)

        return by_rows(of_block, x)


Gaussian = Mahalanobis | LowRankMahalanobis


def low_rank_covariance(rows: np.ndarray, ridge: np.ndarray) -> LowRank:
    """``rows.T @ rows + diag(ridge)``, for centred rows and a ridge above 0."""
    scale = np.sqrt(ridge)
    variances, axes = principal_axes(rows / scale)
    return LowRank(scale, axes, variances[: axes.shape[1]], 1.0)


def mahalanobis(mean: np.ndarray, rows: np.ndarray, ridge: np.ndarray | float = 0.0) -> Gaussian:
    """The distance for the covariance ``rows.T @ rows + diag(ridge)``."""
    ridge = np.broadcast_to(ridge, mean.shape)
    if len(rows) <= len(mean):
        if not ridge.all():
            raise PrpyError(_SINGULAR)
        return LowRankMahalanobis(mean, low_rank_covariance(rows, ridge))
    check_feature_matrices(4, len(mean))
    cov = rows.T @ rows + np.diag(ridge)
    # On correlations, features in very different units lose no accuracy.
    stds = np.sqrt(np.where(cov.diagonal() > 0, cov.diagonal(), 1))
    root, condition = inverse_cholesky(cov / stds / stds[:, None])
    if condition * EPS >= 1:
        raise PrpyError(_SINGULAR)
    root = root / stds
    return Mahalanobis(mean, root.T @ root)


def mean_variance(x: np.ndarray) -> float:
    """Over the features. Targets that do not vary give a density no width, and are refused."""
    if not (variance := float(scatter_of(x).variances().mean())):
        raise PrpyError("a covariance needs two targets that differ. Train on more objects.")
    return variance


@data_description(name="Gaussian OC")
def gauss_dd(a: Dataset, fracrej: Fracrej = 0.1, r: Share = 0.001) -> Gaussian:
    """Gaussian data description: the squared Mahalanobis distance to the mean of the targets.

    Their covariance matrix G is regularised to ``(1 - r) G + r mean(diag(G)) I``, so scale
    features whose units differ much. For M targets with K features, training takes time in
    proportion to ``M K min(M, K)``.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    r : float from 0 to 1, default 0.001

    Returns
    -------
    Mapping
        With the mean ``m``, the inverse covariance ``sinv`` and the ``threshold``.

    See Also
    --------
    rob_gauss_dd, mcd_gauss_dd, mog_dd : Robust estimates; several Gaussians.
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
    mean, deviations = scatter_of(a.data)
    ridge = r * mean_variance(a.data)
    return mahalanobis(mean, deviations * ((1 - r) / (len(a) - 1)) ** 0.5, ridge)
