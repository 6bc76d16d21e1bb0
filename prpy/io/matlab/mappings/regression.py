"""PRTools' trained regressions. Most state one output, however many targets they have."""

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.memory import check_memory
from prpy.core.names import NO_NAMES
from prpy.core.parameters import positive
from prpy.core.trained import Model
from prpy.io.matlab.mappings.compositions import node_from
from prpy.io.matlab.mappings.kernels import (
    centre_from,
    coefficients_from,
    expansion,
    expansion_on,
    proximity,
)
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import (
    ANY,
    conversion_of,
    feature_names_of,
    finite,
    scale_of,
    whole,
)
from prpy.io.matlab.values import Fields, matrix_of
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


def _regression(model: Model, n_targets: int, labels_in: np.ndarray = NO_NAMES) -> Leaf:
    return Leaf(model, labels_in, regresses=True, outputs=n_targets)


@leaf("ridger", "lassor")
def _ridger(data: Any, inputs: int, outputs: int) -> Leaf:
    beta = finite(data, "coefficients", inputs + 1, ANY)
    return _regression(LinearFit(beta[1:], beta[0], _NOT_STORED), beta.shape[1])


@leaf("linearr")
def _linearr(data: Any, inputs: int, outputs: int) -> Leaf:
    if (n := whole(data["n"], "order", 0)) == 1:
        return _ridger(data["beta"], inputs, outputs)
    beta = finite(data["beta"], "coefficients", n * inputs + 1, ANY)
    model = PolynomialFit(np.zeros(inputs), beta[1:], beta[0], _NOT_STORED, n)
    return _regression(model, beta.shape[1])


def _training_set(data: Fields, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    x = finite(data["x"], "objects", ANY, inputs)
    return x, finite(data["y"], "targets", len(x), ANY)


@leaf("knnr")
def _knnr(data: Any, inputs: int, outputs: int) -> Leaf:
    x, y = _training_set(data, inputs)
    first_target = np.ascontiguousarray(y[:, :1])  # PRTools gives no other
    return _regression(FirstNeighbourMeans(x, first_target, whole(data["k"], "k", 1, len(x))), 1)


@leaf("ksmoothr")
def _ksmoothr(data: Any, inputs: int, outputs: int) -> Leaf:
    x, y = _training_set(data, inputs)
    return _regression(NadarayaWatson(x, y, positive(abs(data["h"]), "its width")), y.shape[1])


def _projection(data: Fields, inputs: int) -> np.ndarray:
    """The weights of the latent variables in use. ``plsr`` neither centres nor scales."""
    weights = finite(data["R"], "weights", inputs, ANY)
    return weights[:, : whole(data["n"], "number of latent variables", 1, weights.shape[1])]


@leaf("plsr")
def _plsr(data: Any, inputs: int, outputs: int) -> Leaf:
    weights = _projection(data, inputs)
    loadings = finite(data["C"], "loadings", ANY, matrix_of(data["R"]).shape[1])
    n, n_targets = weights.shape[1], len(loadings)
    check_memory(inputs * n_targets, "its coefficients", "Train it on fewer targets.")
    model = PLSFit(weights @ loadings[:, :n].T, np.zeros(n_targets), n, NO_NAMES)
    return _regression(model, n_targets)


@leaf("plsm")
def _plsm(data: Any, inputs: int, outputs: int) -> Leaf:
    weights = np.ascontiguousarray(_projection(data, inputs))
    return Leaf(Affine(weights, np.zeros(weights.shape[1])), outputs=weights.shape[1])


@leaf("pinvr", "nu_svr")
def _pinvr(data: Any, inputs: int, outputs: int) -> Leaf:
    centre, objects, v, type, p = data
    coefficients = coefficients_from(v, len(matrix_of(objects)))
    function = expansion(proximity(type, p), objects, centre_from(centre, inputs), *coefficients)
    return _regression(KernelFit(function, np.arange(0)), 1, feature_names_of(objects))


def _on_trained_kernel(
    kernel: Fields, inputs: int, weights: np.ndarray, intercept: np.ndarray
) -> KernelExpansion:
    origin = np.zeros(inputs)
    is_plain = np.all(scale_of(kernel) == 1) and not conversion_of(kernel)
    if kernel["mapping_file"] == "proxm" and kernel["mapping_type"] == "trained" and is_plain:
        objects, *arguments = kernel["data"]
        return expansion(proximity(*arguments), objects, origin, weights, intercept)
    return expansion_on(node_from(kernel, is_first=False), origin, weights, intercept)


@leaf("svmr")
def _svmr(data: Any, inputs: int, outputs: int) -> Leaf:
    weights = finite(data["w"], "weights", ANY, 1)
    intercept = finite(data["b"], "intercepts", 1)
    function = _on_trained_kernel(data["wk"], inputs, weights, intercept)
    return _regression(KernelFit(function, np.arange(0)), 1)


@leaf("gpr")
def _gpr(data: Any, inputs: int, outputs: int) -> Leaf:
    """The kernel takes one more feature, which is 1."""
    weights = finite(data["w"], "weights", ANY, ANY)
    f = _on_trained_kernel(data["K"], inputs + 1, weights, np.zeros(weights.shape[1]))
    f, basis = replace(f, centre=np.zeros(inputs)), f.basis
    if basis is None:
        f = replace(f, weights=f.weights[:-1], intercept=f.intercept + f.weights[-1])
    elif isinstance(basis, StandardKernel) and np.all(basis.objects[:, -1] == 1):
        objects = np.ascontiguousarray(basis.objects[:, :-1])
        f = replace(f, basis=replace(basis, objects=objects, coef0=basis.coef0 + 1))
    else:
        f = replace(f, basis=WithConstant(basis))
    return _regression(PosteriorMean(f, np.arange(len(weights)), _NOT_STORED), weights.shape[1])
