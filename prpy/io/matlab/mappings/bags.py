"""The mappings of the mil toolbox. ``misvm`` is stored as ``libsvc`` and ``milcombine``."""

from dataclasses import replace
from typing import Any

from prpy.bags.citation_knn import CitationKNN
from prpy.bags.combining import check_output_rule
from prpy.bags.instance_classifiers import CombinedInstances
from prpy.bags.miles import EmbeddedInstances
from prpy.bags.proximities import BagProximities, check_kpar, check_ktype
from prpy.bags.sets import genmil
from prpy.bags.vectors import BagStatistics, check_rtype, output_count
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.dataset import Dataset
from prpy.core.inputs import features
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.mappings.compositions import arguments_from, node_from
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, finite, indices, unusable, whole
from prpy.io.matlab.mappings.routines import adapter, call
from prpy.io.matlab.values import Fields
from prpy.oneclass.proximities import check_parameter, check_type, kernel_of


def _argument(stored: Any) -> Any:
    return arguments_from([stored])[0]


def _leaf(model: Any, outputs: int, **fields: Any) -> Leaf:
    """With the outputs stated, since a model of bags cannot be tried on one object."""
    return Leaf(model, outputs=outputs, **fields)


def _proximities(a: Dataset, data: Any) -> BagProximities:
    ktype, kpar = check_ktype(data["ktype"], "its type"), _argument(data["kpar"])
    return BagProximities.of(a, ktype, None if kpar is None else check_kpar(kpar, "its parameter"))


@leaf("milvector")
def _milvector(data: Any, inputs: int, outputs: int) -> Leaf:
    rtype = check_rtype(data[0], "its type")
    if output_count(rtype, inputs) != outputs:
        raise unusable(f"its milvector does not give the {outputs} outputs that it states")
    return _leaf(BagStatistics(rtype, NO_NAMES), outputs)


@leaf("milproxm")
def _milproxm(data: Any, inputs: int, outputs: int) -> Leaf:
    if not (bags := [finite(bag, "instances", ANY, inputs) for bag in data["bags"]]):
        raise unusable("its milproxm has no bags")
    return _leaf(_proximities(genmil(bags), data), len(bags))


@leaf("simple_mil")
def _simple_mil(data: Any, inputs: int, outputs: int) -> Leaf:
    w = node_from(data["w"], is_first=False)
    if w.kind != "trained" or gives_bag_rows(w) or w.size_in != inputs or not w.size_out:
        raise unusable(f"its simple_mil has no classifier of instances with {inputs} features")
    rule = check_output_rule(_argument(data["frac"]), "its combining rule")
    return _leaf(CombinedInstances(w, rule), w.size_out, classifies=True)


@leaf("citation_mil")
def _citation_mil(data: Any, inputs: int, outputs: int) -> Leaf:
    a = features(dataset_from(data["x"]))
    proximities = _proximities(a.relabelled(a.labelling.unlabelled(len(a))), data)
    if proximities.ktype in ("miRBF", "miGraph", "rwk", "spk"):
        raise unusable("its citation_mil takes the least similar bags for the nearest")
    count = len(proximities.sizes)
    positive = finite(data["lab"], "labels", count) > 0
    k, radii = whole(data["num_ref"], "k", 1, count), finite(data["D"], "distances", count)
    model = CitationKNN(proximities, positive, k, radii)
    return _leaf(model, 2, labels_in=a.featlab, classifies=True, inputs=a.shape[1])


@leaf("miles")
def _miles(data: Any, inputs: int, outputs: int) -> Leaf:
    stored = data["kernelmap"]["data"]
    instances = finite(stored["A"], "instances", ANY, inputs)
    a = dataset_from(stored["A"]) if isinstance(stored["A"], Fields) else Dataset(instances)
    type, p = check_type(stored["type"], "its kernel"), _argument(stored["s"])
    kernel = kernel_of(a, type, check_parameter(p, "its kernel parameter"), "its kernel parameter")
    support = indices(data["I"], "an instance", len(instances))
    weights, intercept = finite(data["w"], "weights", len(support)), finite(data["w0"], "bias", 1)
    selected = replace(kernel, objects=instances[support])
    model = EmbeddedInstances(selected, weights, intercept.item(), support)
    return _leaf(model, 2, classifies=True)


@adapter("miles")
def _untrained_miles(*arguments: Any) -> Mapping:
    return call("miles", *arguments[:3])  # the fourth chooses a solver
