"""Finding a datafile's files by the names that another machine stored."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath

from prpy.core.errors import PrpyError


class MissingFileError(PrpyError):
    """A file that a datafile lists is not in its folder."""


def relative_name(stored: str, directory: str = "") -> str:
    """A stored name as a path below the datafile's folder, with forward slashes."""
    name = (f"{directory}/{stored}" if directory else stored).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts or ".." in parts:
        raise PrpyError(
            f"it lists the file {name!r}, which is not inside its folder. Open the folder with "
            "prdatafile, without this definition in it."
        )
    # Pre-cooked datafiles store full paths, of files that were in the folder itself.
    return parts[-1] if name.startswith("/") or name[1:3] == ":/" else "/".join(parts)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def located(root: Path, names: Sequence[str], suffix: str = "") -> list[str]:
    """The names as this folder spells them: Windows and macOS ignore case and Unicode form.

    Each part of a name must be in the listing of its folder, so that none leads outside.
    The suffix is tried first, since MATLAB's ``save`` adds it to most names, and Octave's to none.
    """

    @cache
    def listing(folder: str) -> tuple[set[str], dict[str, list[str]]]:
        try:
            entries = os.listdir(root / folder)
        except (FileNotFoundError, NotADirectoryError):
            entries = []
        spellings: dict[str, list[str]] = {}
        for entry in entries:
            spellings.setdefault(_folded(entry), []).append(entry)
        return set(entries), spellings

    def locate(name: str) -> str:
        found = ""
        for part in name.split("/"):
            entries, spellings = listing(found)
            matches = [part] if part in entries else spellings.get(_folded(part), [])
            if len(matches) != 1:
                raise MissingFileError(f"there is no file {root / name}")
            found = f"{found}/{matches[0]}" if found else matches[0]
        return found

    def with_suffix(name: str) -> str:
        try:
            return locate(name if name.lower().endswith(suffix) else name + suffix)
        except MissingFileError as error:
            try:
                return locate(name)
            except MissingFileError:
                raise error from None

    return list(map(with_suffix, names))


def folders_beside(folder: Path, rootpath: str) -> Iterator[Path]:
    """Where the stored folder may be now, at or below ``folder``; the likeliest comes first."""
    parts = PureWindowsPath(rootpath).parts
    if parts and _folded(parts[-1]) == _folded(folder.name):
        yield folder
    for start in range(len(parts)):
        try:
            yield folder / located(folder, ["/".join(parts[start:])])[0]
        except MissingFileError:
            continue
    yield folder
