"""Appending the rows of a second file, which are the test set."""

from typing import TYPE_CHECKING

from prpy.core.errors import PrpyError, listed
from prpy.io.spreadsheet.layout import normalize_name
from prpy.workbench.label.objects import cell_text

if TYPE_CHECKING:
    import pandas as pd

TRAINING, TEST = "training", "test"


def _as_text(column: "pd.Series[float]") -> "pd.Series[str]":
    return column.astype(object).map(cell_text, na_action="ignore").astype(object)


def append_test_rows(
    training: "pd.DataFrame", test: "pd.DataFrame"
) -> tuple["pd.DataFrame", str, list[str]]:
    """Both frames under the first one's columns; the new column that tells them apart; notes."""
    import pandas as pd

    free = {normalize_name(name): name for name in training.columns if name not in test}
    renamed = {n: free.pop(normalize_name(n), n) for n in test.columns if n not in training}
    test = test.rename(columns=renamed)
    shared = [name for name in training.columns if name in test]
    if not shared:
        raise PrpyError(
            f"the test file has none of the columns {listed(list(training.columns))}, but "
            f"{listed(list(test.columns))}. Give both files the same header."
        )
    extra = [name for name in test.columns if name not in training]
    notes = [f"Ignored, since only the test file has them: {listed(extra)}."] if extra else []
    both = pd.concat([training, test[shared]])
    for name in shared:
        if (training[name].dtype.kind in "iuf") != (test[name].dtype.kind in "iuf"):
            both[name] = _as_text(both[name])
    column = "set"
    while column in map(normalize_name, training.columns):
        column = f"data {column}"
    parts = pd.Series([TRAINING] * len(training) + [TEST] * len(test), both.index, name=column)
    return pd.concat([both, parts], axis=1), column, notes
