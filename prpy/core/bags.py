"""Bags of instances, for multiple instance learning: which rows form each.

The identifier 'milbag' names each instance's bag. Bags are in order of first appearance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, described
from prpy.core.names import number_labels
from prpy.core.values import as_values

BAG = "milbag"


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
