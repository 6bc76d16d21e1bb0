"""k-centres clustering, with cluster numbers 1..k as the result."""

from typing import NamedTuple

import numpy as np

from prpy import _compiled
from prpy._compiled.distances.metric_spaces import Dissimilarities
from prpy.cluster.multilevel.levels import checked_counts
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.groupby import random_start
from prpy.core.parameters import Count, CountOrZero
from prpy.core.random import Seed, random_source


class Centres(NamedTuple):
    lab: np.ndarray
    j: np.ndarray
    dm: np.ndarray


@fixed(takes="dissimilarities", role="clusterer", index_outputs=("j",), row_outputs=("j", "dm"))
def kcentres(d: Dataset, k: Count = 1, n: CountOrZero = 1, *, rng: Seed | None = None) -> Centres:
    """k-centres clustering, which lowers the largest distance of an object to its nearest centre.

    As in ``dclustk``, each object is assigned to the nearest centre, and the member whose largest
    distance from the others is least becomes the cluster's new centre, until nothing changes.

    Parameters
    ----------
    k : int, default 1
    n : int, default 1
        The number of random starts, of which the best is kept. With 0 the start is the centre
        of all objects, the first other object, and then each time the object farthest on
        average from those before it.
    rng : int or Generator, optional

    Returns
    -------
    ndarray
        Cluster numbers 1..k. With ``full_output``, also the centres' indices ``j`` and the
        clusters' radii ``dm``.

    See Also
    --------
    dclustk, dclustf : Several levels at once; farthest-first traversal, without iteration.

    Examples
    --------
    >>> kcentres(np.sqrt(distm(prdataset([0, 1, 3, 10, 11, 15]))), 2, 0, full_output=True)
    Centres(lab=array([2, 2, 2, 1, 1, 1]), j=array([4, 1]), dm=array([4., 2.]))
    """
    space, source = Dissimilarities(np.ascontiguousarray(d.data)), random_source(rng)
    checked_counts(space.table, np.array([k]))
    starts = [random_start(space.table, k, source) for _ in range(n)]
    starts = starts or [_compiled.kmedoids.farthest_first.farthest_on_average(space, k)]
    centres, best = _compiled.kmedoids.alternating.best_of_starts(space, starts, "max")
    order, radii = centres.argsort(), np.zeros(k)
    labels = order[np.searchsorted(centres[order], best.prototypes)]
    np.maximum.at(radii, labels, space.paired(best.prototypes))
    return Centres(labels + 1, centres, radii)
