"""``a(I,J)`` of a dataset: selecting, assigning and deleting."""

from dataclasses import replace
from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.arrays import frozen
from prpy.core.dataset import Dataset
from prpy.core.errors import counted
from prpy.core.labelling import Labelling
from prpy.core.memory import check_memory
from prpy.core.names import side_by_side, with_some_replaced
from prpy.core.values import Index, Values
from prpy.matlab.prtools.habits.identifiers import with_matlab_idents
from prpy.matlab.prtools.objects.edited_values import block, current, written
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.subscripts import is_colon, subscript
from prpy.matlab.runtime.values import Value, as_numbers, as_value, is_cell, is_char

EVERYTHING = slice(None)


def positions(value: Value, count: int, noun: str, *, may_grow: bool = False) -> Index:
    """One subscript as indices from 0, or as a slice for ':' and for a single one."""
    if is_colon(value):
        return EVERYTHING
    one = subscript(value, count)
    if one.last <= count:
        return one.key
    if not may_grow:
        raise MatlabError(
            f"index {one.last} is out of range for {counted(count, noun)}.", "MATLAB:badsubscript"
        )
    return one.positions


def named_columns(value: Value, names: np.ndarray, noun: str) -> Value:
    """The numbers from 1 of the columns with these names; any other subscript as it is."""
    if not (is_cell(value) or is_char(value)) or is_colon(value):
        return value
    known = np.strings.rstrip(names.astype(str), " ")
    found = {name: np.flatnonzero(known == name) for name in ml.cellstr(value).ravel("F")}
    if absent := [name for name, columns in found.items() if not len(columns)]:
        raise MatlabError(f"there is no {noun} called {absent[0]!r}.")
    return np.concatenate(list(found.values())) + 1


def _two(a: Dataset, subscripts: Any, *, may_grow: bool = False) -> tuple[Index, Index]:
    if len(subscripts) != 2:
        raise MatlabError(f"a dataset has objects and features, not {len(subscripts)} subscripts.")
    rows = positions(subscripts[0], len(a), "object", may_grow=may_grow)
    if is_colon(columns := subscripts[1]):
        return rows, EVERYTHING  # without asking a datafile for its size
    if type(columns) is not int:
        columns = named_columns(as_value(columns), a.featlab, "feature")
    return rows, positions(columns, a.shape[1], "feature", may_grow=may_grow)


def select(a: Dataset, *subscripts: Value) -> Value:
    """A dataset for two subscripts. One gives numbers, or picks the objects of a datafile."""
    if len(subscripts) == 1 and not a.is_lazy:
        return ml.index(current(a.values), *subscripts)
    rows, columns = _two(a, (*subscripts, ":") if len(subscripts) == 1 else subscripts)
    b = a[rows, columns]
    if columns is not EVERYTHING and len(b.featsize) > 1:
        b = b.replace(featsize=b.shape[1:])
    return b if rows is EVERYTHING or len(b.objsize) == 1 else b.replace(objsize=(len(b),))


def delete(a: Dataset, subscripts: list[Value]) -> Dataset:
    """``a(I,:) = []`` and ``a(:,J) = []``."""
    rows, columns = _two(a, [*subscripts, ":"] if a.is_lazy and len(subscripts) < 2 else subscripts)
    if columns is EVERYTHING:
        return a[np.delete(np.arange(len(a)), rows)]
    if rows is not EVERYTHING:
        raise MatlabError("only whole objects or whole features can be deleted from a dataset.")
    return a[:, np.delete(np.arange(a.shape[1]), columns)]


def _features(value: Value) -> np.ndarray:
    numbers = as_numbers(value)
    return numbers if numbers.dtype.kind in "fc" else numbers.astype(float)


def assign(a: Dataset, subscripts: list[Value], value: Value) -> Dataset:
    """``a(...) = value``. Whole objects bring their labels, and whole features their names."""
    if a.is_lazy:
        raise MatlabError("a datafile cannot be assigned into. Convert it first: prdataset(a).")
    if is_char(value):
        raise UnsupportedError("text cannot be assigned into a dataset here. See cell2dset.")
    new = _features(value)
    if all(map(is_colon, subscripts)):
        return with_data(a, np.full(a.shape, new.item(), float) if new.size == 1 else value)
    if len(subscripts) == 1:
        return _assign_elements(a, subscripts[0], new)
    if not new.size and any(map(is_colon, subscripts)):
        return delete(a, subscripts)
    rows, columns = _two(a, subscripts, may_grow=True)
    a = _grown(a, rows, columns, new.shape)
    shape = tuple(
        len(range(count)[one]) if isinstance(one, slice) else len(one)
        for one, count in zip((rows, columns), a.shape, strict=True)
    )
    if new.size != 1 and new.shape != shape:
        if 1 not in shape or 1 not in new.shape or new.size != shape[0] * shape[1]:
            raise MatlabError(
                f"cannot assign {' x '.join(map(str, new.shape))} values to {shape[0]} x "
                f"{shape[1]} places of a dataset."
            )
        new = new.reshape(shape)
    if isinstance(value, Dataset) and value.shape == shape:
        if columns is EVERYTHING:
            a = _with_objects_of(a, rows, value)
        elif rows is EVERYTHING and len(value.featlab):
            names = with_some_replaced(a.featlab, a.shape[1], value.featlab, columns, "feature")
            a = a.replace(featlab=frozen(names))
    return a.replace(values=written(a.values, block(rows, columns), new))


def _assign_elements(a: Dataset, index: Value, new: np.ndarray) -> Dataset:
    count = a.shape[0] * a.shape[1]
    chosen = positions(index, count, "element")
    chosen = np.arange(chosen.start, chosen.stop) if isinstance(chosen, slice) else chosen
    if new.size not in (1, len(chosen)):
        raise MatlabError(f"cannot assign {new.size} values to {len(chosen)} places of a dataset.")
    columns, rows = np.divmod(chosen, max(len(a), 1))
    return a.replace(values=written(a.values, (rows, columns), new.ravel("F")))


def _grown(a: Dataset, rows: Index, columns: Index, given: tuple[int, ...]) -> Dataset:
    """With zeros up to these indices. A dataset without size takes that of the value for ':'."""
    m, k = (
        max(now, int(one.max(initial=-1)) + 1)
        if isinstance(one, np.ndarray)
        else (now if any(a.shape) else size)
        for one, now, size in zip((rows, columns), a.shape, given, strict=False)
    )
    if (m, k) == a.shape:
        return a
    check_memory(m * k, f"a dataset of {m:,} x {k:,}", "Check the index.")
    if extra := k - a.shape[1]:
        names = side_by_side([a.featlab, a.featlab[:0]], [a.shape[1], extra])
        a = a.with_values(np.pad(a.data, [(0, 0), (0, extra)]), names)
    if m > len(a):
        labellings = {name: _resized(one, m) for name, one in a.labellings.items()}
        a = _with_rows(a, m).replace(values=Values(_padded(a.data, m)), labellings=labellings)
    return a


def _with_objects_of(a: Dataset, rows: Index, b: Dataset) -> Dataset:
    """With the labels and the identifiers of ``b`` in these rows."""
    if a.ident.dtype != b.ident.dtype:
        a, b = with_matlab_idents(a), with_matlab_idents(b)
    labellings = {}
    for name, old in a.labellings.items():
        new = b.labellings.get(name)
        if new is None or new.kind != old.kind or not np.array_equal(new.names, old.names):
            raise MatlabError(
                "objects can be assigned only from a dataset with the same classes. "
                "Assign the numbers alone, +b, or join the sets: [a; b]."
            )
        targets = None if old.targets is None else _put(old.targets, rows, new.memberships)
        labellings[name] = replace(old, nlab=_put(old.nlab, rows, new.nlab), targets=targets)
    idents = {
        name: _put(old, rows, b.idents[name]) if name in b.idents else old
        for name, old in a.idents.items()
    }
    return a.replace(labellings=labellings, idents=idents)


def _put(old: np.ndarray, rows: Index, new: np.ndarray) -> np.ndarray:
    changed = old.astype(np.result_type(old, new))
    changed[rows] = new
    return frozen(changed)


def _padded(array: np.ndarray, count: int) -> np.ndarray:
    """Cut to this many rows, or continued with zeros."""
    extra = np.zeros((max(count - len(array), 0), *array.shape[1:]), array.dtype)
    return frozen(np.concatenate([array[:count], extra]))


def _resized(labelling: Labelling, count: int) -> Labelling:
    targets = None if labelling.targets is None else _padded(labelling.targets, count)
    return replace(labelling, nlab=_padded(labelling.nlab, count), targets=targets)


def _with_rows(a: Dataset, count: int) -> Dataset:
    """With identifiers for this many objects. Further ones are numbered on."""
    idents = {name: _padded(ident, count) for name, ident in a.idents.items()}
    if a.ident.ndim == 1 and a.ident.dtype.kind == "i":
        idents["ident"] = frozen(np.r_[a.ident[:count], len(a.ident) : count])
    return a.replace(idents=idents, objsize=(count,))


def with_data(a: Dataset, data: Value) -> Dataset:
    """PRTools' ``setdata``. With another number of rows, the labels stay until they are set."""
    if isinstance(data, Dataset):
        b = data.loaded()
        return _with_values(a, b.values, b.shape).replace(featlab=b.featlab, featdom=b.featdom)
    array = _features(data)
    flat = array.reshape(len(array), np.prod(array.shape[1:], dtype=int), order="F")
    return _with_values(a, Values(np.array(flat, order="C")), array.shape)


def _with_values(a: Dataset, values: Values, shape: tuple[int, ...]) -> Dataset:
    if shape[0] != len(a):
        blank = {
            n: _resized(one, shape[0]) for n, one in a.labellings.items() if not len(one.names)
        }
        a = _with_rows(a, shape[0]).replace(labellings=a.labellings | blank)
    if not a.is_lazy and values.shape[1] == a.shape[1]:
        return a.replace(values=values)
    return a.with_values(values).replace(featsize=shape[1:], classified=False)
