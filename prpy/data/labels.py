"""Getting and setting labels."""

import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from prpy.core.alignment import by_object, new_names
from prpy.core.arrays import frozen
from prpy.core.chains import NamedColumns, Sequential
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError, counted, described
from prpy.core.inputs import AnyData
from prpy.core.labelling import Labelling, LabelType, check_labtype, joined
from prpy.core.mapping import Mapping
from prpy.core.names import (
    as_name_list,
    as_names,
    as_words,
    is_missing,
    match_names,
    with_some_replaced,
)
from prpy.core.parameters import Rows, whole_numbers
from prpy.core.trained import Trained
from prpy.data.fields import AsStrings, DataOrMapping, SameKind, check_class_numbers, findnlab
from prpy.data.labellings import changelablist


class WithNames(NamedTuple):
    """Something about classes, and the names of those classes."""

    values: np.ndarray
    lablist: np.ndarray


def with_names(values: np.ndarray, a: Dataset) -> Any:
    """Copies of the values and of the class names, as the two outputs of a get function."""
    return WithNames(values.copy(), a.lablist.copy())


@checked
def getlab(a: DataOrMapping) -> np.ndarray:
    """Each object's class name, NaN or '' if it has none; or the names of a mapping's outputs.

    See Also
    --------
    getlabels, getnlab

    Examples
    --------
    >>> getlab(prdataset([5, 6, 7], ["y", None, "x"])).tolist()
    ['y', '', 'x']
    """
    return a.labels.copy() if isinstance(a, Mapping) else a.labelling.as_kind("crisp").labels


@checked
def getlabels(
    a: DataOrMapping, labtype: LabelType | None = None, lablistname: Any = None
) -> np.ndarray:
    """The labels as they are stored or as ``labtype``, of the current labelling or another.

    See Also
    --------
    setlabels, getlab, getnlab

    Examples
    --------
    >>> getlabels(prdataset([5, 6], ["y", "x"]), "soft").tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    if isinstance(a, Mapping):
        return a.labels.copy()
    a = a if lablistname is None else changelablist(a, lablistname)
    return with_names(a.relabelled(a.labelling.as_kind(labtype or a.labtype)).labels, a)


def _with_output_names(w: Mapping, labels: Any, outputs: Any) -> Mapping:
    if not w.size_out and (labels is None or outputs is not None):
        raise PrpyError(
            f"{w!r} does not know its outputs yet. Give a name to each of them, or train it first."
        )
    if labels is None:
        labels, outputs = np.arange(1, w.size_out + 1), None
    names = as_names(new_names(labels, w.labels, "labels", "output"))
    if outputs is not None:
        names = with_some_replaced(w.labels, w.size_out, names, outputs, "output")
    step = NamedColumns(frozen(names))
    step._outputs_after(w.size_out, w.labels)  # which checks their number
    if isinstance(w, Trained):
        renamed = copy.copy(w)
        renamed.labels = names
        return renamed
    return Sequential([w, step]).annotated_as(w)


@checked
@with_indices(parameters=("rows",))
def setlabels(a: DataOrMapping, labels: Any = None, rows: Rows | None = None) -> SameKind:
    """The dataset with new labels, for all objects or for ``rows``; None removes them.

    The classes, priors and costs stay if the new labels bring no new class. For a dataset of
    pixels ``labels`` may be a label image.

    For a mapping the labels name its outputs, which are the classes of a classifier. ``rows``
    then selects outputs, and None numbers them from 1.

    See Also
    --------
    getlabels, addlabels, setnlab

    Examples
    --------
    >>> setlabels(prdataset([5, 6, 7], "x"), "y", [2])
    3 x 1 dataset with 2 classes {'x': 2, 'y': 1}
    >>> ([5] * setlabels(nmc(prdataset([5, 7], [1, 2])), ["fig", "pear"]) * labeld).tolist()
    ['fig']
    """
    if isinstance(a, Mapping):
        return _with_output_names(a, labels, rows)
    if len(a.objsize) > 1 and np.shape(labels) == a.objsize and a.labtype == "crisp":
        labels = np.asanyarray(labels, None if hasattr(labels, "dtype") else object).ravel("F")
    part = a if rows is None else a[rows, :]
    new = Labelling.unlabelled(len(part)) if labels is None else part.read_labels(labels, a.labtype)
    if rows is None:
        return a.relabelled(new.inheriting_classes(a.labelling))
    if not len(part):
        return a
    source = np.arange(len(a))
    source[a.row_indices(rows)] = len(a) + np.arange(len(part))
    return a.relabelled(joined([a.labelling, new]).take(source))


@checked
def getnlab(a: AnyData) -> np.ndarray:
    """Each object's class number: 1..C in the order of ``classnames``, or 0 if unlabelled.

    See Also
    --------
    setnlab, getlab, classnames

    Examples
    --------
    >>> getnlab(prdataset([5, 6, 7], ["y", None, "x"]))
    array([2, 0, 1])
    """
    return with_names(a.nlab, a)


@checked
@with_indices(parameters=("rows",))
def setnlab(a: AnyData, nlab: Any, rows: Rows | None = None) -> Dataset:
    """The dataset with these class numbers, for all objects or for ``rows``.

    See Also
    --------
    getnlab, setlabels

    Examples
    --------
    >>> setnlab(prdataset([5, 6, 7], ["x", "y", "y"]), 0, [1])
    3 x 1 dataset with 2 classes {'x': 1, 'y': 1} and 1 unlabelled
    """
    if a.labtype != "crisp":
        raise PrpyError("only crisp labels have class numbers to set. Use settargets.")
    numbers = a.nlab.copy()
    chosen = slice(None) if rows is None else a.row_indices(rows)
    nlab = whole_numbers(0)(by_object(nlab, a[chosen], "nlab"), "nlab")
    if len(nlab) not in (1, len(numbers[chosen])):
        raise PrpyError(
            f"got {len(nlab)} class numbers for {counted(len(numbers[chosen]), 'object')}. "
            "Give one to each, or one for all."
        )
    numbers[chosen] = check_class_numbers(a, nlab)
    return a.relabelled(replace(a.labelling, nlab=numbers))


@checked
def getlablist(a: AnyData, string: AsStrings = False) -> np.ndarray:
    """The class names, in the order of the class numbers; with 'string' or True, as text.

    See Also
    --------
    setlablist, classnames

    Examples
    --------
    >>> getlablist(prdataset([5, 6, 7], [8, 0, 8]))
    array([0, 8])
    """
    return as_words(a.lablist) if string else a.lablist.copy()


@checked
def setlablist(a: AnyData, lablist: Any = None) -> Dataset:
    """The dataset with its classes renamed; without ``lablist``, with empty classes removed.

    Classes that get the same name are merged. Their priors and soft labels are added up, and the
    costs are dropped.

    See Also
    --------
    getlablist, remclass

    Examples
    --------
    >>> setlablist(prdataset([5, 6, 7], [1, 2, 2]), ["fig", "pear"])
    3 x 1 dataset with 2 classes {'fig': 1, 'pear': 2}
    >>> setlablist(prdataset([5, 6, 7], [1, 2, 3]), ["fig", "pear", "fig"])
    3 x 1 dataset with 2 classes {'fig': 2, 'pear': 1}
    """
    if lablist is None:
        return a.relabelled(a.labelling.without_empty_classes())
    names = as_names(new_names(lablist, a.lablist, "lablist", "class"))
    if a.labtype == "targets" or is_missing(names).any():
        as_name_list(names)  # which says why they will not do
    if len(names) == len(a.lablist):
        return a.relabelled(a.labelling.renamed(names))
    if a.labtype != "crisp" or len(names) < a.nlab.max(initial=0):
        raise PrpyError(
            f"got {counted(len(names), 'name')} for {counted(len(a.lablist), 'class')}. "
            "Give one to each, in the order of classnames(a)."
        )
    return a.relabelled(Labelling(a.nlab, names).renamed(names))


@checked
def getclassi(a: AnyData, label: Any) -> Any:
    """The class number of a class name, or an array of them for a list of names.

    See Also
    --------
    classnames, getnlab

    Examples
    --------
    >>> getclassi(mnist8(), 0)
    1
    """
    names = as_names(label)
    numbers = match_names(names, a.lablist)
    if not numbers.all():
        raise PrpyError(
            f"there is no class {described(names[numbers == 0][0])}. "
            f"The classes are {described(a.lablist.tolist())}."
        )
    return numbers if np.ndim(label) else int(numbers[0])


@checked
@with_indices(outputs=("result",))
def findlabels(a: AnyData, labels: Any) -> np.ndarray:
    """The objects with these class names, class by class.

    See Also
    --------
    findnlab, selclass

    Examples
    --------
    >>> findlabels(prdataset([5, 6, 7], ["x", "y", "x"]), "x")
    array([0, 2])
    """
    return findnlab(a, getclassi(a, labels))


@checked
def getlabtype(a: AnyData) -> str:
    """The type of the labels: 'crisp', 'soft' or 'targets'.

    See Also
    --------
    setlabtype, islabtype

    Examples
    --------
    >>> getlabtype(gendatr([1, 2], [0.5, 0.7]))
    'targets'
    """
    return a.labtype


def islabtype(a: Dataset, *labtypes: str) -> bool:
    """Whether the labels are of one of these types.

    See Also
    --------
    getlabtype, setlabtype

    Examples
    --------
    >>> islabtype(gendatclust(), "crisp", "soft")
    True
    """
    spelled = ["targets" if labtype == "target" else labtype for labtype in labtypes]
    return getlabtype(a) in [check_labtype(labtype, "a label type") for labtype in spelled]


@checked
def setlabtype(a: AnyData, labtype: LabelType, labels: Any = None) -> Dataset:
    """The dataset with its labels converted, or with new labels of this type.

    Classes become soft labels of 0 and 1, or targets of -1 and +1. In the other direction the
    largest column gives the class.

    See Also
    --------
    getlabtype, settargets

    Examples
    --------
    >>> setlabtype([5, 6], "soft", [[0.9, 0.1], [0.4, 0.6]])
    2 x 1 dataset with 2 soft classes {1: 1.3, 2: 0.7}
    """
    new = a.labelling.as_kind(labtype) if labels is None else a.read_labels(labels, labtype)
    return a.relabelled(new)


@checked
def gettargets(a: AnyData, labtype: LabelType | None = None) -> np.ndarray:
    """The regression targets or soft labels, after conversion to ``labtype`` if that is given.

    See Also
    --------
    settargets, getlabels

    Examples
    --------
    >>> gettargets(prdataset([5, 6], ["y", "x"])).tolist()
    [[-1.0, 1.0], [1.0, -1.0]]
    """
    return with_names(a.relabelled(a.labelling.as_kind(labtype or a.labtype)).targets, a)


@checked
def settargets(a: AnyData, targets: Any, lablist: Any = None) -> Dataset:
    """The dataset with new regression targets or soft labels, and ``lablist`` as their names.

    See Also
    --------
    gettargets, gendatr

    Examples
    --------
    >>> settargets(gendatr([1, 2], [0, 0]), [3, 4]).targets.tolist()
    [[3.0], [4.0]]
    """
    if a.labtype == "crisp" and len(a.lablist):
        raise PrpyError("crisp labels have no targets. Write setlabtype(a, 'targets', targets).")
    kind: LabelType = "soft" if a.labtype == "soft" else "targets"
    a = a.relabelled(a.read_labels(targets, kind).inheriting_classes(a.labelling))
    return a if lablist is None else setlablist(a, lablist)
