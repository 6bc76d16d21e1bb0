"""A dataset of categorical features."""

from typing import Any

import numpy as np

from prpy.core.arrays import is_frame, is_series, refuse_slips
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import UsageError, described
from prpy.core.frames import split_labels
from prpy.core.names import are_words, names_at, number_labels
from prpy.data.domains import setfeatdom


def _table(data: Any) -> np.ndarray:
    """The cells, with one object to a row."""
    refuse_slips(data)
    cells = np.asarray(data) if hasattr(data, "dtype") else np.array(data, object)
    if cells.ndim == 3 and 1 in cells.shape[:2]:  # MATLAB's row or column of cells
        cells = cells[0].T if len(cells) == 1 else cells[:, 0]
    cells = cells[:, None] if cells.ndim == 1 else cells
    if cells.ndim != 2 or not cells.size or np.ndim(cells[0, 0]):
        raise UsageError(
            f"data must be names or numbers in rows of equal length, but got {described(data)}. "
            "Give one object to a row, with None for a missing value."
        )
    return cells


def _coded(column: Any) -> tuple[np.ndarray, np.ndarray | None]:
    """A feature's values and its domain."""
    codes, names = number_labels(column)
    values = np.arange(1, len(names) + 1) if are_words(names) else names
    return names_at(values.astype(np.float64), codes), names if len(names) else None


@checked
def cat2dset(data: Any, labels: Any = None) -> Dataset:
    """Make a dataset of categorical features, each with its sorted categories as its domain.

    Names become their numbers in that domain, from 1; numbers stay as they are. None, NaN and ''
    are missing values. ``cat2real`` then gives each named category a column of its own.

    Parameters
    ----------
    data : (M, K) names or numbers, or a DataFrame
        A vector is one feature. MATLAB's row of cells, with a list of M names to each feature,
        is ``[[first, second, ...]]``.
    labels : optional
        As for ``prdataset``.

    See Also
    --------
    cat2real, setfeatdom, feat2lab, read_table

    Examples
    --------
    >>> a = cat2dset([["red", "small"], ["green", "small"], ["red", "large"]], [1, 1, 2])
    >>> (+a).tolist()
    [[2.0, 2.0], [1.0, 2.0], [2.0, 1.0]]
    >>> getfeatdom(a)[0].tolist()
    ['green', 'red']
    """
    data = data.to_frame() if is_series(data) else data
    if not is_frame(data):
        values, domains = zip(*map(_coded, _table(data).T), strict=True)
        return setfeatdom(Dataset(np.column_stack(values), labels), domains)
    data, labels = split_labels(data, labels)
    a = cat2dset(data.to_numpy(object))
    return setfeatdom(Dataset(type(data)(a.data, data.index, data.columns), labels), a.featdom)
