"""The conditions of ``if``, ``while`` and ``switch``."""

from collections.abc import Callable

from prpy.matlab.runtime.calls import helper
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.operators import and_, eq, or_, truths
from prpy.matlab.runtime.values import (
    OBJECTS,
    REALS,
    Value,
    as_value,
    class_of,
    is_cell,
    is_struct,
    shape_of,
    size_text,
)


@helper
def holds(condition: Value) -> bool:
    """Whether it has elements, and none is zero."""
    if type(condition) is bool:
        return condition
    if type(condition) in REALS and condition == condition:
        return bool(condition)
    array = truths(condition)
    return bool(array.size and array.all())


def _is_scalar(value: Value) -> bool:
    return type(value) in REALS or (not isinstance(value, OBJECTS) and shape_of(value) == (1, 1))


@helper
def either(a: Value, b: Callable[[], Value]) -> Value:
    """``a | b`` in a condition, which skips b after a true scalar."""
    return (holds(a) or b()) if _is_scalar(a) else or_(a, b())


@helper
def both(a: Value, b: Callable[[], Value]) -> Value:
    """``a & b`` in a condition, which skips b after a false scalar."""
    return (holds(a) and b()) if _is_scalar(a) else and_(a, b())


@helper
def is_case(x: Value, *cases: Value) -> bool:
    """Whether ``switch x`` takes a case with one of these values."""
    x = as_value(x)
    if not isinstance(x, str) and type(x) not in REALS:
        shape = shape_of(x)
        if is_cell(x) or is_struct(x) or shape not in ((1, 1), (0, 0)):
            raise MatlabError(
                f"switch needs a scalar or text, not a {size_text(shape)} {class_of(x)}."
            )
    return any(_matches(x, as_value(case)) for case in cases)


def _matches(x: Value, case: Value) -> bool:
    if is_cell(case):
        return any(_matches(x, one) for one in case.flat)
    if isinstance(x, str) or isinstance(case, str):
        return isinstance(x, str) and isinstance(case, str) and x == case
    return _is_scalar(case) and holds(eq(x, case))
