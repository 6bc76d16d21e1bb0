"""How far a dissimilarity matrix is from symmetric and from metric, and its dimensionality."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, fixed
from prpy.core.errors import PrpyError
from prpy.core.inputs import AnyData, columns_as_rows, distances
from prpy.core.parameters import Count, number
from prpy.core.random import Seed, random_source
from prpy.core.values import refuse_complex
from prpy.data.prototypes import own_rows, rows_in_column_order
from prpy.dissimilarity.transforms import square_proximities


def symmetric_matrix(d: Dataset) -> np.ndarray:
    """The checked ``(d + d.T) / 2`` with a zero diagonal, in the order of the columns."""
    x = d.data[rows_in_column_order(distances(d))].astype(np.float64, copy=False)
    x = (x + x.T) / 2
    np.fill_diagonal(x, 0)
    return x


class Symmetry(NamedTuple):
    ok: bool
    difference: float


@checked
def issym(a: AnyData, delta: Annotated[float, number(0)] = 1e-12) -> Symmetry:
    """Whether a matrix is square, and differs from its transpose by less than ``delta``.

    Returns
    -------
    bool
        With ``full_output``, also the largest ``difference``; infinity if it is not square.

    See Also
    --------
    asymmetry, makesym

    Examples
    --------
    >>> issym(np.array([[0, 1], [1, 0]])), issym(np.array([[0, 1], [2, 0]]))
    (True, False)
    """
    refuse_complex(a.data)
    x = columns_as_rows(a).data.astype(np.float64, copy=False)
    if x.shape[0] != x.shape[1]:
        return Symmetry(False, math.inf)
    differs = x != x.T
    difference = float(np.max(x[differs] - x.T[differs], initial=0))
    return Symmetry(difference < delta or not difference, difference)


@fixed(role="measure")
def asymmetry(d: Dataset) -> float:
    """The mean of ``|d - d.T| / (|d| + |d.T|)`` over a square matrix, with 0 for 0 / 0.

    The diagonal counts too. It is 0 for a symmetric matrix, and always below 1.

    See Also
    --------
    issym, makesym, nmf, nef

    Examples
    --------
    >>> asymmetry(np.array([[0, 1], [3, 0]]))
    0.25
    """
    x = square_proximities(d).data.astype(np.float64, copy=False)
    totals = np.abs(x) + np.abs(x.T)
    return float(np.mean(np.abs(x - x.T) / np.where(totals > 0, totals, 1)))


class NonMetricity(NamedTuple):
    f: float
    c: float


@fixed(takes="distances", role="measure")
def nmf(d: Dataset, n: Count | None = None, *, rng: Seed | None = None) -> NonMetricity:
    """The non-metricity fraction: the share of triangle inequalities that a matrix violates.

    Each pair of objects is tried with every object as the third, itself included. The matrix is
    first averaged with its transpose, and its diagonal is taken as 0. The time is cubic in the
    number of objects.

    Parameters
    ----------
    n : int, default all
        Estimate it from so many random objects.
    rng : int or Generator, optional

    Returns
    -------
    float
        With ``full_output``, also the largest violation ``c``. Added off the diagonal, it makes
        the matrix metric.

    See Also
    --------
    makemetric, nef, asymmetry

    References
    ----------
    Duin and Pekalska, Non-Euclidean dissimilarities: causes and informativeness, SSPR 2010.

    Examples
    --------
    >>> f, c = nmf(np.array([[0, 1, 9], [1, 0, 2], [9, 2, 0]]), full_output=True)
    >>> round(f, 3), c
    (0.111, 6.0)
    """
    x = symmetric_matrix(d)
    if n is not None and n < len(x):
        kept = random_source(rng).choice(len(x), n, replace=False)
        x = x[np.ix_(kept, kept)]
    tolerance = _compiled.neighbours.object_subsets.tie_tolerance(d.data)
    count, largest = _compiled.distances.triangles.violations(x, tolerance)
    return NonMetricity(count / max(len(x) * math.comb(len(x), 2), 1), largest)


@fixed(takes="distances", role="measure")
def intrdim(d: Dataset) -> int:
    """The intrinsic dimensionality ``round(2 * mean(d**2)**2 / var(d**2))``, from distances.

    For Euclidean distances within a spherical normal distribution, ``d**2`` is a multiple of
    chi-square with that many degrees of freedom. The distances of objects to themselves are left
    out. Clusters and outliers lower the estimate, as far as 0.

    See Also
    --------
    pe_em, pcam

    Examples
    --------
    >>> intrdim(eudistm(np.random.default_rng(0).normal(size=(1000, 5))))
    5
    """
    own, counted = own_rows(d), np.ones(d.shape, bool)
    counted[own[own >= 0], own >= 0] = False
    squared = np.square(d.data[counted] / (d.data.max() or 1), dtype=np.float64)
    if len(squared) < 2 or not (variance := squared.var(ddof=1)):
        raise PrpyError("all distances are equal, which fits no dimensionality. Give more objects.")
    return math.floor(2 * squared.mean() ** 2 / variance + 0.5)
