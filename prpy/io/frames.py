"""From a CSV file or a workbook to a cleaned, typed DataFrame."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.file_errors import cannot_read
from prpy.core.parameters import refuse
from prpy.io.integers import int_if_whole
from prpy.io.signatures import FOLDER, START_SIZE, refuse_other_kinds
from prpy.io.spreadsheet.body import read_body
from prpy.io.spreadsheet.cell_values import detect_decimal_mark
from prpy.io.spreadsheet.columns import Cells, Column, OnWords
from prpy.io.spreadsheet.csv import CsvFile, open_csv
from prpy.io.spreadsheet.header_search import find_layout
from prpy.io.spreadsheet.layout import (
    find_column,
    is_identifier_name,
    matching_columns,
    normalize_name,
)
from prpy.io.spreadsheet.rows import is_filled
from prpy.io.spreadsheet.text_columns import Factor
from prpy.io.spreadsheet.workbook import WORKBOOK_SIGNATURES, Sheet

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 2**32
Source = str | os.PathLike[str] | IO[bytes]
_FULL_STOP = re.compile(r"\.(\s*\|.*)?$")  # a bar starts a comment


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
    """Columns by their names, and the row numbers that a spreadsheet shows.

    ``label`` and ``groups`` are the columns that the file itself declares so, as Orange's do.
    """

    columns: dict[str, Cells]
    rows: np.ndarray
    label: str | None = None
    groups: tuple[str, ...] = ()


def read_frame(source: Source, **options: Any) -> "pd.DataFrame":
    """The table of ``read_columns``, with the same options, indexed by its row numbers.

    The ``label`` and ``groups`` that a file declares are in its ``attrs``.
    """
    import pandas as pd

    columns, rows, label, groups = read_columns(source, **options)
    arrays = {name: np.asarray(cells) for name, cells in columns.items()}
    frame = pd.DataFrame(arrays, pd.Index(rows), copy=False)
    frame.attrs |= {"label": label, "groups": groups} if label or groups else {}
    return frame


def read_columns(
    source: Source,
    *,
    text: Sequence[str | int] = (),
    text_if_present: Sequence[str] = (),
    numbers: Sequence[str] | None = None,
    ident: str | int | None = None,
    only_text: bool = False,
    every_row: bool = False,
    on_words: OnWords | None = None,
    header: int | None = None,
    sheet: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str = "utf-8",
) -> Table:
    """The table in a file.

    A column holds floats, or text with dates in ISO form. Empty cells and a bare NA are missing
    values. The ``text`` columns, ``ident``, and those named like an identifier hold names: they
    are numbers only if that loses nothing. So do those in ``text_if_present``, which are names in
    lower case. With ``numbers``, so do all others; those hold numbers if any of their cells does.
    With ``only_text``, just the ``text`` columns are given, as they were typed.
    With ``every_row``, summaries, calculations and rows with only NA for a name count as data.
    Words among numbers are refused, unless ``on_words`` says that they are 'missing' or that their
    column is 'text'. The other parameters are those of ``read_table``.
    """
    if isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source)):
        raise PrpyError(f"{os.fspath(source)} {FOLDER}")
    text = [*text, *([] if ident is None else [ident])]
    with open_binary(source) as file, ExitStack() as stack:
        refuse_other_kinds(start := file.read(START_SIZE))
        file.seek(0)
        n_titles = max((header or 0) - 1, 0)
        cells: CsvFile | Sheet
        if start[:4] in WORKBOOK_SIGNATURES:
            cells = Sheet(file, sheet, decimal, n_titles)
            sep, decimal = None, cells.decimal
        else:
            cells = stack.enter_context(open_csv(file, encoding, sep, n_titles))
            sep = cells.sep
        expected = [name for name in text if isinstance(name, str)]
        layout = find_layout(cells.head, header, expected, sep)
        # Where semicolons separate the cells, a point often separates thousands.
        usual_mark = None if sep == ";" else "."
        if text_if_present:
            text += [name for name in layout.header if normalize_name(name) in text_if_present]
        if not only_text:
            text += filter(None, [layout.label, *layout.groups])
        columns, rows, decimal = read_body(cells, layout, text, decimal, usual_mark, every_row)
    names = layout.names(columns)
    typed: dict[str, Cells] = dict(zip(names, columns.values(), strict=True))
    if sep and not layout.header:
        typed[names[-1]] = _without_full_stops(typed[names[-1]])
    requested = [find_column(names, wanted) for wanted in text]
    if only_text:
        typed = {
            name: Column(name, typed[name], rows).as_typed() for name in names if name in requested
        }
        return _drop_blank_rows(typed, rows, [])
    # Columns that are not of objects are floats already.
    texts = [name for name in names if typed[name].dtype == object]
    as_names = {name for name in texts if name in requested or is_identifier_name(name)}
    keys = {names[0], *as_names}.difference(requested)
    as_numbers = {name for one in numbers or () for name in matching_columns(names, one)}
    if numbers is not None:
        as_names |= set(texts) - as_numbers
    keys |= set() if ident is None else {find_column(names, ident)}
    unparsed = {name: Column(name, typed[name], rows, may_be_key=name in keys) for name in texts}
    voters = (one for name, one in unparsed.items() if name not in as_names)
    decimal = decimal or detect_decimal_mark([cell for one in voters for cell in one.marked])
    written = dict(typed)
    for name, column in unparsed.items():
        if name in as_names:
            typed[name] = column.as_names(decimal or usual_mark)
        else:
            typed[name] = column.infer(
                decimal, usual_mark, dayfirst, on_words, is_measurement=name in as_numbers
            )
    named = [written[name] for name in texts if name in as_names or typed[name].dtype != float]
    table = _drop_blank_rows(typed, rows, named if every_row else [])
    return table._replace(label=layout.label, groups=layout.groups)


def _without_full_stops(cells: Cells) -> Cells:
    """In C4.5's format, which many of UCI's files have, each row ends like a sentence."""
    if cells.dtype != object or not _FULL_STOP.search(cells[0].strip()):
        return cells
    factor = Factor.of(cells)
    levels = list(map(str.strip, factor.levels))
    if not all(map(_FULL_STOP.search, filter(None, levels))):
        return cells
    return np.array([_FULL_STOP.sub("", level) for level in levels], object)[factor.codes]


def _drop_blank_rows(columns: dict[str, Cells], rows: np.ndarray, texts: list[Cells]) -> Table:
    """Rows that hold nothing but NA are empty too, unless they fill one of these ``texts``."""
    import pandas as pd

    if any(isinstance(x, np.ndarray) and x.dtype.kind in "iU" for x in columns.values()):
        return Table(columns, rows)
    first, *others = sorted(columns.values(), key=lambda cells: not isinstance(cells, Factor))
    blank = np.flatnonzero(is_missing(first))
    for cells in others:
        if not len(blank):
            break
        blank = blank[pd.isna(np.asarray(cells[blank]))]
    for cells in texts:
        blank = blank[~is_filled(np.asarray(cells[blank]))]
    if 0 < len(blank) < len(rows):
        keep = np.ones(len(rows), bool)
        keep[blank] = False
        rows, columns = rows[keep], {name: cells[keep] for name, cells in columns.items()}
        for name, cells in columns.items():
            if isinstance(cells, Factor):  # numbers as names may have lost their NaN
                columns[name] = Factor(cells.codes, int_if_whole(cells.levels))
    return Table(columns, rows)


def is_missing(cells: Cells) -> np.ndarray:
    """Which cells of a column of ``read_columns`` are empty."""
    import pandas as pd

    if not isinstance(cells, Factor):
        return pd.isna(cells)
    are_missing = pd.isna(cells.levels)
    return are_missing[cells.codes] if are_missing.any() else np.zeros(len(cells), bool)
