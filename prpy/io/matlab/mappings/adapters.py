"""The routines for which PRTools stores something other than the arguments of prpy's call."""

from functools import partial
from typing import Any

import numpy as np

from prpy.core.chains import ChosenColumns
from prpy.core.mapping import Mapping
from prpy.images.decorator import ImageRoutine
from prpy.io.matlab.mappings.functions import function_called
from prpy.io.matlab.mappings.routines import (
    ADAPTERS,
    adapter,
    call,
    is_known,
    mapping_routines,
    stored_call,
)

# The number of arguments that matter. The others govern progress reports or PRTools' recursion.
_USED = {
    "adaboostc": 3,
    "classc": 0,
    "featselb": 3,
    "featself": 3,
    "featselo": 3,
    "featselp": 3,
    "nmc": 0,
}


def _leading(name: str, *arguments: Any) -> Mapping:
    return call(name, *arguments[: _USED[name]])


ADAPTERS.update({name: partial(_leading, name) for name in _USED})


@adapter("unitm", "doublem")
def identity() -> Mapping:
    """The mapping that changes nothing."""
    return ChosenColumns(slice(None))


def _as_list(pars: Any) -> list[Any]:
    return pars if isinstance(pars, list) else [] if pars is None else [pars]


def _filter(name: str, command: Any, pars: Any = None, size: Any = None) -> Mapping:
    """``filtim`` or ``filtm``, in which image routines wrap themselves for datafiles."""
    pars = _as_list(pars)
    pars = [] if len(pars) == 1 and pars[0] is None else pars
    if isinstance(command, str) and is_known(command):
        command, pars = stored_call(command, pars), []
        if name == "filtm" or isinstance(getattr(command, "routine", None), ImageRoutine):
            return command
    elif not isinstance(command, Mapping):
        command = function_called(command)
    mapping: Mapping = mapping_routines()[name](None, command, pars, size if np.any(size) else None)
    return mapping


ADAPTERS.update({name: partial(_filter, name) for name in ("filtim", "filtm")})


@adapter("mapm")
def _mapm(command: Any, *pars: Any) -> Mapping:
    given = pars[0] if len(pars) == 1 and isinstance(pars[0], list) else list(pars)
    if isinstance(command, str) and is_known(command):
        return stored_call(command, given)
    return call("mapm", function_called(command), *given)
