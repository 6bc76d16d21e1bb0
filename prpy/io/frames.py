"""From a CSV, TSV or xlsx file to a cleaned, typed DataFrame."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.file_errors import cannot_read
from prpy.core.parameters import refuse
from prpy.io.integers import int_if_whole
from prpy.io.spreadsheet.body import read_body
from prpy.io.spreadsheet.cell_values import detect_decimal_mark
from prpy.io.spreadsheet.columns import Column, OnWords
from prpy.io.spreadsheet.csv import CsvFile, open_text
from prpy.io.spreadsheet.layout import (
    align_header,
    find_column,
    find_layout,
    is_identifier_name,
    normalize_name,
)
from prpy.io.spreadsheet.workbook import WORKBOOK_SIGNATURES, read_sheet

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 2**32
Source = str | os.PathLike[str] | IO[bytes]


@contextmanager
def open_binary(source: Source) -> Iterator[IO[bytes]]:
    """A path or a binary file, as a file at its start that is within the size limit."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            path = source
            try:
                source = stack.enter_context(open(os.path.expanduser(path), "rb"))
            except OSError as error:
                raise PrpyError(cannot_read(path, error)) from None
        if not hasattr(source, "seekable") or isinstance(source, io.TextIOBase):
            refuse("path", "a path or a file opened in binary mode", source)
        file = source if source.seekable() else io.BytesIO(source.read(MAX_BYTES + 1))
        if file.seek(0, os.SEEK_END) > MAX_BYTES:
            raise PrpyError(
                f"the file has more than {MAX_BYTES:,} bytes, which is the limit. "
                "Split it, and join the datasets with vertcat."
            )
        file.seek(0)
        yield file


class Table(NamedTuple):
    """Columns by their names, and the row numbers that a spreadsheet shows."""

    columns: dict[str, np.ndarray]
    rows: np.ndarray


def read_frame(source: Source, **options: Any) -> "pd.DataFrame":
    """The table of ``read_columns``, with the same options, indexed by its row numbers."""
    import pandas as pd

    columns, rows = read_columns(source, **options)
    return pd.DataFrame(columns, pd.Index(rows), copy=False)


def read_columns(
    source: Source,
    *,
    text: Sequence[str | int] = (),
    text_if_present: Sequence[str] = (),
    only_text: bool = False,
    on_words: OnWords | None = None,
    header: int | None = None,
    sheet: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str = "utf-8",
) -> Table:
    """The table in a file.

    A column holds floats, or text with dates in ISO form. Empty cells are missing values. The
    ``text`` columns, and those named like an identifier, keep their cells as they are: they are
    numbers only if that changes nothing. So do those in ``text_if_present``, which are names in
    lower case. With ``only_text``, just the ``text`` columns are given, as strings.
    Words among numbers are refused, unless ``on_words`` says that they are 'missing' or that their
    column is 'text'. The other parameters are those of ``read_table``.
    """
    with open_binary(source) as file:
        signature, csv_file = file.read(4), None
        file.seek(0)
        if signature in WORKBOOK_SIGNATURES:
            grid, decimal = read_sheet(file, sheet, decimal)
        else:
            with open_text(file, encoding) as stream:
                csv_file = CsvFile(stream, sep, max((header or 0) - 1, 0))
            grid = csv_file.head
    layout = find_layout(grid, header, [name for name in text if isinstance(name, str)])
    if csv_file and csv_file.sep == " ":
        layout = align_header(layout, grid)
    # Where semicolons separate the cells, a point often separates thousands.
    usual_mark = None if csv_file and csv_file.sep == ";" else "."
    text = [*text, *(name for name in layout.header if normalize_name(name) in text_if_present)]
    columns, rows, decimal = read_body(grid, csv_file, layout, text, decimal, usual_mark)
    typed = dict(zip(layout.names(list(columns)), columns.values(), strict=True))
    requested = [find_column(list(typed), wanted) for wanted in text]
    if only_text:
        typed = {name: cells for name, cells in typed.items() if name in requested}
    # Columns that are not of objects are floats already.
    unparsed = {name: Column(name, x, rows) for name, x in typed.items() if x.dtype == object}
    as_names = {name for name in unparsed if name in requested or is_identifier_name(name)}
    decimal = decimal or detect_decimal_mark(
        [cell for name in unparsed if name not in as_names for cell in unparsed[name].distinct]
    )
    for name, column in unparsed.items():
        if name in as_names:
            typed[name] = column.as_text() if only_text else column.as_names(decimal)
        else:
            typed[name] = column.infer(decimal, usual_mark, dayfirst, on_words)
    table = _drop_blank_rows(typed, rows)
    for name in as_names:
        table.columns[name] = int_if_whole(table.columns[name])
    return table


def _drop_blank_rows(columns: dict[str, np.ndarray], rows: np.ndarray) -> Table:
    """Rows that hold nothing but NA are empty too."""
    import pandas as pd

    blank = np.arange(len(rows))
    for values in sorted(columns.values(), key=lambda values: values.dtype == object):
        if not len(blank := blank[pd.isna(values[blank])]):
            break
    if 0 < len(blank) < len(rows):
        rows = np.delete(rows, blank)
        columns = {name: np.delete(values, blank) for name, values in columns.items()}
    return Table(columns, rows)
