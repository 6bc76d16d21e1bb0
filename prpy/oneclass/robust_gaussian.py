"""Data descriptions by a robust estimate of one normal density: an M-estimator, and the MCD.

Neither estimate exists if most targets lie in a subspace, as they do with a constant or rarely
varying feature, or with more features than objects. The covariance of the standardised features
then gets a ridge.
"""

from typing import Annotated

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.parameters import positive
from prpy.core.random import Seed, random_source
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.linalg.cholesky import inverse_cholesky
from prpy.linalg.moments import scatter_of
from prpy.linalg.tolerances import EPS
from prpy.oneclass import mcd
from prpy.oneclass.description import Fracrej, data_description
from prpy.oneclass.gaussian import Gaussian, mahalanobis, mean_variance
from prpy.transform.density.gaussian import is_well_conditioned

RIDGE = 0.01  # relative to a feature's variance
_MAX_ITER = 300
_CONVERGED = 1e-3  # a larger change in the last iteration means that the scatter is collapsing


def _feature_scales(x: np.ndarray) -> np.ndarray:
    """The standard deviations; a constant feature gets their root mean square."""
    variances = scatter_of(x).variances()
    return np.sqrt(np.where(variances > 0, variances, mean_variance(x)))


def _in_own_span(z: np.ndarray) -> np.ndarray:
    """The objects in fewer coordinates than their number, at the same distances and origin."""
    return z if len(z) > z.shape[1] else z @ np.linalg.qr(z.T)[0]


def _inverse_power(squared: np.ndarray, power: float) -> np.ndarray:
    """Weights that sum to 1. An object at the centre has no direction, and gets none."""
    weights = np.where(squared > EPS * squared.mean(), squared, np.inf) ** -power
    return weights / weights.sum()


def _m_estimate(
    z: np.ndarray, tol: float, shrinkage: float
) -> tuple[np.ndarray, np.ndarray, float] | None:
    """The objects' weights in the centre and in the scatter, and its ridge; None if singular."""
    n_objects, identity = len(z), np.eye(z.shape[1])
    for_centre = np.full(n_objects, 1 / n_objects)
    for_scatter, deviations = np.full(n_objects, 1 / (n_objects - 1)), z
    previous, change = None, np.inf
    for _ in range(_MAX_ITER):
        cov = deviations.T * for_scatter @ deviations
        ridge = shrinkage * cov.trace() / len(cov)
        cov += ridge * identity
        if not (shrinkage or is_well_conditioned(cov, np.full(len(cov), cov.max() ** 0.5))):
            return None
        root = inverse_cholesky(cov)[0]
        whitened = deviations @ root.T
        if previous is not None:
            for_centre = _inverse_power(np.einsum("ij,ij->i", whitened, whitened), 0.25)
            step = for_centre @ whitened
            whitened, deviations = whitened - step, z - for_centre @ z
            # The whitening matrix and the centre must both have settled.
            ratio = np.linalg.solve(previous.T, root.T) - identity
            change = max(float(np.linalg.norm(ratio, 2)), float(np.linalg.norm(step)))
            if change <= tol:
                break
        squared = np.einsum("ij,ij->i", whitened, whitened)
        for_scatter, previous = n_objects * _inverse_power(squared, 1), root
    is_found = shrinkage or change <= max(tol, _CONVERGED)
    return (for_centre, for_scatter, ridge) if is_found else None


@data_description(name="Robust Gaussian")
def rob_gauss_dd(
    a: Dataset, fracrej: Fracrej = 0.1, tol: Annotated[float, positive] = 1e-3
) -> Gaussian:
    """Robust Gaussian data description: the squared Mahalanobis distance for an M-estimate.

    With d the distance of a target, the centre is the mean with weights ``d**-0.5``, and the
    scatter matrix S is M times the covariance with weights ``d**-2``: Tyler's estimator of shape.
    Both are iterated from the plain estimates. Where S would be singular, 1% of its mean
    variance is added in standardised features.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    tol : float, default 0.001
        The relative change at which the iteration stops.

    Returns
    -------
    Mapping
        With ``m``, ``sinv`` and ``threshold``, as from ``gauss_dd``.

    See Also
    --------
    gauss_dd, mcd_gauss_dd

    References
    ----------
    Huber, Robust Statistics, 1981, chapter 8.

    Examples
    --------
    >>> x = np.array([[0], [1], [3], [4], [100]])
    >>> gauss_dd(x).m, rob_gauss_dd(x).m.round()
    (array([21.6]), array([8.]))
    """
    scales = _feature_scales(a.data)
    mean, deviations = scatter_of(a.data)
    z = _in_own_span(deviations / scales)

    def estimate() -> tuple[np.ndarray, np.ndarray, float] | None:
        plain = _m_estimate(z, tol, 0) if len(a) > a.shape[1] else None
        return plain or _m_estimate(z, tol, RIDGE)

    found = with_blas_threads_for(z.size * z.shape[1], estimate)
    assert found is not None
    for_centre, for_scatter, ridge = found
    shift = for_centre @ deviations
    rows = (deviations - shift) * np.sqrt(for_scatter)[:, None]
    return mahalanobis(mean + shift, rows, ridge * scales**2)


@data_description(name="MCD Gaussian")
def mcd_gauss_dd(a: Dataset, fracrej: Fracrej = 0.1, *, rng: Seed | None = None) -> Gaussian:
    """Gaussian data description with the minimum covariance determinant (MCD) estimate.

    FAST-MCD looks for the fraction ``1 - fracrej`` of the targets, but at least half, whose
    covariance has the least determinant. The mean and covariance are then estimated from all
    targets within the 97.5% ellipsoid of those, with corrections for the trimming and for a small
    sample. The score is the squared Mahalanobis distance. Time is linear in the number of objects.

    Where that covariance would be singular, 1% of each feature's variance is added to it.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject, and to leave out of the first estimate.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With ``m``, ``sinv`` and ``threshold``, as from ``gauss_dd``.

    See Also
    --------
    gauss_dd, rob_gauss_dd

    References
    ----------
    Rousseeuw and Van Driessen, A fast algorithm for the minimum covariance determinant estimator,
    Technometrics 41, 1999.

    Examples
    --------
    >>> mcd_gauss_dd(np.array([[0], [1], [3], [4], [100]]), 0.2).m
    array([2.])
    """
    x, coverage, source = a.data, max(1 - fracrej, 0.5), random_source(rng)
    n_objects, n_features = x.shape
    size = mcd.subset_size(n_objects, n_features, coverage)
    deviations = x - np.median(x, axis=0).astype(np.float64)
    # Far outliers must not set the units, unless they are all that varies.
    scales = np.partition(np.abs(deviations), size - 1, axis=0)[size - 1]
    varies = scales.all()
    scales = scales if varies else np.where(scales > 0, scales, _feature_scales(x))
    z = _in_own_span(deviations / scales)

    def estimate() -> tuple[np.ndarray, float, float]:
        if varies and n_objects > n_features + 1:
            kept, factor = mcd.reweighted(z, size, coverage, 0, source)
            if len(kept):
                return kept, factor, 0
        return *mcd.reweighted(z, size, coverage, RIDGE, source), RIDGE

    kept, factor, ridge = with_blas_threads_for(z.size * z.shape[1], estimate)
    mean, rows = scatter_of(x[kept])
    return mahalanobis(mean, rows * (factor / (len(kept) - 1)) ** 0.5, factor * ridge * scales**2)
