"""Minima and zeros of a script's own functions."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    as_float,
    as_floats,
    as_matrix,
    as_vector,
    is_omitted,
    regular_struct,
)
from prpy.matlab.builtins.solver_options import option, refuse_callbacks
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import builtin, call
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_value, copy, is_handle


def _objective(
    function: Value,
    shape: tuple[int, ...],
    options: Value,
    extra: tuple[Value, ...],
    gradient: bool = False,
) -> Callable[[Any], Any]:
    """A handle or a name, as a function of SciPy's vector."""
    refuse_callbacks(options)
    handle: Value = session.find_function(function) if isinstance(function, str) else function
    if not is_handle(handle):
        raise UnsupportedError("needs a function handle, or the name of a function on the path.")

    def objective(x: Any) -> Any:
        point = as_value(np.array(x, float).reshape(shape, order="F"))
        result = call(handle, point, *map(copy, extra), nargout=1 + gradient)
        value = as_float(result[0] if gradient else result, "the function's value")
        return (value, as_vector(result[1])) if gradient else value

    return objective


def _setting(options: Value, name: str, default: float) -> float:
    return min(as_float(option(options, name, default), name), 1e9)


def _outputs(found: Any, shape: tuple[int, ...], algorithm: str) -> tuple[Value, ...]:
    report = regular_struct(
        iterations=found.nit, funcCount=found.nfev, algorithm=algorithm, message=found.message
    )
    return np.reshape(found.x, shape, order="F"), float(found.fun), int(found.success), report


@builtin()
def fminsearch(
    function: Value, start: Value, options: Value = None, *extra: Value
) -> tuple[Value, ...]:
    from scipy.optimize import minimize

    x = as_floats(start)
    settings = {
        "xatol": _setting(options, "TolX", 1e-4),
        "fatol": _setting(options, "TolFun", 1e-4),
        "maxiter": _setting(options, "MaxIter", 200 * x.size),
        "maxfev": _setting(options, "MaxFunEvals", 200 * x.size),
    }
    objective = _objective(function, x.shape, options, extra)
    found = minimize(objective, x.ravel("F"), method="Nelder-Mead", options=settings)
    return _outputs(found, x.shape, "Nelder-Mead simplex direct search")


@builtin()
def fminbnd(
    function: Value, low: Value, high: Value, options: Value = None, *extra: Value
) -> tuple[Value, ...]:
    from scipy.optimize import minimize_scalar

    bounds = as_float(low, "the lower bound"), as_float(high, "the upper bound")
    if not -math.inf < bounds[0] <= bounds[1] < math.inf:
        raise MatlabError("the bounds must be finite, and the lower one first.")
    limit = min(_setting(options, "MaxFunEvals", 500), _setting(options, "MaxIter", 500) + 1)
    settings = {"xatol": _setting(options, "TolX", 1e-4), "maxiter": limit}
    found = minimize_scalar(
        _objective(function, (), options, extra), bounds=bounds, options=settings
    )
    return _outputs(found, (), "golden section search, parabolic interpolation")


@builtin()
def fminunc(
    function: Value, start: Value, options: Value = None, *extra: Value
) -> tuple[Value, ...]:
    """By BFGS, as MATLAB's default is, with SciPy's line search."""
    from scipy.optimize import minimize

    x = as_floats(start)
    has_gradient = option(options, "GradObj", "off") in ("on", True)
    objective = _objective(function, x.shape, options, extra, has_gradient)
    # An iteration takes MATLAB one evaluation at least, and one more for each finite difference.
    affordable = _setting(options, "MaxFunEvals", 100 * x.size) // (1 + x.size * (not has_gradient))
    settings = {
        "gtol": _setting(options, "TolFun", 1e-6),
        "maxiter": min(_setting(options, "MaxIter", 400), affordable),
    }
    found = minimize(
        objective, x.ravel("F"), method="BFGS", jac=has_gradient or "3-point", options=settings
    )
    point, value, _, report = _outputs(found, x.shape, "quasi-newton")
    flag = {0: 1, 1: 0, 2: 5}.get(found.status, 0)  # 5: the line search finds no further decrease
    return point, value, flag, report, found.jac[:, None]


def _bracket(f: Callable[[float], float], x: float) -> list[float] | None:
    """An interval around x over which f changes sign."""
    step, sign = abs(x) / 50 or 1 / 50, np.sign(f(x))
    ends = [x, x]
    while sign:
        step *= math.sqrt(2)
        for side, direction in enumerate((-1, 1) if x >= 0 else (1, -1)):
            ends[side] = x + direction * step
            if not math.isfinite(ends[side]) or not math.isfinite(value := f(ends[side])):
                return None
            if np.sign(value) != sign:
                return ends
    return ends


@builtin()
def fzero(function: Value, start: Value, options: Value = None, *extra: Value) -> tuple[Value, ...]:
    from scipy.optimize import brentq

    f, given = _objective(function, (), options, extra), as_vector(start).tolist()
    ends = _bracket(f, given[0]) if len(given) == 1 else given
    if ends is None:
        return math.nan, math.nan, -3
    if len(ends) != 2 or not np.sign(f(ends[0])) * np.sign(f(ends[1])) <= 0:
        raise MatlabError("needs a start, or an interval over which the function changes sign.")
    x = brentq(f, *ends, xtol=_setting(options, "TolX", 2**-52), maxiter=2200)
    is_pole = abs(value := f(x)) > max(abs(f(end)) for end in ends)
    return x, value, -5 if is_pole else 1


@builtin()
def lsqnonneg(matrix: Value, target: Value, options: Value = None) -> tuple[Value, ...]:
    from scipy.optimize import nnls

    if not is_omitted(options):
        refuse_callbacks(options)
    c, d = as_matrix(matrix), as_vector(target)
    x = nnls(c, d)[0]
    residual = d - c @ x
    return x[:, None], residual @ residual, residual[:, None], 1
