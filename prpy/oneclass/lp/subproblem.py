"""The dual programme on a working set, in the form::

    maximise t  subject to  matrix @ v + t <= limits,  y @ v = total,  0 <= v <= cap

HiGHS solves it if it is small or sparse. On a large dense matrix its sparse factorisations are
far slower than BLAS, so there a primal-dual interior-point method goes first.

References
----------
Mehrotra, On the implementation of a primal-dual interior point method, SIOPT 2, 1992.
"""

from typing import Any, NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.runtime.progress import with_progress
from prpy.linalg.cholesky import cholesky_solver
from prpy.svm.interior_point import step_length

MAX_DENSE = 2**24  # entries
MAX_NONZEROS = 2**21  # of a larger matrix
_DENSE_FROM = 2**13  # nonzeros
_MIN_DENSITY = 0.01
_MAX_ITER = 80
_GAP = 1e-13  # the mean complementarity at which to stop
_MAX_RESIDUAL = 1e-7
_JITTER = 1e-14


class Subproblem(NamedTuple):
    matrix: Any  # sparse, with entries from -1 to 1
    limits: np.ndarray
    y: np.ndarray
    total: float
    cap: float


class Optimum(NamedTuple):
    """v, and the multipliers of the inequalities and of the sum."""

    v: np.ndarray
    weights: np.ndarray
    multiplier: float


def by_highs(*programme: Any) -> Any:
    """SciPy's ``linprog``, whose presolve only costs time here."""
    from scipy.optimize import linprog

    if (found := linprog(*programme, options={"presolve": False})).status:
        raise PrpyError(
            f"the linear programme was not solved ({found.message.rstrip('.')}). Scale the "
            "features first, with scalem('variance')."
        )
    return found


def by_simplex(problem: Subproblem) -> Optimum:
    from scipy import sparse

    matrix, limits, y, total, cap = problem
    found = by_highs(
        np.append(np.zeros(len(y)), -1),
        sparse.hstack([matrix, np.ones((len(limits), 1))]),
        limits,
        np.append(y, 0)[None],
        total,
        np.vstack([np.tile([0, cap], (len(y), 1)), [-np.inf, np.inf]]),
    )
    weights = np.maximum(-found.ineqlin.marginals, 0)
    return Optimum(found.x[:-1], weights, -found.eqlin.marginals[0])


def by_interior_point(problem: Subproblem) -> Optimum | None:
    """By predictor-corrector steps on the normal equations; None if those break down."""
    matrix, limits, y, total, cap = problem
    rows, n = np.vstack([matrix.toarray(), y]), len(y)
    right, of_t = np.append(limits, total), np.append(np.ones(len(limits)), 0)
    # The slacks of v's two bounds and of the inequalities, and in z their multipliers.
    slacks = np.r_[np.full(n, 0.5), np.full(n, cap - 0.5), np.ones(len(limits))]
    z = 1 / slacks / len(limits)
    t, multiplier, ends = float((limits - rows[:-1] @ slacks[:n]).min()) - 1, 0.0, [n, 2 * n]
    for _ in with_progress(range(_MAX_ITER)):
        (v, _, s), (low, high, w) = np.split(slacks, ends), np.split(z / slacks, ends)
        mu, weights = slacks @ z / len(z), z[2 * n :]
        gradient = np.append(weights, multiplier) @ rows
        if mu < _GAP:
            primal = (rows @ v + t * of_t + np.append(s, 0) - right) / max(abs(total), cap)
            if np.abs(np.r_[primal, gradient - z[:n] + z[n : 2 * n]]).max() > _MAX_RESIDUAL:
                return None
            at_zero, at_cap, unused = np.split(slacks < z, ends)
            v = np.where(at_zero, 0, np.where(at_cap, cap, v))
            return Optimum(v, np.where(unused, weights, 0), multiplier)
        theta = 1 / (low + high)
        scaled = rows * theta**0.5
        normal = scaled @ scaled.T
        try:
            solve = cholesky_solver(normal, np.append(1 / w, 0) + _JITTER * normal.diagonal())
        except np.linalg.LinAlgError:
            return None
        solved_t, target = solve(of_t), np.zeros(len(z))  # for slacks * z; the predictor aims at 0
        for is_predictor in (True, False):
            descent = target[:n] / v - target[n : 2 * n] / slacks[n : 2 * n] - gradient
            residual = rows @ (v + theta * descent) + t * of_t - right
            solved = solve(residual + np.append(target[2 * n :] / weights, 0))
            d_t = (1 - weights.sum() - of_t @ solved) / (of_t @ solved_t)
            d_dual = solved + d_t * solved_t
            d_v = theta * (descent - d_dual @ rows)
            d_slacks = np.r_[d_v, -d_v, (target[2 * n :] - s * d_dual[:-1]) / weights - s]
            d_z = (target - z * d_slacks) / slacks - z
            primal_step, dual_step = step_length(slacks, d_slacks), step_length(z, d_z)
            if is_predictor:
                mu_affine = (slacks + primal_step * d_slacks) @ (z + dual_step * d_z) / len(z)
                target = mu * (mu_affine / mu) ** 3 - min(primal_step, dual_step) * d_slacks * d_z
        slacks, t = slacks + primal_step * d_slacks, t + primal_step * d_t
        z, multiplier = z + dual_step * d_z, multiplier + dual_step * d_dual[-1]
    return None


def solve(problem: Subproblem) -> Optimum:
    """By the method that suits the matrix."""
    (height, width), nonzeros = problem.matrix.shape, problem.matrix.nnz
    found = None
    if height * width <= MAX_DENSE and nonzeros >= max(_DENSE_FROM, _MIN_DENSITY * height * width):
        found = with_blas_threads_for(height**2 * width / 2, lambda: by_interior_point(problem))
    return found or by_simplex(problem)
