"""The objects' identifiers, which count from 1 in PRTools.

Integers in the field 'ident' are prpy's own numbering, from 0. What a script sets or loads is kept
as doubles, and so is told apart from that.
"""

import numpy as np

from prpy.core.dataset import Dataset
from prpy.data import identifiers
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import indices_to_prpy, labels_to_prpy, to_matlab, to_prpy
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.values import Struct, Value, as_array, empty, is_cell, is_char


def _shifted(a: Dataset, by: float) -> Dataset:
    return a.with_ident(a.ident + by, "ident") if a.ident.dtype.kind == "i" else a


def with_matlab_idents(a: Dataset) -> Dataset:
    """With the identifiers that a script sees, also for saving it."""
    return _shifted(a, 1.0)


def as_loaded(a: Dataset) -> Dataset:
    """A dataset from a MAT file, whose identifiers are PRTools' already."""
    return _shifted(a, 0.0)


@builtin()
def getident(a: Value, *more: Value) -> Value:
    a = with_matlab_idents(a)
    field = more[0] if more and isinstance(more[0], str) else "ident"
    if field not in ("", "string", *a.idents):
        return empty()  # by which scripts see that there is no such field
    if more and not isinstance(more[0], str):
        more = (field, *more[-1:])
    if field == "string" and a.ident.dtype.kind == "f":
        words = np.array([f"{one:.0f}" for one in a.ident])
        a = a.with_ident(np.strings.rjust(words, words.itemsize // 4), "string")
    return called("getident", a, *more)


@builtin()
def setident(a: Value, ident: Value = None, field: Value = "ident", rows: Value = None) -> Dataset:
    if not isinstance(field, str):
        field, rows = "ident", field if np.size(field) else rows
    if ident is None:
        return a
    if isinstance(ident, Struct):
        for name, values in vars(ident).items():
            a = setident(a, values, name, rows)
        return a
    if is_char(ident):
        values = labels_to_prpy(ident)
    else:
        values = as_array(ident)
        values = values.ravel() if values.shape[1] == 1 or is_cell(values) else values
    chosen = None if rows is None else indices_to_prpy(to_prpy(rows))
    return identifiers.setident(with_matlab_idents(a), values, field, chosen)


@builtin()
def findident(a: Value, ident: Value, field: Value = "ident") -> Value:
    return to_matlab(identifiers.findident(with_matlab_idents(a), to_prpy(ident), field) + 1)
