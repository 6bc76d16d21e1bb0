"""PRTools' switches. They are mostly set in command syntax, and give nothing unless asked."""

import sys
from typing import Any

from prpy import matlab as ml
from prpy.core import random, settings
from prpy.core.runtime import progress
from prpy.matlab.prtools.conversion import to_matlab, to_prpy
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.values import Value


def _number(setting: Any, n: Value, nargout: int, *, gives_previous: bool = False) -> Value:
    previous = setting(None if n is None else to_prpy(n))
    value = previous if gives_previous else setting()
    return value if nargout or n is None else None


@builtin(alone="setting")
def prmemory(n: Value = None, *, nargout: int) -> Value:
    return _number(settings.prmemory, n, nargout)


@builtin(alone="setting")
def prtime(n: Value = None, *, nargout: int) -> Value:
    return _number(settings.prtime, n, nargout, gives_previous=True)


@builtin(alone="setting")
def prwarning(level: Value = None, *message: Value, nargout: int) -> Value:
    if not message:
        settings.prwarning((None if nargout else 1) if level is None else to_prpy(level))
    elif level <= settings.prwarning():
        print(f"Warning: {ml.sprintf(*message)}", file=sys.stderr)
    return settings.prwarning() if nargout else None


@builtin(alone="dropped")
def prwaitbar(n: Value = None, m: Value = None, text: Value = None) -> str:
    """A script's own loops get no bars: PRTools lets them be opened and never closed."""
    return progress.prwaitbar(n if isinstance(n, str) else None)


@builtin(alone="nargout")
def prprogress(fid: Value = None, *message: Value, nargout: int) -> Value:
    given = None if fid is None else to_prpy(fid)
    previous = settings.prprogress(given, *([ml.sprintf(*message)] if message else []))
    return previous if nargout else None


@builtin(alone="command")
def randreset(seed: Value = None, *, nargout: int) -> Value:
    """With an output and no seed, it only gives the state."""
    previous = random.randreset(1 if seed is None else to_prpy(seed))
    if nargout and seed is None:
        random.randreset(previous)
    return to_matlab(previous) if nargout else None
