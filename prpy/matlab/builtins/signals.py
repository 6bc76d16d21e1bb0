"""Convolution, filtering and Fourier transforms."""

from typing import Any

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    aligned,
    along,
    as_elements,
    as_floats,
    as_vector,
    choice,
    is_omitted,
    is_row,
    is_vector,
    oriented,
    padded,
    split_flags,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Value, as_int, as_numbers

_PARTS = ("full", "same", "valid")


def _convolved(first: Value, second: Value, part: str) -> np.ndarray:
    a, b = (as_numbers(one) * 1.0 for one in (first, second))
    a, b = padded(a, b.ndim), padded(b, a.ndim)
    sizes = list(zip(a.shape, b.shape, strict=True))
    if not a.size or not b.size:
        full = np.zeros([max(m + n - 1, m, n) for m, n in sizes])
    elif a.ndim == 2 and (len(a) == len(b) == 1 or a.shape[1] == b.shape[1] == 1):
        full = oriented(np.convolve(a.ravel(), b.ravel()), len(a) == len(b) == 1)
    else:
        from scipy import signal

        full = signal.convolve2d(a, b) if a.ndim == 2 else signal.convolve(a, b, method="direct")
    if np.float32 in (a.dtype, b.dtype) and full.dtype == float:
        full = full.astype(np.float32)
    if part == "full":
        return full
    is_same = part == "same"
    return full[
        tuple(slice(n // 2, n // 2 + m) if is_same else slice(max(n - 1, 0), m) for m, n in sizes)
    ]


@builtin()
def conv(first: Value, second: Value, part: Value = "full") -> Value:
    a, b, part = as_numbers(first), as_numbers(second), choice(part, *_PARTS)
    if not all(is_vector(one) or not one.size for one in (a, b)):
        raise MatlabError("needs two vectors. Use conv2 for matrices.")
    result = _convolved(oriented(a, True), oriented(b, True), part)
    # The whole result lies as the longer vector does, or else as the second.
    return oriented(result, is_row(b if part == "full" and a.size <= b.size else a))


@builtin()
def conv2(first: Value, second: Value, *args: Value) -> Value:
    (matrix,), flags = split_flags(args, 1, *_PARTS)
    if matrix is not None:
        first, second = matrix, np.outer(as_vector(first) * 1.0, as_vector(second))
    if as_numbers(first).ndim > 2 or as_numbers(second).ndim > 2:
        raise MatlabError("needs matrices. Use convn for more dimensions.")
    return _convolved(first, second, flags.pop() if flags else "full")


@builtin()
def convn(first: Value, second: Value, part: Value = "full") -> Value:
    return _convolved(first, second, choice(part, *_PARTS))


@builtin()
def filter2(kernel: Value, x: Value, part: Value = "same") -> Value:
    return conv2(x, as_numbers(kernel)[::-1, ::-1], part)


@builtin()
def filter_(
    b: Value, a: Value, x: Value, state: Value = None, dim: Value = None
) -> tuple[Value, ...]:
    from scipy.signal import lfilter

    numerator, denominator = as_vector(b) * 1.0, as_vector(a) * 1.0
    if not denominator.size or denominator[0] == 0:
        raise MatlabError("the first coefficient of the denominator must not be 0.")
    array, axis = along(as_numbers(x) * 1.0, dim)
    lines = np.moveaxis(array, axis, 0)
    initial = np.zeros((max(len(numerator), len(denominator)) - 1, *lines.shape[1:]))
    if not is_omitted(state):
        given = as_floats(state)
        initial = np.add(
            *aligned(initial, oriented(given, False) if given.size == len(initial) else given)
        )
    if not array.size:
        return array, initial
    result, final = lfilter(numerator, denominator, lines, 0, initial)
    return np.moveaxis(
        result.astype(np.float32) if array.dtype == np.float32 else result, 0, axis
    ), final


def _transformed(x: np.ndarray, lengths: list[Value], axes: list[int], inverse: bool) -> Any:
    from scipy import fft

    shape = list(x.shape)
    for axis, length in zip(axes, lengths, strict=True):
        if isinstance(length, str):
            raise UnsupportedError(f"the option '{length}' is not supported.")
        shape[axis] = shape[axis] if is_omitted(length) else as_int(length, "the length")
    if not x.size or 0 in check_size(tuple(shape), 16):
        return np.zeros(shape)
    # The transform of real numbers is exactly symmetric, and MATLAB's inverse of that is real.
    result = (fft.ifftn if inverse else fft.fftn)(x * 1.0, [shape[axis] for axis in axes], axes)
    is_symmetric = x.shape == result.shape and np.array_equal(
        x, np.roll(np.flip(x, tuple(axes)), 1, axes).conj()
    )
    return result.real if is_symmetric else result


def _declare_transforms(prefix: str) -> None:
    @builtin(f"{prefix}fft")
    def of_vectors(x: Value, length: Value = None, dim: Value = None) -> Value:
        array, axis = along(as_numbers(x), dim)
        return _transformed(array, [length], [axis], bool(prefix))

    @builtin(f"{prefix}fft2")
    def of_matrices(x: Value, rows: Value = None, columns: Value = None) -> Value:
        return _transformed(as_numbers(x), [rows, columns], [0, 1], bool(prefix))

    @builtin(f"{prefix}fftshift")
    def shift(x: Value, dim: Value = None) -> Value:
        array, axis = along(as_elements(x), dim)
        return getattr(np.fft, f"{prefix}fftshift")(array, None if dim is None else axis)


_declare_transforms("")
_declare_transforms("i")
