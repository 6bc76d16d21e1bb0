"""Arrays in, arrays out: distances, neighbours and clustering steps.

All compiled code is here. Numba is slow to import, so the modules that need it load on
first use: write ``kernels.neighbours.nearest(...)`` after ``from prpy import kernels``.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prpy.kernels import (
        affinity,
        agreement,
        cells,
        central,
        cuts,
        delimited,
        dendrogram,
        detours,
        distances,
        exemplars,
        judges,
        kmeans,
        kohonen,
        layouts,
        linkage,
        lloyd,
        meanshift,
        medoids,
        modes,
        neighbours,
        networks,
        overlapping,
        parzen,
        perceptrons,
        platt,
        regions,
        relocation,
        sigmoids,
        similarities,
        smo,
        splits,
        spreading,
        swaps,
        ties,
        traversals,
        trees,
        voted,
        votes,
        walks,
    )

__all__ = [
    "affinity",
    "agreement",
    "cells",
    "central",
    "cuts",
    "delimited",
    "dendrogram",
    "detours",
    "distances",
    "exemplars",
    "judges",
    "kmeans",
    "kohonen",
    "layouts",
    "linkage",
    "lloyd",
    "meanshift",
    "medoids",
    "modes",
    "neighbours",
    "networks",
    "overlapping",
    "parzen",
    "perceptrons",
    "platt",
    "regions",
    "relocation",
    "sigmoids",
    "similarities",
    "smo",
    "splits",
    "spreading",
    "swaps",
    "ties",
    "traversals",
    "trees",
    "voted",
    "votes",
    "walks",
]


def __getattr__(name: str) -> ModuleType:
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
