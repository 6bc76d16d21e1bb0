"""Scatter matrices, their eigenvalues and their leading eigenvectors."""

import numpy as np

from prpy.data.moments import scatter_of
from prpy.transform.rowwise import cached_rows

_LEAST_SUMMED = 2048  # objects to a block, to outweigh adding its K x K products
_ANCHORS = 64
_WORTH_SELECTING = 128  # rows, from which computing only some eigenvectors pays


def scatter_matrix(x: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """``deviations.T @ deviations`` for ``scatter_of(x, weights)``, a block at a time."""
    blocks = cached_rows(x, _LEAST_SUMMED)
    if len(blocks) == 1 or weights is not None:
        deviations = scatter_of(x, weights).deviations
        return deviations.T @ deviations
    # Counted from the mean of a sample, the sums lose next to nothing by the final correction.
    anchor = scatter_of(x[:: len(x) // _ANCHORS]).mean
    products, sums = np.zeros((x.shape[1], x.shape[1])), np.zeros(x.shape[1])
    for rows in blocks:
        deviations = x[rows] - anchor
        products += deviations.T @ deviations
        sums += np.ones(len(deviations)) @ deviations
    return products - np.outer(sums, sums / len(x))


def signed(axes: np.ndarray) -> np.ndarray:
    """Each column with its largest entry positive, so that every machine gives the same."""
    largest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return axes * np.where(largest < 0, -1, 1)


def _few_axes(scatter: np.ndarray, wanted: int) -> tuple[np.ndarray, np.ndarray]:
    """As ``eigh``, with the last eigenvectors only: one reduction to a band serves both."""
    from scipy.linalg import eigh_tridiagonal, lapack

    size, unit = len(scatter), scatter.diagonal().max() or 1.0
    reflectors, diagonal, beside, factors, _ = lapack.dsytrd(
        (scatter / unit).T, lower=True, lwork=32 * size, overwrite_a=True
    )
    last = (size - wanted, size - 1)
    try:
        axes = eigh_tridiagonal(diagonal, beside, select="i", select_range=last)[1]
    except np.linalg.LinAlgError:  # bisection cannot always cut a cluster of equal eigenvalues
        return np.linalg.eigh(scatter)
    axes[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], factors, axes[1:], 64 * size)[0]
    return unit * eigh_tridiagonal(diagonal, beside, True, lapack_driver="sterf"), axes


def spectrum(scatter: np.ndarray, wanted: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """All eigenvalues, falling, and the ``wanted`` leading eigenvectors in columns."""
    if wanted and len(scatter) >= max(_WORTH_SELECTING, 10 * wanted):
        values, axes = _few_axes(scatter, wanted)
    else:
        values, axes = np.linalg.eigh(scatter)
    return values[::-1].clip(0), signed(axes[:, ::-1][:, :wanted])
