"""``sprintf``: C's conversions, with MATLAB's rules for arrays and for values that do not fit."""

import functools
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from prpy.matlab.builtins.text.characters import characters_of, like
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import SCALARS, Value, as_numbers, class_of, is_char, row_text

MAX_WIDTH = 2**24
_ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True))
_ESCAPE = r"\\(?:[abfnrtv\\'\"]|x[0-9a-fA-F]{1,4}|[0-7]{1,6})"
_PIECE = re.compile(
    rf"(?P<text>(?:[^%\\]|{_ESCAPE})+)|%%|%(?P<flags>[-+ #0]*)(?P<width>\*|\d*)"
    r"(?:\.(?P<precision>\*|\d*))?[lh]*(?P<letter>[diuoxXfeEgGcs])"
)


class _Conversion(NamedTuple):
    flags: str
    width: str
    precision: str | None
    letter: str

    def applied(self, letter: str, value: Any) -> str:
        precision = "" if self.precision is None else f".{self.precision}"
        return f"%{self.flags}{self.width}{precision}{letter}" % value


def unescaped(text: str) -> str:
    r"""Text with ``\n`` and its kin as the characters that they stand for."""

    def character(match: re.Match[str]) -> str:
        code = match[0][1:]
        return _ESCAPES.get(code) or chr(int(code[1:], 16) if code[0] == "x" else int(code, 8))

    return re.sub(_ESCAPE, character, text)


@functools.lru_cache(512)
def _parsed(template: str) -> tuple[tuple[str | _Conversion, ...], bool]:
    """The pieces, and whether they are all: MATLAB stops for good at one that is not valid."""
    pieces: list[str | _Conversion] = []
    position = 0
    while match := _PIECE.match(template, position):
        position = match.end()
        if match["letter"]:
            pieces.append(_Conversion(*match.group("flags", "width", "precision", "letter")))
        else:
            pieces.append(unescaped(match["text"] or "%"))
    if other := re.match(r"%(\d+\$|[-+ #0-9.]*[bt][oxXu])", template[position:]):
        raise UnsupportedError(f"the conversion {other[0]} is not supported.")
    return tuple(pieces), position == len(template)


def number_name(number: float) -> str:
    """How MATLAB spells a number that is not finite."""
    return "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"


def _converted(conversion: _Conversion, item: str | float) -> str:
    letter = conversion.letter
    if max(abs(int(conversion.width or 0)), int(conversion.precision or 0)) > MAX_WIDTH:
        raise MatlabError(f"a width or a precision may be {MAX_WIDTH} at most.")
    if isinstance(item, str):
        if "0" in conversion.flags and "-" not in conversion.flags:
            item = item.rjust(int(conversion.width or 0), "0")
        return conversion.applied("s", item)
    if not math.isfinite(item):
        sign = "+" if "+" in conversion.flags and item > 0 else ""
        return conversion._replace(precision=None).applied("s", sign + number_name(item))
    if letter in "feEgG":
        return conversion.applied(letter, item)
    lowest = -(2**63) if letter in "di" else 0
    if item != int(item) or not lowest <= item < (0x110000 if letter in "cs" else 2**64):
        return conversion.applied("e", item)
    if letter in "cs":
        return conversion.applied("s", chr(int(item)))
    if letter == "o" and "#" in conversion.flags:  # which Python would start with 0o
        return _converted(conversion._replace(precision=None), f"0{int(item):o}" if item else "0")
    return conversion.applied(letter, int(item))


def _items(values: Sequence[Value]) -> list[str | float]:
    """The numbers one by one, and each text whole. An empty array takes a place too."""
    items: list[str | float] = []
    for value in values:
        if type(value) in SCALARS or isinstance(value, str):
            items.append(value)
        elif is_char(value):
            items.append(row_text(value))
        elif class_of(value) in ("cell", "struct"):
            raise MatlabError(f"cannot print a {class_of(value)}. Give its contents, as in c{{:}}.")
        else:
            items += as_numbers(value).real.ravel("F").tolist() or [""]
    return items


def formatted(template: str, values: Sequence[Value]) -> str:
    """The template is used again until the values run out, and ends at the conversion after."""
    pieces, is_valid = _parsed(template)
    waiting = _items(values)[::-1]
    is_blank = waiting == [""]  # one empty array fills every conversion
    repeats = is_valid and not all(isinstance(piece, str) for piece in pieces)

    def take(letter: str) -> str | float:
        item = waiting.pop() if waiting else ""
        if not isinstance(item, str) or letter == "s" or not item:
            return item
        waiting.extend(item[:0:-1])
        return item[0] if letter == "c" else ord(item[0])

    output: list[str] = []
    while True:
        for piece in pieces:
            if isinstance(piece, str):
                output.append(piece)
                continue
            if piece.width == "*":
                piece = piece._replace(width=str(int(take("d") or 0) or ""))
            if piece.precision == "*":
                piece = piece._replace(precision=str(max(int(take("d") or 0), 0)))
            if not (waiting or is_blank):
                return "".join(output)
            output.append(_converted(piece, take(piece.letter)))
        if not (repeats and waiting):
            return "".join(output)


def template_of(value: Value) -> str:
    """A format. A matrix of characters is read column by column."""
    if not (isinstance(value, str) or is_char(value)):
        raise MatlabError(f"the format must be text, not a {class_of(value)}.")
    return str(value) if isinstance(value, str) else row_text(characters_of(value))


@builtin()
def sprintf(template: Value, *values: Value) -> Value:
    return like(formatted(template_of(template), values), template)
