"""Counting the violations of the triangle inequality in a symmetric dissimilarity matrix."""

import numpy as np

from prpy._compiled.jit import as_input, compiled
from prpy.core.runtime.threads import batch_slices, run_all

_BLOCK_ROWS = 16  # which stay in the cache while all later rows pass


@compiled
def _violations(d: np.ndarray, start: int, stop: int, tolerance: float) -> tuple[int, float]:
    count, largest = 0, 0.0
    for k in range(start + 1, len(d)):
        for j in range(start, min(stop, k)):
            first, second, side = d[j], d[k], d[j, k]
            limit, record, n_short, n_records = side * (1 - tolerance), side - largest, 0, 0
            for i in range(len(first)):  # counts are vectorised, and a minimum is not
                n_short += first[i] + second[i] < limit
                n_records += first[i] + second[i] < record
            count += n_short
            for i in range(len(first) if n_short and n_records else 0):
                largest = max(largest, side - (first[i] + second[i]))
    return count, largest


def violations(d: np.ndarray, tolerance: float) -> tuple[int, float]:
    """How often ``d[j, k] > d[j, i] + d[i, k]`` for j < k, and by how much at most."""
    d = as_input(d, np.float64)

    def of_block(rows: slice) -> tuple[int, float]:
        return _violations(d, rows.start, rows.stop, tolerance)

    counts, largest = zip(*run_all(of_block, batch_slices(len(d), _BLOCK_ROWS)), strict=True)
    return sum(counts), max(largest)
