"""Options that several commands share."""

import argparse
import ast
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from prpy.core.errors import PrpyError, listed

READING = ("header", "sheet", "sep", "decimal", "dayfirst", "encoding")
_CHOICES = "by|categories|features|groups|ident|include|positive|results_by|spellings|without"
_OPTIONS = "|".join([*READING, _CHOICES, "train_share|width|height|axis_size|legend_size|top"])
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_STRINGS = rf"(?:{_STRING})(?:, (?:{_STRING}))*,?"
_KEYWORD = re.compile(
    rf"\b({_OPTIONS})=(\[{_STRINGS}\]|\({_STRINGS}\)|{_STRING}|True|False|\d+(?:\.\d+)?)"
)


def reading_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are set. All must be in ``READING``."""
    if unknown := sorted(given.keys() - set(READING)):
        raise PrpyError(f"there is no option {unknown[0]!r}. Choose from {listed(READING)}.")
    return {name: value for name, value in given.items() if value is not None}


def whole(low: int) -> Callable[[str], int]:
    """The type of an option that is a whole number of at least ``low``."""

    def convert(text: str) -> int:
        if not text.isdecimal() or int(text) < low:
            raise argparse.ArgumentTypeError(f"must be a whole number of at least {low}")
        return int(text)

    return convert


def file_path(text: str) -> Path:
    """The type of an option that names a file. The shells of Windows leave ~ to the program."""
    return Path(os.path.expanduser(text))


def add_path_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--path",
        type=file_path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FOLDER",
        help="MATLAB's search path: folders with other .m files and data",
    )


def add_table_options(parser: argparse.ArgumentParser, *, groups: bool = True) -> None:
    """The parameters of ``read_table`` that say how to read a file. All default to None."""
    add = parser.add_argument_group("reading a table").add_argument
    add("--ident", metavar="COLUMN", help="the column that identifies the objects")
    if groups:
        add("--groups", metavar="COLUMN", action="append", help="not a feature; may be repeated")
    add("--header", type=whole(0), metavar="ROW", help="the row with the names, or 0 for none")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--sep", choices=",;\t| :", metavar="CHARACTER", help="the separator")
    add("--decimal", choices=".,", metavar="MARK", help="the decimal mark")
    add("--dayfirst", action=argparse.BooleanOptionalAction, help="01/02/2024 is in February")
    add("--encoding", metavar="NAME", help="of a text file (default: utf-8)")


def quoted(value: str, *, always: bool = False) -> str:
    """A value as it is typed in this system's shell. cmd.exe knows only double quotes."""
    if sys.platform != "win32":
        text = shlex.quote(value)
        return f"'{text}'" if always and text == value else text
    if not always and re.fullmatch(r"[\w./:-]+", value):
        return value
    # list2cmdline quotes only what has a blank, but , ; & | and the like need quotes too.
    return '"' + subprocess.list2cmdline([f" {value}"])[2:]


def with_flags(message: str) -> str:
    """A message of the library, with its keyword arguments spelled as options."""

    def flag(match: re.Match[str]) -> str:
        name, value = match[1].replace("_", "-"), ast.literal_eval(match[2])
        if isinstance(value, bool):
            return f"--{name}" if value else f"--no-{name}"
        values = value if isinstance(value, list | tuple) else [value]
        texts = (quoted(v, always=len(v) < 2) if isinstance(v, str) else str(v) for v in values)
        return f"--{name} {' '.join(texts)}"

    return _KEYWORD.sub(flag, message)
