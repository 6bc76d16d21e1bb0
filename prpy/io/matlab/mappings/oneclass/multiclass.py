"""A stored ``multic``."""

from typing import Any

import numpy as np

from prpy.io.matlab.mappings.compositions import node_from
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import finite, unusable
from prpy.oneclass.multiclass import ClassDescriptions
from prpy.oneclass.sets import are_one_class_names


@leaf("multic")
def _multic(data: Any, inputs: int, outputs: int) -> Leaf:
    stored = data["w"] if isinstance(data["w"], list) else [data["w"]]
    members = tuple(node_from(one, is_first=False) for one in stored)
    if not all(w.kind == "trained" and are_one_class_names(w.labels) for w in members):
        raise unusable("its parts are not all trained one-class classifiers")
    scales = finite(data["sc"], "scales", len(members))
    if not scales.all():
        raise unusable("one of its scales is 0")
    # A negative scale would make a class accept just what its description rejects.
    model = ClassDescriptions(members, np.abs(scales), np.zeros(len(members)))
    return Leaf(model, classifies=True)
