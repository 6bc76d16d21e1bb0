"""Cells to the right of a table that are no part of it, such as a calculation."""

from collections.abc import Collection

import numpy as np

from prpy.io.spreadsheet.cell_values import is_number
from prpy.io.spreadsheet.layout import normalize_name
from prpy.io.spreadsheet.rows import is_filled
from prpy.io.spreadsheet.statistics import SUMMARY, mentions
from prpy.io.spreadsheet.xlsx import UNCALCULATED

_SAMPLE = 1000  # cells of a column


def table_width(columns: list[np.ndarray], header: list[str], wanted: Collection[str]) -> int:
    """The number of columns up to a calculation beside the table, or else of all.

    Its columns are mostly empty, and it starts after an empty column or with the name of a
    statistic. A column that is ``wanted`` is never part of it.
    """
    names = header + [""] * (len(columns) - len(header))
    n_rows = max((int(is_filled(cells[:_SAMPLE]).sum()) for cells in columns[:3]), default=0)
    width, is_calculation, has_number = len(columns), False, False
    for j in reversed(range(1, len(columns))):
        if normalize_name(names[j]) in wanted:
            break
        filled = np.flatnonzero(is_filled(columns[j][:_SAMPLE]))
        if not names[j] and 2 * len(filled) <= n_rows:  # it may stand beside the last rows
            filled = np.flatnonzero(is_filled(columns[j]))[:_SAMPLE]
        cells = [str(cell).strip() for cell in columns[j][filled]]
        statistics = list(filter(mentions, cells))
        has_captions = len(set(statistics)) == len(statistics) > 0 and not names[j]
        is_sparse = 2 * len(cells) <= n_rows or (len(cells) < n_rows and not names[j])
        if not (is_sparse or (has_captions and any(map(SUMMARY.fullmatch, statistics)))):
            break
        numbers = [cell for cell in (names[j], *cells) if is_number(cell) or cell == UNCALCULATED]
        is_caption = bool(SUMMARY.fullmatch(names[j]))
        is_caption |= bool(mentions(names[j])) and filled.max(initial=0) < min(n_rows / 2, 12)
        has_captions |= is_caption and not numbers and any(map(is_number, names[j + 1 : j + 2]))
        has_number |= bool(numbers)
        is_calculation |= is_caption or has_captions or is_number(names[j])
        is_calculation |= bool(numbers) and (not names[j] or len(cells) == 1)
        is_gap = not names[j] and not cells
        if has_number and is_calculation and (is_gap or has_captions):
            width, is_calculation, has_number = j, False, False
    return width
