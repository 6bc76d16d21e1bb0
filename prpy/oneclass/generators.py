"""Artificial outliers."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core.chains import left_out
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.inputs import features
from prpy.core.memory import check_memory
from prpy.core.parameters import Count, positive
from prpy.core.random import Seed, random_source
from prpy.oneclass.sets import OUTLIER, gendatoc, isocset, targets_of, training_set
from prpy.oneclass.svdd import incsvdd


class OutliersAndBall(NamedTuple):
    z: Dataset
    r: float
    centre: np.ndarray


def _smallest_ball(x: np.ndarray) -> tuple[np.ndarray, float]:
    if not np.ptp(x, axis=0).any():
        raise PrpyError("the targets do not differ, so no ball fits round them. Give more objects.")
    w = incsvdd(x, 0)
    centre = np.average(w.sv, axis=0, weights=w.alf)
    # The solver stops at a tolerance. If it found the right support, their circumcentre is exact.
    edges = w.sv[1:] - w.sv[0]
    circumcentre = w.sv[0] + np.linalg.lstsq(edges, np.vecdot(edges, edges) / 2)[0]
    balls = [(one, float(np.linalg.norm(x - one, axis=1).max())) for one in (circumcentre, centre)]
    return min(balls, key=lambda ball: ball[1])


@fixed(takes="anything", name="Uniform Sphr.", when_trained=left_out, row_outputs=("centre",))
def gendatout(
    a: Any,
    n: Count = 100,
    dr: Annotated[float, positive] = 1.1,
    keepdata: bool = False,
    *,
    rng: Seed | None = None,
) -> OutliersAndBall:
    """Artificial outliers, uniform in the smallest ball round the targets, somewhat enlarged.

    The fraction of them that a description accepts estimates the volume that it covers. With more
    than some ten features the targets fill so little of the ball that hardly any is accepted.

    Parameters
    ----------
    a : Dataset or array
        Of a one-class set only the targets count; of any other, all objects.
    n : int, default 100
    dr : float, default 1.1
        The factor on the radius.
    keepdata : bool, default False
        Whether the targets are in the result too, before the outliers.
    rng : int or Generator, optional

    Returns
    -------
    z : one-class Dataset
    r, centre
        With ``full_output``: the enlarged radius, and the centre of the ball.

    See Also
    --------
    gendatoc, incsvdd, dd_error

    References
    ----------
    Tax and Duin, Uniform object generation for optimizing one-class classifiers, Journal of
    Machine Learning Research 2, 2001.

    Examples
    --------
    >>> z, r, centre = gendatout(np.array([[0, 0], [6, 8], [3, 3]]), 50, full_output=True)
    >>> z.lablist.tolist(), len(z), round(r, 6), centre.round(6)
    (['outlier'], 50, 5.5, array([3., 4.]))
    """
    a = features(a)
    a = targets_of(training_set(a)) if isocset(a) else a
    check_memory(2 * n * a.shape[1], f"a set of {n:,} outliers", "Ask for fewer.")
    centre, radius = _smallest_ball(np.asarray(a.data, np.float64))
    source, radius = random_source(rng), dr * radius
    x = source.standard_normal((n, a.shape[1]))
    lengths = radius * source.random(n) ** (1 / a.shape[1])
    x *= (lengths / np.linalg.norm(x, axis=1))[:, None]
    z = Dataset(x + centre, OUTLIER).replace(featlab=a.featlab, featsize=a.featsize)
    z = gendatoc(a, z) if keepdata else z
    return OutliersAndBall(z.replace(name="Artificial outliers"), radius, centre)
