"""dd_tools' data descriptions, as make_descriptions.m stored them: loaded, and trained again."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prpy
from prpy import *
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.mappings import mapping_from
from prpy.io.matlab.variables import read_plain
from tests.io.matlab.kernel_cases import check_damaged_fields
from tests.io.matlab_files import FILES

STORED = read_plain(FILES / "descriptions.mat")
CASES = {case["recipe"]: case for case in STORED["cases"]}
SETS = {name: STORED[name] for name in ("x", "grid", "wide", "d", "skew")}
SCOPE = vars(prpy) | SETS | {"a": dataset_from(STORED["a"]), "one": STORED["x"][:, :1]}
ONE_OF_EACH = list({recipe.split("(")[0]: recipe for recipe in reversed(CASES)}.values())
ROBUST = [recipe for recipe in CASES if recipe.startswith("rob_gauss_dd")]
REPEATABLE = [recipe for recipe in CASES if CASES[recipe]["repeats"] and recipe not in ROBUST]
# These search for a width.
ITERATED = ("parzen_dd", "nparzen_dd")


def check(w, case, tolerance):
    x, expected = case["inputs"].reshape(len(case["outputs"]), -1), case["outputs"]
    d = x * w
    assert_allclose(+d, expected, rtol=0, atol=tolerance * np.abs(expected).max())
    assert d.featlab.tolist() == ["target", "outlier"]
    return x, +d


@pytest.mark.parametrize("recipe", CASES)
def test_a_stored_description_gives_its_outputs(recipe, tmp_path):
    w = mapping_from(CASES[recipe]["w"])
    x, outputs = check(w, CASES[recipe], 1e-8)
    save(tmp_path / "w.prpy", w)
    assert_array_equal(+(x * load(tmp_path / "w.prpy")), outputs)


@pytest.mark.parametrize("recipe", REPEATABLE)
def test_training_gives_the_same(recipe):
    randreset()
    check(eval(recipe, SCOPE), CASES[recipe], 2e-4 if recipe.startswith(ITERATED) else 1e-8)


@pytest.mark.parametrize("recipe", ROBUST)
def test_the_robust_gaussian_has_the_stored_factors_in_the_other_order(recipe):
    w, stored = eval(recipe, SCOPE), mapping_from(CASES[recipe]["w"])
    lower = np.linalg.cholesky(stored.sinv)
    assert_allclose(w.m, stored.m, rtol=0, atol=2e-4 * np.abs(stored.m).max())
    assert_allclose(w.sinv, lower.T @ lower, rtol=0, atol=2e-4 * w.sinv.max())


@pytest.mark.parametrize("recipe", ONE_OF_EACH)
def test_damaged_fields_are_refused_or_harmless(recipe, tmp_path):
    check_damaged_fields(copy.deepcopy(CASES[recipe]["w"]), tmp_path)


def test_untrained_descriptions_load_and_train():
    steps = list(map(mapping_from, STORED["untrained"]))
    assert len({step.routine for step in steps}) == 18
    for step in steps:
        assert isocc(SCOPE["x" if step.routine.traits.takes == "features" else "d"] * step)
    recipe = "lofdd(x, 0.1, 4)"
    assert (SETS["x"] * steps[8]).threshold == eval(recipe, SCOPE).threshold
