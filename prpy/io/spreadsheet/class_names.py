"""Which of the different cells of a column are one name, and when names are numbers."""

import re
from collections.abc import Iterable

import numpy as np

from prpy.io.integers import MAX_EXACT_INTEGER
from prpy.io.spreadsheet.cell_values import UNLABELLED, normal_form, unescape

_WHOLE = re.compile(r"(?:0|-?[1-9][0-9]{0,14})(?:\.0*)?")
# As programs write it. 4E10 is rather the name of a clone or a well.
_SCIENTIFIC = re.compile(r"-?[0-9](?:\.[0-9]+[eE][-+]?|[eE][-+]|[eE](?=0$))[0-9]{1,3}")
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")


def _value(cell: str, decimal: str | None) -> float | None:
    """The number, unless its spelling may mean more, as those of 007 and of version 1.10 do."""
    if not cell[-1:].isdigit() and not cell.endswith("."):
        return None
    if _THOUSANDS.fullmatch(cell) and cell[-4] != decimal:
        return None
    cell = cell.replace(decimal or ".", ".")
    if _WHOLE.fullmatch(cell) or _SCIENTIFIC.fullmatch(cell):
        return value if abs(value := float(cell)) < MAX_EXACT_INTEGER else None
    return float(cell) if _FRACTION.fullmatch(cell) and repr(float(cell)) == cell else None


def as_numbers(cells: Iterable[str], decimal: str | None) -> dict[str, float] | None:
    """The value of each cell that is not empty, if all are numbers and nothing more."""
    values = {}
    for cell in filter(None, cells):
        if (value := _value(cell, decimal)) is None:
            return None
        values[cell] = value
    return values or None


def tidy(cell: str) -> str:
    """In normal form, and empty if it is a word like NA. An escaped cell stays as it is."""
    if cell.startswith("'") and unescape(cell) != cell:
        return cell
    return "" if (cell := normal_form(cell)) in UNLABELLED else cell


def are_tidy(cells: np.ndarray) -> bool:
    """Whether ``tidy`` leaves these strings, which are stripped and ASCII, as they are."""
    points = cells.view(np.uint32)
    spaces = points == ord(" ")
    has_odd_spaces = np.any(spaces[1:] & spaces[:-1]) or np.any((points > 0) & (points < ord(" ")))
    return not has_odd_spaces and not np.isin(cells, list(UNLABELLED)).any()


def merge_numbers(cells: list[str], decimal: str | None) -> list[str]:
    """Give the spellings of one number, such as 1 and 1.0, the shortest among them."""
    values = {cell: value for cell in cells if (value := _value(cell, decimal)) is not None}
    longest_first = sorted(values, key=lambda cell: (len(cell), cell), reverse=True)
    shortest = {values[cell]: cell for cell in longest_first}
    return [shortest[values[cell]] if cell in values else cell for cell in cells]
