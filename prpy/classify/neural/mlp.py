"""Multilayer perceptrons, trained with early stopping on a tuning (validation) set."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.classify.decisions.calibration import sigmoid_of_twice
from prpy.classify.errors import prior_weighted_error
from prpy.classify.neural.levenberg_marquardt import levenberg_marquardt
from prpy.classify.neural.network import (
    MAX_UNITS,
    Layers,
    Network,
    batch_size,
    output_logits,
    targets_of,
    unflatten,
)
from prpy.classify.neural.random_network import rnnc
from prpy.classify.training import check_crisp, tuning_set
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError
from prpy.core.inputs import Features
from prpy.core.parameters import Tunable, number, refuse, whole_numbers
from prpy.core.random import Seed, random_source
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.runtime.deadline import Deadline
from prpy.core.runtime.progress import with_progress
from prpy.core.trained import Trained
from prpy.data.generators.from_dataset import gendatk
from prpy.linalg.row_blocks import by_rows
from prpy.transform.scaling import input_scaling

_GOAL = 0.02  # the mean squared error that is low enough, times the number of objects
_GRADIENT_TOL = 1e-6


@dataclass(frozen=True)
class _Optimiser:
    run: Callable[..., Iterator[tuple[int, np.ndarray]]]  # gives epochs, with the flat weights
    min_epochs: int
    max_epochs: int  # by default
    max_weights: float = math.inf


_GRADIENT_DESCENT = _Optimiser(
    lambda *problem: _compiled.neural.backpropagation.gradient_descent(*problem), 500, 10_000
)
_LEVENBERG_MARQUARDT = _Optimiser(levenberg_marquardt, 50, 500, max_weights=5000)


def _epochs(value: Any, name: str) -> int | None:
    endless = isinstance(value, float) and value == math.inf
    return None if endless else number(1, whole=True)(value, name)


def _network(value: Any, name: str) -> Trained:
    model = value.model if isinstance(value, Trained) else None
    if not isinstance(model, Network) or model.centres is not None:
        refuse(name, "a network that bpxnc, lmnc, neurc or rnnc has trained", value)
    return value


Units = Annotated[np.ndarray, Tunable(whole_numbers(1), 1, 30, whole=True)]
MaxEpochs = Annotated[int, _epochs]
Start = Annotated[Trained, _network]


def _units_for(a: Dataset, factor: float) -> int:
    return int(np.clip(factor * len(a) / (a.shape[1] + len(a.lablist)), 2, MAX_UNITS))


def nguyen_widrow(sizes: Sequence[int], rng: np.random.Generator) -> Layers:
    """Initial layers, with the active regions of the units spread over inputs from 0 to 1."""
    layers = []
    for inputs, units in pairwise(sizes):
        directions = rng.uniform(-1, 1, (inputs, units))
        length = 4 * 0.7 * units ** (1 / inputs)  # the sigmoid is active from -4 to 4
        weights = length * directions / np.linalg.norm(directions, axis=0)
        biases = length * np.linspace(-1, 1, units) * np.sign(weights[0]) * (units > 1)
        layers.append(np.vstack([2 * weights, biases - weights.sum(axis=0)]))
    layers[-1] *= 0.1  # an output unit that starts saturated often stays so
    return layers


def _initial_network(a: Dataset, units: Any, w_ini: Trained | None, rng: Seed | None) -> Network:
    if w_ini is None:
        count, hidden = len(a.lablist), np.ravel(_units_for(a, 0.5) if units is None else units)
        sizes = [a.shape[1], *map(int, hidden), 1 if count == 2 else count]
        layers = nguyen_widrow(sizes, random_source(rng))
        return Network(input_scaling(a, "domain"), layers, paired=count == 2)
    classes = w_ini.labels[slice(w_ini.size_out) if w_ini.columns is None else w_ini.columns]
    fits = w_ini.size_in == a.shape[1] and classes.tolist() == a.lablist.tolist()
    same_units = units is None or np.array_equal(np.ravel(units), np.ravel(w_ini.units))
    if not (fits and same_units):
        raise PrpyError(
            f"w_ini has {w_ini.size_in} features, {w_ini.units} hidden units and the classes "
            f"{classes.tolist()}. Start from a network with the same ones as this, or from none."
        )
    return Network(w_ini.scaling, w_ini.layers, w_ini.paired)


class _ScaledSet:
    """A dataset as the scaled inputs and the targets of a network."""

    def __init__(self, a: Dataset, like: Dataset, network: Network) -> None:
        self.x, self._paired = network.scaling.apply(a.data), network.paired
        self.targets = targets_of(a, like)[:, : network.layers[-1].shape[1]].copy()
        self._prior, self._sizes = a.prior, a.labelling.sizes
        self._memberships = a.labelling.memberships.T.astype(np.float64, order="C")

    def errors(self, layers: Layers) -> tuple[float, float]:
        """The classification error, weighted by the priors, and the mean squared error."""
        work = len(self.x) * max(layer.size for layer in layers)
        return with_blas_threads_for(work, lambda: self._errors(layers))

    def _errors(self, layers: Layers) -> tuple[float, float]:
        logits = by_rows(lambda x: output_logits(x, layers), self.x, batch_size(layers))
        predicted = logits[:, 0] < 0 if self._paired else logits.argmax(axis=1)
        wrong = np.vecdot(self._memberships, predicted != np.arange(len(self._sizes))[:, None])
        residuals = sigmoid_of_twice(logits / 2) - self.targets
        mse = float(np.vdot(residuals, residuals)) / residuals.size
        return prior_weighted_error(self._prior, wrong, self._sizes), mse


def _train(
    network: Network, optimiser: _Optimiser, a: Dataset, epochs: int | None, t: Dataset | None
) -> Network:
    if (count := sum(layer.size for layer in network.layers)) > optimiser.max_weights:
        raise PrpyError(
            f"the network has {count} weights, and Levenberg-Marquardt is limited to "
            f"{optimiser.max_weights}. Use fewer units or features, or bpxnc."
        )
    sets = [_ScaledSet(one, a, network) for one in ([a] if t is None else [a, tuning_set(t, a)])]
    x, targets, max_epochs = sets[0].x, sets[0].targets, epochs or optimiser.max_epochs
    iterates = optimiser.run(x, targets, network.layers, max_epochs, _GOAL / len(a), _GRADIENT_TOL)
    best, best_epoch, best_error, history, deadline = network.layers, 0, math.inf, [], Deadline()
    for epoch, flat in with_progress(iterates):
        layers = unflatten(flat, network.layers)
        scores = [one.errors(layers) for one in sets]
        (error, mse), (tuning_error, tuning_mse) = scores[0], scores[-1]
        weights = np.concatenate([layer[:-1].ravel() for layer in layers])
        mean_square = weights @ weights / len(weights)
        history.append([epoch, error, tuning_error, mse, tuning_mse, mean_square])
        if tuning_error < best_error:
            best, best_epoch, best_error = layers, epoch, tuning_error
        stalled = epoch > 2 * best_epoch and epoch >= optimiser.min_epochs
        if stalled or best_error == 0 or deadline.passed:
            break
    return replace(network, layers=tuple(best), hist=np.array(history))


@classifier(name="BP-NeuralNet", outputs=("hist", "units"))
def bpxnc(
    a: Dataset,
    units: Units | None = None,
    iter: MaxEpochs | None = None,
    w_ini: Start | None = None,
    t: Features | None = None,
    fid: Any = None,
    *,
    rng: Seed | None = None,
) -> Network:
    """Multilayer perceptron, trained by back-propagation with momentum and an adaptive rate.

    The features are scaled to [0, 1], and each layer gives ``sigmoid(x @ W + w)``. Training
    lowers the squared error towards 0.9 for an object's class and 0.1 for the others. Every 50
    epochs the network is tested on ``t``, and the best one is kept. Training stops when that
    makes no errors, or after 500 epochs and twice as many as the best one took. An epoch takes
    time in proportion to the number of objects times the number of weights. While the error on
    ``t`` keeps creeping down, as it does where classes overlap, all ``iter`` epochs are made.

    Parameters
    ----------
    units : int, or one to each hidden layer, optional
        By default ``M / (K + C) / 2`` for M objects, K features and C classes, from 2 to 100.
        'auto' or NaN chooses from 1 to 30 by cross-validation.
    iter : int, optional
        The most epochs; by default 10,000.
    w_ini : trained network, optional
        The start, from ``bpxnc``, ``lmnc``, ``neurc`` or ``rnnc``. By default it is random,
        by the Nguyen-Widrow method.
    t : Dataset, optional
        The tuning set; by default ``a``.
    fid : optional
        Where PRTools prints the progress. It is not used: read ``hist``.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With ``units``, the weights ``layers``, and ``hist``. That has a row for each test: the
        epoch, the errors on ``a`` and ``t``, the mean squared errors on both, and the mean
        squared weight.

    See Also
    --------
    lmnc, neurc : Levenberg-Marquardt training, for small networks; its automatic form.
    rbnc, rnnc : Networks whose output layer is fitted by least squares.

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 11.4.

    Examples
    --------
    >>> a = gendatb(rng=1)
    >>> a * bpxnc(a, 5, rng=1) * testc < 0.05
    True
    """
    return _train(_initial_network(a, units, w_ini, rng), _GRADIENT_DESCENT, a, iter, t)


@classifier(name="LM-NeuralNet", outputs=("hist", "units"))
def lmnc(
    a: Dataset,
    units: Units | None = None,
    iter: MaxEpochs | None = None,
    w_ini: Start | None = None,
    t: Features | None = None,
    fid: Any = None,
    *,
    rng: Seed | None = None,
) -> Network:
    """Multilayer perceptron, as from ``bpxnc``, trained by the Levenberg-Marquardt method.

    An epoch moves the weights by ``-inv(J.T @ J + mu * I) @ J.T @ e``, for residuals e with
    the Jacobian J, and is followed by a test on ``t``. Training stops as in ``bpxnc``, but after
    50 epochs rather than 500. For M objects and W weights, of which there may be 5,000,
    an epoch takes time in proportion to ``M W**2 + W**3``. By default W is about M / 2 until
    there are 100 units, so that the time grows as ``M**3`` and the memory as ``M**2``. From a
    few thousand objects on, give ``units`` or use ``bpxnc``.

    Parameters
    ----------
    units, w_ini, t, fid, rng
        As for ``bpxnc``.
    iter : int, optional
        The most epochs; by default 500.

    Returns
    -------
    Mapping
        As from ``bpxnc``.

    See Also
    --------
    bpxnc, neurc : Gradient descent, for larger sets; this network without parameters.

    References
    ----------
    Hagan and Menhaj, Training feedforward networks with the Marquardt algorithm, IEEE TNN 5, 1994.

    Examples
    --------
    >>> a = gendatb(rng=1)
    >>> a * lmnc(a, 5, rng=1) * testc < 0.05
    True
    """
    return _train(_initial_network(a, units, w_ini, rng), _LEVENBERG_MARQUARDT, a, iter, t)


@classifier(name="AutoNeuralNet", outputs=("units",))
def neurc(a: Dataset, *, rng: Seed = 1) -> Network:
    """Multilayer perceptron without parameters to set: ``lmnc``, started from ``rnnc``.

    It has ``M / (K + C)`` hidden units for M objects, K features and C classes, from 2 to 100.
    The tuning set is ``gendatk(a, 1000, 2, 0.5)``, or ``a`` if a class has under three objects.
    The time grows as for ``lmnc``: as ``M**3`` until there are 100 units, and then as M.

    Parameters
    ----------
    rng : int or Generator
        By default a fixed seed, so that the same data gives the same network.

    Returns
    -------
    Mapping
        As from ``bpxnc``.

    See Also
    --------
    lmnc, bpxnc : Networks whose size you choose.

    References
    ----------
    Hagan and Menhaj, Training feedforward networks with the Marquardt algorithm, IEEE TNN 5, 1994.

    Examples
    --------
    >>> a = gendatb(rng=1)
    >>> a * neurc(a) * testc < 0.05
    True
    """
    check_crisp(a)
    source = random_source(rng)
    t = gendatk(a, 1000, 2, 0.5, rng=source) if a.labelling.sizes.min() > 2 else None
    return _train(+rnnc(a, _units_for(a, 1), rng=source), _LEVENBERG_MARQUARDT, a, None, t)
