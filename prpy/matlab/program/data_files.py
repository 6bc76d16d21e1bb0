"""The data files of a program: the variables in them, and which go with the converted code."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from prpy.core.errors import PrpyError
from prpy.matlab.builtins.matfiles import names_loaded
from prpy.matlab.runtime.search_path import as_path

_CODE = re.compile(r".*\.(m|m~|asv|p|mlx|mex\w*|dll|pyc?)", re.IGNORECASE)


def existing(name: str, folders: list[Path]) -> list[tuple[Path, Path]]:
    """What a name in a script may stand for, with the folder where it is. ``load`` adds .mat."""
    if not re.search(r"\w", name) or len(name) > 250:
        return []
    names = [name] if os.path.splitext(name)[1] else [f"{name}.mat", name]
    places = {as_path(one, folder): folder for one in names for folder in folders[::-1]}
    found = [(folder, file) for file, folder in places.items() if os.path.exists(file)]
    return sorted(found, key=lambda one: (one[1].suffix != ".mat", folders.index(one[0])))


def loaded_names(arguments: list[str], folders: list[Path]) -> list[str] | None:
    """The variables that ``load`` would define now, if that is plain."""
    if not arguments or any(one.startswith("-") for one in arguments):
        return None
    files = [file for _, file in existing(arguments[0], folders) if os.path.isfile(file)]
    if len(files) != 1:
        return None
    try:
        return names_loaded(files[0], arguments[1:])
    except (PrpyError, OSError):  # load will say what is wrong with the file
        return None


def files_below(top: Path) -> Iterator[Path]:
    """All files in and below a folder, but for the hidden ones."""
    for folder, below, names in os.walk(top):
        below[:] = sorted(one for one in below if one[0] != ".")
        yield from (Path(folder, name) for name in sorted(names) if name[0] != ".")


def is_data(file: Path) -> bool:
    return not _CODE.fullmatch(file.name) and os.path.isfile(file)
