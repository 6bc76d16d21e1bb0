"""What a study tested and what it found, in sentences."""

import numpy as np

from prpy.core.errors import counted
from prpy.workbench.study.config import Study
from prpy.workbench.study.evaluation.sample import Sample
from prpy.workbench.study.evaluation.scores import Scores
from prpy.workbench.study.tables.table import Table

_MAX_NAMES = 24
_SIGNIFICANCE = 0.05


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


def _by_interval(scores: Scores, has_caveats: bool) -> str:
    found, chance = scores.estimate("balanced_accuracy"), scores.chance("balanced_accuracy")
    figures = f"balanced accuracy {found.value:.3f} {found.interval}".strip()
    figures += f", where chance is {chance:.3f}."
    if np.isnan(found.low):
        return f"Undecided, as a class has too few groups in the test set: {figures}"
    if found.low > chance:
        return f"Better than chance{', but mind the caution' * has_caveats}: {figures}"
    text = f"Not shown to be better than chance: {figures}"
    if (auc := scores.estimate("auc")).low > scores.chance("auc"):
        text += f" But the AUC is {auc.value:.3f} {auc.interval}, so tuned thresholds may help."
    return text


def verdict(scores: Scores, p: float | None, relabellings: int, *, has_caveats: bool) -> str:
    """Better than chance? By the balanced accuracy's interval, and its p-value if there is one."""
    if np.count_nonzero(scores.a.labelling.sizes) < 2:
        return "The test set has only one class, so it cannot be compared with chance."
    text = _by_interval(scores, has_caveats)
    if p is None:
        return text
    text += f" The permutation test gives p = {p:.3g}, from {counted(relabellings, 'relabelling')}"
    if (smallest := 1 / (1 + relabellings)) > _SIGNIFICANCE:
        return f"{text}; so few cannot give less than {smallest:.2g}."
    return text + ("." if p <= _SIGNIFICANCE else ", which is not significant.")
