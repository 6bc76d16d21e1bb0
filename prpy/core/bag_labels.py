"""The labels and priors of bags, from those of their instances by a combining rule."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.bags import BAG, BagIndex
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, described
from prpy.core.labelling import Labelling
from prpy.core.names import NO_NAMES, match_names
from prpy.core.parameters import accepts, refuse
from prpy.core.values import Values, as_values

NEGATIVE, POSITIVE = "negative", "positive"
_LABEL_RULES = ("presence", "first", "majority")
_UNDECIDED = -1  # in place of a class number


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
