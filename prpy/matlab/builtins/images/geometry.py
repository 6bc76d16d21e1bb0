"""Resizing, rotating, cropping and padding images."""

import math
from typing import Any

import numpy as np

from prpy.images.interpolation import KERNELS, interpolation_matrix, nearest_pixels
from prpy.images.stacks import matlab_round
from prpy.matlab.builtins.images.image_classes import as_image, like
from prpy.matlab.builtins.numeric_arguments import (
    as_float,
    as_ints,
    as_vector,
    choice,
    named_options,
    padded,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Value, as_array, cast, empty

METHODS = ("nearest", "bilinear", "bicubic")
PADDINGS = {"replicate": "edge", "symmetric": "symmetric", "circular": "wrap"}


def _size_and_factors(old: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, list[Any]]:
    """The new size, and the magnifications that it was rounded from, if any."""
    known = ~np.isnan(wanted)
    if (
        len(wanted) > 2
        or not known.any()
        or not np.all(np.isfinite(wanted[known]) & (wanted[known] > 0))
    ):
        raise MatlabError("needs a factor above 0, or a size: [rows columns].")
    if len(wanted) == 1:
        return np.ceil(old * wanted), [wanted.item()] * 2
    if known.all():
        return np.ceil(wanted), [None, None]
    return np.ceil(old * wanted[known] / old[known]), [(wanted / old)[known].item()] * 2


@builtin()
def imresize(picture: Value, size: Value, *options: Value) -> Value:
    image = as_image(picture)
    if isinstance(size, str) or (options and not isinstance(options[0], str)) or not image.size:
        raise UnsupportedError("takes an image, a factor or a size, and the name of a method here.")
    first = options[0] if len(options) % 2 else "bicubic"
    given = named_options(options[len(options) % 2 :], method=first, antialiasing=None)
    method = choice(given["method"], "nearest", *KERNELS)
    smooths = method != "nearest" if given["antialiasing"] is None else bool(given["antialiasing"])
    lengths, factors = _size_and_factors(np.array(image.shape[:2]), as_vector(size).astype(float))
    new = check_size((*map(int, lengths), *image.shape[2:]))
    only_copies = method == "nearest" and not smooths
    result = image * np.uint8(255) if image.dtype == bool and not only_copies else image
    # The axis that shrinks most goes first, which shows in the rounding of integers.
    for axis in sorted((0, 1), key=lambda axis: factors[axis] or new[axis] / image.shape[axis]):
        old, factor = image.shape[axis], factors[axis]
        if only_copies:
            result = result.take(nearest_pixels(old, new[axis], factor), axis)
            continue
        kernel = "box" if method == "nearest" else method
        matrix = interpolation_matrix(old, new[axis], kernel, factor, smooths)
        lines = result.swapaxes(0, axis)
        if not np.isfinite(lines).all():  # a sparse product keeps NaN where it is
            from scipy.sparse import csr_array

            matrix = csr_array(matrix, copy=True)
            matrix.eliminate_zeros()
        resized = (matrix @ lines.reshape(old, -1)).reshape(-1, *lines.shape[1:])
        result = cast(resized, result.dtype).swapaxes(0, axis)
    return result > 128 if result.dtype != image.dtype else result


def interpolated(
    image: np.ndarray, rows: np.ndarray, columns: np.ndarray, method: str, fill: Any = 0.0
) -> np.ndarray:
    """The image at these coordinates from 0, as if it lay on a ground of the value ``fill``."""
    kernel, radius = KERNELS["box" if method == "nearest" else method]
    reach = math.ceil(radius)
    margin = 2 * reach + 1
    ground = np.empty((*np.add(image.shape[:2], 2 * margin), *image.shape[2:]))
    ground[:], ground[margin:-margin, margin:-margin] = fill, image
    y, x = (
        np.nan_to_num(one, nan=-np.inf).clip(-reach - 1, length + reach - 1) + margin
        for one, length in zip((rows, columns), image.shape, strict=False)
    )
    if method == "nearest":
        return like(ground[(y + 0.5).astype(int), (x + 0.5).astype(int)], image)
    top, left, taps = y.astype(int), x.astype(int), range(1 - reach, reach + 1)
    across = [padded(kernel(x - left - tap), image.ndim) for tap in taps]
    total = sum(
        padded(kernel(y - top - down), image.ndim)
        * sum(w * ground[top + down, left + tap] for tap, w in zip(taps, across, strict=True))
        for down in taps
    )
    return like(np.asarray(total), image)


@builtin()
def imrotate(picture: Value, angle: Value, *options: Value) -> Value:
    image, degrees = as_image(picture), as_float(angle, "the angle")
    if not math.isfinite(degrees):
        raise MatlabError(f"the angle must be finite, not {degrees}.")
    words = {choice(one, *METHODS, "crop", "loose") for one in options}
    method = next((one for one in METHODS if one in words), "nearest")
    if degrees % 90 == 0:
        turned = np.rot90(image, int(degrees // 90))
        return _centred(turned, image.shape) if "crop" in words else turned
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    height, width = size = np.array(image.shape[:2])
    if "crop" not in words:
        size = np.ceil(abs(cos) * size + abs(sin) * size[::-1])
    y, x = (np.arange(length) - (length - 1) / 2 for length in size)
    rows = cos * y[:, None] + sin * x + (height - 1) / 2
    columns = cos * x - sin * y[:, None] + (width - 1) / 2
    return interpolated(image, rows, columns, method)


def _centred(turned: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The middle of an image after a quarter turn, in the shape that it had before."""
    if turned.shape == shape:
        return turned
    side, start = min(shape[:2]), abs(shape[0] // 2 - shape[1] // 2)
    middle, whole = slice(start, start + side), slice(None)
    result = np.zeros(shape, turned.dtype)
    if shape[0] > shape[1]:
        result[middle, whole] = turned[whole, middle]
    else:
        result[whole, middle] = turned[middle, whole]
    return result


@builtin()
def imcrop(picture: Value, rectangle: Value = None) -> Value:
    if rectangle is None:
        raise UnsupportedError("cannot ask for a rectangle. Give one: [left top width height].")
    image, numbers = as_image(picture), as_vector(rectangle).astype(float)
    if len(numbers) != 4 or not np.isfinite(numbers).all():
        raise MatlabError("the rectangle is four numbers: [left top width height].")
    left, top = np.maximum(matlab_round(numbers[:2]), 1) - 1
    right, bottom = np.maximum(matlab_round(numbers[:2] + numbers[2:]), 0)
    part = image[top:bottom, left:right]
    return part if part.size else empty()


def with_margins(array: np.ndarray, margins: Any, padding: Value) -> np.ndarray:
    """Padded before and after each dimension, with a number or as MATLAB names it."""
    array = padded(array, max(len(margins), array.ndim))
    margins = [*margins, *[(0, 0)] * (array.ndim - len(margins))]
    check_size(tuple(n + sum(two) for n, two in zip(array.shape, margins, strict=True)))
    if isinstance(padding, str):
        return np.pad(array, margins, PADDINGS[padding])  # type: ignore[call-overload]
    value = cast(np.array([[as_float(padding, "the padding")]]), array.dtype)
    return np.pad(array, margins, constant_values=value.item())


@builtin()
def padarray(array: Value, sizes: Value, *options: Value) -> Value:
    padding: Value = 0
    sides = (1, 1)
    directions = {"pre": (1, 0), "post": (0, 1), "both": (1, 1)}
    for one in options:
        one = (
            choice(one, *PADDINGS, *directions)
            if isinstance(one, str)
            else as_float(one, "the padding")
        )
        padding, sides = (padding, directions[one]) if one in directions else (one, sides)
    if min(counts := as_ints(sizes, "the sizes"), default=-1) < 0:
        raise MatlabError("the sizes must be 0 or more.")
    return with_margins(as_array(array), [(n * sides[0], n * sides[1]) for n in counts], padding)
