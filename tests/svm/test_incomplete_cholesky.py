import numpy as np
from numpy.testing import assert_allclose

from prpy.svm.incomplete_cholesky import incomplete_cholesky
from prpy.svm.kernels import StandardKernel


def test_a_polynomial_has_a_feature_for_each_monomial():
    x = np.random.default_rng(0).normal(size=(150, 2))
    kernel = StandardKernel(x, "poly", 0.5, 3, 1.0)
    factor = incomplete_cholesky(kernel, 20)
    assert factor.shape == (150, 10)
    assert_allclose(factor @ factor.T, kernel(x), atol=1e-10)
    assert incomplete_cholesky(kernel, 9) is None
