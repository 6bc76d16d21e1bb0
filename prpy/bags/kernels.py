"""Kernels between bags: sums of RBF kernels, and kernels on the graphs of near instances."""

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy import _compiled
from prpy.bags.tiles import block_totals, by_tiles, check_pair_size, runs, strips
from prpy.core.bags import Bags
from prpy.core.errors import PrpyError
from prpy.linalg.row_blocks import map_squared_distances

_TOLERANCE = 1e-12  # of conjugate gradients, relative to the right-hand side
_MAX_ITER = 2000


def _rbf(x: np.ndarray, y: np.ndarray, gamma: float) -> np.ndarray:
    values = _compiled.distances.pairwise.squared_distances(x, y)
    with np.errstate(under="ignore", over="ignore"):
        return np.exp(np.multiply(values, -gamma, out=values), out=values)


def _inverse_degrees(bags: Bags, threshold: float) -> np.ndarray:
    """For each instance 1 over the number of those in its bag that are near, itself included."""

    def degrees(squared: np.ndarray) -> np.ndarray:
        return np.count_nonzero(squared < threshold**2, axis=1)

    parts = [part for bag in bags for part in map_squared_distances(degrees, bag, bag)]
    return 1 / np.maximum(np.concatenate(parts), 1)


class _WeightedBags:
    """Bags with a weight for each instance."""

    def __init__(self, bags: Bags, weights: np.ndarray) -> None:
        self.bags, self.weights = bags, weights

    def part(self, run: slice) -> "_WeightedBags":
        bounds = self.bags.bounds
        return _WeightedBags(self.bags[run], self.weights[bounds[run.start] : bounds[run.stop]])

    def products(self, other: "_WeightedBags", gamma: float) -> np.ndarray:
        """The weighted sums of the RBF kernel, for a tile."""
        x, y, total = self.bags, other.bags, np.zeros((len(self.bags), len(other.bags)))
        for rows, starts in strips(x, y):
            values = _rbf(x.instances[rows], y.instances, gamma)
            values *= self.weights[rows, None]
            values *= other.weights
            total += block_totals(np.add, values, starts, y.starts)
        return total

    def own_products(self, gamma: float) -> np.ndarray:
        parts = map(self.part, runs(self.bags, 64))
        return np.concatenate([part.products(part, gamma).diagonal() for part in parts])


def _set_kernel(
    x: Bags, y: Bags, gamma: float, weights: Callable[[Bags], np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The weighted sums between the bags, and those of each with itself as a column and a row."""
    own, other = _WeightedBags(x, weights(x)), _WeightedBags(y, weights(y))
    between = by_tiles(lambda i, j: own.part(i).products(other.part(j), gamma), x, y)
    return between, own.own_products(gamma)[:, None], other.own_products(gamma)


def _uniform(bags: Bags) -> np.ndarray:
    return np.repeat(1 / bags.sizes, bags.sizes)


def mi_kernel(x: Bags, y: Bags, width: float) -> np.ndarray:
    between, own, other = _set_kernel(x, y, width**-2.0, _uniform)
    return between / np.sqrt(own * other)


def mean_discrepancy(x: Bags, y: Bags, width: float) -> np.ndarray:
    between, own, other = _set_kernel(x, y, width**-2.0, _uniform)
    return np.maximum(own - 2 * between + other, 0)


def mi_graph_kernel(x: Bags, y: Bags, threshold: float, gamma: float) -> np.ndarray:
    between, own, other = _set_kernel(x, y, gamma, lambda bags: _inverse_degrees(bags, threshold))
    return between / np.sqrt(own * other)


def _graphs(x: Bags, y: Bags, threshold: float) -> list[dict[int, Any]]:
    """For each run of either set, by its start, the adjacency matrix of its bags together."""
    from scipy.sparse import block_diag, csr_array

    for bags in (x, y):
        check_pair_size(bags, bags, 16)

    def graph(bags: Bags) -> Any:
        squared = (_compiled.distances.pairwise.squared_distances(bag, bag) for bag in bags)
        return block_diag([csr_array(one < threshold**2) for one in squared], "csr", np.float64)

    return [{run.start: graph(bags[run]) for run in runs(bags)} for bags in (x, y)]


def random_walk_kernel(
    x: Bags, y: Bags, threshold: float, width: float, decay: float = 0.25
) -> np.ndarray:
    """The sum of ``inv(I - decay * A)``, for all pairs of a tile together by conjugate gradients.

    A is the adjacency matrix of the product graph, weighted by the kernels of both end nodes.
    """
    own_graphs, graphs = _graphs(x, y, threshold)

    def tile(rows: slice, columns: slice) -> np.ndarray:
        own, other, left, right = x[rows], y[columns], own_graphs[rows.start], graphs[columns.start]
        nodes = _rbf(own.instances, other.instances, 1 / width)

        def sums(matrix: np.ndarray) -> np.ndarray:
            return block_totals(np.add, matrix, own.starts, other.starts)

        def ratios(top: np.ndarray, bottom: np.ndarray, active: np.ndarray) -> np.ndarray:
            each = np.where(active, top, 0) / np.where(active, bottom, 1)
            return each.repeat(own.sizes, 0).repeat(other.sizes, 1)

        walks, residual, direction = np.zeros(nodes.shape), *np.ones((2, *nodes.shape))
        squares = sums(np.ones(nodes.shape))
        enough = _TOLERANCE**2 * squares
        for _ in range(_MAX_ITER):
            if not (active := squares > enough).any():
                break
            image = direction - decay * nodes * (left @ (nodes * direction) @ right)
            if np.any((curvature := sums(direction * image))[active] <= 0):
                break
            step = ratios(squares, curvature, active)
            walks, residual = walks + step * direction, residual - step * image
            squares, previous = sums(residual**2), squares
            direction = residual + ratios(squares, previous, active) * direction
        if active.any() or walks.min() <= 0:
            largest = int(x.sizes.max()) * int(y.sizes.max())
            raise PrpyError(
                f"with lambda {decay:g} the sum over all walks is infinite. Lower the threshold, "
                f"the width or lambda; any lambda below {1 / largest:.2g} will do for these bags."
            )
        return sums(walks)

    return by_tiles(tile, x, y)


def _path_lengths(graph: Any) -> Any:
    """A sparse matrix of 1 plus the number of edges in each shortest path."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import shortest_path

    lengths = shortest_path(graph, directed=False, unweighted=True)
    return csr_array(np.where(np.isfinite(lengths), lengths + 1, 0))


def shortest_path_kernel(
    x: Bags, y: Bags, threshold: float, width: float, edge_width: float, alpha: float = 0.5
) -> np.ndarray:
    """The sum over all pairs of shortest paths, taken by the length of the first."""
    own_paths, paths = (
        {start: _path_lengths(graph) for start, graph in graphs.items()}
        for graphs in _graphs(x, y, threshold)
    )

    def tile(rows: slice, columns: slice) -> np.ndarray:
        own, other, left, right = x[rows], y[columns], own_paths[rows.start], paths[columns.start]
        nodes = _rbf(own.instances, other.instances, alpha / width)
        total, edges = np.zeros(nodes.shape), right.copy()
        for length in np.unique(left.data):
            edges.data = np.exp(-np.abs(right.data - length) * (1 - alpha) / edge_width)
            total += (left == length) @ nodes @ edges
        return block_totals(np.add, nodes * total, own.starts, other.starts)

    return by_tiles(tile, x, y)
