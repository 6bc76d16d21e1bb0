"""``@data_description``: from a score to a one-class classifier.

The threshold, ``fracrej``, the choice of the targets and the two output columns are dealt with
here, for all descriptions.
"""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from prpy.core import inputs
from prpy.core.arrays import as_vector, frozen
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.parameters import accepts, number, one_of, refuse
from prpy.core.routine import Routine, Step
from prpy.core.running import as_trained, learned_model, with_outputs
from prpy.core.stored import stored
from prpy.core.traits import Traits
from prpy.core.values import LogValues, ThresholdedScores, Values
from prpy.oneclass.sets import (
    COLUMNS,
    TARGET,
    check_some_targets,
    is_of_class,
    targets_of,
    training_set,
)
from prpy.oneclass.threshold import lower_threshold, upper_threshold
from prpy.select.tuning import tuned_parameters

DEFAULT_FRACREJ = 0.1
SCORE_METHODS = ("distance", "log_density", "similarity")
LearnsFrom = Literal["targets", "both", "all"]

_LARGEST_LOG = float(np.finfo(np.float64).max)  # stands for that of an infinite density
_share = number(0, 1)


@accepts(float, np.ndarray)
def _one_or_two_shares(value: Any, name: str) -> float | tuple[float, ...]:
    if np.size(value) not in (1, 2):
        refuse(name, "a fraction, or one for the targets and one for the outliers", value)
    if np.size(value) == 1:
        return _share(value, name)
    return tuple(_share(one, name) for one in as_vector(value, name))


Fracrej = Annotated[float, _share]
FracrejPair = Annotated[float | tuple[float, float], _one_or_two_shares]


def _score_method(record: Any) -> str | None:
    return next((name for name in SCORE_METHODS if callable(getattr(record, name, None))), None)


def _checked_scores(scores: Any, count: int | None = None) -> np.ndarray:
    values = np.asarray(scores, np.float64).ravel()
    if count is not None and len(values) != count:
        raise PrpyError(
            f"got {counted(len(values), 'score')} for {counted(count, 'object')}. "
            "Return one number to each object."
        )
    if np.isnan(values).any():
        raise PrpyError(
            f"the score of object {np.isnan(values).argmax()} is NaN, so it can be neither "
            "accepted nor rejected. Check the description for a division of 0 by 0."
        )
    return values


@stored(
    "data_description",
    "record level",
    shapes="record(K,_) level[]",
    holds=lambda model: _score_method(model.record) and not math.isnan(model.level),
)
@dataclass(frozen=True)
class Description:
    """The model of every trained data description: a record with a score, and a threshold.

    ``level`` is the threshold in the units of the record's method, so a logarithm for
    ``log_density``. The record's attributes can be read from here.
    """

    record: Any
    level: float

    def __post_init__(self) -> None:
        for field in fields(self.record) if is_dataclass(self.record) else ():
            if isinstance(array := getattr(self.record, field.name), np.ndarray):
                frozen(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return Description, (self.record, self.level)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "record":
            raise AttributeError(name)
        return getattr(self.record, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name for name in dir(self.record) if name[0] != "_")]

    @property
    def _is_in_logs(self) -> bool:
        """Whether the record gives logarithms while the threshold is stated as a density."""
        stays_in_logs = getattr(self.record, "threshold_in_logs", False)
        return _score_method(self.record) == "log_density" and not stays_in_logs

    @property
    def threshold(self) -> float:
        """The largest distance, or the least density or similarity, that is accepted."""
        with np.errstate(over="ignore", under="ignore"):
            return float(np.exp(self.level)) if self._is_in_logs else self.level

    @property
    def least_accepted(self) -> float:
        """The threshold on the scale of the outputs, or of their logarithms for a density."""
        if (method := _score_method(self.record)) == "distance":
            return 0.0 - self.level
        return min(self.level, _LARGEST_LOG) if method == "log_density" else self.level

    @classmethod
    def with_threshold(cls, record: Any, threshold: float) -> "Description":
        """The description of which this is the ``threshold``."""
        if not cls(record, threshold)._is_in_logs:
            return cls(record, threshold)
        return cls(record, math.log(threshold) if threshold > 0 else -math.inf)

    def scores(self, x: np.ndarray) -> np.ndarray:
        """What the record's method gives."""
        return _checked_scores(getattr(self.record, str(_score_method(self.record)))(x), len(x))

    def rejecting(self, scores: np.ndarray, fracrej: float) -> "Description":
        """With the threshold that rejects this fraction of these scores."""
        if _score_method(self.record) == "distance":
            return replace(self, level=upper_threshold(scores, fracrej))
        return replace(self, level=lower_threshold(scores, fracrej, logarithms=self._is_in_logs))

    def rejecting_outputs(self, outputs: Values, fn: float) -> "Description":
        """The same for its own outputs. If half an object is at stake, it is rejected."""
        scores = (outputs.log if isinstance(outputs, LogValues) else outputs.array)[:, 0]
        level = lower_threshold(scores, fn, logarithms=self._is_in_logs)
        return replace(
            self, level=0.0 - level if _score_method(self.record) == "distance" else level
        )

    def apply(self, x: np.ndarray) -> Values:
        outputs = np.column_stack([self.scores(x), np.full(len(x), self.level)])
        match _score_method(self.record):
            case "distance":
                return ThresholdedScores(0.0 - outputs)
            case "log_density":
                return LogValues(np.minimum(outputs, _LARGEST_LOG))
        return ThresholdedScores(outputs)


@dataclass(frozen=True)
class Scored:
    """What a description's function returns if the record alone does not settle the threshold.

    ``scores`` are those of which ``fracrej`` is rejected, such as leave-one-out distances, and
    ``threshold`` is the model's own. Both are in the units of the record's method.
    """

    record: Any
    scores: Any = None
    threshold: float | None = None


def _fracrej_of(step: Step) -> float:
    parameter = step.routine.signature.all.get("fracrej")
    value = step.parameters.get("fracrej", parameter.default if parameter else DEFAULT_FRACREJ)
    return float(np.ravel(_one_or_two_shares(value, "fracrej"))[0])


def _train(step: Step, data: Any, learns_from: LearnsFrom) -> Any:
    traits = step.routine.traits
    if traits.takes == "features":
        a = inputs.features(data, allows_missing=traits.allows_missing)
    else:
        a = getattr(inputs, traits.takes)(data)
    check_some_targets(a)
    given = a if learns_from == "all" else training_set(a)
    if step.routine.signature.left_open(step.parameters):  # which takes the outliers too
        step = copy.copy(step)
        step.parameters = tuned_parameters(step, given)
    if learns_from == "targets":
        given = targets_of(given)
    result = learned_model(step, given)
    scored = result if isinstance(result, Scored) else Scored(result)
    if not _score_method(scored.record):
        raise UsageError(
            f"training gave {described(scored.record)}. Return a record with a method "
            "distance(x), log_density(x) or similarity(x)."
        )
    if scored.threshold is not None:
        if math.isnan(scored.threshold):
            raise PrpyError("the threshold came out as NaN. Check the parameters and the data.")
        model = Description(scored.record, float(scored.threshold))
    else:
        model, scores = Description(scored.record, 0.0), scored.scores
        if scores is None:
            x = given.data[is_of_class(given, TARGET)] if learns_from == "both" else given.data
            scores = model.scores(x)
        model = model.rejecting(_checked_scores(scores), _fracrej_of(step))
    w = as_trained(step, a, model, COLUMNS, len(COLUMNS))
    w.classifies = True
    return with_outputs(step, w)


def data_description(
    function: Callable[..., Any] | None = None,
    /,
    *,
    learns_from: LearnsFrom = "targets",
    **traits: Any,
) -> Any:
    """Make a one-class classifier from ``function(a, fracrej, ...)``, which returns a score.

    The function gets the target objects, and returns a small record with one of these methods,
    each from a matrix to a number for each row:

    - ``distance(x)``, which is low for targets. The outputs are negated.
    - ``log_density(x)``, which is high for targets. The outputs are densities, but decisions and
      curves use the logarithms. The threshold lies midway between two densities, or between their
      logarithms if the record has a true ``threshold_in_logs``.
    - ``similarity(x)``, any other score that is high for targets.

    The threshold is then set so that the fraction ``fracrej`` of the training targets is rejected;
    0.1 if the function has no such parameter. The trained mapping gives the columns 'target', with
    the score, and 'outlier', with the threshold. An object on the threshold is accepted.

    In place of the record the function may return ``Scored(record, scores)``, to have the threshold
    set on other scores, such as leave-one-out ones, or ``Scored(record, threshold=t)`` with its
    own. That class and the annotation ``Fracrej`` are in ``prpy.oneclass.description``.

    Parameters
    ----------
    learns_from : {'targets', 'both', 'all'}
        What the function gets: the targets; a one-class set with the example outliers too, if
        there are any; or all objects as they came, whatever their labels.
    takes : {'features', 'distances', 'dissimilarities'}
        As for ``fixed``.
    outputs, name
        As for ``trainable``.

    See Also
    --------
    gauss_dd, dd_setfn, dd_threshold, classifier

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Median:
    ...     centre: np.ndarray
    ...     def distance(self, x):
    ...         return np.abs(x - self.centre).sum(axis=1)
    >>> @data_description
    ... def median_dd(a, fracrej=0.1):
    ...     return Median(np.median(a.data, axis=0))
    >>> w = median_dd(np.array([[1], [2], [3], [4], [9]]), 0.2)
    >>> w.threshold, (np.array([[7], [8]]) * w * labeld).tolist()
    (4.0, ['target', 'outlier'])
    """
    one_of("targets", "both", "all")(learns_from, "learns_from")
    one_of("features", "distances", "dissimilarities")(traits.get("takes", "features"), "takes")
    run = partial(_train, learns_from=learns_from)
    declared = Traits(kind="untrained", run=run, role="outlier_detector", **traits)
    return partial(Routine, traits=declared) if function is None else Routine(function, declared)
