"""The formats other than TIFF."""

import imagecodecs
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps

from prpy import *
from tests.images.formats.helpers import pixels, samples


def written(folder, content):
    (folder / "x").write_bytes(content)
    return folder / "x"


@pytest.mark.parametrize(("bands", "kept"), [(2, 0), (3, slice(3)), (4, slice(3))])
def test_png_and_jpeg_2000_keep_16_bits(tmp_path, bands, kept):
    x = samples(32, 40, bands, dtype="u2", top=200)
    for content in (
        imagecodecs.png_encode(x),
        imagecodecs.jpeg2k_encode(x, codecformat="jp2", reversible=True),
        imagecodecs.jpeg2k_encode(x, codecformat="j2k", reversible=True),
    ):
        assert_array_equal(pixels(written(tmp_path, content)) * 65536, x[..., kept])


@pytest.mark.parametrize("shape", [(32, 40), (32, 40, 3)])
def test_jpeg_2000_of_12_bits_has_one_scale_for_grey_and_colour(tmp_path, shape):
    x = samples(*shape, dtype="u2", top=4095)
    content = imagecodecs.jpeg2k_encode(x, bitspersample=12, reversible=True)
    assert_array_equal(pixels(written(tmp_path, content)) * 4096, x)


@pytest.mark.parametrize("top", [4095, 65535])
def test_ppm_keeps_16_bits(tmp_path, top):
    x = samples(5, 7, 3, dtype="u2", top=top)
    text = " ".join(map(str, x.ravel())).encode()
    for magic, body in (b"P6", x.astype(">u2").tobytes()), (b"P3", text):
        path = written(tmp_path, magic + b"\n# a comment\n7 5\n%d\n" % top + body)
        assert_array_equal(pixels(path) * 65536, np.round(x / top * 65535))


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize("name", ["x.jpg", "x.png", "x.webp"])
def test_the_exif_orientation_is_applied(tmp_path, orientation, name):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(samples(5, 7, 3)).save(tmp_path / name, exif=exif)
    with Image.open(tmp_path / name) as image:
        assert_array_equal(pixels(tmp_path / name) * 256, ImageOps.exif_transpose(image))


@pytest.mark.parametrize("exif", [b"Exif\0\0rubbish", b"Exif\0\0II*\0\x08\0\0\0\x09\0ab"])
def test_broken_exif_does_not_spoil_a_photo(tmp_path, exif):
    Image.fromarray(samples(5, 7, 3)).save(tmp_path / "x.jpg", exif=exif)
    assert pixels(tmp_path / "x.jpg").shape == (5, 7, 3)


@pytest.mark.parametrize("name", ["x.gif", "x.png", "x.webp", "x.mpo"])
def test_frames_are_an_error_but_a_camera_s_previews_are_not(tmp_path, name):
    first, *others = map(Image.fromarray, samples(2, 5, 7, 3))
    first.save(tmp_path / name, save_all=True, append_images=others)
    if name == "x.mpo":
        assert prdatafile(tmp_path).featsize == (5, 7, 3)
    else:
        with pytest.raises(PrpyError, match=rf"{name}: it holds 2 frames.*readcmd"):
            prdataset(prdatafile(tmp_path))


@pytest.mark.parametrize("ink", [(0, 0, 0), (200, 0, 0)])
def test_a_palette_of_one_ink_gives_its_opacity(tmp_path, ink):
    x, opacity = samples(5, 7, top=3), np.array([0, 80, 160, 255], "u1")
    image = Image.fromarray(x)
    image.putpalette(ink * 4)
    image.save(tmp_path / "x.png", transparency=opacity.tobytes())
    assert_array_equal(pixels(tmp_path / "x.png") * 256, opacity[x])
    image.save(tmp_path / "x.png", transparency=0)
    assert_array_equal(pixels(tmp_path / "x.png") * 256, 255 * (x > 0))


def test_the_colour_of_invisible_pixels_is_no_second_ink(tmp_path):
    alpha = samples(40, 40, top=3) * 85
    Image.fromarray(np.dstack([(alpha == 0) * np.uint8(255), alpha])).save(tmp_path / "x.png")
    assert_array_equal(pixels(tmp_path / "x.png") * 256, alpha)


def test_one_pixel_of_another_colour_counts(tmp_path):
    x = np.zeros((40, 40), "u1")
    x[3, 5] = 1
    image = Image.fromarray(x)
    image.putpalette([0, 0, 0, 255, 0, 0])
    image.save(tmp_path / "x.png", transparency=b"\x80\xff")
    assert_array_equal(pixels(tmp_path / "x.png") * 256, x[..., None] * [255, 0, 0])


def test_postscript_is_not_run(tmp_path):
    Image.new("L", (3, 3)).save(tmp_path / "x.png", "EPS")
    with pytest.raises(PrpyError, match="PostScript"):
        pixels(tmp_path / "x.png")
