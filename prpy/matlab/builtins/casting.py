"""Conversion between the numeric classes."""

from collections.abc import Sequence

import numpy as np

from prpy.matlab.builtins.numeric_arguments import shortcut
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    SCALARS,
    String,
    Value,
    as_array,
    as_text,
    cast,
    class_of,
)

INTEGER_CLASSES = ("int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64")
_DTYPES = {"double": "f8", "single": "f4", "logical": "?", "char": "U1"}


def dtype_of(name: Value) -> np.dtype:
    name = as_text(name, "the class")
    if name not in _DTYPES and name not in INTEGER_CLASSES:
        raise UnsupportedError(f"the class '{name}' is not supported. Use double or int32.")
    return np.dtype(_DTYPES.get(name, name))


def split_class(args: Sequence[Value], default: str = "double") -> tuple[Sequence[Value], np.dtype]:
    """Arguments that may end in the name of a class, or in 'like' and an example."""
    if len(args) > 1 and isinstance(args[-2], str) and args[-2] == "like":
        return args[:-2], dtype_of(class_of(args[-1]))
    if args and isinstance(args[-1], str):
        return args[:-1], dtype_of(args[-1])
    return args, dtype_of(default)


def common_dtype(*arrays: np.ndarray) -> np.dtype:
    """The class of a result: an integer class wins over single, and that over double."""
    integers = {array.dtype for array in arrays if array.dtype.kind in "iu"}
    if len(integers) > 1:
        raise MatlabError("integers of different classes cannot be combined.")
    single = any(array.dtype in (np.float32, np.complex64) for array in arrays)
    return integers.pop() if integers else np.dtype(np.float32 if single else float)


@builtin()
def cast_(x: Value, *target: Value) -> Value:
    rest, dtype = split_class(target)
    if rest or not target:
        raise MatlabError("needs the name of a class, or 'like' and an example.")
    if isinstance(x, String):
        raise UnsupportedError("a string is not converted to numbers. Use str2double.")
    return cast(as_array(x), dtype)


def _declare(name: str) -> None:
    @builtin(name)
    def convert(x: Value) -> Value:
        return cast_(x, name)


for _name in ("double", "single", "logical", *INTEGER_CLASSES):
    _declare(_name)
shortcut("double", lambda x: float(x) if type(x) in SCALARS else None)


@builtin()
def intmax(name: Value = "int32") -> Value:
    return cast(np.array([[np.inf]]), _integer_dtype(name))


@builtin()
def intmin(name: Value = "int32") -> Value:
    return cast(np.array([[-np.inf]]), _integer_dtype(name))


def _integer_dtype(name: Value) -> np.dtype:
    if (dtype := dtype_of(name)).kind not in "iu":
        raise MatlabError(f"needs an integer class, not '{name}'.")
    return dtype
