"""Working mappings from the fields that PRTools 3, 4 and 5 store.

A stored mapping is a tree: ``mapping_file`` names the routine that runs a node, and ``data`` holds
its model, its parts, or the arguments of a call. ``leaves`` makes mappings of the models,
``compositions`` joins the parts, and ``routines`` makes the calls.
"""

from prpy.io.matlab.mappings import (  # noqa: F401
    adapters,
    bags,
    classifiers,
    dissimilarity,
    images,
    one_vs_rest,
    oneclass,
    regression,
    svm,
    transforms,
    user_kernel,
)
from prpy.io.matlab.mappings.compositions import is_mapping, mapping_from

__all__ = ["is_mapping", "mapping_from"]
