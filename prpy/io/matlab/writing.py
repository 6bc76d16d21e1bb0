"""Python's values in the form that SciPy writes to a MAT file."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from prpy.core.arrays import is_frame, refuse_slips
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset, as_dataset
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.mapping import Mapping
from prpy.core.values import refuse_complex
from prpy.io.integers import double_if_exact
from prpy.io.matlab.datasets import fields_of
from prpy.io.matlab.elements import write_variable
from prpy.io.matlab.limits import (
    ARRAY_OVERHEAD,
    MAX_DEPTH,
    MAX_FILE_SIZE,
    MAX_VARIABLE_SIZE,
    too_deep,
    too_large,
)
from prpy.io.matlab.values import as_cell, check_name, pad_with_blanks


@dataclass
class Converter:
    """Converts one variable, and keeps it within the limits that loading has."""

    size: int = 0

    def add_size(self, size: int) -> None:
        self.size += size + ARRAY_OVERHEAD
        if self.size > MAX_VARIABLE_SIZE:
            raise too_large("it", MAX_VARIABLE_SIZE)

    def dataset(self, a: Dataset, depth: int) -> Any:
        from scipy.io.matlab import MatlabObject

        refuse_complex(a.data)
        fields = {key: self.convert(item, depth + 1) for key, item in fields_of(a).items()}
        record = np.empty((1, 1), [(key, object) for key in fields])
        for key, item in fields.items():
            record[key][0, 0] = item
        return MatlabObject(record, "prdataset")

    def array(self, array: np.ndarray, depth: int) -> np.ndarray:
        if array.dtype.kind not in "biufcUO":
            raise UsageError(
                f"MATLAB has no type for {array.dtype}. Convert it to numbers or text."
            )
        if array.dtype != object:
            self.add_size(array.nbytes)
            return double_if_exact(array)
        self.add_size(0)
        return as_cell([self.convert(item, depth + 1) for item in array.flat], array.shape)

    def convert(self, value: Any, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise too_deep("it")
        if isinstance(value, Mapping):
            raise UsageError("mappings cannot be written for PRTools. Keep them with save.")
        if isinstance(value, Dataset) or is_frame(value):
            return self.dataset(as_dataset(value), depth)
        if isinstance(value, dict):
            self.add_size(0)
            return {
                check_name(key, "a field"): self.convert(item, depth + 1)
                for key, item in value.items()
            }
        if hasattr(value, "tocsc"):
            self.add_size(20 * value.nnz + 4 * value.shape[-1])
            return value.astype(np.result_type(value.dtype, np.float64))
        return self.array(_as_array(value), depth)


def _as_array(value: Any) -> np.ndarray:
    refuse_slips(value)
    if value is None:
        return np.zeros((0, 0))
    if isinstance(value, Clustering):
        return np.asarray(value).reshape(len(value), -1) + 1.0
    if isinstance(value, list | tuple | range):
        if not _is_matrix(value):
            return as_cell(list(value), (min(len(value), 1), len(value)))
    elif isinstance(value, np.ma.MaskedArray):
        return np.where(value.mask, np.nan, value.data)
    elif not (isinstance(value, str | numbers.Number) or hasattr(value, "__array__")):
        raise UsageError(
            f"MATLAB has no type for {described(value)}. Convert it to numbers or text."
        )
    array = np.asarray(value)
    if array.dtype == object and isinstance(value, numbers.Number | list | tuple):
        return array.astype(np.float64)  # fractions, and integers of more than 64 bits
    if array.dtype.kind == "U" and array.ndim:
        return array.astype(object) if array.ndim > 1 else pad_with_blanks(array)
    return array


def _is_matrix(items: Any) -> bool:
    """Whether this is a list of numbers, or a list of such lists with one length."""
    rows = items if items and all(isinstance(row, list | tuple) for row in items) else [items]
    numeric = all(isinstance(item, numbers.Number | np.bool_) for row in rows for item in row)
    return numeric and all(0 < len(row) == len(rows[0]) for row in rows)


def write_variables(
    file: BinaryIO,
    variables: dict[str, Any],
    octave: bool,
    new_converter: Callable[[], Converter] = Converter,
) -> None:
    """Check all the variables, and then write them."""
    import scipy.io

    ready, total = {}, 0
    for name, value in variables.items():
        check_name(name, "a variable")
        converter = new_converter()
        try:
            ready[name] = converter.convert(value)
        except PrpyError as error:
            raise type(error)(f"cannot save {name}: {error.args[0]}") from None
        total += converter.size
    if total > MAX_FILE_SIZE:
        raise too_large("the content of the file", MAX_FILE_SIZE)
    scipy.io.savemat(file, {})  # the header
    for name, value in ready.items():
        write_variable(file, name, value, octave)
