"""The C-SVM and the nu-SVM as PRTools has them: one-vs-rest, with sigmoid confidences."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.classify.decisions.calibration import (
    SIGMOID_COPIES,
    Sigmoids,
    sigmoid_scales,
    two_class_sigmoids,
)
from prpy.classify.knn import knnc
from prpy.classify.multiclass import one_vs_rest_dataset
from prpy.classify.parzen import discriminating_width
from prpy.classify.training import check_crisp
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.groupby import first_occurrence
from prpy.core.inputs import in_classes
from prpy.core.memory import check_class_columns
from prpy.core.parameters import Tunable, number, positive
from prpy.core.random import Seed, random_source
from prpy.core.stored import stored
from prpy.core.values import LogValues, Values
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import LINEAR, Kernel, NoOptions, spelled_out_kernel
from prpy.svm.solver import Solution
from prpy.svm.svc_dual import SVCSolver
from prpy.transform.distances_kernels import proxm

_WIDTH_SAMPLE = 1000  # objects
_DISCRETE_COPIES = 4  # with as many of each object, new ones are mostly copies too


def check_nu(value: Any, name: str) -> float:
    return positive(number(0, 1)(value, name), name)


Cost = Annotated[float, Tunable(positive, 1e-2, 1e2)]


@stored(
    "support_vectors",
    "discriminants scale kernel support c nu normalised",
    shapes="discriminants(K,_)",
)
@dataclass(frozen=True)
class OneVsRestSVM:
    """Confidences ``sigmoid(scale * decision value)``, for the first of two classes or for each."""

    discriminants: KernelExpansion | None  # None if there is one class only
    scale: np.ndarray
    kernel: Any
    support: np.ndarray
    c: float | np.ndarray
    nu: float | np.ndarray
    normalised: bool = False

    def apply(self, x: np.ndarray) -> Values:
        if self.discriminants is None:
            return LogValues(np.zeros((len(x), 1)))
        logits = self.discriminants.decision_values(x) * self.scale
        if len(self.scale) == 1:
            return two_class_sigmoids(logits[:, 0])
        return Sigmoids(logits).normalised() if self.normalised else Sigmoids(logits)


def _one_vs_rest(
    a: Dataset, kernel: Any, solve: Callable[[SVCSolver, int], Solution]
) -> OneVsRestSVM:
    """``solve`` trains the class with this index against the rest. Two classes need one SVM."""
    check_crisp(a)
    n_classes = len(a.lablist)
    if n_classes == 1:
        return OneVsRestSVM(None, np.ones(1), kernel, np.empty(0, np.int64), np.nan, np.nan)
    check_class_columns(SIGMOID_COPIES + 3, len(a), n_classes)
    solver = SVCSolver(a.data, kernel)
    solutions = [solve(solver, index) for index in range(n_classes if n_classes > 2 else 1)]
    discriminants, support = solver.expansion(solutions)
    scale = sigmoid_scales(np.array([one.decision_values for one in solutions]), a)
    c, nu = np.array([(one.c, one.nu) for one in solutions]).T
    if n_classes == 2:
        return OneVsRestSVM(discriminants, scale, kernel, support, float(c[0]), float(nu[0]))
    return OneVsRestSVM(discriminants, scale, kernel, support, c, nu)


def default_nu(a: Dataset) -> float:
    """Twice the leave-one-out error of 1-NN, kept well within what the smallest class allows."""
    return float(2 * min(max(knnc(a, 1).e, 0.01), 0.8 * (a.labelling.sizes.min() / len(a))))


def fit_nusvc(a: Dataset, kernel: Any, nu: float | None = None) -> OneVsRestSVM:
    """What ``nusvc`` learns from labelled objects without empty classes."""

    def solve(solver: SVCSolver, index: int) -> Solution:
        in_class = a.nlab == index + 1
        if nu is not None:
            return solver.solve_nu_svc(in_class, nu)
        return solver.solve_nu_svc(in_class, default_nu(one_vs_rest_dataset(a, index)))

    return _one_vs_rest(a, kernel, solve)


def parzen_kernel(a: Dataset, alf: float, rng: Seed | None) -> Any:
    """The RBF kernel with a width in proportion to that of ``parzenc``."""
    sample = a
    if len(a) > _WIDTH_SAMPLE:
        sample = in_classes(a[random_source(rng).permutation(len(a))[:_WIDTH_SAMPLE]])
    width = 3 * np.sqrt(2) * discriminating_width(sample)
    x = sample.data[np.unique(first_occurrence(sample.data))]  # a bootstrap sample has copies
    if len(x) > max(len(sample) / _DISCRETE_COPIES, 1):
        squares = _compiled.neighbours.search.nearest(x, x, 2).distances
        spacing = float(np.median(np.sqrt(squares[:, 1])))
        # With many features or distant classes a small h suits parzenc, but not an SVM.
        width = width if width >= spacing / 2 else 3 * spacing
    return proxm("r", alf * width)


def fit_pksvc(a: Dataset, alf: float, rng: Seed | None) -> OneVsRestSVM:
    """What ``pksvc`` learns from labelled objects without empty classes."""
    return fit_nusvc(a, parzen_kernel(a, alf, rng))


@classifier(
    name="SVC", shift=spelled_out_kernel, outputs=("support", "c", "nu"), index_outputs=("support",)
)
def svc(
    a: Dataset, kernel: Kernel = LINEAR, c: Cost = 1.0, options: NoOptions | None = None
) -> OneVsRestSVM:
    """The support vector classifier (C-SVM): maximum margin, with a cost ``c`` for violations.

    The decision function ``f(x) = sum(weight * kernel(x, object)) + intercept`` minimises
    ``|f|**2 / 2 + c * sum(max(0, 1 - y f(x)))``, on data whose mean is moved to 0. Confidences
    are a fitted sigmoid of it, as from ``cnormc``. More than two classes are trained one-vs-rest,
    and the confidences are scaled to sum to 1. Priors affect the sigmoids only.

    The solver is SMO. For M objects of which S are support vectors, the time grows as M S for each
    class, and faster if c is large. With a linear kernel and few features it grows as M.

    Parameters
    ----------
    kernel : untrained mapping, function or 0, default linear
        Usually a ``proxm``; ``svc(a, 'r', 2, c)`` is short for ``svc(a, proxm('r', 2), c)``. A
        function ``kernel(x, y)`` gives the matrix between two sets of rows. With 0 the data is
        that matrix already, with a column for each training object, in testing too. Kernels
        other than radial ones and polynomials of whole degree are limited to 16,384 objects.
    c : float or 'auto', default 1
        With 'auto' or NaN, cross-validation chooses from 0.01 to 100.
    options
        Refused: PRTools' settings for its own optimiser do not apply.

    Returns
    -------
    Mapping
        With ``support``, the indices of the support vectors among the labelled ones, ``c``, and
        the ``nu`` that gives the same in ``nusvc``. With more than two classes, those are
        arrays with a value for each.

    See Also
    --------
    nusvc, pksvc, rbsvc : The nu-SVM; its forms that choose a radial kernel themselves.
    libsvc, svmc : One-vs-one, with Platt scaling on folds; ``svmc`` is scikit-learn's.
    lkc, kernelc : Least squares, or any classifier, on kernel values.

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 12.2.
    Fan, Chen and Lin, Working set selection using second order information for training support
      vector machines, JMLR 6, 2005.

    Examples
    --------
    >>> w = svc(prdataset([0, 1, 3, 9], ["x", "x", "y", "y"]))
    >>> w.support, ([1.9, 2.1] * w * labeld).tolist()
    (array([1, 2]), ['x', 'y'])
    """
    model = _one_vs_rest(a, kernel, lambda solver, k: solver.solve_c_svc(a.nlab == k + 1, c))
    return replace(model, normalised=True)


@classifier(
    name="nuSVC",
    shift=spelled_out_kernel,
    outputs=("support", "nu", "c"),
    index_outputs=("support",),
)
def nusvc(
    a: Dataset,
    kernel: Kernel = LINEAR,
    nu: Annotated[float, Tunable(check_nu, 0.001, 0.999)] | None = None,
    options: NoOptions | None = None,
) -> OneVsRestSVM:
    """The nu-SVM: the support vector classifier, set by the fraction ``nu`` of margin errors.

    This is ``svc`` with the c at which the weights' absolute values sum to ``nu * c * M``. More
    than two classes are trained one-vs-rest; ``classc`` makes the outputs sum to 1. At most
    ``nu * M`` objects violate the margin and at least as many are support vectors, so unless the
    kernel is linear the time grows as M**2.

    Parameters
    ----------
    kernel, options
        As for ``svc``.
    nu : float from 0 to 1, or 'auto'
        By default twice the leave-one-out error of the nearest neighbour rule, kept between
        0.02 and 1.6 times the share of the smaller class. It is lowered to twice that share,
        and raised in steps while the overlap of the classes leaves no margin. With 'auto' or
        NaN, cross-validation chooses.

    Returns
    -------
    Mapping
        With ``support``, ``c`` and ``nu`` as used, as for ``svc``.

    See Also
    --------
    svc : The same classifier, set by the cost ``c``.
    pksvc, rbsvc : With a radial kernel whose width is estimated, or searched for.

    References
    ----------
    Schölkopf et al., New support vector algorithms, Neural Computation 12, 2000.

    Examples
    --------
    >>> w = nusvc(prdataset([0, 1, 3, 9], ["x", "x", "y", "y"]), nu=0.4)
    >>> w.support, round(w.c, 3)
    (array([1, 2]), 0.625)
    """
    return fit_nusvc(a, kernel, nu)


@classifier(name="PK-SVC", outputs=("kernel", "nu", "c"))
def pksvc(
    a: Dataset, alf: Annotated[float, positive] = 1.0, *, rng: Seed | None = None
) -> OneVsRestSVM:
    """The nu-SVM with an RBF kernel whose width comes from the Parzen classifier.

    This is ``nusvc`` with ``proxm('r', alf * 3 * sqrt(2) * h)``, for the h of ``parzenc``. If
    the median distance between nearest neighbours is over twice that width, as is common with
    hundreds of features, three times that distance is used. Copies are no neighbours, unless the
    data is discrete. The time grows with the square of the number of objects.

    Parameters
    ----------
    alf : float, default 1
    rng : int or Generator, optional
        Of more than 1,000 objects, a random 1,000 decide h.

    Returns
    -------
    Mapping
        With ``kernel``, and ``support``, ``c`` and ``nu`` as for ``nusvc``.

    See Also
    --------
    rbsvc, nusvc : Searches for the width, which is slower; takes any kernel.

    References
    ----------
    Schölkopf et al., New support vector algorithms, Neural Computation 12, 2000.

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 5, 6, 7, 10, 11, 12], np.repeat(["out", "in", "out"], 3))
    >>> ([1, 6, 11] * pksvc(a) * labeld).tolist()
    ['out', 'in', 'out']
    """
    return fit_pksvc(a, alf, rng)
