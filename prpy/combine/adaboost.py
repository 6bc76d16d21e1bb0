"""Multi-class AdaBoost (SAMME), by resampling, so that the weak learner needs no weights."""

import math
from dataclasses import dataclass

import numpy as np

from prpy.classify.nearest_mean import nmc
from prpy.classify.training import rounds
from prpy.combine.fixed_rules import maxc
from prpy.combine.members import Rule, combined_by, seeded
from prpy.combine.weighted_voting import mistakes, normalised_weights, wvotec
from prpy.core.bag_mappings import refuse_bag_mapping
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping, trained_on
from prpy.core.mapping_checks import Untrained
from prpy.core.names import match_names
from prpy.core.parameters import Count
from prpy.core.random import Seed
from prpy.core.routine import Step
from prpy.core.stored import stored, within
from prpy.core.values import Values, as_values
from prpy.data.generators.from_dataset import gendatw


@stored(
    "boosted",
    "combined v alf columns",
    shapes="columns[C]",
    holds=lambda x: within(x.columns, len(x.combined.labels)),
)
@dataclass(frozen=True)
class Boosted:
    """The classifiers ``v``, their weights ``alf``, and the mapping that combines them."""

    combined: Mapping
    v: tuple[Mapping, ...]
    alf: np.ndarray
    columns: np.ndarray  # the output of ``combined`` for each class

    def apply(self, x: np.ndarray) -> Values:
        a, weights = Dataset.of(as_values(x)), self._vote_weights()
        if weights is None:
            return self.combined(a).values.take(slice(None), self.columns)
        # One voter at a time: side by side, their outputs would take n times the memory.
        names, rows = self.combined.labels[self.columns], np.arange(len(x))
        votes = np.zeros((len(x), 1 + len(names)))
        for member, weight in zip(self.v, normalised_weights(weights), strict=True):
            d = member(a)
            votes[rows, match_names(d.featlab, names)[d.values.winners()]] += weight
        return Values(votes[:, 1:])

    def _vote_weights(self) -> np.ndarray | None:
        """The weights, if ``combined`` is a weighted vote and no more."""
        match getattr(self.combined, "steps", ()):
            case [SideBySide(), Step() as rule, _] if rule.routine is wvotec:
                return rule.parameters.get("v")
        return None


def _weighted_sample(a: Dataset, weights: np.ndarray, source: np.random.Generator) -> Dataset:
    try:
        return gendatw(a, weights, rng=source)
    except PrpyError:  # too few objects carry weight for a draw to hold two classes
        return a[np.repeat(np.arange(len(a)), np.ceil(weights * len(a)).astype(np.int64))]


@classifier(name="Adaboost", outputs=("v", "alf"), row_outputs=("alf",))
def adaboostc(
    a: Dataset,
    classf: Untrained = nmc,
    n: Count = 200,
    rule: Rule | None = None,
    verbose: bool = False,
    *,
    rng: Seed | None = None,
) -> Boosted:
    """AdaBoost for any number of classes (SAMME), by resampling.

    Each classifier is trained on a sample that ``gendatw`` draws by weight. With weighted
    error e it gets the weight ``alf = (log((1 - e) / e) + log(C - 1)) / 2``, or 0 if that is
    negative, and the objects that it got wrong then weigh ``exp(2 * alf)`` times as much. A
    classifier without errors ends the training, and is used alone.

    Parameters
    ----------
    classf : untrained classifier
        A weak one, such as ``stumpc`` or ``weakc``.
    n : int
        The number of classifiers.
    rule : combiner or untrained classifier, optional
        By default ``wvotec``, with the weights ``alf``.
    verbose : bool
        Must be False. To see the classifiers, pass ``list(w.v)`` to ``plotc``.
    rng : int or Generator, optional
        It also seeds ``classf``.

    Returns
    -------
    Mapping
        With the classifiers ``v`` and their weights ``alf``.

    See Also
    --------
    gboostc, baggingc : Gradient-boosted trees; samples that are drawn without weights.
    weakc, stumpc

    References
    ----------
    Zhu, Zou, Rosset and Hastie, Multi-class AdaBoost, Statistics and Its Interface 2, 2009.

    Examples
    --------
    >>> a = gendatb(rng=1)
    >>> a * adaboostc(a, stumpc("infcrit"), rng=1) * testc
    0.0
    """
    refuse_bag_mapping(classf)
    if verbose:
        raise PrpyError("training draws no plots. Leave verbose out, and call plotc(list(w.v)).")
    a = a.relabelled(a.labelling.with_prior(a.prior))
    weights, count = np.full(len(a), 1 / len(a)), len(a.lablist)
    members, alf = [], []
    with seeded(rng) as source:
        for _ in rounds(n):
            members.append(trained_on(_weighted_sample(a, weights, source), classf))
            wrong = mistakes(a * members[-1])
            if not wrong.any():
                members, alf, combined = members[-1:], [1.0], members[-1] * maxc
                break
            error = max(weights @ wrong, 1e-300)
            odds = max((count - 1) * (1 - error) / error, 1.0)
            alf.append(math.log(odds) / 2)
            weights[wrong] *= odds
            weights /= weights.sum()
        else:
            combined = combined_by(wvotec(None, alf) if rule is None else rule, members, a) * maxc
    columns = match_names(a.lablist, (a[:1] * combined).featlab) - 1
    if columns.min() < 0:
        raise PrpyError("rule gives no outputs for the classes. Use a combiner or a classifier.")
    return Boosted(combined, tuple(members), np.array(alf), columns)
