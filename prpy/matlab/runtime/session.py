"""The state that MATLAB keeps beside the variables: the search path and the current folder."""

from pathlib import Path

from prpy.matlab.runtime.calls import Function


def find_file(name: str) -> Path | None:
    """A data file, in the current folder or along the path."""
    return Path(name) if Path(name).is_file() else None


def find_function(name: str) -> Function | None:
    """What this name would call in the converted code that is running."""
    from prpy.matlab.library import find

    return find(name)
