"""Cell arrays."""

import itertools

import numpy as np

from prpy.matlab.builtins.numeric_arguments import as_ints, as_shape, padded
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.concatenation import concatenated
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import blank
from prpy.matlab.runtime.indexing import element
from prpy.matlab.runtime.values import (
    OBJECTS,
    String,
    Value,
    as_array,
    as_cell,
    class_of,
    defined,
    empty,
    is_cell,
    is_char,
    shape_of,
)


def checked_cell(value: Value) -> np.ndarray:
    if not is_cell(value):
        raise MatlabError(f"needs a cell, not a {class_of(value)}.")
    return value


@builtin()
def cell(*sizes: Value) -> Value:
    return blank(as_shape(sizes) if sizes else (0, 0), object)


@builtin(raw=True)
def iscell(value: Value) -> bool:
    return is_cell(defined(value))


@builtin()
def iscellstr(value: Value) -> bool:
    return is_cell(value) and all(map(is_char, value.flat))


@builtin()
def deal(*values: Value, nargout: int = 1) -> tuple[Value, ...]:
    if len(values) == 1:
        return values * max(nargout, 1)
    if len(values) != max(nargout, 1):
        raise MatlabError(f"has {len(values)} inputs for {nargout} outputs.")
    return values


@builtin()
def cell2mat(c: Value) -> Value:
    if not checked_cell(c).size:
        return empty()
    if len(classes := set(map(class_of, c.flat))) > 1:
        raise MatlabError(f"the cells must be of one class, not of {', '.join(sorted(classes))}.")
    if any(is_cell(one) or isinstance(one, (String, *OBJECTS)) or callable(one) for one in c.flat):
        raise MatlabError(f"the cells cannot hold a {classes.pop()}. Use [c{{:}}].")
    return _joined(c, 0)


def _joined(cells: np.ndarray, axis: int) -> Value:
    if cells.ndim == 1:
        return concatenated(cells.tolist(), axis)
    if cells.size == len(cells):
        return _joined(cells.ravel(), axis)
    return concatenated([_joined(part, axis + 1) for part in cells], axis)


@builtin()
def mat2cell(x: Value, first: Value, *others: Value) -> Value:
    """The arguments after x have the sizes of the blocks, for one dimension each."""
    shape = shape_of(x) + (1,) * (len(others) - 1)
    sizes = [as_ints(one, "the sizes") for one in (first, *others)]
    sizes += [[extent] for extent in shape[len(sizes) :]]
    for axis, (parts, extent) in enumerate(zip(sizes, shape, strict=False), 1):
        if sum(parts) != extent or min(parts, default=0) < 0:
            raise MatlabError(f"the sizes for dimension {axis} must add up to {extent}.")
    return _blocks(x, sizes)


def _blocks(x: Value, sizes: list[list[int]]) -> np.ndarray:
    edges = [list(itertools.pairwise(itertools.accumulate(one, initial=0))) for one in sizes]
    corners = (corner[::-1] for corner in itertools.product(*edges[::-1]))
    if isinstance(x, OBJECTS):
        parts = [element(x, *(np.arange(a, b)[None] + 1 for a, b in one)) for one in corners]
    else:
        array = padded(as_array(x), len(sizes))
        parts = [array[tuple(itertools.starmap(slice, one))] for one in corners]
    return as_cell(parts, tuple(map(len, sizes)))


@builtin()
def num2cell(x: Value, dimensions: Value = None) -> Value:
    """Each cell gets one element, or all of them along some dimensions."""
    if isinstance(x, String) or callable(x):
        return as_cell([x])
    if dimensions is None and (array := as_array(x)).dtype.char in "d?":
        return array.astype(object)
    whole = [] if dimensions is None else as_ints(dimensions, "the dimensions")
    if min(whole, default=1) < 1:
        raise MatlabError("the dimensions must be 1 or more.")
    return _blocks(x, [[n] if axis in whole else [1] * n for axis, n in enumerate(shape_of(x), 1)])
