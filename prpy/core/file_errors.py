"""Telling why a file could not be used."""

import errno
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

IN_USE = "another program, such as Excel, seems to have it open. Close it there, and try again"
# These are about prpy's use of a library, and never about a user's data.
DEPRECATIONS = (
    DeprecationWarning,
    PendingDeprecationWarning,
    FutureWarning,
    np.exceptions.VisibleDeprecationWarning,
)


def is_in_use(error: OSError, path: str | os.PathLike[str], mode: int) -> bool:
    """Whether access was denied though the permissions allow it, as Windows does to open files."""
    return error.errno == errno.EACCES and os.path.isfile(path) and os.access(path, mode)


def cannot_read(path: str | os.PathLike[str], error: OSError) -> str:
    """The message for a file that could not be opened."""
    real = os.path.expanduser(path)
    if is_in_use(error, real, os.R_OK):
        cause = IN_USE
    elif os.path.isdir(real):  # Windows calls that a lack of permission
        cause = "it is a folder. Give the name of a file"
    elif isinstance(error, PermissionError):
        cause = "reading it is not allowed. Change its permissions"
    else:
        cause = f"{error.strerror or error}. Check the path"
    return f"cannot read {os.fspath(path)}: {cause}."


@contextmanager
def deprecations_ignored() -> Iterator[None]:
    """For a reader whose other warnings may be taken for signs of damage."""
    with warnings.catch_warnings():
        for category in DEPRECATIONS:
            warnings.simplefilter("ignore", category)
        yield
