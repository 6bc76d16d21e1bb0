"""Partial least squares (PLS) regression, by SIMPLS or NIPALS.

Each component's weights are the leading singular vector of the cross-covariance ``x.T @ y``, which
is then deflated. SIMPLS projects the loadings out of it, and NIPALS subtracts what the component
explains. Unlike in the textbook NIPALS, x itself is never deflated and there is no inner iteration.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.inputs import labelled_part
from prpy.core.memory import check_class_columns
from prpy.core.names import NO_NAMES
from prpy.core.parameters import Tunable, accepts, number, one_of
from prpy.core.stored import stored
from prpy.linalg.least_squares import LeastSquares, compress_rows
from prpy.linalg.tolerances import are_comparable
from prpy.regress.targets import with_targets
from prpy.transform.affine import Affine

_FEATURES_PER_COMPONENT = 16  # the Gram matrix of this many features costs as much as a component
_RELATIVE_TOLERANCE = 1e-10  # of the first covariance; what remains below it is rounding


@stored("latent_fit", "rot offset n featlab")
@dataclass(frozen=True)
class PLSFit(Affine):
    n: int
    featlab: np.ndarray


def count_or_all(value: Any, name: str) -> float:
    """The check for a whole number of at least 1, or infinity."""
    unlimited = isinstance(value, float) and value == math.inf
    return value if unlimited else number(1, whole=True)(value, name)


@accepts("SIMPLS", "NIPALS", "simpls", "nipals")
def _method(value: Any, name: str) -> str:
    return one_of("SIMPLS", "NIPALS")(value.upper() if isinstance(value, str) else value, name)


def pls_weights(x: np.ndarray, y: np.ndarray, max_components: int, method: str) -> np.ndarray:
    """A row of weights for each component (latent variable), whose scores are orthonormal."""
    weights, loadings, basis = np.zeros((3, max_components, x.shape[1]))  # basis: of the loadings
    covariance = x.T @ y
    # A tolerance for each feature, or one in large units would end the search for all.
    norms = np.linalg.norm(x, axis=0)[:, None]
    tolerance = _RELATIVE_TOLERANCE * norms * (np.abs(covariance) / np.where(norms, norms, 1)).max()
    for k in range(max_components):
        remaining = (np.abs(covariance) > tolerance).any(axis=1, keepdims=True)
        if not remaining.any():
            return weights[:k]
        covariance = covariance * remaining
        direction = covariance @ np.linalg.svd(covariance, full_matrices=False)[2][0]
        direction /= np.abs(direction).max()
        for _ in range(2):  # Gram-Schmidt on the scores; a second pass removes the rounding
            direction = direction - (loadings[:k] @ direction) @ weights[:k]
        scores = x @ direction
        norm = np.linalg.norm(scores)
        weights[k], loadings[k] = direction / norm, scores @ x / norm
        if method == "NIPALS":
            covariance = covariance - np.outer(loadings[k], scores @ y / norm)
        else:
            new = loadings[k] - (basis[:k] @ loadings[k]) @ basis[:k]
            basis[k] = new / np.linalg.norm(new)
            covariance = covariance - basis[: k + 1].T @ (basis[: k + 1] @ covariance)
    return weights


MaxComponents = Annotated[float, Tunable(count_or_all, 1, lambda a: min(a.shape), whole=True)]
Method = Annotated[str, _method]


def pls_problem(a: Dataset) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The features, the targets or else the class memberships, and the names of those classes."""
    if not a.nlab.any():
        return *with_targets(a), NO_NAMES
    a = labelled_part(a)
    check_class_columns(5, sum(a.shape), len(a.lablist))
    return a.data, a.labelling.memberships, a.lablist


@trainable(name="Partial least squares", regresses=True)
def plsr(
    a: Dataset,
    maxlv: MaxComponents = math.inf,
    method: Method = "SIMPLS",
    *,
    centre: bool = False,
) -> PLSFit:
    """Partial least squares (PLS) regression, on the directions that covary most with the targets.

    As in PRTools, nothing is centred unless asked, so the fit goes through the origin. With
    classes, the targets are their memberships, and the outputs are named after them.

    Parameters
    ----------
    maxlv : int or 'auto', default all
        The most latent variables to use; with all of them the fit is that of least squares.
        With 'auto' or NaN, cross-validation chooses.
    method : {'SIMPLS', 'NIPALS'}
        De Jong's or Wold's. They differ for several targets only.
    centre : bool
        Subtract the means of the features and the targets first, as textbooks do.

    Returns
    -------
    Mapping
        ``x @ rot + offset``, with ``n``, the number of latent variables used.

    See Also
    --------
    plsm, ridger, lassor, pcam

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 3.5.2.

    Examples
    --------
    >>> a = gendatr([[0, 0], [1, 2], [2, 4]], [1, 6, 11])
    >>> w = plsr(a, centre=True)
    >>> w.n, w.rot.ravel(), w.offset
    (1, array([1., 2.]), array([1.]))
    """
    x, y, names = pls_problem(a)
    problem = LeastSquares.of(x, y) if centre else None
    x, y = (problem.x, problem.y) if problem else (x.astype(np.float64, copy=False), y)
    # All latent variables give least squares in any units, but very unequal ones cost digits.
    units = np.linalg.norm(x, axis=0)
    if standardised := maxlv >= min(x.shape) and not are_comparable(units):
        units[units == 0] = 1
        x = x / units
    if maxlv * _FEATURES_PER_COMPONENT > x.shape[1]:
        x, y = compress_rows(x, y)
    weights = pls_weights(x, y, int(min(maxlv, *x.shape)), method)
    rot = weights.T @ ((x @ weights.T).T @ y)
    rot = rot / units[:, None] if standardised else rot
    offset = problem.intercept(rot) if problem else np.zeros(y.shape[1])
    return PLSFit(rot, offset, len(weights), names)
