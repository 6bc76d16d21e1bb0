import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC

from prpy import *
from prpy.svm import kernels, solver


@pytest.mark.parametrize("kernel", [proxm("p", 1), proxm("p", 2), proxm("h", 3), proxm("r", 2)])
@pytest.mark.parametrize("routine", [svc, nusvc, libsvc])
def test_the_kernel_cache_agrees_with_the_matrix(routine, kernel, b, t, monkeypatch):
    def outputs():
        randreset()
        return +(t * routine(b, kernel, 0.5))

    expected = outputs()
    monkeypatch.setattr(solver, "_MAX_PRECOMPUTED", 0)
    assert_allclose(outputs(), expected, atol=2e-3)


def test_limits(a, monkeypatch):
    monkeypatch.setattr(kernels, "MAX_MATRIX_OBJECTS", 50)
    with pytest.raises(PrpyError, match=r"svc: .*limits it to 50 objects, but got 60"):
        svc(a, "e")


@pytest.mark.parametrize(("unit", "degree"), [(5, 3), (10, 3), (1000, 1)])
def test_unscaled_features_reach_the_optimum(unit, degree, monkeypatch):
    y = np.tile([1, -1], 50)
    a = prdataset(unit * np.random.default_rng(0).normal(y[:, None] / 2, size=(100, 2)), -y)
    w = svc(a, "p", degree)
    margin = y * w.discriminants.decision_values(+a).ravel()
    assert margin[w.support].max() < 1.01
    assert np.delete(margin, w.support).min() > 0.99
    assert np.sum(margin < 0.99) <= 100 * w.nu <= np.sum(margin < 1.01)
    monkeypatch.setattr(solver, "_MAX_DENSE_HESSIAN", 0)
    monkeypatch.setattr(solver, "MAX_ITER", 1000)
    with pytest.raises(PrpyError, match=r"svc: .*did not converge. Scale the features"):
        svc(a, "p", degree)


@pytest.mark.parametrize("routine", [svc, libsvc(rng=0)], ids=repr)
@pytest.mark.parametrize("method", ["SMO", "interior point"])
def test_the_linear_solver_agrees_with_libsvm(routine, method, b, t, monkeypatch):
    if method != "SMO":
        monkeypatch.setattr(solver, "LOW_RANK_FROM", 0)
        monkeypatch.setattr(solver.Solver, "_max_iter", lambda _: 0)
    w, peer = b * routine, SVC(kernel="linear", C=1, tol=1e-8).fit(+b, b.nlab == 1)
    assert_allclose(
        w.discriminants.decision_values(+t).ravel(), peer.decision_function(+t), atol=5e-3
    )
    assert_array_equal(np.sort(w.support), np.sort(peer.support_))


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1, 1e8), (1e3, 0), ([1e-3, 1, 1e3], 0)])
def test_many_objects_reach_the_linear_optimum(unit, shift):
    y = np.tile([1, -1, -1], 2000)
    x = np.random.default_rng(0).normal(y[:, None] / 2, size=(len(y), 3)) * unit + shift
    a = prdataset(np.column_stack([x, x[:, 0], np.ones(len(x))]), -y)
    w = svc(a)
    margin = y * w.discriminants.decision_values(+a).ravel()
    assert margin[w.support].max() < 1.01
    assert np.delete(margin, w.support).min() > 0.99
    assert np.sum(margin < 0.99) <= len(y) * w.nu <= np.sum(margin < 1.01)


@pytest.mark.parametrize("size", [100, 600])
@pytest.mark.parametrize("unit", [1e10, [1, 1, 1e10]])
def test_a_margin_that_rounding_drowned_is_refused(unit, size):
    y = np.tile([1, -1], size // 2)
    x = np.random.default_rng(0).normal(y[:, None] / 4, size=(size, 3))
    with pytest.raises(PrpyError, match=r"svc: .*did not converge. Scale the features"):
        svc(prdataset(x * unit, y))
