"""From tree-sitter's expressions to the syntax tree.

The grammar knows the tokens and where the elements of a matrix end. Its precedence is not MATLAB's
(it reads ``-a^b`` as ``(-a)^b``), so each expression is flattened and grouped again.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from prpy.matlab.translator import syntax
from prpy.matlab.translator.syntax import Expression

if TYPE_CHECKING:
    from tree_sitter import Node

# A level may become a pair of brackets in Python, which allows 200.
MAX_DEPTH = 100
REMARKS = ("comment", "line_continuation")
_ATOMS = frozenset({"identifier", "number", "string", "matrix", "cell"})
_LEVELS = ("||", "&&", "|", "&", "< <= > >= == ~=", ":", "+ -", r"* / \ .* ./ .\ ")
_PRECEDENCE = {one: level for level, row in enumerate(_LEVELS) for one in row.split()}
_SIGNS = ("+", "-", "~")
_DOTTED = frozenset("*/\\^'")
_CLOSING = {"(": ")", "{": "}"}


class InvalidSyntaxError(Exception):
    """Has a message, which is empty if the line says enough, and the node at fault."""


class RefusedSyntaxError(Exception):
    """Has the name of a construct that is valid but not supported."""


def text_of(node: "Node") -> str:
    return (node.text or b"").decode()


def unexpected(node: "Node") -> InvalidSyntaxError:
    return InvalidSyntaxError("", node)


class ExpressionParser:
    """Precedence climbing over the tokens of one node. Comments in it are added to ``remarks``."""

    def __init__(self, node: "Node", remarks: list["Node"], depth: int = 0) -> None:
        self.remarks, self.depth = remarks, depth
        self.position = 0
        self.nodes: list[Node] = []
        self.kinds: list[str] = []
        pending = [node]
        while pending:
            one = pending.pop()
            kind = one.type
            if kind in REMARKS:
                remarks.append(one)
            elif kind not in _ATOMS and one.child_count:
                pending += reversed(one.children)
            else:
                if kind in _DOTTED and self.follows_dot(one):  # the grammar reads 1./x as 1. / x
                    kind = f".{kind}"
                self.nodes.append(one)
                self.kinds.append(kind)
        self.nodes.append(node)
        self.kinds.append("")

    def follows_dot(self, node: "Node") -> bool:
        return (
            self.kinds[-1:] == ["number"]
            and self.nodes[-1].end_byte == node.start_byte
            and text_of(self.nodes[-1]).endswith(".")
        )

    def parse(self) -> Expression:
        value = self.binary(0)
        self.expect("")
        # A tree is no deeper than it has tokens, but a matrix counts as one.
        if not self.depth and len(self.kinds) > 2 and _depth(value) > MAX_DEPTH:
            raise self.too_deep()
        return value

    def too_deep(self) -> InvalidSyntaxError:
        message = f"an expression has more than {MAX_DEPTH} levels of brackets or operators."
        return InvalidSyntaxError(f"{message} Split it.", self.nodes[0])

    def accept(self, *kinds: str) -> str | None:
        kind = self.kinds[self.position]
        if kind not in kinds:
            return None
        self.position += 1
        return kind

    def expect(self, kind: str) -> "Node":
        node = self.nodes[self.position]
        if self.accept(kind) is None:
            raise unexpected(node)
        return node

    def binary(self, lowest: int) -> Expression:
        left = self.signed(self.power)
        while (level := _PRECEDENCE.get(operator := self.kinds[self.position], -1)) >= lowest:
            self.position += 1
            right = self.binary(level + 1)
            if operator != ":":
                left = syntax.Binary(operator, left, right)
            elif self.accept(":"):
                left = syntax.Range(left, right, self.binary(level + 1))
            else:
                left = syntax.Range(left, None, right)
        return left

    def signed(self, operand: Callable[[], Expression]) -> Expression:
        signs = []
        while sign := self.accept(*_SIGNS):
            signs.append(sign)
        value = operand()
        for sign in reversed(signs):
            value = syntax.Unary(sign, value)
        return value

    def power(self) -> Expression:
        """Powers and transposes share a level, and go from left to right."""
        value = self.indexed()
        while operator := self.accept("^", ".^", "'", ".'"):
            if operator.endswith("'"):
                value = syntax.Unary(operator, value)
            else:
                value = syntax.Binary(operator, value, self.signed(self.indexed))
        return value

    def indexed(self) -> Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.too_deep()
        value = self.primary()
        while opening := self.accept("(", "{", "."):
            if opening != ".":
                value = syntax.Index(value, self.arguments(_CLOSING[opening]), opening == "{")
            elif self.accept("("):
                value = syntax.Field(value, self.binary(0))
                self.expect(")")
            else:
                value = syntax.Field(value, syntax.Text(self.name()))
        if self.accept("@"):
            raise RefusedSyntaxError("a call to a superclass")
        self.depth -= 1
        return value

    def name(self) -> str:
        return text_of(self.expect("identifier"))

    def arguments(self, closing: str) -> list[Expression]:
        arguments: list[Expression] = []
        while not self.accept(closing):
            if arguments:
                self.expect(",")
            if self.kinds[self.position : self.position + 2] == ["identifier", "="]:
                arguments.append(syntax.Text(self.name(), is_string=True))  # f(Name=value)
                self.position += 1
            arguments.append(syntax.Colon() if self.accept(":") else self.binary(0))
        return arguments

    def primary(self) -> Expression:
        node, kind = self.nodes[self.position], self.kinds[self.position]
        self.position += 1
        if kind == "identifier":
            return syntax.Name(text_of(node))
        if kind == "number":
            return _number(text_of(node))
        if kind == "string":
            text = text_of(node)
            return syntax.Text(text[1:-1].replace(text[0] * 2, text[0]), text[0] == '"')
        if kind in ("matrix", "cell"):
            return syntax.Matrix(self.rows(node), kind == "cell")
        if kind == "end":
            return syntax.End()
        if kind == "(":
            inner = self.binary(0)
            self.expect(")")
            return syntax.Parentheses(inner)
        if kind == "@":
            return self.handle()
        raise RefusedSyntaxError("a metaclass query") if kind == "?" else unexpected(node)

    def handle(self) -> Expression:
        if not self.accept("("):
            names = [self.name()]
            while self.accept("."):
                names.append(self.name())
            return syntax.Handle(".".join(names))
        parameters = []
        while not self.accept(")"):
            parameters.append(self.accept("~") or self.name())
            self.accept(",")
        return syntax.Lambda(parameters, self.binary(0))

    def rows(self, matrix: "Node") -> list[list[Expression]]:
        rows = []
        for row in matrix.named_children:
            elements = []
            for one in row.named_children if row.type == "row" else [row]:
                if one.type == "number":  # to be quick with tables of data
                    elements.append(_number(text_of(one)))
                elif one.type in REMARKS:
                    self.remarks.append(one)
                else:
                    elements.append(ExpressionParser(one, self.remarks, self.depth).parse())
            if elements:
                rows.append(elements)
        return rows


def _number(text: str) -> Expression:
    if text.isdigit():
        text = text.lstrip("0") or "0"
        return syntax.Number(text if len(text) < 16 else f"{text}.0")  # a double, not an int
    text = text.lower()
    if based := re.fullmatch(r"(0[xb][0-9a-f]+)(?:([us])(\d+))?", text):
        value = int(based[1], 0)
        needed = (len(based[1]) - 2) * (4 if text[1] == "x" else 1)
        bits = int(based[3] or next((one for one in (8, 16, 32) if needed <= one), 64))
        if value.bit_length() > min(bits, 53):
            raise RefusedSyntaxError(f"the number {text}")
        if based[2] == "s" and value.bit_length() == bits:
            value -= 2**bits
        size = syntax.Number(str(abs(value)))
        name = syntax.Name(f"int{bits}" if based[2] == "s" else f"uint{bits}")
        return syntax.Index(name, [syntax.Unary("-", size) if value < 0 else size])
    return syntax.Number(text.replace("d", "e").replace("i", "j"))


def _depth(expression: Expression) -> int:
    """The depth of a tree, found without recursion."""
    depth = 0
    level: list[Any] = [expression]
    while level:
        depth += 1
        below = []
        while level:
            one = level.pop()
            if type(one) is list:
                level += one
            else:
                below += [getattr(one, slot) for slot in getattr(one, "__slots__", ())]
        level = below
    return depth - 1
