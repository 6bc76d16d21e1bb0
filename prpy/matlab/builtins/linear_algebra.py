"""Inverses, norms, subspaces and functions of matrices."""

import functools
import math
from typing import Any

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    along,
    as_float,
    as_floats,
    as_matrix,
    choice,
    is_omitted,
    is_plain_vector,
    is_row,
    is_vector,
    oriented,
    shortcut,
    to_reduce,
)
from prpy.matlab.runtime.calls import BUILTINS, builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_numbers


def as_square(value: Value) -> np.ndarray:
    matrix = as_matrix(value)
    if len(matrix) != matrix.shape[1]:
        raise MatlabError(f"needs a square matrix, not {len(matrix)} x {matrix.shape[1]}.")
    return matrix


def finite(matrix: np.ndarray) -> np.ndarray:
    if not np.isfinite(matrix).all():
        raise MatlabError("the matrix must not contain NaN or Inf.")
    return matrix


def lapack_svd(matrix: np.ndarray, full: bool = False) -> Any:
    """By QR iteration where that costs little, as it gives the signs that Octave gives."""
    from scipy import linalg

    driver = "gesvd" if min(matrix.shape) <= 300 else "gesdd"
    return linalg.svd(finite(matrix), full, lapack_driver=driver)


@functools.cache
def _lapack(dtype: np.dtype) -> Any:
    from scipy.linalg import get_lapack_funcs

    return get_lapack_funcs(("getrf", "getri", "gecon", "lange"), dtype=dtype)


def _inverse(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """The inverse, and the reciprocal of the condition number."""
    if not matrix.size:
        return matrix, math.inf
    factorise, invert, _, norm = _lapack(matrix.dtype)
    factors, pivots, zero_pivot = factorise(matrix)
    if zero_pivot:
        return np.full_like(matrix, np.inf), 0.0
    inverse = invert(factors, pivots, lwork=64 * len(matrix))[0]
    return inverse, np.divide(1, norm("1", matrix) * norm("1", inverse))


@builtin()
def inv(x: Value) -> Value:
    inverse, reciprocal = _inverse(as_square(x))
    if reciprocal == 0:
        BUILTINS["warning"]("MATLAB:singularMatrix", "Matrix is singular to working precision.")
    elif reciprocal < np.finfo(inverse.dtype).eps:
        message = f"Matrix is close to singular or badly scaled. RCOND = {reciprocal:e}."
        BUILTINS["warning"]("MATLAB:nearlySingularMatrix", message)
    return inverse


@builtin()
def rcond(x: Value) -> Value:
    """LAPACK's estimate."""
    if not (matrix := as_square(x)).size:
        return math.inf
    if not np.isfinite(matrix).all():
        return math.nan if np.isnan(matrix).any() else 0.0
    factorise, _, estimate, _ = _lapack(matrix.dtype)
    factors, _, zero_pivot = factorise(matrix)
    return 0.0 if zero_pivot else estimate(factors, np.linalg.norm(matrix, 1))[0]


@builtin()
def det(x: Value) -> Value:
    # NumPy's goes by logarithms, so that det([1 2; 3 4]) is not -2.
    if not (matrix := as_square(x)).size:
        return 1
    factors, pivots, _ = _lapack(matrix.dtype)[0](matrix)
    swaps = sum(row != pivot for row, pivot in enumerate(pivots.tolist()))
    return (-1) ** swaps * math.prod(factors.diagonal()) + 0


@builtin()
def trace(x: Value) -> Value:
    return as_square(x).trace()


def _order(p: Value) -> Any:
    if isinstance(p, str):
        return {"fro": "fro", "inf": math.inf, "-inf": -math.inf}[choice(p, "fro", "inf", "-inf")]
    return as_float(p, "the kind of norm")


@builtin()
def norm(x: Value, p: Value = 2) -> Value:
    order = _order(p)
    array = as_floats(x) if order == "fro" else as_matrix(x)
    largest = np.abs(array).max(initial=0)
    if not largest > 0 or (largest == math.inf and not is_vector(array)):
        return largest
    if order == "fro" or is_vector(array):
        # A power of two changes no digit, and keeps the squares from overflowing.
        is_extreme = order != 0 and not 1e-15 < largest < 1e15 and largest < math.inf
        scale = np.exp2(np.floor(np.log2(largest))) if is_extreme else 1
        return scale * np.linalg.norm(array.ravel() / scale, 2 if order == "fro" else order)
    if order not in (1, 2, math.inf):
        raise MatlabError("the norm of a matrix must be 1, 2, Inf or 'fro'.")
    return np.linalg.norm(array, order)


def _quick_norm(x: Value, p: Value = 2) -> float | None:
    if type(p) is not int or p != 2 or not is_plain_vector(x):
        return None
    square = np.vdot(x, x)
    return math.sqrt(square) if 1e-200 < square < 1e200 else None


shortcut("norm", _quick_norm)


@builtin()
def vecnorm(x: Value, p: Value = 2, dim: Value = None) -> Value:
    array, axis = to_reduce(as_floats(x), dim)
    return np.linalg.norm(array, as_float(p, "the kind of norm"), axis, keepdims=True)


@builtin()
def cond(x: Value, p: Value = 2) -> Value:
    if (order := _order(p)) != 2:
        return norm(x, order) * norm(_inverse(as_square(x))[0], order)
    values = np.linalg.svdvals(finite(as_matrix(x)))
    return 0.0 if not values.size else values[0] / values[-1] if values[-1] else math.inf


def numerical_rank(values: np.ndarray, shape: tuple[int, ...], tolerance: Value = None) -> int:
    """How many of these singular values stand out from rounding."""
    if tolerance is None:
        tolerance = max(shape) * np.spacing(values.max(initial=0))
    return int((values > as_float(tolerance, "the tolerance")).sum())


@builtin()
def rank(x: Value, tolerance: Value = None) -> int:
    matrix = finite(as_matrix(x))
    return numerical_rank(np.linalg.svdvals(matrix), matrix.shape, tolerance)


@builtin()
def pinv(x: Value, tolerance: Value = None) -> Value:
    matrix = as_matrix(x)
    if not np.isfinite(matrix).all():
        return np.full_like(matrix.T, np.nan)
    u, values, vh = np.linalg.svd(matrix, full_matrices=False)
    r = numerical_rank(values, matrix.shape, tolerance)
    return ((u[:, :r] / values[:r]) @ vh[:r]).conj().T


@builtin()
def null(x: Value, tolerance: Value = None) -> Value:
    if isinstance(tolerance, str):
        choice(tolerance)
    matrix = as_matrix(x)
    _, values, vh = lapack_svd(matrix, full=len(matrix) < matrix.shape[1])
    return vh[numerical_rank(values, matrix.shape, tolerance) :].conj().T


@builtin()
def orth(x: Value, tolerance: Value = None) -> Value:
    matrix = as_matrix(x)
    u, values, _ = lapack_svd(matrix)
    return u[:, : numerical_rank(values, matrix.shape, tolerance)]


def is_hermitian(matrix: np.ndarray) -> bool:
    return np.array_equal(matrix, matrix.conj().T)


@builtin()
def issymmetric(x: Value) -> bool:
    matrix = as_numbers(x)
    return matrix.ndim == 2 and np.array_equal(matrix, matrix.T)


def _declare_matrix_function(name: str, of_numbers: Any) -> None:
    @builtin(name)
    def function(x: Value) -> Value:
        from scipy import linalg

        matrix = as_square(x)
        if not np.isfinite(matrix).all():
            return np.full_like(matrix, np.nan)
        if not is_hermitian(matrix):
            return getattr(linalg, name)(matrix)
        values, vectors = np.linalg.eigh(matrix)
        results = of_numbers(values)
        result = (vectors * results) @ vectors.conj().T
        return result if np.iscomplexobj(results) else (result + result.conj().T) / 2


_declare_matrix_function("sqrtm", np.emath.sqrt)
_declare_matrix_function("logm", np.emath.log)
_declare_matrix_function("expm", np.exp)


def _same_size(first: Value, second: Value, dim: Value) -> tuple[np.ndarray, np.ndarray]:
    a, b = as_floats(first), as_floats(second)
    if is_omitted(dim) and is_vector(a) and is_vector(b):
        row = is_row(a) or is_row(b)
        a, b = oriented(a, row), oriented(b, row)
    if a.shape != b.shape:
        raise MatlabError("the two arrays must have the same size.")
    return a, b


@builtin()
def dot(first: Value, second: Value, dim: Value = None) -> Value:
    a, b = _same_size(first, second, dim)
    products, axis = to_reduce(a.conj() * b, dim)
    return products.sum(axis, keepdims=True)


@builtin()
def cross(first: Value, second: Value, dim: Value = None) -> Value:
    a, b = _same_size(first, second, dim)
    a, axis = along(a, a.shape.index(3) + 1 if dim is None and 3 in a.shape else dim)
    if a.shape[axis] != 3:
        raise MatlabError("needs vectors of three elements.")
    return np.cross(a, b, axis=axis)
