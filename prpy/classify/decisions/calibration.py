"""Sigmoid calibration: confidences ``sigmoid(scale * score)`` from decision values (scores).

The scale is fitted by maximum likelihood. Unlike in Platt scaling there is no intercept, so the
decision boundary stays where it is.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from prpy import _compiled
from prpy.core.arrays import frozen
from prpy.core.bag_mappings import refuse_bag_mapping
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError, UsageError, counted
from prpy.core.inputs import Features, labelled_part
from prpy.core.mapping import Mapping
from prpy.core.mapping_checks import TrainedMappings
from prpy.core.names import match_names
from prpy.core.stored import stored
from prpy.core.trained import Applied, Trained
from prpy.core.values import Index, LogValues, Values
from prpy.transform.density.gaussian import centred_product

SIGMOID_COPIES = 7  # of the decision values, held at once while their scales are fitted


def log_sigmoid(z: np.ndarray) -> np.ndarray:
    """``log(1 / (1 + exp(-z)))``, without overflow."""
    # Several times faster than logaddexp.
    return np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))


def sigmoid_of_twice(halves: np.ndarray) -> np.ndarray:
    """``sigmoid(2 * halves)``, in place, by way of tanh, which is fast and cannot overflow."""
    np.tanh(halves, out=halves)
    halves += 1
    halves *= 0.5
    return halves


@stored("sigmoids", "discriminants")
class Sigmoids(LogValues):
    """The sigmoids of decision values, computed when read, so that saturation causes no ties."""

    def __init__(self, discriminants: np.ndarray) -> None:
        self.discriminants = frozen(discriminants)
        self.shape = (discriminants.shape[0], discriminants.shape[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Sigmoids, (self.discriminants,)

    @cached_property
    def log(self) -> np.ndarray:  # type: ignore[override]
        return frozen(log_sigmoid(self.discriminants))

    def winners(self) -> np.ndarray:
        return self.discriminants.argmax(axis=1)

    def take(self, rows: Index, columns: Index) -> Values:
        return Sigmoids(self.discriminants[rows][:, columns])


def two_class_sigmoids(scores: np.ndarray) -> Sigmoids:
    """Confidences in two classes, from decision values that are positive for the first."""
    return Sigmoids(np.column_stack([scores, -scores]))


def _fit_scales(margins: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row the s that maximises the weighted sum of ``log_sigmoid(s * margins)``."""
    margins, weights = np.ascontiguousarray(margins, np.float64), np.ascontiguousarray(weights)
    std = margins.std(axis=1, ddof=margins.shape[1] > 1)
    # In an exact fit the spread is mere rounding, which must not decide between the classes.
    std[std < 1e-5 * np.abs(margins).mean(axis=1)] = 0
    min_scales = np.minimum(0.1 / (std + 1e-16), 1e16)
    return np.clip(_compiled.logistic.platt.fit_scales(margins, weights), min_scales, 1e16)


def sigmoid_scales(scores: np.ndarray, a: Dataset) -> np.ndarray:
    """The maximum-likelihood scale for each row j of one-vs-rest decision values for class j.

    Objects are weighted by the prior of class j or of the rest, and with soft labels count in both.
    """
    prior = a.prior[: len(scores), None]
    positive, negative = prior / len(a), (1 - prior) / len(a)
    if a.labtype == "soft":
        y = a.targets.T[: len(scores)]
        weights = np.hstack([positive * y, negative * (a.targets.sum(axis=1) - y)])
        return _fit_scales(np.hstack([scores, -scores]), weights)
    in_class = a.nlab == np.arange(1, len(scores) + 1)[:, None]
    return _fit_scales(np.where(in_class, scores, -scores), np.where(in_class, positive, negative))


def sigmoid_scale(margins: np.ndarray, a: Dataset) -> float:
    """The maximum-likelihood scale, from each object's decision value for its true class."""
    if a.labtype == "soft" and len(a.lablist) == 2:
        return float(sigmoid_scales(np.where(a.nlab == 1, margins, -margins)[None], a)[0])
    return float(_fit_scales(margins[None], a.prior[None, a.nlab - 1] / len(a))[0])


@stored(
    "hyperplane", "point normal level=intercept", shapes="normal[K,...] point[K?] intercept[C?]"
)
@dataclass(frozen=True)
class Hyperplane:
    """Outputs ``sigmoid((x - point) @ normal + intercept)``, or ``sigmoid(x @ rot + offset)``.

    ``normal`` has a column for each class, or is a vector that points to the first of two.
    """

    point: np.ndarray
    normal: np.ndarray
    intercept: np.ndarray | float = 0.0

    @property
    def rot(self) -> np.ndarray:
        return self.normal

    @property
    def offset(self) -> np.ndarray:
        return self.intercept - self.point @ self.normal

    def apply(self, x: np.ndarray) -> Values:
        scores = centred_product(x, self.point, self.normal)
        scores += self.intercept
        return two_class_sigmoids(scores) if scores.ndim == 1 else Sigmoids(scores)


def calibrated_hyperplane(
    a: Dataset, point: np.ndarray, normal: np.ndarray, intercept: np.ndarray | float = 0.0
) -> Hyperplane:
    """The hyperplane, or one for each class, scaled to give confidences on ``a``."""
    scores = centred_product(a.data, point, normal.reshape(len(point), -1)) + intercept
    scales = sigmoid_scales(np.ascontiguousarray(scores.T), a)
    if len(scales) == 1 and len(a.lablist) == 2:
        return Hyperplane(point, normal.ravel() * scales[0], np.ravel(intercept)[0] * scales[0])
    return Hyperplane(point, normal * scales, intercept * scales)


def _decision_values(values: Values) -> np.ndarray:
    scores = values.discriminants if isinstance(values, Sigmoids) else values.array
    return np.hstack([scores, -scores]) if scores.shape[1] == 1 else scores


@stored("calibrated", "discriminant scale")
@dataclass(frozen=True)
class Calibrated:
    """The sigmoid of ``scale`` times the outputs of a mapping."""

    discriminant: Applied
    scale: float

    def apply(self, x: np.ndarray) -> Values:
        return Sigmoids(self.scale * _decision_values(self.discriminant.apply(x)))


@checked
def cnormc(w: TrainedMappings, a: Features) -> Mapping:
    """Sigmoid calibration: turn decision values d into confidences ``1 / (1 + exp(-scale * d))``.

    The one scale maximises the likelihood of the true classes in ``a``, so no decision changes.
    A classifier that has such a sigmoid already, as ``fisherc`` has, gets it fitted anew.

    Parameters
    ----------
    w : trained or fixed mapping
        With an output for each class, or one that is positive for the first of two. Outputs
        that are not named after the classes are taken in the order of ``classnames(a)``.
    a : labelled Dataset
        With regression targets, ``w`` is returned as it is.

    Returns
    -------
    Mapping
        With ``scale``.

    See Also
    --------
    classc, sigm, invsigm
    libsvc, svmc : Platt scaling, which also fits an intercept, on held-out objects.

    Examples
    --------
    >>> a = prdataset([1, 1, 1, -1, 1, -1, -1, -1], ["x"] * 4 + ["y"] * 4)
    >>> (+([1] * cnormc(scalem(a), a))).round(3)
    array([[0.75, 0.25]])
    """
    if not isinstance(w, Mapping):
        raise UsageError("w must be one mapping. For a list, write [cnormc(v, a) for v in w].")
    if a.labtype == "targets":
        return w
    refuse_bag_mapping(w)
    a = labelled_part(a)
    d = a * w
    scores = _decision_values(d.values)
    named = d.shape[1] > 1 and {*d.lablist[np.unique(a.nlab) - 1].tolist()} <= {*d.featlab.tolist()}
    names = d.featlab if named else a.lablist
    if len(names) != scores.shape[1]:
        raise PrpyError(
            f"w has {counted(d.shape[1], 'output')} for {counted(len(a.lablist), 'class')}. "
            "Give a mapping with one output for each class of a."
        )
    true_columns = match_names(a.lablist, names)[a.nlab - 1] - 1
    model = Calibrated(Applied(w), sigmoid_scale(scores[np.arange(len(a)), true_columns], a))
    return Trained(
        model, "cnormc", w.name, a.shape[1], len(names), a.featlab, names, classifies=True
    )
