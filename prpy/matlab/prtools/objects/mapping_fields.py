"""The fields of a mapping, as MATLAB's values."""

import copy
from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.classify.quadratic import QuadraticDiscriminant
from prpy.classify.svm.svc import OneVsRestSVM
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.core.traits import resolved
from prpy.matlab.mapping_data import MappingData, data_of, with_part
from prpy.matlab.prtools import user_fields
from prpy.matlab.prtools.conversion import (
    indices_to_matlab,
    indices_to_prpy,
    labels_to_matlab,
    to_matlab,
    to_prpy,
)
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Struct, Value, as_cell, as_int, empty, is_cell
from prpy.transform.affine import affine_steps
from prpy.transform.column_selection import Selection

_FILES_BY_FIELD = {"rot": "affine", "det": "normal_map"}
_FILES_BY_ROUTINE = {"knnc": "knn_map", "parzenc": "parzen_map", "parzendc": "parzen_map"}
_FILES_BY_ROUTINE |= {"treec": "tree_map", "klldc": "sequential", "pcldc": "sequential"}
# What prpy's records hold under the originals' names, and with their meaning.
_FURTHER_FIELDS = {
    "ball_dd": "mn w p",
    "gauss_dd": "m sinv",
    "knndd": "x k method",
    "lofdd": "x",
    "nndd": "x",
    "pca_dd": "mean",
    "pcam": "eigenvalues",
    "svdd": "s a sv offs",
}
_NOT_KEPT = ("scale", "out_conv", "version")


def _index_parameters(step: Step) -> tuple[str, ...]:
    return tuple(resolved(step.routine.traits.index_parameters, step.parameters))


def mapping_data(w: Mapping) -> Value:
    """``w.data``: a struct or a cell."""
    if isinstance(w, UserMapping):
        return w.data
    try:
        return _laid_out(w, data_of(w))
    except PrpyError as error:
        raise UnsupportedError(error.args[0]) from None


def _laid_out(w: Mapping, data: Any) -> Value:
    if isinstance(data, np.ndarray):
        return to_matlab(data)
    if isinstance(data, MappingData) and isinstance(w, Step):
        indices = _index_parameters(w)
        named = zip(w.routine.signature.positional, data, strict=True)
        given = (indices_to_matlab(one) if name in indices else one for name, one in named)
        values = [to_matlab(one, row=True) for one in given]
        return as_cell(values[:1] if w.routine.__name__ == "featsel" else values)
    if not isinstance(data, MappingData) or not (len(data) or data._struct):
        raise PrpyError(f"prpy does not keep the data of {w!r} as PRTools lays it out.")
    if len(data) and (not data._struct or data._record is not None):
        cells = [to_matlab(one, row=True) for one in data]
        if isinstance(data._record, Selection | OneVsRestSVM):  # whose last cell holds indices
            cells[-1] = to_matlab(data[-1] + 1, row=isinstance(data._record, Selection))
        if isinstance(data._record, QuadraticDiscriminant):
            cells[1] = to_matlab(data[1])
        return as_cell(cells)
    names = [*data._struct, *_FURTHER_FIELDS.get(_routine(w), "").split()]
    found = {name: getattr(data, {"a": "alf"}.get(name, name), None) for name in names}
    if _routine(w) == "mogc":
        # A row here, and a column in gaussm.
        found["nlab"] = np.atleast_2d(np.asarray(data.nlab))
    return Struct(**{n: _field_of_data(n, one) for n, one in found.items() if one is not None})


def _routine(w: Mapping) -> str:
    return getattr(w, "routine", "sequential" if isinstance(w, Sequential) else "dyadicm")


def _field_of_data(name: str, value: Any) -> Value:
    if name == "lablist_in":
        return labels_to_matlab(value)
    return to_matlab(value, row=name not in ("nlab", "a", "eigenvalues"))


def with_mapping_data(w: Mapping, value: Value, key: Value = None) -> Mapping:
    """``setdata(w, value, key)``. Of all new data, the parts that differ are set one by one."""
    if isinstance(w, UserMapping):
        return user_fields.with_field(w, "data", value, *(() if key is None else (key,)))
    if key is None:
        old = mapping_data(w)
        if isinstance(value, Struct) and isinstance(old, Struct):
            parts: dict[Any, Value] = vars(value)
            before: dict[Any, Value] = vars(old)
        else:
            parts = dict(enumerate(value.ravel("F") if is_cell(value) else [value], 1))
            before = dict(enumerate(old.ravel("F"), 1)) if is_cell(old) else {}
        for one, part in parts.items():
            if one not in before or not _is_same(part, before[one]):
                w = with_mapping_data(w, part, one)
        return w
    key, new = key if isinstance(key, str) else as_int(key, "the number of an item"), to_prpy(value)
    if isinstance(w, Step) and not isinstance(key, str):
        is_index = set(w.routine.signature.positional[key - 1 : key]) & set(_index_parameters(w))
        new = indices_to_prpy(new) if is_index else new
    try:
        return with_part(w, key, new)
    except PrpyError as error:
        raise UnsupportedError(error.args[0]) from None


def _is_same(first: Value, second: Value) -> bool:
    return first is second or (not isinstance(first, Mapping) and ml.isequal(first, second))


def _mapping_file(w: Mapping) -> str:
    if isinstance(w, Step):
        return w.routine.__name__
    if isinstance(w, SideBySide):
        return "parallel" if w.split else "stacked"
    struct = getattr(data_of(w), "_struct", {})
    if found := [file for field, file in _FILES_BY_FIELD.items() if field in struct]:
        return found[0]
    return _FILES_BY_ROUTINE.get(_routine(w), _routine(w))


def mapping_field(w: Mapping, name: str) -> Value:
    """``w.name``, in any letter case."""
    if isinstance(w, UserMapping):
        return user_fields.field_of(w, name.lower())
    match name.lower():
        case "data":
            return mapping_data(w)
        case "mapping_file":
            return _mapping_file(w)
        case "mapping_type":
            return w.kind
        case "size":
            return to_matlab(w.shape)
        case "size_in":
            image_size = affine_steps(w) and getattr(w, "featsize_in", None)
            return to_matlab(image_size or w.shape[0])
        case "size_out":
            return to_matlab(getattr(w, "featsize", None) or w.shape[1])
        case "labels":
            return ml.getlabels(w)
        case "name":
            return w.name or empty()
        case "cost":
            return to_matlab(getattr(w, "cost", None))
        case "user":
            return ml.getuser(w)
        case field if field in _NOT_KEPT:
            raise UnsupportedError(f"prpy's own mappings do not keep the field {field!r}.")
    raise MatlabError(f"a mapping has no field {name!r}.")


def with_mapping_field(w: Mapping, name: str, value: Value) -> Mapping:
    """``w.name = value``."""
    if isinstance(w, UserMapping):
        return user_fields.with_field(w, name.lower(), value)
    if (field := name.lower()) == "data":
        return with_mapping_data(w, value)
    if field in ("labels", "name", "cost", "user"):
        return getattr(ml, f"set{field}")(w, value)
    if ml.isequal(mapping_field(w, name), value):
        return w
    if field == "size_in" and affine_steps(w) and np.prod(value) == w.size_in:
        w = copy.copy(w)  # with the size of an image, by which show draws its weights
        vars(w)["featsize_in"] = tuple(int(n) for n in np.ravel(value))
        return w
    raise UnsupportedError(f"the field {field!r} of prpy's own mappings cannot be set.")
