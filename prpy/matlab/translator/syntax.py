"""The syntax tree of a .m file."""

from dataclasses import dataclass, field
from typing import TypeAlias

node = dataclass(eq=False, slots=True)


@node
class Number:
    text: str  # as Python reads it: '1e-3', '2j', '255'


@node
class Text:
    value: str
    is_string: bool = False  # in double quotes


@node
class Name:
    name: str


@node
class Colon:
    """A subscript that takes everything."""


@node
class End:
    """``end`` in a subscript."""


@node
class Unary:
    operator: str  # + - ~ before the operand, or ' .' after it
    operand: "Expression"


@node
class Binary:
    operator: str  # as in MATLAB, with ~= for "not equal"
    left: "Expression"
    right: "Expression"


@node
class Range:
    start: "Expression"
    step: "Expression | None"
    stop: "Expression"


@node
class Parentheses:
    """Kept, because they end the short circuit of ``|`` and show what the author grouped."""

    inner: "Expression"


@node
class Matrix:
    rows: list[list["Expression"]]  # without empty rows
    is_cell: bool = False


@node
class Index:
    """``base(...)``, which may be a call, or ``base{...}``."""

    base: "Expression"
    arguments: list["Expression"]
    braces: bool = False


@node
class Field:
    base: "Expression"
    name: "Expression"  # a Text, unless the field is dynamic: s.(name)


@node
class Handle:
    name: str


@node
class Lambda:
    parameters: list[str]  # '~' for one that is ignored
    body: "Expression"


Expression: TypeAlias = (
    Number
    | Text
    | Name
    | Colon
    | End
    | Unary
    | Binary
    | Range
    | Parentheses
    | Matrix
    | Index
    | Field
    | Handle
    | Lambda
)


@dataclass(eq=False, slots=True, kw_only=True)
class Statement:
    line: int
    comment: str | None = None  # at the end of its first line, without the %
    after_blank: bool = False  # an empty line comes before it


@node
class Comment(Statement):
    """One line of comment, in ``comment``. Those inside a statement are put before it."""


@node
class Evaluation(Statement):
    """An expression by itself. Command syntax, ``hold on``, is a call with texts."""

    value: Expression
    prints: bool


@node
class Assignment(Statement):
    targets: list[Expression | None]  # None for ~
    value: Expression
    prints: bool
    in_brackets: bool = False  # [a] = ...


@node
class Clause(Statement):
    """A branch of an ``if`` or a ``switch``. The last may have no test."""

    test: Expression | None
    body: list[Statement]


@node
class If(Statement):
    clauses: list[Clause]


@node
class Switch(Statement):
    subject: Expression
    clauses: list[Clause]


@node
class For(Statement):
    """``for`` or ``parfor``."""

    variable: str
    values: Expression
    body: list[Statement]


@node
class While(Statement):
    test: Expression
    body: list[Statement]


@node
class Try(Statement):
    body: list[Statement]
    variable: str | None
    handler: list[Statement]


@node
class Jump(Statement):
    keyword: str  # break, continue or return


@node
class Declare(Statement):
    keyword: str  # global or persistent
    names: list[str]


@node
class Refused(Statement):
    """Valid MATLAB that is not supported, such as ``!ls`` or a nested function."""

    construct: str


@node
class Function(Statement):
    name: str
    parameters: list[str]  # '~' for one that is ignored
    outputs: list[str]
    body: list[Statement]
    leading: list[Statement] = field(default_factory=list)  # the comments above it


@node
class File:
    """A function file has no ``script``. Its first comments are those of its first function."""

    script: list[Statement] | None
    functions: list[Function]
