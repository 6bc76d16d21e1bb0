"""Legal values of parameters, declared in a routine's annotations.

``Literal[...]`` lists options, ``bool`` is a flag, and ``Annotated[type, check]`` passes the
value through ``check(value, name)``, which converts it or says what is allowed. If a caller may
pass other things than ``type``, the check says so with ``@accepts``.
"""

import copy
import inspect
import math
import types
import typing
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, NoReturn, TypeVar

import numpy as np

from prpy.core.arrays import are_whole, as_vector, frozen, is_pandas, is_skipped, refuse_slips
from prpy.core.dask_detection import is_dask, refuse_dask
from prpy.core.errors import PrpyError, UsageError, counted, described

Check = Callable[[Any, str], Any]
F = TypeVar("F", bound=Callable[..., Any])
AUTO = "auto"


def refuse(name: str, allowed: str, value: Any) -> NoReturn:
    """Raise the error for a parameter with an illegal value."""
    raise PrpyError(f"{name} must be {allowed}, but got {described(value)}.")


def accepts(*values: object) -> Callable[[F], F]:
    """Declare what a check lets through: option strings, types, and all that other checks do.

    The stub, from which editors and mypy learn the call forms, is generated from this.
    """

    def declare(check: F) -> F:
        vars(check)["accepted"] = values
        return check

    return declare


def one_of(*options: str) -> Check:
    """A check for an option string."""

    @accepts(*options)
    def check(value: Any, name: str) -> str:
        if not isinstance(value, str) or value not in options:
            refuse(name, "one of " + ", ".join(map(repr, options)), value)
        return value

    return check


def _numbers(value: Any, name: str, allowed: str) -> np.ndarray:
    if np.ndim(value) > 1 and min(np.shape(value)) > 1:
        raise UsageError(
            f"{name} must be {allowed}, but got a table. If that is the data, "
            "make it an array or a dataset first: prdataset(x)."
        )
    array = as_vector(value, name)
    if array.dtype.kind not in "iuf" or not len(array):
        refuse(name, allowed, value)
    return array


def number(low: float = -math.inf, high: float = math.inf, *, whole: bool = False) -> Check:
    """A check for one number from ``low`` to ``high``."""
    allowed = "a whole number" if whole else "a number"
    if low > -math.inf:
        allowed += f" from {low:g} to {high:g}" if high < math.inf else f" of at least {low:g}"

    def check(value: Any, name: str) -> float:
        array = _numbers(value, name, allowed)
        if len(array) > 1 or not low <= array[0] <= high or (whole and not are_whole(array)):
            refuse(name, allowed, value)
        return int(array[0]) if whole else float(array[0])

    return check


def positive(value: Any, name: str) -> float:
    """The check for a finite number above 0."""
    checked = number()(value, name)
    if not 0 < checked < math.inf:
        refuse(name, "a finite number above 0", value)
    return checked


def whole_numbers(low: int) -> Check:
    """A check for one whole number or several, which gives a 1-D array."""
    allowed = f"whole numbers of at least {low}"

    @accepts(np.ndarray)
    def check(value: Any, name: str) -> np.ndarray:
        array = _numbers(value, name, allowed)
        if not are_whole(array) or array.min() < low:
            refuse(name, allowed, value)
        return frozen(array.astype(np.int64))

    return check


def workers(value: Any, name: str) -> int:
    """The check for joblib's ``n_jobs``."""
    count = int(number(whole=True)(value, name))
    if not count:
        refuse(name, "a number of workers, or -1 for all processors", value)
    return count


def flag(value: Any, name: str) -> bool:
    """The check for True or False; MATLAB's 1 and 0 will do."""
    if not isinstance(value, int | float | np.number | np.bool_) or value not in (0, 1):
        refuse(name, "True or False", value)
    return bool(value)


def is_auto(value: Any) -> bool:
    """Whether this is 'auto', or NaN as in PRTools, which leave a value to cross-validation."""
    if isinstance(value, str):
        return value == AUTO
    return isinstance(value, float) and math.isnan(value)


@dataclass(frozen=True)
class Tunable:
    """A check for a parameter that 'auto', or PRTools' NaN, leaves to cross-validation.

    The search runs from ``low`` to ``high``, which may depend on the training set.
    """

    check: Check
    low: float | Callable[[Any], float]
    high: float | Callable[[Any], float]
    whole: bool = False

    def ends(self, a: Any) -> tuple[float, float]:
        """The range of the search on this training set."""
        low, high = (end(a) if callable(end) else end for end in (self.low, self.high))
        return low, max(low, high)

    def __call__(self, value: Any, name: str) -> Any:
        return AUTO if is_auto(value) else self.check(value, name)


@dataclass(frozen=True)
class Aligned:
    """A check for a parameter with a value to each object, class or feature.

    A Series or DataFrame waits for the data, and is checked after ``align(value, data, name)``.
    """

    check: Check
    align: Callable[[Any, Any, str], Any]

    def __call__(self, value: Any, name: str) -> Any:
        return value.copy() if is_pandas(value) else self.check(value, name)


def _unchecked(value: Any, name: str) -> Any:
    # A mapping must not change when the list or array that it was given does.
    return copy.copy(value) if isinstance(value, list | np.ndarray) or is_pandas(value) else value


def _selection(value: Any, name: str) -> Any:
    return value


Rows = Annotated[Any, _selection]  # indices or a mask; here [] is no rows, not a skipped argument
Count = Annotated[int, number(1, whole=True)]
CountOrZero = Annotated[int, number(0, whole=True)]
Counts = Annotated[np.ndarray, whole_numbers(1)]
WholeNumbers = Annotated[np.ndarray, whole_numbers(0)]
Share = Annotated[float, number(0, 1)]
Number = Annotated[float, number()]


def _check_for(annotation: Any) -> Check:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType) and arguments[1:] == (type(None),):
        return _check_for(arguments[0])
    if origin is Annotated and callable(arguments[-1]):
        return arguments[-1]
    if origin is Literal and all(isinstance(option, str) for option in arguments):
        return one_of(*arguments)
    return flag if annotation is bool else _unchecked


class Parameters:
    """The parameters of a function, after the first ``skip``."""

    def __init__(self, function: Callable[..., Any], skip: int = 0) -> None:
        self._function = function
        self.all = dict(list(inspect.signature(function).parameters.items())[skip:])
        self.positional = [
            name for name, one in self.all.items() if one.kind is one.POSITIONAL_OR_KEYWORD
        ]

    @cached_property
    def _checks(self) -> dict[str, Check]:
        try:
            hints = typing.get_type_hints(self._function, include_extras=True)
        except NameError:  # annotations that only a type checker can resolve
            hints = {}
        return {name: _check_for(hints.get(name)) for name in self.all}

    @cached_property
    def is_tunable(self) -> bool:
        """Whether a parameter may be 'auto', so that ``n_jobs`` is for the search."""
        tunable = any(isinstance(check, Tunable) for check in self._checks.values())
        return tunable and "n_jobs" not in self.all

    def left_open(self, values: dict[str, Any]) -> dict[str, Tunable]:
        """The parameters among these values that cross-validation has to choose, in order."""
        return {
            name: check
            for name, check in self._checks.items()
            if isinstance(check, Tunable)
            and isinstance(value := values.get(name), str)
            and value == AUTO
        }

    def aligned(self, values: dict[str, Any], data: Any) -> dict[str, Any]:
        """The values, where those that waited for the data are in its order and checked."""
        return values | {
            name: check.check(check.align(value, data, name), name)
            for name, value in values.items()
            if is_pandas(value) and isinstance(check := self._checks.get(name), Aligned)
        }

    def _skips(self, name: str, value: Any) -> bool:
        return value is None or (is_skipped(value) and self._checks[name] is not _selection)

    def bind(
        self,
        args: tuple[Any, ...],
        keywords: dict[str, Any],
        trusted: Container[str] = (),
        later: str | None = None,
    ) -> dict[str, Any]:
        """The checked values by name, without skipped ones. The ``trusted`` were checked before.

        The parameter named in ``later`` may be missing.
        """
        if len(args) > len(self.positional):
            refuse_slips(args[0])
            raise UsageError(
                f"got {counted(len(args), 'parameter')}, but takes "
                f"{', '.join(self.positional) or 'none'} by position."
            )
        given = {n: v for n, v in zip(self.positional, args, strict=False) if not self._skips(n, v)}
        for name, value in keywords.items():
            if name not in self.all:
                names = ", ".join(self.all) or "none"
                raise UsageError(f"there is no parameter {name!r}. The parameters are: {names}.")
            if name in given:
                raise UsageError(f"{name} was given twice, by position and by name. Drop one.")
            if not self._skips(name, value):
                given[name] = value
        for name, parameter in self.all.items():
            if parameter.default is parameter.empty and name not in (*given, later):
                raise UsageError(f"{name} is missing or empty, and has no default. Pass it.")
        for name, value in given.items():
            if is_dask(value) and getattr(value, "ndim", 0) > 1:  # a vector of labels will do
                refuse_dask(f"{name} must be in memory.")
        return {n: v if n in trusted else self._checks[n](v, n) for n, v in given.items()}
