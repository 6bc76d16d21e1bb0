"""``disp``, and what a statement without a semicolon prints, in MATLAB's layout."""

import math
import sys

import numpy as np

from prpy.core.dataset import Dataset
from prpy.matlab.builtins.run_state import run_state
from prpy.matlab.builtins.text.characters import char, rows_of
from prpy.matlab.builtins.text.formatting import formatted, number_name
from prpy.matlab.builtins.text.prtools_display import summary
from prpy.matlab.runtime.calls import Function, builtin
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import (
    OBJECTS,
    String,
    Struct,
    Value,
    as_array,
    as_text,
    as_value,
    class_of,
    is_cell,
    is_char,
    is_handle,
    is_struct,
    shape_of,
)

_MAX_ROW = 10  # numbers that a cell or a field shows in full
# The conversion and the width of a column, in the formats that treat each number on its own.
_FORMATS = {
    "shortg": ("%.5g", 13),
    "longg": ("%.15g", 26),
    "shorte": ("%.4e", 13),
    "longe": ("%.15e", 26),
    "bank": ("%.2f", 14),
}


@builtin("format")
def format_(*words: Value) -> None:
    state, name = run_state(), "".join(as_text(word, "the format") for word in words).lower()
    if name in ("", "default"):
        state.number_format, state.is_compact = "short", False
    elif name in ("compact", "loose"):
        state.is_compact = name == "compact"
    elif name in ("short", "long", *_FORMATS):
        state.number_format = name
    else:
        raise UnsupportedError(f"{' '.join(words)} is not supported. Use short or long.")


def _size(value: Value) -> str:
    return "x".join(map(str, shape_of(value)))


def _gap() -> list[str]:
    return [] if run_state().is_compact else [""]


def _number_format(x: np.ndarray) -> tuple[str, int, int]:
    """The conversion, the width of a column and the power of ten that all numbers share."""
    if x.dtype.kind == "b":
        return "%d", 4, 0
    if x.dtype.kind in "iu":
        return "%d", max(len(str(x.min())), len(str(x.max()))) + 3, 0
    finite = np.stack([x.real, x.imag])[:, np.isfinite(x)]
    largest = float(np.abs(finite).max(initial=0))
    if x.dtype.kind == "f" and largest < 1e9 and not np.any(finite % 1):
        return "%d", 6 if largest < 1000 else 12, 0
    if (name := run_state().number_format) in _FORMATS:
        return *_FORMATS[name], 0
    is_long = name == "long"
    decimals = 4 if not is_long else 7 if class_of(x) == "single" else 15
    width = decimals + (5 if is_long else 6)
    if not largest or 0.001 <= largest < (100 if is_long else 1000):
        return f"%.{decimals}f", width, 0
    if x.size == 1:
        return f"%.{decimals}e", decimals + (11 if is_long else 9), 0
    return f"%.{decimals}f", width, max(math.floor(math.log10(largest)) + (largest < 1), -307)


def _spelled(number: complex, conversion: str) -> str:
    if isinstance(number, complex):
        sign = "-" if number.imag < 0 else "+"
        return formatted(f"{conversion} {sign} {conversion}i", [number.real, abs(number.imag)])
    if not math.isfinite(number):
        return number_name(number)
    return conversion % number if number else "0"


def _number_lines(x: np.ndarray) -> list[str]:
    conversion, width, power = _number_format(x)
    width *= 2 if x.dtype.kind == "c" else 1
    rows = (x / np.float64(10) ** power if power else x).tolist()
    lines = ["".join(_spelled(number, conversion).rjust(width) for number in row) for row in rows]
    return [f"   1.0e{power:+03} *", *_gap(), *lines] if power else lines


def _handle_text(function: Function) -> str:
    """The text of an anonymous function is not kept."""
    return "@(...) ..." if function.__name__ == "<lambda>" else f"@{char(function)}"


def _brief(value: Value, *, in_cell: bool) -> str:
    """A value on one line, as a cell or a struct shows what it holds."""
    value = as_value(value)
    if isinstance(value, str):
        return f'["{value}"]' if isinstance(value, String) else f"'{value}'"
    if is_handle(value):
        return _handle_text(value)
    kind, shape = class_of(value), shape_of(value)
    is_row = len(shape) == 2 and shape[0] == 1 and 0 < shape[1] <= _MAX_ROW
    if is_row and isinstance(value, np.ndarray | np.generic | int | float | complex):
        numbers = list(as_array(value).flat)
        if kind not in ("cell", "struct"):
            text = " ".join(_number_lines(as_array(number))[0].strip() for number in numbers)
            return f"[{text}]" if in_cell or len(numbers) > 1 else text
    if in_cell:
        return f"{_size(value)} {kind}"
    if kind == "cell":
        return f"{{{_size(value)} cell}}"
    return "[]" if shape == (0, 0) and kind == "double" else f"[{_size(value)} {kind}]"


def _cell_lines(cell: np.ndarray) -> list[str]:
    rows = [[_brief(item, in_cell=True) for item in row] for row in cell]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int) -> str:
        return f"[{text[1:].rjust(width - 1)}" if text[0] == "[" else text.ljust(width)

    return ["".join(f"    {{{one}}}" for one in map(padded, row, widths)) for row in rows]


def _lines(value: Value, name: str = "") -> list[str]:
    """What ``disp`` prints. With a name, text is quoted."""
    if isinstance(value, Dataset) and not value.is_lazy:
        return _lines(as_value(value.data))
    if isinstance(value, OBJECTS):
        return [summary(value)]
    if isinstance(value, Struct):
        width = max(map(len, vars(value)), default=0) + 4
        fields = vars(value).items()
        return [f"{key:>{width}}: {_brief(item, in_cell=False)}" for key, item in fields]
    if isinstance(value, str):
        quote = '"' if isinstance(value, String) else "'"
        return [f"    {quote}{value}{quote}"] if name else [value] if value else []
    if not isinstance(value, np.ndarray | np.generic | int | float | complex):
        return [f"    {_handle_text(value) if is_handle(value) else value}"]
    x = as_array(value)
    if is_struct(x):
        names = [f"    {field}" for field in x.dtype.names or ()]
        return [f"  {_size(x)} struct array with fields:", *_gap(), *names]
    if not x.size:
        return []
    if x.ndim > 2:
        lines = []
        for backwards in np.ndindex(x.shape[:1:-1]):
            place = ",".join(str(index + 1) for index in backwards[::-1])
            page = _lines(x[:, :, *backwards[::-1]], name)
            lines += [*_gap(), f"{name}(:,:,{place}) =", *_gap(), *page, *_gap()]
        return lines
    if is_char(x):
        return [line for row in rows_of(x) for line in _lines(row, name)]
    return _cell_lines(x) if is_cell(x) else _number_lines(x)


def _heading(value: Value) -> str:
    """The line above the contents, which doubles and rows of text lack."""
    kind, shape = class_of(value), shape_of(value)
    if isinstance(value, Struct):
        return "struct with fields:" if vars(value) else "struct with no fields."
    if is_handle(value):
        return "function_handle with value:"
    noun = "row vector" if shape[0] == 1 else "column vector" if shape[1] == 1 else "matrix"
    noun = "array" if kind in ("logical", "char", "cell") or len(shape) > 2 else noun
    if kind == "struct":
        return ""
    if 0 in shape:
        is_plain = shape == (0, 0) and kind == "double"
        return "   []" if is_plain else f"{_size(value)} empty {kind} {noun}"
    if kind == "double" or isinstance(value, str):
        return ""
    return kind if shape == (1, 1) and kind != "cell" else f"{_size(value)} {kind} {noun}"


def _print(lines: list[str]) -> None:
    sys.stdout.write("".join(f"{line}\n" for line in lines))


@builtin()
def disp(value: Value) -> None:
    _print(_lines(value) + (_gap() if isinstance(value, Struct) else []))


@builtin(raw=True)
def display(value: Value, name: str = "", *, nargout: int = 0) -> None:
    """Print a value under its name. PRTools' objects describe themselves, without one."""
    value = as_value(value)
    if isinstance(value, OBJECTS):
        _print([summary(value)])
    elif value is not None and not name:
        disp(value)
    elif value is not None:
        heading = _heading(value)
        lines = [] if is_char(value) and 0 in shape_of(value) else _lines(value, name)
        if len(shape_of(value)) > 2 and lines and not heading:
            _print(lines)
            return
        blocks = [[f"{name} ="], [f"  {heading}"] if heading else [], lines]
        _print(_gap() + [line for block in blocks if block for line in block + _gap()])
