"""Working mappings from the fields that PRTools 3, 4 and 5 store.

A stored mapping is a tree: ``mapping_file`` names the routine that runs a node, and ``data`` holds
its model, its parts, or the arguments of a call. Models and compositions are registered in
``registry``, and ``routines`` makes the calls.
"""

from prpy.io.matlab.mappings import adapters, classifiers, regression, transforms  # noqa: F401
from prpy.io.matlab.mappings.compositions import is_mapping, mapping_from

__all__ = ["is_mapping", "mapping_from"]
