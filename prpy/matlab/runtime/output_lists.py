"""Outputs of which the number shows only when the code runs."""

import itertools
from typing import Any

from prpy.matlab.runtime.calls import helper
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, class_of, is_cell


@helper
def listed(varargout: Value) -> list[Value]:
    """The values in ``varargout``, which need not exist."""
    if varargout is not None and not is_cell(varargout):
        raise MatlabError(f"varargout must be a cell, not a {class_of(varargout)}.")
    return [] if varargout is None else list(varargout.ravel("F"))


@helper
def dealt(result: Any, counts: list[int]) -> list[list[Value]]:
    """A call's outputs, divided over targets such as ``[a, c{1:2}]`` that take this many each."""
    values = result if type(result) is tuple else [] if result is None else [result]
    if len(values) < sum(counts):
        raise MatlabError(f"{sum(counts)} outputs are asked for, but there are {len(values)}.")
    remaining = iter(values)
    # A function that is asked for none may give one all the same.
    return [list(itertools.islice(remaining, count if any(counts) else 1)) for count in counts]
