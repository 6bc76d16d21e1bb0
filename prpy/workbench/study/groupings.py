"""Finding the groups of rows, such as dishes or patients, that a split must keep whole."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from prpy.io.spreadsheet.layout import is_identifier_name
from prpy.workbench.study.column_names import names_group

if TYPE_CHECKING:
    from prpy.workbench.study.config import Study
    from prpy.workbench.study.selection import Selection
    from prpy.workbench.study.table import Table


class Grouping(NamedTuple):
    """The columns whose combined values are the groups; none for a split row by row.

    ``labels`` has each selected row's group, and '' where that is unknown. ``caveats`` are
    sentences on what a split by these groups cannot tell.
    """

    columns: tuple[str, ...]
    labels: np.ndarray | None
    caveats: tuple[str, ...]


def likely_groupings(table: "Table") -> tuple[str, ...]:
    """The columns that are named like a group or have more than ten values, which recur."""
    names = (*table.categories, *filter(None, [table.ident]))
    sizes = {name: table.frame[name].nunique() for name in names}
    candidates = [
        name
        for name, size in sizes.items()
        if 1 < size < table.frame[name].count()
        and (names_group(name) or is_identifier_name(name) or 10 < size <= len(table.frame) / 2)
    ]
    return tuple(sorted(candidates, key=sizes.__getitem__))


def group_labels(table: "Table", columns: Sequence[str], rows: np.ndarray) -> np.ndarray:
    """For these rows, a name for the combination of their values; '' if one is missing."""
    names = [" / ".join(one) for one in zip(*(table.text(n)[rows] for n in columns), strict=True)]
    is_missing = table.frame[list(map(table.column, columns))].isna().to_numpy()[rows].any(axis=1)
    return np.where(is_missing, "", np.array(names, object))


def find_grouping(table: "Table", study: "Study", selection: "Selection") -> Grouping:
    """The study's groups, or else the coarsest that leave each class on both sides of a split."""
    by = set(map(table.column, study.by))
    if study.groups is not None:
        columns = tuple(map(table.column, study.groups))
        labels = group_labels(table, columns, selection.rows) if columns else None
        return Grouping(columns, labels, ())
    for name in (name for name in table.groupings if name not in by):
        labels = group_labels(table, [name], selection.rows)
        classes = range(1, len(selection.classes) + 1)
        if all(len(set(labels[selection.nlab == number]) - {""}) > 1 for number in classes):
            return Grouping((name,), labels, ())
    return Grouping((), None, ())
