"""A least-recently-used cache, which also remembers what was refused."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from prpy.core.errors import PrpyError

T = TypeVar("T")


class Cache:
    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Hashable, Any] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """``compute()``, or what it gave or raised for this key before."""
        value: Any = self._values.get(key)
        if value is None:
            try:
                value = compute()
            except PrpyError as error:
                value = error
        # A new dict, since an interrupted run of the page may still be reading the old one.
        others = [pair for pair in self._values.items() if pair[0] != key]
        self._values = dict([*others, (key, value)][-self._size :])
        if isinstance(value, PrpyError):
            raise value.with_traceback(None)
        return value
