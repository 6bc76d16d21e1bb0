"""Dividing a sample into training and test sets: a hold-out, or each group in turn.

A split is an array with each object's fold from 0, and -1 for an object that is never tested.
"""

import numpy as np

from prpy.core.dataset import GROUPS, Dataset
from prpy.data.folds import class_table, stratified_folds
from prpy.data.groups import group_numbers, has_groups
from prpy.data.sampling import gendat
from prpy.workbench.study.config import Study

TRAIN_SHARE = 0.7
_MIN_GROUPS_FOR_HOLD_OUT = 30  # of each class; fewer leave too few in a test set for an interval
_MAX_FOLDS = 5


def groups_of(a: Dataset) -> np.ndarray | None:
    """Each object's group, from 0."""
    return group_numbers(a.labellings[GROUPS]) if has_groups(a) else None


def _training_sizes(sizes: np.ndarray, fraction: float) -> np.ndarray:
    """The training objects per class, by largest remainders; each class is in both sets."""
    counts = np.floor(fraction * sizes).astype(np.int64)
    shortfall = round(fraction * sizes.sum()) - counts.sum()
    counts[np.argsort(counts - fraction * sizes, kind="stable")[:shortfall]] += 1
    return np.clip(counts, 1, sizes - 1)


def random_split(a: Dataset, study: Study) -> np.ndarray:
    """A stratified split that keeps the groups whole."""
    share = study.train_share or TRAIN_SHARE
    if has_groups(a) and study.train_share is None:
        fewest = int(np.count_nonzero(class_table(a)[1], axis=0).min())
        if fewest < _MIN_GROUPS_FOR_HOLD_OUT:
            # More folds would lack a class each, and shift the priors against the tested one.
            return stratified_folds(a, min(fewest, _MAX_FOLDS), np.random.default_rng(study.seed))
    sizes = share if has_groups(a) else _training_sizes(a.labelling.sizes, share)
    folds = np.zeros(len(a), np.int64)
    folds[gendat(a, sizes, rng=study.seed, full_output=True).train_rows] = -1
    return folds
