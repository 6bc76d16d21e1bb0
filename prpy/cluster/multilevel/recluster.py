"""From one multilevel clustering to another, without the data."""

from itertools import pairwise
from typing import Literal

import numpy as np

from prpy.core.clustering import Clustering, cluster_counts
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.groupby import argmin_by_group
from prpy.core.parameters import Count, Counts


def coarse_to_fine(levels: np.ndarray) -> np.ndarray:
    """The order of the levels by rising number of clusters."""
    return cluster_counts(levels).argsort(kind="stable")


def _one_per_count(levels: np.ndarray) -> np.ndarray:
    """The first level with each number of clusters, by rising number."""
    return levels[np.unique(cluster_counts(levels), return_index=True)[1]]


def distinct_levels(levels: np.ndarray) -> np.ndarray:
    """As ``_one_per_count``, without the level of a single cluster unless it is the only one."""
    levels = _one_per_count(levels)
    return levels[1:] if len(levels) > 1 and cluster_counts(levels[0]) == 1 else levels


def nest_levels(levels: np.ndarray) -> np.ndarray:
    """The levels, with each cluster moved whole to where its prototype is one level up."""
    result, order = levels.copy(), coarse_to_fine(levels)[::-1]
    for fine, coarse in pairwise(order):
        result[coarse] = _merge_into(result[fine], levels[coarse])
    return result


def _merge_into(fine: np.ndarray, coarse: np.ndarray) -> np.ndarray:
    """``coarse``, rebuilt from whole clusters of ``fine``."""
    sizes = np.bincount(fine, minlength=len(fine))
    children = np.flatnonzero(sizes)
    parents, parent_of = np.unique(coarse[children], return_inverse=True)
    # A coarse prototype that has left with its fine cluster is replaced by the largest child's.
    largest = children[argmin_by_group(parent_of, -sizes[children], len(parents))]
    new_parent = np.empty_like(fine)
    new_parent[children] = np.where(coarse[fine[parents]] == parents, parents, largest)[parent_of]
    return new_parent[fine]


def interpolate_levels(levels: np.ndarray, counts: np.ndarray) -> list[np.ndarray]:
    """Nested levels with exactly these numbers of clusters, none above the finest level's."""
    nested = nest_levels(levels[coarse_to_fine(levels)])
    root = np.full(levels.shape[1], np.bincount(nested[0]).argmax())
    nested = np.vstack([root, nested])
    available = cluster_counts(nested)
    coarser = np.searchsorted(available, counts, side="right") - 1
    return [
        _split_off(nested[i], nested[i + 1], extra) if extra else nested[i]
        for i, extra in zip(coarser, counts - available[coarser], strict=True)
    ]


def _split_off(coarse: np.ndarray, fine: np.ndarray, extra: int) -> np.ndarray:
    """``coarse`` with the largest fine clusters split off that hold none of its prototypes."""
    sizes = np.bincount(fine, minlength=len(fine))
    sizes[fine[coarse]] = 0
    is_split_off = np.zeros(len(fine), bool)
    is_split_off[np.argsort(-sizes, kind="stable")[:extra]] = True
    return np.where(is_split_off[fine], fine, coarse)


@fixed(takes="clustering", role="clusterer")
def reclustn(labc: Clustering) -> Clustering:
    """Nest a multilevel clustering, so that each cluster lies within one of every coarser level.

    From fine to coarse, a cluster goes whole to where its prototype was. Coarse clusters may
    vanish; the columns keep their order.

    See Also
    --------
    reclustk, reclusth, labsort

    Examples
    --------
    >>> labc = np.array([[0, 0, 0, 3, 3, 3], [0, 0, 2, 2, 4, 4]]).T
    >>> reclustn(labc).T
    array([[0, 0, 0, 0, 4, 4],
           [0, 0, 2, 2, 4, 4]])
    """
    return labc.with_levels(nest_levels(labc.levels))


@fixed(takes="clustering", role="clusterer")
def reclustk(labc: Clustering, k: Counts) -> Clustering:
    """Interpolate nested levels with exactly the given numbers of clusters.

    After nesting, each new level is the next coarser one with the largest clusters of the next
    finer one split off.

    Parameters
    ----------
    k : int or list of int
        At most the number of clusters of the finest level. The columns are in rising order.

    See Also
    --------
    reclustn, reclusth, clustnum

    Examples
    --------
    >>> clustnum(gendatclust() * clustm * reclustk([3, 7, 50]))
    array([ 3,  7, 50])
    """
    if k.max() > (finest := labc.counts.max()):
        raise PrpyError(
            f"{k.max()} clusters were asked for, but the finest level has {finest}. "
            "Ask for fewer, or cluster the data again: a * clustm(k)."
        )
    return labc.with_levels(interpolate_levels(labc.levels, np.sort(k)))


@fixed(takes="clustering", role="clusterer")
def labsort(
    labc: Clustering, type: Literal["up", "down", "upred", "downred"] = "up", n: Count | None = None
) -> Clustering:
    """Sort the levels of a clustering by their numbers of clusters.

    Parameters
    ----------
    type : {'up', 'down', 'upred', 'downred'}
        Rising or falling numbers. With 'red', only the first level with each number is kept.
    n : int, optional
        Drop the levels that are finer than the first with at least this many clusters, so that
        ``reclustk`` can still make ``n``.

    See Also
    --------
    clustnum, reclustn

    Examples
    --------
    >>> labc = np.array([[0, 1, 2, 3], [0, 0, 2, 2], [0, 1, 1, 1], [0, 0, 2, 3]]).T
    >>> clustnum(labsort(labc, "upred", 3))
    array([2, 3])
    """
    levels = labc.levels
    levels = _one_per_count(levels) if type.endswith("red") else levels[coarse_to_fine(levels)]
    if n is not None:
        levels = levels[: np.searchsorted(cluster_counts(levels), n) + 1]
    return labc.with_levels(levels if type.startswith("up") else levels[::-1])


@fixed(takes="clustering", row_outputs=("result",))
def clustnum(labc: Clustering) -> np.ndarray:
    """The number of clusters at each level.

    See Also
    --------
    labsort, reclustk

    Examples
    --------
    >>> clustnum([0, 0, 2, 2, 2])
    array([2])
    """
    return labc.counts
