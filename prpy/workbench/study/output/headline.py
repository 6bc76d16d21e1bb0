"""What a study tested and what it found, in sentences."""

import numpy as np

from prpy.core.errors import counted
from prpy.workbench.study.config import Study
from prpy.workbench.study.evaluation.permutation import PermutationTest
from prpy.workbench.study.evaluation.sample import Sample
from prpy.workbench.study.evaluation.scores import Scores
from prpy.workbench.study.tables.table import Table

_MAX_NAMES = 24
_SIGNIFICANCE = 0.05
_FEW_GROUPS = 3  # of a class


def _joined(names: list[str], separator: str) -> str:
    more = len(names) - _MAX_NAMES
    return separator.join(names[:_MAX_NAMES]) + f" and {more} more" * (more > 0)


def headline(table: Table, study: Study, sample: Sample) -> tuple[str, ...]:
    """The task, the filters, the classifier, the split and the held-out groups."""
    task, filters = _joined(sample.a.lablist.tolist(), " vs "), map(str, study.filters)
    where = f", where {' and '.join(filters)}" if study.filters else ""
    return (
        f"{table.name}: {task}, by {', '.join(sample.by)}",
        f"Rows: {len(sample.rows)} of {len(table.frame)}{where}",
        f"Classifier: {study.classifier.title} on {counted(sample.a.shape[1], 'feature')}",
        f"Split: {sample.description}",
        *[f"Held out: {_joined(sample.held_out, ', ')}"] * bool(sample.groups),
    )


def _why_not_shown(scores: Scores, is_tuned: bool) -> str:
    found, auc = scores.estimate("balanced_accuracy"), scores.estimate("auc")
    if (groups := scores.fewest_groups) and groups <= _FEW_GROUPS:
        return f" The interval is wide, since a class has only {groups} groups in the test set."
    if auc.low > max(scores.chance("auc"), found.value) and not is_tuned:
        return f" But the AUC is {auc.value:.3f} {auc.interval}, so tuned thresholds may help."
    return ""


def _permutation_sentence(test: PermutationTest) -> str:
    p, relabellings = test.p_values["balanced_accuracy"], counted(test.relabellings, "relabelling")
    text = f" The permutation test gives p = {p:.3g}, from {relabellings}"
    if test.smallest > _SIGNIFICANCE:
        return f"{text}; so few cannot give less than {test.smallest:.3g}."
    return text + ("." if p <= _SIGNIFICANCE else ", which is not significant.")


def _disagrees(test: PermutationTest, is_above: bool) -> bool:
    is_significant = test.p_values["balanced_accuracy"] <= _SIGNIFICANCE
    return test.smallest <= _SIGNIFICANCE and is_significant != is_above


def verdict(
    scores: Scores, test: PermutationTest | None, *, has_caveats: bool, is_tuned: bool
) -> str:
    """Better than chance? By the balanced accuracy's interval, unless its p-value disagrees."""
    if np.count_nonzero(scores.a.labelling.sizes) < 2:
        return "The test set has only one class, so it cannot be compared with chance."
    found, chance = scores.estimate("balanced_accuracy"), scores.chance("balanced_accuracy")
    figures = f"balanced accuracy {found.value:.3f} {found.interval}".strip()
    figures += f", where chance is {chance:.3f}."
    if np.isnan(found.low):
        text = f"Undecided, as a class has too few groups in the test set: {figures}"
    elif test and _disagrees(test, found.low > chance):
        text = f"Undecided, as the interval and the permutation test disagree: {figures}"
    elif found.low > chance:
        text = f"Better than chance{', but mind the caution' * has_caveats}: {figures}"
    else:
        text = f"Not shown to be better than chance: {figures}{_why_not_shown(scores, is_tuned)}"
    return text + _permutation_sentence(test) if test else text
