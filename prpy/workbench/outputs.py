"""Checks on the files that a command is to write, before it starts its work."""

import os
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from prpy.core.errors import PrpyError
from prpy.io.store.archive import DESCRIPTION


def is_stored(path: Path) -> bool:
    """Whether this is a file of ``prpy.save``, such as a model."""
    try:
        with zipfile.ZipFile(path) as archive:
            return DESCRIPTION in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def check_outputs(
    paths: Iterable[Path], inputs: Mapping[Path, str], model: Path | None = None
) -> None:
    """Each can be written, and is none of the named ``inputs``. Only ``model`` may hold one."""
    seen = set()
    for path in paths:
        real = os.path.normcase(os.path.realpath(path))
        for source, role in inputs.items():
            if os.path.exists(real) and source.exists() and source.samefile(real):
                raise PrpyError(f"{path} is {role} itself. Choose another name for the output.")
        if real in seen:
            raise PrpyError(f"{path} is named for two outputs. Give each its own file.")
        if os.path.isdir(real) or not os.access(os.path.dirname(real), os.W_OK):
            raise PrpyError(
                f"cannot write {path}: it is a folder, or its folder is missing or read-only. "
                "Choose another place for that output."
            )
        if path != model and os.path.isfile(real) and is_stored(path):
            raise PrpyError(f"{path} holds a saved model. Choose another name for the output.")
        seen.add(real)
