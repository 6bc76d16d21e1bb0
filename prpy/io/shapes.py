"""The shapes and index ranges that a stored value must have, and the check of them."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.io.archive import DamageError

_FIELD = re.compile(r"(?:(-?\d)<=)?(\w+)(?:\[(.*)\]|\((.*)\))(?:<(.+))?")
Sizes = dict[str, int]


class Shapes:
    """What the fields of one class must be like. A field that is None is passed over.

    Parameters
    ----------
    fields : str
        Declarations, between spaces. ``objects[m,K]`` is an array of numbers, whose lengths equal
        those of the same name; ``K+1`` is one more, and a final ``...`` allows further axes.
        With a final ``?``, one number may stand for all.
        ``rows[n]<m`` holds whole numbers from 0 to m - 1, and ``1<=k[]<m`` is one from 1.
        ``trees(K,C)`` is a model, or a tuple of them, with so many inputs and outputs; ``_`` is
        any number. K and C are the inputs and outputs of the value itself.
    holds : callable, optional
        What else must be true of the value, once its fields are as declared.
    """

    def __init__(self, fields: str, holds: Callable[[Any], Any] | None = None) -> None:
        self.fields = [_FIELD.findall(field)[0] + ("(" in field,) for field in fields.split()]
        self.holds = holds


class Checker:
    """Holds values to a table of shapes. A subclass has the shapes of its base."""

    def __init__(self, table: dict[type, Shapes]) -> None:
        self._table = table

    def _shapes_of(self, value: Any) -> Shapes | None:
        return next(
            (self._table[kind] for kind in type(value).__mro__ if kind in self._table), None
        )

    def check(self, value: Any) -> None:
        """Raise DamageError unless the value's fields fit together; its parts have passed."""
        if shapes := self._shapes_of(value):
            self.fit(value, {})
            if shapes.holds and not shapes.holds(value):
                raise DamageError(f"the fields of its {type(value).__name__} do not fit together")

    def fit(self, value: Any, sizes: Sizes) -> None:
        """The same for the declarations alone, given some ``sizes``, which get the others."""
        shapes = self._shapes_of(value)
        for low, name, axes, ends, bound, is_part in shapes.fields if shapes else ():
            field, fault = getattr(value, name), None
            if is_part:
                self._fit_parts(field, dict(zip("KC", ends.split(","), strict=True)), sizes)
            elif field is not None and not _has_shape(np.asarray(field), axes, sizes):
                fault = (
                    f"has the wrong shape or type ({np.shape(field)}, {np.asarray(field).dtype})"
                )
            elif (
                field is not None
                and bound
                and not within(field, _size(bound, sizes), int(low or 0))
            ):
                fault = "is not all whole numbers within its range"
            if fault:
                raise DamageError(f"the field {name!r} of its {type(value).__name__} {fault}")

    def _fit_parts(self, parts: Any, ends: dict[str, str], sizes: Sizes) -> None:
        for part in parts if isinstance(parts, tuple | list) else [parts]:
            own = {end: size for end in ends if (size := _size(ends[end], sizes)) is not None}
            self.fit(part, own)
            for end in own.keys() & ends.keys():
                _bind(ends[end], own[end], sizes)


def within(indices: Any, end: int | None, start: int = 0) -> bool:
    """Whether these are whole numbers in ``range(start, end)``."""
    indices = np.asarray(indices)
    if indices.dtype.kind not in "iu":
        return False
    return not indices.size or bool(start <= indices.min() and (end is None or indices.max() < end))


def _size(axis: str, sizes: Sizes) -> int | None:
    name, _, more = axis.partition("+")
    return sizes[name] + int(more or 0) if name in sizes else None


def _bind(axis: str, length: int, sizes: Sizes) -> bool:
    """Whether the axis may have this length, which from now on it must."""
    name, _, more = axis.partition("+")
    length -= int(more or 0)
    return name == "_" or sizes.setdefault(name, length) == length


def _has_shape(array: np.ndarray, declared: str, sizes: Sizes) -> bool:
    axes = re.findall(r"[\w+]+", declared)
    shape = array.shape[: len(axes)] if declared.endswith("...") else array.shape
    if array.dtype.kind not in "biuf":
        return False
    if declared.endswith("?") and array.size == 1:
        return True
    return len(shape) == len(axes) and all(
        _bind(axis, length, sizes) for axis, length in zip(axes, shape, strict=True)
    )
