"""Finding and sorting."""

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    along,
    as_elements,
    as_ints,
    choice,
    is_plain_vector,
    is_row,
    oriented,
    shortcut,
    split_flags,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_array, as_int, as_numbers, as_value

_DIRECTIONS = ("ascend", "descend")


@builtin()
def find(x: Value, count: Value = None, end: Value = "first", *, nargout: int = 1) -> Value:
    array = as_array(x)
    flat = array.ravel("F")
    found: np.ndarray = np.flatnonzero(
        flat if flat.dtype == bool else as_numbers(array).ravel("F") != 0
    )
    if count is not None:
        if (n := as_int(count, "the number of elements")) < 1:
            raise MatlabError("the number of elements must be 1 or more.")
        found = found[:n] if choice(end, "first", "last") == "first" else found[-n:]
    if array.shape in ((0, 0), (1, 1)) and not found.size:
        found = found.reshape(0, 0)
    else:
        found = oriented(found, is_row(array))
    if nargout <= 1:
        return found + 1.0
    columns, rows = np.divmod(found, len(array))
    return rows + 1.0, columns + 1.0, flat[found]


def _quick_find(x: Value) -> Value:
    if not is_plain_vector(x, "d?"):
        return None
    return as_value(oriented(x.ravel().nonzero()[0] + 1.0, len(x) == 1))


shortcut("find", _quick_find)


def sort_keys(array: np.ndarray) -> np.ndarray:
    """Real numbers that are ordered as MATLAB orders these elements."""
    kind = array.dtype.kind
    if kind == "U":
        return array.view(np.uint32)
    if kind == "c":  # by magnitude, then by angle
        _, ranks = np.unique(np.abs(array) + 1j * np.angle(array), return_inverse=True)
        return np.where(np.isnan(array), np.nan, ranks.reshape(array.shape))
    if kind not in "OV":
        return array
    if kind == "V" or not all(isinstance(one, str) for one in array.flat):
        raise MatlabError("needs numbers, characters, or a cell with nothing but text.")
    places = {text: place for place, text in enumerate(sorted(set(array.flat)))}
    return np.array([places[text] for text in array.flat], int).reshape(array.shape)


def _stable_order(keys: np.ndarray, axis: int, descending: bool) -> np.ndarray:
    """Equal elements keep their order in either direction, and NaN is the largest."""
    if not descending:
        return np.argsort(keys, axis, stable=True)
    return keys.shape[axis] - 1 - np.flip(np.argsort(np.flip(keys, axis), axis, stable=True), axis)


@builtin()
def sort(x: Value, *args: Value, nargout: int = 1) -> Value:
    (dim,), flags = split_flags(args, 1, *_DIRECTIONS)
    array, axis = along(as_elements(x), dim)
    if nargout <= 1 and array.dtype.kind in "biuf":
        return np.flip(np.sort(array, axis), axis if "descend" in flags else ())
    order = _stable_order(sort_keys(array), axis, "descend" in flags)
    return np.take_along_axis(array, order, axis), order + 1.0


def _column_keys(values: np.ndarray) -> np.ndarray:
    """Here a column of a cell may hold a number in each element."""
    if values.dtype == object and all(isinstance(one, int | float | np.number) for one in values):
        return values.astype(float)
    return sort_keys(values)


@builtin()
def sortrows(x: Value, *args: Value) -> tuple[Value, ...]:
    (chosen,), flags = split_flags(args, 1, *_DIRECTIONS)
    array = as_elements(x)
    width = array.shape[1]
    columns = range(1, width + 1) if chosen is None else as_ints(chosen, "the columns")
    if array.ndim > 2 or not all(0 < abs(k) <= width for k in columns):
        raise MatlabError(f"needs a matrix, and columns from 1 to {width}.")
    order = np.arange(len(array))
    for k in reversed(columns):
        descending = "descend" in flags if flags else k < 0
        order = order[_stable_order(_column_keys(array[order, abs(k) - 1]), 0, descending)]
    return array[order], order[:, None] + 1.0


@builtin()
def issorted(x: Value, *args: Value) -> bool:
    (dim,), flags = split_flags(args, 1, "rows", *_DIRECTIONS)
    if "rows" in flags:
        order, axis = sortrows(x, *flags - {"rows"})[1], 0
    else:
        array, axis = along(as_elements(x), dim)
        order = _stable_order(sort_keys(array), axis, "descend" in flags)
    return bool((np.diff(order, axis=axis) > 0).all())


def _declare_top(name: str, descending: bool) -> None:
    @builtin(name)
    def top(x: Value, count: Value, dim: Value = None) -> tuple[Value, ...]:
        array, axis = along(as_numbers(x), dim)
        keys = sort_keys(array) * (-1.0 if descending else 1.0)  # NaN comes last in both
        kept = min(as_int(count, "the number of elements"), array.shape[axis])
        order = _stable_order(keys, axis, False).take(np.arange(kept), axis)
        return np.take_along_axis(array, order, axis), order + 1.0


_declare_top("maxk", descending=True)
_declare_top("mink", descending=False)
