"""Numbers as text, and back."""

import math
import re

import numpy as np

from prpy.matlab.builtins.text.characters import (
    WHITESPACE,
    char_matrix,
    one_string,
    rows_of,
    trimmed_text,
)
from prpy.matlab.builtins.text.formatting import formatted
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    String,
    Value,
    as_array,
    as_int,
    as_numbers,
    as_value,
    class_of,
    is_cell,
    is_char,
    shape_of,
)

UNSIGNED = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|(?i:inf|nan))"
NUMBER = rf"[-+]?{UNSIGNED}"
_COMPLEX = re.compile(
    rf"(?:(?P<real>{NUMBER})(?=[-+]|$))?(?:(?P<sign>[-+]?)(?P<imaginary>{UNSIGNED})?\*?[ij])?"
)
_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_FLINTMAX = 2**53


def parse_number(text: str) -> float:
    """Text that matches ``NUMBER``, which may have Fortran's exponent."""
    return float(text.lower().replace("d", "e"))


def _leading_digits(x: np.ndarray) -> int:
    """The number of digits before the point in the largest finite number."""
    largest = np.abs(x[np.isfinite(x)].astype(complex)).max(initial=1)
    return math.floor(math.log10(largest)) + 1


def _by_rows(template: str, x: np.ndarray) -> Value:
    rows = [formatted(template, [row]) for row in x.reshape(len(x), -1, order="F")]
    return trimmed_text(char_matrix(rows), WHITESPACE, leading=True)


def _complex_text(number: complex, digits: int) -> str:
    return formatted(f"%.{digits}g%+.{digits}gi", [number.real, number.imag])


@builtin()
def int2str(value: Value) -> Value:
    x = as_numbers(value).real
    if not x.size:
        return ""
    if x.dtype.kind == "f":
        whole = np.trunc(x)
        x = whole + np.sign(x) * (np.abs(x - whole) >= 0.5)
    width = max(_leading_digits(x), 1 if np.isfinite(x).all() else 3) + 2
    return _by_rows(f"%{width}d", x)


@builtin()
def num2str(value: Value, precision: Value = None) -> Value:
    if isinstance(value, str) or is_char(value):
        return str(value) if isinstance(value, str) else value
    if precision is None and type(value) in (int, float) and abs(value) < 1e15 and not value % 1:
        return str(int(value))
    x = as_numbers(value)
    if not x.size:
        return ""
    is_complex = x.dtype.kind == "c"
    if is_complex and (x.size > 1 or isinstance(precision, str)):
        raise UnsupportedError("takes only one complex number at a time, and no format for it.")
    if isinstance(precision, str):
        return _by_rows(precision, x)
    if precision is not None:
        digits = as_int(precision, "the number of digits")
    else:
        finite = x[np.isfinite(x)].real
        is_whole = np.all(finite == np.trunc(finite)) and np.all(np.abs(finite) <= _FLINTMAX)
        if not is_complex and (is_whole or x.dtype.kind in "iu"):
            return int2str(x)
        digits = min(_leading_digits(x), 12) + 4
    return (
        _complex_text(x.item(), digits) if is_complex else _by_rows(f"%{digits + 7}.{digits}g", x)
    )


@builtin()
def string(value: Value) -> Value:
    if isinstance(value, str) or is_char(value):
        return one_string(rows_of(value))
    if isinstance(value, bool):
        return String(str(value).lower())
    if shape_of(value) != (1, 1):
        return one_string([])
    return string(as_value(value.item())) if is_cell(value) else String(num2str(value))


@builtin()
def mat2str(value: Value, *options: Value) -> str:
    if isinstance(value, String):
        return '"' + value.replace('"', '""') + '"'
    x, kind = as_array(value), class_of(value)
    if x.ndim > 2 or x.dtype.kind in "OV":
        raise MatlabError("needs a matrix of numbers, logicals or characters.")
    if any(isinstance(option, str) and option != "class" for option in options):
        raise MatlabError("the only option is 'class'.")
    numbers = [option for option in options if not isinstance(option, str)]
    digits = as_int(numbers[0], "the number of digits") if numbers else 15

    def spelled(number: complex) -> str:
        if kind == "logical":
            return str(number).lower()
        if isinstance(number, complex):
            return _complex_text(number, digits)
        return formatted("%d" if isinstance(number, int) else f"%.{digits}g", [number])

    if kind == "char":
        rows = ["'" + row.replace("'", "''") + "'" for row in rows_of(value)]
        text = rows[0] if len(rows) == 1 else f"[{';'.join(rows)}]"
    elif x.shape == (0, 0) and kind != "logical":
        text = "[]"
    elif not x.size:
        text = f"{'false' if kind == 'logical' else 'zeros'}({x.shape[0]},{x.shape[1]})"
    else:
        text = ";".join(" ".join(map(spelled, row)) for row in x.tolist())
        text = text if x.size == 1 else f"[{text}]"
    return f"{kind}({text})" if len(numbers) < len(options) else text


def _number_in(text: Value) -> complex:
    if not isinstance(text, str):
        if is_char(text) and text.size:
            raise UnsupportedError("reads one row of characters at a time. Give it cellstr(text).")
        return math.nan
    compact = re.sub(r"(?<![eEdD])\s*([-+])\s*", r"\1", text.strip().replace(",", ""))
    if not compact or not (match := _COMPLEX.fullmatch(compact)):
        return math.nan
    real = parse_number(match["real"] or "0")
    if match["sign"] is None:
        return real
    return complex(real, parse_number(match["sign"] + (match["imaginary"] or "1")))


@builtin()
def str2double(text: Value) -> Value:
    if not is_cell(text):
        return _number_in(text)
    return np.array([_number_in(as_value(item)) for item in text.flat]).reshape(text.shape)


@builtin()
def dec2base(value: Value, base: Value, width: Value = 1) -> Value:
    x, radix = as_numbers(value).ravel("F"), _radix(base)
    if np.any(x < 0) or np.any(x % 1):
        raise UnsupportedError("takes only whole numbers from 0 up.")
    rows = [np.base_repr(int(number), radix) for number in x]
    longest = max([as_int(width, "the number of digits"), *map(len, rows)])
    return char_matrix([row.zfill(longest) for row in rows])


def _radix(base: Value) -> int:
    if not 2 <= (radix := as_int(base, "the base")) <= len(_DIGITS):
        raise MatlabError(f"the base must be from 2 to {len(_DIGITS)}.")
    return radix


@builtin()
def base2dec(text: Value, base: Value) -> Value:
    radix, rows = _radix(base), [row.replace(" ", "").upper() for row in rows_of(text)]
    if wrong := [row for row in rows if row.strip(_DIGITS[:radix])]:
        raise MatlabError(f"{wrong[0]!r} is not a number in base {radix}.")
    if rows == [""]:
        return np.zeros((0, 0))
    return np.array([[float(int(row or "0", radix))] for row in rows])


@builtin()
def dec2bin(value: Value, width: Value = 1) -> Value:
    return dec2base(value, 2, width)


@builtin()
def bin2dec(text: Value) -> Value:
    return base2dec(text, 2)
