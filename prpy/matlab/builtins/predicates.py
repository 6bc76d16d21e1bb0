"""The size and the class of any value, and whether two are equal."""

import math
from collections.abc import Callable

import numpy as np

from prpy.matlab.builtins.casting import INTEGER_CLASSES
from prpy.matlab.builtins.numeric_arguments import as_axis, as_vector, shortcut
from prpy.matlab.runtime.calls import builtin, call_method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.subscripts import folded
from prpy.matlab.runtime.values import (
    OBJECTS,
    SCALARS,
    Value,
    as_array,
    as_numbers,
    as_text,
    as_value,
    class_of,
    shape_of,
)

_FLOATS = frozenset({"double", "single"})
_NUMERIC = _FLOATS.union(INTEGER_CLASSES)
_REAL = _NUMERIC | {"logical", "char"}
# What isa accepts besides the class itself. PRTools 4 had the names without 'pr'.
_MEMBERS = {
    "numeric": _NUMERIC,
    "float": _FLOATS,
    "integer": frozenset(INTEGER_CLASSES),
    "prdataset": {"prdataset", "prdatafile"},
    "dataset": {"prdataset", "prdatafile"},
    "datafile": {"prdatafile"},
    "mapping": {"prmapping"},
}


@builtin()
def size(x: Value, *dims: Value, nargout: int = 1) -> Value:
    shape = shape_of(x)
    if dims:
        axes = [as_axis(dim) for one in dims for dim in as_vector(one)]
        shape = tuple(shape[axis] if axis < len(shape) else 1 for axis in axes)
    if nargout <= 1:
        return shape[0] if len(shape) == 1 else np.array([shape], float)
    return shape if dims else folded(shape, nargout)


@builtin()
def numel(x: Value) -> int:
    return math.prod(shape_of(x))


@builtin()
def length(x: Value) -> int:
    shape = shape_of(x)
    return 0 if 0 in shape else max(shape)


@builtin()
def ndims(x: Value) -> int:
    return len(shape_of(x))


@builtin()
def isempty(x: Value) -> bool:
    return 0 in shape_of(x)


def _quick_size(x: Value, dim: Value) -> int | None:
    is_plain = type(x) is np.ndarray and x.ndim == 2 and type(dim) is int and 0 < dim < 3
    return x.shape[dim - 1] if is_plain else None


shortcut("size", _quick_size)
shortcut("numel", lambda x: x.size if type(x) is np.ndarray else None)
shortcut("length", lambda x: x.size and max(x.shape) if type(x) is np.ndarray else None)
shortcut("isempty", lambda x: not x.size if type(x) is np.ndarray else None)


@builtin()
def class_(x: Value) -> str:
    return class_of(x)


@builtin()
def isa(x: Value, name: Value) -> bool:
    name = as_text(name, "the class")
    return class_of(x) in _MEMBERS.get(name, (name,))


_TESTS: dict[str, Callable[[Value], bool]] = {
    "isscalar": lambda x: shape_of(x) == (1, 1),
    "isvector": lambda x: ndims(x) == 2 and 1 in shape_of(x),
    "isrow": lambda x: shape_of(x)[:-1] == (1,),
    "iscolumn": lambda x: shape_of(x)[1:] == (1,),
    "ismatrix": lambda x: ndims(x) == 2,
    "isnumeric": lambda x: class_of(x) in _NUMERIC,
    "isfloat": lambda x: class_of(x) in _FLOATS,
    "isinteger": lambda x: class_of(x) in INTEGER_CLASSES,
    "islogical": lambda x: class_of(x) == "logical",
    "ischar": lambda x: class_of(x) == "char",
    "isstr": lambda x: class_of(x) == "char",
    "isreal": lambda x: class_of(x) in _REAL and not np.iscomplexobj(x),
    "isobject": lambda x: isinstance(x, OBJECTS) or class_of(x) == "string",
    "issparse": lambda x: False,
}


def _declare(name: str, test: Callable[[Value], bool]) -> None:
    @builtin(name)
    def predicate(x: Value) -> bool:
        return test(x)


for _name, _test in _TESTS.items():
    _declare(_name, _test)


@builtin()
def isequal(first: Value, second: Value, *others: Value) -> bool:
    return all(_equal(first, one, False) for one in (second, *others))


@builtin("isequaln", "isequalwithequalnans")
def isequaln(first: Value, second: Value, *others: Value) -> bool:
    return all(_equal(first, one, True) for one in (second, *others))


shortcut("isequal", lambda a, b: a == b if type(a) in SCALARS and type(b) in SCALARS else None)


def _equal(a: Value, b: Value, equal_nan: bool) -> bool:
    a, b = as_value(a), as_value(b)
    if isinstance(a, str) and isinstance(b, str):
        return a == b
    if isinstance(a, OBJECTS) and class_of(a) == class_of(b) and a is not b:
        return _equal(call_method("struct", a), call_method("struct", b), equal_nan)
    if isinstance(a, OBJECTS) or isinstance(b, OBJECTS):
        return a is b
    try:
        a, b = as_array(a), as_array(b)
    except MatlabError:  # handles
        return a is b
    if a.shape != b.shape:
        return False
    if not (a.dtype.kind in "OV" or b.dtype.kind in "OV"):
        return np.array_equal(as_numbers(a), as_numbers(b), equal_nan=equal_nan)
    fields = a.dtype.names or ()
    if a.dtype.kind != b.dtype.kind or set(fields) != set(b.dtype.names or ()):
        return False
    if a.dtype.kind == "V":
        return all(_equal(a[name], b[name], equal_nan) for name in fields)
    return all(_equal(one, other, equal_nan) for one, other in zip(a.flat, b.flat, strict=True))
