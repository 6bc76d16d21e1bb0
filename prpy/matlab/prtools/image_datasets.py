"""PRTools' image routines with MATLAB's order of dimensions: height, width, bands, images."""

import math
from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.dataset import Dataset
from prpy.core.namespace import public_names
from prpy.core.routine import Step
from prpy.images.datafile import Datafile
from prpy.images.decorator import ImageRoutine
from prpy.images.stacks import as_stack, has_pixel_objects, tag_if_ambiguous
from prpy.matlab.builtins.numeric_arguments import as_ints, is_omitted
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import to_matlab
from prpy.matlab.prtools.habits.identifiers import as_loaded
from prpy.matlab.prtools.outputs import declared_outputs, habit
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import (
    Value,
    as_cell,
    as_numbers,
    as_value,
    class_of,
    is_cell,
    shape_of,
)

_IMAGE_ROUTINES = [name for name, one in public_names().items() if isinstance(one, ImageRoutine)]


@habit("im_features")
@habit(*(name for name in _IMAGE_ROUTINES if name != "im_features"), same_first=True)
def _on_images(step: Step, data: Any, nargout: int) -> list[Value]:
    """An array is one image with its bands, and measurements come in a row."""
    if not isinstance(data, np.ndarray):
        values = declared_outputs(step, data, nargout)
        return [values[0].loaded()] if step.routine.__name__ == "im_features" else values
    if step.routine.__name__ == "im_box" and nargout > 1 and not step.parameters and data.ndim == 2:
        rows, columns = np.nonzero(data)
        box = [f(one) + 1 for one in (rows, columns) for f in (np.min, np.max) if len(one)]
        return [*_on_images(step, data, 1), as_value(box)]
    if data.ndim < 4:
        return [to_matlab(np.asarray(step.__rmul__(tag_if_ambiguous(data, is_one=True))), row=True)]
    results = np.asarray(step.__rmul__(np.moveaxis(data, 3, 0)))
    results = results[:, None] if results.ndim == 2 else results
    return [to_matlab(np.moveaxis(results.reshape(*results.shape[:3], -1), 0, 3))]


@habit("data2im")
def _data2im(step: Step, data: Any, nargout: int) -> list[Value]:
    """A datafile gives a cell of its images, unless it has just one."""
    if not isinstance(data, Dataset):
        raise MatlabError(f"a dataset or a datafile is needed, not a {class_of(data)}.")
    rows = step.parameters.get("j")
    a = data if rows is None else data[rows]
    if isinstance(a, Datafile):
        images = a.source.first.images if len(a) == 1 else a.source.images()
        values = [to_matlab(image, row=True) for image in images]
        return values if len(values) == 1 else [as_cell(values)]
    if has_pixel_objects(a):
        stack = as_stack(a.data.T, (*a.objsize, 1)[:3])
        return [to_matlab(np.moveaxis(stack, 0, 2))]
    size = (1, *a.featsize, 1) if len(a.featsize) == 1 else (*a.featsize, 1)[:3]
    return [to_matlab(np.moveaxis(as_stack(a.data, size), 0, 3))]


def _flattened(images: Value, size: tuple[int, ...] | None) -> tuple[np.ndarray, tuple[int, ...]]:
    """A row for each image, and their size. They lie along the last dimension, or in cells."""
    if isinstance(images, Datafile):
        images = ml.data2im(images)
    if is_cell(images):
        parts = [_flattened(one, None) for one in images.ravel("F")]
        if len({part_size for _, part_size in parts}) != 1:
            raise MatlabError("the images must have one size. Resize them first, with im_resize.")
        return np.vstack([rows for rows, _ in parts]), parts[0][1]
    pixels = as_numbers(images)
    size = size or pixels.shape[: max(pixels.ndim - 1, 2)]
    if (*pixels.shape, 1)[: len(size)] != size or math.prod(pixels.shape[len(size) : -1]) != 1:
        raise MatlabError(f"an array of size {list(pixels.shape)} has no images of {list(size)}.")
    rows = pixels.reshape((math.prod(size), -1), order="F").T
    return (rows / 256 if pixels.dtype == np.uint8 else rows.astype(float)), size


def _wanted_size(a: Value, field: str) -> tuple[int, ...] | None:
    if isinstance(a, Dataset):
        return getattr(a, field) if any(a.shape) else None
    return None if is_omitted(a) else tuple(as_ints(a, "the size"))


@builtin()
def im2obj(images: Value, a: Value = None) -> Dataset:
    rows, size = _flattened(as_value(images), _wanted_size(a, "featsize"))
    b = Dataset(rows, featsize=size[:2] if size[2:] == (1,) else size)
    return ml.vertcat(a, b) if isinstance(a, Dataset) else b


@builtin()
def im2feat(images: Value, a: Value = None) -> Dataset:
    rows, size = _flattened(as_value(images), _wanted_size(a, "objsize"))
    b = Dataset(rows.T, objsize=size[:2] if size[2:] == (1,) else size)
    return ml.horzcat(a, b) if isinstance(a, Dataset) else b


@builtin()
def imsize(a: Value, number: Value = 1) -> Value:
    """The size of the images in a dataset, or of one in a datafile."""
    if isinstance(a, Datafile):
        a = ml.index(a, number)
    return ml.getfeatsize(a) if isinstance(a, Dataset) else to_matlab(shape_of(a))


@builtin()
def prdatafile(*args: Value) -> Dataset:
    a: Dataset = called("prdatafile", *args)
    is_numbered_here = np.array_equal(a.ident, np.arange(len(a)))
    return a if is_numbered_here else as_loaded(a)
