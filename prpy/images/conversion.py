"""Images into datasets, and out of them."""

from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import as_indices, as_vector, is_skipped
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, fixed
from prpy.core.errors import PrpyError
from prpy.core.inputs import not_empty
from prpy.core.joining import horzcat, vertcat
from prpy.core.parameters import Rows
from prpy.core.runtime.threads import batch_slices
from prpy.core.values import as_values
from prpy.images.datafile import Datafile
from prpy.images.stacks import (
    BLOCK_PIXELS,
    as_pixels,
    as_rows,
    as_stack,
    has_pixel_objects,
    images_in,
    is_list_of_images,
    is_one_image,
    may_be_bands,
    size_text,
    stack_images,
    tag_if_ambiguous,
    to_float,
)


def _as_given(value: Any, name: str) -> Any:
    return value


Uncopied = Annotated[Any, _as_given]  # only read, so spared the copy that parameters get


def _to_stack(im: Any, size: Any) -> np.ndarray:
    """A new stack of floats, laid out as a dataset's rows, from images in any form."""
    if isinstance(im, Dataset):
        copy = np.array(as_rows(stack := images_in(im.loaded())), order="C")
        return _check_size(as_stack(copy, stack.shape[1:]), size)
    if is_list_of_images(im):
        images = [to_float(as_pixels(one)) for one in im]
        pixels = stack_images(images, "Give them one size first, with im_resize.")
    else:
        pixels = as_pixels(im)
        if is_one_image(im) if size is None else pixels.shape == size:
            pixels = pixels[None]
    stack = as_stack(np.empty((len(_check_size(pixels, size)), pixels[0].size)), pixels.shape[1:])
    for rows in batch_slices(len(stack), BLOCK_PIXELS // pixels[0].size):
        stack[rows] = to_float(pixels[rows])
    return stack


def _check_size(stack: np.ndarray, size: Any) -> np.ndarray:
    if size is not None and stack.shape[1:] != size:
        raise PrpyError(
            f"images of size {size_text(size)} are needed, but got {size_text(stack.shape[1:])}. "
            "The images come along the first axis: (n, height, width[, bands])."
        )
    return stack


def _size(value: Any) -> tuple[int, ...] | None:
    return None if value is None else tuple(as_vector(value, "the size").tolist())


@checked
def im2obj(im: Uncopied, a: Any = None) -> Dataset:
    """Make a dataset in which each image is an object, and each pixel a feature.

    Pixels are stored column by column, and band after band. As in PRTools, ``uint8`` is
    divided by 256; ``uint16`` is divided by 65536.

    Parameters
    ----------
    im : image, (n, height, width[, bands]) array, list of images, or datafile
    a : Dataset or image size, optional
        A dataset to add the images to, or the size of one image, where ``im`` leaves doubt.

    See Also
    --------
    im2feat, data2im, prdatafile

    Examples
    --------
    >>> a = im2obj(np.array([[[1, 2, 3], [4, 5, 6]]]))
    >>> a, +a
    (1 x 6 dataset of 2 x 3 images, unlabelled, array([[1., 4., 2., 5., 3., 6.]]))
    """
    if isinstance(im, Datafile) and a is None:
        return im.loaded()
    stack = _to_stack(im, a.featsize if isinstance(a, Dataset) else _size(a))
    b = Dataset.of(as_values(as_rows(stack))).replace(featsize=stack.shape[1:])
    return vertcat(a, b) if isinstance(a, Dataset) else b


@checked
def im2feat(im: Uncopied, a: Any = None) -> Dataset:
    """Make a dataset in which each pixel is an object, and each image or band a feature.

    Pixels are stored column by column. Whole numbers are scaled as by ``im2obj``.

    Parameters
    ----------
    im : image, (n, height, width[, bands]) array, list of images, or datafile
    a : Dataset or (height, width), optional
        A dataset of pixels to add the features to, or the size of the images, where ``im``
        leaves doubt.

    See Also
    --------
    im2obj, data2im, classim

    Examples
    --------
    >>> a = im2feat(np.zeros((40, 30, 3)))
    >>> a.shape, a.objsize
    ((1200, 3), (40, 30))
    """
    size = a.objsize if isinstance(a, Dataset) else _size(a)
    if isinstance(im, np.ndarray) and im.ndim == 3 and size in (im.shape[:2], im.shape[1:]):
        im = im[..., None] if size == im.shape[1:] else im[None]
    elif isinstance(im, np.ndarray) and may_be_bands(im):
        raise PrpyError(
            f"an array of {size_text(im.shape)} may be one image with bands, or a stack of images. "
            f"Give the size of the image, as in im2feat(im, {list(im.shape[:2])})."
        )
    stack = _to_stack(im, None)
    if stack.ndim == 4:
        stack = np.moveaxis(stack, 3, 1).reshape(-1, *stack.shape[1:3])
    b = Dataset(as_rows(_check_size(stack, size)).T, objsize=stack.shape[1:])
    return horzcat(a, b) if isinstance(a, Dataset) else b


@fixed(takes="dataset", gives_features=False, index_parameters=("j",))
def data2im(a: Dataset, j: Rows = None) -> Any:
    """The images in a dataset, as an array ``(n, height, width[, bands])``.

    They are its objects, or, if the objects are pixels, its features. A datafile whose images
    differ in size gives a list.

    Parameters
    ----------
    j : indices, default all
        The images that are wanted.

    See Also
    --------
    im2obj, im2feat, show

    Examples
    --------
    >>> data2im(mnist8(), [0, 5]).shape
    (2, 8, 8)
    """
    if isinstance(a, Datafile):
        images = (a if is_skipped(j) else a[j]).source.images()
        if len({one.shape for one in images}) != 1:
            return [np.array(one) for one in images]
        return tag_if_ambiguous(np.array(images), is_one=False)
    stack = images_in(a)
    chosen = stack if is_skipped(j) else stack[as_indices(j, len(stack), "image")]
    return tag_if_ambiguous(np.array(chosen, order="C"), is_one=False)


def _transposed(a: Dataset, objsize: tuple[int, ...], featsize: tuple[int, ...]) -> Dataset:
    b = Dataset.of(as_values(np.ascontiguousarray(a.data.T)))
    return b.replace(objsize=objsize, featsize=featsize)


@checked
def obj2feat(a: Uncopied) -> Dataset:
    """From a dataset whose objects are images to one with a feature for each image.

    Its objects are the pixels, without labels. As in PRTools, the bands of a single image become
    features, and the bands of several images follow each other as objects.

    Parameters
    ----------
    a : dataset of images, or anything that ``im2obj`` takes

    See Also
    --------
    feat2obj, im2feat

    Examples
    --------
    >>> b = obj2feat(mnist8()[:5])
    >>> b.shape, b.objsize
    ((64, 5), (8, 8))
    """
    a = not_empty(a).loaded() if isinstance(a, Dataset) else im2obj(a)
    if has_pixel_objects(a):
        raise PrpyError("the objects are pixels already. For the other direction use feat2obj.")
    size = images_in(a).shape[1:]
    if len(a) == 1:
        a, size = a.of(as_values(a.data.reshape(-1, size[0] * size[1]))), size[:2]
    return _transposed(a, size, (len(a),))


@checked
def feat2obj(a: Uncopied) -> Dataset:
    """From a dataset whose objects are pixels to one with an unlabelled image for each feature.

    Parameters
    ----------
    a : dataset of pixels, or anything that ``im2feat`` takes

    See Also
    --------
    obj2feat, im2obj

    Examples
    --------
    >>> feat2obj(im2feat(np.zeros((40, 30, 3))))
    3 x 1200 dataset of 40 x 30 images, unlabelled
    """
    a = a if isinstance(a, Dataset) else im2feat(a)
    if not has_pixel_objects(a):
        raise PrpyError(
            "the objects are not the pixels of an image. Make the dataset with im2feat or "
            "obj2feat and keep all its objects, or give the size with setobjsize."
        )
    return _transposed(a, a.shape[1:], a.objsize)
