"""Each model in the layout of PRTools' field ``data``: a struct as a dict, or cells as a list.

An entry that takes work, or that may not exist, is a function without arguments.
"""

import math
from collections.abc import Sequence
from functools import partial, singledispatch
from typing import Any, NoReturn

import numpy as np

from prpy.classify.decisions.calibration import Hyperplane
from prpy.classify.knn import NeighbourVotes
from prpy.classify.multiclass import OneVsRest
from prpy.classify.quadratic import QuadraticDiscriminant
from prpy.classify.subspace import ProjectedNormals
from prpy.classify.svm.svc import OneVsRestSVM
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.labelling import Labelling
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.trained import Applied, Trained
from prpy.io.matlab.mappings.models import StoredPrecisionNormals
from prpy.regress.kernel_smoother import NadarayaWatson
from prpy.regress.knn import NeighbourMeans
from prpy.regress.linear import LinearFit, PolynomialFit
from prpy.select.kernel_mapping import Representation
from prpy.transform.column_selection import Selection
from prpy.transform.density.class_densities import ClassDensities, TotalDensity
from prpy.transform.density.gaussian import NormalDensities
from prpy.transform.density.knn import NeighbourDensity
from prpy.transform.density.low_rank import SpannedNormals
from prpy.transform.density.parzen import KernelDensity
from prpy.transform.distances_kernels import Proximities
from prpy.transform.manifold.som import Neurons
from prpy.transform.scaling import Scaling

Layout = dict[str, Any] | list[Any] | None
Normals = NormalDensities | SpannedNormals


@singledispatch
def layout_of(model: Any, w: Trained) -> Layout:
    """None if the model is laid out in its own way only."""
    return None


def _not_kept(what: str, remedy: str) -> NoReturn:
    raise PrpyError(f"prpy does not keep {what}. {remedy}")


def _classes(w: Trained, count: int) -> np.ndarray:
    """The names of the classes that the model has outputs for."""
    if not len(w.labels) or not w.classifies:
        return np.arange(1, count + 1)
    return (w.labels if w.columns is None else w.labels[w.columns])[:count]


def _training_set(w: Trained, sets: Sequence[np.ndarray]) -> Dataset:
    """From the objects of each class."""
    nlab = np.repeat(np.arange(1, len(sets) + 1), list(map(len, sets)))
    a = Dataset(np.vstack(sets), featlab=w.labels_in if len(w.labels_in) else None)
    return a.relabelled(Labelling(nlab, _classes(w, len(sets))))


def _with_model(w: Trained, model: Any, outputs: slice | None = None) -> Trained:
    """A part of ``w``: without its costs, and with only these outputs."""
    labels = _classes(w, w.size_out if w.cost is None else len(w.cost))[outputs or slice(None)]
    return Trained(model, w.routine, w.name, w.size_in, len(labels), w.labels_in, labels)


@layout_of.register
def _hyperplane(model: Hyperplane, w: Trained) -> Layout:
    rot, offset = model.rot, model.offset
    if rot.ndim == 1:
        rot, offset = np.column_stack([rot, -rot]), np.hstack([offset, -offset])
    return {"rot": rot, "offset": offset + np.zeros(rot.shape[1]), "lablist_in": w.labels_in}


@layout_of.register
def _clipped_scaling(model: Scaling, w: Trained) -> Layout:
    return ["normalize", model.centre, 1 / model.scale, int(model.clip)]


def precisions_of(model: Normals) -> tuple[np.ndarray, np.ndarray]:
    """The inverse covariances, stacked or pooled as ``cov`` is, and each one's log-determinant."""
    if isinstance(model, StoredPrecisionNormals):
        roots = model.roots
        return roots**2 if roots.ndim == 2 else roots @ roots.mT, model.log_det
    cov, each = model.cov, np.ones(len(model.mean))
    if cov.ndim == 2:
        return 1 / cov, np.log(cov).sum(axis=1) * each
    scales = np.sqrt(np.diagonal(cov, axis1=1, axis2=2))
    products = scales[:, :, None] * scales[:, None]  # so that the units of the features drop out
    log_det = np.linalg.slogdet(cov / products)[1] + 2 * np.log(scales).sum(axis=1)
    return np.linalg.pinv(cov / products, hermitian=True) / products, log_det * each


def _full_precisions(model: Normals) -> np.ndarray:
    """A K x K matrix for each component."""
    precisions, (count, size) = precisions_of(model)[0], model.mean.shape
    matrices = precisions if precisions.ndim == 3 else precisions[:, :, None] * np.eye(size)
    return np.broadcast_to(matrices, (count, size, size))


def _cov_field(models: Sequence[Normals], routine: str) -> Any:
    if len(models) > 1 or len(precisions := precisions_of(models[0])[0]) > 1:
        return np.moveaxis(np.concatenate(list(map(_full_precisions, models))), 0, 2)
    return float(precisions[0, 0]) if routine == "nmc" else precisions[0]


def _normal_map(models: Sequence[Normals], weights: Any, w: Trained) -> dict[str, Any]:
    return {
        "mean": np.vstack([model.mean for model in models]),
        "cov": partial(_cov_field, models, w.routine),
        "prior": np.hstack([p * model.prior for p, model in zip(weights, models, strict=True)]),
        "det": lambda: np.hstack([precisions_of(model)[1] for model in models]),
    }


@layout_of.register(NormalDensities)
@layout_of.register(SpannedNormals)
def _normals(model: Normals, w: Trained) -> Layout:
    return _normal_map([model], [1], w)


@layout_of.register
def _class_densities(model: ClassDensities, w: Trained) -> Layout:
    parts = model.parts
    if isinstance(parts[0], Normals):
        nlab = np.repeat(np.arange(1, len(parts) + 1), [len(part.mean) for part in parts])
        return _normal_map(parts, model.prior, w) | {"nlab": nlab}
    if isinstance(parts[0], KernelDensity):
        a = partial(_training_set, w, [part.objects for part in parts])
        return [a, np.array([part.bandwidths for part in parts]), model.prior]
    if isinstance(parts[0], NeighbourDensity):
        sets = [part.objects * part.stds + part.origin for part in parts]
        return [partial(_training_set, w, sets), parts[0].k]
    return None


@layout_of.register
def _total_density(model: TotalDensity, w: Trained) -> Layout:
    return layout_of(model.classes, w)


@layout_of.register
def _neighbour_votes(model: NeighbourVotes, w: Trained) -> Layout:
    return [partial(_training_set, w, np.split(model.objects, model.sizes.cumsum()[:-1])), model.k]


@layout_of.register
def _quadratic(model: QuadraticDiscriminant, w: Trained) -> Layout:
    """``x @ square @ x + x @ linear + constant``, before the scale of the sigmoid."""
    precisions, mean = _full_precisions(model.densities), model.densities.mean
    linear = np.einsum("ck,ckl->cl", mean, precisions)
    constants = np.vecdot(linear, mean) + precisions_of(model.densities)[1]
    square = precisions[1] - precisions[0]
    return [float(constants[1] - constants[0]), 2 * (linear[0] - linear[1]), square]


@layout_of.register
def _one_vs_rest(model: OneVsRest, w: Trained) -> Layout:
    names = _classes(w, len(model.models))
    two = [
        part.mapping
        if type(part) is Applied
        else Trained(part, w.routine, w.name, w.size_in, 2, w.labels_in, NO_NAMES)
        for part in model.models
    ]
    return [
        Trained(Applied(part[:, :1]), w.routine, w.name, w.size_in, 1, w.labels_in, names[[n]])
        for n, part in enumerate(two)
    ]


@layout_of.register
def _svm(model: OneVsRestSVM, w: Trained) -> Layout:
    if (f := model.discriminants) is None:
        return None
    objects: Any = partial(
        _not_kept,
        "the support objects of this SVM, or their coefficients",
        "Their rows are w.support, and the weights are w.discriminants.weights.",
    )
    v = objects
    if hasattr(f.basis, "objects"):
        objects = partial(Dataset, f.basis.objects)  # type: ignore[union-attr]
        v = np.vstack([f.weights, f.intercept])
    return [f.centre, objects, v, model.kernel, model.support]


@layout_of.register
def _projected_normals(model: ProjectedNormals, w: Trained) -> Layout:
    if model.projection is None:
        return layout_of(model.densities, w)
    densities = _with_model(w, model.densities)
    densities.size_in, densities.labels_in, densities.classifies = model.n, NO_NAMES, True
    sizes, names = (w.size_in, model.n), (w.labels_in, NO_NAMES)
    return [Trained(model.projection, w.routine, w.name, *sizes, *names), densities]


@layout_of.register
def _selection(model: Selection, w: Trained) -> Layout:
    return [model.selected]


@layout_of.register
def _proximities(model: Proximities, w: Trained) -> Layout:
    objects: Any = partial(Dataset, model.objects, model.featlab if len(model.featlab) else None)
    if model.weights is not None or model.type in "og":
        objects = partial(_not_kept, "these objects as they came", "See w.objects.")
    return [objects, model.type, model.p, model.weights]


@layout_of.register
def _representation(model: Representation, w: Trained) -> Layout:
    return [model.mapping]


@layout_of.register
def _linear_fit(model: LinearFit, w: Trained) -> Layout:
    return {"beta": np.vstack([model.offset, model.rot]), "n": 1}


@layout_of.register
def _polynomial_fit(model: PolynomialFit, w: Trained) -> Layout:
    """The powers of ``x - origin``, expanded by the binomial theorem into those of ``x``."""
    shifted = model.rot.reshape(model.n, len(model.origin), len(model.offset))
    plain = np.zeros((model.n + 1, *shifted.shape[1:]))
    for power, weights in enumerate(shifted, 1):
        for lower in range(power + 1):
            factors = math.comb(power, lower) * (-model.origin) ** (power - lower)
            plain[lower] += factors[:, None] * weights
    return {"beta": np.vstack([model.offset + plain[0].sum(axis=0), *plain[1:]]), "n": model.n}


@layout_of.register
def _neighbour_means(model: NeighbourMeans, w: Trained) -> Layout:
    return {"x": model.objects, "y": model.targets, "k": model.k}


@layout_of.register
def _kernel_smoother(model: NadarayaWatson, w: Trained) -> Layout:
    return {"x": model.objects, "y": model.targets, "h": model.h}


@layout_of.register
def _neurons(model: Neurons, w: Trained) -> Layout:
    return {"k": model.k, "neurons": model.neurons}


def one_vs_rest_hyperplanes(w: Trained, model: Hyperplane) -> list[Mapping]:
    """The discriminant of each class, as PRTools stacks them."""
    parts = [slice(n, n + 1) for n in range(model.rot.shape[1])]
    origin, offset = np.zeros(w.size_in), model.offset + np.zeros(len(parts))
    return [_with_model(w, Hyperplane(origin, model.rot[:, n], offset[n]), n) for n in parts]
