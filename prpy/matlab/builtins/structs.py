"""Structs and struct arrays."""

import numpy as np

from prpy.matlab.builtins.cells import checked_cell
from prpy.matlab.builtins.numeric_arguments import as_axis, as_ints, padded
from prpy.matlab.runtime.array_assignment import with_order
from prpy.matlab.runtime.assignment import Step, assign, checked_name
from prpy.matlab.runtime.calls import builtin, call_method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import blank
from prpy.matlab.runtime.indexing import element, field_names, fields
from prpy.matlab.runtime.values import (
    OBJECTS,
    Value,
    as_array,
    as_cell,
    as_text,
    class_of,
    copy,
    defined,
    is_cell,
    is_char,
    is_struct,
    row_text,
    shape_of,
    size_text,
)


def checked_struct(value: Value) -> np.ndarray:
    if not is_struct(value):
        raise MatlabError(f"needs a struct, not a {class_of(value)}.")
    return as_array(value)


def _names(value: Value) -> list[str]:
    """Names in a cell, or in the rows of a matrix of characters."""
    if is_cell(value):
        return [as_text(name, "the name of a field") for name in value.ravel("F")]
    if is_char(value):
        return [row_text(row).rstrip() for row in as_array(value)]
    return [as_text(value, "the name of a field")]


@builtin()
def struct(*pairs: Value) -> Value:
    """A value that is a cell gives each element of a struct array its own."""
    if len(pairs) == 1 and is_struct(pairs[0]):
        return pairs[0]
    if len(pairs) == 1 and 0 in shape_of(pairs[0]):
        return blank(shape_of(pairs[0]), [])
    if len(pairs) % 2:
        raise MatlabError("each name of a field needs a value.")
    cells = [value if is_cell(value) else as_cell([value]) for value in pairs[1::2]]
    shapes = {cell.shape for cell in cells} - {(1, 1)}
    if len(shapes) > 1:
        raise MatlabError(f"the cells differ in size: {' and '.join(map(size_text, shapes))}.")
    return _from_cells(list(map(checked_name, pairs[::2])), cells, next(iter(shapes), (1, 1)))


def _from_cells(names: list[str], cells: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    if len(set(names)) < len(names):
        raise MatlabError(f"the field {max(names, key=names.count)} is given twice.")
    array = blank(shape, [(name, object) for name in names])
    for name, cell in zip(names, cells, strict=True):
        array[name] = cell.reshape(shape if cell.size != 1 else 1)
    return array


@builtin(raw=True)
def isstruct(value: Value) -> bool:
    return is_struct(defined(value))


@builtin()
def isfield(s: Value, name: Value) -> Value:
    present = field_names(s) if is_struct(s) else ()
    if not is_cell(name):
        return isinstance(name, str) and name in present
    found = [isinstance(one, str) and one in present for one in name.flat]
    return np.array(found, bool).reshape(name.shape)


@builtin()
def fieldnames(s: Value) -> Value:
    names = field_names(checked_struct(call_method("struct", s) if isinstance(s, OBJECTS) else s))
    return as_cell(names, (len(names), 1))


@builtin()
def rmfield(s: Value, names: Value) -> Value:
    present, unwanted = field_names(checked_struct(s)), _names(names)
    if absent := [name for name in unwanted if name not in present]:
        raise MatlabError(f"there is no field {absent[0]}.")
    return with_order(as_array(s), [name for name in present if name not in unwanted])


@builtin()
def orderfields(s: Value, order: Value = None) -> tuple[Value, Value]:
    """By the alphabet, or as another struct, a cell of names or a permutation has them."""
    present = field_names(checked_struct(s))
    if order is None:
        names = sorted(present)
    elif is_struct(order):
        names = list(field_names(order))
    elif is_cell(order) or is_char(order):
        names = _names(order)
    else:
        names = [dict(enumerate(present, 1)).get(i, "") for i in as_ints(order, "the positions")]
    if sorted(names) != sorted(present):
        raise MatlabError("the order must have each field once.")
    permutation = np.array([present.index(name) + 1.0 for name in names])
    return with_order(as_array(s), names), permutation[:, None]


def _path(steps: tuple[Value, ...]) -> list[Step]:
    """Names of fields, and cells of subscripts."""
    return [one.ravel("F").tolist() if is_cell(one) else as_text(one, "a field") for one in steps]


@builtin()
def getfield(s: Value, first: Value, *others: Value) -> Value:
    for step in _path((first, *others)):
        values = fields(s, step) if isinstance(step, str) else [element(s, *step)]
        if not values:
            raise MatlabError("the struct array is empty.")
        s = values[0]
    return s


@builtin()
def setfield(s: Value, first: Value, second: Value, *others: Value) -> Value:
    *steps, value = first, second, *others
    return assign(copy(s), *_path(tuple(steps)), value)


@builtin()
def struct2cell(s: Value) -> Value:
    array = checked_struct(s)
    cell = blank((len(field_names(array)), *array.shape), object)
    for row, name in zip(cell, field_names(array), strict=True):
        row[...] = array[name]
    return cell


@builtin()
def cell2struct(c: Value, names: Value, dimension: Value = 1) -> Value:
    axis, checked = as_axis(dimension), list(map(checked_name, _names(names)))
    cells = np.moveaxis(padded(checked_cell(c), min(axis + 1, 32)), min(axis, 31), 0)
    if len(cells) != len(checked):
        raise MatlabError(f"has {len(checked)} names for {len(cells)} cells in that dimension.")
    return _from_cells(checked, list(cells), (*cells.shape[1:], 1))
