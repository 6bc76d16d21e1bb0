"""prpy's routines by the names, and with the arguments, that PRTools stores."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping
from prpy.core.namespace import public_names
from prpy.core.parameters import whole_numbers
from prpy.core.routine import Routine
from prpy.core.traits import resolved

# From the arguments that PRTools stores for a routine, if they are not those of its call in prpy.
Adapter = Callable[..., Mapping]
ADAPTERS: dict[str, Adapter] = {}


def adapter(*routines: str) -> Callable[[Adapter], Adapter]:
    """Register the function that gives these routines' mapping from their stored arguments."""

    def register(function: Adapter) -> Adapter:
        ADAPTERS.update(dict.fromkeys(routines, function))
        return function

    return register


@functools.cache
def mapping_routines() -> dict[str, Routine]:
    """All that a file may name. None of it draws, touches files, changes settings or runs text."""
    return {
        name: value
        for name, value in public_names().items()
        if isinstance(value, Routine)
        and not value.__module__.startswith("prpy.plot")
        and name != "regoptc"  # which calls any function that it is given the name of
    }


def is_known(routine: str) -> bool:
    """Whether ``stored_call`` has a mapping for this name."""
    return routine in ADAPTERS or routine in mapping_routines()


def lacking(routine: Any) -> PrpyError:
    """The error for a routine that a file names, and that prpy cannot stand in for."""
    if isinstance(routine, str) and is_known(routine):
        return PrpyError(
            f"what PRTools' {routine} has learned cannot be loaded. Load the training set, and "
            f"train prpy's {routine} on it."
        )
    if isinstance(routine, str) and routine in public_names():
        return PrpyError(f"it runs {routine!r}, which a file may not name. Call it in Python.")
    return PrpyError(
        f"it runs {described(routine)}, which is none of prpy's mappings. Build the mapping in "
        "Python, from another routine or one of your own (see help(trainable) and help(fixed))."
    )


def _from_zero(indices: Any, name: str) -> Any:
    if isinstance(indices, list):
        return [_from_zero(item, name) for item in indices]
    if indices is None or isinstance(indices, str | Mapping):
        return indices
    if np.asarray(indices).dtype == bool:
        return np.ravel(indices)
    shifted = whole_numbers(1)(indices, name) - 1
    return shifted if np.ndim(indices) else shifted.item()


def call(name: str, *arguments: Any, **keywords: Any) -> Mapping:
    """A routine with MATLAB's arguments after the data, in which indices count from 1."""
    routine, given = mapping_routines()[name], list(arguments)
    while given and given[-1] is None:
        given.pop()
    if not given and not keywords:
        routine(None)  # a parameter may be required
        return routine
    positions = routine.signature.positional
    named = {key: value for key, value in zip(positions, given, strict=False) if value is not None}
    for key in resolved(routine.traits.index_parameters, named | keywords):
        if key in named:
            given[positions.index(key)] = _from_zero(named[key], key)
        elif key in keywords:
            keywords[key] = _from_zero(keywords[key], key)
    mapping: Mapping = routine(None, *given, **keywords)
    return mapping


def stored_call(name: Any, arguments: list[Any]) -> Mapping:
    """The mapping that PRTools runs as ``name(data, arguments{:})``."""
    if not isinstance(name, str) or not is_known(name):
        raise lacking(name)
    try:
        return ADAPTERS[name](*arguments) if name in ADAPTERS else call(name, *arguments)
    except PrpyError as error:
        if error.routine is None:
            raise
        raise PrpyError(
            f"prpy's {error.routine} does not take the arguments that are stored for it "
            f"({error.args[0].rstrip('.')}). Write the call in Python instead."
        ) from None
