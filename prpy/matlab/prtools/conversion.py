"""Between MATLAB's values and prpy's: arguments on the way in, and results on the way out."""

from collections.abc import Callable
from dataclasses import fields
from types import FunctionType
from typing import Any

import numpy as np

from prpy.core.arrays import are_whole, is_skipped
from prpy.core.clustering import Clustering
from prpy.evaluate.confusion_matrix import Confusion
from prpy.evaluate.results import Curve, ErrorTable
from prpy.matlab.runtime.calls import call
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import (
    Struct,
    Value,
    as_array,
    as_cell,
    as_value,
    copy,
    empty,
    is_handle,
    row_text,
)
from prpy.oneclass.curves import OperatingCurve
from prpy.regress.pls_mapping import FeatureResults, PLSResults, TargetResults


def to_prpy(value: Value) -> Any:
    """An argument as prpy takes it. Matrices keep their shape, and indices are not shifted.

    ``[]`` becomes the empty list, a whole number an int, a char matrix an array of names, a cell a
    list or a list of rows, and a struct a dict, or the curve that it stands for.
    """
    if value is None:
        raise MatlabError("got a variable or an argument that has no value.")
    value = as_value(value)
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Struct):
        return _from_struct(value)
    if isinstance(value, np.ndarray):
        return _from_array(value)
    return _from_handle(value) if is_handle(value) else value


def _from_array(array: np.ndarray) -> Any:
    if not array.size:
        return []
    if array.dtype.kind == "U":
        return labels_to_prpy(array)
    if array.dtype.kind not in "OV":
        return array
    if array.ndim == 2 and min(array.shape) > 1:
        return [_from_array(row[None]) for row in array]
    return [to_prpy(copy(item)) for item in array.ravel("F")]


def _from_handle(handle: Callable[..., Any]) -> Callable[..., Any]:
    def function(*args: Any) -> Any:
        result = as_value(call(handle, *(to_matlab(one, row=True) for one in args)))
        return as_array(result) if isinstance(result, int | float | np.generic) else result

    function.__name__ = getattr(handle, "__name__", "function")
    vars(function)["handle"] = handle
    return function


def _from_struct(struct: Struct) -> Any:
    given = vars(struct)
    if "error" in given or "err" in given:
        return curve_to_prpy(struct)
    if "bit_generator" in given:  # a state from randreset, with numbers that no double holds
        return {n: dict(vars(v)) if isinstance(v, Struct) else v for n, v in given.items()}
    return {name: to_prpy(copy(content)) for name, content in given.items()}


def curve_to_prpy(struct: Struct) -> Curve | OperatingCurve:
    """The curve in a struct as from ``cleval`` or ``dd_roc``, whatever a script changed in it."""
    given = {name: content for name, content in vars(struct).items() if np.size(content)}
    if "error" not in given:
        thr, op, sizes = (
            as_array(given[name]).ravel() if name in given else None for name in ("thr", "op", "N")
        )
        return OperatingCurve(given.get("type", "roc"), as_array(given["err"]), thr, op, sizes)  # type: ignore[arg-type]
    known = {one.name: given[one.name] for one in fields(Curve) if one.name in given}
    for name in known.keys() & {"error", "xvalues", "std", "apperror", "appstd"}:
        known[name] = as_array(known[name])
    if "names" in known:
        known["names"] = labels_to_prpy(known["names"]).tolist()
    return Curve(**known | {"n": to_prpy(known.get("n", 1))})


def labels_to_prpy(labels: Value) -> np.ndarray:
    """A vector of names, from numbers, a text, a char matrix or a cell of texts."""
    labels = as_value(labels)
    if isinstance(labels, str):
        return np.strings.rstrip([labels], " ")
    array = as_array(labels)
    if array.dtype.kind == "U":
        width = array.shape[1]
        rows = np.ascontiguousarray(array).view(f"U{width}") if width else np.full(len(array), "")
        return np.strings.rstrip(rows.ravel(), "\0 ")
    if array.dtype.kind == "O":
        return np.array([row_text(as_array(item)).rstrip(" ") for item in array.ravel("F")], str)
    array = array.ravel("F")
    return array.astype(np.int64) if are_whole(array) else array


def labels_to_matlab(names: np.ndarray) -> Value:
    """Names as a column of numbers, or as a char matrix with a row to each."""
    names = np.asarray(names)
    if not names.size:
        return empty()
    if names.dtype.kind != "U":
        return as_value(names.astype(float).reshape(-1, 1))
    width = names.itemsize // 4  # that of the whole list that they came from, as in PRTools
    padded = np.strings.ljust(names.ravel(), width).astype(f"U{width}")
    return as_value(padded.view("U1").reshape(-1, width))


def indices_to_prpy(indices: Any) -> Any:
    """Indices from 0, for a value from ``to_prpy``. Masks and names stay as they are."""
    if isinstance(indices, list):
        return [indices_to_prpy(part) for part in indices]
    if not _is_numeric(indices):
        return indices
    array = np.asarray(indices)
    if not are_whole(array) or array.min() < 1:
        raise MatlabError("indices must be whole numbers of at least 1, or logical values.")
    return array.astype(np.int64) - 1 if array.ndim else int(array) - 1


def indices_to_matlab(indices: Any) -> Any:
    """Indices from 1, for ``to_matlab``."""
    if isinstance(indices, list | tuple):
        return [indices_to_matlab(part) for part in indices]
    if isinstance(indices, np.ndarray) and indices.dtype == object:
        return np.frompyfunc(indices_to_matlab, 1, 1)(indices)
    return indices + 1 if _is_numeric(indices) else indices


def _is_numeric(value: Any) -> bool:
    is_array = isinstance(value, int | float | np.number | np.ndarray)
    return is_array and np.asarray(value).dtype.kind in "iuf"


def to_matlab(result: Any, *, row: bool = False) -> Value:
    """A result of prpy as MATLAB's value, with memory of its own. A vector is a column or a row."""
    if is_skipped(result):
        return empty()
    if isinstance(result, Clustering):
        return to_matlab(np.asarray(result) + 1)
    if isinstance(result, ErrorTable):
        return to_matlab(np.reshape(result, (len(result.datasets), -1)))
    if isinstance(result, Confusion):
        return to_matlab(result.matrix)
    if isinstance(result, Curve | OperatingCurve):
        return _curve_to_matlab(result)
    if isinstance(result, np.ndarray | np.generic):
        return _array_to_matlab(np.asarray(result), row)
    if hasattr(result, "_fields"):
        return to_matlab(result._asdict(), row=True)
    if isinstance(result, PLSResults | FeatureResults | TargetResults):
        return to_matlab(vars(result), row=True)
    if isinstance(result, dict):
        return Struct(**{name: to_matlab(content, row=row) for name, content in result.items()})
    if isinstance(result, tuple) and all(map(_is_numeric, result)):
        return to_matlab(np.array(result), row=True)  # a size
    if isinstance(result, list | tuple):
        return _list_to_matlab(result, row)
    return vars(result).get("handle", result) if isinstance(result, FunctionType) else result


def _array_to_matlab(array: np.ndarray, row: bool) -> Value:
    if array.dtype.kind == "U":
        return labels_to_matlab(array) if array.ndim else str(array)
    if array.ndim < 2:
        array = array.reshape((1, -1) if row else (-1, 1))
    if array.dtype.kind == "O":
        return as_cell((to_matlab(item, row=row) for item in array.ravel("F")), array.shape)
    return as_value(np.array(array, {"b": bool, "c": complex}.get(array.dtype.kind, float)))


def _list_to_matlab(items: list[Any] | tuple[Any, ...], row: bool) -> Value:
    """A row of cells, or for lists of one length a row to each."""
    if items and all(type(item) is list and len(item) == len(items[0]) > 0 for item in items):
        by_column = (item for column in zip(*items, strict=True) for item in column)
        return as_cell((to_matlab(item, row=row) for item in by_column), (len(items), -1))
    return as_cell(to_matlab(item, row=row) for item in items)


def _curve_to_matlab(curve: Curve | OperatingCurve) -> Struct:
    if isinstance(curve, OperatingCurve):
        struct = to_matlab({"type": curve.type, "op": curve.op, "N": curve.N}, row=True)
        for name in ("err", "thr", "thresholds", "thrcoords"):
            setattr(struct, name, to_matlab(getattr(curve, name)))
        return struct
    given = {one.name: getattr(curve, one.name) for one in fields(Curve)}
    given["names"] = np.array(curve.names) if any(curve.names) else []
    given["title"] = curve.title or None
    return to_matlab({name: one for name, one in given.items() if one is not None}, row=True)
