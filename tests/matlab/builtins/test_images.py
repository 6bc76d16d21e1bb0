"""The image functions that Octave lacks, or has otherwise than MATLAB documents them."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import prpy
from prpy import matlab as ml
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError

GREY = np.random.default_rng(0).random((9, 12))


@pytest.mark.parametrize(
    ("radius", "side", "area"), [(1, 3, 5), (2, 5, 13), (3, 5, 25), (5, 9, 69)]
)
def test_a_disk_is_made_of_periodic_lines(radius, side, area):
    mask = ml.strel("disk", radius).Neighborhood
    assert (mask.shape, mask.sum()) == ((side, side), area)


def test_an_even_neighbourhood_has_its_origin_before_the_middle():
    assert ml.imdilate([0, 0, 1, 0, 0], [1, 1]).tolist() == [[0, 0, 1, 1, 0]]
    assert ml.imerode([1, 1, 0, 1, 1], [1, 1]).tolist() == [[1, 0, 0, 1, 1]]
    assert ml.medfilt2([2, 4, 8], [1, 2]).tolist() == [[3, 6, 4]]


def test_resizing_keeps_the_class_and_a_missing_pixel_in_its_place():
    mask = np.array([[True, False]])
    assert ml.imresize(mask, [1, 4], "bilinear").tolist() == [[True, True, False, False]]
    resized = ml.imresize(np.array([[0, 255]], np.uint8), [1, 4], "bilinear")
    assert (resized.dtype, resized.tolist()) == (np.uint8, [[0, 64, 191, 255]])
    assert np.isnan(ml.imresize([np.nan, 1, 1, 1], [1, 8], "bilinear")).sum() == 3


@pytest.mark.parametrize("factor", [0.3, 0.6, 0.85])
def test_shrinking_takes_normalised_means_under_a_wider_kernel(factor):
    row, expected = GREY[0], []
    mirrored, places = np.r_[row[::-1], row, row[::-1]], np.arange(-11, 25)
    for pixel in range(1, int(np.ceil(12 * factor)) + 1):
        centre = pixel / factor + (1 - 1 / factor) / 2
        weights = np.maximum(1 - factor * np.abs(centre - places), 0)
        expected.append(weights @ mirrored / weights.sum())
    np.testing.assert_allclose(ml.imresize(row, factor, "bilinear"), [expected])


def test_a_loose_rotation_holds_the_whole_image():
    turned = ml.imrotate(GREY, 45, "bilinear")
    assert turned.shape == (15, 15)
    assert turned.sum() == pytest.approx(GREY.sum(), rel=0.02)


def test_a_shear_interpolates_on_a_ground_of_zeros():
    shear = ml.maketform("affine", [[1, 0, 0], [0.5, 1, 0], [0, 0, 1]])
    sheared, x, y = ml.imtransform(GREY[:8], shear, nargout=3)
    assert (x.tolist(), y.tolist()) == ([[1.5, 16.5]], [[1, 8]])
    rows, columns = np.mgrid[:8, :16]
    expected = ndimage.map_coordinates(
        GREY[:8], [rows, columns - rows / 2], order=1, mode="grid-constant"
    )
    np.testing.assert_allclose(sheared, expected, atol=1e-14)


def test_gaussian_smoothing_reaches_two_deviations_and_repeats_the_edge():
    expected = ndimage.gaussian_filter(GREY, (1.2, 0.6), mode="nearest", radius=(3, 2))
    np.testing.assert_allclose(ml.imgaussfilt(GREY, [1.2, 0.6]), expected)


def test_binarising_uses_the_level_of_otsu():
    image = np.array([[10, 20, 200, 210]], np.uint8)
    assert ml.graythresh(image) == pytest.approx((20 + 199) / 2 / 255)
    assert ml.imbinarize(image).tolist() == [[False, False, True, True]]


def test_the_properties_of_a_region_are_those_of_im_features():
    names = ["ConvexArea", "EulerNumber", "FilledArea", "Perimeter", "Solidity"]
    for seed in range(10):
        mask = prpy.im_select_blob(np.random.default_rng(seed).random((9, 9)) > 0.5) > 0
        found = ml.regionprops(mask, *names)
        expected = prpy.im_features(mask, names)
        np.testing.assert_allclose([getattr(found, name) for name in names], expected)


def test_an_unused_label_is_an_empty_region():
    unused = ml.index(ml.regionprops([0, 2], "all"), 1)
    assert (unused.Area, unused.BoundingBox.tolist()) == (0, [[0.5, 0.5, 0, 0]])
    assert ml.regionprops(np.zeros((2, 2), bool), "Area").shape == (0, 1)


def test_a_palette_and_an_opacity_are_outputs_of_their_own(tmp_path):
    indexed = Image.fromarray(np.array([[0, 1]], np.uint8))
    indexed.putpalette([255, 0, 0, 0, 0, 255])
    indexed.save(tmp_path / "indexed.png")
    pixels, colours = ml.imread(str(tmp_path / "indexed.png"), nargout=2)
    assert (pixels.tolist(), colours[:2].tolist()) == ([[0, 1]], [[1, 0, 0], [0, 0, 1]])
    Image.new("RGBA", (2, 1), (1, 2, 3, 4)).save(tmp_path / "clear.png")
    pixels, _, opacity = ml.imread(str(tmp_path / "clear.png"), nargout=3)
    assert (pixels.tolist(), opacity.tolist()) == ([[[1, 2, 3]] * 2], [[4, 4]])


@pytest.mark.parametrize(
    ("name", "args", "error"),
    [
        ("bwmorph", (GREY, "skel"), UnsupportedError),
        ("imbinarize", (GREY, "adaptive"), UnsupportedError),
        ("regionprops", (GREY > 0.5, "MaxFeretProperties"), UnsupportedError),
        ("imread", ("absent.png",), MatlabError),
        ("imresize", (GREY, 1e9), MatlabError),
        ("imresize", (prpy.iris(), 2), MatlabError),
        ("maketform", ("affine", np.diag([1.0, 0, 1])), MatlabError),
    ],
)
def test_other_forms_are_refused(name, args, error):
    with pytest.raises(error, match=name):
        getattr(ml, name)(*args)
