"""A .m function that is a mapping, with the call forms of prpy's routines."""

from typing import Any

import numpy as np

from prpy.core.arrays import is_frame, is_skipped
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping, is_list_of_operands
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime.calls import Function, call
from prpy.matlab.runtime.values import Struct, Value, as_cell, as_value, empty


class UserRoutine(UserMapping):
    """The bare name is the mapping with its defaults, and a call computes or sets parameters."""

    def __call__(self, *args: Any, nargout: int = 1) -> Any:
        assert self.function is not None
        if args and not is_skipped(args[0]) and not self._is_data(args[0]):
            args = (None, *args)
        result = call(self.function, *map(as_argument, args or [None]), nargout=nargout)
        trains = args and self.kind == "untrained" and isinstance(result, UserMapping)
        return result.knowing_features(args[0]) if trains else result

    def _is_data(self, first: Any) -> bool:
        if isinstance(first, Mapping):
            return self.kind == "combiner"
        return isinstance(first, Dataset) or is_frame(first) or getattr(first, "ndim", 0) >= 2


def as_argument(value: Any) -> Value:
    """MATLAB's value for an argument that comes from Python."""
    if value is None:
        return empty()
    if is_frame(value):
        return any_dataset(value)
    if isinstance(value, dict):
        return Struct(**{name: as_argument(item) for name, item in value.items()})
    if isinstance(value, list | tuple):
        is_mixed = is_list_of_operands(value) or any(isinstance(item, str) for item in value)
        return as_cell(map(as_argument, value)) if is_mixed else as_value(np.array(value))
    return as_value(value)


def as_mapping(function: Function) -> Mapping | None:
    """The function as a mapping, if it is one. It is run only if its code defines a mapping."""
    code = getattr(function, "__code__", None)
    if code is None or not {"define_mapping", "prmapping", "mapping"} & {*code.co_names}:
        return None
    for arguments in ((), (empty(),)):
        try:
            w = call(function, *arguments)
        except PrpyError:
            continue
        if isinstance(w, UserMapping) and w.kind != "trained":
            routine = object.__new__(UserRoutine)
            vars(routine).update(vars(w), function=function)
            return routine
    return None
