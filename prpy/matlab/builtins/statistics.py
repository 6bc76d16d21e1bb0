"""Spread, order statistics and moments."""

from typing import Any

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    as_floats,
    as_vector,
    is_omitted,
    is_vector,
    padded,
    split_flags,
    to_reduce,
)
from prpy.matlab.builtins.reductions import NAN_FLAGS
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, as_int, as_numbers, cast


def _sum(array: np.ndarray, axis: int, where: Any = True) -> np.ndarray:
    return array.sum(axis, keepdims=True, where=where)


def _lying_along(vector: np.ndarray, axis: int, ndim: int) -> np.ndarray:
    return padded(vector.reshape((1,) * axis + (-1,)), ndim)


@builtin()
def var(x: Value, *args: Value) -> tuple[Value, ...]:
    (weight, dim), flags = split_flags(args, 2, *NAN_FLAGS)
    array, axis = to_reduce(as_floats(x), dim)
    weights = np.zeros(1) if is_omitted(weight) else as_vector(weight)
    lost = 0  # degrees of freedom
    if weights.size == 1 and weights[0] in (0, 1):
        lost, weights = 1 - int(weights[0]), np.ones(array.shape[axis])
    if len(weights) != array.shape[axis] or (weights < 0).any():
        raise MatlabError(
            "the weight must be 0, 1 or one for each element. Third is the dimension."
        )
    w = _lying_along(weights.astype(array.real.dtype), axis, array.ndim)
    present = ~np.isnan(array) if "omitnan" in flags else True
    total = _sum(w if present is True else w * present, axis)
    mean = _sum(w * array, axis, present) / total
    squares = _sum(w * np.abs(array - mean) ** 2, axis, present)
    return squares / np.where(total > 1, total - lost, total), mean


@builtin()
def std(x: Value, *args: Value) -> tuple[Value, ...]:
    variance, mean = var(x, *args)
    return np.sqrt(variance), mean


@builtin()
def nanvar(x: Value, *args: Value) -> Value:
    return var(x, *args, "omitnan")[0]


@builtin()
def nanstd(x: Value, *args: Value) -> Value:
    return std(x, *args, "omitnan")[0]


@builtin()
def zscore(x: Value, flag: Value = 0, dim: Value = None) -> tuple[Value, ...]:
    array = as_floats(x)
    if isinstance(dim, np.ndarray) and dim.size:
        raise UnsupportedError("takes one dimension, or 'all'.")
    deviation, mean = std(array, flag, None if is_omitted(dim) else dim)
    return (array - mean) / np.where(deviation == 0, 1, deviation), mean, deviation


def as_real(x: Value) -> np.ndarray:
    if (array := as_numbers(x)).dtype.kind == "c":
        raise UnsupportedError("takes only real numbers.")
    return array


def _quantiles(array: np.ndarray, axis: int, fractions: np.ndarray) -> np.ndarray:
    """The k-th of n values is at (k - 0.5) / n, with straight lines between. NaN is left out."""
    if not ((fractions >= 0) & (fractions <= 1)).all():
        raise MatlabError("a quantile must be from 0 to 1, and a percentile from 0 to 100.")
    last = np.maximum(_sum(~np.isnan(array), axis) - 1, 0)
    position = (_lying_along(fractions, axis, array.ndim) * (last + 1) - 0.5).clip(0, last)
    if not array.shape[axis]:
        return position * np.nan
    ordered = np.sort(array, axis) * 1.0
    low, high = (
        np.take_along_axis(ordered, f(position).astype(int), axis) for f in (np.floor, np.ceil)
    )
    part = (position % 1).astype(ordered.dtype)
    return np.where(low == high, low, (1 - part) * low + part * high)


@builtin()
def median(x: Value, *args: Value) -> Value:
    (dim,), flags = split_flags(args, 1, *NAN_FLAGS)
    array, axis = to_reduce(as_real(x), dim)
    middle = _quantiles(array, axis, np.array([0.5]))
    if "omitnan" not in flags:
        middle[np.isnan(array).any(axis, keepdims=True)] = np.nan
    return cast(middle, as_array(x).dtype if array.size else array.dtype)


@builtin()
def nanmedian(x: Value, *args: Value) -> Value:
    return median(x, *args, "omitnan")


def _quantiles_as_asked(x: Value, fractions: np.ndarray, dim: Value) -> np.ndarray:
    given = as_real(x)
    result = cast(_quantiles(*to_reduce(given, dim), fractions.ravel("F")), given.dtype)
    is_one_sample = dim is None and (is_vector(given) or given.shape == (0, 0))
    return result.reshape(fractions.shape) if is_one_sample else result


@builtin()
def prctile(x: Value, percentages: Value, dim: Value = None) -> Value:
    return _quantiles_as_asked(x, as_numbers(percentages) / 100, dim)


@builtin()
def quantile(x: Value, fractions: Value, dim: Value = None) -> Value:
    p = as_numbers(fractions)
    if p.size == 1 and p.item() > 1:  # so many, evenly spaced
        n = as_int(p, "the number of quantiles")
        p = np.arange(1, n + 1)[None] / (n + 1)
    return _quantiles_as_asked(x, p, dim)


@builtin()
def iqr(x: Value, dim: Value = None) -> Value:
    return prctile(x, 75, dim) - prctile(x, 25, dim)


@builtin()
def mode(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    if nargout > 2:
        raise UnsupportedError("gives the smallest mode and its count, not all the modes.")
    array, axis = to_reduce(as_real(x), dim)
    if not array.shape[axis]:
        return _sum(array, axis) * np.nan, _sum(array * 1.0, axis)
    ordered = np.sort(array, axis)
    places = _lying_along(np.arange(array.shape[axis]), axis, array.ndim)
    starts = np.maximum.accumulate(places * (ordered != np.roll(ordered, 1, axis)), axis)
    counts = (places - starts + 1) * ~np.isnan(ordered)
    commonest = np.take_along_axis(ordered, counts.argmax(axis, keepdims=True), axis)
    return cast(commonest, as_array(x).dtype), counts.max(axis, keepdims=True)


def _mean_of_present(array: np.ndarray, axis: int) -> np.ndarray:
    present = ~np.isnan(array)
    return _sum(array, axis, present) / _sum(present, axis).astype(array.dtype)


@builtin()
def mad(x: Value, flag: Value = 0, dim: Value = None) -> Value:
    array, axis = to_reduce(as_floats(x), dim)
    if not is_omitted(flag) and as_int(flag, "the flag"):
        return nanmedian(np.abs(array - nanmedian(array, axis + 1)), axis + 1)
    return _mean_of_present(np.abs(array - _mean_of_present(array, axis)), axis)


def _standardised_moment(order: int, x: Value, flag: Value, dim: Value) -> tuple[Any, Any]:
    """The moment, and the numbers of values if it is to be corrected for bias."""
    array, axis = to_reduce(as_floats(x), dim)
    centred = array - _mean_of_present(array, axis)
    moment = _mean_of_present(centred**order, axis) / _mean_of_present(centred**2, axis) ** (
        order / 2
    )
    if is_omitted(flag) or as_int(flag, "the flag"):
        return moment, None
    n = _sum(~np.isnan(array), axis)
    return moment, np.where(n < order, np.nan, n)


@builtin()
def skewness(x: Value, flag: Value = 1, dim: Value = None) -> Value:
    s, n = _standardised_moment(3, x, flag, dim)
    return s if n is None else s * np.sqrt(n * (n - 1)) / (n - 2)


@builtin()
def kurtosis(x: Value, flag: Value = 1, dim: Value = None) -> Value:
    k, n = _standardised_moment(4, x, flag, dim)
    return k if n is None else 3 + ((n + 1) * k - 3 * (n - 1)) * (n - 1) / ((n - 2) * (n - 3))


@builtin()
def geomean(x: Value, dim: Value = None) -> Value:
    array, axis = to_reduce(as_floats(x), dim)
    if (array < 0).any():
        raise MatlabError("the numbers must not be negative.")
    return np.exp(_sum(np.log(array), axis) / array.shape[axis])


@builtin()
def harmmean(x: Value, dim: Value = None) -> Value:
    array, axis = to_reduce(as_floats(x), dim)
    return array.shape[axis] / _sum(1 / array, axis)
