"""Converting images: between classes, to grey values and to black and white."""

import numpy as np

from prpy.matlab.builtins.numeric_arguments import as_float, as_vector, choice, is_omitted
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, cast, class_of

# The luminance row of the inverse of NTSC's matrix from YIQ to RGB.
_LUMINANCE = np.linalg.inv([[1, 0.956, 0.621], [1, -0.272, -0.647], [1, -1.106, 1.703]])[0]


def as_image(value: Value) -> np.ndarray:
    """Real numbers or logicals, in their own class."""
    if class_of(value).startswith("pr") or (image := as_array(value)).dtype.kind not in "biuf":
        raise MatlabError(
            f"an image is an array of real numbers or logicals, not a {class_of(value)}. "
            "data2im gives the images in a dataset."
        )
    return image


def as_plane(value: Value) -> np.ndarray:
    """An image of one band."""
    if (image := as_image(value)).ndim > 2:
        raise UnsupportedError("takes images of two dimensions here. Pass one band: im(:,:,1).")
    return image


def like(numbers: np.ndarray, image: np.ndarray) -> np.ndarray:
    """Computed pixels in the class of the image that they came from."""
    return numbers >= 0.5 if image.dtype == bool else cast(numbers, image.dtype)


def _range(dtype: np.dtype) -> tuple[int, int]:
    """The values of black and white."""
    return (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.kind in "iu" else (0, 1)


def rescaled(image: np.ndarray, name: str) -> np.ndarray:
    """The same picture in another class."""
    if image.dtype == (dtype := np.dtype(name)):
        return image
    (low, high), (black, white) = _range(image.dtype), _range(dtype)
    shares = (image.astype(float) - low) / (high - low)
    return cast(shares * (white - black) + black, dtype)


def _declare_conversion(name: str, dtype: str) -> None:
    @builtin(name)
    def convert(image: Value) -> Value:
        return rescaled(as_image(image), dtype)


for _name, _dtype in {"double": "f8", "single": "f4", "uint8": "u1", "uint16": "u2"}.items():
    _declare_conversion(f"im2{_name}", _dtype)


@builtin()
def mat2gray(matrix: Value, limits: Value = None) -> Value:
    image = as_image(matrix).astype(float)
    given = [np.nanmin(image), np.nanmax(image)] if limits is None else as_vector(limits)
    if len(given) != 2:
        raise MatlabError("the limits are two numbers: [black white].")
    low, high = map(float, given)
    return np.fmax(0, np.fmin(image if low == high else (image - low) / (high - low), 1))


@builtin()
def rgb2gray(colours: Value) -> Value:
    image = as_image(colours)
    if image.ndim == 2 and image.shape[1] == 3 and image.dtype == float:  # a colour map
        return np.repeat((image @ _LUMINANCE).clip(0, 1)[:, None], 3, axis=1)
    if image.ndim != 3 or image.shape[2] != 3:
        raise MatlabError("needs an image of three bands, or a colour map of three columns.")
    grey = image @ _LUMINANCE
    return like(grey.clip(0, 1) if image.dtype.kind == "f" else grey, image)


@builtin()
def imcomplement(picture: Value) -> Value:
    image = as_image(picture)
    return 1 - image if image.dtype.kind == "f" else ~image


@builtin()
def graythresh(picture: Value) -> tuple[float, float]:
    """Otsu's level over 256 bins, and the share of the variance that it explains."""
    counts = np.bincount(rescaled(as_image(picture), "u1").ravel(), minlength=256)
    shares, levels = counts / counts.sum(), np.arange(1, 257)
    below, moment = shares.cumsum(), (shares * levels).cumsum()
    between = (moment[-1] * below - moment) ** 2 / (below * (1 - below))
    if not np.isfinite(best := np.fmax.reduce(between)):
        return 0.0, 0.0
    variance = shares @ levels**2 - moment[-1] ** 2
    return float(np.flatnonzero(between == best).mean() / 255), float(best / variance)


def _above(image: np.ndarray, level: float | np.ndarray) -> np.ndarray:
    black, white = _range(image.dtype)
    return image > black + level * (white - black)


@builtin()
def im2bw(picture: Value, level: Value = None) -> Value:
    image = as_image(picture)
    share = 0.5 if is_omitted(level) else as_float(level, "the level")
    if not 0 <= share <= 1:
        raise MatlabError(f"the level must be from 0 to 1, not {share:g}.")
    if image.dtype == bool:
        return image
    return _above(as_array(rgb2gray(image)) if image.ndim == 3 else image, share)


@builtin()
def imbinarize(picture: Value, level: Value = "global") -> Value:
    image = as_image(picture)
    if isinstance(level, str):
        choice(level, "global")
        level = graythresh(image)[0]
    if (levels := as_image(level)).size > 1 and levels.shape != image.shape:
        raise MatlabError("the level is one number, or one to each pixel.")
    return _above(image, levels)
