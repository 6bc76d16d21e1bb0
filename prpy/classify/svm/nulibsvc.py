"""The nu-SVM as LIBSVM has it: one-vs-one, with Platt scaling and pairwise coupling."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from prpy.classify.svm.libsvc import OneVsOneSVM, fit_one_vs_one
from prpy.classify.svm.svc import check_nu, default_nu
from prpy.classify.training import check_crisp
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.parameters import Tunable
from prpy.core.random import Seed
from prpy.core.stored import stored
from prpy.svm.kernels import LINEAR, Kernel, NoOptions, spelled_out_kernel
from prpy.svm.solver import Solution
from prpy.svm.svc_dual import SVCSolver


@stored("nu_one_vs_one_svm", "discriminants platt n_classes support c nu")
@dataclass(frozen=True)
class NuOneVsOneSVM(OneVsOneSVM):
    nu: float | np.ndarray


def _cross_validate(
    x: np.ndarray, solver: SVCSolver, positive: np.ndarray, full: Solution, folds: np.ndarray
) -> np.ndarray:
    """Each object's decision value, from the nu-SVM that was trained without its fold."""
    values = np.empty(len(positive))
    for fold in np.unique(folds):
        held_out, others = folds == fold, np.flatnonzero(folds != fold)
        if positive[others].all() or not positive[others].any():
            values[held_out] = 1 if positive[others].all() else -1
            continue
        solution = solver.subset(others).solve_nu_svc(positive[others], full.nu)
        function = solver.expansion([solution])[0]
        values[held_out] = function.decision_values(x[solver.rows[held_out]])[:, 0]
    return values


def _one_or_each(values: list[float]) -> float | np.ndarray:
    return float(values[0]) if len(set(values)) == 1 else np.array(values)


@classifier(
    name="nuLIBSVM", shift=spelled_out_kernel, outputs=("support", "nu"), index_outputs=("support",)
)
def nulibsvc(
    a: Dataset,
    kernel: Kernel = LINEAR,
    nu: Annotated[float, Tunable(check_nu, 0.001, 0.999)] | None = None,
    options: NoOptions | None = None,
    *,
    rng: Seed | None = None,
) -> NuOneVsOneSVM:
    """The nu-SVM with LIBSVM's method: one-vs-one, with posteriors.

    This is ``libsvc``, with each pair of classes set by the fraction ``nu`` of margin errors in
    place of a cost: the weights' absolute values sum to ``nu * c`` times its number of objects.

    Parameters
    ----------
    kernel, options
        As for ``svc``.
    nu : float from 0 to 1, or 'auto'
        By default twice the leave-one-out error of the nearest neighbour rule on all classes,
        kept between 0.02 and 1.6 times the share of the smallest class. For a pair to which it is
        not suited, it is changed as in ``nusvc``.
    rng : int or Generator, optional
        As for ``libsvc``.

    Returns
    -------
    Mapping
        With ``support`` as for ``libsvc``, and ``nu`` and ``c`` as used. If those differ between
        the pairs of classes, they are arrays with a value for each.

    See Also
    --------
    libsvc, nusvc : Set by a cost; one-vs-rest, with a sigmoid fitted on the training set.

    References
    ----------
    Schölkopf et al., New support vector algorithms, Neural Computation 12, 2000.
    Chang and Lin, LIBSVM: a library for support vector machines, 2001, updated 2022.

    Examples
    --------
    >>> a = prdataset(np.r_[0:10, 20:30, 40:50], np.repeat(["x", "y", "z"], 10))
    >>> w = nulibsvc(a)
    >>> w.nu, ([5, 25, 45] * w * labeld).tolist()
    (0.02, ['x', 'y', 'z'])
    """
    check_crisp(a)
    solve = partial(SVCSolver.solve_nu_svc, nu=default_nu(a) if nu is None else nu)
    model, solutions = fit_one_vs_one(a, kernel, solve, partial(_cross_validate, a.data), rng)
    c, used = [one.c for one in solutions], [one.nu for one in solutions]
    return NuOneVsOneSVM(**vars(replace(model, c=_one_or_each(c))), nu=_one_or_each(used))
