"""Dynamic classifier selection by local accuracy."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from prpy import _compiled
from prpy.classify.training import check_crisp
from prpy.combine.candidates import Candidates, candidates_left_out, on_all_features
from prpy.core.bag_mappings import refuse_bag_mapping
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping, after_training
from prpy.core.names import match_names
from prpy.core.parameters import Count
from prpy.core.stored import stored
from prpy.core.values import Values, as_values, concatenated
from prpy.linalg.row_blocks import by_rows

_BLOCK = 2**22  # competences of neighbours


def _locally_best(competences: np.ndarray) -> np.ndarray:
    """From objects by neighbours by classifiers, the best on the most neighbours without a tie."""
    totals = competences.cumsum(axis=1)
    decided = (totals == totals.max(axis=2, keepdims=True)).sum(axis=2) == 1
    last = (decided * np.arange(totals.shape[1])).max(axis=1)
    return totals[np.arange(len(totals)), last].argmax(axis=1)


def _members_fit(model: "DynamicSelection") -> bool:
    widths = {w.size_out if isinstance(w, Mapping) else 0 for w in model.members}
    fits = isinstance(model.objects, Dataset) and len(model.objects) == len(model.competences)
    return fits and len(model.members) == model.competences.shape[1] and len(widths - {0}) == 1


@stored(
    "dynamic_selection",
    "members objects competences k featlab",
    shapes="competences[m,_] 1<=k[]<m+1",
    holds=_members_fit,
)
@dataclass(frozen=True)
class DynamicSelection:
    """The outputs of the member with the highest mean competence on the ``k`` nearest objects."""

    members: tuple[Mapping, ...]
    objects: Dataset
    competences: np.ndarray  # of each member, on each object
    k: int
    featlab: np.ndarray

    def _selected(self, x: np.ndarray) -> np.ndarray:
        neighbours = _compiled.neighbours.search.nearest(x, self.objects.data, self.k).indices
        block_size = max(_BLOCK // (self.k * len(self.members)), 1)
        return by_rows(lambda rows: _locally_best(self.competences[rows]), neighbours, block_size)

    def apply(self, x: np.ndarray) -> Values:
        # Members that were trained on another set find their features and categories by name.
        b = Dataset.of(as_values(x)).replace(
            featlab=self.objects.featlab, featdom=self.objects.featdom
        )
        selected = self._selected(x)
        parts = [(b[selected == j] * self.members[j]).values for j in np.unique(selected)]
        return concatenated(parts, 0).take(selected.argsort(kind="stable").argsort(), slice(None))


def in_one_order(members: list[Mapping], classes: np.ndarray) -> tuple[Mapping, ...]:
    """The trained classifiers, each with an output to each of these classes, in their order."""
    for w in members:
        if len(w.labels) != len(classes) or not match_names(classes, w.labels).all():
            raise PrpyError(
                f"{w!r} does not give one output to each of the classes "
                f"{described(classes.tolist())}. Train all classifiers on the classes of the data."
            )
    return tuple(
        w if np.array_equal(w.labels, classes) else w[:, match_names(classes, w.labels) - 1]
        for w in members
    )


@classifier(name="Dynamic Classifier Selection", preceding="w", shift=candidates_left_out)
def dcsc(
    a: Dataset, w: Candidates, k: Count = 20, type: Literal["soft", "crisp"] = "soft"
) -> DynamicSelection:
    """Dynamic classifier selection: each object goes to the classifier that is best around it.

    A classifier's competence on an object of ``a`` is its confidence in the true class, after
    ``classc``. A new object gets the outputs of the classifier with the highest mean competence on
    its k nearest neighbours in ``a``, by Euclidean distance on all features. While the best two
    tie, the farthest neighbour is dropped. ``w * dcsc(k, type)`` is ``dcsc(w, k, type)``.

    Parameters
    ----------
    w : stacked or parallel classifiers, or a list of them
        Untrained ones are trained on ``a``, which favours those that overfit, such as ``knnc(1)``.
        It is better to train them on other objects.
    k : int, default 20
    type : {'soft', 'crisp'}
        With 'crisp', each neighbour gives one vote to the classifier that is most competent on it.

    See Also
    --------
    modselc, wvotec : Selects one classifier for all objects; weighs them all.

    References
    ----------
    Giacinto and Roli, Methods for dynamic classifier selection, ICIAP, 1999.

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 5, 6, 7, 10, 11, 12], np.repeat(["out", "in", "out"], 3))
    >>> halves = stacked([ldc(a[:6]), ldc(a[3:])])
    >>> ([1, 6, 11] * (a * (halves * dcsc(3))) * labeld).tolist()
    ['out', 'in', 'out']
    """
    check_crisp(a)
    trained = [after_training(a, member) for member in on_all_features(w, a)]
    for member in trained:
        refuse_bag_mapping(member)
    known = trained[0].labels  # which may be more than those of a
    members = in_one_order(trained, known if match_names(a.lablist, known).all() else a.lablist)
    own = np.arange(len(a)), match_names(a.lablist, known)[a.nlab - 1] - 1
    competences = np.column_stack([(a * one).values.normalised().array[own] for one in members])
    if type == "crisp":
        competences = np.eye(len(members))[competences.argmax(axis=1)]
    objects = Dataset.of(a.values).replace(featlab=a.featlab, featdom=a.featdom)
    return DynamicSelection(members, objects, competences, min(k, len(a)), known)
