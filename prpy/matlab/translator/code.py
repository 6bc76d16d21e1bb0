"""Pieces of Python text, and how they are joined."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from prpy.matlab.translator.kinds import UNKNOWN, Kind

Precedence = IntEnum(
    "Precedence", "LAMBDA OR AND NOT COMPARISON BIT_OR BIT_AND SUM PRODUCT UNARY POWER ATOM"
)
_OPERATORS = {
    "or": Precedence.OR,
    "and": Precedence.AND,
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">=", "in"], Precedence.COMPARISON),
    "|": Precedence.BIT_OR,
    "&": Precedence.BIT_AND,
    **dict.fromkeys("+-", Precedence.SUM),
    **dict.fromkeys("*/@%", Precedence.PRODUCT),
    "**": Precedence.POWER,
}


class Code(NamedTuple):
    """A Python expression, with what is known of its value."""

    text: str
    kind: Kind = UNKNOWN
    precedence: int = Precedence.ATOM
    # The variables whose memory the value may have. 's.' is something inside s, '' any other.
    shares: frozenset[str] = frozenset()
    short: str | None = None  # a shorter spelling that helpers take: [1, 2] for a row
    is_numpy: bool = False  # a scalar of NumPy's, which gives Inf where Python's raises an error
    factors: tuple[str, ...] = ()  # the arguments, if it is a call of ml.mtimes
    bounds: "tuple[Code, Code] | None" = None  # the start and the stop, if it is a range

    @property
    def argument(self) -> str:
        """The text as an argument of a helper."""
        return self.short or self.text

    @property
    def is_list(self) -> bool:
        return self.argument.startswith("[")

    @property
    def is_starred(self) -> bool:
        """Whether it stands for several arguments, as a comma-separated list does."""
        return self.text.startswith("*")

    def at(self, precedence: int) -> str:
        """The text, in parentheses if it binds less tightly than this."""
        return self.text if self.precedence >= precedence else f"({self.text})"

    @property
    def atom(self) -> str:
        return self.at(Precedence.ATOM)


def called(function: str, *arguments: str | Code, kind: Kind = UNKNOWN) -> Code:
    """A call of a helper, whose result has memory of its own."""
    return Code(f"{function}({listed(arguments)})", kind)


def listed(arguments: Iterable[str | Code]) -> str:
    return ", ".join(one if isinstance(one, str) else one.argument for one in arguments)


def infix(left: Code, operator: str, right: Code, kind: Kind) -> Code:
    precedence = _OPERATORS[operator]
    # Python would chain a < b < c, and it reads a ** b ** c from the right.
    is_left_associative = precedence not in (Precedence.COMPARISON, Precedence.POWER)
    text = f"{left.at(precedence + (not is_left_associative))} {operator} "
    return Code(text + right.at(precedence + 1), kind, precedence)


def shifted(number: Code, by: int) -> Code:
    """``number + by``, without a needless ``n - 1 + 1``."""
    head, sign, tail = (["", "", *number.text.rsplit(" ", 2)])[-3:]
    if number.text.removeprefix("-").isdecimal():
        return Code(str(int(number.text) + by), precedence=Precedence.UNARY)
    if number.precedence == Precedence.SUM and sign in ("+", "-") and tail.isdecimal():
        number, by = Code(head, precedence=Precedence.SUM), by + int(sign + tail)
    return infix(number, "+" if by > 0 else "-", Code(str(abs(by))), UNKNOWN) if by else number


def quoted(text: str) -> str:
    """A string literal."""
    literal = repr(text)
    return f'"{literal[1:-1]}"' if literal[0] == "'" and '"' not in text else literal
