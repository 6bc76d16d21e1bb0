"""Stored data descriptions by Gaussian and Parzen densities."""

from typing import Any

import numpy as np

from prpy.io.matlab.mappings.models import mixture_from_precisions
from prpy.io.matlab.mappings.oneclass.description import description
from prpy.io.matlab.mappings.parameters import ANY, finite, unusable
from prpy.oneclass.gaussian import Mahalanobis
from prpy.oneclass.mixture import MixtureRatio
from prpy.oneclass.parzen import NaiveParzen, Parzen
from prpy.transform.density.gaussian_mixture import Mixture


def _positive(value: Any, what: str, *shape: int) -> np.ndarray:
    if (array := finite(value, what, *shape)).min() <= 0:
        raise unusable(f"its {what} are not all above 0")
    return array


@description("gauss_dd")
def _gaussian(data: Any, inputs: int) -> Mahalanobis:
    sinv = finite(data["sinv"], "inverse covariances", inputs, inputs)
    return Mahalanobis(finite(data["m"], "means", inputs), sinv)


def _mixture(data: Any, suffix: str, inputs: int) -> Mixture:
    prior = _positive(data[f"p{suffix}"], "weights", ANY)
    mean, stored = finite(data[f"m{suffix}"], "means", len(prior), inputs), data[f"ic{suffix}"]
    if data["covtype"] == "full":
        precision = finite(stored, "inverse covariances", *mean.shape, inputs)
        log_det = -np.linalg.slogdet(precision)[1]
    elif data["covtype"] in ("diag", "sphr"):
        width = inputs if data["covtype"] == "diag" else 1
        precision = _positive(stored, "inverse variances", len(prior), width) * np.ones(inputs)
        log_det = -np.log(precision).sum(axis=1)
    else:
        raise unusable("its type of covariance is unknown")
    return mixture_from_precisions(mean, precision, log_det, prior)


@description("mog_dd")
def _mixtures(data: Any, inputs: int) -> MixtureRatio:
    outlier = _mixture(data, "o", inputs) if "mo" in data else None
    return MixtureRatio(_mixture(data, "t", inputs), outlier)


def _kernels(parzen_map: Any, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    """The centres, and a bandwidth for each feature."""
    objects, h = parzen_map["data"][:2]
    widths = _positive(h, "widths", 1 if np.size(h) == 1 else inputs)
    return finite(objects, "objects", ANY, inputs), np.full(inputs, widths)


@description("parzen_dd")
def _parzen(data: Any, inputs: int) -> Parzen:
    objects, widths = _kernels(data["w"], inputs)
    return Parzen(objects, None, widths)


@description("nparzen_dd")
def _naive_parzen(data: Any, inputs: int) -> NaiveParzen:
    parts = [
        _kernels(one, 1) for one in (data["w"] if isinstance(data["w"], list) else [data["w"]])
    ]
    if len(parts) != inputs or len({len(values) for values, _ in parts}) > 1:
        raise unusable(f"it does not have the same objects for each of its {inputs} features")
    return NaiveParzen(*map(np.hstack, zip(*parts, strict=True)))
