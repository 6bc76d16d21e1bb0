"""What PRTools does to the outputs of every mapping: names, a scale, a conversion and costs."""

from dataclasses import replace

import numpy as np

from prpy.classify.decisions.bayes_rule import costm
from prpy.classify.decisions.calibration import Hyperplane
from prpy.classify.decisions.labels import classc
from prpy.core.bag_mappings import as_model
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, are_words, names_at
from prpy.core.trained import Applied, Trained
from prpy.io.matlab.mappings.parameters import (
    NORMALISED,
    SIGMOID,
    conversion_of,
    finite,
    scale_of,
    stated_size,
    unusable,
)
from prpy.io.matlab.mappings.steps import OutputScale
from prpy.io.matlab.values import Fields, matrix_of, names_of
from prpy.transform.affine import Affine
from prpy.transform.normalisation import normm
from prpy.transform.sigmoid import invsigm, sigm

_DENSITIES = ("normal_map", "parzen_map")
_POINTWISE = (classc, invsigm, normm, sigm)


def as_single_step(w: Mapping, outputs: int) -> Trained:
    """As a single step, whose outputs can be given names and costs."""
    if isinstance(w, Trained) and w.cost is None:
        return w
    start = w
    while isinstance(start, Sequential) or (isinstance(start, SideBySide) and not start.split):
        start = (+start)[0]
    names = start.labels_in if isinstance(start, Trained) else NO_NAMES
    return Trained(as_model(w), "loadmat", w.name, w.size_in, outputs, names, w.labels)


def _with_labels(w: Mapping, labels: np.ndarray) -> Mapping:
    """With these names for the outputs, if they fit."""
    if len(labels) == w.size_out and w.size_in and not np.array_equal(labels, w.labels):
        return replace(as_single_step(w, w.size_out), labels=labels)
    return w


def with_costs(w: Mapping, cost: np.ndarray, labels: np.ndarray = NO_NAMES) -> Mapping:
    """With these costs, if there are any; ``labels`` name the decisions, if they fit."""
    if not cost.size:
        return w
    if not all(w.shape):
        return costm(w, cost)
    classes, decisions = cost.shape
    if classes != w.size_out or decisions < classes:
        raise unusable(f"its costs are {classes} x {decisions}, for {w.size_out} outputs")
    numbers = np.arange(1, decisions + 1)  # further decisions reject, and have no name
    if len(labels) != decisions:
        labels = names_at(w.labels, numbers * (numbers <= classes)) if len(w.labels) else NO_NAMES
    cost = finite(cost, "costs", classes, decisions)
    step = as_single_step(w, classes)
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


def _scaled(w: Mapping, scale: np.ndarray) -> Mapping:
    if not w.size_out and len(scale) == 1:
        return (scale.item() * w).named(w.name)
    size = w.size_out or len(scale)
    scaling = Affine(scale * np.ones(size), np.zeros(size))
    return Sequential([w, Trained(scaling, "affine", "", size, size, NO_NAMES, w.labels)])


def _with_output_conversion(w: Mapping, fields: Fields) -> Mapping:
    """With what PRTools does to the outputs of every mapping: a scale, a sigmoid, a sum of 1."""
    scale, conversion = scale_of(fields), conversion_of(fields)
    if conversion == NORMALISED and fields["mapping_file"] in _DENSITIES:
        w = Sequential([w, classc])  # first, so that nothing underflows
        if np.all(scale == 1):
            return w
    # A scale of 1 makes plain numbers of costs, which PRTools normalises as it does any others.
    if np.any(scale != 1) or (conversion == NORMALISED and _gives_costs(w)):
        w = _scaled(w, scale)
    if conversion & SIGMOID:
        w = _sigmoid_of(w)
    if not conversion & NORMALISED:
        return w
    if w.size_out != 1 or not w.size_in:
        return Sequential([w, classc])
    # A single output is a confidence, and is normalised together with its complement.
    return replace(as_single_step(Sequential([w, normm])[:, :1], 1), labels=w.labels)


def _untrained_with_outputs(u: Mapping, fields: Fields) -> Mapping:
    """With what PRTools passes on to the mapping that it trains, and with the costs."""
    if np.any((scale := scale_of(fields)) != 1):
        u = Sequential([u, OutputScale(scale)]).named(u.name)
    if conversion_of(fields) & NORMALISED:
        # The parts of a stack have their own out_conv, if classc has acted on them.
        done = isinstance(u, SideBySide) and all(map(_ends_in_classc, u.parts))
        u = Sequential([u, classc]) if done else u * classc
    return with_costs(u, matrix_of(fields.get("cost")))


def _ends_in_classc(w: Mapping) -> bool:
    return isinstance(w, Sequential) and w.steps[-1] is classc


def _has_stated_outputs(w: Mapping) -> bool:
    """PRTools states the size before a chain's last fixed steps, which these leave as it is."""
    steps = list(w.steps) if isinstance(w, Sequential) else []
    while steps and getattr(steps[-1], "routine", None) in _POINTWISE:
        steps.pop()
    return not steps or bool(steps[-1].size_out)


def with_outputs(w: Mapping, fields: Fields) -> Mapping:
    """The mapping with the names, the scale, the conversion and the costs in these fields."""
    if w.kind == "untrained":
        return _untrained_with_outputs(w, fields)
    if isinstance(w, Sequential) and not w.size_in:
        # Fixed steps at the start stay apart, since they take images of any size.
        first = next((n for n, step in enumerate(w.steps) if step.size_in), 0)
        if first:
            rest = w.steps[first:]
            tail = with_outputs(Sequential(rest) if len(rest) > 1 else rest[0], fields)
            return Sequential([*w.steps[:first], tail]).named(w.name)
    labels, outputs = names_of(fields.get("labels")), stated_size(fields, "size_out")
    if getattr(w, "regresses", False) and not are_words(labels):
        labels = NO_NAMES
    if w.size_in and not w.size_out and outputs and _has_stated_outputs(w):
        w = as_single_step(w, outputs)
    w = _with_output_conversion(_with_labels(w, labels), fields)
    return with_costs(_with_labels(w, labels), matrix_of(fields.get("cost")), labels)
