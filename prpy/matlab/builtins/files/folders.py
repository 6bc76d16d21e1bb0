"""Listing, making, copying and removing files and folders."""

import datetime
import glob
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from prpy.matlab.builtins.clocks import datestr, serial_date
from prpy.matlab.builtins.errors import warn
from prpy.matlab.builtins.files.paths import existing_path, local_path
from prpy.matlab.builtins.graphics.figures import delete_graphics
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_text, empty

_FIELDS = [(name, object) for name in ("name", "folder", "date", "bytes", "isdir", "datenum")]


def _expanded(path: Path) -> list[str]:
    """The paths that match, in MATLAB's order. Only ``*`` is special."""
    pattern = "*".join(map(glob.escape, str(path).split("*")))
    found = glob.glob(pattern, recursive=True, include_hidden=True)
    return sorted(found, key=os.path.split)


def _listing(name: Value) -> list[str]:
    path = existing_path(name)
    path = path / "*" if path.is_dir() or path.name == "**" else path
    found = _expanded(path)
    if re.fullmatch(r"\*(\.\*)?|\.\*", path.name):
        folders = filter(os.path.isdir, _expanded(path.parent))
        found += [os.path.join(folder, dots) for folder in folders for dots in (".", "..")]
    return sorted(
        found, key=lambda one: (os.path.abspath(os.path.dirname(one)), os.path.basename(one))
    )


def _record(path: str) -> tuple[Value, ...]:
    folder, name = os.path.split(path)
    if not os.path.exists(path):  # a broken link
        return name, os.path.abspath(folder), "", empty(), False, empty()
    status, is_folder = os.stat(path), os.path.isdir(path)
    changed = serial_date(datetime.datetime.fromtimestamp(int(status.st_mtime)))
    size = 0 if is_folder else status.st_size
    return name, os.path.abspath(folder), datestr(changed, 0), size, is_folder, changed


@builtin(alone="command")
def dir_(name: Value = ".", nargout: int = 1) -> Value:
    if nargout:
        return np.array(list(map(_record, _listing(name))), _FIELDS)[:, None]
    print("\n".join(map(os.path.basename, _listing(name))))
    return None


@builtin(alone="command")
def ls(name: Value = ".", nargout: int = 1) -> Value:
    if nargout or as_text(name, "the name").startswith("-"):
        raise UnsupportedError("only prints, as its output differs between systems. Use dir.")
    return dir_(name, nargout=0)


def _outcome(action: Callable[[], object], nargout: int) -> tuple[Value, ...]:
    """A failure is an error only if the script does not ask for the status."""
    try:
        action()
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.strerror else str(error)
        if not nargout:
            raise MatlabError(message) from None
        return False, message, "MATLAB:OSError"
    return (True, "", "") if nargout else (None,)


@builtin(alone="setting")
def mkdir(parent: Value, name: Value = "", nargout: int = 1) -> tuple[Value, ...]:
    path = existing_path(os.path.join(as_text(parent, "the folder"), as_text(name, "the name")))
    if not path.is_dir():
        return _outcome(lambda: path.mkdir(parents=True), nargout)
    remark = "Directory already exists.", "MATLAB:MKDIR:DirectoryExists"
    if nargout < 2:
        warn(*remark)
    return (True, *remark) if nargout else (None,)


def _named(name: Value) -> Path:
    """An empty name must not come to mean the current folder."""
    if not as_text(name, "the name"):
        raise MatlabError("the name is empty.")
    return local_path(name)


@builtin(alone="setting")
def rmdir(name: Value, option: Value = "", nargout: int = 1) -> tuple[Value, ...]:
    if as_text(option, "the option") not in ("", "s"):
        raise MatlabError("the only option is 's', to remove what the folder holds too.")
    path = _named(name)
    return _outcome(lambda: shutil.rmtree(path) if option else path.rmdir(), nargout)


@builtin()
def delete(first: Value, *others: Value) -> None:
    if not isinstance(first, str):
        for handles in (first, *others):
            delete_graphics(handles)
        return
    for name in (first, *others):
        files = [path for path in _expanded(local_path(name)) if not os.path.isdir(path)]
        if "**" in name:
            raise UnsupportedError("does not remove files from subfolders by **.")
        if not files and "*" not in name:
            warn(f"File '{name}' not found.", "MATLAB:DELETE:FileNotFound")
        for file in files:
            os.remove(file)


def _transfer(source: Value, destination: Value, *, moves: bool) -> None:
    target, paths = _named(destination), _expanded(existing_path(str(_named(source))))
    if not paths:
        raise FileNotFoundError(f"there is no file or folder {source}.")
    if "*" in source:
        target.mkdir(parents=True, exist_ok=True)
    for path in paths:
        # A folder that is copied by its name gives only its contents.
        goes_inside = target.is_dir() and (moves or "*" in source or not os.path.isdir(path))
        new = target / os.path.basename(path) if goes_inside else target
        if moves:
            shutil.move(path, new)
        elif os.path.isdir(path):
            shutil.copytree(path, new, dirs_exist_ok=True)
        else:
            shutil.copy(path, new)


@builtin(alone="setting")
def copyfile(
    old: Value, new: Value = ".", _force: Value = "", nargout: int = 1
) -> tuple[Value, ...]:
    return _outcome(lambda: _transfer(old, new, moves=False), nargout)


@builtin(alone="setting")
def movefile(
    old: Value, new: Value = ".", _force: Value = "", nargout: int = 1
) -> tuple[Value, ...]:
    return _outcome(lambda: _transfer(old, new, moves=True), nargout)
