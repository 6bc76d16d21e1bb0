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
    find_column,
    is_identifier_name,
)
from prpy.io.spreadsheet.rows import data_rows, is_filled


def _transpose(grid: Grid, width: int) -> list[np.ndarray]:
    width = max(width, *map(len, grid), 0)
    filled = (row if len(row) == width else row + [""] * (width - len(row)) for row in grid)
    cells = np.fromiter(itertools.chain.from_iterable(filled), object, len(grid) * width)
    return list(cells.reshape(len(grid), width).T)


def read_body(
    grid: Grid,
    csv_file: CsvFile | None,
    layout: Layout,
    text: Sequence[str | int],
    decimal: str | None,
    usual_mark: str | None,
) -> tuple[dict[int, np.ndarray], np.ndarray, str | None]:
    """The columns in use by their index, the numbers of the rows in use, and the decimal mark."""
    columns = _transpose(grid[layout.start :], len(layout.header))
    in_use = list(_columns_in_use(dict(enumerate(columns)), layout))
    indices = dict(zip(layout.names(in_use), in_use, strict=True))
    textual = {indices[find_column(list(indices), wanted)] for wanted in text}
    textual |= {j for name, j in indices.items() if is_identifier_name(name)}
    candidates = [j for j in in_use if j not in textual]
    sample = np.ravel([columns[j][:200] for j in candidates])
    decimal = decimal or detect_decimal_mark(sample.tolist())
    if csv_file and csv_file.blocks:
        complete = csv_file.columns(columns, candidates, decimal or usual_mark)
        is_assumed = usual_mark and not decimal
        if complete and is_assumed and _have_decimal_commas([complete[j] for j in candidates]):
            complete = csv_file.columns(columns, candidates, None)  # so that every point votes
        rows = itertools.chain(grid[layout.start :], csv_file.later_rows())
        columns = complete or _transpose(list(rows), len(layout.header))
    row_numbers = np.arange(len(columns[0])) + layout.start + 1
    used = _columns_in_use(dict(enumerate(columns)), layout)
    keep = data_rows(list(used.values()), row_numbers)
    if not keep.any():
        raise PrpyError("the table has no rows below its header. Is it the right file?")
    for j, cells in used.items():
        if layout.has_header and j >= len(layout.header):
            row = is_filled(cells).argmax()
            raise PrpyError(
                f"row {row_numbers[row]} has more cells than the header in row {layout.start}: "
                f"{described(cells[row])} is in no column. Name every column, and put quotes round "
                "cells that hold the separator."
            )
    if not keep.all():
        used = _columns_in_use({j: cells[keep] for j, cells in used.items()}, layout)
    return used, row_numbers[keep], decimal


def _have_decimal_commas(columns: list[np.ndarray]) -> bool:
    texts = (column for column in columns if column.dtype == object and "," in "".join(column))
    return any("," in cell and is_number(cell.strip()) for column in texts for cell in set(column))


def _columns_in_use(columns: dict[int, np.ndarray], layout: Layout) -> dict[int, np.ndarray]:
    named = {j for j, name in enumerate(layout.header) if name}
    return {j: cells for j, cells in columns.items() if j in named or is_filled(cells).any()}
