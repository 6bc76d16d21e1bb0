"""Linear filters and the median filter."""

import math
from typing import Any

import numpy as np

from prpy.matlab.builtins.images.geometry import PADDINGS, with_margins
from prpy.matlab.builtins.images.image_classes import as_image, as_plane, like
from prpy.matlab.builtins.numeric_arguments import (
    as_float,
    as_ints,
    as_vector,
    choice,
    is_omitted,
    named_options,
    padded,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Value


def _margins(shape: tuple[int, ...]) -> list[tuple[int, int]]:
    """How far a window reaches. One of even size has its centre before the middle."""
    return [((length - 1) // 2, length // 2) for length in shape]


def _correlated(image: np.ndarray, kernel: np.ndarray, margins: Any, padding: Value) -> np.ndarray:
    from scipy.signal import correlate

    numbers = with_margins(image, margins, padding).astype(float)
    return correlate(numbers, padded(kernel, numbers.ndim), "valid", "direct")


@builtin()
def imfilter(picture: Value, weights: Value, *options: Value) -> Value:
    image, kernel = as_image(picture), as_image(weights).astype(float)
    if not image.size or not kernel.size:
        raise UnsupportedError("takes no empty image or filter here.")
    allowed = (*PADDINGS, "same", "full", "corr", "conv")
    words = [
        choice(one, *allowed) if isinstance(one, str) else as_float(one, "the padding")
        for one in options
    ]
    padding = next((one for one in words if one in PADDINGS or type(one) is float), 0)
    margins = [(n - 1, n - 1) for n in kernel.shape] if "full" in words else _margins(kernel.shape)
    return like(
        _correlated(image, np.flip(kernel) if "conv" in words else kernel, margins, padding), image
    )


def _size(value: Value) -> tuple[int, ...]:
    sizes = as_ints(value, "the size")
    if len(sizes) not in (1, 2) or min(sizes) < 1:
        raise MatlabError("the size is one whole number from 1, or two.")
    return check_size((sizes[0], sizes[-1]))


def _squared_radii(size: tuple[int, ...]) -> np.ndarray:
    y, x = (np.arange(length) - (length - 1) / 2 for length in size)
    return y[:, None] ** 2 + x**2


def _gaussian(size: tuple[int, ...], sigma: float) -> np.ndarray:
    if not 0 < sigma < math.inf:
        raise MatlabError(f"the standard deviation must be above 0, not {sigma:g}.")
    weights = np.exp(-_squared_radii(size) / (2 * sigma**2))
    weights[weights < np.finfo(float).eps * weights.max()] = 0
    return weights / (weights.sum() or 1)


@builtin()
def fspecial(kind: Value, first: Value = None, second: Value = None) -> Value:
    kind = choice(kind, "average", "gaussian", "log", "laplacian", "unsharp", "prewitt", "sobel")
    if kind in ("prewitt", "sobel"):
        return np.outer([1.0, 0, -1], [1, 1 + (kind == "sobel"), 1]) + 0
    if kind in ("laplacian", "unsharp"):
        alpha = 0.2 if is_omitted(first) else as_float(first, "alpha")
        if not 0 <= alpha <= 1:
            raise MatlabError(f"alpha must be from 0 to 1, not {alpha:g}.")
        radii = _squared_radii((3, 3)).astype(int)
        laplacian = np.array([-4, 1 - alpha, alpha])[radii] / (1 + alpha)
        return laplacian if kind == "laplacian" else (radii == 0) - laplacian
    size = _size((5 if kind == "log" else 3) if is_omitted(first) else first)
    if kind == "average":
        return np.full(size, 1 / math.prod(size))
    sigma = 0.5 if is_omitted(second) else as_float(second, "the standard deviation")
    if kind == "gaussian":
        return _gaussian(size, sigma)
    weights = _gaussian(size, sigma) * (_squared_radii(size) - 2 * sigma**2) / sigma**4
    return weights - weights.mean()


@builtin()
def imgaussfilt(picture: Value, *options: Value) -> Value:
    image = as_image(picture)
    sigmas = as_vector(options[0] if len(options) % 2 else 0.5).astype(float)
    if len(sigmas) not in (1, 2) or not np.all((sigmas > 0) & np.isfinite(sigmas)):
        raise MatlabError("the standard deviation is one number above 0, or two.")
    given = named_options(
        options[len(options) % 2 :],
        filtersize=2 * np.ceil(2 * sigmas) + 1,
        padding="replicate",
        filterdomain="auto",  # which changes only the speed
    )
    height, width = size = _size(given["filtersize"])
    if image.dtype == bool or not height % 2 or not width % 2:
        raise MatlabError("needs an image of numbers, and a filter of odd size.")
    padding = given["padding"]
    padding = choice(padding, *PADDINGS) if isinstance(padding, str) else padding
    down = _correlated(image, _gaussian((height, 1), sigmas[0]), _margins(size), padding)
    return like(_correlated(down, _gaussian((1, width), sigmas[-1]), [], 0), image)


@builtin()
def medfilt2(picture: Value, *options: Value) -> Value:
    from scipy.ndimage import rank_filter

    image = as_plane(picture)
    words = [choice(one, "zeros", "symmetric") for one in options if isinstance(one, str)]
    size = _size(next((one for one in options if not isinstance(one, str)), 3))
    mode = "reflect" if "symmetric" in words else "constant"
    count, origin = math.prod(size), [length % 2 - 1 for length in size]
    ranks = {(count - 1) // 2, count // 2}
    middle = [
        rank_filter(image.astype(float), rank, size, mode=mode, origin=origin) for rank in ranks
    ]
    if len(middle) > 1 and image.dtype.kind != "f":
        raise UnsupportedError("a window of even size takes doubles here, as their mean is exact.")
    return like(np.mean(middle, axis=0), image)
