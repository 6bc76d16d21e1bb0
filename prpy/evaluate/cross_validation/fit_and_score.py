"""Training on one part and testing on another: what cross-validation, curves and tuning share."""

import copy
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from prpy.core.arithmetic import are_mappings
from prpy.core.bag_labels import one_row_per_bag, with_bag_prior
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.bags import BagIndex, bags_to_keep_whole
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.errors import UsageError, counted, described
from prpy.core.mapping import Mapping, trained_on
from prpy.core.mapping_checks import untrained
from prpy.core.parameters import refuse
from prpy.core.routine import Step
from prpy.core.trained import Trained

_HIDDEN = np.array(["hidden"])


def _check_untrained(value: Any, name: str) -> Any:
    if are_mappings(value):
        return [untrained(one, name) for one in value]
    return untrained(value, name)


def _check_measure(value: Any, name: str) -> Mapping:
    if not isinstance(value, Mapping) or value.kind == "untrained":
        refuse(name, "a measure of outputs, such as testd or testc('soft')", value)
    return value


Classifiers = Annotated[Any, _check_untrained]  # an untrained mapping, or a list of them
Measure = Annotated[Mapping, _check_measure]


def with_fixed_prior(a: Dataset) -> Dataset:
    """With its priors set, so that every part of it has the priors of the whole."""
    if a.labtype == "targets":
        return a
    bags = bags_to_keep_whole(a)
    a = a if bags is None else with_bag_prior(a, bags)
    return a.relabelled(a.labelling.with_prior(a.prior))


def tested_units(a: Dataset, w: Mapping) -> Dataset:
    """What ``w`` gives a row for, with its labels: the objects of ``a``, or its bags."""
    return one_row_per_bag(a, BagIndex.of(a)) if gives_bag_rows(w) else a


def _is_per_object(w: Mapping) -> bool:
    if isinstance(w, Sequential | SideBySide):
        return all(map(_is_per_object, +w))
    return isinstance(w, Step) and w.per_object


def holds_images(a: Dataset) -> bool:
    """Whether this is a datafile, or a dataset whose objects are images."""
    return a.is_lazy or len(a.featsize) > 1


def precompute_fixed_steps(a: Dataset, u: Mapping) -> tuple[Dataset, Mapping]:
    """The data after the leading steps that are the same in every fold, and the rest of ``u``."""
    a, rest = _apply_image_steps(a, u) if holds_images(a) else (a, u)
    if not a.is_lazy:
        a.values.check_for_parts()
    return a, rest


def _apply_image_steps(a: Dataset, u: Mapping) -> tuple[Dataset, Mapping]:
    """The images in memory, after the first steps of ``u`` that treat each alone; and the rest."""
    steps = list(u.steps if isinstance(u, Sequential) else [u])
    while len(steps) > 1 and _is_per_object(steps[0]):
        a = a * steps.pop(0)
    rest = steps[0] if len(steps) == 1 else Sequential(steps)
    if a.is_lazy and not isinstance(steps[0], Step | Trained):  # its parts may take any size
        return a.in_memory(), rest  # type: ignore[attr-defined]
    return a.loaded(), rest


def fit(train: Dataset, u: Mapping) -> Mapping:
    """``train * u``. The copy keeps tasks from sharing a generator that ``u`` was given."""
    return trained_on(train, copy.deepcopy(u))


def _refuse_measures(w: Mapping) -> None:
    """Refuse a chain such as ``ldc * testc``, before its measure trips over the hidden labels."""
    for step in w.steps if isinstance(w, Sequential) else ():
        if isinstance(step, Step) and step.role == "measure":
            raise UsageError(
                f"the classifier is followed by {step.routine.__name__}, but the testing is done "
                "here. Pass the classifier alone: ldc, not ldc * testc. Another measure goes in "
                "testfun, where the routine has that."
            )


def apply_unlabelled(test: Dataset, w: Mapping) -> Dataset:
    """``test * w`` with the labels hidden from every step of ``w``, so that none can leak."""
    if isinstance(w, Trained):  # its model gets the bare matrix
        return test * w
    _refuse_measures(w)
    # All get the first class, since a step such as seldat drops objects that have none.
    labelling, nlab, units = test.labelling, np.minimum(test.nlab, 1), tested_units(test, w)
    if units is not test:  # so that no combining rule finds a bag without a clear label
        labelling, nlab = replace(labelling, names=_HIDDEN), np.ones_like(nlab)
        labelling = replace(labelling, prior=None, cost=None)
    targets = None if labelling.targets is None else np.eye(1, len(labelling.names)) * nlab[:, None]
    d = test.relabelled(replace(labelling, nlab=nlab, targets=targets)) * w
    if not isinstance(d, Dataset):
        raise UsageError(
            f"the mapping must give a classifier's outputs, but gave {described(d)}. "
            "Leave steps such as labeld and testc off its end."
        )
    if len(d) != len(units):
        noun = "test object" if units is test else "test bag"
        raise UsageError(
            f"the mapping gave outputs for {len(d)} of {counted(len(units), noun)}, so "
            "the error would not be that of the data. Put steps that remove objects before the "
            "classifier and declare them with when_trained, or apply them to the data first."
        )
    return d.relabelled(units.labelling)


def apply_measure(d: Dataset, testfun: Mapping) -> float:
    """``d * testfun``, with the priors renormalised over the classes that occur in ``d``."""
    prior = d.labelling.prior
    if prior is not None and not (present := d.labelling.sizes > 0).all():
        restricted = prior * present
        d = d.relabelled(d.labelling.with_prior(restricted if restricted.any() else None))
    value = d * testfun
    if isinstance(value, Mapping) or np.size(value) != 1:
        raise UsageError(
            f"{testfun.name} must give one number, but gave {described(value)}. "
            "Use a measure such as testd or testc('soft')."
        )
    return float(np.asarray(value).item())
