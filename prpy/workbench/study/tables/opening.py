"""From a file to a Table: which columns are numbers, names and the identifier."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from prpy.core.errors import PrpyError, counted, described, listed
from prpy.core.parameters import one_of
from prpy.io.frames import Source, read_frame
from prpy.io.spreadsheet.layout import find_column, is_identifier_name, normalize_name
from prpy.io.tables import find_identifier
from prpy.workbench.options import reading_options
from prpy.workbench.study.groups.names import names_group
from prpy.workbench.study.tables.column_names import names_measurement, words
from prpy.workbench.study.tables.second_file import TRAINING, append_test_rows
from prpy.workbench.study.tables.spellings import Spellings, merge_spellings
from prpy.workbench.study.tables.table import Table, is_whole

if TYPE_CHECKING:
    import pandas as pd

_MAX_TEXT_FRACTION = 0.01  # of the cells in a numeric column


def _row_identifier(frame: "pd.DataFrame", declared: Sequence[str]) -> str | None:
    """Also one with a few repeats, unless it is named like a patient, who may have two rows."""
    names = filter(is_identifier_name, frame.columns)
    for name in sorted(names, key=lambda name: frame[name].dtype.kind in "iuf"):  # text says more
        is_free = name not in declared and not names_group(name)
        if is_free and frame[name].nunique() >= 0.9 * len(frame):
            return name
    return find_identifier(frame, declared)


def _numbers_groups(name: str, column: "pd.Series[Any]") -> bool:
    """Whether its numbers name dishes or the like, where 'binding sites' counts something."""
    if words(name).startswith("metadata "):  # as CellProfiler marks what it did not measure
        return True
    if not names_group(name) or names_measurement(name) or not is_whole(column):
        return False
    *qualifiers, noun = words(name).split() or [""]
    is_in_blocks = column.dropna().diff().ne(0).sum() <= min(
        2 * column.nunique(), column.count() / 2
    )
    return not noun.endswith("s") or (is_in_blocks and not qualifiers)


def as_table(
    frame: "pd.DataFrame",
    name: str,
    ident: str | None = None,
    categories: Sequence[str] = (),
    test_column: str | None = None,
) -> Table:
    """A frame of ``read_frame`` without its empty columns and repeated identifiers."""
    notes, names = [], list(frame.columns)
    declared = [find_column(names, one) for one in categories]
    ident = find_column(names, ident) if ident else None
    if empty := [one for one in names if not frame[one].count()]:
        notes.append(f"Dropped {counted(len(empty), 'empty column')}: {listed(empty)}.")
        frame = frame.drop(columns=empty)
    is_named = ident is not None and ident not in empty
    first_file = frame[frame[test_column] == TRAINING] if test_column else frame
    ident = ident if is_named else _row_identifier(first_file, declared)
    key = [one for one in (ident, test_column) if one]  # each file may count from 1
    if ident and (repeated := frame.duplicated(key) & frame[ident].notna()).any():
        # A column that was only guessed to identify the rows must not cost a measurement.
        dropped = repeated if is_named else repeated & frame.duplicated()
        for rows, what in ((dropped, "Dropped"), (repeated & ~dropped, "Kept")):
            if rows.any():
                notes.append(
                    f"{what} {counted(rows.sum(), 'row')} with a repeated {ident!r}, first row "
                    f"{rows.idxmax()}."
                    + " Their other cells differ; name it as the identifier to drop them."
                    * (what == "Kept")
                )
        frame = frame[~dropped]
    others = [one for one in frame.columns if one not in key]
    numbers = [
        one
        for one in others
        if frame[one].dtype.kind in "iuf" and one not in declared and not is_identifier_name(one)
    ]
    if group_numbers := [one for one in numbers if _numbers_groups(one, frame[one])]:
        notes.append(f"No feature, since its numbers seem to be names: {listed(group_numbers)}.")
    numbers = [one for one in numbers if one not in group_numbers]
    text_columns = [one for one in others if one not in numbers]
    table = Table(frame, name, tuple(numbers), tuple(text_columns), ident, declared=tuple(declared))
    if row_numbers := [one for one in table.identifiers if one in numbers]:
        notes.append(f"No feature, since it only numbers the rows: {listed(row_numbers)}.")
    features = tuple(one for one in numbers if one not in row_numbers)
    return replace(table, features=features, notes=tuple(notes), test_column=test_column)


def _read(
    source: Source, numeric: Sequence[str] = (), **options: Any
) -> tuple["pd.DataFrame", list[str]]:
    """The frame, and notes on words among numbers. Those in ``numeric`` are always missing."""
    notes = []

    def on_words(
        column: str, rows: np.ndarray, first: str, size: int
    ) -> Literal["missing", "text"]:
        are_few = len(rows) <= _MAX_TEXT_FRACTION * size or normalize_name(column) in numeric
        notes.append(
            f"{column!r} has {counted(len(rows), 'cell')} without a number, first "
            f"{described(first)} in row {rows[0]}. "
            + (
                "They count as missing."
                if are_few
                else "That is over 1%, so it is a feature only if you name it."
            )
        )
        return "missing" if are_few else "text"

    try:
        return read_frame(source, on_words=on_words, **options), notes
    except PrpyError as error:  # what read_table calls groups are categories here
        message = re.sub(r"pass groups=\[.*\]", "declare it as a category", error.args[0])
        raise PrpyError(message) from None


def _with_test_file(
    frame: "pd.DataFrame", test: Source, declared: Sequence[str], reading: Mapping[str, Any]
) -> tuple["pd.DataFrame", str, list[str]]:
    """As ``append_test_rows``. The first file decides which columns are numbers."""
    numbers = frame.select_dtypes("number").columns
    text = [*frame.columns.difference(numbers), *declared]
    try:
        rows, notes = _read(
            test,
            list(map(normalize_name, numbers)),
            text_if_present=list(map(normalize_name, text)),
            **reading,
        )
    except PrpyError as error:
        raise PrpyError(f"in the test file, {error.args[0]}") from None
    frame, column, more = append_test_rows(frame, rows)
    return frame, column, [*(f"In the test file, {note}" for note in notes), *more]


def _script_path(source: Source, name: str) -> str:
    """In full, so that the script runs in any folder; for an upload, its name."""
    if not isinstance(source, str | os.PathLike):
        return name
    absolute, home = Path(source).expanduser().absolute(), Path.home()
    # A report is passed on, and should not carry the name of the user's account.
    return str("~" / absolute.relative_to(home) if absolute.is_relative_to(home) else absolute)


def open_table(
    source: Source,
    *,
    name: str | None = None,
    ident: str | None = None,
    categories: Sequence[str] = (),
    spellings: Spellings | None = None,
    test: Source | None = None,
    test_name: str | None = None,
    **reading: Any,
) -> Table:
    """Read a CSV, TSV or Excel file for a study.

    Parameters
    ----------
    source : path or binary file
    name : str, optional
        The file's name, for an upload; the exported script reads that file.
    ident : column, optional
        It identifies the rows: of rows that share a value, the first is kept.
    categories : columns
        They hold categories, even if those are numbers.
    spellings : {'merge', 'keep'}, optional
        For values such as 'Ctl' and 'ctl': give them their most frequent spelling, in every
        category, or keep them apart. Without it, a study of both as classes is refused.
    test : path or binary file, optional
        A second table, which is read in the same way and is the test set. Columns go by name.
    test_name : str, optional
        As ``name``, for ``test``.
    **reading
        ``header``, ``sheet``, ``sep``, ``decimal``, ``dayfirst`` and ``encoding``, as in
        ``read_table``.
    """
    categories = [categories] if isinstance(categories, str) else list(categories)
    reading = reading_options(reading)
    if spellings is not None:
        one_of("merge", "keep")(spellings, "spellings")
    frame, notes = _read(source, text=categories, ident=ident or None, **reading)
    label, test_column = frame.attrs.get("label"), None
    declared = [*categories, *filter(None, [label, *frame.attrs.get("groups", ())])]
    options = {"ident": ident, "categories": categories, "spellings": spellings}
    if test is not None:
        frame, test_column, test_notes = _with_test_file(frame, test, declared, reading)
        notes += test_notes
        options["test"] = _script_path(test, test_name or "test.csv")
    path = _script_path(source, name or "table.csv")
    table = as_table(frame, name or Path(path).name, ident, declared, test_column)
    frame, notes = table.frame, [*notes, *table.notes]
    if spellings == "merge":
        frame, merge_notes = merge_spellings(frame, table.categories)
        notes += merge_notes
    options = {key: value for key, value in options.items() if value} | reading
    return replace(table, frame=frame, notes=tuple(notes), path=path, options=options, label=label)
