"""The exact learning curve of the 1-nearest-neighbour rule, from the ranks of the neighbours."""

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import check_classes, in_classes
from prpy.core.parameters import Counts
from prpy.data.groups import has_groups
from prpy.data.prototypes import square
from prpy.dissimilarity.knn import NeighbourRule
from prpy.dissimilarity.left_out import Exclusion
from prpy.evaluate.results import Curve


def _labelled_square(d: Dataset) -> Dataset:
    check_classes(d := square(d))
    if has_groups(d):
        raise PrpyError(
            "it draws objects one by one, so groups cannot be kept apart. "
            "Use clevald, or drop the groups with setgroups(d, None)."
        )
    return in_classes(d if d.nlab.all() else d[:, d.nlab > 0])


def _sizes_below(sizes: np.ndarray | None, limit: int, what: str) -> np.ndarray:
    if (1 if sizes is None else sizes.max()) >= limit:
        raise PrpyError(
            f"a training set must be smaller than {what}, of {counted(limit, 'object')}. "
            "Ask for less, or give more objects."
        )
    return np.arange(1, limit) if sizes is None else sizes


def _mean_over_objects(d: Dataset, errors: Callable[..., np.ndarray], *more: Any) -> np.ndarray:
    """One of the compiled sums, over each object's sorted others."""
    objects, classes = np.arange(len(d)), d.nlab - 1

    def of_block(rows: slice, block: np.ndarray, tolerance: float) -> np.ndarray:
        ascending, order = _compiled.distances.pairwise.sort_rows(block)
        others = ascending[:, :-1].copy(), classes[order[:, :-1]]
        return errors(*others, classes[rows], tolerance, *more)

    rule = NeighbourRule(d.data.__getitem__, classes, Exclusion(objects, objects))
    return np.sum(rule.map_blocks(of_block), axis=0) / len(d)


def _as_asked(errors: np.ndarray, sizes: np.ndarray | None, xlabel: str) -> Any:
    if sizes is not None:
        return errors.item() if len(sizes) == 1 else errors
    captions = {"title": "Learning curve of the 1-NN rule", "ylabel": "Expected error"}
    return Curve(errors, xlabel=xlabel, plot="semilogx", **captions)  # type: ignore[arg-type]


@fixed(role="measure", row_outputs=("result",))
def nnerror1(d: Dataset, m: Counts | None = None) -> Any:
    """The expected error of the 1-nearest-neighbour rule with a random training set, exactly.

    Of the N objects in the square matrix, m are drawn. The k-th nearest of an object is then its
    nearest drawn one with the chance ``comb(N - k, m - 1) / comb(N, m)``. The object itself ranks
    last, and ties are averaged over.

    Parameters
    ----------
    m : whole numbers below N, optional

    Returns
    -------
    float, ndarray or Curve
        For one size, for several, or by default for all.

    See Also
    --------
    nnerror2 : Draws equally many of each class.
    nne, clevald

    Examples
    --------
    >>> nnerror1(eudistm(iris()), [3, 30]).round(3)
    array([0.361, 0.059])
    """
    d = _labelled_square(d)
    count, sizes = len(d), _sizes_below(m, len(d), "the data")
    by_rank = _mean_over_objects(d, _compiled.neighbours.expected_error.errors_by_rank)
    no_nearer = np.arange(count, 1, -1)  # the objects from each rank on

    def expected(n: int) -> float:
        drawn = np.minimum(n / no_nearer, 1)
        return float(by_rank @ (drawn * np.cumprod(np.r_[1, 1 - drawn[:-1]])))

    with np.errstate(under="ignore"):
        return _as_asked(np.array(list(map(expected, sizes))), m, "Training set size")


@fixed(role="measure", row_outputs=("result",))
def nnerror2(d: Dataset, m: Counts | None = None) -> Any:
    """As ``nnerror1``, for a random training set with m objects of each class.

    An object is never in its own training set, and a tie between its class and another counts as
    half an error. All objects weigh the same.

    Parameters
    ----------
    m : whole numbers below the size of the smallest class, optional

    Returns
    -------
    float, ndarray or Curve
        For one size, for several, or by default for all.

    See Also
    --------
    nnerror1, nne, clevald

    Examples
    --------
    >>> nnerror2(eudistm(iris()), [1, 10]).round(3)
    array([0.135, 0.056])
    """
    d = _labelled_square(d)
    class_sizes = np.bincount(d.nlab - 1)
    sizes = np.array(_sizes_below(m, int(class_sizes.min()), "the smallest class"))
    compiled = _compiled.neighbours.expected_error.errors_by_class_size
    errors = _mean_over_objects(d, compiled, class_sizes, sizes)
    return _as_asked(errors, m, "Training set size per class")
