"""Learning curves and feature curves: the error against the number of objects or features."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, get_args

import numpy as np

from prpy.classify.training import with_features_of
from prpy.core.bag_splits import split_units, take_units
from prpy.core.bags import bags_to_keep_whole
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.inputs import AnyData, check_classes, not_empty
from prpy.core.mapping import Mapping
from prpy.core.parameters import Count, Counts, accepts
from prpy.core.random import Seed, drawing_from, random_source
from prpy.data.groups import grouped, has_groups
from prpy.data.sampling import Sizes, gendat
from prpy.evaluate.cross_validation.fit_and_score import (
    Classifiers,
    Measure,
    apply_measure,
    apply_unlabelled,
    fit,
    holds_images,
    precompute_fixed_steps,
    with_fixed_prior,
)
from prpy.evaluate.cross_validation.kfold import default_measure, drop_unlabelled
from prpy.evaluate.cross_validation.pairwise import without_test_prototypes
from prpy.evaluate.metrics.classification import testc
from prpy.evaluate.metrics.error_counts import testd
from prpy.evaluate.parallel import Workers, new_seeds, run_tasks
from prpy.evaluate.results import Curve, as_list, names_of

_TRAINSIZES = np.array([2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100])
_GROUPED_TRAIN_FRACTION = 0.7  # with groups, training sets are drawn from so much of the data
_MAX_LINEAR_RANGE = 20  # with a larger ratio of its ends, the horizontal axis is logarithmic

# The training set and the test set, from the data, the test set if one was given, a repetition's
# seed and a point on the horizontal axis.
Splitter = Callable[[Dataset, Any, int, int], tuple[Dataset, Dataset]]


def _precompute_both(
    a: Dataset, t: Dataset | None, u: Mapping
) -> tuple[Dataset, Dataset | None, Mapping]:
    # Both must have taken the same steps.
    if t is not None and not (holds_images(a) and holds_images(t)):
        return a, t, u
    data, rest = precompute_fixed_steps(a, u)
    return data, None if t is None else precompute_fixed_steps(t, u)[0], rest


def _error_curve(
    a: Dataset,
    t: Dataset | None,
    split: Splitter,
    xvalues: np.ndarray,
    classf: Any,
    repetitions: list[int],
    testfun: Mapping,
    rng: np.random.Generator,
    n_jobs: int | None,
    *,
    apparent: bool = True,
    precompute: bool = True,
    splits_columns: bool = False,
    **captions: Any,
) -> Curve:
    """The mean errors of the classifiers at each of the ``xvalues``; ``repetitions`` are seeds."""
    classifiers, nreps = as_list(classf), len(repetitions)
    points = [(seed, x) for seed in repetitions for x in xvalues.tolist()]
    seeds = new_seeds(rng, len(points))

    def task(u: Mapping, data: Dataset, given: Dataset | None, point: tuple[int, int]) -> Any:
        """The test error and the apparent one, or the reason why ``u`` cannot be trained."""
        train, test = split(data, given, *point)
        try:
            w = fit(train, u)
        except UsageError:
            raise
        except PrpyError as failure:
            return failure
        error = apply_measure(apply_unlabelled(test, w), testfun)
        return error, apply_measure(train * w, testfun) if apparent else np.nan

    all_errors = np.full((len(classifiers), len(points), 2), np.nan)
    for u, errors in zip(classifiers, all_errors, strict=True):
        data, test, rest = _precompute_both(a, t, u) if precompute else (a, t, u)
        data, rest = (data, rest) if splits_columns else without_test_prototypes(data, rest)
        results = run_tasks(partial(task, rest, data, test), points, seeds, n_jobs)
        failed = np.array([isinstance(result, PrpyError) for result in results])
        if failed.reshape(nreps, -1).any(axis=0).all():
            raise results[np.flatnonzero(failed)[-1]]
        errors[~failed] = [result for result in results if not isinstance(result, PrpyError)]
    runs = all_errors.reshape(len(classifiers), nreps, -1, 2)
    mean, std = runs.mean(axis=1), runs.std(axis=1) / max(nreps - 1, 1) ** 0.5
    return Curve(
        mean[..., 0],
        xvalues,
        std[..., 0],
        apperror=mean[..., 1] if apparent else None,
        appstd=std[..., 1] if apparent else None,
        names=names_of(classifiers),
        ylabel=f"Averaged error ({nreps} experiments)" if nreps > 1 else "Error",
        plot="semilogx" if xvalues.max() > _MAX_LINEAR_RANGE * xvalues.min() else "plot",
        n=nreps,
        **captions,
    )


def _title(text: str, a: Dataset) -> str:
    return f"{text} {a.name}" if a.name else ""


def _class_members(a: Dataset) -> list[np.ndarray]:
    return [rows for rows in a.labelling.members()[1:] if len(rows)]


def _feasible_sizes(trainsizes: np.ndarray | None, strata: list[np.ndarray]) -> np.ndarray:
    sizes, smallest = _TRAINSIZES if trainsizes is None else trainsizes, min(map(len, strata))
    if sizes.min() >= smallest:
        raise PrpyError(
            f"trainsizes must be below the {counted(smallest, 'object')} of "
            f"{'the smallest class' if len(strata) > 1 else 'the data'}, but start at "
            f"{sizes.min()}. Ask for smaller training sets."
        )
    return sizes[sizes < smallest]


@fixed(takes="dataset", role="measure")
def cleval(
    a: Dataset,
    classf: Classifiers,
    trainsizes: Counts | None = None,
    nreps: Count = 1,
    t: AnyData | None = None,
    testfun: Measure | None = None,
    *,
    groups: Any = None,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Curve:
    """Learning curves: the error against the size of a random training set.

    In each repetition the larger training sets contain the smaller ones, and all classifiers get
    the same. The error is NaN at a size at which a classifier cannot be trained.

    Parameters
    ----------
    classf : untrained classifier, or a list of them
    trainsizes : whole numbers, default 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100
        Objects per class if ``a`` has crisp labels and priors were set, and else in all. Sizes
        that would use up a class, or the set, are dropped. Of a set from ``genmil`` whole bags
        are drawn and counted.
    nreps : int
    t : Dataset, optional
        The test set; by default the objects that were not drawn.
    testfun : mapping, optional
        The measure: by default ``testc`` for sizes per class, ``testr`` for targets, and else
        ``testd``.
    groups, rng, n_jobs
        As for ``prcrossval``. With groups and without ``t``, each repetition keeps whole groups
        with some 30% of the objects for testing, and draws from the others.

    Returns
    -------
    Curve
        The mean ``error`` with its standard error ``std``, and ``apperror`` and ``appstd`` on the
        training sets, for ``plote``.

    See Also
    --------
    clevalb, clevalf, plote

    References
    ----------
    scikit-learn 1.2 user guide, 3.4.2, Learning curve.

    Examples
    --------
    >>> e = cleval(setprior(gendatclust([30] * 10), 0), [nmc, qdc], [3, 20], 5)
    >>> e.names, e.error.shape, e.xlabel
    (['NearestMean', 'Bayes-Normal-2'], (2, 2), 'Training set size per class')
    """
    a = drop_unlabelled(grouped(not_empty(a), groups))
    return learning_curve(a, classf, trainsizes, nreps, t, testfun, rng, n_jobs)


def learning_curve(
    a: Dataset,
    classf: Any,
    trainsizes: np.ndarray | None,
    nreps: int,
    t: Dataset | None,
    testfun: Mapping | None,
    rng: Seed | None,
    n_jobs: int | None,
    n_prototypes: Callable[[int], int] | None = None,
) -> Curve:
    """``cleval`` for labelled objects.

    With ``n_prototypes(size)``, ``a`` is square, and so many of the first drawn keep their columns.
    """
    rng = random_source(rng)
    by_class = a.labtype == "crisp" and a.labelling.prior is not None
    units, seeds = split_units(a, bags := bags_to_keep_whole(a)), new_seeds(rng, nreps)
    strata = _class_members(units) if by_class else [np.arange(len(units))]
    pools, test_rows = dict.fromkeys(seeds, strata), {}
    for seed in seeds if has_groups(a) and t is None else ():
        rows = gendat(a, _GROUPED_TRAIN_FRACTION, rng=seed, full_output=True).test_rows
        test_rows[seed] = rows if bags is None else np.unique(bags.numbers[rows])
        pools[seed] = [np.setdiff1d(rows, test_rows[seed]) for rows in strata]
    sizes = _feasible_sizes(trainsizes, min(pools.values(), key=lambda pool: min(map(len, pool))))
    smallest = min(len(rows) for pool in pools.values() for rows in pool)
    if n_prototypes and n_prototypes(1) > smallest - (t is None):
        whole = "the smallest class" if by_class else "the data"
        raise PrpyError(f"repsize uses up the {counted(smallest, 'object')} of {whole}. Lower it.")

    def split(a: Dataset, t: Dataset | None, seed: int, size: int) -> tuple[Dataset, Dataset]:
        shuffled = list(map(np.random.default_rng(seed).permutation, pools[seed]))
        counts = size, n_prototypes(size) if n_prototypes else 0
        train_rows, prototypes = (np.concatenate([one[:n] for one in shuffled]) for n in counts)
        rest = test_rows.get(seed, np.delete(np.arange(len(units)), np.r_[train_rows, prototypes]))
        train, test = take_units(a, bags, train_rows), take_units(a, bags, rest) if t is None else t
        if not n_prototypes:
            return train, test
        columns = prototypes if bags is None else bags.rows_of(prototypes)
        return train[:, columns], test[:, columns]

    testfun = testfun or default_measure(a, testc if by_class else testd)
    return _error_curve(
        *(a, t, split, sizes, classf, seeds, testfun, rng, n_jobs),
        splits_columns=n_prototypes is not None,
        xlabel="Training set size per class" if by_class else "Training set size",
        title=_title("Learning curve on", a),
    )


@fixed(takes="dataset", role="measure")
def clevalb(
    a: Dataset,
    classf: Classifiers,
    trainsizes: Counts | None = None,
    nreps: Count = 1,
    *,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Curve:
    """Bootstrapped learning curves: as ``cleval``, but objects are drawn with replacement.

    The error is ``testc`` on all of ``a``, the drawn objects included, so it is optimistic.
    ``classf``, ``nreps``, ``rng`` and ``n_jobs`` are as for ``cleval``; so are the ``trainsizes``,
    but always per class.

    See Also
    --------
    cleval, plote

    Examples
    --------
    >>> clevalb(gendatclust([8] * 10), nmc).xvalues
    array([2, 3, 5, 7])
    """
    if has_groups(a):
        raise PrpyError(
            "it tests on the training objects too, so groups cannot be kept apart. "
            "Use cleval, or drop the groups with setgroups(a, None)."
        )
    check_classes(not_empty(a))
    a, rng = drop_unlabelled(a), random_source(rng)
    strata = _class_members(split_units(a, bags := bags_to_keep_whole(a)))
    sizes = _feasible_sizes(trainsizes, strata)

    def split(a: Dataset, _: None, seed: int, size: int) -> tuple[Dataset, Dataset]:
        draw = np.random.default_rng(seed).choice
        drawn = np.concatenate([draw(rows, sizes.max())[:size] for rows in strata])
        return take_units(a, bags, drawn), a

    return _error_curve(
        *(a, None, split, sizes, classf, new_seeds(rng, nreps), testc, rng, n_jobs),
        apparent=False,
        xlabel="Training set size",
        title=_title("Bootstrapped learning curve on", a),
    )


@accepts("bootstrap", np.ndarray, Mapping)
def _check_trainsize(value: Any, name: str) -> Any:
    if isinstance(value, Mapping) or (isinstance(value, str) and value == "bootstrap"):
        return value
    return get_args(Sizes)[1](value, name)


def _train_test_split(a: Dataset, trainsize: Any) -> tuple[Dataset, Dataset]:
    if isinstance(trainsize, str):  # the bootstrap
        return gendat(a)
    if not isinstance(trainsize, Mapping):
        return gendat(a, 0.5 if trainsize is None else trainsize)
    pair = a * copy.deepcopy(trainsize)  # with its own copy of any generator
    if not isinstance(pair, tuple):
        raise UsageError(
            f"a mapping for trainsize must give a training set and a test set, as gendat(0.5) "
            f"does, but gave {described(pair)}."
        )
    return pair[0], pair[1]


@fixed(takes="dataset", role="measure")
def clevalf(
    a: Dataset,
    classf: Classifiers,
    featsizes: Counts | None = None,
    trainsize: Annotated[Any, _check_trainsize] | None = None,
    nreps: Count = 1,
    t: AnyData | None = None,
    testfun: Measure | None = None,
    *,
    groups: Any = None,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Curve:
    """Feature curves: the error against the number of leading features that is used.

    Each repetition draws one training set, for all sizes and all classifiers, with the priors of
    ``a``. The result is a Curve as from ``cleval``, with NaN where a classifier cannot be trained.

    Parameters
    ----------
    classf : untrained classifier, or a list of them
    featsizes : whole numbers, default 1..K
        Those beyond the K features of ``a`` are dropped.
    trainsize : as ``n`` in ``gendat``, 'bootstrap', or a mapping such as ``gendat(0.8)``
        By default half of each class, or with ``t`` all of ``a``.
    nreps : int
    t : Dataset, optional
        The test set; by default the objects that were not drawn.
    testfun : mapping, default ``testc('crisp')``, or ``testr`` for targets
    groups, rng, n_jobs
        As for ``prcrossval``.

    See Also
    --------
    cleval, featself, plote

    Examples
    --------
    >>> e = clevalf(gendatclust(500), qdc, nreps=3)
    >>> e.xvalues, bool(e.error[0, 1] < e.error[0, 0])
    (array([1, 2]), True)
    """
    a, width = with_fixed_prior(drop_unlabelled(grouped(not_empty(a), groups))), a.shape[1]
    sizes = np.arange(1, width + 1) if featsizes is None else featsizes[featsizes <= width]
    if not len(sizes):
        raise PrpyError(f"the data has only {counted(width, 'feature')}. Lower featsizes.")
    a, t_given = a.loaded(), None if t is None else with_features_of(a, t.loaded())

    def split(a: Dataset, t_given: Dataset | None, seed: int, size: int) -> tuple[Dataset, Dataset]:
        if trainsize is None and t_given is not None:
            return a[:, :size], t_given[:, :size]
        with drawing_from(seed):
            train, rest = _train_test_split(a, trainsize)
        if t_given is None and not len(rest):
            raise PrpyError("no objects are left for testing. Lower trainsize, or pass a set t.")
        return train[:, :size], (rest if t_given is None else t_given)[:, :size]

    rng, testfun = random_source(rng), testfun or default_measure(a, testc("crisp"))
    return _error_curve(
        *(a, t_given, split, sizes, classf, new_seeds(rng, nreps), testfun, rng, n_jobs),
        precompute=False,
        xlabel="Feature size",
        title=_title("Feature curve for", a),
    )
