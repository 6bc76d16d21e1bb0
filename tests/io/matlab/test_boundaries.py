"""dd_tools' boundary descriptions and proximities, loaded and trained anew: make_boundaries.m."""

from pathlib import Path

import numpy as np
import pytest

import prpy
from prpy import *

STORED = loadmat(Path(__file__).parents[1] / "matfiles" / "boundaries.mat")
X = STORED["x"]
A = prdataset(X, ["target"] * 37 + ["outlier"] * 9)
SCOPE = vars(prpy) | {
    "inf": np.inf,
    "a": A,
    "b": target_class(A),
    "forty": X[:40],
    "flat": np.c_[X[:, :2], np.full(46, 3)],
    "kinds": setfeatdom(prdataset(1 + (X > 1)), [["low", "high"]] * 3),
    "k": A * dd_proxm(A, "p", 2),
    "d": A * dd_proxm(target_class(A), "d", 1),
}
CASES = {case["recipe"]: case for case in STORED["cases"]}
INFEASIBLE = ["incsvdd(forty, 0.5)", "incsvdd(a, 0.15, 'p', 2)"]
BOUNDED_AS_FREE = "svdd(b)"


def assert_close(found, expected, tolerance):
    assert np.abs(found - expected).max() <= tolerance * np.abs(expected).max()


@pytest.mark.parametrize("recipe", CASES)
def test_a_loaded_mapping_gives_the_outputs_of_dd_tools_and_can_be_saved(recipe, tmp_path):
    case = CASES[recipe]
    save(tmp_path / "w.prpy", case["w"])
    for w in case["w"], load(tmp_path / "w.prpy"):
        assert_close(+(case["input"] * w), case["output"], 1e-12)


@pytest.mark.parametrize("recipe", sorted(CASES.keys() - {*INFEASIBLE, BOUNDED_AS_FREE}))
def test_training_gives_the_outputs_of_dd_tools(recipe, tmp_path):
    case, w = CASES[recipe], eval(recipe, SCOPE)
    assert_close(+(case["input"] * w), case["output"], 3e-4 if "svdd" in recipe else 1e-8)
    save(tmp_path / "w.prpy", w)
    assert np.array_equal(+(case["input"] * load(tmp_path / "w.prpy")), +(case["input"] * w))


@pytest.mark.parametrize("recipe", INFEASIBLE)
def test_where_the_weights_of_dd_tools_do_not_sum_to_one_ours_do(recipe):
    assert CASES[recipe]["w"].alf.sum() < 0.96
    assert eval(recipe, SCOPE).alf.sum() == pytest.approx(1)


def test_where_dd_tools_averages_in_bounded_support_vectors_ours_has_the_free_ones_on_it():
    case, w = CASES[BOUNDED_AS_FREE], eval(BOUNDED_AS_FREE, SCOPE)
    assert_close((case["input"] * w).data[:, 0], case["output"][:, 0], 3e-4)
    on_sphere = -(w.sv[w.alf < 0.99 / 3.7] * case["w"]).data[:, 0]
    assert on_sphere == pytest.approx(w.threshold, abs=1e-4)
    assert case["w"].threshold > w.threshold + 0.01


def test_untrained_mappings_load():
    expected = [svdd(0.2, 2), incsvdd([0.2, 0.5], "e", 3), ksvdd(0.2, dd_proxm("p", 2))]
    expected += [lpdd(0.2, 3), dlpdd(0.2), ball_dd(0.2, 2), mpm_dd(0.2, 3), dd_proxm("c")]
    for loaded, u in zip(STORED["untrained"], expected, strict=True):
        a = eudistm(A) if u.name == dlpdd.name else A
        assert np.array_equal(+(a * (a * loaded)), +(a * (a * u)))
