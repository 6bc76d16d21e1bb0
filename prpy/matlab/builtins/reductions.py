"""Sums, products, extremes and differences along a dimension."""

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.matlab.builtins.casting import common_dtype
from prpy.matlab.builtins.numeric_arguments import (
    aligned,
    along,
    column,
    is_omitted,
    is_plain_vector,
    shortcut,
    split_flags,
    to_reduce,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.operators import directly
from prpy.matlab.runtime.values import (
    Value,
    as_array,
    as_int,
    as_numbers,
    cast,
    is_double_matrix,
)

NAN_FLAGS = ("omitnan", "includenan")
_CLASS_FLAGS = ("default", "double", "native")


def _numbers_or_logicals(x: Value) -> np.ndarray:
    array = as_array(x)
    return array if array.dtype == bool else as_numbers(array)


def _declare_total(name: str, ufunc: np.ufunc, *fixed: str, averaged: bool = False) -> None:
    @builtin(name)
    def total(x: Value, *args: Value) -> Value:
        (dim,), flags = split_flags((*args, *fixed), 1, *NAN_FLAGS, *_CLASS_FLAGS)
        array, axis = to_reduce(_numbers_or_logicals(x), dim)
        in_doubles = array.dtype.kind in "biu" or "double" in flags
        dtype = np.result_type(array, float) if in_doubles else array.dtype
        present: Any = ~np.isnan(array) if "omitnan" in flags else True
        result = ufunc.reduce(array, axis, dtype, keepdims=True, where=present)
        if averaged:
            result /= array.shape[axis] if present is True else present.sum(axis, keepdims=True)
        keeps_class = "native" in flags and not (averaged and array.dtype == bool)
        return cast(result, array.dtype) if keeps_class else result


def _quick_sum(x: Value, dim: Value = None) -> Value:
    if not is_double_matrix(x) or not x.size:
        return None
    if dim is not None and (type(dim) is not int or dim not in (1, 2)):
        return None
    return directly(_summed, x, dim - 1 if dim else int(len(x) == 1))


def _summed(x: np.ndarray, axis: int) -> np.ndarray:
    return np.add.reduce(x, axis, keepdims=True)


_declare_total("sum", np.add)
shortcut("sum", _quick_sum)
shortcut("sum", lambda x: float(np.count_nonzero(x)) if is_plain_vector(x, "?") else None)
_declare_total("prod", np.multiply)
_declare_total("mean", np.add, averaged=True)
_declare_total("nansum", np.add, "omitnan")
_declare_total("nanmean", np.add, "omitnan", averaged=True)


@builtin()
def any_(x: Value, dim: Value = None) -> Value:
    array, axis = to_reduce(_numbers_or_logicals(x), dim)
    if array.dtype.kind in "fc":
        array = np.abs(array) > 0  # NaN is left out
    return array.any(axis, keepdims=True)


@builtin()
def all_(x: Value, dim: Value = None) -> Value:
    array, axis = to_reduce(_numbers_or_logicals(x), dim)
    return array.all(axis, keepdims=True)


shortcut("any", lambda x: bool(np.count_nonzero(x)) if is_plain_vector(x, "?") else None)
shortcut("all", lambda x: bool(np.count_nonzero(x) == x.size) if is_plain_vector(x, "?") else None)


@builtin()
def nnz(x: Value) -> int:
    return int(np.count_nonzero(_numbers_or_logicals(x)))


def _declare_cumulative(name: str, ufunc: np.ufunc, skipping_nan: Callable[..., Any]) -> None:
    omits_by_default = ufunc.identity is None

    @builtin(name)
    def cumulative(x: Value, *args: Value) -> Value:
        (dim,), flags = split_flags(args, 1, *NAN_FLAGS, "forward", "reverse")
        array, axis = along(_numbers_or_logicals(x) if omits_by_default else as_numbers(x), dim)
        if omits_by_default and array.dtype.kind == "c":
            raise UnsupportedError("takes only real numbers.")
        omits = "omitnan" in flags or (omits_by_default and "includenan" not in flags)
        accumulate = skipping_nan if omits else ufunc.accumulate
        backwards = (axis,) if "reverse" in flags else ()
        numbers = np.flip(array * 1.0, backwards)
        return cast(np.flip(accumulate(numbers, axis), backwards), array.dtype)


_declare_cumulative("cumsum", np.add, np.nancumsum)
_declare_cumulative("cumprod", np.multiply, np.nancumprod)
_declare_cumulative("cummax", np.maximum, np.fmax.accumulate)
_declare_cumulative("cummin", np.minimum, np.fmin.accumulate)


@builtin()
def diff(x: Value, order: Value = None, dim: Value = None) -> Value:
    array = as_numbers(x)
    if (times := 1 if is_omitted(order) else as_int(order, "the order")) < 1:
        raise MatlabError("the order must be 1 or more.")
    for _ in range(min(times, sum(array.shape))):
        if dim is None and array.size == 1:
            return np.empty((0, 0), array.dtype)
        array, axis = along(array, dim)
        array = cast(np.diff(array * 1.0, axis=axis), array.dtype)
    return array


def _extreme_of_two(pick: np.ufunc, first: Value, second: Value) -> np.ndarray:
    a, b = aligned(_numbers_or_logicals(first), _numbers_or_logicals(second))
    if "c" in (a.dtype.kind, b.dtype.kind):
        result = np.where(pick(np.abs(a), np.abs(b)) == np.abs(a), a, b)
    else:
        result = pick(a, b)
    return result if result.dtype == bool else cast(result, common_dtype(a, b))


def _extreme_along(pick: np.ufunc, x: Value, dim: Value, nargout: int) -> Value:
    array = _numbers_or_logicals(x)
    if not array.size and (dim is None or isinstance(dim, str)):
        array, axis = along(array) if dim is None else (np.empty((0, 0), array.dtype), 0)
    else:
        array, axis = to_reduce(array, dim)
    if not array.shape[axis]:
        return array, np.empty(array.shape)
    is_complex = array.dtype.kind == "c"
    keys = np.abs(array) if is_complex else array
    best = pick.reduce(keys, axis, keepdims=True)
    if nargout <= 1 and not is_complex:
        return best
    if isinstance(dim, np.ndarray):
        raise UnsupportedError("gives no index over several dimensions.")
    is_best = (keys == best) | (np.isnan(keys) & np.isnan(best))
    if is_complex:  # equal magnitudes go by their angle
        angles = np.where(is_best, np.angle(array), np.nan)
        fpick = np.fmax if pick in (np.fmax, np.maximum) else np.fmin
        is_best &= (angles == fpick.reduce(angles, axis, keepdims=True)) | np.isnan(keys)
    index = is_best.argmax(axis, keepdims=True)
    return np.take_along_axis(array, index, axis), index + 1


def _declare_extreme(name: str, omitting: np.ufunc, including: np.ufunc, quick: Any) -> None:
    @builtin(name, f"nan{name}")
    def extreme(x: Value, *args: Value, nargout: int = 1) -> Value:
        (other, dim), flags = split_flags(args, 2, *NAN_FLAGS)
        pick = including if "includenan" in flags else omitting
        if other is None or (is_omitted(other) and (dim is not None or flags)):
            return _extreme_along(pick, x, dim, nargout)
        if dim is not None:
            raise MatlabError(f"takes a second array or a dimension: {name}(x, [], dim).")
        return _extreme_of_two(pick, x, other)

    def of_vector(x: Value, other: Value = None) -> tuple[float, float] | None:
        if other is not None or not is_plain_vector(x):
            return None
        best = x.item(at := int(x.argmax() if quick is max else x.argmin()))
        return (best, at + 1.0) if best == best else None  # NumPy does not leave NaN out

    plain = (float, int)
    shortcut(
        name, lambda a, b: quick(a, b) if type(a) in plain and type(b) in plain and a == a else None
    )
    shortcut(name, of_vector, outputs=2)


_declare_extreme("max", np.fmax, np.maximum, max)
_declare_extreme("min", np.fmin, np.minimum, min)


@builtin()
def range_(x: Value, dim: Value = None) -> Value:
    array = as_numbers(x)
    highest, lowest = (_extreme_along(pick, array * 1.0, dim, 2)[0] for pick in (np.fmax, np.fmin))
    return cast(highest - lowest, array.dtype)


@builtin()
def nonzeros(x: Value) -> Value:
    values = column(_numbers_or_logicals(x))
    return values[values != 0][:, None]
