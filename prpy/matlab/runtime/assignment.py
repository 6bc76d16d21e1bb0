"""Assigning to a part of a variable, along a path such as ``s.a(2).b{j}``.

In a path a str is a field, a list holds the subscripts in parentheses, and ``braces`` the others.
"""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import counted
from prpy.matlab.runtime.array_assignment import assigned, lengthened, with_fields, without
from prpy.matlab.runtime.calls import call_method, helper
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import blank
from prpy.matlab.runtime.indexing import (
    content,
    element,
    field,
    string_arrays,
    struct_at,
)
from prpy.matlab.runtime.subscripts import (
    folded,
    is_colon,
    is_next,
    scalar_key,
    slices,
    subscript,
)
from prpy.matlab.runtime.values import (
    DOUBLE,
    OBJECTS,
    REALS,
    String,
    Struct,
    Value,
    as_array,
    as_text,
    as_value,
    class_of,
    copy,
    defined,
    empty,
    is_cell,
    is_struct,
    owned,
    shape_of,
)

_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)


class Braces(tuple[Value, ...]):
    """The subscripts between braces, as a step of a path."""


Step: TypeAlias = str | list[Value] | Braces
Change: TypeAlias = Callable[[Value, Step, Value], Value]


@helper
def braces(*subscripts: Value) -> Braces:
    return Braces(subscripts)


@helper
def assign(x: Value, *path_and_value: Any) -> Value:
    """x after an assignment to a part of it, which is in place where it can be."""
    if len(path_and_value) == 2 and type(x) is np.ndarray:
        step, value = path_and_value
        return _with_value(x, step, value)
    if len(path_and_value) == 3 and type(x) is np.ndarray and (names := x.dtype.names):
        step, name, value = path_and_value
        if type(step) is list and type(name) is str and name in names and x.size > 1:
            if key := scalar_key(x.shape, step):
                x[name][key] = owned(value)
                return x
            if is_next(x, step):
                value, x = owned(value), lengthened(x, x.size + 1)
                x[name][-1, -1] = value
                return x
    return _changed(x, path_and_value[:-1], _with_value, path_and_value[-1])


@helper
def delete_at(x: Value, *path: Step) -> Value:
    """x after ``x(i) = []``."""
    return _changed(x, path, _without, None)


def _changed(x: Value, path: Sequence[Step], change: Change, value: Value) -> Value:
    """Follow the path, make a change at its last step, and write the parts back."""
    step = path[0]
    if type(step) is str and type(x) is float and call_method("is_graphic", x):
        if len(path) > 1:
            old = field(x, step)
            if (value := _changed(copy(old), path[1:], change, value)) is old:
                return x  # old is a handle too
        call_method("set_property", x, step, as_value(value))
        return x
    if len(path) == 1:
        return change(x, step, value)
    if isinstance(x, OBJECTS):
        part = _changed(copy(_read(x, step)), path[1:], change, value)
        return call_method("assign", x, step, as_value(part))
    old = _existing_part(x, step)
    part = _changed(old, path[1:], change, value)
    if part is old and (type(step) is not list or part is x or type(part) is float):
        return x
    if type(part) is np.ndarray and part.size == 1:
        part = as_value(part)
    return _with_element(x, step, part) if type(step) is list else _with_part(x, step, part)


def _read(x: Value, step: Step) -> Value:
    if isinstance(step, str):
        return field(x, step)
    return content(x, *step) if type(step) is Braces else element(x, *step)


def _existing_part(x: Value, step: Any) -> Value:
    """What is at one step of a path, or None if it has yet to be made."""
    if type(step) is not list and type(step) is not Braces:
        return vars(_as_struct(x, step)).get(step)
    if type(x) is np.ndarray and x.dtype.kind == ("V" if type(step) is list else "O"):
        if key := scalar_key(x.shape, step):
            return struct_at(x, key) if type(step) is list else x[key]
        if is_next(x, step):
            return None
    extents = folded((0, 0) if x is None else shape_of(x), len(step) or 1)
    subscripts = list(map(subscript, step, extents))
    if (count := math.prod(one.size for one in subscripts)) != 1:
        raise MatlabError(f"the left side stands for {counted(count, 'value')}, instead of one.")
    if any(one.last > extent for one, extent in zip(subscripts, extents, strict=False)):
        return None
    return _read(x, step)


def _is_vacant(x: Value) -> bool:
    """Whether it can still become a struct or a cell."""
    return x is None or (not is_struct(x) and not isinstance(x, OBJECTS) and 0 in shape_of(x))


def _as_struct(x: Value, name: Value) -> Struct:
    if type(name) is not str:
        as_text(name, "the name of a field")
    if isinstance(x, Struct):
        return x
    if _is_vacant(x):
        return Struct()
    if not is_struct(x):
        raise MatlabError(f"a {class_of(x)} cannot be given the field {name}.")
    if x.size != 1:
        raise MatlabError(f"the field {name} is of {x.size} structs. Say which, as in s(1).{name}.")
    return as_value(x)


def checked_name(name: Value) -> str:
    if not _NAME.fullmatch(name := as_text(name, "the name of a field")):
        raise MatlabError(
            f"{name!r} cannot be the name of a field.", "MATLAB:AddField:InvalidFieldName"
        )
    return name


def _with_value(x: Value, step: Step, value: Value) -> Value:
    if type(step) is list and type(x) is np.ndarray and x.flags.writeable:
        kind = type(value := as_value(value) if type(value) is list else value)
        if (kind in REALS and x.dtype is DOUBLE) or (kind is bool and x.dtype.kind == "b"):
            if key := scalar_key(x.shape, step):
                x[key] = value
                return x
            if is_next(x, step):
                return _with_next(x, value)
        elif kind is np.ndarray and value.dtype is x.dtype is DOUBLE:
            block = slices(x.shape, step)
            if block and (part := x[block]).shape == value.shape:
                part[...] = value
                return x
    elif isinstance(x, OBJECTS):
        return call_method("assign", x, step, owned(value))
    if type(step) is not list:
        return _with_part(x, step, owned(value))
    return _with_elements(x, step, defined(value))


def _with_next(array: np.ndarray, element: Any) -> np.ndarray:
    array = lengthened(array, array.size + 1)
    array[-1, -1] = element
    return array


def _with_part(x: Value, step: Any, part: Value) -> Value:
    """x with a field or a cell that takes over this value."""
    if type(step) is not Braces:
        contents = vars(struct := _as_struct(x, step))
        contents[step if step in contents else checked_name(step)] = part
        return struct
    if not is_cell(x):
        if not _is_vacant(x):
            raise MatlabError(f"a {class_of(x)} cannot be assigned to with braces.")
        x = blank((0, 0) if x is None else shape_of(x), object)
    x = _writeable(x)
    if key := scalar_key(x.shape, step):
        x[key] = part
        return x
    if is_next(x, step):
        return _with_next(x, part)
    # A colon can stand for the one element of an empty cell that is yet to be made.
    _existing_part(x, Braces(1 if is_colon(one) and not x.size else one for one in step))
    cell = np.empty((1, 1), object)
    cell[0, 0] = part
    return assigned(x, step, cell)


def _with_element(x: Value, step: list[Value], part: Value) -> Value:
    """A struct array with an element whose fields have changed, or are new."""
    if not isinstance(part, Struct):
        raise MatlabError("parentheses on the left side can be followed only by a field.")
    array = blank((0, 0), []) if _is_vacant(x) else as_array(x)
    if array.dtype.kind != "V":
        raise MatlabError(f"the elements of a {class_of(x)} array have no fields.")
    contents = vars(part)
    if tuple(contents) != array.dtype.names:
        array = with_fields(array, list(contents))
        contents = dict.fromkeys(array.dtype.names or (), empty()) | contents
    record = tuple(contents.values())
    if key := scalar_key(array.shape, step):
        array[key] = record
        return as_value(array)
    if is_next(array, step):
        return as_value(_with_next(array, record))
    new = np.empty((1, 1), array.dtype)
    new[0, 0] = record
    return as_value(assigned(array, step, new))


def _with_elements(x: Value, step: list[Value], value: Value) -> Value:
    if isinstance(value, String) or callable(value) or isinstance(value, OBJECTS):
        if is_cell(x):
            raise MatlabError(f"a {class_of(value)} goes into a cell with braces: c{{i}} = value.")
        is_first = all(subscript(one, 1).last == 1 for one in step)
        if _is_vacant(x) and is_first and not isinstance(value, OBJECTS):
            return value
        if _is_vacant(x) or not isinstance(value, Dataset):
            raise UnsupportedError(f"an array of {class_of(value)}s is not supported. Use a cell.")
    if isinstance(x, String):
        raise string_arrays()
    new = as_array(value)
    if new.dtype.kind in "OV":
        new = copy(new)
    if x is not None:
        array = _writeable(as_array(x))
    else:
        is_column = len(step) == 1 and is_colon(step[0])
        array = blank((new.size, 1) if is_column else (0, 0), new.dtype)
    return _regular(assigned(array, step, new))


def _writeable(array: np.ndarray) -> np.ndarray:
    return array if array.flags.writeable else copy(array)


def _regular(array: np.ndarray) -> Value:
    """Numbers stay an array, so that the next assignment can be in place."""
    return as_value(array) if array.dtype.kind in "UV" else array


def _without(x: Value, step: Step, _: None) -> Value:
    if isinstance(x, OBJECTS):
        return call_method("delete_at", x, step)
    if type(step) is not list:
        return _with_part(x, step, empty())
    if isinstance(x, String):
        raise string_arrays()
    return _regular(without(as_array(x), step))


def _targets(x: Value, path: Sequence[Step]) -> list[tuple[Step, ...]]:
    """The path of each value in a comma-separated list on the left side."""
    *before, last = path
    if isinstance(last, list):
        return [tuple(path)]
    is_field = type(last) is not Braces
    subscripts = (
        (before.pop() if before and type(before[-1]) is list else None) if is_field else last
    )
    for step in before:
        x = _read(x, step) if isinstance(x, OBJECTS) else _existing_part(x, step)
    if isinstance(x, OBJECTS) or (subscripts is None and (_is_vacant(x) or isinstance(x, Struct))):
        return [tuple(path)]
    subscripts = [":"] if subscripts is None else subscripts
    extents = folded((0, 0) if x is None else shape_of(x), len(subscripts))
    indices = [(one.positions + 1).tolist() for one in map(subscript, subscripts, extents)]
    keys = [key[::-1] for key in itertools.product(*indices[::-1])]
    return [(*before, list(key), last) if is_field else (*before, Braces(key)) for key in keys]


@helper
def places(x: Value, *path: Step) -> int:
    """The number of values that ``[s.f]`` or ``[c{i}]`` takes, on the left side."""
    return len(_targets(x, path))


@helper
def assign_each(x: Value, *path_and_values: Any) -> Value:
    """x after ``[s.f] = ...``. The values are a tuple or a list, or else what a call gave."""
    *path, values = path_and_values
    targets = _targets(x, path)
    if not isinstance(values, tuple | list):
        values = [] if values is None else [values]
        if values and not targets and type(path[-1]) is Braces:
            targets = [(*path[:-1], braces(1))]  # [varargout{1:0}] = f() keeps what f gives
    if len(values) < len(targets):
        raise MatlabError(f"the left side needs {len(targets)} values, and gets {len(values)}.")
    for target, value in list(zip(targets, map(owned, values), strict=False)):
        x = assign(x, *target, value)
    return blank((0, 0), object) if x is None else x
