"""MATLAB's global variables, which belong to a session."""

from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import HELPERS, helper
from prpy.matlab.runtime.values import Value, as_value, empty
from prpy.matlab.runtime.workspace import Workspace, matlab_name, store, variables


class _Shared:
    def __getattr__(self, name: str) -> Value:
        if name.startswith("_"):
            raise AttributeError(name)
        return session.current().globals.get(matlab_name(name))

    def __setattr__(self, name: str, value: Value) -> None:
        session.current().globals[matlab_name(name)] = value


HELPERS["shared"] = _Shared()


@helper
def declare_global(*names: str) -> None:
    """A global variable starts as ``[]``."""
    for name in names:
        session.current().globals.setdefault(name, empty())
    use_globals(*names)


@helper
def use_globals(*names: str) -> None:
    """These names are global here, because of a declaration in a script or in its caller."""
    if frame := session.calling_frame():
        session.current().declared.setdefault(frame.f_code, set()).update(names)


def declared_here() -> set[str]:
    """The global variables that the running function or script has declared."""
    state, frame = session.current(), session.calling_frame()
    return state.declared.get(frame.f_code, set()) & state.globals.keys() if frame else set()


def with_globals(workspace: Workspace) -> dict[str, Value]:
    """The variables of the running code, also those that are global."""
    shared = session.current().globals
    return variables(workspace) | {name: as_value(shared[name]) for name in sorted(declared_here())}


def store_with_globals(workspace: Workspace, values: dict[str, Value]) -> None:
    """Set variables of the running code, each where it is kept."""
    shared = declared_here()
    session.current().globals |= {name: values[name] for name in shared & values.keys()}
    store(workspace, {name: value for name, value in values.items() if name not in shared})
