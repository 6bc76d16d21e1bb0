"""One-class datasets, whose classes are 'target' and 'outlier'."""

from typing import Any, NamedTuple

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.dataset import Dataset, align_features
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError, UsageError, counted, listed
from prpy.core.inputs import AnyData, any_dataset
from prpy.core.labelling import Labelling
from prpy.core.names import are_words
from prpy.core.parameters import number, refuse

TARGET, OUTLIER = "target", "outlier"
COLUMNS = frozen(np.array([TARGET, OUTLIER]))  # unsorted, so that a tie accepts


class OneClassSet(NamedTuple):
    b: Dataset
    i: np.ndarray


class TargetsAndOutliers(NamedTuple):
    b: Dataset
    c: Dataset


class Indices(NamedTuple):
    it: np.ndarray
    io: np.ndarray


def are_one_class_names(names: np.ndarray) -> bool:
    """Whether these are 'target', 'outlier' or both, each once."""
    return sorted(map(str, names)) in ([TARGET], [OUTLIER], [OUTLIER, TARGET])


def is_of_class(a: Dataset, name: str) -> np.ndarray:
    """For each object, whether it has this label."""
    return np.array([False, *(one == name for one in a.lablist.tolist())])[a.nlab]


def _with_targets(a: Dataset, targets: np.ndarray) -> Dataset:
    """``a`` with the classes in this mask as 'target' and the others as 'outlier'."""
    labelling = Labelling(np.append(0, targets + 1)[a.nlab], np.array([OUTLIER, TARGET]))
    share = float(a.prior[targets].sum())
    prior = [max(1 - share, 0), share] if len(a) else None
    return a.relabelled(labelling.with_prior(prior).without_empty_classes())


def _all_as(a: Dataset, name: str) -> Dataset:
    return a.relabelled(Labelling(np.ones(len(a), np.int64), np.array([name])))


def _chosen_classes(a: Dataset, clnr: Any) -> np.ndarray:
    """A mask of the classes that a number, a name or a list of them stands for."""
    chosen = np.zeros(len(a.lablist), bool)
    for one in np.ravel(np.array(clnr, object)).tolist():
        if isinstance(one, str) and are_words(a.lablist):
            chosen |= a.lablist == one.rstrip()
        elif isinstance(one, str):
            chosen |= [one.strip() in (str(name), f"{name:g}") for name in a.lablist.tolist()]
        elif isinstance(one, int | float | np.number) and one in range(1, len(chosen) + 1):
            chosen[int(one) - 1] = True
        else:
            refuse("clnr", f"class numbers from 1 to {len(chosen)}, or names as strings", clnr)
    return chosen


def _as_one_class(a: Dataset, clnr: Any) -> Dataset:
    if not a.nlab.any() and not isocset(a):
        return _all_as(a, TARGET)
    if isocset(a):
        first = np.ravel(np.array(clnr, object))[0]
        is_name = isinstance(first, str)
        if not (first.rstrip() == OUTLIER if is_name else number()(first, "clnr") < 0):
            return a
        return _with_targets(a, a.lablist == OUTLIER)
    chosen = _chosen_classes(a, clnr)
    name = a.name
    if chosen.sum() == 1:
        name = f"{name} (targetcl. {a.lablist[chosen][0]})"
    elif chosen.any():
        name = f"{name} ({chosen.sum()} classes as target)"
    return _with_targets(a, chosen).replace(name=name.lstrip())


def check_some_targets(a: Dataset) -> None:
    """Refuse a set whose objects are all labelled 'outlier'."""
    if is_of_class(a, OUTLIER).all():
        raise PrpyError(
            "the data has no target objects, only outliers. Check the class given to oc_set."
        )


def training_set(a: Dataset) -> Dataset:
    """The labelled objects as a one-class set with targets. A lone class is the target class."""
    present = a.lablist[a.labelling.sizes > 0].tolist() if a.nlab.any() else []
    if not present:
        return _all_as(a, TARGET)
    a = a if a.nlab.all() else a[a.nlab > 0]
    if is_of_class(a, TARGET).any():
        return _as_one_class(a, TARGET)
    check_some_targets(a)
    if len(present) > 1:
        likely = next(str(name) for name in present if name != OUTLIER)
        raise PrpyError(
            f"this is not a one-class set: its classes are {listed(present)}. Choose the target "
            f"class, as in oc_set(a, {likely!r}), or pass +a to describe all objects."
        )
    return _all_as(a, TARGET)


def targets_of(a: Dataset) -> Dataset:
    """The objects labelled 'target', as a set with that class alone."""
    mask = is_of_class(a, TARGET)
    return _all_as(a if mask.all() else a[mask], TARGET)


@checked
def oc_set(a: AnyData, clnr: Any = 1) -> OneClassSet:
    """Make a one-class dataset: one class becomes 'target', and all others 'outlier'.

    The priors of the joined classes are added, and unlabelled objects stay unlabelled. An array,
    or a set without any labels, is all target. A set that is one-class already is returned as it
    is, unless ``clnr`` is 'outlier' or negative, which swaps its two classes.

    Parameters
    ----------
    a : Dataset or array
    clnr : int, str or a list of them, default 1
        A number is a class number, from 1. A string is a class name, also of a class whose name
        is a number: ``'7'``. If no class has that name, all objects are outliers.

    Returns
    -------
    b : Dataset
    i : array of int
        With ``full_output``: 1 for each target, 2 for each outlier and 0 if unlabelled.

    See Also
    --------
    target_class, gendatoc, find_target, isocset

    Examples
    --------
    >>> getlab(oc_set(prdataset([1, 2, 3], ["fig", "pear", "plum"]), "pear")).tolist()
    ['outlier', 'target', 'outlier']
    """
    b = _as_one_class(a, clnr)
    return OneClassSet(b, is_of_class(b, TARGET) + 2 * is_of_class(b, OUTLIER))


@checked
def target_class(a: AnyData, clnr: Any = TARGET) -> TargetsAndOutliers:
    """The objects of the target class, labelled 'target'.

    Parameters
    ----------
    a : Dataset or array
    clnr : int, str or a list of them, default 'target'
        The target class, as for ``oc_set``.

    Returns
    -------
    b : Dataset
    c : Dataset
        With ``full_output``: the objects of the other classes, labelled 'outlier'.

    See Also
    --------
    oc_set, gendatoc, find_target

    Examples
    --------
    >>> b, c = target_class(iris(), 2, full_output=True)
    >>> len(b), len(c)
    (50, 100)
    """
    b = _as_one_class(a, clnr)
    if not is_of_class(b, TARGET).any():
        raise PrpyError(
            f"no object is of the class {clnr!r}; the classes are {listed(a.lablist.tolist())}. "
            "Give the number of the target class, or its name as a string."
        )
    return TargetsAndOutliers(targets_of(b), _all_as(b[is_of_class(b, OUTLIER)], OUTLIER))


@checked
def gendatoc(xt: AnyData | None = None, xo: AnyData | None = None) -> Dataset:
    """A one-class dataset from target objects and outliers, in that order.

    Parameters
    ----------
    xt, xo : Dataset or array
        The targets and the outliers. Either may be left out; their own labels are dropped.

    See Also
    --------
    oc_set, gendatout, target_class

    Examples
    --------
    >>> gendatoc(np.zeros((3, 2)), np.ones((1, 2)))
    4 x 2 dataset with 2 classes {'outlier': 1, 'target': 3}
    """
    parts = {name: x for name, x in [(TARGET, xt), (OUTLIER, xo)] if x is not None and len(x)}
    if not parts:
        raise PrpyError("there are no objects. Pass targets, outliers or both.")
    first, last = (list(parts.values())[end] for end in (0, -1))
    if first.shape[1] != last.shape[1]:
        raise PrpyError(
            f"the targets have {counted(first.shape[1], 'feature')} and the outliers "
            f"{last.shape[1]}. Give both the same features, one object to a row."
        )
    x = np.vstack([align_features(part, first.featlab).data for part in parts.values()])
    a = Dataset(x, np.repeat(list(parts), [len(part) for part in parts.values()]))
    a = a.replace(featlab=first.featlab, featsize=first.featsize)
    return a.relabelled(a.labelling.with_prior(a.prior))


def _labelled(a: Any) -> Dataset:
    """A dataset as it is, or one without features for a list of labels."""
    if isinstance(a, Dataset):
        return a
    if np.ndim(a) == 2 and min(np.shape(a)) > 1:
        raise UsageError("a matrix has no labels. Pass a one-class set, or a list of labels.")
    labels = np.ravel(a)
    return any_dataset(np.empty((len(labels), 1))).relabelled(Labelling.crisp(labels, len(labels)))


@checked
def istarget(a: Any) -> np.ndarray:
    """For each object of a dataset, or each in a list of labels, whether it is 'target'.

    See Also
    --------
    find_target, isocset, oc_set

    Examples
    --------
    >>> istarget(["target", "outlier", "target"])
    array([ True, False,  True])
    """
    return is_of_class(_labelled(a), TARGET)


@checked
@with_indices(outputs=("it", "io"))
def find_target(a: Any) -> Indices:
    """The indices of the objects labelled 'target', in a dataset or a list of labels.

    Returns
    -------
    it : array of int
    io : array of int
        With ``full_output``: the indices of the objects with another label.

    See Also
    --------
    istarget, target_class, oc_set

    Examples
    --------
    >>> find_target(["target", "outlier", "target"], full_output=True)
    Indices(it=array([0, 2]), io=array([1]))
    """
    a = _labelled(a)
    mask = is_of_class(a, TARGET)
    return Indices(np.flatnonzero(mask), np.flatnonzero(~mask & (a.nlab > 0)))


def isocset(a: Any) -> bool:
    """Whether this is a dataset whose classes are 'target', 'outlier' or both.

    See Also
    --------
    oc_set, isocc

    Examples
    --------
    >>> isocset(iris()), isocset(oc_set(iris()))
    (False, True)
    """
    return isinstance(a, Dataset) and a.labtype != "targets" and are_one_class_names(a.lablist)
