"""Dense convex quadratic programmes, by a primal-dual interior-point method.

Mehrotra's predictor-corrector steps find the active constraints. One solve with those as equalities
then gives the optimum to rounding, so that a variable at its bound is exactly there.

References
----------
Nocedal and Wright, Numerical Optimization, second edition, 2006, section 16.6.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

_MAX_ITER = 150
_TARGET = 1e-13  # of the residuals, after scaling
_ACCEPTABLE = 1e-8
_JITTER = 1e-13  # keeps the Newton system regular if the Hessian or the equalities have low rank


@dataclass(frozen=True)
class Constraints:
    """``a @ x <= b``, ``a_eq @ x == b_eq`` and ``lower <= x <= upper``."""

    a: np.ndarray
    b: np.ndarray
    a_eq: np.ndarray
    b_eq: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


class Optimum(NamedTuple):
    x: np.ndarray
    inequality_multipliers: np.ndarray
    equality_multipliers: np.ndarray
    iterations: int


@dataclass(frozen=True)
class _Inequalities:
    """The rows of ``a`` and the finite bounds, as ``G @ x <= limits``, without building G."""

    constraints: Constraints

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The variable, the sign and the limit of each."""
        limits = np.concatenate([-self.constraints.lower, self.constraints.upper])
        is_upper, variables = np.divmod(np.flatnonzero(np.isfinite(limits)), len(limits) // 2)
        return variables, 2.0 * is_upper - 1, limits[np.isfinite(limits)]

    def times(self, x: np.ndarray) -> np.ndarray:
        variables, signs, _ = self.bounds
        return np.concatenate([self.constraints.a @ x, signs * x[variables]])

    def transposed_times(self, z: np.ndarray) -> np.ndarray:
        a, (variables, signs, _) = self.constraints.a, self.bounds
        return z[: len(a)] @ a + np.bincount(variables, signs * z[len(a) :], a.shape[1])

    def gram(self, weights: np.ndarray) -> np.ndarray:
        a = self.constraints.a
        diagonal = np.bincount(self.bounds[0], weights[len(a) :], a.shape[1])
        return (a.T * weights[: len(a)]) @ a + np.diag(diagonal)


def solve_qp(hessian: np.ndarray, f: np.ndarray, constraints: Constraints) -> Optimum | None:
    """Minimise ``x @ hessian @ x / 2 + f @ x``. None if no optimum is found."""
    c = constraints
    scale = max(np.abs(hessian).max(), np.abs(f).max()) or 1.0
    # Equal bounds leave no interior, so they become equalities.
    fixed = c.lower == c.upper
    a_eq = np.vstack([c.a_eq, np.flatnonzero(fixed)[:, None] == np.arange(len(f))])
    b_eq = np.concatenate([c.b_eq, c.lower[fixed]])
    rows, rows_eq = (np.abs(a).max(axis=1) + ~a.any(axis=1) for a in (c.a, a_eq))
    binding = c.b < np.inf
    scaled = Constraints(
        (c.a / rows[:, None])[binding],
        (c.b / rows)[binding],
        a_eq / rows_eq[:, None],
        b_eq / rows_eq,
        np.where(fixed, -np.inf, c.lower),
        np.where(fixed, np.inf, c.upper),
    )
    with np.errstate(all="ignore"):
        found = _interior_point(hessian / scale, f / scale, _Inequalities(scaled))
    if found is None:
        return None
    x, z, y, iterations = found
    multipliers = np.zeros(len(c.b))
    multipliers[binding] = z[: binding.sum()]
    y = (scale * y / rows_eq)[: len(c.b_eq)]
    return Optimum(x.clip(c.lower, c.upper), scale * multipliers / rows, y, iterations)


def _saddle(block: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.block([[block, rows.T], [rows, np.zeros((len(rows),) * 2)]])


def _largest(*vectors: np.ndarray) -> float:
    return np.abs(np.concatenate(vectors)).max(initial=0)


def _interior_point(h: np.ndarray, f: np.ndarray, g: _Inequalities) -> Optimum | None:
    from scipy.linalg import lapack

    c, n = g.constraints, len(f)
    limits = np.concatenate([c.b, g.bounds[2]])
    x, y = np.zeros(n).clip(c.lower, c.upper), np.zeros(len(c.b_eq))
    s = np.maximum(np.abs(limits - g.times(x)), 1)  # the slacks
    z, pairs = np.ones(len(s)), max(len(s), 1)
    jitter = np.diag(np.repeat([_JITTER, -_JITTER], [n, len(y)]))
    best, least = None, _ACCEPTABLE
    for iteration in range(_MAX_ITER):
        curvature, forces = h @ x, y @ c.a_eq + g.transposed_times(z)
        dual, equal, slack = curvature + f + forces, c.a_eq @ x - c.b_eq, g.times(x) + s - limits
        error = max(
            _largest(dual) / (1 + _largest(curvature, forces)),
            _largest(equal / (1 + np.abs(c.b_eq)), slack / (1 + np.abs(limits) + s)),
            s @ z / (1e-3 + abs(x @ (curvature / 2 + f))),
        )
        if error < least:
            best, least = (x, s, z, y, iteration), error
        if least < _TARGET or not np.isfinite(error) or (best and iteration > best[-1] + 3):
            break
        factors, pivots, _ = lapack.dgetrf(_saddle(h + g.gram(z / s), c.a_eq) + jitter)
        products = s * z
        for is_corrector in (False, True):
            right = np.concatenate([g.transposed_times((products - z * slack) / s) - dual, -equal])
            dx, dy = np.split(lapack.dgetrs(factors, pivots, right)[0], [n])
            ds = -slack - g.times(dx)
            dz = -(products + z * ds) / s
            step = 1 / np.concatenate([-ds / s, -dz / z]).max(initial=1)
            if not is_corrector:
                centring = ((s + step * ds) @ (z + step * dz) / (s @ z)) ** 3
                products = products + step * ds * dz - centring * (s @ z) / pairs
        step *= 0.995
        x, y, s, z = x + step * dx, y + step * dy, s + step * ds, z + step * dz
    if best is None:
        return None
    x, s, z, y, iteration = best
    return Optimum(_polished(h, f, g, x, z > s), z * (z > s), y, iteration)


def _polished(
    h: np.ndarray, f: np.ndarray, g: _Inequalities, x: np.ndarray, active: np.ndarray
) -> np.ndarray:
    """The nearest minimum on the active constraints, if it is feasible and no worse than x."""
    from scipy.linalg import lstsq

    c, (variables, signs, limits) = g.constraints, g.bounds
    in_rows, at_bound = np.split(active, [len(c.b)])
    point, free = x.copy(), np.ones(len(x), bool)
    point[variables[at_bound]], free[variables[at_bound]] = (signs * limits)[at_bound] + 0.0, False
    rows, targets = np.vstack([c.a[in_rows], c.a_eq]), np.concatenate([c.b[in_rows], c.b_eq])
    if free.any():
        right = np.concatenate([-(h @ point + f)[free], targets - rows @ point])
        system = _saddle(h[np.ix_(free, free)], rows[:, free])
        point[free] += lstsq(system, right, cond=1e-13, lapack_driver="gelsy")[0][: free.sum()]
    excess = np.maximum(g.times(point) - np.concatenate([c.b, limits]), 0)
    is_feasible = _largest(excess, c.a_eq @ point - c.b_eq) <= 1e-11 * (1 + _largest(x))
    before, after = (one @ (h @ one / 2 + f) for one in (x, point))
    return point if is_feasible and after <= before + 1e-11 * (1 + abs(before)) else x
