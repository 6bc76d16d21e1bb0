"""Reading parts of a value: ``x(i)``, ``c{i}`` and ``s.f``."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.errors import counted
from prpy.matlab.runtime.calls import METHODS, call, call_method, function_name, helper
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.subscripts import (
    block_key,
    existing,
    folded,
    is_colon,
    is_vector,
    linear_key,
    oriented,
    scalar_key,
    slices,
)
from prpy.matlab.runtime.values import (
    DOUBLE,
    OBJECTS,
    String,
    Struct,
    Value,
    as_array,
    as_text,
    as_value,
    class_of,
    copy,
    is_cell,
    is_struct,
    shape_of,
)


@helper
def index(x: Value, *subscripts: Value, nargout: int = 1) -> Any:
    """``x(i, j)``, which calls x if it is a function handle."""
    if type(x) is np.ndarray and nargout <= 1:
        if x.dtype is DOUBLE or x.dtype.kind == "b":
            if key := scalar_key(x.shape, subscripts):
                return x.item(key)
            if len(subscripts) == 1 and _is_mask(subscripts[0], x):
                found = x.T[subscripts[0].T]
                return as_value(found[None] if len(x) == 1 else found[:, None])
            block = slices(x.shape, subscripts)
            part = x[block] if block else selected(x, subscripts)
            return as_value(part.copy("K") if block or np.may_share_memory(part, x) else part)
    elif isinstance(x, OBJECTS):
        return call_method("index", x, *map(as_value, subscripts), nargout=nargout)
    elif callable(x):
        result = call(x, *map(as_value, subscripts), nargout=nargout)
        if result is None and nargout:
            raise MatlabError(f"{function_name(x)} is asked for an output, but gives none.")
        # A handle may return its argument, or a value that it has captured.
        return tuple(map(copy, result)) if type(result) is tuple else copy(result)
    elif nargout > 1:
        raise MatlabError(f"indexing gives one value, not {nargout}.")
    part = element(x, *subscripts)
    if type(part) is np.ndarray and not part.dtype.hasobject:
        is_new = type(x) is np.ndarray and not np.may_share_memory(part, x)
        return part if is_new else part.copy("K")
    return copy(part)


def _is_mask(value: Value, x: np.ndarray) -> bool:
    """Whether it is logical, and of the size of this matrix of several elements."""
    is_logical = type(value) is np.ndarray and value.dtype.kind == "b"
    return is_logical and value.shape == x.shape and x.ndim == 2 and x.size > 1


@helper
def element(x: Value, *subscripts: Value) -> Value:
    """``x(i, j)`` without a copy, to read further from: ``s(i).f``."""
    if type(x) is np.ndarray:
        if x.dtype.names is not None and (key := scalar_key(x.shape, subscripts)):
            return struct_at(x, key)
    elif type(x) is str and (key := scalar_key((1, len(x)), subscripts)):
        return x[key[1]]
    elif isinstance(x, OBJECTS) or callable(x):
        return index(x, *subscripts)
    elif isinstance(x, Struct | String):
        if all(one.size == 1 for one in existing((1, 1), subscripts or [1])):
            return x
        if isinstance(x, String):
            raise string_arrays()
    return as_value(selected(as_array(x), subscripts))


def string_arrays() -> Exception:
    return UnsupportedError("arrays of strings in double quotes are not supported. Use a cell.")


def struct_at(array: np.ndarray, key: tuple[int, ...]) -> Struct:
    """One element of a struct array, with the same contents."""
    return Struct(**dict(zip(array.dtype.names or (), array.item(key), strict=True)))


def selected(array: np.ndarray, values: Sequence[Value]) -> np.ndarray:
    """The part of an array at some subscripts, which may be a view."""
    if not values:
        return array
    if len(values) > 1:
        key = block_key(existing(array.shape, values))
        return array.reshape(folded(array.shape, len(values)), order="F")[key]
    if is_colon(values[0]):
        return array.reshape(-1, 1, order="F")
    (one,) = existing(array.shape, values)
    view, key = linear_key(array, one)
    both_vectors = is_vector(array.shape) and is_vector(one.shape)
    return view[key].reshape(
        oriented(array.shape, one.size) if both_vectors else one.shape, order="F"
    )


@helper
def end(x: Value, position: int = 1, count: int = 1) -> int:
    """``end`` as one of so many subscripts of x."""
    if type(x) is np.ndarray and count == 1:
        return x.size
    if isinstance(x, OBJECTS) and "end" in METHODS:
        return int(call_method("end", x, position, count))
    return 0 if x is None else folded(shape_of(x), count)[position - 1]


@helper
def content(c: Value, *subscripts: Value) -> Value:
    """``c{i, j}``, where one value is needed."""
    if type(c) is np.ndarray and c.dtype.kind == "O" and (key := scalar_key(c.shape, subscripts)):
        return c[key]
    return _only(contents(c, *subscripts), "indexing with braces")


@helper
def contents(c: Value, *subscripts: Value) -> list[Value]:
    """``c{i, j}`` as a comma-separated list."""
    if is_cell(c):
        return selected(c, subscripts).ravel("F").tolist()
    if isinstance(c, OBJECTS):
        return [call_method("content", c, *map(as_value, subscripts))]
    if isinstance(c, String):
        return [str(element(c, *subscripts))]
    raise MatlabError(f"a {class_of(c)} cannot be indexed with braces.")


@helper
def field(s: Value, name: str) -> Value:
    """``s.name``, where one value is needed."""
    if type(s) is Struct and type(name) is str and name in s.__dict__:
        return s.__dict__[name]
    return _only(fields(s, name), f"the field {name} of this struct array")


@helper
def fields(s: Value, name: str) -> list[Value]:
    """``s.name`` as a comma-separated list."""
    name = as_text(name, "the name of a field")
    if isinstance(s, OBJECTS):
        return [call_method("field", s, name)]
    if call_method("is_graphic", s):
        return [call_method("get_property", s, name)]
    if not is_struct(s):
        raise MatlabError(f"a {class_of(s)} has no fields, such as {name}.")
    if name not in field_names(s):
        known = ", ".join(field_names(s)) or "none"
        raise MatlabError(f"there is no field {name}. It has {known}.", "MATLAB:nonExistentField")
    return [vars(s)[name]] if isinstance(s, Struct) else s[name].ravel("F").tolist()


def field_names(s: Value) -> tuple[str, ...]:
    return tuple(vars(s)) if isinstance(s, Struct) else s.dtype.names


def _only(values: list[Value], what: str) -> Value:
    if len(values) != 1:
        # As the argument of a call MATLAB would take any number, so no catch may hide that.
        raise UnsupportedError(
            f"{what} gives {counted(len(values), 'value')}, where one is needed. "
            "To pass them all to a function, write c{[i]} or s(:).name."
        )
    return values[0]
