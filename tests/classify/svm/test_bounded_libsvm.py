import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from prpy import *
from prpy.classify.svm import bounded_libsvm
from prpy.classify.svm.bounded_libsvm import fit_discriminants

CUBIC = {"degree": 3, "coef0": 0.0}


def overlapping(count, n_classes=2):
    nlab = np.arange(count) % n_classes + 1
    return np.random.default_rng(0).normal(size=(count, 2)) + 0.7 * np.eye(4, 2)[nlab - 1], nlab


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("count", "n_classes"), [(90, 2), (90, 3), (500, 2)])
def test_the_fallback_finds_the_optimum_of_libsvm(monkeypatch, kernel, count, n_classes):
    monkeypatch.setattr(bounded_libsvm, "_max_iter", lambda *_: 5)
    x, nlab = overlapping(count, n_classes)
    settings = {"kernel": kernel, "C": 2.0, "gamma": 0.5, "tol": 1e-7} | CUBIC
    weights = nlab / 2
    peer = SVC(**settings, decision_function_shape="ovo").fit(x, nlab, weights)
    expected = peer.decision_function(x).reshape(count, -1) * (-1 if n_classes == 2 else 1)
    found = fit_discriminants(x, nlab, weights, settings).decision_values(x)
    assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize(
    ("settings", "degree"),
    [
        ({"kernel": "poly", "gamma": 100.0, "C": 1.0}, 3),
        ({"kernel": "linear", "gamma": 1.0, "C": 1e6}, 1),
    ],
)
def test_a_huge_cost_gives_the_least_hinge_loss(settings, degree):
    x, nlab = overlapping(120)
    y = np.where(nlab == 1, 1, -1)
    values = fit_discriminants(x, nlab, np.ones(120), settings | CUBIC).decision_values(x)[:, 0]
    terms = y[:, None] * PolynomialFeatures((degree, degree)).fit_transform(x)
    free = terms.shape[1]
    bounds = [(None, None)] * free + [(0, None)] * 120
    costs = np.r_[np.zeros(free), np.ones(120)]
    least = linprog(costs, -np.c_[terms, np.eye(120)], -np.ones(120), bounds=bounds).fun
    assert_allclose(np.maximum(1 - y * values, 0).sum(), least, rtol=1e-4)


def test_settings_beyond_any_solver_get_a_remedy():
    with pytest.raises(PrpyError, match=r"does not converge.*Lower c, gamma or degree"):
        svmc(prdataset(*overlapping(120)), "poly", 1e6, 1e3, 7, rng=1)


def test_a_set_too_large_for_the_fallback_is_tried_on_a_sample(monkeypatch):
    monkeypatch.setattr(bounded_libsvm, "_MAX_DENSE", 100)
    monkeypatch.setattr(bounded_libsvm, "_MAX_RANK", 2)
    monkeypatch.setattr(bounded_libsvm, "_SAMPLE_SIZE", 80)
    a = prdataset(*overlapping(200))
    assert a * svmc(a, "poly", rng=1) * testc < 0.45
    with pytest.raises(PrpyError, match="does not converge"):
        svmc(a, "poly", gamma=100, rng=1)
