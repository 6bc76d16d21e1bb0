"""Further labellings of the same objects. One is current; all follow the rows."""

from typing import Any, NamedTuple

from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError
from prpy.core.inputs import AnyData
from prpy.core.labelling import Labelling, LabelType
from prpy.core.parameters import number, one_of


class Added(NamedTuple):
    a: Dataset
    number: int


class Current(NamedTuple):
    number: int
    name: str


def _name_of(a: Dataset, lablistname: Any) -> str:
    names = list(a.labellings)
    if isinstance(lablistname, str):
        return one_of(*names)(lablistname, "lablistname")
    return names[number(1, len(names), whole=True)(lablistname, "the labelling's number") - 1]


def _add(a: Dataset, labels: Any, labtype: LabelType, name: str | None) -> Any:
    name = f"labels{len(a.labellings) + 1}" if name is None else str(name)
    if name in a.labellings:
        raise PrpyError(
            f"there is a labelling called {name!r} already. Choose another name, or replace its "
            f"labels: setlabels(changelablist(a, {name!r}), labels)."
        )
    a = a.replace(lablistname=name).relabelled(Labelling.unlabelled(len(a)))
    return Added(a.relabelled(a.read_annotation(labels, labtype)), len(a.labellings))


@checked
def addlabels(a: AnyData, labels: Any, lablistname: str | None = None) -> Dataset:
    """The dataset with one more labelling, which becomes the current one.

    A dataset of confidences as ``labels`` gives soft labels. The first labelling is called
    'default'.

    See Also
    --------
    changelablist, addtargets, setlabels

    Examples
    --------
    >>> a = addlabels(prdataset([5, 6, 7], ["ill", "well", "ill"]), [1, 1, 2], "patient")
    >>> getlab(a[1:]), getlab(changelablist(a[1:], "default")).tolist()
    (array([1, 2]), ['well', 'ill'])
    """
    soft = isinstance(labels, Dataset) and labels.shape[1] > 1
    return _add(a, labels, "soft" if soft else "crisp", lablistname)


@checked
def addtargets(a: AnyData, targets: Any, lablistname: str | None = None) -> Dataset:
    """The dataset with regression targets as one more labelling, which becomes the current one.

    See Also
    --------
    addlabels, settargets

    Examples
    --------
    >>> addtargets(prdataset([5, 6], ["x", "y"]), [61.5, 70.2], "mass")
    2 x 1 dataset with 1 target
    """
    return _add(a, targets, "targets", lablistname)


@checked
def changelablist(a: AnyData, lablistname: Any = 1) -> Dataset:
    """The dataset with another labelling current: by name, or by its number from 1.

    Each labelling has its own priors and costs.

    See Also
    --------
    addlabels, curlablist, getlablistnames

    Examples
    --------
    >>> changelablist(addlabels(prdataset([5, 6], "x"), [1, 2], "dish"), "default")
    2 x 1 dataset with 1 class {'x': 2}; group 'dish'
    """
    return a.replace(lablistname=_name_of(a, lablistname))


@checked
def curlablist(a: AnyData) -> Any:
    """The number of the current labelling, from 1; with ``full_output``, also its name.

    See Also
    --------
    changelablist, getlablistnames

    Examples
    --------
    >>> curlablist(addlabels([5, 6], [1, 2], "dish"), full_output=True)
    Current(number=2, name='dish')
    """
    return Current(list(a.labellings).index(a.lablistname) + 1, a.lablistname)


@checked
def getlablistnames(a: AnyData) -> list[str]:
    """The names of all labellings.

    See Also
    --------
    changelablist, curlablist

    Examples
    --------
    >>> getlablistnames(addlabels([5, 6], [1, 2], "dish"))
    ['default', 'dish']
    """
    return list(a.labellings)


@checked
def dellablist(a: AnyData, lablistname: Any) -> Dataset:
    """The dataset without this labelling. If it was current, the first one takes over.

    See Also
    --------
    addlabels, getlablistnames

    Examples
    --------
    >>> dellablist(addlabels(prdataset([5, 6], "x"), [1, 2], "dish"), "dish")
    2 x 1 dataset with 1 class {'x': 2}
    """
    gone = _name_of(a, lablistname)
    rest = {name: labelling for name, labelling in a.labellings.items() if name != gone}
    if not rest:
        raise PrpyError("the only labelling cannot be deleted. Empty it with setlabels(a, None).")
    current = a.lablistname if a.lablistname in rest else next(iter(rest))
    return a.replace(labellings=rest, lablistname=current)
