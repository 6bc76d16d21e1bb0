"""The result of a study. Its metrics are computed on first use."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from prpy.core.dataset import GROUPS, Dataset
from prpy.core.mapping import Mapping
from prpy.core.parameters import one_of
from prpy.evaluate.confusion_matrix import Confusion, confmat
from prpy.evaluate.contingency.table import Contingency
from prpy.evaluate.roc.curves import error_rates
from prpy.workbench.study.config import Study
from prpy.workbench.study.evaluation.permutation import PermutationTest, permutation_test
from prpy.workbench.study.evaluation.sample import Sample
from prpy.workbench.study.evaluation.scores import OVERALL, PER_CLASS, Estimate, Scores
from prpy.workbench.study.evaluation.training import Training
from prpy.workbench.study.groups.columns import group_labels, source_column
from prpy.workbench.study.output import breakdown
from prpy.workbench.study.output.headline import headline, verdict
from prpy.workbench.study.prediction import prediction_frame
from prpy.workbench.study.tables.choices import default_positive
from prpy.workbench.study.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


class Roc(NamedTuple):
    """One class against the rest. ``point`` is the operating point."""

    name: str
    false_positive_rate: np.ndarray
    true_positive_rate: np.ndarray
    area: float
    point: tuple[float, float]
    threshold: float


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What a study measured. Unless it says otherwise, a number is that of the tested rows."""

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
        return self.study.positive or default_positive(self.classes)

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.sample.a.featlab.tolist())

    @property
    def model(self) -> Mapping:
        """The trained classifier, with its thresholds; see ``model_description``."""
        return self.training.fitted.model(self.study.tune)

    @property
    def model_description(self) -> str:
        """Which rows the model was trained on."""
        if self.study.refit or self.sample.in_turn:
            return f"The model was trained again after the test, on all {len(self.sample.a)} rows."
        return f"The model is the one that was tested, trained on {len(self.sample.train)} rows."

    @property
    def thresholds(self) -> np.ndarray:
        """What the model divides the untuned probabilities by, before it normalises them."""
        if self.study.tune == "none":
            return np.full(len(self.classes), 1 / len(self.classes))
        return self.training.fitted.classifiers[self.study.tune].thresholds

    @cached_property
    def test(self) -> Dataset:
        return self.sample.a[self.sample.test]

    @cached_property
    def by_classifier(self) -> dict[str, Scores]:
        """The scores of each classifier that was tested, by its name in ``CLASSIFIERS``."""
        icc = self.sample.icc if self.sample.in_turn else None
        tested = self.training.probabilities.items()
        return {name: Scores(self.test, one[self.study.tune], icc) for name, one in tested}

    @property
    def scores(self) -> Scores:
        return self.by_classifier[self.study.classifier.name]

    @property
    def predicted(self) -> np.ndarray:
        return self.test.lablist[self.scores.predicted]

    @cached_property
    def contingency(self) -> Contingency:
        counts = self.scores.contingency
        return counts if self.positive is None else counts.against_rest(self.positive)

    @cached_property
    def confusion(self) -> Confusion:
        return confmat(self.test.with_values(self.scores.probabilities, self.test.lablist))

    def _key(self, metric: str, clas: str | None) -> tuple[str, int | None]:
        index = None if clas is None else self.classes.index(one_of(*self.classes)(clas, "clas"))
        names = OVERALL | PER_CLASS if clas is None else ["accuracy", *PER_CLASS]
        return one_of(*names)(metric, "the metric"), index

    def score(self, metric: str, clas: str | None = None) -> Estimate:
        """A metric of one class against the rest, or else of all: the unweighted mean."""
        return self.scores.estimate(*self._key(metric, clas))

    def chance(self, metric: str, clas: str | None = None) -> float:
        """The level of ``score`` if the features told nothing."""
        return self.scores.chance(*self._key(metric, clas))

    @cached_property
    def _permutation_test(self) -> PermutationTest | None:
        null = self.training.null
        return null and permutation_test(self.scores, self.sample.folds, null, self.study.tune)

    @property
    def p_values(self) -> dict[str, float]:
        """For each overall metric, that of the permutation test, if there was one."""
        return self._permutation_test.p_values if self._permutation_test else {}

    @property
    def validation(self) -> dict[str, Estimate]:
        """The means over the repeated cross-validations of all rows, if there were any."""
        return self.training.validated.get(self.study.tune, {})

    @cached_property
    def rocs(self) -> list[Roc]:
        """The positive class's curve, or one for each of three or more classes."""
        curves = []
        for index, name in enumerate(self.classes):
            if self.positive in (None, name) and not np.isnan(
                area := self.score("auc", name).value
            ):
                scores = self.scores.probabilities[:, index]
                is_positive = self.test.nlab == index + 1
                positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
                fnr, fpr = error_rates(positives, negatives, np.unique(scores))
                counts = self.contingency.against_rest(name)
                point = 1 - counts.specificity, counts.sensitivity
                curves.append(Roc(name, fpr, 1 - fnr, area, point, float(self.thresholds[index])))
        return curves

    @cached_property
    def importances(self) -> "pd.DataFrame":
        """By feature, largest first: 'permutation' with its 'std', and for trees 'impurity'."""
        import pandas as pd

        frame = pd.DataFrame(self.training.importances, pd.Index(self.features, name="feature"))
        return frame.sort_values(list(frame), ascending=False, kind="stable")

    @cached_property
    def predictions(self) -> "pd.DataFrame":
        """Each tested row with its number in the file, both classes and the probabilities."""
        names = [self.table.ident, *self.sample.groups, *self.study.results_by]
        keys = dict.fromkeys(source_column(self.table, name) for name in names if name)
        rows = self.table.frame[list(keys)].iloc[self.sample.rows[self.sample.test]]
        columns = {"true": self.test.labels, "predicted": self.predicted}
        return prediction_frame(rows, columns, self.classes, self.scores.probabilities)

    @cached_property
    def by_group(self) -> "pd.DataFrame | None":
        """The overall metrics of each group, or with intervals those for ``results_by``."""
        if columns := self.study.results_by:
            labels = group_labels(self.table, columns, self.sample.rows[self.sample.test])
            return breakdown.by_group(self.scores, np.where(labels, labels, "N/A"), intervals=True)
        if not self.sample.groups:
            return None
        return breakdown.by_group(self.scores, self.test.labellings[GROUPS].labels, intervals=False)

    @cached_property
    def metrics(self) -> "pd.DataFrame":
        """A row for each number. Without a class, it is of all classes or their mean."""
        rows = list(breakdown.metric_rows(self.scores, self.p_values))
        rows += [("cross-validation", "", m, *estimate) for m, estimate in self.validation.items()]
        rows += breakdown.classifier_rows(self.by_classifier) if self.study.all_classifiers else ()
        rows.append(("table", "", "incomplete_rows", self.sample.missing))
        return breakdown.metric_frame(rows)

    @property
    def headline(self) -> tuple[str, ...]:
        """Lines that say what was tested."""
        return headline(self.table, self.study, self.sample)

    @property
    def verdict(self) -> str:
        """Whether the result is better than chance."""
        test, is_tuned = self._permutation_test, self.study.tune != "none"
        return verdict(self.scores, test, has_caveats=bool(self.caveats), is_tuned=is_tuned)

    @property
    def caveats(self) -> tuple[str, ...]:
        """What the result cannot tell."""
        return self.sample.caveats

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was left out or changed on the way."""
        notes = [*self.table.notes, *self.sample.notes, *self.training.notes]
        relabellings = self.training.null.relabellings if self.training.null else 0
        if relabellings < self.study.permutations:
            notes.append(
                f"The permutation test found only {relabellings} other ways to deal out the "
                "classes. More groups would give it more."
            )
        if self.sample.groups and np.isnan(self.score("accuracy").low + self.score("auc").low):
            notes.append(
                "A class has fewer than two groups in the test set, so some intervals are unknown."
                + " Without a training share, all groups are tested." * bool(self.study.train_share)
            )
        return tuple(notes)
