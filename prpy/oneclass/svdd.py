"""The support vector data description: the smallest sphere round the targets, by a kernel."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping, trained_on
from prpy.core.parameters import positive, refuse
from prpy.core.routine import Step
from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows
from prpy.oneclass.description import FracrejPair, Scored, data_description
from prpy.oneclass.proximities import KernelParameter, KernelType, dd_proxm, kernel_of, proxm_step
from prpy.oneclass.sets import TARGET, is_of_class
from prpy.svm import kernels
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import Kernel, PairwiseKernel
from prpy.svm.svdd_dual import SVDDSolver
from prpy.transform.distances_kernels import proxm

# Below this value of gamma * diameter**2, an RBF kernel is nearer to a linear one than its
# differences from 1 can be computed.
_LINEAR_BELOW = 1e-6
_ROUNDING = 1e-11  # of a distance, relative to its terms
_MAX_ASYMMETRY = 1e-6  # of a kernel matrix, relative to its largest value


@stored("svdd_point", "centre gamma", shapes="centre[K] gamma[]")
@dataclass(frozen=True)
class PointCentre:
    """A centre that is an object itself: for a linear kernel, or a very wide RBF with ``gamma``."""

    centre: np.ndarray
    gamma: float = 0.0

    def distance(self, x: np.ndarray) -> np.ndarray:
        squares = _compiled.distances.pairwise.squared_distances(self.centre[None], x)[0]
        return -2 * np.expm1(-self.gamma * squares) if self.gamma else squares


@stored("svdd_expansion", "expansion kernel", shapes="expansion(K,_)")
@dataclass(frozen=True)
class KernelCentre:
    """A centre in a kernel's feature space. ``expansion`` gives the distance less ``k(x, x)``.

    ``kernel`` is the user's own, if the expansion's basis cannot give ``k(x, x)``.
    """

    expansion: KernelExpansion
    kernel: Any = None

    def distance(self, x: np.ndarray) -> np.ndarray:
        basis = self.expansion.basis
        own = basis.diagonal(x) if isinstance(basis, PairwiseKernel) else _diagonal(self.kernel, x)
        return own + self.expansion.decision_values(x)[:, 0]


@stored("svdd_columns", "weights offs diagonal", shapes="weights[m] offs[] diagonal[]")
@dataclass(frozen=True)
class MatrixCentre:
    """A centre for rows of a kernel matrix, whose last column is ``k(x, x)``.

    That column may be absent if the training objects all had the same value, ``diagonal``.
    """

    weights: np.ndarray
    offs: float
    diagonal: float | None

    def distance(self, x: np.ndarray) -> np.ndarray:
        count = len(self.weights)
        own = x[:, count] if x.shape[1] > count else self.diagonal or 0.0
        return own - 2 * (x[:, :count] @ self.weights) + self.offs

    def takes_width(self, width: int) -> bool:
        count = len(self.weights)
        if width == count and self.diagonal is None:
            raise PrpyError(
                f"it takes the {count} kernel values with the training objects and then each "
                "object's with itself, which is missing. Append that as a last column, or train "
                "on the features, as in ksvdd(a, 0.1, dd_proxm('p', 2))."
            )
        return width in (count, count + 1)


@stored("svdd", "sphere sv alf support before offs s", shapes="before(K,_) alf[m] offs[] s[]")
@dataclass(frozen=True)
class SVDD:
    """The squared distance to a centre: the support vectors ``sv``, weighted by ``alf``.

    ``support`` has their indices in the training set. Example outliers have negative weights.
    The objects first go through the mapping ``before``, if the kernel was a chain.
    ``svdd`` keeps its width ``s``, and ``offs``: the distance is ``offs - 2 * k(x, sv) @ alf``.
    """

    sphere: PointCentre | KernelCentre | MatrixCentre
    sv: np.ndarray | None
    alf: np.ndarray
    support: np.ndarray | None = None
    before: Mapping | None = None
    offs: float | None = None
    s: float | None = None

    @property
    def a(self) -> np.ndarray:
        """``alf``, as dd_tools' ``svdd`` and ``ksvdd`` call it."""
        return self.alf

    @property
    def takes_width(self) -> Any:
        return getattr(self.sphere, "takes_width", None)

    def distance(self, x: np.ndarray) -> np.ndarray:
        return self.sphere.distance(x if self.before is None else self.before(x).data)


def _diagonal(kernel: Any, x: np.ndarray) -> np.ndarray:
    """``k(x, x)`` for each object. A mapping that may learn from a set is trained on it alone."""
    learns = isinstance(kernel, Mapping) and not _is_step_of(kernel, proxm)
    size = 1 if learns else kernels.DIAGONAL_BLOCK
    return by_rows(lambda block: kernels.basis_of(kernel, block)(block).diagonal(), x, size)


def _is_step_of(kernel: Any, routine: Any) -> bool:
    return isinstance(kernel, Step) and kernel.routine is routine


def boundary(scores: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> float:
    """The threshold, from masks of the objects that the dual solution puts on either side.

    Free support vectors are in both. They differ only by the solver's tolerance, and all are
    accepted. Without any, each value up to the nearest object outside is optimal; that is taken.
    """
    return float(scores[inside].max(initial=scores[outside].min()))


def _cost(count: int, fraction: float) -> float:
    return 1 / (count * fraction) if count * fraction else math.inf


def _wide_gamma(x: np.ndarray, kernel: Any) -> float:
    """The gamma of an RBF kernel that is as good as linear on these objects, or else 0."""
    if (parameters := kernels.standard_parameters(kernel)).get("kernel") != "rbf":
        return 0.0
    gamma, apart = parameters["gamma"], x[-1] - x[0]
    if gamma * float(apart @ apart) >= _LINEAR_BELOW:  # one pair nearly always settles it
        return 0.0
    near = x - x[0]
    return gamma if gamma * float(np.vecdot(near, near).max()) < _LINEAR_BELOW else 0.0


def _smallest_sphere(
    a: Dataset, fracrej: Any, kernel: Any, *, same_cost: bool = False, **fields: Any
) -> Scored:
    """With one ``fracrej`` the outliers get the targets' cost, or else that of a fraction 1."""
    x = np.asarray(a.data, np.float64)
    is_target, fractions = is_of_class(a, TARGET), np.ravel(fracrej).tolist()
    n_targets = int(is_target.sum())
    c_target = c_outlier = _cost(n_targets, fractions[0])
    if len(fractions) > 1 or not same_cost:
        c_outlier = _cost(len(x) - n_targets, [*fractions, 1.0][1])
    if gamma := _wide_gamma(x, kernel):
        kernel = kernels.LINEAR

    solver = SVDDSolver(x, kernel, centred=False)
    expansion, support, beta, distances, *sides = solver.solve_svdd(is_target, c_target, c_outlier)
    offset = float(expansion.intercept[0])
    terms = np.abs(beta).sum() * abs(offset)
    sphere: PointCentre | KernelCentre | MatrixCentre
    if not callable(kernel):
        diagonal = x.diagonal()
        is_constant = np.ptp(diagonal) <= _ROUNDING * np.abs(diagonal).max()
        sphere = MatrixCentre(beta, offset, float(diagonal.mean()) if is_constant else None)
    elif expansion.basis is None:
        sphere = PointCentre(expansion.centre - expansion.weights[:, 0] / 2, gamma)
        distances, terms = sphere.distance(x), 0.0
    else:
        own = None if isinstance(expansion.basis, PairwiseKernel) else kernel
        sphere = KernelCentre(expansion, own)
    if "s" in fields:
        fields["offs"] = 2.0 if gamma else 1 + offset
    radius = boundary(distances, *sides)
    record = SVDD(
        sphere, a.data[support] if callable(kernel) else None, beta[support], support, **fields
    )
    return Scored(record, threshold=radius + _ROUNDING * (abs(radius) + terms))


@data_description(learns_from="both", name="SVDD")
def svdd(a: Dataset, fracrej: FracrejPair = 0.1, sigma: Annotated[float, positive] = 5) -> Scored:
    """Support vector data description, with the kernel ``k(x, y) = exp(-|x - y|**2 / sigma**2)``.

    It finds the sphere in the kernel's feature space that minimises ``R**2 + sum(C * slack)``,
    where an object's slack is how far its squared distance is on the wrong side of ``R**2``.
    The score is that squared distance, and the threshold is ``R**2``. Memory grows linearly.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
        Example outliers are pushed out of the sphere.
    fracrej : float or two floats, default 0.1
        Sets ``C = 1 / (n * fracrej)`` for the n targets. Without example outliers, at most this
        fraction of them is rejected. A second number, by default 1, does so for the outliers.
    sigma : float above 0, default 5

    Returns
    -------
    w : trained mapping
        With the support vectors ``sv``, their weights ``alf`` and their indices ``support``.

    See Also
    --------
    incsvdd, ksvdd, lpdd, consistent_occ

    References
    ----------
    Tax and Duin, Support vector data description, Machine Learning 54, 2004.

    Examples
    --------
    >>> a = oc_set(iris(), 1)
    >>> w = svdd(a, 0.1, 2)
    >>> int(istarget(a * w * labeld).sum()), len(w.sv)
    (46, 8)
    """
    return _smallest_sphere(a, fracrej, proxm_step("r", max(sigma, 1e-149)), s=sigma)


def _kernel_type_first(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Read ``incsvdd(0.1, 3)`` and ``incsvdd(0.1, 3, 'r')`` as ``incsvdd(0.1, 'r', 3)``."""
    if len(args) < 2 or not isinstance(args[1], int | float | np.number):
        return args
    return args[0], args[2] if len(args) > 2 and isinstance(args[2], str) else "r", args[1]


@data_description(learns_from="both", name="IncSVDD", shift=_kernel_type_first)
def incsvdd(
    a: Dataset, fracrej: FracrejPair = 0.1, ktype: KernelType = "p", kpar: KernelParameter = 1
) -> Scored:
    """Support vector data description with a kernel of ``dd_proxm``, by default the linear one.

    This is the sphere of ``svdd``. dd_tools reaches it by adding the objects one at a time; here
    the SVM solver finds the same optimum from all at once, in memory that grows linearly.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float or two floats, default 0.1
        Sets ``C = 1 / (n * fracrej)`` for the n targets. Example outliers get the same C, unless
        a second number sets theirs in the same way.
    ktype, kpar : default 'p' and 1
        The type and parameter of a similarity of ``dd_proxm``. They may come the other way round,
        for ``consistent_occ``; the type is then 'r' by default.

    Returns
    -------
    w : trained mapping
        As for ``svdd``.

    See Also
    --------
    svdd, ksvdd, dd_proxm

    References
    ----------
    Tax and Laskov, Online SVM learning: from classification to data description and back,
    Neural Networks for Signal Processing, 2003.

    Examples
    --------
    >>> w = incsvdd(np.array([[0, 0], [6, 8], [3, 3]]), 0)
    >>> round(w.threshold, 6), w.alf.round(6)
    (25.0, array([0.5, 0.5]))
    """
    return _smallest_sphere(
        a, fracrej, kernel_of(a, ktype, kpar, "kpar").for_solver(), same_cost=True
    )


def _check_kernel_matrix(k: np.ndarray) -> None:
    if k.shape[0] != k.shape[1]:
        raise PrpyError(
            f"without a kernel the data is the square kernel matrix, but got {described(k)}. "
            "Give the kernel, as in ksvdd(a, 0.1, dd_proxm('r', 2)), which also suits "
            "cross-validation and sets with unlabelled objects."
        )
    from scipy.linalg import issymmetric

    if not issymmetric(k, atol=_MAX_ASYMMETRY * max(k.max(), -k.min())):
        raise PrpyError("the kernel matrix is not symmetric. Pass (k + k.T) / 2.")


@data_description(learns_from="both", name="k-SVDD")
def ksvdd(a: Dataset, fracrej: FracrejPair = 0.1, kernel: Kernel = 0) -> Scored:
    """Support vector data description with any kernel, or on a kernel matrix.

    The score is ``k(x, x) - 2 * k(x, sv) @ alf + alf @ k(sv, sv) @ alf``, as in ``svdd``.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
        Without a kernel, the square kernel matrix. New objects then come as their kernel values
        with the training objects, and a last column with ``k(x, x)``. That may be left out if
        the matrix has a constant diagonal, as a radial kernel's has.
    fracrej : float or two floats, default 0.1
        As for ``svdd``.
    kernel : untrained mapping or function f(x, y), optional
        Such as ``dd_proxm('e', 2)``. In a chain, the steps before the last are trained on ``a``.
        Any but ``dd_proxm`` and the radial and polynomial kernels of ``proxm`` needs its whole
        matrix, and takes at most 16,384 objects.

    Returns
    -------
    w : trained mapping
        As for ``svdd``.

    See Also
    --------
    svdd, incsvdd, dd_proxm, proxm

    References
    ----------
    Tax and Duin, Support vector data description, Machine Learning 54, 2004.

    Examples
    --------
    >>> a = oc_set(iris(), 1)
    >>> w = ksvdd(a, 0.1, dd_proxm("e", 2))
    >>> int(istarget(a * w * labeld).sum())
    48
    """
    before, seen = None, a
    if isinstance(kernel, Sequential) and _is_proximity(kernel.steps[-1]):
        *first, kernel = kernel.steps
        chain = Sequential(first)
        before = trained_on(a, chain) if chain.kind == "untrained" else chain
        seen = before(a)
    if _is_step_of(kernel, dd_proxm):
        if "prototypes" in kernel.parameters:
            refuse("kernel", "one that compares each object with each, without prototypes", kernel)
        kernel = kernel.compute(seen).for_solver()
    elif not callable(kernel):
        _check_kernel_matrix(a.data)
    return _smallest_sphere(seen, fracrej, kernel, before=before)


def _is_proximity(step: Mapping) -> bool:
    return _is_step_of(step, proxm) or _is_step_of(step, dd_proxm)
