"""Finding a set by its name in a folder of PRDatasets, and opening it."""

import difflib
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.arrays import is_skipped
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, described, listed, on_behalf_of
from prpy.core.file_errors import cannot_read
from prpy.core.joining import horzcat
from prpy.core.settings import settings
from prpy.data.classes import remclass
from prpy.data.labels import setlablist
from prpy.images.conversion import im2feat
from prpy.io.matlab.matfile import loadmat
from prpy.io.prdatasets.m_files import MFile, read_m_file
from prpy.io.prdatasets.text_files import LAYOUTS, read_text_file
from prpy.transform.imputation import misval

_VARIABLE = "PRPY_DATASETS"
_DATA_SUFFIXES = (".mat", ".dat", ".data")  # in the order of preference
_SET_OF_FILE = {"80x": "x80", "breastorg": "breast"}
_MFEAT = [f"mfeat_{part}" for part in ("fac", "fou", "kar", "mor", "pix", "zer")]

Files = dict[tuple[str, str], Path]  # by the name of their set, and their suffix


def _key(name: str) -> tuple[str, str]:
    """Releases differ in letter case, and in 'mfeat-zer' or 'mfeat_zer'."""
    name = name.strip().lower().replace("-", "_")
    stem, suffix = os.path.splitext(name)
    stem, suffix = (stem, suffix) if suffix in (*_DATA_SUFFIXES, ".m") else (name, "")
    return _SET_OF_FILE.get(stem, stem), suffix


def _chosen_folder(folder: Any) -> Path:
    if is_skipped(folder):
        beside = "prdatasets" if os.path.isdir("prdatasets") else None
        folder = settings.datasets_folder or os.environ.get(_VARIABLE) or beside
    if folder is None:
        raise PrpyError(
            "the folder with your copy of PRDatasets is not known, and prpy downloads nothing. "
            f"Name it once, by prdatasets(folder=path) or the environment variable {_VARIABLE}."
        )
    if not isinstance(folder, str | os.PathLike):
        raise UsageError(f"folder must be the path of a folder, but got {described(folder)}.")
    if not (root := Path(os.path.abspath(os.path.expanduser(folder)))).is_dir():
        raise PrpyError(f"there is no folder {root}. Give the one that holds the sets' files.")
    return root


def _name_and_folder(name: Any, folder: Any) -> tuple[str, Path]:
    if is_skipped(name):
        return "", _chosen_folder(folder)
    if not isinstance(name, str | os.PathLike):
        raise UsageError(f"name must be that of a set, but got {described(name)}.")
    path = os.path.expanduser(name)
    above, last = os.path.split(path)
    if above and not is_skipped(folder):
        path = os.path.join(_chosen_folder(folder), path)
    if (above or not isinstance(name, str)) and os.path.isdir(path):
        raise UsageError(f"{path} is a folder. To choose it, write prdatasets(folder={path!r}).")
    if above and not last:
        raise UsageError(f"{path} does not end in the name of a set. Add that.")
    return last, _chosen_folder(os.path.dirname(path) if above else folder)


def _files_in(root: Path) -> Files:
    """Those of the folder, and then those of its subfolder 'data'."""
    paths = sorted(root.iterdir())
    for below in [path for path in paths if path.name.lower() == "data" and path.is_dir()]:
        paths += sorted(below.iterdir())
    files: Files = {}
    for path in paths:
        if path.is_file() and not path.name.startswith("."):
            files.setdefault(_key(path.name), path)
    return files


def _names(files: Files) -> list[str]:
    names = {
        name
        for name, suffix in files
        if suffix == ".mat" or (suffix in _DATA_SUFFIXES and name in LAYOUTS)
    }
    return sorted(names | {"mfeat"} if names.issuperset(_MFEAT) else names)


def _data_file(files: Files, name: str, suffix: str) -> Path | None:
    suffixes = [suffix] if suffix in _DATA_SUFFIXES else _DATA_SUFFIXES
    return next((files[name, one] for one in suffixes if (name, one) in files), None)


def _absent(name: str, root: Path, files: Files, m_file: MFile) -> PrpyError:
    names, (key, _) = _names(files), _key(name)
    near = [one for one in names if one.startswith(key) and one != key]
    near += [one for one in difflib.get_close_matches(key, names, 6) if one not in near]
    others = f"The nearest are {listed(near)}" if near else f"It has {listed(names)}"
    if (key, ".m") in files:
        wanted = f" ({listed(m_file.files)})" if m_file.files else ""
        return PrpyError(
            f"{root} has {files[key, '.m'].name}, but not its data{wanted}, which PRTools "
            f"downloads on first use and prpy does not. Copy that file there. {others}."
        )
    return PrpyError(f"there is no set {name!r} in {root}. {others}.")


def _from_mat_file(path: Path) -> Dataset:
    """Its first dataset, or else its only matrix or image, whatever the variable is called."""
    values = list(loadmat(path).values())
    for value in values:
        if isinstance(value, Dataset):
            return value
    if len(values) == 1 and isinstance(x := values[0], np.ndarray) and x.dtype.kind in "biuf":
        return im2feat(x, x.shape[:2]) if x.ndim == 3 else Dataset(x)
    raise PrpyError(f"{path} holds no dataset. See what it has with loadmat.")


def _with_names(a: Dataset, m_file: MFile, path: Path, notes: list[str]) -> Dataset:
    names = m_file.fields
    a = a.replace(name=names.get("name", [a.name or path.stem])[0])
    try:
        a = a.with_featlab(names["featlab"]) if "featlab" in names else a
        return setlablist(a, names["lablist"]) if "lablist" in names else a
    except PrpyError as error:
        notes.append(
            f"the names in the M-file do not fit {path.name}, and are left out: {error.args[0]}"
        )
        return a


def _from_text_file(path: Path, m_file: MFile, val: Any, notes: list[str]) -> Dataset:
    name = _key(path.name)[0]
    if name not in LAYOUTS:
        raise PrpyError(f"the columns of {path} are not known. Read it with read_table.")
    layout = LAYOUTS[name]
    a = _with_names(read_text_file(path, name, m_file.lists.get("cl", [])), m_file, path, notes)
    if layout.dropped:
        a = a[:, np.delete(np.arange(a.shape[1]), layout.dropped)]
    val = next(one for one in (val, m_file.missing, layout.missing, np.nan) if one is not None)
    return remclass(_filled(a, val))


def _filled(a: Dataset, val: Any) -> Dataset:
    keeps_missing = val is None or (isinstance(val, float) and np.isnan(val))
    return a if keeps_missing or not np.isnan(a.data).any() else misval(a, val)


def _open(name: str, root: Path, files: Files, val: Any, notes: list[str]) -> Dataset:
    key, suffix = _key(name)
    if key == "mfeat" and not _data_file(files, key, suffix):
        parts = [_open(part, root, files, val, notes) for part in _MFEAT]
        return horzcat(parts).replace(name="MFEAT Combined Features")
    m_file = read_m_file(files[key, ".m"]) if (key, ".m") in files else MFile()
    loaded = [path for one in m_file.files if (path := _data_file(files, *_key(one)))]
    own = _data_file(files, key, suffix)
    path = own if suffix in _DATA_SUFFIXES or not loaded else loaded[0]
    if path is None:
        raise _absent(name, root, files, m_file)
    if m_file.files and path not in loaded:
        if suffix not in _DATA_SUFFIXES:
            notes.append(
                f"{key}.m loads {m_file.files[0]}, which is absent. This is {path.name} as stored."
            )
        m_file = MFile()
    if path.suffix.lower() != ".mat":
        return _from_text_file(path, m_file, val, notes)
    if m_file.unread:
        notes.append(
            f"{key}.m also has {described(m_file.unread[0])}, which is not run. Do that in Python."
        )
    return _filled(_with_names(_from_mat_file(path), m_file, path, notes), val)


def prdatasets(name: Any = None, folder: Any = None, *, val: Any = None) -> Any:
    """Open a set by name from your own copy of PRDatasets. Nothing is downloaded.

    ``prdatasets('sonar')`` stands for MATLAB's ``sonar``. The data is in a MAT file, or in one of
    PRDatasets' text files, in the folder or its subfolder ``data``. If the set's M-file is there,
    its text gives the file and the names of the set, the classes and the features. No code from it
    runs: if it goes on to change the dataset of a MAT file, a warning shows the statement.

    Parameters
    ----------
    name : str or Path, optional
        Letter case does not count, nor does '-' for '_'. An extension chooses among files of one
        name. A path before it gives the folder, from ``folder`` or else from the working folder.
        Without a name, the folder is remembered for later calls.
    folder : str or Path, optional
        By default the remembered one, that of the environment variable ``PRPY_DATASETS``, or
        ``prdatasets`` in the working folder.
    val : optional
        What becomes of missing values, as for ``misval``; NaN keeps them. By default a text
        file's are treated as its M-file does, and those of a MAT file stay.

    Returns
    -------
    Dataset, or a list of str
        The set; without a name, the names of the sets in the folder.

    See Also
    --------
    prload, read_table, prdatafile, iris

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     savemat(f"{folder}/Fruit.mat", {"a": prdataset([3, 5], ["fig", "pear"])})
    ...     prdatasets("fruit", folder)
    Fruit: 2 x 1 dataset with 2 classes {'fig': 1, 'pear': 1}
    """
    with on_behalf_of("prdatasets"):
        name, root = _name_and_folder(name, folder)
        notes: list[str] = []
        try:
            files = _files_in(root)
            a = _open(name, root, files, val, notes) if name else None
        except OSError as error:
            raise PrpyError(cannot_read(error.filename or root, error)) from None
    for note in notes:
        warnings.warn(f"prdatasets: {note}", stacklevel=2)
    if a is not None:
        return a
    if not is_skipped(folder):
        settings.datasets_folder = str(root)
    return _names(files)
