"""Exact nearest neighbours, and their votes."""

from typing import TYPE_CHECKING

from prpy._compiled import lazy_submodules

if TYPE_CHECKING:
    from . import (
        expected_error,
        leave_one_out,
        local_outlier_factor,
        object_subsets,
        search,
        voting,
    )
else:
    __getattr__ = lazy_submodules(__name__)
