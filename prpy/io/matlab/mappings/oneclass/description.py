"""What all stored data descriptions share: the threshold and the two outputs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.names import NO_NAMES
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import feature_names_of, unusable
from prpy.io.matlab.values import vector_of
from prpy.oneclass.description import Description, Scored

# From the field ``data`` and the number of features, to a record with a score.
RecordBuilder = Callable[[Any, int], Any]


def _with_stored_threshold(record: Any, data: Any) -> Description:
    threshold = vector_of(data["threshold"])
    if len(threshold) != 1 or np.isnan(threshold[0]):
        raise unusable("its threshold is not one number")
    return Description.with_threshold(record, float(threshold[0]))


def description(
    *routines: str, training_set: str | None = None
) -> Callable[[RecordBuilder], RecordBuilder]:
    """Register the function that gives the record of these data descriptions.

    The threshold is the field of that name, read as ``Description.threshold``. A function that
    knows better returns ``Scored(record, threshold=t)``, in the units of the record's method.
    ``training_set`` is a field with a dataset that names the features.
    """

    def register(function: RecordBuilder) -> RecordBuilder:
        @leaf(*routines)
        def build(data: Any, inputs: int, outputs: int) -> Leaf:
            if not inputs or outputs not in (0, 2):
                raise unusable(f"its description states {inputs} features and {outputs} outputs")
            built = function(data, inputs)
            if isinstance(built, Scored) and built.threshold is not None:
                model = Description(built.record, float(built.threshold))
            else:
                model = _with_stored_threshold(built, data)
            names = feature_names_of(data[training_set]) if training_set else NO_NAMES
            return Leaf(model, names, classifies=True, outputs=2)

        return function

    return register
