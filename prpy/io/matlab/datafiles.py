"""Datafiles from the fields that PRTools 4 and 5 store."""

from pathlib import Path
from typing import Any

from prpy.core.errors import PrpyError
from prpy.io.matlab.values import Fields


def is_datafile(fields: Fields) -> bool:
    """Whether these are a datafile's fields."""
    return "rootpath" in fields


def datafile_from(fields: Fields, folder: Path) -> Any:
    """The datafile in these fields, which a MAT file in ``folder`` holds."""
    raise PrpyError(
        "it is a datafile, whose objects are in other files. Convert it in MATLAB with "
        "prdataset(a), and save that."
    )
