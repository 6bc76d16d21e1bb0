"""The mappings for the calls that a datafile has queued."""

from typing import Any

from prpy.core.mapping import Mapping
from prpy.io.matlab.mappings.compositions import arguments_from
from prpy.io.matlab.mappings.limits import check_stated_sizes
from prpy.io.matlab.mappings.routines import is_known, stored_call


def fixed_call(routine: str, parameters: list[Any]) -> Mapping:
    """The mapping for a PRTools routine or a MATLAB function, with its arguments after the data.

    A function of MATLAB gets one object at a time, as in ``filtm``.
    """
    check_stated_sizes(parameters)
    arguments = arguments_from(parameters)
    if isinstance(routine, str) and is_known(routine):
        return stored_call(routine, arguments)
    return stored_call("filtm", [routine, arguments])
