"""The estimators that ``to_sklearn`` gives. Importing this imports scikit-learn."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClusterMixin,
    OneToOneFeatureMixin,
    OutlierMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils import ClassifierTags, check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from prpy.core.arrays import is_frame
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, counted, described, on_behalf_of
from prpy.core.frames import column_names
from prpy.core.mapping import Mapping, after_training
from prpy.core.names import (
    are_words,
    as_names,
    check_shared_classes,
    identify_features,
    is_missing,
    match_names,
)
from prpy.core.random import drawing_from
from prpy.core.values import LogValues, NegatedCosts
from prpy.evaluate.parallel import new_seeds
from prpy.interop.sklearn.inputs import aligned, training_pair, unmasked
from prpy.interop.sklearn.parameters import parameters_of, verified, with_parameters
from prpy.interop.sklearn.tags import input_kind, traits_in
from prpy.oneclass.operating_point import final_description
from prpy.oneclass.outputs import dd_normc, target_ranking

_FLOATS = [np.float64, np.float32]


class MappingEstimator(BaseEstimator):
    """What all kinds share: the parameters, the checks of the data, and training."""

    def __init__(self, mapping: Any, random_state: Any = None) -> None:
        self.mapping = mapping
        self.random_state = random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """``mapping`` and ``random_state``; with ``deep``, also the mapping's own parameters."""
        return (parameters_of(self.mapping) if deep else {}) | super().get_params(deep=False)

    def set_params(self, **params: Any) -> Self:
        """Set any of ``get_params``. The mapping that was given stays as it is."""
        for name in params.keys() & {"mapping", "random_state"}:
            setattr(self, name, params.pop(name))
        if params:
            with on_behalf_of("to_sklearn"):
                self.mapping = with_parameters(self.mapping, params)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        takes = input_kind(self.mapping)
        tags.input_tags.allow_nan = takes == "missing"
        tags.input_tags.pairwise = takes == "dissimilarities"
        tags.input_tags.positive_only = takes in ("distances", "dissimilarities")
        if any(traits.two_classes_only for traits in traits_in(self.mapping)):
            tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    @property
    def metric(self) -> str:
        """'precomputed' for a mapping of dissimilarities, which are otherwise taken for kernels."""
        if input_kind(self.mapping) != "dissimilarities":
            raise AttributeError("metric")
        return "precomputed"

    def _validated(self, *data: Any, **options: Any) -> Any:
        data = training_pair(*data) if len(data) > 1 else (unmasked(data[0]),)
        tags = get_tags(self).input_tags
        finite = "allow-nan" if tags.allow_nan else True
        valid = validate_data(self, *data, dtype=_FLOATS, ensure_all_finite=finite, **options)
        if tags.positive_only:
            check_non_negative(valid[0] if len(data) > 1 else valid, self.mapping.name)
        return valid

    def _dataset(self, given: Any, x: np.ndarray, labels: Any = None, **fields: Any) -> Dataset:
        # scikit-learn keeps a frame's column names only if they are strings.
        names = column_names(given) if is_frame(given) else getattr(self, "feature_names_in_", None)
        return Dataset(x, labels, featlab=names, **fields)

    @contextmanager
    def _running(self, a: Dataset) -> Iterator[None]:
        """With the seed of this fit; a refusal gets the sizes, which a search does not show."""
        try:
            with on_behalf_of("to_sklearn"), drawing_from(self._seed):
                yield
        except PrpyError as error:
            classes = f" and {counted(len(a.lablist), 'class')}" if a.nlab.any() else ""
            sizes = f"n_samples={len(a)}, n_features={a.shape[1]}{classes}"
            error.args = (f"{error.args[0]} ({sizes})",)
            raise

    def _train(self, a: Dataset) -> Self:
        if not isinstance(self.mapping, Mapping):
            raise UsageError(f"mapping must be a prpy mapping, but got {described(self.mapping)}.")
        if self.random_state is None:
            (self._seed,) = new_seeds(None, 1)
        else:
            self._seed = int(check_random_state(self.random_state).randint(2**31))
        u = verified(self.mapping)
        with self._running(a):
            self.mapping_ = u if u.kind == "trained" else after_training(a, copy.deepcopy(u))
        return self

    def adopt(self, w: Mapping) -> Self:
        """Take the state that fitting would give, from a trained mapping."""
        self.mapping_, self._seed = w, 0
        if w.size_in:
            self.n_features_in_ = w.size_in
        if are_words(w.labels_in) and len(set(w.labels_in)) == len(w.labels_in) > 0:
            self.feature_names_in_ = w.labels_in.astype(object)
        return self

    def _apply(self, a: Dataset) -> Dataset:
        with self._running(a):
            d = a * self.mapping_
            if np.shape(d)[:1] != (len(a),) or np.asarray(d[:1]).dtype.kind not in "biuf":
                raise UsageError(
                    f"the mapping must give numbers for each object, but gave {described(d)}. "
                    "Leave out steps that remove objects or end the chain, such as testc."
                )
        return d if isinstance(d, Dataset) else Dataset(d)

    def _outputs(self, x: Any) -> Dataset:
        check_is_fitted(self)
        return self._apply(self._dataset(x, self._validated(x, reset=False)))


class MappingClassifier(ClassifierMixin, MappingEstimator):
    """A prpy classifier with ``predict`` and ``predict_proba``."""

    def __sklearn_tags__(self) -> Any:
        tags, declared = super().__sklearn_tags__(), traits_in(self.mapping)
        tags.classifier_tags.multi_class = not any(one.two_classes_only for one in declared)
        tags.classifier_tags.poor_score = any(one.poor_score for one in declared)
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the rows of X, with the classes y."""
        x, y = self._validated(X, y)
        check_classification_targets(y)
        if not get_tags(self).classifier_tags.multi_class and len(np.unique(y)) > 2:
            raise PrpyError(f"Only binary classification is supported by {self.mapping!r}.")
        self.classes_, numbers = np.unique(y, return_inverse=True)
        self._names = as_names(self.classes_)
        # To scikit-learn '' is a class like any other, and 'fig ' is not 'fig'.
        if is_missing(self._names).any() or len(set(self._names)) < len(self._names):
            self._names = np.arange(len(self.classes_))
        self._train(self._dataset(X, x, self._names[numbers]))
        return self.adopt(self.mapping) if self.mapping.kind == "trained" else self

    def adopt(self, w: Mapping) -> Self:
        self.classes_ = self._names = np.unique(w.labels[~is_missing(w.labels)])
        return super().adopt(w)

    def predict(self, X: Any) -> np.ndarray:
        """The best of ``classes_`` for each row, also for one that the mapping ``rejects``."""
        d, numbers = self._class_outputs(X)
        real = numbers > 0
        return self.classes_[numbers[real][(d if real.all() else d[:, real]).values.winners()] - 1]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of ``predict``."""
        y, sample_weight = aligned(X, y=y, sample_weight=sample_weight)
        adopted = self.mapping.kind == "trained"  # otherwise a fold may hold new classes only
        y = as_names(y) if adopted else y
        with on_behalf_of("to_sklearn"):
            check_shared_classes(np.unique(as_names(y)), self._names, all_new=not adopted)
        return super().score(X, y, sample_weight)

    def rejects(self, X: Any) -> np.ndarray:
        """Whether each row goes to a reject class, for which scikit-learn has no label."""
        d, numbers = self._class_outputs(X)
        return numbers[d.values.winners()] == 0

    def predict_proba(self, X: Any) -> np.ndarray:
        """The outputs for ``classes_``, scaled to sum to 1; if any is negative, their softmax."""
        d, numbers = self._class_outputs(X)
        values = d.values.outputs if isinstance(d.values, NegatedCosts) else d.values
        real = np.flatnonzero(numbers[: values.shape[1]])
        values = values.take(slice(None), real)
        scores = np.array(values.normalised().array, np.float64)
        if (signed := scores.min(axis=1) < 0).any():
            scores[signed] = LogValues(values.array[signed]).normalised().array
        proba = np.zeros((len(d), len(self.classes_)))
        for number, column in zip(numbers[real], scores.T, strict=True):  # stacked ones repeat
            proba[:, number - 1] = np.maximum(proba[:, number - 1], column)
        proba[~proba.any(axis=1)] = 1
        return proba / proba.sum(axis=1, keepdims=True)

    def _class_outputs(self, x: Any) -> tuple[Dataset, np.ndarray]:
        """The outputs, and the class number of each; 0 for a reject class."""
        d = self._outputs(x)
        numbers = match_names(d.featlab, self._names)
        if not numbers.any():
            with on_behalf_of("to_sklearn"):
                raise UsageError(
                    f"{self.mapping!r} gives outputs without class names. End it with a "
                    "classifier, or choose to_sklearn(u, 'transformer')."
                )
        return d, numbers


class MappingRegressor(RegressorMixin, MappingEstimator):
    """A prpy mapping that is trained on targets, with ``predict``."""

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the rows of X, with the targets y."""
        x, y = self._validated(X, y, multi_output=np.asarray(y).shape[1:] > (1,), y_numeric=True)
        return self._train(self._dataset(X, x, y, labtype="targets"))

    def predict(self, X: Any) -> np.ndarray:
        """The outputs; one target gives a vector."""
        outputs = +self._outputs(X)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The coefficient of determination of ``predict``."""
        return super().score(X, *aligned(X, y=y, sample_weight=sample_weight))


class MappingTransformer(TransformerMixin, MappingEstimator):
    """A prpy mapping with ``transform``."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train on the rows of X. y holds classes, or targets if it is a table or has fractions."""
        if y is None:
            a = self._dataset(X, self._validated(X))
        else:
            x, y = self._validated(X, y, multi_output=True)
            continuous = type_of_target(y).startswith("continuous") or y.size > len(y)
            a = self._dataset(X, x, y, labtype="targets" if continuous else "crisp")
        w = self._train(a).mapping_
        self._width = w.size_out or self._apply(a).shape[1]
        return self

    def adopt(self, w: Mapping) -> Self:
        self._width = w.size_out
        return super().adopt(w)

    def transform(self, X: Any) -> np.ndarray:
        """The new features of the rows of X."""
        return +self._outputs(X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The mapping's names for its outputs if they all differ, or else out0, out1 and so on."""
        check_is_fitted(self)
        if input_features is not None:  # this refuses other names than those of the fit
            OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        names = self.mapping_.labels
        if are_words(names) and identify_features(names, names):
            return names.astype(object)
        return np.array([f"out{column}" for column in range(self._width)], object)


class MappingClusterer(ClusterMixin, MappingEstimator):
    """A prpy cluster routine, which leaves cluster numbers from 0 in ``labels_``."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X."""
        a = self._dataset(X, self._validated(X))
        levels = self._train(a)._apply(a)
        if levels.shape[1] != 1:
            with self._running(a):
                raise UsageError(
                    f"the clustering has {counted(levels.shape[1], 'level')}, where scikit-learn "
                    "has one. Ask for one number of clusters, as in clustk(10)."
                )
        self.labels_ = np.unique(levels.data[:, 0], return_inverse=True)[1]
        return self


class MappingOutlierDetector(OutlierMixin, MappingEstimator):
    """A data description, which predicts 1 for the targets and -1 for the outliers."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train on the rows of X, which are all taken for targets."""
        return self._train(self._dataset(X, self._validated(X)))

    @property
    def offset_(self) -> float:
        """The threshold on ``score_samples``."""
        model = final_description(self.mapping_)
        return 0.0 if model is None else model.least_accepted

    def score_samples(self, X: Any) -> np.ndarray:
        """High for targets: minus the distance, or the logarithm of the density.

        After ``dd_normc`` or a combining rule it is the log odds of the target class.
        """
        d = self._outputs(X)
        with on_behalf_of("to_sklearn"):
            if final_description(self.mapping_) is None:
                return np.array(target_ranking(d * dd_normc))
            return np.array(target_ranking(d[:, :1]))

    def decision_function(self, X: Any) -> np.ndarray:
        """``score_samples`` less ``offset_``, which is negative for the outliers."""
        scores = self.score_samples(X)
        with np.errstate(invalid="ignore", over="ignore"):
            return np.where(scores == self.offset_, 0.0, scores - self.offset_)

    def predict(self, X: Any) -> np.ndarray:
        """1 for each row that is accepted, and -1 for the others."""
        return np.where(self.decision_function(X) < 0, -1, 1)


ESTIMATORS: dict[str, type[MappingEstimator]] = {
    "classifier": MappingClassifier,
    "regressor": MappingRegressor,
    "transformer": MappingTransformer,
    "clusterer": MappingClusterer,
    "outlier_detector": MappingOutlierDetector,
}
