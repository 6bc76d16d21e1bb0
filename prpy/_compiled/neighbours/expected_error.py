"""The expected error of the 1-NN rule over all training sets of a size, from sorted neighbours.

Each row of ``d`` has an object's ascending dissimilarities to the others, and the same row of
``classes`` has their classes. Those within a relative ``tolerance`` tie.
"""

import numpy as np

from prpy._compiled.jit import compiled, inlined

_NEGLIGIBLE = 1e-18  # chance that no nearer object was drawn


@inlined
def _end_of_tie(d: np.ndarray, start: int, tolerance: float) -> int:
    stop = start + 1
    while stop < len(d) and d[stop] <= d[start] * (1 + tolerance):
        stop += 1
    return stop


@compiled
def errors_by_rank(
    d: np.ndarray, classes: np.ndarray, truth: np.ndarray, tolerance: float
) -> np.ndarray:
    """For each rank, how many rows have another class there. Ties are averaged over."""
    errors = np.zeros(d.shape[1])
    for row in range(len(d)):
        start = 0
        while start < d.shape[1]:
            stop, wrong = _end_of_tie(d[row], start, tolerance), 0
            for rank in range(start, stop):
                wrong += classes[row, rank] != truth[row]
            for rank in range(start, stop):
                errors[rank] += wrong / (stop - start)
            start = stop
    return errors


@compiled
def errors_by_class_size(
    d: np.ndarray,
    classes: np.ndarray,
    truth: np.ndarray,
    tolerance: float,
    class_sizes: np.ndarray,
    n_drawn: np.ndarray,
) -> np.ndarray:
    """The sum of the rows' errors, if so many others are drawn of each class. A tie counts half.

    Given that no nearer object was drawn, one is drawn with the chance n / r, where r objects of
    its class are no nearer.
    """
    length, errors = d.shape[1], np.zeros(len(n_drawn))
    remaining, ends_tie = np.empty(length, np.int64), np.empty(length, np.bool_)
    left = np.empty_like(class_sizes)
    for row in range(len(d)):
        for label in range(len(left)):
            left[label] = class_sizes[label] - (label == truth[row])
        stop = 0
        for rank in range(length):
            stop = _end_of_tie(d[row], rank, tolerance) if rank == stop else stop
            remaining[rank], ends_tie[rank] = left[classes[row, rank]], rank + 1 == stop
            left[classes[row, rank]] -= 1
        for index, n in enumerate(n_drawn):
            none_nearer, no_own, no_other = 1.0, 1.0, 1.0
            for rank in range(length):
                not_drawn = max(1 - n / remaining[rank], 0.0)
                if classes[row, rank] == truth[row]:
                    no_own *= not_drawn
                else:
                    no_other *= not_drawn
                if ends_tie[rank]:
                    errors[index] += none_nearer * (1 - no_other) * (1 + no_own) / 2
                    none_nearer, no_own, no_other = none_nearer * no_own * no_other, 1.0, 1.0
                    if none_nearer < _NEGLIGIBLE:
                        break
    return errors
