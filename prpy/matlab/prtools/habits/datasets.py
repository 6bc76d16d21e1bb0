"""Making datasets, and the functions that get and set their fields."""

from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.values import as_doubles
from prpy.data import fields
from prpy.matlab.builtins.numeric_arguments import is_omitted
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import to_matlab, to_prpy
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    Value,
    as_array,
    as_int,
    as_numbers,
    as_text,
    class_of,
    copy,
    empty,
    is_cell,
    is_char,
    is_struct,
    shape_of,
)


@builtin("prdataset", "dataset")
def _prdataset(data: Value = None, labels: Value = None, *pairs: Value) -> Dataset:
    if len(pairs) % 2:
        raise MatlabError("after the labels come pairs of a field's name and its value.")
    data = _as_data(empty() if data is None else data)
    is_complex = isinstance(data, np.ndarray) and data.dtype.kind == "c"
    a = fields.prdataset(data.real).with_results(data) if is_complex else fields.prdataset(data)
    if not is_omitted(labels):
        a = ml.setlabels(a, labels)
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        a = ml.assign(a, as_text(name, "a field's name"), value)
    return a


def _as_data(data: Value) -> Any:
    if isinstance(data, Dataset | Mapping):
        return data
    if is_cell(data):  # an object to each
        return as_numbers(
            ml.vertcat(*(as_numbers(one).ravel("F")[None] for one in data.ravel("F")))
        )
    if is_char(data) or is_struct(data) or len(shape_of(data)) > 2:
        size = " x ".join(map(str, shape_of(data)))
        raise UnsupportedError(f"takes a matrix here, not a {size} {class_of(data)}.")
    return as_doubles(as_numbers(data))


@builtin("getsize")
def _getsize(a: Value, dim: Value = None, *, nargout: int) -> Any:
    """One output has the numbers of objects and features only."""
    sizes = fields.getsize(a if isinstance(a, Mapping | Dataset) else as_array(a))
    if dim is not None:
        return (fields.getsize(to_prpy(a), to_prpy(dim)),) * 3
    return sizes if nargout > 1 else to_matlab(sizes[:2] if nargout else sizes)


@builtin("getfeatsize")
def _getfeatsize(a: Value, n: Value = None, *, nargout: int) -> Any:
    """A grey image has one band."""
    if n is not None or nargout > 1:
        return called("getfeatsize", a, empty() if n is None else n, nargout=nargout)
    size = fields.getfeatsize(a)
    return to_matlab((*size, 1) if len(size) == 2 else size)


@builtin("getfeatdom")
def _getfeatdom(a: Value, *more: Value) -> Value:
    has_none = isinstance(a, Dataset) and not a.featdom and not more
    return np.empty((0, 0), object) if has_none else called("getfeatdom", a, *more)


@builtin("getname")
def _getname(a: Value, n: Value = None) -> Value:
    if isinstance(a, Sequential) and a.name == Sequential(a.steps).name:
        a = a.named("+".join(step.name for step in a.steps if step.name))
    if is_cell(a):
        return np.frompyfunc(lambda one: _getname(one, n), 1, 1)(a)
    return called("getname", a, *([] if n is None else [n]))


@builtin("getuser")
def _getuser(a: Value, field: Value = "user", sub: Value = None) -> Value:
    """What a script stored comes back as it was, and what a file had is converted."""
    user = a.user if isinstance(a.user, dict) else {"user": a.user}
    if is_omitted(field):
        return to_matlab(user if a.user is not None else None, row=True)
    value = user.get(as_text(field, "the field"))
    value = copy(value) if _is_matlab_value(value) else to_matlab(value, row=True)
    if sub is None:
        return value
    return ml.field(value, sub) if isinstance(sub, str) else ml.content(value, as_int(sub, "sub"))


def _is_matlab_value(value: Any) -> bool:
    return is_struct(value) or (type(value) is np.ndarray and value.ndim > 1)


@builtin("setuser")
def _setuser(a: Value, user: Value, field: Value = "user") -> Value:
    if is_omitted(field) and is_struct(user):
        return fields.setuser(a, vars(user))
    return fields.setuser(a, user, "user" if is_omitted(field) else as_text(field, "the field"))


@builtin("getbags")
def _getbags(a: Value) -> tuple[Value, ...]:
    bags, labels, names, rows = called("getbags", a, nargout=4)
    return bags.T, labels, names, rows.T
