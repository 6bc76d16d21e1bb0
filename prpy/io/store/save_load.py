"""Keeping datasets, clusterings and mappings in files that every later release opens."""

import io
import os
import warnings
from typing import Any

from prpy.core.errors import PrpyError, UsageError, described, on_behalf_of
from prpy.core.file_errors import cannot_read
from prpy.core.version import __version__
from prpy.io.atomic import atomic_write
from prpy.io.record import DamageError, UnknownNameError
from prpy.io.store.archive import Archive, as_json, write_archive
from prpy.io.store.serialization import Deserializer, Serializer, too_deep
from prpy.io.store.user_types import Definitions, UserTypes

FORMAT = "prpy"
VERSION = 1


def _file_name(path: Any, call: str) -> str:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise UsageError(f"path must name a file, as in {call}, but got {described(path)}.")
    return os.fsdecode(path)


def save(path: str | os.PathLike[str], x: Any, *, own: Definitions = ()) -> None:
    """Store a dataset, a clustering or a mapping, or a list or dict of those, for ``load``.

    The file is a zip with a JSON description and the arrays, bit for bit. Every later release
    of prpy opens it. It takes the place of an old file only once it is whole, so a crash or a
    full disk loses nothing. Lists and records may be nested 100 deep.

    Parameters
    ----------
    path : str or Path
        Used as it is; '.prpy' is the usual ending.
    x
        Arrays, numbers, strings, curves and confusion matrices may be in it too.
    own : list or dict, optional
        Your own classes, routines and functions that occur in ``x``. The file holds
        their names and the fields of instances, but no code. A dict chooses the names.

    See Also
    --------
    load, savemat

    Examples
    --------
    >>> import os, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = os.path.join(folder.name, "study.prpy")
    >>> a = gendatclust(100)
    >>> save(path, {"data": a, "classifier": a * (pcam(2) * qdc)})
    >>> load(path)["classifier"].shape
    (2, 10)
    >>> folder.cleanup()
    """
    with on_behalf_of("save"):
        name = _file_name(path, "save('model.prpy', w)")
        description, arrays = _serialized(x, own)
        with atomic_write(name) as file:
            write_archive(file, description, arrays)


def _serialized(x: Any, own: Definitions) -> tuple[bytes, list[Any]]:
    serializer = Serializer(UserTypes(own))
    head = {"format": FORMAT, "version": VERSION, "written_by": __version__}
    return as_json(head | {"value": serializer.serialize(x)}), serializer.arrays


def to_bytes(x: Any) -> bytes:
    """What ``save`` would write, to be kept inside a file of another kind."""
    write_archive(file := io.BytesIO(), *_serialized(x, ()))
    return file.getvalue()


def from_bytes(data: bytes, name: str) -> Any:
    """The value that ``to_bytes`` was given. Errors call it by this name."""
    return _read(io.BufferedReader(io.BytesIO(data)), name, UserTypes(()))


def load(path: str | os.PathLike[str], *, own: Definitions = ()) -> Any:
    """Read what ``save`` stored, in this release of prpy or an earlier one.

    No code in the file is run, and nothing that it names is imported. Every part is held to
    its checksum. A file that is cut off, damaged, of another kind, from a newer release or
    larger than the computer's memory is refused with the reason. An estimator that the installed
    scikit-learn cannot rebuild gives a warning, and only the mappings that hold it refuse to work.

    Parameters
    ----------
    path : str or Path
    own : list or dict, optional
        Your own classes, routines and functions, as they were passed to ``save``.

    See Also
    --------
    save, loadmat

    Examples
    --------
    >>> import os, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = os.path.join(folder.name, "fruit.prpy")
    >>> save(path, prdataset([[0, 1], [2, 3]], ["fig", "pear"], name="Fruit"))
    >>> load(path)
    Fruit: 2 x 2 dataset with 2 classes {'fig': 1, 'pear': 1}
    >>> folder.cleanup()
    """
    with on_behalf_of("load"):
        name, definitions = _file_name(path, "load('model.prpy')"), UserTypes(own)
        try:
            with open(os.path.expanduser(name), "rb") as file:
                return _read(file, name, definitions)
        except OSError as error:
            raise ReadError(cannot_read(name, error)) from error


class ReadError(PrpyError, OSError):
    """A file that could not be opened or read."""


def _read(file: io.BufferedReader, name: str, own: UserTypes) -> Any:
    release = "an unknown release"
    try:
        archive = Archive(file, name)
        head = archive.description()
        if head["format"] != FORMAT or type(head["version"]) is not int or head["version"] < 1:
            raise DamageError("it does not state its format")
        release = f"prpy {head.get('written_by')!s:.20}"
        if head["version"] > VERSION:
            raise UnknownNameError(f"format version {head['version']}")
        deserializer = Deserializer(archive, own)
        value = deserializer.deserialize(head["value"])
    except UnknownNameError as unknown:
        raise PrpyError(
            f"{name} was written by {release} and has {unknown}, which prpy {__version__} does "
            "not know. Upgrade prpy, or if the file was edited, use the original."
        ) from None
    except RecursionError:  # in the JSON parser
        raise too_deep() from None
    except (PrpyError, OSError, MemoryError, ImportError, Warning):
        raise
    except Exception as error:  # with right checksums, only a description that was edited
        cause = error if isinstance(error, DamageError) else f"its description is wrong: {error!r}"
        raise PrpyError(
            f"{name} is damaged: {cause}. Copy or download it again, or use a backup."
        ) from error
    for estimator in deserializer.unusable:
        warnings.warn(f"load: {estimator} The rest of {name} is loaded.", stacklevel=3)
    return value
