"""Agglomerative hierarchical clustering."""

from typing import TYPE_CHECKING

from prpy._compiled import lazy_submodules

if TYPE_CHECKING:
    from . import coassociation, cuts, dendrogram, linkage, slink
else:
    __getattr__ = lazy_submodules(__name__)
