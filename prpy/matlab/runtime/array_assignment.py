"""Assigning to and deleting elements of an array: ``x(i, j) = v`` and ``x(i, :) = []``."""

import math
from collections.abc import Sequence

import numpy as np

from prpy.core.errors import counted
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import blank, grown
from prpy.matlab.runtime.subscripts import (
    Subscript,
    block_key,
    existing,
    folded,
    is_colon,
    is_vector,
    linear_key,
    oriented,
    subscript,
)
from prpy.matlab.runtime.values import Value, cast, class_of, copy, size_text, trimmed


def assigned(array: np.ndarray, values: Sequence[Value], new: np.ndarray) -> np.ndarray:
    """The array with new elements, in place where it can be. It takes over what they hold."""
    if not values:
        raise MatlabError("an indexed assignment needs a subscript.")
    if new.dtype != array.dtype:
        array, new = _in_one_class(array, new)
    if len(values) == 1:
        return _assigned_linear(array, values[0], new)
    extents = folded(array.shape, len(values)) if any(array.shape) else (0,) * len(values)
    subscripts = list(map(subscript, values, extents))
    if not any(array.shape):
        _size_colons(subscripts, values, new.shape)
    counts = tuple(one.size for one in subscripts)
    if new.size != 1 and _squeezed(counts) != _squeezed(new.shape):
        if not new.size and 0 in counts:
            return array
        raise MatlabError(
            f"the left side is {size_text(counts)} and the right side {size_text(new.shape)}.",
            "MATLAB:subsassigndimmismatch",
        )
    needed = tuple(max(one.last, extent) for one, extent in zip(subscripts, extents, strict=True))
    if len(values) < array.ndim:
        if needed != extents:
            raise _ambiguous(array)
        array = np.asfortranarray(array)  # of which the folded shape is a view
    elif needed != extents:
        array = grown(array, trimmed(needed))
    view = array.reshape(needed, order="F")
    view[block_key(subscripts)] = _spread(new, counts)
    return array


def _assigned_linear(array: np.ndarray, value: Value, new: np.ndarray) -> np.ndarray:
    one = subscript(value, array.size)
    if new.size not in (1, one.size):
        raise MatlabError(
            f"the left side has {counted(one.size, 'element')} and the right side {new.size}.",
            "MATLAB:matrix:singleSubscriptNumelMismatch",
        )
    if one.last > array.size:
        array = lengthened(array, one.last)
    view, key = linear_key(array, one)
    view[key] = _spread(new, (one.size,))
    return array


def _spread(new: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The new elements in the shape of their place. Each cell or struct needs its own contents."""
    if new.size == math.prod(shape):
        return new.reshape(shape, order="F")
    return copy(np.broadcast_to(new.reshape(1), shape)) if new.dtype.hasobject else new.reshape(1)


def lengthened(array: np.ndarray, length: int) -> np.ndarray:
    """A vector, or an empty array, padded to hold a linear index."""
    if array.ndim == 2 and len(array) <= 1:
        return grown(array, (1, length))
    if not is_vector(array.shape):
        raise _ambiguous(array)
    return grown(array, oriented(array.shape, length))


def _ambiguous(array: np.ndarray) -> MatlabError:
    return MatlabError(f"an array of {size_text(array.shape)} needs more subscripts to grow.")


def _squeezed(shape: tuple[int, ...]) -> list[int]:
    return [extent for extent in shape if extent != 1]


def _size_colons(
    subscripts: list[Subscript], values: Sequence[Value], shape: tuple[int, ...]
) -> None:
    """In an assignment to ``[]``, each colon takes its extent from the right side."""
    free = [axis for axis, one in enumerate(subscripts) if one.size != 1]
    by_position = len(free) == len(shape) or all(map(is_colon, values))
    extents = iter(shape if by_position else _squeezed(shape))
    for axis in free:
        extent = next(extents, 1)
        if is_colon(values[axis]):
            subscripts[axis] = subscript(":", extent)


def _in_one_class(array: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The array keeps its class, but it may become complex."""
    kinds = array.dtype.kind, new.dtype.kind
    if kinds == ("V", "V"):
        if array.size or array.dtype.names:
            return array, with_fields_of(array, new)
        return blank(array.shape, new.dtype), new
    if not set(kinds) & set("OV"):
        new = cast(new, array.dtype)
        return array.astype(new.dtype, copy=False), new
    if not array.size and kinds[0] not in "OV":
        return blank(array.shape, new.dtype), new
    if not new.size:
        return array, blank(new.shape, array.dtype)
    raise MatlabError(f"a {class_of(new)} cannot become an element of a {class_of(array)} array.")


def with_fields(array: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """A struct array that has these fields too."""
    present = array.dtype.names or ()
    added = [name for name in names if name not in present]
    return with_order(array, [*present, *added]) if added else array


def with_fields_of(model: np.ndarray, array: np.ndarray) -> np.ndarray:
    """A struct array with its fields in the order of another, which must have the same."""
    names, others = model.dtype.names or (), array.dtype.names or ()
    if names == others:
        return array
    if different := sorted(set(names) ^ set(others)):
        raise MatlabError(f"only one of the structs has the field {different[0]}.")
    return with_order(array, names)


def with_order(array: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """A struct array with just these fields, and the same contents."""
    result = blank(array.shape, [(name, object) for name in names])
    for name in set(names).intersection(array.dtype.names or ()):
        result[name] = array[name]
    return result


def without(array: np.ndarray, values: Sequence[Value]) -> np.ndarray:
    """The array after a deletion."""
    if not values:
        raise MatlabError("a deletion needs a subscript.")
    if len(values) == 1:
        (one,) = existing(array.shape, values)
        if is_colon(values[0]):
            return np.empty((0, 0), array.dtype)
        if not one.size:
            return array
        rest = np.delete(array.ravel("F"), one.key)
        return rest.reshape(oriented(array.shape, len(rest)) if is_vector(array.shape) else (1, -1))
    extents = folded(array.shape, len(values))
    subscripts = list(map(subscript, values, extents))
    named = [axis for axis, value in enumerate(values) if not is_colon(value)]
    if any(not subscripts[axis].size for axis in named):
        return array
    existing(array.shape, values)
    partial = named
    if len(named) > 1:
        partial = [axis for axis in named if not _covers(subscripts[axis], extents[axis])]
    if len(partial) > 1:
        raise MatlabError("a deletion can have only one subscript that is not a colon.")
    axis = (partial or named or [0])[0]
    if axis < len(values) - 1:
        extents = folded(array.shape, max(len(values), array.ndim))
    rest = np.delete(array.reshape(extents, order="F"), subscripts[axis].key, axis)
    return rest.reshape(trimmed(rest.shape))


def _covers(one: Subscript, extent: int) -> bool:
    return len(np.unique(one.positions)) == extent
