"""Finding the header among the first rows of a file, and a column by its name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

import numpy as np

from prpy.core.errors import PrpyError, counted
from prpy.io.spreadsheet.cell_values import MISSING, is_number, parse_number, unescape

MAX_COLUMNS = 100_000
_ROWS_SEARCHED = 200
Grid = list[list[str]]
_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?(id|ident|identifier))|.*[a-z]I[dD]")


def is_identifier_name(name: str) -> bool:
    """Whether a column's name is like id, cell_id or patientID."""
    return bool(_IDENTIFIER.fullmatch(name))


def normalize_name(name: str) -> str:
    """What is left of a name without its letter case and spacing."""
    return " ".join(re.split(r"[\s_]+", name.strip())).casefold()


def find_column(names: Sequence[str], wanted: str | int) -> str:
    """The column with this name, in any letter case, or at this index from 0."""
    if isinstance(wanted, str):
        found = [name for name in names if name == wanted]
        found = found or [name for name in names if normalize_name(name) == normalize_name(wanted)]
    else:
        found = [names[wanted]] if -len(names) <= wanted < len(names) else []
    if len(found) != 1:
        shown = ", ".join(map(repr, names[:30])) + (", ..." if len(names) > 30 else "")
        problem = "several columns match" if found else "there is no column"
        raise PrpyError(f"{problem} {wanted!r}. Choose from: {shown}.")
    return found[0]


@dataclass(frozen=True)
class Layout:
    """The header's cells, of which some may be empty, and the number of rows above the data."""

    header: list[str]
    start: int
    has_header: bool = True

    def names(self, indices: Sequence[int]) -> list[str]:
        """The names of the columns in use. An index that was saved without a name is 'id'."""
        names = [unescape(self.header[j]) if j < len(self.header) else "" for j in indices]
        if self.has_header and len(names) > 1 and not names[0] and "id" not in names:
            names[0] = "id"
        names = [name or f"column {number}" for number, name in enumerate(names, 1)]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise PrpyError(
                f"row {self.start} names several columns {repeated[0]!r}. Give each its own name. "
                "If that is not the header, give the header's row number, as in header=3."
            )
        return names


def is_comment(row: Sequence[str]) -> bool:
    """Whether the row is a remark that starts with # and fills no other cell."""
    return bool(row) and row[0].startswith("# ") and not any(row[1:])


def find_layout(grid: Grid, header: int | None, expected: Sequence[str]) -> Layout:
    """Find the header in the first rows, whose cells are stripped, unless ``header`` gives it.

    It is the row with the ``expected`` column names, or else the first full row if that is no
    data, or else the row above that. A table that can be read in two ways is an error.
    """
    if max(map(len, grid), default=0) > MAX_COLUMNS:
        raise PrpyError(
            f"the table has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Put each object in a row of its own."
        )
    nonblank = [i for i, row in enumerate(grid) if any(row) and not is_comment(row)]
    if not nonblank:
        raise PrpyError("the file holds no table: it is empty.")
    if header is not None and header > len(grid):
        raise PrpyError(f"header is {header}, but the file has {counted(len(grid), 'row')}.")
    if header is not None:
        return Layout(grid[header - 1], header) if header else Layout([], 0, has_header=False)
    rows = [grid[i] for i in nonblank[:_ROWS_SEARCHED]]
    top = _first_full_row(rows)
    number, number_above = nonblank[top] + 1, nonblank[top - 1] + 1  # as a spreadsheet shows them
    keys = set(map(normalize_name, expected))
    for i in (top, *range(top)) if keys else ():
        if keys <= set(map(normalize_name, rows[i])):
            return Layout(rows[i], nonblank[i] + 1)
    first, below = rows[top], rows[top + 1 :]
    above = rows[top - 1] if top and not any(map(is_number, rows[top - 1])) else []
    # The row above may be a header in which some names are missing.
    has_gaps = len(above) >= len(first) and 2 * _n_filled(above) > _n_filled(first)
    if not _is_data(first, below):
        if has_gaps and _has_values(first, below):
            raise PrpyError(
                f"row {number_above} or row {number} may be the header. Say which: "
                f"header={number_above} or header={number}."
            )
        return Layout(first, number)
    if has_gaps:
        return Layout(above, number_above)
    if above:
        raise PrpyError(
            f"row {number} has {counted(_n_filled(first), 'value')}, but row "
            f"{number_above} has {counted(_n_filled(above), 'name')}. Name every column, and "
            "put quotes round cells that hold the separator, such as numbers with decimal commas. "
            "If there is no header, delete the rows above the data."
        )
    if top or _may_be_names(rows[0], rows[1:]):
        raise PrpyError(
            f"row {number} has numbers, so it may be the header or the first object. "
            f"Pass header={number} if it names the columns, or header=0 if no row does."
        )
    return Layout([], nonblank[0], has_header=False)


def align_header(layout: Layout, grid: Grid) -> Layout:
    """For space-separated text: no cell is empty there, so a name too many shifts the others."""
    width = max(map(len, grid[layout.start :]), default=0)
    if layout.header[:1] == ["#"] and len(layout.header) > width:  # as numpy.savetxt writes it
        layout = Layout(layout.header[1:], layout.start)
    if len(layout.header) > width > 0:
        raise PrpyError(
            f"row {layout.start} has {counted(len(layout.header), 'name')} for "
            f"{counted(width, 'column')}. Put quotes round names that hold a space."
        )
    return layout


def _n_filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def _first_full_row(rows: Grid) -> int:
    """The first row that is as full as the data, which titles are not."""
    # The corner above an index is often empty.
    sizes = [_n_filled(row) + (not row[0] and _n_filled(row) > 1) for row in rows]
    typical = median_high([_n_filled(row) for row in rows[len(rows) // 2 :]])
    top = next(i for i, size in enumerate(sizes) if size >= typical)
    while top + 1 < len(rows) and _n_filled(rows[top + 1]) > sizes[top]:
        if any(is_number(cell) or cell in MISSING for cell in filter(None, rows[top + 1])):
            break
        top += 1
    return top


def _present_cells(rows: Grid, j: int) -> list[str]:
    return [row[j] for row in rows if j < len(row) and row[j] not in MISSING]


def _has_values(row: list[str], below: Grid) -> bool:
    """Whether it has a number, NA, or a word that recurs in its column."""
    return any(
        cell and (is_number(cell) or cell in MISSING or cell in _present_cells(below, j))
        for j, cell in enumerate(row)
    )


def _is_data(row: list[str], below: Grid) -> bool:
    """Whether it has numbers, and no word above numbers or empty corner above an index.

    A word in the midst of its numbers may be a stray one, and does not count.
    """
    index, numbers = _present_cells(below, 0), np.flatnonzero(list(map(is_number, row)))
    if not len(numbers) or (not row[0] and index == list(map(str, range(len(below))))):
        return False
    for j, cell in enumerate(row):
        if cell not in MISSING and not numbers[0] <= j <= numbers[-1]:
            cells = _present_cells(below, j)
            if 2 * sum(map(is_number, cells)) > len(cells):
                return False
    return True


def _may_be_names(row: list[str], below: Grid) -> bool:
    """Whether it has evenly spaced numbers, such as wavelengths, or a word that never recurs."""
    numbers = [value for cell in row if (value := parse_number(cell, ".")) is not None]
    steps = np.diff(np.nan_to_num(numbers, posinf=0, neginf=0))
    if numbers == [0, 1] or (len(steps) > 1 and steps[0] and np.allclose(steps, steps[0], 0.1, 0)):
        return True
    words = [j for j, cell in enumerate(row) if cell not in MISSING and not is_number(cell)]
    return any(row[j] not in _present_cells(below, j) for j in words)
