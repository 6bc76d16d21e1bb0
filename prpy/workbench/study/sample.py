"""The rows that a study uses, as a dataset, and their division into training and test set."""

from dataclasses import dataclass

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.labelling import Labelling
from prpy.data.groups import setgroups
from prpy.data.sampling import gendat
from prpy.workbench.study.config import Study
from prpy.workbench.study.groupings import find_grouping
from prpy.workbench.study.selection import select
from prpy.workbench.study.table import Table


@dataclass(frozen=True, eq=False)
class Sample:
    """``rows`` are the objects' indices in the table; ``train`` and ``test`` index ``a``."""

    a: Dataset
    rows: np.ndarray
    train: np.ndarray
    test: np.ndarray
    missing: int
    notes: tuple[str, ...]
    groups: tuple[str, ...]


def _training_sizes(sizes: np.ndarray, fraction: float) -> np.ndarray:
    """The training objects per class, by largest remainders; each class is in both sets."""
    counts = np.floor(fraction * sizes).astype(np.int64)
    shortfall = round(fraction * sizes.sum()) - counts.sum()
    counts[np.argsort(counts - fraction * sizes, kind="stable")[:shortfall]] += 1
    return np.clip(counts, 1, sizes - 1)


def draw_sample(table: Table, study: Study) -> Sample:
    """Select the rows and split them."""
    chosen = select(table, study)
    grouping = find_grouping(table, study, chosen)
    x = np.column_stack([table.numbers(name)[chosen.rows] for name in chosen.features])
    a = Dataset(x).with_featlab(list(chosen.features))
    a = a.relabelled(Labelling(chosen.nlab, np.array(chosen.classes)))
    if grouping.labels is None:
        train_sizes = _training_sizes(a.labelling.sizes, study.train_share or 0.7)
    else:
        a, train_sizes = setgroups(a, grouping.labels), np.array([study.train_share or 0.7])
    _, _, train, test = gendat(a, train_sizes, rng=study.seed, full_output=True)
    return Sample(
        a, chosen.rows, np.sort(train), test, chosen.missing, chosen.notes, grouping.columns
    )
