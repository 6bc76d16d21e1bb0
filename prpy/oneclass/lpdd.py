"""Data descriptions by a weighted mean of dissimilarities, with weights from a linear programme."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted
from prpy.core.parameters import positive
from prpy.core.runtime.threads import run_all
from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows
from prpy.oneclass.description import Fracrej, Scored, data_description
from prpy.oneclass.lp.column_generation import Entries, solve
from prpy.oneclass.proximities import DDKernel, KernelParameter, KernelType, kernel_of
from prpy.oneclass.sets import TARGET, is_of_class
from prpy.oneclass.svdd import boundary

_COSTS = 2.0, 20.0, 200.0, 2000.0  # the last stands for any larger one
_ROUNDING = 1e-12

Positive = Annotated[float, positive]


@stored("lp_columns", "support w sc", shapes="support[m]<K w[m] sc[]")
@dataclass(frozen=True)
class WeightedColumns:
    """The mean of the columns ``support`` with the weights ``w``, divided by ``sc``."""

    support: np.ndarray
    w: np.ndarray
    sc: float

    def distance(self, d: np.ndarray) -> np.ndarray:
        return by_rows(lambda block: block[:, self.support] @ self.w, d) / self.sc


@stored("lp_prototypes", "prototypes s support w sc", shapes="prototypes(K,m) s[] w[m] sc[]")
@dataclass(frozen=True)
class WeightedPrototypes:
    """The same for the dissimilarities to ``prototypes``, through a sigmoid of scale ``s``."""

    prototypes: DDKernel
    s: float
    support: np.ndarray
    w: np.ndarray
    sc: float

    def distance(self, x: np.ndarray) -> np.ndarray:
        sums = self.prototypes.map_blocks(
            lambda rows: _squashed(self.prototypes(x[rows]), self.s) @ self.w, x
        )
        return np.concatenate(sums) / self.sc


def _squashed(d: np.ndarray, s: float) -> np.ndarray:
    """``2 s tanh(d / (2 s))``, in place."""
    with np.errstate(over="ignore"):
        d /= 2 * s
    return np.multiply(np.tanh(d, out=d), 2 * s, out=d)


def _fitted(
    entries: Entries, width: int, a: Dataset, fracrej: float, largest: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """The columns with a weight, their weights, and the threshold. No entry exceeds ``largest``."""
    is_target = is_of_class(a, TARGET)
    if len(a) * fracrej > (n_targets := int(is_target.sum())) * (1 + _ROUNDING):
        raise PrpyError(
            f"fracrej is a fraction of all {len(a)} objects, so {fracrej:g} would reject more than "
            f"the {counted(n_targets, 'target')}. Keep it below {n_targets / len(a):.3g}, or train "
            "on target_class(a)."
        )
    # A large cost makes the programme ill-conditioned, and changes nothing unless a beta reaches
    # it. So it is raised in steps. Without outliers the sum keeps each beta below the first.
    wanted = 1 / max(len(a) * fracrej, 1 / _COSTS[-1])
    for c in (min(cost, wanted) for cost in _COSTS):
        weights, beta, scores = solve(entries, width, is_target, c)
        if (np.abs(beta) < c).all() or (fracrej and c == wanted):
            break
        # The dual objective bounds the threshold that allows no errors from below.
        if not fracrej and (c == wanted or beta @ scores > largest):
            raise PrpyError(
                "no hyperplane has all targets on one side and the example outliers on the other. "
                "Allow errors, with fracrej above 0."
            )
    inside, outside = beta < np.where(is_target, c, 0), beta > np.where(is_target, 0, -c)
    rho = boundary(scores, inside, outside)
    support = weights.nonzero()[0]
    return support, weights[support], rho + _ROUNDING * abs(rho)


@data_description(learns_from="both", takes="distances", name="Distance LP data description")
def dlpdd(d: Dataset, fracrej: Fracrej = 0.1, usematlab: bool = False) -> Scored:
    """Linear programming data description on a matrix of dissimilarities to prototypes.

    The score is ``d @ w / sc``, where sc is the mean of the training matrix. The weights are at
    least 0 and sum to 1. With the threshold rho they minimise ``rho + C * sum(slack)``, where an
    object's slack is how far its score is on the wrong side of rho. Few weights are nonzero, so
    new objects need only their dissimilarities to those prototypes.

    Parameters
    ----------
    d : one-class Dataset, or an array for targets
        Objects by prototypes. It need not be square, symmetric or metric. Example outliers are
        pushed over the threshold.
    fracrej : float, default 0.1
        Sets ``C = 1 / (n * fracrej)``, where n counts the example outliers too. Without those, at
        most this fraction of the targets is rejected.
    usematlab : bool
        dd_tools' choice of a solver, which has no effect here.

    Returns
    -------
    w : trained mapping
        With the columns that it uses, ``support``, and their weights ``w``.

    See Also
    --------
    lpdd, ksvdd

    References
    ----------
    Pekalska, Tax and Duin, One-class LP classifiers for dissimilarity representations, NIPS 15,
    2003.

    Examples
    --------
    >>> x = np.array([[0.0], [1], [2], [6]])
    >>> w = dlpdd(distm(x), 0)
    >>> w.support, w.w.round(3)
    (array([2, 3]), array([0.75, 0.25]))
    """
    matrix = d.data

    def entries(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return _compiled.distances.pairwise.submatrix(matrix, rows, columns)

    support, w, rho = _fitted(entries, d.shape[1], d, fracrej, float(matrix.max()))
    sc = abs(float(matrix.mean(dtype=np.float64))) or 1.0
    return Scored(WeightedColumns(support, w, sc), threshold=rho / sc)


def _mean_of_symmetric(entries: Entries, count: int) -> float:
    def sum_of(block: slice) -> float:
        rows, columns = np.arange(count)[block], np.arange(block.start, count)
        upper = entries(rows, columns)
        return float(2 * upper.sum() - upper[:, : len(rows)].sum())

    return sum(run_all(sum_of, _compiled.distances.pairwise.row_blocks(count, count))) / count**2


@data_description(learns_from="both", name="LpDD")
def lpdd(
    a: Dataset,
    fracrej: Fracrej = 0.1,
    s: Positive = 1,
    dtype: KernelType = "d",
    dpar: KernelParameter = 2,
) -> Scored:
    """Linear programming data description, on dissimilarities that a sigmoid bounds.

    This is ``dlpdd`` on ``2 s tanh(d / (2 s))``, for the dissimilarities d between the objects of
    ``a``. Their matrix is never held, but time grows as its size.

    The smaller s is, the more prototypes get a weight, and the longer training takes. The solver
    holds a block of up to 2**24 entries, or a larger one that is nearly all saturated. A solution
    with more than about 3,000 prototypes may exceed that, and is then refused.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
        Example outliers are pushed over the threshold, and serve as prototypes too.
    fracrej : float, default 0.1
        As for ``dlpdd``.
    s : float above 0, default 1
        The scale of the sigmoid. Dissimilarities far above it all count the same.
    dtype, dpar : default 'd' and 2
        The type and parameter of a dissimilarity of ``dd_proxm``: the squared Euclidean distance.

    Returns
    -------
    w : trained mapping
        With the indices of the prototypes that it uses, ``support``, and their weights ``w``.

    See Also
    --------
    dlpdd, dd_proxm, svdd, ball_dd

    References
    ----------
    Pekalska, Tax and Duin, One-class LP classifiers for dissimilarity representations, NIPS 15,
    2003.

    Examples
    --------
    >>> a = target_class(iris(), 1)
    >>> int(istarget(iris() * lpdd(a) * labeld).sum())
    46
    """
    kernel = kernel_of(a, dtype, dpar, "dpar")

    def entries(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return _squashed(kernel.subset(columns)(kernel.objects[rows]), s)

    support, w, rho = _fitted(entries, len(a), a, fracrej, 2 * s)
    sc = abs(_mean_of_symmetric(entries, len(a))) or 1.0
    model = WeightedPrototypes(kernel.subset(support), s, support, w, sc)
    return Scored(model, threshold=rho / sc)
