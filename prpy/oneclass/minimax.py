"""The single-class minimax probability machine.

With M targets, their kernel matrix K and its mean row k, the weights are proportional to::

    t = inv(K @ K / M - outer(k, k) + rho * K + lambda * I) @ k

Sherman and Morrison's formula takes out the term of rank one. What is left is a quadratic in K,
which factors into ``(K - z1 I) (K - z2 I) / M``. Systems with those shifted matrices have only the
root of the condition number, and can be solved without holding K.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.parameters import number, positive, refuse
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.stored import stored
from prpy.oneclass.description import Fracrej, data_description
from prpy.svm.incomplete_cholesky import pivoted_cholesky
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import StandardKernel

_MAX_DENSE = 1500  # objects
_MAX_RANK = 1024  # of the preconditioner
_MAX_FACTOR = 2**25  # its values: 256 MiB
_ONE_PASS_FROM = 48  # features, with which one pass for both parts of a vector is quicker
_MAX_ITER = 600
_TOLERANCE = 1e-7  # of the residual, relative to the right-hand side
_MIN_LAMBDA = 1e-12
_MIN_ROOT_GAP = 1e-3  # relative; their difference is divided by

# From z and a tolerance to ``inv(K - z I) @ ones``.
ShiftedSolve = Callable[[complex, float], np.ndarray]


@stored("minimax_machine", "expansion", shapes="expansion(K,_)")
@dataclass(frozen=True)
class MinimaxMachine:
    """A sum of kernel values with all targets, weighted by ``gamma``."""

    expansion: KernelExpansion

    @property
    def gamma(self) -> np.ndarray:
        return self.expansion.weights[:, 0]

    def similarity(self, x: np.ndarray) -> np.ndarray:
        return self.expansion.decision_values(x)[:, 0]


def _direct_solver(kernel: StandardKernel) -> ShiftedSolve:
    matrix, count = kernel(kernel.objects), len(kernel.objects)
    return lambda z, _: with_blas_threads_for(
        count**3, lambda: np.linalg.solve(matrix - z * np.eye(count), np.ones(count))
    )


def _by_parts(product: Callable[[np.ndarray], np.ndarray], v: np.ndarray) -> np.ndarray:
    """A real matrix times a complex vector, without a complex copy of the matrix."""
    return product(v.real) + 1j * product(v.imag) if v.imag.any() else product(v.real)


def _iterative_solver(kernel: StandardKernel) -> ShiftedSolve:
    """GMRES, preconditioned by an incomplete Cholesky factor and the mean of what that leaves."""
    from scipy.sparse.linalg import LinearOperator, gmres

    x, count = kernel.objects, len(kernel.objects)
    factor, rest = pivoted_cholesky(kernel, min(_MAX_RANK, count // 8, _MAX_FACTOR // count + 1))
    values, vectors = np.linalg.eigh(factor.T @ factor)

    def times_kernel(v: np.ndarray) -> np.ndarray:
        if x.shape[1] < _ONE_PASS_FROM:
            return _by_parts(lambda part: kernel.weighted_sums(x, part), v)
        return kernel.weighted_sums(x, np.c_[v.real, v.imag]) @ [1, 1j]

    def solve(z: complex, tolerance: float) -> np.ndarray:
        shift = max(rest.mean(), 0) - z

        def preconditioned(v: np.ndarray) -> np.ndarray:  # by Woodbury's identity
            inner = _by_parts(lambda part: part @ factor @ vectors, v) / (values + shift)
            return (v - _by_parts(lambda part: factor @ (vectors @ part), inner)) / shift

        def product(v: np.ndarray) -> np.ndarray:
            v = preconditioned(v)
            return times_kernel(v) - z * v

        operator = LinearOperator((count, count), product, dtype=complex)
        ones = np.ones(count, complex)
        found, failed = gmres(operator, ones, rtol=tolerance, restart=_MAX_ITER, maxiter=1)
        if failed:
            raise PrpyError(f"the solver did not converge for {count} targets. Raise lam.")
        return preconditioned(found)

    return solve


def _direction(kernel: StandardKernel, lam: float, rho: float) -> tuple[np.ndarray, float]:
    """t, and ``k @ t``."""
    count = len(kernel.objects)
    solve = (_direct_solver if count <= _MAX_DENSE else _iterative_solver)(kernel)
    middle, product = -count * rho / 2, count * lam
    half_gap = cmath.sqrt(middle**2 - product)
    if abs(half_gap) < _MIN_ROOT_GAP * -middle:
        half_gap = 1j * _MIN_ROOT_GAP * middle
        product = middle**2 * (1 + _MIN_ROOT_GAP**2)
    far = middle - half_gap
    near, for_far = product / far, solve(far, _TOLERANCE)
    if half_gap.imag:
        for_near = for_far.conj()
    else:  # its solution counts only by the ratio of the roots
        for_near = solve(near, min(_TOLERANCE * abs(far / near), 0.1))
    t = ((far * for_far - near * for_near) / (far - near)).real
    u = ((for_far - for_near) / (far - near)).real
    denominator = rho * t.sum() + product / count * u.sum()  # 1 - k @ t, without cancellation
    return t / denominator, 1 / denominator - 1


def _regulariser(value: float, name: str) -> float:
    if (checked := number(0)(value, name)) == math.inf:
        refuse(name, "a finite number of at least 0", value)
    return float(checked)


Regulariser = Annotated[float, _regulariser]


@data_description(name="Minimax probability machine")
def mpm_dd(
    a: Dataset,
    fracrej: Fracrej = 0.1,
    sigma: Annotated[float, positive] = 1,
    lam: Regulariser = 1e-6,
    nu: Regulariser = 0,
    rho: Regulariser = 0,
) -> MinimaxMachine:
    """Single-class minimax probability machine, with the kernel ``exp(-|x - y|**2 / sigma**2)``.

    In the kernel's feature space it finds the hyperplane that separates the targets from the
    origin, for the worst distribution with their mean and covariance. For the kernel matrix K,
    with mean row k and covariance C, the score is ``kernel(x) @ gamma``, where::

        t = inv(C + rho * K + lam * I) @ k,    zeta = sqrt(k @ t)
        gamma = t / (zeta * (zeta - kappa - nu)),  kappa = sqrt(fracrej / (1 - fracrej))

    If no such hyperplane exists, as ``zeta <= kappa + nu``, those two are taken as 0. They only
    scale the score, since the threshold is set on the targets. Time grows as their number squared,
    and memory linearly.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    sigma : float above 0, default 1
    lam : float, default 1e-6
        Regularises the inverse. At least 1e-12 is used.
    nu, rho : float, default 0
        The uncertainty in the mean, and in the covariance.

    See Also
    --------
    svdd, lpdd, parzen_dd

    References
    ----------
    Lanckriet, El Ghaoui and Jordan, Robust novelty detection with single-class MPM, NIPS 15, 2003.

    Examples
    --------
    >>> a = oc_set(iris(), 1)
    >>> int(istarget(a * mpm_dd(a, 0.1, 1, 0.01) * labeld).sum())
    45
    """
    centre = a.data.mean(axis=0, dtype=np.float64)
    kernel = StandardKernel(a.data - centre, "rbf", max(sigma, 1e-150) ** -2.0)
    t, squared = _direction(kernel, max(lam, _MIN_LAMBDA), rho)
    zeta, kappa = (
        math.sqrt(squared),
        math.sqrt(fracrej / (1 - fracrej)) if fracrej < 1 else math.inf,
    )
    gamma = t / (zeta * (zeta - kappa - nu) if zeta > kappa + nu else squared)
    return MinimaxMachine(KernelExpansion(centre, kernel, gamma[:, None], np.zeros(1)))
