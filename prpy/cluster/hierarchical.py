"""Agglomerative hierarchical clustering: single, complete, average and central linkage."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy import _compiled
from prpy._compiled.distances.metric_spaces import Dissimilarities, Euclidean, Space
from prpy.cluster.kmeans import clustk
from prpy.cluster.multilevel.levels import (
    checked_counts,
    clustering_of,
    distinct_count,
    wanted_counts,
)
from prpy.cluster.multilevel.precluster import Size, precluster_size, with_preclustering
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.parameters import Count, Counts, accepts, one_of
from prpy.core.random import Seed
from prpy.core.runtime.threads import batch_slices, run_all

DEFAULT_MATRIX_SIZE = 20_000  # objects, whose distances take 3.2 GB
MAX_MATRIX_SIZE = 40_000
_DEFAULT_SINGLE_LINKAGE_SIZE = 100_000
_KMEANS_CLUSTERS = 500
_LINKAGES = {"s": "single", "c": "complete", "a": "average", "r": "central"}
_linkage_name = one_of(*_LINKAGES.values(), *_LINKAGES)


@accepts(_linkage_name)
def _check_linkage(value: Any, name: str) -> str:
    option: str = _linkage_name(value, name)
    return _LINKAGES.get(option, option)


Linkage = Annotated[str, _check_linkage]


class Hierarchy(NamedTuple):
    lab: Clustering
    den: np.ndarray


class NumberedHierarchy(NamedTuple):
    labels: np.ndarray
    dendro: np.ndarray


def linkage_levels(
    space: Space, counts: np.ndarray, linkage: str, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """A row of prototypes for each of the rising ``counts``, and the dendrogram."""
    weights = np.ones(len(space)) if weights is None else weights
    tree = _compiled.hierarchy.linkage.agglomerate(space, linkage, weights)
    levels = _compiled.hierarchy.cuts.cut_tree(space, tree, counts, weights, linkage == "single")
    return levels, tree.linkage()


def _symmetrised(d: np.ndarray) -> Dissimilarities:
    parts = batch_slices(len(d), 256)  # tiles stay in the cache

    def is_symmetric(rows: slice) -> bool:
        later = (columns for columns in parts if columns.start >= rows.start)
        return all(np.array_equal(d[rows, columns], d[columns, rows].T) for columns in later)

    if all(run_all(is_symmetric, parts) if len(parts) > 4 else map(is_symmetric, parts)):
        return Dissimilarities(np.ascontiguousarray(d.T if d.flags.f_contiguous else d))
    return Dissimilarities(np.add(d, d.T, dtype=np.float64) / 2)


def _type_may_lead(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return (None, *args) if isinstance(args[0], str) else args


@fixed(shift=_type_may_lead, role="clusterer", index_outputs=("den[:, :2]",))
def clusth(
    a: Dataset,
    k: Counts | None = None,
    type: Linkage = "single",
    msize: Size | None = None,
    *,
    rng: Seed | None = None,
) -> Hierarchy:
    """Multilevel agglomerative hierarchical clustering on Euclidean distances.

    The two nearest clusters are merged until one is left; a level is the state with k clusters.
    The prototypes are medoids (least sum of distances to the other members), and under single
    linkage centres (least maximum). Time is quadratic in the number of objects M. Single
    linkage stores no distances; the others take 8 M**2 bytes.

    Parameters
    ----------
    k : int or list of int, default 2, 3, 5, 7, 10, ... up to M / 5 or 1000
        Numbers of clusters. It may be left out before ``type``: ``a * clusth('average')``.
    type : {'single', 'complete', 'average', 'central'}, or 's', 'c', 'a', 'r'
        The distance between two clusters: the least, the largest or the mean distance between
        their members, or that between their central objects, which are the members with the
        least sum of squared distances to the others.
    msize : int or inf, default 100,000 for single linkage and 20,000 for the others
        A larger set is first reduced to this many prototypes by ``clustm``. Only single linkage
        takes more than 40,000.
    rng : int or Generator, optional
        For that reduction.

    Returns
    -------
    Clustering
        Nested, few clusters first. With ``full_output`` also the dendrogram ``den``, as from
        ``hclust``. After a reduction its leaves are the prototypes that were kept, in their
        order, and it is empty if every k exceeds ``msize``.

    See Also
    --------
    dclusth, clustkh : From dissimilarities; on k-means prototypes, for large sets.
    clustk, clustm, plotdg

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 14.3.12.

    Examples
    --------
    >>> clusth(prdataset([0, 1, 3, 10, 11, 11.5, 15]), [2, 3], "average").T
    array([[1, 1, 1, 4, 4, 4, 4],
           [1, 1, 1, 4, 4, 4, 6]])
    """
    if type == "single":
        size = precluster_size(len(a), msize, _DEFAULT_SINGLE_LINKAGE_SIZE)
    else:
        size = precluster_size(len(a), msize, DEFAULT_MATRIX_SIZE, MAX_MATRIX_SIZE)
    x, den = np.ascontiguousarray(a.data), np.empty((0, 3))

    def cluster(subset: Space, counts: np.ndarray) -> np.ndarray:
        nonlocal den
        levels, den = linkage_levels(subset, counts, type)
        return levels

    levels = with_preclustering(Euclidean(x), size, wanted_counts(x, k, size), cluster, rng)
    return Hierarchy(clustering_of(a, levels), den)


@fixed(
    takes="dissimilarities", shift=_type_may_lead, role="clusterer", index_outputs=("den[:, :2]",)
)
def dclusth(d: Dataset, k: Counts | None = None, type: Linkage = "single") -> Hierarchy:
    """Multilevel agglomerative clustering of a square matrix of dissimilarities.

    The method is that of ``clusth``. An asymmetric matrix is averaged with its transpose.

    Parameters
    ----------
    k, type
        As for ``clusth``.

    Returns
    -------
    Clustering
        Nested, few clusters first. With ``full_output`` also the dendrogram ``den``.

    See Also
    --------
    clusth, hclust : From features; with a dendrogram or cluster numbers as the result.

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 14.3.12.

    Examples
    --------
    >>> d = np.sqrt(distm(prdataset([0, 1, 3, 10, 11, 11.5, 15])))
    >>> dclusth(d, 2).T
    array([[1, 1, 1, 5, 5, 5, 5]])
    """
    levels, den = linkage_levels(_symmetrised(d.data), wanted_counts(d.data, k), type)
    return Hierarchy(clustering_of(d, levels), den)


@fixed(shift=_type_may_lead, role="clusterer")
def clustkh(
    a: Dataset,
    k: Counts | None = None,
    type: Linkage = "single",
    n: Count | None = None,
    *,
    rng: Seed | None = None,
) -> Clustering:
    """Hierarchical clustering of the prototypes of k-means, for large sets.

    The other objects follow their prototype. Time is linear in the number of objects.

    Parameters
    ----------
    k : int or list of int, default 2, 3, 5, 7, 10, ... up to n / 5
        Numbers of clusters.
    type : {'single', 'complete', 'average', 'central'}
        As for ``clusth``.
    n : int, default 500, or the largest k if that is more
        The number of clusters of k-means; no more are made than there are distinct objects.
        Only single linkage takes more than 40,000.
    rng : int or Generator, optional

    Returns
    -------
    Clustering
        Nested, few clusters first.

    See Also
    --------
    clusth, clustk, preclust

    Examples
    --------
    >>> clustnum(gendatclust(5000) * clustkh([3, 10], "average", 100))
    array([ 3, 10])
    """
    counts = wanted_counts(a.data, k, n or _KMEANS_CLUSTERS)
    n = n or max(_KMEANS_CLUSTERS, int(counts[-1]))
    if counts[-1] > n:
        raise PrpyError(f"{counts[-1]} clusters cannot be merged from n = {n}. Raise n.")
    if type != "single" and min(n, len(a)) > MAX_MATRIX_SIZE:
        raise PrpyError(f"{type} linkage takes at most {MAX_MATRIX_SIZE:,} prototypes. Lower n.")
    base = clustk(a, distinct_count(a.data, n), rng=rng).levels[0]
    rows, labels = np.unique(base, return_inverse=True)
    levels, _ = linkage_levels(Euclidean(a.data[rows]), counts, type)
    return clustering_of(a, rows[levels][:, labels])


@fixed(
    takes="dissimilarities",
    gives_features=False,
    role="clusterer",
    index_outputs=lambda old=False, **_: (
        ("result[:1]",) if old else ("result[:, :2]", "dendro[:, :2]")
    ),
)
def hclust(
    d: Dataset, type: Linkage = "single", k: Count | None = None, old: bool = False
) -> NumberedHierarchy | np.ndarray:
    """Hierarchical clustering of a square matrix of dissimilarities: a dendrogram, or labels.

    The method is that of ``dclusth``.

    Parameters
    ----------
    type : {'single', 'complete', 'average', 'central'}, or 's', 'c', 'a', 'r'
        As for ``clusth``.
    k : int, optional
        The number of clusters.
    old : bool
        Whether a dendrogram has PRTools' two rows: the objects from left to right, and the
        height at which each joins its left neighbour. By default it has a row to each merge, as
        from MATLAB's ``linkage``: two nodes and a height. The M objects are nodes 0..M-1, and
        row i makes node M + i.

    Returns
    -------
    ndarray
        Without ``k``, the dendrogram. With it, cluster numbers 1..k, from left to right in the
        dendrogram; ``full_output`` adds ``dendro``, whose leaves are these clusters. Cluster c
        is node c - 1, and the first of PRTools' two rows then holds the clusters' sizes.

    See Also
    --------
    dclusth, clusth : Give a multilevel ``Clustering``, from dissimilarities or features.
    plotdg

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 14.3.12.

    Examples
    --------
    >>> d = np.sqrt(distm(prdataset([0, 7, 1, 9])))
    >>> hclust(d, "complete", 2)
    array([1, 2, 1, 2])
    >>> hclust(d, "complete")
    array([[0., 2., 1.],
           [1., 3., 2.],
           [4., 5., 9.]])
    """
    if k is not None:
        checked_counts(d.data, np.array([k]))
    tree = _compiled.hierarchy.linkage.agglomerate(_symmetrised(d.data), type, np.ones(len(d)))
    if k is None:
        return np.vstack([tree.order, tree.heights]) if old else tree.linkage()
    top, sizes, labels = tree.truncated(k), tree.sizes(k), np.empty_like(tree.order)
    labels[tree.order] = np.repeat(np.arange(1, k + 1), sizes)
    return NumberedHierarchy(labels, np.vstack([sizes, top.heights]) if old else top.linkage())
