"""The routines that get and set a mapping's fields, such as its scale and its output conversion."""

from typing import Any

import numpy as np

from prpy.classify.decisions.calibration import Hyperplane, cnormc
from prpy.classify.decisions.labels import classc
from prpy.core.chains import Sequential
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.core.trained import Trained
from prpy.matlab.prtools.conversion import labels_to_matlab
from prpy.matlab.prtools.defining_mappings import prmapping
from prpy.matlab.prtools.objects.mapping_fields import (
    mapping_data,
    mapping_field,
    with_mapping_field,
)
from prpy.matlab.prtools.user_fields import field_of, with_field
from prpy.matlab.prtools.user_mappings import SIGMOID, UserMapping
from prpy.matlab.runtime.calls import builtin, method
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, class_of, empty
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
    if (calibrated := cnormc(w, a)) is w or w.fields["out_conv"]:
        return calibrated
    return w.replace(scale=calibrated.scale, out_conv=SIGMOID)  # type: ignore[attr-defined]
