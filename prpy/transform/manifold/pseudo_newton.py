"""Adding objects to an embedding by Sammon's pseudo-Newton method, as PRTools' ``mds`` does.

All new objects take their steps together, and stop together before the minimum is reached. So an
object's place depends a little on the others in its set, which is not so for ``Embedding``.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prpy import _compiled
from prpy.core.inputs import distances
from prpy.core.stored import stored, within
from prpy.transform.manifold.classical_mds import ClassicalScaling
from prpy.transform.manifold.mds import Options

_EPS = np.finfo(np.float64).eps
_COINCIDENT = 1e-20  # a dissimilarity up to this puts an object on a training object
_DAMPING = 1e-4  # added to the Hessian's diagonal
_SUFFICIENT_DECREASE = 1e-3
_MIN_LENGTH, _FALLBACK_LENGTH = 1e-10, 1e-4  # of a step


def _step_length(increase: Callable[[float], float], slope: float) -> float:
    """A backtracking line search, by quadratic and then cubic interpolation."""
    length, previous = 1.0, None
    while length >= _MIN_LENGTH:
        if (change := increase(length)) < _SUFFICIENT_DECREASE * length * slope:
            return length
        curvature = (change - length * slope) / length**2
        if previous is None:
            best = -slope / (2 * curvature)
        else:
            longer, its_curvature = previous
            cubic = (2 * change + curvature - its_curvature) / longer**3
            square = (length * its_curvature - longer * curvature) / longer**2
            root = np.sqrt(np.fmax(square**2 - 3 * cubic * slope, 0))
            best = (root - square) / (3 * cubic) if abs(cubic) > _EPS else -slope / (2 * square)
            best = np.minimum(best, length / 2)
        previous, length = (length, curvature), np.fmax(best, length / 10)
    return _FALLBACK_LENGTH


@dataclass(frozen=True)
class _Stress:
    """The stress of points whose dissimilarities to the ``fixed`` points are ``d``."""

    d: np.ndarray
    fixed: np.ndarray
    options: Options

    def _distances(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those that are wanted, and those that the points have."""
        actual = np.sqrt(_compiled.distances.pairwise.squared_distances(points, self.fixed))
        if not self.options.isratio:
            return self.d, actual
        weighted = self.d**self.options.q * actual
        return self.d * (np.vdot(weighted, actual) / np.vdot(weighted, self.d)), actual

    def __call__(self, points: np.ndarray) -> float:
        wanted, actual = self._distances(points)
        weights = wanted**self.options.q
        return np.vdot(weights, (wanted - actual) ** 2) / np.vdot(weights, wanted**2)

    def newton_step(self, points: np.ndarray) -> tuple[np.ndarray, float]:
        """The step by the diagonal of the Hessian, and the slope of the stress along it."""
        wanted, actual = self._distances(points)
        apart = (wanted > _EPS) & (actual > _EPS)
        weights, actual = wanted**self.options.q * apart, np.where(apart, actual, 1)
        first, second = weights * (wanted / actual - 1), weights * wanted / actual**3
        totals = first.sum(axis=1, keepdims=True)
        descent = totals * points - first @ self.fixed
        spread = second.sum(axis=1, keepdims=True) * points**2 + second @ self.fixed**2
        hessian = spread - 2 * points * (second @ self.fixed) - totals
        step = descent / (np.abs(hessian) + _DAMPING)
        return step, -2 * np.vdot(descent, step) / np.vdot(weights, wanted**2)

    def descend(self, points: np.ndarray) -> np.ndarray:
        """The points after one step."""
        before, (step, slope) = self(points), self.newton_step(points)
        return points + step * _step_length(lambda t: self(points + t * step) - before, slope)

    def minimised_from(self, points: np.ndarray) -> np.ndarray:
        stress = self(points)
        for _ in range(self.options.maxiter):
            points = self.descend(points)
            before, stress = stress, self(points)
            if not abs(stress - before) >= self.options.etol * (1 + stress):
                break
        return points


@stored(
    "pseudo_newton_layout",
    "y distinct options start linear",
    shapes="y[K,C] distinct[m]<K start(m,C) linear[m,C]",
    holds=lambda x: within(x.options.maxiter, None),
)
@dataclass(frozen=True)
class PseudoNewtonEmbedding:
    """The coordinates ``y`` of the training objects, of which those in ``distinct`` are used."""

    y: np.ndarray
    distinct: np.ndarray
    options: Options
    start: ClassicalScaling | None  # without it, the dissimilarities that vary most
    linear: np.ndarray | None  # maps new objects, if their stress is not minimised

    def apply(self, x: np.ndarray) -> np.ndarray:
        d = distances(x, copy=False).data
        if len(d) == len(self.y) and d.diagonal().max() < _EPS:  # the training set
            return self.y
        d, fixed = d[:, self.distinct].astype(np.float64), self.y[self.distinct]
        points = fixed[d.argmin(axis=1)]
        if (new := d.min(axis=1) > _COINCIDENT).any():
            points[new] = self._embedded(d[new], fixed)
        return points

    def _embedded(self, d: np.ndarray, fixed: np.ndarray) -> np.ndarray:
        if self.linear is not None:
            return d @ self.linear
        if self.start is None:
            points = d[:, np.argsort(-d.std(axis=0), kind="stable")[: fixed.shape[1]]]
        else:
            points = self.start.apply(d)
        with np.errstate(all="ignore"):  # the line search shortens a step that gives no number
            return _Stress(d, fixed, self.options).minimised_from(np.ascontiguousarray(points))
