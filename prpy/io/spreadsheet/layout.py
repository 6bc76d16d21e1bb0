"""The header of a table, and finding a column by its name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from prpy.core.errors import PrpyError
from prpy.io.spreadsheet.cell_values import is_number, normal_form, unescape

MAX_COLUMNS = 100_000
HEAD_ROWS = 256  # with content: more than the search for the header looks at
LEVEL_SEPARATOR = ": "  # between the parts of a name from several rows
Grid = list[list[str]]
_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?(id|ident|identifier))|.*[a-z]I[dD]")


def is_identifier_name(name: str) -> bool:
    """Whether a column's name is like id, cell_id or patientID."""
    return bool(_IDENTIFIER.fullmatch(name))


def normalize_name(name: str) -> str:
    """What is left of a name without its letter case and spacing."""
    return " ".join(re.split(r"[\s_]+", normal_form(name).strip())).casefold()


def _short_forms(name: str) -> list[str]:
    """Of a name from two rows, such as 'Cells: Area': without the colon, and each part."""
    parts = name.split(LEVEL_SEPARATOR)
    return list(map(normalize_name, [" ".join(parts), *parts])) if len(parts) > 1 else []


def matching_columns(names: Sequence[str], wanted: str) -> list[str]:
    """The columns with this very name, or else with this name in another spelling."""
    key = normalize_name(wanted)
    return (
        [name for name in names if name == wanted]
        or [name for name in names if normalize_name(name) == key]
        or [name for name in names if key in _short_forms(name)]
    )


def find_column(names: Sequence[str], wanted: str | int) -> str:
    """The column with this name, in any letter case, or at this index from 0."""
    if isinstance(wanted, str):
        found = matching_columns(names, wanted)
    else:
        found = [names[wanted]] if -len(names) <= wanted < len(names) else []
    if len(found) != 1:
        shown = ", ".join(map(repr, names[:30])) + (", ..." if len(names) > 30 else "")
        problem = "several columns match" if found else "there is no column"
        raise PrpyError(f"{problem} {wanted!r}. Choose from: {shown}.")
    return found[0]


@dataclass(frozen=True)
class Layout:
    """The names in the header, of which some may be empty, and where the data start.

    ``row`` is the number of the header's row, or 0 if there is none. ``above`` are all rows above
    the data. ``label`` and ``groups`` are the columns that the file itself declares so.
    """

    header: list[str]
    row: int
    above: Grid
    label: str | None = None
    groups: tuple[str, ...] = ()

    @property
    def start(self) -> int:
        """The index of the first row of data."""
        return len(self.above)

    def names(self, columns: Mapping[int, np.ndarray]) -> list[str]:
        """The names of the columns in use, by their indices.

        An index that was saved without a name is 'id'. A copy of a column is given its number.
        """
        names = [unescape(self.header[j]) if j < len(self.header) else "" for j in columns]
        if self.row and len(names) > 1 and not names[0] and "id" not in names:
            names[0] = "id"
        named: dict[str, np.ndarray] = {}
        for number, (name, cells) in enumerate(zip(names, columns.values(), strict=True), 1):
            name = name or f"column {number}"
            if name in named and _are_same_numbers(named[name], cells):
                name = f"{name} (column {number})"
            if name in named:
                raise PrpyError(
                    f"row {self.row} names several columns {name!r}. Give each its own name. "
                    f"If a later row has the names, give its number, as in header={self.row + 1}."
                )
            named[name] = cells
        return list(named)


def _are_same_numbers(one: np.ndarray, other: np.ndarray) -> bool:
    one, other = (np.asarray(cells).astype(str) for cells in (one, other))
    return np.array_equal(one, other) and any(map(is_number, one[1:]))


def is_comment(row: Sequence[str]) -> bool:
    """Whether the row is a remark that starts with # and fills no other cell."""
    return bool(row) and row[0].startswith("# ") and not any(row[1:])


def n_filled(row: Sequence[str]) -> int:
    """The number of cells that are not empty."""
    return len(row) - row.count("")


def filled_width(row: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((j + 1 for j in reversed(range(len(row))) if row[j]), 0)
