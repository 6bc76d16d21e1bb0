"""Comparing lists of labels, and looking up one in another."""

from typing import Any, NamedTuple

import numpy as np

from prpy.core.alignment import by_index
from prpy.core.arrays import as_matrix, is_pandas
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError
from prpy.core.names import NO_NAMES, are_words, as_names, match_names, number_labels, renumbered


class Differences(NamedTuple):
    """The number of labels that differ, and for each whether it is equal."""

    n: int
    c: np.ndarray


class Comparison(NamedTuple):
    """The indices of the labels that differ, and of those that are equal."""

    jne: np.ndarray
    jeq: np.ndarray


def _is_table(labels: Any) -> bool:
    shape = labels.shape if hasattr(labels, "shape") else np.array(labels, object).shape
    return len(shape) == 2 and min(shape) > 1


def _equal_rows(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    if first.shape != second.shape:
        raise PrpyError(
            f"the labels are matrices of sizes {first.shape} and {second.shape}. Give soft labels "
            "or targets of one size, or class names on both sides."
        )
    return np.asarray(((first == second) | (np.isnan(first) & np.isnan(second))).all(axis=1))


def _are_equal(first: Any, second: Any) -> np.ndarray:
    if first is None or second is None:
        given = second if first is None else first
        count = 0 if given is None else len(given if _is_table(given) else as_names(given))
        return np.zeros(count, bool)
    if is_pandas(first):
        second = by_index(second, first.index, "the second list")
    if _is_table(first) and _is_table(second):
        if is_pandas(first) and is_pandas(second) and {*first.columns} == {*second.columns}:
            second = second[first.columns]
        return _equal_rows(as_matrix(first, copy=False), as_matrix(second, copy=False))
    (nlab, names), (other, other_names) = number_labels(first), number_labels(second)
    if len(nlab) != len(other):
        raise PrpyError(
            f"the lists have {len(nlab)} and {len(other)} labels. Give both one to each object."
        )
    return np.asarray((renumbered(other, other_names, names) == nlab) & ((other > 0) == (nlab > 0)))


@checked
def nlabcmp(lab1: Any = None, lab2: Any = None) -> Any:
    """The number of places where two lists of labels differ.

    Two unlabelled objects agree. Matrices of soft labels or targets are compared row by row, and
    against an empty list all labels differ.

    Returns
    -------
    n : int
    c : boolean array
        With ``full_output``: True where the labels are equal.

    See Also
    --------
    labcmp, testc, confmat

    Examples
    --------
    >>> a = iris()
    >>> nlabcmp(a * ldc(a) * labeld, getlab(a))
    3
    """
    equal = _are_equal(lab1, lab2)
    return Differences(int(np.count_nonzero(~equal)), equal)


@checked
@with_indices(outputs=("jne", "jeq"))
def labcmp(labels1: Any = None, labels2: Any = None) -> Any:
    """The indices at which two lists of labels differ, such as those of misclassified objects.

    The lists are compared as by ``nlabcmp``.

    Returns
    -------
    jne : indices
    jeq : indices
        With ``full_output``: where the labels are equal.

    See Also
    --------
    nlabcmp, labeld, findlabels

    Examples
    --------
    >>> a = iris()
    >>> labcmp(a * ldc(a) * labeld, getlab(a))
    array([ 70,  83, 133])
    """
    equal = _are_equal(labels1, labels2)
    return Comparison(np.flatnonzero(~equal), np.flatnonzero(equal))


@checked
def matchlablist(lablist1: Any = None, lablist2: Any = None) -> np.ndarray:
    """For each name in ``lablist1`` its class number in ``lablist2``: from 1, or 0 if it is absent.

    A name that is there more than once gets its first number. No string matches a number.

    See Also
    --------
    getclassi, renumlab, findfeatlab

    Examples
    --------
    >>> matchlablist(["pear", "plum", "fig"], ["fig", "pear"])
    array([2, 0, 1])
    """
    labels, names = (NO_NAMES if one is None else as_names(one) for one in (lablist1, lablist2))
    if are_words(labels) != are_words(names):
        return np.zeros(len(labels), np.int64)
    from_end = match_names(labels, names[::-1])
    return np.where(from_end > 0, len(names) + 1 - from_end, 0)
