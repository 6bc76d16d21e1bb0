"""Covariance, correlation and ranks."""

from typing import Any

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    along,
    as_floats,
    as_matrix,
    choice,
    column,
    is_omitted,
    is_vector,
    named_options,
    split_flags,
)
from prpy.matlab.builtins.statistics import as_real
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, as_int


def _variables(x: Value, y: Value) -> np.ndarray:
    """The columns that ``cov`` and ``corrcoef`` compare. Two arrays are two variables."""
    if y is None:
        matrix = as_matrix(x)
        return column(matrix) if is_vector(matrix) or matrix.shape == (0, 0) else matrix
    a, b = column(as_floats(x)), column(as_floats(y))
    if len(a) != len(b):
        raise MatlabError("the two arrays must have the same number of elements.")
    return np.hstack([a, b])


def _centred(matrix: np.ndarray) -> np.ndarray:
    return matrix - matrix.sum(axis=0) / len(matrix)


def complete_rows(matrix: np.ndarray) -> np.ndarray:
    return ~np.isnan(matrix).any(axis=1)


@builtin()
def cov(x: Value, *args: Value) -> Value:
    (y, flag), flags = split_flags(args, 2, "includenan", "omitrows")
    if flag is None and y is not None and as_array(y).size <= 1 and (is_omitted(y) or y in (0, 1)):
        y, flag = None, y
    matrix = _variables(x, y)
    deviations = _centred(matrix[complete_rows(matrix)] if "omitrows" in flags else matrix)
    n = len(deviations)
    is_unbiased = n > 1 and (is_omitted(flag) or not as_int(flag, "the normalisation"))
    return deviations.conj().T @ deviations / (n - is_unbiased)


def _correlations(a: np.ndarray, b: np.ndarray | None, nargout: int) -> tuple[Any, ...]:
    """Pearson's coefficients between columns, and their two-sided p-values."""
    if nargout > 2:
        raise UnsupportedError("gives no confidence bounds.")
    u = _centred(a) / np.linalg.norm(_centred(a), axis=0)
    v = u if b is None else _centred(b) / np.linalg.norm(_centred(b), axis=0)
    r = u.conj().T @ v if len(a) else np.full((u.shape[1], v.shape[1]), np.nan)
    r /= np.maximum(np.abs(r), 1)
    if b is None:
        np.fill_diagonal(r, np.sign(r.diagonal()))
    if nargout <= 1:
        return (r,)
    from scipy.special import betainc

    p = betainc((len(a) - 2) / 2, 0.5, 1 - r**2)
    if b is None:
        np.fill_diagonal(p, r.diagonal())
    return r, p


def _second_and_options(args: tuple[Value, ...], **defaults: Value) -> tuple[Value, Any, bool]:
    has_second = bool(args) and not isinstance(args[0], str)
    options = named_options(args[has_second:], rows="all", **defaults)
    only_complete = choice(options["rows"], "all", "complete") == "complete"
    return args[0] if has_second else None, options, only_complete


@builtin()
def corrcoef(x: Value, *args: Value, nargout: int = 1) -> Value:
    y, _, only_complete = _second_and_options(args)
    matrix = _variables(x, y)
    return _correlations(matrix[complete_rows(matrix)] if only_complete else matrix, None, nargout)


def mean_ranks(array: np.ndarray, axis: int = 0, nan_policy: str = "propagate") -> np.ndarray:
    from scipy.stats import rankdata

    return rankdata(array, axis=axis, nan_policy=nan_policy).astype(float)


@builtin()
def tiedrank(x: Value) -> Value:
    return mean_ranks(*along(as_real(x)), "omit")


@builtin()
def corr(x: Value, *args: Value, nargout: int = 1) -> Value:
    y, options, only_complete = _second_and_options(args, type="pearson")
    kind = choice(options["type"], "pearson", "spearman", "kendall")
    matrices = [as_matrix(one) for one in (x, y) if one is not None]
    if len(matrices[0]) != len(matrices[-1]):
        raise MatlabError("the two matrices must have the same number of rows.")
    if only_complete:
        matrices = [one[complete_rows(np.hstack(matrices))] for one in matrices]
    if kind != "pearson" and nargout > 1:
        raise UnsupportedError("gives p-values only for Pearson's coefficient.")
    if kind == "kendall":
        from scipy.stats import kendalltau

        return np.array([[kendalltau(a, b)[0] for b in matrices[-1].T] for a in matrices[0].T])
    a, *b = map(mean_ranks, matrices) if kind == "spearman" else matrices
    return _correlations(a, b[0] if b else None, nargout)
