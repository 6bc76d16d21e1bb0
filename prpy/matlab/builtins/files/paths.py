"""The names of files, which scripts often spell for Windows."""

import os
import re
import sys
import tempfile
import uuid
from pathlib import Path

import numpy as np

from prpy.matlab.builtins.text.characters import each_text, like, texts_of
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.search_path import as_path
from prpy.matlab.runtime.values import Value, as_cell, as_text, is_cell, shape_of


def _in_any_case(path: Path) -> Path:
    """The path as it is spelled on the disk, as far as it exists and leaves no doubt."""
    if os.path.lexists(path) or path.parent == path:
        return path
    folder = _in_any_case(path.parent)
    names = os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []
    alike = [name for name in names if name.lower() == path.name.lower()]
    return folder / (alike[0] if len(alike) == 1 else path.name)


def local_path(name: Value) -> Path:
    """A path to write or remove. Only its folders may be in another letter case."""
    path = Path(os.path.expanduser(as_text(name, "the name of a file").replace("\\", "/")))
    return _in_any_case(path.parent) / path.name


def existing_path(name: Value) -> Path:
    """A path to look at, in whatever letter case it has."""
    return _in_any_case(local_path(name))


def located(name: Value, *suffixes: str) -> Path | None:
    """A file to read, in the current folder or along the path, with the first suffix that fits."""
    for spelling in (as_text(name, "the name of a file") + one for one in suffixes or [""]):
        if os.path.isfile(path := existing_path(spelling)):
            return path
        if found := session.find_file(spelling):
            return found
        for folder in session.current().folders:
            if os.path.isfile(path := _in_any_case(as_path(spelling, folder))):
                return path
    return None


def file_to_read(name: Value, *suffixes: str) -> Path:
    if (path := located(name, *suffixes)) is None:
        raise MatlabError(
            f"there is no file {name} in the current folder or along the path. Check its name, or "
            "give its folder with --path.",
            "MATLAB:load:couldNotReadFile",
        )
    return path


@builtin()
def fullfile(first: Value, *others: Value) -> Value:
    def joined(*names: str) -> str:
        path = os.sep.join(filter(None, names)).replace("/", os.sep)
        separator = re.escape(os.sep)
        start = "(?<!^)" if os.name == "nt" else ""  # \\server
        return re.sub(rf"{start}{separator}(\.?{separator})+", lambda _: os.sep, path)

    values = [value if is_cell(value) or all(shape_of(value)) else "" for value in (first, *others)]
    parts = [
        as_cell(texts_of(value, "a part of a path"), shape_of(value) if is_cell(value) else None)
        for value in values
    ]
    if len({part.shape for part in parts} - {(1, 1)}) > 1:
        raise MatlabError("the cells must have the same size.")
    paths = np.frompyfunc(joined, len(parts), 1)(*parts)
    return paths if any(map(is_cell, values)) else like(paths.item(), *values)


def _parts(name: str) -> tuple[str, str, str]:
    cut = max(name.rfind("/"), name.rfind("\\"))
    folder, file = name[: cut if cut > 0 and name[cut - 1] != ":" else cut + 1], name[cut + 1 :]
    stem, dot, suffix = file.rpartition(".")
    return (folder, stem, dot + suffix) if dot else (folder, file, "")


@builtin()
def fileparts(name: Value) -> tuple[Value, ...]:
    def part(index: int) -> Value:
        return each_text(lambda one: _parts(one)[index], name)

    return part(0), part(1), part(2)


@builtin()
def filesep() -> str:
    return os.sep


@builtin()
def pathsep() -> str:
    return os.pathsep


@builtin()
def tempdir() -> str:
    return os.path.join(tempfile.gettempdir(), "")


@builtin()
def tempname(folder: Value = None) -> str:
    where = tempdir() if folder is None else as_text(folder, "the folder")
    return os.path.join(where, f"tp{uuid.uuid4().hex}")


@builtin("isfolder", "isdir")
def isfolder(name: Value) -> bool:
    return os.path.isdir(existing_path(name)) and bool(name)


@builtin()
def isfile(name: Value) -> bool:
    return os.path.isfile(existing_path(name))


@builtin()
def ispc() -> bool:
    return os.name == "nt"


@builtin()
def isunix() -> bool:
    return os.name == "posix"


@builtin()
def ismac() -> bool:
    return sys.platform == "darwin"


@builtin()
def computer() -> str:
    return "PCWIN64" if ispc() else "MACI64" if ismac() else "GLNXA64"


@builtin()
def getenv(name: Value) -> str:
    return os.environ.get(as_text(name, "the name"), "")
