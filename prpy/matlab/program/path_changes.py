"""The folders that a file adds to the path, as far as they are known before it runs."""

import os
from collections.abc import Callable
from pathlib import Path

from prpy.core.errors import PrpyError
from prpy.matlab import library
from prpy.matlab.program.sources import Source
from prpy.matlab.runtime.search_path import as_path, folders_in
from prpy.matlab.translator import syntax
from prpy.matlab.translator.names import as_call

_CHANGES = frozenset({"addpath", "path", "cd", "chdir"})
_PURE = frozenset({"fullfile", "fileparts", "strcat", "filesep", "pathsep"})


def added_folders(source: Source, current: Path, below: Callable[[Path], list[Path]]) -> list[Path]:
    """Those of ``addpath``, the last first, and then those of ``cd``. ``below`` is ``genpath``."""
    if not source.mentioned & _CHANGES:
        return []
    constants = _Constants(source.file, current, below)
    added: list[Path] = []
    visited: list[Path] = []
    for statement in source.statements:
        if isinstance(statement, syntax.Assignment):
            if isinstance(target := statement.targets[0], syntax.Name):
                constants.texts[target.name] = constants.text(statement.value)
        elif isinstance(statement, syntax.Evaluation):
            name, arguments = as_call(statement.value) or ("", [])
            texts = list(filter(None, map(constants.text, arguments))) if name in _CHANGES else []
            folders = [one for text in texts for one in folders_in(text, constants.current)]
            if name in ("cd", "chdir") and folders:
                constants.current = folders[0]
                visited += folders
            else:
                added = added + folders if "-end" in texts else folders + added
    return added + visited


class _Constants:
    """Works out texts that depend only on literals and on where the file is."""

    def __init__(self, file: Path, current: Path, below: Callable[[Path], list[Path]]) -> None:
        self.file, self.current, self.below = file, current, below
        self.texts: dict[str, str | None] = {}

    def text(self, node: syntax.Expression) -> str | None:
        match node:
            case syntax.Text():
                return node.value
            case syntax.Parentheses():
                return self.text(node.inner)
            case syntax.Name() if node.name in self.texts:
                return self.texts[node.name]
            case syntax.Matrix(rows=[row], is_cell=False):
                return self.result("", row)
        call = as_call(node)
        return self.result(*call) if call else None

    def result(self, name: str, arguments: list[syntax.Expression]) -> str | None:
        texts = [text for one in arguments if (text := self.text(one)) is not None]
        if len(texts) < len(arguments):
            return None
        match name, texts:
            case "", _:
                return "".join(texts)
            case "pwd" | "cd", []:
                return str(self.current)
            case "mfilename", _:
                return str(self.file.with_suffix("")) if texts else self.file.stem
            case "which", [own] if own in (self.file.stem, self.file.name):
                return str(self.file)
            case "genpath", [top] if top:
                return os.pathsep.join(map(str, self.below(as_path(top, self.current))))
        try:
            function = library.find(name) if name in _PURE else None
            return function(*texts) if function else None
        except PrpyError:
            return None
