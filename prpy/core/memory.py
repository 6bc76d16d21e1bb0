"""Refusing, before it starts, work that does not fit in memory."""

import math
import os
import sys

from prpy.core.errors import PrpyError

_USABLE_SHARE = 0.7  # the rest is for the data, the libraries and other programs
_ASSUMED_ON_WINDOWS = 2**34


def physical_memory() -> float:
    """The computer's memory in bytes. Windows does not tell, but refuses what does not fit."""
    if not hasattr(os, "sysconf"):
        return math.inf
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def memory_size() -> float:
    """The bytes that this process can have: the computer's, or less under ``ulimit -v``."""
    if sys.platform == "win32":
        return _ASSUMED_ON_WINDOWS
    import resource

    physical = physical_memory()
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return physical if limit == resource.RLIM_INFINITY else min(physical, limit)


def check_memory(floats: float, what: str, remedy: str) -> None:
    """Refuse to hold this many float64 values at once, copies included."""
    needed, usable = 8 * floats, _USABLE_SHARE * memory_size()
    if needed > usable:
        raise PrpyError(
            f"{what} would take {needed / 2**30:,.1f} GiB of memory, and the limit here is "
            f"{usable / 2**30:,.1f} GiB. {remedy}"
        )


def check_feature_matrices(count: float, width: int) -> None:
    """Refuse to hold ``count`` matrices with a row and a column for each feature."""
    remedy = "Reduce the features first, as with pcam(100)."
    check_memory(count * width**2, f"matrices of {width} x {width} features", remedy)


def check_class_columns(count: float, rows: int, classes: int) -> None:
    """Refuse to hold ``count`` matrices with a column for each class."""
    remedy = "Use fewer objects, or fewer classes: merge them, or select some with selclass."
    check_memory(count * rows * classes, f"matrices of {rows} x {classes} classes", remedy)


def check_class_pairs(count: float, classes: int) -> None:
    """Refuse to hold ``count`` numbers for each pair of classes, in either order."""
    remedy = "Merge classes, or select some with selclass."
    check_memory(count * classes**2, f"all pairs of {classes} classes", remedy)


def check_decomposition(count: int, width: int) -> None:
    """Refuse to factor the inner products of the objects or the features, whichever are fewer."""
    what, remedy = f"factoring {count} objects of {width} features", "Use fewer of either."
    check_memory(5 * min(count, width) ** 2, what, remedy)
