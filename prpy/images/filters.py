"""Gaussian and uniform smoothing, and any function as a filter."""

from typing import Annotated, Any, Literal

import numpy as np

from prpy.core.arrays import as_size
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.parameters import number
from prpy.images.convolution import convolve
from prpy.images.decorator import Images, on_images
from prpy.images.stacks import matlab_round, size_text
from prpy.transform.function_transformer import Arguments, Command

Shape = Literal["same", "full", "valid"]
Sigma = Annotated[float, number(0, 1000)]
Width = Annotated[float, number(1, 6000)]


def _smooth(a: np.ndarray, down: np.ndarray, across: np.ndarray, shape: Shape) -> np.ndarray:
    size = len(down), len(across)
    if shape == "valid" and (size[0] > a.shape[1] or size[1] > a.shape[2]):
        raise PrpyError(
            f"a filter of {size_text(size)} fits nowhere in an image of {size_text(a.shape[1:])}. "
            "Make it smaller, or choose the shape 'same'."
        )
    return convolve(a, down / down.sum(), across / across.sum(), shape)


def _gaussian_kernel(sigma: float) -> np.ndarray:
    radius = matlab_round(3 * sigma)
    return np.exp(-0.5 * (np.arange(-radius, radius + 1) / (sigma or 1)) ** 2)


@on_images(reads_only=True, name="Gaussian filter")
def im_gauss(
    a: np.ndarray, sx: Sigma = 1, sy: Sigma | None = None, shape: Shape = "same"
) -> np.ndarray:
    """Gaussian smoothing, with a kernel truncated at three standard deviations, and zero padding.

    Parameters
    ----------
    sx, sy : float, default 1 and ``sx``
        The horizontal and the vertical standard deviation, in pixels.
    shape : {'same', 'full', 'valid'}
        The size of the image; all that the filter reaches; or only where it fits inside.

    See Also
    --------
    im_unif, filtim

    Examples
    --------
    >>> im_gauss(np.array([[0, 0, 1, 0, 0]]), 0.7, 0).round(2)
    array([[0.01, 0.21, 0.57, 0.21, 0.01]])
    """
    return _smooth(a, _gaussian_kernel(sx if sy is None else sy), _gaussian_kernel(sx), shape)


@on_images(reads_only=True, name="Uniform filter")
def im_unif(
    a: np.ndarray, sx: Width = 3, sy: Width | None = None, shape: Shape = "same"
) -> np.ndarray:
    """Uniform (box) filter: each pixel becomes the mean of a window round it, with zero padding.

    A window of even width reaches one pixel further to the right or down, as in ``conv2``.

    Parameters
    ----------
    sx, sy : int, default 3 and ``sx``
        The width and the height of the window.
    shape : {'same', 'full', 'valid'}
        As for ``im_gauss``.

    See Also
    --------
    im_gauss, filtim

    Examples
    --------
    >>> im_unif(np.array([[0, 0, 4, 0]]), 2, 1)
    array([[0., 2., 2., 0.]])
    """
    return _smooth(a, np.ones(matlab_round(sy or sx)), np.ones(matlab_round(sx)), shape)


@on_images(name="ImageFilt", allows_missing=True, takes_complex=True)
def filtim(a: np.ndarray, command: Command, pars: Arguments = (), size: Any = None) -> Images:
    """Replace each band of each image by ``command(image, *pars)``.

    Use ``filtm`` for a function that needs all bands at once.

    Parameters
    ----------
    command : function, or the name of one as in ``mapm``
        It gets a 2-D array of floats, and returns an image, a vector or a number. It may be
        called from several threads at once. The numbers may be complex, as for ``im_fft``.
    pars : list of further arguments, optional
    size : image size, default that of the result

    See Also
    --------
    filtm, mapm

    Examples
    --------
    >>> np.array([[1, 2], [3, 4]]) * filtim(np.roll, [1, 0])
    array([[3., 4.],
           [1., 2.]])
    """
    results = [np.array(command(np.ascontiguousarray(image), *pars), ndmin=1) for image in a]
    for result in results:
        if result.dtype.kind not in "biufc" or result.ndim > 3 or not result.size:
            raise UsageError(
                f"command gave {described(result)} of type {result.dtype}. Make it return an "
                "image, a vector or a number."
            )
    if size is not None:
        results = [one.reshape(_band_size(size, one.size), order="F") for one in results]
    return np.array(results) if len({one.shape for one in results}) == 1 else results


def _band_size(size: Any, pixels: int) -> tuple[int, ...]:
    """The size of one band's result; PRTools' users count the bands in too."""
    lengths = np.ravel(size)
    return as_size(lengths[:2] if np.prod(lengths[:2]) == pixels else size, pixels, "output")
