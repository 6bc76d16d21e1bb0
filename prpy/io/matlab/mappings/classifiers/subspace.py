"""``subsc``, of which PRTools keeps a projection matrix for each class."""

from typing import Any

import numpy as np

from prpy.classify.subspace import Subspaces
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import finite, unusable
from prpy.io.matlab.values import is_empty

_TOLERANCE = 1e-12  # on the diagonal of a projection matrix
_MIN_RESIDUAL = 1e-100  # for a class that lies in its subspace, where PRTools divides by 0


def _axes(projection: np.ndarray) -> np.ndarray:
    """As few columns as can be, for which ``axes @ axes.T`` is the projection: pivoted Cholesky."""
    from scipy.linalg.lapack import dpstrf

    factor, pivots, rank, _ = dpstrf(projection, _TOLERANCE, lower=True)
    axes = np.tril(factor[:, :rank])[pivots.argsort()]
    if not np.allclose(axes @ axes.T, projection, rtol=0, atol=1e-6):
        raise unusable("a class has no projection on a subspace")
    return axes


@leaf("subsc")
def _subsc(data: Any, inputs: int, outputs: int) -> Leaf:
    classes = data if isinstance(data, list) else [data]
    columns = np.flatnonzero([not is_empty(one["u"]) for one in classes])
    means, axes, residuals = [], [], []
    for one in (classes[column] for column in columns):
        means.append(finite(one["u"], "means", inputs))
        axes.append(_axes(finite(one["w"]["data"]["rot"], "axes", inputs, inputs)))
        residuals.append(max(float(finite(one["s"], "residuals")), _MIN_RESIDUAL))
    n = max(one.shape[1] for one in axes)
    model = Subspaces(np.array(means), tuple(axes), np.array(residuals), n)
    return Leaf(model, columns=columns, classifies=True)
