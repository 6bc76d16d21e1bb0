"""Labels and classes: making, numbering, finding and selecting them."""

from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.dataset import Dataset
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping
from prpy.core.names import match_names
from prpy.core.routine import Step
from prpy.data import classes
from prpy.data.labels import setlablist
from prpy.matlab.builtins.numeric_arguments import is_omitted
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import labels_to_matlab, labels_to_prpy, to_matlab, to_prpy
from prpy.matlab.prtools.outputs import declared_outputs, habit
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.values import (
    Value,
    as_array,
    as_numbers,
    empty,
    is_cell,
    is_char,
)
from prpy.transform.affine import affine_steps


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
    if is_omitted(labels):
        return empty(), empty(), empty()
    if is_omitted(labels2):
        return *called("renumlab", labels, nargout=2), empty()
    if nargout > 1:
        return called("renumlab", labels, labels2, nargout=3)
    own, names = classes.renumlab(labels_to_prpy(labels)), labels_to_prpy(labels2).tolist()
    last = {name: number for number, name in enumerate(names, 1)}
    numbers = np.array([0, *(last.get(name, 0) for name in own.lablist.tolist())])
    return (to_matlab(numbers[own.nlab]),)


@builtin("getlablistnames")
def _getlablistnames(a: Dataset) -> Value:
    return labels_to_matlab(np.array(list(a.labellings)))


@habit("classnames", prints=True)
def _classnames(step: Step, data: Any, nargout: int) -> list[Value]:
    if nargout or not isinstance(data, Dataset):
        return declared_outputs(step, data, nargout)
    for j in step.parameters.get("classes", np.arange(len(data.lablist)) + 1) - 1:
        print(f"{data.labelling.sizes[j]:7g}  {data.lablist[j]}")
    return []


@builtin("setnlab")
def _setnlab(a: Value, nlab: Value, *rows: Value) -> Dataset:
    is_set = isinstance(a, Dataset)
    has_none = is_set and is_omitted(nlab) and (is_omitted(rows[0]) if rows else not len(a))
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
    return step if at == 0 or is_omitted(args[0]) else ml.mtimes(args[0], step, nargout=nargout)


def _labels(name: str, a: Value, more: tuple[Value, ...]) -> Value:
    """The outputs of a projection have their numbers, and no label is a row of char(0)."""
    if isinstance(a, Mapping) and not len(a.labels) and affine_steps(a):
        return to_matlab(np.arange(1, a.size_out + 1))
    labels = called(name, a, *more)
    if isinstance(a, Dataset) and is_char(labels) and not a.nlab.all():
        labels = as_array(labels)
        labels[(labels == " ").all(axis=1)] = "\0"
    return labels


@builtin("getlab")
def _getlab(a: Value) -> Value:
    return _labels("getlab", a, ())


@builtin("getlabels")
def _getlabels(a: Value, *more: Value, nargout: int) -> Any:
    """Targets count as crisp labels."""
    asked = more[0] if more and isinstance(more[0], str) else None
    if isinstance(a, Dataset) and (asked or (len(more) < 2 and a.labtype)) == "targets":
        more = ("crisp", *more[1:])
    labels = _labels("getlabels", a, more)
    return labels if nargout < 2 else (labels, called("getlabels", a, *more, nargout=2)[1])


def _class_numbers(a: Value, labels: Value) -> np.ndarray:
    """Of those labels that the dataset has. Scripts test for the others with isempty."""
    numbers = match_names(labels_to_prpy(labels), any_dataset(a).lablist)
    return numbers[numbers > 0]


@builtin("getclassi")
def _getclassi(a: Value, label: Value) -> Value:
    numbers = _class_numbers(a, label)
    return to_matlab(numbers if len(numbers) else None)


@builtin("findlabels")
def _findlabels(a: Value, labels: Value) -> Value:
    numbers = _class_numbers(a, labels)
    return _findnlab(a, numbers) if len(numbers) else empty()


@builtin("findnlab")
def _findnlab(a: Value, nlab: Value) -> Value:
    numbers = as_numbers(nlab).ravel("F")
    numbers = numbers[numbers <= len(any_dataset(a).lablist)]
    return called("findnlab", a, numbers) if len(numbers) else np.empty((0, 1))


@habit("gendat", same_first=True)
def _gendat(step: Step, data: Any, nargout: int) -> list[Value]:
    """Without classes to draw from, the first indices are a row."""
    values = declared_outputs(step, data, nargout)
    if nargout > 2 and isinstance(data, Dataset) and data.labtype != "crisp":
        values[2] = np.transpose(values[2]) if np.ndim(values[2]) else values[2]
    return values
