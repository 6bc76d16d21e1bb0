"""Finding the one image among the pages of a TIFF file, or saying what else it holds."""

import math
from typing import Any

from prpy.core.errors import counted
from prpy.images.formats.refusals import damaged, several_images
from prpy.images.stacks import size_text

_BAND_AXES = "CES"  # in tifffile's letters: channels, wavelengths and samples
_PLANE_NAMES = {"Z": "z-plane", "T": "time point", "R": "position", "M": "tile"}
_SLIDE_EXTRAS = ("thumbnail", "label", "macro", "overview", "map")
_SLIDE_KINDS = ("svs", "qpi", "ndpi", "bif", "philips")
_MAX_THUMBNAIL_SIDE = 256


def image_series(tiff: Any) -> list[Any]:
    """tifffile's series, without thumbnails, transparency masks and the levels of a pyramid."""
    images = []
    for series in tiff.series:
        # Where no metadata says so, tifffile takes any page of half the size for a level.
        unmarked = series.levels[1:] if series.kind == "generic" else []
        images.append(series)
        images += [one for one in unmarked if not (one.keyframe.is_tiled or one.keyframe.is_subifd)]
    images = [series for series in images if not _is_accessory(series)] or images
    return images[:1] + [one for one in images[1:] if not _is_thumbnail(one, images[0].keyframe)]


def _is_thumbnail(series: Any, main: Any) -> bool:
    """Cameras and microscopes often leave theirs unmarked: a small page of the same proportions."""
    page = series.keyframe
    side, main_side = (max(one.imagelength, one.imagewidth) for one in (page, main))
    areas = page.imagelength * main.imagewidth, page.imagewidth * main.imagelength
    is_small = side <= _MAX_THUMBNAIL_SIDE and main_side >= max(4 * side, 2 * _MAX_THUMBNAIL_SIDE)
    return is_small and series.size == page.size and math.isclose(*areas, rel_tol=0.05)


def _is_accessory(series: Any) -> bool:
    page = series.keyframe
    is_slide_extra = series.kind in _SLIDE_KINDS and series.name.lower() in _SLIDE_EXTRAS
    return bool(is_slide_extra or page.is_reduced or page.is_mask)


def only_image(tiff: Any, images: list[Any]) -> Any:
    if not images or not images[0].size:
        raise damaged("it holds no image")
    series = images[0]
    if len(images) > 1:
        sizes = ", ".join(size_text(one.shape) for one in images[:4]) + ", ..." * (len(images) > 4)
        contents = f"{len(images)} series of pages ({sizes})"
        raise several_images(contents, _example(series, tiff.series.index(series)))
    if planes := [axis for axis in _plane_axes(series) if series.shape[axis] > 1]:
        counts = [
            counted(series.shape[axis], _PLANE_NAMES.get(series.axes[axis], "page"))
            for axis in planes
        ]
        size = size_text((series.keyframe.imagelength, series.keyframe.imagewidth))
        contents = f"{' and '.join(counts)} of {size} pixels"
        raise several_images(contents, _example(series), _if_channels(series))
    if series.kind in ("imagej", "ome") and len(tiff.series) == 1:
        described = series.size // series.keyframe.size
        if any(not page.aspage().is_reduced for page in tiff.pages[described:]):
            contents = f"{len(tiff.pages)} pages, of which its metadata describes {described}"
            raise several_images(contents, _example(series))
    return series


def _plane_axes(series: Any) -> list[int]:
    """The axes that are neither height, width nor bands."""
    return [axis for axis, name in enumerate(series.axes) if name not in "YX" + _BAND_AXES]


def _if_channels(series: Any) -> str:
    """Pages without a name may be channels, or the rows of an array that has its channels last."""
    if series.axes not in ("QYX", "IYX"):
        return ""
    is_last = series.kind == "shaped" and series.shape[2] < min(series.shape[:2])
    code = "tifffile.imread(path)" + ".transpose(1, 2, 0)" * (not is_last)
    count = series.shape[2 if is_last else 0]
    return f"If it is one image of {count} channels, pass readcmd=lambda path: {code}. "


def _example(series: Any, index: int | None = None) -> str:
    """Code that gives the maximum projection of a series, with its bands last."""
    code = "tifffile.imread(path" + ("" if index is None else f", series={index}") + ")"
    planes = _plane_axes(series)
    if planes:
        code += f".max(axis={planes[0] if len(planes) == 1 else tuple(planes)})"
    left = "".join(name for axis, name in enumerate(series.axes) if axis not in planes)
    return code + ".transpose(1, 2, 0)" * (left[1:] == "YX")
