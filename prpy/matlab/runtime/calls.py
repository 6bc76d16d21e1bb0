"""Declaring and calling functions.

A function gives its first output. One that can give more takes the keyword ``nargout``, and gives a
tuple of that many if two or more are asked for. One without outputs gives ``None``.
"""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np

from prpy.core.errors import PrpyError, counted
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    OBJECTS,
    SCALARS,
    String,
    Struct,
    Value,
    as_value,
    class_of,
    copy,
    defined,
    empty,
)

F = TypeVar("F", bound=Callable[..., Any])
Function = Callable[..., Any]
# What a call does as a statement of its own.
Alone = Literal[
    "ans",  # its output is ans
    "dropped",  # its output is not shown, as a plot's handle is not
    "nargout",  # it is told by nargout=0, and may give None in place of ans
    "command",  # it is told, and gives nothing
    "setting",  # with arguments, nargout is 0 unless it is given; without, as "nargout"
]

_PLAIN = SCALARS | {str, np.ndarray}

BUILTINS: dict[str, Function] = {}  # by their names in MATLAB
# What only converted code calls.
HELPERS: dict[str, Any] = {one.__name__: one for one in (copy, defined, empty, String, Struct)}
METHODS: dict[str, Function] = {}  # what takes a built-in's place for a dataset or a mapping


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What the translator knows of a function, which has it as ``declaration``."""

    gives: Any = Any  # the type of its first output: None, bool, int, float, str, Dataset, Mapping
    several_outputs: bool = False  # it takes nargout
    alone: Alone = "ans"
    workspace: Literal["reads", "writes"] | None = None  # it takes the variables, as a dict


def builtin(
    *names: str,
    alone: Alone = "ans",
    workspace: Literal["reads", "writes"] | None = None,
    raw: bool = False,
) -> Callable[[F], F]:
    """Declare a function of MATLAB, under these names or else its own without a trailing ``_``.

    It gets regular values, and may return a tuple with more outputs than were asked for. It takes
    ``nargout`` if it wants to know. A ``raw`` function does all of that itself, to be quick.
    """

    def declare(function: F) -> F:
        signature = inspect.signature(function)
        gives = signature.return_annotation
        several = "nargout" in signature.parameters or getattr(gives, "__origin__", 0) is tuple
        for name in names or [function.__name__.removesuffix("_")]:
            assert name not in BUILTINS, f"{name} is declared twice"
            entry = function if raw else _wrapped(function, name, signature)
            entry = BUILTINS[name] = _as_setting(entry) if alone == "setting" else entry
            vars(entry)["declaration"] = Declaration(
                gives=gives, several_outputs=several, alone=alone, workspace=workspace
            )
        return function

    return declare


def helper(definition: F) -> F:
    """Offer a function or a class to converted code, as it is."""
    HELPERS[definition.__name__] = definition
    return definition


def method(*names: str) -> Callable[[F], F]:
    """Declare what a built-in does when one of its arguments is a dataset or a mapping.

    It is called as the built-in would be, and may return ``NotImplemented`` to leave it to that.
    """

    def declare(function: F) -> F:
        for name in names:
            assert name not in METHODS, f"the method {name} is declared twice"
            METHODS[name] = _wrapped(function, name, inspect.signature(function), methods={})
        return function

    return declare


def call_method(name: str, *args: Any, **keywords: Any) -> Any:
    """Leave an operation to the dataset or the mapping among its arguments."""
    if name not in METHODS:
        kind = next((class_of(one) for one in args if isinstance(one, OBJECTS)), "cell")
        raise UnsupportedError(f"{name} is not supported for a {kind}.")
    return METHODS[name](*args, **keywords)


def _wrapped(
    function: Function,
    name: str,
    signature: inspect.Signature,
    methods: dict[str, Function] = METHODS,
) -> Function:
    parameters = signature.parameters.values()
    positional = [one for one in parameters if one.kind <= one.POSITIONAL_OR_KEYWORD]
    fewest = sum(one.default is one.empty for one in positional)
    most = np.inf if any(one.kind is one.VAR_POSITIONAL for one in parameters) else len(positional)
    wants_nargout = "nargout" in signature.parameters
    quietly = np.errstate(all="ignore")(function)

    @functools.wraps(function)
    def entry(*given: Any, nargout: int = 1, **keywords: Any) -> Any:
        try:
            args = [one if type(one) in SCALARS else _argument(one) for one in given]
            if name in methods and not _PLAIN.issuperset(map(type, args)) and _has_object(args):
                result = methods[name](*args, nargout=nargout, **keywords)
                if result is not NotImplemented:
                    return result
            if len(args) < fewest:
                raise MatlabError(f"needs at least {counted(fewest, 'argument')}.")
            if len(args) > most:
                raise UnsupportedError(f"takes at most {counted(int(most), 'argument')} here.")
            if wants_nargout:
                keywords["nargout"] = nargout
            result = quietly(*args, **keywords)
            if result is NotImplemented:
                return result
            results = result if type(result) is tuple else (result,)
            if nargout <= 1:
                return _unshared(results[0], args)
            if len(results) < nargout:
                raise MatlabError(f"gives {counted(len(results), 'output')}, not {nargout}.")
            first, *others = (_unshared(one, args) for one in results[:nargout])
            return first, *map(copy, others)
        except PrpyError as error:
            error.routine = error.routine or name
            raise

    entry.__name__ = name
    return entry


def _as_setting(function: Function) -> Function:
    @functools.wraps(function)
    def entry(*args: Value, nargout: int | None = None) -> Any:
        return function(*args, nargout=int(not args) if nargout is None else nargout)

    return entry


def _has_object(args: list[Value]) -> bool:
    return any(isinstance(one, OBJECTS) for one in args)


def _argument(value: Any) -> Value:
    if value is None:
        raise MatlabError("got a variable or an argument that has no value.")
    return as_value(value)


def _unshared(result: Any, args: list[Value]) -> Value:
    """The regular form of a result, with memory of its own."""
    if type(result) in SCALARS:
        return result
    result = as_value(result)
    if type(result) is np.ndarray and not result.dtype.hasobject:
        is_view = result.base is not None
        for one in args:
            if one is result or (
                is_view and type(one) is np.ndarray and np.may_share_memory(result, one)
            ):
                return copy(result)
        if result.flags.writeable:
            return result
    return copy(result)


def function_name(function: Function) -> str:
    """For messages."""
    name = getattr(function, "__name__", "the function")
    return name.replace("<lambda>", "an anonymous function")


@helper
def call(function: Function, *args: Value, nargout: int = 1) -> Any:
    """Call a handle, or any function of which the translator could not see the signature."""
    code = getattr(function, "__code__", None)
    if code is None or hasattr(function, "__wrapped__"):
        return function(*args, nargout=nargout)
    if len(args) > code.co_argcount and not code.co_flags & inspect.CO_VARARGS:
        most = counted(code.co_argcount, "argument")
        raise MatlabError(f"{function_name(function)} takes {most}, not {len(args)}.")
    required = code.co_argcount - len(function.__defaults__ or ())
    args += (None,) * (required - len(args))  # MATLAB minds a missing one only where it is used
    if "nargout" in (function.__kwdefaults__ or ()):
        return function(*args, nargout=nargout)
    if nargout > 1:
        raise MatlabError(f"{function_name(function)} cannot give {nargout} outputs.")
    return function(*args)


@helper
def nargin(*args: Value) -> int:
    """The number of arguments that a function got."""
    for count, argument in enumerate(args):
        if argument is None:
            return count
    return len(args)


@helper
def outputs(nargout: int, *values: Value) -> Any:
    """What a function returns of its outputs."""
    if (given := nargin(*values)) < nargout:
        cause = "gives no" if given == len(values) else "has not assigned its"
        raise MatlabError(f"the function {cause} output {given + 1}, of {nargout} asked for.")
    if nargout > 1:
        return values[: int(nargout)]
    return values[0] if values else None
