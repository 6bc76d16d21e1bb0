"""How the lines of delimited text split into cells, by Python's csv module."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median_high
from typing import Any

from prpy.core.errors import PrpyError
from prpy.io.spreadsheet.cell_values import UNLABELLED, is_number, unquote
from prpy.io.spreadsheet.layout import Grid

_SENTINEL = "\0"  # a last row, which is swallowed if a quote is left open
_WORDS = "|".join(map(re.escape, sorted(UNLABELLED)))
_QUOTED_WORD = {quote: re.compile(f"{quote}({_WORDS}){quote}(?!{quote})") for quote in "\"'"}


def _reader(lines: Iterable[str], sep: str, **options: Any) -> Any:
    if sep == " ":  # any white space, as for R's read.table
        lines = (line.replace("\t", " ").rstrip(" \r\n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=sep, skipinitialspace=True, **options)


def escape_quoted_words(text: str, sep: str, quote: str = '"') -> str:
    """Give a quoted "NA" the apostrophe that marks text, since a parser drops the quotes."""

    def escaped(word: re.Match[str]) -> str:
        before = text[max(word.start() - 100, 0) : word.start()].rstrip(" " * (sep != " "))
        is_cell = before[-1:] in ("", sep, "\r", "\n", "\t" if sep == " " else "")
        apostrophe = "'" if quote == '"' else "\\'"
        return f"{quote}{apostrophe}{word[1]}{quote}" if is_cell else word[0]

    return _QUOTED_WORD[quote].sub(escaped, text) if quote in text else text


def _split_single_quoted(line: str, sep: str) -> list[str]:
    """As Weka quotes its cells. A quote that is left open gives no cells."""
    lines = [escape_quoted_words(line, sep, "'")]
    try:
        return next(_reader(lines, sep, quotechar="'", escapechar="\\", strict=True))
    except csv.Error:
        return []


def _split_all(lines: list[str], sep: str) -> Grid:
    """The rows that are not blank, in single quotes if those make them more even."""
    try:
        rows = [row for row in _reader(lines, sep) if any(map(str.strip, row))]
    except csv.Error:
        return []
    if not any("'" in line for line in lines) or any("\n" in "".join(row) for row in rows):
        return rows
    single = [_split_single_quoted(line, sep) for line in lines if line.strip()]
    single = [row for row in single if row]
    return single if _n_even(single) >= _n_even(rows) else rows


def _n_even(rows: Grid) -> int:
    """How many rows have the most common number of cells."""
    return max(Counter(map(len, rows)).values(), default=0)


def _digits(rows: Grid) -> int:
    """The characters in cells that are numbers. Splitting 1,5 at its comma leaves fewer."""
    cells = (cell.strip() for row in rows[:20] + rows[20:][-20:] for cell in row[:100])
    return sum(map(len, filter(is_number, cells)))


def _is_ragged(rows: Grid) -> bool:
    """Whether the rows below the titles and the header differ in length."""
    below_titles = list(itertools.dropwhile(lambda row: len(row) < 2, rows))
    return len({len(row) for row in below_titles[1:]}) > 1


def _is_even(rows: Grid) -> bool:
    """Whether there are numbers, and all rows from the one above the first are equally long."""
    first = next((i for i, row in enumerate(rows) if _digits([row])), None)
    return first is not None and len(set(map(len, rows[max(first - 1, 0) :]))) == 1


def _are_spaced(rows: Grid, others: dict[str, Grid]) -> bool:
    """Whether spaces separate the cells, though they also occur inside cells of any table."""
    cells = [cell for row in rows for cell in row[:100]]
    share = sum(map(is_number, cells)) / len(cells)
    if not others:
        return share > 0.4 or (share > 0 and len(rows) > 2 and not _is_ragged(rows))
    is_aligned_by_tabs = list(others) == ["\t"] and _is_ragged(others["\t"])
    has_decimal_commas = list(others) == [","] and _is_even(rows) and not _is_even(others[","])
    has_decimal_commas &= not any(cell.endswith(",") for cell in cells)
    if not (is_aligned_by_tabs or has_decimal_commas) and any(map(_digits, others.values())):
        return False
    return (share > 0.4 or has_decimal_commas) and not _is_ragged(rows)


def detect_separator(lines: list[str]) -> str:
    """Of those that split the rows, one that splits them all alike, and leaves most in numbers."""
    lines = [line for line in lines if not line.startswith("# ")] or lines
    text = "".join(lines)
    splits: dict[str, Grid] = {}
    for sep in "\t;|, ":
        rows = _split_all(lines, sep) if sep in text or (sep == " " and "\t" in text) else []
        splits_rows = rows and median_high(map(len, rows)) > 1
        if splits_rows and sep == " " and _are_spaced(rows, splits):
            return sep
        if splits_rows and sep != " ":
            splits[sep] = rows

    def score(sep: str) -> tuple[bool, int, int]:
        rows = splits[sep]
        return _is_even(rows), _digits(rows), sum(len(row) > 1 for row in rows)

    return max(splits, key=score) if len(splits) > 1 else next(iter(splits), ",")


class Dialect:
    """The separator, and the usual number of cells, as the first ``lines`` show them."""

    def __init__(self, lines: list[str], sep: str | None) -> None:
        self.sep = sep or detect_separator(lines)
        lengths = Counter(map(len, _split_all(lines, self.sep)))
        self._width = max(sorted(lengths), key=lengths.__getitem__, default=0)

    def rows(self, lines: Iterable[str], n_above: int = 0) -> Iterator[tuple[list[str], int]]:
        """Each row's cells, and the number of lines that it takes."""
        lines, again = itertools.tee(itertools.chain(lines, [_SENTINEL]))
        reader = _reader((escape_quoted_words(line, self.sep) for line in lines), self.sep)
        n_rows, n_lines = n_above, 0
        try:
            for row in reader:
                if row == [_SENTINEL]:
                    return
                own = list(itertools.islice(again, reader.line_num - n_lines))
                if len(own) > 1:  # two stray quotes would swallow the rows between them
                    unpadded = (re.sub(f'" +(?=[{self.sep}\r\n]|$)', '"', line) for line in own)
                    next(_reader(unpadded, self.sep, strict=True))
                n_rows, n_lines = n_rows + 1, reader.line_num
                yield self._cells(row, own), len(own)
        except csv.Error:
            pass
        raise PrpyError(
            f"row {n_rows + 1} opens a quote that is not closed, or has a cell of more than "
            f'{csv.field_size_limit():,} characters. Write a quote inside quotes as "".'
        )

    def _cells(self, row: list[str], lines: list[str]) -> list[str]:
        """An apostrophe may also mark text, so it is a quote round separators only if needed."""
        if "'" not in "".join(lines):
            return list(map(str.strip, row))
        if len(row) > self._width and len(lines) == 1:
            single = _split_single_quoted(lines[0], self.sep)
            if self._width <= len(single) < len(row):
                return list(map(str.strip, single))
        return [unquote(cell.strip()) for cell in row]
