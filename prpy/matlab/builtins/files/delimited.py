"""Tables of text: ``load`` for text files, ``dlmread``, ``importdata`` and their kin."""

import csv
import math
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

from prpy.io.atomic import atomic_write
from prpy.matlab import library
from prpy.matlab.builtins.files.paths import file_to_read, local_path
from prpy.matlab.builtins.files.spreadsheets import SPREADSHEETS, cell_range
from prpy.matlab.builtins.files.streams import text_in
from prpy.matlab.builtins.numeric_arguments import named_options
from prpy.matlab.builtins.text.formatting import formatted, unescaped
from prpy.matlab.builtins.text.numbers import NUMBER, parse_number
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    Struct,
    Value,
    as_cell,
    as_int,
    as_numbers,
    as_text,
    empty,
    is_char,
    shape_of,
)

_IMAGES = (".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff")
_is_number = re.compile(NUMBER).fullmatch

Rows = dict[int, list[str]]  # the fields of each line that has any, by its number


def _lines(file: Path, skipped: int = 0) -> dict[int, str]:
    lines = text_in(file).split("\n")[skipped:]
    return {number: line for number, line in enumerate(lines, skipped + 1) if line.strip()}


def _refuse_decimal_commas(file: Path, lines: dict[int, str]) -> None:
    """MATLAB would take each of those numbers for two, or for text."""
    field = r"[-+]?\d[\d.]*,\d+(?:[eE][-+]?\d+)?"
    pattern = re.compile(rf"(?:^|[;\t])\s*{field}\s*[;\t]\s*\S|\S\s*[;\t]\s*{field}\s*$")
    for number, line in lines.items():
        is_mixed = "," in line and (";" in line or "\t" in line) and pattern.search(line)
        if is_mixed and line.count(",") <= len(re.findall(field, line)):
            raise UnsupportedError(
                f"line {number} of {file} seems to have decimal commas. Replace them by points."
            )


def _split(file: Path, lines: dict[int, str], delimiter: Value = "") -> tuple[Rows, str]:
    """The rows and their delimiter. Unless that is given, the last lines show it."""
    delimiter = unescaped(as_text(delimiter, "the delimiter")) if all(shape_of(delimiter)) else ""
    if delimiter != ",":
        _refuse_decimal_commas(file, lines)
    if len(delimiter) > 1:
        raise UnsupportedError("the delimiter must be one character.")
    if not delimiter:
        sample = [line.strip() for line in list(lines.values())[-20:]]
        counts = {mark: sum(mark in line for line in sample) for mark in ",;\t|"}
        delimiter = max(counts, key=counts.__getitem__)
        has_blanks = all(re.search(r"\d +[-+.\d]", line) for line in sample[-1:])
        if 2 * counts[delimiter] < max(len(sample), 1) or (delimiter == "\t" and has_blanks):
            delimiter = " "
    if delimiter == " ":
        return {number: line.split() for number, line in lines.items()}, delimiter
    return {
        n: [one.strip() for one in line.split(delimiter)] for n, line in lines.items()
    }, delimiter


def _matrix(
    file: Path, rows: Rows, missing: float, remedy: str, kind: type[Exception]
) -> np.ndarray:
    """Empty fields and the ends of short rows are ``missing``. Text is an error of this kind."""
    matrix = np.full((len(rows), max(map(len, rows.values()), default=0)), missing, float)
    for target, (number, row) in zip(matrix, rows.items(), strict=True):
        with suppress(ValueError):  # the quick way
            if "_" not in "".join(row):  # which Python allows in a number
                target[: len(row)] = list(map(float, row))
                continue
        if text := [field for field in row if field and not _is_number(field)]:
            raise kind(f"line {number} of {file} has {text[0][:40]!r}, not a number. {remedy}")
        target[: len(row)] = [parse_number(field) if field else missing for field in row]
    return matrix


def numeric_table(file: Path) -> np.ndarray:
    """What ``load`` makes of a text file: full rows of numbers, with comments after ``%``."""
    lines = {number: line.partition("%")[0] for number, line in _lines(file).items()}
    _refuse_decimal_commas(file, lines)
    rows: Rows = {}
    for number, line in lines.items():
        line = line.replace(";", ",")
        if row := line.replace(",", " ").split():
            rows[number] = row
            if "," in line and re.search(r",\s*,\s*[^\s,]", f",{line}"):
                raise UnsupportedError(
                    f"line {number} of {file} has an empty field. Write NaN there, or read the "
                    "file with readmatrix."
                )
    remedy = "Start lines of text with %, or read the file with importdata or readmatrix."
    matrix = _matrix(file, rows, math.nan, remedy, MatlabError)
    width = len(next(iter(rows.values()), []))
    if uneven := [number for number, row in rows.items() if len(row) != width]:
        raise MatlabError(
            f"line {uneven[0]} of {file} has {len(rows[uneven[0]])} numbers, and the lines before "
            f"it have {width}. Write NaN where one is missing."
        )
    return matrix


@builtin()
def dlmread(name: Value, delimiter: Value = "", top: Value = 0, left: Value = None) -> Value:
    """After the delimiter come the offsets of the first row and column, or a range."""
    bottom = right = None
    if left is not None or shape_of(top) == (1, 1):
        top, left = as_int(top, "the first row"), as_int(left or 0, "the first column")
    else:
        top, left, bottom, right = cell_range(top)
    file = file_to_read(name)
    lines = dict(list(_lines(file, top).items())[: None if bottom is None else bottom - top])
    rows = {number: row[left:right] for number, row in _split(file, lines, delimiter)[0].items()}
    if not rows:
        raise MatlabError(f"{file} has no numbers there.")
    return _matrix(file, rows, 0, "Give the rows and the columns to skip.", MatlabError)


@builtin()
def csvread(name: Value, top: Value = 0, left: Value = 0, span: Value = None) -> Value:
    return dlmread(name, ",", top, left) if span is None else dlmread(name, ",", span)


@builtin()
def readmatrix(name: Value, *pairs: Value) -> Value:
    options = named_options(pairs, delimiter="", numheaderlines=None, filetype="text")
    file = file_to_read(name)
    if file.suffix.lower() in SPREADSHEETS or options["filetype"] != "text":
        raise UnsupportedError("reads only text files. Use xlsread for a spreadsheet.")
    lines = _lines(file, as_int(options["numheaderlines"] or 0, "NumHeaderLines"))
    rows, delimiter = _split(file, lines, options["delimiter"])
    for number, line in lines.items():
        if '"' in line:
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            rows[number] = [field.strip() for field in fields]
    rows = _without_last_delimiter(rows)
    numbers = {n: [one if _is_number(one) else "" for one in row] for n, row in rows.items()}
    if rows and not any(map(any, numbers.values())):
        raise UnsupportedError(f"finds no numbers in {file}. Give the option 'Delimiter'.")
    counts = Counter(j for row in numbers.values() for j, field in enumerate(row) if field)
    numeric = {j for j, count in counts.items() if 2 * count >= len(rows)}
    if options["numheaderlines"] is None:
        # The body starts at the first row that has numbers where most rows have them.
        for number, row in rows.items():
            texts = [j for j in numeric if j >= len(row) or row[j] != numbers[number][j]]
            if any(numbers[number]) and 2 * len(texts) < len(numeric):
                break
            del numbers[number]
    for number, row in numbers.items():  # words are NaN, but a number in another spelling is not
        for j in numeric.intersection(range(len(row))):
            if not row[j] and re.search(r"\d", rows[number][j]) and "#" not in rows[number][j]:
                row[j] = rows[number][j]
    return _matrix(file, numbers, math.nan, "Write it as a plain number.", UnsupportedError)


def _text_columns(row: list[str]) -> int:
    """The number of fields before those that are numbers or empty."""
    return max((j for j, one in enumerate(row, 1) if one and not _is_number(one)), default=0)


def _is_data(row: list[str], n_text: int, width: int) -> bool:
    """A full row with one bad value among its numbers is no header."""
    n_numbers = len(list(filter(_is_number, row[n_text:])))
    is_mostly_numbers = len(row) == width and 2 * n_numbers > width - n_text
    return is_mostly_numbers or (n_numbers > 0 and _text_columns(row) <= n_text)


def _without_last_delimiter(rows: Rows) -> Rows:
    """A delimiter at the end of every line opens no further column."""
    if any(row[-1] for row in rows.values() if row):
        return rows
    return {number: row[:-1] for number, row in rows.items()}


def _imported(file: Path, delimiter: Value, n_header: int | None) -> tuple[Value, str, int]:
    lines = _lines(file)
    rows, delimiter = _split(file, lines, delimiter)
    numeric = [number for number, row in rows.items() if any(row[_text_columns(row) :])]
    if not numeric:
        return as_cell(lines.values(), (len(lines), 1)) if lines else empty(), delimiter, len(lines)
    n_text = Counter(_text_columns(rows[n]) for n in numeric[::-1][:20]).most_common(1)[0][0]
    if n_header is None:
        starts = (n for n in rows if _is_data(rows[n], n_text, len(rows[numeric[-1]])))
        n_header = next(starts) - 1
    body = {number: row for number, row in rows.items() if number > n_header}
    numbers = _without_last_delimiter({number: row[n_text:] for number, row in body.items()})
    data = _matrix(file, numbers, math.nan, "Read the file with readmatrix.", UnsupportedError)
    texts = [[line] for number, line in lines.items() if number <= n_header]
    if texts and len(names := rows[list(rows)[len(texts) - 1]]) == n_text + data.shape[1]:
        texts[-1] = names
    texts += [row[:n_text] for row in body.values() if n_text]
    if not texts:
        return data, delimiter, 0
    width = max(map(len, texts))
    textdata = np.array([row + [""] * (width - len(row)) for row in texts], object)
    result = Struct(data=data, textdata=textdata)
    if textdata.shape == (len(data), 1):
        result.rowheaders = textdata
    elif width == data.shape[1]:
        result.colheaders = textdata[-1:]
    return result, delimiter, n_header


@builtin()
def importdata(name: Value, delimiter: Value = "", n_header: Value = None) -> tuple[Value, ...]:
    file = file_to_read(name)
    suffix = file.suffix.lower()
    if suffix == ".mat":
        found = library.attribute("load")(str(file))
        value = next(iter(vars(found).values())) if len(vars(found)) == 1 else found
    elif suffix in _IMAGES:
        value = library.attribute("imread")(str(file))
    elif suffix in SPREADSHEETS:
        raise UnsupportedError("does not read spreadsheets. Use xlsread.")
    else:
        return _imported(file, delimiter, n_header and as_int(n_header, "the number of lines"))
    return value, math.nan, 0


def _write(name: Value, text: str, *, appends: bool) -> None:
    path = local_path(name)
    with path.open("ab") if appends else atomic_write(path) as file:
        file.write(text.encode())


def _table_text(matrix: Value, delimiter: str, template: str, top: int, left: int) -> list[str]:
    x = as_numbers(matrix)
    if x.dtype.kind == "c":
        raise UnsupportedError("does not write complex numbers.")
    x = x.reshape(len(x), math.prod(x.shape[1:]), order="F")
    rows = [delimiter.join(formatted(template, [one]) for one in row) for row in x.tolist()]
    return [delimiter * (left + x.shape[1] - 1)] * top + [delimiter * left + row for row in rows]


@builtin()
def dlmwrite(name: Value, matrix: Value, *arguments: Value) -> None:
    rest = [one for one in arguments if not (isinstance(one, str) and one == "-append")]
    appends, pairs = len(rest) < len(arguments), []
    for key in ("delimiter", "roffset", "coffset"):
        if rest and not (isinstance(rest[0], str) and len(rest[0]) > 2):
            pairs += [key, rest.pop(0)]
    defaults = {"delimiter": ",", "roffset": 0, "coffset": 0, "precision": 5, "newline": "unix"}
    options = named_options(pairs + rest, **defaults)
    template = "%c" if is_char(matrix) else options["precision"]
    lines = _table_text(
        matrix,
        unescaped(as_text(options["delimiter"], "the delimiter")),
        template if isinstance(template, str) else f"%.{as_int(template, 'the precision')}g",
        as_int(options["roffset"], "the first row"),
        as_int(options["coffset"], "the first column"),
    )
    end = "\r\n" if options["newline"] == "pc" else "\n"
    _write(name, "".join(line + end for line in lines), appends=appends)


@builtin()
def csvwrite(name: Value, matrix: Value, top: Value = 0, left: Value = 0) -> None:
    dlmwrite(name, matrix, ",", top, left)
