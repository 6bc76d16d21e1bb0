"""Connected components, and their properties."""

from functools import cached_property
from typing import Any

import numpy as np

from prpy import _compiled
from prpy.images.region_properties import ellipses
from prpy.matlab.builtins.images.image_classes import as_plane
from prpy.matlab.builtins.numeric_arguments import as_float, as_ints, as_vector, choice
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Struct, Value, as_cell, as_int, as_text, as_value, is_cell

# In the order of MATLAB's fields.
_OF_SHAPE = (
    "Area", "Centroid", "BoundingBox", "SubarrayIdx", "MajorAxisLength", "MinorAxisLength",
    "Eccentricity", "Orientation", "ConvexImage", "ConvexArea", "Image", "FilledImage",
    "FilledArea", "EulerNumber", "Extrema", "EquivDiameter", "Solidity", "Extent", "PixelIdxList",
    "PixelList", "Perimeter", "PerimeterOld",
)  # fmt: skip
_OF_PIXELS = ("PixelValues", "WeightedCentroid", "MeanIntensity", "MinIntensity", "MaxIntensity")


def _labelled(mask: np.ndarray, connectivity: Value = 8) -> tuple[np.ndarray, int]:
    """The components, numbered in the order in which a scan down the columns meets them."""
    from scipy import ndimage

    if not isinstance(connectivity, int | float) or connectivity not in (4, 8):
        raise UnsupportedError("the connectivity must be 4 or 8 here.")
    labels, count = ndimage.label(mask.T, np.ones((3, 3)) if connectivity == 8 else None)
    return labels.T, count


def _members(labels: np.ndarray) -> list[np.ndarray]:
    """The linear indices, from 0, of the pixels with each label from 1."""
    flat = labels.ravel("F")
    pixels = np.flatnonzero(flat)
    ends = np.bincount(flat[pixels], minlength=1).cumsum()
    return np.split(pixels[flat[pixels].argsort(kind="stable")], ends)[1:-1]


@builtin()
def bwlabel(picture: Value, connectivity: Value = 8) -> tuple[Value, int]:
    labels, count = _labelled(as_plane(picture) != 0, connectivity)
    return labels.astype(float), count


@builtin()
def bwconncomp(picture: Value, connectivity: Value = 8) -> Value:
    labels, count = _labelled(as_plane(picture) != 0, connectivity)
    return Struct(
        Connectivity=connectivity,
        ImageSize=np.array([labels.shape], float),
        NumObjects=count,
        PixelIdxList=as_cell(pixels[:, None] + 1.0 for pixels in _members(labels)),
    )


def _components(components: Value) -> tuple[tuple[int, ...], list[np.ndarray]]:
    if not (hasattr(components, "ImageSize") and hasattr(components, "PixelIdxList")):
        raise MatlabError("needs connected components from bwconncomp.")
    lists = components.PixelIdxList.ravel("F")
    shape = tuple(as_ints(components.ImageSize, "ImageSize"))
    return shape, [as_vector(one).astype(np.intp) - 1 for one in lists]


@builtin()
def labelmatrix(components: Value) -> Value:
    shape, members = _components(components)
    labels = np.zeros(np.prod(shape), np.min_scalar_type(len(members)))
    for number, pixels in enumerate(members, 1):
        labels[pixels] = number
    return labels.reshape(shape, order="F")


@builtin()
def bwareaopen(picture: Value, least: Value, connectivity: Value = 8) -> Value:
    labels = _labelled(as_plane(picture) != 0, connectivity)[0]
    return (labels > 0) & (np.bincount(labels.ravel())[labels] >= as_float(least, "the area"))


def _filled(mask: np.ndarray, connectivity: int = 4) -> np.ndarray:
    background = _labelled(~np.pad(mask, 1), connectivity)[0]
    return background[1:-1, 1:-1] != 1


@builtin()
def imfill(picture: Value, *options: Value) -> Value:
    image = as_plane(picture)
    fills_holes = bool(options) and isinstance(options[-1], str) and choice(options[-1], "holes")
    numbers = options[:-1] if fills_holes else options
    if len(numbers) > 1 or (image.dtype == bool and not fills_holes):
        raise UnsupportedError("fills only 'holes' here.")
    if (connectivity := as_int(numbers[0], "the connectivity") if numbers else 4) not in (4, 8):
        raise UnsupportedError("the connectivity must be 4 or 8 here.")
    if image.dtype == bool:
        return _filled(image, connectivity)
    from skimage.morphology import reconstruction

    floor = np.pad(image.astype(float), 1, "minimum")
    floor[[0, -1]], floor[:, [0, -1]] = image.min(), image.min()
    water = floor.copy()
    water[1:-1, 1:-1] = image.max()
    neighbours = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]]) | (connectivity == 8)
    return reconstruction(water, floor, "erosion", neighbours)[1:-1, 1:-1].astype(image.dtype)


class _Region:
    """The pixels with one label. Each property is computed when it is asked for."""

    def __init__(self, pixels: np.ndarray, height: int, grey: np.ndarray | None) -> None:
        self.x, self.y = np.divmod(pixels, height)
        self.pixels, self.grey, self.area = pixels, grey, len(pixels)
        self.points = np.column_stack([self.x, self.y]) + 1.0
        self.corner = self.points.min(axis=0) if self.area else np.ones(2)
        self.mask = np.zeros(
            (np.ptp(self.y) + 1, np.ptp(self.x) + 1) if self.area else (0, 0), bool
        )
        self.mask[self.y - int(self.corner[1] - 1), self.x - int(self.corner[0] - 1)] = True

    def measure(self, name: str) -> Any:
        if name in _OF_PIXELS:
            return self._of_pixels(name)
        match name:
            case "Area":
                return self.area
            case "Centroid":
                return self.points.sum(axis=0) / self.area
            case "BoundingBox":
                return np.r_[self.corner - 0.5, self.mask.shape[::-1]]
            case "SubarrayIdx":
                spans = zip(self.corner[::-1], self.mask.shape, strict=True)
                return as_cell(start + np.arange(length) for start, length in spans)
            case "ConvexImage" | "Image" | "FilledImage":
                return self._image(name.removesuffix("Image"))
            case "ConvexArea" | "FilledArea":
                return self._image(name.removesuffix("Area")).sum()
            case "EulerNumber":
                return _labelled(self.mask)[1] - _labelled(~np.pad(self.mask, 1), 4)[1] + 1
            case "Extrema":
                return self._extrema()
            case "EquivDiameter":
                return np.sqrt(4 / np.pi * self.area)
            case "Solidity":
                return np.divide(self.area, self._convex.sum())
            case "Extent":
                return np.divide(self.area, self.mask.size)
            case "PixelIdxList":
                return self.pixels[:, None] + 1.0
            case "PixelList":
                return self.points
            case "Perimeter":
                return self._contour @ [0.980, 1.406, -0.091]
            case "PerimeterOld":
                return self._contour @ [1, np.sqrt(2), 0]
        return self._ellipse[name].item() if self.area else 0

    def _of_pixels(self, name: str) -> Any:
        values = self.grey[self.y, self.x]  # type: ignore[index]
        if name == "PixelValues":
            return values[:, None]
        if name == "WeightedCentroid":
            return values @ self.points / values.sum(dtype=float)
        if name == "MeanIntensity":
            return values.sum(dtype=float) / np.float64(self.area)
        if not self.area:
            return np.empty((0, 0))
        return values.min() if name == "MinIntensity" else values.max()

    def _image(self, kind: str) -> np.ndarray:
        return self._convex if kind == "Convex" else _filled(self.mask) if kind else self.mask

    @cached_property
    def _ellipse(self) -> dict[str, np.ndarray]:
        centroid = (self.points.mean(axis=0) - self.corner)[::-1, None]
        return ellipses(self.mask[None] * 1.0, centroid, np.array([self.area]))

    @cached_property
    def _convex(self) -> np.ndarray:
        """The pixels whose centre is in or on the hull of the midpoints of the region's edges."""
        from skimage.morphology import convex_hull_image

        return convex_hull_image(self.mask) if self.area else self.mask

    @cached_property
    def _contour(self) -> np.ndarray:
        """The straight steps, diagonal steps and corners round the first component."""
        if not self.area:
            return np.zeros(3)
        first = np.ascontiguousarray(_labelled(self.mask)[0] == 1)
        return _compiled.morphology.regions.largest_regions(first[None])[1][0, 3:]

    def _extrema(self) -> np.ndarray:
        """Clockwise from the left end of the top side."""
        if not self.area:
            return np.full((8, 2), 0.5)

        def side(along: np.ndarray, across: np.ndarray, edge: int, shift: float) -> np.ndarray:
            ends = along[across == edge]
            return np.array([[ends.min() + 0.5, edge + shift], [ends.max() + 1.5, edge + shift]])

        x, y = self.x, self.y
        top, bottom = side(x, y, y.min(), 0.5), side(x, y, y.max(), 1.5)
        left, right = side(y, x, x.min(), 0.5), side(y, x, x.max(), 1.5)
        return np.vstack([top, right[:, ::-1], bottom[::-1], left[::-1, ::-1]])


def _property_names(given: tuple[Value, ...], known: tuple[str, ...]) -> list[str]:
    asked = [one for part in given for one in (part.ravel("F") if is_cell(part) else [part])]
    sets = {name.lower(): [name] for name in known} | {"all": list(known), "basic": list(known[:3])}
    chosen = {
        name
        for one in asked or ["basic"]
        for name in sets[choice(as_text(one, "a property"), *sets)]
    }
    return [name for name in known if name in chosen]


@builtin()
def regionprops(regions: Value, *options: Value) -> Value:
    """Logicals are split into components, and numbers are labels."""
    if isinstance(regions, str):
        raise UnsupportedError("gives a struct array only. Leave out the kind of output.")
    if isinstance(regions, Struct):
        shape, members = _components(regions)
    else:
        shape = (image := as_plane(regions)).shape
        if not np.isfinite(image).all():
            raise MatlabError("the labels must be finite.")
        labels = _labelled(image)[0] if image.dtype == bool else image.clip(0).astype(np.intp)
        members = _members(labels)
    grey = None
    if options and not (isinstance(options[0], str) or is_cell(options[0])):
        grey, options = as_plane(options[0]), options[1:]
        if grey.shape != shape:
            raise MatlabError("the grey image must have the size of the regions' image.")
    names = _property_names(options, _OF_SHAPE + (() if grey is None else _OF_PIXELS))
    table = np.empty((len(members), 1), [(name, object) for name in names])
    for row, pixels in enumerate(members):
        region = _Region(pixels, shape[0], grey)
        for name in names:
            table[name][row, 0] = as_value(region.measure(name))
    return table
