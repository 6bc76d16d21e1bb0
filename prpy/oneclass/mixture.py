"""Data description by a Gaussian mixture for the targets, over one for the outliers."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.groupby import random_start
from prpy.core.parameters import CountOrZero, positive, refuse, whole_numbers
from prpy.core.random import Seed, random_source
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.runtime.deadline import Deadline
from prpy.core.runtime.progress import with_progress
from prpy.core.stored import stored
from prpy.linalg.moments import scatter_of
from prpy.linalg.tolerances import EPS
from prpy.oneclass.description import Fracrej, data_description
from prpy.oneclass.gaussian import low_rank_covariance, mean_variance
from prpy.oneclass.sets import TARGET, is_of_class
from prpy.transform.density.gaussian import NormalDensities
from prpy.transform.density.low_rank import LowRank, LowRankNormals

CovarianceType = Literal["full", "diag", "sphr"]
Normals = NormalDensities | LowRankNormals

LOG_FLOOR = math.log(10 * EPS)
_BACKGROUND_WIDTH = 10  # times the covariance of the data
_TOLERANCE = 1e-6  # relative change of the log-likelihood
_LEAST_WEIGHT = 1e-10  # objects, for a component to stay


def _log_sums(log: np.ndarray) -> np.ndarray:
    """Several times faster than ``np.logaddexp.reduce`` along the rows."""
    columns = np.ascontiguousarray(log.T)
    tops = np.nan_to_num(columns.max(axis=0))
    with np.errstate(divide="ignore"):
        return tops + np.log(np.exp(columns - tops).sum(axis=0))


@stored(
    "mixture_description",
    "target outlier log_floor",
    shapes="target(K,_) outlier(K,_) log_floor[]",
)
@dataclass(frozen=True)
class MixtureRatio:
    """The density of ``target``, over that of ``outlier`` plus a floor if there is that mixture."""

    target: Normals
    outlier: Normals | None = None
    log_floor: float = LOG_FLOOR

    @property
    def mt(self) -> np.ndarray:
        """The means of the targets' components, under dd_tools' name."""
        return self.target.mean

    @property
    def pt(self) -> np.ndarray:
        """Their weights."""
        return self.target.prior

    def log_density(self, x: np.ndarray) -> np.ndarray:
        log = _log_sums(self.target.log_joint(x))
        if self.outlier is None:
            return log
        return log - np.logaddexp(_log_sums(self.outlier.log_joint(x)), self.log_floor)


@dataclass(frozen=True)
class _Estimator:
    """Covariances of one type: rows of variances, matrices, or for few objects low rank."""

    ctype: CovarianceType
    is_low_rank: bool

    def covariance(self, rows: np.ndarray, ridge: float) -> Any:
        """``rows.T @ rows + ridge * I``, or its diagonal or the mean of that."""
        if self.ctype != "full":
            variances = np.einsum("ij,ij->j", rows, rows) + ridge
            return variances if self.ctype == "diag" else np.full_like(variances, variances.mean())
        if self.is_low_rank:
            return low_rank_covariance(rows, np.full(rows.shape[1], ridge))
        return rows.T @ rows + ridge * np.eye(rows.shape[1])

    def background(self, x: np.ndarray, floor: float) -> Any:
        """A wide covariance, from that of ``x`` with no variance below the floor."""
        rows = scatter_of(x).deviations * (_BACKGROUND_WIDTH / (len(x) - 1)) ** 0.5
        floor *= _BACKGROUND_WIDTH
        if self.ctype != "full":
            return np.maximum(self.covariance(rows, 0), floor)
        cov: LowRank = low_rank_covariance(rows, np.full(x.shape[1], floor))
        cov = replace(cov, variances=np.maximum(cov.variances - cov.noise, 0))
        return cov if self.is_low_rank else cov.matrix()

    def mixture(self, components: list[tuple[np.ndarray, Any]], weights: np.ndarray) -> Normals:
        means, covs = zip(*components, strict=True)
        if self.is_low_rank:
            return LowRankNormals(np.array(means), covs, weights / weights.sum())
        return NormalDensities(np.array(means), np.array(covs), weights / weights.sum())

    def component(self, x: np.ndarray, weights: np.ndarray, ridge: float) -> tuple[np.ndarray, Any]:
        """The maximum likelihood estimate for these weights of the objects, with a ridge."""
        mean, rows = scatter_of(x, weights)
        return mean, self.covariance(rows / len(x) ** 0.5, ridge)


def _with_background(weights: np.ndarray) -> np.ndarray:
    """The first component keeps at least an even share, so that the boundary stays closed."""
    return np.r_[max(weights[0], weights[1:].mean()), weights[1:]]


def _fit(
    x: np.ndarray,
    count: int,
    fixed: list[tuple[np.ndarray, Any]],
    estimator: _Estimator,
    variance: float,
    reg: float,
    max_iter: int,
    source: np.random.Generator,
) -> Normals:
    """EM for ``count`` components, after the ``fixed`` one if there is that."""
    centres = x[random_start(x, count, source)]
    clusters = _compiled.neighbours.search.nearest(x, centres, 1).indices[:, 0]
    # The components start wide, so that they can still move.
    starts = [
        (centre, estimator.component(x, 1.0 * (clusters == one), variance)[1])
        for one, centre in enumerate(centres)
    ]
    sizes = np.bincount(clusters, minlength=len(centres))
    mixture = estimator.mixture(fixed + starts, np.r_[[len(x)] * len(fixed), sizes])
    previous, deadline = math.inf, Deadline()
    x = np.asfortranarray(x, np.float64)  # NumPy is slow along short rows
    for _ in with_progress(range(max_iter)):
        log_joint = mixture.log_joint(x)
        logs = _log_sums(log_joint)
        responsibilities = np.exp(np.ascontiguousarray(log_joint.T) - logs)
        sizes = responsibilities.sum(axis=1)
        used = [one for one in range(len(fixed), len(sizes)) if sizes[one] > _LEAST_WEIGHT]
        free = [estimator.component(x, responsibilities[one], reg * variance) for one in used]
        sizes = np.r_[sizes[: len(fixed)], sizes[used]]
        mixture = estimator.mixture(
            fixed + free, _with_background(sizes) if fixed and free else sizes
        )
        if abs(logs.mean() - previous) <= _TOLERANCE * x.shape[1] or deadline.passed:
            break
        previous = logs.mean()
    return mixture


def _component_counts(value: Any, name: str) -> np.ndarray:
    counts = whole_numbers(0)(value, name)
    if len(counts) > 2 or not counts[0]:
        refuse(name, "a number of components from 1, and perhaps a second for outliers", value)
    return counts


def _name(n: Any = (5, 0), **_: Any) -> str:
    return f"MoG ({'+'.join(str(count) for count in np.ravel(n) if count)})"


@data_description(learns_from="both", name=_name)
def mog_dd(
    a: Dataset,
    fracrej: Fracrej = 0.1,
    n: Annotated[Any, _component_counts] = (5, 0),
    ctype: CovarianceType = "full",
    reg: Annotated[float, positive] = 0.01,
    nriters: CountOrZero = 100,
    *,
    rng: Seed | None = None,
) -> MixtureRatio:
    """Mixture of Gaussians data description, which can also learn from example outliers.

    The score is the density of the targets over that of the outliers, each fitted by expectation
    maximisation (EM) from random objects. The outliers' mixture always has one fixed, wide
    component, which closes the boundary: it has ten times the covariance of all objects, and the
    mean of the outliers, or without any that of the targets.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    n : int or two ints, default (5, 0)
        The numbers of components for the targets and for the outliers; there are no more than
        there are different objects. With one number, the score is the density of the targets.
    ctype : {'full', 'diag', 'sphr'}
        Full covariance matrices, diagonal ones, or multiples of the identity.
    reg : float, default 0.01
        This fraction of the mean variance of the features is added to each variance.
    nriters : int, default 100
        The most iterations of EM.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With the mixtures ``target`` and ``outlier``, which have ``mean``, ``cov`` and ``prior``.

    See Also
    --------
    gauss_dd, parzen_dd, gaussm

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = mog_dd(np.array([[0], [1], [2], [10], [11], [12]]), 0, 2, rng=1)
    >>> (np.array([[1], [6], [11]]) * w * labeld).tolist()
    ['target', 'outlier', 'target']
    """
    is_target, source = is_of_class(a, TARGET), random_source(rng)
    targets, outliers = a.data[is_target], a.data[~is_target]
    variance = mean_variance(targets)

    def fit(x: np.ndarray, count: int, mean: np.ndarray | None, variance: float) -> Normals:
        n_rows = len(x) if mean is None else len(a)
        estimator = _Estimator(ctype, ctype == "full" and n_rows <= a.shape[1])
        fixed = [] if mean is None else [(mean, estimator.background(a.data, floor))]
        if not (count and len(x)):
            return estimator.mixture(fixed, np.ones(1))
        return with_blas_threads_for(
            x.size * min(x.shape),
            lambda: _fit(x, count, fixed, estimator, variance, reg, nriters, source),
        )

    floor = reg * variance
    target = fit(targets, int(n[0]), None, variance)
    if len(n) == 1:
        return MixtureRatio(target)
    centre, deviations = scatter_of(outliers if len(outliers) else targets)
    spread = mean_variance(deviations) if deviations.any() else variance
    outlier = fit(outliers, int(n[1]), centre, spread)
    return MixtureRatio(target, outlier, LOG_FLOOR + float(outlier.log_joint(centre[None])[0, 0]))
