"""From the text of a .m file to its syntax tree, by way of tree-sitter-matlab."""

import functools
import re
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from prpy.matlab.runtime.errors import SourceError
from prpy.matlab.translator import syntax
from prpy.matlab.translator.expression_parser import (
    REMARKS,
    ExpressionParser,
    InvalidSyntaxError,
    RefusedSyntaxError,
    text_of,
    unexpected,
)
from prpy.matlab.translator.lexical import NAME, command_arguments, without_octave_spellings
from prpy.matlab.translator.syntax import Expression, Statement

if TYPE_CHECKING:
    from tree_sitter import Language, Node

MAX_CHARACTERS = 10_000_000
MAX_LOOPS = 18  # Python allows 20 loops and handlers inside each other
MAX_BLOCKS = 50
_BLOCKS = {"for_statement": 1, "while_statement": 1, "try_statement": 2}  # as Python counts
_BLOCKS |= {"if_statement": 0, "switch_statement": 0}
_REFUSED = {
    "class_definition": "classdef",
    "function_definition": "a nested function",
    "arguments_statement": "an arguments block",
    "spmd_statement": "spmd",
}
_KEYWORD = re.compile(
    "end(if|for|while|switch|function|_try_catch)?|else(if)?|case|otherwise|catch"
)


def parse(text: str, file: str = "") -> syntax.File:
    """The syntax tree of MATLAB code. A fault is a ``SourceError`` with ``file`` and the line."""
    if len(text) > MAX_CHARACTERS:
        raise SourceError(f"the code has more than {MAX_CHARACTERS:,} characters.", file, 1)
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).rstrip("\x1a") + "\n"
    # A continuation counts as a space, which the grammar forgets after a sign or a digit.
    text = re.sub(r"(?<=[-+\d])\.\.\.[ \t]*\n", " ...\n", text)
    text = re.sub(rf"(?m)^([ \t]*{NAME})\t", r"\1 ", text)  # it knows no tab after a command
    try:
        try:
            return _Parser(text).file()
        except InvalidSyntaxError:
            if (respelled := without_octave_spellings(text)) == text:
                raise
            return _Parser(respelled).file()
    except InvalidSyntaxError as fault:
        message, node = fault.args
        line = min(_line(node), text.count("\n"))
        code = textwrap.shorten(text.split("\n")[line - 1][:999], 70, placeholder=" ...")
        if "\xa0" in text.split("\n")[line - 1]:  # from a web page or a PDF, and not to be seen
            message = "syntax error in a line with a no-break space. Type its spaces again."
        raise SourceError(message or f"syntax error in `{code}`.", file, line) from None


@functools.cache
def _language() -> "Language":
    import tree_sitter
    import tree_sitter_matlab

    return tree_sitter.Language(tree_sitter_matlab.language())


def _root(text: str) -> "Node":
    import tree_sitter

    return tree_sitter.Parser(_language()).parse(text.encode(errors="replace")).root_node


def _line(node: "Node") -> int:
    return node.start_point[0] + 1


def _first_fault(node: "Node") -> InvalidSyntaxError:
    while faulty := [one for one in node.children if one.has_error or one.is_missing]:
        node = faulty[0]
    if node.is_missing:
        return InvalidSyntaxError(f"syntax error: `{node.type}` is missing.", node)
    # What is whole inside an error is not at fault, but the last keyword or bracket left open is.
    loose = [one for one in node.children if not one.is_named and one.type.strip(",;\n")]
    if loose and node.end_point[0] > node.start_point[0]:
        message = f"syntax error at or after `{loose[-1].type}`, which may be left open."
        return InvalidSyntaxError(message, loose[-1])
    return unexpected(node)


def _parts(node: "Node") -> Iterator["Node"]:
    for child in node.children:
        yield from child.children if child.type == "block" else [child]


def _with_printing(nodes: list["Node"]) -> list[tuple["Node", bool]]:
    """Each node, and whether no semicolon follows it."""
    pairs, prints = [], True
    for node in reversed(nodes):
        pairs.append((node, prints))
        prints = prints if node.type == "line_continuation" else node.type != ";"
    return pairs[::-1]


class _Parser:
    def __init__(self, text: str) -> None:
        self.root = _root(text)
        self.lines = text.split("\n")
        self.remarks: list[Node] = []  # the comments inside the statement in hand
        self.last: tuple[Statement | None, int] = None, 0  # and the line on which it ends
        self.variables: set[str] = set()
        self.loops = self.blocks = 0

    def file(self) -> syntax.File:
        if self.root.has_error:
            raise _first_fault(self.root)
        script: list[Statement] = []
        functions: list[syntax.Function] = []
        nodes = self.root.children
        for node, prints in _with_printing(nodes):
            if node.type != "function_definition":
                self.add(node, prints, script)
                continue
            leading = _last_comments(script)
            if functions and not leading and not script:
                leading = _last_comments(functions[-1].body)
            functions.append(self.function(node, leading))
        code = [one for one in script if not isinstance(one, syntax.Comment)]
        if not functions or (code and code[0].line <= functions[0].line):
            return syntax.File(script, functions)
        if code:
            stray = next(one for one in nodes if _line(one) == code[0].line)
            raise InvalidSyntaxError("this statement is not inside any function.", stray)
        functions[-1].body += script
        return syntax.File(None, functions)

    def function(self, node: "Node", leading: list[Statement]) -> syntax.Function:
        parts = list(_parts(node))
        start = next(
            i for i, one in enumerate(parts) if one.type in ("identifier", "property_name")
        )
        lists = {one.type: self.names(one) for one in parts if one.type.startswith("function_")}
        parameters, outputs = lists.get("function_arguments", []), lists.get("function_output", [])
        self.variables = {*parameters, *outputs}
        name = text_of(parts[start])
        function = syntax.Function(name, parameters, outputs, [], leading, **self.place(node))
        self.remarks += [one for one in parts[:start] if one.type in REMARKS]
        self.flush(leading)
        self.fill(function, [one for one in parts[start + 1 :] if one.type != "function_arguments"])
        return function

    def names(self, node: "Node") -> list[str]:
        if node.type == "function_definition":
            return []
        tokens = ExpressionParser(node, self.remarks)
        return [text_of(one) for one in tokens.nodes if one.type in ("identifier", "~")]

    def place(self, node: "Node") -> dict[str, Any]:
        return self.place_at(_line(node))

    def place_at(self, line: int) -> dict[str, Any]:
        above = line - 1 - (line > 1 and self.lines[line - 2].strip() == "%{")
        is_first = above > 0 and self.last[1] != line
        return {"line": line, "after_blank": is_first and not self.lines[above - 1].strip()}

    def expression(self, node: "Node") -> Expression:
        return ExpressionParser(node, self.remarks).parse()

    def fill(self, owner: Any, nodes: list["Node"], body: list[Statement] | None = None) -> None:
        """Read the statements of a block. A comment on its first line is its owner's."""
        self.last = owner, owner.line
        for node, prints in _with_printing(nodes):
            self.add(node, prints, owner.body if body is None else body)

    def add(self, node: "Node", prints: bool, body: list[Statement]) -> None:
        if node.type in REMARKS:
            self.comments(node, body)
        elif node.is_named:
            place, position = self.place(node), len(body)
            try:
                statement = self.statement(node, prints, place, body)
            except RefusedSyntaxError as refusal:
                statement = syntax.Refused(refusal.args[0], **place)
            self.flush(body)
            if len(body) > position and statement.after_blank:
                body[position].after_blank, statement.after_blank = True, False
            body.append(statement)
            self.last = None if node.type in _BLOCKS else statement, node.end_point[0] + 1

    def flush(self, body: list[Statement]) -> None:
        """Put the comments inside a statement before it."""
        for node in sorted(self.remarks, key=lambda one: one.start_byte):
            self.last = None, _line(node)
            self.comments(node, body)
        self.remarks = []

    def comments(self, node: "Node", body: list[Statement]) -> None:
        in_block = 0
        for line, text in enumerate(text_of(node).split("\n"), _line(node)):
            bare = text.strip()
            if bare in ("%{", "%}") and self.lines[line - 1].strip() == bare:
                in_block = max(0, in_block + (1 if bare == "%{" else -1))
                continue
            if in_block:
                text = f" {text}".rstrip()
            elif not bare.strip("."):
                continue
            else:
                text = bare[1:] if bare[0] == "%" else bare.removeprefix("...")
            owner, end = self.last
            if owner and end == line and owner.comment is None:
                owner.comment = text
            else:
                body.append(syntax.Comment(comment=text, **self.place_at(line)))

    def statement(
        self, node: "Node", prints: bool, place: dict[str, Any], before: list[Statement]
    ) -> Statement:
        kind = node.type
        if kind == "assignment":
            return self.assignment(node, prints, place)
        if kind == "command":
            return syntax.Evaluation(self.command(node), prints, **place)
        if kind in ("break_statement", "continue_statement", "return_statement"):
            return syntax.Jump(kind.removesuffix("_statement"), **place)
        if kind in ("global_operator", "persistent_operator"):
            self.variables.update(names := self.names(node))
            return syntax.Declare(kind.removesuffix("_operator"), names, **place)
        if kind in _REFUSED:
            raise RefusedSyntaxError(_REFUSED[kind])
        if kind not in _BLOCKS:
            return syntax.Evaluation(self.expression(node), prints, **place)
        outside = self.loops, self.blocks
        self.loops, self.blocks = self.loops + _BLOCKS[kind], self.blocks + 1
        if self.loops > MAX_LOOPS or self.blocks > MAX_BLOCKS:
            what = f"{MAX_LOOPS} loops" if self.loops > MAX_LOOPS else f"{MAX_BLOCKS} blocks"
            raise InvalidSyntaxError(f"more than {what} are nested. Use a function.", node)
        try:
            return self.compound(node, place, before)
        finally:
            self.loops, self.blocks = outside

    def assignment(self, node: "Node", prints: bool, place: dict[str, Any]) -> Statement:
        left, right = self.without_remarks(node)
        in_brackets = left.type == "multioutput_variable"
        targets = [
            None if one.type == "ignored_argument" else self.expression(one)
            for one in (self.without_remarks(left) if in_brackets else [left])
        ]
        for target in targets:
            while isinstance(target, syntax.Index | syntax.Field):
                target = target.base
            if isinstance(target, syntax.Name):
                self.variables.add(target.name)
            elif target is not None:
                raise InvalidSyntaxError("only a variable can be assigned to.", node)
        return syntax.Assignment(targets, self.expression(right), prints, in_brackets, **place)

    def without_remarks(self, node: "Node") -> list["Node"]:
        children = node.named_children
        self.remarks += [one for one in children if one.type in REMARKS]
        return [one for one in children if one.type not in REMARKS]

    def command(self, node: "Node") -> Expression:
        first, *others = self.without_remarks(node)
        name = text_of(first)
        if name[0] == "!":
            raise RefusedSyntaxError("a shell command")
        if not re.fullmatch(rf"{NAME}(\.{NAME})*", name) or _KEYWORD.fullmatch(name):
            raise unexpected(node)
        base, *fields = name.split(".")
        if others and base in self.variables:  # x -1 subtracts
            root = _root("\n" * node.start_point[0] + f"({text_of(node)})\n")
            value = None if root.has_error else self.expression(root.named_children[0])
            if isinstance(value, syntax.Parentheses):
                return value.inner
            if text_of(others[0]).startswith(("+=", "-=", "*=", "/=", "++", "--")):
                raise InvalidSyntaxError(f"syntax error: write `{name} = {name} ...`.", node)
        value = syntax.Name(base)
        for field in fields:
            value = syntax.Field(value, syntax.Text(field))
        arguments = command_arguments(text_of(node)[len(name) :])
        return syntax.Index(value, [syntax.Text(one) for one in arguments]) if arguments else value

    def compound(self, node: "Node", place: dict[str, Any], before: list[Statement]) -> Statement:
        parts = list(_parts(node))
        clauses = [one for one in parts if one.type.endswith("_clause")]
        parts, after = (parts[: parts.index(clauses[0])], parts) if clauses else (parts, [])
        after = after[len(parts) :]
        if node.type == "try_statement":
            attempt = syntax.Try([], None, [], **place)
            self.fill(attempt, parts)
            if clauses:
                handler = [*list(_parts(clauses[0]))[1:], *after[1:]]
                on_its_line = [one.type for one in handler[:1] if _line(one) == _line(clauses[0])]
                if on_its_line == ["identifier"]:
                    attempt.variable = text_of(handler.pop(0))
                    self.variables.add(attempt.variable)
                self.fill(attempt, handler, attempt.handler)
            return attempt
        head, parts = self.head(parts)
        if node.type == "for_statement":
            variable, values = self.without_remarks(head)
            self.variables.add(text_of(variable))
            parts = [one for one in parts if one.type != "parfor_options"]
            block: Any = syntax.For(text_of(variable), self.expression(values), [], **place)
        elif node.type == "while_statement":
            block = syntax.While(self.expression(head), [], **place)
        elif node.type == "switch_statement":
            block = syntax.Switch(self.expression(head), [], **place)
        else:
            block = syntax.Clause(self.expression(head), [], line=place["line"])
        self.flush(before)
        self.fill(block, parts, before if isinstance(block, syntax.Switch) else None)
        if isinstance(block, syntax.Clause):
            block = syntax.If([block], **place)
        for one in after:
            if one in clauses:
                block.clauses.append(self.clause(one))
            elif one.type in REMARKS:
                self.comments(one, block.clauses[-1].body)
        return block

    def head(self, parts: list["Node"]) -> tuple["Node", list["Node"]]:
        """The expression after a keyword, and what follows it."""
        first = next(i for i, one in enumerate(parts) if one.is_named and one.type not in REMARKS)
        self.remarks += [one for one in parts[:first] if one.type in REMARKS]
        return parts[first], parts[first + 1 :]

    def clause(self, node: "Node") -> syntax.Clause:
        clause, parts = syntax.Clause(None, [], **self.place(node)), list(_parts(node))
        if node.type in ("elseif_clause", "case_clause"):
            head, parts = self.head(parts)
            clause.test = self.expression(head)
        self.flush(clause.body)
        self.fill(clause, parts)
        return clause


def _last_comments(body: list[Statement]) -> list[Statement]:
    """Take off the comments at the end, which are about what follows."""
    start = len(body)
    while start and isinstance(body[start - 1], syntax.Comment):
        start -= 1
    comments, body[start:] = body[start:], []
    return comments
