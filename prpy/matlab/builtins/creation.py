"""Constants, filled arrays, grids and special matrices."""

import math
from typing import Any

import numpy as np

from prpy.matlab.builtins.casting import dtype_of, split_class
from prpy.matlab.builtins.numeric_arguments import (
    as_elements,
    as_float,
    as_floats,
    as_shape,
    as_vector,
    choice,
    shortcut,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Value, as_int


def _declare_filled(name: str, element: Any) -> None:
    @builtin(name)
    def filled(*args: Value) -> Value:
        sizes, dtype = split_class(args, "logical" if type(element) is bool else "double")
        if dtype.kind != "f" and not math.isfinite(element):
            raise MatlabError("the class must be double or single.")
        shape = as_shape(sizes, dtype.itemsize)
        return np.full(shape, element, dtype) if element else np.zeros(shape, dtype)

    def quick(rows: Value = 1, columns: Value = None) -> Value:
        columns = rows if columns is None else columns
        if type(rows) is not int or type(columns) is not int or not 0 < rows * columns < 10**4:
            return None
        return element if rows == columns == 1 else np.full((rows, columns), element)

    shortcut(name, quick)


_ELEMENTS = {"zeros": 0.0, "ones": 1.0, "true": True, "false": False}
_ELEMENTS |= {"Inf": math.inf, "inf": math.inf, "NaN": math.nan, "nan": math.nan}
for _name, _element in _ELEMENTS.items():
    _declare_filled(_name, _element)


@builtin()
def pi() -> float:
    return math.pi


@builtin("i", "j")
def imaginary_unit() -> Value:
    return 1j


def _limits(name: Value) -> Any:
    return np.finfo(dtype_of(choice(name, "double", "single")))


@builtin()
def eps(x: Value = "double") -> Value:
    if isinstance(x, str):
        return _limits(x).eps
    return np.spacing(np.abs(as_floats(x)))


@builtin()
def realmax(name: Value = "double") -> Value:
    return _limits(name).max


@builtin()
def realmin(name: Value = "double") -> Value:
    return _limits(name).tiny


@builtin()
def flintmax(name: Value = "double") -> Value:
    return 2 / _limits(name).eps


@builtin("eye", "speye")
def eye(*args: Value) -> Value:
    sizes, dtype = split_class(args)
    shape = as_shape(sizes, dtype.itemsize)
    if len(shape) > 2:
        raise MatlabError("makes a matrix, and takes at most two sizes.")
    return np.eye(shape[0], shape[1], dtype=dtype)


@builtin()
def linspace(first: Value, last: Value, count: Value = 100) -> Value:
    n = max(math.floor(as_float(count, "the number of points")), 0)
    a, b = as_floats(first), as_floats(last)
    if a.size != 1 or b.size != 1:
        raise MatlabError("the ends must be scalars.")
    # Multiplying first makes the points exact where they can be, as 0.3 in linspace(0, 1, 11).
    steps = np.arange(check_size((n,))[0], dtype=np.float32 if a.itemsize == 4 else float)
    points = a + steps * (b - a) / max(n - 1, 1)
    points[:, :1], points[:, -1:] = a, b
    return points


@builtin()
def logspace(first: Value, last: Value, count: Value = 50) -> Value:
    if as_float(last, "the last exponent") == math.pi:
        last = math.log10(math.pi)
    return 10.0 ** linspace(first, last, count)


def _grids(vectors: tuple[Value, ...], nargout: int, indexing: Any) -> tuple[Value, ...]:
    axes = [as_elements(one).ravel("F") for one in vectors]
    check_size(tuple(map(len, axes)))
    return tuple(
        grid.copy() for grid in np.meshgrid(*axes, indexing=indexing, copy=False)[:nargout]
    )


@builtin()
def meshgrid(x: Value, y: Value = None, z: Value = None, *, nargout: int = 1) -> Value:
    vectors = (x,) * max(nargout, 2) if y is None else (x, y) if z is None else (x, y, z)
    return _grids(vectors, max(nargout, 1), "xy")


@builtin()
def ndgrid(x: Value, *others: Value, nargout: int = 1) -> Value:
    if not others and nargout <= 1:
        return as_vector(x)[:, None]
    return _grids((x, *others) if others else (x,) * nargout, max(nargout, 1), "ij")


@builtin()
def toeplitz(first_column: Value, first_row: Value = None) -> Value:
    from scipy import linalg

    c = as_vector(first_column)
    check_size((len(c), len(c if first_row is None else as_vector(first_row))))
    return linalg.toeplitz(c).T if first_row is None else linalg.toeplitz(c, as_vector(first_row))


@builtin()
def magic(order: Value) -> Value:
    n = max(as_int(order, "the order"), 0)
    i, j = np.indices(check_size((n, n)))
    if n % 2:  # de la Loubère's method
        return n * ((i + j + (n + 1) // 2) % n) + (i + 2 * j + 1) % n + 1
    if n % 4 == 0:
        counted = n * i + j + 1
        return np.where((i + 1) % 4 // 2 == (j + 1) % 4 // 2, n * n + 1 - counted, counted)
    # Strachey's method: four odd squares, with some cells exchanged between the two halves.
    half, k = n // 2, n // 4
    square = (
        np.tile(magic(half), (2, 2)) + half**2 * np.array([[0, 2], [3, 1]])[i // half, j // half]
    )
    exchanged = np.where(i % half == k, (j > 0) & (j <= k), j < k) | (j > n - k)
    return np.where(exchanged, np.roll(square, half, axis=0), square)
