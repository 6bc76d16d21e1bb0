"""Writing CSV in which text stays text, both for a spreadsheet and for ``read_frame``."""

import csv
import io
import itertools
import os
import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.io.atomic import atomic_write
from prpy.io.spreadsheet.cell_values import PLAIN, UNLABELLED, escape, is_number
from prpy.io.spreadsheet.class_names import merge_numbers
from prpy.io.spreadsheet.columns import Column
from prpy.io.spreadsheet.layout import is_comment, is_identifier_name
from prpy.io.spreadsheet.statistics import SUMMARY, is_certain

if TYPE_CHECKING:
    import pandas as pd


def _round_trips(name: str, texts: list[str], *, is_first: bool) -> bool:
    """Whether the reader leaves this column as it is, whatever the other columns hold."""
    for text in set(texts):
        if SUMMARY.fullmatch(text):
            is_single = texts.count(text) == 1
            if (is_first or is_single) if is_certain(text) else (is_single and text == texts[-1]):
                return False
        if is_first and is_comment([text]):
            return False
        if "," in text and is_number(text):  # it would count as a decimal comma
            return False
    cells = np.array([f"'{t}" if t in UNLABELLED else escape(t) for t in texts], object)
    is_key = is_first or is_identifier_name(name)
    column = Column(name, cells, np.arange(len(texts)), may_be_key=is_key)
    try:
        read = column.as_names(".") if is_identifier_name(name) else column.infer(".", ".", None)
    except PrpyError:
        return False
    return read.tolist() == [text or None for text in texts]


def _name_cells(column: "pd.Series[Any]") -> list[str]:
    """Without apostrophes before numbers, for a column that will be read as names."""
    cells = column.to_numpy(object, na_value="").tolist()
    escaped = {c: str(c) if PLAIN["."].fullmatch(str(c)) else escape(str(c)) for c in set(cells)}
    if merge_numbers(names := list(escaped.values()), ".") != names:  # such as 1 and 1.0
        escaped = {cell: escape(str(cell), values_too=True) for cell in escaped}
    return [escaped[cell] for cell in cells]


def _cells_to_write(name: str, column: "pd.Series[Any]", *, is_first: bool) -> list[Any]:
    """Numbers in full, and text protected wherever it would come back as something else."""
    cells = column.to_numpy(object, copy=True)
    cells[column.isna().to_numpy()] = ""
    if column.dtype.kind in "iuf":
        return cells.tolist()
    texts = list(map(str, cells))
    values_too = not _round_trips(name, texts, is_first=is_first)
    escaped = {text: escape(text, values_too=values_too) for text in set(texts)}
    return [escaped[text] for text in texts]


def csv_bytes(frame: "pd.DataFrame", text: Collection[str] = ()) -> bytes:
    """The columns as CSV, in which text stays text for a spreadsheet and for ``read_frame``.

    The ``text`` columns hold names, such as 1 and 7, and are to be read with the same ``text``.
    """
    header = [escape(str(name), values_too=True) for name in frame.columns]
    columns = [
        _name_cells(column) if name in text else _cells_to_write(str(name), column, is_first=j == 0)
        for j, (name, column) in enumerate(frame.items())
    ]
    out = io.StringIO()
    # A spreadsheet may split at semicolons or tabs; quotes keep what follows them in the cell.
    # They also make a name of NA.
    needs_quotes = any(
        isinstance(cell, str) and (cell in UNLABELLED or re.search("[;\t|]", cell))
        for cells in (header, *columns)
        for cell in cells
    )
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC if needs_quotes else csv.QUOTE_MINIMAL)
    writer.writerows(itertools.chain([header], zip(*columns, strict=True)))
    content = out.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")  # Excel needs the mark


def write_csv(path: str | os.PathLike[str], frame: "pd.DataFrame") -> None:
    """Save ``csv_bytes(frame)``. A crash leaves an existing file whole."""
    with atomic_write(path) as file:
        file.write(csv_bytes(frame))
