"""The C-SVM as LIBSVM has it: one-vs-one, with Platt scaling and pairwise coupling."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.classify.decisions.calibration import sigmoid_of_twice
from prpy.classify.svm.svc import Cost, parzen_kernel
from prpy.classify.training import check_crisp
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.mapping import Mapping
from prpy.core.memory import check_class_pairs
from prpy.core.parameters import positive as check_positive
from prpy.core.random import Seed, random_source
from prpy.core.stored import stored
from prpy.data.folds import stratified_folds
from prpy.data.groups import has_groups
from prpy.linalg.row_blocks import by_rows
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import LINEAR, Kernel, NoOptions, spelled_out_kernel
from prpy.svm.solver import Solution
from prpy.svm.svc_dual import SVCSolver

_FOLDS = 5
_SMALL_PAIR = 100  # objects
_OVERHEAD_PER_PAIR = 100  # numbers in memory, besides a weight for each object
_MIN_PROBABILITY = 1e-7  # keeps the coupling solvable
_COUPLING_TOLERANCE, _MAX_COUPLING_ITER = 0.005, 100  # those of LIBSVM
_BLOCK = 2**22  # entries of the linear systems
_CACHE_BLOCK = 2**16  # the same, solved at once


def platt_scaling(
    decision_values: np.ndarray, positive: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """The slope and the intercept of a sigmoid, by maximum likelihood on Platt's soft targets."""
    weights = np.ones(len(positive)) if weights is None else weights
    positives = weights @ positive
    negatives = weights.sum() - positives
    targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    log_odds = np.log((positives + 1) / (negatives + 1))
    return _compiled.logistic.platt.fit_sigmoid(
        np.ascontiguousarray(decision_values), targets, weights, log_odds
    )


def pair_weights(dual_coef: np.ndarray, n_support: np.ndarray) -> np.ndarray:
    """A column for each pair of classes, from LIBSVM's row of coefficients for each other class."""
    n_classes = len(n_support)
    owners = np.repeat(np.arange(n_classes), n_support)
    weights = np.zeros((len(owners), n_classes * (n_classes - 1) // 2))
    for pair, (one, other) in enumerate(combinations(range(n_classes), 2)):
        weights[owners == one, pair] = dual_coef[other - 1, owners == one]
        weights[owners == other, pair] = dual_coef[one, owners == other]
    return weights


def _coupling_matrices(pairwise: np.ndarray, n_classes: int) -> np.ndarray:
    """For each object the Q of the sum of squares ``p @ Q @ p``."""
    i, j = np.triu_indices(n_classes, 1)
    r, diagonal = np.zeros((len(pairwise), n_classes, n_classes)), np.arange(n_classes)
    r[:, i, j], r[:, j, i] = pairwise, 1 - pairwise
    q = -r * r.transpose(0, 2, 1)
    q[:, diagonal, diagonal] = (r**2).sum(axis=1)
    return q


def pairwise_coupling(pairwise: np.ndarray, n_classes: int) -> np.ndarray:
    """The posteriors p that sum to 1 and minimise the squares of ``r_ji p_i - r_ij p_j``.

    ``pairwise`` has ``r_ij = P(i | i or j)`` for each pair i < j in its columns. This is the second
    method of Wu, Lin and Weng. Its linear system is solved directly, where LIBSVM iterates.
    """
    system = np.ones((len(pairwise), n_classes + 1, n_classes + 1))
    system[:, :-1, :-1] = _coupling_matrices(pairwise, n_classes)
    system[:, -1, -1] = 0
    return np.linalg.solve(system, np.eye(n_classes + 1)[:, -1])[:, :-1].clip(0, 1)


def iterative_coupling(pairwise: np.ndarray, n_classes: int) -> np.ndarray:
    """``pairwise_coupling`` to about three digits, by coordinate descent, as LIBSVM stops it.

    This is Algorithm 2 of Wu, Lin and Weng, Probability estimates for multi-class classification
    by pairwise coupling, JMLR 5, 2004.
    """
    if n_classes == 2:
        return np.hstack([pairwise, 1 - pairwise])
    q = _coupling_matrices(pairwise, n_classes)
    posteriors, rows = np.full(q.shape[:2], 1 / n_classes), np.arange(len(q))
    for _ in range(max(_MAX_COUPLING_ITER, n_classes)):
        p = posteriors[rows]
        gradient = np.einsum("mij,mj->mi", q, p)
        errors = np.abs(gradient - np.vecdot(p, gradient)[:, None]).max(axis=1)
        if not (pending := errors >= _COUPLING_TOLERANCE / n_classes).any():
            break
        rows, p, q, gradient = rows[pending], p[pending], q[pending], gradient[pending]
        for k in range(n_classes):
            step = ((np.vecdot(p, gradient) - gradient[:, k]) / q[:, k, k])[:, None]
            p[:, k] += step[:, 0]
            p /= 1 + step
            gradient = (gradient + step * q[:, k]) / (1 + step)
        posteriors[rows] = p
    return posteriors


@stored(
    "coupled_pairs",
    "discriminants lines=platt count=n_classes support c",
    shapes="discriminants(K,_) 1<=n_classes[]<C+1",
)
@dataclass(frozen=True)
class OneVsOneSVM:
    """The first of each pair of classes has ``sigmoid(slope * decision value + intercept)``."""

    discriminants: KernelExpansion | None  # None if there is one class only
    platt: np.ndarray  # a row of slopes and a row of intercepts
    n_classes: int
    support: np.ndarray
    c: float | np.ndarray

    def apply(self, x: np.ndarray) -> np.ndarray:
        return by_rows(self._posteriors, x, _BLOCK // self.n_classes**2)

    def _posteriors(self, x: np.ndarray) -> np.ndarray:
        if self.discriminants is None:
            return np.ones((len(x), 1))
        logits = self.discriminants.decision_values(x) * self.platt[0] + self.platt[1]
        pairwise = sigmoid_of_twice(logits / 2).clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
        block_size = _CACHE_BLOCK // self.n_classes**2
        return by_rows(self._coupled, pairwise, block_size)

    def _coupled(self, pairwise: np.ndarray) -> np.ndarray:
        return pairwise_coupling(pairwise, self.n_classes)


@stored("iteratively_coupled_pairs", "discriminants platt n_classes support c")
@dataclass(frozen=True)
class IterativeOneVsOneSVM(OneVsOneSVM):
    """A model that LIBSVM trained, with the very posteriors that LIBSVM gives."""

    def _coupled(self, pairwise: np.ndarray) -> np.ndarray:
        return iterative_coupling(pairwise, self.n_classes)


def fit_one_vs_one(
    a: Dataset,
    kernel: Any,
    solve: Callable[[SVCSolver, np.ndarray], Solution],
    cross_validate: Callable[[SVCSolver, np.ndarray, Solution, np.ndarray], np.ndarray],
    rng: Seed | None,
) -> tuple[OneVsOneSVM, list[Solution]]:
    """The model, with c left open, and the solution for each pair of classes.

    ``solve`` and ``cross_validate`` are called as the methods of ``SVCSolver`` are.
    """
    check_crisp(a)
    n_classes, source = len(a.lablist), random_source(rng)
    if n_classes == 1:
        return OneVsOneSVM(None, np.empty((2, 0)), 1, np.empty(0, np.int64), np.nan), []
    check_class_pairs((len(a) + _OVERHEAD_PER_PAIR) / 2, n_classes)
    solver, solutions, sigmoids = SVCSolver(a.data, kernel, centred=False, for_folds=True), [], []
    nlab, members, grouped = a.nlab, a.labelling.members(), has_groups(a)
    for first, second in combinations(range(1, n_classes + 1), 2):
        rows = np.sort(np.concatenate([members[first], members[second]]))
        positive = nlab[rows] == first
        pair_solver = solver if n_classes == 2 else solver.subset(rows)
        solutions.append(solution := solve(pair_solver, positive))
        if grouped:
            folds = stratified_folds(a[rows], _FOLDS, source)
        else:
            folds = source.permutation(len(rows)) % _FOLDS
        if min(len(members[first]), len(members[second])) == 1:
            values = solution.decision_values  # held out, it would seem to be of the other class
        else:
            values = cross_validate(pair_solver, positive, solution, folds)
        sigmoid = platt_scaling(values, positive)
        if sigmoid[0] <= 0 and len(rows) <= _SMALL_PAIR:
            # A fold's SVM leans to the class of which fewer are held out, enough to reverse it.
            sigmoid = platt_scaling(solution.decision_values, positive)
        sigmoids.append(sigmoid)
    discriminants, support = solver.expansion(solutions)
    return OneVsOneSVM(discriminants, np.array(sigmoids).T, n_classes, support, np.nan), solutions


def fit_libsvc(a: Dataset, kernel: Any, c: float, rng: Seed | None) -> OneVsOneSVM:
    """What ``libsvc`` learns from labelled objects without empty classes."""
    solve = partial(SVCSolver.solve_c_svc, c=c)
    return replace(fit_one_vs_one(a, kernel, solve, SVCSolver.cross_validate, rng)[0], c=c)


@classifier(
    name="LIBSVM", shift=spelled_out_kernel, outputs=("support",), index_outputs=("support",)
)
def libsvc(
    a: Dataset,
    kernel: Kernel = LINEAR,
    c: Cost = 1.0,
    options: NoOptions | None = None,
    *,
    rng: Seed | None = None,
) -> OneVsOneSVM:
    """The support vector classifier with LIBSVM's method: one-vs-one, with posteriors.

    For each pair of classes, Platt scaling fits a sigmoid to the decision values of 5-fold
    cross-validation, and pairwise coupling joins those into posteriors. The decision values are
    those of the training set if a class has one object, or if on at most 100 objects the sigmoid
    would reverse the SVM. Unlike in ``svc`` the data is not centred, which matters to a polynomial
    kernel. Priors play no part. The solver is that of ``svc``.

    Parameters
    ----------
    kernel, c, options
        As for ``svc``.
    rng : int or Generator, optional
        Draws the folds, which keep groups whole.

    Returns
    -------
    Mapping
        With ``support``, the indices of the support vectors among the labelled ones, and ``c``.

    See Also
    --------
    svc, nusvc : One-vs-rest, with a sigmoid that is fitted on the training set.
    svmc : scikit-learn's SVM, on z-scored features.

    References
    ----------
    Chang and Lin, LIBSVM: a library for support vector machines, 2001, updated 2022.
    Wu, Lin and Weng, Probability estimates for multi-class classification by pairwise coupling,
      JMLR 5, 2004, 4.

    Examples
    --------
    >>> a = prdataset(np.r_[0:10, 20:30, 40:50], np.repeat(["x", "y", "z"], 10))
    >>> ([5, 25, 45] * libsvc(a) * labeld).tolist()
    ['x', 'y', 'z']
    """
    return fit_libsvc(a, kernel, c, rng)


@stored("radial_one_vs_one_svm", "discriminants platt n_classes support c kernel")
@dataclass(frozen=True)
class RbfOneVsOneSVM(OneVsOneSVM):
    """With the untrained ``kernel`` that was chosen."""

    kernel: Mapping


def fit_rbf_libsvc(a: Dataset, kernel: Mapping, rng: Seed | None) -> RbfOneVsOneSVM:
    """What ``libsvc`` learns with its default cost, together with the kernel."""
    return RbfOneVsOneSVM(**vars(fit_libsvc(a, kernel, 1.0, rng)), kernel=kernel)


@classifier(name="PK-LIBSVM", outputs=("kernel",))
def pklibsvc(
    a: Dataset, alf: Annotated[float, check_positive] = 1.0, *, rng: Seed | None = None
) -> RbfOneVsOneSVM:
    """LIBSVM's C-SVM with an RBF kernel whose width comes from the Parzen classifier.

    This is ``libsvc`` with c = 1 and the kernel of ``pksvc``, which is
    ``proxm('r', alf * 3 * sqrt(2) * h)`` for the h of ``parzenc``. All pairs of classes share it.

    Parameters
    ----------
    alf : float, default 1
    rng : int or Generator, optional
        Draws the folds of ``libsvc`` and, of more than 1,000 objects, the 1,000 that decide h.

    Returns
    -------
    Mapping
        With ``kernel``, and ``support`` as for ``libsvc``.

    See Also
    --------
    rblibsvc, pksvc : Searches for the width; the one-vs-rest nu-SVM with the same kernel.

    References
    ----------
    Chang and Lin, LIBSVM: a library for support vector machines, 2001, updated 2022.

    Examples
    --------
    >>> a, t = gendatb(200, rng=1), gendatb(200, rng=2)
    >>> t * pklibsvc(a) * testc < 0.1 < t * libsvc(a) * testc
    True
    """
    check_crisp(a)
    source = random_source(rng)
    return fit_rbf_libsvc(a, parzen_kernel(a, alf, source), source)
