"""The search path and the current folder, and asking what a name stands for."""

import itertools
import os
from pathlib import Path

import prpy
from prpy.matlab import library
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import BUILTINS, builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.global_variables import declared_here
from prpy.matlab.runtime.search_path import as_path, folders_in, subfolders
from prpy.matlab.runtime.values import Value, as_text
from prpy.matlab.runtime.workspace import Workspace, variables

# For these MATLAB's exist gives 5. Most of its functions are files, for which it gives 2.
_COMPILED = (
    "abs all any cell cos disp error exist exp eye find floor isempty length log max min numel "
    "ones rand randn reshape round sin size sort sprintf sqrt struct sum zeros"
)


def _joined(folders: list[Path]) -> str:
    return os.pathsep.join(map(str, folders))


def _folders(arguments: tuple[Value, ...]) -> list[Path]:
    texts = [as_text(one, "a folder") for one in arguments if isinstance(one, str) or one.size]
    start = session.current().current  # Python may have been started in another folder
    return [folder for text in texts for folder in folders_in(text) or folders_in(text, start)]


@builtin(alone="dropped")
def addpath(*folders: Value) -> str:
    """A folder that does not exist is passed over: it was on another computer."""
    state, last = session.current(), folders[-1] if folders else None
    old, is_flag = state.path, isinstance(last, int | float)
    at_end = bool(last) if is_flag else any(str(one) == "-end" for one in folders)
    new = _folders(folders[:-1] if is_flag else folders)
    others = [one for one in old if one not in new]
    state.change(state.current, others + new if at_end else new + others)
    return _joined(old)


@builtin(alone="dropped")
def rmpath(*folders: Value) -> str:
    state, removed = session.current(), _folders(folders)
    old = state.path
    state.change(state.current, [one for one in old if one not in removed])
    return _joined(old)


@builtin(alone="nargout")
def path(*parts: Value, nargout: int = 1) -> Value:
    state = session.current()
    old = _joined(state.path)
    if parts:
        state.change(state.current, _folders(parts))
    elif not nargout:
        print(*state.path, sep="\n")
    return old if nargout else None


@builtin()
def genpath(folder: Value) -> str:
    name = as_text(folder, "the folder")
    return "".join(f"{one}{os.pathsep}" for one in (subfolders(as_path(name)) if name else []))


@builtin()
def pwd() -> str:
    return os.getcwd()


@builtin("cd", "chdir", alone="setting")
def cd(folder: Value = None, *, nargout: int = 1) -> Value:
    old = os.getcwd()
    if folder is not None:
        enter(as_path(as_text(folder, "the folder")))
    elif not nargout:
        print(old)
    return old if nargout else None


def enter(folder: Path) -> None:
    try:
        os.chdir(folder)
    except OSError as error:
        message = f"cannot change to the folder {folder}: {error.strerror}."
        raise MatlabError(message, "MATLAB:cd:NonExistentFolder") from None
    state = session.current()
    state.change(folder, state.path)


@builtin()
def mfilename(option: Value = "", *, file: str | None = None) -> str:
    if not (file := file or session.calling_namespace().get("__file__")):
        return ""
    source = session.source_of(file)
    if option == "fullpathext":
        return str(source)
    return (
        str(source.with_suffix("")) if as_text(option, "an option") == "fullpath" else source.stem
    )


def _code_file(name: str) -> Path | None:
    """The file of a user's function or script."""
    caller = session.calling_namespace().get("__file__")
    return session.current().locate(name.removesuffix(".m"), caller)


@builtin(alone="nargout")
def which(name: Value, *, nargout: int = 1) -> Value:
    name = as_text(name, "the name")
    found: Path | str | None = _code_file(name)
    if not found and library.find(stem := name.removesuffix(".m")):
        found = Path(prpy.__file__).with_name(f"{stem}.m")  # code asks for the toolbox's folder
    found = str(found or session.find_file(name) or "")
    if not nargout:
        print(found or f"'{name}' not found.")
    return found if nargout else None


@builtin()
def help_(name: Value) -> None:
    """Prints the first block of comments in a user's file."""
    if not (file := _code_file(name := as_text(name, "the name"))):
        raise UnsupportedError(f"only your own files have help here. See prpy's manual for {name}.")
    mark = "%" if file.suffix == ".m" else "#"
    lines = (line.strip() for line in file.read_text("utf-8", "replace").splitlines())
    comments = itertools.dropwhile(lambda line: not line.startswith(mark), lines)
    for line in itertools.takewhile(lambda line: line.startswith(mark), comments):
        print(line[1:])


@builtin(workspace="reads")
def exist(name: Value, kind: Value = None, *, workspace: Workspace) -> int:
    name = as_text(name, "the name")
    kind = kind if kind is None else as_text(kind, "the kind").lower()
    if kind not in (None, "var", "file", "dir", "builtin", "class"):
        raise UnsupportedError(f"there is no kind '{kind}'. Use 'var', 'file', 'dir' or 'builtin'.")
    if kind in (None, "var") and (name in variables(workspace) or name in declared_here()):
        return 1
    if kind in ("var", "class") or not name:
        return 0
    is_compiled = name in _COMPILED.split() and name in BUILTINS
    if kind == "builtin" or (kind is None and is_compiled):
        return 5 * is_compiled
    folders = [None, *session.current().folders]
    if any(os.path.isdir(as_path(name, folder)) for folder in folders):
        return 7
    if kind == "dir":
        return 0
    if session.find_file(name) or session.find_file(f"{name}.m") or _code_file(name):
        return 2
    return 2 if session.find_function(name.removesuffix(".m")) else 0
