"""MATLAB's global variables, which belong to a session."""

from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import HELPERS, helper
from prpy.matlab.runtime.values import Value, empty
from prpy.matlab.runtime.workspace import matlab_name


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
    state, frame = session.current(), session.calling_frame()
    for name in names:
        state.globals.setdefault(name, empty())
    if frame:
        state.declared.setdefault(frame.f_code, set()).update(names)


def declared_here() -> set[str]:
    """The global variables that the running function or script has declared."""
    state, frame = session.current(), session.calling_frame()
    return state.declared.get(frame.f_code, set()) & state.globals.keys() if frame else set()
