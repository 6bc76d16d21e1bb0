from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from prpy.oneclass import mcd
from tests.oneclass.scores import distances, normal


def log_det(x):
    return np.linalg.slogdet(np.atleast_2d(np.cov(x.T)))[1]


def test_the_m_estimate_solves_its_equations():
    x = normal(60, 3) @ normal(3, 3, seed=1)
    w = rob_gauss_dd(x, 0.1, 1e-10)
    squares, deviations = distances(w, x), x - w.m
    assert_allclose(np.average(x, 0, squares**-0.25), w.m, atol=1e-8)
    scatter = deviations.T / squares @ deviations / np.mean(1 / squares)
    assert_allclose(scatter @ w.sinv, np.eye(3), atol=1e-7)


def test_the_order_of_the_features_changes_nothing():
    x = normal(60, 3) @ normal(3, 3, seed=1)
    forwards, backwards = (distances(rob_gauss_dd(z, 0.1, 1e-9), z) for z in (x, x[:, ::-1]))
    assert_allclose(forwards, backwards, rtol=1e-6)


def test_an_object_at_the_centre_has_no_direction():
    x = np.indices((3, 3)).reshape(2, -1).T * 0.1
    w = rob_gauss_dd(x)
    assert_allclose(w.m, 0.1)
    assert_allclose(w.sinv, np.eye(2) * w.sinv[0, 0], atol=1e-9)
    assert 1 < w.sinv[0, 0] < 1000


@pytest.mark.parametrize("n_features", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_the_subset_is_the_best_of_all(n_features, seed):
    source = np.random.default_rng(seed)
    z = source.standard_t(2, (12, n_features))
    z[0] = -1e7
    least = min(log_det(z[list(rows)]) for rows in combinations(range(12), 9))
    assert_allclose(log_det(z[mcd.best_subset(z, 9, 0, source)]), least)


@pytest.mark.parametrize(("shape", "share"), [((100, 2), 0.4), ((6000, 3), 0.3), ((400, 60), 0.1)])
def test_the_mcd_ignores_a_cluster_of_outliers(shape, share):
    x, count = normal(*shape), int(shape[0] * share)
    x[:count] += 8
    w = mcd_gauss_dd(x, share + 0.05, rng=0)
    assert np.abs(w.m).max() < 0.3
    assert distances(w, x[:count]).min() > distances(w, x[count:]).max()


@pytest.mark.parametrize("n_features", [1, 3])
@pytest.mark.parametrize("fracrej", [0.1, 0.5, 1])
def test_the_mcd_is_consistent_for_normal_data(n_features, fracrej):
    w = mcd_gauss_dd(3 * normal(5000, n_features), fracrej, rng=0)
    assert_allclose(9 * w.sinv, np.eye(n_features), atol=0.1)


@pytest.mark.parametrize("step", [rob_gauss_dd, mcd_gauss_dd(rng=0)])
def test_most_targets_on_a_line(step):
    x = normal(100, 2)
    x[5:, 1] = 2 * x[5:, 0]
    scores = distances(x * step, np.array([[1, 2], [-1, -2], [1, -2]]))
    assert 10 * scores[:2].max() < scores[2] < np.inf
