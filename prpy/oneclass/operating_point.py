"""Finding the data description in a mapping, and moving its threshold."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classify.decisions.labels import classc
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError
from prpy.core.inputs import AnyData, features
from prpy.core.mapping import Mapping
from prpy.core.mapping_checks import TrainedMappings
from prpy.core.parameters import Share
from prpy.core.stored import stored
from prpy.core.trained import Applied, Trained
from prpy.core.values import as_values
from prpy.oneclass.description import Description
from prpy.oneclass.outputs import dd_normc, target_ranking
from prpy.oneclass.sets import COLUMNS, are_one_class_names, targets_of, training_set


def _has_description(w: Any) -> bool:
    if isinstance(w, Sequential | SideBySide):
        return any(map(_has_description, +w))
    if getattr(w, "has_threshold", False):  # a user's .m mapping
        return True
    model = getattr(w, "model", None)
    return _has_description(model.mapping) if type(model) is Applied else type(model) is Description


def final_description(w: Mapping) -> Description | None:
    """The model whose score and threshold are the outputs of ``w`` as they are, if there is one."""
    if isinstance(w, Sequential):
        return final_description(w.steps[-1])
    model = getattr(w, "model", None) if getattr(w, "cost", None) is None else None
    if type(model) is Applied:
        return final_description(model.mapping)
    return model if type(model) is Description else None


def isocc(w: Any) -> bool:
    """Whether this is a trained data description, or a chain or combination that ends in one.

    An ordinary classifier has no threshold, and is none even if it was trained on a one-class set.

    See Also
    --------
    isocset, data_description, dd_setfn

    Examples
    --------
    >>> a = oc_set(iris())
    >>> isocc(gauss_dd(a)), isocc(gauss_dd), isocc(ldc(a))
    (True, False, False)
    """
    is_trained = isinstance(w, Mapping) and w.kind == "trained"
    return is_trained and are_one_class_names(w.labels) and _has_description(w)


@stored("target_odds", "classifier", holds=lambda odds: isinstance(odds.classifier, Mapping))
@dataclass(frozen=True)
class TargetOdds:
    """The odds of the target class by any classifier, as the score of a description."""

    classifier: Mapping

    @property
    def allows_missing(self) -> bool:
        return True  # the classifier checks that itself

    def log_density(self, x: np.ndarray) -> np.ndarray:
        return target_ranking(Dataset.of(as_values(x)) * self.classifier * dd_normc)


def _with_model(w: Mapping, model: Any) -> Mapping:
    changed = copy.copy(w)
    vars(changed)["model"] = model
    return changed


def _rejecting(w: Mapping, targets: Dataset, fn: float) -> Mapping | None:
    """With another threshold in the description that gives its outputs; None if none does."""
    if isinstance(w, Sequential):
        steps = list(w.steps)
        scaling = [getattr(step, "routine", None) in (classc, dd_normc) for step in steps]
        last = max((index for index, scales in enumerate(scaling) if not scales), default=0)
        given = targets * Sequential(steps[:last]) if last else targets
        if (changed := _rejecting(steps[last], given, fn)) is None:
            return None
        chain = copy.copy(w)
        chain.steps = (*steps[:last], changed, *steps[last + 1 :])
        return chain
    if getattr(w, "has_threshold", False):
        return w.rejecting_targets(targets, fn)  # type: ignore[attr-defined]
    if not isinstance(w, Trained) or w.cost is not None:
        return None
    if type(w.model) is Applied:
        inner = _rejecting(w.model.mapping, w._aligned(targets), fn)
        return None if inner is None else _with_model(w, Applied(inner))
    if type(w.model) is not Description:
        return None
    return _with_model(w, w.model.rejecting_outputs((targets * w).values, fn))


def _as_description(w: Mapping, a: Dataset) -> Mapping:
    a = features(w._aligned(a), allows_missing=True)
    model = Description(TargetOdds(w), 0.0)
    whole = Trained(model, "dd_setfn", w.name, a.shape[1], 2, w.labels_in, COLUMNS, classifies=True)
    return whole._with_categories(a)


@checked
def dd_setfn(w: TrainedMappings, a: AnyData, fn: Share) -> Any:
    """A copy of a one-class classifier whose threshold rejects a given fraction of targets.

    Set on targets that were not used in training, the threshold also holds for new ones. In a chain
    the threshold of the final description changes. An ordinary classifier, or a combination of
    descriptions, becomes a description whose score is the odds of the target class.

    Parameters
    ----------
    w : trained classifier with the outputs 'target' and 'outlier', or a list of them
    a : one-class Dataset, or an array of targets
        Its outliers are ignored.
    fn : float from 0 to 1
        The false negative rate: the fraction of the targets in ``a`` to reject.

    See Also
    --------
    dd_threshold, dd_fp, dd_error, thresholdc

    Examples
    --------
    >>> a = oc_set(iris(), 2)
    >>> dd_error(a * dd_setfn(gauss_dd(a), a, 0.3))
    array([0.3, 0. ])
    """
    if isinstance(w, list):
        return [dd_setfn(one, a, fn) for one in w]
    if w.size_out != 2 or not are_one_class_names(w.labels):
        raise PrpyError(
            f"w must have the two outputs 'target' and 'outlier', but got {w!r}. "
            "Train a data description, or a classifier on a one-class set."
        )
    targets = targets_of(training_set(a))
    changed = _rejecting(w, targets, fn)
    return _rejecting(_as_description(w, targets), targets, fn) if changed is None else changed
