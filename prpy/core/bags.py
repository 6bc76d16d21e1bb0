"""Bags of instances, for multiple instance learning: which rows form each, and its label.

The identifier 'milbag' names each instance's bag. Bags are in order of first appearance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.dataset import GROUPS, Dataset
from prpy.core.errors import PrpyError, counted, described
from prpy.core.labelling import Labelling
from prpy.core.names import NO_NAMES, are_words, match_names, number_labels
from prpy.core.parameters import accepts, refuse
from prpy.core.values import Values, as_values

BAG = "milbag"
NEGATIVE, POSITIVE = "negative", "positive"
_LABEL_RULES = ("presence", "first", "majority")
_UNDECIDED = -1  # in place of a class number


@dataclass(frozen=True, eq=False)
class BagIndex:
    """The division of a dataset's rows into bags."""

    numbers: np.ndarray  # each instance's bag, from 0
    names: np.ndarray
    firsts: np.ndarray  # each bag's first row

    @classmethod
    def of(cls, a: Dataset) -> Self:
        if BAG not in a.idents:
            raise PrpyError(
                "the data has no bag identifiers. Give it those with genmil(x, labels, bagid), or "
                "pass genmil([x]) for one bag. Routines that treat each object alone cannot hold "
                "a mapping of bags: put them after it, as in milvector * baggingc."
            )
        if a.idents[BAG].ndim > 1:
            raise PrpyError("each instance needs one bag identifier, but has a row of them.")
        codes, names = number_labels(a.idents[BAG])
        if missing := int(np.count_nonzero(codes == 0)):
            raise PrpyError(
                f"the bag identifier is missing for {counted(missing, 'instance')}, first in row "
                f"{codes.argmin()}. Give each instance a bag, or leave those out."
            )
        firsts = np.unique(codes, return_index=True)[1]
        order = firsts.argsort()
        return cls(order.argsort()[codes - 1], names[order], firsts[order])

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.numbers, minlength=len(self))

    @cached_property
    def order(self) -> np.ndarray:
        """The rows, bag by bag."""
        return self.numbers.argsort(kind="stable")

    @cached_property
    def bounds(self) -> np.ndarray:
        """Where in ``order`` each bag starts, and where the last ends."""
        return np.append(0, self.sizes.cumsum())

    def rows_of(self, bags: np.ndarray) -> np.ndarray:
        """The rows of these bags, one bag after the other."""
        sizes = self.sizes[bags]
        shifts = np.repeat(self.bounds[bags] - (sizes.cumsum() - sizes), sizes)
        return self.order[np.arange(sizes.sum()) + shifts]

    def count(self, mask: np.ndarray) -> np.ndarray:
        """For how many instances of each bag the mask is true."""
        return np.bincount(self.numbers[mask], minlength=len(self))

    def mixed(self, values: np.ndarray) -> np.ndarray:
        """Which bags have instances that differ in these values, one or a row to each."""
        first = values[self.firsts][self.numbers]
        differs = (values != first) & ((values == values) | (first == first))  # NaN equals NaN
        return self.count(differs.any(axis=tuple(range(1, values.ndim)))) > 0

    def check_whole(self, values: np.ndarray, noun: str) -> None:
        """Refuse groups or sets that divide a bag."""
        if (mixed := self.mixed(values)).any():
            raise PrpyError(
                f"bag {described(self.names[mixed][0])} lies in several {noun}, but a bag is "
                "never split. Give all its instances the same one."
            )


@dataclass(frozen=True, eq=False)
class Bags(Sequence[np.ndarray]):
    """What a model's ``apply_bags`` gets: a sequence of matrices, each with a bag's instances."""

    instances: np.ndarray  # bag by bag
    sizes: np.ndarray

    @classmethod
    def of(cls, a: Dataset, index: BagIndex | None = None) -> Self:
        index = BagIndex.of(a) if index is None else index
        interleaved = np.any(np.diff(index.numbers) < 0)
        return cls(frozen(a.data[index.order]) if interleaved else a.data, index.sizes)

    @cached_property
    def bounds(self) -> np.ndarray:
        """Where each bag starts, and where the last ends."""
        return np.append(0, self.sizes.cumsum())

    @property
    def starts(self) -> np.ndarray:
        return self.bounds[:-1]

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self.instances[start:end] for start, end in pairwise(self.bounds.tolist()))

    def __getitem__(self, key: Any) -> Any:
        chosen = range(len(self))[key]
        if isinstance(chosen, int):
            return self.instances[self.bounds[chosen] : self.bounds[chosen + 1]]
        if chosen.step != 1:
            return [self[bag] for bag in chosen]
        rows = slice(self.bounds[chosen.start], self.bounds[chosen.stop])
        return Bags(self.instances[rows], self.sizes[key])

    def as_dataset(self) -> Dataset:
        """Unlabelled, with the bags named by their indices."""
        names = np.repeat(np.arange(len(self)), self.sizes)
        return Dataset.of(as_values(self.instances)).with_ident(names, BAG)


def bags_to_keep_whole(a: Dataset) -> BagIndex | None:
    """The bags that a split must respect; None if it may treat each object alone."""
    if BAG not in a.idents:
        return None
    index = BagIndex.of(a)
    return index if len(index) < len(a) else None


def without_bags(a: Dataset) -> Dataset:
    """The instances as ordinary objects."""
    return a.replace(idents={field: ident for field, ident in a.idents.items() if field != BAG})


def rule_check(*names: str) -> Any:
    """A check for a combining rule: one of these names, a fraction or a count of instances."""

    @accepts(*names, float)
    def check(value: Any, name: str) -> str | float:
        if isinstance(value, str) and value in names:
            return value
        is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
        if not is_number or not (0 < value < 1 or (1 <= value < np.inf and value % 1 == 0)):
            options = ", ".join(map(repr, names))
            refuse(name, f"one of {options}, a fraction between 0 and 1, or a count", value)
        return float(value)

    return check


check_label_rule = rule_check(*_LABEL_RULES)


def label_rule(a: Dataset) -> str | float:
    """How instance labels make a bag's label. As in the toolbox, ``user`` holds the rule."""
    info = a.user.get("mil") if isinstance(a.user, dict) else None
    rule = info.get("combinerule") if isinstance(info, dict) else None
    return "presence" if rule is None else check_label_rule(rule, "the combining rule")


def instances_needed(rule: float, sizes: np.ndarray) -> np.ndarray:
    """For a fraction or a count, the number of instances that it stands for in each bag."""
    exact = rule * sizes * (1 - 1e-14) if rule < 1 else np.full(len(sizes), rule)
    return np.ceil(exact).astype(np.int64)


def _bag_classes(labelling: Labelling, index: BagIndex, rule: str | float) -> np.ndarray:
    """Each bag's class number: 0 if it has no labels at all, or else perhaps ``_UNDECIDED``."""
    nlab, names = labelling.nlab, labelling.names.tolist()
    if rule == "first":
        return nlab[index.firsts]
    highest = np.zeros(len(index), np.int64)
    np.maximum.at(highest, index.numbers, nlab)
    unknown = index.count(nlab == 0)
    if {names[k] for k in np.flatnonzero(labelling.sizes)} <= {NEGATIVE, POSITIVE}:
        negative, positive = (
            names.index(name) + 1 if name in names else _UNDECIDED for name in (NEGATIVE, POSITIVE)
        )
        if isinstance(rule, str):
            needed = index.sizes // 2 + 1 if rule == "majority" else 1
        else:  # a bag of one instance has the label of that
            needed = np.where(index.sizes == 1, 1, instances_needed(rule, index.sizes))
        found = index.count(nlab == positive)
        classes = np.where(found + unknown < needed, negative, _UNDECIDED)
        return np.where(highest > 0, np.where(found >= needed, positive, classes), 0)
    if rule != "majority":
        others = index.count((nlab != highest[index.numbers]) & (nlab > 0))
        return np.where(others > 0, _UNDECIDED, highest)
    pairs, votes = np.unique(np.c_[index.numbers, nlab][nlab > 0], axis=0, return_counts=True)
    ranked = pairs[np.lexsort((-votes, pairs[:, 0]))]
    winners = ranked[np.unique(ranked[:, 0], return_index=True)[1]]
    highest[winners[:, 0]] = winners[:, 1]
    return highest


def _no_label(a: Dataset, index: BagIndex, bag: int) -> PrpyError:
    own = a.labelling.take(index.rows_of(np.array([bag])))
    name, names = described(index.names[bag]), own.names[own.sizes > 0].tolist()
    if own.kind != "crisp":
        return PrpyError(
            f"the instances of bag {name} differ in their soft labels or targets. Give each "
            "those of its bag."
        )
    if not set(names) <= {NEGATIVE, POSITIVE} or not {NEGATIVE, POSITIVE} >= {*a.lablist.tolist()}:
        return PrpyError(
            f"bag {name} has the conflicting labels {described(names)}. Name the positive class, "
            "as in genmil(a, class_name), or set the combining rule to 'majority' or 'first'."
        )
    if own.nlab.all():
        return PrpyError(
            f"bag {name} is negative by the combining rule, but the data has no such class. "
            "Label it with genmil."
        )
    return PrpyError(
        f"the label of bag {name} depends on its instances without a label. Label those, or "
        "none in that bag."
    )


class _FixedPriors(NamedTuple):
    """The priors that a part of a set keeps. Its labelling has room only for the instances'."""

    of_instances: Labelling
    of_bags: Labelling

    def of_bags_for(self, labelling: Labelling) -> np.ndarray | None:
        """Classes may have gone since. Priors that were set anew hold for the bags too."""
        kept = match_names(labelling.names, self.of_bags.names) - 1
        if labelling.prior is None or np.any(kept < 0):
            return labelling.prior
        before, of_bags = (one.with_classes(kept).prior for one in self)
        unchanged = before is not None and np.allclose(before, labelling.prior, 1e-12, 0)
        return of_bags if unchanged else labelling.prior


def bag_labelling(a: Dataset, index: BagIndex, *, strict: bool = True) -> Labelling:
    """The labels of the bags. One that has no clear label is refused, or else is unlabelled."""
    labelling = a.labelling
    per_bag = labelling.take(index.firsts)
    if labelling.targets is None:
        classes = _bag_classes(labelling, index, label_rule(a))
        undecided, per_bag = classes == _UNDECIDED, replace(per_bag, nlab=np.maximum(classes, 0))
    else:
        undecided = index.mixed(labelling.targets)
    if strict and undecided.any():
        raise _no_label(a, index, int(undecided.argmax()))
    fixed: _FixedPriors | None = vars(a).get("fixed_priors")
    return per_bag if fixed is None else replace(per_bag, prior=fixed.of_bags_for(labelling))


def with_bag_prior(a: Dataset, index: BagIndex) -> Dataset:
    """With the present priors of the bags fixed, apart from those of the instances."""
    labelling = bag_labelling(a, index, strict=False)
    if not labelling.nlab.any():
        return a
    fixed = (one.with_prior(one.effective_prior).take(slice(0)) for one in (a.labelling, labelling))
    return a.replace(fixed_priors=_FixedPriors(*fixed))


def one_row_per_bag(
    a: Dataset,
    index: BagIndex,
    values: Any = None,
    featlab: np.ndarray = NO_NAMES,
    *,
    strict: bool = True,
) -> Dataset:
    """The bags as objects with these features, or with none. ``strict`` is for their labels.

    Further labels carry over for the bags whose instances agree, and an identifier if all do.
    """
    labellings = {
        name: one.take(index.firsts)
        if one.targets is not None
        else replace(one, nlab=one.nlab[index.firsts] * ~index.mixed(one.nlab))
        for name, one in a.labellings.items()
    }
    labellings[a.lablistname] = bag_labelling(a, index, strict=strict)
    idents = {f: one[index.firsts] for f, one in a.idents.items() if not index.mixed(one).any()}
    idents = {"ident": np.arange(len(index))} | idents | {BAG: index.names}
    b = Dataset.of(Values(np.empty((len(index), 0))) if values is None else as_values(values))
    return b.replace(
        labellings=labellings,
        lablistname=a.lablistname,
        idents={field: frozen(ident) for field, ident in idents.items()},
        featlab=frozen(featlab),
        name=a.name,
        user=a.user,
    )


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
