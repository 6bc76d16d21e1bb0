"""What is known about the variables at one point of a program."""

import math
from dataclasses import dataclass, field

from prpy.matlab.translator.kinds import EXACT_BITS, SUM_BITS, UNKNOWN, Kind, joined

_SIZES = ("rows", "columns", "high", "symbol")


@dataclass
class State:
    kinds: dict[str, Kind] = field(default_factory=dict)  # of the variables that may exist
    unsure: set[str] = field(default_factory=set)  # those that need not exist
    is_open: bool = False  # whether others may exist too, after a load or an eval
    is_reached: bool = True

    def copy(self) -> "State":
        return State(dict(self.kinds), set(self.unsure), self.is_open, self.is_reached)

    def forget(self, names: "set[str] | frozenset[str] | list[str]") -> None:
        """These variables may have been assigned anything."""
        self.unsure |= {name for name in names if name not in self.kinds}
        self.kinds |= dict.fromkeys(names, UNKNOWN)

    def remove(self, names: list[str]) -> None:
        for name in names:
            self.kinds.pop(name, None)
            self.unsure.discard(name)


def merged(states: list[State]) -> State:
    """Where several ways through the program meet."""
    first, *others = [state for state in states if state.is_reached] or states
    result = first.copy()
    for other in others:
        result.unsure |= other.unsure | (result.kinds.keys() ^ other.kinds.keys())
        result.is_open |= other.is_open
        if result.is_open:  # what one way lacks, it may have got unseen
            result.forget(list(result.kinds.keys() ^ other.kinds.keys()))
        for name, kind in other.kinds.items():
            known = result.kinds.get(name, kind)
            result.kinds[name] = kind if known is kind else joined(known, kind)
    return result


def widened(before: State, after: State) -> State:
    """The state at the head of a loop, made general enough for the inference to end."""
    state = merged([before, after])
    for name, kind in state.kinds.items():
        if name not in before.kinds:  # its symbols stand for sizes of an earlier round
            stale = {fact: None for fact in _SIZES if isinstance(getattr(kind, fact), str)}
            state.kinds[name] = kind.but(**stale) if stale else kind
            continue
        if kind.low < before.kinds[name].low:
            state.kinds[name] = kind = kind.but(low=0 if kind.low >= 0 else -math.inf)
        if kind.bits > max(before.kinds[name].bit_length, SUM_BITS):  # it may keep growing
            state.kinds[name] = kind.but(bits=EXACT_BITS)
    return state
