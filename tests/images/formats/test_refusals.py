"""Files that are too large, damaged or cut off."""

import logging
import struct
import subprocess
import sys
import warnings
import zlib

import imagecodecs
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from prpy import *
from tests.images.formats.helpers import pages, pixels, retagged, samples, tiff

UNDER_A_CAP = """
import resource, sys
import imagecodecs, tifffile, PIL.Image
from prpy.images.files import PrpyError, read, read_image
with open("/proc/self/statm") as file:
    cap = int(file.read().split()[0]) * resource.getpagesize() + 2**27
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[1:]:
    try:
        read(path, read_image)
    except PrpyError as error:
        print(error)
"""


def png_claiming(path, side):
    content = bytearray(imagecodecs.png_encode(samples(2, 2, 4, dtype="u2")))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on the address space")
def test_the_limit_is_checked_before_decoding(tmp_path):
    png_claiming(tmp_path / "bands.png", 12_000)
    png_claiming(tmp_path / "pixels.png", 60_000)
    (tmp_path / "x.ppm").write_bytes(b"P6 30000 30000 65535 ")
    path = tiff(tmp_path, samples(16, 16), tile=(16, 16), compression="zlib")
    retagged(path, TileWidth=2**15, TileLength=2**15).rename(tmp_path / "tile.tif")
    tile = zlib.compress(bytes(2**20))
    for name, shape in ("channels", (513, 1024, 1024)), ("wide", (1, 2**15, 2**15)):
        tiles = (tile for _ in range(np.prod(shape) // 2**20))
        options = {"compression": "zlib", "tile": (1024, 1024), "metadata": {"axes": "CYX"}}
        tiff(tmp_path, tiles, shape=shape, dtype="u1", **options).rename(tmp_path / f"{name}.tif")
    paths = sorted(map(str, tmp_path.iterdir()))
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True
    )
    assert not run.stderr
    for path, line in zip(paths, run.stdout.splitlines(), strict=True):
        assert path in line
        assert "limit" in line


def saved(folder, name, **options):
    Image.fromarray(samples(24, 20, 3)).save(folder / name, **options)
    return folder / name


def deep_png(folder):
    (folder / "x.png").write_bytes(imagecodecs.png_encode(samples(24, 20, 3, dtype="u2")))
    return folder / "x.png"


CHANNELS = {"data": samples(2, 24, 20), "metadata": {"axes": "CYX"}}
WRITERS = {
    "plain": lambda folder: tiff(folder, samples(24, 20)),
    "lzw": lambda folder: tiff(folder, samples(24, 20), compression="lzw", rowsperstrip=5),
    "jpeg in tiff": lambda folder: tiff(folder, samples(24, 20, 3), compression="jpeg"),
    "ycbcr": lambda folder: tiff(folder, samples(24, 20, 3), photometric="ycbcr"),
    "tiles": lambda folder: tiff(folder, samples(24, 20), tile=(16, 16)),
    "tags last": lambda folder: saved(folder, "x.tif", compression="tiff_lzw"),
    "imagej": lambda folder: tiff(folder, imagej=True, **CHANNELS),
    "ome": lambda folder: tiff(folder, ome=True, compression="zlib", **CHANNELS),
    "png": lambda folder: saved(folder, "x.png"),
    "deep png": deep_png,
    "jpeg": lambda folder: saved(folder, "x.jpg"),
    "jpeg 2000": lambda folder: saved(folder, "x.jp2"),
    "webp": lambda folder: saved(folder, "x.webp"),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_that_is_cut_off_gives_all_its_pixels_or_a_quiet_error(
    tmp_path, kind, capfd, caplog
):
    path = WRITERS[kind](tmp_path)
    content, whole = path.read_bytes(), pixels(path)
    for length in range(0, len(content), 13):
        path.write_bytes(content[:length])
        try:
            found = pixels(path)
        except PrpyError as error:
            assert str(error).startswith(f"cannot read {path}: ")
        else:
            assert_array_equal(found, whole)
    assert capfd.readouterr() == ("", "")
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("kind", ["png", "deep png"])
def test_a_changed_byte_in_a_png_is_noticed(tmp_path, kind):
    path = WRITERS[kind](tmp_path)
    content = path.read_bytes()
    for place in range(50, len(content) - 30, 97):
        path.write_bytes(content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :])
        with pytest.raises(PrpyError, match="cannot read"):
            pixels(path)


def test_a_page_that_was_cut_off_is_missed(tmp_path):
    path = pages(tmp_path, (samples(30, 30), {}), (samples(30, 30), {}))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 20])
    with pytest.raises(PrpyError, match="damaged, cut off"):
        pixels(path)


def test_other_users_of_the_libraries_keep_their_messages(tmp_path, caplog):
    filters = list(warnings.filters)
    pixels(tiff(tmp_path, samples(5, 7)))
    logging.getLogger("tifffile").warning("for someone else")
    assert caplog.messages == ["for someone else"]
    assert warnings.filters == filters


def test_what_this_computer_cannot_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("prpy.core.memory.memory_size", lambda: 2**20)
    tiff(tmp_path, np.zeros((4100, 4100), "u1"), compression="zlib")
    with pytest.raises(PrpyError, match=r"x.tif: its 4100 x 4100 .*values would take .* tiles"):
        prdataset(prdatafile(tmp_path))
    tiff(tmp_path, np.zeros((500, 500), "u1"))
    with pytest.raises(PrpyError, match=r"1 object of size 500 x 500 would take .* im_resize"):
        prdataset(prdatafile(tmp_path))
    assert prdataset(prdatafile(tmp_path) * im_resize([16, 16])).shape == (1, 256)
