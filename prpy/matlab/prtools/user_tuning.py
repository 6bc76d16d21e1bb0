"""``regoptc`` for a classifier that is a .m function, whose parameters stay MATLAB's values."""

import math
from typing import Any

import numpy as np

from prpy.core.inputs import any_dataset
from prpy.core.mapping_checks import untrained
from prpy.core.parameters import Tunable, number
from prpy.matlab.prtools.borrowed_mappings import function_for
from prpy.matlab.prtools.defining_mappings import is_empty
from prpy.matlab.runtime.calls import builtin, call
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_numbers, empty, is_cell
from prpy.select.tuning import coordinate_search


@builtin()
def regoptc(
    a: Value,
    classifier: Value,
    parameters: Value,
    defaults: Value,
    order: Value,
    ranges: Value,
    measure: Value = None,
    are_real: Value = None,
    nargout: int = 1,
) -> Any:
    function = function_for(classifier) if isinstance(classifier, str) else classifier
    if not (is_cell(parameters) and is_cell(defaults)):
        raise MatlabError("the parameters and their defaults must be cells.")
    count, ranges = parameters.size, as_numbers(ranges)
    are_real = np.ones(count) if are_real is None else as_numbers(are_real).ravel()
    if defaults.size != count or ranges.shape != (count, 2) or len(are_real) != count:
        raise MatlabError(f"each of the {count} parameters needs a default and a range.")
    start = dict(enumerate(parameters.ravel("F")))
    # PRTools checks the order, and then goes from first to last.
    tunable = {
        index: Tunable(
            number(), ranges.item(index, 0), ranges.item(index, 1), whole=not are_real[index]
        )
        for index, value in start.items()
        if isinstance(value, float) and math.isnan(value)
    }
    start |= {index: defaults.ravel("F")[index] for index in tunable}

    def build(values: dict[int, Value]) -> Any:
        return untrained(call(function, empty(), *values.values()), "the classifier")

    measure = None if measure is None or is_empty(measure) else measure
    best = coordinate_search(any_dataset(a), build, start, tunable, measure)
    return call(function, a, *best.values(), nargout=max(nargout, 1))
