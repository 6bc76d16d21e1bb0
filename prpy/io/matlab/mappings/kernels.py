"""The kernels in PRTools' SVMs and kernel regressions, as prpy's kernel expansions."""

from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, described
from prpy.core.mapping import Mapping, trained_on
from prpy.core.routine import Step
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.mappings.compositions import mapping_from
from prpy.io.matlab.mappings.parameters import finite_matrix, finite_vector
from prpy.io.matlab.values import Fields, is_empty, vector_of
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import KernelColumns, basis_of, is_linear
from prpy.transform.distances_kernels import proxm


def proximity(type: Any, p: Any = None, weights: Any = None) -> Mapping:
    """The untrained ``proxm`` with these stored arguments."""
    p = None if is_empty(p) else float(finite_vector(p, "kernel's parameters", 1)[0])
    kernel: Mapping = proxm(None, type, p, None if is_empty(weights) else vector_of(weights))
    return kernel


def is_proximity(kernel: Mapping) -> bool:
    """Whether this is a plain ``proxm``, which compares each pair of objects on its own."""
    return isinstance(kernel, Step) and kernel.routine is proxm


def kernel_from(stored: Any) -> Mapping:
    """The untrained mapping for a stored kernel, which is that or the name of a function."""
    if isinstance(stored, Fields) and not stored.get("function"):
        if (kernel := mapping_from(stored, is_first=False)).kind != "untrained":
            raise PrpyError(f"its kernel {kernel!r} is no untrained mapping. Train it again.")
        return kernel
    name, *arguments = stored if isinstance(stored, list) else [stored]
    if isinstance(name, str) and name == "distm" and not arguments:
        return proximity("d", 2)
    raise PrpyError(
        f"its kernel is the MATLAB function {described(name)}, which the file does not hold. Write "
        "that as a Python function f(x, y), and train with it, as in svc(a, f)."
    )


def centre_from(stored: Any, inputs: int) -> np.ndarray:
    """The point that is taken from each object before the kernel; it is empty for the origin."""
    return np.zeros(inputs) if is_empty(stored) else finite_vector(stored, "means", inputs)


def coefficients_from(
    stored: Any, count: int, columns: int | None = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The weights of ``count`` objects, and the intercepts that follow them."""
    v = finite_matrix(stored, "weights", count + 1, columns)
    return v[:-1], v[-1]


def expansion(
    kernel: Mapping,
    objects: Any,
    centre: np.ndarray,
    weights: np.ndarray,
    intercept: np.ndarray,
) -> KernelExpansion:
    """``(x - centre) * (objects * kernel) @ weights + intercept``, for stored ``objects``."""
    x = finite_matrix(objects, "support objects", len(weights), len(centre))
    if is_linear(kernel):
        assert isinstance(kernel, Step)
        constant = weights.sum(axis=0) if kernel.parameters["type"] == "p" else 0
        return KernelExpansion(centre, None, x.T @ weights, intercept + constant)
    if is_proximity(kernel):
        return KernelExpansion(centre, basis_of(kernel, x), weights, intercept)
    # PRTools trains the kernel on these objects, with their labels, each time that it is applied.
    trained = trained_on(
        dataset_from(objects) if isinstance(objects, Fields) else Dataset(x), kernel
    )
    return expansion_on(trained, centre, weights, intercept)


def expansion_on(
    trained: Mapping, centre: np.ndarray, weights: np.ndarray, intercept: np.ndarray
) -> KernelExpansion:
    """The same for a kernel that is trained."""
    if trained.shape != (len(centre), len(weights)):
        raise PrpyError(
            f"its kernel {trained!r} does not compare {counted(len(centre), 'feature')} with "
            f"{counted(len(weights), 'object')}. Train it again."
        )
    return KernelExpansion(centre, KernelColumns(trained, slice(None)), weights, intercept)
