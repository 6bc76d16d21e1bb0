"""Making datasets, and the functions that get and set their fields."""

from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.data import classes, fields
from prpy.data.labels import setlablist
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import labels_to_matlab, labels_to_prpy, to_matlab, to_prpy
from prpy.matlab.prtools.outputs import declared_outputs, habit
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
from prpy.transform.affine import affine_steps


def _is_empty(value: Value) -> bool:
    return value is None or 0 in shape_of(value)


@builtin("prdataset", "dataset")
def _prdataset(data: Value = None, labels: Value = None, *pairs: Value) -> Dataset:
    if len(pairs) % 2:
        raise MatlabError("after the labels come pairs of a field's name and its value.")
    a = fields.prdataset(_as_data(empty() if data is None else data))
    if not _is_empty(labels):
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
    return as_numbers(data).astype(float, copy=False)


def _numerals(count: int) -> np.ndarray:
    """The names that int2str makes of 1..count."""
    return np.strings.rjust(np.arange(1, count + 1).astype(str), len(str(count)))


@builtin("genlab")
def _genlab(n: Value, lablist: Value = None) -> Value:
    sizes = as_numbers(n).ravel("F")
    names = _numerals(len(sizes)) if lablist is None else labels_to_prpy(lablist)
    return labels_to_matlab(classes.genlab(sizes, names))


def _with_numerals(name: str) -> None:
    @builtin(name)
    def generate(*args: Value) -> Dataset:
        a = called(name, *args)
        has_names = any(isinstance(one, Dataset) and one.nlab.any() for one in args)
        return a if has_names else setlablist(a, _numerals(len(a.lablist)))


# These label their classes with genlab, which gives characters.
for _name in ("gendatb", "gendatd", "gentrunk", "circles3d", "lines5d", "gauss", "gendatgauss"):
    _with_numerals(_name)


@builtin("renumlab")
def _renumlab(labels: Value, labels2: Value = None, *, nargout: int) -> tuple[Value, ...]:
    """With one output, the second argument is the list of names."""
    if _is_empty(labels):
        return empty(), empty(), empty()
    if _is_empty(labels2):
        return *called("renumlab", labels, nargout=2), empty()
    if nargout > 1:
        return called("renumlab", labels, labels2, nargout=3)
    own, names = classes.renumlab(labels_to_prpy(labels)), labels_to_prpy(labels2).tolist()
    last = {name: number for number, name in enumerate(names, 1)}
    numbers = np.array([0, *(last.get(name, 0) for name in own.lablist.tolist())])
    return (to_matlab(numbers[own.nlab]),)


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


@builtin("getlabels")
def _getlabels(a: Value, *more: Value, nargout: int) -> Any:
    """Targets count as crisp labels, and the outputs of a projection have their numbers."""
    if isinstance(a, Mapping) and not len(a.labels) and affine_steps(a):
        return to_matlab(np.arange(1, a.size_out + 1))
    if isinstance(a, Dataset) and a.labtype == "targets" and not more:
        more = ("crisp",)
    return called("getlabels", a, *more, nargout=nargout)


@builtin("getlablistnames")
def _getlablistnames(a: Dataset) -> Value:
    return labels_to_matlab(np.array(list(a.labellings)))


@builtin("getname")
def _getname(a: Value, n: Value = None) -> Value:
    if isinstance(a, Sequential) and a.name == Sequential(a.steps).name:
        a = a.named("+".join(step.name for step in a.steps if step.name))
    if is_cell(a):
        return np.frompyfunc(lambda one: _getname(one, n), 1, 1)(a)
    return called("getname", a, *([] if n is None else [n]))


@habit("classnames", prints=True)
def _classnames(step: Step, data: Any, nargout: int) -> list[Value]:
    if nargout or not isinstance(data, Dataset):
        return declared_outputs(step, data, nargout)
    for j in step.parameters.get("classes", np.arange(len(data.lablist)) + 1) - 1:
        print(f"{data.labelling.sizes[j]:7g}  {data.lablist[j]}")
    return []


@builtin("setnlab")
def _setnlab(a: Value, nlab: Value, *rows: Value) -> Dataset:
    has_none = isinstance(a, Dataset) and _is_empty(nlab) and _is_empty(rows[0] if rows else a)
    return a if has_none else called("setnlab", a, nlab, *rows)


@habit("sigm", same_first=True)
def _sigm(step: Step, data: Any, nargout: int) -> list[Value]:
    """Scripts rely on the limits at infinity, where prpy takes finite data only."""
    if type(data) is not np.ndarray:
        return declared_outputs(step, data, nargout)
    with np.errstate(all="ignore"):
        return [to_matlab(1 / (1 + np.exp(-1.0 * data / step.parameters.get("scale", 1))))]


@builtin("selclass")
def _selclass(*args: Value, nargout: int) -> Any:
    """Each cell gives a set of its own, where prpy reads a flat list as one selection."""
    at = next((j for j, one in enumerate(args[:2]) if is_cell(one) and one.size), None)
    if at is None:
        return called("selclass", *args, nargout=nargout)
    each = [np.ravel(to_prpy(one)) for one in args[at].ravel("F")]
    step = classes.selclass(None, each, *map(to_prpy, args[at + 1 :]))
    return step if at == 0 or _is_empty(args[0]) else ml.mtimes(args[0], step, nargout=nargout)


@builtin("getuser")
def _getuser(a: Value, field: Value = "user", sub: Value = None) -> Value:
    """What a script stored comes back as it was, and what a file had is converted."""
    user = a.user if isinstance(a.user, dict) else {"user": a.user}
    if _is_empty(field):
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
    if _is_empty(field) and is_struct(user):
        return fields.setuser(a, vars(user))
    return fields.setuser(a, user, "user" if _is_empty(field) else as_text(field, "the field"))


@builtin("getbags")
def _getbags(a: Value) -> tuple[Value, ...]:
    bags, labels, names, rows = called("getbags", a, nargout=4)
    return bags.T, labels, names, rows.T
