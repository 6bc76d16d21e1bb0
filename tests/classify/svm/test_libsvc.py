import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from prpy import *
from prpy.classify.logistic.penalised import penalty_strength
from prpy.classify.svm.libsvc import iterative_coupling, pairwise_coupling, platt_scaling


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("apart", [0, 2, 100])
def test_platt_scaling_is_a_logistic_regression(unit, apart):
    positive = np.arange(90) < 30
    values = np.random.default_rng(0).normal(apart * positive)
    targets = np.where(positive, 31 / 32, 1 / 62)
    peer = LogisticRegression(**penalty_strength(np.inf), solver="newton-cholesky", tol=1e-12)
    peer.fit(np.tile(values, 2)[:, None], np.arange(180) < 90, np.r_[targets, 1 - targets])
    expected = [peer.coef_[0, 0], peer.intercept_[0]]
    assert_allclose(platt_scaling(values * unit, positive) * [unit, 1], expected, atol=1e-5)


@pytest.mark.parametrize("value", [0, 0.7])
def test_equal_decision_values_give_the_prior_of_the_class(value):
    slope, intercept = platt_scaling(np.full(40, value), np.arange(40) < 10)
    assert slope == pytest.approx(0, abs=1e-3)
    assert 1 / (1 + np.exp(-intercept)) == pytest.approx((10 * 11 / 12 + 30 / 32) / 40, abs=1e-3)


def test_coupling_recovers_consistent_posteriors():
    assert_allclose(pairwise_coupling(np.array([[5 / 8, 5 / 7, 3 / 5]]), 3), [[0.5, 0.3, 0.2]])


@pytest.mark.parametrize("n_classes", [2, 3, 10])
def test_iterative_coupling_is_near_the_exact_one_and_treats_each_object_on_its_own(n_classes):
    pairwise = np.random.default_rng(0).uniform(0.01, 0.99, (50, n_classes * (n_classes - 1) // 2))
    found = iterative_coupling(pairwise, n_classes)
    assert_allclose(found, pairwise_coupling(pairwise, n_classes), atol=0.01)
    assert_allclose(found, [iterative_coupling(row[None], n_classes)[0] for row in pairwise])


def test_libsvc_gives_the_true_posteriors():
    labels = np.arange(900) % 3
    a = prdataset(np.random.default_rng(0).normal(2 * labels), labels)
    densities = np.exp(-((np.arange(5)[:, None] - [0, 2, 4]) ** 2) / 2)
    assert_allclose(+(np.arange(5) * libsvc(a)), densities * classc, atol=0.06)


@pytest.mark.parametrize("seed", range(4))
def test_no_sigmoid_reverses_the_svm_of_small_classes(seed):
    a, t = gendat(mnist8()[::100], [5] * 10, rng=seed)
    w = pklibsvc(a, rng=seed)
    assert w.platt[0].min() > 0
    assert np.mean(t * w * labeld != t.labels) < 0.5
