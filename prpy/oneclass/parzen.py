"""Data descriptions by a Parzen density, of all features together or of each on its own."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np

from prpy import _compiled
from prpy.core.alignment import by_feature
from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted
from prpy.core.parameters import Aligned, accepts, positive
from prpy.core.stored import stored
from prpy.oneclass.description import Fracrej, data_description
from prpy.transform.density.parzen import KernelDensity

_NO_WIDTH = "a width needs at least two targets that differ. Add objects, or give h."


@accepts(float, np.ndarray)
def _check_widths(value: Any, name: str) -> np.ndarray:
    return np.array([positive(one, name) for one in as_vector(value, name)])


Widths = Annotated[Any, Aligned(_check_widths, by_feature)]


def _per_feature(h: np.ndarray, n_features: int) -> np.ndarray:
    if len(h) not in (1, n_features):
        raise PrpyError(
            f"h has {len(h)} widths, but the data has {counted(n_features, 'feature')}. "
            "Give one width, or one to each feature."
        )
    return np.full(n_features, h)


@stored("parzen_description", "objects weights bandwidths")
@dataclass(frozen=True)
class Parzen(KernelDensity):
    @property
    def h(self) -> float | np.ndarray:
        """The one bandwidth, or that of each feature."""
        return self.bandwidths if np.ptp(self.bandwidths) else float(self.bandwidths[0])


@stored("naive_parzen_description", "objects h", shapes="objects[m,K] h[K]")
@dataclass(frozen=True)
class NaiveParzen:
    """The product over the features of Parzen densities with the bandwidths ``h``."""

    objects: np.ndarray
    h: np.ndarray
    threshold_in_logs: ClassVar[bool] = True

    def log_density(self, x: np.ndarray) -> np.ndarray:
        total = np.zeros(len(x))
        for feature in range(len(self.h)):
            # Measurements often take few values, and each need be evaluated only once.
            centres, counts = np.unique(self.objects[:, feature], return_counts=True)
            values, rows = np.unique(x[:, feature], return_inverse=True)
            weights = counts if len(centres) < len(self.objects) else None
            density = KernelDensity(centres[:, None], weights, self.h[feature, None])
            total += density.log_density(values[:, None])[rows]
        return total


@data_description(name="Parzen")
def parzen_dd(a: Dataset, fracrej: Fracrej = 0.1, h: Widths | None = None) -> Parzen:
    """Parzen data description: the mean of Gaussian kernels on the targets.

    A training object's own kernel counts in its score. So with a small ``h``, or many features,
    more than ``fracrej`` of new targets are rejected; ``dd_setfn`` on other targets mends that.
    Decisions and curves hold where the density underflows. Training takes time that is quadratic
    in the number of targets, and memory that is linear if ``h`` is given.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    h : float, or one for each feature, optional
        The standard deviation of the kernels; by default that of ``parzenml``.

    Returns
    -------
    Mapping
        With ``h`` and ``threshold``.

    See Also
    --------
    nparzen_dd, mog_dd, parzenm, parzenml

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = parzen_dd(np.array([[0], [2]]), 0, 1)
    >>> (+(np.array([[1], [3]]) * w)).round(3)
    array([[0.242, 0.226],
           [0.123, 0.226]])
    """
    if h is None:
        h = _compiled.density.parzen.ml_bandwidths(a.data, np.ones((1, len(a))))
        if np.isnan(h).any():
            raise PrpyError(_NO_WIDTH)
    return Parzen(a.data, None, _per_feature(h, a.shape[1]))


def _feature_width(values: np.ndarray) -> float:
    """That of ``parzenml``, or NaN for a constant."""
    distinct, counts = np.unique(values, return_counts=True)
    return float(_compiled.density.parzen.ml_bandwidths(distinct[:, None], counts[None] * 1.0)[0])


@data_description(name="Naive Parzen")
def nparzen_dd(a: Dataset, fracrej: Fracrej = 0.1, h: Widths | None = None) -> NaiveParzen:
    """Naive Parzen data description: the product of a Parzen density for each feature.

    As in naive Bayes, the features are taken to be independent. The threshold lies midway between
    two log densities. Time is quadratic in the number of different values of a feature.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    h : float, or one for each feature, optional
        The standard deviations of the kernels. By default ``parzenml`` finds each, and a constant
        feature gets the least of the others.

    Returns
    -------
    Mapping
        With ``h``, and with the logarithm of the threshold in ``threshold``.

    See Also
    --------
    parzen_dd, naivebc

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 6.6.3.

    Examples
    --------
    >>> nparzen_dd(np.array([[0, 0], [2, 20]])).h.round(1)
    array([ 2., 20.])
    """
    if h is None:
        h = np.array([_feature_width(values) for values in a.data.T])
        if np.isnan(h).all():
            raise PrpyError(_NO_WIDTH)
        h[np.isnan(h)] = np.nanmin(h)
    return NaiveParzen(a.data, _per_feature(h, a.shape[1]))
