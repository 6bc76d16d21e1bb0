import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from tests.images.helpers import GRAY, SIDES, noise


@given(st.integers(0, 45), st.integers(55, 100))
def test_stretching_is_linear_between_the_nearest_ranks(low, high):
    for image, result in zip(GRAY, im_stretch(GRAY, low, high, 3, -2), strict=True):
        ends = [np.sort(image, None)[int((image.size - 1) * p / 100 + 0.5)] for p in (low, high)]
        assert_allclose(result, np.interp(image, ends, [3, -2]), atol=1e-12)


def test_equal_percentiles_are_a_threshold():
    assert_array_equal(im_stretch(np.array([[0, 0, 0, 0, 7]]), 10, 60), [[0, 0, 0, 0, 255]])
    assert_array_equal(im_stretch(np.full((2, 2), 5)), np.zeros((2, 2)))
    assert_array_equal(im_hist_equalize(np.full((2, 2), 5)), np.full((2, 2), 255))


@given(SIDES, SIDES)
def test_equalising_interpolates_the_cumulative_histogram(height, width):
    stack = noise(2, height + 1, width) ** 3
    for image, result in zip(stack, im_hist_equalize(stack), strict=True):
        centres = np.linspace(image.min(), image.max(), 256)
        nearest = np.abs(image.reshape(-1, 1) - centres).argmin(axis=1)
        shares = [np.mean(nearest <= level) for level in range(256)]
        assert_allclose(result, 255 * np.interp(image, centres, shares), atol=1e-9)
