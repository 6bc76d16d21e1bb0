"""What the samples of a TIFF mean."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from prpy import *
from tests.images.formats.helpers import pixels, retagged, samples, tiff


@pytest.mark.parametrize(
    ("dtype", "white", "scale"), [("u1", 255, 256), ("u2", 65535, 65536), ("u4", 2**32 - 1, 1)]
)
def test_white_is_zero(tmp_path, dtype, white, scale):
    x = samples(5, 7, dtype=dtype)
    assert_array_equal(pixels(tiff(tmp_path, x, photometric="miniswhite")) * scale, white - x)


def test_white_is_zero_in_bits_signed_numbers_and_floats(tmp_path):
    x = samples(5, 7, dtype="i2")
    for stored, expected in (x > 0, x <= 0), (x, -1 - x), (x / 7, x / 7):
        assert_array_equal(pixels(tiff(tmp_path, stored, photometric="miniswhite")), expected)


@pytest.mark.parametrize(
    ("bits", "factor"), [(2, 85 / 256), (4, 17 / 256), (10, 2**-16), (12, 2**-16)]
)
def test_packed_samples(tmp_path, bits, factor):
    x = samples(5, 8, dtype="u2", top=2**bits - 1)
    packed = np.packbits((x[..., None] >> np.arange(bits)[::-1] & 1).reshape(5, -1), axis=1)
    for photometric, expected in ("minisblack", x), ("miniswhite", 2**bits - 1 - x):
        path = tiff(tmp_path, packed, photometric=photometric, metadata=None)
        path = retagged(path, ImageWidth=8, BitsPerSample=bits)
        assert_array_equal(pixels(path), expected * factor)


@pytest.mark.parametrize("factor", [1, 256, 257])
def test_palettes(tmp_path, factor):
    x, palette = samples(5, 7), samples(256, 3).astype("u2")
    assert_array_equal(pixels(tiff(tmp_path, x, colormap=palette.T * factor)) * 256, palette[x])
    palette[x] = palette[x][..., :1]
    assert_array_equal(pixels(tiff(tmp_path, x, colormap=palette.T * factor)) * 256, palette[x, 0])


def test_cmyk_and_cielab_are_converted_as_by_pillow(tmp_path):
    inks = samples(30, 30, 4)
    with Image.open(path := tiff(tmp_path, inks, photometric="separated")) as image:
        expected = np.asarray(image.convert("RGB"))
    assert_array_equal(pixels(path) * 256, expected)
    deep = tiff(tmp_path, inks.astype("u2") * 257, photometric="separated")
    assert_allclose(pixels(deep) * 65536 / 257, expected, atol=0.51)
    with Image.open(path := tiff(tmp_path, inks[..., :3], photometric="cielab")) as image:
        assert_array_equal(pixels(path) * 256, image.convert("RGB"))
    with pytest.raises(PrpyError, match=r"CIELAB.*readcmd"):
        pixels(tiff(tmp_path, inks[..., :3].astype("u2"), photometric="cielab"))


@pytest.mark.parametrize(
    ("photometric", "extras", "kept"),
    [
        ("rgb", ["unassalpha"], [0, 1, 2]),
        ("rgb", ["unspecified"], [0, 1, 2, 3]),
        ("rgb", ["unassalpha", "unspecified"], [0, 1, 2, 4]),
        ("minisblack", ["unassalpha"], 0),
        ("minisblack", ["unspecified"], [0, 1]),
    ],
)
def test_alpha_is_left_out_and_other_extra_samples_are_bands(tmp_path, photometric, extras, kept):
    x = samples(5, 7, len(extras) + (3 if photometric == "rgb" else 1), dtype="u2")
    x[0] = 65535
    path = tiff(tmp_path, x, photometric=photometric, extrasamples=extras, planarconfig="contig")
    assert_array_equal(pixels(path) * 65536, x[..., kept])


def test_associated_alpha_is_divided_out(tmp_path):
    x = np.array([[[10, 20, 30, 51], [1, 2, 3, 255]]], "u1")
    path = tiff(tmp_path, x, photometric="rgb", extrasamples=["assocalpha"])
    assert_array_equal(pixels(path) * 256, [[[50, 100, 150], [1, 2, 3]]])


@pytest.mark.parametrize("options", [{}, {"metadata": None}, {"ome": True}])
def test_a_fourth_sample_that_may_be_a_channel_is_kept(tmp_path, options):
    x = samples(5, 7, 4, dtype="f4")
    assert_array_equal(pixels(tiff(tmp_path, x, photometric="rgb", **options)), x)
    x = samples(5, 7, 4, dtype="u2")
    assert_array_equal(pixels(tiff(tmp_path, x, photometric="rgb", **options)) * 65536, x)
    x[0, :, 3] = 65535
    assert pixels(tiff(tmp_path, x, photometric="rgb", **options)).shape == (5, 7, 3)


def test_four_planes_that_tifffile_declared_as_rgba_are_four_bands(tmp_path):
    x = samples(4, 5, 7, dtype="u2")
    options = {"photometric": "rgb", "planarconfig": "separate"}
    assert_array_equal(pixels(tiff(tmp_path, x, **options)) * 65536, x.transpose(1, 2, 0))
    x[3] = 65535
    assert pixels(tiff(tmp_path, x, **options)).shape == (5, 7, 3)
