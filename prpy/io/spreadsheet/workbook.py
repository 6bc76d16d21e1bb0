"""The cells of a sheet in an xlsx or xls workbook, as the text that a CSV file would hold."""

import zipfile
from typing import IO, Any

from prpy.core.errors import PrpyError
from prpy.io.spreadsheet import xlsx
from prpy.io.spreadsheet.cell_values import AMBIGUOUS, detect_decimal_mark, is_number
from prpy.io.spreadsheet.layout import Grid, normalize_name

MAX_UNPACKED = 2**28  # bytes
MAX_CELLS = 10_000_000
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx, xls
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
        self._file = xlsx.unpacked(archive) if archive else file
        self._is_xlsx = archive is not None
        self._file.seek(0)
        self._book = CalamineWorkbook.from_filelike(self._file)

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
                found = list(filter(self._has_numbers, found)) or found[:1]
        if len(found) != 1:
            problem = "several sheets hold a table" if found else f"there is no sheet {wanted!r}"
            titles = [f"sheet={name!r}" for name in found or names]
            raise PrpyError(f"{problem}. Choose one: {' or '.join(titles)}.")
        return found[0]

    def _load(self, name: str) -> tuple[Any, xlsx.SheetXml]:
        xml = xlsx.sheet_xml(self._file, name) if self._is_xlsx else xlsx.SheetXml()
        _check_extent(*xlsx.extent(xml.sheet))
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        _check_extent(*(index + 1 for index in sheet.end or (0, 0)))
        return sheet, xml

    def _has_numbers(self, name: str) -> bool:
        try:
            rows = self._load(name)[0].to_python(nrows=100)
        except PrpyError:  # too large to look at, which should not bar the other sheets
            return True
        return sum(any(is_number(str(value)) for value in row[:1000]) for row in rows) > 1

    def values(self, name: str) -> _Rows:
        """The rows from A1, in which cells that are merged downwards all have the value."""
        sheet, xml = self._load(name)
        rows: _Rows = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            if left == right and top < len(rows) and left < len(rows[top]):
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
        xlsx.amend(rows, self._file, name, xml)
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


def _cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    return str(getattr(value, "value", value)).strip()  # an error, such as #DIV/0!, has a value


def read_sheet(file: IO[bytes], wanted: str | None, decimal: str | None) -> tuple[Grid, str | None]:
    """The rows, and the decimal mark in which their numbers are written, if it is known."""
    rows = _read_values(file, wanted)
    texts = [cell.strip() for row in rows for cell in row if type(cell) is str]
    decimal = decimal or detect_decimal_mark(texts := list(dict.fromkeys(texts)))
    if not decimal and any(type(cell) is float and cell % 1 for row in rows for cell in row):
        decimal = "."  # of the numbers as written here, which says nothing about the text
        for text in (text for text in texts if "," in text and is_number(text)):
            cells = (list(map(_cell_text, row)) for row in rows)
            i, row = next((i, row) for i, row in enumerate(cells) if text in row)
            raise PrpyError(f"cell {cell_name(i + 1, row.index(text) + 1)}: {text!r} {AMBIGUOUS}")
    mark = decimal or "."
    return [
        [
            repr(cell).removesuffix(".0").replace(".", mark)
            if type(cell) is float
            else _cell_text(cell)
            for cell in row
        ]
        for row in rows
    ], decimal
