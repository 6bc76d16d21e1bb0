"""The local outlier factor (LOF) of training objects, and of a query that is added to them.

The neighbourhood of p holds the other objects within its k-distance, ties included. The
reachability distance from p to o is their distance, but at least the k-distance of o. The LOF is
the mean of these over p's neighbourhood, times the mean of its inverse among p's neighbours.
See Breunig, Kriegel, Ng and Sander, LOF: identifying density-based local outliers, SIGMOD 2000.

Equal training objects are held once, with their ``counts``.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from prpy._compiled.distances.microkernel import (
    add_squared_differences,
    empty_panels,
    four_rows,
    gather_panel,
)
from prpy._compiled.distances.pairwise import squared_distances
from prpy._compiled.jit import as_input, compiled, inlined
from prpy._compiled.neighbours.search import nearest
from prpy._compiled.simd import (
    F64_LANES,
    add,
    divide,
    fma,
    load,
    maximum,
    minimum,
    multiply,
    select_less,
    splat,
    square_root,
    store,
    subtract,
)
from prpy.core.runtime.threads import batch_slices, run_all

_TIE = 1 + 1e-10  # the ratio of two distances that only rounding tells apart
_SORT_FROM = 2000  # objects
_ONE = np.uint64(1)  # unsigned indices spare Numba the check for negative ones
_LEAST_DISTANCE = 1e-150
_BLOCK_PAIRS = 2**22  # of a neighbour and one of its own: some milliseconds
_TABLE_FROM = 32  # features, from which looking a distance up beats computing it again
_MIN_BLOCK = 256  # queries, so that they share neighbours


class Graph(NamedTuple):
    """Row i has the neighbours ``indices[starts[i]:stops[i]]``, by ascending distance."""

    starts: np.ndarray
    stops: np.ndarray
    indices: np.ndarray
    distances: np.ndarray


def neighbour_graph(queries: np.ndarray, references: np.ndarray, k: int, squared: bool) -> Graph:
    """For each query at least its ``k`` nearest references, and all that tie with the last."""
    starts, stops = np.empty((2, len(queries)), np.int64)
    rows, width, size = np.arange(len(queries)), k + 1, 0
    parts: list[tuple[np.ndarray, np.ndarray]] = []
    while len(rows):
        width = min(width, len(references))
        found = nearest(queries[rows] if parts else queries, references, width)
        distances = found.distances if squared else np.sqrt(found.distances, out=found.distances)
        starts[rows] = size + width * np.arange(len(rows))
        stops[rows] = starts[rows] + width
        parts.append((found.indices.ravel(), distances.ravel()))
        if width == len(references):
            break
        rows = rows[distances[:, -1] <= _TIE * distances[:, k - 1]]
        width, size = 2 * width, size + distances.size
    indices, distances = map(np.concatenate, zip(*parts, strict=True)) if parts[1:] else parts[0]
    return Graph(starts, stops, indices, distances)


class Radii(NamedTuple):
    """For each training object and one k."""

    stops: np.ndarray  # where its neighbourhood ends in the graph
    inner: np.ndarray  # the (k - 1)-distance
    outer: np.ndarray  # the k-distance
    spacing: np.ndarray  # the distance to the nearest object that differs


@compiled
def _within_rank(graph: Graph, counts: np.ndarray, rank: int, stops: np.ndarray) -> np.ndarray:
    """The distance within which each row has so many objects; ``stops`` gets the ends of those."""
    starts, ends, indices, distances = graph
    radii, has_copies = np.empty(len(starts)), counts.max() > 1
    for row in range(len(starts)):
        edge, wanted = starts[row], rank
        if not has_copies:
            edge = min(edge + rank, ends[row]) - 1
        while has_copies and edge + 1 < ends[row] and counts[indices[edge]] < wanted:
            wanted -= counts[indices[edge]]
            edge += 1
        radii[row] = distances[edge]
        while edge < ends[row] and distances[edge] <= _TIE * radii[row]:
            edge += 1
        stops[row] = edge
    return radii


def _cut(graph: Graph, counts: np.ndarray, rank: int) -> tuple[Graph, np.ndarray]:
    """The neighbourhoods with so many objects and their ties, and the radii of these."""
    stops = np.empty_like(graph.stops)
    radii = _within_rank(graph, counts, rank, stops)
    return Graph(graph.starts, stops, graph.indices, graph.distances), radii


@compiled
def _training_factors(graph: Graph, counts: np.ndarray, radii: Radii) -> np.ndarray:
    starts, stops = graph.starts.view(np.uint64), radii.stops.view(np.uint64)
    indices, distances = graph.indices.view(np.uint64), graph.distances
    _, _, outer, spacing = radii
    densities, factors = np.empty(len(counts)), np.empty(len(counts))
    for o in range(len(counts)):
        total, size = 0.0, 0
        for edge in range(starts[o], stops[o]):
            q = indices[edge]
            count = counts[q] - (np.int64(q) == o)
            total, size = total + count * max(outer[q], distances[edge]), size + count
        densities[o] = size / total if total else 1 / spacing[o]
    for o in range(len(counts)):
        total, size = 0.0, 0
        for edge in range(starts[o], stops[o]):
            q = indices[edge]
            count = counts[q] - (np.int64(q) == o)
            total, size = total + count * densities[q], size + count
        factors[o] = total / size / densities[o] if size else 1.0
    return factors


class Objects(NamedTuple):
    x: np.ndarray
    counts: np.ndarray
    graph: Graph
    squared: bool


@inlined
def _reverse_neighbours(near: Graph, n_objects: int) -> tuple[np.ndarray, np.ndarray]:
    """By counting sort: object o is a neighbour of ``queries[bounds[o]:bounds[o + 1]]``."""
    starts, stops = near.starts.view(np.uint64), near.stops.view(np.uint64)
    indices, sizes = near.indices.view(np.uint64), np.zeros(n_objects + 1, np.uint64)
    for p in range(len(starts)):
        for link in range(starts[p], stops[p]):
            sizes[indices[link]] += _ONE
    bounds = sizes.cumsum()
    queries = np.empty(bounds[-1], np.uint32)
    for p in range(len(starts)):
        for link in range(starts[p], stops[p]):
            bounds[indices[link]] -= _ONE
            queries[bounds[indices[link]]] = p
    return bounds.view(np.int64), queries


@inlined
def _shrunk(distance: Any, radii: Radii, o: int) -> Any:
    """A query shrinks the k-distance of an object to their distance, down to its (k - 1)-th."""
    return minimum(maximum(distance, splat(radii.inner[o])), splat(radii.outer[o]))


@inlined
def _look_up(table: np.ndarray, o: int, batch: np.ndarray, lanes: np.ndarray) -> Any:
    for lane in range(len(batch)):
        lanes[0, lane] = table[o, batch[lane]]
    return load(lanes, 0, 0)


@inlined
def _with_query(
    o: int,
    edges: np.ndarray,
    n_mutual: int,
    batch: np.ndarray,
    panel: np.ndarray,
    table: np.ndarray,
    query_radii: Any,
    objects: Objects,
    radii: Radii,
) -> tuple[Any, Any]:
    """For each query of a panel, its reachability distance to o, and the density that o then has.

    The first of o's ``edges`` leads to itself. Only the first ``n_mutual`` depend on the query.
    """
    x, counts, (_, _, indices, lengths), squared = objects
    zero, one = splat(0.0), splat(1.0)
    total = size = limit = reach = a = b = c = d = zero
    for i in range(len(edges)):
        q, length = indices[edges[i]], splat(lengths[edges[i]])
        reachability = length
        if i < n_mutual:
            if len(table):
                a = _look_up(table, q, batch, panel)
            elif not i % 4:
                _, e, f, g = four_rows(i, n_mutual)
                rows = q, indices[edges[e]], indices[edges[f]], indices[edges[g]]
                zeros = zero, zero, zero, zero
                a, b, c, d = add_squared_differences(zeros, panel, x, rows, 0, len(panel))
            distance, a, b, c = a if squared else square_root(a), b, c, d
            radius = _shrunk(distance, radii, q)
            reachability = maximum(radius, length)
            if not i:  # the query may join the neighbourhood, and o itself is no part of it
                limit, reach = multiply(splat(_TIE), radius), maximum(radius, distance)
                joins = select_less(limit, distance, zero, one)
                total = subtract(multiply(joins, maximum(query_radii, distance)), radius)
                size = subtract(joins, one)
        count = select_less(limit, length, zero, splat(np.float64(counts[q])))
        total, size = fma(total, count, reachability), add(size, count)
    spacing = splat(radii.spacing[o])
    return reach, divide(
        select_less(zero, total, size, one), select_less(zero, total, total, spacing)
    )


@compiled
def _query_factors(
    queries: np.ndarray,
    near: Graph,
    query_radii: np.ndarray,
    objects: Objects,
    radii: Radii,
    panel: np.ndarray,
    table: np.ndarray,
) -> np.ndarray:
    """Each object takes the queries that have it as a neighbour together, one to a SIMD lane.

    ``table`` has the squared distances from all objects to all queries, or else no rows.
    """
    _, counts, (starts, _, indices, lengths), _ = objects
    bounds, reverse = _reverse_neighbours(near, len(counts))
    panel[:] = 0  # for lanes without a query
    sums, lanes = np.zeros((len(queries), 3)), np.zeros((3, F64_LANES))
    all_edges = np.empty(len(counts), np.int64)
    for o in range(len(counts)):
        if bounds[o] == bounds[o + 1]:
            continue
        # An edge that is longer than the k-distance of its end gives the same for any query.
        edges = all_edges[: radii.stops[o] - starts[o]]
        n_mutual, last = 0, len(edges) - 1
        for edge in range(starts[o], radii.stops[o]):
            edges[n_mutual] = edges[last] = edge
            is_mutual = (lengths[edge] < radii.outer[indices[edge]]) | (indices[edge] == o)
            n_mutual, last = n_mutual + is_mutual, last - (not is_mutual)
            if indices[edge] == o:  # it is first anyway, unless a distance underflows
                edges[n_mutual - 1] = edges[0]
                edges[0] = edge
        for first in range(bounds[o], bounds[o + 1], F64_LANES):
            batch = reverse[first : min(first + F64_LANES, bounds[o + 1])]
            if not len(table):
                gather_panel(queries, batch, panel)
            for lane in range(len(batch)):
                lanes[0, lane] = query_radii[batch[lane]]
            reach, density = _with_query(
                o, edges, n_mutual, batch, panel, table, load(lanes, 0, 0), objects, radii
            )
            store(lanes, 1, 0, reach)
            store(lanes, 2, 0, density)
            for lane in range(len(batch)):
                p, count = batch[lane], counts[o]
                sums[p, 0] += count
                sums[p, 1] += count * lanes[1, lane]
                sums[p, 2] += count * lanes[2, lane]
    factors = np.ones(len(queries))
    for p in range(len(queries)):
        if query_radii[p]:
            factors[p] = sums[p, 1] / sums[p, 0] * sums[p, 2] / sums[p, 0]
    return factors


class LocalOutlierFactors:
    """The largest LOF over the numbers of neighbours ``ks``, for these distinct objects.

    An object with k copies or more would have an infinite density. Its mean reachability distance
    is taken to be the distance to the nearest object that differs.
    """

    def __init__(
        self, objects: np.ndarray, counts: np.ndarray, ks: list[int], squared: bool
    ) -> None:
        self.objects, self.counts = as_input(objects, np.float64), as_input(counts, np.int64)
        self.graph = neighbour_graph(self.objects, self.objects, max(ks) + 1, squared)
        self.squared, self.radii = squared, {}
        self.n_pairs = sum(k * k for k in ks)
        self.block_size = max(_BLOCK_PAIRS // (self.n_pairs + 64), _MIN_BLOCK)
        # An object is the first in its own list.
        spacing = np.maximum(self.graph.distances[self.graph.starts + 1], _LEAST_DISTANCE)
        for k in ks:
            within, outer = _cut(self.graph, self.counts, k + 1)
            self.radii[k] = Radii(within.stops, _cut(self.graph, self.counts, k)[1], outer, spacing)

    def of_training(self) -> np.ndarray:
        """For each distinct object."""
        factors = (_training_factors(self.graph, self.counts, r) for r in self.radii.values())
        return reduce(np.maximum, factors)

    def of_queries(self, queries: np.ndarray) -> np.ndarray:
        """For each query, if it alone were added to the objects."""
        if len(self.objects) < _SORT_FROM or len(queries) <= self.block_size:
            return self._of_queries(as_input(queries, np.float64))
        # The queries of a block share more neighbours if they are near each other.
        order, factors = (
            queries[:, queries[:64].var(axis=0).argmax()].argsort(),
            np.empty(len(queries)),
        )
        factors[order] = self._of_queries(as_input(queries.take(order, axis=0), np.float64))
        return factors

    def _of_queries(self, queries: np.ndarray) -> np.ndarray:
        near = neighbour_graph(queries, self.objects, max(self.radii), self.squared)
        training = Objects(self.objects, self.counts, self.graph, self.squared)
        has_table = queries.shape[1] >= _TABLE_FROM and len(self.objects) < self.n_pairs

        def of_block(rows: slice) -> np.ndarray:
            part = Graph(near.starts[rows], near.stops[rows], near.indices, near.distances)
            block, panel = queries[rows], empty_panels(1, queries.shape[1], np.float64)[0]
            table = squared_distances(self.objects, block) if has_table else np.empty((0, 0))
            factors = (
                _query_factors(block, *_cut(part, self.counts, k), training, r, panel, table)
                for k, r in self.radii.items()
            )
            return reduce(np.maximum, factors)

        return np.concatenate(run_all(of_block, batch_slices(len(queries), self.block_size)))
