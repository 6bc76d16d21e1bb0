import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.svm import OneClassSVM

from prpy import *
from prpy._compiled.svm.kernel_products import rbf_matrix
from prpy.svm import decomposition
from tests.oneclass.boundary_cases import (
    FRACTIONS,
    cloud,
    rejected,
    rounded_clouds,
    scores,
    squares,
    with_outliers,
)


def by_slsqp(k, bounds):
    """The squared distances of the training objects to the centre."""
    beta = minimize(
        lambda b: (b @ k @ b - b @ k.diagonal(), 2 * k @ b - k.diagonal()),
        (bounds > 0) / (bounds > 0).sum(),
        jac=True,
        bounds=np.sort(np.c_[0 * bounds, bounds]),
        constraints={"type": "eq", "fun": lambda b: b.sum() - 1},
        options={"ftol": 1e-14, "maxiter": 500},
    ).x
    return k.diagonal() - 2 * k @ beta + beta @ k @ beta


@pytest.mark.parametrize(
    ("u", "kernel", "costs"),
    [
        (svdd(0.2, 2), ("r", 2), (1 / 4.8, 1 / 6)),
        (svdd([0.1, 0.2], 3), ("r", 3), (1 / 2.4, 1 / 1.2)),
        (svdd([0, 0.5], 4), ("r", 4), (99, 1 / 3)),
        (svdd([0.3, 0], 4), ("r", 4), (1 / 7.2, 99)),
        (incsvdd(0.1), ("l",), (1 / 2.4, 1 / 2.4)),
        (incsvdd(0.2, "s", [30, -1]), ("s", [30, -1]), (1 / 4.8, 1 / 4.8)),
        (ksvdd(0.2, dd_proxm("g")), ("g",), (1 / 4.8, 1 / 6)),
        (ksvdd(0.2, lambda x, y: (x @ y.T / 9 + 1) ** 2), None, (1 / 4.8, 1 / 6)),
    ],
)
def test_example_outliers_give_the_optimum_of_a_general_solver(u, kernel, costs):
    a, y = with_outliers(30)
    k = +(a * dd_proxm(a, *kernel)) if kernel else (+a @ (+a).T / 9 + 1) ** 2
    expected = by_slsqp(k, np.where(y > 0, costs[0], -costs[1]))
    assert np.abs(scores(a, a * u) - expected).max() < 1e-3 * np.ptp(expected)


@pytest.mark.parametrize(("count", "width", "sigma"), [(200, 2, 1), (1200, 5, 3), (900, 60, 12)])
def test_a_radial_kernel_gives_the_one_class_svm(count, width, sigma):
    x, z = cloud(count, width), cloud(50, width, 1)
    peer = OneClassSVM(gamma=sigma**-2, nu=0.1, tol=1e-7).fit(x)
    expected = peer.decision_function(z) * 2 / (0.1 * count)
    for u in svdd(0.1, sigma), incsvdd(0.1, "r", sigma), ksvdd(0.1, proxm("r", sigma)):
        assert (z * (x * u)).data @ [1, -1] == pytest.approx(expected, abs=1e-4)


@settings(max_examples=60)
@given(rounded_clouds(), FRACTIONS, st.sampled_from([1e-200, 1e-3, 1, 5, 1e3, 1e9, 1e200, None]))
def test_fracrej_bounds_the_rejected_and_the_support_vectors(x, fracrej, sigma):
    w = incsvdd(x, fracrej) if sigma is None else svdd(x, fracrej, sigma)
    assert np.isfinite(+(x * w)).all()
    assert rejected(x, w) <= fracrej + 1e-12 and len(w.sv) >= fracrej * len(x) - 1e-9
    assert w.alf.sum() == pytest.approx(1) and np.array_equal(w.sv, x[w.support])


@pytest.mark.parametrize("sigma", [1e3, 1e4, 1e6, 1e12])
def test_a_very_wide_kernel_gives_the_linear_sphere(sigma):
    x, z = cloud(100), cloud(20, seed=1)
    expected = +(z * incsvdd(x))
    assert +(z * svdd(x, 0.1, sigma)) * sigma**2 / 2 == pytest.approx(expected, rel=1e-3)
    assert scores(z + 100 * sigma, svdd(x, 0.1, sigma)) == pytest.approx(2, rel=1e-4)


@pytest.mark.parametrize(("count", "fracrej"), [(100, 0.1), (1000, 0.1), (2000, 0)])
def test_a_very_narrow_kernel_accepts_the_targets_and_nothing_else(count, fracrej):
    x = cloud(count)
    w = svdd(x, fracrej, 1e-4)
    assert (rejected(x, w), rejected(x + 0.01, w)) == (0, 1)
    assert w.threshold == pytest.approx(1 - 1 / count, abs=0.02 / count)


def test_without_a_free_support_vector_the_largest_optimal_radius_is_taken():
    x = np.array([[-5.0], [-1], [0], [2], [3]])
    w = incsvdd(x, 0.4)
    assert w.alf.tolist() == [0.5, 0.5] and w.threshold == pytest.approx(16)
    assert incsvdd(x, 1).threshold == pytest.approx(0.2**2)


def test_the_fields_of_dd_tools_give_the_distance():
    x = cloud(30)
    w = svdd(x, 0.2, 2)
    assert scores(x, w) == pytest.approx(w.offs - 2 * np.exp(-squares(x, w.sv) / w.s**2) @ w.a)


def test_duplicates_count():
    x = np.r_[np.zeros((30, 1)), np.arange(1, 11)[:, None]]
    assert len(incsvdd(x, 0.25).sv) >= 10


def test_a_gross_outlier_does_not_loosen_the_solution():
    x = np.r_[cloud(300), [[1e3, 0, 0]]]
    w = incsvdd(x, 0.105)
    free = w.sv[w.alf < w.alf.max()]
    assert scores(free, w) == pytest.approx(w.threshold, abs=1e-2)
    assert 30 <= rejected(x, w) * len(x) < 32


def test_the_interior_point_method_finds_the_same_sphere(monkeypatch):
    a, _ = with_outliers(60)
    expected = +(a * svdd(a, 0.2, 2))
    monkeypatch.setattr(decomposition, "solve", lambda *_: 0)
    assert +(a * svdd(a, 0.2, 2)) == pytest.approx(expected, abs=1e-3)


def test_no_errors_at_all_need_separable_outliers():
    a = prdataset([[-1], [1], [0]], ["target", "target", "outlier"])
    with pytest.raises(PrpyError, match=r"^incsvdd: no sphere holds.*fracrej=\[0, 0.1\]"):
        incsvdd(a, 0)
    d = a * svdd(a, [0, 0], 1)
    assert (+d)[2, 0] <= (+d)[0, 0] + 1e-4 and rejected(a[:2], svdd(a, [0, 0], 1)) == 0


def test_the_kernel_may_come_after_its_parameter():
    assert +incsvdd(0.1, 3) == +incsvdd(0.1, "r", 3)
    assert +incsvdd(0.1, 3, "e") == +incsvdd(0.1, "e", 3)


def test_other_kernels_of_dd_proxm_are_computed_in_blocks_with_the_same_result():
    x = cloud(800)
    k = +(x * dd_proxm(x, "e", 4))
    assert +(x * incsvdd(x, 0.1, "e", 4)) == pytest.approx(+(k * ksvdd(k)), abs=1e-4)


def test_a_kernel_matrix_needs_the_last_column_unless_its_diagonal_is_constant():
    x, z = cloud(30), cloud(5, seed=1)
    w = ksvdd(x @ x.T, 0.2)
    assert +(np.c_[z @ x.T, (z**2).sum(axis=1)] * w) == pytest.approx(+(z * incsvdd(x, 0.2)), 1e-3)
    with pytest.raises(PrpyError, match=r"^ksvdd: .*with itself, which is missing"):
        (z @ x.T) * w
    with pytest.raises(PrpyError, match="trained on 30 features, but the data has 3"):
        z * w
    chain = x * (dd_proxm("r", 2) * ksvdd(0.2))
    assert +(z * chain) == pytest.approx(+(z * svdd(x, 0.2, 2)), abs=1e-4)


def test_the_last_column_may_follow_named_ones():
    a, _ = with_outliers(20)
    k = a * proxm(a, "p", 2)
    own, names = (+k).diagonal(), [f"object {i}" for i in range(20)]
    expected = +(a * ksvdd(a, 0.1, proxm("p", 2)))
    assert +(horzcat(k, own[:, None]) * ksvdd(k)) == pytest.approx(expected, 1e-3)
    frame = pd.DataFrame(+k, names, names)
    w = ksvdd(frame)
    assert +(frame[names[::-1]].assign(own=own) * w) == pytest.approx(+(np.c_[+k, own] * w))


def test_the_first_steps_of_a_kernel_are_trained_once():
    x, z = cloud(40) * [1, 10, 100], cloud(5, seed=1)
    w = ksvdd(x, 0.2, scalem("variance") * dd_proxm("p", 2))
    assert +(z * w) == pytest.approx(+(z * (x * (scalem("variance") * incsvdd(0.2, "p", 2)))))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: svdd(x, 1.5), "svdd: fracrej must be a number from 0 to 1"),
        (lambda x: svdd(x, 0.1, 0), "svdd: sigma must be a finite number above 0"),
        (lambda x: incsvdd(x, 0.1, "r", -1), "incsvdd: kpar must be a finite number above 0"),
        (lambda x: incsvdd(x, 0.1, "d"), "incsvdd: the kernel gives distances"),
        (lambda x: ksvdd(x), "ksvdd: without a kernel the data is the square kernel matrix"),
        (lambda x: ksvdd(x[:3]), "ksvdd: the kernel matrix is not symmetric"),
        (lambda x: ksvdd(x, 0.1, dd_proxm("r", 1, 5)), "ksvdd: kernel must be .* without proto"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(PrpyError, match=f"^{message}"):
        call(cloud(20))


@pytest.mark.parametrize("count", [1, 7, 8, 16, 17, 35])
def test_the_compiled_rbf_matrix_equals_the_formula(count):
    x = cloud(count)
    assert rbf_matrix(x, 0.3) == pytest.approx(np.exp(-0.3 * squares(x, x)), abs=1e-13)
