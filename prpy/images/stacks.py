"""Stacks of images, ``(n, height, width[, bands])``, to and from the rows of a dataset."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.arrays import refuse_slips
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.names import NO_NAMES
from prpy.transform.function_transformer import reversed_axes

BLOCK_PIXELS = 2**17  # so that a block and its intermediate results stay in the cache
_MIN_COLOUR_SIZE = 16  # an array with a smaller height or width is no colour image


def as_pixels(value: Any, *, allows_complex: bool = False) -> np.ndarray:
    """An image or a stack of them, in its own type of number."""
    refuse_slips(value)
    try:
        pixels = np.asarray(value)
    except ValueError:  # rows of unequal length
        pixels = np.empty(0)
    if (
        pixels.dtype.kind not in ("biufc" if allows_complex else "biuf")
        or not 2 <= pixels.ndim <= 4
        or not pixels.size
    ):
        raise UsageError(
            f"images are needed, but got {described(value)}. Pass a dataset of images, a "
            "datafile, or an array of real numbers: (height, width) or (n, height, width[, bands])."
        )
    return pixels


def is_list_of_images(value: object) -> bool:
    """Whether these are separate arrays of which each is one image, with or without bands."""
    if not isinstance(value, list | tuple) or not value:
        return False
    return all(isinstance(one, np.ndarray) and one.ndim in (2, 3) for one in value)


def to_float(pixels: np.ndarray) -> np.ndarray:
    """New floats. Unsigned numbers of 8 or 16 bits come to lie between 0 and 1."""
    if pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        return pixels * 256.0**-pixels.itemsize
    return pixels.astype(np.float64)


class TaggedImages(np.ndarray):
    """An array that records whether it is one image, because its shape suggests otherwise."""

    is_one: bool | None

    def __array_finalize__(self, source: Any) -> None:
        same = getattr(source, "shape", None) == self.shape
        self.is_one = getattr(source, "is_one", None) if same else None

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if result.shape == self.shape:
            return super().__array_wrap__(result)
        return result[()] if return_scalar else np.asarray(result)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def is_one_image(value: Any, *, needs_bands: bool = False) -> bool:
    """Three axes are a stack, unless they are known to be a picture or have the shape of one."""
    shape = np.shape(value)
    if len(shape) != 3:
        return len(shape) == 2
    if isinstance(value, TaggedImages) and value.is_one is not None:
        return value.is_one
    if needs_bands and shape[2] > max(4, shape[1] / 2):
        raise PrpyError(
            f"an array of {size_text(shape)} may be one image with {shape[2]} bands, or a stack of "
            "grey images. Pass one image as x[None], and a stack as x[..., None]."
        )
    return needs_bands or (shape[2] in (3, 4) and min(shape[:2]) >= _MIN_COLOUR_SIZE)


def tag_if_ambiguous(result: Any, *, is_one: bool) -> Any:
    """Tag one image or a stack, if the next routine would mistake it for the other."""
    if not isinstance(result, np.ndarray) or result.ndim != 3 or is_one_image(result) == is_one:
        return result
    tagged = result.view(TaggedImages)
    tagged.is_one = is_one
    return tagged


def may_be_bands(value: Any) -> bool:
    """Whether what passes for a stack could as well be a picture with a few bands."""
    shape = np.shape(value)
    narrow = len(shape) == 3 and shape[2] < _MIN_COLOUR_SIZE <= min(shape[:2])
    return narrow and not is_one_image(value)


def as_stack(rows: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    """Rows of pixels, column by column, as images. This is a view."""
    return reversed_axes(rows.reshape(len(rows), *size[::-1]))


def as_rows(stack: np.ndarray) -> np.ndarray:
    """Each image as a row, column by column and band after band."""
    return reversed_axes(stack).reshape(len(stack), math.prod(stack.shape[1:]))


def has_pixel_objects(a: Dataset) -> bool:
    """Whether the objects are pixels, so that each feature is an image."""
    return len(a.objsize) > 1 and len(a.featsize) == 1


def images_in(a: Dataset) -> np.ndarray:
    """The images of a dataset as a stack, whether they are its objects or its features."""
    if has_pixel_objects(a):
        return as_stack(a.data.T, a.objsize)
    if len(a.featsize) not in (2, 3):
        raise PrpyError(
            "the objects are not images. Give their size, as in setfeatsize(a, [16, 16]), "
            "or make the dataset with im2obj."
        )
    return as_stack(a.data, a.featsize)


def with_images(a: Dataset, stack: np.ndarray, featlab: np.ndarray = NO_NAMES) -> Dataset:
    """The same objects, now with these images or vectors, which are taken over."""
    b = a.with_values(np.ascontiguousarray(as_rows(stack)), featlab)
    return b.replace(featsize=stack.shape[1:])


def stack_images(images: Sequence[np.ndarray], remedy: str) -> np.ndarray:
    """Separate images as a stack."""
    for index, image in enumerate(images):
        if image.shape != images[0].shape:
            raise PrpyError(
                f"image 0 has size {size_text(images[0].shape)}, but image {index} has "
                f"{size_text(image.shape)}. {remedy}"
            )
    return np.array(images)


def matlab_round(value: Any) -> Any:
    """MATLAB's ``round``, which takes halves away from zero."""
    return np.trunc(value + np.copysign(0.5, value)).astype(np.int64)


def size_text(size: tuple[int, ...]) -> str:
    """A size in a message."""
    return " x ".join(map(str, size))
