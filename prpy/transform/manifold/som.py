"""Kohonen's self-organising map (SOM), trained online with a Gaussian neighbourhood."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError
from prpy.core.parameters import number, refuse, whole_numbers
from prpy.core.random import Seed, random_source
from prpy.core.runtime.deadline import Deadline
from prpy.core.runtime.threads import run_all
from prpy.core.stored import stored
from prpy.linalg.moments import scatter_of
from prpy.linalg.row_blocks import map_squared_distances


@stored("neurons", "neurons k", shapes="neurons[C,K]")
@dataclass(frozen=True)
class Neurons:
    """The ``neurons`` of a ``k[0]`` x ``k[1]`` grid, column by column."""

    neurons: np.ndarray
    k: tuple[int, int]

    @property
    def featlab(self) -> np.ndarray:
        return np.arange(len(self.neurons))

    def apply(self, x: np.ndarray) -> np.ndarray:
        def fill(rows: slice) -> None:
            squared = _compiled.distances.pairwise.squared_distances(x[rows], self.neurons)
            np.negative(squared, out=out[rows])

        out = np.empty((len(x), len(self.neurons)))
        run_all(fill, _compiled.distances.pairwise.row_blocks(len(x), max(self.neurons.shape)))
        return out


def diameter(centred: np.ndarray) -> float:
    """The largest distance between two objects, whose mean is at the origin."""
    radii = np.linalg.norm(centred, axis=1)
    squared = _compiled.distances.pairwise.squared_distances(centred[[radii.argmax()]], centred)
    # By the triangle inequality, the ends of a longer pair are both far from the mean.
    x = centred[radii + radii.max() >= np.sqrt(squared.max()) * (1 - 1e-12)]
    return max(map_squared_distances(np.max, x)) ** 0.5


def _per_phase(high: float) -> Any:
    def check(value: Any, name: str) -> list[float]:
        return [number(0, high)(one, name) for one in as_vector(value, name)]

    return check


GridSize = Annotated[Any, whole_numbers(1)]
Epochs = Annotated[Any, whole_numbers(0)]
Rates = Annotated[Any, _per_phase(1)]
Widths = Annotated[Any, _per_phase(np.inf)]


@trainable(name="Self-organising Map")
def som(
    a: Dataset,
    k: GridSize = (5, 5),
    nrruns: Epochs = (20, 40, 40),
    eta: Rates = (0.5, 0.3, 0.1),
    h: Widths = (0.6, 0.2, 0.01),
    *,
    rng: Seed | None = None,
) -> Neurons:
    """Kohonen's self-organising map (SOM): a grid of neurons that takes the shape of the data.

    Each object x in turn moves every neuron w by ``eta * exp(-g**2 / (h * D)) * (x - w)``. Here g
    is the distance on the grid from w to the neuron nearest to x, and D the largest distance in
    the data, so the features' units matter. The outputs are minus the squared distances to the
    neurons, and ``labeld`` gives the index of the nearest. A pass is linear in the number of
    objects; finding D is at worst quadratic.

    Parameters
    ----------
    k : one or two whole numbers, default (5, 5)
        The size of the grid; one number gives a chain.
    nrruns, eta, h : a number for each phase of training, or one for all
        The passes over the data, the learning rate and the width of the neighbourhood.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With ``k``, and ``neurons`` in rows, column by column of the grid.

    See Also
    --------
    prplotsom, prkmeans, sammonm

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 14.4.

    Examples
    --------
    >>> w = som(np.array([[0], [0], [10], [10]]), 2, rng=1)
    >>> np.sort(w.neurons.ravel()).round(1)
    array([ 0., 10.])
    """
    if len(k) > 2:
        refuse("k", "one or two sides of a grid", list(map(int, k)))
    if any(1 != len(values) < len(nrruns) for values in (eta, h)):
        raise PrpyError(
            f"nrruns has {len(nrruns)} phases, but eta has {len(eta)} and h {len(h)}. "
            "Give each a number for every phase, or one for all."
        )
    source, (rows, columns) = random_source(rng), (*map(int, k), 1)[:2]
    mean, centred = scatter_of(a.data)
    neurons = 0.2 * source.random((a.shape[1], rows * columns))
    grid_distances = np.add.outer(np.arange(columns) ** 2, np.arange(rows) ** 2)  # squared
    extent, deadline = diameter(centred), Deadline()
    for phase, epochs in enumerate(nrruns):
        width = max(h[phase % len(h)] * extent, 1e-100)
        rates = eta[phase % len(eta)] * np.exp(-grid_distances / width)
        rates[rates < 1e-100] = 0  # subnormal numbers are slow
        for _ in range(epochs):
            order = source.permutation(len(a))
            _compiled.neural.som.train_epoch(centred, order, neurons, rates, rows)
            if deadline.passed:
                break
    return Neurons(mean + np.ascontiguousarray(neurons.T), (rows, columns))
