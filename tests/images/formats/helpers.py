"""Small image files, and what is read from them."""

import numpy as np
import tifffile

from prpy.images.files import read, read_image


def samples(*shape, dtype="u1", top=None):
    """Random numbers over the whole range of the type, or up to ``top``."""
    rng = np.random.default_rng(shape)
    if np.dtype(dtype).kind == "f":
        return rng.normal(0, 100, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return rng.integers(limits.min, top or limits.max, shape, dtype, endpoint=True)


def pixels(path):
    return read(str(path), read_image)


def tiff(folder, data, **options):
    tifffile.imwrite(folder / "x.tif", data, **options)
    return folder / "x.tif"


def pages(folder, *contents):
    """A TIFF without metadata, from pairs of an array and its options."""
    with tifffile.TiffWriter(folder / "x.tif") as writer:
        for data, options in contents:
            writer.write(data, metadata=None, **options)
    return folder / "x.tif"


def retagged(path, **values):
    with tifffile.TiffFile(path, mode="r+b") as file:
        for name, value in values.items():
            file.pages[0].tags[name].overwrite(value)
    return path
