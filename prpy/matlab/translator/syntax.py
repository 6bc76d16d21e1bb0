"""The syntax tree of a .m file."""

from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(eq=False, slots=True)
class Number:
    text: str  # as Python reads it: '1e-3', '2j', '255'


@dataclass(eq=False, slots=True)
class Text:
    value: str
    is_string: bool = False  # in double quotes


@dataclass(eq=False, slots=True)
class Name:
    name: str


@dataclass(eq=False, slots=True)
class Colon:
    """A subscript that takes everything."""


@dataclass(eq=False, slots=True)
class End:
    """``end`` in a subscript."""


@dataclass(eq=False, slots=True)
class Unary:
    operator: str  # + - ~ before the operand, or ' .' after it
    operand: "Expression"


@dataclass(eq=False, slots=True)
class Binary:
    operator: str  # as in MATLAB, with ~= for "not equal"
    left: "Expression"
    right: "Expression"


@dataclass(eq=False, slots=True)
class Range:
    start: "Expression"
    step: "Expression | None"
    stop: "Expression"


@dataclass(eq=False, slots=True)
class Parentheses:
    """Kept, because they end the short circuit of ``|`` and show what the author grouped."""

    inner: "Expression"


@dataclass(eq=False, slots=True)
class Matrix:
    rows: list[list["Expression"]]  # without empty rows
    is_cell: bool = False


@dataclass(eq=False, slots=True)
class Index:
    """``base(...)``, which may be a call, or ``base{...}``."""

    base: "Expression"
    arguments: list["Expression"]
    braces: bool = False


@dataclass(eq=False, slots=True)
class Field:
    base: "Expression"
    name: "Expression"  # a Text, unless the field is dynamic: s.(name)


@dataclass(eq=False, slots=True)
class Handle:
    name: str


@dataclass(eq=False, slots=True)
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


@dataclass(eq=False, slots=True)
class Comment(Statement):
    """One line of comment, in ``comment``. Those inside a statement are put before it."""


@dataclass(eq=False, slots=True)
class Evaluation(Statement):
    """An expression by itself. Command syntax, ``hold on``, is a call with texts."""

    value: Expression
    prints: bool


@dataclass(eq=False, slots=True)
class Assignment(Statement):
    targets: list[Expression | None]  # None for ~
    value: Expression
    prints: bool
    in_brackets: bool = False  # [a] = ...


@dataclass(eq=False, slots=True)
class Clause(Statement):
    """A branch of an ``if`` or a ``switch``. The last may have no test."""

    test: Expression | None
    body: list[Statement]


@dataclass(eq=False, slots=True)
class If(Statement):
    clauses: list[Clause]


@dataclass(eq=False, slots=True)
class Switch(Statement):
    subject: Expression
    clauses: list[Clause]


@dataclass(eq=False, slots=True)
class For(Statement):
    """``for`` or ``parfor``."""

    variable: str
    values: Expression
    body: list[Statement]


@dataclass(eq=False, slots=True)
class While(Statement):
    test: Expression
    body: list[Statement]


@dataclass(eq=False, slots=True)
class Try(Statement):
    body: list[Statement]
    variable: str | None
    handler: list[Statement]


@dataclass(eq=False, slots=True)
class Jump(Statement):
    keyword: str  # break, continue or return


@dataclass(eq=False, slots=True)
class Declare(Statement):
    keyword: str  # global or persistent
    names: list[str]


@dataclass(eq=False, slots=True)
class Refused(Statement):
    """Valid MATLAB that is not supported, such as ``!ls`` or a nested function."""

    construct: str


@dataclass(eq=False, slots=True)
class Function(Statement):
    name: str
    parameters: list[str]  # '~' for one that is ignored
    outputs: list[str]
    body: list[Statement]
    leading: list[Statement] = field(default_factory=list)  # the comments above it


@dataclass(eq=False, slots=True)
class File:
    """A function file has no ``script``. Its first comments are those of its first function."""

    script: list[Statement] | None
    functions: list[Function]
