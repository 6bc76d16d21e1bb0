"""Kernel functions, for SVMs and the other kernel methods.

A user gives a kernel as an untrained mapping, as a function ``f(x, y)``, or as 0 if the data is the
kernel matrix already. ``basis_of`` turns each into a *basis*: a function from new objects to their
kernel values with some training objects.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, NoReturn, Self, TypeVar

import numpy as np

from prpy import _compiled
from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping, trained_on
from prpy.core.parameters import accepts, refuse
from prpy.core.routine import Step
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.runtime.progress import with_progress
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.core.stored import stored, within
from prpy.linalg.row_blocks import by_rows
from prpy.transform.distances_kernels import proximity_name, proxm

T = TypeVar("T")
Basis = Callable[[np.ndarray], np.ndarray]

LINEAR = proxm("p", 1)
MAX_MATRIX_OBJECTS = 2**14  # a kernel matrix of 2 GiB
DIAGONAL_BLOCK = 64  # objects, whose kernel matrix is computed for its diagonal alone
_BLAS_PAYS_FROM = 48  # features, from which distances are best found from inner products
_BLAS_DOMINATES_FROM = 200  # features
_MAX_EXPONENT = 1e4  # gamma * |x|**2, with which |x|**2 - 2 x.y + |y|**2 leaves 12 digits
_MAX_SPARSE_DENSITY = 0.08  # the fraction of nonzero weights below which a sparse product pays
_BLOCK = 2**18  # kernel values


@accepts(proximity_name, Mapping, Callable, int)
def _check_kernel(value: Any, name: str) -> Any:
    if isinstance(value, str):
        return proxm(value)
    if isinstance(value, Mapping):
        usable = value.kind == "untrained"
    else:
        usable = callable(value) or (isinstance(value, int | float | np.number) and value == 0)
    if not usable:
        refuse(name, "an untrained mapping such as proxm('r', 2), a function f(x, y), or 0", value)
    return value


def _refuse_options(value: Any, name: str) -> NoReturn:
    raise PrpyError(
        f"{name} is not supported, as the optimiser is not PRTools'. Drop it; "
        "for other ways to treat many classes, use mclassc."
    )


Kernel = Annotated[Any, _check_kernel]
NoOptions = Annotated[object, _refuse_options]


def spelled_out_kernel(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Read the older form ``svc(a, 'r', 2, c)`` as ``svc(a, proxm('r', 2), c)``."""
    return (proxm(None, *args[:2]), *args[2:]) if isinstance(args[0], str) else args


def _is_proxm(kernel: Any) -> bool:
    return isinstance(kernel, Step) and kernel.routine is proxm


def standard_parameters(kernel: Any) -> dict[str, Any]:
    """The parameters of the StandardKernel that equals this kernel; empty if there is none."""
    if not _is_proxm(kernel) or "weights" in kernel.parameters:
        return {}
    type, p = kernel.parameters.get("type"), kernel.parameters.get("p", 1)
    if type == "r" and 1e-150 < p < np.inf:
        return {"kernel": "rbf", "gamma": p**-2.0}
    if type in ("p", "h") and p == 1:  # without the constant, which would swamp small features
        return {"kernel": "linear"}
    if type in ("p", "h") and p > 0 and p % 1 == 0:
        return {"kernel": "poly", "degree": int(p), "gamma": 1.0, "coef0": float(type == "p")}
    return {}


def is_linear(kernel: Any) -> bool:
    """Whether the kernel is the inner product, but for a constant."""
    return standard_parameters(kernel).get("kernel") == "linear"


@dataclass(frozen=True)
class PairwiseKernel:
    """The basis of a kernel that compares each pair on its own, so that any block can be had."""

    objects: np.ndarray
    kernel: str

    def __call__(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def on(self, objects: np.ndarray) -> Self:
        """The basis of the same kernel with other objects."""
        return replace(self, objects=objects)

    def subset(self, rows: np.ndarray) -> Self:
        return self.on(self.objects[rows])

    def diagonal(self, x: np.ndarray) -> np.ndarray:
        """The kernel value of each object with itself."""
        if self.kernel == "rbf":
            return np.ones(len(x))
        return by_rows(lambda block: self.on(block)(block).diagonal(), x, DIAGONAL_BLOCK)

    def map_blocks(self, function: Callable[[slice], T], x: np.ndarray) -> list[T]:
        """Call a function on blocks of rows: small for the processor's cache, or large for BLAS."""
        blocks = batch_slices(len(x), max(_BLOCK // len(self.objects), min(x.shape[1], 512)))
        if x.shape[1] < _BLAS_DOMINATES_FROM:
            return run_all(function, blocks)
        # Nearly all the work is BLAS's, whose threads would compete with ours.
        return list(with_progress(map(function, blocks), len(blocks)))

    def weighted_sums(self, x: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """``self(x) @ weights``, in bounded memory."""
        return np.concatenate(self.map_blocks(lambda rows: self(x[rows]) @ weights, x))


@stored("named_kernel", "objects kernel gamma degree coef0", shapes="objects[C,K]")
@dataclass(frozen=True)
class StandardKernel(PairwiseKernel):
    """The basis of a 'linear', 'poly', 'rbf' or 'sigmoid' kernel, with LIBSVM's parameters."""

    gamma: float = 1.0
    degree: int = 1
    coef0: float = 0.0

    def __call__(self, x: np.ndarray) -> np.ndarray:
        if self.kernel == "linear":
            return self._inner_products(x)
        with np.errstate(over="ignore", under="ignore"):
            if self.kernel == "rbf":
                values = self.squared_distances(x)
                return np.exp(np.multiply(values, -self.gamma, out=values), out=values)
            products = self.gamma * self._inner_products(x) + self.coef0
            if self.kernel == "sigmoid":
                return np.tanh(products)
            return products * products * products if self.degree == 3 else products**self.degree

    def _inner_products(self, x: np.ndarray) -> np.ndarray:
        return with_blas_threads_for(len(x) * self.objects.size, lambda: x @ self.objects.T)

    @cached_property
    def _squared_norms(self) -> np.ndarray | None:
        """Those of the objects, or None if distances are not to be found from inner products."""
        if self.objects.shape[1] < _BLAS_PAYS_FROM:
            return None
        squares = np.vecdot(self.objects, self.objects)
        return squares if float(squares.max()) * self.gamma < _MAX_EXPONENT else None

    def squared_distances(self, x: np.ndarray) -> np.ndarray:
        """To the objects, as accurate as the RBF kernel needs them."""
        if self._squared_norms is None:
            return _compiled.distances.pairwise.squared_distances(x, self.objects)
        values = self._inner_products(x)
        values *= -2
        values += self._squared_norms
        values += np.vecdot(x, x)[:, None]
        return values

    def quick_rbf_matrix(self) -> np.ndarray | None:
        """That of its objects to within 1e-14, unless it is another kernel or BLAS is quicker."""
        if self.kernel != "rbf" or self.objects.shape[1] >= _BLAS_DOMINATES_FROM:
            return None
        return _compiled.svm.kernel_products.rbf_matrix(self.objects, self.gamma)

    def weighted_sums(self, x: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if self.kernel == "linear":
            return x @ (self.objects.T @ weights)
        one_rbf_sum = self.kernel == "rbf" and weights.size == len(weights)
        if one_rbf_sum and (len(weights) < _BLAS_PAYS_FROM or self._squared_norms is None):
            sums = _compiled.svm.kernel_products.rbf_sums(
                x, self.objects, weights.ravel(), self.gamma
            )
            return sums.reshape(len(x), *weights.shape[1:])
        if np.count_nonzero(weights) < _MAX_SPARSE_DENSITY * weights.size and weights.ndim == 2:
            from scipy.sparse import csr_array

            sparse = csr_array(weights.T)  # as for one-vs-one with many classes
            return np.vstack(self.map_blocks(lambda rows: (sparse @ self(x[rows]).T).T, x))
        return super().weighted_sums(x, weights)


@stored(
    "kernel_columns",
    "kernel columns",
    holds=lambda x: type(x.columns) is slice or within(x.columns, None),
)
@dataclass(frozen=True)
class KernelColumns:
    """A basis of some columns of a trained mapping's output, or of a precomputed kernel matrix."""

    kernel: Mapping | None
    columns: np.ndarray | slice

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return (x if self.kernel is None else self.kernel(x).data)[:, self.columns]


@stored("compared_objects", "function objects", shapes="objects[C,K]")
@dataclass(frozen=True)
class CallableKernel:
    """The basis of a user's function."""

    function: Callable[[np.ndarray, np.ndarray], Any]
    objects: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(self.function(x, self.objects), np.float64)


def basis_of(kernel: Any, x: np.ndarray, rows: np.ndarray | slice = slice(None)) -> Basis:
    """The function from objects to their kernel values with the training objects ``x[rows]``."""
    if parameters := standard_parameters(kernel):
        return StandardKernel(x[rows], **parameters)
    if isinstance(kernel, PairwiseKernel):
        return kernel.on(x[rows])
    if _is_proxm(kernel):
        return KernelColumns(trained_on(x[rows], kernel), slice(None))
    if isinstance(kernel, Mapping):  # on fewer objects it might learn another kernel
        return KernelColumns(trained_on(x, kernel), rows)
    if callable(kernel):
        return CallableKernel(kernel, x[rows])
    if x.shape[0] != x.shape[1]:
        raise PrpyError(
            f"with kernel 0 the data is the square kernel matrix, but got {described(x)}. "
            "Pass a * proxm(a, ...), or give the kernel as a mapping."
        )
    return KernelColumns(None, rows)


def check_matrix_size(count: int, limit: int, alternative: str) -> None:
    if count > limit:
        raise PrpyError(
            f"this kernel needs its whole matrix, which limits it to {limit} objects, but got "
            f"{count}. Take a sample, or use {alternative}."
        )


def kernel_matrix(basis: Basis, x: np.ndarray, max_value: float = np.inf) -> np.ndarray:
    """``basis(x)`` for the basis's own objects, checked to be square and within range."""
    matrix = basis(x)
    if matrix.shape != (len(x), len(x)):
        raise PrpyError(
            f"the kernel gave {described(matrix)} for {len(x)} objects. "
            "Give one that compares each object with each, as proxm does."
        )
    if not max(matrix.max(), -matrix.min()) < max_value:
        raise PrpyError(
            "the kernel has values that are NaN or infinite, or too large to work with. "
            "Scale the features first, with scalem('variance')."
        )
    return matrix
