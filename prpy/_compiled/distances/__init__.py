"""Euclidean distances: exact, in float32, and between quantised vectors."""

from typing import TYPE_CHECKING

from prpy._compiled import lazy_submodules

if TYPE_CHECKING:
    from . import pairwise, segments, transport, triangles
else:
    __getattr__ = lazy_submodules(__name__)
