"""A routine's outputs as PRTools gives them, by what the routine declares."""

import functools
import inspect
import typing
from collections.abc import Callable
from types import UnionType
from typing import Any, TypeVar

import numpy as np

from prpy.core.errors import counted
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.core.traits import IndexTraits, resolved
from prpy.matlab.prtools.conversion import indices_to_matlab, to_matlab
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import Value

F = TypeVar("F", bound=Callable[..., Any])
Outputs = dict[str, Any]  # prpy's values by their names under full_output, in PRTools' order

# What PRTools does otherwise than prpy, for a routine that is a mapping.
HABITS: dict[str, Callable[[Step, Any, int], list[Value]]] = {}
PRINTING: set[str] = set()
SAME_FIRST_OUTPUT: set[str] = set()  # where the habit changes nothing for a dataset and one output


def habit(*names: str, prints: bool = False, same_first: bool = False) -> Callable[[F], F]:
    """Declare ``function(step, data, nargout)``, which gives these routines' MATLAB values.

    It serves both ``a * routine`` and the call. If it ``prints``, it gives none for 0 outputs.
    """

    def declare(function: F) -> F:
        HABITS.update(dict.fromkeys(names, function))
        PRINTING.update(names if prints else ())
        SAME_FIRST_OUTPUT.update(names if same_first else ())
        return function

    return declare


@functools.cache
def output_types(routine: Callable[..., Any]) -> tuple[Any, ...]:
    """What a routine's annotation allows for its first output."""
    return alternatives(inspect.signature(inspect.unwrap(routine)).return_annotation)


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union. A named tuple stands for its first field."""
    if hasattr(annotation, "_fields"):
        return alternatives(next(iter(annotation.__annotations__.values())))
    if typing.get_origin(annotation) not in (typing.Union, UnionType):
        return (annotation,)
    parts = typing.get_args(annotation)
    return tuple(dict.fromkeys(one for part in parts for one in alternatives(part)))


def by_name(result: Any) -> Outputs:
    """The outputs in what a routine gave for ``full_output``."""
    return result._asdict() if hasattr(result, "_fields") else {"result": result}


def step_outputs(step: Step, data: Any, nargout: int) -> Outputs:
    """What a routine gives for this data, as prpy's values."""
    traits = step.routine.traits
    # Training keeps its further outputs as attributes, which may be computed when they are read.
    if step.kind == "untrained":
        w = step.__rmul__(data)
        names = resolved(traits.outputs, step.parameters) if isinstance(w, Mapping) else ()
        return {"w": w} | {name: getattr(w, name) for name in names[: max(nargout - 1, 0)]}
    if getattr(data, "is_lazy", False) and step.per_object:
        return {"result": step.__rmul__(data)}
    whole = step.named(step.name)
    whole.full_output = True
    return by_name(whole.__rmul__(data))


def converted(
    outputs: Outputs, traits: IndexTraits, parameters: dict[str, Any], nargout: int
) -> list[Value]:
    """The outputs that were asked for, with indices from 1 and vectors as PRTools has them."""
    indices = resolved(traits.index_outputs, parameters)
    rows = resolved(traits.row_outputs, parameters)
    values = []
    for name, value in list(outputs.items())[: max(nargout, 1)]:
        for declared in indices:
            output, _, part = declared.partition("[")
            if output == name and value is not None:
                value = _with_indices_in(value, part[:-1]) if part else indices_to_matlab(value)
        values.append(to_matlab(value, row=name in rows))
    return values


def _with_indices_in(matrix: np.ndarray, part: str) -> np.ndarray:
    """A part such as ':, 2:' counted from 1. Signs stay, as in a search's history; NaN is 0."""
    ranges = (one.split(":") for one in part.split(", "))
    key = tuple(slice(*(int(end) if end else None for end in ends)) for ends in ranges)
    matrix = matrix.astype(float)
    matrix[key] = np.nan_to_num(np.copysign(np.abs(matrix[key]) + 1, matrix[key]))
    return matrix


def declared_outputs(step: Step, data: Any, nargout: int) -> list[Value]:
    """A routine's outputs for this data, where PRTools has no habit of its own."""
    outputs = step_outputs(step, data, nargout)
    return converted(outputs, step.routine.traits, step.parameters, nargout)


@functools.singledispatch
def mapped(w: Mapping, data: Any, nargout: int) -> list[Value]:
    """MATLAB's values of ``data * w``, for prpy's data. Other kinds of mapping can register."""
    return [to_matlab(w.__rmul__(data))]


@mapped.register
def _(w: Step, data: Any, nargout: int) -> list[Value]:
    return HABITS.get(w.routine.__name__, declared_outputs)(w, data, nargout)


def returned(values: list[Value], nargout: int) -> Any:
    """As a function returns them."""
    if len(values) < nargout:
        raise UnsupportedError(f"gives {counted(len(values), 'output')} here, not {nargout}.")
    return tuple(values[:nargout]) if nargout > 1 else values[0] if values else None
