import numpy as np

from prpy import *


def test_labeld_on_plain_arrays():
    assert labeld(np.array([[1, 5], [3, 3]])).tolist() == [1, 0]
    assert labeld(np.array([[2], [-2]])).tolist() == [0, 1]


def test_classc_scales_stacked_single_outputs_together():
    a = iris()
    w = qdc(a)
    by_class = stacked([w[:, j] for j in range(3)])
    np.testing.assert_allclose(+(a * (by_class * classc)), +(a * w * classc), atol=1e-12)
