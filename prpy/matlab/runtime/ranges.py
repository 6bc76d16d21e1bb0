"""The colon operator, and what a for loop steps through."""

import itertools
import math
import sys
from collections.abc import Iterable

import numpy as np

from prpy.matlab.runtime.calls import builtin, helper
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import (
    OBJECTS,
    REALS,
    String,
    Value,
    as_array,
    as_numbers,
    as_value,
    cast,
    class_of,
    copy,
    is_char,
)

_SHORT = 1_000_000  # a range of this length needs no check of its size


def _limits(operands: tuple[Value, ...]) -> tuple[float, float, float]:
    """Start, step and stop. Of an array only the first element counts."""
    if len(operands) not in (2, 3):
        raise MatlabError("colon takes two or three arguments.")
    numbers = []
    for operand in operands:
        if type(operand) not in REALS:
            if not (array := as_numbers(operand)).size:
                return 1.0, 1.0, 0.0
            operand = array.real.flat[0]
        numbers.append(float(operand))
    return numbers[0], numbers[1] if len(numbers) == 3 else 1.0, numbers[-1]


def _class(operands: tuple[Value, ...]) -> np.dtype | None:
    """The class of a range that is not of doubles."""
    if is_char(operands[0]) and is_char(operands[-1]):
        return np.dtype("U1")
    dtypes = [as_array(one).dtype for one in operands if type(one) not in REALS]
    return next((one for kinds in ("BbHhIiLQ", "f") for one in dtypes if one.char in kinds), None)


def _tolerance(start: float, stop: float, epsilon: float) -> float:
    return 2 * epsilon * max(abs(start), abs(stop))


def _count(start: float, step: float, stop: float, epsilon: float) -> float:
    """The number of elements. Unless all are whole, rounding may carry the last past the stop."""
    if step == 0 or (stop < start if step > 0 else stop > start):
        return 0
    steps = (stop - start) / step
    if not math.isfinite(steps):
        return math.inf
    if math.isinf(step) or (start.is_integer() and step.is_integer()):
        return math.floor(steps) + 1
    steps = math.floor(steps + 0.5)
    overshoot = math.copysign(1, step) * (start + steps * step - stop)
    return steps + (overshoot <= _tolerance(start, stop, epsilon))


def _whole_range(start: Value, stop: Value) -> range | None:
    if type(start) in REALS and type(stop) in REALS and abs(start) + abs(stop) < _SHORT:
        return range(int(start), math.floor(stop) + 1) if start % 1 == 0 else None
    return None


@helper
def inclusive(start: Value, stop: Value) -> Value:
    """``a:b`` as a subscript. A ``range`` can select a slice, without a check of each element."""
    whole = _whole_range(start, stop)
    return colon(start, stop) if whole is None else whole


@builtin(raw=True)
def colon(*operands: Value) -> Value:
    if len(operands) == 2 and (whole := _whole_range(*operands)) is not None:
        return np.arange(whole.start, whole.stop, dtype=float)[None]
    start, step, stop = limits = _limits(operands)
    if any(map(math.isnan, limits)):
        return np.full((1, 1), np.nan)
    dtype = _class(operands)
    epsilon = 2.0**-23 if dtype == np.float32 else sys.float_info.epsilon
    count = _count(*limits, epsilon)
    check_size((1, count))  # type: ignore[arg-type]
    if count <= 1:
        row = np.full(int(count), start)
    elif start.is_integer() and step.is_integer():
        row = start + step * np.arange(count, dtype=float)
    else:
        # MATLAB counts from both ends, so that the errors are symmetric.
        offsets = step * np.arange(count)
        last, half = start + offsets[-1], int(count) // 2
        if abs(last - stop) < _tolerance(start, stop, epsilon):
            last = stop
        row = start + offsets
        row[-half:] = last - offsets[half - 1 :: -1]
        if count % 2:
            row[half] = (start + last) / 2
    if dtype is None:
        return row[None]
    return as_value(cast(row[None], dtype)) if dtype.kind == "U" else cast(row[None], dtype)


@helper
def span(*operands: Value, double: bool = False) -> Iterable[Value]:
    """The values of ``for i = a:s:b``, which are never all in memory.

    ``double`` says that the loop computes with them as doubles.
    """
    start, step, stop = limits = _limits(operands)
    if (dtype := _class(operands)) is not None and double:
        kind = class_of(operands[-1])
        raise UnsupportedError(
            f"arithmetic on a loop variable of class {kind} is not supported. "
            "Write double(n) for the end of the range."
        )
    if dtype is not None or not math.isfinite(start + step) or math.isnan(stop):
        return each_column(colon(*operands))
    count = _count(*limits, sys.float_info.epsilon)
    if start.is_integer() and step.is_integer():
        first, stride = int(start), int(step)
        if count == math.inf:
            return itertools.count(first, stride)
        return range(first, first + int(count) * stride, stride or 1)
    steps = itertools.count() if count == math.inf else range(int(count))
    clip = min if step > 0 else max
    return (clip(start + k * step, stop) for k in steps)


@helper
def each_column(values: Value) -> Iterable[Value]:
    """The values of ``for x = M``. The loop may change M."""
    if isinstance(values, OBJECTS):
        raise UnsupportedError(f"a for loop over a {class_of(values)} is not supported.")
    if isinstance(values, String) or callable(values):
        return [values]
    array = as_array(values)
    array = array.reshape(len(array), math.prod(array.shape[1:]), order="F")
    if len(array) == 1 and array.dtype.char in "d?":
        return array[0].tolist()
    return (as_value(column[:, None].copy()) for column in copy(array).T)
