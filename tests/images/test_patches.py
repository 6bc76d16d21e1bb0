import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from prpy import *
from tests.images.helpers import GRAY, SIDES, noise, write


@given(SIDES, SIDES, st.integers(0, 4), st.integers(0, 5))
def test_patches_are_slices_of_the_mirrored_image(height, width, row, column):
    image = noise(5, 6, 2)
    padded = np.pad(image, ((12, 12), (12, 12), (0, 0)), "symmetric")
    expected = [
        padded[12 + r - height // 2 :, 12 + c - width // 2 :][:height, :width]
        for r, c in [(row, column), (1, 1)]
    ]
    patches = im_patch(image[None], [height, width], [[row, column], [1, 1]], "user")
    assert_array_equal(patches[0], np.dstack(expected))


def test_relative_centres_are_shares_of_the_image():
    image = noise(16, 12)
    assert_array_equal(im_patch(image, 0.5, [0.5, 0.5], "user"), image[4:12, 3:9])
    assert_array_equal(im_patch(image, 0.5, [[0.25, 0.75]], "user"), image[:8, 6:])
    assert im_patch(noise(5, 5), 0.5, 2).shape == (3, 3, 4)  # PRTools' rounding leaves the image


def test_random_positions_are_shared_and_a_trained_chain_keeps_them(tmp_path):
    same = np.repeat(noise(1, 200, 200), 8, axis=0)  # several blocks
    patches = im_patch(same, 3, 5, "rand")
    assert np.all(patches == patches[0])
    assert not np.array_equal(patches, im_patch(same, 3, 5, "rand"))
    for n in range(3):
        write(tmp_path / f"{n}.png", np.uint8(255 * GRAY[0]))
    a = prdatafile(tmp_path) * im_patch(3, 5, "rand")
    assert_array_equal(+prdataset(a[:1]), +prdataset(a[2:]))
    digits = mnist8()[:40]
    assert digits * (digits * (im_patch(4, 6, "rand") * knnc(1))) * testc == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((20,), "does not fit"),
        ((0,), "above 0"),
        ((3, [[14, 2]], "user"), "outside"),
        ((3, 2, "user"), "a row and a column"),
        ((3, 0), "at least 1"),
        ((3, [1, 2, 3]), "type 'user'"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(PrpyError, match=message):
        im_patch(GRAY, *arguments)
