"""The kernels in PRTools' SVMs and kernel regressions, as prpy's kernel expansions."""

from typing import Any

import numpy as np

from prpy.core.calculations import Calculation
from prpy.core.chains import ChosenColumns, Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, described
from prpy.core.mapping import Mapping, trained_on
from prpy.core.names import NO_NAMES
from prpy.core.routine import Step
from prpy.core.trained import Trained
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.mappings.compositions import node_from
from prpy.io.matlab.mappings.parameters import finite, unusable
from prpy.io.matlab.values import Fields, is_empty, vector_of
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import KernelColumns, StandardKernel, is_linear, standard_parameters
from prpy.transform.affine import Affine
from prpy.transform.column_selection import Selection
from prpy.transform.distances_kernels import Proximities, proxm
from prpy.transform.scaling import Scaling

_QUICK = "dd_proxm featsel fisherm kernelm klm klms mapm normm pcam proxm scalem sigm userkernel"


def proximity(type: Any, p: Any = None, weights: Any = None) -> Mapping:
    """The untrained ``proxm`` with these stored arguments."""
    p = None if is_empty(p) else vector_of(p).item()
    kernel: Mapping = proxm(None, type, p, None if is_empty(weights) else vector_of(weights))
    return kernel


def is_proximity(kernel: Mapping) -> bool:
    """Whether this is a plain ``proxm``, which compares each pair of objects on its own."""
    return isinstance(kernel, Step) and kernel.routine is proxm


def proximities(kernel: Any, x: np.ndarray) -> Proximities:
    """``x * kernel`` as a model. Unlike ``proxm``, PRTools takes a parameter of 0 or less."""
    given = {"type": "d", "p": 1, "weights": None} | kernel.parameters
    if given["type"] == "m" and given["p"] == np.inf:  # in PRTools a sum to the power 0
        given |= {"type": "h", "p": 0}
    return Proximities.of(x, **given, featlab=NO_NAMES)


def kernel_from(stored: Any) -> Mapping:
    """The untrained mapping for a stored kernel, which is that or the name of a function."""
    if isinstance(stored, Fields) and not stored.get("function"):
        if (kernel := node_from(stored, is_first=False)).kind != "untrained":
            raise unusable(f"its kernel {kernel!r} is no untrained mapping")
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
    return np.zeros(inputs) if is_empty(stored) else finite(stored, "means", inputs)


def coefficients_from(stored: Any, count: int, columns: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The weights of ``count`` objects, and the intercepts that follow them."""
    v = finite(stored, "weights", count + 1, columns)
    return v[:-1], v[-1]


def _check_quick(kernel: Mapping) -> None:
    """Refuse a kernel with a part whose arguments could make loading take any time."""
    if isinstance(kernel, Sequential | SideBySide | Calculation):
        parts = list(+kernel)
    elif isinstance(kernel, Step) and kernel.routine.__name__ in _QUICK.split():
        parts = [one for one in kernel.parameters.values() if isinstance(one, Mapping)]
    elif isinstance(kernel, ChosenColumns) or (
        isinstance(kernel, Trained) and isinstance(kernel.model, Affine | Scaling | Selection)
    ):
        parts = []
    else:
        raise PrpyError(
            f"its kernel has the step {kernel!r}, which is not run while a file loads. Load the "
            "training set, and train with that kernel in Python."
        )
    for part in parts:
        _check_quick(part)


def expansion(
    kernel: Mapping,
    objects: Any,
    centre: np.ndarray,
    weights: np.ndarray,
    intercept: np.ndarray,
) -> KernelExpansion:
    """``(x - centre) * (objects * kernel) @ weights + intercept``, for stored ``objects``."""
    x = finite(objects, "support objects", len(weights), len(centre))
    if is_linear(kernel):
        assert isinstance(kernel, Step)
        constant = weights.sum(axis=0) if kernel.parameters["type"] == "p" else 0
        return KernelExpansion(centre, None, x.T @ weights, intercept + constant)
    if parameters := standard_parameters(kernel):
        return KernelExpansion(centre, StandardKernel(x, **parameters), weights, intercept)
    if is_proximity(kernel):
        model = proximities(kernel, x)
        trained: Mapping = Trained(model, "proxm", "", len(centre), len(x), NO_NAMES, NO_NAMES)
    else:  # PRTools trains it on these objects, with their labels, each time that it is applied
        a = dataset_from(objects) if isinstance(objects, Fields) else Dataset(x)
        _check_quick(kernel)
        trained = trained_on(a, kernel)
    return expansion_on(trained, centre, weights, intercept)


def expansion_on(
    trained: Mapping, centre: np.ndarray, weights: np.ndarray, intercept: np.ndarray
) -> KernelExpansion:
    """The same for a kernel that is trained."""
    if trained.shape != (len(centre), len(weights)):
        raise unusable(
            f"its kernel {trained!r} does not compare {counted(len(centre), 'feature')} with "
            f"{counted(len(weights), 'object')}"
        )
    return KernelExpansion(centre, KernelColumns(trained, slice(None)), weights, intercept)
