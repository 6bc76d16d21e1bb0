"""The local outlier factor (LOF) of training objects, and of a query that is added to them.

The neighbourhood of p holds the other objects within its k-distance, ties included. The
reachability distance from p to o is their distance, but at least the k-distance of o. The LOF is
the mean of these over p's neighbourhood, times the mean of its inverse among p's neighbours.
See Breunig, Kriegel, Ng and Sander, LOF: identifying density-based local outliers, SIGMOD 2000.

Equal training objects are held once, with their ``counts``.
"""

import math
from typing import NamedTuple

import numpy as np

from prpy._compiled.distances.microkernel import squared_distance
from prpy._compiled.jit import as_input, compiled, inlined
from prpy._compiled.neighbours.search import nearest
from prpy.core.runtime.threads import batch_slices, run_all

_TIE = 1 + 1e-10  # the ratio of two distances that only rounding tells apart
_LEAST_DISTANCE = 1e-150
_BLOCK_PAIRS = 2**21  # of a neighbour and one of its own: some milliseconds


class Graph(NamedTuple):
    """Row i has the neighbours ``indices[starts[i]:stops[i]]``, by ascending distance."""

    starts: np.ndarray
    stops: np.ndarray
    indices: np.ndarray
    distances: np.ndarray


def neighbour_graph(queries: np.ndarray, references: np.ndarray, k: int) -> Graph:
    """For each query at least its ``k`` nearest references, and all that tie with the last."""
    starts, stops = np.empty((2, len(queries)), np.int64)
    rows, width, size, parts = np.arange(len(queries)), k + 1, 0, []
    while len(rows):
        width = min(width, len(references))
        found = nearest(queries[rows] if parts else queries, references, width)
        distances = np.sqrt(found.distances, out=found.distances)
        starts[rows] = size + width * np.arange(len(rows))
        stops[rows] = starts[rows] + width
        parts.append((found.indices.ravel(), distances.ravel()))
        if width == len(references):
            break
        rows = rows[distances[:, -1] <= _TIE * distances[:, k - 1]]
        width, size = 2 * width, size + distances.size
    return Graph(starts, stops, *map(np.concatenate, zip(*parts, strict=True)))


@inlined
def _distance_of_rank(graph: Graph, counts: np.ndarray, row: int, rank: int) -> float:
    """The distance within which a row has ``rank`` objects."""
    edge = graph.starts[row]
    while edge + 1 < graph.stops[row] and counts[graph.indices[edge]] < rank:
        rank -= counts[graph.indices[edge]]
        edge += 1
    return float(graph.distances[edge])


@compiled
def _radii(graph: Graph, counts: np.ndarray, k: int) -> np.ndarray:
    """Per object its (k - 1)-distance, its k-distance, and that to the nearest that differs."""
    radii = np.empty((len(counts), 3))
    for o in range(len(counts)):
        radii[o, 0] = _distance_of_rank(graph, counts, o, k)  # the object itself has rank 1
        radii[o, 1] = _distance_of_rank(graph, counts, o, k + 1)
        radii[o, 2] = max(_distance_of_rank(graph, counts, o, counts[o] + 1), _LEAST_DISTANCE)
    return radii


@compiled
def _training_factors(graph: Graph, counts: np.ndarray, radii: np.ndarray) -> np.ndarray:
    densities, factors = np.empty(len(counts)), np.empty(len(counts))
    for o in range(len(counts)):
        total, size = 0.0, 0
        for edge in range(graph.starts[o], graph.stops[o]):
            q, distance = graph.indices[edge], graph.distances[edge]
            count = (counts[q] - (q == o)) * (distance <= _TIE * radii[o, 1])
            total, size = total + count * max(radii[q, 1], distance), size + count
        densities[o] = size / total if total else 1 / radii[o, 2]
    for o in range(len(counts)):
        total, size = 0.0, 0
        for edge in range(graph.starts[o], graph.stops[o]):
            q, distance = graph.indices[edge], graph.distances[edge]
            count = (counts[q] - (q == o)) * (distance <= _TIE * radii[o, 1])
            total, size = total + count * densities[q], size + count
        factors[o] = total / size / densities[o] if size else 1.0
    return factors


@compiled
def _query_factors(
    queries: np.ndarray,
    near: Graph,
    objects: np.ndarray,
    graph: Graph,
    counts: np.ndarray,
    radii: np.ndarray,
    k: int,
) -> np.ndarray:
    """A query shrinks the k-distance of an object to their distance, down to its (k - 1)-th."""
    factors = np.ones(len(queries))
    shrunk, shrunk_by = np.empty(len(objects)), np.full(len(objects), -1)
    for p in range(len(queries)):
        radius = _distance_of_rank(near, counts, p, k)
        if not radius:
            continue
        stop = near.starts[p]
        while stop < near.stops[p] and near.distances[stop] <= _TIE * radius:
            o = near.indices[stop]
            shrunk[o], shrunk_by[o] = min(max(near.distances[stop], radii[o, 0]), radii[o, 1]), p
            stop += 1
        reach, density, n_neighbours = 0.0, 0.0, 0
        for link in range(near.starts[p], stop):
            o, distance = near.indices[link], near.distances[link]
            limit = _TIE * shrunk[o]
            # The query may join the neighbourhood, and the object is in its own list.
            joins = int(distance <= limit)
            total, size = joins * max(radius, distance) - shrunk[o], joins - 1
            for edge in range(np.uint64(graph.starts[o]), np.uint64(graph.stops[o])):
                if graph.distances[edge] > limit:
                    break
                q = np.uint64(graph.indices[edge])
                if shrunk_by[q] != p:
                    to_query = math.sqrt(squared_distance(queries, p, objects, q))
                    shrunk[q], shrunk_by[q] = min(max(to_query, radii[q, 0]), radii[q, 1]), p
                total += counts[q] * max(shrunk[q], graph.distances[edge])
                size += counts[q]
            density += counts[o] * (size / total if total > 0 else 1 / radii[o, 2])
            reach += counts[o] * max(shrunk[o], distance)
            n_neighbours += counts[o]
        factors[p] = reach / n_neighbours * density / n_neighbours
    return factors


class LocalOutlierFactors:
    """The largest LOF over the numbers of neighbours ``ks``, for these distinct objects.

    An object with k copies or more would have an infinite density. Its mean reachability distance
    is taken to be the distance to the nearest object that differs.
    """

    def __init__(self, objects: np.ndarray, counts: np.ndarray, ks: list[int]) -> None:
        self.objects, self.counts = as_input(objects, np.float64), as_input(counts, np.int64)
        self.graph = neighbour_graph(self.objects, self.objects, max(ks) + 1)
        self.radii = {k: _radii(self.graph, self.counts, k) for k in ks}

    def of_training(self) -> np.ndarray:
        """For each distinct object."""
        factors = (_training_factors(self.graph, self.counts, r) for r in self.radii.values())
        return np.max(list(factors), axis=0)

    def of_queries(self, queries: np.ndarray) -> np.ndarray:
        """For each query, if it alone were added to the objects."""
        queries = as_input(queries, np.float64)
        near = neighbour_graph(queries, self.objects, max(self.radii))

        def of_block(rows: slice) -> np.ndarray:
            part = near._replace(starts=near.starts[rows], stops=near.stops[rows])
            arguments = queries[rows], part, self.objects, self.graph, self.counts
            return np.max([_query_factors(*arguments, r, k) for k, r in self.radii.items()], axis=0)

        size = _BLOCK_PAIRS // sum(k * k + 16 for k in self.radii)
        return np.concatenate(run_all(of_block, batch_slices(len(queries), size)))
