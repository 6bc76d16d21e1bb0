"""Reading image files against tifffile, Pillow and imagecodecs: large ones, and many small ones."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import tifffile
from PIL import Image
from scipy.ndimage import zoom
from timing import header, race, row, run_parts

from prpy import prdatafile, prdataset
from prpy.images.files import read, read_image

SIDE, SMALL_FILES = 3000, 3000
Library = Callable[[Path], np.ndarray]


def pillow(path: Path, mode: str | None = None) -> np.ndarray:
    with Image.open(path) as image:
        return np.asarray(image.convert(mode) if mode else image)


def libpng(path: Path) -> np.ndarray:
    return imagecodecs.png_decode(path.read_bytes())


def large_files(root: Path) -> Iterator[tuple[str, Path, Library]]:
    """Smooth pictures with a little noise, each in a folder of its own."""
    rng = np.random.default_rng(0)
    smooth = [zoom(rng.random((30, 30)), SIDE / 30, order=1) for _ in range(4)]
    planes = (60_000 * np.array(smooth) + rng.integers(600, size=(SIDE, SIDE))).astype(np.uint16)
    deep = np.dstack(planes[:3])
    deep_png = imagecodecs.png_encode(deep, level=1)
    rgba = Image.fromarray((np.dstack(planes) >> 8).astype(np.uint8))
    rgb = rgba.convert("RGB")

    def tiff(data: np.ndarray, **options: Any) -> tuple[str, Callable[[Path], Any], Library]:
        return "tif", partial(tifffile.imwrite, data=data, **options), tifffile.imread

    channels = {"metadata": {"axes": "CYX"}, "photometric": "minisblack"}
    cases = {
        "TIFF, 16-bit grey": tiff(planes[0]),
        "TIFF, 16-bit white-is-zero": tiff(planes[0], photometric="miniswhite"),
        "TIFF, float64": tiff(smooth[0]),
        "TIFF, 16-bit colour, LZW": tiff(deep, compression="lzw"),
        "ImageJ, 4 channels": tiff(planes, imagej=True, **channels),
        "OME, 4 channels, Deflate": tiff(planes, ome=True, compression="zlib", **channels),
        "PNG, colour": ("png", partial(rgb.save, compress_level=1), pillow),
        "PNG, colour and alpha": ("png", partial(rgba.save, compress_level=1), pillow),
        "PNG, palette": ("png", rgb.convert("P").save, partial(pillow, mode="RGB")),
        "PNG, 16-bit colour": ("png", lambda path: path.write_bytes(deep_png), libpng),
        "JPEG": ("jpg", rgb.save, pillow),
    }
    for number, (title, (extension, write, library)) in enumerate(cases.items()):
        path = root / str(number) / f"image.{extension}"
        path.parent.mkdir()
        write(path)
        yield title, path, library


def compare(title: str, paths: list[Path], library: Library) -> None:
    """As stored, as floats, and as a dataset. The last two against the library's, as floats."""
    runners = [
        lambda: [library(path) for path in paths],
        lambda: [read_image(str(path)) for path in paths],
        lambda: [library(path).astype(float, copy=False) for path in paths],
        lambda: [read(str(path), read_image) for path in paths],
        lambda: prdataset(prdatafile(paths[0].parent)),
    ]
    theirs, ours, their_floats, our_floats, dataset = race(*runners, rounds=5)
    ratios = ours / theirs, our_floats / their_floats, dataset / their_floats
    row(title, theirs, *(f"{ratio:.2f}" for ratio in ratios))


def large() -> None:
    header(f"{SIDE} x {SIDE}", "library", "read_image, relative", "as floats", "prdataset")
    with tempfile.TemporaryDirectory() as folder:
        for title, path, library in large_files(Path(folder)):
            compare(title, [path], library)


def small() -> None:
    header(f"{SMALL_FILES} of 32 x 32", "Pillow", "read_image, relative", "as floats", "prdataset")
    images = np.random.default_rng(0).integers(256, size=(SMALL_FILES, 32, 32, 3), dtype=np.uint8)
    for extension in "png", "jpg":
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}.{extension}") for number in range(SMALL_FILES)]
            for path, image in zip(paths, images, strict=True):
                Image.fromarray(image).save(path)
            compare(extension.upper(), paths, pillow)


if __name__ == "__main__":
    run_parts(large, small)
