"""The fields of a stored mapping, checked before any code relies on their shapes."""

import math
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.parameters import number
from prpy.io.matlab.values import Fields, is_empty, matrix_of, names_of, vector_of

ANY = -1  # the length of an axis, if it is 1 or more
SIGMOID, NORMALISED = 1, 2  # the bits of out_conv
_MAX_FEATURES = 2**24


def unusable(fault: str) -> PrpyError:
    """The error for a model that is damaged, or whose training failed."""
    return PrpyError(f"{fault}. Try another copy of the file, or train the mapping again.")


def finite(value: Any, what: str, *shape: int) -> np.ndarray:
    """The finite numbers in a field, as contiguous doubles of this shape.

    Axes of length 1 may be absent or elsewhere, as MATLAB drops final ones and has no vectors.
    """
    array = matrix_of(value)
    shape = (len(array), ANY) if shape == (ANY, ANY) else shape
    known = math.prod(length for length in shape if length != ANY)
    shape = tuple(array.size // max(known, 1) if length == ANY else length for length in shape)
    if not array.size or [n for n in array.shape if n != 1] != [n for n in shape if n != 1]:
        raise unusable(f"its {what} are {' x '.join(map(str, array.shape))}, which does not fit")
    if not np.isfinite(array).all():
        raise unusable(f"its {what} are not all finite")
    return np.ascontiguousarray(array, np.float64).reshape(shape)


def indices(value: Any, what: str, count: int = _MAX_FEATURES) -> np.ndarray:
    """A vector of indices from 0, for MATLAB's whole numbers from 1 to ``count``."""
    numbers = vector_of(value)
    if not np.all((numbers >= 1) & (numbers <= count) & (numbers == np.floor(numbers))):
        raise unusable(f"it refers to {what} that is not among its {count}")
    return numbers.astype(np.int64) - 1


def whole(value: Any, what: str, low: int, high: float = np.inf) -> int:
    """The one whole number in a field."""
    return int(number(low, high, whole=True)(vector_of(value), f"its {what}"))


def feature_names_of(objects: Any) -> np.ndarray:
    """Those of a stored dataset; a matrix has none."""
    return names_of(objects["featlab"] if isinstance(objects, Fields) else None)


def name_of(fields: Fields) -> str:
    """A mapping's name, or ''."""
    return "" if is_empty(fields.get("name")) else str(fields["name"]).strip()


def stated_size(fields: Fields, name: str) -> int:
    """The number of features in ``size_in`` or ``size_out``, or 0."""
    size = 0 if is_empty(fields[name]) else vector_of(fields[name]).prod()
    return round(number(0, _MAX_FEATURES)(size, f"its {name}"))


def scale_of(fields: Fields) -> np.ndarray:
    """The factor of all outputs of a mapping, or of each."""
    return vector_of(fields.get("scale", 1))


def conversion_of(fields: Fields) -> int:
    """What follows the scale: a sum of ``SIGMOID`` and ``NORMALISED``."""
    return whole(fields.get("out_conv", 0), "out_conv", 0, SIGMOID | NORMALISED)
