"""Character arrays, whose sizes count UTF-16 units in MATLAB and UTF-8 units in Octave."""

import codecs
from typing import Any

import numpy as np

_decode = codecs.utf_32_le_decode if np.little_endian else codecs.utf_32_be_decode


def characters_of(units: np.ndarray, utf8: bool = False) -> np.ndarray:
    """An array of code units as one of whole characters. Rows that shrink are padded."""
    is_wide = units.dtype.itemsize > 1
    if not units.size or units.max() < (0xD800 if is_wide else 0x80 if utf8 else 0x100):
        return units.astype(np.uint32).view("U1")
    codec = f"utf-{8 * units.dtype.itemsize}-le" if is_wide else "utf-8"
    rows = np.moveaxis(units.astype(units.dtype.newbyteorder("<")), 1, -1)
    words = [row.tobytes().decode(codec, "replace") for row in rows.reshape(-1, rows.shape[-1])]
    width = max(map(len, words))
    padded = np.array([word.ljust(width) for word in words], f"U{width}")
    return np.moveaxis(padded.view("U1").reshape(*rows.shape[:-1], width), -1, 1)


def rows_of(characters: np.ndarray) -> np.ndarray:
    """The strings along the second axis, which the result lacks."""
    if not characters.size:
        return np.array([""])
    rows = np.ascontiguousarray(characters.transpose(0, *range(2, characters.ndim), 1))
    return rows.view(f"U{rows.shape[-1]}")[..., 0]


def text_of(characters: np.ndarray) -> Any:
    """A string for one row, and otherwise an array of them without the blanks that pad them."""
    if 0 < characters.size == characters.shape[1]:  # the quick way, for cells of many words
        return _decode(characters.ravel().data, "replace", True)[0].rstrip("\0")
    rows = rows_of(characters)
    return rows.item() if rows.size == 1 else np.strings.rstrip(rows, " ")
