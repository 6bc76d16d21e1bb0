"""Centring, standardisation and min-max scaling of each feature."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.inputs import in_classes
from prpy.core.signature import Signature
from prpy.core.stored import stored
from prpy.linalg.moments import class_variances, scatter_of

_NAMES = {
    "c-mean": "zero-mean (+class priors)",
    "mean": "zero-mean",
    "c-variance": "unit-var (+class priors)",
    "variance": "unit-var",
    "2-sigma": "0-1 scaling (+-2 standard dev.)",
    "domain": "0-1 scaling",
}


@stored("scaling", "centre scale clip", shapes="centre[K?] scale[K?]")
@dataclass(frozen=True)
class Scaling:
    """``(x - centre) / scale``, clipped to [0, 1] if ``clip``."""

    centre: np.ndarray
    scale: np.ndarray
    clip: bool = False

    def apply(self, x: np.ndarray) -> np.ndarray:
        scaled = x - self.centre
        scaled /= self.scale
        return scaled.clip(0, 1, out=scaled) if self.clip else scaled

    def signature_after(self, signature: Signature | None) -> Signature | None:
        return signature and Signature(signature.signs)


@trainable(name=lambda type="c-mean": _NAMES[type], keeps_features=True)
def scalem(
    a: Dataset,
    type: Literal["c-mean", "mean", "c-variance", "variance", "2-sigma", "domain"] = "c-mean",
) -> Scaling:
    """Shift and scale each feature: centring, standardisation or min-max scaling.

    If some objects are labelled, only those count. A constant feature is not scaled. One that is
    constant in every class takes the variance of the class means for theirs.

    Parameters
    ----------
    type : str, default 'c-mean'
        'c-mean' moves the prior-weighted mean of the class means to 0, and 'mean' the plain
        mean. 'c-variance' is 'c-mean' with the prior-weighted class variances scaled to 1, and
        'variance' is 'mean' with the total variance scaled to 1. '2-sigma' maps two of
        'c-variance''s standard deviations on either side to [0, 1], and clips. 'domain' maps
        the range of the data to [0, 1].

    See Also
    --------
    normm, klms : Scales objects instead of features; decorrelates too.

    Examples
    --------
    >>> x = np.array([[1], [2], [3]])
    >>> +(x * scalem(x, "variance")).T
    array([[-1.,  0.,  1.]])
    """
    a = in_classes(a)
    if type == "domain":
        centre = a.data.min(axis=0).astype(np.float64)
        scale = a.data.max(axis=0) - centre
    elif type in ("mean", "variance"):
        scatter = scatter_of(a.data)
        centre, scale = scatter.mean, np.sqrt(scatter.variances())
    else:
        means, variances = class_variances(a)
        centre, scale = means[0] + a.prior @ (means - means[0]), np.sqrt(a.prior @ variances)
        scale = np.where(scale > 0, scale, np.sqrt(scatter_of(means).variances(0)))
    if type == "2-sigma":
        centre, scale = centre - 2 * scale, 4 * scale
    scaled = (scale > 0) & (type not in ("mean", "c-mean"))
    return Scaling(centre, np.where(scaled, scale, 1.0), clip=type == "2-sigma")


def input_scaling(a: Dataset, type: Literal["variance", "domain"] = "variance") -> Scaling:
    """``scalem``, except that a feature that is constant in ``a`` always maps to 0."""
    scaling = scalem.function(a, type)
    return Scaling(scaling.centre, np.where(np.ptp(a.data, axis=0) > 0, scaling.scale, np.inf))
