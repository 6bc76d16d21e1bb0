"""MATLAB's regular expressions, as Python's."""

import functools
import re
from typing import NamedTuple

import numpy as np

from prpy.matlab.builtins.text.characters import each_text, texts_of
from prpy.matlab.builtins.text.formatting import unescaped
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    String,
    Struct,
    Value,
    as_cell,
    as_text,
    empty,
    is_cell,
)

_OUTPUTS = ("start", "end", "tokenextents", "match", "tokens", "names", "split")
_DEFAULTS = ("all", "matchcase", "noemptymatch", "dotall", "stringanchors", "literalspacing")
_MODES = ("once", "ignorecase", "emptymatch", "dotexceptnewline", "lineanchors")
_ESCAPE = r"\\(?:x\{[0-9a-fA-F]+\}|o\{?[0-7]+\}?|k<\w+>|.)"
_TOKEN = re.compile(rf"{_ESCAPE}|\[\^?\]?(?:\\.|[^\]])*\]|\(\?<\w+>|\(\?.|.", re.DOTALL)


class _Pattern(NamedTuple):
    compiled: re.Pattern[str]
    tokens: list[int]  # the groups that count: MATLAB ignores those inside another
    has_alternatives: bool  # outside those groups


def _escape(text: str) -> str:
    letter = text[1]
    if letter in "xo" and len(text) > 2:
        return re.escape(chr(int(text[2:].strip("{}"), 16 if letter == "x" else 8)))
    if letter == "k" and len(text) > 2:
        return f"(?P={text[3:-1]})"
    if letter == "b":
        return r"\x08"
    return letter if letter.isalpha() and letter not in "afnrtvwWsSdDx" else text


@functools.lru_cache(256)
def _translated(pattern: str, modes: frozenset[str]) -> _Pattern:
    by_lines = "lineanchors" in modes or "(?m" in pattern
    anchors = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "$": "$" if by_lines else r"\Z"}
    pieces, tokens, n_groups, has_alternatives = [], [], 0, False
    captures: list[bool] = []  # for each group that is open
    for piece in _TOKEN.findall(pattern):
        if piece in ("(??", "(?@", "(?(") or (piece[0] == "[" and "[:" in piece[1:]):
            raise UnsupportedError(f"{piece} in a regular expression is not supported.")
        if piece[0] == "(":
            is_group = piece == "(" or len(piece) > 3
            n_groups += is_group
            tokens += [n_groups] * (is_group and not any(captures))
            captures.append(is_group)
            piece = piece.replace("(?<", "(?P<") if is_group else piece
        elif piece == ")":
            del captures[-1:]
        elif piece[0] == "[":
            inside = r"|(?<!^)\[|[&~|]"  # which Python reserves for operations on sets
            piece = re.sub(_ESCAPE + inside, lambda m: _escape(m[0].rjust(2, "\\")), piece)
        elif piece in anchors:
            piece = anchors[piece]
        elif piece[0] == "\\" and len(piece) > 1:
            piece = _escape(piece)
        has_alternatives |= piece == "|" and not any(captures)
        pieces.append(piece)
    flags = re.IGNORECASE * ("ignorecase" in modes) | re.MULTILINE * by_lines
    flags |= re.DOTALL * ("dotexceptnewline" not in modes)
    try:
        return _Pattern(re.compile("".join(pieces), flags), tokens, has_alternatives)
    except re.error as error:
        raise UnsupportedError(f"cannot use the expression {pattern!r}: {error.msg}.") from None


def _words(options: tuple[Value, ...], outputs: tuple[str, ...] = ()) -> list[str]:
    words = [str(option).lower() for option in options]
    if unknown := set(words).difference(outputs, _MODES, _DEFAULTS):
        raise UnsupportedError(f"the option {min(unknown)!r} is not supported.")
    return words


def _matches(text: str, pattern: _Pattern, modes: frozenset[str]) -> list[re.Match[str]]:
    found = [m for m in pattern.compiled.finditer(text) if m[0] or "emptymatch" in modes]
    return found[:1] if "once" in modes else found


def _spans(match: re.Match[str], pattern: _Pattern) -> list[tuple[int, int]]:
    """Where the tokens are. One that took no part is empty, after the one before it."""
    spans: list[tuple[int, int]] = []
    for group in pattern.tokens or [0]:
        if match[group] is None and pattern.has_alternatives:
            raise UnsupportedError("tokens in different alternatives are not supported.")
        end = spans[-1][1] if spans else match.start()
        spans.append((end, end) if match[group] is None else match.span(group))
    return spans


def _names(matches: list[re.Match[str]], pattern: _Pattern) -> Value:
    names = list(pattern.compiled.groupindex)
    if not names:
        return Struct()
    records = [tuple(match[name] or "" for name in names) for match in matches]
    array = np.array(records, [(name, object) for name in names])
    return array.reshape(min(len(array), 1), len(array))


def _output(kind: str, text: str, pattern: _Pattern, modes: frozenset[str]) -> Value:
    matches = _matches(text, pattern, modes)
    if kind == "names":
        return _names(matches, pattern)
    if kind in ("start", "end"):
        return [match.start() + 1 if kind == "start" else match.end() for match in matches]
    if kind == "split":
        cuts = [0, *(cut for match in matches for cut in match.span()), len(text)]
        return as_cell(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    no_cell = as_cell([], (0, 0))
    items: list[Value]
    nothing: Value
    if kind == "match":
        items, nothing = [match[0] for match in matches], ""
    elif kind == "tokens":
        items = [as_cell(text[slice(*at)] for at in _spans(one, pattern)) for one in matches]
        nothing = no_cell
    else:
        items, nothing = [np.add(_spans(match, pattern), [1, 0]) for match in matches], empty()
    if "once" in modes:
        return items[0] if items else nothing
    return as_cell(items) if items else no_cell


@builtin()
def regexp(text: Value, expression: Value, *options: Value, nargout: int = 1) -> tuple[Value, ...]:
    words = _words(options, _OUTPUTS)
    modes = frozenset(words).intersection(_MODES)
    order = list(dict.fromkeys([*(word for word in words if word in _OUTPUTS), *_OUTPUTS]))
    if isinstance(text, String) and {"match", "tokens", "split"} & set(order[: nargout or 1]):
        raise UnsupportedError("would give an array of strings. Search char(text) instead.")
    if is_cell(text) and is_cell(expression) and 1 not in (text.size, expression.size):
        if text.size != expression.size:
            raise MatlabError("the cells of texts and of expressions must have the same size.")
        expression = expression.reshape(text.shape, order="F")

    def output(kind: str) -> Value:
        def search(one: Value, pattern: Value) -> Value:
            translated = _translated(as_text(pattern, "the expression"), modes)
            return _output(kind, as_text(one, "the first argument"), translated, modes)

        if not (is_cell(text) or is_cell(expression)):
            return search(text, expression)
        pairs = np.broadcast(
            *(one if is_cell(one) else as_cell([one]) for one in (text, expression))
        )
        return as_cell([search(*pair) for pair in pairs]).reshape(pairs.shape)

    return tuple(map(output, order[: nargout or 1]))


@builtin()
def regexpi(text: Value, expression: Value, *options: Value, nargout: int = 1) -> tuple[Value, ...]:
    mode = () if "matchcase" in map(str, options) else ("ignorecase",)
    return regexp(text, expression, *options, *mode, nargout=nargout)


def _expanded(replacement: str, match: re.Match[str], pattern: _Pattern) -> str:
    def piece(part: re.Match[str]) -> str:
        code = part[0]
        if code == "${":
            raise UnsupportedError("commands in a replacement are not supported.")
        if code[0] == "\\":
            return code[1] if (text := unescaped(code)) == code else text
        if code[1] == "<":
            return match.groupdict("").get(code[2:-1], code)
        groups = [0, *pattern.tokens]
        return (match[groups[int(code[1])]] or "") if int(code[1]) < len(groups) else code

    return re.sub(r"\$(?:\d|<\w+>|\{)|\\(?:x[0-9a-fA-F]+|.)", piece, replacement)


@builtin()
def regexprep(text: Value, expression: Value, replacement: Value, *options: Value) -> Value:
    modes = frozenset(_words(options))
    patterns = [_translated(one, modes) for one in texts_of(expression, "the expression")]
    replacements = texts_of(replacement, "the replacement")
    if len(replacements) not in (1, len(patterns)):
        raise MatlabError("give one replacement, or one for each expression.")

    def replaced(one: str) -> str:
        for pattern, new in zip(patterns, replacements * len(patterns), strict=False):
            pieces, done = [], 0
            for match in _matches(one, pattern, modes):
                pieces += [one[done : match.start()], _expanded(new, match, pattern)]
                done = match.end()
            one = "".join(pieces) + one[done:]
        return one

    return each_text(replaced, text)
