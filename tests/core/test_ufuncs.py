"""Mappings take part in ufuncs, and yet ``x * w`` applies them."""

import functools
import operator

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from prpy import *

X = np.arange(6.0).reshape(3, 2)
W = affine([[1, 1], [1, -1]], [10, 20])
Y = X @ [[1, 1], [1, -1]] + [10, 20]


@pytest.mark.parametrize("kind", [np.array, np.ma.array, pd.DataFrame, prdataset])
def test_data_times_a_mapping_applies_it(kind):
    x = kind(X)
    for d in (x * W, operator.mul(x, W), functools.reduce(operator.mul, [W], x)):
        assert_array_equal(+d, Y)


@pytest.mark.parametrize("x", [X[0], X[:1], pd.Series(X[0]), X[0].tolist()])
def test_a_vector_times_a_mapping_is_one_object(x):
    assert_array_equal(+(x * W), Y[:1])


def test_a_masked_array_keeps_its_mask():
    assert (np.ma.masked_equal(X, 3) * misval).tolist() == [[0, 1], [4, 5]]


@pytest.mark.parametrize("two", [2, np.float64(2), np.float32(2), np.int64(2), np.array(2)])
def test_a_number_scales(two):
    for w in (two * W, np.multiply(two, W), np.multiply(W, two)):
        assert_array_equal(+(X * w), 2 * Y)


@pytest.mark.parametrize("v", [[2, 3], np.array([2, 3]), np.array([[2, 3]])])
def test_multiply_scales_each_output(v):
    assert_array_equal(+(X * np.multiply(W, v)), Y * [2, 3])


def test_a_mapping_equals_no_array():
    assert (X == W) is False and (X != W) is True and W not in [X, np.float64(1)]


@pytest.mark.parametrize("x", [X, X[0], pd.DataFrame(X), pd.Series(X[0])])
def test_an_array_times_a_list_is_still_a_slip(x):
    with pytest.raises(PrpyError, match=r"prdataset\(x\) \* \[ldc, qdc\]"):
        x * [ldc, qdc]


def test_an_array_is_not_changed_in_place():
    x = X.copy()
    with pytest.raises(TypeError):
        x *= W
    assert_array_equal(x, X)
