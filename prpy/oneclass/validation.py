"""Cross-validation without shuffling, and choosing a model's complexity from targets alone."""

import copy
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core.arrays import as_vector, frozen
from prpy.core.bag_splits import split_units
from prpy.core.bags import bags_to_keep_whole
from prpy.core.dataset import GROUPS, Dataset
from prpy.core.decorators import checked, trainable, with_indices
from prpy.core.errors import PrpyError, counted
from prpy.core.groupby import members_of
from prpy.core.inputs import AnyData, in_classes
from prpy.core.mapping import Mapping, trained_on
from prpy.core.namespace import public_names
from prpy.core.parameters import accepts, number, refuse
from prpy.core.routine import Routine
from prpy.core.stored import stored
from prpy.data.groups import group_numbers, has_groups
from prpy.evaluate.cross_validation.fit_and_score import with_fixed_prior
from prpy.oneclass.description import Fracrej
from prpy.oneclass.errors import error_pair
from prpy.oneclass.gaussian import gauss_dd
from prpy.oneclass.sets import TARGET, is_of_class, training_set

_STANDARD_DEVIATIONS = 2
_fold_count = number(2, whole=True)


@stored("folds", "folds count current", shapes="folds[m] count[] current[]")
@dataclass(frozen=True, eq=False)
class Folds:
    """Each object's fold, from 0, or -1 if it is never tested; and the fold last tested."""

    folds: np.ndarray
    count: int
    current: int


class Fold(NamedTuple):
    y: Dataset
    z: Dataset
    i: Folds
    itr: np.ndarray
    itst: np.ndarray


def consecutive_folds(a: Dataset, count: int) -> np.ndarray:
    """Each class, in its order, cut into runs of objects or groups; the last are the longer."""
    if (bags := bags_to_keep_whole(a)) is not None:
        return frozen(consecutive_folds(split_units(a, bags), count)[bags.numbers])
    units = group_numbers(a.labellings[GROUPS]) if has_groups(a) else np.arange(len(a))
    nlab = a.nlab if a.nlab.any() else in_classes(a).nlab
    classes = np.zeros(units.max(initial=-1) + 1, np.int64)
    np.maximum.at(classes, units, nlab)
    by_class = members_of(classes, classes.max(initial=0) + 1)[1:]
    if (most := max(map(len, by_class), default=0)) < count:
        raise PrpyError(
            f"the largest class has {counted(most, 'group' if has_groups(a) else 'object')}, so "
            f"some of the {count} folds would be empty. Use fewer folds."
        )
    folds = np.full(len(classes), -1)
    for members in by_class:
        sizes = (len(members) + np.arange(count)) // count
        folds[members] = np.repeat(np.arange(count), sizes)
    return frozen(folds[units])


@accepts(int, Folds)
def _check_folds(value: Any, name: str) -> Any:
    return value if isinstance(value, Folds) else _fold_count(value, name)


FoldState = Annotated[Any, _check_folds]


@checked
@with_indices(outputs=("itr", "itst"))
def dd_crossval(x: AnyData, i: FoldState) -> Fold:
    """The next training and test set of a stratified cross-validation, without shuffling.

    Each class is cut into runs of consecutive objects. Both sets get the priors of the whole.
    Unlabelled objects are never tested, and bags and groups from ``setgroups`` stay whole.

    Parameters
    ----------
    x : Dataset
    i : int, or the third output of the previous call
        At first, the number of folds.

    Returns
    -------
    y : Dataset
        The training set.
    z, i, itr, itst
        With ``full_output``: the test set, what the next call needs, and the indices in ``x`` of
        the two sets.

    See Also
    --------
    prcrossval, consistent_occ, dd_error

    Examples
    --------
    >>> a, i = oc_set(iris(), 2), 3
    >>> for _ in range(3):
    ...     y, z, i, *_ = dd_crossval(a, i, full_output=True)
    ...     print(len(y), len(z), int(istarget(z).sum()))
    101 49 16
    100 50 17
    99 51 17
    """
    return next_fold(x, i if isinstance(i, Folds) else Folds(consecutive_folds(x, i), i, -1))


def next_fold(x: Dataset, i: Folds) -> Fold:
    """The two sets for the fold after the current one."""
    if len(i.folds) != len(x):
        raise PrpyError(f"i is for {len(i.folds)} objects, but got {len(x)}. Pass the same set.")
    if i.current + 1 >= i.count:
        raise PrpyError(f"all {i.count} folds have been used. Start again with i = {i.count}.")
    i = replace(i, current=i.current + 1)
    if x.nlab.any():
        x = with_fixed_prior(x)
    itr, itst = np.flatnonzero(i.folds != i.current), np.flatnonzero(i.folds == i.current)
    y, z = (
        x[rows].replace(name=f"{x.name} (Xval {part})".lstrip())
        for rows, part in [(itr, "trn"), (itst, "tst")]
    )
    return Fold(y, z, i, itr, itst)


@accepts(str, Routine)
def _check_description(value: Any, name: str) -> Routine:
    routine = public_names().get(value) if isinstance(value, str) else value
    if not isinstance(routine, Routine) or routine.traits.role != "outlier_detector":
        refuse(name, "a data description such as parzen_dd, or its name", value)
    return routine


@accepts(np.ndarray)
def _check_range(value: Any, name: str) -> list[Any]:
    values = value if isinstance(value, list) else as_vector(value, name).tolist()
    if len(values) < 2:
        refuse(name, "two or more values, from simple to complex", value)
    return list(values)


@accepts(int, np.ndarray)
def _check_folds_and_margin(value: Any, name: str) -> tuple[int, float]:
    count, *margin = np.ravel(value).tolist()
    if len(margin) > 1:
        refuse(name, "a number of folds, or that and a number of standard deviations", value)
    return int(_fold_count(count, name)), number(0)((margin or [_STANDARD_DEVIATIONS])[0], name)


def _target_error(a: Dataset, u: Mapping, count: int, *, on_dissimilarities: bool) -> float:
    folds, targets, errors = consecutive_folds(a, count), is_of_class(a, TARGET), []
    for fold in np.unique(folds[targets]):
        train, test = folds != fold, (folds == fold) & targets
        b = a[:, train] if on_dissimilarities else a
        errors.append(error_pair(b[test] * trained_on(b[train], u))[0])
    return float(np.mean(errors))


def _default_values(error_with: Callable[[float], float], bound: float) -> list[float]:
    """dd_tools' order where it has an answer. It begins with the least regularised model."""
    values = np.linspace(0, 0.5, 11).tolist()
    with suppress(PrpyError):  # such as a singular covariance
        if error_with(values[0]) <= bound:
            return values
    return values[:0:-1]


def _name(name: Routine = gauss_dd, **_: Any) -> str:
    return f"Opt. {name.name}"


@trainable(name=_name, role="outlier_detector", outputs=("optval",))
def consistent_occ(
    a: Dataset,
    name: Annotated[Any, _check_description] = gauss_dd,
    fracrej: Fracrej = 0.1,
    values: Annotated[list[Any], _check_range] | None = None,
    nrfolds: Annotated[Any, _check_folds_and_margin] = (10, _STANDARD_DEVIATIONS),
    p1: Any = None,
    p2: Any = None,
    p3: Any = None,
) -> Mapping:
    """Choose a description's complexity from the targets alone, by its consistency.

    A description is consistent if cross-validation rejects less than
    ``fracrej + 2 sqrt(fracrej (1 - fracrej) / n)`` of the n targets. The values are tried from
    simple to complex. As in dd_tools the search ends at, and uses, the first that is not
    consistent, or else the last. The folds are those of ``dd_crossval``, so shuffle a sorted set.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    name : data description or its name, default ``gauss_dd``
    fracrej : float, default 0.1
    values : list, default 0, 0.05, ..., 0.5
        For the parameter after ``fracrej``, the simplest first. That one must be consistent. The
        default is tried from 0.5 down to 0.05 if 0 is not.
    nrfolds : int, default 10
        Or a pair of that and the number of standard deviations, in place of the 2 above.
    p1, p2, p3 : optional
        Further parameters of the description.

    Returns
    -------
    Mapping
        Trained on all of ``a``, with the chosen value in ``optval``.

    See Also
    --------
    dd_crossval, regoptc, dd_setfn

    References
    ----------
    Tax and Mueller, A consistency-based model selection for one-class classification, ICPR, 2004.

    Examples
    --------
    >>> consistent_occ(target_class(iris(), 2), gauss_dd, 0.2, [1, 0.1, 0.01], 5).optval
    0.01
    """
    (count, margin), given, a = nrfolds, a, training_set(a)
    on_dissimilarities = name.traits.takes != "features" and given.shape[0] == given.shape[1]
    if on_dissimilarities and len(a) < len(given):
        raise PrpyError("the dissimilarities include unlabelled objects. Label or remove those.")
    if (n_targets := int(is_of_class(a, TARGET).sum())) < 2:
        raise PrpyError("cross-validation needs two targets or more. Train on more objects.")
    further = [p1, p2, p3]
    while further and further[-1] is None:
        further.pop()
    bound = fracrej + margin * math.sqrt(fracrej * (1 - fracrej) / n_targets)

    def error_with(value: Any) -> float:
        u = name(None, fracrej, value, *further)
        return _target_error(a, u, count, on_dissimilarities=on_dissimilarities)

    for index, value in enumerate(values or _default_values(error_with, bound)):
        if (error := error_with(value)) > bound and not index:
            raise PrpyError(
                f"even the first value, {value}, rejects {error:.3g} of the targets in "
                f"cross-validation, where {bound:.3g} is consistent. Begin with a simpler one, "
                "use fewer features, shuffle the objects, or raise fracrej."
            )
        if error >= bound:
            break
    w = copy.copy(trained_on(a, name(None, fracrej, value, *further)))
    vars(w)["optval"] = value
    return w
