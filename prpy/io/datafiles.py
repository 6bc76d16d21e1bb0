"""Opening a folder as a Datafile, and the names of its files."""

import os
import warnings
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from prpy.core.arrays import is_skipped
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError, UsageError, described, on_behalf_of
from prpy.images.datafile import Datafile
from prpy.images.files import Reader, files_in, read_image
from prpy.images.lazy_loading import ImageSource
from prpy.io.matlab.datafiles.definitions import TYPES, Definition
from prpy.io.matlab.datafiles.folders import (
    find_definition,
    from_mat_files,
    from_read_command,
    is_mat_file,
)
from prpy.io.matlab.datafiles.paths import MissingFileError, located
from prpy.io.matlab.datafiles.readers import READ_COMMANDS, read_dataset
from prpy.io.matlab.values import LAYOUT_ERRORS


def prdatafile(folder: Any, type: Any = None, readcmd: Reader | str | None = None) -> Datafile:
    """A lazily loaded dataset of the images in a folder, or any datafile of PRTools.

    The result is used as a dataset, but its images may differ in size. Image routines and
    arithmetic with a number queue up on it; ``prdataset`` reads the files and runs the queue,
    in batches and in parallel. So does any routine that needs the numbers.

    PRTools leaves a definition in the folder, in a MAT file of the folder's name. That gives the
    type, the objects with their order and labels, and the queue. No code from it runs.

    Without one, images come in the order of their paths, which ``getident(a, 'file')`` gives,
    and their folders are their classes. Images outside a class's folder are unlabelled. Hidden
    files, and files that are no images by their extension, are left out. Pixels of 8 bits are
    divided by 256, and those of 16 by 65536. Channels become bands; z-planes, time points and
    frames are an error.

    Parameters
    ----------
    folder : str or Path
    type : {'raw', 'cell', 'half-baked', 'pre-cooked', 'mature'}, optional
        'raw' has a file to each object. 'cell' has MAT files with a cell array of objects,
        labelled by the file's name. 'half-baked' has MAT files with a dataset, and 'pre-cooked'
        files that ``readcmd`` reads as a dataset. 'mature' is what PRTools' ``savedatafile``
        writes. By default it is 'raw' if there are images, and else as the MAT files suggest.
        ``readcmd`` may take its place.
    readcmd : function, or 'imread' or 'load', optional
        From a path to an image or a vector; for 'pre-cooked' to a dataset, as ``prarff``. With
        it, files of any extension count. It replaces the command in a definition.

    See Also
    --------
    prdataset, im_resize, im2obj, loadmat

    Examples
    --------
    >>> import pathlib, tempfile, PIL.Image
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for name, size in ("tall", (5, 9)), ("wide", (12, 4)):
    ...         pathlib.Path(folder, name).mkdir()
    ...         PIL.Image.new("L", size, 128).save(f"{folder}/{name}/1.png")
    ...     a = prdataset(prdatafile(folder) * im_box(0, 1) * im_resize([16, 16]))
    >>> a.shape, a.labels.tolist()
    ((2, 256), ['tall', 'wide'])
    """
    with on_behalf_of("prdatafile"):
        kind, readcmd = _arguments(type, readcmd)
        if not isinstance(folder, str | os.PathLike) or folder == "":
            raise UsageError(f"folder must be the path of a folder, but got {described(folder)}.")
        root = Path(os.path.abspath(Path(folder).expanduser()))
        if root.suffix.lower() == ".mat" and root.is_file():
            raise UsageError(f"{root} is a file. Give its folder, or read it with loadmat.")
        try:
            a = _open(root, kind, readcmd)
        except OSError as error:
            raise PrpyError(
                f"cannot list {error.filename}: {error.strerror}. Give the folder that holds a "
                "folder for each class."
            ) from None
    return a  # type: ignore[return-value]


def _arguments(kind: Any, readcmd: Any) -> tuple[str | None, Any]:
    is_command = callable(kind) or (isinstance(kind, str) and kind in READ_COMMANDS["raw"])
    if is_command and readcmd is None:
        return None, kind
    if not is_skipped(kind) and not (isinstance(kind, str) and kind in TYPES):
        raise UsageError(
            f"type must be one of {', '.join(map(repr, TYPES))}, but got {described(kind)}. "
            "For another kind of file pass a function that reads it, without quotes."
        )
    return None if is_skipped(kind) else kind, None if is_skipped(readcmd) else readcmd


def _reader(kind: str, readcmd: Any) -> Reader | None:
    """The function that the user chose for the files of this type of datafile."""
    if readcmd is None or (kind != "raw" and isinstance(readcmd, str) and readcmd == "imread"):
        return None  # PRTools' default, whatever the type
    if kind not in READ_COMMANDS:
        raise UsageError(f"a {kind} datafile reads its own files. Leave out readcmd.")
    reader = READ_COMMANDS[kind].get(readcmd) if isinstance(readcmd, str) else readcmd
    if not callable(reader):
        raise UsageError(f"readcmd must be a function of a path, but got {described(readcmd)}.")
    return reader


def _open(root: Path, kind: str | None, readcmd: Any) -> Dataset:
    try:
        found = find_definition(root)
    except PrpyError as error:
        if kind not in (None, "raw") or not files_in(root, images_only=True):
            raise
        _warn(f"{error.args[0]} The folder is read without this definition.")
        found = None
    a = found or _from_files(root, kind, readcmd)
    if isinstance(a, Dataset):
        return a
    path, definition = a
    try:
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            return _from_definition(path, definition, readcmd)
    except UsageError:
        raise
    except MissingFileError as error:
        reason = f"{error.args[0]}. Restore it, or move the definition out of the folder."
    except PrpyError as error:
        reason = error.args[0]
        if "with prdatafile" in reason and "readcmd" not in reason and "definition" not in reason:
            reason += " For that, move the definition out of the folder."
    except LAYOUT_ERRORS as error:
        reason = f"its fields are not as PRTools lays them out ({error}). Copy it again."
    raise PrpyError(f"{path} defines this datafile, but {reason}")


def _warn(message: str) -> None:
    warnings.warn(f"prdatafile: {message}", stacklevel=4)


def _from_definition(path: Path, definition: Definition, readcmd: Any) -> Dataset:
    root, reader = path.parent, _reader(definition.type, readcmd)
    if definition.type != "raw":
        return definition.opened(root, reader)
    # PRTools writes a definition when it first opens a folder, and never brings it up to date.
    reader = reader or definition.readcmd()
    present = [name for name in _names_in(root, reader) if name != path.name]
    try:
        added = sorted({*present} - {*located(root, definition.files)})
        change = f"it lacks {added[0]}" if added else ""
    except MissingFileError as error:
        added, change = [], error.args[0]
    if change and present and definition.only_lists_files():
        _warn(f"{path} is out of date: {change}. The folder is read as it is now.")
        return _raw_datafile(root, present, reader)
    if added:
        _warn(
            f"{path} gives the objects and their labels, and {change}. To read all files that "
            "are there now, move that definition out of the folder."
        )
    return definition.opened(root, reader)


def _names_in(root: Path, reader: Reader | None) -> list[str]:
    return ["/".join(path) for path in files_in(root, images_only=reader is read_image)]


def _from_files(root: Path, kind: str | None, readcmd: Any) -> Dataset | tuple[Path, Definition]:
    reader = _reader(kind or "raw", readcmd)
    if kind in (None, "raw") and (names := _names_in(root, reader or read_image)):
        return _raw_datafile(root, names, reader or read_image)
    names = [name for name in _names_in(root, None) if "/" not in name]
    mat_files = [name for name in names if is_mat_file(root / name)]
    if kind == "pre-cooked" and (names := names if reader else mat_files):
        return from_read_command(root, names, reader or read_dataset)
    if kind == "mature" or (mat_files and kind != "raw"):
        return from_mat_files(root, mat_files, kind)
    if kind == "pre-cooked" and _names_in(root, None):
        raise UsageError("give a function that reads the files, as in readcmd=prarff.")
    if kind not in (None, "raw"):
        raise PrpyError(f"there are no files of a {kind} datafile in {root}. Check its name.")
    raise PrpyError(
        f"there are no images in {root}. Put them in a folder for each class; for another kind "
        "of file, pass a function that reads it."
    )


def _raw_datafile(root: Path, names: list[str], reader: Reader) -> Datafile:
    labels = [name.partition("/")[0] if "/" in name else "" for name in names]
    objects = Dataset(np.empty((len(names), 0)), labels, name=root.name).with_ident(names, "file")
    prefix = os.path.join(root, "")
    files = np.array([prefix + name for name in names], object)
    return Datafile.holding(objects, ImageSource(files, reader))


class FileNames(NamedTuple):
    """For each object its file and the folder of that, below the root of the datafile."""

    names: np.ndarray
    dirs: np.ndarray
    root: str


def _root_of(a: Datafile, paths: list[str]) -> str:
    """What precedes the paths in the identifier 'file'; or else the folder that all share."""
    depths = [len(Path(str(name)).parts) for name in a.idents.get("file", [""] * len(a))]
    above = {path: max(depth, 1) for path, depth in zip(paths, depths, strict=True)}
    roots = {Path(*Path(path).parts[:-depth]) for path, depth in above.items()}
    try:
        return os.path.commonpath(list(roots))
    except ValueError:  # no objects, or several drives
        return ""


@checked
def filenames(a: Any, full: Literal["full"] | None = None) -> Any:
    """The name of the file that each object of a datafile is in.

    Parameters
    ----------
    a : Datafile
    full : 'full', optional
        Gives whole paths.

    Returns
    -------
    names : array of str
    dirs, root : array of str, and str
        With ``full_output``: each file's folder below the root, or '', and that root.

    See Also
    --------
    prdatafile, getident

    Examples
    --------
    >>> import pathlib, tempfile, PIL.Image
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     pathlib.Path(folder, "tall").mkdir()
    ...     PIL.Image.new("L", (5, 9)).save(f"{folder}/tall/1.png")
    ...     names, dirs, _ = filenames(prdatafile(folder), full_output=True)
    >>> names.tolist(), dirs.tolist()
    (['1.png'], ['tall'])
    """
    if not isinstance(a, Datafile) or a.source.reader is None:
        raise UsageError(
            f"a datafile that is not yet read is needed, but got {described(a)}. After reading, "
            "getident(a, 'file') has the paths."
        )
    paths = list(map(os.path.normpath, a.source.items))
    root = _root_of(a, paths)
    names = paths if full else list(map(os.path.basename, paths))
    dirs = [os.path.dirname(path).removeprefix(root).lstrip(os.sep) for path in paths]
    return FileNames(np.array(names, str), np.array(dirs, str), root)
