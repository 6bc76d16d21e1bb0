import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from prpy import *
from tests.images.helpers import masks


def components(mask, connectivity):
    """Each as a list of pixels, by flood fill from a scan down the columns."""
    left, found = {(int(r), int(c)) for r, c in np.argwhere(mask)}, []
    while left:
        found.append([min(left, key=lambda pixel: pixel[::-1])])
        left.remove(found[-1][0])
        for r, c in found[-1]:
            steps = [
                (i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i * i + j * j <= connectivity
            ]
            near = left & {(r + i, c + j) for i, j in steps}
            found[-1] += near
            left -= near
    return found


def painted(shape, parts):
    image = np.zeros(shape)
    for number, pixels in enumerate(parts, 1):
        image[tuple(np.transpose(pixels))] = number
    return image


@given(masks, st.integers(1, 2), st.integers(0, 3), st.sampled_from([0, 3, 10]))
def test_labels_and_the_largest_blob_are_those_of_flood_fill(mask, connectivity, least, most):
    stack = np.array([~mask, np.zeros_like(mask), mask, mask[::-1]])
    a = im2obj(-2.0 * stack, mask.shape)
    labelled = data2im(im_label(a, connectivity, least, most))
    for image, labels, blob in zip(stack, labelled, data2im(im_select_blob(a)), strict=True):
        kept = [c for c in components(image, connectivity) if least <= len(c) <= (most or np.inf)]
        assert_array_equal(labels, painted(mask.shape, kept))
        largest = sorted(components(image, 2), key=len, reverse=True)[:1]
        assert_array_equal(blob, painted(mask.shape, largest))


def test_limits_that_exclude_everything_are_refused():
    with pytest.raises(PrpyError, match="exceeds max_size"):
        im_label(np.eye(3), 2, 5, 2)
