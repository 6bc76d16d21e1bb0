"""The importance of a study's features, in one fold and over all."""

from collections.abc import Sequence

import numpy as np

from prpy.core.dataset import Dataset
from prpy.evaluate.importance.feature_importance import importance
from prpy.evaluate.roc.curves import testauc
from prpy.workbench.study.classifiers import Boosting, Forest
from prpy.workbench.study.config import Study
from prpy.workbench.study.evaluation.fitting import Fitted

Importances = dict[str, np.ndarray]  # 'permutation', 'std' and 'impurity', as far as measured


def _impurity(fitted: Fitted, train: Dataset) -> np.ndarray:
    """The one-hot features of a column of text add up."""
    if fitted.encoder is None:
        return importance(train, fitted.classifiers["none"], "impurity").values
    sizes = np.array([0 if categories is None else len(categories) for categories in train.featdom])
    columns, is_split = np.arange(len(sizes)), sizes > 2
    sources = np.append(columns[~is_split], np.repeat(columns[is_split], sizes[is_split]))
    encoded = importance(train * fitted.encoder, fitted.classifiers["none"], "impurity")
    return np.bincount(sources, encoded.values)


def fold_importances(fitted: Fitted, train: Dataset, test: Dataset, study: Study) -> Importances:
    """The fall in AUC depends on no threshold, and is fair to small classes."""
    found = {}
    if study.shuffles and np.count_nonzero(test.labelling.sizes) > 1:
        test = test.relabelled(test.labelling.without_empty_classes())
        w = fitted.model("none")
        falls = importance(test, w, "permutation", study.shuffles, testauc, rng=study.seed)
        found["permutation"] = falls.values
        found["std"] = np.full(test.shape[1], np.nan) if falls.std is None else falls.std
    if isinstance(study.classifier, Forest | Boosting):
        found["impurity"] = _impurity(fitted, train)
    return found


def mean_importances(folds: Sequence[Importances]) -> Importances:
    """The means over the folds; 'std' is that of the mean over the shuffles."""
    means = {}
    for kind in ("permutation", "impurity", "std"):
        if rows := [fold[kind] for fold in folds if kind in fold]:
            total = np.linalg.norm(rows, axis=0) if kind == "std" else np.sum(rows, axis=0)
            means[kind] = total / len(rows)
    return means
