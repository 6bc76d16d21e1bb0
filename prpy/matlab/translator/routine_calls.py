"""When converted code can use prpy's routines as they are, without the bridge."""

from typing import NamedTuple

from prpy.matlab.translator.kinds import UNKNOWN, Kind


class RoutineCall(NamedTuple):
    """How a call of a routine is written, and what it gives."""

    outputs: list[Kind]  # one for each that was asked for
    # 'direct' is knnc(a, 1) from prpy, with literal vectors as lists and [] as []. 'bare' is ldc
    # for ldc(). Otherwise it is ml.knnc(a, 1).
    spelling: str = "bridged"
    returned: int = 1  # how many values the direct call gives: gendat always has two


def routine_call(name: str, arguments: list[Kind], nargout: int) -> RoutineCall:
    """For any function of the library that is PRTools'. ``nargout`` is 0 in a bare statement."""
    return RoutineCall([UNKNOWN] * max(nargout, 1))


def product(left: Kind, right: Kind, nargout: int) -> tuple[Kind, bool]:
    """With a mapping on either side: the kind of ``left * right``, and whether Python's will do."""
    return UNKNOWN, False
