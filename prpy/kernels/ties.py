"""The votes of the k nearest neighbours, where those that tie share the places that are left.

That is the mean over all ways to break the tie, so the order of the rows plays no part. Equal
objects are merged into one point first, which keeps heavy ties cheap.
"""

import math
from typing import NamedTuple

import numpy as np

from prpy.kernels.distances import row_blocks, sort_rows, squared_distances
from prpy.kernels.groups import duplicate_groups
from prpy.kernels.jit import as_input, helper, kernel
from prpy.kernels.neighbours import MOST_LISTED, nearest
from prpy.kernels.threads import run_all, spans

RELATIVE_TOLERANCE = 1e-10  # of a distance: room for the rounding of earlier mappings
_MOST_NEIGHBOURS = 2**22  # held at once
_LISTED_SHARE = 8  # a list of more than one point in so many is no cheaper than all of them


@kernel
def _rounded_features(x: np.ndarray) -> np.ndarray:
    """Which features vary and have fractions. Differences in the others are exact."""
    varies, has_fraction = np.zeros(x.shape[1], np.bool_), np.zeros(x.shape[1], np.bool_)
    for first in range(0, len(x), 64):
        for feature in range(x.shape[1]):
            if not (varies[feature] and has_fraction[feature]):
                for row in range(first, min(first + 64, len(x))):
                    varies[feature] |= x[row, feature] != x[0, feature]
                    has_fraction[feature] |= x[row, feature] != np.rint(x[row, feature])
    return varies & has_fraction


@helper
def reach(square: float, absolute: float, relative: float) -> float:
    """The largest squared distance that ties with this one."""
    return max(square, (math.sqrt(square) * (1 + relative) + absolute) ** 2)


class Tolerance(NamedTuple):
    """How far rounding of the features can move two distances apart, as on a grid of 0.1."""

    absolute: np.ndarray  # for each query
    relative: float

    def reach(self, squares: np.ndarray) -> np.ndarray:
        """For each query, the largest squared distance that ties with the given one."""
        return np.maximum(squares, (np.sqrt(squares) * (1 + self.relative) + self.absolute) ** 2)

    def take(self, rows: np.ndarray | slice) -> "Tolerance":
        return Tolerance(self.absolute[rows], self.relative)


class Tally(NamedTuple):
    """Per set of objects their number, and the sum of their votes as a row of a CSR matrix."""

    counts: np.ndarray
    starts: np.ndarray
    columns: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, sets: np.ndarray, values: np.ndarray, width: int) -> "Tally":
        counts = np.bincount(sets)
        if values.ndim == 2:
            sums = np.column_stack([np.bincount(sets, column) for column in values.T]).ravel()
            starts = width * np.arange(len(counts) + 1)
            return cls(counts, starts, np.tile(np.arange(width), len(counts)), sums)
        if len(counts) == len(sets):
            columns = np.empty(len(sets), np.int64)
            columns[sets] = values
            return cls(counts, np.arange(len(sets) + 1), columns, np.ones(len(sets)))
        cells, sums = np.unique(sets * width + values, return_counts=True)
        starts = cells.searchsorted(width * np.arange(len(counts) + 1))
        return cls(counts, starts, cells % width, sums * 1.0)


class _LeftOut(NamedTuple):
    """Group g has objects on the rising ``points[starts[g] : starts[g + 1]]``; each has a tally."""

    starts: np.ndarray
    points: np.ndarray
    tally: Tally


@helper
def _left_out_at(left_out: _LeftOut, group: int, point: int) -> int:
    """The index of the group's tally on this point, or -1."""
    low, high = left_out.starts[group], left_out.starts[group + 1]
    while low < high:
        middle = (low + high) // 2
        if left_out.points[middle] == point:
            return int(middle)
        low, high = (middle + 1, high) if left_out.points[middle] < point else (low, middle)
    return -1


@helper
def _voters(tally: Tally, left_out: _LeftOut, group: int, point: int) -> int:
    own = _left_out_at(left_out, group, point)
    return int(tally.counts[point] - (left_out.tally.counts[own] if own >= 0 else 0))


@helper
def _add(tally: Tally, index: int, weight: float, votes: np.ndarray, row: int) -> None:
    for cell in range(tally.starts[index], tally.starts[index + 1]):
        votes[row, tally.columns[cell]] += weight * tally.sums[cell]


@kernel
def _vote(
    squares: np.ndarray,
    listed: np.ndarray,
    tolerance: Tolerance,
    k: int,
    tally: Tally,
    left_out: _LeftOut,
    groups: np.ndarray,
    rows: np.ndarray,
    votes: np.ndarray,
) -> np.ndarray:
    """Fill ``rows`` of the votes from lists of points, and tell which lists were too short.

    A list that has not all points is sorted. One row of ``listed`` serves all queries.
    """
    length, too_short = squares.shape[1], np.zeros(len(rows), np.bool_)
    least, counts = np.empty(k + 1), np.empty(k + 1, np.int64)
    for query, row in enumerate(rows):
        line, group, kept = min(query, len(listed) - 1), groups[row], 0
        for index in range(length):
            square = squares[query, index]
            if kept == k and square >= least[k - 1]:
                continue
            count = _voters(tally, left_out, group, listed[line, index])
            if count:
                slot, kept = kept, min(kept + 1, k)
                while slot and least[slot - 1] > square:
                    least[slot], counts[slot] = least[slot - 1], counts[slot - 1]
                    slot -= 1
                least[slot], counts[slot] = square, count
        # The tie that holds the k-th place runs from `low` to `high`.
        low, high, passed, nearer = -1.0, -1.0, 0, 0
        for slot in range(kept):
            if least[slot] > high and passed < k:
                low, nearer = least[slot], passed
                high = reach(low, tolerance.absolute[query], tolerance.relative)
            passed += counts[slot]
        if length < len(tally.counts) and (passed < k or squares[query, -1] <= high):
            too_short[query] = True
            continue
        tied = 0
        for index in range(length):
            if low <= squares[query, index] <= high:
                tied += _voters(tally, left_out, group, listed[line, index])
        # Whole weights and one division keep equal votes exactly equal.
        for index in range(length):
            if squares[query, index] <= high:
                weight = tied if squares[query, index] < low else k - nearer
                _add(tally, listed[line, index], weight, votes, row)
                own = _left_out_at(left_out, group, listed[line, index])
                if own >= 0:
                    _add(left_out.tally, own, -weight, votes, row)
        for column in range(votes.shape[1]):
            votes[row, column] /= max(tied, 1)
    return too_short


class Voters:
    """Objects that each vote for a class 0..width-1, or with a row of ``width`` values."""

    def __init__(self, x: np.ndarray, values: np.ndarray, width: int) -> None:
        firsts, self.point_of = duplicate_groups(x)
        self.points = x if len(firsts) == len(x) else x[firsts]
        self.tally = Tally.of(self.point_of, values, width)
        self._x, self._values, self._width = x, values, width
        self._rounded = _rounded_features(as_input(self.points))

    def tolerance(self, queries: np.ndarray) -> Tolerance:
        """What counts as a tie, seen from these queries."""
        if not self._rounded.any():
            return Tolerance(np.zeros(len(queries)), RELATIVE_TOLERANCE)
        error = 2 * max(float(np.finfo(x.dtype).eps) for x in (queries, self.points))
        part = queries if self._rounded.all() else queries[:, self._rounded]
        lengths = np.sqrt(np.einsum("ij,ij->i", part, part, dtype=np.float64))
        return Tolerance(error * lengths, RELATIVE_TOLERANCE + error)

    def votes(self, queries: np.ndarray, k: int) -> np.ndarray:
        """For each query the sum of the votes of its k nearest objects."""
        nobody = _LeftOut(np.zeros(2, np.int64), self.point_of[:0], self.tally)
        return self._votes(queries, k, k + 1, nobody, np.zeros(len(queries), np.int64))

    def left_out_votes(self, k: int, groups: np.ndarray | None = None) -> np.ndarray:
        """For each object the votes of the k nearest others, or of those outside its group."""
        if groups is None:
            groups = np.arange(len(self._x))
            own = Tally.of(groups, self._values, self._width)
            left_out = _LeftOut(np.arange(len(groups) + 1), self.point_of, own)
        else:
            groups, count = groups.astype(np.int64), len(self.points)
            pairs, sets = np.unique(groups * count + self.point_of, return_inverse=True)
            starts = pairs.searchsorted(count * np.arange(groups.max() + 2))
            left_out = _LeftOut(starts, pairs % count, Tally.of(sets, self._values, self._width))
        return self._votes(self._x, k, k + 2, left_out, groups)

    def nearest_class(self, queries: np.ndarray) -> np.ndarray:
        """``votes(queries, 1).argmax(axis=1)``, at a cost that is free of the number of classes."""
        squares, near = nearest(queries, self.points, min(2, len(self.points)))
        first, stop = self.tally.starts[near[:, 0]], self.tally.starts[near[:, 0] + 1]
        is_tied = (stop - first > 1) | (
            squares[:, -1] <= self.tolerance(queries).reach(squares[:, 0])
        )
        classes, tied = self.tally.columns[first], np.flatnonzero(is_tied)
        for part in spans(len(tied), _MOST_NEIGHBOURS // self._width):
            classes[tied[part]] = self.votes(queries[tied[part]], 1).argmax(axis=1)
        return classes

    def _votes(
        self, queries: np.ndarray, k: int, length: int, left_out: _LeftOut, groups: np.ndarray
    ) -> np.ndarray:
        """Search with lists of this length, and with longer ones where a tie runs off the end."""
        count, tolerance = len(self.points), self.tolerance(queries)
        votes, rows = np.zeros((len(queries), self._width)), np.arange(len(queries))

        def vote(rows: np.ndarray, squares: np.ndarray, listed: np.ndarray) -> np.ndarray:
            voting = tolerance.take(rows), k, self.tally, left_out, groups
            return rows[_vote(squares, listed, *voting, rows, votes)]

        def from_lists(rows: np.ndarray, length: int) -> np.ndarray:
            part = queries if len(rows) == len(queries) else queries[rows]
            return vote(rows, *nearest(part, self.points, length))

        def from_all(part: slice) -> None:
            squares = squared_distances(queries[rows[part]], self.points)
            lists = sort_rows(squares) if k > MOST_LISTED else (squares, np.arange(count)[None])
            vote(rows[part], *lists)

        longest = min(MOST_LISTED, count, max(length, count // _LISTED_SHARE))
        while len(rows) and length <= longest:
            parts = spans(len(rows), _MOST_NEIGHBOURS // length)
            rows = np.concatenate([from_lists(rows[part], length) for part in parts])
            length = max(4 * length, 48)
        run_all(from_all, row_blocks(len(rows), count))
        return votes


def impartial_order(count: int) -> np.ndarray:
    """A fixed shuffle, so that ties which cannot be shared do not favour the first rows."""
    return np.random.default_rng(0).permutation(count)
