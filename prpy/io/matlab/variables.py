"""The variables of a MAT file of any version, as plain Python values."""

import fnmatch
import warnings
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, cast

from zlib_ng import zlib_ng

from prpy.core.errors import PrpyError
from prpy.core.file_errors import DEPRECATIONS, cannot_read, deprecations_ignored
from prpy.io.matlab.level5 import read_variables
from prpy.io.matlab.limits import MAX_FILE_SIZE, too_large
from prpy.io.matlab.objects import needs
from prpy.io.matlab.values import LAYOUT_ERRORS, from_scipy
from prpy.io.record import DamageError

_ZlibError = cast(type[Exception], zlib_ng.error)  # which its stub takes for an instance
_IN_OCTAVE = "load it there, and save it with save('-v7', 'name.mat')."


def _read_hdf5(
    path: Path, wanted: Callable[[str], bool], convert: Callable[..., Any]
) -> Iterator[tuple[str, Any]]:
    if not find_spec("h5py"):
        raise PrpyError(f"{path} is a MAT file of version 7.3, which {needs('h5py')}")
    from prpy.io.matlab import hdf5

    return hdf5.read_variables(path, wanted, convert)


def _read_any_version(
    file: BinaryIO, path: Path, wanted: Callable[[str], bool], convert: Callable[..., Any]
) -> Iterator[tuple[str, Any]]:
    import scipy.io

    header = file.read(128)
    file.seek(0)
    if header.startswith(b"\x89HDF"):
        raise PrpyError(
            f"{path} is an HDF5 file, but no MAT file. Read it with h5py. If Octave wrote it, "
            + _IN_OCTAVE
        )
    if header.startswith((b"# Created by Octave", b"Octave-1-")):
        raise PrpyError(f"{path} is in Octave's own format. Octave is free: {_IN_OCTAVE}")
    if header[124:] in (b"\0\2IM", b"\2\0MI") and 0 not in header[:4]:
        yield from _read_hdf5(path, wanted, convert)
    elif header[124:] in (b"\0\1IM", b"\1\0MI") and 0 not in header[:4]:
        yield from read_variables(file, wanted, convert)
    elif not any(header) or b"MATLAB".startswith(header[:6]):
        raise DamageError("its header is incomplete")
    elif 0 in header[:4]:  # version 4 has no header, and plain matrices only
        with warnings.catch_warnings(action="error"), deprecations_ignored():
            found = scipy.io.loadmat(BytesIO(file.read()), chars_as_strings=False)
        for name, value in found.items():
            if wanted(name):
                yield name, convert(value * 1.0 if value.dtype.kind in "iu" else value)
    else:
        raise PrpyError(f"{path} is not a MAT file. For a table of text, use read_table.")


def read_wanted(
    path: Path, wanted: Callable[[str], bool], convert: Callable[..., Any] = from_scipy
) -> dict[str, Any]:
    """The wanted variables. ``convert`` is called as ``from_scipy`` is."""
    from scipy.io.matlab import MatReadError

    if not path.is_file():
        raise PrpyError(f"there is no file {path}. Check its name and folder.")
    if path.stat().st_size > MAX_FILE_SIZE:
        raise too_large(
            str(path), MAX_FILE_SIZE, "Read the parts that you need with h5py or SciPy."
        )
    try:
        with path.open("rb") as file:
            return dict(_read_any_version(file, path, wanted, convert))
    except (PrpyError, *DEPRECATIONS):
        raise
    except PermissionError as error:
        raise PrpyError(cannot_read(path, error)) from error
    except (
        DamageError,
        MatReadError,
        OSError,
        RuntimeError,
        Warning,
        _ZlibError,
        *LAYOUT_ERRORS,
    ) as error:
        raise PrpyError(
            f"{path} is cut off or corrupt: {error}. Try another copy of it."
        ) from error


def read_plain(path: Path, patterns: Sequence[str] = ()) -> dict[str, Any]:
    """The variables that match a pattern, or all, in the forms that ``from_scipy`` gives."""
    seen: list[str] = []

    def wanted(name: str) -> bool:
        seen.append(name)
        return not patterns or any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)

    plain = read_wanted(path, wanted)
    for pattern in patterns:
        if not any(fnmatch.fnmatchcase(name, pattern) for name in plain):
            raise PrpyError(f"{path} has no variable {pattern!r}. It has: {', '.join(seen)}.")
    return plain
