"""From the fields of a stored mapping to a working one, and the mappings that hold others."""

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.classify.decisions.reject_option import Rejection
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.calculations import Calculation
from prpy.core.chains import Sequential
from prpy.core.composites import parallel, stacked
from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.core.trained import Applied, Trained
from prpy.core.values import Values
from prpy.data.sampling import gendat
from prpy.io.integers import int_if_whole
from prpy.io.matlab.datasets import dataset_from, is_dataset
from prpy.io.matlab.mappings.leaves import LEAVES
from prpy.io.matlab.mappings.limits import check_stated_sizes
from prpy.io.matlab.mappings.models import WeightedOutputs
from prpy.io.matlab.mappings.outputs import as_single_step, with_costs, with_outputs
from prpy.io.matlab.mappings.parameters import name_of, stated_size
from prpy.io.matlab.mappings.registry import BUILDERS, REWRITES, builder
from prpy.io.matlab.mappings.routines import lacking, stored_call
from prpy.io.matlab.mappings.steps import TrainingSample
from prpy.io.matlab.mappings.version3 import from_version_3, is_version_3
from prpy.io.matlab.values import Fields, is_empty, matrix_of, names_of, vector_of
from prpy.transform.affine import Affine
from prpy.transform.column_selection import Selection

_FIELDS = {"mapping_file", "mapping_type", "data", "size_in", "size_out"}
_COMPOSITES = ("sequential", "stacked", "parallel", "fixedcc", "dyadicm")
_RULES = ("average", "max", "mean", "median", "min", "perc", "prod", "vote")
_OPERATORS = {"plus": "+", "minus": "-", "rdivide": "/"}


def is_mapping(fields: Fields) -> bool:
    """Whether these are a mapping's fields."""
    return fields.keys() >= _FIELDS or is_version_3(fields)


def _as_link(step: Mapping) -> Mapping:
    return TrainingSample(step) if isinstance(step, Step) and step.routine is gendat else step


@builder("sequential")
def _sequential(fields: Fields, is_first: bool) -> Mapping:
    before, after = fields["data"]
    before, after = node_from(before, is_first), node_from(after, is_first=False)
    chain = Sequential([_as_link(before), _as_link(after)])
    if not isinstance(after, Trained) or after.cost is not None or not all(before.shape):
        return chain
    # PRTools selects, sums and pads densities in these two ways, where they would underflow.
    model = after.model
    if isinstance(model, Selection):
        return before[:, model.selected]
    if gives_bag_rows(before):
        return chain
    if isinstance(model, Affine) and model.rot.min() >= 0 and not model.offset.any():
        summed = WeightedOutputs(Applied(before), model.rot)
        return replace(as_single_step(chain, after.size_out), model=summed)
    return chain


@builder("stacked", "parallel")
def _stacked_or_parallel(fields: Fields, is_first: bool) -> Mapping:
    parts = [node_from(part, is_first) for part in fields["data"] if isinstance(part, Fields)]
    if fields["mapping_file"] == "stacked":
        return stacked(parts)
    sizes = fields["data"][-1]
    return parallel(parts, None if isinstance(sizes, Fields) else vector_of(sizes).tolist())


@builder("fixedcc")
def _fixedcc(fields: Fields, is_first: bool) -> Mapping:
    members, rule, _, par = [*fields["data"], None, None][:4]
    if rule not in _RULES:
        raise PrpyError(
            f"prpy does not have the combining rule {described(rule)}. Combine the classifiers in "
            "Python, with meanc or a rule of your own (see help(combiner))."
        )
    combine = stored_call(rule if rule == "perc" else f"{rule}c", arguments_from(par))
    return combine if is_empty(members) else node_from(members, is_first) * combine


@builder("dyadicm")
def _dyadicm(fields: Fields, is_first: bool) -> Mapping:
    """An operator on two mappings, or on one and a number."""
    data = fields["data"]
    data = data[0] if isinstance(data[0], list) else data
    if not isinstance(data[0], Fields):
        return stored_call("dyadicm", arguments_from(data))
    left, (right, operator, *more) = node_from(data[0], is_first), arguments_from(data[1:])
    if more:  # PRTools 4 has stacked the two
        return left * stored_call("dyadicm", [right, operator])
    if operator in _OPERATORS:
        return Calculation(left, _OPERATORS[operator], right)
    if operator == "times" and not isinstance(right, Mapping):
        return Calculation(right, "*", left)
    if isinstance(right, Mapping):
        return stacked([left, right]) * stored_call("dyadicm", [operator])
    return left * stored_call("mapm", [operator, right])


@builder("costm")
def _costm(fields: Fields, is_first: bool) -> Mapping:
    classifier, cost, *names = fields["data"]
    if (w := node_from(classifier, is_first)).kind == "untrained":
        return w * stored_call("costm", arguments_from([cost, *names]))
    return with_costs(w, matrix_of(cost))


@builder("rejectm")
def _rejectm(fields: Fields, is_first: bool) -> Mapping:
    return Rejection(Values(matrix_of(fields["data"]["thr"])), names_of(fields["labels"]))


def _argument(value: Any) -> Any:
    if isinstance(value, Fields):
        if is_mapping(value):
            return node_from(value, is_first=False)
        if is_dataset(value):
            return dataset_from(value)
        if value.classname == "function_handle":
            return value["function"]
        return {key: _argument(item) for key, item in value.items()}
    if is_empty(value):
        return None
    if isinstance(value, list | str):
        return value if isinstance(value, str) else list(map(_argument, value))
    array = value if getattr(value, "dtype", np.dtype(float)).kind in "bU" else matrix_of(value)
    array = int_if_whole(np.atleast_2d(array))
    return array.item() if array.size == 1 else array[0] if len(array) == 1 else array


def arguments_from(data: Any) -> list[Any]:
    """The arguments in a cell array, or a single one, as prpy's routines take them."""
    if isinstance(data, list):
        return list(map(_argument, data))
    return [] if (only := _argument(data)) is None else [only]


def _is_call(fields: Fields) -> bool:
    """Whether the mapping is a routine with arguments, and holds neither a model nor parts."""
    routine, kind = fields["mapping_file"], fields["mapping_type"]
    if kind == "trained" or routine in _COMPOSITES:
        return False
    return not (kind == "fixed" and routine in LEAVES and stated_size(fields, "size_in"))


def node_from(fields: Any, is_first: bool) -> Mapping:
    """The mapping at a node of the tree; ``is_first`` if it gets the user's own features."""
    fields = from_version_3(fields) if is_version_3(fields) else fields
    if is_empty(fields["mapping_file"]):
        return stored_call("unitm", [])
    for rewrite in REWRITES:
        fields = rewrite(fields)
    routine = fields["mapping_file"]
    if _is_call(fields):
        w = stored_call(routine, arguments_from(fields["data"]))
    elif routine in BUILDERS:
        w = BUILDERS[routine](fields, is_first)
    else:
        raise lacking(routine)
    w = with_outputs(w, fields)
    return w.named(name) if (name := name_of(fields)) and name != w.name else w


def mapping_from(fields: Fields) -> Mapping:
    """The mapping in these fields."""
    check_stated_sizes(fields)
    return node_from(fields, is_first=True)
