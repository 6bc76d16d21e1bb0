"""``load`` and ``save``."""

import fnmatch
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from prpy.io.atomic import atomic_write
from prpy.io.matlab.level5 import copy_variables
from prpy.io.matlab.limits import LimitError
from prpy.io.matlab.values import Fields
from prpy.io.matlab.variables import read_wanted
from prpy.io.matlab.writing import write_variables
from prpy.matlab.builtins.errors import warn
from prpy.matlab.builtins.files.delimited import numeric_table
from prpy.matlab.builtins.files.mat_values import Loader, Saver
from prpy.matlab.builtins.files.paths import file_to_read, local_path
from prpy.matlab.builtins.text.formatting import formatted
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.global_variables import store_with_globals, with_globals
from prpy.matlab.runtime.values import Struct, Value, as_numbers, as_text, class_of, shape_of
from prpy.matlab.runtime.workspace import Workspace

_LOAD_OPTIONS = {"-mat", "-ascii", "-regexp"}
# All versions are written as version 7, which every MATLAB since 2004 reads.
_SAVE_OPTIONS = {"-append", "-struct", "-double", "-tabs", "-v6", "-v7", "-v7.3", "-nocompression"}
_OWN_HEADER_END = bytes(8) + (b"\0\1IM" if sys.byteorder == "little" else b"\1\0MI")


def _split(arguments: Sequence[Value], known: set[str]) -> tuple[list[str], set[str]]:
    """The names, and the options."""
    words = [as_text(argument, "each argument") for argument in arguments]
    options = {word.lower() for word in words if word.startswith("-")}
    if unknown := options - known:
        raise UnsupportedError(f"the option {min(unknown)} is not supported.")
    return [word for word in words if not word.startswith("-")], options


def _matcher(patterns: Sequence[str], options: set[str]) -> Callable[[str], bool]:
    expressions = (
        patterns if "-regexp" in options else [f"^{fnmatch.translate(p)}" for p in patterns]
    )
    return lambda name: not patterns or any(re.search(one, name) for one in expressions)


def _is_text(file: Path, options: set[str]) -> bool:
    if options & {"-ascii", "-mat"}:
        return "-ascii" in options
    with file.open("rb") as stream:
        is_mat = stream.read(6) == b"MATLAB"
    return not is_mat and file.suffix.lower() != ".mat"


def _name_for(file: Path) -> str:
    """The variable that a text file becomes."""
    name = re.sub(r"\W", "_", file.stem, flags=re.ASCII)
    return name if name[:1].isalpha() else f"X{name}"


def names_loaded(file: Path, arguments: list[str]) -> list[str]:
    """The variables that ``load`` would set, given these arguments besides the file's name."""
    patterns, options = _split(arguments, _LOAD_OPTIONS)
    if _is_text(file, options):
        return [_name_for(file)]
    names: list[str] = []
    read_wanted(file, lambda name: bool(names.append(name)))  # type: ignore[func-returns-value]
    return list(filter(_matcher(patterns, options), names))


def read_matfile(file: Path, wanted: Callable[[str], bool]) -> dict[str, Value]:
    """The wanted variables, or a refusal if any of them has no form here."""
    try:
        found = read_wanted(file, wanted, Loader(file.parent))
    except LimitError as error:
        raise UnsupportedError(error.args[0]) from None
    for name, value in found.items():
        if isinstance(value, Fields):
            raise UnsupportedError(
                f"cannot load {name} from {file}: {value['reason']} To load the other variables, "
                "give their names."
            )
    return found


@builtin(alone="command", workspace="writes")
def load(*arguments: Value, nargout: int = 1, workspace: Workspace | None = None) -> Value:
    words, options = _split(arguments, _LOAD_OPTIONS)
    name, *patterns = words or ["matlab.mat"]
    file = file_to_read(name, *(("", ".mat") if Path(name).suffix else (".mat", "")))
    result: Value
    if _is_text(file, options):
        found = {_name_for(file): (result := numeric_table(file))}
    else:
        found = read_matfile(file, _matcher(patterns, options))
        result = Struct(**found) if nargout else None
        for pattern in patterns:
            if not any(map(_matcher([pattern], options), found)):
                warn(f"Variable '{pattern}' not found.", "MATLAB:load:variableNotFound")
    if nargout:
        return result
    if workspace is None:
        raise UnsupportedError("cannot set variables from here. Take its output: s = load(file).")
    store_with_globals(workspace, found)
    return None


@builtin(alone="command", workspace="writes")
def prload(*arguments: Value, nargout: int = 1, workspace: Workspace | None = None) -> Value:
    """As ``load``, but one name gives that variable itself."""
    result = load(*arguments, nargout=nargout, workspace=workspace)
    is_single = isinstance(result, Struct) and len(arguments) == 2 and len(vars(result)) == 1
    return next(iter(vars(result).values())) if is_single else result


def _chosen(names: list[str], options: set[str], found: dict[str, Value]) -> dict[str, Value]:
    if "-struct" in options:
        if not (names and isinstance(found.get(names[0]), Struct)):
            raise MatlabError("-struct needs the name of a struct with one element.")
        names, found = names[1:], dict(vars(found[names[0]]))
    chosen: dict[str, Value] = {}
    for pattern in names or ["*"]:
        matches = sorted(filter(_matcher([pattern] if names else [], options), found))
        if not matches and "*" not in pattern and "-regexp" not in options:
            raise MatlabError(f"there is no variable {pattern}.", "MATLAB:save:variableNotFound")
        chosen |= {name: found[name] for name in matches}
    return chosen


def _as_text_table(chosen: dict[str, Value], options: set[str]) -> bytes:
    digits = 16 if "-double" in options else 7
    has_tabs = "-tabs" in options
    template = f"%{digits + 9 - has_tabs}.{digits}e" + "\t" * has_tabs
    lines = []
    for name, value in chosen.items():
        kind = class_of(value)
        if kind in ("cell", "struct") or kind.startswith("pr") or len(shape_of(value)) > 2:
            warn(f"Attempt to write an unsupported data type to an ASCII file. {name} is left out.")
        else:
            lines += [formatted(template, [row]) + "\n" for row in as_numbers(value) if row.size]
    return "".join(lines).encode()


@builtin(workspace="reads")
def save(*arguments: Value, workspace: Workspace) -> None:
    words, options = _split(arguments, _LOAD_OPTIONS | _SAVE_OPTIONS)
    name, *names = words or ["matlab.mat"]
    chosen, is_text = _chosen(names, options, with_globals(workspace)), "-ascii" in options
    path = local_path(name if is_text or Path(name).suffix else f"{name}.mat")
    appends = "-append" in options and path.is_file()
    if "-append" in options and not appends and not is_text:
        raise MatlabError(f"there is no file {path} to append to.")
    with atomic_write(path) as file:
        if is_text:
            file.write((path.read_bytes() if appends else b"") + _as_text_table(chosen, options))
            return
        write_variables(file, chosen, octave=False, new_converter=Saver)
        if appends:
            with path.open("rb") as old:
                if old.read(128)[116:].replace(b" ", b"\0") != _OWN_HEADER_END:
                    raise UnsupportedError(
                        f"cannot append to {path}: it is not of version 7, or has objects of "
                        "MATLAB's newer classes. Save to another file."
                    )
                old.seek(0)
                copy_variables(old, file, lambda variable: variable not in chosen)
