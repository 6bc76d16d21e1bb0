"""Mappings of PRTools 3, as the fields of later versions that give the same outputs.

There ``m`` is the routine, ``d`` its data and ``p`` further parameters; ``k`` and ``c`` are the
sizes, ``l`` the labels and ``v`` the scale. Classifiers give log odds, and ``s`` asks for their
sigmoids, scaled to sum to 1.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.parameters import whole_numbers
from prpy.io.matlab.mappings.parameters import NORMALISED, SIGMOID, unusable
from prpy.io.matlab.mappings.routines import lacking
from prpy.io.matlab.values import Fields, is_empty, matrix_of, names_of, vector_of

_FIELDS = {"d", "l", "c", "k", "v", "p", "m", "s"}
_RENAMED = {"classd": "labeld", "invsig": "invsigm", "majorc": "votec"}
_FEATURE_MAPS = ("exp", "featsel", "log", "nexp", "normalize", "polynomial")
_PRODUCT_SHIFT = 1e-100  # which prodc adds before it takes logarithms


def is_version_3(fields: Fields) -> bool:
    """Whether these are the fields of a mapping of PRTools 3."""
    return fields.keys() >= _FIELDS


def _node(routine: str, data: Any, inputs: int = 0, outputs: int = 0, **more: Any) -> Fields:
    """A trained mapping, or without a size a fixed one."""
    kind = "trained" if inputs else "fixed"
    sizes = {"size_in": float(inputs), "size_out": float(outputs)}
    plain = {"labels": None, "scale": 1.0, "out_conv": 0, "cost": None, "name": None}
    return Fields(
        {"mapping_file": routine, "mapping_type": kind, "data": data} | sizes | plain | more
    )


def _chain(first: Fields, *more: Fields) -> Fields:
    for step in more:
        first = _node("sequential", [first, step])
    return first


def _affine(weights: Any, outputs: int = 0) -> Fields:
    """From weights that have the offset as their last row."""
    w = matrix_of(weights)
    return _node("affine", Fields(rot=w[:-1], offset=w[-1:]), len(w) - 1, outputs or w.shape[1])


def _network(old: Fields, inputs: int, outputs: int) -> Fields:
    sizes = whole_numbers(1)(vector_of(old["p"]), "its numbers of units")
    shapes = [(before + 1, after) for before, after in pairwise(sizes)]
    weights = np.split(vector_of(old["d"]), np.cumsum([np.prod(shape) for shape in shapes]))
    *hidden, last = (w.reshape(shape, order="F") for w, shape in zip(weights, shapes, strict=False))
    layers = [step for w in hidden for step in (_affine(w), _node("sigm", []))]
    return _chain(*layers, _affine(last, outputs))


def _support_vectors(old: Fields, inputs: int, outputs: int) -> Fields:
    centre, objects, *weights = old["d"]
    objects = matrix_of(objects["d"] if isinstance(objects, Fields) else objects)
    steps = [_node("proxm", [objects, *old["p"], None], inputs, len(objects))]
    if not is_empty(centre):
        shift = [vector_of(centre), np.ones(inputs)]
        steps.insert(0, _node("cmapm", ["normalize", *shift], inputs, inputs))
    return _chain(*steps, *(_affine(w, outputs) for w in weights))


def _quadratic(old: Fields, inputs: int, outputs: int) -> Fields:
    both = _node("quadrc", old["d"], inputs, 2)
    return both if outputs == 2 else _chain(both, _node("featsel", 1.0, 2, 1))


def _normal_densities(old: Fields, inputs: int, outputs: int) -> Fields:
    """They are scaled so that the highest peak is 1."""
    mean, cov, prior = old["d"]
    mean = mean["d"] if isinstance(mean, Fields) else mean
    cov, prior = matrix_of(cov), vector_of(prior)
    log_det = np.linalg.slogdet(2 * np.pi * np.moveaxis(np.atleast_3d(cov), 2, 0))[1]
    if not np.isfinite(log_det).all():
        raise unusable("a covariance matrix is singular")
    peak = np.max(prior * np.exp(-log_det / 2))
    return _node("normal_map", Fields(mean=mean, cov=cov, prior=prior / peak), inputs, outputs)


def _neighbours(old: Fields, inputs: int, outputs: int) -> Fields:
    if old["p"] == 2:
        raise PrpyError(
            "PRTools 3 has a rule of its own for two neighbours. Train prpy's knnc on its objects."
        )
    return _node("knn_map", [old["d"], old["p"]], inputs, outputs)


def _parzen(old: Fields, inputs: int, outputs: int) -> Fields:
    data = [old["d"], vector_of(old["p"])[:, None]]
    return _node("parzen_map", data, inputs, outputs, out_conv=NORMALISED)


_Translation = Callable[[Fields, int, int], Fields]
_MODELS: dict[str, _Translation] = {
    "affine": lambda old, inputs, outputs: _affine(old["d"], outputs),
    "neurnet": _network,
    "quadratic": _quadratic,
    "support-vector": _support_vectors,
}
# PRTools 3 gives the log odds of these outputs.
_CONFIDENCES: dict[str, _Translation] = {
    "knn_map": _neighbours,
    "normal_map": _normal_densities,
    "parzen_map": _parzen,
}


def _composition(old: Fields, one_column: bool) -> Fields:
    if old["m"] != "sequential":
        return _node(old["m"], list(map(from_version_3, old["d"])))
    before, after = old["d"]
    return _chain(from_version_3(before, after["k"] == 1), from_version_3(after, one_column))


def _rule(routine: str) -> Fields:
    """A fixed rule after trained classifiers. The product is a geometric mean."""
    if routine == "majorc":
        raise lacking(routine)
    if routine != "prodc":
        return _node(routine, [])
    before = _node("mapm", ["plus", _PRODUCT_SHIFT]), _node("mapm", ["log"])
    return _chain(*before, _node("meanc", []), _node("mapm", ["exp"]))


def from_version_3(old: Fields, one_column: bool = False) -> Fields:
    """The later fields. A two-class discriminant gets two outputs, unless ``one_column``."""
    routine, data, inputs, outputs = old["m"], old["d"], int(old["k"]), int(old["c"])
    if np.isfinite(vector_of(old.get("r"))).any():
        raise PrpyError("it has a reject value of PRTools 3. Train it again, and add rejectm.")
    if is_empty(routine):
        return _node("unitm", [])
    if isinstance(data, str) and data in ("fixed", "combiner"):
        if routine == "classc":
            return _chain(_node("sigm", []), _node("classc", []))
        return _node(_RENAMED.get(routine, routine), [])
    if outputs == 1 and len(names_of(old["l"])) == 2 and not one_column:
        outputs = 2
    finish = {
        "labels": old["l"],
        "scale": old["v"],
        "out_conv": (SIGMOID | NORMALISED) * int(old["s"]),
    }
    if routine in ("sequential", "stacked", "parallel"):
        new = _composition(old, one_column)
    elif not outputs:
        new = _node(routine, data, mapping_type="untrained")
    elif isinstance(data, float) and np.isnan(data):
        new = _rule(routine)
    elif routine in _FEATURE_MAPS:
        new = _node(
            "cmapm", [routine, *(data if isinstance(data, list) else [data])], inputs, outputs
        )
    elif routine in _MODELS:
        new = _MODELS[routine](old, inputs, outputs)
    elif routine not in _CONFIDENCES:
        raise lacking(routine)
    else:
        new = _CONFIDENCES[routine](old, inputs, outputs)
        if old["s"] and np.all(vector_of(old["v"]) == 1):  # the sigmoid would undo the log odds
            finish["out_conv"] = NORMALISED
        else:
            new = _chain(new, _node("invsigm", []))
    return Fields(new | finish)
