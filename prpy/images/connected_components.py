"""Connected-component labelling, and the largest component."""

from typing import Annotated

import numpy as np

from prpy import _compiled
from prpy.core.errors import PrpyError
from prpy.core.parameters import CountOrZero, number
from prpy.images.decorator import on_images


@on_images(reads_only=True, name="Image labeling")
def im_label(
    a: np.ndarray,
    connectivity: Annotated[int, number(1, 2, whole=True)] = 2,
    min_size: CountOrZero = 0,
    max_size: CountOrZero = 0,
) -> np.ndarray:
    """Number the connected components of the pixels that are not 0; the background stays 0.

    The numbers run from 1 in each image and band, in the order in which a scan down the columns
    meets the components.

    Parameters
    ----------
    connectivity : {2, 1}
        2 takes eight neighbours and 1 takes four.
    min_size, max_size : int, default 0 for no limit
        Components with fewer or more pixels join the background.

    See Also
    --------
    im_select_blob, im_threshold, im_features

    References
    ----------
    The help of ``label`` in DIPimage, which PRTools calls.

    Examples
    --------
    >>> im_label(np.array([[1, 1, 0, 1, 0, 1, 1]]), 2, 2)
    array([[1., 1., 0., 0., 0., 2., 2.]])
    """
    from scipy import ndimage

    if 0 < max_size < min_size:
        raise PrpyError(f"min_size, {min_size}, exceeds max_size, {max_size}. Exchange them.")
    # All images as one: their columns below each other, with an empty one between two images.
    columns = np.zeros((len(a), a.shape[2] + 1, a.shape[1]), bool)
    np.not_equal(a.swapaxes(1, 2), 0, out=columns[:, :-1])
    neighbours = ndimage.generate_binary_structure(2, connectivity)
    labels, count = ndimage.label(columns.reshape(-1, a.shape[1]), neighbours, np.intp)
    kept = np.arange(count + 1) > 0
    if min_size or max_size:
        sizes = np.bincount(labels.ravel())
        kept &= (sizes >= min_size) & (sizes <= (max_size or np.inf))
    ends = np.maximum.accumulate(labels.reshape(len(a), -1).max(axis=1))
    numbers, per_image = kept.cumsum(dtype=np.float64), np.diff(ends, prepend=0)
    numbers[1:] -= np.repeat(numbers[ends - per_image], per_image)
    return (numbers * kept)[labels].reshape(columns.shape)[:, :-1].swapaxes(1, 2)


@on_images(reads_only=True, name="Select largest blob")
def im_select_blob(a: np.ndarray) -> np.ndarray:
    """Keep the largest 8-connected component of the pixels that are not 0, as 1 on 0.

    Of equally large ones it is the first, in the order of ``im_label``.

    See Also
    --------
    im_label, im_box, im_features

    Examples
    --------
    >>> im_select_blob(np.array([[1, 0, 1, 1, 0]]))
    array([[0., 0., 1., 1., 0.]])
    """
    return _compiled.morphology.regions.largest_regions(np.not_equal(a, 0, order="C"))[0]
