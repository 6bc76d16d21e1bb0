import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.oneclass.scores import distances, normal


@pytest.mark.parametrize("shape", [(30, 4), (5, 4), (4, 4), (6, 40), (2, 1)])
@pytest.mark.parametrize("r", [0.001, 0.5, 1])
def test_against_the_formula(shape, r):
    x, z = normal(*shape) + 100, normal(5, shape[1], seed=1) + 100
    cov = np.atleast_2d(np.cov(x.T))
    inverse = np.linalg.inv((1 - r) * cov + r * cov.diagonal().mean() * np.eye(len(cov)))
    w, deviations = gauss_dd(x, 0.1, r), z - x.mean(axis=0)
    assert_allclose(distances(w, z), (deviations @ inverse * deviations).sum(axis=1), rtol=1e-8)
    assert_allclose(w.sinv, inverse, atol=1e-8 * inverse.max())


def test_without_regularisation_units_do_not_matter():
    x, units = normal(30, 3), np.array([1e-9, 1, 1e9])
    expected = distances(gauss_dd(x, 0.1, 0), x)
    assert_allclose(distances(gauss_dd(x * units, 0.1, 0), x * units), expected)


@pytest.mark.parametrize("x", [normal(3, 5), normal(9, 2)[:, [0, 1, 1]], np.c_[normal(9), [1] * 9]])
def test_a_singular_covariance_needs_regularisation(x):
    with pytest.raises(PrpyError, match=r"gauss_dd: .*singular.*larger r"):
        gauss_dd(x, 0.1, 0)
