"""From a model to a trained mapping, for the nodes that are no composition of others."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from prpy.core.arrays import as_size
from prpy.core.errors import PrpyError
from prpy.core.names import NO_NAMES, are_words
from prpy.core.trained import Model, Trained
from prpy.core.values import as_values
from prpy.io.matlab.mappings.parameters import name_of, stated_size, unusable
from prpy.io.matlab.mappings.registry import builder
from prpy.io.matlab.values import Fields, vector_of


class Leaf(NamedTuple):
    """A model, with what ``Trained`` needs to know about it."""

    model: Model
    labels_in: np.ndarray = NO_NAMES
    columns: np.ndarray | None = None
    classifies: bool = False
    regresses: bool = False  # its outputs estimate targets
    inputs: int = 0  # instead of the stated number
    outputs: int = 0  # instead of the stated number, which is checked by applying the model


# From the field ``data`` and the numbers of inputs and outputs, which are 0 if not stated.
LeafBuilder = Callable[[Any, int, int], Leaf]
LEAVES: set[str] = set()


def _sizes(fields: Fields) -> tuple[int, int]:
    return stated_size(fields, "size_in"), stated_size(fields, "size_out")


def leaf(*routines: str) -> Callable[[LeafBuilder], LeafBuilder]:
    """Register the function that gives the model of these routines."""

    def register(function: LeafBuilder) -> LeafBuilder:
        @builder(*routines)
        def build(fields: Fields, is_first: bool) -> Trained:
            return trained_from(function(fields["data"], *_sizes(fields)), fields, is_first)

        LEAVES.update(routines)
        return function

    return register


def trained_from(built: Leaf, fields: Fields, is_first: bool) -> Trained:
    """The mapping of the model that was built from these fields."""
    model, names, columns = built[:3]
    routine, (inputs, outputs) = fields["mapping_file"], _sizes(fields)
    if not (inputs := built.inputs or inputs):
        raise unusable(f"its {routine} does not state how many features it takes")
    width = built.outputs or as_values(model.apply(np.zeros((1, inputs)))).shape[1]
    outputs = built.outputs or outputs or width
    if width != outputs if columns is None else not 0 <= columns[0] <= columns[-1] < outputs:
        raise unusable(f"its {routine} does not give the {outputs} outputs that it states")
    # Numbers are PRTools' default names, and say nothing about the order of the features.
    names = names if is_first and are_words(names) and len(names) == inputs else NO_NAMES
    columns = None if columns is None or len(columns) == outputs else columns
    w = Trained(model, routine, name_of(fields), inputs, outputs, names, NO_NAMES, columns=columns)
    w.classifies = built.classifies and outputs > 1
    if built.regresses:
        vars(w)["regresses"] = True
    with suppress(PrpyError):
        w.featsize = as_size(vector_of(fields["size_out"]), outputs, "output")
    return w
