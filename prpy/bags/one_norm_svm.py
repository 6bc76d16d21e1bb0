"""The linear programme of the 1-norm SVM, for many more features than objects.

For features m, labels y of +1 and -1, and costs with the same sum in both classes::

    minimise  sum(|w|) + costs @ max(1 - y * (m @ w + b), 0)
    maximise  y @ beta    for beta from 0 to costs * y, with sum 0 and |beta @ m| <= 1

The prices ``beta @ m`` reach 1 for fewer features than there are objects. While those are few,
column generation with the simplex method finds them. Dense bases of hundreds of features make that
slow, and then an interior-point method with constraint reduction takes over.

References
----------
Winternitz, Nicholls, Tits and O'Leary, A constraint-reduced variant of Mehrotra's
  predictor-corrector algorithm, Computational Optimization and Applications 51, 2012.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.runtime.progress import with_progress
from prpy.linalg.cholesky import cholesky_solver
from prpy.svm.interior_point import step_length

_TOLERANCE = 1e-7  # of a price, which is at most 1 at the optimum
_MIN_NEW_COLUMNS = 30
_MAX_SIMPLEX_COLUMNS = 120
_SMALL = 2**14  # entries, which the simplex method takes whatever the number of columns
_MAX_ROUNDS = 200
_GAP = 1e-11  # between the two objectives, at which the interior-point method stops
_MAX_GAP = 1e-4
_JITTER = 1e-14


class Solution(NamedTuple):
    weights: np.ndarray
    intercept: float
    beta: np.ndarray


@dataclass(frozen=True)
class Programme:
    m: np.ndarray
    y: np.ndarray
    costs: np.ndarray

    @cached_property
    def shifts(self) -> np.ndarray:
        """As beta sums to 0 a column may be shifted, which saves digits."""
        return self.m.min(axis=0)

    def is_optimal(self, found: Solution) -> bool:
        """Whether the duality gap is small."""
        # Rounding alone leaves an object on the margin a slack, which high costs would magnify.
        slacks = np.maximum(1 - _MAX_GAP - self.y * (self.m @ found.weights + found.intercept), 0)
        bound = self.y @ found.beta / max(np.abs(found.beta @ self.m).max(), 1)
        return bool(np.abs(found.weights).sum() + self.costs @ slacks <= (1 + _MAX_GAP) * bound)


def by_column_generation(problem: Programme, max_columns: float = np.inf) -> Solution | None:
    """A vertex; None if HiGHS fails, or the working set outgrows ``max_columns``."""
    from scipy.optimize import linprog

    m, y, shifts = problem.m, problem.y, problem.shifts
    # A common factor moves to the costs, to keep the numbers within HiGHS' absolute tolerances.
    unit = max(float((m.max(axis=0) - shifts).max()), 1.0)
    bounds = np.sort(np.c_[np.zeros(len(y)), unit * problem.costs * y], axis=1)
    columns, signs = np.empty(0, np.int64), np.empty(0)
    prices = (problem.costs * y) @ m  # at the optimum without any constraints
    bound = previous = np.inf
    for _ in with_progress(range(_MAX_ROUNDS)):
        excess = np.abs(prices) - 1
        excess[columns[np.sign(prices[columns]) == signs]] = 0
        new = np.argsort(-excess, kind="stable")[: max(_MIN_NEW_COLUMNS, len(columns) // 2)]
        if len(columns) and not len(new := new[excess[new] > _TOLERANCE]):
            break
        # Constraints that are far from binding go, but only after progress, or they might cycle.
        kept = (prices[columns] * signs > 0.5) | (bound > previous * (1 - _TOLERANCE))
        columns = np.r_[columns[kept], new]
        signs = np.r_[signs[kept], np.where(prices[new] < 0, -1, 1)]
        if len(columns) > max_columns:
            return None
        rows = ((m[:, columns] - shifts[columns]) * signs / unit).T
        options = {"presolve": False, "maxiter": 100 * sum(rows.shape)}
        found = linprog(-y, rows, np.ones(len(rows)), [np.ones(len(y))], 0, bounds, options=options)
        if found.status:
            return None
        prices, bound, previous = found.x @ m / unit, -found.fun / unit, bound
    weights = np.bincount(columns, -found.ineqlin.marginals * signs / unit, m.shape[1])
    return Solution(weights, float(-found.eqlin.marginals[0] - shifts @ weights), found.x / unit)


def by_interior_point(problem: Programme) -> Solution | None:
    """By predictor-corrector steps. All constraints limit a step, but only the nearest steer it."""
    m, y, costs = problem.m, problem.y, problem.costs
    n, width = m.shape
    alpha = costs / max(2, 2 * np.abs((costs * y) @ m).max())
    prices = (alpha * y) @ m
    # The slacks of the dual's four kinds of inequality, and in z their multipliers.
    slacks = np.r_[alpha, costs - alpha, 1 - prices, 1 + prices]
    z, intercept, count = alpha.mean() / slacks, 0.0, 3 * n // 2
    for _ in with_progress(range(_MAX_ROUNDS)):
        theta = z / slacks
        of_objects, of_columns = (
            part.reshape(2, -1).sum(axis=0) for part in np.split(theta, [2 * n])
        )
        columns = np.sort(np.argsort(-of_columns, kind="stable")[:count])
        used = np.r_[: 2 * n, 2 * n + columns, 2 * n + width + columns]
        s, v, ends = slacks[used], z[used], [n, 2 * n, 2 * n + len(columns)]
        mu, part = s @ v / len(s), m.take(columns, axis=1)
        part -= (means := part.mean(axis=0))
        if s @ v < _GAP * s[:n].sum():
            weights = np.zeros(width)
            # A constraint binds if its multiplier, on the scale of the weights, exceeds its slack.
            binding = (v * (v > s * v[2 * n :].max()))[2 * n :].reshape(2, -1)
            weights[columns] = binding[0] - binding[1]
            return Solution(weights, float(intercept - means @ weights[columns]), y * s[:n])
        part *= (roots := of_columns[columns] ** 0.5)
        normal = part @ part.T
        # Steps sum to 0, so a constant changes none. It keeps the matrix from turning singular.
        normal += normal.diagonal().mean() / n
        try:
            solve = cholesky_solver(normal, of_objects + _JITTER * normal.diagonal())
        except np.linalg.LinAlgError:
            return None
        solved_ones, target = solve(np.ones(n)), np.zeros(len(s))  # for s * v
        for is_predictor in (True, False):
            low, high, plus, minus = np.split(target / s, ends)
            solved = solve(y * (1 + low - high) - part @ ((plus - minus) / roots))
            d_beta = solved - (b := solved.sum() / solved_ones.sum()) * solved_ones
            d_prices = d_beta @ part / roots
            d_s = np.r_[y * d_beta, -y * d_beta, -d_prices, d_prices]
            d_v = (target - v * d_s) / s - v
            step, v_step = step_length(s, d_s), step_length(v, d_v)
            if is_predictor:
                mu_affine = (s + step * d_s) @ (v + v_step * d_v) / len(s)
                target = mu * (mu_affine / mu) ** 3 - min(step, v_step) * d_s * d_v
        d_prices = d_beta @ m
        d_slacks = np.r_[d_s[: 2 * n], -d_prices, d_prices]
        d_slacks[used] = d_s
        if (allowed := step_length(slacks, d_slacks)) < step:
            count, step = count + count // 4 * (allowed < step / 2), 0.9 * allowed
        slacks, v = slacks + step * d_slacks, v + v_step * d_v
        z = slacks[used] @ v / len(v) / slacks
        z[used], intercept = v, intercept + v_step * (b - intercept)
    return None


def one_norm_svm(m: np.ndarray, y: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, float]:
    """The optimal w and b, by the quickest method that can prove them so."""
    problem = Programme(m, y, costs)
    for method in (
        lambda: by_column_generation(problem, max(_MAX_SIMPLEX_COLUMNS, _SMALL // len(y))),
        lambda: with_blas_threads_for(len(y) ** 3, lambda: by_interior_point(problem)),
        lambda: by_column_generation(problem),
    ):
        if (found := method()) and problem.is_optimal(found):
            return found.weights, found.intercept
    raise PrpyError(
        "the linear programme cannot be solved in floating point. Scale the features, as with "
        "scalem('variance'), or lower c."
    )
