import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from prpy import *
from tests.oneclass.scores import normal


def joint(mixture, x):
    parts = zip(mixture.prior, mixture.mean, mixture.cov, strict=True)
    return np.array([p * multivariate_normal(mean, cov).pdf(x) for p, mean, cov in parts])


@pytest.mark.parametrize("ctype", ["full", "diag", "sphr"])
@pytest.mark.parametrize("shape", [(60, 2), (8, 10)])
def test_the_mixture_is_a_fixed_point_of_em(ctype, shape):
    x = normal(*shape)
    x[::2] += 4
    w = mog_dd(x, 0.1, 2, ctype, 0.05, rng=0)
    densities = joint(w.target, x)
    assert_allclose((x * w).data[:, 0], densities.sum(axis=0))
    responsibilities = densities / densities.sum(axis=0)
    assert_allclose(w.target.prior, responsibilities.mean(axis=1), atol=2e-3)
    for weights, mean, cov in zip(responsibilities, w.target.mean, w.target.cov, strict=True):
        ridge = 0.05 * x.var(axis=0, ddof=1).mean() * np.eye(shape[1])
        full = np.cov(x.T, aweights=weights, bias=True) + ridge
        expected = {"full": full, "diag": full.diagonal(), "sphr": full.diagonal().mean()}[ctype]
        assert_allclose(mean, np.average(x, 0, weights), atol=0.01)
        assert_allclose(cov, expected, atol=0.02)


def test_example_outliers_cut_a_hole_and_the_boundary_stays_closed():
    targets, outliers = normal(200, 2), 0.1 * normal(50, 2, seed=1) + [0.5, 0]
    z = np.array([[-0.5, 0], [0.5, 0], [9, 9], [1e4, 0]])
    plain, taught = (mog_dd(gendatoc(targets, outliers), 0.2, [1, n], rng=0) for n in (0, 1))
    assert istarget(z * plain * labeld).tolist() == [True, True, False, False]
    assert istarget(z * taught * labeld).tolist() == [True, False, False, False]
    assert_allclose(taught.outlier.prior, 0.5)
    ratio = joint(taught.target, z[:2]).sum(axis=0) / joint(taught.outlier, z[:2]).sum(axis=0)
    assert_allclose((z[:2] * taught).data[:, 0], ratio)


@pytest.mark.parametrize("n_outliers", [0, 1, 20])
def test_a_common_unit_changes_no_score(n_outliers):
    a = gendatoc(normal(80, 6), normal(20, 6, seed=1)[:n_outliers] + 3 if n_outliers else None)
    small, large = (+(a * unit * mog_dd(a * unit, 0.1, [2, 2], rng=0)) for unit in (1e-60, 1e60))
    assert_allclose(small, large, rtol=1e-6)


@pytest.mark.parametrize("n", [0, [1, 1, 1]])
def test_other_numbers_of_components_are_refused(n):
    with pytest.raises(PrpyError, match="mog_dd: n must be"):
        mog_dd(0.1, n)
