"""The dual problem of the support vector data description, for labels y of +1 and -1.

In the form of ``dual_problem``, with a cost c for each object::

    linear       beta[t] from 0 to  sum
    diag(K) / 2  c[t] * y[t]        1

The centre of the sphere is the sum of the objects in the kernel's feature space, weighted by beta.
Twice an object's gradient is its squared distance to that centre, less ``beta @ K @ beta``.
"""

import math
from typing import NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.svm.dual_problem import DualProblem
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import Basis, StandardKernel
from prpy.svm.solver import TOLERANCE, Solver

# LIBSVM's, of the cost. With a narrow kernel each beta is near 1 over the number of targets,
# however large the cost, so it is of at most ten times that.
_LIBSVM_TOLERANCE = 1e-3
_MAX_TOLERANCE = 2e-5
_HARD_MARGIN = 1e4  # stands for an infinite cost; a beta that reaches it means no separation
_START_SAMPLE = 32  # objects
_MIN_SCALE = 1e-5  # of the variance
_AT_BOUND = 1e-7
_ROUNDING = 1e-10


class Sphere(NamedTuple):
    """A solution. ``expansion`` gives the squared distance to the centre, less ``k(x, x)``."""

    expansion: KernelExpansion
    support: np.ndarray
    beta: np.ndarray
    distances: np.ndarray  # squared, of the training objects
    inside: np.ndarray  # a mask of those on or within the sphere, but for the tolerance
    outside: np.ndarray  # of those on or beyond it; the free support vectors are in both


class SVDDSolver(Solver):
    def _precomputed(self, basis: Basis) -> np.ndarray:
        matrix = basis.quick_rbf_matrix() if isinstance(basis, StandardKernel) else None
        return super()._precomputed(basis) if matrix is None else matrix

    def solve_svdd(self, is_target: np.ndarray, c_target: float, c_outlier: float) -> Sphere:
        """The costs may be infinite. That of the targets is at least 1 over their number."""
        targets = is_target.nonzero()[0]
        # The sum bounds either class by the other, so one infinite cost needs no stand-in.
        c = min(c_target, 2 + (len(is_target) - len(targets)) * min(c_outlier, _HARD_MARGIN))
        floor = -min(c_outlier, len(is_target) * c_target, _HARD_MARGIN)
        diagonal = self._gram.diagonal()
        dual = DualProblem.at_zero(diagonal / 2, np.where(is_target, c, floor))
        self._start(dual, targets, c)
        # The solver's tolerance is absolute, so beta is scaled to a sum that makes it relative.
        total = TOLERANCE / self._tolerance(dual, diagonal, min(c, 10 / len(targets)))
        for values in dual[:4]:
            values *= total
        linear = total / 2 * diagonal
        self._solve(dual, linear, total * c, (total,))

        beta, products = dual.beta / total, (linear - dual.gradient) / total
        if c_outlier > _HARD_MARGIN and beta.min() < -_HARD_MARGIN / 2:
            raise PrpyError(
                "no sphere holds all targets and none of the example outliers. Allow errors on "
                "those, with fracrej=[0, 0.1]."
            )
        offset, support = beta @ products, beta.nonzero()[0]
        expansion = self._expansion(support, -2 * beta[support, None], np.array([offset]))
        # The interior-point method stops just short of a bound.
        inside = dual.beta < dual.upper * (1 - _AT_BOUND)
        outside = dual.beta > dual.lower * (1 - _AT_BOUND)
        return Sphere(expansion, support, beta, diagonal - 2 * products + offset, inside, outside)

    def _start(self, dual: DualProblem, targets: np.ndarray, c: float) -> None:
        """Give the sum to the targets that are farthest from the mean of a sample."""
        sample = targets[:: len(targets) // _START_SAMPLE + 1]
        to_mean = self._gram.weighted_rows(sample, np.full(len(sample), 1 / len(sample)))
        count = math.ceil(1 / c - _ROUNDING)
        farthest = targets[(to_mean - dual.gradient)[targets].argpartition(count - 1)[:count]]
        beta = np.full(count, c)
        if count * c > 1 + _ROUNDING:
            beta[-1] = 1 - (count - 1) * c
        dual.update(self._gram, farthest, beta)

    def _tolerance(self, dual: DualProblem, diagonal: np.ndarray, c: float) -> float:
        """Relative to the variance in feature space, unless the distances vary far less."""
        variance, relative = self._variance, min(_MAX_TOLERANCE, _LIBSVM_TOLERANCE * c)
        if diagonal[0] == diagonal[-1] == 1:  # under a narrow radial kernel, by its mean value
            return min(relative * variance, _MAX_TOLERANCE * 4 * max(1 - variance, c / 10))
        # A few gross outliers can make up most of the variance.
        ordered = np.sort(dual.gradient)
        spread = ordered[len(ordered) * 3 // 4] - ordered[len(ordered) // 4]
        return relative * float(min(variance, max(spread, _MIN_SCALE * variance)))
