"""The parameters of a stored model, checked before any code relies on their shapes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, are_words
from prpy.core.parameters import number, whole_numbers
from prpy.core.trained import Trained
from prpy.core.values import as_values
from prpy.io.matlab.elements import MAX_VARIABLE_SIZE
from prpy.io.matlab.mappings.outputs import stated_size
from prpy.io.matlab.mappings.registry import Leaf, builder
from prpy.io.matlab.values import Fields, matrix_of, names_of, vector_of

_MAX_FEATURES = MAX_VARIABLE_SIZE // 8
_ModelBuilder = Callable[[Any, int], Leaf]


def finite_matrix(
    value: Any, name: str, rows: int | None = None, columns: int | None = None
) -> np.ndarray:
    """Finite doubles in rows of their own memory. A size that is not given is 1 or more."""
    matrix = matrix_of(value)
    wanted = rows or matrix.shape[0] or 1, columns or matrix.shape[1] or 1
    if matrix.shape != wanted:
        found = " x ".join(map(str, matrix.shape))
        raise PrpyError(
            f"its {name} are {found}, where {wanted[0]} x {wanted[1]} belong. Train it again."
        )
    if not np.isfinite(matrix).all():
        raise PrpyError(f"its {name} are not all finite. Train it again.")
    return np.ascontiguousarray(matrix, np.float64)


def finite_vector(value: Any, name: str, length: int) -> np.ndarray:
    """So many finite numbers, from a row or a column."""
    return finite_matrix(vector_of(value), name, 1, length)[0]


def indices_of(value: Any, name: str, count: int | None = None) -> np.ndarray:
    """Indices from 0, for MATLAB's indices of ``count`` items."""
    indices: np.ndarray = whole_numbers(1)(vector_of(value), f"its {name}") - 1
    if count and indices.max() >= count:
        raise PrpyError(f"its {name} go up to {indices.max() + 1}, of {count}. Train it again.")
    return indices


def feature_names_of(objects: Any) -> np.ndarray:
    """Those of a stored dataset; a matrix has none."""
    return names_of(objects["featlab"] if isinstance(objects, Fields) else None)


def stated_inputs(fields: Fields) -> int:
    """The number of features that a mapping takes, or 0 if it does not say."""
    return int(number(0, _MAX_FEATURES)(stated_size(fields, "size_in"), "its size_in"))


def trained_from(built: Leaf, routine: str, is_first: bool) -> Trained:
    """The mapping of a model with ``built.inputs``, which has as many outputs as that gives."""
    outputs = as_values(built.model.apply(np.zeros((1, built.inputs)))).shape[1]
    names = built.labels_in
    names = names if is_first and are_words(names) and len(names) == built.inputs else NO_NAMES
    w = Trained(built.model, routine, "", built.inputs, outputs, names, NO_NAMES)
    w.classifies = built.classifies
    if built.regresses:
        vars(w)["regresses"] = True
    return w


def leaf_of_any_width(*routines: str) -> Callable[[_ModelBuilder], _ModelBuilder]:
    """As ``leaf``, for routines that state a fixed number of outputs, whatever they give."""

    def register(function: _ModelBuilder) -> _ModelBuilder:
        @builder(*routines)
        def build(fields: Fields, is_first: bool) -> Mapping:
            inputs = int(number(1)(stated_inputs(fields), "its size_in"))
            built = function(fields["data"], inputs)._replace(inputs=inputs)
            return trained_from(built, fields["mapping_file"], is_first)

        return function

    return register
