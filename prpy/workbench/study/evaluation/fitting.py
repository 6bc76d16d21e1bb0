"""The study's classifier as a prpy mapping: fitting it, and testing it on a split."""

import warnings
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from prpy.classify.decisions.labels import classc
from prpy.classify.knn import knnc
from prpy.classify.lda_qda import ldc, qdc
from prpy.classify.logistic.penalised import logregc
from prpy.classify.svm.svmc import svmc
from prpy.classify.trees.gradient_boosting import gboostc
from prpy.classify.trees.random_forest import forestc
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.data.class_balancing import oversample, undersample
from prpy.data.folds import IndivisibleGroupsError
from prpy.data.groups import has_groups, setgroups
from prpy.data.one_hot import cat2real
from prpy.evaluate.cross_validation.fit_and_score import fit
from prpy.evaluate.parallel import new_seeds, run_tasks
from prpy.select.decision_threshold import rethreshold, thresholdc
from prpy.transform.scaling import scalem
from prpy.workbench.study.classifiers import Boosting, Forest, Knn, Ldc, Logistic, Svm
from prpy.workbench.study.config import TUNINGS, Study, Tuning

_ROUTINES: dict[type, Any] = {Forest: forestc, Boosting: gboostc, Svm: svmc, Logistic: logregc}
_KEYWORDS = {"split_features": "nfeat", "iterations": "max_iter"}


class InnerSplitWarning(UserWarning):
    """A split inside a training set had to divide its groups."""


def _bare_classifier(study: Study) -> Mapping:
    chosen = study.classifier
    if type(chosen) in _ROUTINES:
        settings = {_KEYWORDS.get(k, k): v for k, v in asdict(chosen).items() if v != "unlimited"}
        return _ROUTINES[type(chosen)](**settings, balanced=study.balanced, rng=study.seed)
    if isinstance(chosen, Knn):
        u = scalem("variance") * knnc(k=chosen.k if isinstance(chosen.k, int) else None)
    else:
        u = (ldc if isinstance(chosen, Ldc) else qdc) * classc
    # PRTools' classifiers take no weights.
    return oversample(rng=study.seed) * u if study.balanced else u


def untrained(study: Study) -> Mapping:
    """The study's classifier, with its resampling and tuning, as an ordinary prpy mapping."""
    u = _bare_classifier(study)
    if study.sampling != "none":
        u = (oversample if study.sampling == "oversample" else undersample)(rng=study.seed) * u
    return u if study.tune == "none" else thresholdc(u, study.tune, rng=study.seed)


class Fitted(NamedTuple):
    """A trained classifier; if it was tuned, also untuned and tuned for every other metric.

    They follow the ``encoder``, if there are features of text.
    """

    classifiers: dict[Tuning, Any]
    encoder: Mapping | None

    def model(self, tune: Tuning) -> Mapping:
        w = self.classifiers[tune]
        return w if self.encoder is None else self.encoder * w

    def probabilities(self, a: Dataset, tune: Tuning) -> np.ndarray:
        """With a column for each class of ``a``, in its order."""
        return (a * self.model(tune)).in_feature_order(a.lablist).data


def fit_classifier(a: Dataset, study: Study) -> Fitted:
    """Train on all of ``a``."""
    encoder = None
    if a.featdom:
        no_rows = Dataset.of(a[:0].values).replace(featlab=a.featlab, featdom=a.featdom)
        a = a * (encoder := cat2real(like=no_rows))
    try:
        w: Any = fit(a, untrained(study))
    except IndivisibleGroupsError:
        if not has_groups(a):
            raise
        warnings.warn(
            InnerSplitWarning(
                "A training set has too few groups to split it by them again, so its rows were "
                "split to tune or calibrate the classifier. The test still keeps each group whole."
            ),
            stacklevel=1,
        )
        w = fit(setgroups(a, None), untrained(study))
    if study.tune == "none":
        return Fitted({"none": w}, encoder)
    return Fitted({t: w.untuned if t == "none" else rethreshold(w, t) for t in TUNINGS}, encoder)


def held_out_probabilities(
    a: Dataset,
    folds: np.ndarray,
    study: Study,
    inspect: Callable[[Fitted, Dataset, Dataset], Any] = lambda *_: None,
) -> tuple[dict[Tuning, np.ndarray], list[Any]]:
    """For each tuning, the probabilities of the objects that the split tests.

    Also ``inspect(fitted, training set, test set)`` for each fold.
    """

    def fit_and_test(fold: int) -> tuple[dict[Tuning, np.ndarray], Any]:
        train, test = a[folds != fold], a[folds == fold]
        fitted = fit_classifier(train, study)
        outputs = {tune: fitted.probabilities(test, tune) for tune in fitted.classifiers}
        return outputs, inspect(fitted, train, test)

    n_folds = folds.max() + 1
    parts, seen = zip(
        *run_tasks(fit_and_test, range(n_folds), new_seeds(study.seed, n_folds)), strict=True
    )
    order = folds[folds >= 0].argsort(kind="stable").argsort()
    return {t: np.concatenate([part[t] for part in parts])[order] for t in parts[0]}, list(seen)
