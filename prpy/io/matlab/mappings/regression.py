"""PRTools' trained regressions. Most state one output, however many targets they have."""

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.names import NO_NAMES
from prpy.core.parameters import number, positive
from prpy.io.matlab.mappings.compositions import mapping_from
from prpy.io.matlab.mappings.kernels import (
    centre_from,
    coefficients_from,
    expansion,
    expansion_on,
    proximity,
)
from prpy.io.matlab.mappings.parameters import (
    feature_names_of,
    finite_matrix,
    finite_vector,
    leaf_of_any_width,
)
from prpy.io.matlab.mappings.registry import Leaf
from prpy.io.matlab.values import Fields, matrix_of, vector_of
from prpy.regress.gaussian_process import PosteriorMean, WithConstant
from prpy.regress.kernel_least_squares import KernelFit
from prpy.regress.kernel_smoother import NadarayaWatson
from prpy.regress.knn import FirstNeighbourMeans
from prpy.regress.linear import LinearFit, PolynomialFit
from prpy.regress.pls import PLSFit
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import StandardKernel
from prpy.transform.affine import Affine

_NOT_STORED = np.nan  # a penalty or a noise level, which PRTools forgets after training


@leaf_of_any_width("ridger", "lassor")
def _ridger(data: Any, inputs: int) -> Leaf:
    beta = finite_matrix(data, "coefficients", inputs + 1)
    return Leaf(LinearFit(beta[1:], beta[0], _NOT_STORED), regresses=True)


@leaf_of_any_width("linearr")
def _linearr(data: Any, inputs: int) -> Leaf:
    n = int(number(0, whole=True)(data["n"], "its order"))
    if n == 1:
        return _ridger(data["beta"], inputs)
    beta = finite_matrix(data["beta"], "coefficients", n * inputs + 1)
    return Leaf(PolynomialFit(np.zeros(inputs), beta[1:], beta[0], _NOT_STORED, n), regresses=True)


def _training_set(data: Fields, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    x = finite_matrix(data["x"], "objects", columns=inputs)
    return x, finite_matrix(data["y"], "targets", len(x))


@leaf_of_any_width("knnr")
def _knnr(data: Any, inputs: int) -> Leaf:
    x, y = _training_set(data, inputs)
    k = int(number(1, len(x), whole=True)(data["k"], "its k"))
    first_target = np.ascontiguousarray(y[:, :1])  # PRTools gives no other
    return Leaf(FirstNeighbourMeans(x, first_target, k), regresses=True)


@leaf_of_any_width("ksmoothr")
def _ksmoothr(data: Any, inputs: int) -> Leaf:
    h = positive(abs(data["h"]), "its width")
    return Leaf(NadarayaWatson(*_training_set(data, inputs), h), regresses=True)


def _projection(data: Fields, inputs: int) -> np.ndarray:
    """The weights of the latent variables in use. ``plsr`` neither centres nor scales."""
    weights = finite_matrix(data["R"], "weights", inputs)
    n = int(number(1, weights.shape[1], whole=True)(data["n"], "its number of latent variables"))
    return weights[:, :n]


@leaf_of_any_width("plsr")
def _plsr(data: Any, inputs: int) -> Leaf:
    weights = _projection(data, inputs)
    loadings = finite_matrix(data["C"], "loadings", columns=matrix_of(data["R"]).shape[1])
    n = weights.shape[1]
    model = PLSFit(weights @ loadings[:, :n].T, np.zeros(len(loadings)), n, NO_NAMES)
    return Leaf(model, regresses=True)


@leaf_of_any_width("plsm")
def _plsm(data: Any, inputs: int) -> Leaf:
    weights = np.ascontiguousarray(_projection(data, inputs))
    return Leaf(Affine(weights, np.zeros(weights.shape[1])))


@leaf_of_any_width("pinvr", "nu_svr")
def _pinvr(data: Any, inputs: int) -> Leaf:
    centre, objects, v, type, p = data
    coefficients = coefficients_from(v, len(matrix_of(objects)))
    function = expansion(proximity(type, p), objects, centre_from(centre, inputs), *coefficients)
    return Leaf(KernelFit(function, np.arange(0)), feature_names_of(objects), regresses=True)


def _on_trained_kernel(
    kernel: Fields, inputs: int, weights: np.ndarray, intercept: np.ndarray
) -> KernelExpansion:
    origin = np.zeros(inputs)
    is_plain = np.all(vector_of(kernel["scale"]) == 1) and not kernel["out_conv"]
    if kernel["mapping_file"] == "proxm" and kernel["mapping_type"] == "trained" and is_plain:
        objects, *arguments = kernel["data"]
        return expansion(proximity(*arguments), objects, origin, weights, intercept)
    return expansion_on(mapping_from(kernel, is_first=False), origin, weights, intercept)


@leaf_of_any_width("svmr")
def _svmr(data: Any, inputs: int) -> Leaf:
    weights = finite_matrix(data["w"], "weights", columns=1)
    intercept = finite_vector(data["b"], "intercepts", 1)
    function = _on_trained_kernel(data["wk"], inputs, weights, intercept)
    return Leaf(KernelFit(function, np.arange(0)), regresses=True)


@leaf_of_any_width("gpr")
def _gpr(data: Any, inputs: int) -> Leaf:
    """The kernel takes one more feature, which is 1."""
    weights = finite_matrix(data["w"], "weights")
    f = _on_trained_kernel(data["K"], inputs + 1, weights, np.zeros(weights.shape[1]))
    f, basis = replace(f, centre=np.zeros(inputs)), f.basis
    if basis is None:
        f = replace(f, weights=f.weights[:-1], intercept=f.intercept + f.weights[-1])
    elif isinstance(basis, StandardKernel) and np.all(basis.objects[:, -1] == 1):
        objects = np.ascontiguousarray(basis.objects[:, :-1])
        f = replace(f, basis=replace(basis, objects=objects, coef0=basis.coef0 + 1))
    else:
        f = replace(f, basis=WithConstant(basis))
    return Leaf(PosteriorMean(f, np.arange(len(weights)), _NOT_STORED), regresses=True)
