"""The errors of a one-class classifier at one threshold."""

from typing import Any, NamedTuple

import numpy as np

from prpy.core.arithmetic import is_mapping
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, fixed
from prpy.core.errors import PrpyError, listed
from prpy.core.labelling import Labelling
from prpy.core.mapping_checks import TrainedMappings, applicable
from prpy.core.names import are_words, renumbered, united
from prpy.core.parameters import Share
from prpy.core.values import LogValues
from prpy.evaluate.confusion_matrix import (
    Confusion,
    co_occurrences,
    confusion_of,
    labellings_of_outputs,
    paired_labellings,
)
from prpy.oneclass.outputs import columns_named, comparable, outputs_of, target_column
from prpy.oneclass.sets import OUTLIER, TARGET, is_of_class
from prpy.oneclass.threshold import lower_threshold

_SOLE_OUTPUT_THRESHOLD = 0.5


class Errors(NamedTuple):
    e: np.ndarray
    f: np.ndarray
    g: np.ndarray


class ConfusionAndNames(NamedTuple):
    c: Confusion
    lablist: np.ndarray


def targets_and_outliers(d: Dataset, *, both: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The masks of the two classes of a test set, which need not have ``both``."""
    masks = is_of_class(d, TARGET), is_of_class(d, OUTLIER)
    if not d.nlab.any():
        raise PrpyError("the test set has no labels. Make it with gendatoc(targets, outliers).")
    if np.count_nonzero(d.nlab) > np.count_nonzero(masks[0] | masks[1]):
        raise PrpyError(
            f"the test set is not a one-class set: its classes are {listed(d.lablist.tolist())}. "
            "Choose the target class with oc_set."
        )
    for name, mask in zip((TARGET, OUTLIER), masks, strict=True):
        if both and not mask.any():
            raise PrpyError(
                f"the test set has no {name} objects, and this needs both classes. "
                "dd_error does with one; gendatout makes artificial outliers."
            )
    return masks


def _decisions(d: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Which objects are called target, and which outlier. A reject option may call them neither."""
    if len(columns_named(d, TARGET)) < 2:
        target_column(d)
    if d.shape[1] == 1:
        if d.data.min() < 0 or d.data.max() > 1:
            raise PrpyError(
                "the one output is no posterior, so it has no threshold. Use a data description, "
                "such as from_sklearn(detector, 'description'), or rank the outputs with dd_auc."
            )
        accepted = d.data[:, 0] >= _SOLE_OUTPUT_THRESHOLD
        return accepted, ~accepted
    winners = d.values.winners()
    return (d.featlab == TARGET)[winners], (d.featlab == OUTLIER)[winners]


def _share(mask: np.ndarray, among: np.ndarray) -> float:
    total = np.count_nonzero(among)
    return float(np.count_nonzero(mask & among) / total) if total else np.nan


def _errors(d: Dataset) -> Errors:
    (targets, outliers), (accepted, rejected) = targets_and_outliers(d), _decisions(d)
    recall, accepted = _share(accepted, targets), accepted & (targets | outliers)
    return Errors(
        np.array([_share(~accepted, targets), _share(~rejected, outliers)]),
        np.array([_share(targets, accepted), recall]),
        np.array([recall, _share(outliers, accepted)]),
    )


def error_pair(d: Dataset) -> np.ndarray:
    """The fractions of targets rejected and of outliers accepted."""
    return _errors(d).e


@fixed(takes="dataset", role="measure", name="DD_error", row_outputs=("e", "f", "g"))
def dd_error(a: Dataset, w: TrainedMappings | None = None) -> Errors:
    """The two errors of a one-class classifier: targets rejected, and outliers accepted.

    A fraction of no objects is NaN, as for a test set with one class. Unlabelled objects are left
    out. A lone output must be a posterior, and accepts from 0.5.

    Parameters
    ----------
    a : one-class Dataset
        A classifier's outputs, or with ``w`` the test set.
    w : trained classifier, optional

    Returns
    -------
    e : array
        The fractions of the targets that are rejected, and of the outliers that are accepted.
    f : array
        With ``full_output``: the precision and the recall.
    g : array
        With ``full_output``: the hit rate, which is the recall, and the false alarm rate, which is
        the fraction of outliers among the accepted objects.

    See Also
    --------
    dd_roc, dd_f1, dd_confmat, testc

    Examples
    --------
    >>> a = oc_set(iris(), 2)
    >>> dd_error(a * gauss_dd(a))
    array([0.1 , 0.01])
    """
    return _errors(outputs_of(a, w))


@fixed(takes="dataset", role="measure", name="F1")
def dd_f1(a: Dataset, w: TrainedMappings | None = None) -> float:
    """The F1 score of the target class: ``2 precision recall / (precision + recall)``.

    It is 0 if no target is accepted, and NaN if there is none. ``a`` and ``w`` are as for
    ``dd_error``.

    See Also
    --------
    dd_error, dd_prc, dd_avprec

    Examples
    --------
    >>> a = oc_set(iris(), 2)
    >>> round(dd_f1(a * gauss_dd(a)), 3)
    0.938
    """
    precision, recall = _errors(outputs_of(a, w)).f.tolist()
    return 2 * precision * recall / (precision + recall) if recall > 0 else recall


@checked
def dd_fp(z: Any, w: Any, err: Share) -> float:
    """The fraction of outliers accepted, at the threshold that rejects a fraction of the targets.

    Parameters
    ----------
    z : one-class Dataset with targets and outliers
    w : trained classifier
        The two may be given in either order. An ordinary classifier is judged by its posteriors.
    err : float from 0 to 1
        The fraction of the targets in ``z`` to reject.

    See Also
    --------
    dd_setfn, dd_error, dd_roc

    Examples
    --------
    >>> a = oc_set(iris(), 2)
    >>> dd_fp(a, gauss_dd(a), 0.1)
    0.01
    """
    z, w = (w, z) if is_mapping(z) else (z, w)
    d = comparable(outputs_of(z, applicable(w, "w")))
    (targets, outliers), column = targets_and_outliers(d, both=True), target_column(d)
    values = d.values
    scores = (values.log if isinstance(values, LogValues) else values.array)[:, column]
    threshold = lower_threshold(scores[targets], err, logarithms=isinstance(values, LogValues))
    return _share(scores >= threshold, outliers)


def _in_words(labelling: Labelling) -> Labelling:
    return Labelling(labelling.nlab, labelling.names.astype(str))


@fixed(takes="anything", role="measure", name="DD confusion matrix")
def dd_confmat(lab1: Any, lab2: Any = None) -> ConfusionAndNames:
    """The confusion matrix, with all the classes that occur, sorted, in both rows and columns.

    Entry (i, j) counts the objects of class i that were assigned to j, so for a one-class set
    'outlier' comes first. Unlabelled or rejected objects get a last row and column.

    Parameters
    ----------
    lab1 : M labels, or a labelled Dataset
        A dataset holds a classifier's outputs, or with a classifier it is the test set.
    lab2 : M estimated labels, or a trained classifier, optional

    Returns
    -------
    c : array-like
        As from ``confmat``.
    lablist : array
        With ``full_output``: the classes.

    See Also
    --------
    confmat, dd_error, plotconfmat

    Examples
    --------
    >>> a = oc_set(iris(), 2)
    >>> dd_confmat(a * gauss_dd(a))
    True class in rows, estimated class in columns
             outlier  target  Total
    outlier       99       1    100
    target         5      45     50
    Total        104      46    150
    """
    if is_mapping(lab2):
        lab1, lab2 = outputs_of(lab1, applicable(lab2, "the classifier")), None
    pair = labellings_of_outputs(lab1) if lab2 is None else paired_labellings(lab1, lab2)
    both = [one.as_kind("crisp").without_empty_classes() for one in pair]
    if are_words(both[0].names) != are_words(both[1].names):
        both = list(map(_in_words, both))
    names = np.sort(united([one.names for one in both]))
    true, estimated = (Labelling(renumbered(one.nlab, one.names, names), names) for one in both)
    return ConfusionAndNames(confusion_of(co_occurrences(true, estimated), names, names), names)
