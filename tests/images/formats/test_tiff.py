"""Every layout of a TIFF gives the numbers that were written."""

import io
import zlib

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from prpy import *
from tests.images.formats.helpers import pixels, retagged, samples, tiff
from tests.images.helpers import SIDES, seeded

TYPES = ["u1", "u2", "u4", "i1", "i2", "i4", "f2", "f4", "f8"]


@seeded
@given(
    size=st.tuples(SIDES, SIDES, st.sampled_from([1, 2, 3, 4, 7])),
    dtype=st.sampled_from(TYPES),
    planar=st.booleans(),
    options=st.fixed_dictionaries(
        {
            "compression": st.sampled_from([None, "lzw", "zlib", "packbits", "zstd"]),
            "byteorder": st.sampled_from("<>"),
            "bigtiff": st.booleans(),
            "tile": st.sampled_from([None, (16, 16)]),
            "rowsperstrip": SIDES,
        }
    ),
)
def test_storage_does_not_change_the_numbers(tmp_path_factory, size, dtype, planar, options):
    x = stored = samples(*size, dtype=dtype)
    options = options | {"photometric": "rgb" if size[2] == 3 else "minisblack", "metadata": None}
    if size[2] == 1:
        x = stored = x[..., 0]
    else:
        stored = x.transpose(2, 0, 1) if planar else x
        options["planarconfig"] = "separate" if planar else "contig"
    found = pixels(tiff(tmp_path_factory.mktemp("tiff"), stored, **options))
    assert found.dtype == np.float64
    assert_array_equal(found, x / {"u1": 256, "u2": 65536}.get(dtype, 1))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["grey", "colour", "ycbcr"])
def test_the_orientation_is_applied(tmp_path, orientation, kind):
    x = samples(5, 7) if kind == "grey" else samples(5, 7, 3)
    options = {"photometric": "ycbcr", "subsampling": (1, 1)} if kind == "ycbcr" else {}
    image = Image.fromarray((256 * pixels(tiff(tmp_path, x, **options))).astype("u1"))
    image.getexif()[274] = orientation
    path = tiff(tmp_path, x, extratags=[(274, "H", 1, orientation)], **options)
    assert_array_equal(pixels(path) * 256, ImageOps.exif_transpose(image))


def test_ycbcr_becomes_rgb(tmp_path):
    x = np.full((16, 16, 3), (200, 90, 30), "u1")
    Image.fromarray(x).convert("YCbCr").save(tmp_path / "plain.tif")
    for path in tmp_path / "plain.tif", tiff(tmp_path, x, compression="jpeg"):
        assert_allclose(pixels(path) * 256, x, atol=3)


@pytest.mark.parametrize("compression", ["group3", "group4", "tiff_ccitt"])
def test_fax_compression(tmp_path, compression):
    x = samples(9, 21) > 99
    Image.fromarray(x).save(tmp_path / "x.tif", compression=compression)
    assert_array_equal(pixels(tmp_path / "x.tif"), x)
    assert_array_equal(pixels(retagged(tmp_path / "x.tif", PhotometricInterpretation=0)), ~x)


def test_a_padded_last_strip(tmp_path):
    x = samples(8, 6)
    strips = iter([zlib.compress(x[:4]), zlib.compress(x[4:])])
    path = tiff(tmp_path, strips, shape=(6, 6), dtype="u1", compression="zlib", rowsperstrip=4)
    assert_array_equal(pixels(path) * 256, x[:6])


def test_a_broken_tag_that_the_pixels_do_not_need_is_passed_over(tmp_path, caplog):
    x = samples(5, 7)
    path = tiff(tmp_path, x, extratags=[(65000, "s", 0, "a maker's note")])
    with tifffile.TiffFile(path) as file:
        entry = file.pages[0].tags[65000].offset
    content = io.BytesIO(path.read_bytes())
    content.seek(entry + 8)
    content.write(b"\xff\xff\xff\x7f")
    path.write_bytes(content.getvalue())
    assert_array_equal(pixels(path) * 256, x)
    assert not caplog.records


@pytest.mark.parametrize("name", ["x.ome.tif", "x.btf", "x.LSM", "x.stk", "x.png"])
def test_the_contents_tell_that_a_file_is_a_tiff(tmp_path, name):
    x = samples(5, 7, 3, dtype="u2", top=200)
    tiff(tmp_path, x).rename(tmp_path / name)
    assert_array_equal(data2im(prdatafile(tmp_path))[0] * 65536, x)
