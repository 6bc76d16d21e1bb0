"""What the built-ins remember between calls. Each run starts afresh."""

from dataclasses import dataclass, field
from typing import IO
from weakref import WeakKeyDictionary

from prpy.matlab.runtime import session


@dataclass
class Stream:
    file: IO[bytes]
    order: str
    at_end: bool = False  # as in C, it is reading that finds the end


@dataclass
class RunState:
    streams: dict[int, Stream] = field(default_factory=dict)  # the open files, by their numbers
    started: int | None = None  # by the last tic without an output, in nanoseconds
    seed: int = 0  # what rng was last given
    number_format: str = "short"
    is_compact: bool = False
    warnings: dict[str, str] = field(default_factory=lambda: {"all": "on"})  # by their identifiers
    # The message and the identifier of the last error and the last warning.
    last: dict[str, tuple[str, str]] = field(
        default_factory=lambda: {"error": ("", ""), "warning": ("", "")}
    )


_states: WeakKeyDictionary[session.Session, RunState] = WeakKeyDictionary()


def run_state() -> RunState:
    current = session.current()
    return _states.get(current) or _states.setdefault(current, RunState())


def close_files(ended: session.Session) -> None:
    """Many scripts leave theirs open."""
    streams = _states.get(ended, RunState()).streams
    while streams:
        streams.popitem()[1].file.close()
