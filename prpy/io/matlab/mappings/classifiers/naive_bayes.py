"""``naivebc``, on histograms or on a trained density for each class and feature."""

from typing import Any

import numpy as np

from prpy.classify.naive_bayes import FeatureProduct, Histograms
from prpy.core.parameters import number
from prpy.io.matlab.mappings.classifiers.checks import damaged, finite, indices
from prpy.io.matlab.mappings.compositions import mapping_from
from prpy.io.matlab.mappings.registry import Leaf, leaf
from prpy.io.matlab.values import vector_of
from prpy.transform.density.class_densities import ClassDensities


def _histograms(data: Any, inputs: int, prior: np.ndarray) -> Histograms:
    n = int(number(1, whole=True)(data["N"], "its number of bins"))
    low = finite(data["offset_a"], "its histograms' lower ends", inputs)
    span = finite(data["scale_a"], "its histograms' ranges", inputs)
    features = indices(vector_of(data.get("feats", np.flatnonzero(span) + 1)), inputs, "a feature")
    # A further bin counts the known values, and is never read.
    densities = finite(data["p"], "its histograms", n + 1, inputs, len(prior))[:n, features]
    if np.any(densities < 0) or np.any(span[features] <= 0):
        raise damaged("a histogram has no range, or a negative density")
    with np.errstate(divide="ignore"):
        log, log_prior = np.log(densities.swapaxes(0, 1), order="C"), np.log(prior)
    return Histograms(features, low[features], span[features], n, log, log_prior)


def _products(cells: list[Any], inputs: int, prior: np.ndarray) -> ClassDensities:
    cells = [cell for row in cells for cell in (row if isinstance(row, list) else [row])]
    densities = [mapping_from(cell, is_first=False) for cell in cells]
    if len(densities) != len(prior) * inputs or any(w.shape != (1, 1) for w in densities):
        raise damaged("it lacks a density for a class and a feature")
    rows = (densities[start : start + inputs] for start in range(0, len(densities), inputs))
    return ClassDensities(
        tuple(FeatureProduct(np.arange(inputs), tuple(row)) for row in rows), prior
    )


@leaf("naivebc")
def _naivebc(data: Any, inputs: int, outputs: int) -> Leaf:
    prior = finite(data["p0"], "its priors", outputs)
    if prior.min() < 0:
        raise damaged("it has a negative prior")
    if "dens" in data:
        return Leaf(_products(data["dens"], inputs, prior), classifies=True)
    return Leaf(_histograms(data, inputs, prior), classifies=True)
