"""Mappings that are made of others, and what PRTools does to the outputs of every mapping."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from prpy.classify.decisions.calibration import Hyperplane
from prpy.classify.decisions.labels import classc
from prpy.classify.decisions.reject_option import Rejection
from prpy.combine.fixed_rules import maxc, meanc, medianc, minc, prodc, votec
from prpy.combine.weighted_voting import wvotec
from prpy.core.arrays import as_size
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide, parallel, stacked
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, are_words, match_names, names_at
from prpy.core.trained import Applied, Trained
from prpy.core.values import Values, as_values
from prpy.io.integers import int_if_whole
from prpy.io.matlab.datasets import dataset_from, is_dataset
from prpy.io.matlab.mappings.models import WeightedOutputs
from prpy.io.matlab.mappings.registry import BUILDERS, LEAVES, builder
from prpy.io.matlab.mappings.routines import lacking, stored_call
from prpy.io.matlab.values import Fields, is_empty, matrix_of, names_of, vector_of
from prpy.transform.affine import Affine, coefficients
from prpy.transform.column_selection import Selection
from prpy.transform.feature_maps import Elementwise, Monomials
from prpy.transform.normalisation import normm
from prpy.transform.sigmoid import sigm

_RULES = {"max": maxc, "mean": meanc, "median": medianc, "min": minc, "prod": prodc, "vote": votec}
_COMPOSITES = ("sequential", "stacked", "parallel", "fixedcc")
_DENSITIES = ("normal_map", "parzen_map")
_SIGMOID, _NORMALISED = 1, 2  # the bits of out_conv


def is_mapping(fields: Fields) -> bool:
    """Whether these are a mapping's fields."""
    return fields.keys() >= {"mapping_file", "mapping_type", "data", "size_in", "size_out"}


def _size(fields: Fields, name: str) -> int:
    return 0 if is_empty(fields[name]) else round(vector_of(fields[name]).prod())


def _leaf(fields: Fields, is_first: bool) -> Trained:
    routine = fields["mapping_file"]
    inputs, outputs = _size(fields, "size_in"), _size(fields, "size_out")
    built = LEAVES[routine](fields["data"], inputs, outputs)
    model, names, columns, classifies = built[:4]
    if not (inputs := built.inputs or inputs):
        raise PrpyError(f"its {routine} does not state how many features it takes.")
    if isinstance(model, Selection):
        outputs = len(model.selected)
    if not isinstance(model, Elementwise | Monomials):  # these refuse some objects
        width = as_values(model.apply(np.zeros((1, inputs)))).shape[1]
        outputs = outputs or width
        if width != outputs if columns is None else not 0 <= columns[0] <= columns[-1] < outputs:
            raise PrpyError(f"its {routine} does not give the {outputs} outputs that it states.")
    # Numbers are PRTools' default names, and say nothing about the order of the features.
    names = names if is_first and are_words(names) and len(names) == inputs else NO_NAMES
    columns = None if columns is None or len(columns) == outputs else columns
    w = Trained(model, routine, "", inputs, outputs, names, NO_NAMES, columns=columns)
    w.classifies = outputs > 1 and (classifies or routine in (*_DENSITIES, "knn_map", "onec"))
    if built.regresses:
        vars(w)["regresses"] = True
    with suppress(PrpyError):
        w.featsize = as_size(vector_of(fields["size_out"]), outputs, "output")
    return w


@builder("sequential")
def _sequential(fields: Fields, is_first: bool) -> Mapping:
    before, after = fields["data"]
    before, after = mapping_from(before, is_first), mapping_from(after, is_first=False)
    chain = Sequential([before, after])
    if not isinstance(after, Trained) or after.cost is not None or not all(before.shape):
        return chain
    # PRTools selects, sums and pads densities in these two ways, where they would underflow.
    model = after.model
    if isinstance(model, Selection):
        return before[:, model.selected]
    if isinstance(model, Affine) and model.rot.min() >= 0 and not model.offset.any():
        summed = WeightedOutputs(Applied(before), model.rot)
        return replace(_as_single_step(chain, after.size_out), model=summed)
    return chain


@builder("stacked", "parallel")
def _stacked_or_parallel(fields: Fields, is_first: bool) -> Mapping:
    parts = [mapping_from(part, is_first) for part in fields["data"] if isinstance(part, Fields)]
    if fields["mapping_file"] == "stacked":
        return stacked(parts)
    sizes = fields["data"][-1]
    return parallel(parts, None if isinstance(sizes, Fields) else vector_of(sizes).tolist())


@builder("fixedcc")
def _fixedcc(fields: Fields, is_first: bool) -> Mapping:
    members, rule = fields["data"][:2]
    if rule not in _RULES:
        raise PrpyError(
            f"the combining rule {rule!r} cannot be loaded. Save the classifiers apart."
        )
    return _RULES[rule] if is_empty(members) else mapping_from(members, is_first) * _RULES[rule]


@builder("wvotec")
def _wvotec(fields: Fields, is_first: bool) -> Mapping:
    members, weights = fields["data"]
    voters = _stacked_or_parallel(members, is_first)
    assert isinstance(voters, SideBySide)
    w, own = wvotec(voters, vector_of(weights)), voters.parts[-1].labels
    # PRTools keeps the classifiers' order of the classes, which need not be sorted.
    return w if np.array_equal(w.labels, own) else w[:, match_names(own, w.labels) - 1]


@builder("costm")
def _costm(fields: Fields, is_first: bool) -> Mapping:
    classifier, cost = fields["data"][:2]
    return _with_costs(mapping_from(classifier, is_first), matrix_of(cost))


@builder("rejectm")
def _rejectm(fields: Fields, is_first: bool) -> Mapping:
    return Rejection(Values(matrix_of(fields["data"]["thr"])), names_of(fields["labels"]))


def _as_single_step(w: Mapping, outputs: int) -> Trained:
    """As a single step, whose outputs can be given names and costs."""
    if isinstance(w, Trained) and w.cost is None:
        return w
    start = w
    while isinstance(start, Sequential) or (isinstance(start, SideBySide) and not start.split):
        start = (+start)[0]
    names = start.labels_in if isinstance(start, Trained) else NO_NAMES
    return Trained(Applied(w), "loadmat", w.name, w.size_in, outputs, names, w.labels)


def _with_labels(w: Mapping, labels: np.ndarray) -> Mapping:
    """With these names for the outputs, if they fit."""
    if len(labels) == w.size_out and w.size_in and not np.array_equal(labels, w.labels):
        return replace(_as_single_step(w, w.size_out), labels=labels)
    return w


def _with_costs(w: Mapping, cost: np.ndarray, labels: np.ndarray = NO_NAMES) -> Mapping:
    """With these costs, if there are any; ``labels`` name the decisions, if they fit."""
    if not cost.size:
        return w
    classes, decisions = cost.shape
    if classes != w.size_out or decisions < classes:
        raise PrpyError(f"its costs are {classes} x {decisions}, for {w.size_out} outputs.")
    numbers = np.arange(1, decisions + 1)  # further decisions reject, and have no name
    if len(labels) != decisions:
        labels = names_at(w.labels, numbers * (numbers <= classes)) if len(w.labels) else NO_NAMES
    cost = coefficients(cost, "its costs")
    step = _as_single_step(w, classes)
    return replace(step, cost=cost, size_out=decisions, labels=labels, featsize=())


def _gives_costs(w: Mapping) -> bool:
    if isinstance(w, Sequential):
        return any(map(_gives_costs, w.steps))
    if not isinstance(w, Trained):
        return False
    return w.cost is not None or (isinstance(w.model, Applied) and _gives_costs(w.model.mapping))


def _sigmoid_of(w: Mapping) -> Mapping:
    if not (isinstance(w, Trained) and isinstance(w.model, Affine) and w.model.rot.ndim == 2):
        return Sequential([w, sigm])
    rot, offset = w.model.rot, w.model.offset
    if len(offset) == 2 and not rot.sum(axis=1).any() and not offset.sum():
        rot, offset = rot[:, 0], offset[0]
    return replace(w, model=Hyperplane(np.zeros(len(rot)), rot, offset), classifies=w.size_out > 1)


def _with_output_conversion(w: Mapping, fields: Fields) -> Mapping:
    """With what PRTools does to the outputs of every mapping: a scale, a sigmoid, a sum of 1."""
    scale, conversion = vector_of(fields.get("scale", 1)), int(fields.get("out_conv", 0))
    if conversion == _NORMALISED and fields["mapping_file"] in _DENSITIES:
        w = Sequential([w, classc])  # first, so that nothing underflows
        if np.all(scale == 1):
            return w
    # A scale of 1 makes plain numbers of costs, which PRTools normalises as it does any others.
    if np.any(scale != 1) or (conversion == _NORMALISED and _gives_costs(w)):
        size = w.size_out or _size(fields, "size_out")
        if not size:
            raise PrpyError("it has a scale, but does not state how many outputs it gives.")
        scaling = Affine(scale * np.ones(size), np.zeros(size))
        w = Sequential([w, Trained(scaling, "affine", "", size, size, NO_NAMES, w.labels)])
    if conversion & _SIGMOID:
        w = _sigmoid_of(w)
    if not conversion & _NORMALISED:
        return w
    if w.size_out != 1:
        return Sequential([w, classc])
    # A single output is a confidence, and is normalised together with its complement.
    return replace(_as_single_step(Sequential([w, normm])[:, :1], 1), labels=w.labels)


def _argument(value: Any) -> Any:
    if isinstance(value, Fields):
        if is_mapping(value):
            return mapping_from(value, is_first=False)
        if is_dataset(value):
            return dataset_from(value)
        if value.classname == "function_handle":
            return value["function"]
        return {key: _argument(item) for key, item in value.items()}
    if is_empty(value):
        return None
    if isinstance(value, list | str):
        return value if isinstance(value, str) else list(map(_argument, value))
    array = int_if_whole(np.atleast_2d(value))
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
    return not (kind == "fixed" and routine in LEAVES and _size(fields, "size_in"))


def mapping_from(fields: Any, is_first: bool = True) -> Mapping:
    """The mapping in these fields; ``is_first`` if it gets the user's own features."""
    routine, labels = fields["mapping_file"], names_of(fields.get("labels"))
    if is_empty(routine):
        raise PrpyError("it is an empty mapping.")
    if _is_call(fields):
        w = stored_call(routine, arguments_from(fields["data"]))
    elif routine in BUILDERS or routine in LEAVES:
        w = BUILDERS.get(routine, _leaf)(fields, is_first)
    else:
        raise lacking(routine)
    if getattr(w, "regresses", False) and not are_words(labels):
        labels = NO_NAMES
    if w.size_in and not w.size_out and (outputs := _size(fields, "size_out")):
        w = _as_single_step(w, outputs)
    w = _with_output_conversion(_with_labels(w, labels), fields)
    w = _with_costs(_with_labels(w, labels), matrix_of(fields.get("cost")), labels)
    return w if is_empty(fields.get("name")) else w.named(str(fields["name"]).strip())
