"""The histogram of each object's values, with given bins or with bins from a training set."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import as_vector, frozen, is_frame
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.errors import PrpyError, counted, on_behalf_of
from prpy.core.inputs import any_dataset, features, not_empty
from prpy.core.mapping import Mapping
from prpy.core.memory import check_memory
from prpy.core.names import NO_NAMES
from prpy.core.outputs import named_outputs
from prpy.core.parameters import accepts, number, refuse
from prpy.core.routine import Step
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.core.stored import stored
from prpy.core.traits import Traits
from prpy.images.datafile import with_any_images
from prpy.images.decorator import ImageRoutine, OnImages
from prpy.images.stacks import BLOCK_PIXELS, as_pixels, as_rows, is_list_of_images, is_one_image

_MAX_BINS = 2**16
_EPS = np.finfo(np.float64).eps


@accepts(int, np.ndarray)
def _check_bins(value: Any, name: str) -> int | np.ndarray:
    if np.size(value) == 1:
        return int(number(1, _MAX_BINS, whole=True)(value, name))
    centres = as_vector(value, name, np.float64)
    if not (np.isfinite(centres).all() and np.all(np.diff(centres) > 0)):
        refuse(name, "a number of bins, or their centres in rising order", value)
    return frozen(centres)


Bins = Annotated[Any, _check_bins]


def edges_between(centres: np.ndarray) -> np.ndarray:
    """The edges of the bins, without the outer ones, which are infinite."""
    return (centres[:-1] + centres[1:]) / 2


def counts_per_row(bins: np.ndarray, count: int) -> np.ndarray:
    """How often each row holds each of 0..count - 1. The rows are overwritten."""
    bins += np.arange(0, len(bins) * count, count)[:, None]
    return np.bincount(bins.ravel(), minlength=len(bins) * count).reshape(-1, count)


def _histograms(rows: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """As in MATLAB's ``hist``, a value on an edge counts for the lower bin."""
    return counts_per_row(edges.searchsorted(rows), len(edges) + 1)


def _bands(a: Dataset) -> int:
    return a.featsize[2] if len(a.featsize) == 3 else 1


def _objects(data: Any, *, copy: bool = True) -> Dataset:
    """A matrix holds objects in its rows; more axes, or a list, are images."""
    if is_list_of_images(data):
        images: Any = [as_pixels(one).astype(np.float64) for one in data]
    elif isinstance(data, np.ndarray) and data.ndim > 2:
        images = as_pixels(data).astype(np.float64)
        images = images[None] if is_one_image(data) else images
    else:
        return not_empty(any_dataset(data, copy=copy))
    return with_any_images(Dataset(np.empty((len(images), 0))), images, NO_NAMES)


def _is_valid(w: "Histograms") -> bool:
    rising = np.isfinite(w.edges).all() and np.all(np.diff(w.edges) >= 0)
    return bool(rising and w.size_out >= 0 and w.size_out % (len(w.edges) + 1) == 0)


@stored("object_histograms", "edges size_out", shapes="edges[_]", holds=_is_valid)
class Histograms(Mapping):
    """Counts the values of each band between ``edges``. Objects may have any size.

    It is trained if it has a ``size_out``, which settles the number of bands, and else fixed.
    """

    name = "histogramming"
    takes_any_size = per_object = True

    def __init__(self, edges: np.ndarray, size_out: int = 0) -> None:
        self.edges, self.size_out = frozen(edges), size_out
        self.kind = "trained" if size_out else "fixed"

    def _map(self, data: Any) -> Any:
        with on_behalf_of("histm"):
            a = _objects(data, copy=False)
            b = a.queued(self) if is_lazy(a) else self._counted(features(a))  # type: ignore[attr-defined]
        return b if self.size_out or isinstance(data, Dataset) or is_frame(data) else +b

    def _counted(self, a: Dataset) -> Dataset:
        count, bands = len(self.edges) + 1, _bands(a)
        if self.size_out not in (0, count * bands):
            raise PrpyError(
                f"the mapping was trained on {counted(self.size_out // count, 'band')}, but the "
                f"objects have {bands}. Select or mix them, with bandsel or im_gray."
            )
        check_memory(len(a) * bands * count, "the histograms", "Take fewer bins.")
        rows = a.data.reshape(len(a) * bands, -1)
        counts = np.empty((len(rows), count))

        def fill(part: slice) -> None:
            counts[part] = _histograms(rows[part], self.edges)

        run_all(fill, batch_slices(len(rows), BLOCK_PIXELS // max(rows.shape[1], count)))
        return a.with_values(counts.reshape(len(a), -1))

    def __pos__(self) -> dict[str, Any]:
        return {"edges": self.edges}


def _range_of(a: Dataset) -> tuple[float, float]:
    """The least and the greatest value. A datafile is read in batches."""
    if is_lazy(a):
        a = a.queued(_extremes)  # type: ignore[attr-defined]
    x = features(a).data
    return float(x.min()), float(x.max())


def _extremes(a: Dataset) -> Dataset:
    return a.with_values(np.column_stack([a.data.min(axis=1), a.data.max(axis=1)]))


def _run_histm(step: Step, data: Any) -> Any:
    w = step.compute(_objects(data))
    result = w(data) if w.kind == "fixed" else w.named(step.name)
    return named_outputs({"w": result}) if step.full_output else result


class _FixedByCentres(ImageRoutine):
    """Centres leave nothing to train, so with them the routine gives a fixed mapping."""

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        result = super().__call__(*args, **keywords)
        is_fixed = isinstance(result, Step) and np.ndim(result.parameters.get("bins", 0)) == 1
        return result.compute(None).named(result.name) if is_fixed else result


_HISTM = Traits(kind="untrained", run=_run_histm, role="transformer", name=Histograms.name)


@partial(_FixedByCentres, traits=_HISTM)
def histm(a: Dataset, bins: Bins = 10) -> Mapping:
    """Histogram features: for each object, how many of its values fall in each bin.

    Training divides the range of all values in ``a`` into bins of equal width, and adds one on
    either side for later values outside it. The trained mapping takes objects of any size, and
    gives the counts band after band. A value on an edge counts for the lower bin.

    The rows of a matrix are objects; an array with more axes holds images.

    Parameters
    ----------
    bins : int, default 10, or a vector
        The number of bins within the range, or the centres of all bins. With centres the mapping
        is fixed, so that ``histm(a, centres)`` gives the counts.

    See Also
    --------
    im_hist, im_stat

    Examples
    --------
    >>> w = histm(np.array([[0, 1, 2], [4, 5, 6]]), 3)
    >>> +(np.array([[-1, 1, 1, 6]]) * w)
    array([[1., 2., 0., 1., 0.]])
    >>> histm(np.array([[0, 1, 2], [4, 5, 6]]), [0, 5])
    array([[3., 0.],
           [0., 3.]])
    """
    if np.ndim(bins):
        return Histograms(edges_between(bins))
    low, high = _range_of(a)
    if low == high:  # bins of width 1, as MATLAB makes them
        low, high = low - bins // 2 - 0.5, low + (bins + 1) // 2 - 0.5
    centres = (np.arange(bins) + 0.5) / bins * (high - low) + low
    # PRTools lowers the first centre, and so counts a value on the first edge for the second bin.
    centres[0] -= 10 * _EPS * min(high - low, 1)
    edges = np.concatenate([[np.nextafter(low, -np.inf)], edges_between(centres), [high]])
    return Histograms(np.maximum.accumulate(edges), (bins + 2) * _bands(a))


def _on_unit_scale(images: Any) -> Any:
    """As in ``imhist``, unsigned numbers of 8 or 16 bits have the range of their type."""
    if is_list_of_images(images):
        return list(map(_on_unit_scale, images))
    if isinstance(images, np.ndarray) and images.dtype.kind == "u" and images.itemsize <= 2:
        return images / np.iinfo(images.dtype).max
    return images


@dataclass(frozen=True)
class _OnAnyObjects(OnImages):
    """Objects that are no images count as images of one column."""

    def __call__(self, step: Step, data: Any) -> Any:
        if not isinstance(data, Dataset):
            data = data if np.ndim(step.parameters.get("bins", 0)) else _on_unit_scale(data)
        elif not is_lazy(data) and len(data.featsize) == 1:
            data = data.replace(featsize=(data.shape[1], 1))
        return super().__call__(step, data)


_IM_HIST = Traits(
    kind="fixed",
    run=_OnAnyObjects("apart", reads_only=True),
    name="histogram",
    takes="images",
    per_object=True,
)


@partial(ImageRoutine, traits=_IM_HIST)
def im_hist(a: np.ndarray, bins: Bins = 256) -> np.ndarray:
    """The histogram of each image, band after band: how many pixels are nearest to each centre.

    Values beyond the outer centres count for the outer bins. A dataset need not hold images.

    Parameters
    ----------
    bins : int, default 256, or a vector
        The centres of the bins, or their number. So many centres run from 0 to 1, as in MATLAB's
        ``imhist``, or over the whole range for an array of ``uint8`` or ``uint16``. For another
        range give the centres, or let ``histm`` find them.

    See Also
    --------
    histm, im_hist_equalize, im_stat

    Examples
    --------
    >>> im_hist(np.array([[0, 0.1], [0.4, 1]]), 3)
    array([2., 1., 1.])
    >>> im_hist(np.array([[0, 10], [40, 100]]), [0, 50, 100])
    array([2., 1., 1.])
    """
    pixels = as_rows(a)
    check_memory(
        2 * len(a) * (len(bins) if np.ndim(bins) else bins), "the histograms", "Take fewer bins."
    )
    if np.ndim(bins):
        return _histograms(pixels, edges_between(bins))
    nearest = np.clip(pixels, 0, 1)
    nearest *= bins - 1
    nearest += 0.5
    return counts_per_row(nearest.astype(np.intp), bins)
