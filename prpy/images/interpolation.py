"""Resizing by separable interpolation, as MATLAB's ``imresize`` does it.

The result is ``V @ image @ H.T``. Each row of the matrices V and H samples the interpolation kernel
round one output pixel, and sums to 1.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

_MAX_DENSE_LENGTH = 128  # pixels; beyond that the zeros cost more than BLAS gains


def _weight_matrix(indices: np.ndarray, weights: np.ndarray, length: int) -> Any:
    """Row i has ``weights[i]`` in the columns ``indices[i]``, added up where those repeat."""
    rows = np.broadcast_to(np.arange(len(indices))[:, None], indices.shape).ravel()
    if length <= _MAX_DENSE_LENGTH:
        flat = np.bincount(rows * length + indices.ravel(), weights.ravel(), len(indices) * length)
        return flat.reshape(-1, length)
    from scipy.sparse import csr_array

    return csr_array((weights.ravel(), (rows, indices.ravel())), (len(indices), length))


def _box(x: np.ndarray) -> np.ndarray:
    return ((x >= -0.5) & (x < 0.5)) * 1.0


def _triangle(x: np.ndarray) -> np.ndarray:
    return np.maximum(1 - np.abs(x), 0)


def _cubic(x: np.ndarray) -> np.ndarray:
    """The kernel of Keys' cubic convolution, with a = -1/2."""
    x = np.minimum(np.abs(x), 2)
    return np.where(x <= 1, (1.5 * x - 2.5) * x**2 + 1, -0.5 * (x - 1) * (x - 2) ** 2)


def _lanczos(x: np.ndarray, lobes: int) -> np.ndarray:
    return np.sinc(x) * np.sinc(x / lobes) * (np.abs(x) < lobes)


KERNELS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], float]] = {  # with their radius
    "box": (_box, 0.5),
    "bilinear": (_triangle, 1),
    "triangle": (_triangle, 1),
    "bicubic": (_cubic, 2),
    "cubic": (_cubic, 2),
    "lanczos2": (partial(_lanczos, lobes=2), 2),
    "lanczos3": (partial(_lanczos, lobes=3), 3),
}


@lru_cache(maxsize=256)
def interpolation_matrix(
    old: int, new: int, method: str, factor: float | None = None, antialiasing: bool = True
) -> Any:
    """The ``(new, old)`` matrix that resamples one axis; it is sparse for a long one.

    ``factor`` is the magnification, if ``new`` was rounded from that.
    """
    kernel, radius = KERNELS[method]
    before, after = (1, factor) if factor else (old, new)
    # A wider kernel removes the detail that would alias.
    scale = max(before / after, 1) if antialiasing else 1
    centres = ((np.arange(new) + 0.5) * before / after - 0.5)[:, None]
    taps = np.arange(int(2 * radius * scale) + 3)
    indices = np.floor(centres - radius * scale).astype(np.int64) + taps
    weights = kernel((centres - indices) / scale)
    indices %= 2 * old
    mirrored = np.minimum(indices, 2 * old - 1 - indices)
    return _weight_matrix(mirrored, weights / weights.sum(axis=1, keepdims=True), old)


@lru_cache(maxsize=256)
def nearest_pixels(old: int, new: int, factor: float | None = None) -> np.ndarray:
    """The old pixel that each new one copies along an axis; ``factor`` is as above."""
    scale = factor or new / old
    # In this order of operations a point between two pixels rounds to the same one as in Octave.
    indices = np.floor(0.5 + 0.5 / scale + np.arange(new) / scale + 0.5).astype(np.int64) - 1
    return np.minimum(indices, 2 * old - 1 - indices).clip(0)


def resize(images: np.ndarray, size: tuple[int, ...], method: str) -> np.ndarray:
    """MATLAB's ``imresize`` of each image: antialiased, but for 'nearest', with mirrored edges."""
    lengths = zip(images.shape[1:], size, strict=True)
    if method == "nearest":
        rows, columns = (nearest_pixels(old, new) for old, new in lengths)
        return images.take(rows, axis=1).take(columns, axis=2)
    vertical, horizontal = (interpolation_matrix(old, new, method) for old, new in lengths)
    if isinstance(vertical, np.ndarray) and isinstance(horizontal, np.ndarray):
        # Transposed, as a dataset stores its images. Products this small stay on one thread.
        return (horizontal @ images.swapaxes(1, 2) @ vertical.T).swapaxes(1, 2)
    for matrix in (horizontal, vertical):
        lines = images.reshape(-1, images.shape[2]) @ matrix.T
        images = lines.reshape(*images.shape[:2], -1).swapaxes(1, 2)
    return images
