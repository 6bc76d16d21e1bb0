"""MATLAB's values as Python's, and back."""

import re
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.core.file_errors import DEPRECATIONS
from prpy.core.names import NO_NAMES, as_names
from prpy.core.stored import stored
from prpy.io.integers import double_if_exact, int_if_whole
from prpy.io.matlab.limits import MAX_VARIABLE_SIZE, LimitError, too_large
from prpy.io.matlab.text import text_of

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,62}")
_ARRAY, _DOUBLE = np.ndarray, np.dtype(np.float64)
# What reading raises when a file or an object is not laid out as it should be.
LAYOUT_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
# The classes of two kinds of record that stand for no object. MATLAB allows no such names.
COMPLEX_PARTS, UNREADABLE = "complex parts", "unreadable value"


def make_struct(items: dict[str, Any] | Iterable[tuple[str, Any]], classname: str) -> "Fields":
    """A struct, or with a ``classname`` an object."""
    struct = Fields(items)
    if classname:
        struct.classname = classname
    return struct


@stored("struct", "items classname", take=lambda x: (dict(x), x.classname), build=make_struct)
class Fields(dict[str, Any]):
    """A struct, or with a ``classname`` an object."""

    classname = ""


def nested_lists(array: np.ndarray, convert: Callable[[Any], Any]) -> list[Any]:
    """A list for a row or a column, and otherwise a list of rows."""
    return _in_rows(list(map(convert, array.flat)), array.shape)


def _in_rows(items: list[Any], shape: tuple[int, ...]) -> list[Any]:
    return items if len(items) in (0, max(shape)) else as_cell(items, shape).tolist()


def unreadable(reason: str) -> Fields:
    """What stands for a value that could not be read, with the ``reason`` as its one field."""
    return make_struct({"reason": reason}, UNREADABLE)


def or_unreadable(read: Callable[..., Any], *arguments: Any) -> Any:
    """What a reader returns, or why it could not. Only a limit stops the whole file."""
    try:
        return read(*arguments)
    except (LimitError, MemoryError, *DEPRECATIONS):
        raise
    except PrpyError as error:
        return unreadable(error.args[0])
    except Exception as error:  # SciPy, h5py and mat-io raise errors of many kinds
        return unreadable(
            f"it is damaged, or stored in a way that is not known ({error}). Try another copy of "
            "the file."
        )


def complex_from(parts: np.ndarray) -> np.ndarray:
    """The numbers in a record of the class ``COMPLEX_PARTS``."""
    real, imaginary = parts.flat[0]["wrapped"].flat
    numbers = real.astype(np.complex64 if real.dtype.char == "f" else np.complex128)
    numbers.imag = imaginary
    return numbers


def _sparse(value: Any) -> Any:
    from scipy.sparse import csc_matrix

    matrix = csc_matrix(value)  # which kind SciPy gives depends on its version, and on the nesting
    matrix.check_format(full_check=True)
    return matrix.astype(bool) if matrix.dtype == np.uint8 else matrix  # MATLAB has no sparse bytes


def without_fields(value: Any) -> Fields:
    """A record with only the class of an object."""
    return make_struct({}, value.classname.rpartition(":")[2])


def function_handle(stored: Any) -> Fields:
    """A function handle, from the struct that MATLAB stores for it. It is never run.

    That is ``Fields`` with the ``classname`` "function_handle" and one field, ``function``: a name
    such as "mean", or the text of an anonymous function, such as "@(x)x.^2".
    """
    text = stored["function_handle"]["function"]
    return make_struct({"function": re.sub(r"^sf%\d+", "", text)}, "function_handle")


def _from_each(items: Iterable[Any], load_object: Callable[[Any], Any]) -> list[Any]:
    """``from_scipy``, without a call for doubles, which would take half as long as reading them."""
    return [
        (item.flat[0] if item.size == 1 else item)
        if type(item) is _ARRAY and item.dtype == _DOUBLE
        else from_scipy(item, load_object)
        for item in items
    ]


def from_scipy(value: Any, load_object: Callable[[Any], Any] = without_fields) -> Any:
    """What SciPy read, as strings, numbers, arrays, lists and ``Fields``.

    ``load_object`` gets the objects of MATLAB's newer classes, such as tables. Those come from a
    variable with a class like "MCOS:table", and from other objects as mat-io gives them.
    """
    if type(value) is np.ndarray and (kind := value.dtype.kind) not in "OV":
        if kind == "U":
            return text_of(value)
        if value.size == 1:
            return value.flat[0]
        return value if value.dtype.isnative else value.astype(value.dtype.newbyteorder("="))
    classname = getattr(value, "classname", None) or ""
    if ":" in classname or hasattr(value, "type_system"):
        return load_object(value)
    if hasattr(value, "tocsc"):
        return _sparse(value)
    if not isinstance(value, np.ndarray):
        return value
    if classname == COMPLEX_PARTS:
        return from_scipy(complex_from(value))
    if classname == "function_handle":
        return function_handle(from_scipy(value.flat[0]["wrapped"]))
    has_no_fields = value.dtype == object and value.size and value.flat[0] is None
    if value.dtype.names or classname or has_no_fields:
        names = value.dtype.names or ()
        if value.size == 1:
            items = _from_each(value.item() or (), load_object)
            return make_struct(zip(names, items, strict=True), classname)
        columns = [_from_each(value[name].ravel().tolist(), load_object) for name in names]
        rows = zip(*columns, strict=True) if names else [()] * value.size
        structs = [make_struct(items, classname) for items in map(zip, repeat(names), rows)]
        return _in_rows(structs, value.shape)
    if value.dtype == object:
        return _in_rows(_from_each(value.ravel().tolist(), load_object), value.shape)
    return value.item()  # a name or a number among the properties of an object


def is_empty(value: Any) -> bool:
    """MATLAB's ``isempty``, which an absent field is too."""
    return value is None or (not value if isinstance(value, str | list) else 0 in np.shape(value))


def matrix_of(value: Any) -> np.ndarray:
    """The real numbers in a field, with at least two dimensions. Singles stay so."""
    if isinstance(value, Fields) and "featsize" in value:  # a dataset that serves as a matrix
        value = value["data"]
    if hasattr(value, "toarray"):
        if 8 * value.shape[0] * value.shape[1] > MAX_VARIABLE_SIZE:
            remedy = "The record in its place has that matrix in its fields."
            raise too_large(
                "its sparse matrix, with the zeros filled in,", MAX_VARIABLE_SIZE, remedy
            )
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
