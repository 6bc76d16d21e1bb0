"""Moving a two-class classifier to another point on its ROC curve."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np

from prpy.classify.decisions.calibration import log_sigmoid
from prpy.classify.decisions.outputs import OnOutputs, log_outputs
from prpy.classify.sklearn_support import rule_or_number
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, described
from prpy.core.inputs import labelled_part
from prpy.core.mapping import Mapping
from prpy.core.names import match_names
from prpy.core.parameters import accepts, number, one_of
from prpy.core.stored import stored
from prpy.core.values import LogValues

_MARGIN = 1e-9  # in the log odds, so that rounding does not decide on an object
_CERTAIN = 40  # log odds
_TOLERANCE = 1e-12  # errors that are closer than this are equal


def _logs(d: Dataset) -> np.ndarray:
    return log_outputs(
        d,
        "some outputs are negative, so they are no confidences. Put sigm after a "
        "discriminant, and leave out the costs.",
        np.float64,
    )


@stored("operating_point", "log_factors labels", shapes="log_factors[C]")
@dataclass(eq=False, repr=False)
class OperatingPoint(OnOutputs):
    """Each output times a factor."""

    log_factors: np.ndarray
    labels: np.ndarray = field()  # field() hides the default of Mapping
    routine = "shiftop"
    kind = "trained"

    def __post_init__(self) -> None:
        self.size_in = self.size_out = len(self.log_factors)

    @property
    def rot(self) -> np.ndarray:
        return np.diag(np.exp(self.log_factors))

    def _new_outputs(self, d: Dataset) -> Dataset:
        d = d.matched_to(self.labels)
        return d.with_values(LogValues(_logs(d) + self.log_factors))


def _log_odds(d: Dataset, column: int) -> np.ndarray:
    """For one class against the other."""
    logs = _logs(d)
    own, other = logs[:, column], logs[:, 1 - column]
    return np.subtract(own, other, out=np.zeros(len(d)), where=own != other)


def _just_above(low: float, high: float) -> float:
    if low == -np.inf:
        return _halfway(low, high)
    return float(low + min(_MARGIN * max(abs(low), 1), (high - low) / 2)) if low < high else low


def _halfway(low: float, high: float) -> float:
    """The log odds halfway between two confidences."""
    pair = np.array([low, high])
    return float(np.logaddexp(*log_sigmoid(pair)) - np.logaddexp(*log_sigmoid(-pair)))


def _for_class_error(odds: np.ndarray, in_class: np.ndarray, e: float) -> float:
    own = np.sort(odds[in_class])
    # The rounding keeps 0.29 of 100 objects at 29.
    count = max(int(round(e * len(own), 9)), int(e > 0))
    if count == len(own):
        return _just_above(own[-1], np.inf)
    below = own[:count][own[:count] < own[count]]  # equal objects stay together
    if len(below):
        return _halfway(below[-1], own[count])
    return _halfway(odds[odds < own[0]].max(initial=-np.inf), own[0])


def _for_criterion(odds: np.ndarray, in_class: np.ndarray, prior: float, criterion: str) -> float:
    values, places = np.unique(np.r_[-np.inf, np.inf, odds], return_inverse=True)
    # The errors of both classes if the objects up to each value go to the other class. No factor
    # moves those with infinite odds.
    missed, rejected = (
        np.bincount(places[2:], members, len(values))[:-1].cumsum() / members.sum()
        for members in (in_class, ~in_class)
    )
    errors = np.column_stack([missed, 1 - rejected])
    loss = np.abs(errors @ [1, -1] if criterion == "eer" else errors @ [prior, 1 - prior])
    best = int(np.argmax(loss <= loss.min() + _TOLERANCE))
    return _just_above(values[best], values[best + 1])


@accepts(int, str)
def _check_class(value: Any, name: str) -> Any:
    return value if isinstance(value, str) else number(1, whole=True)(value, name)


@trainable(name="Operating point", role=None, two_classes_only=True)
def shiftop(
    d: Dataset,
    e: Annotated[Any, rule_or_number(("minerr", "eer"), number(0, 1), float)] = 0.05,
    c: Annotated[Any, _check_class] = 1,
) -> Mapping:
    """Shift the operating point of a two-class classifier, to a given error on one class.

    The output for that class is multiplied by ``(1 - t) / t``, so that it wins where its normalised
    confidence exceeds the threshold t. Use it as ``w * shiftop(b * w, e, c)``, or as
    ``a * (u * shiftop(e, c))``, which sets t on the training set and so is optimistic.

    Parameters
    ----------
    d : Dataset
        A classifier's two outputs, for labelled objects.
    e : float from 0 to 1, 'minerr' or 'eer', default 0.05
        The error on class c. It is rounded down to whole objects, but to none only if it is 0;
        objects with equal confidences stay together. 'minerr' gives the least error of ``testc``,
        and 'eer' makes the errors on both classes as equal as they can be.
    c : int or str, default 1
        The class, by its number from 1 or by its name.

    Returns
    -------
    Mapping
        With the factors on the diagonal of ``rot``.

    See Also
    --------
    prroc, thresholdc : All operating points; thresholds by cross-validation, for any classes.

    References
    ----------
    Fawcett, An introduction to ROC analysis, Pattern Recognition Letters 27, 2006.

    Examples
    --------
    >>> a = gendats([100, 100], rng=1)
    >>> w = a * (ldc * shiftop(0.02, 1))
    >>> int(np.sum(selclass(a, 1) * w * labeld != 1))
    2
    """
    if d.shape[1] != 2:
        raise PrpyError(
            f"it takes the outputs of a classifier for two classes, but got {d.shape[1]} columns. "
            "For more classes, use thresholdc."
        )
    d = labelled_part(d)
    classes = d.lablist.tolist()
    if isinstance(c, str):
        c = classes.index(one_of(*classes)(c, "c")) + 1
    c = int(number(1, len(classes), whole=True)(c, "c"))
    names = d.featlab if len(d.featlab) else d.lablist
    in_class, column = d.nlab == c, match_names(d.lablist, names)[c - 1] - 1
    if len(names) != 2 or column < 0:
        raise PrpyError(
            f"no column is named after the class {described(classes[c - 1])}. "
            "Give it the outputs of a classifier for these classes."
        )
    if not in_class.any() or (isinstance(e, str) and in_class.all()):
        raise PrpyError("a class has no objects, so its error is unknown. Give it some of both.")
    odds, log_factors = _log_odds(d, column), np.zeros(2)
    if isinstance(e, str):
        threshold = _for_criterion(odds, in_class, d.prior[c - 1], e)
    else:
        threshold = _for_class_error(odds, in_class, e)
    limit = np.abs(odds[np.isfinite(odds)]).max(initial=0) + _CERTAIN
    log_factors[column] = -np.clip(threshold, -limit, limit)
    return OperatingPoint(log_factors, names)
