import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp
from scipy.stats import norm

from prpy import *
from tests.oneclass.scores import normal


@pytest.mark.parametrize("n_features", [1, 3, 900])
def test_against_the_formulas_also_where_densities_underflow(n_features):
    x, z = normal(40, n_features).round(1), 3 * normal(9, n_features, seed=1).round(1)
    h = np.linspace(0.2, 2, n_features)
    kernels = norm.logpdf(z[:, None], x, h)
    joint, naive = (z * routine(x, 0.1, h) for routine in (parzen_dd, nparzen_dd))
    assert_allclose(joint.values.log[:, 0], logsumexp(kernels.sum(2), 1, 1 / 40), rtol=1e-12)
    assert_allclose(naive.values.log[:, 0], logsumexp(kernels, 1, 1 / 40).sum(1), rtol=1e-12)


def test_default_widths():
    x = np.c_[iris().data, np.ones(150)]
    assert parzen_dd(x).h == parzenml(x)
    widths = [parzenml(column[:, None]) for column in x.T[:4]]
    assert_allclose(nparzen_dd(x).h, [*widths, min(widths)], rtol=1e-3)


@pytest.mark.parametrize("routine", [parzen_dd, nparzen_dd])
def test_one_target_will_do_with_a_width(routine):
    assert istarget(np.array([[1], [2]]) * routine(np.ones((1, 1)), 0.1, 1) * labeld).sum() == 1
    with pytest.raises(PrpyError, match="h has 2 widths, but the data has 3 features"):
        routine(normal(5, 3), 0.1, [1, 2])
    with pytest.raises(PrpyError, match="h must be a finite number above 0"):
        routine(0.1, 0)
