"""prpy's routines with MATLAB's conventions, made from what each declares about itself."""

from collections.abc import Callable
from typing import Any


def bridged(name: str) -> Callable[..., Any] | None:
    """prpy's routine of this name, taking and giving MATLAB's values, if there is one."""
    return None
