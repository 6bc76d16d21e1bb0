"""What a kernel method learns: functions that are weighted sums of kernel values."""

from dataclasses import dataclass

import numpy as np

from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows
from prpy.svm.kernels import Basis, PairwiseKernel

_BLOCK = 2**21  # kernel values


@stored(
    "expansion",
    "centre basis weights bias=intercept",
    shapes="centre[K?] weights[m,...] basis(K,m)",
    holds=lambda f: np.size(f.intercept) in (1, *f.weights.shape[1:]),
)
@dataclass(frozen=True)
class KernelExpansion:
    """``basis(x - centre) @ weights + intercept``, with a column for each function.

    The weights are dual coefficients. For a linear kernel there is no basis, and they are the
    primal weights of the features.
    """

    centre: np.ndarray
    basis: Basis | None
    weights: np.ndarray
    intercept: np.ndarray

    def decision_values(self, x: np.ndarray) -> np.ndarray:
        if isinstance(self.basis, PairwiseKernel):
            return self.basis.weighted_sums(x - self.centre, self.weights) + self.intercept
        return by_rows(self._weighted_sums, x, _BLOCK // len(self.weights)) + self.intercept

    def _weighted_sums(self, x: np.ndarray) -> np.ndarray:
        centred = x - self.centre
        return (centred if self.basis is None else self.basis(centred)) @ self.weights
