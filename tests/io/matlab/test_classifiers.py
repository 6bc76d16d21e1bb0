"""Trained classifiers from MAT files, against the outputs that PRTools stored beside them."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.io.matlab.values import names_of
from tests.io.matlab_files import FILES

FILE = loadmat(FILES / "classifiers.mat")
T, ODD = FILE["t"], FILE["odd"]
CASES = FILE["cases"]
BY_RECIPE = {case["recipe"]: case["w"] for case in CASES}


def recipe(case):
    return case["recipe"]


@pytest.mark.parametrize("case", CASES, ids=recipe)
def test_outputs_are_those_of_prtools(case, tmp_path):
    w = case["w"]
    d = T * w
    assert_allclose(+d, case["outputs"], rtol=1e-8, atol=1e-14)
    assert_array_equal(d.featlab, names_of(case["names"]))
    save(tmp_path / "w.prpy", w)
    for again in load(tmp_path / "w.prpy"), pickle.loads(pickle.dumps(w)):
        assert_allclose(+(T[-2:] * again), d.data[-2:], atol=1e-14)


@pytest.mark.parametrize("case", FILE["odd_cases"], ids=recipe)
def test_dtc_takes_nominal_missing_and_inapplicable_values(case):
    assert_allclose(+(ODD * case["w"]), case["outputs"], rtol=1e-12)


def test_nmc_with_an_empty_class_decides_as_in_prtools():
    """PRTools' outputs depend on the largest distance among the objects that it classifies."""
    case = FILE["empty_class"]
    d = +(T * case["w"])
    assert_array_equal(d.argmax(axis=1), case["outputs"].argmax(axis=1))
    assert not d[:, 1].any()


def test_dtc_aligns_named_features():
    a, w = prdataset(T, featlab=["height", "width", "mass"]), BY_RECIPE["dtc(named)"]
    assert_array_equal(+(a[:, ::-1] * w), +(T * w))


def test_the_votes_of_perceptrons_do_not_depend_on_the_batch():
    w = BY_RECIPE["vpc(a)"]
    assert_array_equal(np.vstack([+(row[None] * w) for row in T]), +(T * w))


@pytest.mark.parametrize("name", ["naivebc(a)", "subsc(a)", "quadrc(two)"])
def test_decisions_survive_far_from_the_data(name):
    assert_allclose((+([500, -900, 300] * BY_RECIPE[name] * classc)).sum(), 1)


def test_subspaces_keep_only_their_axes():
    assert [axes.shape for axes in BY_RECIPE["subsc(a)"].axes] == [(3, 1)] * 3
