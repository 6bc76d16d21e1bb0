"""``sscanf``: reading numbers and characters by a format."""

import functools
import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prpy.matlab.builtins.text.characters import characters_of
from prpy.matlab.builtins.text.formatting import template_of, unescaped
from prpy.matlab.builtins.text.numbers import NUMBER, parse_number
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, as_numbers, empty, row_text

_PIECE = re.compile(r"%(\*?)(\d*)(\[\^?\]?[^\]]*\]|[^%])|%(%)|(\s+)|(.)", re.DOTALL)
_BLANKS = re.compile(r"\s*")


def _clipped(lowest: int, highest: int) -> Callable[[str], float]:
    return lambda text: min(max(float(text), lowest), highest)


def _any_base(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 8 if text.lstrip("+-")[0] == "0" else 10)


# What each conversion matches, and its value. Without one it gives characters.
_CONVERSIONS: dict[str, tuple[str, Callable[[str], float] | None]] = {
    **dict.fromkeys("feEgG", (NUMBER, parse_number)),
    "d": (r"[-+]?\d+", _clipped(-(2**31), 2**31 - 1)),
    "u": (r"\+?\d+", _clipped(0, 2**32 - 1)),
    "i": (r"[-+]?(?:0[xX][0-9a-fA-F]+|0[0-7]*|\d+)", _any_base),
    "o": (r"[0-7]+", functools.partial(int, base=8)),
    "x": (r"(?:0[xX])?[0-9a-fA-F]+", functools.partial(int, base=16)),
    "s": (r"\S+", None),
    "c": (r"(?s:.+)", None),
}


class _Step(NamedTuple):
    pattern: re.Pattern[str]
    skips_blanks: bool = True
    is_kept: bool = False
    width: int = 0
    number: Callable[[str], float] | None = None


def character_set(conversion: str) -> str:
    """A conversion such as ``[^,]`` as a regular expression for one character."""
    negation = "^" * conversion.startswith("[^")
    members = re.escape(conversion[1 + len(negation) : -1]).replace(r"\-", "-")
    return f"[{negation}{members}]"


@functools.lru_cache(256)
def _steps(template: str) -> list[_Step]:
    steps = []
    template = re.sub(r"(%\*?\d*)l(?=[feg])", r"\1", unescaped(template))
    for star, width, letter, percent, blank, other in _PIECE.findall(template):
        if not letter:
            steps.append(_Step(re.compile("" if blank else re.escape(percent or other))))
            continue
        if letter not in _CONVERSIONS and len(letter) == 1:
            raise UnsupportedError(f"the conversion %{star}{width}{letter} is not supported.")
        pattern, number = _CONVERSIONS.get(letter) or (character_set(letter) + "+", None)
        most = int(width or letter == "c")
        steps.append(_Step(re.compile(pattern), letter[0] not in "c[", not star, most, number))
    return steps


def extent(size: Value) -> tuple[int | None, float]:
    """The rows, if a size has two numbers, and the most elements to read."""
    numbers = as_numbers(size).ravel().tolist()
    if not (1 <= len(numbers) <= 2 and min(numbers) >= 0 and math.inf not in numbers[:-1]):
        raise MatlabError("the size must be n, Inf, [m n] or [m Inf].")
    return int(numbers[0]) if len(numbers) == 2 else None, math.prod(numbers)


def in_columns(values: np.ndarray, n_rows: int | None) -> np.ndarray:
    """What was read, column by column. Zeros complete the last of several."""
    if not values.size:
        return values.reshape(0, 0)
    n_rows = min(n_rows or values.size, values.size)
    return np.append(values, np.zeros(-values.size % n_rows, values.dtype)).reshape(-1, n_rows).T


def scanned(text: str, template: Value, size: Value) -> tuple[Value, int, int]:
    """The values, the number of conversions, and how far the text was read."""
    steps, (n_rows, most) = _steps(template_of(template)), extent(size)
    kept = [step for step in steps if step.is_kept]
    values: list[float] = []
    count, position, before = 0, 0, -1
    while position > before and len(values) < most:
        before = position
        for step in steps:
            if step.is_kept and len(values) >= most:
                break
            if step.skips_blanks and (blanks := _BLANKS.match(text, position)):
                position = blanks.end()
            end = position + step.width if step.width else len(text)
            if not (match := step.pattern.match(text, position, end)):
                before = len(text)
                break
            position, count = match.end(), count + step.is_kept
            if step.is_kept:
                values += [step.number(match[0])] if step.number else map(ord, match[0])
    array = in_columns(np.array(values, float), n_rows)
    if kept and not any(step.number for step in kept):
        return characters_of(array.T if n_rows is None else array), count, position
    return array if array.size else empty(), count, position


@builtin()
def sscanf(text: Value, template: Value, size: Value = math.inf) -> tuple[Value, ...]:
    if as_array(text).dtype.kind != "U":
        raise MatlabError("the first argument must be text.")
    text = row_text(as_array(text))
    values, count, position = scanned(text, template, size)
    has_failed = text[position:].strip() and as_array(values).size < extent(size)[1]
    return values, count, "Matching failure in format." if has_failed else "", position + 1
