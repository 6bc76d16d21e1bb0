"""Groups of objects, such as the cells of one dish, that no split may divide.

They are one more labelling of the dataset. So they follow the rows into every training set, and
a split deep inside a classifier finds them there.
"""

from typing import Any

import numpy as np

from prpy.core.alignment import by_object
from prpy.core.dataset import GROUPS, Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import AnyData
from prpy.core.labelling import Labelling
from prpy.core.names import number_labels
from prpy.core.parameters import one_of


def read_groups(groups: Any, count: int) -> Labelling:
    """The labelling for one value to each of so many objects."""
    labelling = Labelling(*number_labels(groups))
    if len(labelling.nlab) != count:
        raise PrpyError(
            f"groups has {counted(len(labelling.nlab), 'value')} for {counted(count, 'object')}. "
            "Give one to each object, or the name of one of a dataset's labellings."
        )
    return labelling


def grouped(a: Dataset, groups: Any) -> Dataset:
    """With these groups; None leaves it as it is."""
    if groups is None:
        return a
    if not isinstance(groups, str):
        labelling = read_groups(by_object(groups, a, "groups"), len(a))
        return a.replace(labellings=a.labellings | {GROUPS: labelling})
    labelling = a.labellings[one_of(*a.labellings)(groups, "the name of the groups")]
    if groups == a.lablistname:
        raise PrpyError(
            f"the groups must be another labelling than the classes, but {groups!r} is both. "
            "Make the classes current with changelablist."
        )
    return a.replace(labellings=a.labellings | {GROUPS: Labelling(labelling.nlab, labelling.names)})


def has_groups(a: Dataset) -> bool:
    """Whether splits of this set must keep groups whole."""
    return GROUPS in a.labellings


def group_numbers(groups: Labelling) -> np.ndarray:
    """Each object's group, from 0 and without gaps."""
    if missing := int(np.count_nonzero(groups.nlab == 0)):
        raise PrpyError(
            f"the group is missing for {counted(missing, 'object')}, which could belong to any. "
            "Give each object a group, or leave those out."
        )
    return (np.cumsum(groups.sizes > 0) - 1)[groups.nlab - 1]


@checked
def setgroups(a: AnyData, groups: Any = None) -> Dataset:
    """The dataset with groups that every later split keeps whole.

    Objects from one image, dish or patient resemble each other, so a test on the training set's
    own groups flatters a classifier. ``gendat``, ``prcrossval``, the learning curves and all
    tuning on folds respect the groups, in this set and in every part of it, and the intervals
    of ``contingency`` allow for them. They are kept as the labelling 'split groups'.

    Parameters
    ----------
    groups : the name of one of the labellings of ``a``, or a value for each object
        None removes the groups.

    See Also
    --------
    prcrossval, loso, gendat

    Examples
    --------
    >>> a = setgroups(prdataset(np.arange(8), list("xxxxyyyy")), list("ppqqrrss"))
    >>> folds = prcrossval(a, None, 2)
    >>> np.array_equal(folds[::2], folds[1::2])
    True
    """
    if a.lablistname == GROUPS:
        raise PrpyError("the groups are the current labelling. Choose another with changelablist.")
    if groups is None:
        return a.replace(labellings={k: v for k, v in a.labellings.items() if k != GROUPS})
    return grouped(a, groups)
