"""``milroc``: the ROC curve of a classifier of bags."""

import numpy as np

from prpy.bags.sets import has_mil_labels, ispositive
from prpy.core.bag_labels import NEGATIVE, POSITIVE
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, listed
from prpy.core.labelling import Labelling
from prpy.core.mapping_checks import TrainedMappings
from prpy.oneclass.curves import CurveAndThresholds, roc_of
from prpy.oneclass.outputs import columns_named, outputs_of
from prpy.oneclass.sets import OUTLIER, TARGET


def _with_target_column(d: Dataset) -> Dataset:
    """The outputs, with the one that rises with the positive class named 'target'."""
    positive, negative = columns_named(d, POSITIVE), columns_named(d, NEGATIVE)
    if len(positive) == 1:
        return d.with_featlab(np.where(d.featlab == POSITIVE, TARGET, OUTLIER))
    if not len(positive) and len(negative) == 1:
        return d.with_values(-d.data[:, negative], np.array([TARGET]))
    if d.shape[1] > 1 and len(d.featlab):
        raise PrpyError(
            f"one column must be named 'positive', but their names are {listed(d.featlab.tolist())}"
            ". Apply one classifier of bags, or select a column."
        )
    return d[:, 0].with_featlab([TARGET])


@fixed(takes="dataset", role="measure", name="ROC")
def milroc(a: Dataset, w: TrainedMappings | None = None) -> CurveAndThresholds:
    """The ROC curve of a classifier of bags: its two errors at every threshold.

    The rows are ranked by their output 'positive'; without that, by minus the output 'negative',
    or else by the first. It is ``dd_roc`` with the positive bags as the targets. Put ``classc``
    after a density classifier such as ``ldc``, to rank its posteriors.

    Parameters
    ----------
    a : Dataset with the labels 'positive' and 'negative'
        A classifier's outputs, or with ``w`` the test set.
    w : trained classifier, optional

    Returns
    -------
    e : curve
        ``np.asarray(e)`` has rows of (false negative rate, false positive rate). ``dd_auc`` gives
        its area, and ``plotroc`` draws it.
    thr : array
        With ``full_output``: for each row the least output that counts as positive.

    See Also
    --------
    dd_roc, dd_auc, plotroc, milcombine

    Examples
    --------
    >>> a = genmil([0.9, 0.4, 0.6, 0.1], ["positive", "positive", "negative", "negative"])
    >>> dd_auc(milroc(a))
    0.75
    """
    d = outputs_of(a, w)
    positive = ispositive(d)
    if not has_mil_labels(d) or not 0 < positive.sum() < np.count_nonzero(d.nlab):
        raise PrpyError(
            "a ROC curve needs both 'positive' and 'negative' bags, but the classes are "
            f"{listed(d.lablist[d.labelling.sizes > 0].tolist())}. Test on both; "
            "genmil(a, class_name) makes a class positive."
        )
    labelling = Labelling((1 + positive) * (d.nlab > 0), np.array([OUTLIER, TARGET]))
    e = roc_of(_with_target_column(d).relabelled(labelling))
    return CurveAndThresholds(e, e.thr)
