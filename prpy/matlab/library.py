"""All that a script can call besides its own files: the built-ins, and then prpy's routines."""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

from prpy.matlab.prtools.bridge import bridged
from prpy.matlab.runtime.calls import BUILTINS, HELPERS

_PACKAGES = ("prpy.matlab.runtime", "prpy.matlab.builtins", "prpy.matlab.prtools")


@functools.cache
def _load() -> None:
    """Import the modules, whose decorators fill the tables."""
    for package in map(importlib.import_module, _PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


def find(name: str) -> Callable[..., Any] | None:
    """The function that has this name in MATLAB or PRTools, if there is one here."""
    _load()
    return BUILTINS.get(name) or bridged(name)


def attribute(name: str) -> Any:
    """What ``ml.name`` is. A name that Python reserves has an underscore added: ``ml.not_``."""
    _load()
    return HELPERS[name] if name in HELPERS else find(name.removesuffix("_"))
