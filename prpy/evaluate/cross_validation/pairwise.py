"""Splitting a dissimilarity matrix, whose test objects must not serve as prototypes.

The rows are split as for any data. A first step of the classifier then keeps the columns of the
objects that it is trained on.
"""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from prpy.core.calculations import Calculation
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted
from prpy.core.mapping import Mapping
from prpy.core.random import random_source
from prpy.core.routine import Step
from prpy.data.prototypes import labelled_prototypes, own_rows

_OWN_COLUMNS = "own columns"  # identifiers: a row's column in each joined matrix, or -1
_KERNEL_PARAMETERS = {"kernel", "r"}  # with these, a routine makes the dissimilarities itself


def _passes_columns_on(step: Any) -> bool:
    if not isinstance(step, Step):
        return False
    return step.routine.traits.keeps_features or (step.kind == "fixed" and not step.learns)


def is_pairwise(u: Any) -> bool:
    """Whether training takes the columns of the data for prototypes, of which rows may be some."""
    if isinstance(u, Sequential):
        first = next((one for one in u.steps if is_pairwise(one) or not _passes_columns_on(one)), 0)
        return is_pairwise(first)
    if isinstance(u, SideBySide | Calculation | list):
        return any(map(is_pairwise, u if isinstance(u, list) else +u))
    if not isinstance(u, Step) or u.kind != "untrained" or u.routine.traits.keeps_features:
        return False
    if u.routine.traits.takes in ("dissimilarities", "distances"):
        return True
    held = () if _KERNEL_PARAMETERS & u.routine.signature.all.keys() else u.parameters.values()
    return any(map(is_pairwise, held))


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


def without_test_prototypes(a: Dataset, u: Mapping) -> tuple[Dataset, Mapping]:
    """The data and the mapping, such that a split of the rows splits the prototypes too."""
    if a.is_lazy or not is_pairwise(u):
        return a, u
    a, others = with_own_columns(a)
    return a, Sequential([TrainingPrototypes(others=others), u]).named(u.name)
