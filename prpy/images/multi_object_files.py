"""Files that hold many objects each, such as the MAT files of a cell datafile."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, counted, described
from prpy.core.file_errors import cannot_read


@dataclass(frozen=True)
class MultiObjectReader:
    """Reads all objects of a file, and caches the last file for those who take them one by one."""

    read: Callable[[str], Sequence[Any] | np.ndarray]
    gives_stacks: bool = True  # or else lists, of objects that may differ in size
    _cache: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return MultiObjectReader, (self.read, self.gives_stacks)

    def __call__(self, path: str) -> Sequence[Any] | np.ndarray:
        try:
            status = os.stat(path)
            key = path, status.st_mtime_ns, status.st_size
            cached_key, objects = self._cache.get("last", (None, ()))
            if cached_key != key:
                objects = self.read(path)
                self._cache["last"] = key, objects
        except OSError as error:
            raise PrpyError(cannot_read(path, error)) from error
        return objects


def object_at(objects: Sequence[Any] | np.ndarray, position: int, path: str) -> np.ndarray:
    """One of a file's objects, as new floats."""
    if position >= len(objects):
        raise PrpyError(
            f"{path} holds {counted(len(objects), 'object')}, but the datafile needs "
            f"{position + 1}. Restore the file that the datafile was made with."
        )
    one = objects[position]
    is_real = isinstance(one, np.ndarray) and one.dtype.kind in "biuf"
    if not is_real or not 1 <= one.ndim <= 3 or not one.size:
        raise PrpyError(
            f"object {position} of {path} is {described(one)}, but an image or a vector of real "
            "numbers is needed. Leave it out with a[rows, :], or read the file with loadmat."
        )
    return np.array(one[..., 0] if one.shape[2:] == (1,) else one, np.float64)
