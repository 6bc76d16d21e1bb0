"""Raising and catching errors, and warnings."""

import re
import sys
from collections.abc import Iterator, Sequence

import numpy as np

from prpy.matlab.builtins.run_state import run_state
from prpy.matlab.builtins.text.formatting import formatted, template_of
from prpy.matlab.runtime.calls import builtin, helper
from prpy.matlab.runtime.errors import MatlabError, SourceError, UnsupportedError
from prpy.matlab.runtime.values import (
    Struct,
    Value,
    as_array,
    as_numbers,
    as_text,
    is_struct,
    shape_of,
)

_IDENTIFIER = re.compile(r"[A-Za-z][\w-]*(:[\w-]+)+")
_IDENTIFIERS = {
    IndexError: "MATLAB:badsubscript",
    NameError: "MATLAB:UndefinedFunction",
    MemoryError: "MATLAB:nomem",
    RecursionError: "MATLAB:recursionLimit",
}


class RaisedError(MatlabError):
    """An error that a script raises itself. Its message is the script's own."""

    def __str__(self) -> str:
        return str(self.args[0])


def _message(arguments: Sequence[Value]) -> tuple[str, str]:
    """The message and the identifier. A message on its own is not a format."""
    first, *values = arguments
    template = "" if 0 in shape_of(first) else template_of(first)
    if not values:
        return template, ""
    if _IDENTIFIER.fullmatch(template):
        return formatted(template_of(values[0]), values[1:]), template
    return formatted(template, values), ""


def _exception(message: str, identifier: str, places: Sequence[SourceError] = ()) -> Struct:
    frames = [(one.file, re.sub(r".*[/\\]|\.m$", "", one.file), one.line) for one in places]
    stack = np.array(frames, [(name, object) for name in ("file", "name", "line")])
    return Struct(identifier=identifier, message=message, stack=stack.reshape(-1, 1))


@builtin()
def error(first: Value, *values: Value) -> None:
    """An empty message is no error."""
    if isinstance(first, Struct):
        if vars(first).get("message") or vars(first).get("identifier"):
            rethrow(first)
    elif values or 0 not in shape_of(first):
        raise RaisedError(*_message([first, *values]))


@builtin("assert")
def assert_(condition: Value, *message: Value) -> None:
    if (numbers := as_numbers(condition)).size != 1:
        raise MatlabError("the condition must be one logical value. Use all or any.")
    if not numbers.item():
        default = "Assertion failed.", "MATLAB:assertion:failed"
        raise RaisedError(*(_message(message) if message else default))


@builtin("MException")
def mexception(identifier: Value, template: Value, *values: Value) -> Value:
    return _exception(
        formatted(template_of(template), values), as_text(identifier, "the identifier")
    )


def _parts(exception: Value) -> tuple[str, str]:
    if not isinstance(exception, Struct):
        raise MatlabError("needs an MException, or a struct with a message and an identifier.")
    return vars(exception).get("message", ""), vars(exception).get("identifier", "")


@builtin("rethrow", "throw", "throwAsCaller")
def rethrow(exception: Value) -> None:
    raise RaisedError(*_parts(exception))


@builtin("getReport")
def get_report(exception: Value, *_layout: Value) -> str:
    return _parts(exception)[0]


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


@helper
def caught(error: BaseException) -> Struct:
    """What ``catch`` gets. What MATLAB would have done without an error is raised again."""
    chain = list(_chain(error))
    cause = next((one for one in chain if not isinstance(one, SourceError)), None)
    if cause is None or any(isinstance(one, UnsupportedError) for one in chain):
        raise error
    known = (name for kind, name in _IDENTIFIERS.items() if isinstance(cause, kind))
    run_state().last["error"] = str(cause), getattr(cause, "identifier", "") or next(known, "")
    places = [one for one in chain[::-1] if isinstance(one, SourceError)]
    return _exception(*run_state().last["error"], places)


def _exchanged(kind: str, message: Value, identifier: Value, nargout: int) -> tuple[Value, ...]:
    old = run_state().last[kind]
    if message is not None:
        run_state().last[kind] = (
            as_text(message, "the message"),
            as_text(identifier, "the identifier"),
        )
    return old if nargout or message is None else (None,)


@builtin(alone="nargout")
def lasterr(message: Value = None, identifier: Value = "", nargout: int = 1) -> tuple[Value, ...]:
    return _exchanged("error", message, identifier, nargout)


@builtin(alone="nargout")
def lastwarn(message: Value = None, identifier: Value = "", nargout: int = 1) -> tuple[Value, ...]:
    return _exchanged("warning", message, identifier, nargout)


@builtin()
def lasterror() -> Value:
    return _exception(*run_state().last["error"])


def _state_of(identifier: str) -> str:
    states = run_state().warnings
    return states.get(identifier, states["all"])


def warn(message: str, identifier: str = "") -> None:
    """Give a warning, unless the script has turned it off."""
    state = _state_of(identifier)
    if state == "error":
        raise RaisedError(message, identifier)
    run_state().last["warning"] = message, identifier
    if state == "on" and message:
        sys.stdout.flush()
        print(f"Warning: {message}", file=sys.stderr)


def _set_state(identifier: str, state: str) -> None:
    if identifier == "all":
        run_state().warnings.clear()
    run_state().warnings[identifier] = state


@builtin(alone="setting")
def warning(first: Value = "query", *values: Value, nargout: int = 1) -> Value:
    is_setting = isinstance(first, str) and first.lower() in ("on", "off", "error", "query")
    if not (is_setting or is_struct(first)):
        warn(*_message([first, *values]))
        return run_state().last["warning"][0] if nargout else None
    identifier = as_text(values[0], "the identifier") if values else "all"
    identifier = run_state().last["warning"][1] if identifier == "last" else identifier
    names = list(run_state().warnings) if identifier == "all" else [identifier]
    old = [(name, _state_of(name)) for name in names]
    if not is_setting:
        for record in as_array(first).ravel("F"):
            _set_state(record["identifier"], record["state"])
    elif first.lower() != "query":
        _set_state(identifier, first.lower())
    elif not nargout:
        print("\n".join(f"The state of warning '{name}' is '{state}'." for name, state in old))
    return np.array(old, [("identifier", object), ("state", object)])[:, None] if nargout else None
