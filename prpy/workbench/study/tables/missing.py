"""Choosing between rows and columns where cells are empty."""

from collections.abc import Sequence

import numpy as np

_MAX_LOSS = 0.2  # of all rows
_MAX_PART_LOSS = 0.5  # of a class, or of the test set


def sparse_columns(
    is_blank: np.ndarray, is_required: np.ndarray, parts: Sequence[np.ndarray]
) -> np.ndarray:
    """For each column, whether it would cost too many rows, together with the fuller ones.

    ``parts`` are divisions of the rows, as numbers from 0. The fullest column always stays.
    """

    def loss(lost: np.ndarray) -> float:
        """As a share of what may be lost."""
        shares = (np.bincount(p, lost) / np.maximum(np.bincount(p), 1) for p in parts)
        return float(max(lost.mean() / limit, max(map(np.max, shares)) / _MAX_PART_LOSS))

    limit = _MAX_PART_LOSS
    # Rows that lack most of what the others have are failed measurements, and no column's fault.
    is_failed = (is_blank.mean(axis=1) > 0.75) | is_blank[:, is_required].any(axis=1)
    if loss(is_failed) > 1:
        is_failed = is_blank.all(axis=1) | is_blank[:, is_required].any(axis=1)
    is_sparse = np.zeros(len(is_required), bool)
    if is_failed.all():
        return is_sparse
    is_blank, parts = is_blank[~is_failed], [part[~is_failed] for part in parts]
    # Where every column has its gaps, a strict limit would leave hardly any of them.
    limit = _MAX_LOSS if is_blank.mean(axis=0).min() < 0.01 else _MAX_PART_LOSS
    fullest, *others = np.argsort([loss(column) for column in is_blank.T], kind="stable")
    lost = is_blank[:, fullest]
    for index in others:
        more = lost | is_blank[:, index]
        is_sparse[index] = loss(more) > max(1, loss(lost))
        lost = lost if is_sparse[index] else more
    return is_sparse
