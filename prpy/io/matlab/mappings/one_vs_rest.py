"""One model for an SVM that PRTools stores as a chain for each class.

Each of those chains would compute its own kernel values, although the classes share most of their
support objects, and would then scale and squash them in further steps.
"""

from typing import Any

import numpy as np

from prpy.core.memory import check_class_columns
from prpy.io.matlab.mappings.compositions import is_mapping
from prpy.io.matlab.mappings.kernels import is_proximity
from prpy.io.matlab.mappings.leaves import Leaf
from prpy.io.matlab.mappings.parameters import (
    NORMALISED,
    SIGMOID,
    conversion_of,
    feature_names_of,
    finite,
    scale_of,
    stated_size,
)
from prpy.io.matlab.mappings.registry import REWRITES
from prpy.io.matlab.mappings.svm import StoredSVM, has_own_sigmoid, stored_svm
from prpy.io.matlab.values import Fields, is_empty, names_of, vector_of


def _runs(fields: Any, *routines: str) -> bool:
    if not (isinstance(fields, Fields) and is_mapping(fields)):
        return False
    return fields["mapping_type"] in ("trained", "fixed") and fields["mapping_file"] in routines


def _is_calibrated_svm(fields: Any) -> bool:
    if not _runs(fields, "svc", "lkc") or fields["mapping_type"] != "trained":
        return False
    is_squashed = bool(conversion_of(fields) & SIGMOID) and len(scale_of(fields)) == 1
    return is_squashed and not has_own_sigmoid(fields)


def _keeps_confidences(fields: Fields) -> bool:
    """Whether one confidence passes unchanged: it is normalised together with its complement."""
    is_unscaled = bool(np.all(scale_of(fields) == 1)) and not conversion_of(fields) & SIGMOID
    return is_unscaled and is_empty(fields.get("cost"))


def _svm_of_class(member: Any) -> Fields | None:
    """The SVM in ``svm(:, 1)``, if the member is that."""
    if not _runs(member, "sequential") or len(member["data"]) != 2:
        return None
    svm, selection = member["data"]
    if not (_is_calibrated_svm(svm) and _runs(selection, "cmapm", "featsel")):
        return None
    arguments = selection["data"] if isinstance(selection["data"], list) else [selection["data"]]
    given = [np.ravel(one).tolist() for one in arguments if not is_empty(one)]
    is_plain = conversion_of(svm) == SIGMOID and is_empty(svm.get("cost"))
    is_plain = is_plain and _keeps_confidences(member) and _keeps_confidences(selection)
    return svm if is_plain and given in ([["featsel"], [1]], [[1]]) else None


def _have_one_kernel(one: StoredSVM, other: StoredSVM) -> bool:
    kernels: list[Any] = [one.kernel, other.kernel]
    if not all(kernel is not None and is_proximity(kernel) for kernel in kernels):
        return False
    first, second = (kernel.parameters for kernel in kernels)
    equal = all(np.array_equal(first.get(key), second.get(key)) for key in {*first, *second})
    return equal and np.array_equal(vector_of(one.centre), vector_of(other.centre))


def _joined(svms: list[StoredSVM], inputs: int) -> StoredSVM:
    """With a column for the first output of each, and each support object once."""
    blocks = [finite(s.objects, "support objects", len(s.weights), inputs) for s in svms]
    every = np.vstack(blocks)
    as_bytes = every.view(np.dtype((np.void, every.strides[0]))).ravel()
    _, distinct, rows = np.unique(as_bytes, return_index=True, return_inverse=True)
    classes = np.repeat(np.arange(len(svms)), list(map(len, blocks)))
    check_class_columns(1, len(distinct), len(svms))
    weights = np.zeros((len(distinct), len(svms)))
    np.add.at(weights, (rows, classes), np.concatenate([svm.weights[:, 0] for svm in svms]))
    return svms[0]._replace(
        objects=every[distinct],
        support=np.unique(np.concatenate([svm.support for svm in svms])),
        weights=weights,
        intercept=np.array([svm.intercept[0] for svm in svms]),
    )


def _one_vs_rest(fields: Fields, inputs: int, *, normalised: bool) -> Leaf | None:
    members = [one for one in map(_svm_of_class, fields["data"]) if one is not None]
    if not 1 < len(members) == len(fields["data"]) == len(names_of(fields.get("labels"))):
        return None
    svms = list(map(stored_svm, members))
    if not all(_have_one_kernel(svms[0], svm) for svm in svms):
        return None
    scales = np.concatenate(list(map(scale_of, members)))
    built = _joined(svms, inputs).with_sigmoid(scales, inputs, normalised=normalised)
    return built._replace(labels_in=feature_names_of(svms[0].objects))


def as_one_svm(fields: Fields) -> Fields:
    """Fields with the same outputs, whose ``data`` is a finished model if they are an SVM's."""
    if _is_calibrated_svm(fields) and (inputs := stated_size(fields, "size_in")):
        built = stored_svm(fields).with_sigmoid(scale_of(fields), inputs)
        return Fields(fields, data=built, scale=1, out_conv=conversion_of(fields) & ~SIGMOID)
    if _runs(fields, "stacked") and (inputs := stated_size(fields, "size_in")):
        normalised = conversion_of(fields) == NORMALISED and bool(np.all(scale_of(fields) == 1))
        if joined := _one_vs_rest(fields, inputs, normalised=normalised):
            conversion = 0 if normalised else conversion_of(fields)
            return Fields(fields, mapping_file="svc", data=joined, out_conv=conversion)
    return fields


REWRITES.append(as_one_svm)
