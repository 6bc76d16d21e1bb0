"""Keeping the decoders' warnings and log lines from the user.

Files are read on several threads, where ``warnings.catch_warnings`` is not safe.
"""

import logging
import re
import threading
import warnings
from functools import cache
from typing import cast

_IGNORE = ("ignore", None, Warning, re.compile(r"(PIL|tifffile|imagecodecs)\b"), 0)
_thread = threading.local()


def _divert(record: logging.LogRecord) -> bool:
    records = getattr(_thread, "records", None)
    if records is not None:
        records.append(record)
    return records is None


@cache
def _filter_loggers() -> None:
    for name in ("tifffile", "imagecodecs", "PIL.TiffImagePlugin"):
        logging.getLogger(name).addFilter(_divert)


class CapturedMessages:
    """A context that drops the decoders' warnings, and collects what they log on this thread."""

    def __enter__(self) -> list[logging.LogRecord]:
        _filter_loggers()
        self._filters = cast("list[object]", warnings.filters)
        self._filters.insert(0, _IGNORE)
        _thread.records = []
        return _thread.records

    def __exit__(self, *_: object) -> None:
        _thread.records = None
        if _IGNORE in self._filters:
            self._filters.remove(_IGNORE)
