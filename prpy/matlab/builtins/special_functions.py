"""The gamma, beta and error functions, and combinatorics."""

import itertools
import math
from typing import Any

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    as_elements,
    choice,
    common_floats,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Value, as_int, as_numbers, cast

_FACTORIALS = np.array([*map(float, map(math.factorial, range(171))), math.inf])


def _special(name: str, *values: Value) -> np.ndarray:
    from scipy import special

    arrays, dtype = common_floats(*values)
    if any(map(np.iscomplexobj, arrays)):
        raise MatlabError("the arguments must be real.")
    return getattr(special, name)(*arrays).astype(dtype)


def _declare(name: str, count: int) -> None:
    @builtin(name)
    def function(*args: Value) -> Value:
        if len(args) != count:
            raise UnsupportedError(f"takes {count} arguments here, not {len(args)}.")
        return _special(name, *args)


for _name in ("erf", "erfc", "erfcx", "erfinv", "erfcinv", "psi"):
    _declare(_name, 1)
_declare("beta", 2)
_declare("betaln", 2)


@builtin()
def gamma(x: Value) -> Value:
    result, numbers = _special("gamma", x), as_numbers(x)
    return np.where((numbers < 0) & (numbers == np.floor(numbers)), np.inf, result)


@builtin()
def gammaln(x: Value) -> Value:
    if (as_numbers(x).real < 0).any():
        raise MatlabError("the argument must not be negative.")
    return _special("gammaln", x)


def _is_upper(tail: Value) -> bool:
    return choice(tail, "lower", "upper") == "upper"


@builtin()
def gammainc(x: Value, a: Value, tail: Value = "lower") -> Value:
    if (as_numbers(x).real < 0).any():
        raise UnsupportedError("takes no negative x.")
    result = _special("gammaincc" if _is_upper(tail) else "gammainc", a, x)
    return np.where(as_numbers(a) == 0, not _is_upper(tail), result)


@builtin()
def betainc(x: Value, a: Value, b: Value, tail: Value = "lower") -> Value:
    if (np.abs(as_numbers(x) - 0.5) > 0.5).any():
        raise MatlabError("x must be from 0 to 1.")
    return _special("betaincc" if _is_upper(tail) else "betainc", a, b, x)


def _counts(value: Value) -> np.ndarray:
    n = as_numbers(value)
    if not ((n >= 0) & (n == np.floor(n))).all():
        raise MatlabError("needs whole numbers that are not negative.")
    return n


@builtin()
def factorial(x: Value) -> Value:
    n = _counts(x)
    return cast(_FACTORIALS[np.minimum(n * 1.0, 171).astype(int)], n.dtype)


def _rows_of(array: np.ndarray, places: Any, count: int, width: int) -> np.ndarray:
    shape = check_size((count, width), 16)
    flat = np.fromiter(itertools.chain.from_iterable(places), np.intp, count * width)
    return array.ravel("F")[flat.reshape(shape)]


@builtin()
def nchoosek(x: Value, count: Value) -> Value:
    array, k = as_elements(x), as_int(_counts(count), "k")
    if array.size != 1 or array.dtype.kind not in "iuf":
        places = itertools.combinations(range(array.size), k)
        return _rows_of(array, places, math.comb(array.size, k), k)
    if k > (n := as_int(_counts(x), "n")):
        raise MatlabError(f"cannot choose {k} of {n}.")
    exact = math.comb(n, k) if min(k, n - k) < 1024 else math.inf
    return cast(np.array([[float(exact) if exact < 1.79e308 else math.inf]]), array.dtype)


@builtin()
def perms(x: Value) -> Value:
    array = as_elements(x)
    places = itertools.permutations(reversed(range(array.size)))
    return _rows_of(array, places, math.factorial(min(array.size, 20)), array.size)
