import numpy as np
import pytest

from prpy import *
from tests.io.matlab.learner_cases import X, assert_as_in_prtools


def test_it_selects_as_prtools_does():
    w = featselv(np.c_[X[:, :2], np.ones(36), X[:, 2], np.zeros(36)])
    recipe = "featselv(prdataset([x(:, 1:2), ones(36, 1), x(:, 3), zeros(36, 1)]))"
    assert_as_in_prtools(recipe, w)


def test_units_and_rounding_do_not_matter():
    x = np.array([[1e-12, 1e12, 0.3, -1, -7], [2e-12, 2e12, 0.1 + 0.2, 0, -7]])
    assert featselv(x).selected.tolist() == [0, 1, 3]
    with pytest.raises(PrpyError, match="all objects are equal"):
        featselv(x[:1])
