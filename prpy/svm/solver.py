"""What classification and regression share: the kernel matrix, and the choice between solvers."""

import copy
from typing import Any, NamedTuple, Self

import numpy as np

from prpy.core.errors import PrpyError
from prpy.svm import decomposition, interior_point, kernels
from prpy.svm.dual_problem import DualProblem
from prpy.svm.gram import CachedGram, Gram, PrecomputedGram
from prpy.svm.interior_point import DenseHessian, Hessian, LowRankHessian
from prpy.svm.kernel_expansion import KernelExpansion

TOLERANCE = 1e-4  # the largest KKT violation that is accepted, where the margin is 1
MAX_ITER = 10**7  # of SMO, for each 4,096 objects
LOW_RANK_FROM = 400  # objects, from which a linear kernel's Hessian is used in factored form
_MAX_DENSE_HESSIAN = 2**12  # objects
_MAX_DUALITY_GAP = 0.01  # for each object, divided by c
_MAX_CANCELLATION = 1e8  # terms this much larger than the margin may drown it in rounding
_MAX_KERNEL_VALUE = 1e30
_MAX_PRECOMPUTED = decomposition.MAX_SMO_SIZE  # objects; for more, the kernel cache is used
_MAX_PRECOMPUTED_FOR_FOLDS = 2**11  # objects whose matrix pays if it serves several folds: 32 MiB
_VARIANCE_SAMPLE = 200  # objects


class Solution(NamedTuple):
    """A trained SVM, with a dual coefficient and a decision value for each object in ``rows``."""

    rows: np.ndarray
    dual_coef: np.ndarray
    decision_values: np.ndarray
    intercept: float
    c: float
    nu: float


def _kernel_variance(matrix: np.ndarray) -> float:
    """The variance of some objects in the kernel's feature space, from their kernel matrix."""
    mean_diagonal = float(matrix.trace()) / len(matrix)
    variance = mean_diagonal - float(np.einsum("ij->", matrix)) / matrix.size
    if variance < 0 and abs(mean_diagonal) < TOLERANCE * -variance:
        raise PrpyError(
            "the kernel gives distances, where similarities are needed. Use one such as "
            "proxm('r', 2), or classify the distances with kernelc."
        )
    return abs(variance) or 1.0


class Solver:
    """Solves dual problems on one training set, so that they share its kernel values.

    With ``centred`` the mean of the objects is moved to 0 first. ``for_folds`` says that
    cross-validation will follow, for which a larger kernel matrix is worth precomputing.
    """

    def __init__(
        self, x: np.ndarray, kernel: Any, *, centred: bool = True, for_folds: bool = False
    ) -> None:
        name, precomputed = kernels.standard_parameters(kernel).get("kernel"), not callable(kernel)
        if not (name or precomputed or isinstance(kernel, kernels.PairwiseKernel)):
            others = "a kernel that is radial or a polynomial of whole degree, without weights"
            kernels.check_matrix_size(len(x), kernels.MAX_MATRIX_OBJECTS, others)
        self._kernel, self._is_linear, self.rows = kernel, name == "linear", np.arange(len(x))
        self._max_precomputed = _MAX_PRECOMPUTED_FOR_FOLDS if for_folds else _MAX_PRECOMPUTED
        self._centre = np.zeros(x.shape[1])
        # With a linear or an RBF kernel, centring changes nothing but reduces the rounding.
        if (centred or name in ("linear", "rbf")) and not precomputed:
            self._centre = x[0] + np.einsum("ij->j", x - x[0], dtype=np.float64) / len(x)
        self._x = x - self._centre
        basis = kernels.basis_of(kernel, self._x)
        if isinstance(basis, kernels.PairwiseKernel) and len(x) > self._max_precomputed:
            self._gram: Gram = CachedGram(basis)
            longest = np.vecdot(self._x, self._x).argmax(keepdims=True)
            # Only a check for overflow: the longest object has the largest kernel value.
            kernels.kernel_matrix(basis.subset(longest), self._x[longest], _MAX_KERNEL_VALUE)
            sample = basis.subset(self.rows[:: len(x) // _VARIANCE_SAMPLE + 1])
            matrix = sample(sample.objects)
        else:
            matrix = self._precomputed(basis)
            self._gram = PrecomputedGram(matrix)
        self._variance = _kernel_variance(matrix)

    def _precomputed(self, basis: kernels.Basis) -> np.ndarray:
        return kernels.kernel_matrix(basis, self._x, _MAX_KERNEL_VALUE)

    def subset(self, indices: np.ndarray) -> Self:
        """A solver for some of the objects, in this order."""
        part = copy.copy(self)
        part.rows, part._gram = self.rows[indices], self._gram.subset(indices)
        if len(indices) <= self._max_precomputed:
            part._gram = PrecomputedGram(part._gram.matrix())
        return part

    def _solve(
        self, dual: DualProblem, linear: np.ndarray, c: float, sums: tuple[float, ...] = (0.0,)
    ) -> np.ndarray:
        """Optimise a feasible ``dual`` in place, and return the multipliers of its groups.

        The interior-point method starts afresh if SMO runs out of iterations, or if rounding may
        have spoilt its gradient. It needs the problem's linear term, bound c and group sums.
        """
        converged = decomposition.solve(self._gram, dual, TOLERANCE, self._max_iter()) > 0
        if converged and not self._cancels(dual.dual_coef()):
            return dual.multipliers()
        return self._solve_afresh(dual, linear, c, sums, converged=converged)

    def _solve_afresh(
        self,
        dual: DualProblem,
        linear: np.ndarray,
        c: float,
        sums: tuple[float, ...] = (0.0,),
        *,
        converged: bool = False,
    ) -> np.ndarray:
        """``_solve`` by the interior-point method. If that fails, ``converged`` values stay."""
        multipliers = dual.multipliers()
        used = (dual.lower < dual.upper).nonzero()[0]  # all but those of held-out objects
        if self._allows_interior_point():
            part, hessian = dual.subproblem(used), self._hessian(used, c)
            bounds = (part.lower + part.upper) / c
            found = interior_point.solve(
                hessian, linear[used], bounds, part.group_offsets, np.array(sums) / c
            )
            if found:
                converged, dual.beta[used], multipliers = True, c * found[0], found[1]
        # Neither result is trusted until a fresh gradient shows that the duality gap is small.
        dual.recompute_gradient(self._gram, linear)
        count = len(np.unique(dual.rows(used)))
        if not (converged and dual.duality_gap(multipliers) < _MAX_DUALITY_GAP * c * count):
            raise PrpyError(
                "the SVM solver did not converge. Scale the features first, with "
                "scalem('variance'), or lower the cost of errors."
            )
        return multipliers

    def _cancels(self, dual_coef: np.ndarray) -> bool:
        """Whether the decision values are small differences of huge terms."""
        return bool((dual_coef @ dual_coef) ** 0.5 * self._variance > _MAX_CANCELLATION)

    def _is_low_rank(self) -> bool:
        return self._is_linear and len(self.rows) >= max(LOW_RANK_FROM, 4 * self._x.shape[1])

    def _allows_interior_point(self) -> bool:
        return self._is_low_rank() or len(self.rows) <= _MAX_DENSE_HESSIAN

    def _max_iter(self) -> int:
        """For SMO. Where the interior-point method can take over, it grows as that one's cost."""
        count, width = len(self.rows), self._x.shape[1]
        if self._is_low_rank():
            return 40_000 + count * (width // 3 + width**2 // 1000)
        if self._allows_interior_point():
            return 30_000 + count**2
        return MAX_ITER * (1 + count // 2**12)

    def _hessian(self, indices: np.ndarray, c: float) -> Hessian:
        if self._is_low_rank():
            return LowRankHessian(self._x[self.rows[indices]], c)
        return DenseHessian(self._gram.subset(indices).matrix(), c)

    def expansion(self, solutions: list[Solution]) -> tuple[KernelExpansion, np.ndarray]:
        """The decision functions of these solutions, and the indices of their support vectors."""
        support = np.unique(np.concatenate([one.rows[one.dual_coef != 0] for one in solutions]))
        weights = np.zeros((len(support), len(solutions)))
        for column, one in enumerate(solutions):
            nonzero = one.dual_coef != 0
            weights[support.searchsorted(one.rows[nonzero]), column] = one.dual_coef[nonzero]
        intercepts = np.array([one.intercept for one in solutions])
        return self._expansion(support, weights, intercepts), support

    def _expansion(
        self, support: np.ndarray, weights: np.ndarray, intercepts: np.ndarray
    ) -> KernelExpansion:
        if self._is_linear or not len(support):
            basis, weights = None, self._x[support].T @ weights
        else:
            basis = kernels.basis_of(self._kernel, self._x, support)
        return KernelExpansion(self._centre, basis, weights, intercepts)
