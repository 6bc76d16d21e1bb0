"""Stored data descriptions by prototypes or a subspace."""

from typing import Any

import numpy as np

from prpy.io.matlab.mappings.oneclass.description import description
from prpy.io.matlab.mappings.parameters import ANY, finite, indices, unusable
from prpy.io.matlab.mappings.transforms import neurons_from
from prpy.oneclass.pca import Subspace
from prpy.oneclass.prototypes import NearestNeuron, Prototypes

_TOLERANCE = 1e-6


@description("kmeans_dd")
def _kmeans(data: Any, inputs: int) -> Prototypes:
    return Prototypes(finite(data["w"], "centroids", ANY, inputs), 1.0)


@description("kcenter_dd")
def _kcentres(data: Any, inputs: int) -> Prototypes:
    x, centres = finite(data["train_a"], "objects", ANY, inputs), data["w"]["data"]["J"]
    return Prototypes(x[indices(finite(centres, "centres", ANY), "an object", len(x))], 0.5)


@description("som_dd")
def _som(data: Any, inputs: int) -> NearestNeuron:
    grid = neurons_from(data, inputs)
    return NearestNeuron(grid.neurons, grid.k)


@description("pca_dd")
def _pca(data: Any, inputs: int) -> Subspace:
    projection = finite(data["P"], "weights", inputs, inputs)
    values, axes = np.linalg.eigh(projection)
    rot = np.ascontiguousarray(axes[:, values > 0.5])
    if np.abs(rot @ rot.T - projection).max() > _TOLERANCE:
        raise unusable("its matrix is no orthogonal projection")
    return Subspace(finite(data["mean"], "means", inputs), rot)
