"""The k-nearest-neighbour classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prpy import _compiled
from prpy.core.dataset import GROUPS, Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError, counted
from prpy.core.parameters import Count
from prpy.core.stored import stored
from prpy.core.values import LazyConfidences, Values
from prpy.data.folds import left_out_together
from prpy.data.groups import has_groups


def distance_outputs(
    distances: np.ndarray, limits: np.ndarray, votes_of: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """``(1 - d / sum(d)) / (C - 1)``, from a distance to each of two classes or more.

    Those up to the row's limit tie with the least, and ``votes_of`` those rows decides among them.
    """
    winners, is_nearest = distances.argmin(axis=1), distances <= limits[:, None]
    distances[~distances.any(axis=1)] = 1
    outputs = (1 - distances / distances.sum(axis=1, keepdims=True)) / (distances.shape[1] - 1)
    if len(tied := np.flatnonzero(is_nearest.sum(axis=1) > 1)):
        # The classes that tie divide their lead over the others by their votes.
        votes, is_tied = votes_of(tied), is_nearest[tied]
        others = np.where(is_tied, 0, outputs[tied]).max(axis=1, keepdims=True)
        lead = np.where(is_tied, outputs[tied] - others, 0).sum(axis=1, keepdims=True)
        outputs[tied] = np.where(is_tied, others + lead * votes, outputs[tied])
        winners[tied] = votes.argmax(axis=1)
    # Where rounding made the outputs equal, the nearest class still wins.
    equal = np.flatnonzero(outputs.argmax(axis=1) != winners)
    outputs[equal, winners[equal]] = np.nextafter(outputs[equal, winners[equal]], 1)
    return outputs


@stored(
    "neighbour_votes",
    "objects sizes k memberships known_error groups",
    shapes="objects[m,K] sizes[C]<m+1 1<=k[]<m+1 memberships[m,C] groups[m]<m+1",
    holds=lambda x: x.sizes.sum() == len(x.objects),
)
@dataclass(frozen=True)
class NeighbourVotes:
    """The training objects, class by class."""

    objects: np.ndarray
    sizes: np.ndarray
    k: int
    memberships: np.ndarray | None = None  # soft labels
    known_error: float | None = None
    groups: np.ndarray | None = None  # that are left out together

    @cached_property
    def classes(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def _voters(self) -> "_compiled.neighbours.voting.Voters":
        values = self.classes if self.memberships is None else self.memberships
        return _compiled.neighbours.voting.Voters(self.objects, values, len(self.sizes))

    @cached_property
    def e(self) -> float:
        """The leave-one-out error on the training set."""
        if self.known_error is not None:
            return self.known_error
        others = len(self.objects) - (1 if self.groups is None else np.bincount(self.groups).max())
        if not others:
            return 1.0
        votes = self._voters.left_out_votes(min(self.k, int(others)), self.groups)
        return float(np.mean(votes.argmax(axis=1) != self.classes))

    def apply(self, x: np.ndarray) -> Values:
        shape = len(x), len(self.sizes)
        if self.k == 1 and self.memberships is None:
            # The nearest object of every class costs more to find than the nearest of all.
            return LazyConfidences(
                shape, lambda: self._distance_outputs(x), lambda: self._voters.nearest_class(x)
            )
        return Values(self._voters.votes(x, self.k) + (self.memberships is None)).normalised()

    def _distance_outputs(self, x: np.ndarray) -> np.ndarray:
        """The outputs for k = 1, from the distance to the nearest object of each class."""
        if len(self.sizes) == 1:
            return np.ones((len(x), 1))
        distances = _compiled.neighbours.search.nearest_per_group(x, self.objects, self.sizes)
        limits = self._voters.tolerance(x).limit(distances.min(axis=1))
        return distance_outputs(distances, limits, lambda tied: self._voters.votes(x[tied], 1))


@classifier(name=lambda k="K": f"{k}-NN", outputs=("k", "e"))
def knnc(a: Dataset, k: Count | None = None) -> NeighbourVotes:
    """The k-nearest-neighbour classifier, with an exact search. Priors play no part.

    For C classes the outputs are ``(votes + 1) / (k + C)``. For k = 1 they are
    ``(1 - d / sum(d)) / (C - 1)``, where d holds the squared distance to the nearest object of
    each class. With soft labels they are the neighbours' mean memberships.

    Neighbours that tie at the k-th distance, up to rounding, share the remaining votes equally, so
    the order of the rows plays no part. For k = 1, the classes that tie divide their lead over
    the others by their numbers of nearest objects. Of equal outputs, the first class is chosen.

    Parameters
    ----------
    k : int, optional
        By default the smallest k with the least leave-one-out error. Every k is considered.
        That takes time quadratic in the number of objects, but far less if a small k is best.
        Equal objects count as one. After ``setgroups`` the search leaves out whole groups.

    Returns
    -------
    Mapping
        With ``k``, and the leave-one-out error ``e``, which also leaves out whole groups.

    See Also
    --------
    parzenc : Weighs all objects by a kernel.
    testk, edicon : The leave-one-out error; a smaller training set.

    References
    ----------
    Cover and Hart, Nearest neighbor pattern classification, IEEE Transactions on Information
    Theory 13, 1967.

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 3, 9], ["x", "x", "y", "y", "y"])
    >>> +([0.4] * knnc(a, 3))
    array([[0.6, 0.4]])
    """
    if k is not None and k > len(a):
        raise PrpyError(
            f"k is {k}, but the data has only {counted(len(a), 'labelled object')}. Lower k."
        )
    order = a.nlab.argsort(kind="stable")
    objects, error, groups = a.data.take(order, axis=0), None, None
    if has_groups(a):
        groups = np.unique(a.labellings[GROUPS].nlab[order], return_inverse=True)[1]
    if k is None and len(a) > 1:
        groups = left_out_together(a, order)
        k, error = _compiled.neighbours.leave_one_out.best_neighbour_count(
            objects, a.nlab[order] - 1, groups
        )
    sizes = np.bincount(a.nlab - 1, minlength=len(a.lablist))
    memberships = a.targets[order] if a.labtype == "soft" else None
    return NeighbourVotes(objects, sizes, k or 1, memberships, error, groups)
