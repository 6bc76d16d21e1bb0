"""The cells below the header, as columns."""

import itertools
from collections.abc import Sequence

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.io.spreadsheet.cell_values import detect_decimal_mark, is_number
from prpy.io.spreadsheet.csv import CsvFile
from prpy.io.spreadsheet.layout import (
    Grid,
    Layout,
    filled_width,
    find_column,
    is_identifier_name,
    normalize_name,
)
from prpy.io.spreadsheet.rows import data_rows, filled_rows, is_filled
from prpy.io.spreadsheet.side_cells import table_width
from prpy.io.spreadsheet.text_columns import containing
from prpy.io.spreadsheet.workbook import Sheet, cell_name
from prpy.io.spreadsheet.xlsx import UNCALCULATED


def _transpose(grid: Grid, width: int) -> list[np.ndarray]:
    width = max(width, *map(len, grid), 0)
    filled = (row if len(row) == width else row + [""] * (width - len(row)) for row in grid)
    cells = np.fromiter(itertools.chain.from_iterable(filled), object, len(grid) * width)
    return list(cells.reshape(len(grid), width).T)


def read_body(
    file: CsvFile | Sheet,
    layout: Layout,
    text: Sequence[str | int],
    decimal: str | None,
    usual_mark: str | None,
    every_row: bool,
) -> tuple[dict[int, np.ndarray], np.ndarray, str | None]:
    """The columns in use by their index, the numbers of the rows in use, and the decimal mark."""
    columns = _transpose(file.head[layout.start :], len(layout.header))
    wanted = {normalize_name(name) for name in text if isinstance(name, str)}

    def in_table(columns: list[np.ndarray]) -> dict[int, np.ndarray]:
        width = None if every_row else table_width(columns, layout.header, wanted)
        return _columns_in_use(dict(enumerate(columns[:width])), layout)

    in_use = in_table(columns)
    indices = dict(zip(layout.names(in_use), in_use, strict=True))
    textual = {indices[find_column(list(indices), one)] for one in text}
    textual |= {j for name, j in indices.items() if is_identifier_name(name)}
    candidates = [j for j in in_use if j not in textual]
    sample = np.ravel([columns[j][:200] for j in candidates])
    decimal = decimal or detect_decimal_mark(sample.tolist())
    if isinstance(file, Sheet):
        columns = file.columns(columns, candidates) if file.later else columns
    elif file.blocks:
        complete = file.columns(columns, candidates, decimal or usual_mark)
        is_assumed = usual_mark and not decimal
        if complete and is_assumed and _have_decimal_commas([complete[j] for j in candidates]):
            complete = file.columns(columns, candidates, None)  # so that every point votes
        rows = itertools.chain(file.head[layout.start :], file.later_rows())
        columns = complete or _transpose(list(rows), len(layout.header))
    row_numbers = np.arange(layout.start + 1, layout.start + 1 + len(columns[0]))
    used = in_table(columns)
    if every_row and used:
        keep = filled_rows(list(used.values()), row_numbers)
    else:
        keep = data_rows(used, layout, row_numbers, decimal or ".")
    if not keep.any():
        raise PrpyError("the table has no rows below its header. Is it the right file?")
    if not keep.all():
        # A slice copies nothing, and most rows that are no data close the table.
        kept = slice(keep.sum()) if keep[: keep.sum()].all() else keep
        used = _columns_in_use({j: cells[kept] for j, cells in used.items()}, layout)
        row_numbers = row_numbers[kept]
    if not every_row:
        _check_unnamed(used, layout, row_numbers)
    if isinstance(file, Sheet):
        _check_formulas(used, layout, row_numbers)
    return used, row_numbers, decimal


def _check_unnamed(columns: dict[int, np.ndarray], layout: Layout, rows: np.ndarray) -> None:
    """Refuse cells past the header's end, and a few numbers past its last name."""
    last_name = filled_width(layout.header)
    for j in [j for j in columns if j >= last_name] if layout.row else ():
        filled = np.flatnonzero(is_filled(cells := columns[j]))
        is_stray = 2 * len(filled) < len(rows) and is_number(str(cells[filled[0]]).strip())
        if j >= len(layout.header) or is_stray:
            raise PrpyError(
                f"row {rows[filled[0]]} has more cells than the header in row {layout.row}: "
                f"{described(cells[filled[0]])} is in no column. Name every column, and put quotes "
                "round cells that hold the separator. Leave an empty column between the table and "
                "a calculation."
            )


def _check_formulas(columns: dict[int, np.ndarray], layout: Layout, rows: np.ndarray) -> None:
    for j, cells in columns.items():
        texts = [
            "".join(layout.header[j : j + 1]),
            *(cells.tolist() if cells.dtype == object else ()),
        ]
        if UNCALCULATED in texts:
            row = np.append(layout.row, rows)[texts.index(UNCALCULATED)]
            raise PrpyError(
                f"cell {cell_name(row, j + 1)} has a formula that was never calculated. Open "
                "the workbook in a spreadsheet, recalculate it (in LibreOffice, Ctrl+Shift+F9), "
                "and save it."
            )


def _have_decimal_commas(columns: list[np.ndarray]) -> bool:
    texts = (column for column in columns if column.dtype == object)
    return any(is_number(cell.strip()) for column in texts for cell in containing(column, ","))


def _columns_in_use(columns: dict[int, np.ndarray], layout: Layout) -> dict[int, np.ndarray]:
    named = {j for j, name in enumerate(layout.header) if name}
    return {
        j: cells
        for j, cells in columns.items()
        if j in named or is_filled(cells[:1]).any() or is_filled(cells).any()
    }
