"""Finding the row with the names among the first rows of a file."""

import re
from collections.abc import Sequence
from statistics import median_high
from typing import NoReturn

from prpy.core.errors import PrpyError, counted
from prpy.io.spreadsheet import layout, row_kinds
from prpy.io.spreadsheet.cell_values import MISSING, is_number
from prpy.io.spreadsheet.header_forms import has_unnamed_index, is_orange_types, read_header
from prpy.io.spreadsheet.layout import (
    Grid,
    Layout,
    is_comment,
    n_filled,
    normalize_name,
)

_ROWS_SEARCHED = 200
_MAX_METADATA = 50  # rows that are as wide as the table


def find_layout(grid: Grid, header: int | None, expected: Sequence[str], sep: str | None) -> Layout:
    """Find the header in the first rows, whose cells are stripped, unless ``header`` gives it.

    It is the row with the ``expected`` column names, or else the last row of names above the
    data. A table that can be read in two ways is an error. ``sep`` is None for a workbook.
    """
    if max(map(len, grid), default=0) > layout.MAX_COLUMNS:
        raise PrpyError(
            f"the table has more than {layout.MAX_COLUMNS:,} columns, which is the limit. "
            "Put each object in a row of its own."
        )
    search = _Search(grid, sep)
    if not search.rows:
        raise PrpyError("the file holds no table: it is empty.")
    if header is not None and header > len(grid):
        raise PrpyError(f"header is {header}, but the file has {counted(len(grid), 'row')}.")
    if header is not None:
        return read_header(grid, header, sep, is_given=True) if header else Layout([], 0, [])
    top = _first_full_row(search.rows)
    index = search.header(top, set(map(normalize_name, expected)))
    if index is None:
        return Layout([], 0, grid[: search.numbers[top] - 1])
    return read_header(grid, search.numbers[index], sep, is_given=False)


def _first_full_row(rows: Grid) -> int:
    """The first row that is as full as the data, which titles are not."""
    # The corner above an index is often empty.
    sizes = [n_filled(row) + (not row[0] and n_filled(row) > 1) for row in rows]
    typical = median_high([n_filled(row) for row in rows[len(rows) // 2 :]])
    top = next(i for i, size in enumerate(sizes) if size >= typical)
    if top and 2 * sizes[0] > typical and row_kinds.is_incomplete_object(rows[0], rows[top:]):
        return 0
    while top + 1 < len(rows) and n_filled(rows[top + 1]) > sizes[top]:
        if any(is_number(cell) or cell in MISSING for cell in filter(None, rows[top + 1])):
            break
        top += 1
    return top


class _Search:
    """The first ``rows`` that have content, with their ``numbers`` as a spreadsheet shows them."""

    def __init__(self, grid: Grid, sep: str | None) -> None:
        self._sep, self.rows, self.numbers = sep, [], []
        for number, row in enumerate(grid, 1):
            if any(row) and not is_comment(row):
                self.rows.append(row)
                self.numbers.append(number)
            if len(self.rows) == _ROWS_SEARCHED:
                break

    def _refuse_either(self, first: int, second: int) -> NoReturn:
        one, other = self.numbers[first], self.numbers[second]
        raise PrpyError(
            f"row {one} or row {other} may be the header. Say which: header={one} or "
            f"header={other}."
        )

    def header(self, top: int, keys: set[str]) -> int | None:
        """The header's index in ``rows``, if there is one; ``top`` is the first full row."""
        rows = self.rows
        for i in (top, *range(top)) if keys else ():
            if keys <= set(map(normalize_name, rows[i])):
                return i + 1 if self._is_lower_half(i + 1, top) else i
        if (lower := self._below_metadata(top, keys)) is not None:
            return lower
        first, below = rows[top], rows[top + 1 :]
        above = rows[top - 1] if top and not any(map(is_number, rows[top - 1])) else []
        if row_kinds.recurs_mostly(above, rows[top:]):  # an object without measurements
            above = []
        # The row above may be a header in which some names are missing.
        has_gaps = len(above) >= len(first) and 2 * n_filled(above) > n_filled(first)
        if above and has_unnamed_index(above, rows[top:], self._sep):
            return top - 1
        if not row_kinds.is_data(first, below):
            if (
                has_gaps
                and row_kinds.is_units(first, below)
                and not row_kinds.has_repeated_words(above)
            ):
                return top - 1
            if has_gaps and row_kinds.has_values(first, below):
                self._refuse_either(top - 1, top)
            return top
        if has_gaps or (top > 1 and self._is_lower_half(top - 1, top)):
            return top - 1
        is_title = n_filled(above) == 1 and len(first) > 2 and not re.search(".[\t;|]", above[0])
        if above and not is_title and not above[0].startswith("#"):
            raise PrpyError(
                f"row {self.numbers[top]} has {counted(n_filled(first), 'value')}, but row "
                f"{self.numbers[top - 1]} has {counted(n_filled(above), 'name')}. Name every "
                "column, and put quotes round cells that hold the separator, such as numbers with "
                "decimal commas. If there is no header, delete the rows above the data."
            )
        if (top and not above) or row_kinds.may_be_names(first, below):
            number = self.numbers[top]
            raise PrpyError(
                f"row {number} has numbers, so it may be the header or the first object. "
                f"Pass header={number} if it names the columns, or header=0 if no row does."
            )
        return top - 1 if above and above[0].startswith("#") else None

    def _is_lower_half(self, i: int, top: int) -> bool:
        """Whether the row continues the names in the row above it."""
        row, below = self.rows[i] if i < len(self.rows) else [], self.rows[i + 1 :]
        if not row_kinds.is_names(row, below) or is_orange_types(row):
            return False
        if row_kinds.has_repeated_words(self.rows[i - 1]):
            return True
        is_other = row_kinds.is_units(row, below) or row_kinds.is_failed_object(row, below)
        fills_gaps = any(
            name and not upper for upper, name in zip(self.rows[i - 1][1:], row[1:], strict=False)
        )
        return not is_other and (i == top or fills_gaps or row_kinds.has_repeated_words(row))

    def _below_metadata(self, top: int, keys: set[str]) -> int | None:
        """A later row of names, if the full rows above it are metadata or its upper half."""
        rows, found = self.rows, None
        for i in range(top + 1, min(top + _MAX_METADATA, len(rows) - 1)):
            row, below = rows[i], rows[i + 1 :]
            if any(row[1:] == earlier[1:] for earlier in rows[:i]) or is_orange_types(row):
                break
            if row_kinds.restates(row, rows[top], below):
                break
            if not row_kinds.is_names(row, below):
                continue
            if keys and keys <= set(map(normalize_name, row)):
                return i
            numeric = row_kinds.numeric_columns(below)
            start = top if found is None else found
            between = [one for one in rows[start:i] if 2 * n_filled(one) > n_filled(row)]
            is_apart = self.numbers[i] > self.numbers[i - 1] + 1
            is_next = i == start + 1 and not is_apart
            is_upper = is_next and row_kinds.has_repeated_words(rows[start])
            if is_upper or all(row_kinds.is_metadata(one, numeric) for one in between):
                found = i
            elif (
                row_kinds.is_units(row, below)
                or row_kinds.is_failed_object(row, below)
                or row_kinds.describes(row, rows[start], below)
            ):
                break
            elif (is_next and row_kinds.has_repeated_words(row)) or (
                is_apart and not any(is_number(cell) for one in between for cell in one)
            ):
                found = i
            elif is_apart or (is_next and len(numeric) > 1):
                self._refuse_either(start, i)
        return found
