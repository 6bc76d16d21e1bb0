"""Reading columns by a format: ``textscan``, and the older ``textread`` and ``strread``."""

import math
import re
from collections.abc import Sequence

import numpy as np

from prpy.matlab.builtins.files.delimited import dlmread
from prpy.matlab.builtins.files.paths import file_to_read
from prpy.matlab.builtins.files.streams import decoded, stream_of, text_in, unread
from prpy.matlab.builtins.numeric_arguments import named_options
from prpy.matlab.builtins.text.characters import texts_of
from prpy.matlab.builtins.text.formatting import unescaped
from prpy.matlab.builtins.text.numbers import NUMBER, parse_number
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_cell, as_int, as_text, cast

_CONVERSION = re.compile(r"%(\*?)([fndsq]|\[\^\\n\])")
_LINE_END = r"\r\n|\r|\n"


def _conversions(template: Value) -> list[tuple[str, str]]:
    """For each field whether it is skipped, and its letter."""
    if (
        _CONVERSION.sub("", as_text(template, "the format")).replace("\\n", "").strip()
        or not template
    ):
        raise UnsupportedError(
            f"the format {template!r} is not supported. It may have %f, %d, %s, %q and %[^\\n], "
            "with * to skip a field."
        )
    return _CONVERSION.findall(template)


def _fields(
    text: str, letters: list[str], delimiters: list[str], options: dict[str, Value], most: float
) -> tuple[list[str], int]:
    """The fields in the order of the text, and the position where reading stopped."""
    blank = "[" + "".join(one for one in " \t" if one not in delimiters) + "\b]"
    stop = "|".join([*map(re.escape, delimiters or [" ", "\t"]), _LINE_END])
    repeat = "+" * bool(options.get("multipledelimsasone") or not delimiters)
    word = rf"(?:(?!{stop}).)*"
    bodies = {"s": word, "q": rf'"(?:[^"]|"")*"|{word}', "[^\\n]": r"[^\r\n]*"}
    patterns = [
        re.compile(rf"{blank}*({bodies[letter]})(?:(?:{stop}){repeat}|\Z)")
        if letter in bodies
        else re.compile(
            rf"{blank}*(?:({NUMBER}){blank}*(?:{stop}){'*' if repeat else '?'}|(?:{stop}))"
        )
        for letter in letters
    ]
    n_header = as_int(options["headerlines"], "the number of header lines")
    ends = [0, *(match.end() for match in re.finditer(_LINE_END, text))] if n_header else [0]
    position = ends[n_header] if n_header < len(ends) else len(text)
    fields: list[str] = []
    blank_lines = re.compile(rf"(?:{blank}*(?:{_LINE_END}|\Z))*")
    while len(fields) < most * len(letters):
        column = len(fields) % len(letters)
        if (column == 0 or not delimiters) and (skipped := blank_lines.match(text, position)):
            position = skipped.end()
        if position == len(text) or not (match := patterns[column].match(text, position)):
            break
        field, position = match[1] or "", match.end()
        is_quoted = letters[column] == "q" and field.startswith('"')
        fields.append(field[1:-1].replace('""', '"') if is_quoted else field)
    return fields, position


def _columns(
    text: str, template: Value, arguments: Sequence[Value], *, is_old: bool
) -> tuple[list[np.ndarray], int]:
    conversions, has_count = _conversions(template), len(arguments) % 2
    letters = [letter for _, letter in conversions]
    further = {"emptyvalue": 0} if is_old else {"emptyvalue": math.nan, "multipledelimsasone": 0}
    options = named_options(arguments[has_count:], delimiter="", headerlines=0, **further)
    given = list(map(unescaped, texts_of(options["delimiter"], "the delimiter")))
    delimiters = list(given[0]) if isinstance(options["delimiter"], str) else given
    most = arguments[0] if has_count and arguments[0] >= 0 else math.inf
    fields, position = _fields(text, letters, delimiters, options, most)
    if is_old and position < len(text) and len(fields) < most * len(letters):
        raise MatlabError(f"expected a number, but found {text[position:][:20]!r}.")
    if len(fields) % len(letters) and position == len(text):
        raise UnsupportedError("the last row is not complete. Check the format and the delimiter.")
    columns = []
    for index, (is_skipped, letter) in enumerate(conversions):
        texts = fields[index :: len(letters)]
        if is_skipped:
            continue
        if letter not in "fnd":
            columns.append(as_cell(texts, (len(texts), 1)))
            continue
        x = np.array([parse_number(one) if one else options["emptyvalue"] for one in texts], float)
        if letter == "d" and not is_old:
            x = cast(x, np.int32)
        columns.append(x.reshape(-1, 1))
    return columns, position


@builtin()
def textscan(source: Value, template: Value, *arguments: Value) -> tuple[Value, ...]:
    if isinstance(source, str):
        columns, position = _columns(source, template, arguments, is_old=False)
        return as_cell(columns), position
    stream = stream_of(source, writing=False)
    start, data = stream.file.tell(), stream.file.read()
    text = decoded(data)
    mark = text.startswith("\ufeff")
    columns, position = _columns(text[mark:], template, arguments, is_old=False)
    unread(stream, start, data, text, position + mark)
    return as_cell(columns), stream.file.tell()


@builtin()
def strread(text: Value, template: Value = "%f", *arguments: Value) -> tuple[Value, ...]:
    return tuple(_columns(as_text(text, "the first argument"), template, arguments, is_old=True)[0])


@builtin()
def textread(name: Value, template: Value = "", *arguments: Value) -> tuple[Value, ...]:
    if template == "" and not arguments:
        return (dlmread(name, " "),)
    return strread(text_in(file_to_read(name)), template, *arguments)
