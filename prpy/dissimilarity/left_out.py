"""Leave-one-out on a dissimilarity matrix: the columns that do not count for each row."""

from typing import NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.data.folds import left_out_together
from prpy.data.prototypes import own_rows, refuse_similarities


class Exclusion(NamedTuple):
    """A column is left out for the rows in its own group. Columns of other objects have -1."""

    rows: np.ndarray
    columns: np.ndarray

    @classmethod
    def nothing(cls, shape: tuple[int, ...]) -> "Exclusion":
        return cls(np.zeros(shape[0], np.int64), np.full(shape[1], -1))

    @classmethod
    def of(cls, d: Dataset, own: np.ndarray) -> "Exclusion":
        """Each object's own column, or after ``setgroups`` those of its whole group."""
        groups = left_out_together(d, objects := np.arange(len(d)))
        groups = objects if groups is None else groups
        return cls(groups, np.where(own >= 0, groups[own], -1))

    def take(self, rows: np.ndarray | slice, columns: np.ndarray | slice) -> "Exclusion":
        return Exclusion(self.rows[rows], self.columns[columns])

    @property
    def mask(self) -> np.ndarray:
        return self.rows[:, None] == self.columns

    @property
    def fewest_kept(self) -> int:
        """The least number of columns that counts for a row."""
        sizes = np.bincount(self.columns + 1, minlength=self.rows.max() + 2)[1:]
        return len(self.columns) - int(sizes[self.rows].max())


def exclusion_for(d: Dataset, par: str, *, required: bool = False) -> Exclusion:
    """For 'loo' or 'all'. Unless it is ``required``, 'loo' may find nothing to leave out."""
    if par == "all":
        return Exclusion.nothing(d.shape)
    refuse_similarities(d)
    own = own_rows(d)
    if required and own.max() < 0:
        raise PrpyError(
            "no column is the object of a row, as their labels and the lack of zeros show, so "
            "there is nothing to leave out. For an independent test set, use 'all'."
        )
    return Exclusion.of(d, own)
