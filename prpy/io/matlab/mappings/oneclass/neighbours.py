"""Stored data descriptions by neighbours, a spanning tree or angles."""

from typing import Any

import numpy as np

from prpy.core.parameters import one_of
from prpy.io.matlab.mappings.oneclass.description import description
from prpy.io.matlab.mappings.parameters import ANY, finite, indices, unusable, whole
from prpy.io.matlab.values import vector_of
from prpy.oneclass.abof import Abof
from prpy.oneclass.knn import KnnDissimilarity, KnnDistance
from prpy.oneclass.lof import Lof
from prpy.oneclass.nearest_neighbour import NnDissimilarityRatio, NnRatio
from prpy.oneclass.spanning_tree import Segments


def _objects(data: Any, inputs: int) -> np.ndarray:
    return finite(data["x"], "objects", ANY, inputs)


def _spacing(data: Any, count: int) -> np.ndarray:
    spacing = vector_of(data["D"]).astype(np.float64)
    if len(spacing) != count or not np.all(spacing >= 0):
        raise unusable(f"it does not have a distance for each of its {count} objects")
    return spacing


@description("knndd")
def _knn(data: Any, inputs: int) -> KnnDistance:
    x, method = _objects(data, inputs), one_of("kappa", "delta", "gamma")
    return KnnDistance(
        x, whole(data["k"], "k", 1, len(x) - 1), method(data["method"], "its method")
    )


@description("dknndd")
def _dissimilarity_knn(data: Any, inputs: int) -> KnnDissimilarity:
    method = one_of("kappa", "gamma")(data["method"], "its method")
    return KnnDissimilarity(whole(data["k"], "k", 1, inputs - 1), method)


@description("nndd")
def _nn(data: Any, inputs: int) -> NnRatio:
    x = _objects(data, inputs)
    return NnRatio(x, _spacing(data["w"]["data"], len(x)))


@description("dnndd")
def _dissimilarity_nn(data: Any, inputs: int) -> NnDissimilarityRatio:
    return NnDissimilarityRatio(_spacing(data, inputs))


@description("lofdd")
def _lof(data: Any, inputs: int) -> Lof:
    x = _objects(data, inputs)
    return Lof(x, np.array([whole(data["k"], "k", 1, len(x) - 1)]))


@description("lofrangedd")
def _lof_range(data: Any, inputs: int) -> Lof:
    members = data["ws"] if isinstance(data["ws"], list) else [data["ws"]]
    first = members[0]["w"]["data"]
    x = _objects(first, inputs)
    ks = indices(finite(data["range"], "range", len(members)), "a neighbour", len(x) - 1) + 1
    # The threshold is for the distances that were stored, which dd_tools 2.1.3 leaves squared.
    stored, squared = (
        finite(first["distmat"], "distances", len(x), len(x))[0],
        np.square(x - x[0]).sum(1),
    )
    return Lof(x, ks, bool(np.abs(stored - squared).sum() < np.abs(stored - squared**0.5).sum()))


@description("mst_dd", training_set="a")
def _spanning_tree(data: Any, inputs: int) -> Segments:
    """The file has each edge as a start, a direction and a signed length."""
    starts = finite(data["so"], "edges", ANY, inputs)
    directions = finite(data["norm"], "directions", *starts.shape)
    lengths = finite(data["lambda_thr"], "lengths", len(starts), 1)
    # Where the ends share the first feature, from which that length comes, it is 0 and dd_tools
    # measures to the ends only. So the vertices count too, as edges of no length.
    x = np.vstack(
        [starts, starts + lengths * directions, finite(data["a"], "objects", ANY, inputs)]
    )
    edges = np.arange(2 * len(starts)).reshape(2, -1).T
    return Segments(x, np.vstack([edges, np.arange(edges.size, len(x))[:, None].repeat(2, axis=1)]))


@description("abof_dd")
def _abof(data: Any, inputs: int) -> Abof:
    return Abof(_objects(data, inputs))
