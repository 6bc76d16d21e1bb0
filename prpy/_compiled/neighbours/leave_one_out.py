"""The leave-one-out error of the k-NN rule for every k at once, and the k that minimises it.

One pass over an object's sorted neighbours gives its class at each k. Tied neighbours share the
votes as in ``voting``. Errors are kept in two rows, which differ where such a tie leaves several
winners. Row 0 gives each winner an equal part, and chooses k. Row 1 takes the first class, as the
classifier does, and is reported.

A *point* here is a set of equal objects of one class. All distances are squared.
"""

import threading
from typing import NamedTuple

import numpy as np

from prpy._compiled.distances.pairwise import row_blocks, sort_rows, squared_distances
from prpy._compiled.jit import compiled, inlined
from prpy._compiled.neighbours.search import MAX_INSERTION_K, TieTolerance, nearest
from prpy._compiled.neighbours.voting import Voters, relative_ties, tie_limit
from prpy.core.runtime.threads import run_all

FEW_NEIGHBOURS = 32
MIN_POINTS_FOR_PRUNING = 3000  # points
_TOLERANCE = 1e-6  # of error counts: sums of fractions differ by rounding


class _Queries(NamedTuple):
    """Objects that are equal in features, class and group are one query."""

    points: np.ndarray
    weights: np.ndarray  # the number of those objects
    starts: np.ndarray  # of the range of `left_out` that does not vote on the query
    stops: np.ndarray
    left_out: np.ndarray  # the points of the objects, group by group


@inlined
def _winners(
    votes: np.ndarray, tied: np.ndarray, size: int, n_shared: int, truth: int
) -> tuple[int, int, bool]:
    """If ``size`` objects share some votes: the first winner, how many win, and if truth does."""
    first, top, count = 0, -1, 0
    for label in range(len(votes)):
        score = votes[label] * size + tied[label] * n_shared
        if score > top:
            first, top, count = label, score, 0
        count += score == top
    return first, count, votes[truth] * size + tied[truth] * n_shared == top


@inlined
def _add_errors(deltas: np.ndarray, start: int, stop: int, shared: float, decided: float) -> None:
    """Add errors over a range of k, to a difference array with the two rows."""
    stop = min(stop, deltas.shape[1] - 1)
    deltas[0, start] += shared
    deltas[0, stop] -= shared
    deltas[1, start] += decided
    deltas[1, stop] -= decided


@inlined
def _count_in_tie(
    votes: np.ndarray,
    tied: np.ndarray,
    size: int,
    truth: int,
    k: int,
    weight: int,
    deltas: np.ndarray,
) -> None:
    """Count the errors while ``size`` tied objects share the votes after the first k."""
    last, last_count, _ = _winners(votes, tied, size, size, truth)
    for i in range(min(size, deltas.shape[1] - 1 - k)):
        first, count, wins = _winners(votes, tied, size, i + 1, truth)
        # The votes are linear in k, so a sole winner at both ends wins in between.
        stop = size if first == last and count == last_count == 1 else i + 1
        _add_errors(deltas, k + i, k + stop, weight * (1 - wins / count), weight * (first != truth))
        if stop == size:
            break


@compiled
def _count_errors(
    distances: np.ndarray,
    indices: np.ndarray,
    ties: TieTolerance,
    rows: np.ndarray,
    queries: _Queries,
    classes: np.ndarray,
    counts: np.ndarray,
    errors: np.ndarray,
    deltas: np.ndarray,
) -> None:
    """Add to ``errors`` at each k without a tie, and to the differences ``deltas`` at the rest."""
    votes = np.zeros(classes.max() + 1, np.int64)
    relative, max_difference = ties.relative, ties.max_difference
    tied, length = np.zeros_like(votes), indices.shape[1]
    for i, row in enumerate(rows):
        for j in range(queries.starts[row], queries.stops[row]):
            counts[queries.left_out[j]] -= 1
        votes[:] = 0
        truth, weight = classes[queries.points[row]], queries.weights[row]
        d, points, absolute = distances[i], indices[i], ties.absolute[i]
        widest_tie = 2 * min(tie_limit(d[-1], absolute, relative, np.inf) - d[-1], max_difference)
        best, k, start = 0, 0, 0
        while start < length and k < len(errors):
            size, stop = counts[points[start]], start + 1
            if stop < length and d[stop] - d[start] <= widest_tie and size:
                limit = tie_limit(d[start], absolute, relative, max_difference)
                while stop < length and d[stop] <= limit:
                    size += counts[points[stop]]
                    stop += 1
            if size == 1:
                label = classes[points[start]]
                votes[label] += 1
                # One key ranks the classes: by votes, and of equals the first is highest.
                best = max(best, (votes[label] << 32) - label)
                errors[k] += weight * ((-best & 0xFFFFFFFF) != truth)
            elif size:
                for j in range(start, stop):
                    tied[classes[points[j]]] += counts[points[j]]
                if votes[truth] + tied[truth] < votes[-best & 0xFFFFFFFF]:
                    _add_errors(deltas, k, k + size, weight, weight)
                else:
                    _count_in_tie(votes, tied, size, truth, k, weight, deltas)
                for j in range(start, stop):
                    label = classes[points[j]]
                    votes[label] += tied[label]
                    best, tied[label] = max(best, (votes[label] << 32) - label), 0
            k, start = k + size, stop
        for j in range(queries.starts[row], queries.stops[row]):
            counts[queries.left_out[j]] += 1


def _queries(point_of: np.ndarray, counts: np.ndarray, groups: np.ndarray | None) -> _Queries:
    if groups is None:
        points = np.arange(len(counts))
        return _Queries(points, counts, points, points + 1, points)
    keys = np.sort(groups.astype(np.int64) * len(counts) + point_of)
    pairs, weights = np.unique(keys, return_counts=True)
    sizes, own = np.bincount(groups), pairs // len(counts)
    stops = sizes.cumsum()[own]
    return _Queries(pairs % len(counts), weights, stops - sizes[own], stops, keys % len(counts))


class _ErrorCounter:
    """Counts the two rows of errors, for k = 1, 2, ..."""

    def __init__(self, x: np.ndarray, classes: np.ndarray, groups: np.ndarray | None) -> None:
        n_classes = int(classes.max()) + 1
        voters = Voters(x, classes, n_classes)
        keys = voters.point_of * n_classes + classes
        _, firsts, point_of, self._counts = np.unique(keys, True, True, True)
        self.x = x if voters.points is x else x[firsts]
        self.classes, self._ties = classes[firsts].astype(np.int64), voters.tolerance(self.x)
        self.queries = _queries(point_of, self._counts, groups)

    def _from_lists(
        self, rows: np.ndarray, distances: np.ndarray, indices: np.ndarray, max_k: int
    ) -> np.ndarray:
        errors, deltas = np.zeros(max_k, np.int64), np.zeros((2, max_k + 1))
        ties = self._ties.take(self.queries.points[rows])
        voting = self.queries, self.classes, self._counts.copy()
        _count_errors(distances, indices, ties, rows, *voting, errors, deltas)
        return errors + deltas[:, :-1].cumsum(axis=1)

    def by_sorting(self, rows: np.ndarray, max_k: int) -> np.ndarray:
        """The errors of some queries, from all their distances."""
        distances = squared_distances(self.x[self.queries.points[rows]], self.x)
        return self._from_lists(rows, *sort_rows(distances), max_k)

    def by_search(self, max_k: int) -> tuple[np.ndarray, np.ndarray]:
        """Without groups: the errors of all queries, and the queries with the hardest first."""
        length, rows = max_k + 2, np.arange(len(self.x))
        errors, n_same_class = np.zeros((2, max_k)), np.zeros(len(rows), np.int64)
        while len(rows) and length <= min(MAX_INSERTION_K, len(self.x)):
            pending = self.x if len(rows) == len(self.x) else self.x[rows]
            distances, indices = nearest(pending, self.x, length)
            is_same = self.classes[indices[:, : max_k + 1]] == self.classes[rows, None]
            n_same_class[rows] = is_same.sum(axis=1)
            done = distances[:, -1] > self._ties.take(rows).limit(distances[:, max_k])
            errors += self._from_lists(rows[done], distances[done], indices[done], max_k)
            rows, length = rows[~done], 4 * length  # their last tie may go on beyond the list
        parts = row_blocks(len(rows), len(self.x))
        errors += sum(run_all(lambda part: self.by_sorting(rows[part], max_k), parts))
        return errors, n_same_class.argsort(kind="stable")


def best_neighbour_count(
    x: np.ndarray, classes: np.ndarray, groups: np.ndarray | None = None
) -> tuple[int, float]:
    """The smallest k with the least leave-one-out error, and that error.

    Small k need only a neighbour search. For the rest, each object has all others sorted by
    distance, the hardest objects first, until their errors alone rule out every larger k.
    With ``groups``, the objects of a query's own group do not vote.
    """
    counter = _ErrorCounter(x, classes, groups)
    max_k = len(x) - (1 if groups is None else int(np.bincount(groups).max()))
    small_k_errors, queue = np.zeros((2, 0)), np.arange(len(counter.queries.points))
    if len(counter.x) >= max(MIN_POINTS_FOR_PRUNING, FEW_NEIGHBOURS + 2) and groups is None:
        small_k_errors, queue = counter.by_search(FEW_NEIGHBOURS)
    errors, n_small, lock = np.zeros((2, max_k)), small_k_errors.shape[1], threading.Lock()

    def count(part: slice) -> None:
        if n_small and errors[0, n_small:].min() >= small_k_errors[0].min():
            return
        more = counter.by_sorting(queue[part], max_k)
        with lock:
            np.add(errors, more, out=errors)

    run_all(count, row_blocks(len(queue), len(counter.x)))
    errors[:, :n_small] = small_k_errors
    k = smallest_best_count(errors)
    return k, float(errors[1, k - 1]) / len(x)


def smallest_best_count(errors: np.ndarray) -> int:
    """The k that the two rows of errors choose."""
    return int((errors[0] <= errors[0].min() + _TOLERANCE).argmax()) + 1


def errors_of_columns(
    d: np.ndarray, truth: np.ndarray, classes: np.ndarray, max_k: int, tolerance: float
) -> np.ndarray:
    """The two rows of errors, if the columns of non-negative dissimilarities vote on the rows."""
    rows, nobody = np.arange(len(d)), np.zeros(len(d), np.int64)
    # The rows are further points, which are in no list of neighbours.
    queries = _Queries(len(classes) + rows, nobody + 1, nobody, nobody, nobody)
    voting = queries, np.concatenate([classes, truth]), np.ones(len(classes), np.int64)
    errors, deltas = np.zeros(max_k, np.int64), np.zeros((2, max_k + 1))
    _count_errors(*sort_rows(d), relative_ties(len(d), tolerance), rows, *voting, errors, deltas)
    return errors + deltas[:, :-1].cumsum(axis=1)
