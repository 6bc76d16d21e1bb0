"""The context of a translation: the module that is written, and the script or function in it."""

import functools
import keyword
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from prpy.matlab.runtime.workspace import python_name
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.code import Code, called, quoted
from prpy.matlab.translator.flow import State
from prpy.matlab.translator.interface import Callee, Gap, Surroundings
from prpy.matlab.translator.kinds import UNKNOWN, Kind
from prpy.matlab.translator.names import Usage


class Line(NamedTuple):
    depth: int
    text: str
    source: int  # its line in the .m file


class Use(NamedTuple):
    """A name from outside the file: of a user's file, or else of the library."""

    name: str
    spelling: str
    callee: Callee | None = None
    is_certain: bool = False
    after_load: bool = False


@dataclass
class Module:
    name: str
    surroundings: Surroundings
    functions: dict[str, tuple[str, s.Function]]  # those in the file, with their Python names
    variables: set[str]  # of all its scopes, which its imports must not be named like
    finds_later: bool = False  # whether it changes the search path
    # A list, so that a trial translation of a loop can be taken back.
    found: list[Use | Gap] = field(default_factory=list)


@dataclass
class Loop:
    """The states in which a loop's body is left early."""

    breaks: list[State] = field(default_factory=list)
    continues: list[State] = field(default_factory=list)


@dataclass
class Scope:
    module: Module
    usage: Usage
    function: s.Function | None = None
    state: State = field(default_factory=State)
    # Whether other code assigns its variables. A function then keeps them in a namespace, ws.
    is_dynamic: bool = False
    shares_variables: bool = False  # with code that may change them in place: scripts, eval
    is_evaluated: bool = False  # whether it is the text of an eval
    spellings: dict[str, str] = field(default_factory=dict)  # of variables that are not plain
    lines: list[Line] = field(default_factory=list)
    depth: int = 0
    line: int = 0
    is_certain: bool = True  # whether a run that enters the scope comes here
    may_have_returned: bool = False
    is_deferred: bool = False
    needs_none: set[str] = field(default_factory=set)  # variables used while they may not exist
    loops: list[Loop] = field(default_factory=list)
    loop_heads: dict[s.Statement, State] = field(default_factory=dict)
    ends: list[tuple[Code, int, int]] = field(default_factory=list)  # what `end` refers to
    tries: int = 0  # the number of try blocks that this is in
    is_used_at_once: bool = False  # whether a handle made here ends with its statement

    def write(self, text: str) -> None:
        self.lines.append(Line(self.depth, text, self.line))

    @contextmanager
    def conditionally(self) -> Iterator[None]:
        was_certain, self.is_certain = self.is_certain, False
        yield
        self.is_certain = was_certain

    @contextmanager
    def deferred(self, *, applies: bool) -> Iterator[None]:
        """For code that goes into a lambda, where ``locals()`` would be the lambda's own."""
        was_deferred, self.is_deferred = self.is_deferred, self.is_deferred or applies
        yield
        self.is_deferred = was_deferred

    @property
    def is_surely_reached(self) -> bool:
        return self.is_certain and self.state.is_reached and not self.may_have_returned

    def use(self, name: str, spelling: str, callee: Callee | None = None) -> str:
        may_be_hidden = self.state.is_open and name not in self.state.kinds
        found = Use(name, spelling, callee, self.is_surely_reached, may_be_hidden)
        self.module.found.append(found)
        return spelling

    def note_gap(self, cause: str, *, may_be_found: bool = False) -> None:
        self.module.found.append(Gap(self.line, cause, self.is_surely_reached and not may_be_found))

    def refused(self, construct: str) -> Code:
        """Code that stops a run at something unsupported."""
        self.note_gap(cause := f"{construct} is not supported")
        return called("ml.refuse", quoted(cause))

    def faulty(self, cause: str) -> Code:
        """Code that stops a run where MATLAB would stop too."""
        self.note_gap(cause)
        return called("ml.fail", quoted(cause))

    def routine(self, name: str) -> str:
        """The spelling of one of prpy's own names."""
        is_taken = name in self.module.variables or name in self.module.functions
        is_taken = is_taken or self.module.surroundings.callee(name) is not None
        return self.use(name, f"pr.{name}" if is_taken else name)

    @property
    def workspace(self) -> str:
        """The variables as a dict."""
        if self.function is None:
            return "globals()"
        return "vars(ws)" if self.is_dynamic else "_locals" if self.is_deferred else "locals()"

    def spelling(self, name: str) -> str:
        prefix = "ws." if self.function and self.is_dynamic else ""
        return self.spellings.get(name) or prefix + python_name(name)

    def variable(self, name: str) -> Code:
        kind = self.state.kinds.get(name, UNKNOWN)
        return Code(self.spelling(name), kind, shares=frozenset([name]))

    def variable_or_none(self, name: str) -> Code:
        """A variable that need not exist yet, as in ``x(3) = 1``."""
        if name not in self.state.kinds and not self.state.is_open:
            return Code("None")
        if name in self.state.unsure or name not in self.state.kinds:
            self.needs_none.add(name)
            return Code(self.spelling(name))
        return self.variable(name)

    def bind(self, name: str, kind: Kind, origin: object) -> None:
        """Record an assignment. Unknown sizes get symbols, which are particular to its origin."""
        if name in self.usage.declared:
            kind = UNKNOWN
        else:
            symbol = f"{name}@{id(origin)}"
            unknown = [one for one in ("rows", "columns", "symbol") if getattr(kind, one) is None]
            kind = kind.but(**{fact: f"{fact} {symbol};" for fact in unknown}) if unknown else kind
        self.state.kinds[name] = kind
        self.state.unsure.discard(name)

    def changes_later(self, name: str) -> bool:
        if name[-1:] == "." and self.usage.replaced.get(name[:-1], -1) >= self.line:
            name = name[:-1]  # after s = f(s), s may be what was a part of it
        return self.shares_variables or self.usage.changed.get(name, -1) >= self.line

    def may_lack(self, name: str) -> bool:
        """Whether a variable may be None here: it was cleared, or left out of the call."""
        is_parameter = self.function is not None and name in self.function.parameters
        return name in self.state.unsure or (is_parameter and not self.state.kinds[name].of)

    def as_argument(self, value: Code) -> Code:
        """A copy of what is global or persistent, as the user's function may change that."""
        is_shared = any(one.removesuffix(".") in self.usage.declared for one in value.shares)
        if not is_shared or value.kind.is_immutable:
            return value
        if value.is_starred:
            return Code(f"*[ml.copy(_one) for _one in {value.text[1:]}]")
        return called("ml.copy", value.text, kind=value.kind)

    def owned(self, value: Code, holder: str | None) -> Code:
        """The value for a variable to hold: a copy, if a later change in place would show."""
        if value.kind.is_immutable or not value.shares or value.shares == {holder}:
            return value
        if any(map(self.changes_later, filter(None, [holder, *value.shares]))):
            return called("ml.copy", value.text, kind=value.kind)
        return value


def is_attribute(name: str) -> bool:
    """Whether a field can follow a dot in Python."""
    return name.isidentifier() and name.isascii() and name[0] != "_" and not keyword.iskeyword(name)


# The modules for each sort of node fill these two in, and call them for the parts of a node.
@functools.singledispatch
def translated(node: s.Expression, scope: Scope) -> Code:
    """An expression that gives one value."""
    raise NotImplementedError(type(node))


@functools.singledispatch
def write_statement(node: s.Statement, scope: Scope) -> None:
    raise NotImplementedError(type(node))
