"""Stratified k-fold and leave-one-out cross-validation: the one fold loop, and ``prcrossval``."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np

from prpy.classify.errors import prior_weighted_error
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.bag_splits import in_labelled_bags
from prpy.core.bags import BagIndex, bags_to_keep_whole
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError
from prpy.core.inputs import any_dataset, check_classes, not_empty
from prpy.core.joining import vertcat
from prpy.core.mapping import Mapping, is_list_of_operands
from prpy.core.parameters import accepts, number, refuse
from prpy.core.random import Seed, random_source
from prpy.data.folds import stratified_folds
from prpy.data.groups import grouped, has_groups
from prpy.evaluate.contingency.confidence_intervals import ratio
from prpy.evaluate.cross_validation.density_preserving import density_preserving_folds
from prpy.evaluate.cross_validation.fit_and_score import (
    Classifiers,
    Measure,
    apply_measure,
    apply_unlabelled,
    fit,
    precompute_fixed_steps,
    tested_units,
    with_fixed_prior,
)
from prpy.evaluate.cross_validation.pairwise import without_test_prototypes
from prpy.evaluate.metrics.error_counts import count_errors
from prpy.evaluate.metrics.measure import Predictions
from prpy.evaluate.metrics.regression import testr
from prpy.evaluate.parallel import Workers, new_seeds, run_tasks
from prpy.evaluate.results import ErrorTable, as_list

R = TypeVar("R")
Variants = Callable[[Mapping], list[Mapping]]
DPS = "DPS"


@accepts("DPS", "dps", int)
def _check_nrep(value: Any, name: str) -> int | str:
    if not isinstance(value, str):
        return int(number(1, whole=True)(value, name))
    return DPS if value.upper() == DPS else refuse(name, "a whole number or 'DPS'", value)


Repetitions = Annotated[int | str, _check_nrep]


def _check_nfold(value: Any, name: str) -> int:
    if isinstance(value, Dataset):
        raise UsageError("the data comes before the classifier: write prcrossval(a, ldc, 10).")
    return int(number(2, whole=True)(value, name))


class Validation(NamedTuple):
    err: Any
    cerr: Any
    nlab_out: Any


@dataclass(frozen=True)
class CrossValidator:
    """Fixed folds with a seed for each, so that all that is compared on them is treated alike."""

    folds: np.ndarray  # for each repetition, each object's fold; -1 is never tested
    seeds: list[int]
    n_jobs: int | None = None

    @classmethod
    def of(
        cls, a: Dataset, nfold: int, nrep: int | str, rng: Seed | None, n_jobs: int | None = None
    ) -> "CrossValidator":
        """Stratified folds of whole groups and bags, or for ``nrep='DPS'`` density preserving."""
        bags = bags_to_keep_whole(a)
        count, noun = (len(a), "object") if bags is None else (len(bags), "bag")
        if count < 2:
            raise PrpyError(f"one labelled {noun} cannot be divided over folds. Give it more.")
        rng, n_folds = random_source(rng), min(nfold, count)
        if isinstance(nrep, str) and (has_groups(a) or bags is not None):
            whole = "groups" if bags is None else "bags"
            raise PrpyError(
                f"'DPS' would divide the {whole}. Give a number of repetitions instead."
            )
        if isinstance(nrep, str):
            folds = [density_preserving_folds(a, n_folds)]
        else:
            folds = [stratified_folds(a, n_folds, rng) for _ in range(nrep)]
        n_folds = int(np.max(folds)) + 1 if has_groups(a) else n_folds
        return cls(np.array(folds), new_seeds(rng, len(folds) * n_folds), n_jobs)

    def map_folds(
        self, a: Dataset, u: Mapping, evaluate: Callable[..., R], variants: Variants = lambda w: [w]
    ) -> list[list[R]]:
        """For each repetition and fold, ``evaluate(outputs)`` of ``u`` trained on the other folds.

        ``variants`` derives several mappings from the trained one, such as with other thresholds.
        ``evaluate`` then gets the outputs of each.
        """
        n_folds = len(self.seeds) // len(self.folds)
        a, u = without_test_prototypes(*precompute_fixed_steps(a, u))

        def fit_and_test(index: int) -> R:
            is_test = self.folds[index // n_folds] == index % n_folds
            test, w = a[np.flatnonzero(is_test)], fit(a[np.flatnonzero(~is_test)], u)
            return evaluate(*(apply_unlabelled(test, variant) for variant in variants(w)))

        results = run_tasks(fit_and_test, range(len(self.seeds)), self.seeds, self.n_jobs)
        return [results[start : start + n_folds] for start in range(0, len(results), n_folds)]

    def in_object_order(self, results: list[list[np.ndarray]]) -> np.ndarray:
        """Out-of-fold predictions from ``map_folds``, indexed by repetition and object."""
        positions = self.folds.argsort(kind="stable").argsort()
        return np.array([np.concatenate(p)[i] for p, i in zip(results, positions, strict=True)])

    def of_outputs(self, a: Dataset, u: Mapping) -> "CrossValidator":
        """With a fold for each row that ``u`` gives, which may be a bag."""
        if not gives_bag_rows(u):
            return self
        return replace(self, folds=self.folds[:, BagIndex.of(a).firsts])

    def validate(self, a: Dataset, u: Mapping, testfun: Mapping | None = None) -> Validation:
        """The outputs of ``prcrossval``, for labelled objects."""
        a, testfun = with_fixed_prior(a), testfun or default_measure(a, None)
        if testfun is None:
            check_classes(a)
            units, results = tested_units(a, u), self.map_folds(a, u, predicted_classes)
            predictions = self.of_outputs(a, u).in_object_order(results)
            repetitions = [_class_errors(units, predicted) for predicted in predictions]
        else:
            # One object says nothing of, say, an AUC; nor do a few groups, all of one class.
            count = len(bags_to_keep_whole(a) or a)
            if len(self.seeds) == len(self.folds) * count or has_groups(a):
                outputs = self.map_folds(a, u, materialised)
                errors = [apply_measure(vertcat(parts), testfun) for parts in outputs]
            else:
                fold_errors = self.map_folds(a, u, partial(apply_measure, testfun=testfun))
                errors = np.mean(fold_errors, axis=1).tolist()
            repetitions = [Validation(error, None, None) for error in errors]
        if len(repetitions) == 1:
            return repetitions[0]
        errors = [repetition.err for repetition in repetitions]
        return Validation(float(np.mean(errors)), float(np.std(errors, ddof=1)), None)


def materialised(d: Dataset) -> Dataset:
    """The outputs computed in full. Lazy ones would keep each fold's classifier in memory."""
    return d.replace(values=copy.copy(d.values))


def predicted_classes(d: Dataset) -> np.ndarray:
    """Each object's predicted class number; 0 if it is rejected."""
    if not len(d.featlab):
        raise PrpyError(
            "the mapping's outputs have no class names, so there are no errors to count. "
            "End it with a classifier, as in pcam(2) * ldc."
        )
    return Predictions.of(d, None).predicted


def _class_errors(a: Dataset, predicted: np.ndarray) -> Validation:
    n_errors = count_errors(a, predicted).c
    sizes = np.bincount(a.nlab, minlength=len(a.lablist) + 1)[1:]
    error = prior_weighted_error(a.labelling.prior, n_errors, sizes, a.lablist)
    return Validation(error, ratio(n_errors, sizes), predicted)


def _is_labelled(a: Dataset) -> np.ndarray:
    labelled = ~np.isnan(a.targets).any(axis=1) if a.labtype == "targets" else a.nlab > 0
    return in_labelled_bags(a, labelled)


def drop_unlabelled(a: Dataset) -> Dataset:
    """The objects that have a class or a target, with the other instances of their bags."""
    if a.labtype != "targets":
        check_classes(a)
    return a if (labelled := _is_labelled(a)).all() else a[labelled]


def default_measure(a: Dataset, for_classes: R) -> Mapping | R:
    """``testr`` for data with targets, and else ``for_classes``."""
    return testr if a.labtype == "targets" else for_classes


def _in_all_rows(a: Dataset, values: np.ndarray, fill_value: int, u: Any = None) -> np.ndarray:
    """Values for the labelled objects, back in the rows that ``u`` gives for ``a``."""
    labelled = _is_labelled(a)[BagIndex.of(a).firsts if gives_bag_rows(u) else slice(None)]
    if values.shape[-1] == len(labelled):
        return values
    padded = np.full((*values.shape[:-1], len(labelled)), fill_value)
    padded[..., labelled] = values
    return padded


@fixed(
    takes="anything",
    takes_lists=True,
    role="measure",
    index_outputs=lambda classf=None, **_: ("result",) if classf is None else (),
    row_outputs=("result", "cerr"),
)
def prcrossval(
    a: Any,
    classf: Classifiers | None = None,
    nfold: Annotated[int, _check_nfold] | None = None,
    nrep: Repetitions = 1,
    testfun: Measure | None = None,
    *,
    groups: Any = None,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Any:
    """The error of an untrained classifier, by stratified k-fold cross-validation.

    Each fold is classified after training on the others, with the priors of the whole set, and
    everything trainable in a chain is trained anew each time. No step sees the labels of the
    fold. The error is ``sum(prior * class error)``. Rejected objects count as errors; unlabelled
    ones are left out. Bags stay whole, and a classifier of bags is judged by the bags. For a
    classifier of dissimilarities, such as ``knndc``, the columns of the fold are left out too.

    Parameters
    ----------
    a : Dataset, or a list of them
    classf : untrained classifier, or a list of them
        All get the same folds. Without one the folds themselves are returned: a number from 0
        for each object, or -1 if it is unlabelled, and a list of those if there are repetitions.
    nfold : int, optional
        By default, and at most, one fold to each object, bag or group: leave-one-out.
    nrep : int or 'DPS'
        Repetitions with new folds. 'DPS' is one split by density preserving sampling, which is
        deterministic and needs a power of 2 for ``nfold``.
    testfun : mapping, optional
        Another measure, such as ``testc('soft')``, which is averaged over the folds. With
        leave-one-out or groups it is taken once, of all outputs together. For data with targets
        the default is ``testr``.
    groups : the name of a labelling of ``a``, or a value for each object, optional
        Each group, such as a dish or a patient, stays within one fold, also in any tuning inside
        the classifier. By default those of ``setgroups``. Each class needs two groups or more.
    rng : int or Generator, optional
        Decides the folds and whatever is random in the classifier.
    n_jobs : int, optional
        Workers, as in joblib; they do not change the result. By default long folds use threads.

    Returns
    -------
    err : float
        For a list, a list that prints as a table; for two, it has a list to each dataset.
    cerr : ndarray or float
        With ``full_output``: the error in each class, or the standard deviation of ``err`` over
        the repetitions if there are more.
    nlab_out : ndarray
        With ``full_output``: the class number that each object or bag was given. It is None with
        repetitions or a ``testfun``.

    See Also
    --------
    loso, setgroups, cleval, testc

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 11.2.4.
    Budka and Gabrys, Density preserving sampling, IEEE TNNLS, preprint of 2012.

    Examples
    --------
    >>> a = prdataset([0, 1, 5, 6, 9], ["a", "a", "b", "b", "c"])
    >>> prcrossval(a, knnc(1), full_output=True)
    Validation(err=0.2, cerr=array([0., 0., 1.]), nlab_out=array([1, 1, 2, 2, 2]))

    MATLAB's ``[e, s] = prcrossval(...)`` must unpack all three outputs:

    >>> e, s, _ = prcrossval(gendatclust(500), pcam(2) * qdc, 10, 3, full_output=True)
    >>> s < e < 0.1
    True
    """
    (seed,) = new_seeds(rng, 1)

    def validations(data: Any) -> list[Any]:
        whole = grouped(not_empty(any_dataset(data)), groups)
        b = drop_unlabelled(whole) if classf is not None or whole.nlab.any() else whole
        cv = CrossValidator.of(b, nfold or len(b), nrep, seed, n_jobs)
        if classf is None:
            folds = _in_all_rows(whole, cv.folds, -1)
            return [folds[0] if len(folds) == 1 else list(folds)]
        results = [cv.validate(b, u, testfun) for u in classifiers]
        return [
            v if v.nlab_out is None else v._replace(nlab_out=_in_all_rows(whole, v.nlab_out, 0, u))
            for v, u in zip(results, classifiers, strict=True)
        ]

    classifiers = as_list(classf)
    if not is_list_of_operands(a) and not isinstance(classf, list):
        return validations(a)[0]
    sets = list(a) if is_list_of_operands(a) else [a]
    rows = [validations(one) for one in sets]
    if classf is None:
        return [row[0] for row in rows]
    tables = [[[result[field] for result in row] for row in rows] for field in range(3)]
    is_nested = is_list_of_operands(a) and isinstance(classf, list)
    err, cerr, nlab_out = tables if is_nested else ([*chain(*table)] for table in tables)
    std = None if nrep in (1, DPS) else cerr
    names = [getattr(one, "name", "") for one in sets]
    return Validation(ErrorTable(err, classifiers, names, std), cerr, nlab_out)
