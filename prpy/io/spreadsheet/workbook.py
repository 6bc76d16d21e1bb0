"""The cells of a sheet in an xlsx or xls workbook, as the text that a CSV file would hold."""

import itertools
import re
import struct
import zipfile
from collections.abc import Iterable
from typing import IO, Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.io.spreadsheet import xlsx
from prpy.io.spreadsheet.cell_values import AMBIGUOUS, detect_decimal_mark, is_number, plain_numbers
from prpy.io.spreadsheet.layout import HEAD_ROWS, Grid, is_comment, normalize_name

MAX_UNPACKED = 2**28  # bytes
MAX_CELLS = 10_000_000
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx, xls
_XLS_DIMENSIONS = re.compile(rb"\0\x02\x0e\0..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.DOTALL)
_Rows = list[list[Any]]


def cell_name(row: int, column: int) -> str:
    """Such as B3, from numbers that start at 1."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


def _check_extent(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise PrpyError(
            f"the sheet spans A1:{cell_name(rows, columns)}, and the limit is {MAX_CELLS:,} "
            "cells. Delete unused rows and columns, or save it as CSV."
        )


def _check_xls(content: bytes) -> None:
    """calamine fills the matrices of all sheets as it opens the file."""
    sizes = [struct.unpack("<IH", b"".join(one)) for one in _XLS_DIMENSIONS.findall(content)]
    if (n_cells := sum(rows * columns for rows, columns in sizes)) > MAX_CELLS:
        raise PrpyError(
            f"the sheets of the xls file span {n_cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Delete unused rows and columns, or save the sheet as CSV."
        )


class _Workbook:
    """calamine's workbook, with the limits checked before it fills a sheet's matrix."""

    def __init__(self, file: IO[bytes]) -> None:
        from python_calamine import CalamineWorkbook

        file.seek(0)
        archive = zipfile.ZipFile(file) if file.read(4) == WORKBOOK_SIGNATURES[0] else None
        size = sum(part.file_size for part in archive.infolist()) if archive else 0
        if (size := max(size, file.seek(0, 2))) > MAX_UNPACKED:
            raise PrpyError(
                f"the workbook unpacks to {size:,} bytes, and the limit is {MAX_UNPACKED:,}. "
                "Save the sheet as CSV."
            )
        self._package = xlsx.Package(file := xlsx.unpacked(archive)) if archive else None
        if not archive:
            file.seek(0)
            _check_xls(file.read())
        file.seek(0)
        self._book = CalamineWorkbook.from_filelike(file)
        self._loaded: dict[str, Any] = {}  # the last sheet with numbers

    def choose_sheet(self, wanted: str | None) -> str:
        """The sheet with that name, or else the only visible one with a table of numbers."""
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        sheets = [one for one in self._book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if wanted is not None:
            found = [name for name in names if normalize_name(name) == normalize_name(wanted)]
        else:
            found = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            if len(found) > 1:
                tables = list(itertools.islice(filter(self._has_numbers, found), 2))
                found = found if len(tables) > 1 else tables or found[:1]
        if len(found) != 1:
            problem = "several sheets hold a table" if found else f"there is no sheet {wanted!r}"
            titles = [f"sheet={name!r}" for name in (found or names)[:30]]
            raise PrpyError(f"{problem}. Choose one: {' or '.join(titles)}.")
        return found[0]

    def _load(self, name: str) -> Any:
        if self._package:
            _check_extent(*xlsx.extent(xml := self._package.sheet(name)))
            if self._package.has_more_text(xml, MAX_UNPACKED):
                raise PrpyError(
                    f"the sheet's text unpacks to more than the limit of {MAX_UNPACKED:,} bytes. "
                    "Save it as CSV."
                )
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        _check_extent(*(index + 1 for index in sheet.end or (0, 0)))
        return sheet

    def _has_numbers(self, name: str) -> bool:
        try:
            rows = (sheet := self._load(name)).to_python(nrows=100)
        except PrpyError:  # too large to look at, which should not bar the other sheets
            return True
        if sum(any(is_number(str(value)) for value in row[:1000]) for row in rows) < 2:
            return False
        self._loaded = {name: sheet}
        return True

    def values(self, name: str) -> _Rows:
        """The rows from A1, in which cells that are merged downwards all have the value."""
        sheet = self._loaded.pop(name, None) or self._load(name)
        rows: _Rows = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        ends: dict[int, int] = {}  # by column: ranges that overlap would cost without bound
        for (top, left), (bottom, right) in sorted(sheet.merged_cell_ranges):
            if left == right and ends.get(left, -1) < top < len(rows) and left < len(rows[top]):
                ends[left] = bottom
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
        if self._package:
            xlsx.amend(rows, self._package, name)
        return rows


def _read_values(file: IO[bytes], wanted: str | None) -> _Rows:
    from python_calamine import PasswordError

    try:
        book = _Workbook(file)
        return book.values(book.choose_sheet(wanted))
    except (PrpyError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise PrpyError("the workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # a damaged file may also cause a panic, which is no Exception
        if "limit exceeded" in str(error):
            raise PrpyError(
                f"the workbook spans more than the limit of {MAX_CELLS:,} cells. Delete unused "
                "rows and columns, or save the sheet as CSV."
            ) from None
        raise PrpyError(
            "the file is damaged, or is an archive or document but no xlsx or xls workbook. "
            "Unpack it, or save it again as .xlsx or as CSV."
        ) from error


def _cell_text(value: Any, mark: str) -> str:
    if type(value) is str:
        return value.strip()
    if value is None:
        return ""
    if type(value) is float:
        return repr(value).removesuffix(".0").replace(".", mark)
    if isinstance(value, bool):
        return str(value).upper()
    return str(getattr(value, "value", value))  # an error, such as #DIV/0!, has a value


def _decimal_mark(rows: _Rows) -> str | None:
    """That of the numbers that were typed as text, or else a point if it will be needed."""
    cells = itertools.chain.from_iterable(rows)
    texts = list(map(str.strip, dict.fromkeys(filter(str.__instancecheck__, cells))))
    if decimal := detect_decimal_mark(texts):
        return decimal
    if not any(type(cell) is float and cell % 1 for row in rows for cell in row):
        return None
    for text in (text for text in texts if "," in text and is_number(text)):
        written = ([_cell_text(cell, ".") for cell in row] for row in rows)
        i, row = next((i, row) for i, row in enumerate(written) if text in row)
        raise PrpyError(f"cell {cell_name(i + 1, row.index(text) + 1)}: {text!r} {AMBIGUOUS}")
    return "."


class Sheet:
    """The ``head`` of a sheet as text, with numbers in the ``decimal`` mark if that is known.

    ``n_titles`` is the number of rows that are known to stand above the header.
    """

    def __init__(
        self, file: IO[bytes], name: str | None, decimal: str | None, n_titles: int
    ) -> None:
        rows = _read_values(file, name)
        self.decimal = decimal or _decimal_mark(rows)
        self._mark, wanted = self.decimal or ".", n_titles + HEAD_ROWS
        self.head: Grid = []
        for row in rows:
            self.head.append(cells := self._texts(row))
            if not (wanted := wanted - (any(cells) and not is_comment(cells))):
                break
        self.later = rows[len(self.head) :]

    def _texts(self, values: Iterable[Any]) -> list[str]:
        return [_cell_text(value, self._mark) for value in values]

    def columns(self, head: list[np.ndarray], candidates: list[int]) -> list[np.ndarray]:
        """The columns that start with ``head``. Those ``candidates`` that can be are floats."""
        columns, numeric = [], set(candidates)
        empty, later = np.full(len(head[0]), "", object), itertools.zip_longest(*self.later)
        for j, (top, rest) in enumerate(itertools.zip_longest(head, later)):
            top, rest = empty if top is None else top, rest or (None,) * len(self.later)
            is_numeric = j in numeric and set(map(type, rest)) <= {float, int, type(None)}
            values = plain_numbers(top.tolist(), self.decimal) if is_numeric else None
            if values is not None and np.isfinite(values).any():
                columns.append(np.concatenate([values, np.array(rest, float)]))
            else:
                columns.append(np.concatenate([top, np.array(self._texts(rest), object)]))
        return columns
