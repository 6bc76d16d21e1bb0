"""Features whose inner products are the values of a kernel of low rank.

References
----------
Fine and Scheinberg, Efficient SVM training using low-rank kernel representations, JMLR 2, 2001.
"""

import numpy as np

from prpy.svm.kernels import StandardKernel

_ROUNDING = 1e-13  # of the largest kernel value
_BLOCK = 64


def incomplete_cholesky(kernel: StandardKernel, max_rank: int) -> np.ndarray | None:
    """G with ``G @ G.T`` the matrix of a positive semidefinite kernel, or None beyond this rank."""
    x = kernel.objects
    blocks = np.array_split(np.arange(len(x)), len(x) // _BLOCK + 1)
    residuals = np.concatenate([kernel.subset(rows)(x[rows]).diagonal() for rows in blocks])
    negligible, factor = _ROUNDING * residuals.max(), np.empty((max_rank, len(x)))
    for rank in range(max_rank):
        pivot = residuals.argmax()
        if not residuals[pivot] > negligible:
            return factor[:rank].T if rank else None
        column = kernel(x[[pivot]])[0] - factor[:rank, pivot] @ factor[:rank]
        factor[rank] = column / residuals[pivot] ** 0.5
        residuals -= factor[rank] ** 2
    return None
