"""The elementwise operators, with MATLAB's classes and implicit expansion."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.matlab.runtime.calls import BUILTINS, Function, builtin, call_method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.indexing import string_arrays
from prpy.matlab.runtime.subscripts import folded
from prpy.matlab.runtime.values import (
    DOUBLE,
    OBJECTS,
    REALS,
    String,
    Value,
    as_array,
    as_numbers,
    as_value,
    cast,
    class_of,
    copy,
    is_cell,
    is_double_matrix,
    size_text,
)

Operation = Callable[[Any, Any], Any]


def expanded(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays that NumPy broadcasts as MATLAB would."""
    if a.shape == b.shape or (1, 1) in (a.shape, b.shape):
        return a, b
    ndim = max(a.ndim, b.ndim)
    a, b = a.reshape(folded(a.shape, ndim)), b.reshape(folded(b.shape, ndim))
    if any(m != n and 1 not in (m, n) for m, n in zip(a.shape, b.shape, strict=True)):
        raise MatlabError(
            f"arrays of {size_text(a.shape)} and {size_text(b.shape)} have incompatible sizes.",
            "MATLAB:sizeDimensionsMustMatch",
        )
    if a.size and b.size:
        check_size(tuple(map(max, a.shape, b.shape)), 1)
    return a, b


@np.errstate(all="ignore")
def in_common_class(operation: Operation, a: np.ndarray, b: np.ndarray) -> Value:
    """Arithmetic on two arrays of numbers. Integers go before single, and that before double."""
    if a.dtype.char in "dD" and b.dtype.char in "dD":
        return as_value(operation(a, b))
    integers = {one.dtype for one in (a, b) if one.dtype.kind in "iu"}
    if len(integers) > 1:
        raise MatlabError(f"{a.dtype} and {b.dtype} cannot be combined. Convert one of them.")
    if integers:
        return as_value(cast(operation(cast(a, float), cast(b, float)), *integers))
    return as_value(operation(cast(a, np.float32), cast(b, np.float32)))


def _are_plain(a: Value, b: Value) -> bool:
    """Whether one is a matrix of real doubles, and the other is of its size or a number."""
    if type(a) is not np.ndarray:
        a, b = b, a
    if not is_double_matrix(a):
        return False
    return type(b) in REALS or (is_double_matrix(b) and b.shape == a.shape)


@np.errstate(all="ignore")
def directly(operation: Operation, a: Value, b: Value) -> Value:
    """For real doubles that NumPy can take as they are."""
    result = operation(a, b)
    return result if result.size != 1 and result.dtype is DOUBLE else as_value(result)


def _arithmetic(operation: Operation, a: Value, b: Value) -> Value:
    return in_common_class(operation, *expanded(as_numbers(a), as_numbers(b)))


@np.errstate(all="ignore")
def _comparison(operation: Operation, a: Value, b: Value) -> Value:
    a, b = expanded(as_numbers(a), as_numbers(b))
    if (a.dtype.char + b.dtype.char).lower() in ("fd", "df"):
        a, b = cast(a, np.float32), cast(b, np.float32)
    if operation not in (operator.eq, operator.ne):
        a, b = a.real, b.real
    return as_value(operation(a, b))


def _logic(operation: Operation, a: Value, b: Value) -> Value:
    return as_value(operation(*expanded(truths(a), truths(b))))


def truths(value: Value) -> np.ndarray:
    """Which elements are not zero."""
    array = as_array(value)
    return array != 0 if array.dtype.kind == "c" else cast(array, bool)


def _with_string(name: str, operation: Operation, a: Value, b: Value) -> Value:
    if name == "plus":
        return String(_as_string(a) + _as_string(b))
    if name in _COMPARISONS and isinstance(a, str) and isinstance(b, str):
        return operation(a, b)
    if is_cell(a) or is_cell(b):
        raise string_arrays()
    raise MatlabError(f"{name} is not defined for a {class_of(a)} and a {class_of(b)}.")


def _as_string(value: Value) -> str:
    value = as_value(value)
    if isinstance(value, str):
        return value
    if isinstance(value, np.ndarray):
        raise string_arrays()
    return str(value).lower() if type(value) is bool else BUILTINS["num2str"](value)


def _declare(name: str, scalar: Operation, general: Function, operation: Operation) -> Function:
    def binary(a: Value, b: Value) -> Value:
        if type(a) in REALS and type(b) in REALS:
            try:
                result = scalar(float(a), float(b))
                if type(result) is not complex:
                    return result
            except ArithmeticError:
                pass  # Python refuses what IEEE arithmetic gives an answer to
        elif general is not _logic and _are_plain(a, b):
            return directly(operation, a, b)
        elif isinstance(a, OBJECTS) or isinstance(b, OBJECTS):
            if (result := call_method(name, a, b)) is not NotImplemented:
                return result
        elif type(a) is String or type(b) is String:
            return _with_string(name, operation, a, b)
        return general(operation, a, b)

    binary.__name__ = binary.__qualname__ = name
    return builtin(name, raw=True)(binary)


def _power(base: Any, exponent: Any) -> np.ndarray:
    result = base**exponent
    is_whole = type(exponent) in REALS and exponent % 1 == 0
    if is_whole or result.dtype.kind == "c" or not np.isnan(result).any():
        return result
    is_complex = (base < 0) & (np.abs(exponent - np.round(exponent)) > 0)
    return np.where(is_complex, (base + 0j) ** exponent, result) if is_complex.any() else result


def _left_division(a: Any, b: Any) -> Any:
    return b / a


def _on_truths(operation: Operation) -> Operation:
    def scalar(a: float, b: float) -> bool:
        if a != a or b != b:
            raise ArithmeticError
        return operation(a != 0, b != 0)

    return scalar


_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
plus = _declare("plus", operator.add, _arithmetic, operator.add)
minus = _declare("minus", operator.sub, _arithmetic, operator.sub)
times = _declare("times", operator.mul, _arithmetic, operator.mul)
rdivide = _declare("rdivide", operator.truediv, _arithmetic, operator.truediv)
ldivide = _declare("ldivide", _left_division, _arithmetic, _left_division)
power = _declare("power", operator.pow, _arithmetic, _power)
eq, ne, lt, le, gt, ge = (
    _declare(name, getattr(operator, name), _comparison, getattr(operator, name))
    for name in _COMPARISONS
)
and_, or_, xor = (
    _declare(name, _on_truths(operation), _logic, operation)
    for name, operation in (("and", operator.and_), ("or", operator.or_), ("xor", operator.xor))
)


def _declare_unary(name: str, general: Callable[[Value], Value]) -> Function:
    def unary(a: Value) -> Value:
        if isinstance(a, OBJECTS) and (result := call_method(name, a)) is not NotImplemented:
            return result
        return general(a)

    unary.__name__ = unary.__qualname__ = name
    return builtin(name, raw=True)(unary)


def _negated(a: Value) -> Value:
    if type(a) is np.ndarray and a.dtype is DOUBLE:
        return as_value(-a)
    return -float(a) if type(a) in REALS else _arithmetic(lambda x, _: -x, a, 0)


def _as_number(a: Value) -> Value:
    return float(a) if type(a) in REALS else as_value(as_numbers(a).copy("K"))


def _inverted(a: Value) -> Value:
    return not a if type(a) in REALS and a == a else as_value(~truths(a))


def _transposed(a: Value) -> Value:
    if type(a) in REALS or isinstance(a, String) or callable(a):
        return a
    if (array := as_array(a)).ndim > 2:
        raise MatlabError(f"an array of {size_text(array.shape)} has no transpose. Use permute.")
    return as_value(copy(array.T))


def _conjugate_transposed(a: Value) -> Value:
    if is_double_matrix(a):
        return as_value(a.T.copy("K"))
    a = _transposed(a)
    is_complex = isinstance(a, complex | np.ndarray | np.complex64) and np.iscomplexobj(a)
    return a.conjugate() if is_complex else a


uminus = _declare_unary("uminus", _negated)
uplus = _declare_unary("uplus", _as_number)
not_ = _declare_unary("not", _inverted)
transpose = _declare_unary("transpose", _transposed)
ctranspose = _declare_unary("ctranspose", _conjugate_transposed)
