"""Partial least squares (PLS) as feature extraction."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError
from prpy.core.stored import stored
from prpy.linalg.eigen import with_fixed_signs
from prpy.regress.pls import Method, count_or_all, pls_problem, pls_weights
from prpy.transform.affine import Affine


@stored("pls_feature_results", "ssq T R P W V")
@dataclass(frozen=True)
class FeatureResults:
    """Each matrix has a column for each latent variable."""

    ssq: np.ndarray  # the share of the sum of squares that each explains
    T: np.ndarray  # scores
    R: np.ndarray  # weights
    P: np.ndarray  # loadings
    W: np.ndarray | None  # NIPALS' weights for the deflated features
    V: np.ndarray | None  # SIMPLS' orthonormal basis of the loadings


@stored("pls_target_results", "ssq U Q C bin")
@dataclass(frozen=True)
class TargetResults:
    """The same for the targets."""

    ssq: np.ndarray
    U: np.ndarray  # scores
    Q: np.ndarray  # weights, of length 1
    C: np.ndarray  # loadings: Q times bin
    bin: np.ndarray  # the coefficients of the regression of U on T


@stored("pls_results", "XRes YRes")
@dataclass(frozen=True)
class PLSResults:
    XRes: FeatureResults
    YRes: TargetResults


@stored("pls_projection", "rot offset n inform")
@dataclass(frozen=True)
class PLSProjection(Affine):
    n: int
    inform: PLSResults


def _orthonormalised(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By Gram-Schmidt, with the length of what each column adds to the earlier ones."""
    basis, triangle = np.linalg.qr(columns)
    return basis * np.sign(triangle.diagonal()), np.abs(triangle.diagonal())


@trainable(name="Partial Least Squares Mapping", outputs=("inform",))
def plsm(
    a: Dataset, maxlv: Annotated[float, count_or_all] = math.inf, method: Method = "SIMPLS"
) -> PLSProjection:
    """Partial least squares (PLS) mapping, on the directions that covary most with the targets.

    The outputs ``x @ rot`` are the latent variables of ``plsr``, and are orthogonal on ``a``.
    With classes, the targets are their memberships. Nothing is centred or scaled, so put
    ``scalem`` before it.

    Parameters
    ----------
    maxlv : int, default all
        The most latent variables. There are fewer if no covariance with the targets is left.
    method : {'SIMPLS', 'NIPALS'}
        SIMPLS gives each output a sum of squares of 1. NIPALS keeps the units of the features.

    Returns
    -------
    Mapping
        With ``rot``, the number of outputs ``n``, and ``inform``. ``inform.XRes`` has the scores
        ``T``, weights ``R``, loadings ``P`` and explained shares ``ssq`` of the features, and
        the orthonormal weights ``W`` of NIPALS or loadings ``V`` of SIMPLS. ``inform.YRes`` has
        the scores ``U``, weights ``Q``, loadings ``C = Q * bin`` and ``ssq`` of the targets.

    See Also
    --------
    plsr, pcam, fisherm

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 3.5.2.

    Examples
    --------
    >>> a = prdataset([[-1, -9], [-1, 9], [1, -9], [1, 9]], ["x", "x", "y", "y"])
    >>> +(a * plsm(a)).T
    array([[-0.5, -0.5,  0.5,  0.5]])
    """
    x, y, _ = pls_problem(a)
    x = x.astype(np.float64, copy=False)
    rot = np.ascontiguousarray(pls_weights(x, y, int(min(maxlv, *x.shape)), method).T)
    if not rot.size:
        raise PrpyError("no feature covaries with the targets. Check both, or use pcam.")
    # A single target rises with each latent variable; with more, the signs are a convention.
    rot = rot * np.sign(y.T @ x @ rot) if y.shape[1] == 1 else with_fixed_signs(rot)
    local_weights = None
    if method == "NIPALS":
        local_weights, lengths = _orthonormalised(rot)
        rot = rot / lengths
    scores = x @ rot
    squares = np.vecdot(scores.T, scores.T)
    p, c = x.T @ scores / squares, y.T @ scores / squares
    slopes = np.linalg.norm(c, axis=0)
    q = c / np.where(slopes > 0, slopes, 1)
    u = y @ q - scores @ np.triu(c.T @ q, 1) if method == "NIPALS" else y @ q
    basis = _orthonormalised(p)[0] if method == "SIMPLS" else None
    explained = squares * np.vecdot(p.T, p.T) / np.vdot(x, x)
    inform = PLSResults(
        FeatureResults(explained, scores, rot, p, local_weights, basis),
        TargetResults(squares * slopes**2 / np.vdot(y, y), u, q, c, slopes),
    )
    return PLSProjection(rot, np.zeros(rot.shape[1]), rot.shape[1], inform)
