"""The intraclass correlation (ICC): how alike the rows of one group are, within their class.

It is the one-way ANOVA estimate for groups of unequal size, on ranks so that outliers play no part.
"""

import numpy as np

from prpy.evaluate.contingency.confidence_intervals import ratio
from prpy.workbench.study.groups.anova import between_squares


def nested_groups(nlab: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A number from 0 for each combination of a group and a class."""
    return np.unique(groups * (nlab.max() + 1) + nlab, return_inverse=True)[1]


def weighted_icc(x: np.ndarray, nlab: np.ndarray, groups: np.ndarray) -> float:
    """The features' mean ICC. Each weighs by how much the classes differ in it."""
    from scipy.stats import rankdata

    units, ranks = nested_groups(nlab, groups), rankdata(x, axis=0) - (len(x) + 1) / 2
    sizes, total = np.bincount(units), np.square(ranks).sum(axis=0)
    between_classes, between_units = between_squares(ranks, nlab), between_squares(ranks, units)
    dof = len(sizes) - len(np.unique(nlab))
    between = (between_units - between_classes) / dof
    within = (total - between_units) / max(len(x) - len(sizes), 1)
    mean_size = (len(x) - (sizes[units] / np.bincount(nlab)[nlab]).sum()) / dof
    iccs = np.nan_to_num(ratio(between - within, between + (mean_size - 1) * within)).clip(0, 1)
    return float(np.average(iccs, weights=np.nan_to_num(ratio(between_classes, total)) + 1e-12))
