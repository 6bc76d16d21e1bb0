"""What converted code has in place of a line that cannot run."""

from typing import NoReturn

from prpy.matlab.runtime.calls import helper
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError


@helper
def refuse(cause: str) -> NoReturn:
    """MATLAB would run it."""
    raise UnsupportedError(f"{cause}.")


@helper
def fail(cause: str) -> NoReturn:
    """MATLAB would stop here too."""
    raise MatlabError(f"{cause}.")
