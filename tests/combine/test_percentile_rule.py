import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import TRIO, A, assert_as_in_prtools

DENSITIES = A * (A * stacked([ldc, qdc, udc, ldc(0.5)]))


@pytest.mark.parametrize("p", [30, 95])
def test_outputs_are_those_of_prtools(p):
    assert_as_in_prtools(f"a * (trio * perc([], {p}))", A * (TRIO * perc(p)))


@pytest.mark.parametrize(("p", "rule"), [(0, minc), (50, medianc), (100, maxc)])
def test_the_named_rules_are_percentiles(p, rule):
    assert_allclose(+perc(DENSITIES, p), +rule(DENSITIES))


@settings(max_examples=15)
@given(st.floats(0, 100))
def test_logarithms_give_what_the_numbers_give(p):
    expected = np.percentile((+DENSITIES).reshape(36, 4, 3), p, axis=1, method="hazen")
    assert_allclose(+(DENSITIES * perc(p)), expected, atol=1e-15)
