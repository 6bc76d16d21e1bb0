"""Applying a trained classifier to a new table, with its columns matched by name."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from prpy.classify.decisions.labels import labeld
from prpy.core.categories import is_categorical
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, described, listed, on_behalf_of
from prpy.core.mapping import Mapping
from prpy.core.values import LARGEST_VALUE
from prpy.io.frames import Source, open_binary, read_frame
from prpy.io.spreadsheet.layout import (
    find_column,
    is_identifier_name,
    matching_columns,
    normalize_name,
)
from prpy.io.store.save_load import load
from prpy.io.tables import find_identifier
from prpy.io.writing import csv_bytes
from prpy.workbench.options import reading_options
from prpy.workbench.outputs import is_stored
from prpy.workbench.study.groups.names import names_group
from prpy.workbench.study.tables.column_names import words
from prpy.workbench.study.tables.table import Table, is_whole

if TYPE_CHECKING:
    import pandas as pd

_MAX_NAMED = 3  # columns, in the problem of one row
_KEY = re.compile(
    r"^metadata |\b(name|label|(object|cell|roi|track) ?(number|nr|no))$|^(object|cell|roi)$"
)


class Prediction(NamedTuple):
    """A row for each of the table's. Where ``predicted`` is empty, ``problem`` says why."""

    frame: "pd.DataFrame"
    notes: tuple[str, ...]


def _key_cells(column: "pd.Series[Any]") -> Any:
    """An empty cell must not turn the other rows' 7 into 7.0."""
    is_count = column.dtype.kind == "f" and is_whole(column) and column.abs().max() < 2**53
    return column.astype("Int64").array if is_count else column.to_numpy()


def prediction_frame(
    keys: "pd.DataFrame",
    columns: dict[str, np.ndarray],
    classes: Sequence[Any],
    probabilities: np.ndarray,
    **last: np.ndarray,
) -> "pd.DataFrame":
    """The row numbers and the ``keys`` from the table, these columns, and the probabilities."""
    import pandas as pd

    columns = columns | dict(zip((f"p({one})" for one in classes), probabilities.T, strict=True))
    taken = {"row", *columns, *last}
    own = {f"{n} (table)" if n in taken else n: _key_cells(keys[n]) for n in keys.columns}
    return pd.DataFrame({"row": keys.index.to_numpy()} | own | columns | last)


def names_csv(frame: "pd.DataFrame") -> bytes:
    """As CSV. Names stay text for a spreadsheet, but a class such as 1 is written as it is."""
    return csv_bytes(frame, text=("true", "predicted", "class", "classes", "group"))


def prediction_csv(prediction: Prediction) -> bytes:
    """The frame of ``predict``."""
    return names_csv(prediction.frame)


def _inputs(model: Any) -> dict[str, np.ndarray | None]:
    """The model's features, with the categories of those that are text."""
    if not isinstance(model, Mapping) or model.kind != "trained" or not len(model.labels):
        raise PrpyError(
            f"the model must be a trained classifier, but got {described(model)}. Save one with "
            "prpy classify --model, or on the page."
        )
    first = model.steps[0] if isinstance(model, Sequential) else model
    like = getattr(first, "parameters", {}).get("like")  # that of cat2real
    names = (model.labels_in if like is None else like.featlab).tolist()
    if not names or not all(isinstance(name, str) for name in names):
        raise PrpyError(
            "the model does not know the names of its features, so it cannot find them in a "
            "table. Train it on data with named columns."
        )
    domains = like.featdom if like is not None and like.featdom else [None] * len(names)
    return {n: d if is_categorical(d) else None for n, d in zip(names, domains, strict=True)}


def load_model(source: Source) -> Mapping:
    """A saved classifier that ``predict`` can use, from a path or a binary file."""
    if not isinstance(source, str | os.PathLike):
        with tempfile.TemporaryDirectory() as folder, open_binary(source) as file:
            (copy := Path(folder, "model.prpy")).write_bytes(file.read())
            try:
                return load_model(copy)
            except PrpyError as error:
                raise PrpyError(error.args[0].replace(str(copy), "the chosen file")) from None
    if os.path.isfile(path := os.path.expanduser(source)) and not is_stored(Path(path)):
        raise PrpyError(
            f"{os.fspath(source)} is no saved model, or is damaged. Choose the .prpy file that "
            "was written after the training."
        )
    _inputs(model := load(source))
    return model


def _find_columns(features: Sequence[str], frame: "pd.DataFrame") -> list[str]:
    """Each feature's column. A column serves one feature, and first that with its very name."""
    free = [name for name in frame.columns if name not in features]
    if absent := [n for n in features if n not in frame and not matching_columns(free, n)]:
        raise PrpyError(
            f"the table lacks {len(absent)} of the model's {counted(len(features), 'feature')}: "
            f"{listed(absent)}. Its other columns are {listed(free)}. Give the columns the "
            "names that they had in training, or train a model without them."
        )
    columns = [name if name in frame else find_column(free, name) for name in features]
    if (most := Counter(columns).most_common(1)[0])[1] > 1:
        raise PrpyError(f"the column {most[0]!r} fits several features. Spell it as in training.")
    return columns


def _codes(cells: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """From 1, and NaN for a value that the model does not know in any spelling."""
    exact = {name: code for code, name in enumerate(categories.tolist(), 1)}
    keys = Counter(map(normalize_name, exact))
    loose = {key: code for n, code in exact.items() if keys[key := normalize_name(n)] == 1}
    known = {one: exact.get(one, loose.get(normalize_name(one), np.nan)) for one in set(cells)}
    return np.array([known[one] for one in cells], float)


def _feature_values(table: Table, column: str, categories: np.ndarray | None) -> np.ndarray:
    if categories is not None:
        return _codes(table.text(column), categories)
    if table.frame[column].dtype.kind not in "iuf":
        first = table.frame[column].dropna()
        raise PrpyError(
            f"the model needs numbers in {column!r}, but row {first.index[0]} has "
            f"{described(first.iloc[0])}. Check the column, the separator and the decimal mark."
        )
    values = table.numbers(column)
    return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)


def _problems(unusable: np.ndarray, columns: Sequence[str]) -> np.ndarray:
    """For each row, the cells that keep it from being classified."""
    problems, names = np.full(len(unusable), "", object), np.array(columns)
    for row in np.flatnonzero(unusable.any(axis=1)):
        problems[row] = f"no usable value in {listed(names[unusable[row]].tolist(), _MAX_NAMED)}"
    return problems


def _identifiers(frame: "pd.DataFrame", ident: str | None, features: Sequence[str]) -> list[str]:
    """All columns that say which object a row is, since it may take an image and a number."""
    if ident:
        return [find_column(list(frame.columns), ident)]
    free = [n for n in frame.columns if n not in features and frame[n].count()]
    names = [n for n in free if frame[n].dtype.kind not in "iuf" or is_whole(frame[n])]
    unique = find_identifier(frame, features)
    return [
        name
        for name in names
        if name == unique
        or is_identifier_name(name)
        or names_group(name)
        or _KEY.search(words(name))
    ] or [name for name in names if name == frame.columns[0]]


def predict(
    model: Mapping, source: Source, *, ident: str | None = None, **reading: Any
) -> Prediction:
    """Classify every row of a CSV, TSV or Excel file.

    Columns go by name, and those that the model does not use are ignored. A row with a missing
    number or an unknown category gets no class, and does not stop the others.

    Parameters
    ----------
    model : trained classifier
        ``result.model``, or one from ``load_model``.
    source : path or binary file
    ident : column, optional
        It names the rows in the output. By default those with names such as ``cell_id``,
        ``ObjectNumber`` or ``dish``.
    **reading
        As for ``open_table``.
    """
    with on_behalf_of("predict"):
        inputs = _inputs(model)
        frame = read_frame(
            source,
            numbers=[name for name, categories in inputs.items() if categories is None],
            ident=ident or None,
            on_words=lambda *_: "missing",
            **reading_options(reading),
        )
        table, columns = Table(frame, "", (), ()), _find_columns(list(inputs), frame)
        pairs = zip(columns, inputs.values(), strict=True)
        x = np.column_stack([_feature_values(table, *pair) for pair in pairs])
        problems = _problems(np.isnan(x), columns)
        if not (usable := problems == "").any():
            raise PrpyError(
                f"no row can be classified. The first, row {frame.index[0]}, has {problems[0]}. "
                "Fill in the cells, or train a model without those columns."
            )
        outputs = Dataset(x[usable]).with_featlab(list(inputs)) * model
        probabilities = np.full((len(x), outputs.shape[1]), np.nan)
        predicted = np.full(len(x), None, object)
        probabilities[usable] = outputs.values.normalised().array
        predicted[usable] = outputs * labeld
        keys, classes = frame[_identifiers(frame, ident, columns)], outputs.featlab.tolist()
        found = prediction_frame(
            keys, {"predicted": predicted}, classes, probabilities, problem=problems
        )
    notes = [
        f"{counted((~usable).sum(), 'row')} of {len(x)} got no class, first row "
        f"{frame.index[usable.argmin()]}, which has {problems[usable.argmin()]}."
    ] * (not usable.all())
    return Prediction(found, tuple(notes))
