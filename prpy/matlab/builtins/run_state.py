"""What ``format``, ``warning`` and ``catch`` remember. Each run starts afresh."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from prpy.matlab.runtime import session


@dataclass
class RunState:
    number_format: str = "short"
    is_compact: bool = False
    warnings: dict[str, str] = field(default_factory=lambda: {"all": "on"})  # by their identifiers
    # The message and the identifier of the last error and the last warning.
    last: dict[str, tuple[str, str]] = field(
        default_factory=lambda: {"error": ("", ""), "warning": ("", "")}
    )


_states: WeakKeyDictionary[session.Session, RunState] = WeakKeyDictionary()


def run_state() -> RunState:
    return _states.setdefault(session.current(), RunState())
