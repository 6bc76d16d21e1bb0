"""The decorator that lets one function on images serve datasets, datafiles and arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset, is_lazy
from prpy.core.errors import PrpyError
from prpy.core.inputs import not_empty
from prpy.core.names import NO_NAMES, as_names
from prpy.core.outputs import named_outputs
from prpy.core.routine import Routine, Step
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.core.traits import Traits
from prpy.core.values import as_doubles, double_type, refuse_complex
from prpy.images.datafile import with_any_images
from prpy.images.stacks import (
    BLOCK_PIXELS,
    as_pixels,
    as_rows,
    as_stack,
    has_pixel_objects,
    images_in,
    is_list_of_images,
    is_one_image,
    stack_images,
    tag_if_ambiguous,
)

Bands = Literal["apart", "together", "needed"]
Images = np.ndarray | list[np.ndarray]  # a stack, or images of several sizes


class ImageResult(NamedTuple):
    """What a routine gives for each image, with the names of the columns if it measures."""

    values: Any
    featlab: Any = NO_NAMES


@dataclass(frozen=True)
class OnImages:
    """Runs a routine's function on whatever holds the images."""

    bands: Bands
    reads_only: bool = False
    takes_complex: bool = False

    def __call__(self, step: Step, data: Any) -> Any:
        if not isinstance(data, Dataset):
            result = self._on_array(step, data)
        elif is_lazy(data):
            result = data.queued(step)  # type: ignore[attr-defined]
        elif has_pixel_objects(not_empty(data)):
            result = self._on_pixels(step, data)
        else:
            result = with_any_images(data, *self.on_stack(step, images_in(data)))
        return named_outputs({"result": result}) if step.full_output else result

    def _pixels(self, data: Any) -> np.ndarray:
        return as_pixels(data, allows_complex=self.takes_complex)

    def _on_array(self, step: Step, data: Any) -> Any:
        if is_list_of_images(data):
            return [self.on_stack(step, self._pixels(one)[None]).values[0] for one in data]
        pixels = self._pixels(data)
        single = is_one_image(data, needs_bands=self.bands == "needed")
        results = self.on_stack(step, pixels[None] if single else pixels).values
        if single:
            return tag_if_ambiguous(results[0], is_one=True)
        same_size = isinstance(results, list) and len({one.shape for one in results}) == 1
        return tag_if_ambiguous(np.array(results) if same_size else results, is_one=False)

    def _on_pixels(self, step: Step, a: Dataset) -> Dataset:
        """Each feature is an image, or, for a routine that needs bands, a band."""
        as_bands = self.bands == "needed"
        stack = as_stack(a.data.T.reshape(1, -1), (*a.objsize, -1)) if as_bands else images_in(a)
        results = self.on_stack(step, stack).values
        if any(image.shape[:2] != a.objsize[:2] for image in results):
            raise PrpyError(
                "the objects are pixels, so the images must keep their size. "
                "Work on the images themselves: data2im(a)."
            )
        columns = as_rows(np.asarray(results)).reshape(-1, len(a))
        return a.with_results(np.ascontiguousarray(columns.T), new_features=as_bands)

    def on_stack(self, step: Step, stack: np.ndarray) -> ImageResult:
        """The results for images of one size, computed in blocks."""
        blocks = batch_slices(len(stack), BLOCK_PIXELS // stack[0].size)
        first, featlab = self._on_block(step, stack[blocks[0]])
        if isinstance(first, np.ndarray) and len(blocks) == 1:
            return ImageResult(as_doubles(first), featlab)
        size = first[0].shape
        # Laid out as a dataset's rows, so that nothing is copied afterwards.
        out = as_stack(np.empty((len(stack), first[0].size), double_type(first[0])), size)

        def store_block(rows: slice) -> list[np.ndarray] | None:
            """Store a block's results, or return them if they do not fit the stack."""
            part = self._on_block(step, stack[rows]).values if rows.start else first
            if not isinstance(part, np.ndarray) or part.shape[1:] != size:
                return list(map(as_doubles, part))
            if double_type(part) != out.dtype:
                return list(as_doubles(part))
            out[rows] = part
            return None

        misfits = run_all(store_block, blocks)
        if not any(misfits):
            return ImageResult(out, featlab)
        parts = (part or out[rows] for part, rows in zip(misfits, blocks, strict=True))
        return ImageResult([one for part in parts for one in part])

    def _on_block(self, step: Step, block: np.ndarray) -> ImageResult:
        if not self.takes_complex:
            refuse_complex(block)
        images = block.astype(double_type(block), copy=not self.reads_only)
        if not (step.routine.traits.allows_missing or np.isfinite(images).all()):
            raise PrpyError(
                "the images have missing (NaN) or infinite pixels. Fill them in, for example "
                "with np.nan_to_num."
            )
        if self.bands != "apart":
            values = step.compute(images if images.ndim == 4 else images[..., None])
            return ImageResult(_squeeze_band(values))
        if images.ndim == 3:
            return _as_result(step.compute(images))
        return _join_bands([_as_result(step.compute(band)) for band in np.moveaxis(images, 3, 0)])


def _as_result(result: Any) -> ImageResult:
    if isinstance(result, ImageResult):
        return ImageResult(result.values, as_names(result.featlab))
    return ImageResult(result)


def _squeeze_band(images: Images) -> Images:
    if isinstance(images, list):
        return [image[..., 0] if image.shape[2:] == (1,) else image for image in images]
    return images[..., 0] if images.shape[3:] == (1,) else images


def _join_bands(bands: list[ImageResult]) -> ImageResult:
    """The results for the separate bands, band after band."""
    if len(bands) == 1:
        return bands[0]
    remedy = "Those are the results for the bands of one image: take one band, with bandsel."
    values = [band.values for band in bands]
    if np.ndim(values[0][0]) == 1 and isinstance(values[0], np.ndarray):
        names = [f"{name} {j}" for j, band in enumerate(bands) for name in band.featlab.tolist()]
        return ImageResult(np.hstack(values), as_names(names) if names else NO_NAMES)
    if all(isinstance(band, np.ndarray) for band in values):
        return ImageResult(np.concatenate([b if b.ndim == 4 else b[..., None] for b in values], 3))
    join = np.hstack if np.ndim(values[0][0]) == 1 else np.dstack
    return ImageResult([join(list(stack_images(one, remedy))) for one in zip(*values, strict=True)])


class ImageRoutine(Routine):
    """A routine for which a list of colour images is data too."""

    def _is_data(self, first: Any) -> bool:
        return is_list_of_images(first) or super()._is_data(first)


def on_images(
    function: Callable[..., Any] | None = None,
    /,
    *,
    bands: Bands = "apart",
    reads_only: bool = False,
    takes_complex: bool = False,
    **traits: Any,
) -> Any:
    """Make a fixed mapping from ``function(images, ...)``, which treats each image on its own.

    The function gets a stack of finite floats, ``(n, height, width)``, which it may change.
    It returns a stack; a list of images, if their sizes differ; an ``(n, k)`` matrix of
    measurements; or ``ImageResult(matrix, names)``.

    Parameters
    ----------
    bands : {'apart', 'together', 'needed'}
        'apart' calls the function for each band. Otherwise it gets, and returns,
        ``(n, height, width, bands)``; with 'needed', an array of three axes is always one image.
    reads_only : bool
        Whether the function neither changes its images nor returns a view of them. That spares
        a copy.
    takes_complex : bool
        Whether the function can work on the complex results of ``im_fft``.
    name : str or callable, optional
        As for ``fixed``.
    """
    traits |= {
        "run": OnImages(bands, reads_only, takes_complex),
        "takes": "images",
        "per_object": True,
    }
    made = partial(ImageRoutine, traits=Traits(kind="fixed", **traits))
    return made if function is None else made(function)
