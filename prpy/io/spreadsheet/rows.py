"""Which rows below the header are data, and which are blank, notes, headers or summaries."""

import re
from collections.abc import Iterable

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.io.spreadsheet.cell_values import is_number
from prpy.io.spreadsheet.layout import Layout, is_comment, normalize_name
from prpy.io.spreadsheet.summaries import Summaries
from prpy.io.spreadsheet.text_columns import Factor


def is_filled(cells: np.ndarray) -> np.ndarray:
    """Which cells of a column of text or floats are not empty."""
    if cells.dtype != object:
        return ~np.isnan(cells)
    if isinstance(cells, Factor):
        filled = is_filled(cells.levels)
        return np.ones(len(cells), bool) if filled.all() else filled[cells.codes]
    return np.fromiter(map(bool, map(str.strip, cells)), bool, len(cells))


def _is_unsplit_row(cell: str) -> bool:
    """Whether it is no prose, but values with another separator between them."""
    parts = re.findall(r"[^\s,;|]+", cell)
    numbers = sum(map(is_number, parts))
    return numbers > 1 and (2 * numbers >= len(parts) or "\t" in cell)


def data_rows(
    columns: dict[int, np.ndarray], layout: Layout, row_numbers: np.ndarray, decimal: str
) -> np.ndarray:
    """A mask of the rows that are objects. The ``row_numbers`` are for messages."""
    if not (cells := list(columns.values())):
        return np.zeros(len(row_numbers), bool)
    keep = filled_rows(cells, row_numbers)
    if keep.sum() < 2:
        return keep
    first = "".join(str(column[0]).strip() for column in cells if column[0] == column[0])
    keep[0] &= bool(first.strip("-=:\u2013"))  # a rule below the header, or units that are none
    keep[_repeated_headers(columns, layout, row_numbers)] = False
    texts = [j for j, column in enumerate(cells) if column.dtype == object]
    rows = np.flatnonzero(keep)
    for j in dict.fromkeys(texts[:4] + texts[-1:]):
        if found := Summaries(cells, rows, decimal).named(j, row_numbers):
            keep[rows[found]] = False
            keep[_notes_below(cells, rows, found[-1])] = False
            rows = np.flatnonzero(keep)
    keep[rows[Summaries(cells, rows, decimal).unnamed()]] = False
    return keep


def _notes_below(columns: list[np.ndarray], rows: np.ndarray, last: int) -> np.ndarray:
    """The rows after the ``last`` summary, if they stand apart and are far emptier than objects."""
    below = rows[last + 1 :]
    if not 0 < len(below) <= 100 or below[0] == rows[last] + 1:
        return below[:0]
    sizes, usual = (sum(is_filled(c[part]) for c in columns) for part in (below, rows[:1]))
    return below if np.all(2 * sizes <= usual) else below[:0]


def _key(cell: object) -> str:
    """A second file's byte-order mark keeps the quotes round its first name."""
    text = "" if cell != cell else str(cell).removesuffix(".0")
    return normalize_name(text.strip("\ufeff\"' #"))


def _repeated_headers(
    columns: dict[int, np.ndarray], layout: Layout, row_numbers: np.ndarray
) -> list[int]:
    """The rows where a further export starts, with its titles and units."""
    import pandas as pd

    header = layout.above[layout.row - 1] if layout.row else []
    named = [j for j in columns if j < len(header) and header[j] and not is_number(header[j])]
    # A name among numbers makes text of its column, and is quickest found there.
    numeric = (j for j in named if is_number(str(columns[j][0]).strip()))
    if not named or any(columns[j].dtype != object for j in named):
        return []
    if (probe := next(numeric, named[-1] if len(named) > 2 else None)) is None:
        return []
    names = [cell for cell in header if cell and not is_number(cell)]
    spellings = {f(name) for name in names for f in (str, str.lower, str.upper, "\ufeff{}".format)}
    spellings |= {f'\ufeff"{name}"' for name in names[:1]}
    cells = pd.Series(np.asarray(columns[probe]), dtype=object)
    found = np.flatnonzero(cells.isin(spellings | {f"{name} " for name in names}))

    def words(cells: Iterable[object]) -> list[str]:
        return list(filter(None, map(_key, cells)))

    def words_at(i: int) -> list[str]:
        return words(column[i] for column in columns.values())

    expected, repeated = words(header[: max(columns) + 1]), []
    for i in found[: 2 * len(cells) // 3].tolist():
        if expected[1:] == (own := words_at(i))[1:] or expected[1:] == own:
            repeated.append(i)
        elif sorted(expected) == sorted(own):
            raise PrpyError(
                f"row {row_numbers[i]} repeats the names of row {layout.row} in another order. "
                "Give both parts one order, or put them in a file each."
            )
        elif not repeated and i >= 1000:
            break
    titles, units = layout.above[: layout.row - 1], layout.above[layout.row :]
    for i in list(repeated):
        for k, row in enumerate(filter(any, units), i + 1):
            if k < len(cells) and words_at(k) == words(row):
                repeated.append(k)
        # A title may differ from the first, as in its date, but starts the same or stands alone.
        for k, row in zip(range(i - 1, -1, -1), reversed(titles), strict=False):
            own, first = words_at(k), words(row)
            if own[:1] == first[:1] or len(own) == len(first) == 1:
                repeated.append(k)
    return repeated


def filled_rows(columns: list[np.ndarray], row_numbers: np.ndarray) -> np.ndarray:
    """Rows that fill a cell other than their first, or their first with no comment or footnote."""
    first, *others = columns
    others.sort(key=lambda cells: (not isinstance(cells, Factor), cells.dtype == object))  # speed
    keep = is_filled(others[0]) if others else np.zeros(len(row_numbers), bool)
    if keep.all():
        return keep
    for cells in others[1:]:
        if not len(undecided := np.flatnonzero(~keep)):
            break
        keep[undecided] = is_filled(cells[undecided])
    last, undecided = np.flatnonzero(keep).max(initial=-1), np.flatnonzero(~keep)
    has_first = is_filled(first[undecided])
    blank_below = undecided[~has_first & (undecided > last)]
    # A footnote has more words than the cells above it, or has several and follows a blank row.
    above = first[: last + 1][-1000:] if has_first.any() else ()
    max_words = max((len(str(cell).split()) for cell in above), default=np.inf)
    for row in undecided[has_first].tolist():
        if is_comment([cell := str(first[row]).strip()]):
            continue
        after_blank = len(blank_below) and blank_below[0] < row
        is_prose = len(cell.split()) > (1 if after_blank else max(max_words, 1))
        is_footnote = 0 <= last < row and (is_prose or cell == "```")
        if is_footnote and _is_unsplit_row(cell):
            raise PrpyError(
                f"row {row_numbers[row]} has all of {described(cell)} in one cell. Separate its "
                "values as in the rows above, or start it with '# ' if it is a note."
            )
        keep[row] = not is_footnote
    return keep
