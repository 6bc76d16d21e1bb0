"""Densities, distribution functions and their inverses, and t-tests."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    aligned,
    along,
    as_float,
    as_floats,
    as_matrix,
    choice,
    common_floats,
    is_omitted,
    named_options,
    regular_struct,
    split_flags,
)
from prpy.matlab.builtins.random_numbers import as_covariance
from prpy.matlab.builtins.statistics import var
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value

# MATLAB's prefix: SciPy's name, the defaults (None where there is none), and SciPy's arguments.
_FAMILIES: dict[str, tuple[str, tuple[Any, ...], Callable[..., Any] | None]] = {
    "norm": ("norm", (0, 1), None),
    "chi2": ("chi2", (None,), None),
    "t": ("t", (None,), None),
    "f": ("f", (None, None), None),
    "beta": ("beta", (None, None), None),
    "gam": ("gamma", (None, 1), lambda shape, scale: (shape, 0, scale)),
    "exp": ("expon", (1,), lambda mean: (0, mean)),
    "unif": ("uniform", (0, 1), lambda low, high: (low, high - low)),
    "logn": ("lognorm", (0, 1), lambda mu, sigma: (sigma, 0, np.exp(mu))),
    "bino": ("binom", (None, None), None),
    "poiss": ("poisson", (None,), None),
}


def _declare(prefix: str, suffix: str, method: str) -> None:
    family, defaults, arguments = _FAMILIES[prefix]
    is_discrete = prefix in ("bino", "poiss")

    @builtin(prefix + suffix)
    def function(x: Value, *args: Value) -> Value:
        given, flags = split_flags(args, len(defaults), *["upper"] * (suffix == "cdf"))
        values = [
            default if one is None else one for one, default in zip(given, defaults, strict=True)
        ]
        if any(one is None for one in values):
            raise MatlabError("needs the parameters of the distribution.")
        (at, *parameters), dtype = common_floats(x, *values)
        if prefix + suffix == "normpdf":  # it stands in loops, where SciPy's checks are slow
            mean, sd = parameters
            density = np.exp(-0.5 * ((at - mean) / sd) ** 2) / (math.sqrt(2 * math.pi) * sd)
            return np.where(sd > 0, density, np.nan)
        from scipy import stats

        name = "sf" if flags else "pmf" if is_discrete and method == "pdf" else method
        parameters = arguments(*parameters) if arguments else parameters
        result = getattr(getattr(stats, family), name)(at, *parameters).astype(dtype)
        if prefix + suffix == "normcdf":  # with no spread it is a step
            result = np.where(parameters[1] == 0, (at >= parameters[0]) != bool(flags), result)
        return np.maximum(result, 0) if is_discrete else result


for _prefix in _FAMILIES:
    for _suffix, _method in (("pdf", "pdf"), ("cdf", "cdf"), ("inv", "ppf")):
        _declare(_prefix, _suffix, _method)


@builtin()
def mvnpdf(x: Value, mean: Value = None, covariance: Value = None) -> Value:
    points = as_matrix(x)
    mu = np.zeros((1, 1)) if is_omitted(mean) else as_matrix(mean)
    d = (
        max(points.shape[1], mu.shape[1])
        if is_omitted(covariance)
        else as_matrix(covariance).shape[1]
    )
    points, mu = (one.T if one.shape == (d, 1) else one for one in (points, mu))
    deviations = np.subtract(*aligned(points, mu))
    if points.shape[1] != d:
        raise MatlabError(f"the points must have {d} columns, not {points.shape[1]}.")
    try:
        factor = np.linalg.cholesky(
            np.eye(d) if is_omitted(covariance) else as_covariance(covariance, d)
        )
    except np.linalg.LinAlgError:
        raise MatlabError("the covariance must be positive definite.") from None
    squares = (np.linalg.solve(factor, deviations.T) ** 2).sum(axis=0)
    constant = np.log(factor.diagonal()).sum() + d / 2 * math.log(2 * math.pi)
    return np.exp(-squares / 2 - constant)[:, None]


def _test_options(args: tuple[Value, ...], **defaults: Value) -> dict[str, Value]:
    """They may also be given in order, as older releases took them."""
    defaults = {"alpha": 0.05, "tail": "both", **defaults, "dim": None}
    if not args or isinstance(args[0], str):
        return named_options(args, **defaults)
    return defaults | {
        name: one for name, one in zip(defaults, args, strict=False) if not is_omitted(one)
    }


def _moments(sample: np.ndarray, dim: Value) -> tuple[Any, Any, Any, int]:
    array, axis = along(sample, dim)
    variance, mean = var(array, 0, axis + 1, "omitnan")
    return (~np.isnan(array)).sum(axis, keepdims=True), mean, variance, axis


def _t_test(estimate: Any, null: Any, error: Any, df: Any, sd: Any, axis: int, options: Any) -> Any:
    from scipy.special import stdtr, stdtrit

    alpha, t = as_float(options["alpha"], "alpha"), (estimate - null) / error
    tail = choice(options["tail"], "both", "right", "left")
    p = {"both": 2 * stdtr(df, -np.abs(t)), "right": stdtr(df, -t), "left": stdtr(df, t)}[tail]
    margin = error * stdtrit(df, 1 - (alpha / 2 if tail == "both" else alpha))
    low = estimate - (np.inf if tail == "left" else margin)
    high = estimate + (np.inf if tail == "right" else margin)
    rejected = np.where(np.isnan(p), np.nan, p <= alpha)
    return rejected, p, np.concatenate([low, high], axis), regular_struct(tstat=t, df=df, sd=sd)


@builtin()
def ttest(x: Value, other: Value = 0, *args: Value) -> tuple[Value, ...]:
    if isinstance(other, str):
        other, args = 0, (other, *args)
    options, sample, null = (
        _test_options(args),
        as_floats(x),
        as_floats(0 if is_omitted(other) else other),
    )
    if null.size > 1:
        if null.shape != sample.shape:
            raise MatlabError("paired samples must have the same size.")
        sample, null = sample - null, np.zeros(1)
    n, mean, variance, axis = _moments(sample, options["dim"])
    return _t_test(mean, null, np.sqrt(variance / n), n - 1, np.sqrt(variance), axis, options)


@builtin()
def ttest2(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    options = _test_options(args, vartype="equal")
    n, mean, v, axis = _moments(as_floats(x), options["dim"])
    m, other_mean, w, _ = _moments(as_floats(y), options["dim"])
    if choice(options["vartype"], "equal", "unequal") == "equal":
        df = n + m - 2
        sd = np.sqrt(((n - 1) * v + (m - 1) * w) / df)
        error = sd * np.sqrt(1 / n + 1 / m)
    else:  # Welch and Satterthwaite
        error, sd = np.sqrt(v / n + w / m), np.sqrt(np.concatenate([v, w], axis))
        df = error**4 / ((v / n) ** 2 / (n - 1) + (w / m) ** 2 / (m - 1))
    return _t_test(mean - other_mean, 0, error, df, sd, axis, options)
