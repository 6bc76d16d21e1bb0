"""The variables of a MAT file of any version, as plain Python values."""

import fnmatch
import warnings
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, cast

from zlib_ng import zlib_ng

from prpy.core.errors import PrpyError
from prpy.core.file_errors import DEPRECATIONS, cannot_read, deprecations_ignored
from prpy.io.matlab.elements import MAX_FILE_SIZE, read_variables, too_large
from prpy.io.matlab.values import from_scipy
from prpy.io.record import DamageError

# What reading raises when a file or an object is not laid out as it should be.
LAYOUT_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_ZlibError = cast(type[Exception], zlib_ng.error)  # which its stub takes for an instance
_SAVE_AGAIN = "Load it in MATLAB or Octave, and save it again with save('-v7', 'name.mat')."


def _read_any_version(
    file: BinaryIO, path: Path, wanted: Callable[[str], bool]
) -> Iterator[tuple[str, Any]]:
    import scipy.io

    header = file.read(128)
    file.seek(0)
    if header[124:] in (b"\0\2IM", b"\2\0MI") or header.startswith(b"\x89HDF"):
        raise PrpyError(f"{path} is in the format of MAT v7.3 (HDF5). {_SAVE_AGAIN}")
    if header.startswith((b"# Created by Octave", b"Octave-1-")):
        raise PrpyError(f"{path} is in Octave's own format. {_SAVE_AGAIN}")
    if header[124:] in (b"\0\1IM", b"\1\0MI") and 0 not in header[:4]:
        yield from read_variables(file, wanted)
    elif not any(header) or b"MATLAB".startswith(header[:6]):
        raise DamageError("its header is incomplete")
    elif 0 in header[:4]:  # version 4 has no header, and plain matrices only
        with warnings.catch_warnings(action="error"), deprecations_ignored():
            found = scipy.io.loadmat(BytesIO(file.read()), chars_as_strings=False)
        for name, value in found.items():
            if wanted(name):
                yield name, value * 1.0 if value.dtype.kind in "iu" else value
    else:
        raise PrpyError(f"{path} is not a MAT file. For a table of text, use read_table.")


def read_plain(path: Path, patterns: Sequence[str] = ()) -> dict[str, Any]:
    """The variables that match a pattern, or all, in the forms that ``from_scipy`` gives."""
    from scipy.io.matlab import MatReadError

    if not path.is_file():
        raise PrpyError(f"there is no file {path}. Check its name and folder.")
    if path.stat().st_size > MAX_FILE_SIZE:
        raise too_large(str(path), MAX_FILE_SIZE)
    seen: list[str] = []

    def wanted(name: str) -> bool:
        seen.append(name)
        return not patterns or any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)

    try:
        with path.open("rb") as file:
            variables = _read_any_version(file, path, wanted)
            plain = {name: from_scipy(value) for name, value in variables}
    except (PrpyError, *DEPRECATIONS):
        raise
    except PermissionError as error:
        raise PrpyError(cannot_read(path, error)) from error
    except (DamageError, MatReadError, OSError, Warning, _ZlibError, *LAYOUT_ERRORS) as error:
        raise PrpyError(
            f"{path} is cut off or corrupt: {error}. Copy it or save it again."
        ) from error
    for pattern in patterns:
        if not any(fnmatch.fnmatchcase(name, pattern) for name in plain):
            raise PrpyError(f"{path} has no variable {pattern!r}. It has: {', '.join(seen)}.")
    return plain
