"""Channels become bands, thumbnails are passed over, and no other page is."""

import re

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal

from prpy import *
from tests.images.formats.helpers import pages, pixels, retagged, samples, tiff

KINDS = [{"imagej": True}, {"ome": True}, {"ome": True, "compression": "lzw"}, {}]


def stack(folder, x, axes, kind):
    return tiff(folder, x, photometric="minisblack", metadata={"axes": axes}, **kind)


def with_suggested_reader(folder, contents):
    """The image that the code in the error message gives."""
    with pytest.raises(PrpyError, match=rf"x.tif: it holds {contents}") as caught:
        prdataset(prdatafile(folder))
    code = re.search(r"prdatafile\(folder, .*\)", str(caught.value))[0]
    return data2im(eval(code, globals(), {"folder": folder}))[0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("channels", [2, 3, 4, 9])
def test_channels_become_bands(tmp_path, kind, channels):
    x = samples(1, 1, channels, 5, 7, dtype="u2")
    assert_array_equal(pixels(stack(tmp_path, x, "TZCYX", kind)) * 65536, np.dstack(x[0, 0]))


def test_the_lookup_table_of_the_first_channel_colours_no_other(tmp_path):
    x = samples(2, 5, 7)
    path = tiff(tmp_path, x, imagej=True, colormap=samples(3, 256, dtype="u2"))
    assert_array_equal(pixels(path) * 256, np.dstack(x))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("axes", "shape", "contents"),
    [
        ("ZYX", (3, 5, 7), "3 z-planes of 5 x 7 pixels"),
        ("TCYX", (2, 3, 5, 7), "2 time points of"),
        ("TZCYX", (1, 4, 2, 5, 7), "4 z-planes of"),
        ("TZYX", (2, 6, 5, 7), "2 time points and 6 z-planes"),
    ],
)
def test_planes_are_an_error_with_a_remedy_that_works(tmp_path, kind, axes, shape, contents):
    x = samples(*shape)
    stack(tmp_path, x, axes, kind)
    expected = x.max(axis=tuple(j for j, name in enumerate(axes) if name in "TZ"))
    expected = np.dstack(expected) if "C" in axes else expected
    assert_array_equal(with_suggested_reader(tmp_path, contents) * 256, expected)


@pytest.mark.parametrize(
    ("second", "contents"),
    [((32, 48), "2 pages"), ((16, 24), "2 series"), ((8, 12), "2 series"), ((9, 9, 3), "2 series")],
)
def test_further_pages_are_an_error(tmp_path, second, contents):
    pages(tmp_path, (samples(32, 48), {}), (samples(*second), {}))
    assert with_suggested_reader(tmp_path, contents).shape == (32, 48)


@pytest.mark.parametrize("kind", KINDS[:2])
def test_pages_that_the_metadata_leaves_out_are_an_error(tmp_path, kind):
    path = stack(tmp_path, samples(2, 5, 7), "CYX", kind)
    tifffile.imwrite(path, samples(5, 7), append="force", metadata=None)
    with pytest.raises(PrpyError, match=r"3 pages|2 series"):
        pixels(path)


def test_thumbnails_and_pyramid_levels_are_not_pages(tmp_path):
    x, reduced = samples(400, 600), {"subfiletype": 1}
    for contents in [
        [(x, {}), (samples(7, 7, 3), reduced)],
        [(samples(7, 7, 3), reduced), (x, {})],
        [(x, {}), (samples(80, 120, 3), {})],
        [(x, {"tile": (64, 64)}), (x[::2, ::2], {"tile": (64, 64)})],
        [(x, {"subifds": 2}), (x[::2, ::2], reduced), (x[::4, ::4], reduced)],
        [(x, reduced)],
    ]:
        assert_array_equal(pixels(pages(tmp_path, *contents)) * 256, x)


def test_an_ome_pyramid_with_channels(tmp_path):
    x = samples(2, 32, 48)
    with tifffile.TiffWriter(tmp_path / "x.ome.tif") as writer:
        writer.write(x, subifds=1, metadata={"axes": "CYX"})
        writer.write(x[:, ::2, ::2], subfiletype=1)
    assert_array_equal(pixels(tmp_path / "x.ome.tif") * 256, np.dstack(x))


def test_each_file_of_an_ome_set_is_its_own_object(tmp_path):
    x = samples(2, 5, 7)
    planes = "".join(
        f'<TiffData FirstC="{c}" IFD="0" PlaneCount="1">'
        f'<UUID FileName="{c}.tif">urn:uuid:{c}</UUID></TiffData>'
        for c in range(2)
    )
    for c in range(2):
        xml = (
            f'<?xml version="1.0"?><OME UUID="urn:uuid:{c}"><Image><Pixels DimensionOrder="XYCZT" '
            f'SizeX="7" SizeY="5" SizeC="2" SizeZ="1" SizeT="1">{planes}</Pixels></Image></OME>'
        )
        tifffile.imwrite(tmp_path / f"{c}.tif", x[c], description=xml, metadata=None)
    assert_array_equal(data2im(prdatafile(tmp_path)) * 256, x)


@pytest.mark.parametrize(("channels", "photometric"), [(1, 3), (3, 2), (4, 2)])
def test_lsm_channels_are_bands_whatever_colours_the_file_claims(tmp_path, channels, photometric):
    x = samples(channels, 5, 7, dtype="u2")
    info = np.zeros((), tifffile.TIFF.CZ_LSMINFO)
    info["MagicNumber"], info["StructureSize"] = 0x400494C, info.nbytes
    for name, size in {"X": 7, "Y": 5, "Z": 1, "Channels": channels, "Time": 1}.items():
        info[f"Dimension{name}"] = size
    tags = [(34412, "B", info.nbytes, info.tobytes()), (320, "H", 768, samples(768, dtype="u2"))]
    with tifffile.TiffWriter(tmp_path / "x.lsm") as writer:
        layout = {"planarconfig": "separate"} if channels > 1 else {}
        writer.write(x, photometric="minisblack", extratags=tags, metadata=None, **layout)
        writer.write(samples(4, 4, 3), subfiletype=1, metadata=None)
    path = retagged(tmp_path / "x.lsm", PhotometricInterpretation=photometric)
    assert_array_equal(pixels(path) * 65536, np.dstack(x).squeeze())


def test_imagej_channels_that_another_program_stored_apart(tmp_path):
    x = samples(2, 20, 40, dtype="u2")
    description = "ImageJ=1.53t\nimages=2\nchannels=2\n"
    path = pages(tmp_path, (x[0], {"description": description}), (x[1], {}))
    with tifffile.TiffFile(path) as file:
        first, second = (page.offset for page in file.pages)
    # libtiff puts each directory after its pixels.
    content = path.read_bytes()
    link = first + 2 + 12 * content[first]
    moved = content[:link] + len(content).to_bytes(4, "little") + content[link + 4 :]
    path.write_bytes(moved + content[second : second + 6 + 12 * content[second]])
    assert_array_equal(pixels(path) * 65536, np.dstack(x))


def test_the_description_of_an_image_that_was_resized_since(tmp_path):
    x = samples(5, 7)
    path = pages(tmp_path, (x, {"description": '{"shape": [4, 6]}'}))
    assert_array_equal(pixels(path) * 256, x)


@pytest.mark.parametrize("axis", [0, 2])
def test_the_advice_for_channels_without_a_name(tmp_path, axis):
    x = samples(9, 7, 5)
    tiff(tmp_path, np.moveaxis(x, 2, axis), photometric="minisblack")
    with pytest.raises(PrpyError, match="one image of 5 channels") as caught:
        prdataset(prdatafile(tmp_path))
    reader = eval(re.search(r"pass readcmd=(.*?)\. ", str(caught.value))[1])
    assert_array_equal(data2im(prdatafile(tmp_path, reader))[0] * 256, x)
