"""scikit-learn's estimators as mappings."""

import copy
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

import numpy as np

from prpy.cluster.conversion import prclustering
from prpy.core.arrays import are_whole
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, classifier, fixed, trainable
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.inputs import labelled_part
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, are_words, as_feature_names, as_names
from prpy.core.random import Seed, random_source
from prpy.core.trained import Trained
from prpy.interop.sklearn.models import (
    ROUTINE,
    SklearnClasses,
    SklearnOutputs,
    SklearnScore,
    dense,
    table,
    translated_errors,
)
from prpy.oneclass.description import Description, Scored, data_description
from prpy.oneclass.sets import COLUMNS

Method = Literal[
    "transform",
    "predict_proba",
    "decision_function",
    "score_samples",
    "predict",
    "fit_transform",
    "fit_predict",
]
METHODS: tuple[str, ...] = get_args(Method)


def _estimator(value: Any, name: str) -> Any:
    if isinstance(value, type):
        raise UsageError(f"{value.__name__} is a class. Make an estimator: {value.__name__}().")
    if not all(hasattr(value, method) for method in ("fit", "get_params", "__sklearn_tags__")):
        raise UsageError(
            f"{name} must be a scikit-learn estimator, such as SVC(), but got {described(value)}. "
            "The data goes on the left: a * from_sklearn(SVC())."
        )
    return value


def estimator_type(estimator: Any) -> str | None:
    """'classifier', 'regressor', 'clusterer' and so on; for a pipeline, that of its last step."""
    from sklearn.utils import get_tags

    return get_tags(estimator).estimator_type


def _steps(estimator: Any) -> list[Any]:
    from sklearn.pipeline import Pipeline

    if not isinstance(estimator, Pipeline):
        return [estimator]
    return [one for _, step in estimator.steps if hasattr(step, "fit") for one in _steps(step)]


def _is_fitted(estimator: Any) -> bool:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils import get_tags
    from sklearn.utils.validation import check_is_fitted

    steps = _steps(estimator)
    try:
        for step in steps:
            check_is_fitted(step)
    except NotFittedError:
        return False
    # One that needs no fitting passes that check before it has seen any data.
    return any(hasattr(step, "n_features_in_") or get_tags(step).requires_fit for step in steps)


def _seeded(estimator: Any, rng: Seed | None) -> Any:
    """An unfitted copy, in which every part that has no seed gets one."""
    from sklearn.base import clone

    estimator, source = clone(estimator), random_source(rng)
    for name, value in estimator.get_params().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            estimator.set_params(**{name: int(source.integers(2**31))})
        elif hasattr(value, "get_n_splits") and getattr(value, "random_state", 0) is None:
            value.random_state = int(source.integers(2**31))
    return estimator


def _features(a: Dataset) -> Any:
    named = are_words(a.featlab) and len(set(a.featlab)) == len(a.featlab)
    return table(a.data, a.featlab.tolist() if named else None)


def _class_names(a: Dataset) -> np.ndarray:
    """scikit-learn would take fractions for regression targets."""
    fractions = a.lablist.dtype.kind == "f" and not are_whole(a.lablist)
    return a.lablist.astype(str) if fractions else a.lablist


def _is_supervised(estimator: Any) -> bool:
    from sklearn.base import BaseEstimator
    from sklearn.utils import get_tags

    parts = [estimator, *estimator.get_params().values()]
    return any(
        get_tags(part).target_tags.required or hasattr(part, "score_func")
        for part in parts
        if isinstance(part, BaseEstimator)
    )


def _training_set(a: Dataset, estimator: Any) -> tuple[Any, np.ndarray | None]:
    """X and y. Unlabelled objects are left out only if the estimator needs labels."""
    regresses = estimator_type(estimator) == "regressor"
    if a.labtype == "targets" or (regresses and a.labtype == "soft"):
        return _features(a), np.array(a.targets[:, 0] if a.targets.shape[1] == 1 else a.targets)
    if regresses:
        raise PrpyError(
            f"{type(estimator).__name__} is a regressor, but the data has no targets. "
            "Give it some: prdataset(x, y, labtype='targets')."
        )
    a = labelled_part(a) if _is_supervised(estimator) else a
    return _features(a), _class_names(a)[a.nlab - 1] if a.nlab.all() else None


def _fitted(a: Dataset, estimator: Any, rng: Seed | None) -> Any:
    with translated_errors(estimator):
        estimator = _seeded(estimator, rng)
        estimator.fit(*_training_set(a, estimator))
    return estimator


def _classes_model(estimator: Any, classes: np.ndarray) -> SklearnClasses:
    shapes = [v for k, v in estimator.get_params().items() if k.endswith("decision_function_shape")]
    if hasattr(estimator, "predict_proba"):
        return SklearnClasses(estimator, "predict_proba", classes)
    by_pairs = "ovo" in shapes and len(classes) > 2
    scored = hasattr(estimator, "decision_function") and not by_pairs
    return SklearnClasses(estimator, "decision_function" if scored else "predict", classes)


def _output_names(estimator: Any, method: str) -> np.ndarray:
    if method == "predict_proba" and hasattr(estimator, "classes_"):
        return as_names(estimator.classes_)
    if method == "transform" and all(
        hasattr(step, "get_feature_names_out") for step in _steps(estimator)
    ):
        return as_feature_names(estimator.get_feature_names_out())
    return NO_NAMES


def _name(estimator: Any = None, **_: Any) -> str:
    return type(estimator).__name__


def _as_from_sklearn(decorator: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """The decorator, for one of the routines that users know as ``from_sklearn``."""

    def decorate(function: Callable[..., Any]) -> Any:
        function.__name__ = ROUTINE
        return decorator(function, name=_name, **options)

    return decorate


@_as_from_sklearn(classifier, allows_missing=True)
def _classifying(a: Dataset, estimator: Any, *, rng: Seed | None = None) -> SklearnClasses:
    return _classes_model(_fitted(a, estimator, rng), _class_names(a))


@_as_from_sklearn(trainable, allows_missing=True)
def _learning(a: Dataset, estimator: Any, method: str, *, rng: Seed | None = None) -> Any:
    estimator = _fitted(a, estimator, rng)
    if method == "predict" and estimator_type(estimator) == "regressor":
        return SklearnOutputs(estimator, method, a.lablist)
    names = _output_names(estimator, method)
    # Names such as x0 and x1, made up for unnamed features, would pass for the user's own.
    made_up = method == "transform" and not hasattr(estimator, "feature_names_in_")
    return SklearnOutputs(estimator, method, NO_NAMES if made_up else names)


def _check_detector(estimator: Any) -> None:
    is_detector = estimator_type(estimator) == "outlier_detector"
    if not (is_detector and hasattr(estimator, "decision_function")):
        raise UsageError(
            f"{_name(estimator)} is no outlier detector that can score new objects. Use one such "
            "as IsolationForest() or LocalOutlierFactor(novelty=True)."
        )


def _score_and_threshold(estimator: Any) -> tuple[SklearnScore, float]:
    """Those on which an outlier detector's ``predict`` rests."""
    last = _steps(estimator)[-1]
    if hasattr(estimator, "score_samples") and hasattr(last, "offset_"):
        return SklearnScore(estimator, "score_samples"), float(np.ravel(last.offset_)[0])
    return SklearnScore(estimator, "decision_function"), 0.0


@_as_from_sklearn(data_description, allows_missing=True)
def _describing(a: Dataset, estimator: Any, *, rng: Seed | None = None) -> Scored:
    record, threshold = _score_and_threshold(_fitted(a, estimator, rng))
    return Scored(record, threshold=threshold)


@_as_from_sklearn(fixed, takes="dataset")
def _at_once(a: Dataset, estimator: Any, method: str, *, rng: Seed | None = None) -> Any:
    with translated_errors(estimator):
        result = dense(getattr(_seeded(estimator, rng), method)(_features(a)))
    if method == "fit_transform" or estimator_type(estimator) == "outlier_detector":
        return result.reshape(len(a), -1)
    return prclustering(result, a if a.values.are_finite else None)


def _default_method(estimator: Any, fitted: bool) -> str:
    kind = estimator_type(estimator)
    first = {"regressor": ["predict"], "clusterer": ["fit_predict"]}.get(kind or "", [])
    if kind == "clusterer" and fitted:
        first.insert(0, "predict")
    for method in (*first, *METHODS):
        if hasattr(estimator, method):
            return method
    raise UsageError(f"{_name(estimator)} has none of the methods {', '.join(METHODS)}.")


def _as_trained(estimator: Any, method: str | None) -> Trained:
    first = _steps(estimator)[0]
    if not hasattr(first, "n_features_in_"):
        raise UsageError(
            f"{_name(first)} is fitted, but has no n_features_in_. Set that, or pass "
            "sklearn.base.clone(estimator) and train the mapping."
        )
    names_in = as_feature_names(getattr(first, "feature_names_in_", NO_NAMES))
    model: Any
    if method == "description":
        model, labels = Description(*_score_and_threshold(estimator)), COLUMNS
    elif method is None:
        if np.ndim(estimator.classes_[0]):
            raise UsageError(
                f"{_name(estimator)} gives an object several labels. Pass method='predict'."
            )
        model = _classes_model(estimator, labels := as_names(estimator.classes_))
    else:
        model = SklearnOutputs(estimator, method, labels := _output_names(estimator, method))
    w = Trained(
        model, ROUTINE, _name(estimator), first.n_features_in_, len(labels), names_in, labels
    )
    w.classifies = method in (None, "description")
    return w


@checked
def from_sklearn(
    estimator: Annotated[Any, _estimator],
    method: Literal[Method, "description"] | None = None,
    *,
    rng: Seed | None = None,
) -> Mapping:
    """A scikit-learn estimator or pipeline as a mapping. It works on a copy.

    A fitted estimator gives a trained mapping, and any other an untrained one.

    - A classifier has an output for each class: ``predict_proba``, or else the softmax of
      ``decision_function``, or else 1 for the predicted class. The decisions are always those of
      ``predict``. A dataset's costs apply, but its priors play no part in training.
    - A regressor is trained on targets, and gives its predictions.
    - An outlier detector gives its ``decision_function``. With the method 'description' it is a
      data description: trained on the targets, it gives ``score_samples`` and its threshold.
    - A transformer gives the new features.
    - A clusterer is a fixed mapping that gives a clustering, as ``clustk`` does, in which each
      object marked as noise is a cluster. If it is fitted and has ``predict``, it gives that.
    - What cannot map new objects, such as ``TSNE``, is a fixed mapping too.

    Features with names reach the estimator as a DataFrame. It alone decides on missing values.

    Parameters
    ----------
    estimator : scikit-learn estimator
    method : str, optional
        The method that gives the outputs, such as 'transform' for ``KMeans``. For other
        estimators than the above it is the first that they have of 'transform', 'predict_proba',
        'decision_function', 'score_samples', 'predict', 'fit_transform' and 'fit_predict'.
    rng : int or Generator, optional
        Gives a seed to each ``random_state`` that is None.

    Returns
    -------
    Mapping
        Once trained, with the fitted ``estimator``.

    See Also
    --------
    to_sklearn, classifier

    Examples
    --------
    >>> from sklearn.svm import SVC
    >>> a = gendatclust(300, rng=1)
    >>> w = a * (scalem("variance") * from_sklearn(SVC(C=10)))
    >>> w.shape, a * w * testc < 0.05
    ((2, 10), True)
    """
    from sklearn.base import clone

    if describes := method == "description":
        _check_detector(estimator)
    elif method is not None and not hasattr(estimator, method):
        raise UsageError(f"{_name(estimator)} has no method {method}. Leave method out.")
    fitted = _is_fitted(estimator)
    classifies = method is None and estimator_type(estimator) == "classifier"
    chosen = None if classifies else method or _default_method(estimator, fitted)
    if chosen in ("fit_transform", "fit_predict"):
        return _at_once(None, clone(estimator), chosen, rng=rng)
    if fitted:
        return _as_trained(copy.deepcopy(estimator), chosen)
    if classifies or describes:
        return (_classifying if classifies else _describing)(None, clone(estimator), rng=rng)
    return _learning(None, clone(estimator), chosen, rng=rng)
