"""The variables of running code, for ``load``, ``save``, ``eval`` and their kin.

A workspace is a dict by Python names: a script's ``globals()``, or the variables of a function.
"""

import keyword
from types import ModuleType
from typing import Any

from prpy.matlab.runtime.calls import helper
from prpy.matlab.runtime.values import Value, as_value

Workspace = dict[str, Any]

# What converted code needs for itself.
_OWN = "ml np pr ws abs bool dict float globals int len list locals max min print range sum vars"
_RESERVED = frozenset(
    [*keyword.kwlist, *_OWN.split(), "Exception", "SystemExit", "stacked", "parallel"]
)


def python_name(name: str) -> str:
    """A variable's name in converted code: ``lambda`` becomes ``lambda_``."""
    return f"{name}_" if name.rstrip("_") in _RESERVED else name


def matlab_name(name: str) -> str:
    return name.removesuffix("_") if name.rstrip("_") in _RESERVED else name


@helper
def variables(workspace: Workspace) -> dict[str, Value]:
    """The variables that have a value, by their MATLAB names, without the imports beside them."""
    return {
        matlab_name(name): as_value(value)
        for name, value in workspace.items()
        if value is not None and name[0] != "_" and not _is_import(name, value)
    }


def _is_import(name: str, value: Any) -> bool:
    if isinstance(value, ModuleType):
        return True
    return callable(value) and getattr(value, "__name__", "").rstrip("_") == name.rstrip("_")


def store(workspace: Workspace, values: dict[str, Value]) -> None:
    """Set variables, by their MATLAB names. None clears one."""
    from prpy.matlab.runtime.session import check_new_variables  # which imports this module

    check_new_variables(name for name, value in values.items() if value is not None)
    workspace.update({python_name(name): value for name, value in values.items()})
