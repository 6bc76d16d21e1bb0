"""Cross-validation and learning curves in which rows and columns are selected together."""

from typing import Annotated, Any

import numpy as np

from prpy.classify.training import with_features_of
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.inputs import AnyData, features
from prpy.core.joining import horzcat
from prpy.core.mapping import Mapping, is_list_of_operands
from prpy.core.parameters import Count, Counts, number, positive, refuse
from prpy.core.random import Seed
from prpy.data.groups import grouped
from prpy.data.prototypes import square, with_prototype_labels
from prpy.data.sampling import rounded_up
from prpy.evaluate.cross_validation.fit_and_score import Classifiers, Measure
from prpy.evaluate.cross_validation.kfold import drop_unlabelled, prcrossval
from prpy.evaluate.cross_validation.pairwise import (
    TrainingPrototypes,
    joined_matrices,
    with_own_columns,
)
from prpy.evaluate.learning_curves import learning_curve
from prpy.evaluate.parallel import Workers
from prpy.evaluate.results import Curve


def _for_folds(data: Any) -> Dataset:
    d = features(data)
    count, rest = divmod(d.shape[1], len(d))
    d = d if rest or count < 2 else d.replace(featsets=(len(d),) * count)
    parts = [with_prototype_labels(square(part)) for part in joined_matrices(d)]
    return with_own_columns(horzcat(parts) if len(parts) > 1 else parts[0])[0]


@fixed(takes="anything", takes_lists=True, role="measure", row_outputs=("cerr",))
def crossvald(
    d: Any,
    classf: Classifiers,
    nfold: Annotated[int, number(2, whole=True)] | None = None,
    k: Count | None = None,
    nrep: Count = 1,
    *,
    testfun: Measure | None = None,
    groups: Any = None,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Any:
    """Cross-validation on a square dissimilarity matrix, with any classifier or chain.

    It is ``prcrossval``, in which each fold keeps only the columns of its training objects. So no
    test object is a prototype, also for a classifier that takes the columns as features.

    Parameters
    ----------
    d : Dataset, or a list of them
        Several square matrices on the same objects may stand side by side, for ``parallel``.
    classf : untrained classifier, or a list of them
    nfold : int, default leave-one-out
    k : int, default all
        The number of prototypes, which are drawn from each training set.
    nrep : int
        Repetitions with new folds.
    testfun, groups, rng, n_jobs
        As for ``prcrossval``.

    Returns
    -------
    float
        The error. With ``full_output``, also ``cerr`` and ``nlab_out`` as from ``prcrossval``.

    See Also
    --------
    prcrossval, clevald, genddat

    Examples
    --------
    >>> d = eudistm(iris())
    >>> round(crossvald(d, knndc(1)), 3), crossvald(d, ldc, 10, 8) < 0.1
    (0.04, True)
    """

    def on_prototypes(u: Mapping) -> Mapping:
        return Sequential([TrainingPrototypes(k), u]).named(u.name)

    sets = list(map(_for_folds, d)) if is_list_of_operands(d) else _for_folds(d)
    chains = list(map(on_prototypes, classf)) if isinstance(classf, list) else on_prototypes(classf)
    options = {"groups": groups, "rng": rng, "n_jobs": n_jobs}
    return prcrossval.function(sets, chains, nfold, nrep, testfun, **options)


def _check_repsize(value: Any, name: str) -> float:
    if (size := positive(value, name)) > 1 and size % 1:
        refuse(name, "a whole number, or a fraction below 1", value)
    return size


@fixed(role="measure")
def clevald(
    d: Dataset,
    classf: Classifiers,
    trainsizes: Counts | None = None,
    repsize: Annotated[float, _check_repsize] | None = None,
    nreps: Count = 1,
    t: AnyData | None = None,
    testfun: Measure | None = None,
    *,
    groups: Any = None,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Curve:
    """Learning curves on a square dissimilarity matrix, with any classifier or chain.

    It is ``cleval``, in which each training set keeps only the columns of its own objects. No
    prototype is ever tested.

    Parameters
    ----------
    classf, trainsizes
        As for ``cleval``: the sizes are per class if priors were set, and else in all.
    repsize : number, default the whole training set
        The number of prototypes, counted as ``trainsizes``, or their fraction below 1 of the
        training set. If it exceeds the training set, further objects are drawn as prototypes.
    t : Dataset, optional
        The dissimilarities of a test set to all objects of ``d``.
    nreps, testfun, groups, rng, n_jobs
        As for ``cleval``.

    Returns
    -------
    Curve
        For ``plote``.

    See Also
    --------
    cleval, crossvald, nnerror1

    Examples
    --------
    >>> e = clevald(setprior(eudistm(iris()), 0), [knndc(1), fisherc], [3, 20], 2, 5)
    >>> e.names, e.error.shape
    (['1-NND', 'Fisher'], (2, 2))
    """
    d = with_prototype_labels(square(grouped(d, groups)))
    rows = drop_unlabelled(d[:, :1].with_ident(np.arange(len(d)), "ident")).ident
    t = None if t is None else with_features_of(d, t)[:, rows]

    def n_prototypes(size: int) -> int:
        if repsize is None:
            return size
        return int(rounded_up(repsize * size) if repsize < 1 else repsize)

    d = d[rows, rows]
    curve = learning_curve(d, classf, trainsizes, nreps, t, testfun, rng, n_jobs, n_prototypes)
    if d.name and repsize is not None:
        amount = f"{repsize:.0%} of the training set" if repsize < 1 else f"{repsize:g}"
        per_class = " per class" if repsize >= 1 and curve.xlabel.endswith("class") else ""
        curve.title += f", prototypes: {amount}{per_class}"
    return curve
