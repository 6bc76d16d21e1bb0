"""The function that rebuilds a trained mapping, by the name of PRTools' routine that runs it."""

from collections.abc import Callable

from prpy.core.mapping import Mapping
from prpy.io.matlab.values import Fields

# From all fields, and whether the mapping gets the user's own features.
Builder = Callable[[Fields, bool], Mapping]

BUILDERS: dict[str, Builder] = {}
# Each gives the fields from which a mapping is built, changed or not.
REWRITES: list[Callable[[Fields], Fields]] = []


def builder(*routines: str) -> Callable[[Builder], Builder]:
    """Register the function that gives the whole mapping of these routines."""

    def register(function: Builder) -> Builder:
        BUILDERS.update(dict.fromkeys(routines, function))
        return function

    return register
