"""prpy's routines with MATLAB's conventions, made from what each declares about itself."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, on_behalf_of
from prpy.core.mapping import Mapping
from prpy.core.namespace import public_names
from prpy.core.routine import Routine
from prpy.core.traits import IndexTraits, resolved
from prpy.dissimilarity.pseudo_euclidean.embedding import MEAN
from prpy.matlab.prtools.conversion import indices_to_prpy, to_prpy
from prpy.matlab.prtools.outputs import PRINTING, by_name, converted, output_types, returned
from prpy.matlab.prtools.products import applied, as_data, like_cell
from prpy.matlab.runtime.calls import METHODS, Declaration, Function
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import Value, as_array

# A script that calls one of these means MATLAB's function, or a file of its own.
_NOT_PRTOOLS = frozenset(
    "activelabel breast classifier combiner contingency data_description fixed forestc "  # noqa: SIM905
    "from_sklearn gboostc horzcat importance load loadmat logregc oversample plotconfmat "
    "prclustering read_table rethreshold save savemat setgroups svmc thresholdc to_sklearn "
    "trainable undersample vertcat".split()
)


@functools.cache
def routines() -> dict[str, Callable[..., Any]]:
    """prpy's routines that are those of PRTools or its add-ons."""
    public = public_names().items()
    return {n: one for n, one in public if n not in _NOT_PRTOOLS and not inspect.isclass(one)}


@functools.cache
def bridged(name: str) -> Function | None:
    """prpy's routine of this name, taking and giving MATLAB's values, if there is one."""
    if (routine := routines().get(name)) is None:
        return None

    def entry(*args: Value, nargout: int = 1) -> Any:
        if name in METHODS and args and isinstance(args[0], Mapping):
            result = METHODS[name](*args, nargout=nargout)
            if result is not NotImplemented:
                return result
        return called(name, *args, nargout=nargout)

    entry.__name__ = entry.__qualname__ = name
    vars(entry)["__wrapped__"] = routine  # as a built-in, it takes lists and nargout
    vars(entry)["declaration"] = Declaration(
        gives=Any if isinstance(routine, Routine) else _first_output_type(routine),
        several_outputs=True,
        alone="nargout" if name in PRINTING else "ans",
    )
    return entry


def called(name: str, *args: Value, nargout: int = 1) -> Any:
    """Call prpy's routine with MATLAB's values, also if a built-in has taken its name."""
    routine = routines()[name]
    with on_behalf_of(name):
        if not isinstance(routine, Routine):
            return returned(function_outputs(routine, args, nargout), nargout)
        data, step = _bound(routine, args)
        if data is None:
            return returned([step], nargout)
        return returned(like_cell(applied(data, [step], nargout), args[0]), nargout)


def _first_output_type(function: Callable[..., Any]) -> Any:
    gives, *others = output_types(function)
    return gives if not others and gives in (None, bool, int, str, Dataset, Mapping) else Any


def _named(names: list[str], args: tuple[Any, ...], traits: IndexTraits) -> dict[str, Any]:
    """The arguments by name, with indices from 0."""
    if len(args) > len(names):
        raise UnsupportedError(f"takes at most {counted(len(names), 'parameter')} here.")
    given = dict(zip(names, args, strict=False))
    for name in resolved(traits.index_parameters, _not_skipped(given)):
        if name in given:
            # An embedding's origin 0 is the mean, and no object.
            is_mean = name == "origin" and given[name] == MEAN + 1
            given[name] = MEAN if is_mean else indices_to_prpy(given[name])
    return given


def _not_skipped(given: dict[str, Any]) -> dict[str, Any]:
    return {name: one for name, one in given.items() if not (type(one) is list and not one)}


_signature = functools.lru_cache(1024)(inspect.signature)


def function_outputs(
    function: Callable[..., Any], args: Sequence[Value], nargout: int
) -> list[Value]:
    """The MATLAB values of a routine that is no mapping."""
    parameters = _signature(function).parameters
    traits = getattr(function, "traits", IndexTraits())
    values = tuple(map(to_prpy, args))
    given: dict[str, Any] = {}
    if not any(one.kind is one.VAR_POSITIONAL for one in parameters.values()):
        names = [name for name, one in parameters.items() if one.kind is one.POSITIONAL_OR_KEYWORD]
        given, values = _named(names, values, traits), ()
    has_more = hasattr(function, "traits") or ("full_output" in parameters and nargout > 1)
    result = function(*values, **given, **({"full_output": True} if has_more else {}))
    if result is None:
        return []
    return converted(by_name(result), traits, _not_skipped(given), nargout)


def _bound(routine: Routine, args: tuple[Value, ...]) -> tuple[Any, Any]:
    """The data, if it was given, and the routine with its parameters."""
    if not args:
        return None, routine  # the bare name
    values = tuple(map(to_prpy, args))
    if _is_parameter(routine, values[0]):
        values = (values[0].ravel(), *values[1:])
    data, values = routine._split(values, {})
    if routine.traits.shift and values:
        values = routine.traits.shift(values)
    given = _named(routine.signature.positional, values, routine.traits)
    step = routine(**given)
    if data is None:
        return None, step
    return data if isinstance(data, Mapping) else as_data(args[0], step), step


def _is_parameter(routine: Routine, first: Any) -> bool:
    """Whether a first argument is a row that the routine's parameters accept, and so no data."""
    if not isinstance(first, np.ndarray) or first.ndim != 2 or len(first) > 1:
        return False
    try:
        step = routine(None, as_array(first).ravel())
    except PrpyError:
        return False
    return not any(isinstance(one, Dataset) for one in step.parameters.values())
