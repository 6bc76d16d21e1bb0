"""The models inside PRTools' trained mappings that have no other mappings as parts."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from prpy.classify.decisions.labels import classc
from prpy.classify.dummy import ConstantOutputs
from prpy.classify.knn import NeighbourVotes, knnc
from prpy.core.dataset import Dataset
from prpy.core.inputs import features, labelled_part
from prpy.core.names import NO_NAMES
from prpy.core.stored import stored
from prpy.core.trained import Applied, Trained
from prpy.core.values import LogValues, Values
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, finite, indices, unusable, whole
from prpy.io.matlab.values import is_empty, matrix_of, names_of, vector_of
from prpy.transform.affine import Affine
from prpy.transform.column_selection import Selection
from prpy.transform.density.class_densities import ClassDensities
from prpy.transform.density.gaussian import NormalDensities
from prpy.transform.density.gaussian_mixture import Mixture
from prpy.transform.density.knn import knnm
from prpy.transform.density.parzen import parzen_densities
from prpy.transform.density.span import is_singular
from prpy.transform.feature_maps import Elementwise, Monomials
from prpy.transform.scaling import Scaling

_TOLERANCE = 1e-9
_EIGENVALUE_SHIFT = 1e-16  # which PRTools adds before it takes logarithms


@stored("stated_normals", "mean cov prior roots log_det")
@dataclass(frozen=True)
class StoredPrecisionNormals(Mixture):
    """Normal densities whose precision matrices and log-determinants are stored separately.

    They need not agree: PRTools takes the pseudo-inverse of a singular covariance, and counts
    the variance of ``nmc`` once in the determinant. ``roots @ roots.T`` is the precision.
    """

    roots: np.ndarray
    log_det: np.ndarray

    @cached_property
    def _whitening(self) -> tuple[np.ndarray, np.ndarray]:
        constant = self.mean.shape[1] * math.log(2 * math.pi)
        return self.roots, np.log(self.prior) - (self.log_det + constant) / 2


@stored("weighted_outputs", "inner weights")
@dataclass(frozen=True)
class WeightedOutputs:
    """A mapping's outputs times ``weights`` of 0 or more, as in ``Affine``, kept as logarithms."""

    inner: Applied
    weights: np.ndarray

    def apply(self, x: np.ndarray) -> Values:
        values = self.inner.apply(x)
        if not isinstance(values, LogValues):
            return Values(Affine(self.weights, np.zeros(1)).apply(values.array))
        if self.weights.ndim == 1:
            with np.errstate(divide="ignore"):
                return LogValues(values.log + np.log(self.weights))
        sums = [
            np.logaddexp.reduce(values.log[:, column > 0] + np.log(column[column > 0]), axis=1)
            for column in self.weights.T
        ]
        return LogValues(np.column_stack(sums))


def _square_root(precision: np.ndarray) -> np.ndarray:
    """A matrix square root, by an eigendecomposition."""
    # With a diagonal of ones, features in very different units lose no accuracy. That fails if
    # the diagonal has rounding errors for zeros, as in the pseudo-inverse for a constant feature.
    diagonal, symmetric = np.sqrt(np.abs(np.diag(precision))), (precision + precision.T) / 2
    for scales in np.where(diagonal > 0, diagonal, 1), np.ones(len(diagonal)):
        eigenvalues, eigenvectors = np.linalg.eigh(symmetric / scales / scales[:, None])
        if eigenvalues[0] >= -_TOLERANCE * eigenvalues[-1]:
            return scales[:, None] * eigenvectors * np.sqrt(eigenvalues.clip(0))
    raise unusable("a covariance matrix has a negative eigenvalue")


def mixture_from_precisions(
    mean: np.ndarray, precision: np.ndarray, log_det: np.ndarray, prior: np.ndarray
) -> Mixture:
    """``precision`` has diagonals or full matrices, as ``NormalDensities.cov`` has."""
    if not all(np.isfinite(part).all() for part in (mean, precision, log_det)):
        raise unusable("its densities have parameters that are not finite")
    if precision.ndim == 2:
        roots, cov = np.sqrt(precision), 1 / precision
        implied_log_det = -np.log(precision).sum(axis=1)
    elif any(map(is_singular, precision)):
        roots, cov = np.array(list(map(_square_root, precision))), np.linalg.pinv(precision)
        implied_log_det = np.full(len(precision), np.inf)
    else:
        roots, cov = np.array(list(map(_square_root, precision))), np.linalg.inv(precision)
        implied_log_det = -np.linalg.slogdet(precision)[1]
    if np.allclose(implied_log_det, log_det, rtol=0, atol=_TOLERANCE):
        return Mixture(mean, cov, prior)
    return StoredPrecisionNormals(mean, cov, prior, roots, log_det)


@leaf("normal_map")
def _normal_map(data: Any, inputs: int, outputs: int) -> Leaf:
    mean, prior = matrix_of(data["mean"]).reshape(-1, inputs), vector_of(data["prior"])
    used = np.flatnonzero(prior > 0)
    cov: np.ndarray = matrix_of(data["cov"]).astype(np.float64)
    if cov.ndim == 3:
        cov = np.moveaxis(cov, 2, 0)[used]
    else:
        cov = cov[None] if min(cov.shape) > 1 else cov.reshape(1, -1) * np.ones(inputs)
    if "det" in data:
        precision, log_det = cov, vector_of(data["det"])[used]
    else:  # early versions kept the covariances themselves
        cov = cov if cov.ndim == 3 else np.diag(cov[0])[None]
        eigenvalues = np.abs(np.linalg.eigvalsh(cov) + _EIGENVALUE_SHIFT)
        precision = np.linalg.pinv(cov, inputs * np.finfo(np.float64).eps, hermitian=True)
        log_det = np.log(eigenvalues).sum(axis=1) * np.ones(len(used))
    mean, prior = mean[used].astype(np.float64), prior[used]
    if "nlab" not in data:
        model = mixture_from_precisions(mean, precision, log_det, prior)
        densities = NormalDensities(**vars(model)) if type(model) is Mixture else model
        return Leaf(densities, columns=used, classifies=True)
    classes = indices(vector_of(data["nlab"])[used], "a class")
    columns, mixtures = np.unique(classes), []
    for members in (classes == column for column in columns):
        precisions = precision[members] if len(precision) > 1 else precision
        weights = prior[members] / prior[members].sum()
        mixtures.append(
            mixture_from_precisions(mean[members], precisions, log_det[members], weights)
        )
    class_priors = np.bincount(classes, prior)[columns]
    return Leaf(ClassDensities(tuple(mixtures), class_priors), columns=columns, classifies=True)


def _training_set(data: Any, inputs: int) -> Dataset:
    a = features(dataset_from(data[0]))
    if a.shape[1] != inputs:
        raise unusable(f"it takes {inputs} features, but its training set has {a.shape[1]}")
    return a


def _only_classes(a: Dataset, columns: np.ndarray) -> Dataset:
    labelling = a.labelling.with_cost(None).with_classes(columns)
    return labelled_part(a.relabelled(labelling))


@leaf("knn_map")
def _knn_map(data: Any, inputs: int, outputs: int) -> Leaf:
    a = _training_set(data, inputs)
    k = whole(data[1], "k", 1, len(a))
    if k == 1 or a.labtype == "soft":
        columns = np.flatnonzero(a.labelling.sizes)
        return Leaf(knnc(_only_classes(a, columns), k).model, a.featlab, columns, classifies=True)
    objects = a.data[a.nlab.argsort(kind="stable")]
    sizes = np.bincount(a.nlab, minlength=len(a.lablist) + 1)
    if not sizes[0]:
        return Leaf(NeighbourVotes(objects, sizes[1:], k), a.featlab, classifies=True)
    # Objects without a label count among the neighbours, and their votes are lost.
    model = NeighbourVotes(objects, sizes, k)
    w = Trained(model, "knn_map", "", inputs, len(sizes), NO_NAMES, NO_NAMES)
    return Leaf(Applied(w[:, 1:] * classc), a.featlab, classifies=True)


@leaf("parzen_map")
def _parzen_map(data: Any, inputs: int, outputs: int) -> Leaf:
    a = _training_set(data, inputs)
    prior = vector_of(data[2]) if len(data) > 2 else a.prior
    widths = np.broadcast_to(matrix_of(data[1]), (len(a.lablist), inputs))
    columns = np.flatnonzero((a.labelling.sizes > 0) & (widths > 0).all(axis=1))
    widths = widths[columns]
    model = parzen_densities(_only_classes(a, columns), widths if np.ptp(widths) else widths[0, 0])
    return Leaf(replace(model, prior=prior[columns]), a.featlab, columns, classifies=True)


@leaf("knnm")
def _knnm(data: Any, inputs: int, outputs: int) -> Leaf:
    a = _training_set(data, inputs)
    return Leaf(knnm(+a, whole(data[1], "k", 1)).model, a.featlab)


@leaf("affine")
def _affine(data: Any, inputs: int, outputs: int) -> Leaf:
    rot = finite(data["rot"], "weights", ANY, ANY)
    offset = finite(data["offset"], "offsets", ANY)
    if len(rot) == 1 and inputs > 1:
        rot = rot.reshape(inputs)
    elif rot.shape[1] == 1 and outputs == 2:  # a discriminant between two classes
        rot, offset = np.hstack([rot, -rot]), np.hstack([offset, -offset])
    return Leaf(Affine(rot, offset), names_of(data.get("lablist_in")))


@leaf("onec")
def _onec(data: Any, inputs: int, outputs: int) -> Leaf:
    chosen = whole(np.ravel(data)[0], "class", 1, outputs)
    return Leaf(ConstantOutputs(np.eye(1, outputs, chosen - 1)[0]), classifies=True)


@leaf("featsel")
def _featsel(data: Any, inputs: int, outputs: int) -> Leaf:
    chosen, invert = [*data, None][:2] if isinstance(data, list) else (data, None)
    if (mask := np.asarray(chosen)).dtype == bool:
        chosen = np.flatnonzero(mask) + 1
    selected = indices(chosen, "a feature", inputs)
    if not is_empty(invert) and invert:
        selected = np.delete(np.arange(inputs), selected)
    if not len(selected):
        raise unusable("it selects no features")
    return Leaf(Selection(selected, NO_NAMES), outputs=len(selected))


@leaf("cmapm")
def _cmapm(data: Any, inputs: int, outputs: int) -> Leaf:
    kind, *parameters = data
    if kind == "featsel":
        return _featsel(parameters[0], inputs, outputs)
    if kind == "polynomial":
        return Leaf(Monomials(finite(parameters[0], "powers", outputs, inputs)), outputs=outputs)
    if kind == "normalize":
        shift, factors, *clip = parameters
        return Leaf(Scaling(vector_of(shift), 1 / vector_of(factors), any(clip)))
    if kind not in ("exp", "nexp", "log"):
        raise unusable(f"cmapm has no type {kind!r}")
    return Leaf(Elementwise(kind), outputs=inputs)
