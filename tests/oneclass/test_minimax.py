import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import *
from prpy.oneclass import minimax
from tests.oneclass.boundary_cases import FRACTIONS, cloud, rejected, rounded_clouds, squares


def by_formula(x, z, sigma, lam, nu, rho):
    k = np.exp(-squares(x, x) / sigma**2)
    t = np.linalg.solve(np.cov(k, bias=True) + rho * k + lam * np.eye(len(x)), k.mean(axis=0))
    zeta = np.sqrt(k.mean(axis=0) @ t)
    return np.exp(-squares(z, x) / sigma**2) @ t / (zeta * (zeta - 1 / 3 - nu))


@pytest.mark.parametrize("max_dense", [10, 1000], ids=["iterative", "direct"])
@pytest.mark.parametrize(
    ("width", "parameters"),
    [
        (2, (1, 1e-6, 0, 0)),
        (2, (0.01, 1e-6, 0, 0)),
        (60, (9, 1e-3, 0.2, 0)),
        (3, (2, 1e-6, 0, 0.05)),  # real roots
        (3, (2, 0.1, 0, 0.001)),  # complex ones
        (3, (2, 0.25, 0, 0.1)),  # a double root
    ],
)
def test_the_shifted_systems_give_the_formula(monkeypatch, max_dense, width, parameters):
    monkeypatch.setattr(minimax, "_MAX_DENSE", max_dense)
    x = cloud(100, width)
    z = np.r_[x[:10], cloud(10, width, 1)]
    found = (z * mpm_dd(x, 0.1, *parameters)).data[:, 0]
    assert found == pytest.approx(by_formula(x, z, *parameters), abs=2e-5)


@pytest.mark.parametrize("u", [mpm_dd(0.99, 2, 1), mpm_dd(1, 2, 1), mpm_dd(0.1, 2, 1, 100)])
def test_without_a_hyperplane_the_targets_still_score_highest(u):
    x = cloud(50)
    w = x * u
    assert (x * w).data[:, 0].mean() == pytest.approx(1) and rejected(x + 20, w) == 1


@settings(max_examples=40)
@given(rounded_clouds(), FRACTIONS, st.sampled_from([1e-200, 1, 1e9]), st.sampled_from([0, 1e-6]))
def test_any_width_gives_finite_scores(x, fracrej, sigma, lam):
    w = mpm_dd(x, fracrej, sigma, lam)
    assert np.isfinite(+(x * w)).all() and rejected(x, w) <= fracrej + 0.5 / len(x) + 1e-12


def test_no_convergence_is_an_error(monkeypatch):
    monkeypatch.setattr(minimax, "_MAX_DENSE", 10)
    monkeypatch.setattr(minimax, "_MAX_ITER", 2)
    with pytest.raises(PrpyError, match=r"^mpm_dd: the solver did not converge.*Raise lam"):
        mpm_dd(cloud(100))
