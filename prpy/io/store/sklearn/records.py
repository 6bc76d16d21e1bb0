"""The records of scikit-learn's estimators, which hold their parameters and what they learned.

A file names a class without its module, and only those of the table below. skops would do
the same, but by default it refuses forests, boosting, neighbours, networks and searches.
"""

import functools
import importlib
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from prpy.core.stored import Record
from prpy.interop.sklearn import from_sklearn
from prpy.interop.sklearn.models import SklearnClasses, SklearnOutputs, SklearnScore
from prpy.io.record import DamageError, look_up, restore_instance
from prpy.io.store.sklearn import migrations
from prpy.io.store.sklearn.calibration import CalibrationScores
from prpy.io.store.sklearn.checks import check_arrays
from prpy.io.store.sklearn.trees import build_tree, check_trees, sample_tree, tree_fields

# Besides the public estimators: the classes of these modules, and these functions.
_HELPER_MODULES = """
    _loss.link _loss.loss calibration ensemble._hist_gradient_boosting.binning
    ensemble._hist_gradient_boosting.predictor gaussian_process._gpc gaussian_process.kernels
    impute._iterative metrics._scorer model_selection._search_successive_halving
    model_selection._split multiclass neural_network._stochastic_optimizers utils._bunch
    utils._encode
"""
_LOSS_MODULES = "_loss._loss linear_model._sgd_fast"
_FUNCTIONS = {
    "feature_selection": "chi2 f_classif f_regression mutual_info_classif mutual_info_regression "
    "r_regression",
    "metrics": "accuracy_score average_precision_score balanced_accuracy_score brier_score_loss "
    "f1_score log_loss matthews_corrcoef mean_absolute_error mean_squared_error precision_score "
    "r2_score recall_score roc_auc_score root_mean_squared_error",
    "utils": "check_array",
}
_PACKAGES = ("sklearn.", "_loss")  # the compiled losses leave their package out
_METRICS = {"EuclideanDistance64": 2, "ManhattanDistance64": 1, "ChebyshevDistance64": np.inf}


def _module(name: str) -> Any:
    return importlib.import_module(f"sklearn.{name}")


def _classes_in(modules: str) -> dict[str, Any]:
    loaded = []
    for name in modules.split():
        with suppress(ModuleNotFoundError):  # one that has moved spoils no others
            loaded.append(_module(name))
    return {
        name: kind
        for module in loaded
        for name, kind in vars(module).items()
        if isinstance(kind, type) and module.__name__.endswith(kind.__module__)
        if not issubclass(kind, tuple)
    }


@functools.cache
def _classes() -> dict[str, Any]:
    return _classes_in(_HELPER_MODULES) | dict(_module("utils").all_estimators())


@functools.cache
def _losses() -> dict[str, Any]:
    return _classes_in(_LOSS_MODULES)


@functools.cache
def _functions() -> dict[str, Any]:
    return {
        name: getattr(_module(module), name)
        for module, names in _FUNCTIONS.items()
        for name in names.split()
    }


def _object_fields(value: Any) -> tuple[str, Any, Any]:
    items = dict(value) if isinstance(value, dict) else None
    return type(value).__name__, value.__getstate__() or {}, items


def _object(name: str, state: dict[str, Any], items: dict[Any, Any] | None) -> Any:
    kind = _class(name)
    if issubclass(kind, _module("base").BaseEstimator):  # in files from before sklearn_estimator
        return _estimator(name, **migrations.split_state(name, kind, state))
    value = restore_instance(kind, state)
    if items:
        value.update(items)
    return value


def _class(name: str) -> Any:
    return look_up(migrations.present_name(name, _classes()), _classes(), "scikit-learn class")


def _estimator_fields(estimator: Any) -> tuple[Any, ...]:
    attributes = dict(estimator.__getstate__())
    defaults = migrations.defaults_of(estimator.__class__)
    version = attributes.pop("_sklearn_version")
    parameters = {name: attributes.pop(name) for name in defaults if name in attributes}
    unchanged = migrations.at_default(parameters, defaults)
    return type(estimator).__name__, version, parameters, unchanged, attributes


def _estimator(
    name: str,
    version: str,
    parameters: dict[str, Any],
    defaults: list[str],
    attributes: dict[str, Any],
) -> Any:
    kind, installed = _class(name), sys.modules["sklearn"].__version__
    if not issubclass(kind, _module("base").BaseEstimator):
        raise DamageError(f"{name} is no estimator")
    if version != installed:
        parameters = migrations.migrate_parameters(name, kind, parameters, defaults)
        attributes = migrations.migrate_attributes(kind, attributes, version, installed)
        # For any other pair of releases scikit-learn warns, as nobody has compared them.
        if all(migrations.release(one) in migrations.RELEASES for one in (version, installed)):
            version = installed
    check_trees(attributes)
    check_arrays(attributes)
    # A deprecated class warns when it is made, which the user heard on making it.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        estimator = kind(**parameters)
    estimator.__setstate__(attributes | {"_sklearn_version": version})
    return estimator


def _minkowski_power(tree: Any) -> float | None:
    metric = tree.__getstate__()[11]  # a search tree has no attribute for it
    power, weights, _ = metric.__getstate__()
    plain = type(metric).__name__ == "MinkowskiDistance64" and not len(weights)
    return power if plain else _METRICS.get(type(metric).__name__)


def _search_tree_fields(tree: Any) -> tuple[Any, ...]:
    weights = None if tree.sample_weight is None else np.asarray(tree.sample_weight)
    balls, leaf_size = type(tree).__name__ == "BallTree", tree.__getstate__()[4]
    return balls, np.asarray(tree.data), weights, leaf_size, _minkowski_power(tree)


def _search_tree(balls: bool, objects: np.ndarray, weights: Any, leaf_size: int, p: float) -> Any:
    kind = _module("neighbors").BallTree if balls else _module("neighbors").KDTree
    return kind(objects, leaf_size, "minkowski", sample_weight=weights, p=p)


def _loss_fields(loss: Any) -> tuple[str, Any]:
    constructor, arguments, *_ = loss.__reduce__()
    return type(loss).__name__, arguments if constructor is type(loss) else arguments[2] or ()


def check_method(fields: dict[str, Any]) -> None:
    """Refuse a name that ``from_sklearn`` would not have let its estimator be called by."""
    if "method" in fields:
        look_up(fields["method"], dict.fromkeys(from_sklearn.METHODS), "method")


def _checked(model: type) -> Callable[..., Any]:
    def build(**fields: Any) -> Any:
        check_method(fields)
        return model(**fields)

    return build


SKLEARN_ROUTINES = {
    "from_sklearn.classifier": from_sklearn._classifying,
    "from_sklearn.trainable": from_sklearn._learning,
    "from_sklearn.data_description": from_sklearn._describing,
    "from_sklearn.fixed": from_sklearn._at_once,
}
# If one of these cannot be built, the rest of the file still loads.
ESTIMATOR_RECORDS = {
    "sklearn_estimator": Record(
        None, "name version parameters defaults attributes", _estimator_fields, _estimator
    ),
    "sklearn_calibration_scores": Record(CalibrationScores, "estimator method logits"),
    "sklearn_object": Record(None, "name state items", _object_fields, _object),
    "sklearn_tree": Record(
        None, "features classes depth nodes values categories", tree_fields, build_tree
    ),
    "sklearn_search_tree": Record(
        None, "balls objects weights leaf_size p", _search_tree_fields, _search_tree
    ),
    "sklearn_loss": Record(
        None,
        "name arguments",
        _loss_fields,
        lambda name, arguments: look_up(name, _losses(), "scikit-learn loss")(*arguments),
    ),
    "sklearn_function": Record(
        None,
        "name",
        lambda function: [function.__name__],
        lambda name: look_up(name, _functions(), "scikit-learn function"),
    ),
}
SKLEARN_RECORDS = ESTIMATOR_RECORDS | {
    "sklearn_classes": Record(
        SklearnClasses, "estimator method classes", build=_checked(SklearnClasses)
    ),
    "sklearn_outputs": Record(
        SklearnOutputs, "estimator method featlab", build=_checked(SklearnOutputs)
    ),
    "sklearn_score": Record(SklearnScore, "estimator method", build=_checked(SklearnScore)),
}


def sklearn_record_name(value: Any) -> str | None:
    """The record for one of scikit-learn's objects."""
    if not str(getattr(value, "__module__", type(value).__module__)).startswith(_PACKAGES):
        return None
    kind, name = type(value), type(value).__name__
    if kind in (_module("neighbors").KDTree, _module("neighbors").BallTree):
        return "sklearn_search_tree" if _minkowski_power(value) else None
    if kind is type(sample_tree()):
        return "sklearn_tree"
    if _losses().get(name) is kind:
        return "sklearn_loss"
    if any(value is function for function in _functions().values()):
        return "sklearn_function"
    if _classes().get(name) is not kind:
        return None
    is_estimator = issubclass(kind, _module("base").BaseEstimator)
    return "sklearn_estimator" if is_estimator else "sklearn_object"
