"""How hot loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np

from prpy.kernels.cache import KernelCache


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls; it releases the GIL and is cached on disk."""
    compiled = numba.njit(function, nogil=True)
    with suppress(RuntimeError):  # neither the package nor the user's cache folder is writable
        compiled._cache = KernelCache(function)
    return compiled


def helper(function: Callable[..., Any], *, fastmath: Any = False) -> Callable[..., Any]:
    """Compile a function that only kernels call, into the body of its caller."""
    return numba.njit(function, forceinline=True, no_cpython_wrapper=True, fastmath=fastmath)


def as_input(x: np.ndarray, dtype: Any = None) -> np.ndarray:
    """A contiguous read-only view, so that each dtype needs one compiled version only."""
    view = np.ascontiguousarray(x, dtype).view()
    view.flags.writeable = False
    return view
