"""Allocating arrays, and growing them in amortised linear time."""

import functools
import math
import operator
import weakref
from typing import Any

import numpy as np

from prpy.core.memory import physical_memory
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import empty, size_text


class _Buffer(np.ndarray):
    """Memory with spare capacity. Only the array that last grew in it may use the rest."""

    user: "weakref.ref[np.ndarray]"


@functools.cache
def _memory() -> float:
    size = physical_memory()
    return size if math.isfinite(size) else 2**38  # 1:Inf must exceed it


def check_size(shape: tuple[int, ...], itemsize: int = 8) -> tuple[int, ...]:
    """The shape, unless the array would be larger than the machine's memory."""
    if math.prod(shape) * itemsize > _memory():
        raise MatlabError(
            f"an array of {size_text(shape)} does not fit in memory.",
            "MATLAB:array:SizeLimitExceeded",
        )
    return shape


def blank(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """An array of what MATLAB pads with: zeros, or ``[]`` in each cell and field."""
    check_size(shape, np.dtype(dtype).itemsize)
    array = np.zeros(shape, dtype)
    return _cleared(array) if array.dtype.hasobject else array


def _cleared(array: np.ndarray) -> np.ndarray:
    # Cells can share one [], as it has no element to change.
    padding = empty() if array.dtype.hasobject else np.zeros((), array.dtype)
    for part in [array[name] for name in array.dtype.names or ()] or [array]:
        part.fill(padding)
    return array


def grown(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The array, padded to a larger shape. The two may share their common elements."""
    buffer = getattr(array.base, "base", None)
    capacity = array.shape
    if type(buffer) is _Buffer and buffer.user() is array and array.ndim == len(shape):
        capacity = buffer.shape
        if all(map(operator.le, shape, capacity)) and array.flags.writeable:
            return _corner(array.base, shape)
    if not array.size:
        return blank(shape, array.dtype)
    ones = (1,) * (len(shape) - array.ndim)
    old, capacity = array.shape + ones, capacity + ones
    capacity = tuple(
        room if extent <= room else max(extent, room + room // 2 + 1)
        for extent, room in zip(shape, capacity, strict=True)
    )
    check_size(shape, array.itemsize)
    buffer = _Buffer(capacity, array.dtype, order="C" if shape[0] > old[0] else "F")
    memory = _cleared(buffer.view(np.ndarray))
    memory[tuple(map(slice, old))] = array.reshape(old)
    return _corner(memory, shape)


def _corner(memory: Any, shape: tuple[int, ...]) -> np.ndarray:
    """The start of a plain view of a buffer, as its new user."""
    array = memory[: shape[0], : shape[1]] if len(shape) == 2 else memory[tuple(map(slice, shape))]
    memory.base.user = weakref.ref(array)
    return array
