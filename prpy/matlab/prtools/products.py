"""The operator ``*`` with datasets, mappings and cells of them."""

from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.classify.decisions.labels import labeld
from prpy.core.calculations import Calculation
from prpy.core.chains import Sequential
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.routine import Step
from prpy.core.trained import Trained
from prpy.matlab.prtools.conversion import indices_to_prpy, to_matlab, to_prpy
from prpy.matlab.prtools.outputs import mapped, output_types, returned
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime.calls import METHODS
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import (
    OBJECTS,
    Value,
    as_array,
    as_cell,
    as_numbers,
    as_value,
    is_cell,
)
from prpy.transform.affine import affine, affine_steps

# Besides affine mappings. All others give a dataset, so that labeld gives names and not columns.
_MATRIX_FOR_MATRIX = frozenset(
    "ldc qdc udc mogc nbayesc klldc pcldc knnc parzenc parzendc logmlc fdsc normal_map knn_map "  # noqa: SIM905
    "parzen_map proxm dd_proxm scalem sammonm psem pe_em mds_cs parzenddc disnorm protselfd "
    "featself featselb featseli featsellr featselm featselo featselp featselv".split()
)


def mtimes(first: Value, *others: Value, nargout: int = 1) -> Any:
    """``first * second * ...``, from left to right."""
    left, rest = as_value(first), [as_value(one) for one in others]
    while True:
        count = 1
        if isinstance(rest[0], Mapping) and _is_data(left):
            while count < len(rest) and _passes_on(rest[count - 1], rest[count]):
                count += 1
        wanted = nargout if count == len(rest) else 1
        if count > 1:
            values = applied(as_data(left, rest[0]), rest[:count], wanted)
        else:
            values = _product(left, rest[0], wanted)
        if not (rest := rest[count:]):
            return returned(values, nargout)
        left = values[0]


METHODS["mtimes"] = mtimes


def _is_data(value: Value) -> bool:
    return isinstance(value, Dataset) or (
        type(value) is np.ndarray and value.dtype.kind not in "OV"
    )


def _first_step(w: Mapping) -> Mapping:
    return w.steps[0] if isinstance(w, Sequential) else w


def _takes(w: Mapping) -> str:
    step = _first_step(w)
    return step.routine.traits.takes if isinstance(step, Step) else "features"


def runs_users_code(w: Mapping) -> bool:
    """Whether a .m function decides what comes out, a matrix or a dataset."""
    return any(isinstance(step, UserMapping) for step in vars(w).get("steps", [w]))


def _passes_on(w: Mapping, following: Value) -> bool:
    """Whether prpy's result of ``w`` goes on as it is, with what a matrix cannot hold."""
    if not isinstance(following, Mapping) or runs_users_code(w) or runs_users_code(following):
        return False
    if _takes(following) == "clustering":
        last = w.steps[-1] if isinstance(w, Sequential) else w
        return isinstance(last, Step) and output_types(last.routine) == (Clustering,)
    return w.kind == "trained" and (not isinstance(w, Sequential) or w.steps[-1].kind != "fixed")


def as_data(value: Value, w: Mapping) -> Any:
    """MATLAB's value as the data of a mapping."""
    data = to_prpy(value)
    if isinstance(data, int | float):
        data = as_array(float(data))
    return indices_to_prpy(data) if _takes(w) == "clustering" else data


def applied(data: Any, mappings: list[Mapping], nargout: int) -> list[Value]:
    """MATLAB's values for prpy's data, taken through these mappings."""
    if isinstance(data, Dataset) and not len(data) and _is_sized(first := mappings[0]):
        outputs = data.with_values(np.empty((0, first.size_out)), first.labels)
        return applied(outputs, mappings[1:], nargout) if mappings[1:] else [outputs]
    *steps, last = (step for w in mappings for step in _steps_for(data, w))
    for w, following in zip(steps, [*steps, last][1:], strict=True):
        was_matrix, data = type(data) is np.ndarray, w.__rmul__(data)
        if was_matrix and _gives_matrix(w) and following.kind != "combiner":
            # labeld can decide on logarithms, which a matrix would lose.
            decides = getattr(following, "routine", None) is labeld
            data = data.replace(featlab=NO_NAMES) if decides else +data
    values = mapped(last, data, nargout)
    if type(data) is np.ndarray and _gives_matrix(last):
        values[0] = to_matlab(values[0].data)
    return values


def _is_sized(w: Mapping) -> bool:
    """Whether its outputs for no objects are known without running it, which prpy refuses."""
    return w.kind == "trained" and w.size_out > 0 and not runs_users_code(w)


def _steps_for(data: Any, w: Mapping) -> list[Mapping]:
    """The parts of a chain that have to run by themselves to give what PRTools gives."""
    if not isinstance(w, Sequential) or w.kind == "untrained":
        return [w]
    steps = [step for step in w.steps if not (step.training_only and w.kind == "trained")]
    if type(data) is np.ndarray:
        return steps or [w]
    if len(steps) < 2 or not isinstance(steps[-1], Step):
        return [w]
    head = Sequential(steps[:-1])
    head.labels_in = w.labels_in
    return [head, steps[-1]]


def _gives_matrix(w: Mapping) -> bool:
    """Whether PRTools' form of this trained mapping gives a matrix for a matrix."""
    if isinstance(w, Calculation):
        return w.kind == "trained" and all(map(_gives_matrix, +w))
    if not isinstance(w, Trained):
        return False
    if w.routine in ("nmc", "nmsc"):
        return w.size_out > 2  # two classes have a discriminant, and its sigmoid
    is_projection = not (w.classifies or vars(w).get("regresses")) and affine_steps(w)
    return w.routine in _MATRIX_FOR_MATRIX or bool(is_projection)


def like_cell(values: list[Value], data: Value) -> list[Value]:
    """Results with an element for each cell of the data, in the shape of that."""
    row = (1, data.size) if is_cell(data) else None
    fits = [type(one) is np.ndarray and one.shape == row for one in values]
    return [one.reshape(data.shape) if fit else one for one, fit in zip(values, fits, strict=True)]


def _product(left: Value, right: Value, nargout: int) -> list[Value]:
    if is_cell(left) and isinstance(right, Mapping) and right.takes_lists and right.kind == "fixed":
        return like_cell(applied(to_prpy(left), [right], nargout), left)
    if is_cell(left) or is_cell(right):
        return _over_cells(left, right, nargout)
    if isinstance(right, Mapping):
        if isinstance(left, Mapping):
            return [to_matlab(left * right)]
        if isinstance(left, int | float | np.number):
            return [left * right]
        if isinstance(right, UserMapping):
            return mapped(right, left, nargout)
        if runs_users_code(right) and right.kind != "untrained":
            result = mtimes(left, *right.steps, nargout=max(nargout, 1))  # type: ignore[attr-defined]
            return list(result) if nargout > 1 else [result]
        return applied(as_data(left, right), [right], nargout)
    if isinstance(left, Mapping):
        return [_mapping_times_numbers(left, right)]
    if not (isinstance(left, Dataset) or isinstance(right, Dataset)):
        return [ml.mtimes(left, right)]
    return [_matrix_product(left, right)]


def _over_cells(left: Value, right: Value, nargout: int) -> list[Value]:
    """A cell of products in the shape of the one cell, or for two a row to each on the left."""
    lefts, rights = (one.ravel("F") if is_cell(one) else [one] for one in (left, right))
    shape = (len(lefts), len(rights))
    if all(shape) and not any(
        isinstance(one, OBJECTS) or is_cell(one) for one in (*lefts, *rights)
    ):
        raise MatlabError("a cell can be multiplied only with datasets and mappings.")
    if not (is_cell(left) and is_cell(right)):
        shape = (left if is_cell(left) else right).shape
    # With a dataset on one side, PRTools deals the cells out over the outputs.
    deals = isinstance(left, Dataset) or isinstance(right, Dataset)
    count = 1 if deals else max(nargout, 1)
    results = [mtimes(a, b, nargout=count) for b in rights for a in lefts]
    if deals and nargout > 1:
        return results
    parts = [results] if count == 1 else [[one[j] for one in results] for j in range(count)]
    return [as_cell(part, shape) for part in parts]


def _mapping_times_numbers(w: Mapping, value: Value) -> Mapping:
    if isinstance(value, Dataset):
        raise MatlabError("a dataset goes on the left of a mapping: a*w.")
    matrix = as_numbers(value)
    if matrix.size > 1:
        return w * affine(matrix)
    if isinstance(w, UserMapping):
        return w.replace(scale=matrix.item() * w.fields["scale"])
    steps = w.steps if isinstance(w, Sequential) else [w]
    if any(getattr(one, "classifies", one.kind != "fixed") for one in steps):
        return ml.setscale(w, matrix.item() * ml.getscale(w))  # which comes before a sigmoid
    return matrix.item() * w


def _matrix_product(left: Value, right: Value) -> Value:
    a, b = (one.loaded() if isinstance(one, Dataset) else one for one in (left, right))
    x, y = as_numbers(a), as_numbers(b)
    if 1 in (x.size, y.size):
        product = x * y
    elif x.shape[1] != len(y):
        raise MatlabError(f"cannot multiply {x.shape[1]} columns by {len(y)} rows.")
    else:
        product = x @ y
    if not isinstance(a, Dataset):
        is_scaled = isinstance(b, Dataset) and x.size == 1
        return b.with_results(product) if is_scaled else as_value(product)
    if len(product) != len(a):
        raise MatlabError("the product has another number of objects than the dataset.")
    result = a.with_results(product)
    has_names = isinstance(b, Dataset) and len(b.featlab)
    return result.with_featlab(b.featlab) if has_names else result
