"""Products, quotients and powers of matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.matlab.runtime.calls import BUILTINS, Function, builtin, call_method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.operators import directly, in_common_class, ldivide, power, rdivide, times
from prpy.matlab.runtime.values import (
    OBJECTS,
    REALS,
    Value,
    as_numbers,
    is_cell,
    is_double_matrix,
    size_text,
)


@builtin(raw=True)
def mtimes(a: Value, b: Value, *others: Value, nargout: int = 1) -> Any:
    """``a * b * ...``, from left to right. The last product gives the outputs."""
    for at, other in enumerate(others):
        if isinstance(b, OBJECTS):  # a step may pass on more than a matrix holds
            return call_method("mtimes", a, b, *others[at:], nargout=nargout)
        a, b = mtimes(a, b), other
    if type(a) in REALS and type(b) in REALS and nargout <= 1:
        return float(a) * float(b)
    if nargout <= 1 and _is_plain(a) and _is_plain(b):
        if type(a) in REALS or type(b) in REALS:
            return directly(np.multiply, a, b)
        if a.shape[1] == len(b):
            return directly(np.dot, a, b)
    if isinstance(a, OBJECTS) or isinstance(b, OBJECTS) or is_cell(a) or is_cell(b):
        result = call_method("mtimes", a, b, nargout=nargout)
        if result is not NotImplemented:
            return result
    if nargout > 1:
        raise MatlabError(f"a product of numbers gives one output, not {nargout}.")
    if type(a) in REALS or type(b) in REALS:
        return times(a, b)
    a, b = as_numbers(a), as_numbers(b)
    if a.size == 1 or b.size == 1:
        return times(a, b)
    if a.ndim > 2 or b.ndim > 2 or a.shape[1] != len(b):
        raise _mismatch("multiplied. For the product of their elements use .*", a, b)
    return in_common_class(np.matmul, a, b)


def _is_plain(value: Value) -> bool:
    """Whether it is a real double of at most two dimensions."""
    return type(value) in REALS or is_double_matrix(value)


def _mismatch(verb: str, a: np.ndarray, b: np.ndarray) -> MatlabError:
    sizes = f"{size_text(a.shape)} and {size_text(b.shape)}"
    return MatlabError(f"matrices of {sizes} cannot be {verb}.", "MATLAB:innerdim")


def _declare(
    name: str, elementwise: Function, scalars: slice, operation: Callable[..., np.ndarray]
) -> Function:
    """An operator that works by elements if some of its operands are scalars."""

    def binary(a: Value, b: Value) -> Value:
        if type(a) in REALS and type(b) in REALS:
            return elementwise(a, b)
        if elementwise is rdivide and type(b) in REALS and _is_plain(a):
            return elementwise(a, b)
        if isinstance(a, OBJECTS) or isinstance(b, OBJECTS):
            result = call_method(name, a, b)
            if result is not NotImplemented:
                return result
        a, b = as_numbers(a), as_numbers(b)
        if all(one.size == 1 for one in (a, b)[scalars]):
            return elementwise(a, b)
        if a.ndim > 2 or b.ndim > 2:
            raise MatlabError(f"{name} needs matrices, not arrays of more dimensions.")
        return in_common_class(operation, a, b)

    binary.__name__ = binary.__qualname__ = name
    return builtin(name, raw=True)(binary)


def _left_quotient(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if len(a) != len(b):
        raise _mismatch("divided", a, b)
    return _solution(a, b)


def _right_quotient(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.shape[1] != b.shape[1]:
        raise _mismatch("divided. For the quotient of their elements use ./", a, b)
    return _solution(b.T, a.T).T


def _solution(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """x in ``a * x = b``: by LU if a is square, and else the basic least squares solution."""
    from scipy import linalg

    x = np.zeros((a.shape[1], b.shape[1]), np.result_type(a, b))
    if not a.size or not b.size:
        return x
    epsilon = np.finfo(x.dtype).eps
    if len(a) == a.shape[1]:
        factor, solve, condition = linalg.get_lapack_funcs(("getrf", "getrs", "gecon"), (a, b))
        lu, pivots, zero_pivot = factor(a)
        norm = np.abs(a).sum(axis=0).max()
        if zero_pivot or (np.isfinite(norm) and condition(lu, norm)[0] < epsilon):
            _warn("singularMatrix" if zero_pivot else "nearlySingularMatrix", "singular, or nearly")
        return solve(lu, pivots, b)[0]
    if not np.isfinite(a).all():
        return x + np.nan
    q, r, order = linalg.qr(a, mode="economic", pivoting=True)
    diagonal = np.abs(r.diagonal())
    rank = np.count_nonzero(diagonal > max(a.shape) * epsilon * diagonal[0])
    if rank < min(a.shape):
        _warn("rankDeficientMatrix", f"rank deficient, with rank {rank}")
    if rank:
        projected = q[:, :rank].conj().T @ b
        x[order[:rank]] = linalg.solve_triangular(r[:rank, :rank], projected, check_finite=False)
    return x


def _warn(identifier: str, state: str) -> None:
    BUILTINS["warning"](f"MATLAB:{identifier}", f"The matrix is {state}.", nargout=0)


def _matrix_power(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    from scipy import linalg

    if any(len(one) != one.shape[1] for one in (a, b)) or 1 not in (a.size, b.size):
        raise MatlabError("^ needs a square matrix and a scalar. For elements use .^")
    if a.size == 1:
        return linalg.expm(np.emath.log(a.item()) * b)
    exponent = b.item()
    if isinstance(exponent, complex) or not exponent.is_integer():
        values, vectors = linalg.eig(a)
        if not values.imag.any():
            values = values.real
        return _right_quotient(vectors * np.emath.power(values, exponent), vectors)
    base = a if exponent >= 0 else _solution(a, np.eye(len(a), dtype=a.dtype))
    return np.linalg.matrix_power(base, abs(int(exponent))).copy()


mldivide = _declare("mldivide", ldivide, slice(0, 1), _left_quotient)
mrdivide = _declare("mrdivide", rdivide, slice(1, 2), _right_quotient)
mpower = _declare("mpower", power, slice(0, 2), _matrix_power)
