"""NumPy's elementwise functions on mappings, such as ``np.multiply(w, v)`` for MATLAB's ``w.*v``.

NumPy computes ``x * w`` as ``np.multiply(x, w)`` for any ``w`` that takes part in ufuncs, so that
product has to apply the mapping.
"""

import dis
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from prpy.core.errors import UsageError

UFUNCS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "&": np.logical_and,
    "|": np.logical_or,
    "^": np.logical_xor,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
_SYMBOLS = {ufunc: symbol for symbol, ufunc in UFUNCS.items()} | {
    np.bitwise_and: "&",  # as in x & w
    np.bitwise_or: "|",
    np.bitwise_xor: "^",
}


def _runs(caller: FrameType, instruction: str) -> bool:
    return dis.opname[caller.f_code.co_code[caller.f_lasti]] == instruction


def _applied(x: np.ndarray | np.generic, w: Any, caller: FrameType) -> Any:
    could_be_factors = x.shape[:-1] in ((), (1,)) and w.size_out in (0, x.size)
    if could_be_factors and not _runs(caller, "BINARY_OP"):
        raise UsageError(
            "a vector before a mapping could be one object, or a factor for each output. "
            "Write w(x) to apply the mapping, or np.multiply(w, v) to scale its outputs."
        )
    return w.__rmul__(x)


def _on_ufunc(w: Any, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    if method != "__call__" or options:
        return NotImplemented
    if ufunc is np.negative or ufunc is np.logical_not:
        return -w if ufunc is np.negative else ~w
    if (symbol := _SYMBOLS.get(ufunc)) is None:
        raise UsageError(
            f"np.{ufunc.__name__} takes no mapping. Apply it first, np.{ufunc.__name__}(a * w), "
            "or chain the function with mapm."
        )
    left, right = inputs
    if isinstance(left, np.ndarray | np.generic):  # perhaps from one of NumPy's own operators
        caller = sys._getframe(1)
        if symbol == "*" and left.ndim:
            return _applied(left, w, caller)
        if symbol in ("==", "!="):
            return symbol == "!="  # as in `w in [x, y]`
        if symbol[0] in "<>" and _runs(caller, "COMPARE_OP"):
            return float(w)  # which explains the slip
    return w._calculation(left, symbol, right)


class UfuncOverride:
    """``__array_ufunc__``: a function on the class, where NumPy's compiled code looks for it.

    On a mapping it is None, which makes masked arrays, Dask and others leave operators to us.
    """

    def __get__(self, instance: object, owner: object = None) -> Callable[..., Any] | None:
        return _on_ufunc if instance is None else None
