"""The mappings that make_kernels.m saved, and the checks that each of them must pass."""

import copy
import pickle

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.io.matlab.mappings import is_mapping, mapping_from
from prpy.io.matlab.values import LAYOUT_ERRORS, Fields, names_of
from prpy.io.matlab.variables import read_plain
from tests.io.matlab_files import FILES

STORED = read_plain(FILES / "kernels.mat")
CASES = {case["recipe"]: case for topic in STORED.values() for case in topic}
T = CASES["svc(two)"]["inputs"]


def recipes(topic):
    return [case["recipe"] for case in STORED[topic]]


def fields_of(recipe):
    return copy.deepcopy(CASES[recipe]["w"])


def loaded(recipe):
    return mapping_from(CASES[recipe]["w"])


def check_outputs(recipe, folder):
    case, w = CASES[recipe], loaded(recipe)
    x, expected = case["inputs"], case["outputs"]
    d = prdataset(x) * w
    # Through the finite differences of scg, rounding moves PRTools' own outputs by up to 1e-5.
    tolerance = 3e-5 if "scg" in recipe else 1e-9
    assert_allclose(+d, expected, rtol=0, atol=tolerance * np.abs(expected).max())
    assert w.size_out == d.shape[1]
    if recipe not in recipes("regression") and len(names := names_of(case["names"])):
        assert d.featlab.tolist() == names.tolist()
    save(folder / "w.prpy", w)
    for again in load(folder / "w.prpy"), pickle.loads(pickle.dumps(w)):
        assert_array_equal(+(x * again), +d)


def _places(value):
    """Each container and key under which a model has numbers."""
    if isinstance(value, Fields) and (is_mapping(value) or "featsize" in value):
        keys = ["data", "size_in"] if is_mapping(value) else ["data"]
    else:
        keys = list(value) if isinstance(value, dict) else range(len(value))
    for key in keys:
        if isinstance(value[key], dict | list):
            yield from _places(value[key])
        elif isinstance(value[key], np.ndarray | np.number):
            yield value, key


def check_damage(recipe, folder):
    check_damaged_fields(fields_of(recipe), folder)


def check_damaged_fields(fields, folder):
    """With any one parameter spoilt, the mapping is refused, or else is sound."""
    refused = 0
    for container, key in list(_places(fields)):
        sound = container[key]
        matrix = np.atleast_2d(sound)
        for spoilt in (matrix[1:], matrix[:, 1:], sound * np.nan, -sound, sound * 0, sound + 1e5):
            container[key] = spoilt
            try:
                with np.errstate(divide="raise", invalid="raise", over="raise"):
                    w = mapping_from(fields)
            except (PrpyError, *LAYOUT_ERRORS):
                refused += 1
                continue
            save(folder / "w.prpy", w)  # which checks all shapes and indices
        container[key] = sound
    assert refused
