"""What a name stands for: a variable, a function of the file, a user's file, or the library's."""

import keyword
from typing import Any

from prpy.matlab import library
from prpy.matlab.runtime.calls import HELPERS
from prpy.matlab.runtime.workspace import python_name
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.code import Code, called, quoted
from prpy.matlab.translator.names import walk
from prpy.matlab.translator.scope import Scope, translated

_PACKAGE_NAMES = [
    "run",
    "function",
    "convert",
    "library",
    "runtime",
    "builtins",
    "prtools",
    "translator",
    "program",
]


def is_variable(name: str, scope: Scope) -> bool:
    if name in scope.state.kinds:
        return True
    return scope.state.is_open and not _is_function(name, scope)


def _is_function(name: str, scope: Scope) -> bool:
    return user_function(name, scope) is not None or name == "mfilename" or bool(library.find(name))


def may_be_function(name: str, scope: Scope) -> bool:
    """Whether it is a variable only if an earlier round, or another script, has made it one."""
    if name not in scope.state.unsure or name in scope.usage.declared:
        return False
    first = scope.usage.first_assigned.get(name)
    is_shared = scope.shares_variables and name in scope.module.surroundings.shared_variables()
    if not (is_shared if first is None else first >= scope.line) or not _is_function(name, scope):
        return False
    return not getattr(user_function(name, scope), "is_script", False)


def checked(name: str, scope: Scope) -> Code | None:
    """A variable whose absence is an error at once, as a ``catch`` waits for that."""
    if not (scope.tries and name in scope.state.kinds and scope.may_lack(name)):
        return None
    value = translated(s.Name(name), scope)
    return value._replace(text=f"ml.defined({value.text})")


def user_function(name: str, scope: Scope) -> Any:
    """What the user's own files have under this name, if anything."""
    return scope.module.functions.get(name) or scope.module.surroundings.callee(name)


def reference(name: str, scope: Scope) -> tuple[str, s.Function | None] | None:
    """The spelling of a user's function, and its definition."""
    if name in scope.module.functions:
        spelling, function = scope.module.functions[name]
        if scope.function and name in {*scope.usage.assigned, *scope.function.parameters}:
            spelling = f"globals()[{quoted(spelling)}]"  # a local variable hides it
        return spelling, function
    if (callee := scope.module.surroundings.callee(name)) is None:
        return None
    spelling = python_name(name) + "_function" * (name in scope.module.variables)
    return scope.use(name, spelling, callee), callee.function


def library_name(name: str, scope: Scope) -> str:
    is_taken = keyword.iskeyword(name) or name in HELPERS or name in _PACKAGE_NAMES
    return scope.use(name, f"ml.{name}{'_' * is_taken}")


def absent(name: str, scope: Scope) -> Code:
    """Code that looks for a function when it runs, and says what to do if there is none."""
    finds_later = scope.module.finds_later
    scope.note_gap(f"the function {name} is missing or not supported", may_be_found=finds_later)
    return called("ml.found_later" if finds_later else "ml.missing", quoted(name))


def calls_user_function(node: s.Expression, scope: Scope) -> bool:
    """Whether evaluating this may change a global or persistent variable."""
    names = (one.name for one in walk(node) if isinstance(one, s.Name))
    return any(user_function(name, scope) for name in names)
