"""Character arrays and cells of text: building, joining and trimming them."""

from collections.abc import Callable, Sequence

import numpy as np

from prpy.matlab import library
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    String,
    Value,
    as_array,
    as_cell,
    as_int,
    as_numbers,
    as_text,
    as_value,
    cast,
    class_of,
    is_cell,
    is_char,
    is_handle,
    row_text,
    shape_of,
)

WHITESPACE = " \t\n\v\f\r"


def characters_of(value: Value) -> np.ndarray:
    """Text, or the codes of characters, as an array of them."""
    if isinstance(value, str) or is_char(value):
        return as_array(value)
    return cast(np.trunc(as_numbers(value)), "U1")


def rows_of(value: Value) -> list[str]:
    """The rows of a character array, or of all that a cell holds. An empty array has one."""
    if isinstance(value, str):
        return [str(value)]
    if is_cell(value):
        return [row for item in value.ravel("F") for row in rows_of(item)]
    array = characters_of(value)
    if array.ndim > 2:
        raise UnsupportedError("text of more than two dimensions is not supported.")
    return [row_text(row) for row in array] or [""]


def char_matrix(rows: Sequence[str]) -> Value:
    """A character array of these rows, padded with blanks."""
    width = max(map(len, rows), default=0)
    return as_value(as_array("".join(row.ljust(width) for row in rows)).reshape(len(rows), width))


def texts_of(value: Value, what: str) -> list[str]:
    """One text, or those in a cell."""
    items = value.ravel("F") if is_cell(value) else [value]
    return [as_text(as_value(item), what) for item in items]


def like(text: str, *models: Value) -> str:
    """Text as a string if any model is one, and otherwise as characters."""
    return String(text) if String in map(type, models) else str(text)


def each_text(function: Callable[[str], Value], value: Value) -> Value:
    """Apply a function to one text, or to each in a cell."""
    results = [function(text) for text in texts_of(value, "the first argument")]
    if is_cell(value):
        return as_cell(results, value.shape)
    return like(results[0], value) if type(results[0]) is str else results[0]


@builtin("char", "setstr")
def char(first: Value, *others: Value) -> Value:
    if others or is_cell(first):
        return str2mat(first, *others)
    if is_handle(first):
        return library.attribute("func2str")(first)
    return characters_of(first)


@builtin()
def str2mat(*values: Value) -> Value:
    return char_matrix([row for value in values for row in rows_of(value)])


@builtin()
def strvcat(*values: Value) -> Value:
    return char_matrix([row for value in values for row in rows_of(value) if row])


@builtin()
def cellstr(value: Value) -> Value:
    if is_cell(value):
        if not all(map(is_char, value.flat)):
            raise MatlabError("the cell must hold text only.")
        return value
    if not (isinstance(value, String) or is_char(value) or 0 in shape_of(value)):
        raise MatlabError(f"needs text, not a {class_of(value)}. For numbers, use num2str first.")
    rows = rows_of(value)
    return as_cell(rows if isinstance(value, String) else map(_deblanked, rows), (len(rows), 1))


def _deblanked(text: str) -> str:
    return text.rstrip(WHITESPACE + "\0")


@builtin()
def strcat(first: Value, *others: Value) -> Value:
    """Character arrays lose their trailing whitespace; cells and strings keep it."""
    values = (first, *others)
    has_string = any(isinstance(value, String) for value in values)
    parts = []
    for value in values:
        if is_cell(value):
            parts.append(as_cell(map(_one_row, value.ravel("F")), value.shape))
        else:
            rows = rows_of(value) if has_string else list(map(_deblanked, rows_of(value)))
            parts.append(as_cell(rows, (len(rows), 1)))
    if len({part.shape for part in parts} - {(1, 1)}) > 1:
        raise MatlabError("the arguments must have the same size, or be a single text.")
    joined = sum(parts[1:], parts[0])
    if has_string:
        return one_string(joined.ravel().tolist())
    return joined if any(map(is_cell, values)) else char_matrix(joined.ravel().tolist())


def _one_row(value: Value) -> str:
    row, *others = rows_of(value)
    if others or is_cell(value):
        raise MatlabError("each element of a cell must be one row of text.")
    return row


def one_string(texts: list[str]) -> String:
    if len(texts) != 1:
        raise UnsupportedError("arrays of strings are not supported. Use a cell of texts.")
    return String(texts[0])


def trimmed_text(value: Value, blank: str, *, leading: bool) -> Value:
    """Text without blanks at its ends. A matrix loses only the columns that are all blank."""
    if isinstance(value, str):
        return like(value.strip(blank) if leading else value.rstrip(blank), value)
    if is_cell(value):
        items = (trimmed_text(item, blank, leading=leading) for item in value.ravel("F"))
        return as_cell(items, value.shape)
    if not is_char(value):
        if 0 in shape_of(value):
            return value
        raise MatlabError(f"needs text, not a {class_of(value)}.")
    filled = np.flatnonzero(~np.isin(value, list(blank)).all(axis=0))
    return value[:, filled[0] * leading : filled[-1] + 1] if len(filled) else ""


@builtin()
def strtrim(text: Value) -> Value:
    return trimmed_text(text, WHITESPACE, leading=True)


@builtin()
def deblank(text: Value) -> Value:
    return trimmed_text(text, WHITESPACE + "\0", leading=False)


def _recased(value: Value, change: Callable[[str], str]) -> Value:
    def recased(text: str) -> str:  # letter by letter, as the length must stay
        return "".join(new if len(new := change(old)) == 1 else old for old in text)

    if isinstance(value, str) or is_cell(value):
        return each_text(recased, value)
    return char_matrix(list(map(recased, rows_of(value)))) if is_char(value) else value


@builtin()
def upper(text: Value) -> Value:
    return _recased(text, str.upper)


@builtin()
def lower(text: Value) -> Value:
    return _recased(text, str.lower)


@builtin()
def blanks(count: Value) -> str:
    return " " * as_int(count, "the number of blanks")


@builtin()
def newline() -> str:
    return "\n"


@builtin()
def isstring(value: Value) -> bool:
    return isinstance(value, String)


@builtin()
def strlength(text: Value) -> Value:
    lengths = list(map(len, texts_of(text, "the argument")))
    return np.reshape(lengths, text.shape, order="F") if is_cell(text) else lengths[0]


_CATEGORIES: dict[str, Callable[[str], bool]] = {
    "alpha": str.isalpha,
    "alphanum": str.isalnum,
    "digit": str.isdecimal,
    "lower": str.islower,
    "upper": str.isupper,
    "wspace": str.isspace,
}


@builtin()
def isstrprop(text: Value, category: Value) -> Value:
    if (test := _CATEGORIES.get(as_text(category, "the category"))) is None:
        raise UnsupportedError(f"the category {category!r} is not supported.")
    if is_cell(text):
        return each_text(lambda one: isstrprop(one, category), text)
    return np.vectorize(test, [bool])(characters_of(text))


@builtin()
def isspace(text: Value) -> Value:
    return _is_of_category(text, "wspace")


@builtin()
def isletter(text: Value) -> Value:
    return _is_of_category(text, "alpha")


def _is_of_category(text: Value, category: str) -> Value:
    is_text = isinstance(text, str) or is_char(text)
    return isstrprop(text, category) if is_text else np.zeros(shape_of(text), bool)
