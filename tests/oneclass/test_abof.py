import numpy as np
import pytest
from hypothesis import assume, given, settings
from numpy.testing import assert_allclose

from prpy import *
from prpy.oneclass import abof
from tests.oneclass.scores import normal
from tests.strategies import matrices


def naive(z, x):
    differences = (x - z)[(x != z).any(axis=1)]
    u = differences / np.square(differences).sum(axis=1, keepdims=True)
    return (u @ u.T)[np.triu_indices(len(u), 1)].var(ddof=1)


@settings(max_examples=30)
@given(matrices(9, kinds=("normal", "whole", "duplicates", "far", "flat")))
def test_both_methods_against_all_pairs(x):
    z, x = x[:6], np.unique(x[3:], axis=0)
    assume(len(x) > 3)
    expected = [naive(one, x) for one in z]
    assert_allclose(abof._by_moments(z, x.T), expected, rtol=1e-8)
    assert_allclose(abof._by_distances(z, x), expected, rtol=1e-5)


@pytest.mark.parametrize("shape", [(600, 2), (600, 40), (20, 300)])
def test_next_to_a_target_and_far_from_all(shape):
    x = normal(*shape)
    z = np.array([x[0] + 1e-8, x[1], x[2] + 100])
    assert_allclose((z * abof_dd(x)).data[:, 0], [naive(one, x) for one in z], rtol=1e-6)
