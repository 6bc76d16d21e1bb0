"""Decoding a TIFF file: plain, BigTIFF, ImageJ, OME, LSM or STK."""

import logging
import math
import re
from typing import Any

import numpy as np

from prpy.images.formats.photometric import PALETTE, YCBCR, interpreted
from prpy.images.formats.refusals import check_size, damaged
from prpy.images.formats.samples import ORIENTATION_TAG, upright
from prpy.images.formats.tiff_series import image_series, only_image

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")  # classic and BigTIFF

# The tags that say how the pixels are stored. An image can do without any of the others.
_PIXEL_TAGS = {256, 257, 258, 259, 262, 266, 270, 273, 274, 277, 278, 279, 284, 317, 320}
_PIXEL_TAGS |= {322, 323, 324, 325, 338, 339, 347, 530, 532}
# No page is lost: the second is tifffile's description, kept by a program that resized the image.
_HARMLESS = ("circular reference", "shaped series shape does not match")
_FAX = (2, 3, 4)
_OLD_JPEG, _JPEG = 6, (7, 33007, 34892)
_LIBTIFF_ONLY = (_OLD_JPEG, 32766, 32809, 34676, 34677)  # also NeXT, ThunderScan and LogLuv


def read_tiff(path: str, log: list[logging.LogRecord]) -> np.ndarray:
    """The upright image, with its channels as bands. The log receives tifffile's records."""
    import tifffile

    # A file is an object, so the other files of an OME or Micro-Manager set stay closed.
    with tifffile.TiffFile(path, _multifile=False) as tiff:
        images = image_series(tiff)
        _check_log(log)
        series = only_image(tiff, images)
        page = series.keyframe
        check_size(series.shape)
        check_size(page.chunks)
        _check_complete(series, tiff.filehandle.size)
        orientation = page.tags.valueof(ORIENTATION_TAG)
        if _needs_libtiff_colours(page) and _is_one_main_page(series):
            pixels = _libtiff_colours(tiff, page, orientation)
        else:
            pixels = interpreted(_samples(tiff, series), series)
        _check_log(log)
    return upright(pixels, orientation)


def _check_log(log: list[logging.LogRecord]) -> None:
    """tifffile logs what it cannot read, and goes on without it."""
    for record in log:
        message = record.getMessage()
        if record.levelno < logging.ERROR or any(words in message for words in _HARMLESS):
            continue
        tag = re.search(r"TiffTag (\d+) @", message)
        if not tag or int(tag[1]) in _PIXEL_TAGS:
            detail = f"tag {tag[1]} is unreadable" if tag else re.sub(r"<.*?> ", "", message)
            raise damaged(detail)


def _check_complete(series: Any, file_size: int) -> None:
    """tifffile and libtiff fill missing pages and strips with zeros."""
    if series.dataoffset is not None and series.keyframe.photometric != YCBCR:
        return  # tifffile reads this as one block, and notices a short one
    for page in series:
        if page is None:
            raise damaged("a channel is missing")
        segments = list(zip(page.dataoffsets, page.databytecounts, strict=False))
        if any(sum(one) > file_size for one in segments):
            raise damaged("its pixels go on past its end")
        if len(segments) < math.prod(page.keyframe.chunked):
            raise damaged("strips or tiles are missing")


def _samples(tiff: Any, series: Any) -> np.ndarray:
    """As ``(height, width, samples)``."""
    page = series.keyframe
    try:
        stored = _stored(tiff, series)
    except RuntimeError as error:
        # Some programs pad the last strip, which only libtiff's Deflate decoder allows.
        if "INSUFFICIENT_SPACE" not in str(error) or not _is_one_main_page(series):
            raise
        stored = _libtiff(tiff, page)
    axes = series.axes.index("Y"), series.axes.index("X")
    samples = np.moveaxis(stored.reshape(series.shape), axes, (0, 1))
    return samples.reshape(*samples.shape[:2], -1)


def _stored(tiff: Any, series: Any) -> Any:
    """tifffile reads ImageJ's channels as one block, also after libtiff has moved them apart."""
    page, count = series.keyframe, series.size // series.keyframe.size
    if series.kind == "imagej" and series.dataoffset is not None and 1 < count <= len(tiff.pages):
        pages = tiff.pages[:count]
        if pages[-1].dataoffsets[0] != series.dataoffset + (count - 1) * page.nbytes:
            return np.stack([one.asarray() for one in pages])
    return series.asarray()


def _is_one_main_page(series: Any) -> bool:
    """Whether libtiff finds the whole image by the index of its page."""
    return series.size == series.keyframe.size and not series.keyframe.is_subifd


def _needs_libtiff_colours(page: Any) -> bool:
    """tifffile misreads some faxes, and converts YCbCr only where the JPEG decoder does it."""
    if page.compression in _FAX:
        return page.photometric != PALETTE
    is_converted = page.compression in _JPEG and page.planarconfig == 1
    return page.compression in _LIBTIFF_ONLY or (
        page.photometric == YCBCR and page.samplesperpixel > 1 and not is_converted
    )


def _libtiff_colours(tiff: Any, page: Any, orientation: Any) -> np.ndarray:
    pixels = _libtiff(tiff, page, asrgb=True)[..., : 3 if page.samplesperpixel > 2 else 1]
    pixels = pixels > 0 if page.bitspersample == 1 else pixels
    # libtiff mirrors for the orientation, but never transposes. Mirroring again undoes that.
    return upright(pixels, orientation - 4 if orientation in (5, 6, 7, 8) else orientation)


def _libtiff(tiff: Any, page: Any, *, asrgb: bool = False) -> np.ndarray:
    import imagecodecs

    tiff.filehandle.seek(0)
    return imagecodecs.tiff_decode(tiff.filehandle.read(), index=page.index, asrgb=asrgb)
