"""Features whose inner products are the values of a kernel of low rank.

References
----------
Fine and Scheinberg, Efficient SVM training using low-rank kernel representations, JMLR 2, 2001.
"""

import numpy as np

from prpy.svm.kernels import StandardKernel

_ROUNDING = 1e-13  # of the largest kernel value


def pivoted_cholesky(kernel: StandardKernel, max_rank: int) -> tuple[np.ndarray, np.ndarray]:
    """G with ``G @ G.T`` near a semidefinite kernel's matrix, and the diagonal of the rest.

    G has fewer than ``max_rank`` columns only if that rest is mere rounding.
    """
    x = kernel.objects
    residuals = np.array(kernel.diagonal(x))
    negligible, factor = _ROUNDING * residuals.max(), np.empty((max_rank, len(x)))
    for rank in range(max_rank):
        pivot = residuals.argmax()
        if not residuals[pivot] > negligible:
            return factor[:rank].T, residuals
        column = kernel(x[[pivot]])[0] - factor[:rank, pivot] @ factor[:rank]
        factor[rank] = column / residuals[pivot] ** 0.5
        residuals -= factor[rank] ** 2
    return factor.T, residuals


def incomplete_cholesky(kernel: StandardKernel, max_rank: int) -> np.ndarray | None:
    """G with ``G @ G.T`` the matrix of a positive semidefinite kernel, or None beyond this rank."""
    factor, _ = pivoted_cholesky(kernel, max_rank)
    return factor if 0 < factor.shape[1] < max_rank else None
