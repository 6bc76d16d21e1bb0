"""Region properties, as in MATLAB's ``regionprops``: the shape and intensity of one object."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.core.arrays import is_skipped
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.inputs import not_empty
from prpy.core.outputs import named_outputs
from prpy.core.routine import Step
from prpy.core.runtime.progress import with_progress
from prpy.core.runtime.threads import batch_slices
from prpy.core.traits import Traits
from prpy.images.conversion import data2im
from prpy.images.decorator import ImageResult, ImageRoutine, OnImages
from prpy.images.geometry import centroids
from prpy.images.moments import moment_table
from prpy.images.stacks import (
    BLOCK_PIXELS,
    as_pixels,
    is_list_of_images,
    is_one_image,
    size_text,
    with_images,
)
from prpy.images.statistics import named_columns, one_or_more_of

_FEATURES = (
    "Area", "BoundingBox", "Centroid", "ConvexArea", "Eccentricity", "EquivDiameter",
    "EulerNumber", "Extent", "FilledArea", "MajorAxisLength", "MaxIntensity", "MeanIntensity",
    "MinIntensity", "MinorAxisLength", "Orientation", "Perimeter", "PerimeterOld", "Solidity",
    "WeightedCentroid",
)  # fmt: skip
Names = Annotated[Any, one_or_more_of(_FEATURES, all=_FEATURES, basic=_FEATURES[:3])]


def ellipses(regions: np.ndarray, centroid: np.ndarray, area: np.ndarray) -> dict[str, np.ndarray]:
    """The ellipses with the regions' second central moments, if each pixel is a unit square."""
    moments = moment_table(regions, centroid, 2) / area[:, None, None]
    xx, yy, xy = moments[:, 2, 0], moments[:, 0, 2], -moments[:, 1, 1]  # with y upwards
    # Rounding errors must not rotate an upright or a round region.
    cos, sin = (np.where(np.abs(v) > 1e-12 * (xx + yy), v, 0) for v in (xx - yy, 2 * xy))
    trace, gap = xx + yy + 1 / 6, np.hypot(cos, sin)  # the eigenvalues' sum and difference
    return {
        "MajorAxisLength": np.sqrt(8 * (trace + gap)),
        "MinorAxisLength": np.sqrt(8 * (trace - gap)),
        "Eccentricity": np.sqrt(2 * gap / (trace + gap)),
        "Orientation": np.degrees(np.arctan2(sin, cos)) / 2,
    }


def _properties(a: np.ndarray, gray: np.ndarray) -> dict[str, np.ndarray]:
    low, high = a.min(axis=(1, 2), keepdims=True), a.max(axis=(1, 2), keepdims=True)
    masks = np.greater(a, np.where(low < high, low + (high - low) / 2, 0), order="C")
    inside, counts = _compiled.morphology.regions.largest_regions(masks)
    convex_area, holes, hole_area, straight, diagonal, corners = counts.T
    regions, found = inside.astype(np.float64), convex_area > 0
    area, centroid = np.maximum(regions.sum(axis=(1, 2)), 1), centroids(regions)
    filled = inside.any(axis=1), inside.any(axis=2)
    width, height = (np.maximum(one.sum(axis=1), 1) for one in filled)
    weighted = gray * regions
    mass = weighted.sum(axis=(1, 2))
    properties = ellipses(regions, centroid, area) | {
        "Area": area,
        "BoundingBox": np.column_stack([*(one.argmax(1) + 0.5 for one in filled), width, height]),
        "Centroid": centroid[::-1].T + 1,
        "ConvexArea": convex_area,
        "EquivDiameter": np.sqrt(4 / np.pi * area),
        "EulerNumber": 1 - holes,
        "Extent": area / (width * height),
        "FilledArea": area + hole_area,
        "MaxIntensity": np.where(inside, gray, -np.inf).max(axis=(1, 2)),
        "MeanIntensity": mass / area,
        "MinIntensity": np.where(inside, gray, np.inf).min(axis=(1, 2)),
        "Perimeter": 0.980 * straight + 1.406 * diagonal - 0.091 * corners,
        "PerimeterOld": straight + np.sqrt(2) * diagonal,
        "Solidity": area / np.maximum(convex_area, 1),
        "WeightedCentroid": np.where(mass != 0, centroids(weighted), centroid)[::-1].T + 1,
    }
    return {name: np.where(found, values.T, 0).T for name, values in properties.items()}


def _images(data: Any) -> Any:
    if isinstance(data, Dataset):
        return data2im(not_empty(data))
    if is_list_of_images(data):
        return [as_pixels(one) for one in data]
    pixels = as_pixels(data)
    return pixels[None] if is_one_image(data) else pixels


@dataclass(frozen=True)
class _WithGray(OnImages):
    """Gives each image its own gray image, if there are any."""

    def __call__(self, step: Step, data: Any) -> Any:
        others = dict(step.parameters)
        gray = others.pop("gray", data)
        if gray is data:
            return super().__call__(Step(step.routine, others, step.full_output), data)
        images, grays = _images(data), _images(gray)
        _check_pairs(images, grays)
        stacked = isinstance(images, np.ndarray) and isinstance(grays, np.ndarray)
        # The blocks are so small that on_stack does not divide them.
        blocks = batch_slices(len(images), BLOCK_PIXELS // images[0].size if stacked else 1)
        parts = []
        for rows in with_progress(blocks, len(blocks)):
            block, gray_block = np.asarray(images[rows]), np.asarray(grays[rows])
            if not np.isfinite(gray_block).all():
                raise PrpyError("gray has missing (NaN) or infinite pixels. Fill them in.")
            with_gray = Step(step.routine, others | {"gray": gray_block}, False)
            parts.append(self.on_stack(with_gray, block))
        values = np.vstack([part.values for part in parts])
        if isinstance(data, Dataset):
            result: Any = with_images(data, values, parts[0].featlab)
        else:
            result = values[0] if not is_list_of_images(data) and is_one_image(data) else values
        return named_outputs({"result": result}) if step.full_output else result


def _check_pairs(images: Any, grays: Any) -> None:
    if len(images) != len(grays):
        raise PrpyError(
            f"got {len(grays)} gray images for {len(images)} binary ones. Give one to each."
        )
    for index, (image, gray) in enumerate(zip(images, grays, strict=True)):
        if image.shape != gray.shape or image.ndim > 2:
            raise PrpyError(
                f"image {index} is {size_text(image.shape)}, and in gray {size_text(gray.shape)}. "
                "Give both the same size, and one band."
            )


def _without_gray(args: tuple[Any, ...]) -> tuple[Any, ...]:
    listed = isinstance(args[0], list | tuple | set) and not is_skipped(args[0])
    are_names = isinstance(args[0], str) or (listed and isinstance(next(iter(args[0])), str))
    return (None, args[0]) if are_names and all(map(is_skipped, args[1:])) else args


_TRAITS = Traits(
    kind="fixed",
    run=_WithGray("apart"),
    name="Image features",
    takes="images",
    shift=_without_gray,
    per_object=lambda gray=None, **_: gray is None,
)


@partial(ImageRoutine, traits=_TRAITS)
def im_features(a: np.ndarray, gray: Any = None, features: Names = _FEATURES) -> ImageResult:
    """Region properties of the object in each image, as MATLAB's ``regionprops`` defines them.

    The object is the largest 8-connected region of pixels above the middle of the image's
    range; a constant image is all object if it is above 0. Without an object all values are 0.
    As in MATLAB, the top left pixel is at (1, 1), and x comes before y.

    Parameters
    ----------
    gray : images as many and as large as those of ``a``, default ``a``
        The intensities. ``im_features(a, 'all')`` leaves them out.
    features : str or a list of them, default 'all'
        'all' gives 24 values, and 'basic' the first three names. Whatever the order given, the
        columns are in this one:

        - Area; BoundingBox (left, top, width, height); Centroid; ConvexArea; Eccentricity;
        - EquivDiameter, of a disc; EulerNumber, 1 minus the number of holes;
        - Extent, the share of the box; FilledArea; MajorAxisLength;
        - MaxIntensity; MeanIntensity; MinIntensity; MinorAxisLength;
        - Orientation, in degrees anticlockwise from the horizontal;
        - Perimeter, from the steps round the outside: 0.980 for a straight one, 1.406 for a
          diagonal one, and -0.091 for a corner; PerimeterOld, their plain length;
        - Solidity, the share of the convex area; WeightedCentroid.

    See Also
    --------
    im_moments, im_stat, im_threshold

    Notes
    -----
    ConvexArea counts the pixels whose centre is in or on the hull of the object's mid-edge
    points. Octave could not confirm that: its ConvexArea, and so its Solidity, is a few pixels
    off. It has no PerimeterOld, and agrees on all the others.

    Examples
    --------
    >>> ring = np.pad(np.pad([[0]], 1, constant_values=1), 1)
    >>> im_features(ring, ["Area", "Centroid", "EulerNumber", "FilledArea"])
    array([8., 3., 3., 0., 9.])
    """
    properties = _properties(a, a if gray is None else gray)
    return named_columns({name: properties[name] for name in sorted(features)})
