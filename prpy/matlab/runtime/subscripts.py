"""From MATLAB's subscripts to NumPy's keys."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import DOUBLE, Value, as_array, as_numbers, class_of, size_text

_NUMBERS = frozenset({int, float, np.float64, np.int64})
_ALL = slice(None)


class Subscript(NamedTuple):
    key: Any  # a slice, or a vector of positions from 0
    shape: tuple[int, ...]
    last: int  # the largest index, from 1

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def positions(self) -> np.ndarray:
        return np.arange(self.key.start, self.key.stop) if type(self.key) is slice else self.key


def is_colon(value: Value) -> bool:
    return isinstance(value, str) and value == ":"


def scalar_key(shape: tuple[int, ...], subscripts: Sequence[Value]) -> tuple[int, int] | None:
    """The key of one existing element of a matrix, if the subscripts plainly are that."""
    if len(shape) != 2:
        return None
    rows, columns = shape
    if len(subscripts) == 1:
        (i,) = subscripts
        if type(i) is not int:
            i = _whole(i)
        if 0 < i <= rows * columns:
            return (0, i - 1) if rows == 1 else ((i - 1) % rows, (i - 1) // rows)
    elif len(subscripts) == 2:
        i, j = subscripts
        if type(i) is not int or type(j) is not int:
            i, j = _whole(i), _whole(j)
        if 0 < i <= rows and 0 < j <= columns:
            return i - 1, j - 1
    return None


def _whole(value: Value) -> int:
    """A whole number as an int, and 0 for anything else."""
    if type(value) is int:
        return value
    return int(value) if type(value) in _NUMBERS and value.is_integer() else 0


def slices(shape: tuple[int, ...], subscripts: Sequence[Value]) -> tuple[slice, slice] | None:
    """The key of an existing block of a matrix, if the subscripts plainly are that."""
    if len(shape) != 2 or len(subscripts) not in (1, 2):
        return None
    if len(subscripts) == 2:
        rows, columns = _slice(subscripts[0], shape[0]), _slice(subscripts[1], shape[1])
    elif type(subscripts[0]) is not range:
        return None
    elif shape[0] == 1:
        rows, columns = _ALL, _slice(subscripts[0], shape[1])
    else:
        rows, columns = _slice(subscripts[0], shape[0]), _ALL if shape[1] == 1 else None
    return (rows, columns) if rows and columns else None


def _slice(value: Value, extent: int) -> slice | None:
    kind = type(value)
    if kind is str:
        return _ALL if value == ":" else None
    if kind is range:
        is_inside = value.step == 1 and 0 < value.start <= value.stop <= extent + 1
        return slice(value.start - 1, value.stop - 1) if is_inside else None
    index = value if kind is int else _whole(value)
    return slice(index - 1, index) if 0 < index <= extent else None


def is_next(array: np.ndarray, subscripts: Sequence[Value]) -> bool:
    """Whether the subscripts plainly are ``end + 1``."""
    return len(subscripts) == 1 and array.ndim == 2 and _whole(subscripts[0]) == array.size + 1


def subscript(value: Value, extent: int) -> Subscript:
    """One subscript, for a dimension of this extent. It may point past the end."""
    if type(value) in _NUMBERS and 1 <= value < 2**53 and (whole := int(value)) == value:
        return Subscript(slice(whole - 1, whole), (1, 1), whole)
    if is_colon(value):
        return Subscript(slice(0, extent), (extent, 1), extent)
    if type(value) is range and value and (key := _slice(value, value.stop)):
        return Subscript(key, (1, len(value)), key.stop)
    array = as_array(value)
    if array.dtype.kind == "b":
        positions = array.ravel("F").nonzero()[0]
        last = int(positions[-1]) + 1 if len(positions) else 0
        return Subscript(positions, _found_shape(array.shape, len(positions)), last)
    if array.dtype.kind in "OVc":
        kind = "complex number" if array.dtype.kind == "c" else class_of(value)
        raise MatlabError(f"a {kind} cannot be an index.", "MATLAB:badsubscript")
    numbers = (array if array.dtype is DOUBLE else as_numbers(array)).ravel("F")
    if not numbers.size:
        return Subscript(np.empty(0, np.intp), array.shape, 0)
    # On short vectors these are several times quicker than max, min and all.
    largest = numbers.item(numbers.argmax())
    if numbers.item(numbers.argmin()) >= 1 and largest < 2**53:
        indices = numbers.astype(np.intp)
        if not np.count_nonzero(indices != numbers):
            return Subscript(indices - 1, array.shape, int(largest))
    bad = numbers[~((numbers >= 1) & (numbers == np.floor(numbers)))]
    cause = (
        f"{bad[0]:.15g} is not a positive whole number" if bad.size else f"{largest:g} is too large"
    )
    raise MatlabError(f"the index {cause}.", "MATLAB:badsubscript")


def _found_shape(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """The shape of the indices that a mask stands for."""
    if shape in ((0, 0), (1, 1)):
        return count, count
    return oriented(shape, count) if is_vector(shape) else (count, 1)


def is_vector(shape: tuple[int, ...]) -> bool:
    """Whether exactly one dimension differs from 1."""
    return shape.count(1) == len(shape) - 1


def oriented(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """The shape of a vector with another length."""
    return tuple(1 if extent == 1 else count for extent in shape)


def folded(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """A shape as this many subscripts see it: the last one spans all further dimensions."""
    if count >= len(shape):
        return shape + (1,) * (count - len(shape))
    return (*shape[: count - 1], math.prod(shape[count - 1 :]))


def existing(shape: tuple[int, ...], values: Sequence[Value]) -> list[Subscript]:
    """Subscripts that stay inside an array."""
    extents = folded(shape, len(values))
    subscripts = list(map(subscript, values, extents))
    for position, (one, extent) in enumerate(zip(subscripts, extents, strict=True), 1):
        if one.last > extent:
            where = f" in position {position}" if len(values) > 1 else ""
            raise MatlabError(
                f"the index {one.last}{where} exceeds {extent}: the array is {size_text(shape)}.",
                "MATLAB:badsubscript",
            )
    return subscripts


def block_key(subscripts: Sequence[Subscript]) -> tuple[Any, ...]:
    """The key for every combination of the subscripts."""
    keys = [one.key for one in subscripts]
    if [*map(type, keys)].count(slice) >= len(keys) - 1:
        return tuple(keys)
    if len(keys) == 2:
        return keys[0][:, None], keys[1]
    return np.ix_(*(one.positions for one in subscripts))


def linear_key(array: np.ndarray, one: Subscript) -> tuple[np.ndarray, Any]:
    """A view of the array and a key into it, for elements counted down the columns."""
    if array.flags.f_contiguous or is_vector(array.shape):
        return array.reshape(-1, order="F"), one.key
    return array, np.unravel_index(one.positions, array.shape, order="F")
