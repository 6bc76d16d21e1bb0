"""``unique`` and the operations on sets, for numbers, characters, cells of text, and rows."""

from dataclasses import dataclass

import numpy as np

from prpy.matlab.builtins.casting import common_dtype
from prpy.matlab.builtins.numeric_arguments import (
    as_elements,
    is_omitted,
    is_row,
    oriented,
    split_flags,
)
from prpy.matlab.builtins.sorting import sort_keys
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import (
    String,
    Value,
    as_array,
    as_cell,
    as_numbers,
    cast,
    is_cell,
    is_char,
    row_text,
)


def _as_texts(value: Value) -> np.ndarray:
    if is_cell(value):
        return value
    if isinstance(value, str):
        return as_cell([value])
    if is_char(value):
        return as_cell(row_text(row).rstrip(" ") for row in value).T
    if is_omitted(value):
        return as_cell([], (0, 0))
    raise MatlabError("a cell of text can only be compared with text.")


def _comparable(values: tuple[Value, ...]) -> list[np.ndarray]:
    if any(is_cell(one) or isinstance(one, String) for one in values):
        return list(map(_as_texts, values))
    arrays = list(map(as_array, values))
    return arrays if len({one.dtype for one in arrays}) == 1 else list(map(as_numbers, arrays))


@dataclass
class _Members:
    """The elements, or rows, of one or two arrays, one after the other."""

    arrays: list[np.ndarray]
    flags: set[str]
    items: np.ndarray
    ranks: np.ndarray  # equal for equal items, and each NaN has its own
    split: int  # where those of the second array start

    def distinct(self, places: np.ndarray) -> np.ndarray:
        """One of these places for each value, in the order that the flags ask for."""
        if "last" in self.flags:
            places = places[::-1]
        chosen = places[np.unique(self.ranks[places], return_index=True)[1]]
        return np.sort(chosen) if "stable" in self.flags else chosen

    def values(self, places: np.ndarray, *shaped_as: np.ndarray) -> np.ndarray:
        items = self.items[places]
        return items if "rows" in self.flags else oriented(items, all(map(is_row, shaped_as)))

    def first_in_second(self) -> np.ndarray:
        """For each item, its first place in the second array from 1, or 0."""
        found, first = np.unique(self.ranks[self.split :], return_index=True)
        places = np.zeros(len(self.ranks), int)
        places[found] = first + 1
        return places[self.ranks]


def _members(values: tuple[Value, ...], options: tuple[Value, ...], *allowed: str) -> _Members:
    _, flags = split_flags(options, 0, "rows", *allowed)
    arrays = _comparable(values)
    if arrays[0].dtype == object:
        flags.discard("rows")  # as MATLAB does
    parts = _rows(arrays) if "rows" in flags else [array.ravel("F") for array in arrays]
    items = np.concatenate(parts)
    return _Members(arrays, flags, items, _ranks(sort_keys(items)), len(parts[0]))


def _rows(arrays: list[np.ndarray]) -> list[np.ndarray]:
    width = max(array.shape[1] for array in arrays)
    parts = [array.reshape(0, width) if array.shape == (0, 0) else array for array in arrays]
    if parts[0].dtype.kind == "U":
        parts = [
            np.pad(one, ((0, 0), (0, width - one.shape[1])), constant_values=" ") for one in parts
        ]
    if any(part.shape[1:] != (width,) for part in parts):
        raise MatlabError("with 'rows' it needs matrices with the same number of columns.")
    return parts


def _ranks(keys: np.ndarray) -> np.ndarray:
    keys = keys[:, None] if keys.ndim == 1 else keys
    order = np.lexsort(keys.T[::-1]) if keys.size else np.arange(len(keys))
    ordered, ranks = keys[order], np.zeros(len(keys), int)
    ranks[order[1:]] = np.cumsum((ordered[1:] != ordered[:-1]).any(axis=1))
    return ranks


def _indices(places: np.ndarray) -> np.ndarray:
    return places[:, None] + 1.0


@builtin()
def unique(x: Value, *options: Value, nargout: int = 1) -> Value:
    array = as_elements(x)
    if not options and nargout <= 1 and array.dtype.kind in "biuf":
        return oriented(np.unique(array, equal_nan=False), is_row(array))
    members = _members((x,), options, "sorted", "stable", "first", "last")
    chosen = members.distinct(np.arange(members.split))
    inverse = np.argsort(members.ranks[chosen])[members.ranks]
    return members.values(chosen, array), _indices(chosen), _indices(inverse)


@builtin()
def ismember(a: Value, b: Value, *options: Value) -> tuple[Value, ...]:
    members = _members((a, b), options)
    shape = (members.split, 1) if "rows" in members.flags else members.arrays[0].shape
    places = members.first_in_second()[: members.split].reshape(shape, order="F")
    return places > 0, places


def _pair(a: Value, b: Value, options: tuple[Value, ...]) -> _Members:
    """The members of two sets, in the class that the result has."""
    arrays = as_elements(a), as_elements(b)
    members = _members((a, b), options, "sorted", "stable")
    if members.items.dtype.kind in "iuf":
        dtype = np.dtype("U1") if is_char(a) or is_char(b) else common_dtype(*arrays)
        members.items = cast(members.items[None], dtype)[0]
    return members


@builtin()
def intersect(a: Value, b: Value, *options: Value) -> tuple[Value, ...]:
    members = _pair(a, b, options)
    in_b = members.first_in_second()
    chosen = members.distinct(np.flatnonzero(in_b[: members.split]))
    return members.values(chosen, *members.arrays), _indices(chosen), _indices(in_b[chosen] - 1)


@builtin()
def setdiff(a: Value, b: Value, *options: Value) -> tuple[Value, ...]:
    members = _pair(a, b, options)
    chosen = members.distinct(np.flatnonzero(members.first_in_second()[: members.split] == 0))
    return members.values(chosen, members.arrays[0]), _indices(chosen)


def _from_both(members: _Members, places: np.ndarray) -> tuple[Value, ...]:
    chosen = members.distinct(places)
    in_a, in_b = chosen[chosen < members.split], chosen[chosen >= members.split] - members.split
    return members.values(chosen, *members.arrays), _indices(in_a), _indices(in_b)


@builtin()
def union(a: Value, b: Value, *options: Value) -> tuple[Value, ...]:
    members = _pair(a, b, options)
    return _from_both(members, np.arange(len(members.ranks)))


@builtin()
def setxor(a: Value, b: Value, *options: Value) -> tuple[Value, ...]:
    members = _pair(a, b, options)
    common = np.intersect1d(members.ranks[: members.split], members.ranks[members.split :])
    return _from_both(members, np.flatnonzero(~np.isin(members.ranks, common)))
