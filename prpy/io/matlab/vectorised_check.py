"""The checks of elements.py on all arrays inside a cell array or a struct at once.

An array is plain if SciPy reads it rightly as it stands: real numbers, ASCII text, a cell array or
a struct, of two to four dimensions. All others are left to the check of one array at a time.
Offsets count words of four bytes. Those past the end are clipped, and then fail the check of sizes.
"""

from typing import NamedTuple

import numpy as np

from prpy.io.matlab import codes

_NUMBERS = np.arange(256)
_ITEM_SIZE = np.array([codes.ITEM_SIZES.get(number, 0) for number in range(256)])
_DATA_TYPE = np.array([codes.DATA_TYPE_OF_CLASS.get(number, 0) for number in range(256)])
_IS_NUMBER = np.isin(_NUMBERS, list(codes.NUMBERS))
_IS_TEXT = np.isin(_NUMBERS, [codes.UTF8, codes.UINT16, codes.UTF16])


class Checked(NamedTuple):
    """What is left to do for these arrays."""

    others: list[list[int]]  # of those that are not plain: the first bytes, the ends, the depths
    n_nested: int  # arrays inside those that were asked for
    depth: int  # of the deepest of those
    growth: int  # in bytes, when the plain ones take the type of their class
    needs_mat_dtype: bool


class _Tags(NamedTuple):
    data_type: np.ndarray
    size: np.ndarray  # in bytes
    start: np.ndarray  # of the data
    end: np.ndarray


def _at(words: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return words.take(offsets, mode="clip").astype(np.int64)


def _tags(words: np.ndarray, offsets: np.ndarray) -> _Tags:
    first = _at(words, offsets)
    is_short = first >> 16 != 0
    size = np.where(is_short, first >> 16, _at(words, offsets + 1))
    start = offsets + 2 - is_short
    end = (start + (size + 3 >> 2) + 1) & ~1
    return _Tags(np.minimum(first & 0xFFFF, 255) * (~is_short | (size <= 4)), size, start, end)


def _is_ascii(words: np.ndarray, text: _Tags) -> np.ndarray:
    bounds = np.column_stack([text.start, text.end]).ravel().clip(max=len(words) - 1)
    bits = np.bitwise_or.reduceat(words, bounds)[::2] | _at(words, text.end - 1)
    return bits & np.where(text.data_type == codes.UTF8, 0x80808080, 0xFF80FF80) == 0


def _fields(words: np.ndarray, width: _Tags) -> tuple[np.ndarray, np.ndarray]:
    """How many fields each struct has, or 0 if their names are not plain, and where those end."""
    names, length = _tags(words, width.end), _at(words, width.start)
    is_plain = (width.data_type == codes.INT32) & (width.size == 4) & (length >= 1)
    last = words.view(np.uint8).take(4 * names.start + names.size - 1, mode="clip")
    is_plain &= (names.data_type == codes.INT8) & (last == 0)
    return is_plain * (names.size // np.maximum(length, 1)), names.end


def _depths(bounds: np.ndarray, ends: np.ndarray, n_items: np.ndarray, count: int) -> np.ndarray:
    """How many arrays each lies in; nothing unless their counts and their sizes agree on that."""
    to_come = count + np.append(0, np.cumsum(n_items - 1))
    parents = np.flatnonzero(n_items)
    after = np.searchsorted(bounds[:-1], ends[parents])
    is_tree = to_come[-1] == 0 and to_come[:-1].all()
    if not is_tree or (to_come[after] != to_come[parents] - 1).any():
        return np.zeros(0, np.int64)
    n = len(bounds)
    return np.cumsum(np.bincount(parents + 1, minlength=n) - np.bincount(after, minlength=n))[:-1]


def check_arrays(data: memoryview, order: str, count: int) -> Checked | None:
    """None unless the data is exactly ``count`` arrays, each of the size that it states."""
    words = np.frombuffer(data, order + "u4", len(data) // 8 * 2)
    starts = 2 * np.flatnonzero(words[::2] == codes.MATRIX)
    sizes = _at(words, starts + 1)
    has_flags = (_at(words, starts + 2) == codes.UINT32) & (_at(words, starts + 3) == 8)
    is_array = (sizes % 8 == 0) & (has_flags | (sizes == 0))
    starts, sizes = starts[is_array], sizes[is_array]
    if len(data) % 8 or len(starts) < count:
        return None

    ends, flags, shape = starts + 2 + sizes // 4, _at(words, starts + 4), _tags(words, starts + 6)
    is_plain = (sizes > 0) & (flags & codes.COMPLEX == 0) & (shape.data_type == codes.INT32)
    is_plain &= (shape.size == 8) | (shape.size == 12) | (shape.size == 16)
    is_plain &= (_at(words, shape.end) == codes.INT8) & (_at(words, shape.end + 1) == 0)  # no name
    product = np.ones(len(starts))
    for axis in range(min(shape.size.max() // 4, 4)):
        length = np.where(shape.size > 4 * axis, _at(words, shape.start + axis), 1)
        is_plain &= length < 2**31
        product *= length
    n_values = product.clip(max=2**32).astype(np.int64)

    array_class, body = flags & 0xFF, _tags(words, shape.end + 2)
    n_items, next_array = np.where(array_class == codes.CELL, n_values, 0), shape.end + 2
    if len(rows := np.flatnonzero(array_class == codes.STRUCT)):
        n_fields, next_array[rows] = _fields(words, _Tags(*(part[rows] for part in body)))
        n_items[rows] = n_values[rows] * n_fields.clip(max=len(words))
    n_items *= is_plain & (n_items < len(starts)) & (next_array < ends)
    next_array = np.where(n_items > 0, next_array, ends)

    is_plain &= (body.end == ends) & (body.size == n_values * _ITEM_SIZE[body.data_type])
    is_text = is_plain & (array_class == codes.CHAR) & _IS_TEXT[body.data_type]
    if len(rows := np.flatnonzero(is_text)):
        is_text[rows] = _is_ascii(words, _Tags(*(part[rows] for part in body)))
    data_type = _DATA_TYPE[array_class]
    growth = n_values * np.where(is_text, 4, _ITEM_SIZE[data_type]) - body.size
    is_number = is_plain & _IS_NUMBER[body.data_type] & (data_type > 0)
    is_number &= (growth > 0) | (body.data_type == data_type)
    is_leaf = is_number | is_text

    # Numbers may look like the start of an array. A true one starts where the one before left off.
    is_true = starts >= np.maximum.accumulate(np.append(0, next_array[:-1]))
    bounds = np.append(starts[is_true], len(words))
    if not np.array_equal(bounds, np.append(0, next_array[is_true])):
        return None
    depths = _depths(bounds, ends[is_true], n_items[is_true], count)
    if not len(depths):
        return None
    is_other = is_true & ~is_leaf & (n_items == 0)
    others = [4 * starts[is_other], 4 * ends[is_other], depths[is_other[is_true]]]
    needs_class = (growth > 0) | (flags & codes.LOGICAL != 0)
    return Checked(
        [part.tolist() for part in others],
        len(depths) - count,
        int(depths.max()),
        int(growth.sum(where=is_true & is_leaf)),
        bool((is_true & is_number & needs_class).any()),
    )
