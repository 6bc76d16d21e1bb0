"""Bagging, and ensembles of weak classifiers on small samples."""

from typing import Annotated, Any

import numpy as np

from prpy.classify.fisher import fisherc
from prpy.classify.lda_qda import qdc, udc
from prpy.classify.nearest_mean import nmc
from prpy.classify.training import rounds
from prpy.combine.members import Rule, combined_by, seeded, with_attributes
from prpy.combine.weighted_voting import error_of, log_odds_weights, wvotec
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.bag_splits import in_labelled_bags, split_units, take_units
from prpy.core.bags import BagIndex
from prpy.core.composites import stacked
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.inputs import Features, check_classes
from prpy.core.mapping import Mapping, trained_on
from prpy.core.mapping_checks import Untrained
from prpy.core.parameters import Count, accepts, number, refuse
from prpy.core.random import Seed
from prpy.core.routine import Step
from prpy.data.sampling import Sizes, draw_rows


def _labelled_units(a: Dataset, classf: Mapping) -> tuple[Dataset, BagIndex | None, Dataset]:
    """The labelled data, its bags if the classifier takes those, and what to draw from."""
    check_classes(a)
    per_bag = gives_bag_rows(classf)
    a = a[in_labelled_bags(a, a.nlab > 0) if per_bag else a.nlab > 0]
    bags = BagIndex.of(a) if per_bag else None
    return a, bags, split_units(a, bags)


@accepts(Mapping, int)
def _untrained_or_number(value: Any, name: str) -> Mapping:
    if isinstance(value, int | float | np.number):
        return (nmc, fisherc, udc, qdc)[number(0, 3, whole=True)(value, name)]
    if not isinstance(value, Mapping) or value.kind != "untrained":
        refuse(name, "an untrained classifier, or a number from 0 to 3", value)
    return value


@trainable(name="Bagging", role="classifier")
def baggingc(
    a: Dataset,
    classf: Untrained = nmc,
    n: Count = 100,
    rule: Rule | None = None,
    t: Features | None = None,
    *,
    rng: Seed | None = None,
) -> Mapping:
    """Bagging (bootstrap aggregation): one classifier, trained on many stratified samples.

    Parameters
    ----------
    classf : untrained classifier
    n : int
        The number of bootstrap samples.
    rule : combiner or untrained classifier, optional
        Without one the classifiers are stacked, so that a rule can follow, as in
        ``baggingc * votec``; ``labeld`` and ``testc`` then act as if ``maxc`` did. ``wvotec``
        weighs each classifier by its error on its own sample.
    t : Dataset, optional
        The training set of the rule; by default ``a``.
    rng : int or Generator, optional
        It also seeds ``classf``.

    See Also
    --------
    rsscc, adaboostc, randomforestc : Random features; reweighted objects; bagged trees.

    References
    ----------
    Breiman, Bagging predictors, Technical Report 421, UC Berkeley, 1994.

    Examples
    --------
    >>> a = gendatb(rng=1)
    >>> baggingc(a, treec, 25).shape, baggingc(a, treec, 25, votec).shape
    ((2, 50), (2, 2))
    """
    (a, bags, units), members, errors = _labelled_units(a, classf), [], []
    needs_weights = isinstance(rule, Step) and rule.routine is wvotec and not rule.parameters
    with seeded(rng) as source:
        for _ in rounds(n):
            sample = take_units(a, bags, draw_rows(units, None, source))
            members.append(trained_on(sample, classf))
            if needs_weights:
                errors.append(error_of(sample * members[-1]))
        if needs_weights:
            return wvotec(stacked(members), log_odds_weights(np.array(errors)))
        if rule is None:
            return stacked(members)
        return combined_by(rule, members, a if t is None else t)


@trainable(name="Weak", outputs=("v",), role="classifier")
def weakc(
    a: Dataset,
    alf: Sizes | None = None,
    n: Count = 1,
    classf: Annotated[Mapping, _untrained_or_number] = nmc,
    stack: bool = False,
    *,
    rng: Seed | None = None,
) -> Mapping:
    """Weak learner: of ``n`` classifiers that are trained on a few objects, the best on all.

    Parameters
    ----------
    alf : number, or one to each class
        Objects per class, at most as many as the smallest class has, or a fraction below 1.
        By default one.
    n : int
        The number of classifiers to choose from.
    classf : untrained classifier
        Or 0, 1, 2, 3 for ``nmc``, ``fisherc``, ``udc``, ``qdc``.
    stack : bool
        True gives all the classifiers, stacked.
    rng : int or Generator, optional
        It also seeds ``classf``.

    Returns
    -------
    Mapping
        With all the classifiers, ``v``.

    See Also
    --------
    adaboostc, stumpc

    Examples
    --------
    >>> a = gendatb(rng=1)
    >>> w = weakc(a, 1, 20)
    >>> a * w * testc == min(a * list(w.v) * testc)
    True
    """
    (a, bags, units), alf = _labelled_units(a, classf), np.ones(1) if alf is None else alf
    if not alf.any():
        refuse("alf", "more than 0", 0)
    crisp = units.relabelled(units.labelling.as_kind("crisp"))
    if len(alf) == 1 and alf[0] >= 1:
        sizes = crisp.labelling.sizes
        alf = min(alf[0], sizes[sizes > 0].min()) * (sizes > 0)
    with seeded(rng) as source:
        samples = (take_units(a, bags, draw_rows(crisp, alf, source)) for _ in rounds(n))
        members = [trained_on(sample, classf) for sample in samples]
    if stack:
        return with_attributes(stacked(members), v=tuple(members))
    best = members[0] if n == 1 else min(members, key=lambda w: error_of(a * w))
    return with_attributes(best, v=tuple(members))
