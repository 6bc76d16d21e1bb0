"""Distances to objects that are NaN, as the mean of an empty cluster is."""

import numpy as np

from prpy.core.dataset import Dataset
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import to_matlab
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.values import Value, as_numbers


def _missing_rows(x: Value) -> np.ndarray:
    is_matrix = isinstance(x, np.ndarray) and x.dtype.kind == "f" and x.ndim == 2
    return np.flatnonzero(np.isnan(x).any(axis=1) if is_matrix else [])


@builtin()
def distm(*args: Value) -> Value:
    """A row of a matrix with NaN is at NaN from the others, where prpy refuses it."""
    missing = list(map(_missing_rows, args))
    if not any(map(len, missing)):
        return called("distm", *args)
    pairs = zip(args, missing, strict=True)
    d = called("distm", *(np.where(np.isnan(x), 0, x) if len(rows) else x for x, rows in pairs))
    if not isinstance(d, Dataset | np.ndarray | float):
        return called("distm", *args)  # a mapping, which refuses
    distances = np.array(as_numbers(d))
    distances[missing[0]] = distances[:, missing[-1]] = np.nan
    if len(args) == 1:
        np.fill_diagonal(distances, 0)
    return to_matlab(d.with_values(distances, d.featlab)) if isinstance(d, Dataset) else distances
