"""Adding a batch of objects to an embedding, as PRTools' ``mds`` does.

The stress is minimised by Sammon's pseudo-Newton method, or by scaled conjugate gradients. All new
objects take their steps together, and stop together before the minimum is reached. So an object's
place depends on the others in its batch, which is not so for ``Embedding``.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prpy import _compiled
from prpy.core.inputs import distances
from prpy.core.stored import stored
from prpy.transform.manifold.classical_mds import ClassicalScaling
from prpy.transform.manifold.mds import Options

_EPS = np.finfo(np.float64).eps
_COINCIDENT = 1e-20  # a dissimilarity up to this puts an object on a training object
_DAMPING = 1e-4  # added to the Hessian's diagonal
_SUFFICIENT_DECREASE = 1e-3
_MIN_LENGTH, _FALLBACK_LENGTH = 1e-10, 1e-4  # of a step
_PROBE_LENGTH, _FIRST_DAMPING, _MIN_GRADIENT = 1e-8, 1e-8, 1e-15  # the last is squared
_MAX_REJECTIONS = 1000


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

    def derivatives(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """The gradient and the diagonal of the Hessian, but for a factor; and that factor."""
        wanted, actual = self._distances(points)
        apart = (wanted > _EPS) & (actual > _EPS)
        weights, actual = wanted**self.options.q * apart, np.where(apart, actual, 1)
        first, second = weights * (wanted / actual - 1), weights * wanted / actual**3
        totals = first.sum(axis=1, keepdims=True)
        spread = second.sum(axis=1, keepdims=True) * points**2 + second @ self.fixed**2
        hessian = spread - 2 * points * (second @ self.fixed) - totals
        return first @ self.fixed - totals * points, hessian, 2 / np.vdot(weights, wanted**2)

    def gradient(self, points: np.ndarray) -> np.ndarray:
        gradient, _, factor = self.derivatives(points)
        return factor * gradient

    def has_settled(self, before: float, after: float) -> bool:
        return not abs(after - before) > self.options.etol * (1 + after)


def _newton_step(stress: _Stress, points: np.ndarray, now: float) -> np.ndarray:
    gradient, hessian, factor = stress.derivatives(points)
    step = -gradient / (np.abs(hessian) + _DAMPING)
    slope = factor * np.vdot(gradient, step)
    return step * _step_length(lambda length: stress(points + length * step) - now, slope)


def _pseudo_newton(stress: _Stress, points: np.ndarray) -> np.ndarray:
    now = stress(points)
    for _ in range(stress.options.maxiter):
        points = points + _newton_step(stress, points, now)
        before, now = now, stress(points)
        if stress.has_settled(before, now):
            break
    return points


def _scaled_conjugate_gradients(stress: _Stress, points: np.ndarray) -> np.ndarray:
    """Møller's method, Neural Networks 6, 1993.

    Unlike there, the damping is taken from the curvature, and a step is judged against the last
    point that was tried.
    """
    now, gradient = stress(points), stress.gradient(points)
    if np.vdot(gradient, gradient) < _MIN_GRADIENT:
        return points
    direction, damping, applied, steps, rejections = -gradient, _FIRST_DAMPING, 0.0, 0, 0
    while steps < stress.options.maxiter and rejections < _MAX_REJECTIONS:
        before, squared = now, np.vdot(direction, direction)
        if not rejections:  # the curvature along a new direction, by a finite difference
            length = _PROBE_LENGTH / np.sqrt(squared)
            now = stress(probe := points + length * direction)
            curvature = np.vdot(direction, stress.gradient(probe) - gradient) / length
        curvature += (applied - damping) * squared
        if curvature < 0:
            applied = 2 * (damping - curvature / squared)
            curvature, damping = damping * squared - curvature, applied
        descent = -np.vdot(direction, gradient)
        reached = stress(trial := points + descent / curvature * direction)
        gain_ratio, now = 2 * curvature * (now - reached) / descent**2, reached
        if gain_ratio >= 0:
            points, old, gradient = trial, gradient, stress.gradient(trial)
            direction = max(np.vdot(gradient, gradient - old) / descent, 0) * direction - gradient
            if np.vdot(gradient, direction) >= 0 or (steps - 1) % points.size == 0:
                direction = -gradient
            applied, steps, rejections = 0, steps + 1, 0
        else:
            applied, rejections = damping, rejections + 1
        if gain_ratio >= 0.75:
            damping /= 4
        elif gain_ratio < 0.25:
            damping += curvature * (1 - gain_ratio) / squared
        if stress.has_settled(before, now):
            break
    return points


OPTIMISERS = {"pn": _pseudo_newton, "scg": _scaled_conjugate_gradients}


@stored(
    "batch_embedding",
    "y distinct options optim start linear",
    shapes="y[K,C] distinct[m]<K start(m,C) linear[m,C]",
    holds=lambda x: x.optim in OPTIMISERS,
)
@dataclass(frozen=True)
class BatchEmbedding:
    """The coordinates ``y`` of the training objects, of which those in ``distinct`` are used."""

    y: np.ndarray
    distinct: np.ndarray
    options: Options
    optim: str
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
        stress = _Stress(d, fixed, self.options)
        with np.errstate(all="ignore"):  # a step that gives no number is not taken
            return OPTIMISERS[self.optim](stress, np.ascontiguousarray(points))
