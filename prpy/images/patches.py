"""Patches of images, on a grid or at random or given positions."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from prpy.core.arrays import as_vector, frozen
from prpy.core.errors import PrpyError, on_behalf_of
from prpy.core.memory import check_memory
from prpy.core.parameters import accepts, number, refuse, whole_numbers
from prpy.core.random import Seed, random_source
from prpy.core.routine import Step
from prpy.core.traits import Traits
from prpy.images.decorator import ImageRoutine, OnImages
from prpy.images.stacks import as_rows, as_stack, matlab_round, size_text

Units = Literal["pixels", "relative", "prtools"]
_MAX_PATCHES = 2**24


@accepts(float, np.ndarray)
def _check_size(value: Any, name: str) -> np.ndarray:
    size = as_vector(value, name, np.float64)
    if len(size) > 2 or not np.all((size > 0) & (size < 2**24)):
        refuse(name, "one or two lengths above 0", value)
    return frozen(np.resize(size, 2))


@accepts(int, np.ndarray)
def _check_numbers(value: Any, name: str) -> np.ndarray:
    try:
        numbers = np.array(value, ndmin=1)
    except ValueError:  # rows of unequal length
        numbers = np.array([""])
    if numbers.dtype.kind not in "iuf" or numbers.ndim > 2 or not np.all(np.abs(numbers) < 2**40):
        refuse(name, "a number of patches, or a row and a column for each", value)
    return frozen(numbers)


def _grid_starts(length: int, size: float, count: int) -> np.ndarray:
    """Patches are centred in equal parts if they fit, and else overlap from edge to edge."""
    steps = np.arange(count)
    if count * size <= length or count == 1:
        starts = length / (2 * count) - size / 2 + 1 + steps * (length / count)
    else:
        starts = 1 + steps * ((length - size) / (count - 1))
    return np.clip(matlab_round(starts) - 1, 0, length - max(matlab_round(size), 1))


def _on_grid(image: tuple[int, ...], size: np.ndarray, pnum: Any) -> np.ndarray:
    """The top left pixels, down the columns of the grid."""
    counts = whole_numbers(1)(pnum, "pnum")
    if len(counts) > 2 or counts.max() ** 2.0 > _MAX_PATCHES:
        refuse("pnum", "one or two numbers of at most 4096; positions need type 'user'", pnum)
    if np.any(matlab_round(size) > image):
        raise PrpyError(
            f"a patch of {size_text(tuple(matlab_round(size)))} does not fit in an image of "
            f"{size_text(image)}. Make psize smaller, or give it as a fraction."
        )
    rows, columns = map(_grid_starts, image, size, np.resize(counts, 2))
    return np.column_stack([np.tile(rows, len(columns)), np.repeat(columns, len(rows))])


def _units_of(centres: np.ndarray) -> Units:
    return "relative" if centres.dtype.kind == "f" and centres.max() <= 1 else "pixels"


def _around(image: tuple[int, ...], size: np.ndarray, pnum: Any, units: Units | None) -> np.ndarray:
    """The top left pixels of the patches with these centres."""
    centres = np.atleast_2d(pnum)
    if centres.shape[1] != 2:
        refuse("pnum", "a row and a column for each patch, with type 'user'", pnum)
    units = units or _units_of(centres)
    if units != "pixels":
        centres = centres * (image - size if units == "prtools" else image) - 0.5
    if len(
        outside := centres[((centres < -0.5) | (centres > np.subtract(image, 0.5))).any(axis=1)]
    ):
        raise PrpyError(
            f"the centre {outside[0].tolist()} is outside an image of {size_text(image)}. "
            "Rows and columns count from 0, and fractions run from 0 to 1."
        )
    return np.floor(centres - size / 2 + 0.5).astype(np.int64)


def _mirrored(indices: np.ndarray, length: int) -> np.ndarray:
    indices = indices % (2 * length)
    return np.minimum(indices, 2 * length - 1 - indices)


def _with_positions(step: Step) -> Step:
    """With random positions drawn, so that all images share them."""
    given = dict(step.parameters)
    if given.get("type") != "rand":
        return step
    count = int(number(1, _MAX_PATCHES, whole=True)(given.get("pnum", 1), "pnum"))
    centres = random_source(given.pop("rng", None)).random((count, 2))
    given |= {"pnum": frozen(centres), "type": "user", "units": "relative"}
    return Step(step.routine, given, step.full_output).named(step.name)


@dataclass(frozen=True)
class _AtSharedPositions(OnImages):
    def __call__(self, step: Step, data: Any) -> Any:
        return super().__call__(_with_positions(step), data)


class _DrawnWhenMade(ImageRoutine):
    """A mapping keeps its random positions, so that all sets get the same features."""

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        result = super().__call__(*args, **keywords)
        with on_behalf_of(self.__name__):
            return _with_positions(result) if isinstance(result, Step) else result


def _index_parameters(pnum: Any = 1, type: str = "syst", **_: Any) -> tuple[str, ...]:
    return ("pnum",) if type == "user" and np.max(pnum) > 1 else ()


_TRAITS = Traits(
    kind="fixed",
    run=_AtSharedPositions("together", reads_only=True),
    name="Image patches",
    takes="images",
    allows_missing=True,
    per_object=lambda type="syst", **_: type != "rand",
    index_parameters=_index_parameters,
)


@partial(_DrawnWhenMade, traits=_TRAITS)
def im_patch(
    a: np.ndarray,
    psize: Annotated[Any, _check_size] = (3, 3),
    pnum: Annotated[Any, _check_numbers] = 1,
    type: Literal["syst", "rand", "user"] = "syst",
    *,
    units: Units | None = None,
    rng: Seed | None = None,
) -> np.ndarray:
    """Replace each image by patches of it, which become its bands: all bands of each in turn.

    Parameters
    ----------
    psize : one or two numbers, default 3
        The height and the width of a patch: in pixels, or if below 1 as a share of the image.
    pnum : int, default 1, or positions
        As ``type`` says.
    type : {'syst', 'rand', 'user'}
        'syst': a grid of ``pnum`` x ``pnum`` patches, or of two given numbers, column by column.
        They are centred in equal parts of the image, or else overlap.
        'rand': ``pnum`` centres, uniform over the image and the same for all images. A mapping
        draws them when it is made, and keeps them.
        'user': ``pnum`` has the row and the column of each centre.
        Where a patch of the last two crosses the edge, the image is mirrored.
    units : {'pixels', 'relative', 'prtools'}, optional
        Of the centres: indices from 0, or shares of the height and the width. By default they are
        'relative' if they are floats of at most 1. 'prtools' takes shares of the image's size less
        the patch's, as PRTools does against its help.
    rng : int or Generator, optional

    See Also
    --------
    bandsel, im_box, im_resize

    Examples
    --------
    >>> getfeatsize(mnist8()[:5] * im_patch(4, 2))
    (4, 4, 4)
    >>> im_patch(np.arange(25).reshape(5, 5), [1, 3], [[2, 0]], "user")
    array([[10., 10., 11.]])
    """
    image, size = a.shape[1:3], np.array(psize, np.float64)
    size = size * image if size.max() < 1 else size
    starts = _on_grid(image, size, pnum) if type == "syst" else _around(image, size, pnum, units)
    height, width = np.maximum(matlab_round(size), 1).tolist()
    count = len(a) * a.shape[3] * len(starts) * height * width
    check_memory(3 * count, "the patches", "Take fewer or smaller ones.")
    rows = _mirrored(starts[:, :1] + np.arange(height), image[0])
    columns = _mirrored(starts[:, 1:] + np.arange(width), image[1])
    # Gathered in the order of a dataset's rows: patch, band, column, row.
    within = columns[:, None, :, None] * image[0] + rows[:, None, None, :]
    indices = within + np.arange(a.shape[3])[:, None, None] * a[0, ..., 0].size
    return as_stack(as_rows(a).take(indices.ravel(), axis=1), (height, width, -1))
