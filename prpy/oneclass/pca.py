"""Data description by the reconstruction error of principal component analysis (PCA)."""

import math
from dataclasses import dataclass

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.parameters import Number, refuse
from prpy.core.stored import stored
from prpy.linalg.eigen import is_graded
from prpy.linalg.moments import scatter_of
from prpy.linalg.row_blocks import by_rows
from prpy.oneclass.description import Fracrej, data_description
from prpy.transform.pca import (
    Components,
    component_name,
    principal_axes,
    rounding_variances,
    select_components,
)

_ROUNDING = 1e-24  # of a squared distance to the mean


@stored("subspace_description", "mean rot", shapes="mean[K] rot[K,n]")
@dataclass(frozen=True)
class Subspace:
    """The squared distance to the subspace through ``mean`` with the orthonormal axes ``rot``."""

    mean: np.ndarray
    rot: np.ndarray

    @property
    def dim(self) -> int:
        """The number of components."""
        return self.rot.shape[1]

    @property
    def P(self) -> np.ndarray:
        """The matrix that projects on the subspace, under dd_tools' name."""
        return self.rot @ self.rot.T

    def distance(self, x: np.ndarray) -> np.ndarray:
        def of_block(block: np.ndarray) -> np.ndarray:
            deviations = block - self.mean
            residuals = deviations - deviations @ self.rot @ self.rot.T
            squared = np.einsum("ij,ij->i", residuals, residuals)
            # Rounding must not decide about objects that lie in the subspace.
            return squared * (squared > _ROUNDING * np.einsum("ij,ij->i", deviations, deviations))

        return by_rows(of_block, x)


@data_description(name=lambda n=0.9, **_: component_name("PCA dd", n))
def pca_dd(a: Dataset, fracrej: Fracrej = 0.1, n: Number = 0.9) -> Subspace:
    """PCA data description: the squared distance to the principal subspace of the targets.

    Within the subspace the description is unbounded.

    Parameters
    ----------
    a : one-class Dataset, or an array of targets
    fracrej : float, default 0.1
        The fraction of the training targets to reject.
    n : number, default 0.9
        The number of components, or below 1 the fraction of the variance to exceed, as in
        ``pcam``. A fraction always leaves out one direction in which the targets vary, since
        otherwise all their scores would be 0.

    Returns
    -------
    Mapping
        With ``mean``, the ``dim`` axes in the columns of ``rot``, and ``threshold``.

    See Also
    --------
    pcam, gauss_dd, kmeans_dd

    References
    ----------
    Tax, One-class classification, PhD thesis, Delft University of Technology, 2001.

    Examples
    --------
    >>> w = pca_dd(np.array([[0, 1], [0, -1], [9, 1], [9, -1]]), 0, 1)
    >>> +(np.array([[50, 0], [4, 3]]) * w)
    array([[ 0., -1.],
           [-9., -1.]])
    """
    if not n or math.isinf(n):
        refuse("n", "a number of components, or a fraction of the variance", n)
    scatter = scatter_of(a.data)
    if not scatter.deviations.any():
        return Subspace(scatter.mean, np.zeros((a.shape[1], 0)))
    # In very unequal units, only the full decomposition has the accuracy that a residual needs.
    wanted = int(n) if n >= 1 and not is_graded(scatter.variances()) else None
    eigenvalues, axes = principal_axes(scatter.deviations, wanted)
    components = select_components(a, eigenvalues / len(a), axes, n)
    assert isinstance(components, Components)
    rot, eigenvalues = components.rot, components.eigenvalues
    if n > 0:
        # An axis without variance has an arbitrary direction.
        varies = eigenvalues[: rot.shape[1]] > rounding_variances(scatter.variances(), rot)
        rot = rot[:, varies]
    if 0 < n < 1 and not Subspace(scatter.mean, rot).distance(a.data).any():
        rot = rot[:, :-1]
    return Subspace(scatter.mean, np.ascontiguousarray(rot))
