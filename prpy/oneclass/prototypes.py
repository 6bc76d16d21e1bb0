"""Data descriptions by the distance to the nearest of a few prototypes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from prpy import _compiled
from prpy._compiled.distances.metric_spaces import Euclidean
from prpy.core.dataset import Dataset
from prpy.core.groupby import random_start
from prpy.core.parameters import Count, number
from prpy.core.random import Seed, random_source
from prpy.core.runtime.deadline import Deadline
from prpy.core.stored import stored
from prpy.oneclass.description import Fracrej, data_description
from prpy.transform.manifold.som import Epochs, GridSize, Neurons, Rates, Widths, som


def _least_squared_distances(x: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    return _compiled.neighbours.search.nearest(x, prototypes, 1).distances[:, 0]


@stored("prototype_description", "w power", shapes="w[n,K] power[]", holds=lambda p: len(p.w))
@dataclass(frozen=True)
class Prototypes:
    """A ``power`` of the distance to the nearest row of ``w``."""

    w: np.ndarray
    power: float

    def distance(self, x: np.ndarray) -> np.ndarray:
        return _least_squared_distances(x, self.w) ** (self.power / 2)


@stored("som_description", "neurons k", holds=lambda grid: len(grid.neurons))
@dataclass(frozen=True)
class NearestNeuron(Neurons):
    def distance(self, x: np.ndarray) -> np.ndarray:
        return _least_squared_distances(x, self.neurons)


@data_description(name=lambda k=5, **_: f"K-Means dd (k={k})")
def kmeans_dd(
    a: Dataset,
    fracrej: Fracrej = 0.1,
    k: Count = 5,
    tol: Annotated[float, number(0)] = 1e-5,
    *,
    rng: Seed | None = None,
) -> Prototypes:
    """k-means data description: the distance, not squared, to the nearest of k centroids.

    They come from Lloyd's algorithm, which starts at random targets.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    k : int, default 5
        There are no more centroids than different targets.
    tol : float, default 1e-5
        The relative decrease of the sum of squared distances at which the iteration stops.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With ``threshold``, and the centroids in the rows of ``w``.

    See Also
    --------
    kcenter_dd, som_dd, prkmeans

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = kmeans_dd(np.array([[0], [2], [10], [14]]), 0, 2, rng=1)
    >>> np.sort(w.w.ravel()), w.threshold
    (array([ 1., 12.]), 2.0)
    """
    start = random_start(a.data, k, random_source(rng))
    if len(start) < k:
        return Prototypes(a.data[start], 1.0)
    run = _compiled.kmeans.lloyd.Lloyd.from_clusters(a.data, list(start[:, None]))
    run.iterate(len(a), Deadline(), tol)
    return Prototypes(run.centroids + run.objects.origin, 1.0)


@data_description(name="K-Centers data description")
def kcenter_dd(
    a: Dataset,
    fracrej: Fracrej = 0.1,
    k: Count = 5,
    nrtries: Count = 25,
    *,
    rng: Seed | None = None,
) -> Prototypes:
    """k-centres data description: the square root of the distance to the nearest of k centres.

    The centres are targets, chosen as in ``kcentres`` to make the largest distance from a target
    to its centre small. So remote targets draw centres to them. No distance matrix is held.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    k : int, default 5
        There are no more centres than different targets.
    nrtries : int, default 25
        The number of random starts, of which the best is kept.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With ``threshold``, and the centres in the rows of ``w``.

    See Also
    --------
    kmeans_dd, som_dd, kcentres

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = kcenter_dd(np.array([[0], [1], [2], [20], [24], [28]]), 0, 2, rng=1)
    >>> np.sort(w.w.ravel()), w.threshold
    (array([ 1., 24.]), 2.0)
    """
    source = random_source(rng)
    starts = [random_start(a.data, k, source) for _ in range(nrtries if k > 1 else 1)]
    centres, _ = _compiled.kmedoids.alternating.best_of_starts(Euclidean(a.data), starts, "max")
    return Prototypes(a.data[centres], 0.5)


@data_description(name="Self-organising Map data description")
def som_dd(
    a: Dataset,
    fracrej: Fracrej = 0.1,
    k: GridSize = (5, 5),
    nrruns: Epochs = (20, 40, 40),
    eta: Rates = (0.5, 0.3, 0.1),
    h: Widths = (0.6, 0.2, 0.01),
    *,
    rng: Seed | None = None,
) -> NearestNeuron:
    """Self-organising map data description: the squared distance to the nearest neuron.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    k, nrruns, eta, h : optional
        The size of the grid and the phases of training, as in ``som``.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With ``k``, ``neurons`` and ``threshold``. ``prplotsom`` draws it.

    See Also
    --------
    som, kmeans_dd, pca_dd

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = som_dd(np.array([[0], [1], [10], [11]]), 0, 2, rng=1)
    >>> (np.array([[0.5], [5]]) * w * labeld).tolist()
    ['target', 'outlier']
    """
    grid = +som(a, k, nrruns, eta, h, rng=rng)
    return NearestNeuron(grid.neurons, grid.k)
