"""read_table: a dataset from a spreadsheet."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError
from prpy.core.labelling import Labelling
from prpy.core.names import number_labels
from prpy.core.parameters import CountOrZero, refuse
from prpy.core.values import Values
from prpy.io.frames import Source, is_missing, read_columns
from prpy.io.integers import int_if_whole
from prpy.io.spreadsheet.columns import Cells
from prpy.io.spreadsheet.layout import find_column, is_identifier_name
from prpy.io.spreadsheet.text_columns import Factor

if TYPE_CHECKING:
    import pandas as pd


def _check_column(value: Any, name: str) -> str | int:
    if isinstance(value, bool) or not isinstance(value, str | int | np.integer):
        refuse(name, "a column's name, or its place from 0", value)
    return value if isinstance(value, str) else int(value)


def _check_columns(value: Any, name: str) -> list[str | int]:
    return [_check_column(one, name) for one in (value if np.ndim(value) else [value])]


def _check_text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        refuse(name, "a string", value)
    return value


ColumnName = Annotated[str | int, _check_column]
Word = Annotated[str, _check_text]


def _labelling(cells: Cells) -> Labelling:
    if cells.dtype.kind == "U":
        return Labelling(*number_labels(cells))
    factor = Factor.of(cells)
    nlab, names = number_labels(factor.levels)
    return Labelling(nlab.take(factor.codes), int_if_whole(names, np.floating))


def _is_unique_key(cells: Cells) -> bool:
    import pandas as pd

    if cells.dtype.kind == "U":  # the reader gives this form only to cells that all differ
        return True
    if isinstance(cells, Factor) and len(cells.levels) < len(cells):
        return False
    index = pd.Index(np.asarray(cells), cells.dtype, copy=False)
    return not index.hasnans and index.is_unique


def _as_identifiers(cells: np.ndarray) -> np.ndarray:
    import pandas as pd

    if cells.dtype != object:
        return cells
    try:  # with the width given, NumPy converts in one pass
        return cells.astype(f"U{max(map(len, cells.tolist()))}")
    except TypeError:
        return np.where(pd.isna(cells), "", cells).astype(str)


def _is_empty(cells: Cells) -> bool:
    if cells.dtype == float and not math.isnan(cells[0]):
        return False
    return bool(is_missing(cells[:1]).all() and is_missing(cells).all())


def _as_cells(column: Any) -> Cells:
    return column if isinstance(column, Factor) else np.asarray(column)


def find_identifier(
    columns: "pd.DataFrame | dict[str, Cells]", taken: Sequence[str | None]
) -> str | None:
    """A column that tells all rows apart: one named like an identifier, or a first one of text."""
    all_names = list(map(str, columns))
    candidates = list(filter(is_identifier_name, all_names))
    candidates += [name for name in all_names[:1] if columns[name].dtype.kind in "OU"]
    for name in candidates:
        if name not in taken and _is_unique_key(_as_cells(columns[name])):
            return name
    return None


def _feature_matrix(columns: list[np.ndarray], *, copy: bool) -> np.ndarray:
    shape, base = (len(columns[0]), len(columns)), columns[0].base
    is_shared = not copy and all(column.base is base for column in columns)
    if is_shared and isinstance(base, np.ndarray) and base.shape[1:] == shape[1:]:
        matrix = base[: shape[0]]  # a long file was read straight into it
        is_first = matrix[:, 0].__array_interface__ == columns[0].__array_interface__
        if is_first and matrix.dtype == float:
            return matrix
    return np.stack(columns, axis=1, out=np.empty(shape))


def frame_to_dataset(
    frame: "pd.DataFrame | dict[str, Cells]",
    label: str | int | None = None,
    ident: str | int | None = None,
    groups: Sequence[str | int] = (),
    *,
    copy: bool = True,
) -> Dataset:
    """A dataset from a frame of ``read_frame``, or its columns, as ``read_table`` describes it.

    Without ``copy`` it may take over the frame's numbers.
    """
    columns = {str(name): _as_cells(column) for name, column in frame.items()}
    names = list(columns)
    label, ident = (None if one is None else find_column(names, one) for one in (label, ident))
    grouping = [find_column(names, one) for one in groups]
    ident = ident or find_identifier(columns, [*grouping, label])
    features, labellings = {}, {"default": Labelling.unlabelled(len(columns[names[0]]))}
    for name, column in columns.items():
        if name == label:
            labellings["default"] = _labelling(column)
        elif name == ident or _is_empty(column):
            continue
        elif name in grouping or column.dtype.kind in "OU" or is_identifier_name(name):
            labellings["default column" if name == "default" else name] = _labelling(column)
        else:
            features[name] = np.asarray(column)
    domains = []
    if not features:  # a table of nothing but categories
        for name, one in list(labellings.items())[1:]:
            is_free = name not in grouping and not is_identifier_name(name)
            if is_free and 2 * len(one.names) <= len(one.nlab):
                features[name] = np.where(one.nlab, one.nlab, np.nan)
                domains.append(labellings.pop(name).names)
    if not features:
        raise PrpyError(
            f"no column of numbers is left to serve as a feature, of {names[:10]}. "
            "If the cells were split wrongly, give the separator, as in sep=';'."
        )
    a = Dataset.of(Values(_feature_matrix(list(features.values()), copy=copy)))
    a = a.with_featlab(list(features)).replace(labellings=labellings, featdom=tuple(domains))
    if ident is None:
        return a
    return a.replace(idents={"ident": frozen(_as_identifiers(np.asarray(columns[ident])))})


@checked
@with_indices(parameters=("label", "ident", "groups"))
def read_table(
    path: Source,
    label: ColumnName | None = None,
    *,
    ident: ColumnName | None = None,
    groups: Annotated[Sequence[str | int], _check_columns] = (),
    header: CountOrZero | None = None,
    sheet: Word | None = None,
    sep: Literal[",", ";", "\t", "|", " ", ":"] | None = None,
    decimal: Literal[".", ","] | None = None,
    dayfirst: bool | None = None,
    encoding: Word = "utf-8",
) -> Dataset:
    """A dataset from a CSV, TSV, xlsx or xls file with an object in each row.

    Columns of numbers become features, with NaN for an empty cell or NA. Columns of text become
    groups: further labellings under the column's name, see ``changelablist`` and ``cat2real``. If
    no column has numbers, they become categorical features. Titles, units, repeated headers,
    summaries such as Mean and SD, and calculations beside the table are passed over. A word among
    numbers, and whatever can be read in two ways, is an error that gives the row and the column.

    Parameters
    ----------
    path : path or binary file
        Of at most 4 GiB and 100,000 columns; a workbook may unpack to 256 MiB.
    label : str or int, optional
        The column with the classes: its name in any letter case, or its index from 0. An
        empty cell, NA, NaN or ? means unlabelled; "NA" in quotes and None are names. By default
        it is the one that an Orange file declares.
    ident : str or int, optional
        The column that identifies the objects. By default it is one whose cells all differ, and
        that is named like id or cell_id or else is the first column and holds text.
    groups : column or list of columns, optional
        Columns to keep as groups although they hold numbers, such as the number of a dish.
    header : int, optional
        The row with the names, as a spreadsheet numbers it, or 0 if there is none.
    sheet : str, optional
        Needed if several sheets of a workbook hold a table.
    sep : {',', ';', '\\t', '|', ' ', ':'}, optional
    decimal : {'.', ','}, optional
    dayfirst : bool, optional
        The separator, the decimal mark, and whether 01/02/2024 is in February. By default the
        cells show these. Dates become groups with names such as '2024-02-01'.
    encoding : str, default 'utf-8'
        Of a text file. Excel's plain CSV is 'cp1252' in western Europe and the Americas.

    See Also
    --------
    prdataset, prarff, misval, cat2real

    Examples
    --------
    >>> import io
    >>> file = io.BytesIO(b"id;Mass;Dish;Kind\\n007;1,5;left;None\\n008;2,25;right;ill\\n")
    >>> a = read_table(file, label="kind")
    >>> a
    2 x 1 dataset with 2 classes {'None': 1, 'ill': 1}; group 'Dish'
    >>> a.ident.tolist(), a.data.tolist(), getlab(changelablist(a, "Dish")).tolist()
    (['007', '008'], [[1.5], [2.25]], ['left', 'right'])
    """
    table = read_columns(
        path,
        text=[column for column in (label, *groups) if column is not None],
        ident=ident,
        header=header,
        sheet=sheet,
        sep=sep,
        decimal=decimal,
        dayfirst=dayfirst,
        encoding=encoding,
    )
    if declared := [*filter(None, [table.label]), *table.groups]:
        label, names = table.label if label is None else label, list(table.columns)
        taken = [find_column(names, one) for one in (label, *groups) if one is not None]
        ident = find_identifier(table.columns, taken) if ident is None else ident
        groups = [*groups, *declared]
    a = frame_to_dataset(table.columns, label, ident, groups, copy=False)
    return a.replace(name=Path(path).stem) if isinstance(path, str | os.PathLike) else a
