"""Stored proximities of dd_tools, and the data descriptions by a boundary."""

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.parameters import positive
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.mappings.compositions import node_from
from prpy.io.matlab.mappings.kernels import expansion_on, is_proximity, kernel_from
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.oneclass.description import description
from prpy.io.matlab.mappings.parameters import ANY, finite, indices, unusable
from prpy.io.matlab.values import Fields, is_empty, vector_of
from prpy.oneclass.ball import Ball
from prpy.oneclass.description import Scored
from prpy.oneclass.lpdd import WeightedColumns, WeightedPrototypes
from prpy.oneclass.minimax import MinimaxMachine
from prpy.oneclass.proximities import DDKernel, check_parameter, check_type, kernel_of
from prpy.oneclass.svdd import SVDD, KernelCentre, MatrixCentre
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import basis_of, is_linear


def _number(value: Any, what: str) -> float:
    return float(finite(value, what, 1)[0])


def _kernel(objects: Any, type: Any, p: Any, inputs: int) -> DDKernel:
    x = finite(objects, "prototypes", ANY, inputs or ANY)
    a = dataset_from(objects) if isinstance(objects, Fields) else Dataset(x)
    return kernel_of(
        a, check_type(type, "its type"), check_parameter(vector_of(p), "its parameter")
    )


def _trained_kernel(stored: Any, inputs: int) -> DDKernel:
    if not isinstance(stored, Fields) or stored["mapping_file"] != "dd_proxm":
        raise unusable("its proximities are no dd_proxm")
    data = stored["data"]
    return _kernel(data["A"], data["type"], data["s"], inputs)


@leaf("dd_proxm")
def _dd_proxm(data: Any, inputs: int, outputs: int) -> Leaf:
    kernel = _kernel(data["A"], data["type"], data["s"], inputs)
    return Leaf(kernel, inputs=kernel.objects.shape[1])


def _expansion(kernel: DDKernel, weights: np.ndarray, intercept: float) -> KernelExpansion:
    # The solver's linear kernel and its RBF are quicker, and give the same values.
    basis, origin = basis_of(kernel.for_solver(), kernel.objects), np.zeros(kernel.objects.shape[1])
    return KernelExpansion(origin, basis, weights[:, None], np.array([intercept]))


def _sphere(kernel: DDKernel, weights: Any, offset: Any) -> SVDD:
    alf = finite(weights, "weights", len(kernel.objects))
    centre = KernelCentre(_expansion(kernel, -2 * alf, _number(offset, "offsets")))
    return SVDD(centre, kernel.objects, alf)


@description("svdd")
def _svdd(data: Any, inputs: int) -> SVDD:
    kernel, offs = _kernel(data["sv"], "r", data["s"], inputs), _number(data["offs"], "offsets")
    return replace(_sphere(kernel, data["a"], offs - 1), offs=offs, s=kernel.p)  # 1 is k(x, x)


@description("incsvdd")
def _incsvdd(data: Any, inputs: int) -> Scored:
    kernel = _kernel(data["sv"], data["ktype"], data["kpar"], inputs)
    threshold = abs(_number(data["threshold"], "thresholds"))  # as dd_tools applies it
    return Scored(_sphere(kernel, data["alf"], data["offs"]), threshold=threshold)


@description("ksvdd")
def _ksvdd(data: Any, inputs: int) -> SVDD:
    if not is_empty(data["wtr"]) and data["wtr"]["mapping_file"] == "dd_proxm":
        kernel = _trained_kernel(data["wtr"], inputs)
        support = indices(data["I"], "an object", len(kernel.objects))
        return _sphere(kernel.subset(support), data["a"], data["offs"])
    trained = None if is_empty(data["wtr"]) else node_from(data["wtr"], is_first=False)
    weights = np.zeros(inputs - 1 if trained is None else trained.size_out)
    support, offset = (
        indices(data["I"], "an object", len(weights)),
        _number(data["offs"], "offsets"),
    )
    alf = finite(data["a"], "weights", len(support))
    np.add.at(weights, support, alf)
    if trained is None:
        return SVDD(MatrixCentre(weights, offset, None), None, alf, support)
    if not is_proximity(untrained := kernel_from(data["wK"])):
        raise PrpyError(
            f"its kernel {untrained!r} is neither dd_proxm nor proxm. Load the training set, and "
            "train with that kernel in Python."
        )
    if is_linear(untrained) and (+untrained)["type"] == "p":
        offset += 1  # the constant of k(x, x), which prpy's linear kernel leaves out
    function = expansion_on(trained, np.zeros(inputs), -2 * weights[:, None], np.array([offset]))
    return SVDD(KernelCentre(function, untrained), None, alf, support)


@description("dlpdd")
def _dlpdd(data: Any, inputs: int) -> WeightedColumns:
    support = indices(data["I"], "a prototype", inputs)
    if not (scale := _number(data["sc"], "scales")):
        raise unusable("its scale is 0")
    return WeightedColumns(support, finite(data["w"], "weights", len(support)), scale)


@description("lpdd")
def _lpdd(data: Any, inputs: int) -> WeightedPrototypes:
    kernel, s = _trained_kernel(data["wd"], inputs), positive(vector_of(data["s"]), "its scale")
    columns = _dlpdd(data["w"]["data"], len(kernel.objects))
    prototypes = kernel.subset(columns.support)
    return WeightedPrototypes(prototypes, s, columns.support, columns.w, columns.sc)


@description("ball_dd")
def _ball(data: Any, inputs: int) -> Ball:
    mean, weights = finite(data["mn"], "means", inputs), np.zeros(inputs)
    used = np.setdiff1d(np.arange(inputs), indices(data["I"], "a feature", inputs))
    weights[used] = finite(data["w"], "weights", len(used))
    return Ball(mean, weights, positive(vector_of(data["p"]), "its power"))


@description("mpm_dd")
def _minimax(data: Any, inputs: int) -> MinimaxMachine:
    kernel = _trained_kernel(data["wk"], inputs)
    return MinimaxMachine(
        _expansion(kernel, finite(data["gamma"], "weights", len(kernel.objects)), 0)
    )
