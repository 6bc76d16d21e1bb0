"""The cells of an xlsx sheet, as the text that a CSV file would hold."""

import re
import warnings
import zipfile
from typing import IO, Any

from prpy.core.errors import PrpyError
from prpy.io.spreadsheet.cell_values import AMBIGUOUS, detect_decimal_mark, is_number
from prpy.io.spreadsheet.layout import Grid, normalize_name

MAX_UNPACKED = 2**28  # bytes
MAX_CELLS = 10_000_000
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx, xls


def _open_workbook(file: IO[bytes], *, values: bool) -> Any:
    import openpyxl

    file.seek(0)
    if file.read(4) == WORKBOOK_SIGNATURES[1]:
        raise PrpyError("this is an .xls or encrypted workbook. Save it as plain .xlsx or CSV.")

    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_UNPACKED:
            with warnings.catch_warnings(action="ignore"):  # about styles, or deprecations
                return openpyxl.load_workbook(file, data_only=values, keep_links=False)
    except Exception as error:  # whatever the ZIP and XML layers make of a damaged file
        raise PrpyError(
            "the file is damaged, or an archive but no xlsx workbook. Save it again as .xlsx or "
            "as CSV."
        ) from error
    raise PrpyError(
        f"the workbook unpacks to {size:,} bytes, and the limit is {MAX_UNPACKED:,}. "
        "Save the sheet as CSV."
    )


def _choose_sheet(book: Any, wanted: str | None) -> Any:
    """The sheet with that name, or else the only visible one with a table of numbers."""
    if wanted is not None:
        name = normalize_name(wanted)
        found = [sheet for sheet in book.worksheets if normalize_name(sheet.title) == name]
    else:
        found = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if len(found) > 1:
            found = list(filter(_has_numbers, found)) or found[:1]
    if len(found) != 1:
        problem = "several sheets hold a table" if found else f"there is no sheet {wanted!r}"
        titles = [f"sheet={sheet.title!r}" for sheet in found or book.worksheets]
        raise PrpyError(f"{problem}. Choose one: {' or '.join(titles)}.")
    return found[0]


def _has_numbers(sheet: Any) -> bool:
    rows = sheet.iter_rows(1, min(sheet.max_row, 100), 1, min(sheet.max_column, 1000), True)
    return sum(any(is_number(str(value)) for value in row) for row in rows) > 1


def _cell_text(cell: Any, decimal: str) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return "" if value is None else str(value).strip()


def read_sheet(file: IO[bytes], wanted: str | None, decimal: str | None) -> tuple[Grid, str | None]:
    """The rows, and the decimal mark in which their numbers are written, if it is known."""
    sheet = _choose_sheet(_open_workbook(file, values=True), wanted)
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise PrpyError(
            f"the sheet spans {sheet.dimensions}, and the limit is {MAX_CELLS:,} cells. "
            "Delete unused rows and columns, or save it as CSV."
        )
    rows = list(sheet.iter_rows())
    cells = [cell for row in rows for cell in row]
    if blanks := [cell for cell in cells if cell.value is None and cell.data_type == "n"]:
        formulas = _open_workbook(file, values=False)[sheet.title]
        for cell in blanks:
            if formulas.cell(cell.row, cell.column).data_type == "f":
                raise PrpyError(
                    f"cell {cell.coordinate} has a formula that was never calculated. "
                    "Open the workbook in a spreadsheet, and save it."
                )
    texts = {cell.value.strip(): cell for cell in cells if isinstance(cell.value, str)}
    decimal = decimal or detect_decimal_mark(list(texts))
    if not decimal and any(isinstance(cell.value, float) for cell in cells):
        decimal = "."  # of the numbers as written here, which says nothing about the text
        for text, cell in texts.items():
            if "," in text and is_number(text):
                raise PrpyError(f"cell {cell.coordinate}: {text!r} {AMBIGUOUS}")
    grid = [[_cell_text(cell, decimal or ".") for cell in row] for row in rows]
    for merged in sheet.merged_cells.ranges:
        if merged.min_col == merged.max_col:  # one value for several objects
            for row in grid[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return grid, decimal
