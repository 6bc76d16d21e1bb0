"""Dropping the features that are constant."""

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError
from prpy.transform.column_selection import Selection

_ROUNDING_ULPS = 2


@trainable(name="Varying FeatSel")
def featselv(a: Dataset) -> Selection:
    """Select the features that vary: a variance threshold of 0.

    The units do not matter. Values that differ by rounding only, as 0.3 and 0.1 + 0.2
    do, count as equal. Labels play no part.

    Returns
    -------
    Mapping
        With the indices of those features in ``selected``.

    See Also
    --------
    featsel, featseli, reducm

    Examples
    --------
    >>> featselv(np.array([[1, 7, 0], [2, 7, 1e-9]])).selected
    array([0, 2])
    """
    low, high = a.data.min(axis=0), a.data.max(axis=0)
    varies = high - low > _ROUNDING_ULPS * np.spacing(np.abs(high))
    if not varies.any():
        raise PrpyError("all objects are equal, so no feature is left. Give it some that differ.")
    return Selection.of(a, np.flatnonzero(varies))
