"""DisTools' mappings: embeddings, and classifiers of dissimilarities."""

from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, described, on_behalf_of
from prpy.core.inputs import features, labelled_part
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, match_names
from prpy.core.parameters import positive
from prpy.core.stored import stored, within
from prpy.dissimilarity.knn import PrototypeVotes
from prpy.dissimilarity.parzen import PrototypeKernels
from prpy.dissimilarity.pseudo_euclidean.distances import pe_distm, pseudo_euclidean_votes
from prpy.dissimilarity.pseudo_euclidean.embedding import PseudoEuclideanEmbedding
from prpy.dissimilarity.transforms import DissimilarityScale
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, finite, indices, stated_size, unusable, whole
from prpy.io.matlab.mappings.registry import REWRITES, builder
from prpy.io.matlab.mappings.routines import adapter, call
from prpy.io.matlab.values import Fields, names_of, vector_of


@leaf("disnorm")
def _disnorm(data: Any, inputs: int, outputs: int) -> Leaf:
    return Leaf(DissimilarityScale(positive(vector_of(data[0]), "its scale")), outputs=inputs)


@leaf("pe_em", "psem")
def _embedding(data: Any, inputs: int, outputs: int) -> Leaf:
    keys = ("evec", "mdis", "mean", "eval")
    axes, centre, origin, eigenvalues = data[:4] if isinstance(data, list) else map(data.get, keys)
    axes = finite(axes, "eigenvectors", inputs or ANY, outputs or ANY)
    eigenvalues = finite(eigenvalues, "eigenvalues", axes.shape[1])
    if not eigenvalues.all():
        raise unusable("one of its eigenvalues is 0")
    centre, origin = finite(centre, "means", len(axes)), whole(origin, "origin", 0, len(axes))
    return Leaf(PseudoEuclideanEmbedding.of(axes, eigenvalues, centre, origin - 1))


@leaf("parzend_map")
def _parzenddc(data: Any, inputs: int, outputs: int) -> Leaf:
    columns = indices(data["objects"], "a prototype", inputs)
    classes = indices(finite(data["nlab"], "classes", len(columns)), "a class", outputs)
    prior = finite(data["prior"], "priors", outputs)
    widths, h = finite(data["smoothpar"], "widths", len(columns)), np.ones(outputs)
    h[classes] = widths
    is_plain = np.all(h[classes] == widths) and np.all(vector_of(data["weights"]) == 1)
    if not is_plain or h.min() <= 0 or prior.min() < 0:
        raise unusable("its widths, weights or priors are not as parzenddc makes them")
    nlab = np.zeros(inputs, np.int64)
    nlab[columns] = classes + 1
    return Leaf(PrototypeKernels(nlab, prior, h, NO_NAMES), classifies=True)


@leaf("pe_knnc")
def _pe_knnc(data: Any, inputs: int, outputs: int) -> Leaf:
    a = labelled_part(features(dataset_from(data[0])))
    if a.shape[1] != inputs:
        raise unusable(f"its objects have {counted(a.shape[1], 'feature')}, not {inputs}")
    return Leaf(pseudo_euclidean_votes(a, whole(data[1], "k", 1, len(a))), classifies=True)


@stored(
    "votes_by_feature_labels",
    "k columns size_in labels",
    holds=lambda x: within(x.columns, x.size_in) and within(x.k, len(x.columns) + 1, 1),
)
class VotesByFeatureLabels(Mapping):
    """DisTools' ``knndc``, which reads the prototypes' classes from the data that it gets."""

    kind = "trained"

    def __init__(self, k: int, columns: np.ndarray, size_in: int, labels: np.ndarray) -> None:
        self.k, self.columns, self.size_in, self.labels = k, columns, size_in, labels
        self.size_out = len(labels)

    def _map(self, data: Any) -> Dataset:
        with on_behalf_of("knndc"):
            d = features(data)
            is_labelled = len(d.featlab) == self.size_in
            nlab = match_names(d.featlab, self.labels)[self.columns] if is_labelled else np.zeros(1)
            if not nlab.all():
                raise PrpyError(
                    "DisTools does not store the classes of the prototypes, so the data needs "
                    f"{self.size_in} feature labels from {described(self.labels.tolist())}. "
                    "Set them with setfeatlab."
                )
            model = PrototypeVotes(self.columns, nlab - 1, self.labels, self.k, np.nan)
            return d.with_values(model.apply(d.data), self.labels).replace(classified=True)


@builder("knndc")
def _knndc(fields: Fields, is_first: bool) -> Mapping:
    (k, columns), inputs = fields["data"], stated_size(fields, "size_in")
    columns, labels = indices(columns, "a prototype", inputs), names_of(fields["labels"])
    return VotesByFeatureLabels(whole(k, "k", 1, len(columns)), columns, inputs, labels)


def _is_trained(node: Any, routine: str) -> bool:
    found = [node.get("mapping_file"), node.get("mapping_type")] if isinstance(node, Fields) else []
    are_texts = all(isinstance(text, str) for text in found)
    return are_texts and found in ([routine, "trained"], [routine, "fixed"])


def _as_fixed(node: Any) -> Any:
    """A selection or a scaling as a fixed step, which passes the feature labels on."""
    fixed = {"mapping_type": "fixed", "size_in": 0, "size_out": 0}
    if _is_trained(node, "sequential"):
        return Fields(node, **fixed, data=list(map(_as_fixed, node["data"])))
    if _is_trained(node, "disnorm"):
        return Fields(node, **fixed, mapping_file="dissimt", data=["scale", node["data"][0]])
    return Fields(node, **fixed) if _is_trained(node, "featsel") else node


def _with_feature_labels_for_knndc(fields: Fields) -> Fields:
    last = fields
    while _is_trained(last, "sequential"):
        last = last["data"][-1]
    return _as_fixed(fields) if _is_trained(last, "knndc") else fields


REWRITES.append(_with_feature_labels_for_knndc)


def _untrained_embedding(name: str, alf: Any = None, origin: Any = None, *_: Any) -> Mapping:
    return call(name, alf, origin or None)  # 0 is the mean


@adapter("pe_em")
def _untrained_pe_em(*arguments: Any) -> Mapping:
    return _untrained_embedding("pe_em", *arguments)


@adapter("psem")
def _untrained_psem(*arguments: Any) -> Mapping:
    return _untrained_embedding("psem", *arguments)


@stored("untrained_pe_distm")
class UntrainedDistances(Mapping):
    """DisTools' ``pe_distm`` without prototypes, which it takes from its training set."""

    kind, name = "untrained", "pe_distm"

    def _map(self, data: Any) -> Mapping:
        return pe_distm(None, data)


@adapter("pe_distm")
def _pe_distm(b: Any = None) -> Mapping:
    return UntrainedDistances() if isinstance(b, str) else call("pe_distm", b=b)
