"""How MATLAB's numeric functions read their arguments: sizes, dimensions, classes and options."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from prpy.matlab.runtime.calls import BUILTINS
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.operators import expanded
from prpy.matlab.runtime.values import (
    String,
    Struct,
    Value,
    as_array,
    as_int,
    as_numbers,
    as_text,
    as_value,
    class_of,
    shape_of,
    trimmed,
)

Shape = tuple[int, ...]


def shortcut(name: str, quick: Callable[..., Any], outputs: int = 1) -> None:
    """Let a built-in try ``quick`` first, which gives None for all but the common, plain calls.

    It gives a tuple if it has several ``outputs``.
    """
    general = BUILTINS[name]

    @functools.wraps(general)
    def entry(*args: Any, nargout: int = 1) -> Any:
        if nargout <= outputs:
            try:
                if (result := quick(*args)) is not None:
                    return result[0] if nargout < outputs > 1 else result
            except (TypeError, ValueError, ArithmeticError):
                pass  # the general function knows the answer, or the right message
        return general(*args, nargout=nargout)

    BUILTINS[name] = entry


def is_plain_vector(value: Value, classes: str = "d") -> bool:
    """Whether it is a row or a column of several doubles, or of other NumPy type codes."""
    is_array = type(value) is np.ndarray and value.dtype.char in classes
    return is_array and value.size > 1 and value.ndim == 2 and 1 in value.shape


def is_omitted(value: Value) -> bool:
    """Whether an argument was left out, or skipped with ``[]``."""
    return value is None or (isinstance(value, np.ndarray | str) and 0 in shape_of(value))


def as_elements(value: Value) -> np.ndarray:
    """An array of any class, to be moved about."""
    if isinstance(value, String) or callable(value):
        raise UnsupportedError(f"arrays of class {class_of(value)} are not supported. Use a cell.")
    return as_array(value)


def as_floats(value: Value) -> np.ndarray:
    """An array for a function that MATLAB does not define for the integer classes."""
    array = as_numbers(value)
    if array.dtype.kind in "iu":
        raise MatlabError(f"is not defined for {array.dtype.name}. Convert with double first.")
    return array


def as_matrix(value: Value) -> np.ndarray:
    array = as_floats(value)
    if array.ndim > 2:
        raise MatlabError(f"needs a matrix, not an array of {array.ndim} dimensions.")
    return array


def as_vector(value: Value) -> np.ndarray:
    """The numbers column by column, in one dimension."""
    return as_numbers(value).ravel("F")


def as_float(value: Value, what: str) -> float:
    numbers = as_numbers(value)
    if numbers.size != 1 or numbers.dtype.kind == "c":
        raise MatlabError(f"{what} must be one real number.")
    return float(numbers.item())


def as_ints(value: Value, what: str) -> list[int]:
    return [as_int(one, f"each of {what}") for one in as_vector(value).tolist()]


def as_shape(sizes: Sequence[Value], itemsize: int = 8) -> Shape:
    """The shape that ``zeros`` and its kin get as ``()``, ``(n)``, ``(m, n)`` or ``([m n])``."""
    if len(sizes) == 1:
        lengths = as_ints(sizes[0], "the sizes") or [0]
    else:
        lengths = [0 if is_omitted(one) else as_int(one, "a size") for one in sizes]
    if len(lengths) == 1:
        lengths *= 2
    return check_size(trimmed(tuple(max(length, 0) for length in lengths)), itemsize)


def is_vector(array: np.ndarray) -> bool:
    return array.ndim == 2 and 1 in array.shape


def is_row(array: np.ndarray) -> bool:
    return array.ndim == 2 and len(array) == 1


def column(array: np.ndarray) -> np.ndarray:
    return array.reshape((array.size, 1), order="F")


def oriented(vector: np.ndarray, row: bool) -> np.ndarray:
    return vector.reshape((1, vector.size) if row else (vector.size, 1))


def padded(array: np.ndarray, ndim: int) -> np.ndarray:
    """The array with trailing dimensions of 1, which is where MATLAB adds them."""
    return array.reshape(array.shape + (1,) * (ndim - array.ndim))


def aligned(*arrays: np.ndarray) -> list[np.ndarray]:
    """Any number of arrays, which NumPy broadcasts as MATLAB expands them."""
    ndim = max(array.ndim for array in arrays)
    for a, b in itertools.combinations(arrays, 2):
        expanded(a, b)
    return [padded(array, ndim) for array in arrays]


def as_axis(dim: Value) -> int:
    if (number := as_int(dim, "the dimension")) < 1:
        raise MatlabError(f"the dimension must be 1 or more, not {number}.")
    return number - 1


def along(array: np.ndarray, dim: Value = None) -> tuple[np.ndarray, int]:
    """The array and the axis to work along: by default the first whose length is not 1."""
    if dim is None:
        return array, next((axis for axis, n in enumerate(array.shape) if n != 1), 0)
    axis = min(as_axis(dim), array.ndim)
    return padded(array, axis + 1), axis


def to_reduce(array: np.ndarray, dim: Value = None) -> tuple[np.ndarray, int]:
    """As ``along``, for reductions. These take 'all' or several dimensions, and [] as a vector."""
    if isinstance(dim, str):
        choice(dim, "all")
        return column(array), 0
    if dim is None and array.shape == (0, 0):
        return column(array), 0
    if not isinstance(dim, np.ndarray) or not dim.size:
        return along(array, dim)
    axes = sorted({min(as_axis(one), array.ndim) for one in dim.flat})
    array = padded(array, axes[-1] + 1)
    count = math.prod(array.shape[axis] for axis in axes)
    kept = [1 if axis in axes else n for axis, n in enumerate(array.shape)]
    merged = np.moveaxis(array, axes, range(len(axes))).reshape(count, *kept)
    return merged.swapaxes(0, axes[0] + 1)[0], axes[0]


def choice(value: Value, *allowed: str) -> str:
    """The option that is meant, which may be abbreviated and in any case."""
    text = as_text(value, "the option").lower()
    found = [text] if text in allowed else [one for one in allowed if one.startswith(text)]
    if len(found) != 1:
        known = f" Those that are: {', '.join(allowed)}." if allowed else ""
        raise UnsupportedError(f"the option '{value}' is not supported.{known}")
    return found[0]


def split_flags(args: Sequence[Value], count: int, *allowed: str) -> tuple[list[Value], set[str]]:
    """So many optional arguments, None where absent, and the flags. 'all' is a dimension."""
    values, flags = [], set()
    for one in args:
        if isinstance(one, str) and one.lower() != "all":
            flags.add(choice(one, *allowed))
        else:
            values.append(one)
    if len(values) > count:
        raise UnsupportedError("does not take this many arguments here.")
    return values + [None] * (count - len(values)), flags


def named_options(args: Sequence[Value], **defaults: Value) -> dict[str, Value]:
    """Pairs of a name and a value, by the lower-case names of the defaults."""
    if len(args) % 2:
        raise MatlabError("the options must be pairs of a name and a value.")
    pairs = zip(args[::2], args[1::2], strict=True)
    return defaults | {choice(name, *defaults): value for name, value in pairs}


def common_floats(*values: Value) -> tuple[list[np.ndarray], np.dtype]:
    """The arguments of an elementwise function, aligned, and the class of its result."""
    arrays = aligned(*map(as_floats, values))
    return arrays, np.dtype(np.float32 if any(one.dtype == np.float32 for one in arrays) else float)


def regular_struct(**fields: Value) -> Struct:
    return Struct(**{name: as_value(value) for name, value in fields.items()})
