"""Regressions from MAT files, against the outputs that PRTools stored beside them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from prpy import *
from prpy.io.matlab.mappings import mapping_from
from tests.io.matlab.kernel_cases import (
    CASES,
    T,
    check_damage,
    check_outputs,
    fields_of,
    loaded,
    recipes,
)


@pytest.mark.parametrize("recipe", recipes("regression"))
def test_outputs_are_those_of_prtools(recipe, tmp_path):
    check_outputs(recipe, tmp_path)


@pytest.mark.parametrize(
    "recipe",
    [
        "linearr(r, 0.1, 3)",
        "ridger(r, 2)",
        "knnr(r)",
        "ksmoothr(r)",
        "gpr(r, proxm([], 'p', 2))",
        "plsr(r)",
        "pinvr(r)",
        "svmr(r, 0.01, 'e', 2)",
    ],
)
def test_a_damaged_model_is_refused(recipe, tmp_path):
    check_damage(recipe, tmp_path)


def test_a_loaded_regression_is_tested_like_any_other():
    y = CASES["ridger(r, 2)"]["outputs"]
    assert gendatr(T, y + 2) * loaded("ridger(r, 2)") * testr == pytest.approx(4)


def test_svmr_without_an_intercept_is_refused():
    fields = fields_of("svmr(r)")
    fields["data"]["b"] = np.float64("nan")  # as when no support object lies on the tube
    with pytest.raises(PrpyError, match="its intercepts are not all finite"):
        mapping_from(fields)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(1, 30), st.sampled_from([30, 1500]))
def test_knnr_gives_ties_to_the_first_rows(seed, k, count):
    rng, fields = np.random.default_rng(seed), fields_of("knnr(r)")
    x, queries = rng.integers(0, 4, (2, count, 3)).astype(float)
    y = rng.normal(size=(count, 1))
    fields["data"].update(x=x, y=y, k=float(k))
    nearest = distm(queries, x).argsort(axis=1, kind="stable")[:, :k]
    assert_allclose(+(queries * mapping_from(fields)), y[nearest].mean(axis=1))
