"""Checks of the shapes and the indices in a stored model."""

import math
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.io.matlab.values import matrix_of


def damaged(fault: str) -> PrpyError:
    """The error for a model that PRTools cannot have written so."""
    return PrpyError(f"{fault}, so it is damaged. Copy the file again, or train it anew.")


def finite(value: Any, what: str, *shape: int) -> np.ndarray:
    """The finite numbers in a field, in this shape; -1 stands for any length.

    Axes of length 1 may be absent or elsewhere, as MATLAB drops final ones and has no vectors.
    """
    array = np.asarray(matrix_of(value), np.float64)
    known = math.prod(length for length in shape if length >= 0)
    shape = tuple(array.size // max(known, 1) if length < 0 else length for length in shape)
    if not array.size or [n for n in array.shape if n != 1] != [n for n in shape if n != 1]:
        raise damaged(f"{what} are {' x '.join(map(str, array.shape))}, which does not fit")
    if not np.isfinite(array).all():
        raise PrpyError(f"{what} are not all finite. Train it anew.")
    return array.reshape(shape)


def indices(numbers: Any, count: int, what: str) -> np.ndarray:
    """Indices from 0, from MATLAB's whole numbers from 1 to ``count``."""
    numbers = np.asarray(numbers, np.float64)
    if not np.all((numbers >= 1) & (numbers <= count) & (numbers == np.floor(numbers))):
        raise damaged(f"it refers to {what} that is not among its {count}")
    return numbers.astype(np.int64) - 1
