"""What scikit-learn has to be told about a mapping before it is trained."""

from typing import Any

from prpy.classify.decisions.outputs import OnOutputs
from prpy.core.calculations import Calculation
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.core.trained import Trained
from prpy.core.traits import Traits
from prpy.evaluate.cross_validation.pairwise import is_pairwise
from prpy.interop.sklearn.from_sklearn import estimator_type
from prpy.interop.sklearn.parameters import wrapped
from prpy.oneclass.operating_point import isocc


def steps_of(w: Any) -> tuple[Any, ...]:
    """The steps of a chain; anything else is one step."""
    return w.steps if isinstance(w, Sequential) else (w,)


def input_kind(w: Any) -> str | None:
    """As ``takes`` in ``fixed``, or 'missing' for features that may be NaN."""
    from sklearn.utils import get_tags

    if is_pairwise(w):
        return "dissimilarities"
    first = steps_of(w)[0]
    if (estimator := getattr(first, "estimator", wrapped(first))) is not None:
        opening = getattr(estimator, "steps", [("", estimator)])[0][1]
        allowed = isinstance(opening, str | None) or get_tags(opening).input_tags.allow_nan
        return "missing" if allowed else None
    if not isinstance(first, Step):
        return None
    return "missing" if first.routine.traits.allows_missing else first.routine.traits.takes


def traits_in(w: Any) -> list[Traits]:
    """The traits of the routines in a chain."""
    return [step.routine.traits for step in steps_of(w) if isinstance(step, Step)]


def role_of(w: Mapping) -> str | None:
    """What the last part that decides anything is; None for one that passes its input on."""
    if isinstance(w, Sequential):
        return next(filter(None, map(role_of, reversed(w.steps))), None)
    if isinstance(w, SideBySide | Calculation):
        kinds = set(map(role_of, +w))
        return kinds.pop() if len(kinds) == 1 else "transformer"
    if isinstance(w, OnOutputs):
        return "classifier"
    if isinstance(w, Trained):
        estimator = getattr(w, "estimator", None)
        kind = None if estimator is None else estimator_type(estimator)
        if vars(w).get("regresses") or kind == "regressor":
            return "regressor"
        if isocc(w):
            return "outlier_detector"
        return "classifier" if w.classifies else "transformer"
    return _role_of_step(w) if isinstance(w, Step) else None


def _role_of_step(step: Step) -> str | None:
    if (
        step.role not in ("classifier", "outlier_detector")
        and (estimator := wrapped(step)) is not None
    ):
        method = step.parameters["method"], estimator_type(estimator)
        if method == ("predict", "regressor"):
            return "regressor"
        return "clusterer" if method[0] == "fit_predict" else "transformer"
    return None if step.role == "measure" else step.role
