"""The files of a program, and which of them each name stands for."""

import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from types import CodeType
from typing import TypeVar

from prpy.matlab.program.compiling import compiled
from prpy.matlab.program.data_files import loaded_names
from prpy.matlab.program.path_changes import added_folders
from prpy.matlab.program.sources import Source
from prpy.matlab.runtime.errors import SourceError
from prpy.matlab.runtime.search_path import Finder, as_path, module_name, subfolders
from prpy.matlab.translator.interface import Callee, Translation
from prpy.matlab.translator.module import translate

T = TypeVar("T")
_FILE_FUNCTIONS = (
    "cd chdir copyfile csvread csvwrite datafile delete dir dlmread dlmwrite fileread fopen "
    "genpath hgsave importdata imread imwrite isdir isfile isfolder load ls mkdir movefile "
    "prdatafile print prload pwd readmatrix rmdir run save saveas savedatafile savefig "
    "textread xlsread"
)
_USE_FILES = frozenset(_FILE_FUNCTIONS.split())


def reached(starts: Iterable[T], following: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts and all that follows from them, breadth first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for one in found:
        new = [other for other in dict.fromkeys(following(one)) if other not in seen]
        seen.update(new)
        found += new
    return found


class Program:
    """Each file is translated once, for the search path of the first script that reaches it."""

    def __init__(self) -> None:
        self.finder = Finder()
        self.sources: dict[Path, Source] = {}
        self.units: dict[Path, Unit] = {}
        self.place: Callable[[Path], Path] = lambda folder: folder  # of a folder's Python
        self.searched: dict[Path, None] = {}  # every folder on a search path
        self._added = functools.partial(added_folders, below=functools.cache(subfolders))
        self._views: dict[tuple[Path, tuple[Path, ...]], Unit] = {}

    def source(self, file: Path) -> Source:
        if file not in self.sources:
            self.sources[file] = Source(file)
        return self.sources[file]

    def add(self, file: Path, folders: list[Path]) -> "Unit":
        """Take in a file and all that it may call. The first of the folders is the current one."""
        current, path = folders[0], folders[1:]
        while True:
            order = (current, *path)
            called = reached([self._view(file, order)], self._called)
            added = [one for unit in called for one in self._added(unit.source, current)]
            if not (new := [one for one in dict.fromkeys(added) if one not in order]):
                break
            path = new + path
        self.searched |= dict.fromkeys(order)
        units = reached(called, self._following)
        for unit in units:
            unit.company = units
            self.units.setdefault(unit.source.file, unit).merge(unit)
        for unit in units:
            for script in unit.scripts():
                self.units[script].run_by[unit.source.file] = None
        return self.units[file]

    def _view(self, file: Path, folders: tuple[Path, ...]) -> "Unit":
        if (file, folders) not in self._views:
            self._views[file, folders] = Unit(self, self.source(file), folders)
        return self._views[file, folders]

    def _called(self, unit: "Unit") -> list["Unit"]:
        files = [file for name, file in unit.files.items() if name in unit.source.called]
        return [self._view(file, unit.folders) for file in files + unit.run_files]

    def _following(self, unit: "Unit") -> list["Unit"]:
        """Also the files that are named like a variable, or in a text."""
        files = [*unit.files.values(), *unit.run_files]
        return [self._view(file, unit.folders) for file in files]

    def module(self, file: Path) -> str:
        """The name of a file's module. 'a b.m' gives way to 'a_b.m'."""
        name = module_name(file.stem)
        if file.stem.isidentifier() and file.stem.isascii():
            return name
        stems = (one[:-2] for one in self.finder.files_in(file.parent) if one.endswith(".m"))
        alike = sorted(one for one in stems if module_name(one) == name)
        alike.sort(key=lambda one: not (one.isidentifier() and one.isascii()))
        return name + "_" * (alike.index(file.stem) if file.stem in alike else 0)

    def python_file(self, file: Path) -> Path:
        return self.place(file.parent) / f"{self.module(file)}.py"


class Unit:
    """A file in its surroundings, which is what the translator asks about."""

    def __init__(self, program: Program, source: Source, folders: tuple[Path, ...]) -> None:
        self.program, self.source, self.folders = program, source, folders
        self.order = program.finder.order(source.file.parent, folders)
        self.files: dict[str, Path] = {}
        self.ambiguous: set[str] = set()  # names of several files, for the run to choose from
        self.disputed: set[str] = set()  # names of a file for one script, and not for another
        self.company: list[Unit] = []  # the files of the same run
        self.run_by: dict[Path, None] = {}
        self.inherited: frozenset[str] | None = None  # the variables that a run has given it
        self.translations: dict[frozenset[str] | None, Translation] = {}  # for each of those
        self.code: dict[frozenset[str] | None, CodeType] = {}
        self._siblings: set[Path] | None = None
        for name in sorted(source.mentioned):
            self._resolve(name)
        named = (as_path(f"{one.removesuffix('.m')}.m", folders[0]) for one in source.run_files)
        self.run_files = list(filter(os.path.isfile, named))

    def _resolve(self, name: str) -> Path | None:
        finder = self.program.finder
        candidates = finder.candidates(name, self.order)
        if not (file := finder.first(name, candidates)):
            return None
        beside = (one for one in finder.files_in(file.parent) if one.startswith(f"{name}.mex"))
        if self.program.source(file).is_help_only and (
            f"{name}.p" in finder.files_in(file.parent) or any(beside)
        ):
            return None
        if len(candidates) > 1:
            self.ambiguous.add(name)
        self.files[name] = file
        return file

    def merge(self, other: "Unit") -> None:
        """Allow for what the names mean on another script's path."""
        differing = {name for name, _ in self.files.items() ^ other.files.items()}
        self.disputed |= {one for one in differing if (one in self.files) != (one in other.files)}
        self.ambiguous |= differing | other.ambiguous
        self.files = other.files | self.files

    def scripts(self) -> list[Path]:
        """The scripts that this file runs."""
        files = [self.files[name] for name in sorted(self.source.commands & self.files.keys())]
        return [one for one in files + self.run_files if self.program.source(one).is_script]

    def translation(self) -> Translation:
        """It is empty if the source has a fault, which may show only here."""
        source, file = self.source, self.source.file
        if self.inherited not in self.translations and not source.fault:
            try:
                translation = translate(source.tree, file.stem, self.program.module(file), self)
                self.translations[self.inherited] = translation
                self.code[self.inherited] = compiled(translation, str(file))
            except SourceError as error:
                source.fault = error
            except Exception as error:  # one file must not stop the others
                message = f"prpy failed to translate this file ({type(error).__name__}: {error})."
                source.fault = SourceError(message, str(file), 1)
        return Translation("", []) if source.fault else self.translations[self.inherited]

    def callee(self, name: str) -> Callee | None:
        file = self.files.get(name)
        if file is None and name not in self.source.mentioned:
            file = self.program.finder.find(name, None, self.order)
        if file is None:
            return None
        program, source = self.program, self.program.source(file)
        location = None
        if not self.imports(name):
            start = program.place(self.source.file.parent)
            location = Path(os.path.relpath(program.python_file(file), start)).as_posix()
        return Callee(source.function, source.is_script, program.module(file), location)

    def imports(self, name: str) -> bool:
        """Whether a plain import reaches the function: it is beside this file, and in no cycle."""
        file = self.files.get(name)
        if not file or file.parent != self.source.file.parent or name in self.ambiguous:
            return False
        unit = self.program.units[file]
        return unit.source.function is not None and self.source.file not in unit.siblings()

    def siblings(self) -> set[Path]:
        """This file, and those beside it that importing it may import."""
        if self._siblings is None:
            home, units = self.source.file.parent, self.program.units

            def beside(file: Path) -> Iterable[Path]:
                return (one for one in units[file].files.values() if one.parent == home)

            self._siblings = set(reached([self.source.file], beside))
        return self._siblings

    def loaded_names(self, arguments: list[str]) -> list[str] | None:
        stems = {"*", *(as_path(one).stem for one in arguments[:1])}
        if any(one.source.saved & stems for one in self.company if one.source is not self.source):
            return None  # the file may have other variables by then
        return loaded_names(arguments, [*self.folders, self.source.file.parent])

    def _sharing(self) -> list[Source]:
        units = self.program.units

        def callers(file: Path) -> Iterable[Path]:
            return units[file].run_by if units[file].source.is_script else ()

        files = reached(reached([self.source.file], callers), lambda file: units[file].scripts())
        return [units[file].source for file in files[1:]]

    def shared_variables(self) -> frozenset[str]:
        return frozenset(self.inherited or ()).union(*(one.variables for one in self._sharing()))

    def shared_globals(self) -> frozenset[str]:
        return frozenset().union(*(one.globals for one in self._sharing()))

    def uses_files(self) -> bool:
        sources = (one.source for one in self.company)
        return any(not _USE_FILES.isdisjoint(one.called | one.evaluated) for one in sources)

    def is_run_by_others(self) -> bool:
        return bool(self.run_by) or self.inherited is not None

    def shares_unknown_variables(self) -> bool:
        return any(one.loads for one in self._sharing())
