"""Elementwise mathematics."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.matlab.builtins.casting import common_dtype
from prpy.matlab.builtins.numeric_arguments import aligned, as_floats, choice, shortcut
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import SCALARS, Value, as_int, as_numbers, cast

Formula = Callable[..., Any]
_PLAIN = frozenset({float, int, np.float64})
_NOT_FOR_INTEGERS = ("atan2", "atan2d", "hypot", "nthroot")


def _declare(name: str, formula: Formula, scalar: Formula | None = None) -> None:
    """A function of one array. ``scalar`` is its quick twin, which may raise for the odd cases."""

    @builtin(name)
    def function(x: Value) -> Value:
        return formula(x)

    if scalar:
        shortcut(name, lambda x: scalar(float(x)) if type(x) in _PLAIN else None)


def _analytic(ufunc: Formula, low: float = -math.inf, high: float = math.inf) -> Formula:
    """A function whose values are complex outside these limits."""

    def formula(value: Value) -> Value:
        x = as_floats(value)
        result = ufunc(x)
        if x.dtype.kind == "c" or (low, high) == (-math.inf, math.inf):
            return result
        if not (outside := (x < low) | (x > high)).any():
            return result
        z = x + 0j
        if ufunc in (np.arcsin, np.arccos):  # MATLAB takes the lower side of the cut beyond 1
            z = np.where(x > 1, z.conj(), z)
        return np.where(outside, ufunc(z), result)

    return formula


for _name in ("exp", "expm1", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh"):
    _declare(_name, _analytic(getattr(np, _name)), getattr(math, _name))
_DOMAINS = {"sqrt": (0,), "log": (0,), "log10": (0,), "log1p": (-1,), "acosh": (1,)}
for _name, _domain in (_DOMAINS | dict.fromkeys(("asin", "acos", "atanh"), (-1, 1))).items():
    _declare(_name, _analytic(getattr(np, _name), *_domain), getattr(math, _name))


@builtin()
def log2(x: Value, *, nargout: int = 1) -> Value:
    if nargout <= 1:
        return _analytic(np.log2, 0)(x)
    fraction, exponent = np.frexp(as_floats(x).real)
    return fraction, exponent.astype(fraction.dtype)


def _sind(degrees: np.ndarray) -> np.ndarray:
    """Exact at the multiples of 90 degrees, unlike the sine of the radians."""
    if degrees.dtype.kind == "c":
        return np.sin(degrees * (math.pi / 180))
    return np.where(degrees % 180 == 0, 0, np.sin(np.radians(degrees % 360)))


_OF_FLOATS: dict[str, Formula] = {
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "cot": lambda x: 1 / np.tan(x),
    "sind": _sind,
    "cosd": lambda x: _sind(x + 90),
    "tand": lambda x: _sind(x) / _sind(x + 90),
    "asind": lambda x: _analytic(np.arcsin, -1, 1)(x) * (180 / math.pi),
    "acosd": lambda x: _analytic(np.arccos, -1, 1)(x) * (180 / math.pi),
    "atand": lambda x: np.degrees(np.arctan(x)),
    "deg2rad": np.radians,
    "rad2deg": np.degrees,
    "angle": np.angle,
    "pow2": np.exp2,
    "nextpow2": lambda x: np.where(x == 0, 0, np.ceil(np.log2(np.abs(x)))),
}
for _name, _formula in _OF_FLOATS.items():
    _declare(_name, _analytic(_formula))


def _of_numbers(formula: Formula) -> Formula:
    return lambda x: formula(as_numbers(x))


def _absolute(x: np.ndarray) -> np.ndarray:
    return cast(np.abs(x * 1.0), x.dtype) if x.dtype.kind == "i" else np.abs(x)


def _round_half_away(x: np.ndarray) -> np.ndarray:
    fraction, whole = np.modf(x)
    return whole + np.trunc(2 * fraction)


def _rounding(rule: Formula) -> Formula:
    def formula(value: Value) -> np.ndarray:
        x = as_numbers(value)
        if x.dtype.kind == "c":
            return rule(x.real) + 1j * rule(x.imag)
        return rule(x) if x.dtype.kind == "f" else x

    return formula


_declare("abs", _of_numbers(_absolute), abs)
_declare("sign", _of_numbers(np.sign), lambda x: float((x > 0) - (x < 0)) if x == x else x)
_declare("real", _of_numbers(np.real), float)
_declare("imag", _of_numbers(np.imag))
_declare("conj", _of_numbers(np.conj))
_declare("isnan", _of_numbers(np.isnan), math.isnan)
_declare("isinf", _of_numbers(np.isinf), math.isinf)
_declare("isfinite", _of_numbers(np.isfinite), math.isfinite)
_declare("finite", _of_numbers(np.isfinite))
_declare("floor", _rounding(np.floor), lambda x: float(math.floor(x)))
_declare("ceil", _rounding(np.ceil), lambda x: float(math.ceil(x)))
_declare("fix", _rounding(np.trunc), lambda x: float(math.trunc(x)))


@builtin()
def round_(x: Value, digits: Value = None, kind: Value = "decimals") -> Value:
    rounded = _rounding(_round_half_away)
    if digits is None:
        return rounded(x)
    x = as_floats(x)
    places = np.full(x.shape, as_int(digits, "the number of digits"), x.real.dtype)
    if choice(kind, "decimals", "significant") == "significant":
        places -= np.floor(np.log10(np.abs(x))) + 1
    scale = 10 ** np.abs(places)
    result = np.where(places < 0, rounded(x / scale) * scale, rounded(x * scale) / scale)
    return np.where(np.isfinite(result), result, x)


def _round_scalar(x: Value) -> float | None:
    if type(x) not in _PLAIN:
        return None
    fraction, whole = math.modf(x)
    return whole + math.trunc(2 * fraction)


shortcut("round", _round_scalar)


def _declare_binary(name: str, formula: Formula) -> None:
    """A function of two real arrays, computed in doubles and given in their common class."""

    @builtin(name)
    def function(first: Value, second: Value) -> Value:
        a, b = aligned(as_numbers(first), as_numbers(second))
        if "c" in (a.dtype.kind, b.dtype.kind):
            raise MatlabError("the arguments must be real.")
        dtype = common_dtype(a, b)
        if name in _NOT_FOR_INTEGERS:
            a, b = as_floats(a), as_floats(b)
        working = dtype if dtype.kind == "f" else float
        return cast(formula(a.astype(working), b.astype(working)), dtype)


def _remainder(ufunc: Formula, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """With a fractional divisor, a quotient within rounding of a whole number leaves nothing."""
    result = ufunc(x, y)
    if not (fractional := y != np.floor(y)).any():
        return result
    quotient = x / y
    is_whole = np.abs(quotient - np.rint(quotient)) <= np.finfo(x.dtype).eps * np.abs(quotient)
    return np.where(fractional & is_whole, 0, result)


def _nthroot(x: np.ndarray, n: np.ndarray) -> np.ndarray:
    if ((x < 0) & (n % 2 != 1)).any():
        raise MatlabError("a negative number has only odd roots.")
    root = np.sign(x) * np.abs(x) ** (1 / n)
    return np.where(np.rint(root) ** n == x, np.rint(root), root)


def _of_whole_numbers(ufunc: Formula, lowest: float = -math.inf) -> Formula:
    def formula(*arrays: np.ndarray) -> np.ndarray:
        if any(((x % 1 != 0) | (x < lowest) | (np.abs(x) > 2**53)).any() for x in arrays):
            sign = "" if lowest < 0 else " and not negative"
            raise MatlabError(f"the arguments must be whole numbers, up to flintmax{sign}.")
        return ufunc(*(x.astype(np.int64) for x in arrays)).astype(float)

    return formula


_BINARY: dict[str, Formula] = {
    "mod": lambda x, y: np.where(y == 0, x, _remainder(np.mod, x, y)),
    "rem": lambda x, y: _remainder(np.fmod, x, y),
    "atan2": np.arctan2,
    "atan2d": lambda y, x: np.degrees(np.arctan2(y, x)),
    "hypot": np.hypot,
    "nthroot": _nthroot,
    "gcd": _of_whole_numbers(np.gcd),
    "lcm": _of_whole_numbers(lambda a, b: a / np.maximum(np.gcd(a, b), 1) * b, 0),
    "bitand": _of_whole_numbers(np.bitwise_and, 0),
    "bitor": _of_whole_numbers(np.bitwise_or, 0),
    "bitxor": _of_whole_numbers(np.bitwise_xor, 0),
}
for _name, _formula in _BINARY.items():
    _declare_binary(_name, _formula)


def _has_whole_divisor(x: Value, y: Value) -> bool:
    return type(x) in SCALARS and type(y) in SCALARS and y % 1 == 0


shortcut("mod", lambda x, y: x % y if _has_whole_divisor(x, y) else None)
shortcut("rem", lambda x, y: math.fmod(x, y) if _has_whole_divisor(x, y) else None)


@builtin()
def complex_(real: Value, imaginary: Value = 0) -> Value:
    a, b = np.broadcast_arrays(*aligned(as_floats(real), as_floats(imaginary)))
    result = a.astype(np.result_type(common_dtype(a, b), np.complex64))
    result.imag = b
    return result


@builtin()
def cart2pol(first: Value, second: Value) -> tuple[Value, ...]:
    x, y = aligned(as_floats(first), as_floats(second))
    return np.arctan2(y, x), np.hypot(x, y)


@builtin()
def pol2cart(angle: Value, radius: Value) -> tuple[Value, ...]:
    theta, rho = aligned(as_floats(angle), as_floats(radius))
    return rho * np.cos(theta), rho * np.sin(theta)
