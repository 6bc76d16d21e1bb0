"""The trained mappings of dd_tools, a family to a module."""

from prpy.io.matlab.mappings.oneclass import (  # noqa: F401
    boundaries,
    densities,
    multiclass,
    neighbours,
    reconstruction,
)
