"""Images side by side."""

import math
from functools import partial
from typing import Any

import numpy as np

from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.errors import UsageError
from prpy.core.inputs import features, not_empty
from prpy.core.mapping import Mapping
from prpy.core.outputs import named_outputs
from prpy.core.parameters import Count, Share
from prpy.core.routine import Step
from prpy.core.traits import Traits
from prpy.core.values import refuse_complex
from prpy.images.datafile import Datafile
from prpy.images.decorator import ImageRoutine, on_images
from prpy.images.geometry import fit_in_square
from prpy.images.stacks import (
    as_pixels,
    as_stack,
    has_pixel_objects,
    images_in,
    is_list_of_images,
    is_one_image,
)
from prpy.plot import drawing, style
from prpy.plot.drawing import Drawing
from prpy.transform.affine import matrix_form

_MONTAGE_SIDE = 1200  # pixels, for images that are brought to one size


@on_images(allows_missing=True)
def _tile(a: np.ndarray, side: int) -> np.ndarray:
    """Each image in a square, of which the rest is NaN."""
    return fit_in_square(a, side, np.nan, "nearest" if side >= max(a.shape[1:]) else "bilinear")


def _tile_side(count: int) -> int:
    return max(_MONTAGE_SIDE // math.isqrt(count), 8)


def _min_max_scaled(images: np.ndarray) -> np.ndarray:
    finite = images[np.isfinite(images)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
    return (images - low) / (high - low) if high > low else np.clip(images, 0, 1)


def _weight_images(w: Mapping) -> np.ndarray:
    first = w.steps[0] if isinstance(w, Sequential) else w
    if not (size := getattr(first, "featsize_in", ())):
        raise UsageError(
            f"{w!r} was not trained on images. Show data, or a linear mapping such as pcam(a, 9)."
        )
    return as_stack(matrix_form(w).rot.T, size)


def _pixel_dataset_images(a: Dataset) -> np.ndarray:
    """The features and the labels, each on its own scale."""
    refuse_complex(a.data)
    b = a.with_values(np.column_stack([a.data, a.nlab])) if a.nlab.any() else a
    return np.array([_min_max_scaled(image * 1.0) for image in images_in(b)])


def _stack_tiles(images: list[np.ndarray]) -> np.ndarray:
    """Tiles as a stack. Grey ones join colour ones; other bands are laid out one by one."""
    images = [np.atleast_3d(image) for image in images]
    if {image.shape[2] for image in images} == {1, 3}:
        images = [np.broadcast_to(image, (*image.shape[:2], 3)) for image in images]
    if len({image.shape for image in images}) > 1:
        images = [band for image in images for band in np.moveaxis(image, 2, 0)]
    return np.array(images)


def _stack(a: Any) -> np.ndarray:
    if isinstance(a, Mapping):
        return _weight_images(a)
    if isinstance(a, Datafile):
        return _stack_tiles(a.source.then(_tile(_tile_side(len(a)))).images())
    if isinstance(a, Dataset):
        return _pixel_dataset_images(a) if has_pixel_objects(a) else images_in(a)
    if is_list_of_images(a):
        return _stack_tiles([_tile(as_pixels(one)[None], _tile_side(len(a)))[0] for one in a])
    pixels = as_pixels(a)
    return pixels[None] if is_one_image(a) else pixels


def _montage(stack: np.ndarray, n_columns: int | None, background: float) -> np.ndarray:
    """The images in rows, with borders between them."""
    from skimage.util import montage

    refuse_complex(stack)
    stack = _min_max_scaled(stack.astype(np.float64))
    bands = stack.shape[3] if stack.ndim == 4 and stack.shape[3] != 3 else 1
    if stack.ndim == 4 and stack.shape[3] != 3:
        stack = np.moveaxis(stack, 3, 1).reshape(-1, *stack.shape[1:3])
    count, height, width = stack.shape[:3]
    n_columns = n_columns or bands * math.ceil(math.sqrt(count * height / width) / bands)
    n_columns = min(n_columns, count)
    return montage(
        np.nan_to_num(stack, nan=background, posinf=1, neginf=0),
        fill=(background,) * 3 if stack.ndim == 4 else background,
        grid_shape=(math.ceil(count / n_columns), n_columns),
        padding_width=math.ceil(0.02 * max(height, width)) if count > 1 else 0,
        channel_axis=3 if stack.ndim == 4 else None,
    )


def _curves(axes: Any, a: Dataset) -> list[Any]:
    """A line to each class, which breaks between its objects."""
    names = ["unlabelled", *a.lablist.tolist()]
    xs = np.append(np.arange(a.shape[1]), np.nan)
    lines = []
    for number in np.unique(a.nlab).tolist():
        ys = np.pad(a.data[a.nlab == number], ((0, 0), (0, 1)))
        points = np.column_stack([np.tile(xs, len(ys)), ys.ravel()])
        colour = style.colour(number - 1) if number else style.GREY
        dashes = style.dashes(max(number - 1, 0))
        lines.append(drawing.draw_line(axes, points, dashes, colour, linewidth=0.7))
        if a.nlab.any() and len(names) <= drawing.MAX_IN_LEGEND:
            style.labelled(lines[-1], names[number])
    axes.set_xlabel("Feature")
    style.refresh_legend(axes)
    return lines


def _run(step: Step, data: Any) -> Any:
    result = step.compute(data)
    return named_outputs({"h": result}) if step.full_output else result


# Unlike other combiners it takes a list whole, as images to put in one montage.
@partial(ImageRoutine, traits=Traits(kind="combiner", run=_run, takes="images", takes_lists=True))
def show(a: Any, n: Count | None = None, background: Share = 0.5, *, ax: Any = None) -> Drawing:
    """Draw images side by side, from black for their lowest value to white for their highest.

    They are the objects of a dataset or datafile; the features and the labels of a dataset of
    pixels; an array or a list; or the weights of a linear mapping that was trained on images,
    such as eigenfaces. Three bands are colours, and other bands are drawn one by one.
    Objects that are no images are drawn as curves.

    Parameters
    ----------
    n : int, optional
        The number of images in a row. By default the montage is about square.
    background : float from 0 to 1, default 0.5
        The grey between the images.
    ax : Axes, optional
        By default the current axes. They are cleared first.

    Returns
    -------
    sequence of artists
        The one image that holds them all, or a line for each class.

    See Also
    --------
    data2im, classim

    Examples
    --------
    >>> show(mnist8()[:30], 10)[0].get_array().shape
    (28, 91)
    """
    is_set = isinstance(a, Dataset)
    are_curves = is_set and len(not_empty(a).featsize) == 1 and not has_pixel_objects(a)
    content = features(a) if are_curves else _montage(_stack(a), n, background)
    axes = drawing.axes_2d(ax)
    axes.clear()
    axes.set_title(style.escaped(getattr(a, "name", "")))
    if isinstance(content, Dataset):
        axes.set_aspect("auto")
        return Drawing(_curves(axes, content))
    axes.set_axis_off()
    return Drawing([axes.imshow(content, "gray", vmin=0, vmax=1)])
