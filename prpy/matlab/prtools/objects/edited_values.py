"""Assigning into a dataset's numbers without copying them each time.

A dataset never changes, so this is a persistent array: the newest version owns the matrix and is
written in place, and each older one that is still in use knows what undoes the next assignment.
"""

from functools import cached_property
from typing import Any

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.stored import RECORD_NAMES
from prpy.core.values import Index, Values


class EditedValues(Values):
    """A matrix that was assigned into. Once its ``array`` is handed out, that is not written."""

    _buffer: np.ndarray | None
    _undo: tuple["EditedValues", Any, np.ndarray]  # the next version, an index and what was there

    def __init__(self, buffer: np.ndarray) -> None:
        self._buffer, self.shape = buffer, (buffer.shape[0], buffer.shape[1])

    @cached_property
    def array(self) -> np.ndarray:  # type: ignore[override]
        version, steps = self, []
        while version._buffer is None:
            version, key, before = version._undo
            steps.append((key, before))
        self._buffer = version._buffer.copy() if steps else version._buffer
        for key, before in reversed(steps):
            self._buffer[key] = before
        vars(self).pop("_undo", None)
        return frozen(self._buffer)

    def take(self, rows: Index, columns: Index) -> Values:
        return Values(np.array(current(self)[block(rows, columns)], order="C"))


RECORD_NAMES[EditedValues] = "values"  # stored as any other matrix


def block(rows: Index, columns: Index) -> tuple[Any, Any]:
    """NumPy's index of these rows and columns."""
    both = isinstance(rows, np.ndarray) and isinstance(columns, np.ndarray)
    return (rows[:, None] if both else rows), columns  # type: ignore[index]


def current(values: Values) -> np.ndarray:
    """The matrix, to be read at once and not kept."""
    buffer = getattr(values, "_buffer", None)
    return values.array if buffer is None else buffer


def written(values: Values, key: Any, new: np.ndarray) -> Values:
    """The values after ``matrix[key] = new``."""
    matrix = current(values)
    stays_single = matrix.dtype == np.float32 and new.dtype.kind != "c"
    dtype = matrix.dtype if stays_single else np.result_type(matrix, new)
    if isinstance(values, EditedValues) and matrix.flags.writeable and dtype == matrix.dtype:
        before, newer = np.array(matrix[key]), EditedValues(matrix)
        matrix[key] = new
        values._buffer, values._undo = None, (newer, key, before)
        return newer
    matrix = matrix.astype(dtype, order="C")
    matrix[key] = new
    return EditedValues(matrix)
