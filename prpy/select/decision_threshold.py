"""``thresholdc``: a classifier whose decision thresholds are tuned by cross-validation."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from prpy.classify.training import check_crisp
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.bags import Bags
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, classifier
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.mapping import Mapping
from prpy.core.mapping_checks import TrainedMappings, Untrained
from prpy.core.names import is_missing, match_names
from prpy.core.parameters import number
from prpy.core.random import Seed, random_source
from prpy.core.stored import stored
from prpy.core.trained import Trained
from prpy.core.values import LogValues, Values, as_values
from prpy.data.class_balancing import without_copies
from prpy.data.groups import grouped
from prpy.evaluate.cross_validation.fit_and_score import fit, tested_units
from prpy.evaluate.cross_validation.kfold import CrossValidator
from prpy.evaluate.parallel import Workers, new_seeds, run_tasks
from prpy.select.threshold_search import HeldOut

Metric = Literal["balanced_accuracy", "f1", "shares"]


def _log_confidences(d: Dataset, classes: np.ndarray) -> np.ndarray:
    """The logarithms of the normalised outputs, in the order of the classes."""
    columns = match_names(d.featlab, classes) - 1
    known = columns >= 0
    if not known.any() or is_missing(d.featlab).any() or np.bincount(columns[known]).max() > 1:
        raise PrpyError(
            "u must give one output to each class. End it with a classifier or a combining rule, "
            "and put a reject rule after thresholdc."
        )
    if isinstance(d.values, LogValues):
        log = d.values.normalised().log  # type: ignore[attr-defined]
    elif d.data.min() >= 0:
        with np.errstate(divide="ignore"):
            log = np.log(d.values.normalised().array, dtype=np.float64)
    else:
        raise PrpyError(
            "u must give confidences, but gave negative outputs. Put costm after thresholdc, or "
            "sigm after a discriminant."
        )
    ordered = np.full((len(d), len(classes)), -np.inf)
    ordered[:, columns[known]] = log[:, known]
    ordered[np.isneginf(ordered).all(axis=1)] = -np.log(len(classes))
    return ordered


@stored("thresholded", "untuned classes shares=frequencies held_out metric thresholds")
@dataclass(frozen=True)
class Thresholded:
    """A classifier's confidences divided by a threshold for each class, and normalised."""

    untuned: Mapping
    classes: np.ndarray
    frequencies: np.ndarray
    held_out: HeldOut
    metric: str
    thresholds: np.ndarray

    @property
    def score(self) -> float:
        """On the folds: the mean F1 if that was tuned, and else the balanced accuracy."""
        return self.held_out.score(self.metric, self.thresholds)

    @property
    def importances(self) -> np.ndarray:
        return self.untuned.importances  # type: ignore[attr-defined]

    def tuned_for(self, metric: str) -> "Thresholded":
        best = self.frequencies
        if metric != "shares":
            best = self.held_out.best_thresholds(metric, self.frequencies)
        return replace(self, metric=metric, thresholds=best)

    def apply(self, x: np.ndarray) -> Values:
        return self._tuned_outputs(Dataset.of(as_values(x)))

    def _tuned_outputs(self, a: Dataset) -> Values:
        log = _log_confidences(a * self.untuned, self.classes)
        return LogValues(log - np.log(self.thresholds)).normalised()


@stored("thresholded_bags", "untuned classes frequencies held_out metric thresholds")
@dataclass(frozen=True)
class ThresholdedBags(Thresholded):
    """The same for a classifier of bags."""

    def apply_bags(self, bags: Bags) -> Values:
        return self._tuned_outputs(bags.as_dataset())


@classifier(
    name=lambda u=None, **_: f"{u.name}, tuned" if u else "thresholdc",
    outputs=("thresholds", "score"),
)
def thresholdc(
    a: Dataset,
    u: Untrained,
    metric: Metric = "balanced_accuracy",
    nfold: Annotated[int, number(2, whole=True)] = 5,
    *,
    groups: Any = None,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Thresholded:
    """Train a classifier, and tune its decision thresholds by cross-validation.

    An object goes to the class with the largest ``confidence / threshold``. The thresholds sum to
    1, so of two classes each wins where its confidence exceeds its own. They give the best mean
    score on stratified folds, and then serve ``u`` trained on all of ``a``. If a fold lacks a
    class, the folds are scored together. Priors play no part in it.

    The objects are sorted by confidence and every cut is scored, which is exact for two classes.
    With more, coordinate ascent moves one threshold at a time, up to a local optimum. It starts
    from the class frequencies or from equal thresholds, whichever scores better.

    Parameters
    ----------
    u : untrained classifier
        Resampling goes in here, as in ``thresholdc(oversample * forestc)``.
    metric : {'balanced_accuracy', 'f1', 'shares'}
        The mean over the classes of the recall, or of F1. 'shares' searches nothing, and takes
        the class frequencies: the best for balanced accuracy if ``u`` gives true posteriors,
        but wrong for a ``u`` that is balanced already, by weights or resampling.
    nfold : int
    groups : optional
        The name of a labelling, or a value for each labelled object; see ``setgroups``.
    rng, n_jobs
        As for ``prcrossval``.

    Returns
    -------
    Mapping
        With ``thresholds``; their ``score`` on the folds, a little optimistic since they were
        chosen for it; and ``untuned``, the trained ``u``, for ROC curves. See ``rethreshold``.

    See Also
    --------
    rethreshold, oversample, setcost, prroc

    References
    ----------
    Esposito et al., GHOST: adjusting the decision threshold to handle imbalanced data in machine
      learning, J. Chem. Inf. Model. 61, 2021 (a related procedure).

    Examples
    --------
    >>> a, t = gendats([360, 40], 2, 1.5, rng=1), gendats([1000, 1000], 2, 1.5, rng=2)
    >>> w = a * thresholdc(logregc, rng=1)
    >>> t * w * testd < 0.3 < t * w.untuned * testd
    True
    """
    check_crisp(a)
    a, rng = grouped(a, groups), random_source(rng)
    cv = CrossValidator.of(a, nfold, 1, rng, n_jobs)
    outputs = cv.map_folds(a, u, lambda d: _log_confidences(d, a.lablist))
    cv, units = cv.of_outputs(a, u), tested_units(a, u)
    (log,), folds, is_original = cv.in_object_order(outputs), cv.folds[0], without_copies(units)
    held_out = HeldOut(log[is_original], units.nlab[is_original] - 1, folds[is_original])
    (untuned,) = run_tasks(lambda train: fit(train, u), [a], new_seeds(rng, 1))
    frequencies = units.labelling.sizes / len(units)
    kind = ThresholdedBags if gives_bag_rows(u) else Thresholded
    model = kind(untuned, a.lablist, frequencies, held_out, "shares", frequencies)
    return model.tuned_for(metric)


@checked
def rethreshold(w: TrainedMappings, metric: Metric = "balanced_accuracy") -> Mapping:
    """A trained ``thresholdc`` with the thresholds for another metric. Nothing is trained again.

    ``w`` may also be a chain that holds one, and ``metric`` is as for ``thresholdc``.

    See Also
    --------
    thresholdc, contingency

    Examples
    --------
    >>> w = gendats([360, 40], 2, 1.5, rng=1) * thresholdc(logregc, rng=1)
    >>> rethreshold(w, "shares").thresholds
    array([0.9, 0.1])
    """
    steps = list(w.steps) if isinstance(w, Sequential) else [w]
    for index, step in reversed(list(enumerate(steps))):
        if isinstance(step, Trained) and isinstance(step.model, Thresholded):
            steps[index] = replace(step, model=step.model.tuned_for(metric))
            if len(steps) == 1:
                return steps[0]
            chain = Sequential(steps).named(w.name)
            chain.labels_in = w.labels_in
            return chain
    raise UsageError(
        f"w must come from thresholdc, but got {described(w)}. Write w = a * thresholdc(u)."
    )
