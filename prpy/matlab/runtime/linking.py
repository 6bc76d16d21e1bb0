"""How converted code reaches other files, and what it is told when a function is not there."""

import os
from pathlib import Path
from typing import Any, NoReturn

from prpy.matlab import library
from prpy.matlab.missing_routines import NEAREST
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import Function, call, helper
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.search_path import Finder, as_path, matlab_stem
from prpy.matlab.runtime.values import Value
from prpy.matlab.runtime.workspace import Workspace

_REFUSED = {
    "prpy runs no other programs": "system unix dos perl python winopen",
    "prpy downloads nothing. Fetch the file yourself": (
        "urlread urlwrite webread websave webwrite web ftp mget prdownload pr_download"
    ),
    "prpy does not compile or run MEX files and P-code": "mex pcode loadlibrary calllib",
    "prpy has no dialogs or controls. Write the answer in the script": (
        "uicontrol uimenu uipanel uitable uifigure uigetfile uiputfile uigetdir uiwait uiresume "
        "guidata guide gui_mainfcn inputdlg questdlg listdlg msgbox errordlg warndlg menu ginput "
        "waitforbuttonpress"
    ),
    "Use a struct or a cell in place of a containers.Map": "containers_Map",
    "prpy has no Simulink": "sim simulink open_system",
    "Pass the values as arguments and outputs": "evalin assignin inputname",
}
ADD_FOLDER = "If you have its file, add that folder with --path"
_ADVICE = {name: advice for advice, names in _REFUSED.items() for name in names.split()}


class MissingFunctionError(UnsupportedError):
    """A name that is no variable, no user's file and nothing of prpy's."""


def advice_for(name: str, folders: list[Path], finder: Finder) -> str:
    """What to do about a name that was not found in these folders."""
    for file in (one for folder in folders for one in finder.files_in(folder)):
        if file == f"{name}.p" or file.startswith(f"{name}.mex"):
            return f"{file} is compiled code, which prpy cannot run"
        if file in (f"@{name}", f"+{name}"):
            return f"{file} is a class or a package, which prpy cannot run"
    if name in _ADVICE:
        return _ADVICE[name]
    if name in NEAREST:
        return f"{ADD_FOLDER}. The nearest in prpy: {NEAREST[name]}"
    return ADD_FOLDER


@helper
def missing(name: str) -> NoReturn:
    """Stop at a name that is not known."""
    state = session.current()
    advice = advice_for(name, state.folders, state.finder)
    raise MissingFunctionError(f"{name} is not a variable, nor a function that prpy has. {advice}.")


@helper
def found_later(name: str) -> Function:
    """A function that may be in a folder which the code itself adds to the path."""
    return session.find_function(name) or missing(name)


def _located(caller: str, location: str) -> Path | None:
    """The file at a location, unless the path as it is now gives another, or prpy's routine."""
    state, name = session.session_of(caller), matlab_stem(Path(location).stem)
    if file := state.locate(name, caller):
        return file
    if isinstance(caller, session.ModuleFile):
        return None
    file = as_path(location, as_path(caller).parent)
    return file if os.path.isfile(file) else None


class _Imported:
    def __init__(self, caller: str, location: str, name: str) -> None:
        self.caller, self.location, self.__name__ = caller, location, name
        self.session = session.session_of(caller)
        # The text of an eval reaches the functions of its file in this way too.
        namespace = session.calling_namespace()
        is_caller = namespace.get("__file__") == caller
        self.local = session.local_function(name, namespace) if is_caller else None
        self.finder: Finder | None = None  # with which the function was found

    def __reduce__(self) -> tuple[Any, ...]:
        return _Imported, (self.caller, self.location, self.__name__)

    def __call__(self, *args: Value, nargout: int = 1) -> Any:
        if self.finder is not self.session.finder:
            name = matlab_stem(Path(self.location).stem)
            if self.local:
                self.function = self.local
            elif file := _located(self.caller, self.location):
                self.function = self.session.loader.function(file)
            elif isinstance(self.caller, session.ModuleFile):
                self.function = library.find(name) or missing(name)
            else:
                raise MissingFunctionError(f"{self.location} is not there. Convert {name}.m.")
            self.finder = self.session.finder
        return call(self.function, *args, nargout=nargout)


@helper
def imported(caller: str, location: str, name: str) -> Function:
    """The function in another converted file, which is read when it is first called."""
    return _Imported(caller, location, name)


@helper
def run_script(caller: str, location: str, *, workspace: Workspace) -> None:
    """Run another converted script on these variables."""
    file = _located(caller, location) or missing(matlab_stem(Path(location).stem))
    session.session_of(caller).loader.run_script(file, workspace)
