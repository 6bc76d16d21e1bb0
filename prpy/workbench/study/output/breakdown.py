"""A study's metrics as data: in full, for each group, and for each classifier."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.groupby import members_of
from prpy.evaluate.contingency.table import COUNTS
from prpy.workbench.study.evaluation.scores import OVERALL, PER_CLASS, Scores

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["part", "class", "metric", "value", "low", "high", "chance", "p"]


def metric_frame(rows: Iterable[tuple[Any, ...]]) -> "pd.DataFrame":
    """From rows with a part, a class, a metric, a value, and perhaps limits, chance and p."""
    import pandas as pd

    return pd.DataFrame([dict(zip(_COLUMNS, row, strict=False)) for row in rows], columns=_COLUMNS)


def metric_rows(scores: Scores, p_values: Mapping[str, float]) -> Iterator[tuple[Any, ...]]:
    """All metrics of the test set."""
    yield "test", "", "n", len(scores.a)
    for metric in OVERALL | PER_CLASS:
        found = *scores.estimate(metric), scores.chance(metric), p_values.get(metric, np.nan)
        yield "test", "", metric, *found
    for index, name in enumerate(scores.a.lablist.tolist()):
        counts = scores.contingency.against_rest(name)
        yield "test", name, "n", counts.tp + counts.fn
        for count in COUNTS:
            yield "test", name, count, getattr(counts, count)
        for metric in PER_CLASS:
            found = *scores.estimate(metric, index), scores.chance(metric, index), np.nan
            yield "test", name, metric, *found


def classifier_rows(scores: Mapping[str, Scores]) -> Iterator[tuple[Any, ...]]:
    """Each classifier's overall metrics, and the paired differences between any two."""
    for name, metric in itertools.product(scores, OVERALL):
        yield name, "", metric, *scores[name].estimate(metric), scores[name].chance(metric)
    for (first, second), metric in itertools.product(itertools.combinations(scores, 2), OVERALL):
        difference = scores[first].minus(scores[second], metric)
        yield f"{first} - {second}", "", metric, *difference


def by_group(scores: Scores, labels: np.ndarray, *, intervals: bool) -> "pd.DataFrame":
    """A row for each label. A group of one class has only an accuracy."""
    import pandas as pd

    (codes, names), rows = pd.factorize(labels), []
    for name, members in zip(names, members_of(codes, len(names)), strict=True):
        part = scores.of(members)
        classes = part.a.lablist[part.a.labelling.sizes > 0].tolist()
        row = {"group": name, "classes": ", ".join(classes), "rows": len(members)}
        for metric in OVERALL:
            is_defined = metric == "accuracy" or len(classes) > 1
            row[metric] = part.linearised(metric)[0] if is_defined else np.nan
            if intervals:
                limits = part.estimate(metric)[1:] if is_defined else (np.nan, np.nan)
                row[f"{metric}_low"], row[f"{metric}_high"] = limits
        rows.append(row)
    return pd.DataFrame(rows)
