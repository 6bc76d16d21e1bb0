"""PRTools' own routines, where a user's mapping names one to run it: ``prmapping('normal_map')``.

The fields are those that a MAT file would hold, so its reader builds the model.
"""

import functools
from typing import Any

import numpy as np

from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.io.matlab.datasets import fields_of
from prpy.io.matlab.mappings.registry import BUILDERS
from prpy.io.matlab.values import LAYOUT_ERRORS, Fields, nested_lists
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import METHODS, Function, builtin, call
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Struct, Value, as_array, is_char, row_text


def function_for(name: str) -> Function:
    """What runs a mapping whose file has this name: the user's function, or else PRTools'."""
    from prpy.matlab.library import find  # which imports this module

    function = session.find_function(name)
    return function if function and function is not find(name) else functools.partial(_run, name)


def _run(name: str, a: Value, *arguments: Value, nargout: int = 1) -> Any:
    from prpy.matlab.library import find

    w = arguments[0] if len(arguments) == 1 else None
    if isinstance(w, UserMapping) and w.routine == name == "sequential":
        return METHODS["mtimes"](a, *w.fields["data"].flat, nargout=nargout)
    if isinstance(w, UserMapping) and w.routine == name and name in BUILDERS:
        if nargout > 1:
            raise UnsupportedError(f"{name} gives only its first output here.")
        return (a if isinstance(a, Dataset) else as_array(a)) * _built(w)
    if (routine := find(name)) is None:
        raise UnsupportedError(
            f"the mapping is run by {name}, which is neither on the path nor one of prpy's. "
            "Add its folder with --path."
        )
    return call(routine, a, *arguments, nargout=nargout)


@functools.lru_cache(maxsize=16)
def _built(w: UserMapping) -> Mapping:
    """prpy's mapping for these fields, without the conversions that ``w`` does itself."""
    from prpy.io.matlab.mappings.compositions import node_from

    fields = _stored(w)
    fields |= {"scale": 1.0, "out_conv": 0.0, "cost": np.empty((0, 0)), "name": w.name}
    if w.size_out == 1:  # which may have the labels of two classes
        fields["labels"] = np.empty((0, 0))
    try:
        return node_from(fields, is_first=False)
    except LAYOUT_ERRORS as error:
        raise UnsupportedError(
            f"prpy's {w.routine} cannot run a mapping with this data ({error})."
        ) from None


def _stored(value: Value) -> Any:
    """A value as the reader of MAT files has it."""
    if isinstance(value, Dataset):
        value = fields_of(value)
    elif isinstance(value, UserMapping):
        value = value.fields
    elif isinstance(value, Struct):
        value = vars(value)
    if isinstance(value, dict):
        return Fields({name: _stored(content) for name, content in value.items()})
    if not isinstance(value, np.ndarray):
        return np.float64(value) if isinstance(value, int | float) else value
    if is_char(value) and value.ndim == 2:
        return np.array([row_text(row) for row in value])
    return nested_lists(value, _stored) if value.dtype.hasobject else value


def _executing(name: str) -> None:
    @builtin(name)
    def execute(a: Value, w: Value) -> Value:
        if not isinstance(w, Mapping) or w.kind != "trained":
            raise MatlabError("the second argument must be a trained mapping.")
        if isinstance(w, Sequential):
            raise UnsupportedError("it takes a bare classifier here, without classc. Write a*w.")
        if isinstance(w, UserMapping):
            w = _built(w.replace(mapping_file=name))
        return (a if isinstance(a, Dataset) else as_array(a)) * w


for _name in ("normal_map", "parzen_map", "knn_map", "tree_map"):
    _executing(_name)
