"""Executing converted code, without a trace in ``sys.modules`` or ``sys.path``."""

import builtins
import importlib
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from prpy import matlab
from prpy.matlab import library
from prpy.matlab.program.resolution import Program, Unit
from prpy.matlab.runtime.calls import Function
from prpy.matlab.runtime.errors import SourceError, UnsupportedError
from prpy.matlab.runtime.search_path import matlab_stem
from prpy.matlab.runtime.session import ModuleFile, Session
from prpy.matlab.runtime.values import Struct, empty
from prpy.matlab.runtime.workspace import Workspace, python_name, store, variables

# Folds run in threads, which must share a module. Python 3.11 cannot parse in two at once, either.
_LOADING = threading.RLock()


def loader_for(session: Session) -> "Loader":
    return MatlabLoader(session) if session.suffix == ".m" else Loader(session)


def execute(code: CodeType, namespace: Workspace, workspace: Workspace) -> None:
    """Run code on another's variables. Its imports and functions stay in its own namespace."""
    before = variables(workspace)
    namespace.update({python_name(name): value for name, value in before.items()})
    try:
        exec(code, namespace)
    finally:
        cleared = {name: None for name in before if namespace.get(python_name(name)) is None}
        changed = variables(namespace)
        store(workspace, cleared | {name: changed[name] for name in changed.keys() - before.keys()})
        workspace.update({python_name(name): changed[name] for name in changed.keys() & before})


class Loader:
    """Loads the files that ``prpy convert`` wrote."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._modules: dict[Path, ModuleType] = {}

    def follow_path(self) -> None:
        """Called when the search path has changed."""

    def is_script(self, file: Path) -> bool:
        return not re.search(rf"^def {python_name(file.stem)}\(", file.read_text("utf-8"), re.M)

    def function(self, file: Path) -> Function:
        if self.is_script(file):
            name = matlab_stem(file.stem)
            raise UnsupportedError(f"{name} is a script, not a function. Write run('{name}').")
        if str(file.parent) == sys.path[0]:  # share its persistent variables with plain imports
            return getattr(importlib.import_module(file.stem), python_name(file.stem))
        return getattr(self.module(file), python_name(file.stem))

    def module(self, file: Path) -> ModuleType:
        with _LOADING:
            if file not in self._modules:
                module = ModuleType(file.stem)
                exec(self.prepared(file, vars(module), {}), vars(module))
                self._modules[file] = module
        return self._modules[file]

    def run_script(self, file: Path, workspace: Workspace) -> None:
        namespace = {"__name__": file.stem}
        try:
            execute(self.prepared(file, namespace, workspace), namespace, workspace)
        except SystemExit as stop:  # a script's return, or else exit
            if stop.code is not None:
                raise

    def forget(self, names: list[str] | None, running: Workspace) -> None:
        """Empty the persistent variables of these files, or of all."""
        modules = [*self._modules.values()]
        if self.session.suffix == ".py":
            modules += filter(None, sys.modules.values())
        for namespace in (getattr(one, "__dict__", {}) for one in modules):
            if namespace.get("ml") is matlab and namespace is not running:
                is_chosen = names is None or matlab_stem(namespace["__name__"]) in names
                for name, value in namespace.items():
                    if is_chosen and name.endswith("_persistent") and isinstance(value, Struct):
                        vars(value).update({field: empty() for field in vars(value)})

    def prepared(self, file: Path, namespace: Workspace, workspace: Workspace) -> CodeType:
        """The code of a file. The namespace gets what that needs."""

        def sibling(name: str) -> Path | None:
            is_there = f"{name}.py" in self.session.finder.files_in(file.parent)
            return file.with_name(f"{name}.py") if is_there else None

        namespace["__file__"] = str(file)
        if str(file.parent) != sys.path[0]:
            namespace["__builtins__"] = self.importing(sibling)
        return compile(file.read_bytes(), file, "exec")

    def importing(self, sibling: Callable[[str], Path | None]) -> dict[str, Any]:
        """Python's built-ins, with an ``import`` that knows the files beside a module."""

        def import_(name: str, *args: Any, **keywords: Any) -> ModuleType:
            file = sibling(name)
            return self.module(file) if file else builtins.__import__(name, *args, **keywords)

        return vars(builtins) | {"__import__": import_}


class MatlabLoader(Loader):
    """Converts .m files in memory. Their code has the names and line numbers of those files."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.program = Program()
        self._started: dict[Unit, None] = {}

    def unit(self, file: Path) -> Unit:
        units = self.program.units
        return units[file] if file in units else self.program.add(file, self.session.folders)

    def follow_path(self) -> None:
        new = [one for one in self.session.folders if one not in self.program.searched]
        if new:
            self.program = Program()
            self.program.searched = dict.fromkeys(self.session.folders)
        names = {one[:-2] for folder in new for one in self.session.finder.files_in(folder)}
        for unit in self._started:
            for name in sorted(unit.source.called & names):
                self._check_meaning(unit, name)

    def _check_meaning(self, unit: Unit, name: str) -> None:
        """Code that is running calls prpy's routines and the files beside it directly."""
        was = unit.files.get(name)
        now = self.session.locate(name, str(unit.source.file))
        is_direct = unit.imports(name) if was else library.find(name)
        if now and is_direct and (was is None or was.read_bytes() != now.read_bytes()):
            raise UnsupportedError(
                f"this changes the meaning of {name} in {unit.source.file.name} to {now}. "
                "Write the folder as literal text, or give it with --path."
            )

    def is_script(self, file: Path) -> bool:
        return self.program.source(file).is_script

    def function(self, file: Path) -> Function:
        source = self.program.source(file)
        if fault := source.fault:

            def faulty(*args: Any, nargout: int = 1) -> NoReturn:
                raise SourceError(fault.message, fault.file, fault.line)

            return faulty
        if source.is_script:
            return super().function(file)
        return getattr(self.module(file), python_name(self.program.module(file)))

    def prepared(self, file: Path, namespace: Workspace, workspace: Workspace) -> CodeType:
        unit = self.unit(file)
        if workspace and unit.source.is_script:
            used = unit.source.mentioned | unit.source.variables
            local = used.intersection(variables(workspace)) - unit.source.globals
            if clashes := sorted(local & unit.shared_globals()):
                raise UnsupportedError(
                    f"{clashes[0]} is global for one caller of {file.name}, and not for this one."
                )
            unseen = used.intersection(variables(workspace)) - unit.shared_variables()
            if unseen or not unit.is_run_by_others():  # its name was computed, or a load came first
                unit.inherited = unseen.union(unit.inherited or ())
        translation, program = unit.translation(), unit.program
        if fault := unit.source.fault:
            raise SourceError(fault.message, fault.file, fault.line)
        self._started[unit] = None
        own = ModuleFile(program.python_file(file))
        own.session, own.source, own.called = self.session, file, translation.functions
        siblings = {
            program.module(unit.files[name]): unit.files[name]
            for name in filter(unit.imports, unit.files)
        }
        namespace.update(__file__=own, __builtins__=self.importing(siblings.get))
        return unit.code[unit.inherited]
