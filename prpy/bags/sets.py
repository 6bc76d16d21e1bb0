"""Datasets of instances in bags: making, joining and reading them."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core.alignment import by_object
from prpy.core.arrays import as_vector, is_pandas
from prpy.core.bag_labels import NEGATIVE, POSITIVE, bag_labelling, check_label_rule, label_rule
from prpy.core.bag_splits import unused_names
from prpy.core.bags import BAG, BagIndex, Bags
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError, counted, described, on_behalf_of
from prpy.core.inputs import AnyData, any_dataset, check_classes
from prpy.core.joining import vertcat
from prpy.core.labelling import Labelling
from prpy.core.names import are_words, match_names, number_labels

MIL_LABELS = "millab"  # the labelling that genmil adds to a dataset with other classes
CLASSES = np.array([NEGATIVE, POSITIVE])


class BagParts(NamedTuple):
    bags: list[np.ndarray]
    lab: np.ndarray
    bagid: np.ndarray
    rows: list[np.ndarray]


def is_list_of_bags(x: Any) -> bool:
    """Whether this is a sequence of matrices: a list, a Series or array of them, or a 3-D array."""
    if isinstance(x, np.ndarray) and x.dtype != object:
        return x.ndim == 3
    if not isinstance(x, list | tuple) and getattr(x, "ndim", 0) != 1:
        return False
    first: Any = next(iter(x), None)
    if isinstance(first, list | tuple):
        return len(first) > 0 and np.ndim(first[0]) == 1
    return len(getattr(first, "shape", ())) == 2


def has_mil_labels(a: Dataset) -> bool:
    """Whether the classes are 'positive' and 'negative', or one of them."""
    names = a.lablist[a.labelling.sizes > 0].tolist()
    return a.labtype == "crisp" and bool(names) and set(names) <= {NEGATIVE, POSITIVE}


def _with_mil_labels_current(a: Dataset) -> Dataset:
    wanted = MIL_LABELS in a.labellings and not has_mil_labels(a)
    return a.replace(lablistname=MIL_LABELS) if wanted else a


def positive_bags(a: Dataset, index: BagIndex) -> np.ndarray:
    """Which bags of a training set are positive. There must be some of either class."""
    if not has_mil_labels(a):
        raise PrpyError(
            f"the labels must be 'positive' and 'negative', but are {described(a.lablist.tolist())}"
            ". Name the positive class: genmil(a, class_name)."
        )
    positive: np.ndarray = bag_labelling(a, index).labels == POSITIVE
    if positive.all() or not positive.any():
        raise PrpyError(
            f"{'no' if positive.any() else 'every'} bag is negative, so there is nothing to tell "
            "apart. Train on positive and negative bags."
        )
    return positive


def _from_bags(bags: Any, classlab: Any, bagid: Any) -> Dataset:
    parts = [any_dataset(bag, copy=False) for bag in bags]
    sizes = np.array([len(part) for part in parts])
    if not sizes.all():
        raise PrpyError(f"the bag at index {sizes.argmin()} has no instances. Leave it out.")
    if len(widths := {part.shape[1] for part in parts}) > 1:
        raise PrpyError(
            f"the bags have different numbers of features: {sorted(widths)}. Give each the same "
            "features, one instance to a row."
        )
    plain = not any(isinstance(bag, Dataset) or is_pandas(bag) for bag in bags)
    if plain:
        a = Dataset(np.vstack([part.data for part in parts]))
    else:
        a = vertcat([part.replace(idents={"ident": part.ident}) for part in parts])
    names = np.arange(1, len(sizes) + 1) if bagid is None else _one_per_bag(bagid, sizes, "bagid")
    if len(set(names.tolist())) < len(names):
        raise PrpyError("bagid gives several bags the same name. Give each its own.")
    a = a.with_ident(np.repeat(names, sizes), BAG)
    if classlab is None:
        return a
    labels = [classlab] * len(sizes) if np.ndim(classlab) == 0 else classlab
    return a.relabelled(Labelling.crisp(np.repeat(_one_per_bag(labels, sizes), sizes), len(a)))


def _one_per_bag(values: Any, sizes: np.ndarray, name: str = "classlab") -> np.ndarray:
    vector = as_vector(values, name, None if hasattr(values, "__array__") else object)
    if len(vector) != len(sizes):
        raise PrpyError(
            f"{name} has {counted(len(vector), 'value')} for {counted(len(sizes), 'bag')}. "
            "Give one to each bag."
        )
    return vector


def _classes_as_positive(a: Dataset, chosen: np.ndarray) -> Labelling:
    check_classes(a)
    if not (numbers := match_names(chosen, a.lablist)).all():
        raise PrpyError(
            f"there is no class {described(chosen[numbers == 0][0])} to make positive. "
            f"Choose from {described(a.lablist.tolist())}."
        )
    return Labelling((1 + np.isin(a.nlab, numbers)) * (a.nlab > 0), CLASSES)


def _names_classes(a: Dataset, classlab: Any) -> bool:
    """Whether these are classes to make positive, rather than labels for instances or bags."""
    if np.ndim(classlab) == 0:
        return bool(a.nlab.any())
    given = np.ravel(classlab).tolist()
    return len(given) < len(a.lablist) and set(given) <= set(a.lablist.tolist())


def _labelled(a: Dataset, classlab: Any, index: BagIndex) -> Dataset:
    if _names_classes(a, classlab):
        labelling = _classes_as_positive(a, number_labels(np.ravel(classlab))[1])
    elif np.size(classlab) == len(index) < len(a):
        labelling = Labelling.crisp(_in_bag_order(classlab, index), len(index)).take(index.numbers)
    else:
        labelling = a.read_labels(classlab, "crisp")
    # The classes that it had stay, as another labelling.
    return (a.replace(lablistname=MIL_LABELS) if a.nlab.any() else a).relabelled(labelling)


def _in_bag_order(labels: Any, index: BagIndex) -> Any:
    if not is_pandas(labels):
        return labels
    if set(labels.index) != set(index.names.tolist()):
        raise PrpyError(
            "the index of the bags' labels does not hold the names of the bags. Index them by "
            "name, or pass an array in the order of getbags."
        )
    return labels.loc[index.names].to_numpy()


def with_label_rule(a: Dataset, rule: str | float) -> Dataset:
    """With this combining rule in ``user``, where the toolbox keeps it."""
    if a.user is None or isinstance(a.user, dict):
        return a.replace(user=(a.user or {}) | {"mil": {"combinerule": rule}})
    if rule != "presence":
        raise PrpyError(
            f"the combining rule is kept in the user field, which holds {described(a.user)}. "
            "Put that in a dict first, with setuser."
        )
    return a


@checked
def genmil(
    x: Any,
    classlab: Any = None,
    bagid: Any = None,
    combrule: Annotated[str | float, check_label_rule] | None = None,
) -> Dataset:
    """A dataset for multiple instance learning: instances in rows, each in a bag.

    The identifier 'milbag' holds each instance's bag name. Bags are in order of first appearance,
    and their rows may interleave. ``gendat``, ``prcrossval`` and the curves keep them whole.

    Parameters
    ----------
    x : matrix or Dataset of instances, or a list of matrices, one to each bag
    classlab : optional
        'positive' or 'negative' for each instance, or for each bag. For a labelled dataset it may
        be the name of the class that is positive, or a list of some: all others become negative,
        in a new labelling 'millab'. Other labels will do if each bag has only one.
    bagid : a number or a string for each instance, or for each bag of a list, optional
        By default the bags that ``x`` has; or else each row or matrix is a bag, numbered from 1.
    combrule : {'presence', 'first', 'majority'} or number, default that of ``x`` or 'presence'
        A bag is positive if any instance is, if its first is, or if more than half are. A number
        is the fraction, or from 1 the count, of the instances that must at least be positive.
        A bag of one instance always has the label of that.

    See Also
    --------
    getbags, milmerge, milvector, simple_mil

    References
    ----------
    Dietterich, Lathrop and Lozano-Perez, Solving the multiple instance problem with axis-parallel
      rectangles, Artificial Intelligence 89, 1997.

    Examples
    --------
    >>> a = genmil([1, 9, 2, 3], ["negative", "positive", "negative", "negative"], list("ppqq"))
    >>> getbags(a, full_output=True).lab.tolist()
    ['positive', 'negative']
    >>> bagsizes(genmil([np.zeros((3, 2)), np.ones((1, 2))], ["negative", "positive"]))
    array([3, 1])
    """
    if is_list_of_bags(x):
        a = _from_bags(x, classlab, bagid)
        BagIndex.of(a)
        return with_label_rule(a, combrule or "presence")
    a = any_dataset(x)
    if bagid is not None:
        given = by_object(bagid, a, "bagid")
        a = a.with_ident(given if hasattr(given, "__array__") else np.array(given, object), BAG)
    elif BAG not in a.idents:
        a = a.with_ident(np.arange(1, len(a) + 1), BAG)
    index = BagIndex.of(a)
    a = a.with_ident(index.names[index.numbers], BAG)
    a = _with_mil_labels_current(a) if classlab is None else _labelled(a, classlab, index)
    return with_label_rule(a, combrule or label_rule(a))


def milmerge(*sets: Dataset) -> Dataset:
    """Join sets of bags, as ``vertcat`` does, renaming a bag whose name is taken.

    Numbers are raised by the highest name so far, and words get a number: 'p' becomes 'p_2'.

    Parameters
    ----------
    *sets : Datasets from ``genmil``, or one list of them

    See Also
    --------
    genmil, vertcat

    Examples
    --------
    >>> a = genmil([5, 6, 7], "positive", [1, 1, 2])
    >>> getbagid(milmerge(a, a))
    array([1, 1, 2, 3, 3, 4])
    """
    given = sets[0] if len(sets) == 1 and isinstance(sets[0], list | tuple) else sets
    with on_behalf_of("milmerge"):
        parts = [any_dataset(a) for a in given]
        indices = [BagIndex.of(a) for a in parts]
        kind = str if any(are_words(index.names) for index in indices) else None
        taken: list[np.ndarray] = []
        for position, index in enumerate(indices):
            names = np.asarray(index.names, kind)
            names = _apart_from(np.concatenate(taken), names) if taken else names
            parts[position] = parts[position].with_ident(names[index.numbers], BAG)
            taken.append(names)
    whole: Dataset = vertcat(parts)
    return whole


def _apart_from(taken: np.ndarray, names: np.ndarray) -> np.ndarray:
    if not (clashes := np.isin(names, taken)).any():
        return names
    if not are_words(names):
        return names + (taken.max() + max(1 - names.min(), 0))
    renamed = names.astype(object)
    renamed[clashes] = unused_names(np.concatenate([taken, names]), names[clashes])
    return renamed.astype(str)


@checked
@with_indices(outputs=("rows",))
def getbags(a: AnyData) -> BagParts:
    """The bags of a dataset, in order of first appearance, as a list of matrices.

    Returns
    -------
    bags : list of ndarray
    lab, bagid : ndarray
        With ``full_output``: each bag's label by the combining rule, and its name.
    rows : list of ndarray
        With ``full_output``: each bag's rows in ``a``.

    See Also
    --------
    genmil, bagsizes, getbagid

    Examples
    --------
    >>> getbags(genmil([1, 2, 3], None, ["q", "p", "q"]))
    [array([[1.],
           [3.]]), array([[2.]])]
    """
    a, index = _with_mil_labels_current(a.loaded()), BagIndex.of(a)
    labelling = bag_labelling(a, index)
    lab = labelling.labels if labelling.targets is None else labelling.targets.copy()
    rows = np.split(index.order, index.bounds[1:-1])[: len(index)]
    return BagParts([bag.copy() for bag in Bags.of(a, index)], lab, index.names, rows)


@checked
def getbagid(a: AnyData) -> np.ndarray:
    """The name of each instance's bag. These are names, not indices.

    See Also
    --------
    getbags, genmil

    Examples
    --------
    >>> getbagid(genmil([np.zeros((2, 4)), np.ones((1, 4))]))
    array([1, 1, 2])
    """
    index = BagIndex.of(a)
    return index.names[index.numbers]


@checked
def bagsizes(a: Any) -> np.ndarray:
    """The number of instances in each bag of a dataset, or of a list from ``getbags``.

    See Also
    --------
    getbags, classsizes

    Examples
    --------
    >>> bagsizes(genmil([1, 2, 3], None, ["q", "p", "q"]))
    array([2, 1])
    """
    if is_list_of_bags(a):
        return np.array([len(bag) for bag in a])
    return BagIndex.of(any_dataset(a, copy=False)).sizes


@checked
def ismilset(a: Any, labeled: bool = True) -> bool:
    """Whether this is a dataset with bags, and with the labels 'positive' and 'negative'.

    Parameters
    ----------
    labeled : bool
        False asks for the bags only.

    See Also
    --------
    genmil, ispositive

    Examples
    --------
    >>> a = genmil([1, 2, 3], None, [1, 1, 2])
    >>> ismilset(a), ismilset(a, False)
    (False, True)
    """
    if not isinstance(a, Dataset) or BAG not in a.idents:
        return False
    return not labeled or has_mil_labels(_with_mil_labels_current(a))


@checked
def ispositive(a: Any) -> np.ndarray:
    """For each row of a dataset, or each of some labels, whether it is 'positive'.

    See Also
    --------
    getbags, ismilset

    Examples
    --------
    >>> ispositive(["negative", "positive", None])
    array([False,  True, False])
    """
    if isinstance(a, Dataset):
        labelling = _with_mil_labels_current(a).labelling
    else:
        labelling = Labelling(*number_labels([a] if isinstance(a, str) else a))
    return np.array([False, *(name == POSITIVE for name in labelling.names)])[labelling.nlab]
