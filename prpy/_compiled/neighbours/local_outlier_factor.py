"""The local outlier factor (LOF) of training objects, and of a query that is added to them.

The neighbourhood of p holds the other objects within its k-distance, ties included. The
reachability distance from p to o is their distance, but at least the k-distance of o. The LOF is
the mean of these over p's neighbourhood, times the mean of its inverse among p's neighbours.
See Breunig, Kriegel, Ng and Sander, LOF: identifying density-based local outliers, SIGMOD 2000.

Equal training objects are held once, with their ``counts``.
"""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from prpy._compiled.distances.microkernel import squared_distance
from prpy._compiled.jit import as_input, compiled
from prpy._compiled.neighbours.search import nearest
from prpy.core.runtime.threads import batch_slices, run_all

_TIE = 1 + 1e-10  # the ratio of two distances that only rounding tells apart
_SORT_FROM = 2000  # objects
_LEAST_DISTANCE = 1e-150
_BLOCK_PAIRS = 2**21  # of a neighbour and one of its own: some milliseconds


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
    radii = np.empty(len(starts))
    for row in range(len(starts)):
        edge, wanted = starts[row], rank
        while edge + 1 < ends[row] and counts[indices[edge]] < wanted:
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
    starts, _, indices, distances = graph
    stops, _, outer, spacing = radii
    densities, factors = np.empty(len(counts)), np.empty(len(counts))
    for o in range(len(counts)):
        total, size = 0.0, 0
        for edge in range(starts[o], stops[o]):
            q = indices[edge]
            count = counts[q] - (q == o)
            total, size = total + count * max(outer[q], distances[edge]), size + count
        densities[o] = size / total if total else 1 / spacing[o]
    for o in range(len(counts)):
        total, size = 0.0, 0
        for edge in range(starts[o], stops[o]):
            q = indices[edge]
            count = counts[q] - (q == o)
            total, size = total + count * densities[q], size + count
        factors[o] = total / size / densities[o] if size else 1.0
    return factors


@compiled
def _query_factors(
    queries: np.ndarray,
    near: Graph,
    query_radii: np.ndarray,
    objects: np.ndarray,
    graph: Graph,
    counts: np.ndarray,
    radii: Radii,
    squared: bool,
) -> np.ndarray:
    """A query shrinks the k-distance of an object to their distance, down to its (k - 1)-th.

    The inner loops have unsigned indices and no branches, which makes them several times faster.
    """
    first_links, last_links, neighbours, link_distances = near
    starts, stops = graph.starts.view(np.uint64), radii.stops.view(np.uint64)
    indices, distances = graph.indices.view(np.uint64), graph.distances
    _, inner, outer, spacing = radii
    factors, shrunk = np.ones(len(queries)), np.empty(len(objects))
    involved, involved_with = np.empty(len(objects) + 1, np.uint64), np.full(len(objects), -1)
    for p in range(len(queries)):
        if not query_radii[p]:
            continue
        links, n_involved = range(first_links[p], last_links[p]), np.uint64(0)
        for link in links:
            o = neighbours[link]
            shrunk[o], involved_with[o] = min(max(link_distances[link], inner[o]), outer[o]), p
        for link in links:
            for edge in range(starts[neighbours[link]], stops[neighbours[link]]):
                q = involved[n_involved] = indices[edge]
                n_involved += np.uint64(involved_with[q] != p)
                involved_with[q] = p
        for i in range(n_involved):
            q = involved[i]
            distance = squared_distance(queries, p, objects, q)
            shrunk[q] = min(max(distance if squared else math.sqrt(distance), inner[q]), outer[q])
        reach, density, n_neighbours = 0.0, 0.0, 0
        for link in links:
            o, distance = neighbours[link], link_distances[link]
            stop, limit = stops[o], _TIE * shrunk[o]
            while distances[stop - np.uint64(1)] > limit:
                stop -= np.uint64(1)
            # The query may join the neighbourhood, and the object is in its own list.
            joins = int(distance <= limit)
            total, size = joins * max(query_radii[p], distance) - shrunk[o], joins - 1
            for edge in range(starts[o], stop):
                q = indices[edge]
                total += counts[q] * max(shrunk[q], distances[edge])
                size += counts[q]
            density += counts[o] * (size / total if total > 0 else 1 / spacing[o])
            reach += counts[o] * max(shrunk[o], distance)
            n_neighbours += counts[o]
        factors[p] = reach / n_neighbours * density / n_neighbours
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
        if len(self.objects) < _SORT_FROM:
            return self._of_queries(as_input(queries, np.float64))
        # Queries that are near each other find their neighbours' lists in the cache.
        order, factors = (
            queries[:, queries[:64].var(axis=0).argmax()].argsort(),
            np.empty(len(queries)),
        )
        factors[order] = self._of_queries(as_input(queries[order], np.float64))
        return factors

    def _of_queries(self, queries: np.ndarray) -> np.ndarray:
        near = neighbour_graph(queries, self.objects, max(self.radii), self.squared)
        training = self.objects, self.graph, self.counts

        def of_block(rows: slice) -> np.ndarray:
            part = Graph(near.starts[rows], near.stops[rows], near.indices, near.distances)
            factors = (
                _query_factors(
                    queries[rows], *_cut(part, self.counts, k), *training, r, self.squared
                )
                for k, r in self.radii.items()
            )
            return reduce(np.maximum, factors)

        size = _BLOCK_PAIRS // sum(k * k + 16 for k in self.radii)
        return np.concatenate(run_all(of_block, batch_slices(len(queries), size)))
