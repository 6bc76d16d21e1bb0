"""Skeletons by Guo and Hall's thinning, and their end points and branch points."""

from functools import cache
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.images.decorator import ImageResult, on_images
from prpy.images.statistics import gather_names, named_columns, one_or_more_of

_RING = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))  # anticlockwise
_KINDS = ("branch", "end", "link", "single")
# Row i has neighbour i of the ring, in each of the 256 neighbourhoods.
NEIGHBOURHOODS = (np.arange(256) >> np.arange(8)[:, None]) % 2 == 1


def neighbourhood_codes(mask: np.ndarray) -> np.ndarray:
    """Each pixel's eight neighbours as the bits of a byte."""
    height, width = mask.shape[1:]
    padded = np.pad(mask.view(np.uint8), ((0, 0), (1, 1), (1, 1)))
    codes = np.zeros(mask.shape, np.uint8)
    for bit, (down, right) in enumerate(_RING):
        codes += padded[:, 1 + down :, 1 + right :][:, :height, :width] * np.uint8(1 << bit)
    return codes


@cache
def deletable() -> np.ndarray:
    """Guo and Hall's conditions for deleting a pixel, as a lookup table for each subiteration."""
    ring = NEIGHBOURHOODS
    edges, corners, next_edges = ring[::2], ring[1::2], np.roll(ring[::2], -1, axis=0)
    crossing_number = (~edges & (corners | next_edges)).sum(axis=0)
    pairs = np.minimum((edges | corners).sum(axis=0), (corners | next_edges).sum(axis=0))
    on_border = [~(ring[s] & (ring[s + 1] | ring[s + 2] | ~ring[s - 1])) for s in (0, 4)]
    return np.array(on_border) & (crossing_number == 1) & (pairs >= 2) & (pairs <= 3)


@on_images(name="Image skeleton")
def im_skel(a: np.ndarray) -> np.ndarray:
    """Skeletonise: thin the pixels other than 0 to lines, keeping every component and every hole.

    This is Guo and Hall's thinning, as in ``bwmorph(im, 'thin', inf)``. PRTools leaves
    the skeleton to DIPimage or to ``bwmorph(im, 'skel', inf)``, which differs between MATLAB
    and Octave. Its pixels are therefore not the same, and it may have more side branches.

    See Also
    --------
    im_skel_meas, im_threshold

    References
    ----------
    Guo and Hall, Parallel thinning with two-subiteration algorithms, CACM, 1989.

    Examples
    --------
    >>> im_skel(np.ones((3, 6)))
    array([[0., 0., 0., 0., 0., 0.],
           [0., 1., 1., 1., 1., 0.],
           [0., 0., 0., 0., 0., 0.]])
    """
    return _compiled.morphology.thinning.thin(np.not_equal(a, 0, order="C"), deletable())


@on_images(name="Skeleton features", shift=gather_names)
def im_skel_meas(
    a: np.ndarray, features: Annotated[Any, one_or_more_of(_KINDS, all=_KINDS)] = _KINDS
) -> ImageResult:
    """Count the branch points, end points and other pixels of each skeleton, as from ``im_skel``.

    A pixel's arms are the unbroken runs of other skeleton pixels round it.

    Parameters
    ----------
    features : str or a list of them, default 'all'
        After the data the names may also come one by one.

        - 'branch': pixels with three or more neighbours, unless they have one arm, or have two
          and touch a pixel that has more. Octave could not confirm this rule of MATLAB's.
        - 'end': pixels with one arm.
        - 'link': those of no other kind.
        - 'single': those without neighbours.

    See Also
    --------
    im_skel, im_features

    Examples
    --------
    >>> im_skel_meas(np.array([[1, 1, 1, 1, 1], [0, 0, 1, 0, 0], [1, 0, 1, 0, 0]]))
    array([1., 3., 3., 1.])
    """
    mask, ring = np.not_equal(a, 0, order="C"), NEIGHBOURHOODS
    pixels = np.flatnonzero(mask)
    codes, image_of = neighbourhood_codes(mask).take(pixels), pixels // mask[0].size
    neighbours, arms = ring.sum(axis=0)[codes], (ring & ~np.roll(ring, 1, 0)).sum(axis=0)[codes]
    junctions = np.zeros(mask.shape, bool)
    junctions.put(pixels[arms > 2], True)
    at_junction = (arms == 2) & (neighbourhood_codes(junctions).take(pixels) > 0)
    kinds = {
        "branch": (neighbours > 2) & (arms != 1) & ~at_junction,
        "end": arms == 1,
        "single": neighbours == 0,
    }
    kinds["link"] = ~np.any(list(kinds.values()), axis=0)
    return named_columns({name: np.bincount(image_of, kinds[name], len(a)) for name in features})
