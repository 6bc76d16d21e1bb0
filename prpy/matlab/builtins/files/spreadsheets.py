"""``xlsread``."""

import datetime
import math
import re

import numpy as np

from prpy.matlab.builtins.files.paths import file_to_read
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, as_numbers

SPREADSHEETS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")
_RANGE = re.compile(r"([A-Z]+)(\d+)(?::|\.\.)([A-Z]+)(\d+)")


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def cell_range(span: Value) -> tuple[int, int, int, int]:
    """'B2:C5' or [1 1 4 2] as the top, left, bottom and right of Python's slices."""
    if not isinstance(span, str) and (corners := as_numbers(span)).size == 4:
        top, left, bottom, right = map(int, corners.flat)
        return top, left, bottom + 1, right + 1
    if not (match := _RANGE.fullmatch(str(span).upper())):
        raise UnsupportedError(f"a range needs two corners, as in 'B2:C5', not {span!r}.")
    return int(match[2]) - 1, _column(match[1]) - 1, int(match[4]), _column(match[3])


def _within(cells: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The smallest block that has all the used cells."""
    rows, columns = np.nonzero(used)
    if not len(rows):
        return cells[:0, :0]
    return cells[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


@builtin()
def xlsread(name: Value, sheet: Value = 1, span: Value = "") -> tuple[Value, ...]:
    """The numbers, the texts, and all cells. The first two lose the margins that have none."""
    from python_calamine import CalamineError, CalamineWorkbook

    if isinstance(sheet, str) and ":" in sheet:
        sheet, span = 1, sheet
    if not isinstance(sheet, str) and as_int(sheet, "the sheet") < 1:
        raise UnsupportedError("needs the name of a sheet, or its number from 1.")
    file = file_to_read(name, "", *SPREADSHEETS)
    if file.suffix.lower() not in SPREADSHEETS:
        raise UnsupportedError(f"{file} is not a workbook. Read a text file with readmatrix.")
    try:
        with CalamineWorkbook.from_path(file) as book:
            if isinstance(sheet, str):
                page = book.get_sheet_by_name(str(sheet), load_merged_cells=False)
            else:
                page = book.get_sheet_by_index(int(sheet) - 1, load_merged_cells=False)
            rows = page.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise MatlabError(f"cannot read sheet {sheet} of {file}: {error}.") from None
    cells = np.array(rows or [[]], object)
    if has_range := not (isinstance(span, str) and not span):
        top, left, bottom, right = cell_range(span)
        cells = cells[top:bottom, left:right]
    if any(
        isinstance(one, datetime.date | datetime.time | datetime.timedelta) for one in cells.flat
    ):
        raise UnsupportedError("does not read dates and times. Give a range without them.")
    cells = cells if has_range else _within(cells, cells != "")
    is_text = np.vectorize(lambda one: isinstance(one, str), [bool])(cells)
    numbers, texts = np.where(is_text, math.nan, cells).astype(float), np.where(is_text, cells, "")
    raw = np.where(texts != "", texts, numbers.astype(object))
    return _within(numbers, ~is_text), _within(texts, texts != ""), raw
