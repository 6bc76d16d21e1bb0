"""Exact k-nearest-neighbour search, by methods that give the same result.

- Brute force, for small problems: all distances in float64. A few neighbours are kept by
  insertion, and more are selected from whole rows.
- For few features, the same insertion within the leaves of a k-d tree on the features themselves.
- Filter and refine: int16 quantised vectors give a lower bound on each distance. Only the pairs
  that it does not rule out are measured, in float64 on the original features.
- For large problems, that filter within the leaves of a k-d tree on the leading principal axes
  (scikit-learn 1.2 user guide, 1.6.4.2). Plain filtering is this with no axes.

All distances are squared, and the bounds allow for their own rounding.
"""

from typing import NamedTuple

import numpy as np

from prpy._compiled.distances import pairwise, quantisation
from prpy._compiled.distances.microkernel import as_panels, empty_panels
from prpy._compiled.distances.projection import F32_EPS, Scaling, project
from prpy._compiled.jit import as_input, compiled, inlined
from prpy._compiled.neighbours import insertion, kdtree, kdtree_query
from prpy._compiled.simd import (
    F32_LANES,
    F64_LANES,
    less_equal_mask,
    load,
    minimum,
    popcount,
    splat,
    store,
    trailing_zeros,
)
from prpy.core.groupby import duplicate_groups, first_occurrence
from prpy.core.runtime.threads import BLOCK_WORK, batch_slices, run_all

_TREE_AXES = 12  # the principal axes that the tree is built on
MAX_INSERTION_K = 256  # for a larger k, sorting whole rows beats insertion into sorted lists
_MAX_SELECTION_K = 48  # in brute force; for a larger k whole rows are sorted
_MAX_LANE_K = 6  # in brute force; for a larger k, selection beats insertion
_FEW_NEIGHBOURS = 4
_LEAF_SIZE = 16  # of the tree in float64
_MIN_QUERIES_PER_DUPLICATE = 30  # from here, measuring duplicates costs more than finding them
_FEW_FEATURES = 6  # below this a tree prunes nearly everything


class Neighbours(NamedTuple):
    """Per query the squared distances in ascending order, and the rows of those references."""

    distances: np.ndarray
    indices: np.ndarray


class TieTolerance(NamedTuple):
    """How far rounding of the features can move two equal distances apart, as on a grid of 0.1."""

    absolute: np.ndarray  # for each query
    relative: float
    max_difference: float  # between two squared distances that tie

    def limit(self, distances: np.ndarray) -> np.ndarray:
        """For each query, the largest squared distance that ties with the given one."""
        farther = (np.sqrt(distances) * (1 + self.relative) + self.absolute) ** 2
        return farther.clip(distances, distances + self.max_difference)

    def take(self, rows: np.ndarray | slice) -> "TieTolerance":
        return self._replace(absolute=self.absolute[rows])


def nearest(
    queries: np.ndarray,
    references: np.ndarray,
    k: int,
    ties: TieTolerance | None = None,
    n_exact: int = 1,
) -> Neighbours:
    """The ``k`` nearest references of each query; ties go to the lowest row.

    With ``ties``, only the first ``n_exact`` and those that tie with them are sure to be found,
    which is cheaper. The rest of a list may hold farther references, or infinite distances.
    """
    pairwise.check_same_features(queries, references)
    found = Neighbours(np.full((len(queries), k), np.inf), np.zeros((len(queries), k), np.int64))
    is_large = len(references) > 1000 and len(queries) * len(references) > 2**20
    kept = _without_spare_duplicates(references, k, len(queries)) if is_large else None
    references = references if kept is None else references[kept]
    sizes = len(queries), len(references), references.shape[1], k
    if _feature_tree_pays(*sizes):
        _by_insertion(queries, references, found, has_tree=True)
    elif _quantisation_pays(*sizes):
        _filter_and_refine(queries, references, found, ties, n_exact)
    elif _insertion_pays(*sizes):
        _by_insertion(queries, references, found, has_tree=False)
    else:
        _brute_force(queries, references, found)
    return found if kept is None else found._replace(indices=kept[found.indices])


def nearest_others(x: np.ndarray, k: int) -> np.ndarray:
    """For each object the rows of the ``k`` nearest besides itself."""
    indices = nearest(x, x, k + 1).indices
    others = indices != np.arange(len(x))[:, None]
    others[others.all(axis=1), -1] = False  # duplicates pushed the object itself out
    return indices[others].reshape(len(x), k)


def nearest_per_group(queries: np.ndarray, references: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each query's least squared distance to each group; the groups are runs of references."""
    starts = np.cumsum(sizes) - sizes
    if _quantisation_pays(len(queries), len(references) // len(sizes), references.shape[1], 1):
        groups = np.split(references, starts[1:])
        return np.hstack([nearest(queries, group, 1).distances for group in groups])

    def search(rows: slice) -> np.ndarray:
        return np.minimum.reduceat(pairwise.squared_distances(queries[rows], references), starts, 1)

    return np.vstack(run_all(search, pairwise.row_blocks(len(queries), len(references))))


def _without_spare_duplicates(x: np.ndarray, k: int, n_queries: int) -> np.ndarray | None:
    """If many objects are equal, the first ``k`` rows of each kind: no bound rules out a tie."""
    sample = np.arange(0, len(x), len(x) // 256)
    n_duplicates = len(sample) - len(duplicate_groups(x, sample)[0])
    if n_duplicates < 3 or n_queries * n_duplicates < _MIN_QUERIES_PER_DUPLICATE * len(sample):
        return None
    firsts = first_occurrence(x)
    order = firsts.argsort(kind="stable")
    is_spare = np.r_[np.zeros(k, bool), firsts[order[k:]] == firsts[order[:-k]]]
    return np.sort(order[~is_spare])


def _feature_tree_pays(n_queries: int, n_references: int, n_features: int, k: int) -> bool:
    max_k = min(MAX_INSERTION_K, n_references // 8)
    if not 0 < n_features < _FEW_FEATURES or n_queries < 100 or k > max_k:
        return False
    pairs_per_object = n_queries * n_references / (n_queries + n_references)
    return pairs_per_object > (500 if k <= 2 else 250 if k <= 8 else 40) * max(n_features / 2, 1)


def _insertion_pays(n_queries: int, n_references: int, n_features: int, k: int) -> bool:
    is_small = n_references * n_features < 2**20  # the references may need a copy in float64
    return k <= min(_MAX_LANE_K, n_references) and n_queries >= 2 * F64_LANES and is_small


def _quantisation_pays(n_queries: int, n_references: int, n_features: int, k: int) -> bool:
    n_pairs = n_queries * n_references
    if k > MAX_INSERTION_K or n_references < 8 * k:
        return False
    if k > _MAX_SELECTION_K:
        return n_pairs > 2**15
    if k > _FEW_NEIGHBOURS:
        return n_references * (n_features + 64) > 10_000 * k and n_pairs > 2**15
    if n_features < 16 and (n_references < 400 or n_pairs < 2**21):
        return False
    return min(n_queries, n_references) > 512 / (n_features + 4) and n_pairs * n_features > 2**21


def _tree_pays(n_queries: int, n_references: int, n_features: int, k: int) -> bool:
    pairs_per_object = n_queries * n_references / (n_queries + n_references)
    return pairs_per_object > (400 if n_features < _FEW_FEATURES else 1000) / min(k, 2)


def _axis_count(n_features: int) -> int:
    """Many features get more axes than the tree needs, for a first filter in the leaves."""
    return min(n_features, _TREE_AXES) if n_features < 96 else 32 if n_features < 256 else 64


@inlined
def _count_not_below(value: float, scratch: np.ndarray, size: int) -> int:
    """Among the first ``size`` of a row, which is a number of whole vectors."""
    count = 0
    for first in range(0, size, F64_LANES):
        count += popcount(less_equal_mask(splat(value), load(scratch, 0, first)))
    return count


@inlined
def _kth_upper_bound(matrix: np.ndarray, row: int, k: int, minima: np.ndarray) -> float:
    """An upper bound on the k-th smallest value of a row: the k-th of the minima of its groups."""
    n_groups, bound = minima.shape[1], -np.inf
    for group in range(0, n_groups, F64_LANES):
        least = splat(np.inf)
        for first in range(group, matrix.shape[1] - F64_LANES + 1, n_groups):
            least = minimum(least, load(matrix, row, first))
        store(minima, 0, group, least)
    for group in range(n_groups):
        n_below = n_groups - _count_not_below(minima[0, group], minima, n_groups)
        bound = max(bound, minima[0, group] if n_below < k else -np.inf)
    return bound


@compiled
def _select_smallest(matrix: np.ndarray, distances: np.ndarray, indices: np.ndarray) -> None:
    """Find the k smallest values of each row and their columns, in a stable order.

    Few values are within the bound. Each finds its rank by counting, which takes no branches.
    """
    count, k = matrix.shape[1], distances.shape[1]
    minima = np.empty((1, -(-2 * k // F64_LANES) * F64_LANES))
    values, columns = np.empty((1, count + F64_LANES)), np.empty(count, np.int64)
    taken = np.empty(count + 1, np.int64)  # places, by the values that tie at each rank
    for row in range(len(matrix)):
        bound, n_kept, n_on_bound = _kth_upper_bound(matrix, row, k, minima), 0, 0
        for first in range(0, count, F64_LANES):
            if first + F64_LANES <= count:
                mask = int(less_equal_mask(load(matrix, row, first), splat(bound)))
            else:
                mask = (1 << (count - first)) - 1
            while mask:
                column = first + trailing_zeros(mask)
                mask &= mask - 1
                value = matrix[row, column]
                values[0, n_kept], columns[n_kept], taken[n_kept] = value, column, 0
                n_on_bound += value == bound
                n_kept += (value < bound) | ((value == bound) & (n_on_bound <= k))
        store(values, 0, n_kept, splat(np.inf))
        size = -(-n_kept // F64_LANES) * F64_LANES
        for i in range(n_kept):
            rank = size - _count_not_below(values[0, i], values, size)
            place = rank + taken[rank]
            taken[rank] += 1
            if place < k:
                distances[row, place], indices[row, place] = values[0, i], columns[i]


def _brute_force(queries: np.ndarray, references: np.ndarray, found: Neighbours) -> None:
    k = found.indices.shape[1]

    def search(rows: slice) -> None:
        distances = pairwise.squared_distances(queries[rows], references)
        if k <= _MAX_SELECTION_K:
            _select_smallest(distances, found.distances[rows], found.indices[rows])
        else:
            ordered, order = pairwise.sort_rows(distances)
            found.distances[rows], found.indices[rows] = ordered[:, :k], order[:, :k]

    run_all(search, pairwise.row_blocks(len(queries), len(references)))


def _by_insertion(
    queries: np.ndarray, references: np.ndarray, found: Neighbours, has_tree: bool
) -> None:
    x = as_input(references, np.float64)
    if has_tree:  # the queries too, so that those of a panel are near each other
        order = kdtree.leaf_order(x, _LEAF_SIZE)
        rows = order if queries is references else kdtree.leaf_order(queries, F64_LANES)
        x = as_input(x.take(order, axis=0))
        tree = insertion.Tree(kdtree.bounding_boxes(x, _LEAF_SIZE), _LEAF_SIZE, order, x)
    else:
        tree = insertion.Tree(np.empty((2, 0)), len(x), np.arange(len(x)), x)
        rows = np.arange(len(queries))
    n_panels = 256 if has_tree else max(4, BLOCK_WORK // F64_LANES // (x.size + 16 * len(x)))
    height = 2 * found.indices.shape[1] + insertion.MAX_DEPTH + x.shape[1]

    def search(part: slice) -> None:
        block = as_input(
            queries.take(rows[part], axis=0) if has_tree else queries[part], np.float64
        )
        insertion.search(tree, block, rows[part], *found, empty_panels(1, height, np.float64)[0])

    run_all(search, batch_slices(len(queries), n_panels * F64_LANES))


def _filter_and_refine(
    queries: np.ndarray,
    references: np.ndarray,
    found: Neighbours,
    ties: TieTolerance | None,
    n_exact: int,
) -> None:
    dtype, n_features = np.result_type(queries, references), references.shape[1]
    # In each list below, item 0 is for the references and item -1 for the queries.
    sets = [as_input(x, dtype) for x in ([references] + [queries] * (queries is not references))]
    scaling = Scaling.robust(references)
    has_tree = _tree_pays(len(queries), len(references), n_features, found.indices.shape[1])
    n_axes = _axis_count(n_features) if has_tree else 0
    projections, error = project(sets, scaling, n_axes)
    orders = [np.arange(len(x)) for x in sets]
    if has_tree:  # the queries too, so that those of a batch are near each other
        orders = run_all(lambda z: kdtree.leaf_order(z[:, :_TREE_AXES], F32_LANES), projections)
    representations = [
        [(Scaling(np.zeros(n_axes), 1.0), z)] * (n_axes > _TREE_AXES) + [(scaling, x)]
        for z, x in zip(projections, sets, strict=True)
    ]
    boxes = kdtree.bounding_boxes(projections[0][orders[0], :_TREE_AXES], F32_LANES)
    leaves = quantisation.quantise_to_panels(representations[0], orders[0])
    first_words = quantisation.word_count(n_axes if n_axes > _TREE_AXES else n_features)
    tree = kdtree_query.Tree(boxes, leaves, first_words, orders[0], sets[0])
    error += quantisation.relative_error(n_features)
    inflation = (1 + error) * (1 + (_TREE_AXES + 4) * F32_EPS)
    # A larger batch reads the leaves less often, but meets each query's best ones later.
    batch_size = F32_LANES * (1 if n_features < _FEW_FEATURES else 3)

    def search(part: slice) -> None:
        rows = orders[-1][part]
        quantised, norms = quantisation.quantise(representations[-1], rows)
        # The norm of a reference within distance r exceeds the query's by at most r.
        error_bounds = 2 * error * inflation * norms
        scale, rank = scaling.scale * inflation, -1
        if ties is not None:
            error_bounds += 2 * scale * ties.absolute[rows]
            scale, rank = scale * (1 + 2 * ties.relative), n_exact - 1
        panels = as_panels(projections[-1][rows, :_TREE_AXES])
        block = kdtree_query.Queries(panels, quantised, error_bounds, scale, rows, sets[-1], rank)
        kdtree_query.search(tree, block, *found, batch_size)

    n_batches = max(1, min(2**28 // references.size, 4096) // batch_size)
    block_size = 2048 if n_features < _FEW_FEATURES else batch_size * n_batches
    run_all(search, batch_slices(len(queries), block_size))
