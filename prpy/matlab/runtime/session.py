"""The state that MATLAB keeps beside the variables: the search path and the global variables.

Each run has a session, which its code finds through ``__file__``. So a mapping still finds its
functions after the run, and in another process. Converted files that Python runs share one session.
"""

import functools
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import TYPE_CHECKING, Any

from prpy import matlab
from prpy.matlab.runtime.calls import Function
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.search_path import PATH_FILE, Finder, as_path, matlab_stem, module_name
from prpy.matlab.runtime.values import Value
from prpy.matlab.runtime.workspace import python_name

if TYPE_CHECKING:
    from prpy.matlab.program.loader import Loader


class Session:
    """The current folder comes before ``path``. ``suffix`` is that of the files with the code."""

    def __init__(self, current: Path | None, path: Iterable[Path], suffix: str = ".m") -> None:
        self.current, self.path, self.suffix = current, list(path), suffix
        self.finder = Finder(suffix)  # replaced when the path changes
        self.globals: dict[str, Value] = {}
        self.declared: dict[CodeType, set[str]] = {}  # the global names of each function
        self.found: dict[tuple[str, str | None], Path | None] = {}
        self.grid_size = 30  # as in PRTools, where prpy has 100: a user's mapping may be slow

    def __reduce__(self) -> tuple[Any, ...]:
        return Session, (self.current, self.path, self.suffix), {"globals": self.globals}

    @functools.cached_property
    def loader(self) -> "Loader":
        from prpy.matlab.program.loader import loader_for

        return loader_for(self)

    @property
    def folders(self) -> list[Path]:
        return [self.current, *self.path] if self.current else self.path

    def change(self, current: Path | None, path: Iterable[Path]) -> None:
        """Set the current folder and the search path."""
        self.current, self.path = current, list(dict.fromkeys(path))
        self.finder, self.found = Finder(self.suffix), {}
        self.loader.follow_path()

    def locate(self, name: str, caller: str | None) -> Path | None:
        """The user's file that this name stands for, in the code of the file ``caller``."""
        if (name, caller) not in self.found:
            home = as_path(caller).parent if caller else None
            self.found[name, caller] = self.finder.find(name, home, self.folders)
        return self.found[name, caller]


class ModuleFile(str):
    """The ``__file__`` of code that is converted in memory: where its Python would be."""

    session: Session
    source: Path
    called: frozenset[str]  # the names that were taken for functions after a load


def calling_frame() -> FrameType | None:
    """The innermost frame of converted code."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not _is_converted(frame.f_globals):
        frame = frame.f_back
    return frame


def _is_converted(namespace: dict[str, Any]) -> bool:
    if isinstance(namespace.get("__file__"), ModuleFile):
        return True
    is_own = namespace.get("__name__", "").startswith("prpy.")
    return namespace.get("ml") is matlab and not is_own


def calling_namespace() -> dict[str, Any]:
    """The globals of the converted file that is running, also inside an ``eval``."""
    namespace = frame.f_globals if (frame := calling_frame()) else {}
    return namespace.get("__caller__", namespace)


def local_function(name: str, namespace: dict[str, Any]) -> Function | None:
    """A function that is defined in the file with these globals."""
    for spelling in (python_name(name), python_name(module_name(name))):
        local = namespace.get(spelling)
        if isinstance(local, FunctionType) and local.__name__ == spelling:
            return local if local.__globals__ is namespace else None
    return None


def current() -> Session:
    """The session of the converted code that is running."""
    return session_of(calling_namespace().get("__file__"))


def session_of(file: str | None) -> Session:
    if isinstance(file, ModuleFile):
        return file.session
    if file:
        _add_recorded_path(file)
    return _python_session()


@functools.cache
def _python_session() -> Session:
    main = vars(sys.modules["__main__"])
    script = main.get("__file__") if _is_converted(main) else None
    return Session(as_path(script).parent if script else None, [], ".py")


@functools.cache
def _add_recorded_path(file: str) -> None:
    """A converted folder keeps the search path with which it was converted."""
    for top in as_path(file).parents:
        if os.path.isfile(top / PATH_FILE):
            lines = (top / PATH_FILE).read_text("utf-8").splitlines()
            folders = [as_path(line, top) for line in lines if line and line[0] != "#"]
            session = _python_session()
            session.change(session.current, [*session.path, *folders])
            return


def source_of(file: str) -> Path:
    """The .m file that a module was converted from, as far as its name shows."""
    if isinstance(file, ModuleFile):
        return file.source
    return as_path(file).with_name(f"{matlab_stem(Path(file).stem)}.m")


def find_file(name: str) -> Path | None:
    """A data file, in the current folder or along the path."""
    file = calling_namespace().get("__file__")
    folders = [None, *session_of(file).folders, as_path(file).parent if file else None]
    return next(filter(os.path.isfile, (as_path(name, folder) for folder in folders)), None)


def find_function(name: str) -> Function | None:
    """What this name would call in the converted code that is running."""
    namespace = calling_namespace()
    if local := local_function(name, namespace):
        return local
    session = session_of(caller := namespace.get("__file__"))
    file = session.locate(name, caller)
    return session.loader.function(file) if file else matlab.library.find(name)


def check_new_variables(names: Iterable[str]) -> None:
    """Refuse variables from a ``load`` or an ``eval`` that were translated as calls."""
    file = calling_namespace().get("__file__")
    called = file.called if isinstance(file, ModuleFile) else frozenset()
    if clashes := sorted(called.intersection(names)):
        raise UnsupportedError(
            f"this makes a variable {clashes[0]}, but the code was read as calling the function "
            f"{clashes[0]}. Put `{clashes[0]} = [];` before this line."
        )
