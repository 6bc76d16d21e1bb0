"""Row and column generation, which reads D only in blocks.

At the optimum few prototypes have a weight, and all but as many objects have a beta at a bound.
So the programme is solved for a working set of both. That gains the objects on the wrong side of
rho and the prototypes that would lower it, until there are none.
"""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.runtime.progress import with_progress
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.oneclass.lp import subproblem

# D for some rows and columns.
Entries = Callable[[np.ndarray, np.ndarray], np.ndarray]

_BLOCK = 2**17  # entries
_TOLERANCE = 1e-7  # relative to the spread of the scores
_ROUNDING = 1e-13
_NEGLIGIBLE = 1e-9  # relative to the spread of a working set; HiGHS drops such entries too
_MIN_OBJECTS = 200  # that may join at a time
_MIN_PROTOTYPES = 50
_MAX_FIRST_PROTOTYPES = 256
_MOST = 0.75
_FAR = 100  # times the usual score
_MAX_DROPS = 3  # of one prototype from the working set, so that there is no cycling
_SAMPLE_FROM = 1000  # objects, from which a quarter of them gives the start


class Solution(NamedTuple):
    """w and beta, and the scores ``D @ w``."""

    weights: np.ndarray
    beta: np.ndarray
    scores: np.ndarray


def _map_blocks(
    function: Callable[[np.ndarray], Any], entries: Entries, rows: np.ndarray, columns: np.ndarray
) -> list[Any]:
    blocks = batch_slices(len(rows), max(_BLOCK // len(columns), 16))
    return run_all(lambda block: function(entries(rows[block], columns)), blocks)


def _times(entries: Entries, height: int, weights: np.ndarray) -> np.ndarray:
    """``D @ weights``."""
    if not len(used := weights.nonzero()[0]):
        return np.zeros(height)
    nonzero = weights[used]
    return np.concatenate(_map_blocks(lambda d: d @ nonzero, entries, np.arange(height), used))


def _gaps(entries: Entries, rows: np.ndarray, columns: np.ndarray) -> tuple[Any, float, float]:
    """``(top - D) / spread``, which is sparse where a sigmoid saturates; and top and spread."""
    from scipy import sparse

    ends = np.array(_map_blocks(lambda d: (d.min(), d.max()), entries, rows, columns))
    top, spread, nonzeros = ends.max(), np.ptp(ends) or 1.0, []
    is_large = len(rows) * len(columns) > subproblem.MAX_DENSE

    def of_block(d: np.ndarray) -> Any:
        gaps = (top - d) / spread
        block = sparse.csr_array(np.where(gaps > _NEGLIGIBLE, gaps, 0))
        nonzeros.append(block.nnz)
        if is_large and sum(nonzeros) > subproblem.MAX_NONZEROS:
            raise PrpyError(
                f"the solution needs a block of {len(rows)} objects by {len(columns)} prototypes, "
                f"and the limit is {subproblem.MAX_DENSE:,} entries. Train on a sample, or make "
                "the dissimilarities smoother, in lpdd with a larger s."
            )
        return block

    return sparse.vstack(_map_blocks(of_block, entries, rows, columns)), top, spread


def _start(scores: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best beta for these scores, and the objects by their nearness in rank to rho."""
    order, beta = np.argsort(-scores, kind="stable"), np.minimum(bounds, 0)
    widths = np.abs(bounds[order])
    left = 1 - beta.sum() - (widths.cumsum() - widths)
    beta[order] += left.clip(0, widths)
    ranks = np.arange(len(order)) - np.count_nonzero(left > 0)
    return beta, order[np.abs(ranks).argsort(kind="stable")]


def _joining(
    violations: np.ndarray, members: np.ndarray, quota: int, tolerance: float
) -> np.ndarray:
    """The worst violators outside the working set, and for each a few that nearly are one."""
    outsiders = np.delete(np.arange(len(violations)), members)
    quota = min(quota, 4 * int(np.count_nonzero(violations[outsiders] > tolerance)))
    return outsiders[np.argsort(-violations[outsiders], kind="stable")[:quota]]


def _first_weights(entries: Entries, width: int, is_target: np.ndarray, c: float) -> np.ndarray:
    """Those for a quarter of the objects. If that needs most of its prototypes, all get one."""
    weights, height = np.zeros(width), len(is_target)
    if height < _SAMPLE_FROM:
        weights[:: width // _MAX_FIRST_PROTOTYPES + 1] = 1
        return weights / weights.sum()
    rows = np.r_[is_target.nonzero()[0][::4], (~is_target).nonzero()[0][::4]]
    columns = rows if width == height else np.arange(0, width, 4 if width >= _SAMPLE_FROM else 1)
    found = solve(lambda i, j: entries(rows[i], columns[j]), len(columns), is_target[rows], 4 * c)
    weights[columns] = found.weights
    needs_most = np.count_nonzero(weights) > _MOST * len(columns)
    return np.full(width, 1 / width) if needs_most else weights


def solve(entries: Entries, width: int, is_target: np.ndarray, c: float) -> Solution:
    """The optimum for D with ``width`` columns. c is finite, and at least 1 over the targets."""
    height, y = len(is_target), np.where(is_target, 1.0, -1.0)
    weights = _first_weights(entries, width, is_target, c)
    beta, nearest = _start(_times(entries, height, weights), c * y)
    columns, drops = weights.nonzero()[0], np.zeros(width, int)
    rows = nearest[: _MIN_OBJECTS + 2 * len(columns) + min(int(1 / c), height // 8)]

    def priced(beta: np.ndarray) -> np.ndarray:
        return _times(lambda j, i: entries(i, j).T, width, beta)

    prices, unit, refinements = priced(beta), min(c, 1.0), _MAX_DROPS
    for _ in with_progress(count()):
        previous, (gaps, top, spread) = beta.copy(), _gaps(entries, rows, columns)
        # The objects outside the working set keep their beta, and so their part of each price.
        limits = (prices[columns] - prices[columns].min()) / spread + beta[rows] @ gaps
        found = subproblem.solve(
            subproblem.Subproblem(
                gaps.T.multiply(y[rows]),
                limits / unit,
                y[rows],
                (1 - np.delete(beta, rows).sum()) / unit,
                c / unit,
            )
        )
        beta[rows], weights = y[rows] * found.v * unit, np.zeros(width)
        weights[columns], rho = found.weights / found.weights.sum(), top + spread * found.multiplier
        prices += priced(beta - previous)
        scores = _times(entries, height, weights)
        level = np.median(np.abs(scores)) + abs(rho) or np.inf
        tolerance = _TOLERANCE * min(np.ptp(scores), level) + _ROUNDING * abs(rho)
        misplaced = y * np.where(beta == 0, scores - rho, rho - scores)
        gains = prices @ weights - prices
        idle = columns[gains[columns] < -tolerance]
        # Ties count double, as they show that the solution needs many more prototypes.
        quota = _MIN_PROTOTYPES + len(columns) - len(idle) - int(np.count_nonzero(weights)) // 2
        new_rows = _joining(misplaced, rows, _MIN_OBJECTS + len(rows) // 4 + quota, tolerance)
        new_columns = _joining(gains, columns, quota, tolerance)
        if not len(new_rows) + len(new_columns):
            # The huge entries of a gross outlier cost accuracy, so it is solved again without.
            near_rows, near_columns = (
                misplaced[rows] > -_FAR * level,
                gains[columns] > -_FAR * level,
            )
            if spread < _FAR * level or not refinements or (near_rows.all() and near_columns.all()):
                break
            rows, columns, refinements = rows[near_rows], columns[near_columns], refinements - 1
            continue
        idle = idle[np.argsort(-gains[idle], kind="stable")[quota:]]
        dropped = idle[drops[idle] < _MAX_DROPS]
        drops[dropped] += 1
        rows, columns = np.r_[rows, new_rows], np.r_[np.setdiff1d(columns, dropped), new_columns]
    return Solution(weights, beta, scores)
