"""The mappings for the calls that a datafile has queued."""

from typing import Any

from prpy.core.mapping import Mapping
from prpy.io.matlab.mappings.compositions import arguments_from
from prpy.io.matlab.mappings.routines import stored_call


def fixed_call(routine: str, parameters: list[Any]) -> Mapping:
    """The mapping for a PRTools routine or a MATLAB function, with its arguments after the data.

    A function of MATLAB gets one object at a time, as in ``filtm``.
    """
    return stored_call("filtm", [routine, arguments_from(parameters)])
