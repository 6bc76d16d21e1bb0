"""Multinomial logistic regression by Newton's method, with a ridge penalty.

It maximises ``sum(targets * log(softmax(logits))) - ridge * |w|**2 / 2``, for logits that are
linear in the weights w. A row of ``targets`` sums to the weight of its object. The line search and
the stopping rule decide the result on separable classes, and differ from those of ``loglc``.

Boyd and Vandenberghe, Convex Optimization, 2004, 9.5.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prpy.classify.training import rounds
from prpy.core.memory import check_memory
from prpy.core.runtime.threads import batch_slices

_MAX_ITER = 200
_BLOCK = 2**16  # values


@dataclass(frozen=True)
class NewtonOptions:
    """Under PRTools' names."""

    acc: float = 1e-6  # the expected gain at which it stops
    hessian_reg: float = 1e-3  # shrinks a singular Hessian towards its diagonal
    alpha: float = 0.3  # the share of the expected gain that a step must achieve
    beta: float = 0.5  # by which a step is shortened
    t0: float = 1.0  # the first and the shortest step
    t1: float = 2.0**-32


class Fit(NamedTuple):
    weights: np.ndarray
    start: float  # the objective, before and after
    end: float
    crit: float
    num_iter: int


class LinearLogits(ABC):
    """A linear function from weights of this ``shape`` to a row of logits for each object."""

    shape: tuple[int, ...]

    @abstractmethod
    def logits(self, w: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def adjoint(self, residuals: np.ndarray) -> np.ndarray:
        """The gradient in the weights, from that in the logits."""

    @abstractmethod
    def solve(
        self, p: np.ndarray, nu: np.ndarray, gradient: np.ndarray, ridge: float, shrinkage: float
    ) -> np.ndarray:
        """The Newton step at the posteriors ``p`` of objects with the weights ``nu``."""


def _with_reference(logits: np.ndarray) -> np.ndarray:
    """With a last column of zeros. Stored by columns, few classes are reduced far faster."""
    whole = np.zeros((len(logits), logits.shape[1] + 1), order="F")
    whole[:, :-1] = logits
    return whole


class FeatureLogits(LinearLogits):
    """``z @ w``, and 0 for the last class."""

    def __init__(self, z: np.ndarray, n_classes: int) -> None:
        self.z, self.shape = z, (z.shape[1], n_classes - 1)
        count = z.shape[1] * (n_classes - 1)
        remedy = "Reduce the features first, as with pcam(100), or use logregc."
        check_memory(3 * count**2, f"the Hessian of {count} weights", remedy)

    def logits(self, w: np.ndarray) -> np.ndarray:
        return _with_reference(self.z @ w)

    def adjoint(self, residuals: np.ndarray) -> np.ndarray:
        return self.z.T @ residuals[:, :-1]

    def _hessian(self, p: np.ndarray, nu: np.ndarray) -> np.ndarray:
        """Of minus the log-likelihood, with the weights class by class."""
        width, count = self.shape
        hessian, diagonal = np.zeros((width * count,) * 2), np.zeros((count, width, width))
        for rows in batch_slices(len(nu), max(_BLOCK // len(hessian), 1024)):
            z, own = self.z[rows] * np.sqrt(nu[rows, None]), p[rows, :-1]
            if count > 1:
                products = (own.T[:, None] * z.T).reshape(-1, len(z))
                hessian -= products @ products.T
            others = p[rows] @ (1 - np.eye(count + 1, count))  # 1 - own would cancel
            for block, std in zip(diagonal, np.sqrt(own * others).T, strict=True):
                weighted = z * std[:, None]
                block += weighted.T @ weighted
        hessian.reshape(count, width, count, width)[range(count), :, range(count)] = diagonal
        return hessian

    def solve(
        self, p: np.ndarray, nu: np.ndarray, gradient: np.ndarray, ridge: float, shrinkage: float
    ) -> np.ndarray:
        from scipy.linalg import cho_solve

        hessian = self._hessian(p, nu)
        diagonal = hessian.diagonal() + ridge + 1e-300
        np.fill_diagonal(hessian, diagonal)
        try:
            lower = np.linalg.cholesky(hessian)
        except np.linalg.LinAlgError:
            hessian *= 1 - shrinkage
            np.fill_diagonal(hessian, diagonal)
            lower = np.linalg.cholesky(hessian)
        step = cho_solve((lower.T, False), gradient.T.ravel(), check_finite=False)
        return step.reshape(self.shape[::-1]).T


class FreeLogits(LinearLogits):
    """``scales * w``, and 0 for the last class: each object has weights of its own.

    The Hessian is then a diagonal matrix minus one of rank one for each object.
    """

    def __init__(self, scales: np.ndarray, n_classes: int) -> None:
        self.scales, self.shape = scales[:, None], (len(scales), n_classes - 1)

    def logits(self, w: np.ndarray) -> np.ndarray:
        return _with_reference(self.scales * w)

    def adjoint(self, residuals: np.ndarray) -> np.ndarray:
        return self.scales * residuals[:, :-1]

    def solve(
        self, p: np.ndarray, nu: np.ndarray, gradient: np.ndarray, ridge: float, shrinkage: float
    ) -> np.ndarray:
        own, ridge = p[:, :-1], ridge + 1e-150
        weighted = nu[:, None] * self.scales**2 * own
        diagonal = weighted + ridge
        # The Sherman-Morrison formula, with its denominator as a sum that cannot cancel.
        denominator = p[:, -1] + np.vecdot(own, ridge / diagonal)
        common = np.vecdot(own, gradient / diagonal) / denominator
        return (gradient + weighted * common[:, None]) / diagonal


class ScaledLogits(LinearLogits):
    """``w * scores``, for a single weight."""

    shape = ()

    def __init__(self, scores: np.ndarray) -> None:
        self.scores = scores - scores.max(axis=1, keepdims=True)

    def logits(self, w: np.ndarray) -> np.ndarray:
        return w * self.scores

    def adjoint(self, residuals: np.ndarray) -> np.ndarray:
        return np.asarray(np.vdot(residuals, self.scores))

    def solve(
        self, p: np.ndarray, nu: np.ndarray, gradient: np.ndarray, ridge: float, shrinkage: float
    ) -> np.ndarray:
        deviations = self.scores - np.vecdot(p, self.scores)[:, None]
        return gradient / (nu @ np.vecdot(p, deviations**2) + ridge + 1e-300)


def fit_softmax(
    function: LinearLogits, targets: np.ndarray, ridge: float, options: NewtonOptions
) -> Fit:
    """Newton's method from 0, with backtracking."""

    def objective(w: np.ndarray) -> tuple[float, np.ndarray]:
        logits = function.logits(w)
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(logits)
        totals = odds.sum(axis=1)
        value = np.vdot(targets.T, logits.T) - nu @ np.log(totals) - ridge * np.vdot(w, w) / 2
        return float(value), odds / totals[:, None]

    w, nu, crit, steps = np.zeros(function.shape), targets.sum(axis=1), np.inf, 0
    start, p = objective(w)
    value = start
    for _ in rounds(_MAX_ITER):
        gradient = function.adjoint(targets - nu[:, None] * p) - ridge * w
        step = function.solve(p, nu, gradient, ridge, options.hessian_reg)
        if (crit := float(np.vdot(gradient, step)) / 2) <= options.acc:
            break
        t = options.t0
        while (trial := objective(w + t * step))[0] <= value + 2 * options.alpha * t * crit:
            if (t := t * options.beta) < options.t1:  # what is left to gain drowns in rounding
                return Fit(w, start, value, crit, steps)
        w, (value, p), steps = w + t * step, trial, steps + 1
    return Fit(w, start, value, crit, steps)
