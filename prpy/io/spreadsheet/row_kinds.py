"""Whether one of the first rows holds data, names, units or metadata, judged by the rows below."""

import re
import string
from collections.abc import Iterable

import numpy as np

from prpy.io.spreadsheet.cell_values import DATE, MISSING, is_number, parse_number
from prpy.io.spreadsheet.layout import Grid, n_filled, normalize_name

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 30, 100
_PREFIX = "[fpnu\u00b5\u03bcmcdhkMGT]?"
_BASE_UNIT = (
    rf"(?:{_PREFIX}(?:[mgslLMVAWJNKUS\u2126\u03a9]|mol|Hz|Pa|Da|eV|bar|rad|IU|cal|bp|Gy|Bq|Eq|Wh)"
    r"|[%‰°$€£#]|[°º] ?[CF]|[CFhdyn]|mmHg|(?i:(?:sec|second|min|minute|hr|hour|day|week|month|yr"
    r"|year|degree|px|pixel|count|cell|event|micron|lb|unit|mfi)s?|(?:pico|nano|micro|milli"
    r"|centi|kilo)?(?:met[er]{2}|lit[er]{2}|gram|second|molar|volt)s?|deg ?[cf]?|percent"
    r"|pp[mbt]|a\.?u\.?|r[fl]u|od|[rb]pm|db|in|ft|mph|ratio|unitless|none))(?:\^?[-⁻]?[1-3¹²³])?"
)
_UNIT = re.compile(
    rf"[\[(].*[\])]|% of .*|(?:1/|sq\.? ?|square )?{_BASE_UNIT}(?:(?: ?[/*·] ?| |\.){_BASE_UNIT})*"
)
_NO_VALUE = re.compile(r"(?i)n\W?[adm]\W?|\W.*|b?[ld]o?[dlq]|(miss|fail|undet|err|no ).*")
_SHAPES = str.maketrans(string.ascii_letters + string.digits, "a" * 26 + "A" * 26 + "9" * 10)


def _is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def _present_cells(rows: Grid, j: int) -> list[str]:
    return [row[j] for row in rows if j < len(row) and row[j] not in MISSING]


def _recurs(row: list[str], j: int, below: Grid) -> bool:
    """Whether a cell comes back in its column, other than in a repetition of its whole row."""
    return any(other[j : j + 1] == [row[j]] and other[1:] != row[1:] for other in below)


def _holds_numbers(below: Grid, j: int) -> bool:
    cells = _present_cells(below, j)
    return 2 * sum(map(is_number, cells)) > len(cells)


def numeric_columns(below: Grid) -> list[int]:
    """The first columns in which most cells are numbers, but for rows of nothing but words."""
    sample = [row for row in below[:_SAMPLE_ROWS] if any(map(is_number, row[:_SAMPLE_COLUMNS]))]
    width = min(max(map(len, sample), default=0), _SAMPLE_COLUMNS)
    return [j for j in range(width) if _holds_numbers(sample, j)]


def has_values(row: list[str], below: Grid) -> bool:
    """Whether it has a number, NA, or a word that recurs in its column."""
    return any(
        cell and (not _is_word(cell) or _recurs(row, j, below)) for j, cell in enumerate(row)
    )


def _n_recurring(row: list[str], below: Grid) -> int:
    return sum(_recurs(row, j, below) for j, cell in enumerate(row[:20]) if cell)


def recurs_mostly(row: list[str], below: Grid) -> bool:
    """Whether half of its words come back in their columns, as those of classes do."""
    return _n_recurring(row, below) >= max(n_filled(row[:20]) / 2, 1)


def is_data(row: list[str], below: Grid) -> bool:
    """Whether it has numbers, and no word above numbers or empty corner above an index.

    A word in the midst of its numbers may be a stray one, and does not count. In a table without
    numbers, it is data if most of its words recur.
    """
    index, numbers = _present_cells(below, 0), np.flatnonzero(list(map(is_number, row)))
    if not len(numbers):
        most_recur = _n_recurring(row, below) > max(n_filled(row[:20]) / 2, 2)
        return most_recur and not numeric_columns(below)
    if not row[0] and index == list(map(str, range(len(below)))):
        return False
    is_numbered = any(row == ["", *map(str, range(k, k + len(row) - 1))] for k in (0, 1))
    if is_numbered and len(row) > 3 and len(index) == len(below):  # such as the map of a plate
        return False
    return not any(
        cell not in MISSING and not numbers[0] <= j <= numbers[-1] and _holds_numbers(below, j)
        for j, cell in enumerate(row)
    )


def _is_in_range(value: float, cells: list[str]) -> bool:
    """Whether it is no further from these numbers than they are from each other."""
    others = [x for cell in cells if (x := parse_number(cell, ".")) is not None]
    return bool(others) and 2 * min(others) - max(others) <= value <= 2 * max(others) - min(others)


def _shape(word: str) -> str:
    """Such as 'Aa_9' for 'Dish_12'."""
    return re.sub(r"(.)\1+", r"\1", word.translate(_SHAPES))


def is_built_like(word: str, others: Iterable[str]) -> bool:
    """Whether it has the shape of one of these identifiers. That of a plain word says nothing."""
    return not word.isalpha() and _shape(word) in map(_shape, others)


def _looks_alike(word: str, below: Grid, j: int) -> bool:
    return is_built_like(word, _present_cells(below, j))


def may_be_names(row: list[str], below: Grid) -> bool:
    """Whether a row with numbers may be a header all the same.

    It may if they are evenly spaced, as wavelengths are. It may too if it has a word that never
    recurs, unless that is an identifier or a rare category beside ordinary numbers.
    """
    numbers = {j: x for j, cell in enumerate(row) if (x := parse_number(cell, ".")) is not None}
    steps = np.diff(np.nan_to_num(list(numbers.values()), posinf=0, neginf=0))
    words = [j for j, cell in enumerate(row) if _is_word(cell)]
    new_words = [j for j in words if row[j] not in _present_cells(below, j)]
    is_even = len(steps) > 1 and steps[0] and np.allclose(steps, steps[0], 0.1, 0)
    if is_even or list(numbers.values()) == [0, 1]:
        return bool(new_words) or not words
    if not new_words or not numbers:
        return False
    if any(_holds_numbers(below, j) for j in new_words):
        return True
    sample = list(numbers)[:_SAMPLE_COLUMNS]
    if np.mean([_is_in_range(numbers[j], _present_cells(below, j)) for j in sample]) < 0.8:
        return True
    is_sorted = np.all(steps > 0) or np.all(steps < 0)
    return bool(is_sorted and not all(_looks_alike(row[j], below, j) for j in new_words))


def is_incomplete_object(row: list[str], below: Grid) -> bool:
    """Whether each cell that it fills is like those below it, and some are numbers."""
    if not row[0] or len(row) != len(below[0]) or not is_data(below[0], below[1:]):
        return False
    cells = {j: parse_number(cell, ".") for j, cell in enumerate(row[:_SAMPLE_COLUMNS]) if cell}
    return any(x is not None for x in cells.values()) and all(
        _recurs(row, j, below) or _looks_alike(row[j], below, j)
        if x is None
        else _is_in_range(x, _present_cells(below, j))
        for j, x in cells.items()
    )


def is_names(row: list[str], below: Grid) -> bool:
    """Whether it has no number, a word above each column of numbers, and no word that recurs."""
    if any(map(is_number, row[:_SAMPLE_COLUMNS])) or not (numeric := numeric_columns(below)):
        return False
    # An index often has no name.
    named = [row[j] for j in numeric if j < len(row) and _is_word(row[j])]
    if not named or len(named) < len(numeric) - (0 in numeric and not row[0]):
        return False
    cells = enumerate(row[:_SAMPLE_COLUMNS])
    return not any(cell and _recurs(row, j, below) for j, cell in cells)


def is_units(row: list[str], below: Grid) -> bool:
    """Whether it has no number, and most of its words above numbers are units, such as mg/l."""
    if any(map(is_number, row[:_SAMPLE_COLUMNS])):
        return False
    numeric = numeric_columns(below)
    words = {j: cell for j, cell in enumerate(row[:_SAMPLE_COLUMNS]) if cell.strip("-\u2013/")}
    units = {j for j, cell in words.items() if _UNIT.fullmatch(cell)}
    above_numbers = [j for j in numeric if j in words and words[j] not in MISSING]
    if not above_numbers or any(_recurs(row, j, below) for j in words if j not in units):
        return False
    if re.fullmatch(r"(?i)[#\[( ]*units?[:\])]?", row[0]):
        return True
    n_units = len(units.intersection(above_numbers))
    names_object = any(j not in units and j not in numeric for j in words)
    return 2 * n_units >= len(above_numbers) and n_units > names_object


def describes(row: list[str], names: list[str], below: Grid) -> bool:
    """Whether it has words below the ``names`` of the measurements, and nothing below others."""
    if not is_names(row, below) or is_failed_object(row, below) or has_repeated_words(names):
        return False
    described = [j for j, cell in enumerate(row[:_SAMPLE_COLUMNS]) if cell]
    named = {j for j, cell in enumerate(names[:_SAMPLE_COLUMNS]) if cell}
    is_below_numbers = set(described) <= set(numeric_columns(below))
    return is_below_numbers and {0, *described} <= named and len(named) > len(described) > 1


def restates(row: list[str], names: list[str], below: Grid) -> bool:
    """Whether it has no number, and spells a measurement's name anew, as in TrackMate's files."""
    pairs = dict(enumerate(zip(row[:_SAMPLE_COLUMNS], names, strict=False)))
    again = {j for j, (a, b) in pairs.items() if a != b and normalize_name(a) == normalize_name(b)}
    if len(again) < 2 or any(map(is_number, row[:_SAMPLE_COLUMNS])):
        return False
    return not again.isdisjoint(numeric_columns(below))


def is_failed_object(row: list[str], below: Grid) -> bool:
    """Whether it has one word, such as n.d., for all its measurements."""
    numeric = numeric_columns(below)
    if len(words := {row[j] for j in numeric if j < len(row)}) != 1:
        return False
    others = [j for j, cell in enumerate(row[:_SAMPLE_COLUMNS]) if cell and j not in numeric]
    look_alike = others and all(_looks_alike(row[j], below, j) for j in others)
    return bool(look_alike or _NO_VALUE.fullmatch(words.pop()))


def is_metadata(row: list[str], numeric: list[int]) -> bool:
    """Whether it is a comment, or has keys and values that do not fit these columns of numbers."""
    if row[0].startswith("#") or any(cell.endswith((":", "=")) for cell in row):
        return True
    if all(re.fullmatch(r"[\w ]+=[^=]+", cell) for cell in row if cell):
        return True
    has_value = any(is_number(cell) or DATE.search(cell) for cell in row[:_SAMPLE_COLUMNS])
    return has_value and any(_is_word(row[j]) for j in numeric if j < len(row))


def has_repeated_words(row: list[str]) -> bool:
    """Whether its words repeat, as in the row that names the groups of columns in a header."""
    words = list(filter(None, row))
    return len(set(words)) < len(words) and all(map(_is_word, words))
