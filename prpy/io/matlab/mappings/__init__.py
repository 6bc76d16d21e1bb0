"""Working mappings from the fields that PRTools 4 and 5 store.

A stored mapping is a tree: ``mapping_file`` names the routine that runs a node, and ``data`` holds
its model or its parts. Each module here registers its routines in ``registry``.
"""

from prpy.io.matlab.mappings import adapters, classifiers, regression, transforms  # noqa: F401
from prpy.io.matlab.mappings.compositions import is_mapping, mapping_from

__all__ = ["is_mapping", "mapping_from"]
