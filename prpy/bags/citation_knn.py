"""Citation-kNN: a bag's nearest bags vote, and so do those to which it is near."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from prpy.bags.combining import OutputRule
from prpy.bags.proximities import BagParameters, BagProximities, BagProximity
from prpy.bags.sets import positive_bags
from prpy.core.bag_labels import NEGATIVE, POSITIVE
from prpy.core.bags import BagIndex, Bags
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError, counted
from prpy.core.parameters import Tunable, number
from prpy.core.runtime.threads import batch_slices
from prpy.core.stored import stored

_BLOCK = 2**22  # distances
_MOST_TUNED = 15
_ROUNDING = 1e-12  # by which a distance may differ from that in the other direction


def _distances(proximities: BagProximities, bags: Bags) -> Iterator[np.ndarray]:
    """To the training bags, for a block of bags at a time."""
    for block in batch_slices(len(bags), _BLOCK // len(proximities.sizes)):
        values = proximities.apply_bags(bags[block])
        yield 1 - values if proximities.ktype in ("miRBF", "miGraph") else values


@stored(
    "citation_knn",
    "proximities positive k radii",
    shapes="proximities(K,m) positive[m] radii[m] 1<=k[]<m+1",
)
@dataclass(frozen=True)
class CitationKNN:
    """A training bag cites the bags that are nearer to it than its radius."""

    proximities: BagProximities
    positive: np.ndarray
    k: int
    radii: np.ndarray

    @property
    def featlab(self) -> np.ndarray:
        return np.array([POSITIVE, NEGATIVE])

    def apply_bags(self, bags: Bags) -> np.ndarray:
        shares = np.concatenate([self._shares(d) for d in _distances(self.proximities, bags)])
        return np.column_stack([shares, 1 - shares])

    def _shares(self, distances: np.ndarray) -> np.ndarray:
        kth = np.partition(distances, self.k - 1, axis=1)[:, self.k - 1, None]
        nearer, tied = distances < kth, distances == kth
        left = (self.k - nearer.sum(axis=1)) / tied.sum(axis=1)
        citers = distances < self.radii - _ROUNDING * np.abs(self.radii)
        nearer_votes, tied_votes, citations = (
            np.count_nonzero(np.logical_and(mask, self.positive), axis=1)
            for mask in (nearer, tied, citers)
        )
        return (nearer_votes + left * tied_votes + citations) / (self.k + citers.sum(axis=1))


def _tunable_rank(low: int) -> Tunable:
    def high(a: Dataset) -> int:
        return min(_MOST_TUNED, len(BagIndex.of(a)) // 2 - 1)

    return Tunable(number(low, whole=True), low, high, whole=True)


@classifier(
    name=lambda k=1, citerank=3, **_: f"Citation {k}NN, c={citerank}",
    per_bag=True,
    two_classes_only=True,
)
def citation_mil(
    a: Dataset,
    frac: OutputRule = "presence",
    k: Annotated[int, _tunable_rank(1)] = 1,
    citerank: Annotated[int, _tunable_rank(0)] = 3,
    ktype: BagProximity = "hausdorff",
    kpar: BagParameters | None = None,
) -> CitationKNN:
    """Citation-kNN: the k nearest training bags vote, together with those that cite the bag.

    A training bag cites a new bag that is nearer to it than its own ``citerank``-th neighbour.
    The outputs are the shares of the votes, for 'positive' and then 'negative', so a draw is
    positive. Bags that tie for the k-th place share its vote. Priors play no part.

    Parameters
    ----------
    frac
        It has no effect, and only holds its place.
    k : int or 'auto', default 1
    citerank : int or 'auto', default 3
        0 gives the plain k-nearest-neighbour rule.
    ktype, kpar
        The distance between bags, as for ``milproxm``. Of 'miRBF' and 'miGraph' it takes 1 minus
        the kernel.

    See Also
    --------
    milproxm, knnc

    References
    ----------
    Wang and Zucker, Solving the multiple-instance problem: a lazy learning approach, ICML 2000.

    Examples
    --------
    >>> a = genmil([0, 1, 2, 8, 9], ["negative"] * 3 + ["positive"] * 2)
    >>> +(genmil([5.5]) * citation_mil(a, k=4, citerank=0))
    array([[0.5, 0.5]])
    """
    positive = positive_bags(a, BagIndex.of(a))
    if k > len(positive) or citerank >= len(positive):
        raise PrpyError(
            f"k is {k} and citerank is {citerank}, but each of the {len(positive)} bags has only "
            f"{counted(len(positive) - 1, 'neighbour')}. Lower them."
        )
    if ktype in ("rwk", "spk"):
        raise PrpyError(f"{ktype!r} is a similarity. Choose a distance, such as 'meanmin'.")
    proximities, radii = BagProximities.of(a, ktype, kpar), np.full(len(positive), -np.inf)
    if citerank:
        blocks = _distances(proximities, proximities.bags)
        radii = np.concatenate(
            [np.partition(d, citerank, axis=1)[:, citerank].copy() for d in blocks]
        )
    return CitationKNN(proximities, positive, k, radii)
