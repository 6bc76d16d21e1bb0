"""The contingency table, with the rates that follow from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.errors import on_behalf_of
from prpy.core.parameters import one_of, refuse
from prpy.core.stored import stored
from prpy.evaluate.contingency.confidence_intervals import Proportions, mover_interval, ratio
from prpy.evaluate.display import GAP, Table, shown_indices

TITLES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "accuracy": "Accuracy",
    "youden": "Youden's J",
    "f1": "F1",
}
COUNTS = ("tp", "fn", "fp", "tn")
# The indices in COUNTS of each rate's numerator and denominator. The entry for F1 is the Jaccard
# index J, since that is a binomial proportion, and F1 = 2 J / (1 + J).
_FRACTIONS = {
    "sensitivity": ([0], [0, 1]),
    "specificity": ([3], [2, 3]),
    "ppv": ([0], [0, 2]),
    "npv": ([3], [1, 3]),
    "accuracy": ([0, 3], [0, 1, 2, 3]),
    "f1": ([0], [0, 1, 2]),
}
_MAX_SHOWN = 30


class Estimate(NamedTuple):
    """A rate with its confidence interval. Each is NaN if it is undefined."""

    value: Any
    low: Any
    high: Any


def count_cells(groups: np.ndarray, true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The ``cells`` of a table, from each object's group and two classes, all from 0."""
    shape = tuple(int(numbers.max()) + 1 for numbers in (groups, true, predicted))
    indices = np.ravel_multi_index((groups, true, predicted), shape)
    cells, counts = np.unique(indices, return_counts=True)
    return frozen(np.column_stack([*np.unravel_index(cells, shape), counts]))


def _rate_property(name: str, doc: str) -> Any:
    def read(self: "Contingency") -> Any:
        per_class = self.each(name)
        return per_class if self.positive_index is None else per_class[self.positive_index].item()

    return property(read, doc=doc)


@stored("contingency", "cells lablist place=positive_index level groups unlabelled rejected")
@dataclass(frozen=True, eq=False, repr=False)
class Contingency:
    """What ``contingency`` gives. ``np.asarray`` gives the table without its margins."""

    cells: np.ndarray  # rows of group, true class and predicted class, all from 0, and a count
    lablist: np.ndarray
    positive_index: int | None  # in lablist; None for each class against the rest
    level: float
    groups: int  # how many, or 0 if the objects are independent
    unlabelled: int
    rejected: int

    tp = _rate_property("tp", "True positives.")
    fn = _rate_property("fn", "False negatives: positives that were missed.")
    fp = _rate_property("fp", "False positives.")
    tn = _rate_property("tn", "True negatives.")
    sensitivity = _rate_property("sensitivity", "Recall: TP / (TP + FN).")
    specificity = _rate_property("specificity", "TN / (TN + FP).")
    ppv = _rate_property("ppv", "Positive predictive value, or precision: TP / (TP + FP).")
    npv = _rate_property("npv", "Negative predictive value: TN / (TN + FN).")
    youden = _rate_property("youden", "Youden's index J: sensitivity + specificity - 1.")
    f1 = _rate_property("f1", "2 TP / (2 TP + FP + FN).")

    @property
    def n(self) -> int:
        """The number of objects in the table."""
        return int(self.cells[:, 3].sum())

    @property
    def positive(self) -> Any:
        """The name of the positive class, or None if each class is taken in turn."""
        return None if self.positive_index is None else self.lablist[self.positive_index].item()

    @property
    def accuracy(self) -> float:
        """The fraction of the objects that is on the diagonal of the table."""
        return float(np.trace(np.asarray(self)) / self.n)

    @property
    def balanced_accuracy(self) -> float:
        """The mean sensitivity of all classes."""
        return self.mean("sensitivity").value

    @property
    def method(self) -> str:
        """How the intervals are computed, in words."""
        text = f"{100 * self.level:g}% intervals by Wilson's score method"
        return text + (f", allowing for {self.groups} groups" if self.groups else "")

    def against_rest(self, positive: Any) -> "Contingency":
        """The 2 x 2 table in which this class is positive."""
        names = self.lablist.tolist()
        if np.ndim(positive) or positive not in names:
            with on_behalf_of("contingency"):
                refuse("positive", f"one of the classes {names[:_MAX_SHOWN]}", positive)
        return replace(self, positive_index=names.index(positive))

    def each(self, name: str) -> np.ndarray:
        """A count or a rate for each class against the rest, in the order of ``lablist``."""
        counts = self._counts_per_unit(np.zeros(len(self.cells), np.int64), self.cells[:, 3])[:, 0]
        if _check_rate_name(name, *COUNTS) in COUNTS:
            return counts[COUNTS.index(name)]
        if name == "youden":
            return self.each("sensitivity") + self.each("specificity") - 1
        numerator, denominator = (counts[rows].sum(axis=0) for rows in _FRACTIONS[name])
        if name == "f1":
            return ratio(2 * numerator, numerator + denominator)
        return ratio(numerator, denominator)

    def estimate(self, name: str) -> Estimate:
        """The rate of this name as ``(value, low, high)``."""
        if name == "balanced_accuracy":
            return self.mean("sensitivity")
        if name == "accuracy" and self.positive_index is None:
            tp, fn = self._unit_counts[:2].sum(axis=2, keepdims=True)
            return Estimate(self.accuracy, *self._proportions(tp, tp + fn).limits[:, 0].tolist())
        rows = self._estimates(_check_rate_name(name, "balanced_accuracy"))
        index = self.positive_index
        return Estimate(*(rows if index is None else rows[:, index].tolist()))

    def interval(self, name: str) -> tuple[Any, Any]:
        """The confidence interval ``(low, high)`` of the rate of this name."""
        return self.estimate(name)[1:]

    def mean(self, name: str) -> Estimate:
        """The unweighted mean of a rate over the classes that have objects, with its interval."""
        present = np.flatnonzero(self.each("tp") + self.each("fn"))
        terms = self._terms(_check_rate_name(name))
        limits = self._limits_of_sum(terms, present) / len(present)
        if len(present) > 2:
            pooled = np.sum(
                [t.pooled_limits(present, self._dof, self.level) for t in terms], axis=0
            )
            limits = np.array([np.minimum(limits[0], pooled[0]), np.maximum(limits[1], pooled[1])])
        low, high = np.clip(limits - (name == "youden"), -(name == "youden"), 1).tolist()
        return Estimate(float(self.each(name)[present].mean()), low, high)

    def to_frame(self) -> Any:
        """A DataFrame with a row for each class: the counts, the rates and their intervals."""
        import pandas as pd

        columns = {name: self.each(name) for name in COUNTS}
        for name in TITLES:
            names = name, f"{name}_low", f"{name}_high"
            columns |= zip(names, self._estimates(name), strict=True)
        return pd.DataFrame(columns, index=pd.Index(self.lablist, name="class"))

    def _counts_per_unit(self, units: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """TP, FN, FP and TN, for each unit and class."""
        _, true, predicted, _ = self.cells.T
        tp, fn, fp = np.zeros((3, units.max() + 1, len(self.lablist)), np.int64)
        np.add.at(tp, (units, true), weights * (true == predicted))
        np.add.at(fn, (units, true), weights * (true != predicted))
        np.add.at(fp, (units, predicted), weights * (true != predicted))
        return np.array([tp, fn, fp, (tp + fn).sum(axis=1, keepdims=True) - tp - fn - fp])

    @cached_property
    def _unit_counts(self) -> np.ndarray:
        """For each sampling unit: a group, or else one object of each cell."""
        if self.groups:
            return self._counts_per_unit(self.cells[:, 0], self.cells[:, 3])
        return self._counts_per_unit(np.arange(len(self.cells)), np.ones(len(self.cells), np.int64))

    @cached_property
    def _dof(self) -> float:
        """The degrees of freedom of the variance between the groups, around each class's mean."""
        if not self.groups:
            return np.inf
        n_parts = len(np.unique(self.cells[:, :2], axis=0))
        return min(self.groups - 1, n_parts - len(np.unique(self.cells[:, 1]))) or np.nan

    def _proportions(self, successes: np.ndarray, trials: np.ndarray) -> Proportions:
        frequencies = None if self.groups else self.cells[:, 3]
        return Proportions.of(successes, trials, frequencies, self.level)

    def _terms(self, name: str) -> list[Proportions]:
        """The rate itself, or for Youden's index the two that it adds."""
        if name == "youden":
            return self._terms("sensitivity") + self._terms("specificity")
        successes, trials = (self._unit_counts[rows].sum(axis=0) for rows in _FRACTIONS[name])
        proportions = self._proportions(successes, trials)
        if name == "f1":
            value, limits = (2 * j / (1 + j) for j in (proportions.value, proportions.limits))
            slope = 2 / (1 + proportions.value) ** 2
            proportions = Proportions(
                value, limits, proportions.residuals * slope, proportions.n / slope
            )
        return [proportions]

    def _limits_of_sum(self, terms: list[Proportions], classes: Any) -> np.ndarray:
        """The confidence limits of the sum of these terms over these classes."""
        parts = [[x[..., classes] for x in (one.value, one.limits, one.residuals)] for one in terms]
        # A few groups show correlations near -1 by chance, which would shrink the interval to 0.
        shrinkage = 1 / max(self.groups - 1, 1) if self.groups else 0
        values, limits, residuals = map(np.hstack, zip(*parts, strict=True))
        return mover_interval(values, limits, residuals, shrinkage)

    def _estimates(self, name: str) -> np.ndarray:
        """Rows of values, low ends and high ends, with a column for each class."""
        terms = self._terms(name)
        limits = terms[0].limits
        if name == "youden":
            sums = [self._limits_of_sum(terms, [index]) for index in range(len(self.lablist))]
            limits = np.clip(np.transpose(sums) - 1, -1, 1)
        return np.vstack([self.each(name), limits])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if self.positive_index is not None:
            return np.array([[self.tp, self.fn], [self.fp, self.tn]], dtype)
        matrix = np.zeros((len(self.lablist),) * 2, np.int64)
        np.add.at(matrix, (self.cells[:, 1], self.cells[:, 2]), self.cells[:, 3])
        return np.array(matrix, dtype)

    def two_by_two(self) -> Table:
        """The counts for the positive class with their totals, to print."""
        names = [str(name) for name in self.lablist.tolist() if name != self.positive]
        yes, no = f"{self.positive} (+)", f"{names[0] if len(names) == 1 else 'Other'} (-)"
        tp, fn, fp, tn = self.tp, self.fn, self.fp, self.tn
        counts = [
            ["", yes, no, "Total"],
            [yes, f"TP {tp}", f"FN {fn}", str(tp + fn)],
            [no, f"FP {fp}", f"TN {tn}", str(fp + tn)],
            ["Total", str(tp + fp), str(fn + tn), str(self.n)],
        ]
        return Table("True class in rows, predicted class in columns", counts)

    def _rate_table(self, titles: dict[str, str]) -> Table:
        rows = [[title, *_format_estimate(self.estimate(name))] for name, title in titles.items()]
        return Table(self.method, [["", "Value", "Interval"], *rows])

    def _one_vs_rest_tables(self) -> list[Table]:
        rates = [name for name in TITLES if name != "accuracy"]
        counts = np.array([self.each(name) for name in COUNTS])
        estimates = np.array([self._estimates(name) for name in rates])

        def lines(title: str, class_counts: Any, class_rates: Any) -> list[list[str]]:
            values, intervals = zip(*map(_format_estimate, class_rates), strict=True)
            return [[title, *map(str, class_counts), *values], [""] * 5 + [*intervals]]

        rows = [["", *map(str.upper, COUNTS), *map(TITLES.__getitem__, rates)]]
        for i in shown_indices(len(self.lablist), _MAX_SHOWN):
            if i is None:
                rows.append([GAP] * len(rows[0]))
            else:
                rows += lines(str(self.lablist[i]), counts[:, i], estimates[:, :, i])
        rows += lines("Mean", [""] * 4, map(self.mean, rates))
        overall = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy"}
        return [
            Table(f"Each class against the rest, {self.n} objects", rows),
            self._rate_table(overall),
        ]

    def _tables(self) -> list[Table]:
        if self.positive_index is None:
            counts, rates = self._one_vs_rest_tables()
        else:
            counts, rates = self.two_by_two(), self._rate_table(TITLES)
        left_out = {"unlabelled": self.unlabelled, "rejected": self.rejected}
        if note := " and ".join(f"{count} {kind}" for kind, count in left_out.items() if count):
            counts = replace(counts, caption=f"{counts.caption}; {note} left out")
        return [counts, rates]

    def __repr__(self) -> str:
        return "\n".join(table.text() for table in self._tables())

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables())


def _check_rate_name(name: str, *others: str) -> str:
    with on_behalf_of("contingency"):
        return one_of(*TITLES, *others)(name, "the name")


def _format_estimate(estimate: Any) -> tuple[str, str]:
    value, low, high = estimate
    if np.isnan(value):
        return "undefined", ""
    return f"{value:.3f}", "undefined" if np.isnan(low) else f"[{low:.3f}, {high:.3f}]"
