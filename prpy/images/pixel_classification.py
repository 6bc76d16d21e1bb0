"""Segmentation by classifying pixels: the label image, and spatial context."""

from typing import Any

import numpy as np

from prpy.classify.decisions.labels import classified
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.joining import horzcat
from prpy.core.mapping_checks import TrainedMappings
from prpy.core.names import NO_NAMES
from prpy.images.filters import Sigma, im_gauss


def _check_pixels(d: Dataset) -> None:
    if len(d.objsize) != 2:
        raise PrpyError(
            "the objects are not the pixels of an image. Make the dataset with im2feat and keep "
            "all its objects, or give the size with setobjsize."
        )


@fixed(takes="outputs", gives_features=False)
def classim(a: Dataset, w: TrainedMappings | None = None) -> np.ndarray:
    """The label image of classified pixels: for each, its highest output, counted from 1.

    A single output is a discriminant, and gives 1 where it is at least 0 and 2 elsewhere.
    ``show`` draws the result.

    Parameters
    ----------
    w : trained classifier, optional
        Applied to ``a`` first.

    See Also
    --------
    im2feat, spatm, show

    Examples
    --------
    >>> a = im2feat(np.array([[0, 1, 7], [1, 8, 9]]))
    >>> a * nmc(prdataset([0, 1, 8, 9], ["dark", "dark", "light", "light"])) * classim
    array([[1, 1, 2],
           [1, 2, 2]])
    """
    _check_pixels(a)
    d = classified(a, w)
    winners = d.values.winners() if d.shape[1] > 1 else d.data[:, 0] < 0
    return (winners + 1).reshape(a.objsize, order="F")


@fixed(takes="dataset", gives_features=False)
def labelim(a: Dataset) -> np.ndarray:
    """The label image of a dataset of pixels: their class numbers, and 0 where they have none.

    ``show`` draws the result.

    See Also
    --------
    classim, im2feat, setlabels

    Examples
    --------
    >>> a = setlabels(im2feat(np.eye(2)), [["sky", "sky"], ["sea", None]])
    >>> labelim(a)
    array([[2, 2],
           [1, 0]])
    """
    _check_pixels(a)
    return a.nlab.reshape(a.objsize, order="F").copy()


def _doubled_columns(size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
    return 2 * size, np.tile(labels, 2) if len(labels) else NO_NAMES


@fixed(takes="outputs", columns=_doubled_columns, name="Spatial mapping")
def spatm(a: Dataset, s: Sigma = 1) -> Any:
    """Spatial context: add to each pixel's confidences how its neighbours were classified.

    Each class gets a second column: the image that is 1 where that class wins, smoothed by
    ``im_gauss``. A combining rule then weighs both, as in ``a * w * classc * spatm(2) * maxc``.
    Keep ``classc`` in it: bare densities depend on the unit of the pixels, and where they exceed
    1 the neighbours have no say.

    Parameters
    ----------
    s : float, default 1
        The standard deviation of the smoothing, in pixels.

    See Also
    --------
    classim, im2feat

    Examples
    --------
    >>> image = np.zeros((9, 9))
    >>> image[4, 4] = 5.1
    >>> d = im2feat(image) * ldc(prdataset([-3, 3, 7, 13], [1, 1, 2, 2])) * classc
    >>> int(classim(d)[4, 4]), int(classim(d * spatm * maxc)[4, 4])
    (2, 1)
    """
    _check_pixels(a)
    wins = a.values.winners()[:, None] == np.arange(a.shape[1])
    return horzcat(a, im_gauss(a.with_values(wins, a.featlab), s))
