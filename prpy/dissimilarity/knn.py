"""The k-nearest-neighbour rule on a dissimilarity matrix, whose columns vote on its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy import _compiled
from prpy.classify.knn import distance_outputs
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier, fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import check_classes
from prpy.core.names import NO_NAMES
from prpy.core.parameters import Count, CountOrZero
from prpy.core.random import Seed
from prpy.core.runtime.threads import run_all
from prpy.core.stored import stored
from prpy.core.values import Values
from prpy.data.prototypes import own_rows, prototypes_of, square
from prpy.dissimilarity.left_out import Exclusion, exclusion_for
from prpy.dissimilarity.options import LeftOut, any_case
from prpy.transform.edit_condense import edicon

_MOST_FOR_DISTANCE_OUTPUTS = 2  # neighbours
_ALL = slice(None)


@dataclass(frozen=True)
class NeighbourRule:
    """Prototypes of the ``classes``, numbered from 0, that vote on the rows of a matrix.

    ``rows_of`` gives a block of that matrix, so it need never exist as a whole.
    """

    rows_of: Callable[[slice], np.ndarray]
    classes: np.ndarray
    exclusion: Exclusion

    @classmethod
    def on_columns(
        cls, x: np.ndarray, columns: np.ndarray, classes: np.ndarray, exclusion: Exclusion
    ) -> "NeighbourRule":
        """With these columns of a matrix in memory as the prototypes."""
        kept = exclusion.take(_ALL, columns)
        return cls(lambda rows: x[rows].take(columns, axis=1), classes, kept)

    def map_blocks(self, function: Callable[[slice, np.ndarray, float], Any]) -> list[Any]:
        """``function(rows, d, tie tolerance)``: d is not negative, and largest where left out."""

        def of_block(rows: slice) -> Any:
            given = self.rows_of(rows)
            d = np.subtract(given, given.min(axis=1, keepdims=True).clip(max=0), dtype=np.float64)
            if self.exclusion.columns.max() >= 0:
                beyond = 2 * d.max(axis=1, keepdims=True)
                np.copyto(d, beyond + (beyond == 0), where=self.exclusion.take(rows, _ALL).mask)
            return function(rows, d, _compiled.neighbours.object_subsets.tie_tolerance(given))

        shape = map(len, self.exclusion)
        return run_all(of_block, _compiled.distances.pairwise.row_blocks(*shape))

    def check(self, k: int) -> None:
        """Refuse more neighbours than a row has."""
        if k > (count := self.exclusion.fewest_kept):
            raise PrpyError(
                f"k is {k}, but an object has only {counted(count, 'labelled prototype')} to "
                "compare with. Lower k, or give more prototypes."
            )

    def outputs(self, k: int) -> tuple[Values, np.ndarray]:
        """The confidences of the classes that have prototypes, and those classes."""
        self.check(k)
        present, classes = np.unique(self.classes, return_inverse=True)
        blocks = self.map_blocks(lambda _, d, ties: _confidences(d, classes, k, ties))
        return Values(np.concatenate(blocks)), present

    def decisions(self, k: int) -> np.ndarray:
        """The class of each row."""
        confidences, present = self.outputs(k)
        return present[confidences.winners()]

    def trained(self, k: int | None, truth: np.ndarray) -> tuple[int, float]:
        """k, by default the smallest with the fewest errors on the rows; and its error."""
        if not (max_k := self.exclusion.fewest_kept):
            return k or 1, 1.0
        if k is None:
            search = _compiled.neighbours.leave_one_out

            def errors(rows: slice, d: np.ndarray, tolerance: float) -> np.ndarray:
                return search.errors_of_columns(d, truth[rows], self.classes, max_k, tolerance)

            k = search.smallest_best_count(np.sum(self.map_blocks(errors), axis=0))
        return k, float(np.mean(self.decisions(min(k, max_k)) != truth))


def _confidences(d: np.ndarray, classes: np.ndarray, k: int, tolerance: float) -> np.ndarray:
    count = int(classes.max()) + 1
    if count == 1:
        return np.ones((len(d), 1))

    def votes(rows: np.ndarray | slice, k: int) -> np.ndarray:
        return _compiled.neighbours.voting.votes_of_columns(d[rows], classes, count, k, tolerance)

    if k > _MOST_FOR_DISTANCE_OUTPUTS:
        return (votes(_ALL, k) + 1) / (k + count)
    sizes = np.bincount(classes)
    starts, by_class = sizes.cumsum() - sizes, d.take(classes.argsort(kind="stable"), axis=1)
    nearest = np.minimum.reduceat(by_class, starts, axis=1)
    if k == 2:  # where one class has both votes, the second nearest of each class counts
        agreed = np.flatnonzero(votes(_ALL, k).max(axis=1) == k)
        for label in np.flatnonzero(sizes > 1):
            members = by_class[agreed, starts[label] : starts[label] + sizes[label]]
            nearest[agreed, label] = np.partition(members, 1, axis=1)[:, 1]
    limits = nearest.min(axis=1) * (1 + tolerance)
    return distance_outputs(nearest, limits, lambda tied: votes(tied, 1))


def check_neighbour_count(k: int | None, n_prototypes: int) -> None:
    """Refuse to train with more neighbours than there are prototypes."""
    if (k or 1) > n_prototypes:
        raise PrpyError(
            f"k is {k or 1}, but there are only {counted(n_prototypes, 'labelled prototype')}. "
            "Lower k, or give more prototypes."
        )


@stored(
    "prototype_votes",
    "selected classes featlab k e",
    shapes="selected[m]<K classes[m]<C 1<=k[]<m+1",
)
@dataclass(frozen=True)
class PrototypeVotes:
    """The ``selected`` columns vote, with their ``classes`` as indices in ``featlab``."""

    selected: np.ndarray
    classes: np.ndarray
    featlab: np.ndarray
    k: int
    e: float

    takes_prototypes = True

    def apply(self, x: np.ndarray) -> Values:
        rule = NeighbourRule.on_columns(x, self.selected, self.classes, Exclusion.nothing(x.shape))
        confidences, present = rule.outputs(self.k)
        return confidences.widened(present, len(self.featlab))


def _edited(d: Dataset, columns: np.ndarray, *parameters: Any, rng: Seed | None) -> np.ndarray:
    """The columns that ``edicon`` keeps."""
    own = own_rows(d)[columns]
    if own.min() < 0:
        raise PrpyError("editing needs a row for each prototype. Train on a square matrix.")
    among_themselves = d[own, columns].replace(featlab=NO_NAMES)
    return columns[edicon(among_themselves, *parameters, rng=rng)]


@classifier(name=lambda k="K", **_: f"{k}-NND", outputs=("k", "e"), takes="dissimilarities")
def knndc(
    d: Dataset,
    k: Count | None = None,
    par: LeftOut = "loo",
    edit: Annotated[str, any_case("", "dandk")] = "",
    nsets: CountOrZero | None = None,
    niters: Count | None = None,
    ntries: CountOrZero | None = None,
    *,
    rng: Seed | None = None,
) -> PrototypeVotes:
    """The k-nearest-neighbour classifier on dissimilarities to prototypes. Priors play no part.

    The feature labels of ``d`` are the prototypes' classes; a square matrix needs none. The mapping
    takes dissimilarities to the same prototypes, which may be asymmetric or negative.

    For C classes and k from 3 the outputs are ``(votes + 1) / (k + C)``. Below that they are
    ``(1 - r / sum(r)) / (C - 1)``, where r holds the dissimilarity to each class's nearest
    prototype, or to its second nearest if one class has two votes. Ties are as in ``knnc``.

    Parameters
    ----------
    k : int, optional
        By default the smallest k whose votes make the fewest errors on ``d``.
    par : {'loo', 'all'}
        'loo' does not let an object vote on itself in that search, nor on its own group after
        ``setgroups``. 'all' is for prototypes that are not among the rows.
    edit : {'', 'dandk'}
        'dandk' keeps only the prototypes that ``edicon`` selects, and sets k to 1.
    nsets, niters, ntries, rng
        As for ``edicon``.

    Returns
    -------
    Mapping
        With ``k``, its error ``e`` on ``d``, and the ``selected`` columns that vote.

    See Also
    --------
    testkd, parzenddc, protselfd, knnc

    References
    ----------
    Cover and Hart, Nearest neighbor pattern classification, IEEE Transactions on Information
    Theory 13, 1967.

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 3, 9], ["x", "x", "y", "y", "y"])
    >>> +(eudistm(prdataset([0.4]), a) * knndc(eudistm(a), 3))
    array([[0.6, 0.4]])
    """
    nlab, names = prototypes_of(d)
    columns, exclusion = np.flatnonzero(nlab), exclusion_for(d, par)
    if edit:
        columns, k = _edited(d, columns, nsets, niters, ntries, rng=rng), 1
    check_neighbour_count(k, len(columns))
    classes = nlab[columns] - 1
    rule = NeighbourRule.on_columns(d.data, columns, classes, exclusion)
    return PrototypeVotes(columns, classes, names, *rule.trained(k, d.nlab - 1))


class ErrorAndOutputs(NamedTuple):
    e: float
    c: Dataset


@fixed(role="measure")
def testkd(d: Dataset, k: Count = 1, par: LeftOut = "all") -> ErrorAndOutputs:
    """The error rate of the k-nearest-neighbour rule, from the dissimilarities to prototypes.

    The feature labels of ``d`` are the prototypes' classes. Priors play no part, and unlabelled
    rows are not counted.

    Parameters
    ----------
    k : int, default 1
    par : {'all', 'loo'}
        'loo' is for a matrix whose prototypes are among its rows. No object then votes on
        itself, nor on its own group after ``setgroups``.

    Returns
    -------
    float
        With ``full_output``, also the outputs ``c`` as from ``knndc``, for the classes that have
        prototypes.

    See Also
    --------
    knndc, nne, testpd, testk

    Examples
    --------
    >>> d = eudistm(prdataset([0, 1, 3, 8, 9], ["x", "x", "y", "y", "y"]))
    >>> testkd(d), testkd(d, 1, "loo")
    (0.0, 0.2)
    """
    check_classes(d)
    nlab, names = prototypes_of(d)
    columns, exclusion = np.flatnonzero(nlab), exclusion_for(d, par, required=True)
    check_neighbour_count(k, len(columns))
    rule = NeighbourRule.on_columns(d.data, columns, nlab[columns] - 1, exclusion)
    confidences, present = rule.outputs(k)
    wrong = present[confidences.winners()] + 1 != d.nlab
    outputs = d.with_values(confidences, names[present]).replace(classified=True)
    return ErrorAndOutputs(float(wrong[d.nlab > 0].mean()), outputs)


class NearestNeighbourError(NamedTuple):
    e: float
    labels: np.ndarray


@fixed(role="measure")
def nne(d: Dataset) -> NearestNeighbourError:
    """The leave-one-out error rate of the 1-nearest-neighbour rule on a square matrix.

    It is ``testkd(d, 1, 'loo')``. Each row is an object, so the matrix may be asymmetric, and its
    diagonal plays no part.

    Returns
    -------
    float
        With ``full_output``, also the ``labels`` of the nearest neighbours.

    See Also
    --------
    testkd, nnerror1, nnerror2, testk

    Examples
    --------
    >>> d = eudistm(prdataset([0, 1, 3, 8, 9], ["x", "x", "y", "y", "y"]))
    >>> e, labels = nne(d, full_output=True)
    >>> e, labels.tolist()
    (0.2, ['x', 'x', 'x', 'y', 'y'])
    """
    d = square(d)
    e, outputs = testkd.function(d, 1, "loo")
    if d.labtype == "crisp":
        return NearestNeighbourError(e, outputs.featlab[outputs.values.winners()])
    rule = NeighbourRule(d.data.__getitem__, d.nlab, exclusion_for(d, "loo"))
    nearest = np.concatenate(rule.map_blocks(lambda _, block, __: block.argmin(axis=1)))
    return NearestNeighbourError(e, d.targets[nearest])
