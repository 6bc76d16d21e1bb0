"""Running a script, and calling a function, from their .m files."""

import contextlib
import dataclasses
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.core.random import drawing_from, random_source
from prpy.core.settings import settings
from prpy.matlab.builtins.graphics.figures import own_figures
from prpy.matlab.builtins.run_state import close_files
from prpy.matlab.program import faults
from prpy.matlab.program.loader import MatlabLoader
from prpy.matlab.program.resolution import Program
from prpy.matlab.prtools.user_routines import as_argument, as_mapping
from prpy.matlab.runtime.calls import call
from prpy.matlab.runtime.search_path import as_path
from prpy.matlab.runtime.session import Session
from prpy.matlab.runtime.values import as_value, copy, empty
from prpy.matlab.runtime.workspace import python_name, variables
from prpy.matlab.translator import syntax

FileName: TypeAlias = str | os.PathLike[str]
_FRAMES = 4000  # for the 500 nested calls that MATLAB allows
_changing_python = threading.Lock()


def run(
    script: FileName,
    path: FileName | Iterable[FileName] = (),
    *,
    figures: FileName | None = None,
) -> dict[str, Any]:
    """Run a MATLAB script in its own folder, and return its final variables.

    Parameters
    ----------
    script
        A .m file. It is trusted as a Python script is. A function is called without arguments.
    path
        The folders with the other .m files and the data that it needs.
    figures
        A folder to save the figures in. They also stay open in pyplot, after those that were open.

    Returns
    -------
    dict
        The variables by name. A 1 x 1 number is a scalar, a matrix is an array in MATLAB's shape,
        and datasets and mappings are prpy's. Indices in them count from 1.
    """
    file, start = code_file(script), Path.cwd()
    folder = None if figures is None else _figure_folder(given_path(figures))
    namespace: dict[str, Any] = {"__name__": file.stem}
    code = None
    with own_figures(file, folder), _own_settings(), running(start):
        loader = _checked_loader(file, path, start)
        os.chdir(file.parent)
        try:
            if loader.is_script(file):
                exec(code := loader.prepared(file, namespace, {}), namespace)
                _add_idle_loop_variables(loader.unit(file).source.tree, namespace)
            else:
                call(loader.function(file), nargout=0)
        except SystemExit as stop:  # exit, quit, or return from the script
            if stop.code:
                raise PrpyError(f"{file.name} exits with status {stop.code}.") from None
        finally:
            close_files(loader.session)
    state = loader.session
    shared = sorted(state.declared.get(code, set()) & state.globals.keys()) if code else []
    return variables(namespace) | {name: as_value(state.globals[name]) for name in shared}


def _add_idle_loop_variables(script: syntax.File, namespace: dict[str, Any]) -> None:
    """A ``for`` without rounds leaves []. The translation says so only if code reads that."""
    for statement in script.script or []:
        if isinstance(statement, syntax.For):
            namespace.setdefault(python_name(statement.variable), empty())


def function(file: FileName, path: FileName | Iterable[FileName] = ()) -> Callable[..., Any]:
    """A MATLAB function as a Python callable, or as a mapping if it is one of PRTools' kind.

    Parameters
    ----------
    file
        The function's .m file.
    path
        The folders with the other .m files that it needs.

    Returns
    -------
    callable
        It takes a list or a vector for a row, a dict for a struct and None for ``[]``. With
        ``nargout=2`` or more it gives a tuple. Indices count from 1.
    """
    source, start = code_file(file), Path.cwd()
    with running(start):
        loader = _checked_loader(source, path, start)
        if loader.is_script(source):
            raise PrpyError(f"{source.name} is a script, not a function. Use prpy.matlab.run.")
        converted = loader.function(source)
        if (mapping := as_mapping(converted)) is not None:
            return mapping

    def entry(*args: Any, nargout: int = 1) -> Any:
        with running(Path.cwd()):
            result = call(converted, *(copy(as_argument(one)) for one in args), nargout=nargout)
        return tuple(map(_result, result)) if nargout > 1 else _result(result)

    entry.__name__ = entry.__qualname__ = source.stem
    entry.__doc__ = converted.__doc__
    return entry


def _result(value: Any) -> Any:
    return copy(as_value(value))  # it may be a persistent variable


@contextlib.contextmanager
def _own_settings() -> Iterator[None]:
    """What a script does with ``prtime``, ``rng`` and their kin ends with it."""
    before = {one.name: getattr(settings, one.name) for one in dataclasses.fields(settings)}
    try:
        with drawing_from(int(random_source(None).integers(2**63))):
            yield
    finally:
        for name, value in before.items():
            setattr(settings, name, value)


def _figure_folder(folder: Path) -> Path:
    """It is made first, so that a long run does not end without its figures."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise PrpyError(f"cannot save figures in {folder}: {error.strerror}.") from None
    return folder


def given_path(name: FileName) -> Path:
    """A name that comes from Python or the command line, where a backslash may be part of it."""
    if not isinstance(name, str | os.PathLike):
        raise PrpyError(f"the name of a file or a folder is needed, not {described(name)}.")
    return Path(os.path.abspath(name)) if os.path.lexists(name) else as_path(name)


def code_file(name: FileName) -> Path:
    file = given_path(name)
    if not file.suffix and not os.path.isdir(file):
        file = file.with_suffix(".m")
    if not os.path.exists(file):
        raise PrpyError(f"there is no file {file}.")
    if os.path.isdir(file):
        raise PrpyError(f"{file} is a folder. Name a .m file in it.")
    if file.suffix.lower() != ".m" or not os.path.isfile(file):
        raise PrpyError(f"{file} is not a .m file. Save a live script as one first.")
    return file


def search_path(path: FileName | Iterable[FileName]) -> list[Path]:
    """The folders that a user gave."""
    names = [path] if isinstance(path, str | os.PathLike) else path
    if not isinstance(names, Iterable):
        raise PrpyError(f"path must be a list of folders, not {described(path)}.")
    folders = list(dict.fromkeys(map(given_path, names)))
    for folder in folders:
        if not os.path.isdir(folder):
            raise PrpyError(f"there is no folder {folder}, which was given for the search path.")
    return folders


def toolbox_remarks(program: Program, start: Path) -> list[str]:
    return [
        f"{faults.shown(folder, start)} is {toolbox} itself, so prpy's routines take its place."
        for folder in program.searched
        if (toolbox := program.finder.toolbox(folder))
    ]


def _checked_loader(file: Path, path: FileName | Iterable[FileName], start: Path) -> MatlabLoader:
    """A loader in a new session, after listing all that the file needs and prpy lacks."""
    loader = Session(file.parent, search_path(path)).loader
    assert isinstance(loader, MatlabLoader)
    found = faults.obstacles(loader.unit(file))
    if found and found[0].is_certain:
        raise faults.refusal(found, start)
    for remark in toolbox_remarks(loader.program, start):
        print(f"prpy: {remark}", file=sys.stderr)
    if found:
        lines = ["prpy: a run stops at these, if it comes there:", *faults.listing(found, start)]
        print(*lines, sep="\n  ", file=sys.stderr)
    return loader


@contextlib.contextmanager
def running(start: Path) -> Iterator[None]:
    """Around converted code that Python calls from the folder ``start``."""
    try:
        with _python_settings(), np.errstate(all="ignore"):
            yield
    except BrokenPipeError:
        raise
    except Exception as error:
        if (fault := faults.located(error, start)) is None:
            raise
        raise fault from error
    finally:
        os.chdir(start)


@contextlib.contextmanager
def _python_settings() -> Iterator[None]:
    """These hold for all threads, so only one call at a time changes and restores them."""
    with contextlib.ExitStack() as restoring:
        if _changing_python.acquire(blocking=False):
            restoring.callback(_changing_python.release)
            restoring.callback(sys.setrecursionlimit, limit := sys.getrecursionlimit())
            sys.setrecursionlimit(max(limit, _FRAMES))
            restoring.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", "Mean of empty slice")  # it is NaN, as in MATLAB
        yield
