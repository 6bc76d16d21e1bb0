"""The result of a study. Its metrics are computed on first use."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import listed
from prpy.core.mapping import Mapping
from prpy.core.names import positive_index
from prpy.core.parameters import one_of
from prpy.evaluate.confusion_matrix import Confusion, confmat
from prpy.evaluate.contingency.from_labels import contingency
from prpy.evaluate.contingency.table import COUNTS, Contingency
from prpy.evaluate.contingency.table import Estimate as BaseEstimate
from prpy.evaluate.cross_validation.kfold import predicted_classes
from prpy.evaluate.roc.auc_interval import macro_auc
from prpy.evaluate.roc.curves import error_rates
from prpy.workbench.study.config import Study
from prpy.workbench.study.sample import Sample
from prpy.workbench.study.table import Table
from prpy.workbench.study.training import Training

if TYPE_CHECKING:
    import pandas as pd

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
VALIDATED = ("accuracy", "balanced_accuracy", "f1")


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


class Roc(NamedTuple):
    """One class against the rest. ``point`` is the operating point."""

    name: str
    false_positive_rate: np.ndarray
    true_positive_rate: np.ndarray
    area: float
    point: tuple[float, float]
    threshold: float


def _macro_estimate(counts: Contingency, metric: str) -> Any:
    return counts.estimate(metric) if metric.endswith("accuracy") else counts.mean(metric)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What a study measured. Unless it says otherwise, a number is that of the test set."""

    table: Table
    study: Study
    sample: Sample
    training: Training

    def __repr__(self) -> str:
        scores = ", ".join(f"{title} {self.score(name).number}" for name, title in OVERALL.items())
        return f"{' vs '.join(self.classes)}: {scores}"

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.sample.a.lablist.tolist())

    @property
    def positive(self) -> str | None:
        """Of two classes. Of more, each is positive in turn."""
        if len(self.classes) != 2:
            return None
        return self.study.positive or self.classes[positive_index(self.classes)]

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.sample.a.featlab.tolist())

    @property
    def model(self) -> Mapping:
        """The classifier that was tested, with its thresholds."""
        return self.training.models[self.study.tune]

    @property
    def thresholds(self) -> np.ndarray:
        """An object goes to the class whose probability, divided by this, is largest."""
        if self.study.tune == "none":
            return np.full(len(self.classes), 1 / len(self.classes))
        tuned: Any = self.model
        return tuned.thresholds

    @cached_property
    def test(self) -> Dataset:
        return self.sample.a[self.sample.test]

    @cached_property
    def _outputs(self) -> Dataset:
        return self.test * self.model

    @cached_property
    def predicted(self) -> np.ndarray:
        return self.test.lablist[predicted_classes(self._outputs) - 1]

    @cached_property
    def contingency(self) -> Contingency:
        return contingency(self.test, self.predicted, positive=self.positive)

    @cached_property
    def confusion(self) -> Confusion:
        return confmat(self._outputs)

    @cached_property
    def _scores(self) -> dict[tuple[str, str | None], Estimate]:
        rows, true = self.sample.rows[self.sample.test], self.test.nlab - 1
        groups = self.table.text(self.sample.groups[0])[rows] if self.sample.groups else None
        scores: dict[tuple[str, str | None], Any] = {}
        per_class = {name: self.contingency.against_rest(name) for name in self.classes}
        for metric in (OVERALL | PER_CLASS).keys() - {"auc"}:
            all_classes = replace(self.contingency, positive_index=None)
            scores[metric, None] = _macro_estimate(all_classes, metric)
            scores |= {(metric, name): one.estimate(metric) for name, one in per_class.items()}
        indices = {name: [index] for index, name in enumerate(self.classes)}
        for name, subset in ({None: range(len(indices))} | indices).items():
            scores["auc", name] = macro_auc(self.training.probabilities, true, subset, groups)
        return {key: Estimate(*map(float, estimate)) for key, estimate in scores.items()}

    def score(self, metric: str, clas: str | None = None) -> Estimate:
        """A metric of one class against the rest, or else of all: the unweighted mean."""
        one_of(*OVERALL | PER_CLASS)(metric, "the metric")
        return self._scores[metric, clas if clas is None else one_of(*self.classes)(clas, "clas")]

    @cached_property
    def validation(self) -> dict[str, Estimate]:
        """The means over the repeated cross-validations of all rows, if there were any.

        Each repetition's predictions give an interval; the spread between repetitions widens it.
        """
        a, estimates = self.sample.a, {}
        tables = [
            replace(contingency(a, a.lablist[predicted - 1]), positive_index=None)
            for predicted in self.training.validated.get(self.study.tune, ())
        ]
        for metric in VALIDATED if tables else ():
            repeats = np.array([_macro_estimate(counts, metric) for counts in tables])
            value, margins = repeats[:, 0].mean(), (repeats[:, 1:] - repeats[:, :1]).mean(axis=0)
            spread = 1.96 * repeats[:, 0].std(ddof=len(repeats) > 1)
            ends = np.clip(value + np.hypot(margins, spread) * [-1, 1], 0, 1)
            estimates[metric] = Estimate(float(value), *ends.tolist())
        return estimates

    @cached_property
    def rocs(self) -> list[Roc]:
        """The positive class's curve, or one for each of three or more classes."""
        curves = []
        for index, name in enumerate(self.classes):
            if self.positive in (None, name):
                scores = self.training.probabilities[:, index]
                is_positive = self.test.nlab == index + 1
                positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
                fnr, fpr = error_rates(positives, negatives, np.unique(scores))
                counts = self.contingency.against_rest(name)
                point, area = (1 - counts.specificity, counts.sensitivity), self.score("auc", name)
                threshold = float(self.thresholds[index])
                curves.append(Roc(name, fpr, 1 - fnr, area.value, point, threshold))
        return curves

    @cached_property
    def importances(self) -> "pd.DataFrame":
        """By feature, largest first: 'permutation' with its 'std', and for trees 'impurity'."""
        import pandas as pd

        columns = {kind: one.values for kind, one in self.training.importances.items()}
        if "permutation" in columns:
            std = self.training.importances["permutation"].std
            columns["std"] = np.nan if std is None else std
        frame = pd.DataFrame(columns, pd.Index(self.features, name="feature"))
        return frame.sort_values(list(columns), ascending=False, kind="stable")

    @cached_property
    def predictions(self) -> "pd.DataFrame":
        """Each test row with its number in the file, both classes and the probabilities."""
        import pandas as pd

        rows = self.sample.rows[self.sample.test]
        columns = {"true": self.test.labelling.labels, "predicted": self.predicted}
        names = (f"p({name})" for name in self.classes)
        columns |= zip(names, self.training.probabilities.T, strict=True)
        keys = {"row": self.table.frame.index.to_numpy()[rows]}
        for name in map(self.table.column, filter(None, [self.table.ident, *self.sample.groups])):
            title = f"{name} (table)" if name == "row" or name in columns else name
            keys[title] = self.table.frame[name].to_numpy()[rows]
        return pd.DataFrame(keys | columns)

    @cached_property
    def metrics(self) -> "pd.DataFrame":
        """A row for each number. Without a class, it is of all classes or their mean."""
        import pandas as pd

        no_limits = np.nan, np.nan
        rows: list[tuple[Any, ...]] = [("test", "", "n", len(self.test), *no_limits)]
        rows += [("test", "", metric, *self.score(metric)) for metric in OVERALL | PER_CLASS]
        for name in self.classes:
            counts = self.contingency.against_rest(name)
            rows.append(("test", name, "n", counts.tp + counts.fn, *no_limits))
            rows += [("test", name, count, getattr(counts, count), *no_limits) for count in COUNTS]
            rows += [("test", name, metric, *self.score(metric, name)) for metric in PER_CLASS]
        rows += [("cross-validation", "", m, *estimate) for m, estimate in self.validation.items()]
        rows.append(("table", "", "incomplete_rows", self.sample.missing, *no_limits))
        return pd.DataFrame(rows, columns=["part", "class", "metric", "value", "low", "high"])

    @cached_property
    def groupings(self) -> tuple[str, ...]:
        """The columns that look like a grouping, and have a value on both sides of the split."""
        by, sample = set(map(self.table.column, self.study.by)), self.sample
        texts = {n: self.table.text(n)[sample.rows] for n in self.table.groupings if n not in by}
        return tuple(
            name
            for name, values in texts.items()
            if len(set(values)) > 1 and set(values[sample.train]) & set(values[sample.test])
        )

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What a reader must know: what was left out, and what may bias the numbers."""
        notes = [*self.table.notes, *self.sample.notes, *self.training.notes]
        if self.groupings:
            notes.append(
                f"Looks like a grouping: {listed(self.groupings)}. Rows that share a value are in "
                "both the training and the test set, which can flatter the result. Split by groups "
                "to see how the classifier does on new ones."
            )
        if self.sample.groups and np.isnan(self.score("balanced_accuracy").low):
            notes.append(
                "A class has just one group in the test set, so some intervals are unknown."
                + " Repeated cross-validation tests on all groups." * (not self.study.repeats)
            )
        return tuple(notes)
