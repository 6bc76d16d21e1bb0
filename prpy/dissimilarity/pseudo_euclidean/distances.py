"""Squared distances in a pseudo-Euclidean space, and the nearest neighbours by them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classify.knn import knnc
from prpy.core.arrays import is_frame
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError
from prpy.core.inputs import Features
from prpy.core.mapping import Mapping
from prpy.core.parameters import Count, accepts
from prpy.core.routine import Routine
from prpy.core.stored import stored
from prpy.core.values import Values
from prpy.dissimilarity.knn import NeighbourRule, check_neighbour_count
from prpy.dissimilarity.left_out import Exclusion
from prpy.dissimilarity.measures import as_dissimilarities, matched, measure, proximities
from prpy.dissimilarity.pseudo_euclidean.signature import (
    AxisCounts,
    checked_signature,
    signature_of,
)


def _squared_distances(x: np.ndarray, y: np.ndarray, signs: np.ndarray) -> np.ndarray:
    def along(axes: np.ndarray) -> Any:
        return proximities(x.compress(axes, 1), y.compress(axes, 1), "d", 2) if axes.any() else 0

    distances = along(signs > 0)
    distances -= along(signs < 0)
    return distances


class _TrainedWhenBare(Routine):
    """As in DisTools, ``b * routine`` is the mapping to the prototypes ``b``."""

    def __rmul__(self, left: Any) -> Any:
        if isinstance(left, Dataset | np.ndarray) or is_frame(left):
            return self(None, left)
        return self(None).__rmul__(left)

    def __mul__(self, right: Any) -> Any:
        return self(None) * right

    def _follow(self, first: Mapping) -> Any:
        return first * self(None)


def _trained_when_bare(routine: Routine) -> Any:
    return _TrainedWhenBare(routine.function, routine.traits)


@_trained_when_bare
@measure
def pe_distm(a: Dataset, b: Features | None = None) -> Dataset:
    """The squared pseudo-Euclidean distance from each object of ``a`` to each of ``b``.

    It is the squared distance along the positive axes minus that along the negative ones, and
    may be negative. The signature is that of either set; without one this is ``distm``.
    ``b * pe_distm``, with the bare name, is the mapping ``pe_distm(None, b)``.

    Parameters
    ----------
    b : Dataset or matrix, default ``a``
        As for ``eudistm``.

    See Also
    --------
    pe_em, psdistm, pe_knnc, distm

    Examples
    --------
    >>> a = setsig(np.array([[0, 0], [5, 3], [3, 4]]), [1, 1])
    >>> +pe_distm(a[0], a)
    array([[ 0., 16., -7.]])
    """
    b = matched(a, b)
    signs = signature_of(a if a.signature else b).signs
    if b.signature and not np.array_equal(signs, b.signature.signs):
        raise PrpyError(
            f"the sets have the signatures {signature_of(a).counts.tolist()} and "
            f"{b.signature.counts.tolist()}, or their axes in another order. "
            "Map both by the same embedding."
        )
    return as_dissimilarities(a, b, _squared_distances(a.data, b.data, signs))


@accepts(np.ndarray)
def _lone_pair_is_sig(args: tuple[Any, ...]) -> tuple[Any, ...]:
    is_pair = len(args) == 1 and not isinstance(args[0], Dataset) and np.size(args[0]) == 2
    return (None, *args) if is_pair else args


@measure(shift=_lone_pair_is_sig)
def psdistm(a: Dataset, b: Features | None = None, sig: AxisCounts | None = None) -> Dataset:
    """As ``pe_distm``, with the signature as a parameter.

    Parameters
    ----------
    b : Dataset or matrix, default ``a``
        ``psdistm(a, sig)`` leaves it out.
    sig : (p, q), default that of the sets
        The first p features are positive axes, and the other q negative ones.

    See Also
    --------
    pe_distm, psem

    Examples
    --------
    >>> psdistm(np.array([[0, 0], [3, 4]]), [1, 1])
    array([[ 0., -7.],
           [-7.,  0.]])
    """
    b = matched(a, b)
    if sig is None:
        return pe_distm.function(a, b)
    signs = checked_signature(sig, a.shape[1]).signs
    return as_dissimilarities(a, b, _squared_distances(a.data, b.data, signs))


@stored(
    "pseudo_euclidean_votes",
    "objects signs classes n_classes k e",
    shapes="objects[m,K] signs[K] classes[m]<C 1<=k[]<m+1",
    holds=lambda x: x.classes.max() < x.n_classes,
)
@dataclass(frozen=True)
class PseudoEuclideanVotes:
    """The training objects with their ``classes`` from 0, and the sign of each axis."""

    objects: np.ndarray
    signs: np.ndarray
    classes: np.ndarray
    n_classes: int
    k: int
    e: float

    def apply(self, x: np.ndarray) -> Values:
        nothing = Exclusion.nothing((len(x), len(self.objects)))
        confidences, present = _rule(x, self.objects, self.signs, self.classes, nothing).outputs(
            self.k
        )
        return confidences.widened(present, self.n_classes)


def _rule(
    x: np.ndarray, y: np.ndarray, signs: np.ndarray, classes: np.ndarray, exclusion: Exclusion
) -> NeighbourRule:
    return NeighbourRule(lambda rows: _squared_distances(x[rows], y, signs), classes, exclusion)


def pseudo_euclidean_votes(a: Dataset, k: int | None) -> PseudoEuclideanVotes:
    """The model for labelled objects."""
    check_neighbour_count(k, len(a))
    signs, classes = signature_of(a).signs, a.nlab - 1
    rule = _rule(a.data, a.data, signs, classes, Exclusion.of(a, np.arange(len(a))))
    return PseudoEuclideanVotes(a.data, signs, classes, len(a.lablist), *rule.trained(k, classes))


@classifier(name="PE K-NN Classifier", outputs=("k", "e"))
def pe_knnc(a: Dataset, k: Count | None = None) -> Any:
    """The k-nearest-neighbour classifier in a pseudo-Euclidean space. Priors play no part.

    It is ``knndc`` on the squared distances of ``pe_distm``, and ``knnc`` for data without a
    signature. Where an object has negative ones, all its distances are raised until the least is 0.
    The time is quadratic in the number of objects, and the memory linear.

    Parameters
    ----------
    k : int, optional
        By default the smallest k with the least leave-one-out error.

    Returns
    -------
    Mapping
        With ``k``, and the leave-one-out error ``e``.

    See Also
    --------
    pe_em, pe_distm, knndc, knnc

    Examples
    --------
    >>> train, test = genddat(lpdistm(iris()), 0.5, rng=1)
    >>> test * (train * (pe_em([3, 2]) * pe_knnc(3))) * testc < 0.1
    True
    """
    return pseudo_euclidean_votes(a, k) if a.signature else knnc.function(a, k)
