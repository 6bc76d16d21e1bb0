"""``naivebc``, on histograms or on a trained density for each class and feature."""

from typing import Any

import numpy as np

from prpy.classify.naive_bayes import FeatureProduct, Histograms
from prpy.io.matlab.mappings.compositions import node_from
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import finite, indices, unusable, whole
from prpy.transform.density.class_densities import ClassDensities


def _histograms(data: Any, inputs: int, prior: np.ndarray) -> Histograms:
    n = whole(data["N"], "number of bins", 1)
    low = finite(data["offset_a"], "histograms' lower ends", inputs)
    span = finite(data["scale_a"], "histograms' ranges", inputs)
    features = indices(data.get("feats", np.flatnonzero(span) + 1), "a feature", inputs)
    # A further bin counts the known values, and is never read.
    densities = finite(data["p"], "histograms", n + 1, inputs, len(prior))[:n, features]
    if np.any(densities < 0) or np.any(span[features] <= 0):
        raise unusable("a histogram has no range, or a negative density")
    with np.errstate(divide="ignore"):
        log, log_prior = np.log(densities.swapaxes(0, 1), order="C"), np.log(prior)
    return Histograms(features, low[features], span[features], n, log, log_prior)


def _products(cells: list[Any], inputs: int, prior: np.ndarray) -> ClassDensities:
    cells = [cell for row in cells for cell in (row if isinstance(row, list) else [row])]
    densities = [node_from(cell, is_first=False) for cell in cells]
    if len(densities) != len(prior) * inputs or any(w.shape != (1, 1) for w in densities):
        raise unusable("it lacks a density for a class and a feature")
    rows = (densities[start : start + inputs] for start in range(0, len(densities), inputs))
    return ClassDensities(
        tuple(FeatureProduct(np.arange(inputs), tuple(row)) for row in rows), prior
    )


@leaf("naivebc")
def _naivebc(data: Any, inputs: int, outputs: int) -> Leaf:
    prior = finite(data["p0"], "priors", outputs)
    if prior.min() < 0:
        raise unusable("it has a negative prior")
    if "dens" in data:
        return Leaf(_products(data["dens"], inputs, prior), classifies=True, outputs=outputs)
    return Leaf(_histograms(data, inputs, prior), classifies=True)
