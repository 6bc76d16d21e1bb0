"""What the metrics share: handling lists of arguments, and matching outputs to classes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from prpy.classify.decisions.labels import classified, column_classes
from prpy.core.arithmetic import are_mappings
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError, counted
from prpy.core.inputs import check_classes
from prpy.core.mapping import is_list_of_operands
from prpy.core.names import check_shared_classes, renumbered
from prpy.core.outputs import named_outputs
from prpy.core.routine import Routine, Step
from prpy.core.running import run_fixed
from prpy.core.traits import Shift
from prpy.core.values import LogValues, NegatedCosts, ThresholdedScores, Values
from prpy.evaluate.results import ErrorTable

ALL_REJECTED = "the classifier rejected every object, so there is no error to count."
_LOG_ODDS_DECIMALS = 11


def measure(heading: Callable[..., str], shift: Shift | None = None) -> Callable[[Any], Any]:
    """Declare a metric ``function(a, w, ...)``: as ``fixed``, but lists give a table.

    ``heading`` gets the parameters, and returns the table's heading.
    """

    def decorate(function: Callable[..., Any]) -> Routine:
        plain = fixed(function, takes="outputs", role="measure", shift=shift).traits
        run = partial(_over_lists, heading=heading)
        return Routine(function, replace(plain, run=run, takes_lists=True, row_outputs=("c",)))

    return decorate


def _over_lists(step: Step, data: Any, heading: Callable[..., str]) -> Any:
    if are_mappings(data):
        return [mapping * step for mapping in data]
    w: Any = step.parameters.get("w")
    if not is_list_of_operands(data) and not are_mappings(w):
        return run_fixed(step, data)
    if is_list_of_operands(data):
        paired = are_mappings(w) and all(map(are_mappings, w))
        if paired and len(w) != len(data):
            raise UsageError(
                f"got {counted(len(w), 'list')} of classifiers for "
                f"{counted(len(data), 'test set')}. Give one list to each set, or one for all."
            )
        pairs = list(zip(data, w if paired else [w] * len(data), strict=True))
    else:
        pairs = [(data, one) for one in w]
    results = [
        Step(step.routine, step.parameters | {"w": one}, step.full_output)(a) for a, one in pairs
    ]
    outputs = list(map(list, zip(*results, strict=True))) if step.full_output else [results]
    outputs[0] = _as_table(outputs[0], data, w, heading(**step.parameters))
    if step.full_output:
        return named_outputs(dict(zip(results[0]._fields, outputs, strict=True)))
    return outputs[0]


def _as_table(errors: list[Any], data: Any, w: Any, heading: str) -> list[Any]:
    """The errors as a table, if each row and each column has one name."""
    sets = data if is_list_of_operands(data) else [data]
    have_names = all(isinstance(a, Dataset) or hasattr(a, "in_blocks") for a in sets)
    if not have_names or not are_mappings([w]):
        return errors
    if is_list_of_operands(data) and are_mappings(w):  # each row is a table already
        w, *others = (getattr(row, "classifiers", None) for row in errors)
        if w is None or any(names != w for names in others):
            return errors
    elif are_mappings(w) and any(map(are_mappings, w)):
        return errors
    return ErrorTable(errors, w, data, measure=heading)


def labelled_outputs(a: Dataset, w: Any, *, all_new: bool = False) -> Dataset:
    """The checked outputs on a labelled set. ``all_new`` allows that it shares no class with w."""
    d = classified(a, w)
    check_classes(d)
    if not len(d.featlab) or not (d.classified or {*d.featlab.tolist()} & {*d.lablist.tolist()}):
        raise PrpyError(
            "the data is not a classifier's output, as its columns have no class names. "
            "Apply a trained classifier first: a * w * testc."
        )
    check_shared_classes(d.lablist, d.featlab, all_new=all_new)
    return d


def has_threshold(d: Dataset) -> bool:
    """Whether these are a data description's outputs: a score, and one threshold for all."""
    if d.featlab.tolist() != ["target", "outlier"]:
        return False
    second = (d.values.log if isinstance(d.values, LogValues) else d.data)[:, 1]
    return bool(np.all(second == second[:1]))


@dataclass(frozen=True)
class Predictions:
    """A classifier's outputs, read in terms of the classes of the test set."""

    d: Dataset
    output_classes: np.ndarray  # each output's class in the classifier; 0 is the reject output
    test_classes: np.ndarray  # each output's class in the test set, or 0
    predicted: np.ndarray  # each object's predicted class in the test set, or 0
    rejected: np.ndarray

    @classmethod
    def of(cls, a: Dataset, w: Any) -> "Predictions":
        d = labelled_outputs(a, w)
        columns, names = column_classes(d)
        test_classes, winners = renumbered(columns, names, d.lablist), d.values.winners()
        return cls(d, columns, test_classes, test_classes[winners], columns[winners] == 0)

    @property
    def kept(self) -> np.ndarray:
        """Which objects are labelled and not rejected."""
        kept = (self.d.nlab > 0) & ~self.rejected
        if not kept.any():
            raise PrpyError(ALL_REJECTED)
        return kept

    def confidences(self, *, normalised: bool) -> np.ndarray:
        """The outputs of the kept objects, with a column for each class of the test set."""
        if isinstance(self.d.values, NegatedCosts):
            raise PrpyError(
                "this measure needs confidences, but the outputs are costs. "
                "Use testcost, or train without costs: setcost(a, None)."
            )
        return self._in_test_classes(self._per_class(normalised).array, 0.0)

    def scores(self, *, normalised: bool) -> np.ndarray:
        """As ``confidences``, after a monotonic transformation that suits ranking."""
        if np.count_nonzero(np.unique(self.output_classes)) == 1:  # negated for the other classes
            only = ranking_scores(self._per_class(normalised=False))
            return self._in_test_classes(only, -only)
        if not normalised and has_threshold(self.d):  # which would rank no object above another
            score = ranking_scores(self.d.values.take(slice(None), slice(1)))
            return self._in_test_classes(np.hstack([-score, score]), -np.inf)
        return self._in_test_classes(ranking_scores(self._per_class(normalised)), -np.inf)

    def _per_class(self, normalised: bool) -> Values:
        """The highest output for each of the classifier's classes."""
        values = self.d.values
        if normalised and isinstance(values, ThresholdedScores):  # before its columns are sorted
            values = values.normalised()
        masks = [self.output_classes == c for c in range(1, self.output_classes.max() + 1)]
        if any(mask.sum() > 1 for mask in masks):
            is_log = isinstance(values, LogValues)
            matrix = values.log if isinstance(values, LogValues) else values.array
            highest = np.column_stack([matrix[:, mask].max(axis=1) for mask in masks])
            values = LogValues(highest) if is_log else Values(highest)
        elif not np.array_equal(self.output_classes, np.arange(1, len(self.output_classes) + 1)):
            values = values.take(slice(None), np.argmax(masks, axis=1))
        return values.normalised() if normalised else values

    def _in_test_classes(self, matrix: np.ndarray, fill_value: Any) -> np.ndarray:
        padded = np.full((len(matrix), len(self.d.lablist) + 1), fill_value, np.float64, order="F")
        accepting = self.output_classes > 0
        padded[:, self.test_classes[accepting]] = matrix[:, self.output_classes[accepting] - 1]
        return padded[:, 1:] if (kept := self.kept).all() else padded[kept, 1:]


def ranking_scores(values: Values) -> np.ndarray:
    """Scores in the order of the values, in which rounding neither makes nor breaks ties.

    Posteriors become log odds, ``log(p / (1 - p))``. Other outputs stay as they are.
    """
    # In column-major order, the sums and maxima of short rows are many times faster.
    p = np.asfortranarray(values.array, np.float64)
    if p.min() < 0 or p.max() > 1 or np.abs(p.sum(axis=1) - 1).max() > 1e-12:
        return values.log if isinstance(values, LogValues) else p
    # For the largest posterior 1 - p may round to 0, so it is taken as the sum of the others.
    with np.errstate(divide="ignore"):
        log = np.asfortranarray(values.log) if isinstance(values, LogValues) else np.log(p)
    if log.shape[1] == 2:
        return (log - log[:, ::-1]).round(_LOG_ODDS_DECIMALS)
    largest = np.arange(len(log)), log.argmax(axis=1)
    others = log.copy("F")
    others[largest] = -np.inf
    log_complement = np.log1p(-np.exp(others))
    second = np.nan_to_num(others.max(axis=1))
    with np.errstate(divide="ignore"):
        log_complement[largest] = second + np.log(np.exp(others - second[:, None]).sum(axis=1))
    return (log - log_complement).round(_LOG_ODDS_DECIMALS)
