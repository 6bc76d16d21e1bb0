"""PRDatasets' sets, from files along the path. Nothing is downloaded."""

from pathlib import Path
from typing import Any

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.io.prdatasets import folder
from prpy.io.prdatasets.text_files import LAYOUTS
from prpy.matlab.missing_routines import NEAREST
from prpy.matlab.prtools.conversion import to_prpy
from prpy.matlab.prtools.habits.identifiers import as_loaded
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import Value, as_text

_BUNDLED = {"iris", "wine", "spirals"}


def _folder_with(name: str) -> Path | None:
    stem = "mfeat_fac" if name == "mfeat" else name
    for spelling in (stem, stem.replace("_", "-")):
        for file in (f"{spelling}.mat", f"data/{spelling}.mat", f"{spelling}.dat"):
            if path := session.find_file(file):
                return path.parent
    return None


def _opened(name: str, val: Any = None) -> Dataset:
    try:
        return as_loaded(folder.prdatasets(name, _folder_with(name), val=val))
    except PrpyError as error:
        raise UnsupportedError(f"{error.args[0]} Or add its folder with --path.") from None


@builtin(alone="nargout")
def prdatasets(name: Value = None, *download: Value, nargout: int) -> Value:
    """Without an output it only makes sure that the files are there, which loading them shows."""
    return _opened(as_text(name, "the name")) if nargout else None


@builtin()
def pr_dataset(name: Value) -> Dataset:
    return _opened(as_text(name, "the name"))


def _declare(name: str) -> None:
    @builtin(name)
    def data_set(*args: Value) -> Dataset:
        if args and not (name in LAYOUTS and LAYOUTS[name].missing is not None and not args[1:]):
            raise UnsupportedError("takes no selection here. Index the whole set.")
        return _opened(name, *map(to_prpy, args))


_NAMED = {name for name, advice in NEAREST.items() if advice == NEAREST["sonar"]}
for _name in sorted((_NAMED | LAYOUTS.keys()) - _BUNDLED - {"pr_dataset"}):
    _declare(_name)
