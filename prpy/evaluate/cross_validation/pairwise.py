"""Splitting a dissimilarity matrix, whose test objects must not serve as prototypes.

The rows are split as for any data. A step that is put into the classifier then keeps the columns of
the objects that it is trained on.
"""

from functools import partial
from itertools import accumulate, pairwise, takewhile
from typing import Any

import numpy as np

from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.calculations import Calculation
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted
from prpy.core.mapping import Mapping
from prpy.core.random import random_source
from prpy.core.routine import Step
from prpy.core.traits import resolved
from prpy.data.prototypes import has_zeros_across_classes, labelled_prototypes, own_rows

_OWN_COLUMNS = "own columns"  # identifiers: a row's column in each joined matrix, or -1
_KERNEL_PARAMETERS = {"kernel", "r"}  # with these, a routine makes the dissimilarities itself


def _passes_columns_on(step: Any) -> bool:
    if not isinstance(step, Step):
        return False
    return step.routine.traits.keeps_features or (step.kind == "fixed" and not step.learns)


def is_pairwise(u: Any, *, anywhere: bool = False) -> bool:
    """Whether training takes the columns of the data for prototypes, of which rows may be some.

    With ``anywhere``, also if that follows steps that may make other columns.
    """
    holds = partial(is_pairwise, anywhere=anywhere)
    if isinstance(u, Sequential) and not anywhere:
        return holds(next((one for one in u.steps if holds(one) or not _passes_columns_on(one)), 0))
    if isinstance(u, Sequential | SideBySide | Calculation | list):
        return any(map(holds, u if isinstance(u, list) else +u))
    if not isinstance(u, Step) or u.kind != "untrained" or u.routine.traits.keeps_features:
        return False
    if u.routine.traits.takes in ("dissimilarities", "distances"):
        return True
    held = () if _KERNEL_PARAMETERS & u.routine.signature.all.keys() else u.parameters.values()
    return any(map(holds, held))


class _Prototypes(Mapping):
    """Keeps some columns of each of the joined matrices."""

    def __init__(self, columns: list[np.ndarray]) -> None:
        self.columns = columns

    def _map(self, data: Dataset) -> Dataset:
        widths = tuple(map(len, self.columns))
        return data[:, np.concatenate(self.columns)].replace(featsets=widths)


class TrainingPrototypes(Mapping):
    """Keeps the columns of its training objects, or of ``count`` random ones, and the ``others``.

    The data must come from ``with_own_columns``.
    """

    kind = "untrained"

    def __init__(self, count: int | None = None, others: list[np.ndarray] | None = None) -> None:
        self.count, self.others = count, others

    def _map(self, data: Dataset) -> Mapping:
        own = data.idents[_OWN_COLUMNS]
        if self.count is not None:
            if self.count > len(own):
                raise PrpyError(
                    f"k is {self.count}, but a training set has {counted(len(own), 'object')}. "
                    "Lower k, or use more folds."
                )
            own = own[random_source(None).choice(len(own), self.count, replace=False)]
        others = self.others or [own[:0, 0]] * own.shape[1]
        columns = map(np.concatenate, zip(own.T, others, strict=True))
        return _Prototypes([one[(one >= 0) & (one < data.shape[1])] for one in columns])


def joined_matrices(d: Dataset) -> list[Dataset]:
    """The matrices that ``horzcat`` joined, if each is square; or else the whole."""
    count, rest = divmod(d.shape[1], len(d))
    if rest or count < 2 or d.featsets != (len(d),) * count:
        return [d]
    return [d[:, start:stop] for start, stop in pairwise(accumulate(d.featsets, initial=0))]


def with_own_columns(d: Dataset) -> tuple[Dataset, list[np.ndarray]]:
    """With each row's own columns; and in each joined matrix, the prototypes that are no row."""
    parts = joined_matrices(d)
    own_columns, others = np.full((len(d), len(parts)), -1), []
    for number, part in enumerate(parts):
        own, columns = own_rows(part), number * len(d) + np.arange(part.shape[1])
        own_columns[own[own >= 0], number] = columns[own >= 0]
        is_other = own < 0
        if own_columns[:, number].min() >= 0:  # then those without a class were unlabelled rows
            labelled = labelled_prototypes(part)
            is_other &= labelled is not None and labelled.nlab > 0
        others.append(columns[is_other])
    return d.replace(idents=d.idents | {_OWN_COLUMNS: own_columns}), others


def _has_own_zeros(d: Dataset) -> bool:
    """Whether these are plainly no features: each column is at 0 from the row of its object."""
    if not d.data.size or (own := own_rows(d)).min() < 0 or d.data[own, np.arange(len(own))].any():
        return False
    if 0 < len(np.unique(d.featlab)) < len(own):  # names that repeat are classes
        return True
    return len(own) == len(d) and not (d.data.diagonal().any() and has_zeros_across_classes(d, own))


def _needs_no_training(step: Mapping) -> bool:
    if step.kind == "untrained" or step.training_only or gives_bag_rows(step):
        return False
    if step.learns and isinstance(step, Step):  # such as eudistm, unless it has its prototypes
        return bool(resolved(step.routine.traits.blockwise, step.parameters))
    return not step.learns


def _after_given_columns(a: Dataset, steps: list[Mapping]) -> tuple[Dataset, int]:
    """The data after the leading steps that need all columns or make others; and their count."""
    d, count = a, 0
    for number, step in enumerate(takewhile(_needs_no_training, steps), 1):
        before, a = a, a * step
        if not isinstance(a, Dataset) or len(a) != len(before):
            break
        if step.kind == "trained" or step.learns or a.shape != before.shape:
            d, count = a, number
    return d, count


def without_test_prototypes(a: Dataset, u: Mapping) -> tuple[Dataset, Mapping]:
    """The data and the mapping, such that a split of the rows splits the prototypes too."""
    steps = list(u.steps if isinstance(u, Sequential) else [u])
    if a.is_lazy or isinstance(steps[0], TrainingPrototypes) or not is_pairwise(u, anywhere=True):
        return a, u
    d, count = _after_given_columns(a, steps)
    given, rest = steps[:count], steps[count:]
    if not (is_pairwise(Sequential(rest)) or all(map(_has_own_zeros, joined_matrices(d)))):
        return a, u
    d, others = with_own_columns(d)
    a = a.replace(idents=a.idents | {_OWN_COLUMNS: d.idents[_OWN_COLUMNS]})
    return a, Sequential([*given, TrainingPrototypes(others=others), *rest]).named(u.name)
