"""MATLAB's values as Python's, and back."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.core.names import NO_NAMES, as_names
from prpy.core.stored import stored
from prpy.io.integers import double_if_exact, int_if_whole
from prpy.io.matlab.elements import MAX_VARIABLE_SIZE, too_large

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,62}")


def _struct(items: dict[str, Any], classname: str) -> "Fields":
    struct = Fields(items)
    struct.classname = classname
    return struct


@stored("struct", "items classname", take=lambda x: (dict(x), x.classname), build=_struct)
class Fields(dict[str, Any]):
    """A struct, or with a ``classname`` an object."""

    classname = ""


def _nested(array: np.ndarray, convert: Callable[[Any], Any]) -> list[Any]:
    """A list for a row or a column, and otherwise a list of rows."""
    items = list(map(convert, array.flat))
    return items if array.size in (0, max(array.shape)) else as_cell(items, array.shape).tolist()


def _text(characters: np.ndarray) -> Any:
    if not characters.size:
        return ""
    rows = np.ascontiguousarray(np.moveaxis(characters, 1, -1))
    rows = rows.view(f"U{rows.shape[-1]}")[..., 0]
    return rows.item() if rows.size == 1 else np.strings.rstrip(rows, " ")


def function_handle(stored: Any) -> Fields:
    """A function handle, from the struct that MATLAB stores for it. It is never run.

    That is ``Fields`` with the ``classname`` "function_handle" and one field, ``function``: a name
    such as "mean", or the text of an anonymous function, such as "@(x)x.^2".
    """
    text = stored["function_handle"]["function"]
    return _struct({"function": re.sub(r"^sf%\d+", "", text)}, "function_handle")


def from_scipy(value: Any) -> Any:
    """What SciPy read, as strings, numbers, arrays, lists and ``Fields``."""
    if not isinstance(value, np.ndarray):  # sparse
        if hasattr(value, "check_format"):
            value.check_format(full_check=True)
        return value
    classname = getattr(value, "classname", None) or ""
    if classname == "function_handle":
        return function_handle(from_scipy(value.flat[0]["wrapped"]))
    has_no_fields = value.dtype == object and value.size and value.flat[0] is None
    if value.dtype.names or classname or has_no_fields:

        def fields(record: Any) -> Fields:
            items = {name: from_scipy(record[name]) for name in value.dtype.names or ()}
            return _struct(items, classname)

        return fields(value.flat[0]) if value.size == 1 else _nested(value, fields)
    if value.dtype == object:
        return _nested(value, from_scipy)
    if value.dtype.kind == "U":
        return _text(value)
    value = value.astype(value.dtype.newbyteorder("="), copy=False)
    return value.flat[0] if value.size == 1 else value


def is_empty(value: Any) -> bool:
    """MATLAB's ``isempty``, which an absent field is too."""
    return value is None or (not value if isinstance(value, str | list) else 0 in np.shape(value))


def matrix_of(value: Any) -> np.ndarray:
    """The real numbers in a field, with at least two dimensions. Singles stay so."""
    if isinstance(value, Fields) and "featsize" in value:  # a dataset that serves as a matrix
        value = value["data"]
    if hasattr(value, "toarray"):
        if 8 * value.shape[0] * value.shape[1] > MAX_VARIABLE_SIZE:
            raise too_large("its sparse matrix, with the zeros filled in,", MAX_VARIABLE_SIZE)
        value = value.toarray()
    array = np.zeros((0, 0)) if is_empty(value) and np.ndim(value) < 2 else np.atleast_2d(value)
    if array.dtype.kind not in "biuf":
        raise PrpyError(f"it has {described(value)} where real numbers belong.")
    return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)


def vector_of(value: Any) -> np.ndarray:
    """The numbers in a field, in one row."""
    return matrix_of(value).ravel().astype(np.float64)


def names_of(value: Any) -> np.ndarray:
    """Names from a numeric vector, a character matrix or a cell array."""
    if is_empty(value):
        return NO_NAMES
    if isinstance(value, list):
        value = [None if is_empty(item) else item for item in value]
        value = as_names([item.rstrip(" ") if isinstance(item, str) else item for item in value])
    names = np.atleast_1d(value.rstrip(" ") if isinstance(value, str) else value)
    return as_names(int_if_whole(names))


def check_name(name: Any, what: str) -> str:
    """A name that MATLAB accepts for a variable or a field."""
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise PrpyError(
            f"MATLAB does not allow {described(name)} as the name of {what}. Use up to 63 letters, "
            "digits and underscores, with a letter first."
        )
    return name


def as_cell(items: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    """A cell array of these items, row by row."""
    return np.fromiter(items, object, len(items)).reshape(shape)


def as_name_matrix(names: np.ndarray) -> np.ndarray:
    """Names as a numeric column, or as a character matrix that is padded with blanks."""
    if not names.size:
        return np.zeros((0, 0))
    if names.dtype.kind != "U":
        return double_if_exact(names.astype(np.int64) if names.dtype == bool else names)[:, None]
    if len(padded := names[np.strings.endswith(names, " ")]):
        raise PrpyError(
            f"{described(padded[0])} ends in a blank, which MATLAB's lists of names cannot hold. "
            "Strip it."
        )
    return pad_with_blanks(names)


def pad_with_blanks(words: np.ndarray) -> np.ndarray:
    """Strings of one length, which SciPy writes as the rows of a character matrix."""
    width = np.strings.str_len(words).max(initial=1)
    return np.strings.ljust(words, width).astype(f"U{width}") if words.size else words
