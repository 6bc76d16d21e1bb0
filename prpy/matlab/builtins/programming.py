"""Linear and quadratic programming."""

from typing import Any

import numpy as np

from prpy.linalg.quadratic_programme import Constraints, solve_qp
from prpy.matlab.builtins.linear_algebra import as_square, finite
from prpy.matlab.builtins.numeric_arguments import (
    as_float,
    as_matrix,
    as_vector,
    is_omitted,
    regular_struct,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, empty

_INFEASIBLE, _UNBOUNDED = -2, -3  # MATLAB's exit flags


def _system(matrix: Value, limits: Value, n: int) -> tuple[np.ndarray, np.ndarray]:
    a = np.empty((0, n)) if is_omitted(matrix) else finite(as_matrix(matrix))
    b = np.empty(0) if is_omitted(limits) else as_vector(limits)
    if a.shape != (len(b), n):
        raise MatlabError(f"the constraints must be {len(b)} x {n}, not {len(a)} x {a.shape[1]}.")
    return a.astype(float), b.astype(float)


def _bounds(given: Value, n: int, default: float) -> np.ndarray:
    """Variables past the end of a short vector have no bound."""
    values = np.empty(0) if is_omitted(given) else as_vector(given)[:n]
    return np.concatenate([values, np.full(n - len(values), default)])


def _constraints(n: int, args: tuple[Value, ...]) -> Constraints:
    """From A, b, Aeq, beq, lb and ub. The optimum does not need the start and options."""
    if len(args) > 8:
        raise MatlabError("got too many arguments.")
    a, b, a_eq, b_eq, lower, upper = (*args, *[None] * 6)[:6]
    bounds = _bounds(lower, n, -np.inf), _bounds(upper, n, np.inf)
    return Constraints(*_system(a, b, n), *_system(a_eq, b_eq, n), *bounds)


def _solve_lp(f: np.ndarray, c: Constraints, integrality: Any = None) -> tuple[Any, int]:
    """HiGHS's result, and MATLAB's exit flag."""
    from scipy import optimize

    options = {
        "primal_feasibility_tolerance": 1e-9,
        "dual_feasibility_tolerance": 1e-9,
        "mip_rel_gap": 0,
    }
    programme = c.a, c.b.clip(max=1e30), c.a_eq, c.b_eq, np.column_stack([c.lower, c.upper])
    found = optimize.linprog(f, *programme, options=options, integrality=integrality)
    if (
        found.status == 4
    ):  # presolving cannot tell unbounded from infeasible, or rounding is in the way
        found = optimize.linprog(
            f, *programme, options={"presolve": False}, integrality=integrality
        )
    if found.status not in (0, 2, 3):
        raise UnsupportedError(f"the solver failed on this programme: {found.message}")
    return found, {0: 1, 2: _INFEASIBLE, 3: _UNBOUNDED}[found.status]


def _outputs(
    flag: int, x: Any = None, value: Any = None, steps: int = 0, **multipliers: Any
) -> Any:
    message = {
        1: "An optimum was found.",
        _INFEASIBLE: "No point is feasible.",
        _UNBOUNDED: "The problem is unbounded.",
    }
    report = regular_struct(iterations=steps, message=message[flag])
    if x is None:
        return empty(), empty(), flag, report, empty()
    columns = {name: one[:, None] + 0.0 for name, one in multipliers.items()}
    return x[:, None] + 0.0, value, flag, report, regular_struct(**columns)


@builtin()
def linprog(costs: Value, *args: Value) -> tuple[Value, ...]:
    f = finite(as_vector(costs))
    found, flag = _solve_lp(f, _constraints(len(f), args))
    if flag != 1:
        return _outputs(flag)
    multipliers = {name: -found[name].marginals for name in ("ineqlin", "eqlin", "upper")}
    return _outputs(flag, found.x, found.fun, found.nit, **multipliers, lower=found.lower.marginals)


def _is_convex(h: np.ndarray, c: Constraints) -> bool:
    """Whether the curvature is nowhere negative in the directions that the equalities leave."""
    from scipy.linalg import null_space

    def is_positive(matrix: np.ndarray) -> bool:
        try:
            np.linalg.cholesky(matrix + 1e-9 * (np.abs(h).max() or 1) * np.eye(len(matrix)))
        except np.linalg.LinAlgError:
            return False
        return True

    return is_positive(h) or (len(c.a_eq) > 0 and is_positive((z := null_space(c.a_eq)).T @ h @ z))


def _has_descending_ray(h: np.ndarray, f: np.ndarray, c: Constraints) -> bool:
    a_eq = np.vstack([c.a_eq, h])
    lower, upper = -1.0 * np.isinf(c.lower), 1.0 * np.isinf(c.upper)
    cone = Constraints(c.a, np.zeros(len(c.a)), a_eq, np.zeros(len(a_eq)), lower, upper)
    return bool(_solve_lp(f, cone)[0].fun < -1e-7 * np.abs(f).max())


@builtin()
def quadprog(hessian: Value, costs: Value, *args: Value) -> tuple[Value, ...]:
    h = finite(as_square(hessian)).astype(float)
    h, f = (h + h.T) / 2, np.zeros(len(h)) if is_omitted(costs) else finite(as_vector(costs))
    if not h.size:
        return linprog(costs, *args)
    if len(f) != len(h):
        raise MatlabError(f"H is {len(h)} x {len(h)}, but f has {len(f)} elements.")
    c = _constraints(len(f), args)
    if not _is_convex(h, c):
        raise UnsupportedError("the problem is not convex: H must be positive semi-definite.")
    if (found := solve_qp(h, f, c)) is None:
        if _solve_lp(np.zeros(len(f)), c)[1] == _INFEASIBLE:
            return _outputs(_INFEASIBLE)
        if _has_descending_ray(h, f, c):
            return _outputs(_UNBOUNDED)
        raise UnsupportedError("the solver did not converge. Scale the variables to similar sizes.")
    x, z, y, steps = found
    rest = h @ x + f + z @ c.a + y @ c.a_eq  # what the bounds hold back
    lower, upper = rest.clip(0) * np.isclose(x, c.lower), (-rest).clip(0) * np.isclose(x, c.upper)
    return _outputs(1, x, x @ (h @ x / 2 + f), steps, ineqlin=z, eqlin=y, lower=lower, upper=upper)


def _letters(value: Value, count: int, allowed: str) -> np.ndarray:
    letters = np.strings.upper(as_array(value).astype(str).ravel())
    if len(letters) != count or not np.isin(letters, list(allowed)).all():
        raise UnsupportedError(f"needs {count} types, each one of the letters {allowed}.")
    return letters


@builtin()
def glpk(costs: Value, matrix: Value, limits: Value, *args: Value) -> tuple[Value, ...]:
    """The outputs are Octave's: the optimum, its value, an error number, and the dual solution."""
    lower, upper, row_types, variable_types, sense = (*args, *[None] * 5)[:5]
    if is_omitted(lower) or is_omitted(row_types):
        raise UnsupportedError("needs lb and ctype, as versions of glpk differ in their defaults.")
    f = finite(as_vector(costs))
    n, direction = len(f), 1 if is_omitted(sense) else np.sign(as_float(sense, "the sense"))
    a, b = _system(matrix, limits, n)
    kinds = _letters(row_types, len(b), "ULSF")
    equal, signs = kinds == "S", (kinds == "U") * 1.0 - (kinds == "L")
    rows = signs != 0
    bounds = _bounds(lower, n, -np.inf), _bounds(upper, n, np.inf)
    c = Constraints((a * signs[:, None])[rows], (b * signs)[rows], a[equal], b[equal], *bounds)
    is_integer = None if is_omitted(variable_types) else _letters(variable_types, n, "CI") == "I"
    found, flag = _solve_lp(direction * f, c, is_integer)
    if flag != 1:
        return (
            np.full((n, 1), np.nan),
            np.nan,
            10 if flag == _INFEASIBLE else 11,
            regular_struct(status=1),
        )
    if is_integer is not None and is_integer.any():
        x = np.where(is_integer, found.x.round(), found.x)
        return x[:, None], f @ x, 0, regular_struct(status=5)
    duals = np.zeros(len(b))
    duals[rows], duals[equal] = signs[rows] * found.ineqlin.marginals, found.eqlin.marginals
    duals *= direction
    extra = {"lambda": duals[:, None], "redcosts": (f - duals @ a)[:, None], "status": 5}
    return found.x[:, None], f @ found.x, 0, regular_struct(**extra)
