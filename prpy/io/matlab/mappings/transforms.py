"""PRTools' trained proximity mappings and embeddings."""

from typing import Any

import numpy as np

from prpy.core.mapping import Mapping
from prpy.core.parameters import number, one_of, whole_numbers
from prpy.core.trained import Trained
from prpy.io.matlab.mappings.compositions import node_from
from prpy.io.matlab.mappings.kernels import proximities, proximity
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, feature_names_of, finite, indices
from prpy.io.matlab.mappings.registry import builder
from prpy.io.matlab.values import Fields, is_empty, vector_of
from prpy.select.kernel_mapping import Representation
from prpy.transform.manifold.batch_embedding import OPTIMISERS, BatchEmbedding
from prpy.transform.manifold.classical_mds import ClassicalScaling
from prpy.transform.manifold.mds import Embedding, check_options
from prpy.transform.manifold.out_of_sample import Interpolation
from prpy.transform.manifold.som import Neurons

_MAX_ITER = 10**6  # of mds, for which early versions store no limit


@leaf("proxm")
def _proxm(data: Any, inputs: int, outputs: int) -> Leaf:
    objects, *arguments = data
    x = finite(objects, "objects", ANY, inputs or ANY)
    return Leaf(proximities(proximity(*arguments), x), feature_names_of(objects), inputs=x.shape[1])


@builder("kernelm")
def _kernelm(fields: Fields, is_first: bool) -> Mapping:
    w = node_from(fields["data"][0], is_first)
    if not isinstance(w, Trained):
        return w
    model = Representation(w, None, w.labels)
    return Trained(model, "kernelm", "", w.size_in, w.size_out, w.labels_in, w.labels)


def neurons_from(data: Any, inputs: int) -> Neurons:
    """The grid of a stored self-organising map."""
    rows, columns = whole_numbers(1)(vector_of(data["k"]), "the sides of its grid").tolist()
    neurons = finite(data["neurons"], "neurons", rows * columns, inputs)
    return Neurons(neurons, (rows, columns))


@leaf("som")
def _som(data: Any, inputs: int, outputs: int) -> Leaf:
    return Leaf(neurons_from(data, inputs))


@leaf("sammonm", "tsnem", "mapsd")
def _interpolation(data: Any, inputs: int, outputs: int) -> Leaf:
    v, objects, power = data
    x = finite(objects, "objects", ANY, inputs)
    v = finite(v, "weights", len(x), ANY)
    model = Interpolation(x, v, number(0)(power, "its power"))
    return Leaf(model, feature_names_of(objects), outputs=v.shape[1])  # early versions state two


def _classical_scaling(data: Any, inputs: int, outputs: int) -> ClassicalScaling:
    axes = finite(data[0], "eigenvectors", inputs or ANY, outputs or ANY)
    centre = finite(data[1], "means", len(axes))
    values = finite(data[2], "eigenvalues", axes.shape[1])
    rot = (axes - axes.mean(axis=0)) * np.sqrt(np.abs(values)) / (-2 * values)
    return ClassicalScaling(centre, rot, values)


@leaf("mds_cs")
def _mds_cs(data: Any, inputs: int, outputs: int) -> Leaf:
    return Leaf(_classical_scaling(data, inputs, outputs))


@leaf("mds")
def _mds(data: Any, inputs: int, outputs: int) -> Leaf:
    points, given, rows, scaling, v = data[:5]
    y = finite(points, "points", inputs or ANY, outputs or ANY)
    distinct = indices(rows, "an object", len(y))
    shape = len(distinct), y.shape[1]
    chosen = {key: given[key] for key in ("q", "init", "etol", "itmap", "isratio")}
    options = check_options(chosen | {"maxiter": min(given["maxiter"], _MAX_ITER)}, "its options")
    optim = one_of(*OPTIMISERS)(given["optim"], "its optimiser")
    if options.itmap == "no" and not is_empty(v):
        linear = finite(v, "weights", *shape)
        return Leaf(BatchEmbedding(y, distinct, options, optim, None, linear))
    has_scaling = options.init == "cs" and not is_empty(scaling)
    if has_scaling or options.init == "maxv":
        start = _classical_scaling(scaling["data"], *shape) if has_scaling else None
        return Leaf(BatchEmbedding(y, distinct, options, optim, start, None))
    # PRTools' start is then a matter of chance, and so is where it stops. This gives a minimum.
    repeats = np.setdiff1d(np.arange(len(y)), distinct)
    return Leaf(Embedding(y, repeats, np.zeros(0), options.q, None))
