"""Splitting and joining datasets so that no bag is divided, and no two merge."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from prpy.core.bag_labels import label_rule, one_row_per_bag
from prpy.core.bags import BAG, BagIndex, bags_to_keep_whole
from prpy.core.dataset import GROUPS, Dataset
from prpy.core.errors import PrpyError, described
from prpy.core.names import are_words


def split_units(a: Dataset, index: BagIndex | None) -> Dataset:
    """What a split divides and counts: the bags with their labels and groups, or the objects."""
    if index is None:
        return a
    if GROUPS in a.labellings:
        index.check_whole(a.labellings[GROUPS].nlab, "groups")
    return one_row_per_bag(a, index, strict=False)


def in_labelled_bags(a: Dataset, labelled: np.ndarray) -> np.ndarray:
    """A mask of labelled objects, extended to the other instances of their bags."""
    index = None if labelled.all() else bags_to_keep_whole(a)
    return labelled if index is None else (index.count(labelled) > 0)[index.numbers]


def unused_names(taken: np.ndarray, names: np.ndarray) -> np.ndarray:
    """A new name for each of ``names``: a higher number, or the same word with a number added."""
    if not are_words(taken):
        return taken.max() + np.arange(1, len(names) + 1)
    used = set(taken.tolist())
    suffixes = {name: count(2) for name in names.tolist()}
    free = ((f"{name}_{k}" for k in suffixes[name]) for name in names.tolist())
    return np.array([next(name for name in new if name not in used) for new in free], str)


def take_units(a: Dataset, index: BagIndex | None, units: np.ndarray) -> Dataset:
    """These objects, or these whole bags. A bag that is repeated gets a new name each time."""
    if index is None:
        return a[units]
    b, is_copy = a[index.rows_of(units)], np.ones(len(units), bool)
    is_copy[np.unique(units, return_index=True)[1]] = False
    if not is_copy.any():
        return b
    names = np.concatenate([index.names, unused_names(index.names, index.names[units[is_copy]])])
    positions = np.where(is_copy, len(index) + is_copy.cumsum() - 1, units)
    return b.with_ident(np.repeat(names[positions], index.sizes[units]), BAG)


def check_joinable(parts: Sequence[Dataset]) -> None:
    """Refuse to join sets of instances if that would merge bags, or change their labels."""
    parts = [a for a in parts if BAG in a.idents and len(a)]
    names = [set(a.idents[BAG].ravel().tolist()) - {None, ""} for a in parts]
    if all(a.classified and len(own) == len(a) for a, own in zip(parts, names, strict=True)):
        return  # the outputs for whole bags, such as those of several experiments
    seen: set[Any] = set()
    for own in names:
        if shared := seen & own:
            raise PrpyError(
                f"several sets have a bag named {described(min(shared))}, and those would become "
                "one bag. Use milmerge, which renames them. To join parts of the same bags, "
                "select their rows from the whole set."
            )
        seen |= own
    if len(rules := {label_rule(a) for a in parts}) > 1:
        raise PrpyError(
            f"the sets label their bags by different rules: {sorted(map(str, rules))}. "
            "Give them the same with genmil(a, combrule=...)."
        )
