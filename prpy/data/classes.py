"""Counting, naming and selecting classes."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core.arrays import as_indices, as_vector, is_skipped
from prpy.core.chains import ChosenColumns, left_out
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, combiner, fixed
from prpy.core.errors import PrpyError, UsageError, counted, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping
from prpy.core.names import as_name_list, as_names, number_labels, renumbered, united
from prpy.core.outputs import always_several
from prpy.core.parameters import CountOrZero, Counts, WholeNumbers, whole_numbers
from prpy.core.routine import Step
from prpy.data.fields import check_class_numbers, findnlab
from prpy.data.identifiers import findident
from prpy.data.labellings import changelablist
from prpy.data.labels import WithNames, getclassi


@always_several("nlab, lablist = renumlab(labels)")
class Numbered(NamedTuple):
    nlab: np.ndarray
    lablist: np.ndarray


@always_several("nlab1, nlab2, lablist = renumlab(labels1, labels2)")
class NumberedPair(NamedTuple):
    nlab1: np.ndarray
    nlab2: np.ndarray
    lablist: np.ndarray


class Selection(NamedTuple):
    """A part of a dataset, and the rows that it came from."""

    b: Any
    rows: Any


@checked
def genlab(n: WholeNumbers, lablist: Any = None) -> np.ndarray:
    """Labels for classes that follow each other.

    Parameters
    ----------
    n : list of int
        The size of each class; or one size for every class of ``lablist``.
    lablist : list of numbers or strings, default 1..C

    See Also
    --------
    prdataset, renumlab

    Examples
    --------
    >>> genlab([2, 1], ["fig", "pear"]).tolist()
    ['fig', 'fig', 'pear']
    """
    names = np.arange(1, len(n) + 1) if lablist is None else as_names(lablist)
    if len(n) not in (1, len(names)):
        raise PrpyError(
            f"got {len(n)} sizes for {counted(len(names), 'name')}. "
            "Give one to each name, or one for all."
        )
    return np.repeat(names, n)


def renumlab(labels: Any, labels2: Any = None, *, lablist: Any = None) -> Any:
    """Class numbers for labels: 1..C in the order of the sorted names, and 0 for unlabelled.

    Parameters
    ----------
    labels : sequence of numbers or strings
    labels2 : sequence, optional
        More labels, to be numbered with the same names.
    lablist : sequence, optional
        The names to number by; other labels get 0. This is PRTools' form with one output,
        ``nlab = renumlab(labels, lablist)``.

    Returns
    -------
    (nlab, lablist), or with ``labels2`` (nlab1, nlab2, lablist)

    See Also
    --------
    getnlab, matchlab

    Examples
    --------
    >>> renumlab([30, 0, None, 30])
    Numbered(nlab=array([2, 1, 0, 2]), lablist=array([ 0, 30]))
    """
    with on_behalf_of("renumlab"):
        sets = [number_labels(labels)] + ([] if is_skipped(labels2) else [number_labels(labels2)])
        names = united([own for _, own in sets]) if is_skipped(lablist) else as_name_list(lablist)
        numbers = [renumbered(nlab, own, names) for nlab, own in sets]
    if len(sets) == 1:
        return Numbered(numbers[0], names)
    return NumberedPair(numbers[0], numbers[1], names)


@fixed(takes="anything", gives_features=False, row_outputs=("values",))
def classsizes(a: Any) -> WithNames:
    """The number of objects in each class; for soft labels, the sums of the memberships.

    See Also
    --------
    classnames, getprior

    Examples
    --------
    >>> classsizes(prdataset([5, 6, 7], ["y", "x", "y"]))
    array([1, 2])
    """
    if any_dataset(a, copy=False) is not a:
        raise UsageError(
            "a dataset is needed. For bare labels, write classsizes(prdataset(x, labels))."
        )
    sizes = np.array([len(a)]) if a.labtype == "targets" else a.labelling.sizes
    return WithNames(sizes, a.lablist.copy())


@combiner(takes="dataset")
def classnames(a: Dataset | Mapping, classes: Counts | None = None) -> np.ndarray:
    """The class names of a dataset or a trained classifier.

    Parameters
    ----------
    classes : int or list of int, default all
        Class numbers, from 1.

    See Also
    --------
    classsizes, getnlab, setlablist

    Examples
    --------
    >>> classnames(nmc(prdataset([5, 6, 7], ["y", "x", "y"]))).tolist()
    ['x', 'y']
    """
    if isinstance(a, Mapping) and a.kind == "untrained":
        raise UsageError("an untrained mapping has no classes. Train it first: w = a * u.")
    names = a.labels if isinstance(a, Mapping) else a.lablist
    if classes is None:
        return names.copy()
    if classes.max() > len(names):
        raise PrpyError(
            f"there is no class number {classes.max()}. They run from 1 to {len(names)}."
        )
    return names[classes - 1]


@fixed(takes="dataset", when_trained=left_out)
def remclass(a: Dataset, n: CountOrZero = 0) -> Dataset:
    """Remove the classes with at most ``n`` objects; those objects stay, unlabelled.

    Parameters
    ----------
    n : int
        By default only empty classes go.

    See Also
    --------
    selclass, setlablist

    Examples
    --------
    >>> remclass(prdataset([5, 6, 7], ["y", "x", "y"]), 1)
    3 x 1 dataset with 1 class {'y': 2} and 1 unlabelled
    """
    if a.labtype == "targets":
        return a
    return a.relabelled(a.labelling.with_classes(np.flatnonzero(a.labelling.sizes > n)))


def _check_classes(value: Any, name: str) -> Any:
    if isinstance(value, Dataset):
        return value
    if _is_nested(value):
        return [_check_classes(part, name) for part in value]
    classes = as_vector(value, name, any_index=True)
    return as_names(value) if classes.dtype.kind in "UO" else whole_numbers(0)(classes, name)


def _check_classes_or_pair(value: Any, name: str) -> Any:
    """A tuple is classes with the labelling that they refer to."""
    if isinstance(value, list | tuple) and len(value) == 2 and not np.ndim(value[1]):
        classes, labelling = value
        if np.ndim(classes) or (isinstance(labelling, str) and not isinstance(classes, str)):
            return _check_classes(np.ravel(classes), name), labelling
    return _check_classes(np.ravel(value) if _is_column(value) else value, name)


def _is_column(value: Any) -> bool:
    """Or a row: a list of lists that holds one vector."""
    return _is_nested(value) and (len(value) == 1 or all(np.size(part) == 1 for part in value))


Classes = Annotated[Any, _check_classes]


def _names_a_labelling(a: Dataset, name: Any) -> bool:
    return isinstance(name, str) and name in a.labellings and name not in a.lablist.tolist()


def _class_numbers(a: Dataset, classes: np.ndarray | None) -> np.ndarray:
    if not len(a.lablist):
        raise PrpyError("the data has no classes to select. Label it: prdataset(x, labels).")
    if classes is None:
        return np.arange(1, len(a.lablist) + 1)
    if classes.dtype.kind == "U":
        return getclassi(a, classes)
    return check_class_numbers(a, whole_numbers(0)(classes, "classes"))


def _is_nested(objects: Any) -> bool:
    """Whether these are indices for each class, as in MATLAB's cell array."""
    return isinstance(objects, list | tuple) and any(
        np.ndim(part) or isinstance(part, slice) for part in objects
    )


def _select(a: Dataset, numbers: np.ndarray, keep: bool, within: Any = None) -> Selection:
    if a.labtype != "crisp":  # all objects have a share in every class
        if not numbers.all():
            raise PrpyError("only crisp labels have a class 0. Convert them with setlabtype.")
        return Selection(a.relabelled(a.labelling.with_classes(numbers - 1)), np.arange(len(a)))
    if within is None:
        return _selection(a, findnlab(a, numbers), keep)
    per_class = _is_nested(within) or (len(numbers) > 1 and isinstance(within, list | tuple))
    picks = within if per_class else [within]
    if len(picks) != len(numbers):
        raise PrpyError(f"objects must be a list with indices for each of {len(numbers)} classes.")
    members = [findnlab(a, number) for number in numbers]
    rows = [
        own[as_indices(pick, len(own), "object")] for own, pick in zip(members, picks, strict=True)
    ]
    return _selection(a, np.concatenate(rows), keep)


def _source_rows(a: Dataset, derived: Dataset) -> np.ndarray:
    """The rows of ``a`` that the objects of ``derived`` came from."""
    rows, first = findident(a, derived.ident), findident(a, a.ident)
    shared = np.flatnonzero(np.isin(first, rows))
    if not np.array_equal(a.data[shared], a.data[first[shared]], equal_nan=True):
        raise PrpyError(
            "different objects have the same identifier, as happens after vertcat. "
            "Number them afresh before deriving the other set: a = setident(a)."
        )
    return rows


def _selection(a: Dataset, rows: np.ndarray, keep: bool) -> Selection:
    b = a[rows]
    return Selection(b if keep else b.relabelled(b.labelling.without_empty_classes()), rows)


@fixed(takes="dataset", when_trained=left_out, index_outputs=("rows",))
def selclass(
    a: Dataset, classes: Classes | None = None, lablistname: Any = None, keep: bool = False
) -> Selection:
    """The objects of some classes, class by class.

    Parameters
    ----------
    classes : class numbers from 1, or names that are strings, optional
        By default, a list with a dataset for each class. A list of lists, such as
        ``[[1], [2, 3]]``, gives a list with a dataset for each of them. Numbers are never read
        as names: the digit 0 of ``mnist8`` is class 1, and ``getclassi`` gives a name's number.
    lablistname : str or int, default the current labelling
        The labelling that ``classes`` refers to. For all its classes, it may come first.
    keep : bool
        Whether the other classes stay in the list of names, empty.

    Returns
    -------
    Dataset
        With ``full_output``, also its rows in ``a``.

    See Also
    --------
    seldat, remclass

    Examples
    --------
    >>> selclass(prdataset([5, 6, 7], ["y", "x", "y"]), "y")
    2 x 1 dataset with 1 class {'y': 2}
    """
    only = classes[0] if isinstance(classes, np.ndarray) and len(classes) == 1 else None
    if lablistname is None and _names_a_labelling(a, only):
        classes, lablistname = None, only
    source = a if lablistname is None else changelablist(a, lablistname)

    def select(wanted: Any) -> Selection:
        if isinstance(wanted, list):
            each = list(map(select, wanted))
            return Selection([one.b for one in each], [one.rows for one in each])
        if isinstance(wanted, Dataset):
            raise UsageError("classes must be numbers or names. seldat(a, d) selects by a dataset.")
        if 0 in wanted.tolist() and 0 in source.lablist.tolist() and source.nlab.all():
            raise PrpyError(
                "class number 0 means the unlabelled objects, and there are none. For the class "
                "that is called 0, write selclass(a, getclassi(a, 0))."
            )
        b, rows = _select(source, _class_numbers(source, wanted), keep)
        return Selection(b.replace(lablistname=a.lablistname), rows)

    return select(list(_class_numbers(source, None)[:, None]) if classes is None else classes)


def _features_only(step: Step, a: Dataset) -> Mapping:
    features = step.parameters.get("features")
    return left_out(step, a) if features is None else ChosenColumns(a.column_indices(features))


@fixed(
    takes="dataset",
    when_trained=_features_only,
    index_parameters=("features", "objects"),
    index_outputs=("rows",),
)
def seldat(
    a: Dataset,
    classes: Annotated[Any, _check_classes_or_pair] | None = None,
    features: Any = None,
    objects: Any = None,
    keep: bool = False,
) -> Selection:
    """Select classes, features, and objects within those classes.

    Parameters
    ----------
    classes : class numbers from 1, names that are strings, or a Dataset, optional
        0 is the unlabelled objects, and the default is all labelled ones. A dataset that
        was derived from ``a`` selects the objects with its identifiers. A pair such as
        ``[2, "dish"]`` or ``[[1, 3], "dish"]`` is classes of another labelling.
    features : indices, default all
    objects : a list of indices for each selected class, default all
        They count within the class, from 0. Without ``classes`` the lists are for the classes
        1, 2, ..., and a flat list is for class 1.
    keep : bool
        Whether emptied classes stay in the list of names.

    Returns
    -------
    Dataset
        With ``full_output``, also its rows in ``a``.

    See Also
    --------
    selclass, featsel, gendat

    Examples
    --------
    >>> seldat(gendatclust([5] * 10), [1, 6], 1, [[0], [0, 1, 2]])
    Ten clusters: 4 x 1 dataset with 2 classes {1: 1, 6: 3}
    """
    if isinstance(classes, list):
        raise UsageError("classes must be one list. selclass(a, [[1], [2, 3]]) gives several sets.")
    if isinstance(classes, np.ndarray) and len(classes) == 2 and _names_a_labelling(a, classes[1]):
        classes = classes[:1], classes[1]
    if isinstance(classes, tuple):
        source = changelablist(a, classes[1])
        b, rows = _select(source, _class_numbers(source, classes[0]), keep, objects)
        b = b.replace(lablistname=a.lablistname)
    elif isinstance(classes, Dataset):
        b, rows = _selection(a, _source_rows(a, classes), keep)
    elif classes is None and objects is None:
        every = a.labtype == "targets" or not len(a.lablist)
        b, rows = _selection(a, np.flatnonzero((a.nlab > 0) | every), keep)
    else:
        if classes is None:
            classes = np.arange(len(objects) if _is_nested(objects) else 1) + 1
        b, rows = _select(a, _class_numbers(a, classes), keep, objects)
    return Selection(b if features is None else b[:, features], rows)
