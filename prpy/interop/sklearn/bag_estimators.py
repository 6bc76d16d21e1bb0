"""Estimators for mappings of bags: X is a sequence of matrices, and y has a label for each."""

from typing import Any, Self

import numpy as np
from sklearn.utils.multiclass import check_classification_targets

from prpy.bags.sets import CLASSES, genmil, is_list_of_bags
from prpy.core.bags import BagIndex
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, counted, described, on_behalf_of
from prpy.interop.sklearn.estimators import (
    MappingClassifier,
    MappingEstimator,
    MappingRegressor,
    MappingTransformer,
)
from prpy.interop.sklearn.inputs import aligned


class BagEstimator(MappingEstimator):
    """Takes the place of the checks on a matrix of objects."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags

    def _validated(self, *data: Any, reset: bool = True, **_: Any) -> Any:
        bags = data[0]
        with on_behalf_of("to_sklearn"):
            if not is_list_of_bags(bags):
                raise UsageError(
                    f"X must be a sequence of bags, each a matrix of instances, but got "
                    f"{described(bags)}. For a dataset, pass getbags(a)."
                )
            a = genmil(bags)
            if reset:
                self.n_features_in_ = a.shape[1]
            if len(data) == 1:
                return a
            y = np.asarray(aligned(bags, y=data[1])[0])
            if y.shape[:1] != (len(bags),):
                raise PrpyError(
                    f"got {described(y)} as y for {counted(len(bags), 'bag')}. Give one to each."
                )
        return a, y[:, 0] if y.shape[1:] == (1,) else y

    def _dataset(self, given: Any, x: Any, labels: Any = None, **fields: Any) -> Dataset:
        return Dataset(x, None if labels is None else labels[BagIndex.of(x).numbers], **fields)

    def _apply(self, a: Dataset) -> Dataset:
        with self._running(a):
            d = a * self.mapping_
            if not isinstance(d, Dataset):
                raise UsageError(
                    f"the mapping must give numbers for each bag, but gave {described(d)}. "
                    "Leave out steps that end the chain, such as testc."
                )
        return d


class BagClassifier(BagEstimator, MappingClassifier):
    """A prpy classifier of bags. Of two classes the second is the positive one."""

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the bags X, with the classes y."""
        x, y = self._validated(X, y)
        check_classification_targets(y)
        if self.mapping.kind == "trained":
            return self.adopt(self.mapping)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        self._names = CLASSES if len(self.classes_) == 2 else np.arange(len(self.classes_))
        return self._train(self._dataset(X, x, self._names[numbers]))


class BagRegressor(BagEstimator, MappingRegressor):
    """A prpy mapping of bags that is trained on a target for each."""


class BagTransformer(BagEstimator, MappingTransformer):
    """A prpy mapping from bags to vectors, after which any estimator can follow."""


BAG_ESTIMATORS: dict[str, type[MappingEstimator]] = {
    "classifier": BagClassifier,
    "regressor": BagRegressor,
    "transformer": BagTransformer,
}
