"""The workspace, the version, and the settings of MATLAB's desktop, which has no part here."""

import fnmatch
import inspect
import re
from collections.abc import Iterable
from types import FunctionType
from typing import NoReturn

from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.global_variables import declared_here
from prpy.matlab.runtime.values import Value, as_cell, as_text
from prpy.matlab.runtime.workspace import Workspace, matlab_name, store, variables
from prpy.matlab.translator.lexical import NAME

_KEYWORDS = (
    "break case catch classdef continue else elseif end for function global if otherwise parfor "
    "persistent return spmd switch try while"
)
_VERSION, _RELEASE = (9, 5, 0), "2018b"  # the release whose documented rules are followed


def _matching(names: Iterable[str], patterns: list[str]) -> list[str]:
    """The names that fit wildcards or, after -regexp, regular expressions."""
    if patterns[:1] == ["-regexp"]:
        return [name for name in names if any(re.search(one, name) for one in patterns[1:])]
    if options := [one for one in patterns if one.startswith("-")]:
        raise UnsupportedError(f"the option {options[0]} is not supported.")
    return [name for name in names if any(fnmatch.fnmatchcase(name, one) for one in patterns)]


def _words(arguments: tuple[Value, ...]) -> list[str]:
    return [as_text(one, "a name") for one in arguments]


@builtin(workspace="writes")
def clear(*names: Value, workspace: Workspace) -> None:
    words, state = _words(names), session.current()
    first = words[0].lstrip("-") if words else "variables"
    if first in ("all", "classes", "global"):
        for name in _matching([*state.globals], words[1:] or ["*"]):
            del state.globals[name]
    if first in ("all", "classes", "variables"):
        words = words[1:] or ["*"]
    if first != "global":
        store(workspace, dict.fromkeys(_matching(variables(workspace), words)))
    functions = None if first in ("all", "classes", "functions") else words
    state.loader.forget(functions, session.calling_namespace())


@builtin(workspace="writes")
def clearvars(*names: Value, workspace: Workspace) -> None:
    words = _words(names)
    split = words.index("-except") if "-except" in words else len(words)
    chosen = set(_matching(variables(workspace), words[:split] or ["*"]))
    store(workspace, dict.fromkeys(chosen.difference(_matching(chosen, words[split + 1 :]))))


@builtin(alone="nargout", workspace="reads")
def who(*patterns: Value, workspace: Workspace, nargout: int = 1) -> Value:
    names = _matching(sorted({*variables(workspace), *declared_here()}), _words(patterns) or ["*"])
    if nargout:
        return as_cell(names, (len(names), min(len(names), 1)))
    if names:
        print(f"\nYour variables are:\n\n{'  '.join(names)}\n")
    return None


@builtin()
def isvarname(name: Value) -> bool:
    is_name = isinstance(name, str) and re.fullmatch(NAME, name) is not None
    return is_name and len(name) <= 63 and not iskeyword(name)


@builtin()
def iskeyword(name: Value) -> bool:
    return isinstance(name, str) and name in _KEYWORDS.split()


@builtin()
def version(option: Value = None) -> str:
    if option is None:
        return f"{'.'.join(map(str, _VERSION))} (R{_RELEASE})"
    if as_text(option, "the option") != "-release":
        raise UnsupportedError(f"the option {option} is not supported.")
    return _RELEASE


@builtin("verLessThan")
def is_older(toolbox: Value, than: Value) -> bool:
    if as_text(toolbox, "the toolbox").lower() != "matlab":
        raise UnsupportedError(f"there is no version of the toolbox {toolbox} here.")
    return tuple(map(int, re.findall(r"\d+", as_text(than, "the version"))))[:3] > _VERSION


@builtin()
def isdeployed() -> bool:
    return False


@builtin("nargin")
def declared_inputs(function: Value = None) -> int:
    """It is negative if the last one is varargin."""
    if function is None:
        raise MatlabError("without an argument it has a meaning only inside a function.")
    name = function if isinstance(function, str) else matlab_name(function.__name__)
    found = function if isinstance(function, FunctionType) else session.find_function(name)
    if not isinstance(found, FunctionType) or str(found.__module__).startswith("prpy."):
        raise UnsupportedError(f"counts the arguments only of your own functions, not of {name}.")
    code = found.__code__
    return -code.co_argcount - 1 if code.co_flags & inspect.CO_VARARGS else code.co_argcount


@builtin("exit", "quit")
def exit_(*options: Value) -> NoReturn:
    codes = [int(one) for one in options if isinstance(one, int | float)]
    raise SystemExit(codes[0] if codes else 0)


@builtin(
    "beep", "clc", "commandwindow", "dbclear", "dbstop", "echo", "home", "mlock", "more", "pack"
)
def desktop_command(*options: Value) -> None:
    """There is no command window to clear, page or debug in."""


@builtin()
def rehash(*options: Value) -> None:
    state = session.current()
    state.change(state.current, state.path)


@builtin()
def pause(*options: Value) -> None:
    """Nobody has to look at a figure before the end, when all are shown."""


@builtin()
def usejava(feature: Value) -> bool:
    return False
