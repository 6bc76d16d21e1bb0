"""The minimum covariance determinant (MCD) estimator, by FAST-MCD.

A concentration step replaces a subset by as many objects, those nearest to its mean in its
Mahalanobis distance, and never raises the determinant. Many starts take two steps together, and
the best go on to convergence; a large set first does so on samples. The features must be centred
at their medians, and have a spread of about 1.

See Rousseeuw and Van Driessen, Technometrics 41, 1999; for the starts that are not random Hubert,
Rousseeuw and Verdonck, JCGS 21, 2012; and for the small-sample corrections Pison, Van Aelst and
Willems, Metrika 55, 2002.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from prpy.linalg.moments import scatter_of
from prpy.transform.density.gaussian import is_well_conditioned

_GROUP_SIZE, _MAX_GROUPS = 300, 5
_N_BEST = 10
_MIN_STARTS, _MAX_STARTS = 100, 500
_START_BUDGET = 80_000  # entries of their covariances
_MAX_FEATURES = 50  # with more, random starts are slow and hardly ever free of outliers
_MAX_FOR_SEVERAL = 5000  # objects, beyond which only the best subset is iterated on all
_MAX_STEPS = 100
_JITTER = 1e-11  # of a variance, which lets a singular subset be factored
_OUTER_SHARE = 0.025

# Pison's fits of the expected bias 1 - exp(a) / M**b, at the coverages 0.5 and 0.875. For one and
# two features they are (a, b). For K they are (c, d) in c / K**d, at M = 2 K**2 and 3 K**2.
_RAW_BIAS = (
    ((0.26202421, 0.60475668), (-0.35158465, 1.01646568)),
    ((0.67329262, 0.69136586), (0.44653782, 1.06690783)),
    (
        ((1.42764572, 1.26263337), (1.06141116, 1.28907991)),
        ((0.45517946, 1.11192541), (0.29424121, 1.09649329)),
    ),
)
_REWEIGHTED_BIAS = (
    ((1.11098143, 1.51828903), (-0.66046777, 0.88939596)),
    ((3.11101713, 1.91401057), (0.79473551, 1.10081930)),
    (
        ((1.02842573, 1.67659883), (0.26800273, 1.35968563)),
        ((0.54448244, 1.25994483), (0.34379107, 1.25159004)),
    ),
)


class Ellipsoids(NamedTuple):
    """Several means, with the lower Cholesky factors of their covariances."""

    means: np.ndarray
    factors: np.ndarray

    @classmethod
    def of(cls, z: np.ndarray, subsets: np.ndarray, ridge: float) -> "Ellipsoids":
        """Of the objects in each row of ``subsets``."""
        members, size = z.take(subsets, axis=0), subsets.shape[1]
        means = np.full(size, 1 / size) @ members
        members -= means[:, None]
        covs = members.swapaxes(1, 2) @ members / (size - 1)
        variances = np.einsum("tii->ti", covs)
        variances += _JITTER * (variances + _JITTER) + ridge
        return cls(means, np.linalg.cholesky(covs))

    @property
    def log_dets(self) -> np.ndarray:
        return 2 * np.log(np.einsum("tii->ti", self.factors)).sum(axis=1)

    def best(self, count: int) -> "Ellipsoids":
        """Those of least determinant, without repeats."""
        chosen = np.unique(self.log_dets.round(11), return_index=True)[1][:count]
        return Ellipsoids(self.means[chosen], self.factors[chosen])

    def distances(self, z: np.ndarray) -> np.ndarray:
        """The squared Mahalanobis distances, with a row for each ellipsoid."""
        roots = np.linalg.inv(self.factors)
        whitened = (roots.reshape(-1, z.shape[1]) @ z.T).reshape(*self.means.shape, len(z))
        whitened -= roots @ self.means[:, :, None]
        return np.einsum("tij,tij->tj", whitened, whitened)

    def nearest(self, z: np.ndarray, size: int) -> np.ndarray:
        return self.distances(z).argpartition(size - 1, axis=1)[:, :size]

    def concentrated(self, z: np.ndarray, size: int, ridge: float, steps: int = 2) -> "Ellipsoids":
        current = self
        for _ in range(steps):
            current = Ellipsoids.of(z, current.nearest(z, size), ridge)
        return current


def _joined(parts: list[Ellipsoids]) -> Ellipsoids:
    return Ellipsoids(*map(np.concatenate, zip(*parts, strict=True)))


def subset_size(n_objects: int, n_features: int, coverage: float) -> int:
    """From the size with the highest breakdown point, at a coverage of 0.5, to all objects."""
    least = (n_objects + 1 + min(n_features, n_objects // 2)) // 2
    return math.floor(2 * least - n_objects + 2 * (n_objects - least) * coverage)


def _central_halves(z: np.ndarray) -> np.ndarray:
    """The objects nearest to the median, as is and in robust units along robust principal axes."""
    norms = np.linalg.norm(z, axis=1)
    distances = [norms]
    for bounded in np.tanh(z), z / np.where(norms > 0, norms, 1)[:, None]:
        scores = z @ np.linalg.eigh(bounded.T @ bounded)[1]
        squares = np.square(scores - np.median(scores, axis=0))
        distances.append(squares @ (1 / (np.median(squares, axis=0) + _JITTER)))
    return np.array(distances).argsort(axis=1, kind="stable")[
        :, : subset_size(len(z), z.shape[1], 0.5)
    ]


def _starts(z: np.ndarray, count: int, ridge: float, source: np.random.Generator) -> Ellipsoids:
    """From all objects, from central halves, and from ``count`` sets of K + 1 random objects."""
    n_objects, n_features = z.shape
    everyone = np.arange(n_objects)[None]
    starts = [Ellipsoids.of(z, subsets, ridge) for subsets in (everyone, _central_halves(z))]
    if count:
        subsets = source.random((count, n_objects)).argpartition(n_features, axis=1)
        starts.append(Ellipsoids.of(z, subsets[:, : n_features + 1], ridge))
    return _joined(starts)


def _start_count(n_objects: int, n_features: int, size: int) -> int:
    """So many that with a chance of 95% one lies within the best subset, within limits."""
    if n_features > min(_MAX_FEATURES, n_objects / 2):
        return 0
    count = math.log(0.05) / math.log1p(-((size / n_objects) ** (n_features + 1)))
    return round(min(max(count, _MIN_STARTS), _MAX_STARTS, _START_BUDGET / n_features**2))


def _candidates(z: np.ndarray, size: int, ridge: float, source: np.random.Generator) -> Ellipsoids:
    count = _start_count(len(z), z.shape[1], size)
    if len(z) < 2 * _GROUP_SIZE or not count:
        return _starts(z, count, ridge, source).concentrated(z, size, ridge).best(_N_BEST)
    sample = z[source.permutation(len(z))[: _MAX_GROUPS * _GROUP_SIZE]]
    groups, found = np.array_split(sample, len(sample) // _GROUP_SIZE), []
    for group in groups:
        starts = _starts(group, count // len(groups), ridge, source)
        found.append(starts.concentrated(group, len(group) * size // len(z), ridge).best(_N_BEST))
    merged = _joined(found).concentrated(sample, len(sample) * size // len(z), ridge)
    return merged.best(_N_BEST if len(z) <= _MAX_FOR_SEVERAL else 1)


def _narrowest_window(values: np.ndarray, size: int) -> np.ndarray:
    """The exact MCD of one feature: the run of sorted values with the least variance."""
    order = values.argsort(kind="stable")
    # Each run holds the middle value. Sums that grow from there stay clear of far outliers.
    middle = len(values) // 2
    powers = (values[order] - values[order[middle]]) ** np.array([[1], [2]])
    below = powers[:, :middle][:, ::-1].cumsum(axis=1)[:, ::-1]
    cumulative = np.hstack([-below, np.zeros((2, 1)), powers[:, middle:].cumsum(axis=1)])
    sums, squares = cumulative[:, size:] - cumulative[:, :-size]
    first = (squares - sums**2 / size).argmin()
    return order[first : first + size]


def best_subset(z: np.ndarray, size: int, ridge: float, source: np.random.Generator) -> np.ndarray:
    """The rows of the ``size`` objects whose covariance, with the ridge, is found to be least."""
    if size == len(z):
        return np.arange(size)
    if z.shape[1] == 1:
        return _narrowest_window(z[:, 0], size)
    current, previous = _candidates(z, size, ridge, source), np.zeros(0)
    for _ in range(_MAX_STEPS):
        current = current.concentrated(z, size, ridge, 1).best(_N_BEST)
        if np.array_equal(log_dets := current.log_dets.round(11), previous):
            break
        previous = log_dets
    return current.best(1).nearest(z, size)[0]


def _consistency_factor(share: float, n_features: int) -> float:
    """The variance of a normal density over that of its most central ``share``."""
    from scipy.special import gammainc, gammaincinv

    return share / float(gammainc(n_features / 2 + 1, gammaincinv(n_features / 2, share)))


def _small_sample_factor(fits: Any, n_objects: int, n_features: int, coverage: float) -> float:
    fit = np.array(fits[min(n_features, 3) - 1])
    if n_features < 3:
        biases = np.exp(fit[:, 0]) / n_objects ** fit[:, 1]
    else:  # a power law in M through the two sizes
        at_two, at_three = (fit[..., 0] / n_features ** fit[..., 1]).T
        position = math.log(n_objects / (2 * n_features**2)) / math.log(3 / 2)
        biases = at_two * (at_three / at_two) ** position
    bias = float(np.interp(coverage, [0.5, 0.875, 1], [*biases, 0]))
    return 1 / (1 - bias) if bias < 1 else 1.0  # the fits fail on a handful of objects


def _is_regular(z: np.ndarray) -> bool:
    return is_well_conditioned(scatter_of(z).covariance(), np.ones(z.shape[1]))


def reweighted(
    z: np.ndarray, size: int, coverage: float, ridge: float, source: np.random.Generator
) -> tuple[np.ndarray, float]:
    """The rows within the 97.5% ellipsoid of the raw MCD, and the factor for their covariance.

    Without a ridge there are no rows if a covariance is singular.
    """
    from scipy.special import chdtri

    def factor(count: int, fits: Any) -> float:
        if size == len(z):
            return 1.0
        small_sample = 1.0 if ridge else _small_sample_factor(fits, len(z), z.shape[1], coverage)
        return small_sample * _consistency_factor(count / len(z), z.shape[1])

    singular = np.zeros(0, np.int64), 1.0
    if not (ridge or _is_regular(z[np.abs(z).max(axis=1).argpartition(size - 1)[:size]])):
        return singular
    subset = best_subset(z, size, ridge, source)
    if not (ridge or _is_regular(z[subset])):
        return singular
    distances = Ellipsoids.of(z, subset[None], ridge).distances(z)[0] / factor(size, _RAW_BIAS)
    kept = np.flatnonzero(distances < chdtri(z.shape[1], _OUTER_SHARE))
    if not (ridge or _is_regular(z[kept])):
        return singular
    return kept, factor(len(kept), _REWEIGHTED_BIAS)
