"""Images into datasets, and out of them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from prpy import *
from tests.images.helpers import SIDES, noise


@given(SIDES, SIDES, st.integers(1, 4))
def test_pixels_go_column_by_column_and_come_back(height, width, bands):
    stack = noise(2, height, width, bands)
    a = im2obj(stack)
    assert_array_equal(+a, [image.ravel(order="F") for image in stack])
    assert_array_equal(data2im(a), stack)
    b = im2feat(stack[0], [height, width]) if bands != height else im2feat(stack[:1])
    assert_array_equal(+b, stack[0].reshape(-1, bands, order="F"))
    assert_array_equal(data2im(b), np.moveaxis(stack[0], 2, 0))


def test_conversions_add_scale_and_refuse():
    a = im2obj([np.full((2, 3), 128, np.uint8), np.ones((2, 3), bool)])
    assert (+im2obj(np.zeros((2, 3)), a))[:, 0].tolist() == [0.5, 1, 0]
    assert im2obj(noise(20, 30, 3)).featsize == (20, 30, 3)
    assert im2obj(noise(20, 30, 3), [30, 3]).featsize == (30, 3)
    assert im2feat(noise(4, 5), im2feat(noise(2, 4, 5))).shape == (20, 3)
    for attempt, message in [
        (lambda: im2obj([np.eye(2), np.eye(3)]), "im_resize"),
        (lambda: im2obj(np.eye(3), a), "size 2 x 3"),
        (lambda: gendatb() * im_gauss, "setfeatsize"),
        (lambda: im_gauss(np.full((2, 2), np.nan)), "NaN"),
        (lambda: im2feat(np.eye(3)) * im_resize, "keep their size"),
        (lambda: bandsel(noise(4, 4, 3), 3), "start at 0"),
        (lambda: filtim(np.eye(2), str), "an image, a vector or a number"),
        (lambda: im_resize(np.eye(2), 0.5), "bilinear"),
        (lambda: classim(gendatb()), "im2feat"),
    ]:
        with pytest.raises(PrpyError, match=message):
            attempt()
