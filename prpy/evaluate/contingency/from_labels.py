"""``contingency``: from true and predicted labels to a contingency table."""

from typing import Annotated, Any

import numpy as np

from prpy.core.alignment import by_index, by_object
from prpy.core.arrays import frozen, is_pandas
from prpy.core.dataset import GROUPS, Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError
from prpy.core.inputs import outputs
from prpy.core.labelling import Labelling
from prpy.core.mapping import Mapping
from prpy.core.names import as_names, check_shared_classes, positive_index, renumbered, united
from prpy.core.parameters import number, refuse
from prpy.data.groups import group_numbers, grouped, read_groups
from prpy.evaluate.confusion_matrix import labellings_of_outputs, paired_labellings
from prpy.evaluate.contingency.table import Contingency, count_cells
from prpy.evaluate.metrics.measure import labelled_outputs

_MAX_CLASSES = 200  # the intervals take memory in the cube of this


def _check_level(value: Any, name: str) -> float:
    level = number()(value, name)
    return level if 0 < level < 1 else refuse(name, "between 0 and 1, such as 0.95", value)


def _check_predictions(value: Any, name: str) -> Any:
    if isinstance(value, Mapping) and value.kind == "untrained":
        refuse(name, "labels or a trained classifier", value)
    if np.isscalar(value):
        raise UsageError(
            f"got one value for the predictions. For a class write positive={value!r}."
        )
    return value if isinstance(value, Mapping | Dataset) or is_pandas(value) else as_names(value)


def _labellings(
    true: Any, predicted: Any, groups: Any
) -> tuple[Labelling, Labelling, Labelling | None]:
    """The true labels, the predicted ones and any groups, from each form of the call."""
    if not isinstance(true, Dataset):
        if predicted is None:
            raise UsageError(
                "the predicted labels are missing. Pass two sets of labels, or the outputs of a "
                "classifier on a labelled set: a * w * contingency."
            )
        y_true, y_pred = paired_labellings(true, predicted)
        if indexed := [one for one in (true, predicted) if is_pandas(one)]:
            groups = by_index(groups, indexed[0].index, "groups")
        return y_true, y_pred, None if groups is None else read_groups(groups, len(y_true.nlab))
    a = grouped(true, groups)
    if predicted is None or isinstance(predicted, Mapping):
        a = outputs(a if predicted is None else a * predicted)
        a = labelled_outputs(a, None)
        return *labellings_of_outputs(a), a.labellings.get(GROUPS)
    y_pred = paired_labellings(a.labelling.labels, by_object(predicted, a, "predicted"))[1]
    return a.labelling, y_pred, a.labellings.get(GROUPS)


def _classes(y_true: Labelling, y_pred: Labelling, positive: Any) -> np.ndarray:
    """The classes that occur; if that is only one, also those that were merely named."""
    names = united([y_true.names, y_pred.names])
    if len(names) > _MAX_CLASSES:
        raise PrpyError(
            f"there are {len(names)} classes, and the limit is {_MAX_CLASSES}. "
            "Check that these are labels, and not measurements or scores; for more, use confmat."
        )
    are_scores = y_pred.names.dtype.kind == "f" and np.any(y_pred.names % 1)
    if are_scores and not np.isin(y_pred.names[y_pred.names % 1 > 0], y_true.names).any():
        raise PrpyError(
            "the predictions must be labels, not scores. Apply a threshold first, or use prroc."
        )
    if len(y_true.names) > 1:  # the objects of one class can all be missed
        check_shared_classes(y_true.names, y_pred.names)
    if positive is None and names.tolist() == [0]:
        positive = names.dtype.type(1)
    if positive is not None and len(names) == 1:
        return united([names, as_names(positive)])
    occurring = {positive} if np.isscalar(positive) else set()
    for labelling in (y_true, y_pred):
        occurring.update(labelling.without_empty_classes().names.tolist())
    kept = [name in occurring for name in names.tolist()]
    return names[kept] if sum(kept) > 1 else names


@fixed(takes="anything", role="measure")
def contingency(
    true: Any,
    predicted: Annotated[Any, _check_predictions] | None = None,
    *,
    positive: Any = None,
    groups: Any = None,
    level: Annotated[float, _check_level] = 0.95,
) -> Contingency:
    """The 2 x 2 table of a test, with sensitivity, specificity and the predictive values.

    Objects are counted, so priors play no part. Unlabelled and rejected ones are left out, and
    the table says how many. A ratio of 0/0 is NaN, and is shown as undefined.

    The confidence intervals are Wilson's score intervals. That of F1 follows from the one of
    ``TP / (TP + FP + FN)``. Those of Youden's index and of the means combine the intervals of
    their terms, by Newcombe's method and its generalisation, MOVER. That of a mean over three
    classes or more is at least as wide as Wilson's for one proportion of the same precision. They
    cover the sampling error of the test set, and not that of the training set.

    Parameters
    ----------
    true : M labels, or a labelled Dataset
        Without ``predicted``, a classifier's outputs: ``a * w * contingency``.
    predicted : M labels, or for a Dataset a trained classifier
    positive : class name, optional
        By default 1 beside 0 or -1, True beside False, 'positive' beside 'negative', 'target'
        beside 'outlier', and the first of any other two classes. Of more classes, each is then
        taken against the rest, and the counts and rates are arrays in the order of ``lablist``.
    groups : as for ``setgroups``; by default the dataset's own
        The intervals then rest on the variance between the groups: they use the effective
        sample size and Student's t. A rate that was measured in one group has no interval.
    level : float
        The confidence level of the intervals.

    Returns
    -------
    Contingency
        It has ``tp``, ``fn``, ``fp``, ``tn``, ``n``, ``sensitivity``, ``specificity``, ``ppv``,
        ``npv``, ``youden``, ``f1``, ``accuracy`` and ``balanced_accuracy``. For the name of a
        rate, ``interval(name)`` is ``(low, high)``, ``estimate(name)`` is ``(value, low, high)``
        and ``mean(name)`` is that for its mean over the classes. ``against_rest(positive)`` is
        another class's table, and ``to_frame()`` has all classes.

    See Also
    --------
    confmat, prroc, thresholdc

    References
    ----------
    Brown, Cai and DasGupta, Interval estimation for a binomial proportion, Stat. Sci. 16, 2001.
    Newcombe, Interval estimation for the difference between independent proportions: comparison
      of eleven methods, Statistics in Medicine 17, 1998.

    Examples
    --------
    >>> c = contingency([1, 2, 1, 1, 2], [1, 2, 2, 1, 1])
    >>> c.tp, c.fn, c.fp, c.tn, c.specificity
    (2, 1, 1, 1, 0.5)
    >>> np.round(c.interval("specificity"), 2)
    array([0.09, 0.91])
    >>> contingency(list("aabbcc"), list("aabccc")).sensitivity
    array([1. , 0.5, 1. ])
    """
    y_true, y_pred, grouping = _labellings(true, predicted, groups)
    positive = positive.rstrip(" ") if isinstance(positive, str) else positive
    names = _classes(y_true, y_pred, positive)
    labelled = y_true.nlab > 0
    kept = labelled & (y_pred.nlab > 0)
    if not kept.any():
        raise PrpyError("no labelled object has a prediction, so there is nothing to count.")
    rows, columns = (renumbered(one.nlab[kept], one.names, names) - 1 for one in (y_true, y_pred))
    group_index = np.zeros_like(rows) if grouping is None else group_numbers(grouping.take(kept))
    table = Contingency(
        count_cells(group_index, rows, columns),
        frozen(names),
        positive_index(names.tolist()) if len(names) <= 2 else None,
        level,
        groups=0 if grouping is None else int(group_index.max()) + 1,
        unlabelled=int(np.count_nonzero(~labelled)),
        rejected=int(np.count_nonzero(labelled & ~kept)),
    )
    return table if positive is None else table.against_rest(positive)
