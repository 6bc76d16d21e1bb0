"""The names of features, and finding features by them."""

from typing import Any

import numpy as np

from prpy.core.decorators import checked, with_indices
from prpy.core.inputs import AnyData
from prpy.core.mapping import Mapping
from prpy.core.names import as_names, number_labels
from prpy.data.fields import DataOrMapping
from prpy.data.label_comparison import matchlablist


@checked
def getfeat(a: DataOrMapping) -> np.ndarray:
    """The names of a dataset's features, or of a mapping's outputs.

    See Also
    --------
    getfeatlab, getlab, findfeatlab

    Examples
    --------
    >>> getfeat(nmc(prdataset([1, 2, 8, 9], ["fig", "fig", "pear", "pear"]))).tolist()
    ['fig', 'pear']
    """
    return (a.labels if isinstance(a, Mapping) else a.featlab).copy()


@checked
@with_indices(outputs=("result",))
def findfeatlab(a: AnyData, labels: Any) -> Any:
    """The indices of the features with this name; for several names, a list of such arrays.

    As in PRTools, a list of one name is that name. A name that no feature has gives an empty array.

    See Also
    --------
    getfeat, setfeatlab, findlabels

    Examples
    --------
    >>> a = prdataset(np.eye(3), featlab=["fig", "pear", "fig"])
    >>> findfeatlab(a, "fig")
    array([0, 2])
    >>> findfeatlab(a, ["pear", "plum"])
    [array([1]), array([], dtype=int64)]
    """
    numbers, names = number_labels(a.featlab)
    wanted = matchlablist(as_names(labels), names)
    found = [np.flatnonzero(numbers == (number or -1)) for number in wanted]
    return found[0] if len(found) == 1 else found
