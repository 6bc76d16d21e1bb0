"""MATLAB's colours, line specifications and TeX, in Matplotlib's terms."""

import re
import unicodedata
from typing import Any

import numpy as np

from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_array, as_numbers, is_cell, is_char, row_text
from prpy.plot.style import escaped

_NAMES = ("black", "blue", "green", "cyan", "red", "magenta", "yellow", "white")
_COLOURS = {name: (n >> 2 & 1, n >> 1 & 1, n & 1) for n, name in enumerate(_NAMES)}
_COLOURS |= dict(zip("kbgcrmyw", list(_COLOURS.values()), strict=True))
COLOUR_ORDER = np.array(
    [
        [0, 0.447, 0.741],
        [0.85, 0.325, 0.098],
        [0.929, 0.694, 0.125],
        [0.494, 0.184, 0.556],
        [0.466, 0.674, 0.188],
        [0.301, 0.745, 0.933],
        [0.635, 0.078, 0.184],
    ]
)
MARKERS: dict[str, Any] = {one: one for one in "+o.x_|s^v><"} | {
    "*": (8, 2, 0),
    "d": "D",
    "p": "*",
    "h": (6, 1, 0),
    "none": "none",
    "square": "s",
    "diamond": "D",
    "pentagram": "*",
    "hexagram": (6, 1, 0),
}
_SPEC = re.compile(
    rf"(?P<linestyle>--|-\.|-|:)|(?P<color>{'|'.join(_NAMES)}|[kbgcrmyw])"
    r"|(?P<marker>square|diamond|pentagram|hexagram|[+o*.x_|sd^v><ph])| "
)

_SYMBOLS = dict(
    zip(
        "pm times cdot div leq geq neq approx sim infty circ in partial nabla surd int "  # noqa: SIM905
        "rightarrow leftarrow uparrow downarrow ldots propto equiv".split(),
        "±\N{MULTIPLICATION SIGN}·÷≤≥≠≈~∞°∈∂∇√∫→←↑↓…∝≡",
        strict=True,
    )
)
_TEX = re.compile(
    r"\\(?P<literal>[_^{}\\])|\\(?:bf|it|rm|sl|(?:fontsize|fontname|color)(?:\[\w*\])?\{[^}]*\}) ?"
    r"|(?P<script>[_^])(?:\{(?P<group>[^{}]*)\}|(?P<single>[^\s\\]))|[{}]"
)


def colour(value: Value) -> Any:
    """A colour from its name or its RGB values."""
    if isinstance(value, str):
        name = value.strip().lower()
        if name == "none" or re.fullmatch("#([0-9a-f]{3}){1,2}", name):
            return name
        if name in _COLOURS:
            return _COLOURS[name]
    else:
        rgb = as_numbers(value).ravel() / (255 if as_array(value).dtype == np.uint8 else 1)
        if len(rgb) in (3, 4) and ((rgb >= 0) & (rgb <= 1)).all():
            return tuple(rgb.tolist())
    raise MatlabError("a colour must be a name such as 'r', or three numbers from 0 to 1.")


def line_spec(text: Value) -> dict[str, Value] | None:
    """The properties that a text such as 'r--o' stands for, or None if it is no such text."""
    if not isinstance(text, str):
        return None
    parts = list(_SPEC.finditer(text.lower()))
    named = [(part.lastgroup, part[0]) for part in parts if part.lastgroup]
    spec = dict(named)
    if sum(len(part[0]) for part in parts) < len(text) or len(spec) < len(named):
        return None
    return {"linestyle": "none"} | spec if "marker" in spec else spec


def texts_in(value: Value) -> list[str]:
    """The rows of a char matrix, the texts in a cell, or numbers as text."""
    if isinstance(value, str):
        return [str(value)]
    if is_cell(value):
        return [text for one in value.ravel("F") for text in texts_in(one) or [""]]
    if is_char(value):
        return [row_text(row).rstrip() for row in value]
    return [f"{number:g}" for number in as_numbers(value).ravel("F")]


def _symbol(match: re.Match[str]) -> str:
    name = match[1]
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBDA', 'MDA')}")
    except KeyError:
        return _SYMBOLS.get(name, match[0])


def _markup(match: re.Match[str]) -> str:
    if not match["script"]:
        return match["literal"] or ""
    text = match["single"] or match["group"]
    if not re.fullmatch(r"[-+=*/,.() A-Za-z0-9\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9]+", text):
        return match[0]
    return "$" + match["script"] + r"{\mathdefault{" + text.replace(" ", r"\ ") + "}}$"


def _is_mathtext(text: str) -> bool:
    from matplotlib.mathtext import MathTextParser

    try:
        MathTextParser("path").parse(text)
    except (ValueError, RecursionError):
        return False
    return True


def mathtext(text: str, interpreter: str = "tex") -> str:
    """A label that Matplotlib can draw. What it cannot typeset is shown as it was written."""
    if "\n" in text:
        return "\n".join(mathtext(line, interpreter) for line in text.split("\n"))
    if interpreter == "latex" and _is_mathtext(inline := text.replace("$$", "$")):
        return inline
    if interpreter != "tex":
        return escaped(text)
    text = re.sub(r"\\([A-Za-z]+)", _symbol, text)
    typeset = _TEX.sub(_markup, escaped(text))
    # A dollar or a backslash of the text's own could pair up with those that were added.
    return escaped(text) if "$" in text or "\\$" in typeset else typeset
