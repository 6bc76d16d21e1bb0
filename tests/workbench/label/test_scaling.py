import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

from prpy.workbench.label.scaling import unit_free_scales

WINE = load_wine().data
NOISE = np.random.default_rng(0).normal(size=(300, 40))


@given(st.lists(st.floats(-8, 8), min_size=13, max_size=13), st.floats(-100, 100))
def test_scales_follow_the_units(exponents, offset):
    units = 10 ** np.array(exponents)
    assert_allclose(unit_free_scales((WINE + offset) * units), unit_free_scales(WINE) * units)


def test_a_typing_error_does_not_flatten_its_feature():
    x = WINE.copy()
    x[0, 0], x[:9, 1] = 1e6, -999
    assert np.all(unit_free_scales(x) < 2 * unit_free_scales(WINE))


def test_constant_and_binary_features_count_little():
    x = np.c_[NOISE[:, 0], NOISE[:, 1] > 0, np.zeros(300), NOISE[:, 2] + 1 - NOISE[:, 2]]
    assert_allclose(np.ptp(x / unit_free_scales(x), axis=0), [1, 0.25, 0, 0], atol=0.1)


@pytest.mark.parametrize(
    "x",
    [NOISE, NOISE * np.r_[20, 10, np.ones(38)], PCA(6).fit_transform(WINE), WINE.astype(np.uint8)],
    ids=["embedding", "peaks", "principal components", "bytes"],
)
def test_features_that_share_a_unit_are_not_scaled(x):
    assert unit_free_scales(x) is None


@pytest.mark.parametrize("units", [np.geomspace(10, 0.1, 40), np.r_[0.1, np.ones(39)]])
def test_many_features_in_different_units_are_scaled(units):
    assert_allclose(np.ptp(NOISE * units / unit_free_scales(NOISE * units), axis=0), 1, atol=0.2)
