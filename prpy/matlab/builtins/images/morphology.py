"""Morphology with flat structuring elements."""

import math
from collections.abc import Callable
from functools import cache, reduce

import numpy as np

from prpy.images.skeletons import NEIGHBOURHOODS, deletable, neighbourhood_codes
from prpy.images.stacks import matlab_round
from prpy.matlab.builtins.images.image_classes import as_image, as_plane
from prpy.matlab.builtins.numeric_arguments import as_float, as_ints, choice
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Struct, Value, as_int

_PERIODIC_LINES = {  # their steps, for each number of lines that make up a disk
    4: [(1, 0), (1, 1), (0, 1), (-1, 1)],
    6: [(1, 0), (1, 2), (2, 1), (0, 1), (-1, 2), (-2, 1)],
    8: [(1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 2), (-1, 1), (-2, 1)],
}


def _marked(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The neighbourhood with these offsets from its centre."""
    down, across = np.abs(rows).max(), np.abs(columns).max()
    mask = np.zeros((2 * down + 1, 2 * across + 1), bool)
    mask[rows + down, columns + across] = True
    return mask


def _offsets(radius: int) -> np.ndarray:
    if radius < 0:
        raise MatlabError("the radius must be 0 or more.")
    check_size((2, 2 * radius + 1, 2 * radius + 1))
    return np.abs(np.mgrid[-radius : radius + 1, -radius : radius + 1])


@cache
def _disk(radius: int, lines: int) -> np.ndarray:
    """From a radius of 3, Adams' radial decomposition into periodic lines, as in MATLAB."""
    from scipy.signal import fftconvolve

    exact = (_offsets(radius) ** 2).sum(axis=0) <= radius**2
    if radius < 3 or not lines:
        return exact
    if lines not in _PERIODIC_LINES:
        raise MatlabError("a disk is made of 0, 4, 6 or 8 lines.")
    angle = math.pi / (2 * lines)
    length = 2 * radius / (1 / math.tan(angle) + 1 / math.sin(angle))

    def dilated(mask: np.ndarray, other: np.ndarray) -> np.ndarray:
        return fftconvolve(mask * 1.0, other * 1.0) > 0.5

    counts = [int(length / math.hypot(*step)) for step in _PERIODIC_LINES[lines]]
    parts = [
        _marked(*np.outer(step, np.arange(-count, count + 1)))
        for step, count in zip(_PERIODIC_LINES[lines], counts, strict=True)
    ]
    mask = reduce(dilated, parts)
    side = 2 * (radius - len(mask) // 2) - 1
    return dilated(mask, np.ones((side, side))) if side >= 3 else mask


def _line(length: float, degrees: float) -> np.ndarray:
    if not (1 <= length < math.inf and math.isfinite(degrees)):
        raise MatlabError("a line needs a length of 1 or more, and an angle.")
    angle = math.radians(degrees % 180)
    end = matlab_round((length - 1) / 2 * np.array([-math.sin(angle), math.cos(angle)]))
    check_size(tuple(2 * np.abs(end) + 1))
    steps = np.abs(end).max()
    return _marked(*matlab_round(np.outer(end, np.arange(-steps, steps + 1)) / max(steps, 1)))


def _box(sizes: list[int]) -> np.ndarray:
    if len(sizes) != 2 or min(sizes) < 0:
        raise MatlabError("needs a height and a width of 0 or more.")
    return np.ones(check_size(tuple(sizes)), bool)


_SHAPES: dict[str, Callable[..., np.ndarray]] = {
    "arbitrary": lambda mask: _neighbourhood(mask),
    "square": lambda width: _box([as_int(width, "the width")] * 2),
    "rectangle": lambda size: _box(as_ints(size, "the size")),
    "diamond": lambda r: _offsets(as_int(r, "the radius")).sum(axis=0) <= r,
    "disk": lambda r, n=4: _disk(as_int(r, "the radius"), as_int(n, "the number of lines")),
    "line": lambda length, angle: _line(
        as_float(length, "the length"), as_float(angle, "the angle")
    ),
}


def _neighbourhood(element: Value) -> np.ndarray:
    mask = as_plane(getattr(element, "Neighborhood", element))
    if not np.isin(mask, (0, 1)).all():
        raise MatlabError("a neighbourhood has only zeros and ones.")
    return mask != 0


@builtin()
def strel(shape: Value, *sizes: Value) -> Value:
    """A struct stands for MATLAB's object, with its two properties."""
    if not isinstance(shape, str):
        shape, sizes = "arbitrary", (shape, *sizes)
    make = _SHAPES[name := choice(shape, *_SHAPES)]
    most = make.__code__.co_argcount
    if not most - len(make.__defaults__ or ()) <= len(sizes) <= most:
        raise UnsupportedError(f"does not take {len(sizes)} arguments after '{name}' here.")
    return Struct(Neighborhood=make(*sizes), Dimensionality=2)


@builtin()
def getnhood(element: Value) -> Value:
    return _neighbourhood(element)


def _extreme(image: np.ndarray, mask: np.ndarray, *, dilates: bool) -> np.ndarray:
    """The greatest or least of the shifted images. What lies outside never wins."""
    if image.dtype.kind == "f":
        limits: tuple[float, float] = (-np.inf, np.inf)
    else:
        limits = (
            (0, 1)
            if image.dtype == bool
            else (np.iinfo(image.dtype).min, np.iinfo(image.dtype).max)
        )
    result = np.full(image.shape, limits[not dilates], image.dtype)
    offsets = np.argwhere(mask) - (np.array(mask.shape) - 1) // 2
    height, width = image.shape[:2]
    for down, right in (-offsets if dilates else offsets).tolist():
        if abs(down) < height and abs(right) < width:
            part = result[
                max(-down, 0) : height - max(down, 0), max(-right, 0) : width - max(right, 0)
            ]
            shifted = image[max(down, 0) :, max(right, 0) :][: len(part), : part.shape[1]]
            (np.maximum if dilates else np.minimum)(part, shifted, out=part)
    return result


def _declare(name: str, *steps: bool) -> None:
    @builtin(name)
    def operate(picture: Value, element: Value) -> Value:
        image, mask = as_image(picture), _neighbourhood(element)
        for dilates in steps:
            image = _extreme(image, mask, dilates=dilates)
        return image


_declare("imdilate", True)
_declare("imerode", False)
_declare("imopen", False, True)
_declare("imclose", True, False)


@cache
def _tables() -> dict[str, list[np.ndarray]]:
    """For each pass, a pixel's new value by its own value and the code of its neighbours."""
    ring = NEIGHBOURHOODS  # anticlockwise from the right
    count, centre = ring.sum(axis=0), np.array([[False], [True]])
    is_h = (count == 6) & (~(ring[0] | ring[4]) | ~(ring[2] | ring[6]))
    return {
        "clean": [centre & (count > 0)],
        "dilate": [centre | (count > 0)],
        "fill": [centre | ring[::2].all(axis=0)],
        "hbreak": [centre & ~is_h],
        "majority": [count + centre >= 5],
        "remove": [centre & ~ring[::2].all(axis=0)],
        "thin": [centre & ~one for one in deletable()],
    }


@builtin()
def bwmorph(picture: Value, operation: Value, repeats: Value = 1) -> Value:
    """The operations that the documentation defines in full."""
    mask, tables = as_plane(picture) != 0, _tables()[choice(operation, *_tables())]
    remaining = as_float(repeats, "the number of repeats")
    while remaining >= 1:
        before, remaining = mask, remaining - 1
        for table in tables:
            mask = table[mask.view(np.uint8), neighbourhood_codes(mask[None])[0]]
        if np.array_equal(mask, before):
            break
    return mask
