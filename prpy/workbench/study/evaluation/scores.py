"""The metrics of a set of predictions, with their 95% intervals and their chance levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prpy.core.dataset import Dataset
from prpy.evaluate.contingency.confidence_intervals import (
    Proportions,
    mover_interval,
    ratio,
)
from prpy.evaluate.contingency.table import Contingency, count_cells
from prpy.evaluate.contingency.table import Estimate as BaseEstimate
from prpy.evaluate.roc.auc_interval import auc_residuals, macro_auc
from prpy.workbench.study.evaluation.splits import groups_of
from prpy.workbench.study.groups.anova import crossed

OVERALL = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "Macro F1",
    "auc": "AUC",
}
PER_CLASS = {
    "ppv": "Precision",
    "sensitivity": "Recall",
    "specificity": "Specificity",
    "npv": "NPV",
    "youden": "Youden's J",
    "f1": "F1",
    "auc": "AUC",
}
_LEVEL = 0.95


class Estimate(BaseEstimate):
    """A ``value`` with the limits ``low`` and ``high`` of its 95% interval. NaN is undefined."""

    @property
    def number(self) -> str:
        return "undefined" if np.isnan(self.value) else f"{self.value:.4f}"

    @property
    def interval(self) -> str:
        return "" if np.isnan(self.low) else f"[{self.low:.3f}, {self.high:.3f}]"

    def __str__(self) -> str:
        return f"{self.number} {self.interval}".strip()


@dataclass(frozen=True, eq=False, repr=False)
class _OutOfFold(Contingency):
    """For groups that were held out in turn. Their errors alone understate the variance.

    They are few, and each was in the others' training sets. So the ICC of the features sets a
    floor, and the classes pool their degrees of freedom.
    """

    icc: float

    def _proportions(self, successes: np.ndarray, trials: np.ndarray) -> Proportions:
        return Proportions.of_few_groups(successes, trials, self.icc, self._dof, self.level)


@dataclass(frozen=True, eq=False)
class Scores:
    """``probabilities`` has a row for each object of ``a``, and a column for each of its classes.

    ``icc`` is given if they are out-of-fold predictions for groups.
    """

    a: Dataset
    probabilities: np.ndarray
    icc: float | None = None

    def of(self, members: np.ndarray) -> "Scores":
        """Those of some of the objects."""
        return Scores(self.a[members], self.probabilities[members], self.icc)

    @cached_property
    def predicted(self) -> np.ndarray:
        """Each object's predicted class, from 0."""
        return self.probabilities.argmax(axis=1)

    @cached_property
    def _present(self) -> list[int]:
        return np.flatnonzero(self.a.labelling.sizes).tolist()

    @cached_property
    def _units(self) -> np.ndarray | None:
        """Each object's sampling unit, unless the objects are independent."""
        groups = groups_of(self.a)
        return groups if groups is None or self.icc is None else crossed(groups, self.a.nlab)

    @property
    def fewest_groups(self) -> int | None:
        """Those of the class that has the fewest, if there are groups."""
        if (units := self._units) is None:
            return None
        return min(len(np.unique(units[self.a.nlab == index + 1])) for index in self._present)

    @cached_property
    def contingency(self) -> Contingency:
        units, true = self._units, self.a.nlab - 1
        cells = count_cells(np.zeros_like(true) if units is None else units, true, self.predicted)
        n_units = 0 if units is None else int(units.max()) + 1
        fields = cells, self.a.lablist, None, _LEVEL, n_units, 0, 0
        return Contingency(*fields) if self.icc is None else _OutOfFold(*fields, self.icc)

    @cached_property
    def _estimates(self) -> dict[tuple[str, int | None], Estimate]:
        return {}

    def _estimate(self, metric: str, index: int | None) -> Sequence[float]:
        counts = self.contingency
        if metric == "auc":
            classes = self._present if index is None else [index]
            return macro_auc(self.probabilities, self.a.nlab - 1, classes, self._units, self.icc)
        if index is not None:
            return counts.against_rest(self.a.lablist[index]).estimate(metric)
        return counts.estimate(metric) if metric.endswith("accuracy") else counts.mean(metric)

    def estimate(self, metric: str, index: int | None = None) -> Estimate:
        """Of the class at this index against the rest, or else of all: the unweighted mean."""
        if (metric, index) not in self._estimates:
            self._estimates[metric, index] = Estimate(*map(float, self._estimate(metric, index)))
        return self._estimates[metric, index]

    @cached_property
    def _shares(self) -> tuple[np.ndarray, np.ndarray]:
        """Each class's fraction of the true labels, and of the predicted ones."""
        called = np.bincount(self.predicted, minlength=len(self.a.lablist))
        return self.a.labelling.sizes / len(self.a), called / len(self.a)

    def chance(self, metric: str, index: int | None = None) -> float:
        """As ``at_random``; but for the accuracy, that of always naming the largest class."""
        if metric != "accuracy":
            return self.at_random(metric, index)
        true = self._shares[0]
        return float(true.max() if index is None else max(true[index], 1 - true[index]))

    def at_random(self, metric: str, index: int | None = None) -> float:
        """What the same predictions score if they are dealt out at random."""
        true, called = self._shares
        if metric == "accuracy":
            return float(true @ called)
        if metric == "balanced_accuracy":
            metric, index = "sensitivity", None
        levels = {
            "ppv": true,
            "sensitivity": called,
            "specificity": 1 - called,
            "npv": 1 - true,
            "youden": np.zeros_like(true),
            "f1": ratio(2 * true * called, true + called),
            "auc": np.full_like(true, 0.5),
        }
        return float(levels[metric][self._present if index is None else index].mean())

    def linearised(self, metric: str) -> tuple[float, np.ndarray]:
        """An overall metric, and each object's share in its sampling error (the delta method)."""
        true, n, present = self.a.nlab - 1, len(self.a), self._present
        is_right, (shares, called) = true == self.predicted, self._shares
        if metric == "auc":
            return auc_residuals(self.probabilities, true, present)
        if metric == "accuracy":
            return float(is_right.mean()), (is_right - is_right.mean()) / n
        totals = n * (shares if metric == "balanced_accuracy" else (shares + called) / 2)
        totals[shares == 0] = np.inf  # a class without objects is not in the mean
        rates = np.bincount(true, is_right, len(shares)) / totals
        expected = (rates / totals)[true]
        if metric == "f1":
            expected = (expected + (rates / totals)[self.predicted]) / 2
        return float(rates[present].mean()), (is_right / totals[true] - expected) / len(present)

    def minus(self, other: "Scores", metric: str) -> Estimate:
        """The paired difference in an overall metric, on the same objects and groups."""
        units, (first, second) = self._units, (self.estimate(metric), other.estimate(metric))
        residuals = [self.linearised(metric)[1], -other.linearised(metric)[1]]
        if units is not None:
            residuals = [np.bincount(units, one) for one in residuals]
        # A few groups show a correlation near 1 by chance, which would shrink the interval to 0.
        shrinkage = 0 if units is None else 1 / max(units.max(), 1)
        values = np.array([first.value, -second.value])
        limits = np.array([[first.low, -second.high], [first.high, -second.low]])
        ends = mover_interval(values, limits, np.column_stack(residuals), shrinkage).clip(-1, 1)
        return Estimate(float(values.sum()), *ends.tolist())


def mean_of_repetitions(estimates: Sequence[Estimate]) -> Estimate:
    """The interval is the mean of theirs, widened by the spread between them."""
    repeats = np.array(estimates)
    value, margins = repeats[:, 0].mean(), (repeats[:, 1:] - repeats[:, :1]).mean(axis=0)
    spread = 1.96 * repeats[:, 0].std(ddof=len(repeats) > 1)
    ends = np.clip(value + np.hypot(margins, spread) * [-1, 1], 0, 1)
    return Estimate(float(value), *ends.tolist())
