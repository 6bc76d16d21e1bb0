"""Comparing, searching, replacing and splitting text."""

import operator
import re
from collections.abc import Callable

import numpy as np

from prpy.matlab.builtins.numeric_arguments import named_options
from prpy.matlab.builtins.text.characters import (
    WHITESPACE,
    cellstr,
    char,
    characters_of,
    each_text,
    like,
    rows_of,
    texts_of,
)
from prpy.matlab.builtins.text.formatting import unescaped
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
    empty,
    is_cell,
    is_char,
    row_text,
)


def _compared(a: Value, b: Value, *, fold: bool = False, count: int | None = None) -> Value:
    def key(value: Value) -> tuple[object, str] | None:
        if not (isinstance(value, str) or is_char(value)):
            return None
        text = value if isinstance(value, str) else row_text(value)
        rows = 1 if isinstance(value, str) or count is not None else value.shape
        return rows, (text.lower() if fold else text)[:count]

    def same(first: Value, second: Value) -> bool:
        return (known := key(first)) is not None and known == key(second)

    if not (is_cell(a) or is_cell(b)):
        return same(a, b)
    a, b = (a, b) if is_cell(a) else (b, a)
    if not is_cell(b):
        rows = rows_of(b) if is_char(b) else [b]
        if a.size != 1 and len(rows) not in (1, a.size):
            return False
        b = as_cell(rows, a.shape if len(rows) == a.size else (len(rows), 1))
    if a.shape != b.shape and 1 not in (a.size, b.size):
        raise MatlabError("the cells must have the same size, or one must hold a single text.")
    return np.asarray(np.frompyfunc(same, 2, 1)(a, b), bool)


@builtin()
def strcmp(a: Value, b: Value) -> Value:
    return a == b if type(a) is type(b) is str else _compared(a, b)


@builtin()
def strcmpi(a: Value, b: Value) -> Value:
    return _compared(a, b, fold=True)


@builtin()
def strncmp(a: Value, b: Value, count: Value) -> Value:
    return _compared(a, b, count=max(as_int(count, "the number of characters"), 0))


@builtin()
def strncmpi(a: Value, b: Value, count: Value) -> Value:
    return _compared(a, b, fold=True, count=max(as_int(count, "the number of characters"), 0))


@builtin()
def strmatch(start: Value, texts: Value, exact: Value = None) -> Value:
    """The rows are compared as in a character matrix, with their padding. Numbers do too."""
    wanted, rows = (as_numbers(char(one) if is_cell(one) else one) for one in (start, texts))
    if len(wanted) > 1 and wanted.shape[1] > 1:
        raise UnsupportedError("looks for only one text at a time.")
    if not len(rows) or wanted.size > rows.shape[1]:
        return empty()
    found = (rows[:, : wanted.size] == wanted.ravel()).all(axis=1)
    if exact is not None:
        found &= np.isin(rows[:, wanted.size :], (0, ord(" "))).all(axis=1)
    return np.flatnonzero(found)[:, None] + 1


def _starts(text: str, pattern: str) -> list[int]:
    """Where a pattern occurs, also where it overlaps itself."""
    return [m.start() for m in re.finditer(f"(?={re.escape(pattern)})", text)] if pattern else []


@builtin()
def strfind(text: Value, pattern: Value) -> Value:
    if is_cell(text):
        return each_text(lambda one: strfind(one, pattern), text)
    if is_cell(pattern) and pattern.size == 1:
        pattern = pattern.item()
    if isinstance(text, str) and isinstance(pattern, str):
        return [start + 1 for start in _starts(text, pattern)]
    x, wanted = as_numbers(text), as_numbers(pattern)
    if max(len(x), len(wanted)) > 1:
        raise MatlabError("the text and the pattern must each be one row.")
    if not 0 < wanted.size <= x.size:
        return empty()
    windows = np.lib.stride_tricks.sliding_window_view(x[0], wanted.size)
    return (np.flatnonzero((windows == wanted).all(axis=1)) + 1).tolist()


@builtin()
def findstr(a: Value, b: Value) -> Value:
    """The shorter is looked for in the longer."""
    return strfind(a, b) if as_array(a).size >= as_array(b).size else strfind(b, a)


@builtin()
def strrep(text: Value, old: Value, new: Value) -> Value:
    def replaced(one: str, before: str, after: str) -> str:
        pieces, done = [], 0
        for start in _starts(one, before):
            pieces += [one[done:start], after]
            done = start + len(before)
        return "".join(pieces) + one[done:]

    values = (text, old, new)
    parts = [
        as_cell(texts_of(one, "an argument"), one.shape) if is_cell(one) else as_cell(rows_of(one))
        for one in values
    ]
    if any(part.size > 1 and not is_cell(one) for part, one in zip(parts, values, strict=True)):
        raise MatlabError("the text must be one row, or a cell of texts.")
    if len({part.shape for part in parts} - {(1, 1)}) > 1:
        raise MatlabError("the cells must have the same size.")
    results = np.frompyfunc(replaced, 3, 1)(*parts)
    return results if any(map(is_cell, values)) else like(results.item(), *values)


def _any_of(patterns: list[str]) -> str:
    """A regular expression for any of these texts, the longest first."""
    return "|".join(map(re.escape, sorted(patterns, key=len, reverse=True)))


@builtin()
def replace(text: Value, old: Value, new: Value) -> Value:
    olds, news = texts_of(old, "the old text"), texts_of(new, "the new text")
    if len(news) not in (1, len(olds)):
        raise MatlabError("give one new text, or one for each old text.")
    table = dict(zip(olds, news * len(olds), strict=False))
    return each_text(lambda one: re.sub(_any_of(olds), lambda match: table[match[0]], one), text)


@builtin()
def erase(text: Value, old: Value) -> Value:
    return replace(text, old, "")


def _finder(test: Callable[[str, str], bool]) -> Callable[..., Value]:
    def find(text: Value, pattern: Value, *options: Value) -> Value:
        fold = str.lower if named_options(options, ignorecase=False)["ignorecase"] else str
        patterns = list(map(fold, texts_of(pattern, "the pattern")))
        found = each_text(lambda one: any(test(fold(one), part) for part in patterns), text)
        return found.astype(bool) if is_cell(found) else found

    return find


builtin("contains")(_finder(operator.contains))
builtin("startsWith")(_finder(str.startswith))
builtin("endsWith")(_finder(str.endswith))


@builtin()
def strtok(text: Value, delimiters: Value = WHITESPACE + "\0") -> tuple[Value, ...]:
    stops = "".join(rows_of(delimiters))
    if is_char(text) and not isinstance(text, str):
        text = row_text(characters_of(text))

    def split(one: str) -> tuple[str, str]:
        rest = one.lstrip(stops)
        end = next((n for n, character in enumerate(rest) if character in stops), len(rest))
        return rest[:end], rest[end:]

    return each_text(lambda one: split(one)[0], text), each_text(lambda one: split(one)[1], text)


@builtin()
def strsplit(text: Value, *options: Value) -> tuple[Value, ...]:
    if isinstance(text, String):
        raise UnsupportedError("would give an array of strings. Split char(text) instead.")
    given = len(options) % 2
    delimiters = texts_of(options[0], "the delimiter") if given else list(WHITESPACE)
    collapse = named_options(options[given:], collapsedelimiters=True)["collapsedelimiters"]
    text, pattern = as_text(text, "the first argument"), _any_of(list(map(unescaped, delimiters)))
    parts = re.split(f"((?:{pattern}){'+' if collapse else ''})", text) if pattern else [text]
    return as_cell(parts[::2]), as_cell(parts[1::2])


@builtin()
def strjoin(texts: Value, delimiter: Value = " ") -> Value:
    if not is_cell(texts):
        raise MatlabError("the first argument must be a cell of texts.")
    items = texts_of(cellstr(texts), "what the cell holds")
    if not is_cell(delimiter):
        return unescaped(as_text(delimiter, "the delimiter")).join(items)
    between = texts_of(delimiter, "a delimiter")
    if len(between) != len(items) - 1:
        raise MatlabError("give one delimiter, or one fewer than there are texts.")
    return "".join(map(operator.add, items, [*between, ""]))
