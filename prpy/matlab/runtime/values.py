"""How MATLAB's values are held.

=================  ==============================================================================
1 x 1 number       ``float``, ``int``, ``bool`` or ``complex``; a NumPy scalar for other classes
numeric array      an ndarray of two or more dimensions, in MATLAB's shape. Doubles are float64
char               a ``str`` for one row and for ``''``, and otherwise an array of ``U1``
string, ``"a"``    a ``String``
cell               an array of objects
struct             a ``Struct``, and a struct array is a structured array with fields of objects
function handle    a callable
PRTools' objects   prpy's ``Dataset`` and ``Mapping``
no value yet       ``None``
=================  ==============================================================================

Converted code computes with NumPy where it can, so helpers also meet 1 x 1 arrays, NumPy's scalars,
int64 arrays, lists and ranges, which stand for doubles. ``as_value`` makes them regular.

A container owns what it holds, and no helper returns memory that an argument has. So a variable
can be changed in place, and only plain assignments such as ``y = x`` ever need a ``copy``.
"""

from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError

Value: TypeAlias = Any
SCALARS = frozenset({float, int, bool})
REALS = SCALARS | {np.float64, np.int64, np.bool_}  # what float() takes without loss
DOUBLE = np.dtype(float)
MAX_DEPTH = 400
OBJECTS = (Dataset, Mapping)
_INT64 = np.dtype(np.int64)
_CLASSES = {"b": "logical", "U": "char", "O": "cell", "V": "struct"}
_PYTHON_SCALARS = frozenset(map(np.dtype, (float, bool, complex)))


class Struct(SimpleNamespace):
    """A 1 x 1 struct. Its fields are ``vars(s)``, and it has no methods for them to clash with."""


class String(str):
    """Text in double quotes, which MATLAB counts as one element."""


def empty() -> np.ndarray:
    """MATLAB's ``[]``."""
    return np.empty((0, 0))


def as_value(value: Any) -> Value:
    """The regular form of a value. A list, a range or a vector is a row."""
    kind = type(value)
    if kind in SCALARS or kind is str:
        return value
    if kind is complex:
        return value if value.imag else value.real
    if kind is np.ndarray:
        return _from_array(value)
    if kind is list:
        return _from_array(np.array(value)) if value else empty()
    if kind is range:
        return _from_array(np.arange(value.start, value.stop, value.step, dtype=float)[None])
    if isinstance(value, np.generic):
        return _from_array(np.asarray(value))
    return value


def _from_array(array: np.ndarray) -> Value:
    if array.dtype is DOUBLE and array.ndim == 2:
        return array.item() if array.size == 1 else array
    kind = array.dtype.kind
    if kind == "c" and not array.imag.any():
        array = array.real
    elif kind == "i" and array.itemsize == 8:
        array = array.astype(float)
    elif array.dtype == DOUBLE and array.dtype is not DOUBLE:
        array = array.view(DOUBLE)  # a file gives an equal dtype, which the quick paths would miss
    if array.ndim != 2 and array.shape != trimmed(array.shape):
        array = array.reshape(trimmed(array.shape))
    if kind == "U" and array.ndim == 2 and (len(array) == 1 or array.shape == (0, 0)):
        return row_text(array)
    if array.size != 1 or kind == "O":
        return array
    if kind == "V":
        return Struct(**{name: array[name][0, 0] for name in array.dtype.names or ()})
    return array.item() if array.dtype in _PYTHON_SCALARS else array[0, 0]


def trimmed(shape: tuple[int, ...]) -> tuple[int, ...]:
    """A shape as MATLAB has it: two dimensions at least, and no further ones of 1 at the end."""
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return (1,) * (2 - len(shape)) + shape


def row_text(characters: np.ndarray) -> str:
    """An array of characters as one text. NumPy alone would drop char(0)."""
    return characters.tobytes("F").decode("utf-32-le", "surrogatepass")


def as_array(value: Value) -> np.ndarray:
    """Any value as an array of two or more dimensions, which may be its own memory."""
    if type(value) is np.ndarray and value.ndim == 2 and value.dtype != _INT64:
        return value
    value = as_value(value)
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, int | float | complex | np.generic):
        return np.array([[value]], float if type(value) is int else None)
    if isinstance(value, str):
        characters = np.frombuffer(bytearray(value, "utf-32-le", "surrogatepass"), "<U1")
        return characters.reshape(min(len(value), 1), len(value))
    if isinstance(value, Struct):
        record = np.empty((1, 1), [(name, object) for name in vars(value)])
        for name, content in vars(value).items():
            record[name][0, 0] = content
        return record
    if isinstance(value, Dataset):
        return value.data
    raise MatlabError(f"expected an array, but got a {class_of(value)}.")


def as_numbers(value: Value) -> np.ndarray:
    """An array to compute with: logicals and characters become doubles."""
    array = as_array(value)
    kind = array.dtype.kind
    if kind in "OV":
        raise MatlabError(f"expected numbers, but got a {class_of(value)}.")
    if kind == "U":
        return array.view(np.uint32).astype(float)
    return array.astype(float) if kind == "b" else array


def cast(array: np.ndarray, dtype: Any) -> np.ndarray:
    """Numbers or characters in another class. Integers round and saturate; chars truncate."""
    dtype = np.dtype(dtype)
    if array.dtype == dtype:
        return array
    numbers = as_numbers(array).reshape(array.shape)
    if numbers.dtype.kind == "c" and dtype.kind not in "fc":
        raise MatlabError("complex numbers cannot become integers, logicals or characters.")
    if dtype.kind == "U":
        return np.minimum(cast(np.trunc(numbers), np.uint32), 0xFFFF).view("U1")
    if dtype.kind == "b" and np.isnan(numbers).any():
        raise MatlabError("NaN cannot be converted to a logical.")
    with np.errstate(all="ignore"):
        if dtype.kind not in "iu":
            is_complex = numbers.dtype.kind == "c"
            return numbers.astype(np.promote_types(dtype, np.complex64) if is_complex else dtype)
        limits, numbers = np.iinfo(dtype), np.nan_to_num(numbers.astype(float))
        whole = np.trunc(numbers)
        whole += np.trunc(2 * (numbers - whole))  # halves go away from zero
        result = np.clip(whole, limits.min, limits.max).astype(dtype)
    result[whole >= limits.max] = limits.max  # which a double may not hold
    return result


def as_int(value: Value, what: str) -> int:
    """One whole number, such as a size or a dimension."""
    if type(value) is int:
        return value
    numbers = as_numbers(value)
    if numbers.size != 1 or not float(numbers.real.item()).is_integer():
        raise MatlabError(f"{what} must be one whole number.")
    return int(numbers.real.item())


def as_text(value: Value, what: str) -> str:
    """One row of text, such as a name or an option."""
    if not isinstance(value, str):
        raise MatlabError(f"{what} must be text, not a {class_of(value)}.")
    return str(value)


def as_cell(items: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """A cell that takes over these values, column by column. It is a row unless shaped."""
    cell = np.fromiter(map(as_value, items), object)
    return cell.reshape((1, len(cell)) if shape is None else shape, order="F")


def is_double_matrix(value: Value) -> bool:
    """Whether it is a 2-D array of real doubles, for which NumPy follows MATLAB's rules."""
    return type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim == 2


def is_cell(value: Value) -> bool:
    return type(value) is np.ndarray and value.dtype.kind == "O"


def is_struct(value: Value) -> bool:
    return isinstance(value, Struct) or (type(value) is np.ndarray and value.dtype.kind == "V")


def is_char(value: Value) -> bool:
    return type(value) is str or (type(value) is np.ndarray and value.dtype.kind == "U")


def is_handle(value: Value) -> bool:
    return callable(value) and not isinstance(value, Mapping)


def shape_of(value: Value) -> tuple[int, ...]:
    """MATLAB's ``size``."""
    if isinstance(value, (np.ndarray, *OBJECTS)):
        return value.shape
    if type(value) is str:
        return min(len(value), 1), len(value)
    return shape_of(as_value(value)) if type(value) in (list, range) else (1, 1)


def size_text(shape: tuple[int, ...]) -> str:
    return " x ".join(map(str, trimmed(shape)))


def class_of(value: Value) -> str:
    """MATLAB's ``class``."""
    if isinstance(defined(value), Dataset):
        return "prdatafile" if value.is_lazy else "prdataset"
    if isinstance(value, Mapping):
        return "prmapping"
    if isinstance(value, String):
        return "string"
    if callable(value):
        return "function_handle"
    if not isinstance(value, np.ndarray | np.generic | int | float | complex | list | str | Struct):
        return type(value).__name__  # such as the handle of a figure
    dtype = as_array(value).dtype
    if dtype.kind in "fc":
        return "single" if dtype in (np.float32, np.complex64) else "double"
    return _CLASSES.get(dtype.kind, dtype.name)


def copy(value: Value, depth: int = 0) -> Value:
    """A value that shares nothing that could be changed in place."""
    if depth > MAX_DEPTH:  # all that goes into a container comes by here
        raise UnsupportedError(f"cells and structs can be nested {MAX_DEPTH} deep at most.")
    if type(value) is not np.ndarray:
        if isinstance(value, Struct):
            return type(value)(**{name: copy(one, depth + 1) for name, one in vars(value).items()})
        return as_value(value) if type(value) is list else value
    duplicate = value.copy("K")
    if value.dtype.hasobject:
        for part in [duplicate[name] for name in value.dtype.names or ()] or [duplicate]:
            copies = np.fromiter([copy(one, depth + 1) for one in part.flat], object, part.size)
            part[...] = copies.reshape(part.shape)
    return duplicate


def owned(value: Value) -> Value:
    """A regular copy, for a container to keep."""
    return value if type(value) in SCALARS else copy(as_value(defined(value)))


def defined(value: Value) -> Value:
    if value is None:
        raise MatlabError("a variable or an argument is used that has no value.")
    return value
