"""Which names a body of statements reads, assigns and changes in place, and where."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from prpy.matlab.translator import syntax as s

_TAKE_FUNCTION_NAMES = frozenset(
    [
        "feval",
        "str2func",
        "prmapping",
        "mapping",
        "define_mapping",
        "run",
        "filtm",
        "filtim",
        "regoptc",
        "cellfun",
    ]
)
_COMPUTING = s.Binary | s.Unary | s.Parentheses | s.Matrix
_TESTS = ("==", "~=", "<", "<=", ">", ">=")


def children(node: s.Expression) -> list[s.Expression]:
    match node:
        case s.Name() | s.Number() | s.Text():
            return []
        case s.Index():
            return [node.base, *node.arguments]
        case s.Binary():
            return [node.left, node.right]
        case s.Unary():
            return [node.operand]
        case s.Field():
            return [node.base, node.name]
        case s.Matrix():
            return [element for row in node.rows for element in row]
        case s.Range():
            return [one for one in (node.start, node.step, node.stop) if one]
        case s.Parentheses():
            return [node.inner]
        case s.Lambda():
            return [node.body]
    return []


def walk(node: s.Expression) -> Iterator[s.Expression]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += children(node)


def split_target(target: s.Expression) -> tuple[s.Expression, list[s.Index | s.Field]]:
    """``s.a(2)`` as its root ``s`` and the steps from there."""
    steps: list[s.Index | s.Field] = []
    while isinstance(target, s.Index | s.Field):
        steps.insert(0, target)
        target = target.base
    return target, steps


def as_call(node: s.Expression) -> tuple[str, list[s.Expression]] | None:
    """The name and the arguments, if this has the form of a call."""
    if isinstance(node, s.Name):
        return node.name, []
    if isinstance(node, s.Index) and isinstance(node.base, s.Name) and not node.braces:
        return node.base.name, node.arguments
    return None


def literal_texts(arguments: list[s.Expression]) -> list[str] | None:
    """The arguments, if all are literal texts."""
    texts = [one.value for one in arguments if isinstance(one, s.Text)]
    return texts if len(texts) == len(arguments) else None


@dataclass
class Usage:
    """The dicts give the last line where that can happen. In a loop, that is the loop's end."""

    assigned: dict[str, float] = field(default_factory=dict)
    changed: dict[str, float] = field(default_factory=dict)  # in place; 's.' for s.a(2) = 0
    replaced: dict[str, float] = field(default_factory=dict)  # as a whole
    first_assigned: dict[str, int] = field(default_factory=dict)  # the first line, instead
    operands: set[str] = field(default_factory=set)  # names that are computed with
    mentioned: set[str] = field(default_factory=set)
    named_in_text: set[str] = field(default_factory=set)  # as in feval('f')
    commands: list[tuple[str, list[s.Expression]]] = field(default_factory=list)  # bare calls
    declared: dict[str, str] = field(default_factory=dict)  # 'global' or 'persistent'
    read_afterwards: set[s.For] = field(default_factory=set)  # loops whose variable is
    _ended: dict[str, s.For] = field(default_factory=dict)
    _line: int = 0

    def scan(self, statements: list[s.Statement]) -> "Usage":
        for statement in statements:
            self._line = max(self._line, statement.line)
            self._scan(statement)
        return self

    def _scan(self, statement: s.Statement) -> None:
        match statement:
            case s.Assignment():
                self._read(s.Parentheses(statement.value))  # as an operand
                for target in filter(None, statement.targets):
                    self._assign_to(target)
            case s.Evaluation():
                self._read(statement.value)
                self.commands += filter(None, [as_call(statement.value)])
            case s.If() | s.Switch():
                self._read(getattr(statement, "subject", None))
                for clause in statement.clauses:
                    self._read(clause.test)
                    self.scan(clause.body)
            case s.For():
                self._read(statement.values)
                self._assign_to(s.Name(statement.variable))
                self._scan_loop(statement.body, statement.line)
                self._ended[statement.variable] = statement
            case s.While():
                self._read(statement.test)
                self._scan_loop(statement.body, statement.line)
            case s.Try():
                self.scan(statement.body)
                if statement.variable:
                    self._assign_to(s.Name(statement.variable))
                self.scan(statement.handler)
            case s.Declare():
                self.declare(statement.names, statement.keyword)

    def declare(self, names: list[str], keyword: str) -> None:
        self.declared |= dict.fromkeys(names, keyword)
        for name in names:  # other calls may change them at any time
            self.assigned[name] = self.changed[name] = self.changed[f"{name}."] = math.inf

    def _scan_loop(self, body: list[s.Statement], first_line: int) -> None:
        self.scan(body)
        for lines in (self.assigned, self.changed, self.replaced):
            lines |= {name: max(at, self._line) for name, at in lines.items() if at >= first_line}

    def _read(self, expression: s.Expression | None) -> None:
        for node in walk(expression) if expression else ():
            if isinstance(node, s.Name | s.Handle):
                self.mentioned.add(node.name)
                if node.name in self._ended:
                    self.read_afterwards.add(self._ended.pop(node.name))
            elif isinstance(node, _COMPUTING) and getattr(node, "operator", "") not in _TESTS:
                self.operands |= {one.name for one in children(node) if isinstance(one, s.Name)}
            elif (call := as_call(node)) and call[0] in _TAKE_FUNCTION_NAMES:
                self.named_in_text |= {one.value for one in call[1][:2] if isinstance(one, s.Text)}

    def _assign_to(self, target: s.Expression) -> None:
        root, steps = split_target(target)
        if not isinstance(root, s.Name):
            return
        name = root.name
        self.assigned[name] = max(self.assigned.get(name, 0), self._line)
        self.first_assigned.setdefault(name, self._line)
        if not steps:
            self.replaced[name] = self._line
        else:
            self._read(target)
            for key in [name, f"{name}."][: len(steps)]:
                self.changed[key] = max(self.changed.get(key, 0), self._line)
        self._ended.pop(name, None)


def surely_assigns(statements: list[s.Statement], name: str) -> bool | None:
    """Whether every way through assigns the variable. None if later statements still can."""
    for statement in statements:
        verdicts: list[bool | None] = []
        match statement:
            case s.Assignment(targets=targets):
                roots = [split_target(target)[0] for target in targets if target]
                if any(isinstance(root, s.Name) and root.name == name for root in roots):
                    return True
            case s.Evaluation(value=s.Index(base=s.Name(name="error"))):
                return True
            case s.Jump():
                return False
            case s.If(clauses=clauses) | s.Switch(clauses=clauses):
                verdicts = [surely_assigns(clause.body, name) for clause in clauses]
                if clauses and clauses[-1].test is None and all(verdicts):
                    return True
            case s.For(body=body) | s.While(body=body):
                verdicts = [surely_assigns(body, name)]
            case s.Try(body=body, handler=handler):
                verdicts = [surely_assigns(body, name), surely_assigns(handler, name)]
        if False in verdicts:
            return False
    return None


class Signature(NamedTuple):
    """What a function's translation takes besides its parameters."""

    takes_nargout: bool
    has_defaults: bool  # whether the parameters are None by default


@functools.lru_cache(maxsize=4096)
def signature_of(function: s.Function) -> Signature:
    outputs, mentioned = function.outputs, Usage().scan(function.body).mentioned
    is_sure = len(outputs) == 1 and outputs != ["varargout"]
    if is_sure and outputs[0] not in function.parameters:
        is_sure = bool(surely_assigns(function.body, outputs[0]))
    asks = not mentioned.isdisjoint(["nargout", "nargoutchk"])
    counts = not mentioned.isdisjoint(["nargin", "narginchk", "nargchk", "exist"])
    has_list = function.parameters[-1:] == ["varargin"]
    return Signature(asks or (bool(outputs) and not is_sure), counts or has_list)
