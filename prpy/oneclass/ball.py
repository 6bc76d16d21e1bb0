"""The smallest weighted L_p ball round the mean of the targets."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.parameters import positive
from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows
from prpy.oneclass.description import Fracrej, data_description
from prpy.oneclass.lp.subproblem import by_highs

_CONSTANT_BELOW = 1e-9  # the range of a feature's deviations, relative to the largest
_ROUNDING = 1e-14  # of the mean
_TOLERANCE = 1e-9
_MAX_EXPONENT = 300
_MIN_ROWS = 100  # that may join at a time


@stored("lp_ball", "mn w p", shapes="mn[K] w[K] p[]")
@dataclass(frozen=True)
class Ball:
    """``abs(x - mn)**p @ w``."""

    mn: np.ndarray
    w: np.ndarray
    p: float

    def distance(self, x: np.ndarray) -> np.ndarray:
        used = self.w > 0
        mean, weights = self.mn[used], self.w[used]
        with np.errstate(over="ignore"):
            return by_rows(lambda block: np.abs(block[:, used] - mean) ** self.p @ weights, x)


def _packing(terms: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """The v >= 0 that maximises ``gains @ v`` with ``terms @ v <= 1``, by row generation.

    That is the programme for the weights, divided by its optimum and scaled to terms of at most 1.
    """
    rows = np.unique(terms.argmax(axis=0))
    while True:
        v: np.ndarray = by_highs(-gains, terms[rows], np.ones(len(rows))).x.clip(0)
        scores = terms @ v
        scores[rows] = 0
        if not len(violators := (scores > 1 + _TOLERANCE).nonzero()[0]):
            return v
        rows = np.r_[rows, violators[np.argsort(-scores[violators])[: _MIN_ROWS + len(rows) // 2]]]


@data_description(name="Lp-ball")
def ball_dd(a: Dataset, fracrej: Fracrej = 0.1, p: Annotated[float, positive] = 1) -> Ball:
    """A weighted L_p ball round the mean m of the targets, with the score ``abs(x - m)**p @ w``.

    The weights are at least 0, sum to 1, and minimise the largest score of a target. So they
    favour features with a small spread, and depend on the units. A feature in which all targets
    are equally far from the mean gets none; if that holds for all, they get equal weights.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    p : float above 0, default 1

    Returns
    -------
    w : trained mapping
        With the mean ``mn``, and a weight for each feature in ``w``.

    See Also
    --------
    lpdd, incsvdd, gauss_dd

    References
    ----------
    Tax, Juszczak, Pekalska and Duin, Outlier detection using ball descriptions with adjustable
    metric, Structural, Syntactic, and Statistical Pattern Recognition, 2006.

    Examples
    --------
    >>> w = ball_dd(np.array([[-1, 0], [1, 0], [0, -3], [0, 3]]))
    >>> w.w.round(3)
    array([0.75, 0.25])
    """
    x = a.data
    mean = x[0] + (x - x[0]).mean(axis=0, dtype=np.float64)
    deviations = np.abs(x - mean)
    largest, weights = deviations.max(axis=0), np.zeros(len(mean))
    varies = np.ptp(deviations, axis=0) > _CONSTANT_BELOW * largest + _ROUNDING * np.abs(mean)
    if not varies.any():
        return Ball(mean, weights + 1 / len(mean), p)
    largest = largest[varies]
    if abs(p * np.log10(largest.min())) > _MAX_EXPONENT:
        raise PrpyError(
            f"deviations of {largest.min():.3g} to the power {p:g} are beyond the range of floats. "
            "Lower p, or scale the features first, with scalem('variance')."
        )
    gains = (largest.min() / largest) ** p
    weights[varies] = gains * _packing((deviations[:, varies] / largest) ** p, gains)
    return Ball(mean, weights / weights.sum(), p)
