"""The records of datasets, clusterings and the mappings that hold others together."""

import functools
from typing import Any

import numpy as np

from prpy.combine.weighted_voting import vote_weights
from prpy.core.calculations import Calculation
from prpy.core.chains import ChosenColumns, Sequential
from prpy.core.clustering import Clustering
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.labelling import Labelling
from prpy.core.namespace import public_names
from prpy.core.routine import Routine, Step
from prpy.core.stored import Record, within
from prpy.core.trained import Applied, Trained
from prpy.core.values import (
    LazyConfidences,
    LogValues,
    NegatedCosts,
    ScaledLogValues,
    ThresholdedScores,
    Values,
)
from prpy.io.record import DamageError, UnknownNameError, look_up
from prpy.io.store.sklearn.records import SKLEARN_ROUTINES, check_method

# A routine or parameter that is renamed keeps its stored name here: {"stored": "renamed"},
# and {"routine": {"stored": "renamed"}}.
RENAMED_ROUTINES: dict[str, str] = {}
RENAMED_PARAMETERS: dict[str, dict[str, str]] = {}


@functools.cache
def routines() -> dict[str, Routine]:
    """The public routines, and those behind ``from_sklearn`` and ``wvotec``, by stored name."""
    stored = {new: old for old, new in RENAMED_ROUTINES.items()}
    private = SKLEARN_ROUTINES | {"vote_weights": vote_weights}
    return private | {
        stored.get(name, name): value
        for name, value in public_names().items()
        if isinstance(value, Routine)
    }


@functools.cache
def routine_names() -> dict[Routine, str]:
    """The stored name of each public routine: its own, if it has aliases."""
    names = {routine: name for name, routine in routines().items()}
    return names | {one: name for name, one in routines().items() if name == one.__name__}


def stored_parameters(routine: Routine) -> dict[str, str]:
    """From the stored names of a routine's parameters to their present ones."""
    renamed = RENAMED_PARAMETERS.get(routine_names().get(routine, ""), {})
    return {name: name for name in routine.signature.all if name not in renamed.values()} | renamed


def _routine(routine: str) -> Routine:
    return look_up(routine, routines(), "routine")


def _step_fields(step: Step) -> tuple[Any, ...]:
    stored = {new: old for old, new in stored_parameters(step.routine).items()}
    parameters = {stored[name]: value for name, value in step.parameters.items()}
    return step.routine, parameters, step.full_output, step.n_jobs


def _step(
    routine: Routine, parameters: dict[str, Any], full_output: bool, n_jobs: int | None
) -> Step:
    # The values were checked before they were saved. Checking them again would let a file
    # name any function of NumPy, through mapm.
    names = stored_parameters(routine)
    if unknown := parameters.keys() - names.keys():
        lost = f"the parameter {min(unknown)!r} of {routine.__name__}"
        if routine in routine_names():
            raise UnknownNameError(lost)
        raise PrpyError(f"the file sets {lost}, which no longer has it. Give it back its name.")
    if routine in SKLEARN_ROUTINES.values():
        check_method(parameters)
    step = Step(routine, {names[name]: value for name, value in parameters.items()}, full_output)
    step.n_jobs = n_jobs
    return step


def _dataset(**fields: Any) -> Dataset:
    a = object.__new__(Dataset)
    a.__setstate__(fields)
    rows = [*a.idents.values(), *(labelling.nlab for labelling in a.labellings.values())]
    if (
        not all(hasattr(a, name) for name in Dataset.__annotations__)
        or a.lablistname not in a.labellings
        or any(len(column) != len(a) for column in rows)
        or not {len(a.featlab), len(a.featdom)} <= {0, a.shape[1]}
        or not all(isinstance(one, Labelling) for one in a.labellings.values())
        or len(a.shape) != 2
        or (a.signature is not None and np.shape(getattr(a.signature, "signs", 0)) != a.shape[1:])
    ):
        raise DamageError("the fields of a dataset do not fit together")
    return a


def _confidences(array: np.ndarray, winners: np.ndarray) -> Values:
    if winners.shape != array.shape[:1] or not within(winners, array.shape[1]):
        raise DamageError("the winners of its confidences are not among their columns")
    return LazyConfidences((len(winners), array.shape[1]), lambda: array, lambda: winners)


CORE_RECORDS = {
    "dataset": Record(
        Dataset,
        "values labellings lablistname idents featlab featsize featsets objsize name user "
        "classified featdom signature",
        build=_dataset,
        optional="signature",
    ),
    "labelling": Record(Labelling, "nlab names kind targets prior cost"),
    "values": Record(Values, "array"),
    "log_values": Record(LogValues, "log"),
    "scaled_log_values": Record(
        ScaledLogValues,
        "relative common",
        ScaledLogValues.terms,
        lambda relative, common: ScaledLogValues(relative, lambda: common),
    ),
    "confidences": Record(None, "array winners", lambda x: (x.array, x.winners()), _confidences),
    "thresholded_scores": Record(ThresholdedScores, "array"),
    "negated_costs": Record(NegatedCosts, "outputs cost"),
    "clustering": Record(
        Clustering,
        "prototypes labelling idents",
        lambda x: (np.asarray(x), x.labelling, x.idents),
    ),
    "routine": Record(None, "routine", lambda x: [routine_names()[x.routine]], _routine),
    "step": Record(Step, "routine parameters full_output n_jobs", _step_fields, _step),
    "chain": Record(Sequential, "steps"),
    "side_by_side": Record(SideBySide, "parts split sizes"),
    "calculation": Record(Calculation, "left symbol right"),
    "columns": Record(ChosenColumns, "key"),
    "trained": Record(
        Trained,
        "model routine name size_in size_out labels_in labels featsize columns cost classifies",
    ),
    "applied": Record(Applied, "mapping"),
}
