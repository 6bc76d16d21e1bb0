"""The threshold that rejects a given fraction of the scores."""

import math
from typing import Any, NamedTuple

import numpy as np

from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError
from prpy.core.parameters import Share


class Threshold(NamedTuple):
    thr: float
    frac: int


def _neighbours(values: np.ndarray, share: float) -> tuple[float, float, int]:
    """The sorted values k and k + 1, counting from 1, and k; at either end, the extreme twice."""
    k = math.floor(share * len(values) + 0.5)
    ranks = [max(k, 1) - 1, min(k, len(values) - 1)]
    low, high = np.partition(values, ranks)[ranks].tolist()
    return low, high, max(k, 1)


def _between(low: float, high: float, *, logarithms: bool = False) -> float:
    """Midway, and such that ``>=`` accepts ``high`` and rejects a ``low`` that is less."""
    if low == high:
        return high
    if high == math.inf:
        return math.nextafter(low, math.inf)
    middle = float(np.logaddexp(low, high)) - math.log(2) if logarithms else low / 2 + high / 2
    return middle if low < middle <= high else high


def lower_threshold(scores: np.ndarray, fracrej: float, *, logarithms: bool = False) -> float:
    """Below which that fraction lies. With ``logarithms``, midway between the numbers they mean."""
    return _between(*_neighbours(scores, fracrej)[:2], logarithms=logarithms)


def upper_threshold(distances: np.ndarray, fracrej: float) -> float:
    """Above which that fraction lies."""
    low, high, _ = _neighbours(distances, 1 - fracrej)
    return 0.0 - _between(-high, -low)


@checked
def dd_threshold(d: Any, frac: Share) -> Threshold:
    """The threshold below which a fraction of the values lies.

    With k the fraction times the number of values, halves rounded up, it is midway between the
    sorted values k and k + 1. If k is 0 it is the least value, and if k is all of them the largest.

    Parameters
    ----------
    d : vector
    frac : float from 0 to 1

    Returns
    -------
    thr : float
    frac : int
        With ``full_output``: the count k, or 1 if that is 0.

    See Also
    --------
    dd_setfn, data_description

    Examples
    --------
    >>> dd_threshold([4, 1, 3, 2], 0.25)
    1.5
    """
    values = as_vector(d.data if isinstance(d, Dataset) else d, "d", np.float64)
    if not len(values) or np.isnan(values).any():
        raise PrpyError("d must hold at least one value and no NaN. Drop the missing values.")
    low, high, k = _neighbours(values, frac)
    return Threshold(_between(low, high), k)
