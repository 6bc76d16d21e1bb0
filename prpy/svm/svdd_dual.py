"""The dual problem of the support vector data description, for labels y of +1 and -1.

In the form of ``dual_problem``, with a cost c for each object::

    linear       beta[t] from 0 to  sum
    diag(K) / 2  c[t] * y[t]        1

The centre of the sphere is the sum of the objects in the kernel's feature space, weighted by beta.
Twice an object's gradient is its squared distance to that centre, less ``beta @ K @ beta``.
"""

from typing import NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.svm.dual_problem import DualProblem
from prpy.svm.solver import TOLERANCE, Solution, Solver

_LIBSVM_TOLERANCE = 1e-3  # where beta is at most 1
_HARD_MARGIN = 1e4  # stands for an infinite cost; a beta that reaches it means no separation
_START_SAMPLE = 64  # objects


class SphereSolution(NamedTuple):
    """``solution`` gives ``-2 * beta @ kernel(x) + beta @ K @ beta`` for new objects.

    With ``kernel(x, x)`` added that is the squared distance to the centre. ``distances`` has it for
    the training objects.
    """

    solution: Solution
    distances: np.ndarray
    inside: np.ndarray  # a mask of the objects that are on or within the sphere, but for tolerance
    outside: np.ndarray  # of those on or beyond it; the free support vectors are in both


class SVDDSolver(Solver):
    def solve_svdd(
        self, is_target: np.ndarray, c_target: float, c_outlier: float
    ) -> SphereSolution:
        """The costs may be infinite."""
        n_outliers = len(is_target) - int(is_target.sum())
        # The sum bounds either class by the other, so one infinite cost needs no stand-in.
        finite_target = min(c_target, 2 + n_outliers * min(c_outlier, _HARD_MARGIN))
        finite_outlier = min(c_outlier, len(is_target) * c_target, _HARD_MARGIN)
        bounds = np.where(is_target, finite_target, -finite_outlier)

        sample = self.rows[:: len(self.rows) // _START_SAMPLE + 1]
        to_mean = self._gram.weighted_rows(sample, np.full(len(sample), 1 / len(sample)))
        # The solver's tolerance is absolute, so beta is scaled to a sum that makes it relative.
        tolerance = self._variance * min(TOLERANCE, _LIBSVM_TOLERANCE * c_target)
        total = TOLERANCE / tolerance
        diagonal = self._gram.diagonal()
        linear = total / 2 * diagonal
        dual = DualProblem.at_zero(linear - total * to_mean, total * bounds)
        dual.add_to_sum(self._gram, 0, total)  # starts from the objects farthest from the mean
        dual.gradient[:] += total * to_mean
        self._solve(dual, linear, total * finite_target, (total,))

        beta = dual.beta / total
        if beta.min() < -_HARD_MARGIN / 2 and c_outlier > _HARD_MARGIN:
            raise PrpyError(
                "no sphere holds all targets and none of the example outliers. Allow errors on "
                "those, with fracrej=[0, 0.1]."
            )
        products = (linear - dual.gradient) / total
        offset = float(beta @ products)
        values = offset - 2 * products
        solution = Solution(self.rows, -2 * beta, values, offset, c_target, np.nan)
        slack = total * 1e-9 * np.abs(bounds)
        inside, outside = dual.beta < dual.upper - slack, dual.beta > dual.lower
        return SphereSolution(solution, diagonal + values, inside, outside)
