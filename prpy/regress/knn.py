"""k-nearest-neighbour regression."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, counted
from prpy.core.parameters import Tunable, number
from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows
from prpy.regress.targets import with_targets

_BLOCK = 2**22  # neighbours

Neighbours = Annotated[
    int, Tunable(number(1, whole=True), 1, lambda a: min(len(a) // 2, 256), whole=True)
]


@stored("neighbour_means", "objects targets k", shapes="objects[m,K] targets[m,C] 1<=k[]<m+1")
@dataclass(frozen=True)
class NeighbourMeans:
    objects: np.ndarray
    targets: np.ndarray
    k: int

    @cached_property
    def _voters(self) -> "_compiled.neighbours.voting.Voters":
        return _compiled.neighbours.voting.Voters(self.objects, self.targets, self.targets.shape[1])

    def apply(self, x: np.ndarray) -> np.ndarray:
        return self._voters.votes(x, self.k) / self.k


@stored("first_neighbour_means", "objects targets k")
@dataclass(frozen=True)
class FirstNeighbourMeans(NeighbourMeans):
    """Of objects at equal distances the first rows count, as in a model that PRTools trained."""

    def apply(self, x: np.ndarray) -> np.ndarray:
        def means(block: np.ndarray) -> np.ndarray:
            rows = _compiled.neighbours.search.nearest(block, self.objects, self.k).indices
            return self.targets[rows].mean(axis=1)

        return by_rows(means, x, max(_BLOCK // self.k, 1))


@trainable(name=lambda k=3: f"{k}-NN regression", regresses=True)
def knnr(a: Dataset, k: Neighbours = 3) -> NeighbourMeans:
    """k-nearest-neighbour regression: the mean target of the k nearest objects.

    The search is exact. Objects that tie for the last places, up to rounding, share them equally.

    Parameters
    ----------
    k : int or 'auto', default 3
        With 'auto' or NaN, cross-validation chooses, up to 256.

    See Also
    --------
    ksmoothr : Weighs all objects by a kernel.

    References
    ----------
    scikit-learn 1.2 user guide, 1.6.3, Nearest neighbors regression.

    Examples
    --------
    >>> +([0.2] * knnr(gendatr([0, 1, 2, 9], [10, 20, 30, 90]), 2))
    array([[15.]])
    """
    x, y = with_targets(a)
    if k > len(x):
        raise PrpyError(
            f"k is {k}, but the data has only {counted(len(x), 'object')} with a target. Lower k."
        )
    return NeighbourMeans(x, y, k)
