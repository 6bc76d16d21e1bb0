"""Fitted scikit-learn estimators as the models of trained mappings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from prpy.core.errors import PrpyError, UsageError, on_behalf_of
from prpy.core.names import as_names, match_names
from prpy.core.values import Index, LazyConfidences, LogValues, Values

ROUTINE = "from_sklearn"


@contextmanager
def translated_errors(estimator: Any) -> Iterator[None]:
    """What the estimator refuses, as prpy's errors, which curves and searches know."""
    with on_behalf_of(ROUTINE):
        try:
            yield
        except PrpyError:
            raise
        except ValueError as error:
            # An illegal parameter is a TypeError too, and no other data would mend it.
            kind = UsageError if isinstance(error, TypeError) else PrpyError
            raise kind(f"{type(estimator).__name__} refused: {error}") from error


def table(x: np.ndarray, names: Any) -> Any:
    """The matrix, as a DataFrame if its columns have names."""
    if names is None:
        return x
    import pandas as pd

    return pd.DataFrame(x, columns=names, copy=True)  # an estimator may write to it


def dense(result: Any) -> np.ndarray:
    """What an estimator returned, as an array."""
    return result.toarray() if hasattr(result, "toarray") else np.asarray(result)


def _called(estimator: Any, method: str, x: np.ndarray) -> np.ndarray:
    with translated_errors(estimator):
        given = table(x, getattr(estimator, "feature_names_in_", None))
        return dense(getattr(estimator, method)(given))


@dataclass(frozen=True)
class SklearnOutputs:
    """What one method of the estimator returns, in the columns ``featlab``."""

    estimator: Any
    method: str
    featlab: np.ndarray
    allows_missing: ClassVar[bool] = True  # the estimator decides

    def apply(self, x: np.ndarray) -> np.ndarray:
        result = _called(self.estimator, self.method, x)
        if result.ndim == 1:  # SparsePCA, for one, gives a single object's outputs as a vector
            result = result.reshape(len(x), -1)
        with translated_errors(self.estimator):
            return result if result.dtype == np.float32 else result.astype(np.float64)


@dataclass(frozen=True)
class SklearnScore:
    """An outlier detector's score by ``method``, as the record of a data description."""

    estimator: Any
    method: str
    allows_missing: ClassVar[bool] = True

    def similarity(self, x: np.ndarray) -> np.ndarray:
        return _called(self.estimator, self.method, x)


class _Predicted(LazyConfidences):
    """Confidences whose winners are the estimator's own, which a threshold may have moved."""

    def take(self, rows: Index, columns: Index) -> Values:
        part = super().take(rows, columns)
        if not np.array_equal(np.arange(self.shape[1])[columns], np.arange(self.shape[1])):
            return part
        return _Predicted(part.shape, lambda: part.array, self.winners()[rows].copy)


@dataclass(frozen=True)
class SklearnClasses:
    """A confidence for each of ``classes``, from ``method``. The winner is that of ``predict``."""

    estimator: Any
    method: str
    classes: np.ndarray  # as the estimator knows them, in the order of the outputs
    allows_missing: ClassVar[bool] = True

    def apply(self, x: np.ndarray) -> Values:
        predicted = as_names(_called(self.estimator, "predict", x))
        winners = match_names(predicted, self.classes) - 1
        if winners.min() < 0:
            raise PrpyError(
                f"{type(self.estimator).__name__} predicted {predicted[winners < 0][0]}, which is "
                "none of its classes. Pass method='predict' for its bare predictions."
            )
        shape = len(x), len(self.classes)
        return _Predicted(shape, lambda: self._confidences(x, winners), lambda: winners)

    def _confidences(self, x: np.ndarray, winners: np.ndarray) -> np.ndarray:
        if self.method == "predict" or len(self.classes) == 1:
            return (winners[:, None] == np.arange(len(self.classes))).astype(np.float64)
        scores = _called(self.estimator, self.method, x).astype(np.float64).reshape(len(x), -1)
        if self.method == "decision_function":
            if scores.shape[1] == 1:  # of the second class against the first
                scores = np.hstack([np.zeros_like(scores), scores])
            scores = LogValues(scores).normalised().array
        return scores[:, match_names(self.classes, as_names(self.estimator.classes_)) - 1]
