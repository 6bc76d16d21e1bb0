"""One labelling of a dataset's objects, with the priors and costs of its classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from prpy.core.alignment import by_name, costs_by_class
from prpy.core.arrays import as_matrix, as_vector, frozen
from prpy.core.errors import PrpyError, counted, described
from prpy.core.groupby import members_of
from prpy.core.memory import check_memory
from prpy.core.names import NO_NAMES, match_names, names_at, number_labels, renumbered, united
from prpy.core.parameters import one_of

LabelType = Literal["crisp", "soft", "targets"]
check_labtype = one_of("crisp", "soft", "targets")
_CLASSES_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Labelling:
    """Crisp labels, soft labels or regression targets.

    ``targets`` has a column per name, and is None for crisp labels. With soft labels ``nlab``
    is each object's most probable class, and with regression targets it is 0.
    """

    nlab: np.ndarray
    names: np.ndarray
    kind: LabelType = "crisp"
    targets: np.ndarray | None = None
    prior: np.ndarray | None = None
    cost: np.ndarray | None = None

    def __post_init__(self) -> None:
        for array in (self.nlab, self.names, self.targets, self.prior, self.cost):
            if array is not None:
                frozen(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return Labelling, (self.nlab, self.names, self.kind, self.targets, self.prior, self.cost)

    def describing(self, objects: str) -> str:
        """The text about the objects, continued with their classes or targets."""
        if self.kind == "targets":
            return f"{objects} with {counted(len(self.names), 'target')}"
        if not len(self.names):
            return f"{objects}, unlabelled"
        sizes = zip(self.names.tolist(), self.sizes.round(1).tolist(), strict=True)
        shown = [f"{name!r}: {size}" for name, size in sizes]
        shown[_CLASSES_SHOWN:] = ["..."] if len(shown) > _CLASSES_SHOWN else []
        noun = "soft class" if self.kind == "soft" else "class"
        text = f"{objects} with {counted(len(self.names), noun)} {{{', '.join(shown)}}}"
        unlabelled = np.count_nonzero(self.nlab == 0)
        return f"{text} and {unlabelled} unlabelled" if unlabelled else text

    @classmethod
    def unlabelled(cls, count: int) -> "Labelling":
        return cls(np.zeros(count, np.int64), NO_NAMES)

    @classmethod
    def crisp(cls, labels: Any, count: int) -> "Labelling":
        """From one name per object, or a single name for all."""
        nlab, names = number_labels(labels)
        if np.ndim(labels) == 0:
            nlab = np.repeat(nlab, count)
        if len(nlab) != count:
            raise PrpyError(
                f"got {counted(len(nlab), 'label')} for {counted(count, 'object')}. "
                "Give one label to each row, with None for an unlabelled object."
            )
        return cls(nlab, names)

    @classmethod
    def from_targets(
        cls, kind: LabelType, values: Any, count: int, names: np.ndarray
    ) -> "Labelling":
        """From soft labels or targets; the columns are numbered unless ``names`` fits."""
        targets = as_matrix(values, copy=True).astype(np.float64, copy=False)
        if targets.shape == (1, count):
            targets = targets.T
        if len(targets) != count:
            raise PrpyError(
                f"got {counted(len(targets), 'row')} of labels for {counted(count, 'object')}. "
                "Give one row to each object."
            )
        if len(names) != targets.shape[1]:
            names = np.arange(1, targets.shape[1] + 1)
        if kind == "targets":
            return cls(np.zeros(count, np.int64), names, kind, targets)
        targets[np.isnan(targets).all(axis=1)] = 0
        if not np.all((targets >= 0) & (targets <= 1)):
            raise PrpyError("soft labels must lie between 0 and 1. Normalise them with classc.")
        nlab = (targets.argmax(axis=1) + 1) * targets.any(axis=1) if targets.size else 0
        return cls(nlab + np.zeros(count, np.int64), names, kind, targets)

    @property
    def labels(self) -> np.ndarray:
        return names_at(self.names, self.nlab)

    @property
    def sizes(self) -> np.ndarray:
        """Objects per class; with soft labels, the sums of the memberships."""
        if self.kind == "soft":
            return self.memberships.sum(axis=0)
        return np.bincount(self.nlab, minlength=len(self.names) + 1)[1:]

    def members(self) -> list[np.ndarray]:
        """The rows with each class number. Those of the unlabelled objects come first."""
        return members_of(self.nlab, len(self.names) + 1)

    @property
    def memberships(self) -> np.ndarray:
        """The soft labels or targets, or crisp labels as zeros and ones."""
        if self.targets is not None:
            return self.targets
        count, classes = len(self.nlab), len(self.names)
        what = f"a matrix of {count:,} objects by {classes:,} classes"
        check_memory(count * classes, what, "Check that the labels are classes, not measurements.")
        return (self.nlab[:, None] == np.arange(1, len(self.names) + 1)).astype(np.float64)

    @property
    def effective_prior(self) -> np.ndarray:
        """The priors that were set, or else the class frequencies."""
        if self.prior is not None:
            return self.prior
        sizes = self.sizes
        return sizes / (sizes.sum() or 1)

    def take(self, rows: np.ndarray | slice) -> "Labelling":
        targets = None if self.targets is None else self.targets[rows]
        return Labelling(self.nlab[rows], self.names, self.kind, targets, self.prior, self.cost)

    def with_classes(self, kept: np.ndarray) -> "Labelling":
        """Only the classes at these indices; objects of the others become unlabelled."""
        prior, cost = self.prior, self.cost
        if prior is not None:
            prior = prior[kept] / total if (total := prior[kept].sum()) else None
        if cost is not None:
            cost = costs_of(cost, kept)
        if self.targets is None:
            numbers = np.zeros(len(self.names) + 1, np.int64)
            numbers[kept + 1] = np.arange(1, len(kept) + 1)
            return Labelling(numbers[self.nlab], self.names[kept], prior=prior, cost=cost)
        fewer = self.from_targets(
            self.kind, self.targets[:, kept], len(self.nlab), self.names[kept]
        )
        return replace(fewer, prior=prior, cost=cost)

    def renamed(self, names: np.ndarray) -> "Labelling":
        """With a new name for each class. Classes with one name merge, in the first one's place."""
        distinct = names[np.sort(np.unique(names, return_index=True)[1])]
        if len(distinct) == len(names):
            return replace(self, names=names)
        prior, numbers = self.prior, match_names(names, distinct)
        if self.targets is None:
            merged = Labelling(renumbered(self.nlab, names, distinct), distinct)
        else:
            sums = self.targets @ (numbers[:, None] == np.arange(1, len(distinct) + 1))
            merged = self.from_targets(self.kind, sums.clip(max=1), len(sums), distinct)
        return replace(merged, prior=None if prior is None else np.bincount(numbers - 1, prior))

    def without_empty_classes(self) -> "Labelling":
        if self.kind == "targets" or (sizes := self.sizes).all():
            return self
        return self.with_classes(np.flatnonzero(sizes))

    def with_prior(self, prior: Any) -> "Labelling":
        """With these priors: None for the class frequencies, 0 for equal ones."""
        if prior is None:
            return replace(self, prior=None)
        count = self._class_count("priors")
        priors = as_vector(by_name(prior, self.names, "prior", "class"), "the priors", np.float64)
        if priors.tolist() == [0]:
            priors = np.ones(count)
        if len(priors) != count or not (np.all(priors >= 0) and 0 < priors.sum() < np.inf):
            raise PrpyError(
                f"the priors must be {count} shares of 0 or more, in the order of classnames(a), "
                f"but got {described(prior)}. Pass 0 for equal priors."
            )
        total = priors.sum()
        return replace(self, prior=priors if abs(total - 1) < 1e-14 else priors / total)

    def with_cost(self, cost: Any) -> "Labelling":
        """With this cost matrix, or None for equal costs."""
        if cost is None:
            return replace(self, cost=None)
        count = self._class_count("costs")
        matrix = as_matrix(costs_by_class(cost, self.names), copy=True)
        if (
            matrix.shape not in ((count, count), (count, count + 1))
            or not np.isfinite(matrix).all()
        ):
            raise PrpyError(
                f"the costs must be a finite {count} x {count} matrix, with true classes in the "
                f"rows and at most one more column for rejection, but got {described(matrix)}."
            )
        return replace(self, cost=matrix)

    def _class_count(self, what: str) -> int:
        if self.kind == "targets" or not len(self.names):
            raise PrpyError(f"a dataset without classes has no {what}. Label it with setlabels.")
        return len(self.names)

    def as_kind(self, kind: LabelType) -> "Labelling":
        """Converted: classes become targets of -1 and +1, and the largest column is the class."""
        if kind == self.kind:
            return self
        values, count = self.memberships, len(self.nlab)
        if kind == "targets":
            return self.from_targets(kind, 2 * values - 1, count, self.names)
        if self.kind == "targets":
            if np.any((values < 0) | (values > 1)):
                values = np.exp(-np.logaddexp(0, -values))
            return self.from_targets("soft", values, count, self.names).as_kind(kind)
        return replace(self, kind=kind, targets=values if kind == "soft" else None)

    def inheriting_classes(self, old: "Labelling") -> "Labelling":
        """As the replacement of ``old``, whose classes stay if they include all of these."""
        if self.kind != old.kind or not len(self.names):
            return self
        if not set(self.names.tolist()) <= set(old.names.tolist()):
            return self
        return replace(self._in_terms_of(old.names), prior=old.prior, cost=old.cost)

    def _in_terms_of(self, names: np.ndarray) -> "Labelling":
        targets = None
        if self.targets is not None:
            targets = np.full((len(self.nlab), len(names)), 0.0 if self.kind == "soft" else np.nan)
            targets[:, match_names(self.names, names) - 1] = self.targets
        return Labelling(renumbered(self.nlab, self.names, names), names, self.kind, targets)


def costs_of(cost: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The rows and columns of the classes at these indices, and the column for rejection."""
    return cost[np.ix_(classes, [*classes, *range(len(cost), cost.shape[1])])]


def joined(parts: Sequence[Labelling]) -> Labelling:
    """The labelling of several sets, one below the other. Classes are matched by name."""
    labelled = [part for part in parts if len(part.names)] or list(parts)
    first = labelled[0]
    if others := [part.kind for part in labelled if part.kind != first.kind]:
        raise PrpyError(
            f"cannot join labels of type {first.kind!r} with those of type {others[0]!r}. "
            "Convert one set with setlabtype."
        )
    names = united([part.names for part in parts])
    parts = [part.as_kind(first.kind)._in_terms_of(names) for part in parts]
    nlab = np.concatenate([part.nlab for part in parts])
    targets = None if first.targets is None else np.vstack([part.memberships for part in parts])
    whole = Labelling(nlab, names, first.kind, targets)
    return replace(whole, prior=first.prior, cost=first.cost) if names is first.names else whole
