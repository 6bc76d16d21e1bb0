"""Finding a function's file in a list of folders, and the name that it has in Python."""

import functools
import keyword
import os
import pkgutil
import re
import site
import sys
from collections.abc import Iterable
from pathlib import Path

from prpy import matlab  # its library is asked for late, as that imports this module

PATH_FILE = "matlab_path.txt"  # at the top of a converted folder: the folders given as --path
_TOOLBOXES = {
    "PRTools": {"ldc.m", "knnc.m", "fisherc.m", "parzenc.m", "gendatb.m", "testc.m", "prwarning.m"},
    "ClusterTools": {"clustk.m", "clustc.m", "clustm.m", "clustcerr.m", "clusteval.m"},
}


def as_path(name: str | os.PathLike[str], start: Path | None = None) -> Path:
    """An absolute path from a name in a script, which may have been written on Windows."""
    text = os.path.expanduser(os.fspath(name).replace("\\", "/"))
    return Path(os.path.abspath(os.path.join(start or "", text)))


def folders_in(text: str, start: Path | None = None) -> list[Path]:
    """The folders that exist of those in a search path, written on any system."""
    parts = text.replace(";", os.pathsep).split(os.pathsep)
    # Elsewhere, C:\tools must not be read as the folders C and \tools.
    names = [one for one in parts if one and not (os.pathsep == ":" and one[0] == "\\")]
    return list(filter(os.path.isdir, (as_path(name, start) for name in names)))


def subfolders(top: Path) -> list[Path]:
    """What ``genpath`` gives: a folder and all below it, but for private and class folders."""
    found = []
    for folder, below, _ in os.walk(top):
        found.append(Path(folder))
        below[:] = sorted(one for one in below if one[0] not in "@+." and one != "private")
    return found


@functools.cache
def _taken() -> frozenset[str]:
    # A file beside a script comes first on Python's path, also for what prpy itself imports.
    installed = pkgutil.iter_modules([*site.getsitepackages(), site.getusersitepackages()])
    names = {*sys.stdlib_module_names, *keyword.kwlist, *(one.name for one in installed)}
    return frozenset({*names, "prpy", "test", "sitecustomize", "usercustomize"})


def module_name(stem: str) -> str:
    """The Python module for a .m file: ``random`` becomes ``random_``."""
    name = re.sub(r"\W", "_", stem, flags=re.ASCII)
    name = name if name[:1].isalpha() else f"script_{name}"
    return f"{name}_" if name.rstrip("_") in _taken() else name


def matlab_stem(module: str) -> str:
    """The reverse of ``module_name``, for a file that MATLAB can call."""
    return module.removesuffix("_") if module.rstrip("_") in _taken() else module


class Finder:
    """Finds .m files, or converted ones. It reads each folder once."""

    def __init__(self, suffix: str = ".m") -> None:
        self.suffix = suffix
        self._files: dict[Path, frozenset[str]] = {}

    def files_in(self, folder: Path) -> frozenset[str]:
        if folder not in self._files:
            try:
                self._files[folder] = frozenset(os.listdir(folder))
            except OSError:
                self._files[folder] = frozenset()
        return self._files[folder]

    def toolbox(self, folder: Path) -> str | None:
        """The name of the toolbox in this folder, if it is one that prpy replaces."""
        files = self.files_in(folder)
        return next((name for name, marks in _TOOLBOXES.items() if len(marks - files) <= 1), None)

    def order(self, home: Path | None, folders: Iterable[Path]) -> tuple[Path, ...]:
        """Where a file in the folder ``home`` looks, given the current folder and the path."""
        if home is None:
            return tuple(folders)
        home = home.parent if home.name == "private" else home
        order = dict.fromkeys([home / "private", *folders, home])
        return tuple(filter(self.files_in, order))

    def candidates(self, name: str, order: Iterable[Path]) -> list[Path]:
        file = (name if self.suffix == ".m" else module_name(name)) + self.suffix
        return [folder / file for folder in order if file in self.files_in(folder)]

    def first(self, name: str, candidates: list[Path]) -> Path | None:
        """The file that wins. PRTools' own gives way to prpy's routine."""
        if not candidates or (self.toolbox(candidates[0].parent) and matlab.library.find(name)):
            return None
        return candidates[0]

    def find(self, name: str, home: Path | None, folders: Iterable[Path]) -> Path | None:
        return self.first(name, self.candidates(name, self.order(home, folders)))
