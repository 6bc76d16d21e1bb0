"""Run and convert MATLAB code.

``run``, ``function`` and ``convert`` are for people. Converted code imports this package as ``ml``,
for MATLAB's functions, PRTools' routines with MATLAB's conventions, and the helpers.
"""

import importlib
from typing import Any

_ENTRY_POINTS = {"run": "running", "function": "running", "convert": "converting"}


def __getattr__(name: str) -> Any:
    # Everything is loaded on first use, as `import prpy` passes through here.
    if name in _ENTRY_POINTS:
        value = getattr(importlib.import_module(f"{__name__}.program.{_ENTRY_POINTS[name]}"), name)
    elif name == "library":  # `from prpy.matlab import library` asks before it imports
        value = _library()
    else:
        value = None if name.startswith("_") else _library().attribute(name)
    if value is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value
    return value


def _library() -> Any:
    return importlib.import_module(f"{__name__}.library")
