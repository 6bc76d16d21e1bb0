"""Writing Python files for a .m file or a folder, with what they need to run on their own."""

import filecmp
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from prpy.core.errors import PrpyError, counted, listed
from prpy.matlab.program import faults
from prpy.matlab.program.data_files import existing, files_below, is_data
from prpy.matlab.program.faults import Obstacle, shown
from prpy.matlab.program.report import Report
from prpy.matlab.program.resolution import Program, Unit, reached
from prpy.matlab.program.running import (
    FileName,
    code_file,
    given_path,
    search_path,
    toolbox_remarks,
)
from prpy.matlab.runtime.search_path import PATH_FILE
from prpy.matlab.translator.lexical import NAME

MAX_DATA = 2**30  # bytes that are copied


def convert(source: FileName, output: FileName, path: FileName | Iterable[FileName] = ()) -> Report:
    """Write Python for MATLAB code. Nothing is run, and no file is replaced.

    Parameters
    ----------
    source
        A .m file, or a folder, which is converted with its subfolders.
    output
        The folder for the Python files. They get copies of their data files, up to 1 GB.
    path
        Other folders with .m files. Those that are needed go into subfolders of ``output``.

    Returns
    -------
    Report
        Print it to see which files converted, and what stops the others.
    """
    is_folder = os.path.isdir(given_path(source))
    top = given_path(source) if is_folder else code_file(source).parent
    conversion = _Conversion(top, given_path(output), search_path(path))
    try:
        if not is_folder:
            conversion.take([code_file(source)])
            return conversion.write([])
        files = conversion.files_of_folder()
        conversion.take([one for one in files if one.suffix.lower() == ".m"])
        return conversion.write(list(filter(is_data, files)))
    except OSError as error:
        raise PrpyError(f"cannot convert: {error.filename}: {error.strerror}.") from None


class _Conversion:
    def __init__(self, top: Path, output: Path, path: list[Path]) -> None:
        self.top, self.output, self.path = top, output, path
        self.program, self.report = Program(), Report(top, output)
        self.program.place = self.place
        self.places = {top: output}
        self.units: list[Unit] = []

    def place(self, folder: Path) -> Path:
        """Where a folder's files go. One from outside becomes a subfolder of the output."""
        if folder.is_relative_to(self.top):
            return self.output / folder.relative_to(self.top)
        if folder not in self.places:
            if folder.name == "private" or (
                folder.parent in self.program.searched
                and not self.top.is_relative_to(folder.parent)
            ):
                place = self.place(folder.parent) / folder.name
            else:
                place = self.output / (folder.name or "root")
                while place in self.places.values() or os.path.exists(self.top / place.name):
                    place = place.with_name(f"{place.name}_")
            self.places[folder] = place
        return self.places[folder]

    def files_of_folder(self) -> list[Path]:
        """Without an earlier output, and without what a copy of PRTools has of its own."""
        finder, files = self.program.finder, list(files_below(self.top))
        if not any(one.suffix.lower() == ".m" for one in files):
            raise PrpyError(f"there are no .m files in {self.top}.")
        folders = {one.parent for one in files}
        toolboxes = set(filter(finder.toolbox, folders))
        self.program.searched |= dict.fromkeys(sorted(toolboxes))
        skipped = toolboxes - {self.top}
        skipped |= {self.output} if self.top in self.output.parents else set()
        folders = {one for one in folders if skipped.isdisjoint([one, *one.parents])}
        return [one for one in files if one.parent in folders]

    def take(self, files: list[Path]) -> None:
        """Choose these files, and the others that they need."""
        program, roots = self.program, []
        # A function is read with the path of a script that calls it, if there is one.
        for file in sorted(files, key=lambda one: not program.source(one).is_script):
            if any(part[0] in "@+" for part in file.relative_to(self.top).parts[:-1]):
                cause = "classes and packages are not supported"
                self.report.obstacles.append(Obstacle(file, 1, cause, True))
            elif program.finder.first(file.stem, [file]) or len(files) == 1:
                roots.append(
                    program.units.get(file) or program.add(file, [file.parent, *self.path])
                )
        self.units = reached(roots, self.needed_by)

    def needed_by(self, unit: Unit) -> list[Unit]:
        """A text may name a function too, for ``feval`` or a mapping."""
        program, source = self.program, unit.source
        words = source.evaluated | {text for text in source.texts if re.fullmatch(NAME, text)}
        named = (program.finder.find(word, None, unit.order) for word in sorted(words))
        files = [one.source.file for one in faults.called_by(unit, certain=False)]
        for file in filter(None, named):
            if program.source(file).function or file.stem in source.evaluated:
                files.append(file)
        return [program.units.get(one) or program.add(one, [*unit.folders]) for one in files]

    def write(self, data: list[Path]) -> Report:
        report, texts = self.report, self.translated()
        copies = self.copies(data)
        contents = dict(zip(texts, _formatted(list(texts.values())), strict=True))
        if path := self.recorded_path([*texts, *copies]):
            contents[self.output / PATH_FILE] = path.encode()
        taken = [one for one in contents if os.path.lexists(one) and not _has(one, contents[one])]
        taken += [one for one in copies if os.path.lexists(one) and not _same(one, copies[one])]
        if taken:
            raise PrpyError(
                f"{self.output} already has {listed([shown(one, self.output) for one in taken], 5)}"
                ", and no file is replaced. Choose another folder."
            )
        for target in [*contents, *copies]:
            if not os.path.lexists(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                if target in contents:
                    target.write_bytes(contents[target])
                else:
                    shutil.copyfile(copies[target], target)
        report.remarks += toolbox_remarks(self.program, self.top)
        return report

    def translated(self) -> dict[Path, str]:
        """The text of each Python file. The report gets what is in the way."""
        report, texts = self.report, {}
        for unit in self.units:  # what could not be translated cannot be imported
            if any(self.program.source(file).fault for file in unit.files.values()):
                unit.translations.clear()
        own = {unit: faults.own_obstacles(unit) for unit in self.units}
        stopped = {unit for unit, found in own.items() if any(one.is_certain for one in found)}
        elsewhere = {unit.source.file.stem: unit.source.file.parent for unit in self.units}
        for unit in self.units:
            file = unit.source.file
            found = [self.advised(one, elsewhere) for one in own[unit]]
            if not found and stopped:
                called = [one for one in faults.callees(unit, certain=True) if one in stopped]
                causes = (f"it needs {shown(one.source.file, self.top)}" for one in called[:1])
                found = [Obstacle(file, 0, cause, True) for cause in causes]
            report.obstacles += found
            report.converted += [] if found else [file]
            if not unit.source.fault:
                text = texts[self.program.python_file(file)] = unit.translation().text
                report.count_lines(text)
            report.remarks += [
                f"In {shown(file, self.top)}, {name} is {shown(unit.files[name], self.top)}, "
                "though not every script that gets there has that on its path."
                for name in sorted(unit.disputed & unit.source.called)
            ]
        report.converted.sort()
        return texts

    def advised(self, obstacle: Obstacle, elsewhere: dict[str, Path]) -> Obstacle:
        if folder := elsewhere.get(faults.missing_name(obstacle.cause) or ""):
            name = shlex.quote(shown(folder, Path.cwd()))
            return obstacle._replace(advice=f"There is one that --path {name} would add")
        return obstacle

    def copies(self, data: list[Path]) -> dict[Path, Path]:
        """The data files by their new names: those that the code names, and then the smallest."""
        copies: dict[Path, Path] = {}
        outside = []
        for unit in self.units:
            folders = list(dict.fromkeys([*unit.folders, unit.source.file.parent]))
            for text in sorted(unit.source.texts):
                for folder, found in existing(text, folders)[:1]:
                    if found.is_relative_to(folder) or found.is_relative_to(self.top):
                        base = folder if found.is_relative_to(folder) else self.top
                        is_searched = found in self.program.searched or found == self.output
                        below = [] if is_searched else files_below(found)
                        for file in filter(is_data, [found, *below]):
                            copies[self.place(base) / file.relative_to(base)] = file
                    elif is_data(found) and not os.path.isabs(text):
                        outside.append(text)
        for file in sorted(data, key=os.path.getsize):
            copies.setdefault(self.place(file.parent) / file.name, file)
        room, kept, large = MAX_DATA, {}, []
        for target, file in copies.items():
            if target != file and (size := os.path.getsize(file)) <= room:
                kept[target], room = file, room - size
            elif target != file:
                large.append(shown(file, self.top))
        if kept:
            self.report.remarks.append(f"Copied {counted(len(kept), 'data file')}.")
        if large:
            self.report.remarks.append(f"Too large to copy: {listed(large, 5)}.")
        if outside:
            self.report.remarks.append(
                f"Not copied, as outside the folder: {listed(list(dict.fromkeys(outside)), 5)}. "
                "To take it along, convert a folder that holds both the code and the data."
            )
        return kept

    def recorded_path(self, targets: list[Path]) -> str:
        """The search path for the converted code: ``--path``, and what ``addpath`` cannot find."""
        filled = {folder for one in targets for folder in one.parents}
        moved = [one for one in self.program.searched if not one.is_relative_to(self.top)]
        moved = [one for one in moved if one not in self.path and self.place(one) in filled]
        # Two scripts may each add a folder with their own version of a function.
        homes: dict[str, set[Path]] = {}
        for unit in self.units:
            if unit.source.file.parent in moved:
                homes.setdefault(unit.source.file.name, set()).add(unit.source.file.parent)
        rivals = {folder for folders in homes.values() if len(folders) > 1 for folder in folders}
        places = [self.place(one) for one in moved + self.path if one not in rivals]
        lines = [one.relative_to(self.output).as_posix() for one in places if one in filled]
        heading = "# The search path of the converted code, from this folder."
        return "\n".join([heading, *lines, ""]) if lines else ""


def _has(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _same(file: Path, other: Path) -> bool:
    return file.is_file() and filecmp.cmp(file, other, shallow=False)


def _formatted(texts: list[str]) -> list[bytes]:
    """The texts after one call of ruff."""
    if not texts:
        return []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.py") for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_bytes(text.encode())
        options = ["--isolated", "--no-cache", "--no-respect-gitignore", "--quiet"]
        command = [sys.executable, "-m", "ruff", "format", *options, "."]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise PrpyError(f"ruff could not format the Python: {done.stderr.strip()[-300:]}")
        return [file.read_bytes() for file in files]
