"""The dual problems of two-class support vector classification, for labels y of +1 and -1.

In the form of ``dual_problem``, with M objects::

            linear  beta[t] from 0 to  sums
    C-SVC   y       c * y[t]           0 over all objects
    nu-SVC  0       y[t]               nu * M / 2 over one class, and minus that over the other

As in LIBSVM, a nu-SVC solution is then divided by its margin rho, which makes it that of C-SVC with
``c = 1 / rho``. Unlike there, a nu that is infeasible or leaves no margin is changed, not refused.
"""

import numpy as np

from prpy import _compiled
from prpy.svm import decomposition
from prpy.svm.dual_problem import DualProblem
from prpy.svm.solver import MAX_ITER, TOLERANCE, Solution, Solver

_NU_TOLERANCE = 1e-6  # relative to the kernel's variance, for the margin is not known beforehand
_WARM_START_FROM = 100  # objects
_FOLD_ITERATIONS_PER_OBJECT = 10  # of plain SMO, before a fold is given to the full solver


class SVCSolver(Solver):
    """In its methods, ``positive`` is True for the objects with the label +1."""

    def solve_c_svc(self, positive: np.ndarray, c: float) -> Solution:
        y = np.where(positive, 1.0, -1.0)
        return self._c_svc_from(DualProblem.at_zero(y, c * y), y, c)

    def solve_by_interior_point(
        self, positive: np.ndarray, c: float, weights: np.ndarray
    ) -> Solution:
        """C-SVC with the costs ``c * weights``, for a problem on which SMO has failed."""
        y = np.where(positive, 1.0, -1.0)
        dual = DualProblem.at_zero(y, c * weights * y)
        return self._solution(dual, y, c, float(self._solve_afresh(dual, y, c)[0]))

    def _c_svc_from(self, dual: DualProblem, y: np.ndarray, c: float) -> Solution:
        return self._solution(dual, y, c, float(self._solve(dual, y, c)[0]))

    def _solution(self, dual: DualProblem, y: np.ndarray, c: float, intercept: float) -> Solution:
        nu = float(np.abs(dual.beta).sum()) / len(y) / c
        return Solution(self.rows, dual.beta, y - dual.gradient + intercept, intercept, c, nu)

    def solve_nu_svc(self, positive: np.ndarray, nu: float) -> Solution:
        """By SMO alone. nu is lowered to be feasible, and raised until SMO finds a margin.

        If the largest nu gives none, the result is a C-SVC.
        """
        count, positives = len(positive), int(positive.sum())
        max_nu = 2 * min(positives, count - positives) / count * (1 - 1e-6)
        nu, previous_nu, tolerance = min(nu, max_nu), 0.0, _NU_TOLERANCE * self._variance
        max_iter = MAX_ITER // 10 * (1 + count // 2**10)
        order = np.argsort(~positive, kind="stable")  # each class is a group
        y = np.where(positive[order], 1.0, -1.0)
        dual = DualProblem.at_zero(np.zeros(count), y, positives, order)
        while True:
            dual.add_to_sum(self._gram, 0, (nu - previous_nu) * count / 2)
            dual.add_to_sum(self._gram, 1, (previous_nu - nu) * count / 2)
            converged = decomposition.solve(self._gram, dual, tolerance, max_iter) > 0
            for_positive, for_negative = dual.multipliers()
            rho, b = (for_negative - for_positive) / 2, (for_positive + for_negative) / 2
            # Where the classes overlap by more than nu, the margin is mere rounding.
            if converged and rho > 100 * tolerance:
                c, unscaled = 1 / rho, b - dual.gradient[order.argsort()]
                return Solution(self.rows, c * dual.dual_coef(), c * unscaled, c * b, c, nu)
            if nu == max_nu:
                return self.solve_c_svc(positive, 1 / self._variance)
            nu, previous_nu = min(1.2 * nu + 0.02, max_nu), nu

    def solve_without(self, held_out: np.ndarray, positive: np.ndarray, full: Solution) -> Solution:
        """C-SVC without some objects, warm-started from the solution for all."""
        y = np.where(positive, 1.0, -1.0)
        dual = DualProblem.at_zero(y, np.where(held_out, 0.0, full.c) * y)
        if len(y) >= _WARM_START_FROM:
            dual.beta[:], indices = full.dual_coef, held_out.nonzero()[0]
            dual.gradient[:] -= full.decision_values - full.intercept
            dual.update(self._gram, indices, np.zeros(len(indices)))
            dual.add_to_sum(self._gram, 0, -dual.beta.sum())
        return self._c_svc_from(dual, y, full.c)

    def cross_validate(self, positive: np.ndarray, full: Solution, folds: np.ndarray) -> np.ndarray:
        """Each object's decision value, from the C-SVC that was trained without its fold."""
        y, values = np.where(positive, 1.0, -1.0), np.full(len(positive), np.nan)
        if len(y) <= self._max_precomputed and not self._cancels(full.c * y):
            # All folds in one compiled call, which leaves NaN for those that are hard.
            matrix, gradient = self._gram.matrix(), y - full.decision_values + full.intercept
            max_iter = _FOLD_ITERATIONS_PER_OBJECT * len(y)
            values = _compiled.svm.smo.cross_validate(
                matrix, y, full.dual_coef, gradient, float(full.c), folds, TOLERANCE, max_iter
            )
        sizes, positives = np.bincount(folds), np.bincount(folds, positive)
        for other_label, counts in (-1, positives), (1, sizes - positives):
            if counts.max() == counts.sum():  # without this fold, only the other class is left
                values[folds == counts.argmax()] = other_label
        for fold in np.flatnonzero(np.bincount(folds, np.isnan(values))):
            rows = folds == fold
            values[rows] = self.solve_without(rows, positive, full).decision_values[rows]
        return values
