"""The routines that get and set a mapping's fields, such as its scale and its output conversion."""

from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.classify.decisions.calibration import Hyperplane, cnormc
from prpy.classify.decisions.labels import classc
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.core.trained import Trained
from prpy.matlab.prtools.borrowed_mappings import function_for
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import labels_to_matlab
from prpy.matlab.prtools.defining_mappings import prmapping
from prpy.matlab.prtools.objects.mapping_fields import (
    mapping_data,
    mapping_field,
    with_mapping_field,
)
from prpy.matlab.prtools.user_fields import field_of, with_field
from prpy.matlab.prtools.user_mappings import SIGMOID, UserMapping
from prpy.matlab.runtime.calls import METHODS, builtin, method
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    Struct,
    Value,
    as_cell,
    as_text,
    class_of,
    empty,
    is_char,
    shape_of,
)
from prpy.transform.affine import affine_steps

_UNCONVERTED = ("normal_map", "knn_map", "parzen_map")
_SETTINGS = ("scale", "out_conv")  # which only a user's mapping keeps


def _with_fields(w: Value) -> UserMapping:
    """One of prpy's mappings with PRTools' fields, if it is known what conversion it has."""
    if isinstance(_mapping(w), UserMapping):
        return w
    if isinstance(w, Sequential) and getattr(w.steps[-1], "routine", None) is classc:
        before = Sequential(w.steps[:-1]) if len(w.steps) > 2 else w.steps[0]
        return _with_fields(before).normalised().named(w.name)
    if isinstance(w, Step) and w.kind != "combiner":
        return prmapping(w.routine.__name__, w.kind, mapping_data(w)).annotated_as(w)  # type: ignore[return-value]
    if isinstance(w, Trained) and w.cost is None and w.columns is None:
        has_sigmoid = isinstance(w.model, Hyperplane) and w.size_out == 2
        if has_sigmoid or mapping_field(w, "mapping_file") in _UNCONVERTED:
            return _trained_like(w, SIGMOID * has_sigmoid)
    if affine_steps(w):
        return _trained_like(w, 0)
    if isinstance(w, Sequential) and w.kind == "trained":
        head, last = w.steps[:-1], w.steps[-1]
        links = as_cell([Sequential(head) if len(head) > 1 else head[0], last])
        chain = UserMapping(function_for("sequential"), mapping_file="sequential", data=links)
        sizes = {"size_in": w.size_in, "size_out": w.size_out}
        labels = labels_to_matlab(w.labels)
        return chain.replace(mapping_type="trained", labels=labels, **sizes).annotated_as(w)
    raise UnsupportedError(f"prpy's {w!r} keeps no scale or output conversion of its own.")


def _trained_like(w: Mapping, conversion: int) -> UserMapping:
    file, labels = mapping_field(w, "mapping_file"), labels_to_matlab(w.labels)
    like: Any = prmapping(file, "trained", mapping_data(w), labels, *w.shape)
    return like.replace(out_conv=conversion).annotated_as(w)


def _mapping(w: Value) -> Mapping:
    if not isinstance(w, Mapping):
        raise MatlabError(f"expected a mapping, but got a {class_of(w)}.")
    return w


def _declare(field: str) -> None:
    @builtin(f"get{field}")
    def get(w: Value) -> Value:
        return mapping_field(_with_fields(w) if field in _SETTINGS else _mapping(w), field)

    @builtin(f"set{field}")
    def set_(w: Value, value: Value) -> Mapping:
        return with_mapping_field(
            _with_fields(w) if field in _SETTINGS else _mapping(w), field, value
        )


for _field in ("mapping_file", "mapping_type", "size_in", "size_out", *_SETTINGS):
    _declare(_field)


@builtin()
def setname(a: Value, name: Value = None, *printed: Value) -> Value:
    if name is None:
        return called("setname", a)
    name = ml.sprintf(name, *printed) if printed else name
    if isinstance(a, Mapping):
        return a.named(as_text(name, "the name") if all(shape_of(name)) else "")
    return called("setname", a, name)


@builtin()
def setsize(w: Value, sizes: Value) -> Mapping:
    return with_mapping_field(_mapping(w), "size", sizes)


@builtin()
def setbatch(w: Value = None, flag: Value = True, *sizes: Value) -> Mapping:
    """Batches only save memory. Here a mapping gets all objects at once, whatever is set."""
    return w if isinstance(w, Mapping) else prmapping("setbatch", "combiner")


@builtin()
def getbatch(w: Value) -> tuple[Value, ...]:
    return False, empty(), empty()


def _for_users(*names: str) -> Any:
    """Declare what one of prpy's routines does if its first argument is a user's mapping."""

    def declare(function: Any) -> None:
        @method(*names)
        def dispatch(w: Value, *more: Value) -> Any:
            return function(w, *more) if isinstance(w, UserMapping) else NotImplemented

    return declare


_for_users("getlabels", "getlab")(lambda w: field_of(w, "labels"))
_for_users("setlabels")(lambda w, *given: with_field(w, "labels", *given))
_for_users("setcost")(lambda w, *given: with_field(w, "cost", *given))
_for_users("classc")(lambda w, flag=0: w.normalised())


@_for_users("getcost")
def _cost(w: UserMapping) -> tuple[Value, ...]:
    cost, labels = field_of(w, "cost"), field_of(w, "labels")
    return cost if np.size(cost) else 1 - np.eye(len(w.labels)), labels


@_for_users("cnormc")
def _calibrated(w: UserMapping, a: Value) -> Mapping:
    if w.fields["out_conv"] or a.labtype == "targets":
        return cnormc(w, a)
    calibrated: Any = cnormc(w.replace(labels=empty()) if w.size_out == 1 else w, a)
    return w.replace(scale=calibrated.scale * w.fields["scale"], out_conv=SIGMOID)


@builtin()
def setdat(a: Value, data: Value, w: Value = None) -> Dataset:
    """The objects with the outputs of ``w``, which take its labels and its size."""
    b = ml.setdata(a if isinstance(a, Dataset) else called("prdataset", a), data)
    if w is None:
        return b
    names, width = _mapping(w).labels, b.shape[1]
    if width not in (len(names), w.size_out) and w.size_out:
        raise MatlabError(f"the mapping has {w.size_out} outputs, but the data has {width}.")
    if isinstance(w, UserMapping) and width == w.size_out != len(names):
        b = b.replace(featsize=w.image_size("size_out"))
    return b.replace(featlab=names[:width]) if len(names) >= width else b


@builtin()
def affine(weights: Value, *more: Value) -> Value:
    """PRTools' classifiers give one column of weights for two classes, and so may a user's."""
    if len(more) == 1 and isinstance(more[0], Mapping) and not isinstance(weights, Mapping):
        return METHODS["mtimes"](weights, more[0])
    offset, inputs, labels, *sizes = (*more, empty(), empty(), empty())[: max(len(more), 3)]
    if min(shape_of(inputs)) > 1 and not (isinstance(inputs, Dataset) or is_char(inputs)):
        more = (offset, inputs := empty(), *more[2:])  # a matrix of objects, which has no names
    if shape_of(labels)[0] == 2 and shape_of(weights)[1] == 1:
        names = labels_to_matlab(inputs.featlab) if isinstance(inputs, Dataset) else inputs
        data = Struct(rot=weights, offset=offset if np.size(offset) else 0, lablist_in=names)
        w = prmapping("affine", "trained", data, labels, shape_of(weights)[0], *sizes[1:] or [1])
    else:
        w = called("affine", weights, *more)
    has_costs = isinstance(inputs, Dataset) and inputs.labelling.cost is not None
    return ml.setcost(w, inputs) if has_costs else w
