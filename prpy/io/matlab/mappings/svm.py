"""PRTools' trained SVMs: ``svc`` and ``lkc``, and ``libsvc`` with LIBSVM's own model."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from prpy.classify.svm.libsvc import IterativeOneVsOneSVM, pair_weights
from prpy.classify.svm.svc import OneVsRestSVM
from prpy.core.chains import ChosenColumns, Sequential
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping
from prpy.core.memory import check_class_columns, check_class_pairs
from prpy.core.parameters import whole_numbers
from prpy.core.stored import stored
from prpy.io.matlab.mappings.kernels import (
    centre_from,
    coefficients_from,
    expansion,
    kernel_from,
    proximity,
)
from prpy.io.matlab.mappings.leaves import Leaf, trained_from
from prpy.io.matlab.mappings.parameters import (
    ANY,
    feature_names_of,
    finite,
    indices,
    stated_size,
    unusable,
)
from prpy.io.matlab.mappings.registry import builder
from prpy.io.matlab.values import Fields, matrix_of, names_of, vector_of
from prpy.regress.kernel_least_squares import KernelFit
from prpy.svm.kernel_expansion import KernelExpansion


@stored("support_columns", "key")
class SupportColumns(ChosenColumns):
    """The columns of a kernel matrix for the support objects, unless it has no others."""

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        return len(self.key), labels[:0]

    def _map(self, data: Any) -> Any:
        return data if any_dataset(data).shape[1] == len(self.key) else super()._map(data)


class StoredSVM(NamedTuple):
    """The parts of a stored SVM. Without a ``kernel``, its data is a kernel matrix."""

    kernel: Mapping | None
    objects: Any
    support: np.ndarray
    centre: Any
    weights: np.ndarray
    intercept: np.ndarray

    def discriminants(self, inputs: int) -> KernelExpansion:
        """The decision values, for data with so many features."""
        centre = centre_from(self.centre, inputs)
        if self.kernel is not None:
            return expansion(self.kernel, self.objects, centre, self.weights, self.intercept)
        weights = self.weights
        if inputs != len(weights):
            check_class_columns(1, inputs, weights.shape[1])
            weights = np.zeros((inputs, weights.shape[1]))
            np.add.at(weights, indices(self.support + 1, "an object", inputs), self.weights)
        return KernelExpansion(centre, None, weights, self.intercept)

    def as_leaf(self, model: Any, inputs: int, n_classes: int) -> Leaf:
        names = feature_names_of(self.objects)
        return Leaf(model, names, classifies=True, inputs=inputs, outputs=n_classes)

    def with_sigmoid(self, scale: np.ndarray, inputs: int, *, normalised: bool = False) -> Leaf:
        """As prpy's own, with the confidences ``sigmoid(scale * decision value)``."""
        kernel = 0 if self.kernel is None else self.kernel
        scale = finite(scale * np.ones(len(self.intercept)), "scales", ANY)
        function = self.discriminants(inputs)
        model = OneVsRestSVM(function, scale, kernel, self.support, np.nan, np.nan, normalised)
        return self.as_leaf(model, inputs, max(len(scale), 2))


def _kernel_or_none(kernel: Any) -> Mapping | None:
    return None if isinstance(kernel, np.number) and kernel == 0 else kernel_from(kernel)


def has_own_sigmoid(fields: Fields) -> bool:
    """Whether this is the layout of PRTools 4.0, which names the kernel and takes a sigmoid."""
    return fields["mapping_file"] != "lkc" and isinstance(fields["data"][3], str)


def stored_svm(fields: Fields) -> StoredSVM:
    """The parts of an ``svc``, an ``svc_nu`` or an ``lkc``."""
    if fields["mapping_file"] == "lkc":
        v, objects, kernel = fields["data"]
        centre, support, kernel = None, np.arange(len(matrix_of(objects))), _kernel_or_none(kernel)
        count = len(support)
    elif has_own_sigmoid(fields):
        centre, objects, v, *arguments = fields["data"]
        support, count, kernel = np.arange(0), len(matrix_of(objects)), proximity(*arguments)
    else:
        centre, objects, v, kernel, rows = fields["data"]
        support, kernel = indices(rows, "an object"), _kernel_or_none(kernel)
        count = len(support)
    columns = ANY if fields["mapping_file"] == "lkc" else 1
    return StoredSVM(kernel, objects, support, centre, *coefficients_from(v, count, columns))


def _mapping(
    svm: StoredSVM, build: Callable[[int], Leaf], fields: Fields, is_first: bool
) -> Mapping:
    """``build`` gets the number of features, which PRTools 5 leaves open for a kernel matrix."""
    inputs = stated_size(fields, "size_in")
    if inputs or svm.kernel is not None:
        return trained_from(build(inputs or matrix_of(svm.objects).shape[1]), fields, is_first)
    w = trained_from(build(len(svm.support)), fields, is_first=False)
    if len(labels := names_of(fields.get("labels"))) == w.size_out:
        w = replace(w, labels=labels)
    return Sequential([SupportColumns(svm.support), w])


@builder("svc", "svc_nu", "lkc")
def _svc(fields: Fields, is_first: bool) -> Mapping:
    if isinstance(fields["data"], Leaf):  # from one_vs_rest
        return trained_from(fields["data"], fields, is_first)
    svm = stored_svm(fields)

    def build(inputs: int) -> Leaf:
        if has_own_sigmoid(fields):
            return svm.with_sigmoid(np.ones(1), inputs)
        f = svm.discriminants(inputs)
        if len(f.intercept) == 1:  # the second class gets the opposite
            f = replace(f, weights=f.weights * [1, -1], intercept=f.intercept * [1, -1])
        return svm.as_leaf(KernelFit(f, svm.support), inputs, len(f.intercept))

    return _mapping(svm, build, fields, is_first)


@builder("libsvc", "nulibsvc")
def _libsvc(fields: Fields, is_first: bool) -> Mapping:
    model, objects, kernel, rows, options = fields["data"][:5]
    support = indices(rows, "an object")
    n_support = whole_numbers(0)(vector_of(model["nSV"]), "its numbers of support objects")
    if (n_classes := len(n_support)) < 2 or n_support.sum(dtype=float) != len(support):
        raise unusable(f"its {len(support)} support objects do not fit its classes")
    check_class_pairs(len(support) / 2, n_classes)
    dual_coef = finite(model["sv_coef"], "weights", len(support), n_classes - 1)
    weights = pair_weights(dual_coef.T, n_support)
    # LIBSVM subtracts rho, and its sigmoid is 1 / (1 + exp(A * value + B)).
    intercept, *platt = (
        -finite(model[name], f"values of {name}", weights.shape[1])
        for name in ("rho", "ProbA", "ProbB")
    )
    svm = StoredSVM(_kernel_or_none(kernel), objects, support, None, weights, intercept)
    cost = re.search(r"-c (\S+)", options)

    def build(inputs: int) -> Leaf:
        function, c = svm.discriminants(inputs), float(cost[1]) if cost else np.nan
        model = IterativeOneVsOneSVM(function, np.array(platt), n_classes, support, c)
        return svm.as_leaf(model, inputs, n_classes)

    return _mapping(svm, build, fields, is_first)
