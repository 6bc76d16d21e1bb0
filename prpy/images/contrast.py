"""Contrast stretching and histogram equalisation."""

from typing import Annotated

import numpy as np

from prpy.core.parameters import number
from prpy.images.decorator import on_images
from prpy.images.histograms import counts_per_row
from prpy.images.stacks import as_rows, as_stack, matlab_round

Percentile = Annotated[float, number(0, 100)]
GreyValue = Annotated[float, number(-1e150, 1e150)]

_LEVELS = 256


def _percentiles(pixels: np.ndarray, low: float, high: float) -> tuple[np.ndarray, np.ndarray]:
    """Per row, the values at the nearest ranks."""
    if (low, high) == (0, 100):
        return pixels.min(axis=1, keepdims=True), pixels.max(axis=1, keepdims=True)
    ranks = matlab_round(np.array([low, high]) / 100 * (pixels.shape[1] - 1))
    ends = np.sort(pixels, axis=1)[:, ranks]
    return ends[:, :1], ends[:, 1:]


def _scaled(pixels: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """From 0 at ``low`` to 1 at ``high``, and clipped. If those coincide, it is a threshold."""
    scaled = pixels - low
    if (flat := (low == high)[:, 0]).any():
        scaled[flat] = scaled[flat] > 0
    scaled /= np.where(low == high, 1, high - low)
    return np.clip(scaled, 0, 1, out=scaled)


@on_images(reads_only=True, name="Image stretch")
def im_stretch(
    a: np.ndarray,
    low: Percentile = 0,
    high: Percentile = 100,
    minimum: GreyValue = 0,
    maximum: GreyValue = 255,
) -> np.ndarray:
    """Linear contrast stretching of each image, band by band, between two of its percentiles.

    With those at l and h, x becomes minimum + (maximum - minimum) clip((x - l) / (h - l), 0, 1).
    If they are equal, only pixels above them get ``maximum``.

    Parameters
    ----------
    low, high : float from 0 to 100, default 0 and 100
        Percentile p is the pixel whose rank, from 0, is nearest to (pixels - 1) p / 100.
    minimum, maximum : float, default 0 and 255
        The range of the result. Exchanging them inverts the image.

    See Also
    --------
    im_hist_equalize, im_norm, im_invert

    References
    ----------
    The help of ``stretch`` in DIPimage, which PRTools calls.

    Examples
    --------
    >>> im_stretch(np.array([[1, 2, 3, 4, 90]]), 25, 75, 0, 1)
    array([[0. , 0. , 0.5, 1. , 1. ]])
    """
    pixels = as_rows(a)
    scaled = _scaled(pixels, *_percentiles(pixels, *sorted((low, high))))
    scaled *= maximum - minimum
    scaled += minimum
    return as_stack(scaled, a.shape[1:])


@on_images(reads_only=True, name="Image hist_equalize")
def im_hist_equalize(a: np.ndarray) -> np.ndarray:
    """Histogram equalisation of each image, band by band, to grey values up to 255.

    A pixel x becomes 255 F(x). F is the cumulative histogram, as a share of the pixels, over 256
    bins centred from the image's minimum to its maximum, and is linear between those centres.

    See Also
    --------
    im_stretch, im_hist

    References
    ----------
    ``hist_equalize`` in DIPimage 2, which PRTools calls.

    Examples
    --------
    >>> im_hist_equalize(np.array([[0, 1, 1, 2, 255]]))
    array([[ 51., 153., 153., 204., 255.]])
    """
    pixels = as_rows(a)
    levels = _scaled(pixels, *_percentiles(pixels, 0, 100))
    levels *= _LEVELS - 1
    counts = counts_per_row((levels + 0.5).astype(np.intp), _LEVELS + 1)
    cumulative = counts.cumsum(axis=1).ravel()
    below = levels.astype(np.intp)
    levels -= below
    below += np.arange(0, counts.size, _LEVELS + 1)[:, None]
    levels *= counts.ravel()[1:][below]
    levels += cumulative[below]
    return as_stack(levels * (_LEVELS - 1) / pixels.shape[1], a.shape[1:])
