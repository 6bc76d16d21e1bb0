"""Greedy selection of prototypes from a dissimilarity matrix."""

from typing import Literal

import numpy as np

from prpy import _compiled
from prpy.core.arrays import as_indices
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.parameters import Count, WholeNumbers


@fixed(
    takes="distances",
    index_parameters=("ninit",),
    index_outputs=("result",),
    row_outputs=("result",),
)
def dselproto(
    d: Dataset,
    k: Count | None = None,
    crit: Literal["kmeans", "kmedoids", "kcentres"] = "kmeans",
    ninit: WholeNumbers | None = None,
) -> np.ndarray:
    """Greedy forward selection of prototypes, as in the BUILD phase of PAM.

    The matrix holds the dissimilarities of objects (rows) to candidates, and may be rectangular.
    Each step adds the column that most lowers the mean or the maximum of the objects' least
    dissimilarity to the selection; of equals, the first.

    Parameters
    ----------
    k : int, default all columns
        How many to select, with ``ninit``.
    crit : {'kmeans', 'kmedoids', 'kcentres'}
        The first two lower the mean, and the last the maximum.
    ninit : list of indices, optional
        Columns that are selected beforehand.

    Returns
    -------
    ndarray
        Column indices, in order of selection.

    See Also
    --------
    dclustf, dclustk, kernelm

    Examples
    --------
    >>> dselproto(np.array([[0, 4, 9], [1, 3, 8], [9, 4, 0]]), 2)
    array([0, 2])
    """
    n_columns = d.shape[1]
    count, first = k or n_columns, np.empty(0, np.int64) if ninit is None else ninit
    if count > n_columns:
        raise PrpyError(
            f"{count} prototypes were asked for, but there are {counted(n_columns, 'column')}. "
            f"Ask for at most {n_columns}."
        )
    as_indices(first, n_columns, "column")
    if len(first) > count or len(np.unique(first)) < len(first):
        raise PrpyError(f"ninit counts towards k: give at most {count} columns, each once.")
    return _compiled.kmedoids.pam_build.greedy_build(d.data, count, first, crit == "kcentres")
