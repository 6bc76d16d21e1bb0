"""A classifier with a data description for each class, which can call an object an outlier."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np

from prpy.core.arithmetic import are_mappings
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.labelling import Labelling
from prpy.core.mapping import Mapping, trained_on
from prpy.core.mapping_checks import Untrained, untrained
from prpy.core.names import NO_NAMES, are_words, check_same_kind
from prpy.core.stored import stored
from prpy.core.values import LARGEST_VALUE, LogValues, as_values
from prpy.evaluate.metrics.measure import has_threshold
from prpy.oneclass.gaussian import gauss_dd
from prpy.oneclass.outputs import target_column
from prpy.oneclass.sets import OUTLIER, TARGET, are_one_class_names, is_of_class

_LARGEST_LOG = 300  # of a density over its threshold; a margin and its inverse stay numbers


def _margins(d: Dataset, log_unit: float) -> np.ndarray:
    """The target output less the outlier output; of densities, in the unit ``exp(log_unit)``."""
    column = target_column(d)
    outputs = d.data
    if isinstance(d.values, LogValues):
        outputs = np.exp(np.minimum(d.values.log - log_unit, _LARGEST_LOG))
    target, outlier = outputs[:, column], outputs[:, 1 - column]
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(target == outlier, 0, target - outlier).clip(-LARGEST_VALUE, LARGEST_VALUE)


@stored(
    "class_descriptions",
    "members sc log_units featlab",
    shapes="sc[c] log_units[c]",
    holds=lambda model: are_mappings(list(model.members)) and len(model.members) == len(model.sc),
)
@dataclass(frozen=True)
class ClassDescriptions:
    """Each member's margin over its threshold, divided by its scale, and a column of zeros.

    Densities are measured in units of their threshold, so that they do not underflow.
    """

    members: tuple[Mapping, ...]
    sc: np.ndarray
    log_units: np.ndarray
    featlab: np.ndarray = field(default_factory=lambda: NO_NAMES)

    def apply(self, x: np.ndarray) -> np.ndarray:
        a, outputs = Dataset.of(as_values(x)), np.zeros((len(x), len(self.members) + 1))
        for column, (w, log_unit) in enumerate(zip(self.members, self.log_units, strict=True)):
            outputs[:, column] = _margins(a * w, log_unit)
        with np.errstate(over="ignore"):
            outputs[:, :-1] /= self.sc
        return outputs.clip(-LARGEST_VALUE, LARGEST_VALUE)


def _member(x: Dataset, u: Mapping) -> tuple[Mapping, np.ndarray, float]:
    """The trained description, its margins on ``x``, and their unit."""
    d = x * (w := trained_on(x, u))
    if d.shape[1] != 2 or not are_one_class_names(d.featlab):
        raise PrpyError(
            f"{u._expression()} does not give the outputs 'target' and 'outlier'. "
            "Pass a data description, such as gauss_dd, or use mclassc."
        )
    log_unit = d.values.log[0, 1] if isinstance(d.values, LogValues) and has_threshold(d) else 0.0
    log_unit = float(log_unit) if np.isfinite(log_unit) else 0.0
    return w, _margins(d, log_unit), log_unit


def _accepted_mean(margins: np.ndarray) -> float:
    return float(margins[margins > 0].mean()) if np.any(margins > 0) else 1.0


def _one_class_set(a: Dataset, targets: np.ndarray, outliers: np.ndarray) -> Dataset:
    rows = np.append(np.flatnonzero(targets), np.flatnonzero(outliers))
    return a[rows].relabelled(Labelling.crisp(np.where(targets[rows], TARGET, OUTLIER), len(rows)))


def _with_outlier_name(names: np.ndarray) -> np.ndarray:
    if are_words(names):
        return np.append(names, OUTLIER)
    return np.append(names, 0 if 0 not in names else min(names.tolist()) - 1)


def _extended(a: Dataset, w: Any, u: Mapping) -> ClassDescriptions:
    if not isinstance(model := getattr(w, "model", None), ClassDescriptions):
        raise UsageError(f"with v_add, v must be a trained multic, but got {described(w)}.")
    a, known = w._aligned(a), w.labels[: len(model.members)]
    check_same_kind(a.lablist, known)
    if a.shape[1] != w.size_in:
        raise PrpyError(f"v takes {counted(w.size_in, 'feature')}, but the data has {a.shape[1]}.")
    if len(a.lablist) > 1 or a.lablist[0] in [*known.tolist(), OUTLIER]:
        raise PrpyError(
            f"the data must have one class, which v lacks, but has {described(a.lablist.tolist())}."
            " Select the new class with selclass."
        )
    member, margins, log_unit = _member(a.relabelled(Labelling.crisp(TARGET, len(a))), u)
    return ClassDescriptions(
        (*model.members, member),
        np.append(model.sc, _accepted_mean(margins)),
        np.append(model.log_units, log_unit),
        _with_outlier_name(np.append(known, a.lablist)),
    )


def _check_descriptions(value: Any, name: str) -> Any:
    if isinstance(value, list | tuple):
        return [untrained(one, name) for one in value]
    return value if getattr(value, "kind", None) == "trained" else untrained(value, name)


def _name(v: Any = gauss_dd, **_: Any) -> str:
    name = (v[0] if isinstance(v, list) else v).name
    return f"Multiclass {name.removeprefix('Multiclass ')}"


@classifier(name=_name)
def multic(
    a: Dataset,
    v: Annotated[Any, _check_descriptions] = gauss_dd,
    v_add: Untrained | None = None,
) -> ClassDescriptions:
    """A classifier from a data description for each class; what all reject is an outlier.

    The output for a class is ``prior (score - threshold) / m``, where m is the mean of
    ``score - threshold`` over that description's training set, or over the accepted part of it if
    that mean is not positive. A last output, always 0, is named 'outlier'. If the classes are
    numbers it is named 0, or if that is taken, 1 less than the lowest.

    A class named 'outlier' is not described, but serves all descriptions as example outliers.

    Parameters
    ----------
    a : labelled Dataset
    v : untrained description, or a list with one for each class, default ``gauss_dd``
        With ``v_add``, a trained ``multic``.
    v_add : untrained description, optional
        It is trained on the one class of ``a``, which is added to those of ``v``. Its m is the mean
        over the accepted objects, and it has no prior.

    See Also
    --------
    gauss_dd, dd_normc, mclassc, rejectc

    References
    ----------
    Tax and Duin, Growing a multi-class classifier with a reject option, Pattern Recognition
    Letters 29(10), 2008.

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 10, 11, 12], ["x", "x", "x", "y", "y", "y"])
    >>> (np.array([[1], [6], [11]]) * multic(a, gauss_dd(0)) * labeld).tolist()
    ['x', 'outlier', 'y']
    """
    if v_add is not None:
        return _extended(a, v, v_add)
    outliers = is_of_class(a, OUTLIER)
    classes = np.flatnonzero([name != OUTLIER for name in a.lablist.tolist()])
    if not len(classes):
        raise PrpyError("the data has only outliers. Add the classes to describe.")
    recipes = [untrained(u, "without v_add, v") for u in (v if isinstance(v, list) else [v])]
    if len(recipes) not in (1, len(classes)):
        raise PrpyError(
            f"got {counted(len(recipes), 'description')} for {counted(len(classes), 'class')}. "
            "Give one for all, or one to each."
        )
    prior = a.prior[classes] / (a.prior[classes].sum() or 1)
    members, margins, log_units = zip(
        *(
            _member(_one_class_set(a, a.nlab == index + 1, outliers), u)
            for index, u in zip(classes, recipes * (len(classes) // len(recipes)), strict=True)
        ),
        strict=True,
    )
    means = np.array([one.mean() if one.mean() > 0 else _accepted_mean(one) for one in margins])
    scales = means / np.maximum(prior, np.finfo(np.float64).eps)
    names = _with_outlier_name(a.lablist[classes])
    return ClassDescriptions(members, scales, np.array(log_units), names)
