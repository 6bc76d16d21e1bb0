import numpy as np
import pytest
from hypothesis import assume, given, settings
from numpy.testing import assert_allclose

from prpy import *
from prpy.oneclass.threshold import upper_threshold
from tests.oneclass.scores import distances, normal, squared
from tests.strategies import matrices


@settings(max_examples=30)
@given(matrices(9, kinds=("normal", "whole", "duplicates", "tiny", "huge")))
def test_against_leaving_each_object_out(x):
    z, x = x[:3], x[3:]
    assume(len(np.unique(x, axis=0)) > 2)
    d, e = squared(x, x), squared(z, x)
    others = np.where(d > 0, d, np.inf)
    left_out = [
        row.min() / np.delete(others[row.argmin()], i).min() for i, row in enumerate(others)
    ]
    expected = e.min(axis=1) / others.min(axis=1)[e.argmin(axis=1)]
    for w, inputs in ((nndd(x, 0.3), z), (dnndd(d, 0.3), e)):
        assert_allclose(distances(w, inputs), expected)
        assert_allclose(w.threshold, upper_threshold(np.array(left_out), 0.3))


def test_two_targets_accept_what_is_as_near_as_they_are():
    x = np.array([[0], [2]])
    assert nndd(x).threshold == dnndd(squared(x, x)).threshold == 1


def test_the_matrix_must_be_square():
    with pytest.raises(PrpyError, match=r"dnndd: .*square"):
        dnndd(np.abs(normal(4, 5)))
