"""Brackets and braces: ``[a, b; c, d]`` and ``{a, b; c, d}``."""

from collections.abc import Sequence

import numpy as np

from prpy.matlab.runtime.array_assignment import with_fields_of
from prpy.matlab.runtime.calls import builtin, call_method, helper
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import grown
from prpy.matlab.runtime.indexing import string_arrays
from prpy.matlab.runtime.subscripts import folded
from prpy.matlab.runtime.values import (
    DOUBLE,
    OBJECTS,
    REALS,
    String,
    Value,
    as_array,
    as_cell,
    as_int,
    as_value,
    cast,
    class_of,
    copy,
    defined,
    empty,
    is_cell,
    is_double_matrix,
    is_struct,
    owned,
    shape_of,
    size_text,
)

_DOUBLES = frozenset({float, int, np.float64, np.int64})


@builtin(raw=True)
def horzcat(*values: Value) -> Value:
    kinds = set(map(type, values))
    if kinds == {str}:
        return "".join(values)
    if len(values) > 1 and kinds <= _DOUBLES:
        return np.array([values], float)
    return concatenated(values, 1)


@builtin(raw=True)
def vertcat(*values: Value) -> Value:
    return concatenated(values, 0)


@builtin(raw=True)
def cat(dimension: Value, *values: Value) -> Value:
    if (axis := as_int(dimension, "the dimension") - 1) not in range(32):
        raise MatlabError("cat: the dimension must be from 1 to 32.")
    return concatenated(values, axis)


@helper
def block(*rows: Sequence[Value]) -> Value:
    """``[a, b; c, d]``."""
    return vertcat(*(horzcat(*row) for row in rows))


@helper
def cell_of(*rows: Sequence[Value]) -> np.ndarray:
    """``{a, b; c, d}``. A tuple without values, such as varargin, gives ``{}``."""
    filled = [row for row in rows if len(row)]
    if not filled:
        return np.empty((int(len(rows) == 1 and type(rows[0]) is list), 0), object)
    if len({len(row) for row in filled}) > 1:
        raise MatlabError("the rows of a cell must have the same number of elements.")
    cell = np.fromiter((owned(value) for row in filled for value in row), object)
    return cell.reshape(len(filled), -1)


def concatenated(values: Sequence[Value], axis: int) -> Value:
    if not values:
        return empty()
    if axis < 2 and (plain := _of_doubles(values, axis)) is not None:
        return as_value(plain)
    if any(map(is_cell, values)):
        values = [one if is_cell(one) else _as_element(one) for one in values]
    elif any(isinstance(one, (String, *OBJECTS)) or callable(one) for one in values):
        result = _objects_concatenated(values, axis)
        if result is not NotImplemented:
            return result
    arrays = _in_one_class(list(map(as_array, values)))
    result = np.concatenate(_aligned(arrays, axis), axis)
    return as_value(copy(result) if result.dtype.hasobject else result)


def _of_doubles(values: Sequence[Value], axis: int) -> np.ndarray | None:
    """The usual case, quickly: matrices and numbers that fit."""
    arrays = []
    for one in values:
        if type(one) is float or type(one) is int:
            one = np.array(one, float, ndmin=2)
        elif not is_double_matrix(one):
            return None
        arrays.append(one)
    fit = len({one.shape[1 - axis] for one in arrays}) == 1
    return np.concatenate(arrays, axis) if fit and all(one.size for one in arrays) else None


def _as_element(value: Value) -> np.ndarray:
    """What a value is beside a cell. An empty array adds nothing."""
    if not isinstance(defined(value), OBJECTS) and 0 in shape_of(value):
        return np.empty((0, 0), object)
    return as_cell([value])


def _objects_concatenated(values: Sequence[Value], axis: int) -> Value:
    if any(isinstance(one, OBJECTS) for one in values):
        if len(values) == 1:
            return values[0]
        if axis > 1:
            return call_method("cat", axis + 1, *values)
        return call_method(("vertcat", "horzcat")[axis], *values)
    filled = [one for one in values if shape_of(one) != (0, 0) or isinstance(one, str)]
    if len(filled) == 1:
        return filled[0]
    if any(map(callable, values)):
        raise MatlabError("function handles cannot form an array. Use a cell.")
    raise string_arrays()


def _in_one_class(arrays: list[np.ndarray]) -> list[np.ndarray]:
    dtypes = list(dict.fromkeys(array.dtype for array in arrays))
    if len(dtypes) == 1:
        return arrays
    if structs := list(filter(is_struct, arrays)):
        if others := [one for one in arrays if one.size and not is_struct(one)]:
            raise MatlabError(f"a struct cannot be concatenated with a {class_of(others[0])}.")
        structs = [one for one in structs if one.size or one.dtype.names] or structs
        return [with_fields_of(structs[0], one) for one in structs]
    # Characters go before the first class of integers, that before single, and that before double.
    ranked = [one for one in dtypes if one.kind == "U"] + [
        one for one in dtypes if one.kind in "iu"
    ]
    dtype = (
        ranked[0] if ranked else np.float32 if any(one.char in "fF" for one in dtypes) else float
    )
    return [cast(array, dtype) for array in arrays]


def _aligned(arrays: list[np.ndarray], axis: int) -> list[np.ndarray]:
    """The arrays with equally many dimensions, and without the empty ones that do not fit."""
    ndim = max(axis + 1, *(array.ndim for array in arrays))
    choices = (
        lambda array: array.shape != (0, 0),
        lambda array: array.shape not in ((0, 0), (1, 0), (0, 1)),
        lambda array: array.size > 0,
    )
    for number, is_kept in enumerate(choices):
        kept = [array.reshape(folded(array.shape, ndim)) for array in arrays if is_kept(array)]
        shapes = {array.shape[:axis] + array.shape[axis + 1 :]: array.shape for array in kept}
        if len(shapes) == 1:
            return kept
        if not kept and number == 0:
            return [array.reshape(folded(array.shape, ndim)) for array in arrays]
        if not kept:
            return [np.empty((0, 0) + (1,) * (ndim - 2), arrays[0].dtype)]
    first, second, *_ = map(size_text, shapes.values())
    raise MatlabError(
        f"arrays of {first} and {second} cannot be concatenated along dimension {axis + 1}.",
        "MATLAB:catenate:dimensionMismatch",
    )


@helper
def append_columns(x: Value, *values: Value) -> Value:
    """``x = [x, v]``. As after ``y = x``, the result may share the elements of x."""
    return _appended(x, values, 1)


@helper
def append_rows(x: Value, *values: Value) -> Value:
    """``x = [x; v]``. As after ``y = x``, the result may share the elements of x."""
    return _appended(x, values, 0)


def _appended(x: Value, values: Sequence[Value], axis: int) -> Value:
    if type(x) is np.ndarray and x.ndim == 2 and x.size > 1:
        x = as_array(x)
        for count, value in enumerate(values):
            rows, columns = x.shape
            if type(value) in REALS and x.dtype is DOUBLE and x.shape[1 - axis] == 1:
                x = grown(x, (1, columns + 1) if axis else (rows + 1, 1))
                x[-1, -1] = value
                continue
            if (new := _fitting(x, value, axis)) is None:
                return concatenated([x, *values[count:]], axis)
            if not new.size:
                continue
            if axis:
                x = grown(x, (rows, columns + new.shape[1]))
                x[:, columns:] = new
            else:
                x = grown(x, (rows + len(new), columns))
                x[rows:] = new
        return x
    return (vertcat, horzcat)[axis](x, *values)


def _fitting(x: np.ndarray, value: Value, axis: int) -> np.ndarray | None:
    """The value as an array that can be added to x as it is."""
    if x.dtype.kind == "O":
        new = value if is_cell(value) else _as_element(value)
    elif isinstance(value, (String, *OBJECTS)) or callable(value):
        return None
    else:
        new = as_array(value)
    if new.dtype != x.dtype:
        if x.dtype.kind not in "fc" or new.dtype.char not in "d?":
            return None
        new = cast(new, x.dtype)
    if new.shape != (0, 0) and (new.ndim != 2 or new.shape[1 - axis] != x.shape[1 - axis]):
        return None
    return copy(new) if new.dtype.hasobject else new
