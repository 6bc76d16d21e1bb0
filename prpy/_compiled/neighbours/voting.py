"""The votes of the k nearest neighbours, where those that tie share the remaining votes equally.

If m objects are nearer than the k-th distance and t lie at that distance, each of the m has one
vote and each of the t has ``(k - m) / t``. That is the mean over all ways to break the tie, so the
order of the rows plays no part.

Equal objects are first merged into one *point*, which keeps large ties cheap. All distances are
squared.
"""

import math
from typing import NamedTuple

import numpy as np

from prpy._compiled.distances.pairwise import row_blocks, sort_rows, squared_distances
from prpy._compiled.jit import as_input, compiled, inlined
from prpy._compiled.neighbours.search import MAX_INSERTION_K, TieTolerance, nearest
from prpy.core.groupby import duplicate_groups
from prpy.core.runtime.threads import batch_slices, run_all

RELATIVE_TOLERANCE = 1e-10  # of a distance, for the rounding of earlier mappings
_EXTRA_ON_GRID = 15  # neighbours beyond k, for the ties that integer features are sure to bring
_MAX_ENTRIES = 2**22  # neighbours or votes held at once
_POINTS_PER_NEIGHBOUR = 8  # with fewer, a search is no cheaper than all distances


@compiled
def _detect_grid(x: np.ndarray) -> tuple[np.ndarray, float]:
    """Which features vary and have fractions, and the least step at the end of a feature's range.

    Differences in the other features are exact. On a grid, that step is the grid's spacing.
    """
    low, high = x[0].astype(np.float64), x[0].astype(np.float64)
    has_fraction, steps = np.zeros(x.shape[1], np.bool_), np.full(x.shape[1], np.inf)
    for row in range(len(x)):
        for feature in range(x.shape[1]):
            value = x[row, feature]
            low[feature] = value if value < low[feature] else low[feature]
            high[feature] = value if value > high[feature] else high[feature]
            has_fraction[feature] |= value != np.rint(value)
    noise = np.empty(x.shape[1])  # 0.1 + 0.2 is no step from 0.3
    for feature in range(x.shape[1]):
        noise[feature] = 1e-15 * max(-low[feature], high[feature])
    for row in range(len(x)):
        for feature in range(x.shape[1]):
            above, below = x[row, feature] - low[feature], high[feature] - x[row, feature]
            step = above if above < below else below
            steps[feature] = step if noise[feature] < step < steps[feature] else steps[feature]
    spacing = np.inf
    for feature in range(x.shape[1]):
        has_fraction[feature] &= high[feature] > low[feature]
        if high[feature] > low[feature]:
            spacing = min(spacing, steps[feature], high[feature] - low[feature])
    return has_fraction, spacing


@inlined
def tie_limit(distance: float, absolute: float, relative: float, max_difference: float) -> float:
    """``TieTolerance.limit`` for one query."""
    farther = (math.sqrt(distance) * (1 + relative) + absolute) ** 2
    return min(max(distance, farther), distance + max_difference)


class Tally(NamedTuple):
    """Per set of objects their number, and the sum of their votes as a row of a CSR matrix."""

    counts: np.ndarray
    indptr: np.ndarray
    columns: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, sets: np.ndarray, values: np.ndarray, n_outputs: int) -> "Tally":
        counts = np.bincount(sets)
        row_starts = n_outputs * np.arange(len(counts) + 1)  # in the flattened dense matrix
        if values.ndim == 2:
            sums = np.column_stack([np.bincount(sets, column) for column in values.T]).ravel()
            return cls(counts, row_starts, np.tile(np.arange(n_outputs), len(counts)), sums)
        if len(counts) == len(sets):
            columns = np.empty(len(sets), np.int64)
            columns[sets] = values
            return cls(counts, np.arange(len(sets) + 1), columns, np.ones(len(sets)))
        entries, sums = np.unique(sets * n_outputs + values, return_counts=True)
        return cls(counts, entries.searchsorted(row_starts), entries % n_outputs, sums * 1.0)


class _LeftOut(NamedTuple):
    """Group g has objects on the sorted ``points[indptr[g] : indptr[g + 1]]``; each has a tally."""

    indptr: np.ndarray
    points: np.ndarray
    tally: Tally


class _Outcome(NamedTuple):
    """Per query the votes, the k-th distance, and how many objects had a vote."""

    votes: np.ndarray
    kth_distances: np.ndarray
    counts: np.ndarray


@inlined
def _binary_search(values: np.ndarray, low: int, high: int, value: int) -> int:
    """The index of a value in the sorted ``values[low:high]``, or -1."""
    found = -1
    while low < high:
        middle = (low + high) // 2
        found = middle if values[middle] == value else found
        low, high = (middle + 1, high) if values[middle] < value else (low, middle)
    return found


@compiled
def _vote(
    distances: np.ndarray,
    indices: np.ndarray,
    ties: TieTolerance,
    k: int,
    tally: Tally,
    left_out: _LeftOut,
    groups: np.ndarray,
    rows: np.ndarray,
    outcome: _Outcome,
) -> np.ndarray:
    """Fill ``rows`` of the outcome from lists of neighbours, and tell which lists were too short.

    A list that lacks some points must be sorted. A single row of ``indices`` serves all queries.
    Names with ``own`` are for the objects of the query's own group, which do not vote.
    """
    (counts, indptr, columns, sums), votes = tally, outcome.votes
    group_indptr, own_points, (own_counts, own_indptr, own_columns, own_sums) = left_out
    length, too_short = distances.shape[1], np.zeros(len(rows), np.bool_)
    smallest, sizes, voters = np.empty(k), np.empty(k, np.int64), np.empty((2, length), np.int64)
    for query in range(len(rows)):
        row, list_row, n_kept = rows[query], min(query, len(indices) - 1), 0
        first, stop = group_indptr[groups[row]], group_indptr[groups[row] + 1]
        # Find the k nearest points that have a voter, by insertion.
        for i in range(length):
            distance = distances[query, i]
            if n_kept == k and distance >= smallest[k - 1]:
                continue
            own = _binary_search(own_points, first, stop, indices[list_row, i])
            size = counts[indices[list_row, i]] - (own_counts[own] if own >= 0 else 0)
            if size:
                j, n_kept = min(n_kept, k - 1), min(n_kept + 1, k)
                while j and smallest[j - 1] > distance:
                    smallest[j], sizes[j] = smallest[j - 1], sizes[j - 1]
                    j -= 1
                smallest[j], sizes[j] = distance, size
        # The tie that holds the k-th object runs from `low` to `high`.
        low, high, n_seen, n_nearer = -1.0, -1.0, 0, 0
        for j in range(n_kept):
            if smallest[j] > high and n_seen < k:
                low, n_nearer = smallest[j], n_seen
                high = tie_limit(low, ties.absolute[query], ties.relative, ties.max_difference)
            n_seen += sizes[j]
        if length < len(counts) and (n_seen < k or distances[query, length - 1] <= high):
            too_short[query] = True
            continue
        n_tied, n_voters = -n_nearer, 0
        for i in range(length):
            if distances[query, i] <= high:
                own = _binary_search(own_points, first, stop, indices[list_row, i])
                size = counts[indices[list_row, i]] - (own_counts[own] if own >= 0 else 0)
                voters[0, n_voters], voters[1, n_voters] = i, own
                n_tied, n_voters = n_tied + size, n_voters + (size > 0)
        outcome.kth_distances[row], outcome.counts[row] = low, n_nearer + n_tied
        # Integer weights and one division keep equal votes exactly equal.
        for j in range(n_voters):
            point, own = indices[list_row, voters[0, j]], voters[1, j]
            weight = n_tied if distances[query, voters[0, j]] < low else k - n_nearer
            for entry in range(indptr[point], indptr[point + 1]):
                votes[row, columns[entry]] += weight * sums[entry]
            if own >= 0:
                for entry in range(own_indptr[own], own_indptr[own + 1]):
                    votes[row, own_columns[entry]] -= weight * own_sums[entry]
        for column in range(votes.shape[1] if n_tied > 1 else 0):
            votes[row, column] /= n_tied
    return too_short


class Voters:
    """Objects that each vote for a class below ``n_outputs``, or with a row of so many values."""

    def __init__(self, x: np.ndarray, values: np.ndarray, n_outputs: int) -> None:
        firsts, self.point_of = duplicate_groups(x)
        self.points = x if len(firsts) == len(x) else x[firsts]
        self.tally = Tally.of(self.point_of, values, n_outputs)
        self._x, self._values, self._n_outputs = x, values, n_outputs
        self._inexact, self._spacing = _detect_grid(as_input(self.points))
        self._is_large_grid = not self._inexact.any() and len(self.points) > 1000

    def tolerance(self, queries: np.ndarray) -> TieTolerance:
        """What counts as a tie, seen from these queries.

        It stays far below one step in any feature. So a large distance that all neighbours
        share, such as that to a later date or to a code for 'missing', makes no ties.
        """
        types = (queries.dtype, self.points.dtype) if self._inexact.any() else (np.float64,)
        eps = max(float(np.finfo(dtype).eps) for dtype in types)
        inexact = queries if self._inexact.all() else queries[:, self._inexact]
        norms = np.sqrt(np.einsum("ij,ij->i", inexact, inexact, dtype=np.float64))
        max_difference = 30 * math.sqrt(eps) * self._spacing**2  # in float32, 1% of a squared step
        return TieTolerance(2 * eps * norms, RELATIVE_TOLERANCE + 2 * eps, max_difference)

    def votes(self, queries: np.ndarray, k: int) -> np.ndarray:
        """For each query the sum of the votes of its k nearest objects."""
        return self._vote_by_all(queries, k).votes

    def balls(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The squared radius that reaches k objects, and how many lie within it or on its edge."""
        return self._vote_by_all(queries, k)[1:]

    def left_out_votes(self, k: int, groups: np.ndarray | None = None) -> np.ndarray:
        """For each object the votes of the k nearest others, or of those outside its group."""
        if groups is None:
            groups = np.arange(len(self._x))
            is_merged = self.points is not self._x
            own = Tally.of(groups, self._values, self._n_outputs) if is_merged else self.tally
            left_out = _LeftOut(np.arange(len(groups) + 1), self.point_of, own)
        else:
            groups, count = groups.astype(np.int64), len(self.points)
            pairs, sets = np.unique(groups * count + self.point_of, return_inverse=True)
            own = Tally.of(sets, self._values, self._n_outputs)
            indptr = pairs.searchsorted(count * np.arange(groups.max() + 2))
            left_out = _LeftOut(indptr, pairs % count, own)
        return self._search_and_vote(self._x, k, k + 1, left_out, groups).votes

    def nearest_class(self, queries: np.ndarray) -> np.ndarray:
        """``votes(queries, 1).argmax(axis=1)``, in time independent of the number of classes."""
        votes_fit = len(queries) * self._n_outputs < _MAX_ENTRIES
        if len(self.points) == 1 or (self._is_large_grid and votes_fit):
            return self.votes(queries, 1).argmax(axis=1)
        ties = self.tolerance(queries)
        distances, indices = nearest(queries, self.points, 2, ties)
        first = self.tally.indptr[indices[:, 0]]
        is_tied = distances[:, 1] <= ties.limit(distances[:, 0])
        if len(self.tally.columns) > len(self.points):  # some point has several classes
            is_tied |= self.tally.indptr[indices[:, 0] + 1] - first > 1
        classes, tied = self.tally.columns[first], np.flatnonzero(is_tied)
        for part in batch_slices(len(tied), _MAX_ENTRIES // self._n_outputs):
            classes[tied[part]] = self.votes(queries[tied[part]], 1).argmax(axis=1)
        return classes

    def _vote_by_all(self, queries: np.ndarray, k: int) -> _Outcome:
        nobody = _LeftOut(np.zeros(2, np.int64), self.point_of[:0], self.tally)
        return self._search_and_vote(queries, k, k, nobody, np.zeros(len(queries), np.int64))

    def _search_and_vote(
        self, queries: np.ndarray, k: int, n_exact: int, left_out: _LeftOut, groups: np.ndarray
    ) -> _Outcome:
        """Search ``n_exact`` points and those that tie, and again where a list was too short."""
        count, ties = len(self.points), self.tolerance(queries)
        pending, votes = np.arange(len(queries)), np.zeros((len(queries), self._n_outputs))
        outcome = _Outcome(votes, np.empty(len(queries)), np.empty_like(pending))

        def vote(rows: np.ndarray, distances: np.ndarray, indices: np.ndarray) -> np.ndarray:
            voting = ties.take(rows), k, self.tally, left_out, groups
            return rows[_vote(distances, indices, *voting, rows, outcome)]

        def by_search(rows: np.ndarray, length: int) -> np.ndarray:
            part = queries if len(rows) == len(queries) else queries[rows]
            return vote(rows, *nearest(part, self.points, length, ties.take(rows), n_exact))

        def by_all_distances(part: slice) -> None:
            d = squared_distances(queries[pending[part]], self.points)
            lists = sort_rows(d) if k > MAX_INSERTION_K else (d, np.arange(count)[None])
            vote(pending[part], *lists)

        length = n_exact + (_EXTRA_ON_GRID if self._is_large_grid else 1)
        has_groups = len(left_out.indptr) - 1 < len(left_out.points)  # which take many points away
        max_length = min(MAX_INSERTION_K, count, max(length, count // _POINTS_PER_NEIGHBOUR))
        while len(pending) and length <= max_length:
            n_exact = length - 1 if has_groups else n_exact
            parts = batch_slices(len(pending), _MAX_ENTRIES // length)
            pending = np.concatenate([by_search(pending[part], length) for part in parts])
            length = max(4 * length, 48)
        if len(pending):
            run_all(by_all_distances, row_blocks(len(pending), count))
        return outcome


def relative_ties(count: int, tolerance: float) -> TieTolerance:
    """For so many rows of given dissimilarities, which tie within this relative difference."""
    return TieTolerance(np.zeros(count), tolerance / 2, math.inf)


def votes_of_columns(
    d: np.ndarray, classes: np.ndarray, n_classes: int, k: int, tolerance: float
) -> np.ndarray:
    """For each row of non-negative dissimilarities, the votes of its k least columns."""
    rows, columns = np.arange(len(d)), np.arange(d.shape[1])
    tally, ties = Tally.of(columns, classes, n_classes), relative_ties(len(d), tolerance)
    nobody = _LeftOut(np.zeros(2, np.int64), rows[:0], tally)
    outcome = _Outcome(np.zeros((len(d), n_classes)), np.empty(len(d)), np.empty_like(rows))
    lists = sort_rows(d) if k > MAX_INSERTION_K else (d, columns[None])
    _vote(*lists, ties, k, tally, nobody, np.zeros_like(rows), rows, outcome)
    return outcome.votes


def tie_breaking_order(count: int) -> np.ndarray:
    """A fixed shuffle, so that ties which cannot be shared do not favour the first rows."""
    return np.random.default_rng(0).permutation(count)
