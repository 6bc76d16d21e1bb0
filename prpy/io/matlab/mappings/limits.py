"""Limits on what a mapping may ask for that its file does not hold."""

import math
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.io.matlab.limits import MAX_VARIABLE_SIZE, too_large
from prpy.io.matlab.mappings.parameters import stated_size, unusable
from prpy.io.matlab.mappings.version3 import is_version_3
from prpy.io.matlab.values import Fields

# The inputs and outputs of all nodes together. A tree, say, takes features without a number for
# each, and every composition states the sizes of its parts again.
_FREE_FEATURES, _FEATURES_PER_NUMBER = 2**25, 64
_MAX_NODES = 2**17  # in version 7.3 they can share their fields, and so take no space


def check_stated_sizes(stored: Any) -> None:
    """Refuse mappings whose sizes alone would cost much memory or time, before any is built."""
    waiting, nodes, features, numbers, filled_in = [stored], 0, 0, 0, 0
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, Fields):
            waiting += value.values()
            if "size_in" in value and "size_out" in value:
                nodes += 1
                features += stated_size(value, "size_in") + stated_size(value, "size_out")
            elif is_version_3(value):
                nodes += 1
                features += abs(int(value["k"])) + abs(int(value["c"]))
        elif hasattr(value, "toarray"):
            numbers, filled_in = numbers + value.nnz, filled_in + math.prod(value.shape)
        elif isinstance(value, np.ndarray):
            numbers += value.size
        if nodes > _MAX_NODES:
            raise PrpyError(f"it has more than {_MAX_NODES:,} parts. Train it again in Python.")
    if 8 * filled_in > MAX_VARIABLE_SIZE:
        remedy = "The record in its place has them in its fields."
        raise too_large("its sparse data, with the zeros filled in,", MAX_VARIABLE_SIZE, remedy)
    if features > _FREE_FEATURES + _FEATURES_PER_NUMBER * numbers:
        raise unusable(f"its parts state {features:,} features, but hold {numbers:,} numbers")
