"""A confidence interval for the area under the ROC curve (AUC), from DeLong's variance.

DeLong's method gives the variance of the AUC from the placement values of the objects. Unlike the
paper, this sums their deviations within groups, and turns the variance into an effective sample
size for a Wilson interval, which stays within [0, 1].

DeLong, DeLong and Clarke-Pearson, Comparing the areas under two or more correlated receiver
operating characteristic curves: a nonparametric approach, Biometrics 44, 1988.
"""

from collections.abc import Sequence

import numpy as np

from prpy.evaluate.contingency.confidence_intervals import design_effect, wilson_interval


def _placements(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The fraction of the others below each score, where a tie counts half."""
    others = np.sort(others)
    below = others.searchsorted(scores, "left") + others.searchsorted(scores, "right")
    return below / (2 * len(others))


def auc_residuals(
    scores: np.ndarray, true: np.ndarray, classes: Sequence[int]
) -> tuple[float, np.ndarray]:
    """The mean one-vs-rest AUC of these classes, counted from 0, and each object's residual."""
    aucs, residuals = [], np.zeros(len(true))
    for index in classes:
        is_positive, column = true == index, scores[:, index]
        if is_positive.all() or not is_positive.any():
            return np.nan, residuals
        of_positives = _placements(column[is_positive], column[~is_positive])
        of_negatives = 1 - _placements(column[~is_positive], column[is_positive])
        aucs.append(of_positives.mean())
        for mask, placements in ((is_positive, of_positives), (~is_positive, of_negatives)):
            residuals[mask] += (placements - aucs[-1]) / len(placements) / len(classes)
    return float(np.mean(aucs)), residuals


def macro_auc(
    scores: np.ndarray,
    true: np.ndarray,
    classes: Sequence[int],
    groups: np.ndarray | None,
    icc: float | None = None,
) -> tuple[float, float, float]:
    """The AUC of ``auc_residuals`` and its 95% limits.

    ``icc`` is given for groups that were tested in turn: the design effect is at least its own.
    """
    from scipy.special import stdtrit

    auc, residuals = auc_residuals(scores, true, classes)
    units = np.arange(len(true)) if groups is None else np.unique(groups, return_inverse=True)[1]
    sides = [np.bincount(units[(true == k) == side]) for k in classes for side in (True, False)]
    n_units, min_units = units.max() + 1, min(map(np.count_nonzero, sides))
    if min_units < 2:
        return auc, np.nan, np.nan
    dof = max(n_units - len(np.unique(true)), 1)  # each class's mean costs a degree of freedom
    variance = np.square(np.bincount(units, residuals)).sum() * n_units / dof
    # A few groups can agree by chance, but tell no more than independent objects would.
    independent = np.square(residuals).sum()
    variance = max(variance, independent * design_effect(np.bincount(units), icc or 0))
    if icc is not None and len(classes) > 2:
        variance *= 2  # two groups that are alike by chance each raise the other's score
    effective_n = float(min_units)
    if icc is not None:
        effective_n = min(sizes.sum() / design_effect(sizes, icc) for sizes in sides)
    if variance > 1e-20:
        effective_n = auc * (1 - auc) / variance
    low, high = wilson_interval(np.asarray(auc), np.asarray(effective_n), stdtrit(dof, 0.975))
    return auc, float(low), float(high)
