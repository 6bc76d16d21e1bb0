"""Eigenvalues, singular values, and the Cholesky, QR and LU factors."""

from typing import Any

import numpy as np

from prpy.matlab.builtins.linear_algebra import as_square, finite, is_hermitian, lapack_svd
from prpy.matlab.builtins.numeric_arguments import (
    as_floats,
    as_matrix,
    choice,
    is_omitted,
    named_options,
    split_flags,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Struct, Value, as_int, is_handle

# The keys that put the wanted eigenvalues first, by the present names and the old ones.
_ENDS: dict[str, Any] = {
    **dict.fromkeys(("largestabs", "largest", "lm"), lambda d: -np.abs(d)),
    **dict.fromkeys(("smallestabs", "smallest", "sm"), np.abs),
    **dict.fromkeys(("largestreal", "la", "lr"), lambda d: -d.real),
    **dict.fromkeys(("smallestreal", "sa", "sr"), np.real),
}
# These steer an iteration, and the dense solver has none.
_ITERATION = ("tolerance", "maxiterations", "subspacedimension", "startvector", "display")


def _eigenpairs(a: np.ndarray, b: np.ndarray | None, vectors: bool) -> tuple[Any, Any]:
    """Ascending for a symmetric problem, and otherwise in LAPACK's order."""
    from scipy import linalg

    if b is not None and b.shape != a.shape:
        raise MatlabError("the two matrices must have the same size.")
    finite(a if b is None else a + b)
    if is_hermitian(a) and (b is None or (is_hermitian(b) and not _cholesky(b)[1])):
        # QR iteration gives the signs that Octave gives, and costs little while a is small.
        driver = ("ev" if b is None else "gv") + ("d" if len(a) > 300 and vectors else "")
        found = linalg.eigh(a, b, lower=False, eigvals_only=not vectors, driver=driver)
        return found if vectors else (found, None)
    if not vectors:
        return linalg.eigvals(a, b), None
    values, v = linalg.eig(a, b)
    return values, v if b is None else v / (np.abs(v.real) + np.abs(v.imag)).max(axis=0)


@builtin()
def eig(x: Value, *args: Value, nargout: int = 1) -> Value:
    (b,), flags = split_flags(args, 1, "vector", "matrix", "balance", "chol")
    if nargout > 2:
        raise UnsupportedError("gives no left eigenvectors.")
    values, vectors = _eigenpairs(as_square(x), None if b is None else as_square(b), nargout > 1)
    as_diagonal = "matrix" in flags or (nargout > 1 and "vector" not in flags)
    d = np.diag(values) if as_diagonal else values[:, None]
    return (vectors, d) if nargout > 1 else d


def _selected(values: np.ndarray, count: Value = 6, end: Value = "lm", *options: Value) -> Any:
    """The places of the values that ``eigs`` and ``svds`` are asked for."""
    if options and isinstance(options[0], Struct):
        if {"cholB", "permB"} & vars(options[0]).keys():
            raise UnsupportedError("takes B itself, not its Cholesky factor.")
        options = options[1:]
    named_options(options, **dict.fromkeys(_ITERATION))
    if isinstance(end, str):
        keys = _ENDS[choice(end, *_ENDS)](values)
    else:
        keys = np.abs(values - as_floats(end).item())
    return np.argsort(keys, stable=True)[: as_int(count, "the number of values")]


@builtin()
def eigs(x: Value, *args: Value, nargout: int = 1) -> Value:
    if is_handle(x) or isinstance(x, str):
        raise UnsupportedError("needs the matrix itself, not a function.")
    b = None
    if args and isinstance(args[0], np.ndarray):
        b, args = None if is_omitted(args[0]) else as_square(args[0]), args[1:]
    values, vectors = _eigenpairs(as_square(x), b, nargout > 1)
    chosen = _selected(values, *args)
    if nargout <= 1:
        return values[chosen, None]
    return vectors[:, chosen], np.diag(values[chosen]), 0


def _is_economy(option: Value) -> bool:
    if isinstance(option, str):
        choice(option, "econ", "0")
    elif option is not None and as_int(option, "the option") != 0:
        raise MatlabError("the option must be 0 or 'econ'.")
    return option is not None


@builtin()
def svd(x: Value, option: Value = None, *, nargout: int = 1) -> Value:
    matrix, economy = as_matrix(x), _is_economy(option)
    if nargout <= 1:
        return np.linalg.svdvals(finite(matrix))[:, None]
    if option in (0, "0") and len(matrix) <= matrix.shape[1]:
        economy = False  # svd(x, 0) only shortens a tall matrix
    if not economy:
        check_size((max(matrix.shape),) * 2)
    u, values, vh = lapack_svd(matrix, not economy)
    s = np.zeros((u.shape[1], len(vh)), values.dtype)
    np.fill_diagonal(s, values)
    return u, s, vh.conj().T


@builtin()
def svds(x: Value, *args: Value, nargout: int = 1) -> Value:
    u, values, vh = lapack_svd(as_matrix(x))
    chosen = np.sort(_selected(values, *args))
    if nargout <= 1:
        return values[chosen, None]
    return u[:, chosen], np.diag(values[chosen]), vh[chosen].conj().T, 0


def _cholesky(matrix: np.ndarray, lower: bool = False) -> tuple[np.ndarray, int]:
    """The factor as far as it goes, and the order of the first minor that is not positive."""
    from scipy.linalg import get_lapack_funcs

    if not matrix.size:
        return matrix, 0
    factor, failed = get_lapack_funcs("potrf", (matrix,))(matrix, lower=lower)
    if not failed and (is_nan := np.isnan(factor.diagonal())).any():
        failed = int(is_nan.argmax()) + 1
    return (factor[: failed - 1, : failed - 1] if failed else factor), failed


@builtin()
def chol(x: Value, triangle: Value = "upper", *, nargout: int = 1) -> Value:
    factor, failed = _cholesky(as_square(x), choice(triangle, "upper", "lower") == "lower")
    if failed and nargout <= 1:
        raise MatlabError("the matrix must be positive definite.", "MATLAB:posdef")
    return factor, failed


@builtin()
def qr(x: Value, option: Value = None, *, nargout: int = 1) -> Value:
    from scipy import linalg

    if isinstance(option, np.ndarray):
        raise UnsupportedError("takes no right-hand side.")
    matrix = as_matrix(x)
    as_list = option in (0, "0", "vector")
    economy = option not in ("vector", "matrix") and _is_economy(option)
    if not economy:
        check_size((len(matrix),) * 2)
    mode = "economic" if economy else "full"
    q, r, *pivots = linalg.qr(matrix, mode=mode, pivoting=nargout > 2, check_finite=False)
    if nargout <= 2:
        return (q, r) if nargout == 2 else r
    return q, r, pivots[0] + 1.0 if as_list else np.eye(r.shape[1])[:, pivots[0]]


@builtin()
def lu(x: Value, *, nargout: int = 1) -> Value:
    from scipy import linalg

    if nargout <= 1:
        return linalg.lu_factor(as_matrix(x), check_finite=False)[0]
    p, lower, upper = linalg.lu(as_matrix(x), check_finite=False)
    return (p @ lower, upper) if nargout == 2 else (lower, upper, p.T)
