"""A primal-dual interior-point method for the SVM dual, with Mehrotra's predictor-corrector steps.

SMO crawls if the kernel matrix is ill-conditioned, as a polynomial of unscaled features is. This
takes a few dozen Newton steps whatever the kernel. Each is cubic in the number of objects, or
linear in it for a linear kernel. The variables are ``u = beta / c``, so the Hessian is ``c * K``.

References
----------
Ferris and Munson, Interior-point methods for massive support vector machines, SIOPT, 2002.
"""

from typing import Protocol

import numpy as np

from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.runtime.progress import with_progress
from prpy.linalg.cholesky import Solve, cholesky_solver

_MAX_ITER = 200
_NEGLIGIBLE = 1e-7  # a variable with less effect on the decision values is set to 0
_JITTER = 1e-13  # keeps a matrix of low rank positive definite


class Hessian(Protocol):
    scale: float  # its largest entry, and at least 1

    def times(self, u: np.ndarray) -> np.ndarray: ...

    def solver(self, diagonal: np.ndarray) -> Solve:
        """Solves systems in this matrix with the diagonal added."""


class DenseHessian:
    """From the matrix of any kernel."""

    def __init__(self, kernel_matrix: np.ndarray, c: float) -> None:
        self._matrix = c * kernel_matrix
        self.scale = max(float(self._matrix.diagonal().max()), 1.0)

    def times(self, u: np.ndarray) -> np.ndarray:
        return self._matrix @ u

    def solver(self, diagonal: np.ndarray) -> Solve:
        return cholesky_solver(self._matrix.copy(), diagonal)


class LowRankHessian:
    """``c * x @ x.T``. Woodbury's identity leaves systems of one equation for each feature."""

    def __init__(self, x: np.ndarray, c: float) -> None:
        self._factor = np.multiply(x.T, c**0.5, order="C")
        self.scale = max(float(np.einsum("ij,ij->j", self._factor, self._factor).max()), 1.0)

    def times(self, u: np.ndarray) -> np.ndarray:
        return (self._factor @ u) @ self._factor

    def solver(self, diagonal: np.ndarray) -> Solve:
        weighted = self._factor * diagonal**-0.5
        work = len(weighted) * weighted.size / 2
        inner = with_blas_threads_for(work, lambda: cholesky_solver(weighted @ weighted.T, 1))
        return lambda b: (b - inner(self._factor @ (b / diagonal)) @ self._factor) / diagonal


def step_length(values: np.ndarray, direction: np.ndarray) -> float:
    """The longest step, up to 1, that goes at most 99% of the way to the boundary at 0."""
    return 1 / max(1.0, float((direction / values).min()) / -0.99)


def solve(
    hessian: Hessian,
    linear: np.ndarray,
    bounds: np.ndarray,
    group_offsets: np.ndarray,
    sums: np.ndarray,
) -> tuple[np.ndarray, np.ndarray] | None:
    """Minimise ``u @ H @ u / 2 - linear @ u`` for u from 0 to ``bounds``, with these group sums.

    Returns u and the Lagrange multipliers of the sums, or None if the method fails.
    """
    scale, groups = hessian.scale, np.repeat(np.eye(len(sums)), np.diff(group_offsets), axis=1)
    # Row 0 is for the bound at 0, and row 1 for the other. z holds the bounds' multipliers.
    slacks, z = np.tile(np.abs(bounds) / 2, (2, 1)), np.full((2, len(linear)), scale)
    signs = np.sign(bounds)
    slack_signs, multipliers = np.array([signs, -signs]), np.zeros(len(sums))
    for left in with_progress(range(_MAX_ITER, -1, -1)):
        u, mu = signs * slacks[0], np.vdot(slacks, z) / z.size  # mu: the mean complementarity
        # Stop once a variable at its bound, whose slack is mu / z, is well below the negligible.
        # With a huge Hessian, rounding can stall the method just short of that.
        if mu * scale < _NEGLIGIBLE**1.5 or (not left and mu < _NEGLIGIBLE):
            return np.where(slacks[0] * scale > _NEGLIGIBLE, u, 0), multipliers
        gradient = hessian.times(u) - linear + multipliers @ groups
        try:  # the Newton system, without the bounds' equations, and its Schur complement
            solve_newton = hessian.solver((z / slacks).sum(axis=0) + _JITTER * scale)
            solved_groups = np.array([solve_newton(group) for group in groups])
            schur_inverse = np.linalg.inv(groups @ solved_groups.T)
        except np.linalg.LinAlgError:  # the kernel is not positive semidefinite
            return None
        target = np.zeros_like(z)  # for slacks * z; the predictor aims at 0
        for is_predictor in (True, False):
            unconstrained = solve_newton((slack_signs * target / slacks).sum(axis=0) - gradient)
            d_multipliers = schur_inverse @ (groups @ (unconstrained + u) - sums)
            d_slacks = slack_signs * (unconstrained - d_multipliers @ solved_groups)
            d_z = (target - z * d_slacks) / slacks - z
            step = min(step_length(slacks, d_slacks), step_length(z, d_z))
            if is_predictor:  # the corrector aims at Mehrotra's centring and second-order terms
                # The latter is damped by the predictor's step, which a poor predictor keeps short.
                mu_affine = np.vdot(slacks + step * d_slacks, z + step * d_z) / z.size
                target = mu * (mu_affine / mu) ** 3 - step * d_slacks * d_z
        slacks, z = slacks + step * d_slacks, z + step * d_z
        multipliers += step * d_multipliers
    return None
