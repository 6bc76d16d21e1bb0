"""The function that rebuilds a trained mapping, by the name of PRTools' routine that runs it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.trained import Model
from prpy.io.matlab.values import Fields


class Leaf(NamedTuple):
    """A model, with what ``Trained`` needs to know about it."""

    model: Model
    labels_in: np.ndarray = NO_NAMES
    columns: np.ndarray | None = None
    classifies: bool = False
    regresses: bool = False  # its outputs estimate targets
    inputs: int = 0  # the number of features, if the mapping does not state it


# From the field ``data`` and the numbers of inputs and outputs, which are 0 if not stated.
LeafBuilder = Callable[[Any, int, int], Leaf]
# From all fields, and whether the mapping gets the user's own features.
Builder = Callable[[Fields, bool], Mapping]

LEAVES: dict[str, LeafBuilder] = {}
BUILDERS: dict[str, Builder] = {}
# Each gives the fields from which a mapping is built, changed or not.
REWRITES: list[Callable[[Fields], Fields]] = []


def leaf(*routines: str) -> Callable[[LeafBuilder], LeafBuilder]:
    """Register the function that gives the model of these routines."""

    def register(function: LeafBuilder) -> LeafBuilder:
        LEAVES.update(dict.fromkeys(routines, function))
        return function

    return register


def builder(*routines: str) -> Callable[[Builder], Builder]:
    """Register the function that gives the whole mapping of these routines."""

    def register(function: Builder) -> Builder:
        BUILDERS.update(dict.fromkeys(routines, function))
        return function

    return register
