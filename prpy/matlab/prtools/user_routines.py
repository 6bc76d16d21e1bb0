"""A .m function that is a mapping, with the call forms of prpy's routines."""

import dis
from itertools import pairwise
from typing import Any

import numpy as np

from prpy.core.arrays import is_frame, is_skipped
from prpy.core.dataset import Dataset
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping, is_list_of_operands
from prpy.matlab.prtools.user_mappings import UserMapping, from_python
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import Function, call
from prpy.matlab.runtime.values import Struct, Value, as_cell, as_value, copy, empty


class UserRoutine(UserMapping):
    """The bare name is the mapping with its defaults, and a call computes or sets parameters."""

    def __call__(self, *args: Any, nargout: int = 1) -> Any:
        assert self.function is not None
        if args and not is_skipped(args[0]) and not self._is_data(args[0]):
            args = (None, *args)
        if not args:
            return self
        with from_python():
            result = call(self.function, *(copy(as_argument(one)) for one in args), nargout=nargout)
        trains = self.kind == "untrained" and isinstance(result, UserMapping)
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


def _defines_mapping(function: Function) -> bool:
    """Whether the code has ``define_mapping``, or ``prmapping`` with the name of its own file."""
    if not (file := getattr(function, "__globals__", {}).get("__file__")):
        return False
    loaded = [one.argval for one in dis.get_instructions(function) if "LOAD" in one.opname]
    own = session.source_of(file).stem
    pairs = list(pairwise(loaded))
    return "define_mapping" in loaded or ("prmapping", own) in pairs or ("mapping", own) in pairs


def as_mapping(function: Function) -> Mapping | None:
    """The function as a mapping, if it is one. It is run only if its code defines a mapping."""
    if not _defines_mapping(function):
        return None
    for arguments in ((), (empty(),)):
        try:
            w = call(function, *arguments)
        except Exception:
            continue
        if isinstance(w, UserMapping) and w.kind != "trained":
            routine = object.__new__(UserRoutine)
            vars(routine).update(vars(w), function=function)
            return routine
    return None
