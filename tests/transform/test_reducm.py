import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import SKEW, A, X, assert_as_in_prtools

RECIPES = {
    "reducm(a)": SKEW,
    "reducm(a(1:3, :))": A[:3],
    "reducm(setnlab(a, 0, 4:36))": prdataset(X, [1, 2, 3] + [None] * 33),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_outputs_are_those_of_prtools(recipe):
    assert_as_in_prtools(recipe, reducm(RECIPES[recipe]), any_sign=True)


@settings(max_examples=20)
@given(st.integers(2, 12), st.integers(1, 12), st.integers(1, 12))
def test_it_keeps_the_distances_in_the_fewest_dimensions(count, rank, width):
    rng = np.random.default_rng(count)
    x = rng.normal(size=(count, rank)) @ rng.normal(size=(rank, width)) + 50
    y = +(x * reducm(x))
    assert y.shape[1] == min(count - 1, rank, width)
    assert_allclose(distm(y), distm(x), atol=1e-8)


def test_a_feature_in_small_units_is_a_dimension():
    assert reducm(X * [1e6, 1, 1e-6]).n == 3
    with pytest.raises(PrpyError, match="all objects are equal"):
        reducm(np.ones((4, 2)))
