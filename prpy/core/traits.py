"""What a routine is. Its decorator declares that once, and all other code reads it from here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
# A value, or a function that gets the routine's parameters by name and returns the value.
ByParameters: TypeAlias = T | Callable[..., T]

Kind = Literal["fixed", "untrained", "trained", "combiner"]
Role = Literal["classifier", "regressor", "clusterer", "outlier_detector", "transformer", "measure"]
Takes = Literal[
    "features",  # a Dataset of finite numbers
    "distances",  # of which none is negative
    "dissimilarities",  # which are square too
    "outputs",  # of a classifier
    "dataset",
    "clustering",
    "images",
    "anything",
]
Shift = Callable[[tuple[Any, ...]], tuple[Any, ...]]
Columns = Callable[[int, np.ndarray], tuple[int, np.ndarray]]


@dataclass(frozen=True, kw_only=True)
class IndexTraits:
    """What MATLAB counts from 1, and lays out as a row. ``@checked`` functions have these too.

    A ``Clustering`` holds indices by its type, and needs no entry.
    """

    index_parameters: ByParameters[tuple[str, ...]] = ()
    # By their names under full_output, where a sole output is 'result'. 'r[:, 2:]' is a part.
    index_outputs: ByParameters[tuple[str, ...]] = ()
    row_outputs: ByParameters[tuple[str, ...]] = ()  # PRTools gives other vectors as columns


@dataclass(frozen=True, kw_only=True)
class Traits(IndexTraits):
    """A routine's declaration. Every field but the first two is a keyword of the decorators."""

    kind: Kind
    run: Callable[[Any, Any], Any]  # from a Step and what it was given, to the result

    # What it is for
    role: ByParameters[Role | None] = None  # None leaves a chain in the role that it had
    name: ByParameters[str | None] = None  # in tables and legends
    two_classes_only: bool = False
    poor_score: bool = False  # it is weak by design, so scikit-learn's checks expect less

    # Its input
    takes: Takes = "features"
    takes_lists: bool = False  # whole, where other routines go through them one by one
    allows_missing: bool = False  # a trained model says so by an attribute of this name
    data_by: Literal["type", "count"] = "type"  # how a first argument is recognised as data
    shift: Shift | None = None  # puts positional parameters in their places
    preceding: str | None = None  # the parameter that w becomes in w * routine, if it is not given

    # Its output
    returns: Any = None  # a named tuple class, if it always gives several outputs
    outputs: ByParameters[tuple[str, ...]] = ()  # the attributes that full_output adds
    gives_features: bool = True  # a matrix with a row for each object is their new features
    keeps_features: bool = False  # each output column keeps the name of that input column
    per_bag: ByParameters[bool] = False  # it gives a row for each bag, and needs whole bags
    columns: Columns | None = None  # the number and names of the outputs, from the inputs'

    # In a chain that is trained
    training_only: bool = False
    when_trained: Callable[[Any, Any], Any] | None = None  # from a Step and the training set
    cleans: bool = False  # when_trained holds after the last untrained step too

    # On data that is not in memory
    blockwise: ByParameters[bool] = False  # it treats each object alone, so Dask's blocks will do
    per_object: ByParameters[bool] = False  # the same, and it can wait in a datafile's queue


def resolved(trait: ByParameters[T], parameters: dict[str, Any]) -> T:
    """The value of a trait for these parameters."""
    return trait(**parameters) if callable(trait) else trait
