"""Cells to the right of a table that are no part of it, such as a calculation."""

from collections.abc import Collection

import numpy as np

from prpy.io.spreadsheet.cell_values import is_number
from prpy.io.spreadsheet.layout import normalize_name
from prpy.io.spreadsheet.rows import is_filled
from prpy.io.spreadsheet.statistics import SUMMARY
from prpy.io.spreadsheet.xlsx import UNCALCULATED


def table_width(columns: list[np.ndarray], header: list[str], wanted: Collection[str]) -> int:
    """The number of columns up to a calculation beside the table, or else of all.

    Its columns are mostly empty, and it starts after an empty column or with the name of a
    statistic. A column that is ``wanted`` is never part of it.
    """
    names = header + [""] * (len(columns) - len(header))
    n_rows = max((int(is_filled(cells[:1000]).sum()) for cells in columns[:3]), default=0)
    width, is_calculation, has_number = len(columns), False, False
    for j in reversed(range(1, len(columns))):
        filled = is_filled(columns[j][:1000])
        cells = [str(cell).strip() for cell in columns[j][:1000][filled]]
        statistics = [cell for cell in cells if SUMMARY.fullmatch(cell)]
        has_captions = len(set(statistics)) == len(statistics) > 0 and not names[j]
        is_sparse = 2 * len(cells) <= n_rows or (len(cells) < n_rows and not names[j])
        if normalize_name(names[j]) in wanted or not (is_sparse or has_captions):
            break
        numbers = [cell for cell in (names[j], *cells) if is_number(cell) or cell == UNCALCULATED]
        is_caption = bool(SUMMARY.fullmatch(names[j]))
        has_captions |= is_caption and (j + 1 < len(names) and is_number(names[j + 1]))
        has_number |= bool(numbers)
        is_calculation |= is_caption or has_captions or is_number(names[j])
        is_calculation |= bool(numbers) and (not names[j] or len(cells) == 1)
        is_gap = not names[j] and not is_filled(columns[j]).any()
        if has_number and is_calculation and (is_gap or has_captions):
            width, is_calculation, has_number = j, False, False
    return width
