"""Stratified k-fold and other splits of a dataset, which keep its groups and bags whole."""

import numpy as np

from prpy.core.bag_splits import split_units
from prpy.core.bags import bags_to_keep_whole
from prpy.core.dataset import GROUPS, Dataset
from prpy.core.errors import PrpyError, described
from prpy.core.groupby import members_of
from prpy.core.inputs import check_classes
from prpy.data.groups import group_numbers, has_groups

_ATTEMPTS = 20
_MOST_EXCHANGED = 100  # groups; with more, the greedy assignment is even enough by itself
_MISSING_CLASS_COST = 1e6  # the cost of a part without a class, which outweighs any unevenness


class IndivisibleGroupsError(PrpyError):
    """Groups that cannot be divided so that each class is on both sides of a split."""


def stratified_folds(a: Dataset, count: int, rng: np.random.Generator) -> np.ndarray:
    """Each object's fold, from 0. There are fewer folds if there are too few objects or groups.

    Without groups the folds differ by at most one object, in all and in each class. With them
    they are as alike as whole groups allow, and no fold has all of a class. Bags count as
    objects.
    """
    if (bags := bags_to_keep_whole(a)) is not None:
        return stratified_folds(split_units(a, bags), count, rng)[bags.numbers]
    if has_groups(a):
        count = min(count, group_numbers(a.labellings[GROUPS]).max() + 1)
        return grouped_parts(a, np.full((count, 1), 1 / count), rng)
    order = rng.permutation(len(a))
    order = order[np.concatenate(members_of(a.nlab[order], len(a.lablist) + 1))]
    folds = np.empty(len(a), np.int64)
    folds[order] = np.arange(len(a)) % count
    return folds


def class_table(a: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each object's group, and each group's number of objects in each class that occurs.

    Groups that cannot be divided are refused.
    """
    if a.nlab.any():
        check_classes(a)
    labelling = a.labellings[GROUPS]
    groups = group_numbers(labelling)
    if not groups.any():
        raise IndivisibleGroupsError(
            f"all objects are in the group {described(labelling.labels[0])}, which cannot be on "
            "both sides of a split. Use finer groups, or add data from other groups."
        )
    table = np.zeros((groups.max() + 1, len(a.lablist) + 1))
    np.add.at(table, (groups, a.nlab), 1)
    if (in_one_group := np.count_nonzero(table[:, 1:], axis=0) == 1).any():
        index = in_one_group.argmax()
        group = labelling.labels[np.argmax(a.nlab == index + 1)]
        raise IndivisibleGroupsError(
            f"among the {len(a)} objects to be split, class {described(a.lablist[index])} lies in "
            f"the one group {described(group)}, so it cannot be both learned and tested. A split "
            "needs two groups of each class, and tuning needs two in each training set. Use finer "
            "groups, add groups of that class, or leave it out."
        )
    return groups, table[:, table.any(axis=0) & ((np.arange(table.shape[1]) > 0) | ~a.nlab.any())]


def left_out_together(a: Dataset, order: np.ndarray) -> np.ndarray | None:
    """The groups of these rows, for a leave-one-out estimate; None if there are no groups.

    A class in one group is then like a class of one object. Some class must have more.
    """
    if not has_groups(a):
        return None
    groups = group_numbers(a.labellings[GROUPS])
    if len(np.unique(groups * (len(a.lablist) + 1) + a.nlab)) == len(np.unique(a.nlab)):
        class_table(a)  # says what is wrong
    return groups[order]


def grouped_parts(a: Dataset, fractions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each object's part, so that part p has about ``fractions[p, c]`` of each class present."""
    groups, table = class_table(a)
    if len(fractions) == len(table) and np.ptp(fractions) == 0 and len(table) > 2:
        return groups
    sizes = table.sum(axis=0)
    fractions = np.broadcast_to(fractions, (len(fractions), len(sizes)))
    # One more column, for all classes together, evens the sizes and leaves no part empty.
    targets = np.column_stack([fractions * sizes, fractions @ sizes])
    table = np.column_stack([table, np.maximum(table.sum(axis=1), 1e-3)])
    for _ in range(_ATTEMPTS):
        parts, counts = _greedy_assignment(table, targets, rng)
        _local_search(table, targets, parts, counts, rng.permutation(len(table))[:_MOST_EXCHANGED])
        if np.all(np.count_nonzero(counts[:, :-1], axis=0) > 1):
            return parts[groups]
    raise IndivisibleGroupsError(
        f"no way was found to divide the {len(table)} groups so that each class is on both "
        "sides. Use finer groups, or add groups of the rare classes."
    )


def _cost(counts: np.ndarray, targets: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Chi-square between what parts hold and should hold, with all classes weighing the same."""
    return (
        np.square(counts - targets) / (targets * totals) + _MISSING_CLASS_COST * (counts < 1e-6)
    ).sum(axis=-1)


def _greedy_assignment(
    table: np.ndarray, targets: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each group in turn goes where it is needed most. Large ones tend to come first."""
    totals = targets.sum(axis=0)
    parts, counts = np.empty(len(table), np.int64), np.zeros(targets.shape)
    costs = _cost(counts, targets, totals)
    for group in np.argsort(-(table / totals).max(axis=1) * rng.random(len(table))):
        raised = _cost(counts + table[group], targets, totals)
        parts[group] = part = (raised - costs).argmin()
        counts[part] += table[group]
        costs[part] = raised[part]
    return parts, counts


def _local_search(
    table: np.ndarray,
    targets: np.ndarray,
    parts: np.ndarray,
    counts: np.ndarray,
    movable: np.ndarray,
) -> None:
    """Move and swap the movable groups, in ``parts`` and ``counts``, for as long as that helps."""
    totals, count = targets.sum(axis=0), len(targets)
    returned = np.vstack([np.zeros(targets.shape), table[movable]])  # a move is a swap for nothing
    improved = True
    while improved:
        improved = False
        for group in movable:
            own, others = parts[group], np.append(np.arange(count), parts[movable])
            change, costs = table[group] - returned, _cost(counts, targets, totals)
            gains = costs[own] - _cost(counts[own] - change, targets[own], totals)
            gains += costs[others] - _cost(counts[others] + change, targets[others], totals)
            best = np.where(others == own, 0, gains).argmax()
            if others[best] != own and gains[best] > 1e-5:
                counts[own] -= change[best]
                counts[others[best]] += change[best]
                parts[group], improved = others[best], True
                if best >= count:
                    parts[movable[best - count]] = own
