"""Dissimilarity measures between feature vectors: Euclidean, Minkowski, cosine, correlation."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import numpy as np

from prpy.core.dataset import Dataset, align_features
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.inputs import Features
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.parameters import accepts, number, refuse
from prpy.core.routine import Step
from prpy.core.values import Values
from prpy.transform.distances_kernels import Proximities


def to_training_set(step: Step, a: Dataset) -> Mapping:
    """In a trained chain, a measure without prototypes of its own takes the training set."""
    return step if "b" in step.parameters else step.routine(None, b=a, **step.parameters)


measure = partial(fixed, when_trained=to_training_set, blockwise=lambda b=None, **_: b is not None)


def matched(a: Dataset, b: Dataset | None) -> Dataset:
    """The prototypes ``b``, by default ``a``, with their features in the order of ``a``."""
    if b is not None and a.shape[1] != b.shape[1]:
        raise PrpyError(
            f"the two sets have {a.shape[1]} and {b.shape[1]} features. "
            "Give them the same features, one object to a row; a single object is x[[i], :]."
        )
    return a if b is None else align_features(b, a.featlab)


def as_dissimilarities(a: Dataset, b: Dataset, matrix: np.ndarray) -> Dataset:
    """The matrix, with the labels of ``a`` on its rows and those of ``b`` on its columns."""
    return a.with_values(Values(matrix), b.labelling.labels if b.nlab.any() else NO_NAMES)


def proximities(x: np.ndarray, y: np.ndarray, type: str, p: float) -> np.ndarray:
    """As ``x * proxm(y, type, p)``."""
    return Proximities.of(y, type, p, None, NO_NAMES).apply(x)


def _between(
    a: Dataset,
    b: Dataset | None,
    type: str,
    p: float,
    prepared: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> Dataset:
    b = matched(a, b)
    return as_dissimilarities(a, b, proximities(prepared(a.data), prepared(b.data), type, p))


def _directions(x: np.ndarray, length: float) -> np.ndarray:
    """Each row scaled to this length. Rows of zeros get a further axis, of their own."""
    largest = np.abs(x).max(axis=1, keepdims=True).astype(np.float64)
    x = np.hstack([x / np.where(largest > 0, largest, 1), largest == 0])
    return x * (length / np.linalg.norm(x, axis=1, keepdims=True))


@measure
def eudistm(a: Dataset, b: Features | None = None) -> Dataset:
    """The Euclidean distance from each object of ``a`` to each of ``b``: ``sqrt(distm(a, b))``.

    Parameters
    ----------
    b : Dataset or matrix, default ``a``
        The prototypes. Before a classifier in a chain, the default is the training set.

    Returns
    -------
    Dataset or ndarray, as ``a``
        With the labels of ``b`` as feature labels.

    See Also
    --------
    distm, lpdistm, cosdistm, corrdistm

    Examples
    --------
    >>> eudistm(np.array([[0, 0], [3, 4]]))
    array([[0., 5.],
           [5., 0.]])
    """
    return _between(a, b, "d", 1)


def _check_power(value: Any, name: str) -> float:
    return p if (p := number()(value, name)) > 0 else refuse(name, "above 0, or inf", value)


@accepts(float)
def _lone_number_is_p(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return (None, *args) if len(args) == 1 and np.isscalar(args[0]) else args


@measure(shift=_lone_number_is_p)
def lpdistm(
    a: Dataset, b: Features | None = None, p: Annotated[float, _check_power] = 1
) -> Dataset:
    """The Minkowski distance ``sum(abs(x - y)**p)**(1 / p)`` between the objects of two sets.

    Parameters
    ----------
    b : Dataset or matrix, default ``a``
        As for ``eudistm``. ``lpdistm(a, p)`` leaves it out.
    p : float above 0, default 1
        1 is the city block distance, and ``np.inf`` the largest difference. Below 1 the
        triangle inequality fails.

    See Also
    --------
    eudistm, proxm, nmf

    Examples
    --------
    >>> lpdistm(np.array([[0, 0], [1, 4]]), 0.5)
    array([[0., 9.],
           [9., 0.]])
    """
    return _between(a, b, "m", p)


@measure
def cosdistm(a: Dataset, b: Features | None = None) -> Dataset:
    """The cosine distance ``1 - x @ y / (|x| |y|)`` between the objects of two sets.

    It runs from 0 to 2. An object of zeros is at 1 from all others, and at 0 from its like.

    Parameters
    ----------
    b : Dataset or matrix, default ``a``
        As for ``eudistm``.

    See Also
    --------
    corrdistm, eudistm, proxm

    Examples
    --------
    >>> cosdistm(np.array([[2, 0]]), np.array([[5, 0], [0, 1], [-1, 0]])).round(9)
    array([[0., 1., 2.]])
    """
    # As a squared distance it is exactly symmetric, and 0 between equal objects.
    return _between(a, b, "d", 2, lambda x: _directions(x, 0.5**0.5))


def _centred_directions(x: np.ndarray) -> np.ndarray:
    x = x - x[:, :1].astype(np.float64)  # so that a constant row becomes exactly 0
    return _directions(x - x.mean(axis=1, keepdims=True), 0.5)


@measure
def corrdistm(a: Dataset, b: Features | None = None) -> Dataset:
    """The correlation distance ``(1 - r) / 2`` between the objects of two sets.

    r is Pearson's correlation of two objects over their features. An object whose features are
    all equal is at 0.5 from all others, and at 0 from its like.

    Parameters
    ----------
    b : Dataset or matrix, default ``a``
        As for ``eudistm``.

    See Also
    --------
    cosdistm, eudistm

    Examples
    --------
    >>> corrdistm(np.array([[1, 2, 3]]), np.array([[5, 7, 9], [3, 2, 1]])).round(9)
    array([[0., 1.]])
    """
    return _between(a, b, "d", 2, _centred_directions)
