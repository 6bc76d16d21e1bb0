import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neighbors import LocalOutlierFactor

from prpy import *
from tests.oneclass.scores import distances, normal, squared
from tests.strategies import matrices


def naive_lof(x, k, n_training):
    d = np.sqrt(squared(x, x)) + np.diag(np.full(len(x), np.inf))
    radii = np.sort(d)[:, k - 1]
    is_near = d <= radii[:, None] * (1 + 1e-10)
    reach = np.where(is_near, np.maximum(d, radii), 0).sum(axis=1) / is_near.sum(axis=1)
    reach = np.where(reach, reach, np.where(d > 0, d, np.inf)[:, :n_training].min(axis=1))
    return reach * (is_near @ (1 / reach)) / is_near.sum(axis=1)


def added(x, z, k):
    return np.array([naive_lof(np.vstack([x, one]), k, len(x))[-1] for one in z])


@settings(max_examples=60)
@given(matrices(12), st.integers(1, 6))
def test_against_the_definition(x, k):
    z, x = x[:4], x[4:]
    assume(len(np.unique(x, axis=0)) > 1)
    w = lofdd(x, 0.1, k)
    assert_allclose(w.lof, naive_lof(x, k, len(x)), rtol=1e-8)
    assert_allclose(distances(w, z), added(x, z, k), rtol=1e-8)


def test_a_large_set_against_scikit_learn():
    x, z = normal(2500, 2), normal(3, 2, seed=1)
    w = lofdd(x, 0.1, 10)

    def factors(x):
        return -LocalOutlierFactor(10).fit(x).negative_outlier_factor_

    assert_allclose(w.lof, factors(x))
    expected = [factors(np.vstack([x, one]))[-1] for one in z]
    assert_allclose(distances(w, z), expected)
    assert_allclose(distances(w, np.tile(z, (9000, 1))), expected * 9000)  # in several blocks


@pytest.mark.parametrize("k", [1, 5, 20])
@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("n_features", [3, 40])
def test_many_queries_that_share_their_neighbours(k, decimals, n_features):
    x, z = np.split(normal(190, n_features).round(decimals), [40])
    assert_allclose(distances(lofdd(x, 0.1, k), z), added(x, z, k), rtol=1e-8)


def test_rounding_breaks_no_ties():
    x = np.round(3 * normal(60, 2))
    assert_allclose(lofdd(x / 10 + 5).lof, lofdd(x).lof)


def test_many_copies_do_not_make_their_surroundings_infinitely_outlying():
    x = np.vstack([normal(100, 2), np.zeros((3000, 2))])
    assert lofdd(x).lof.max() < 10


@pytest.mark.parametrize(("given", "ks"), [([5, 2], [2, 5]), (21, [21, 22, 23]), (None, [20])])
def test_a_range_gives_the_largest_factor(given, ks):
    x, z = normal(24, 2), normal(5, 2, seed=1)
    w = lofrangedd(x, 0.1, given)
    assert_allclose(w.lof, np.max([naive_lof(x, k, 24) for k in ks], axis=0))
    assert_allclose(distances(w, z), np.max([added(x, z, k) for k in ks], axis=0))


def test_limits_of_k():
    x = normal(5, 2)
    assert lofrangedd(x).k == 4
    for step in lofdd(0.1, 5), lofrangedd(0.1, 5), lofrangedd(0.1, [2, 5]):
        with pytest.raises(PrpyError, match="k = 5 needs at least 6 targets"):
            x * step
