"""The Datafile: a dataset whose images stay in their files, and may differ in size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import as_indices
from prpy.core.dataset import Dataset
from prpy.core.errors import counted, on_behalf_of
from prpy.core.joining import vertcat
from prpy.core.mapping import Mapping
from prpy.core.runtime.progress import with_progress
from prpy.core.values import LazyConfidences, Values, concatenated
from prpy.images.lazy_loading import ImageSource
from prpy.images.stacks import with_images

_FEATURE_FIELDS = {"values", "featlab", "featsize", "featsets"}
_BLOCK_SIZE = 2**23  # numbers that a trained mapping gets at a time


@dataclass(frozen=True)
class _Operation:
    """An operator of Dataset, with its other operand."""

    method: str
    operands: tuple[Any, ...]

    def __call__(self, a: Dataset) -> Dataset:
        return getattr(a, self.method)(*self.operands)


def _queuing(method: str) -> Callable[..., Any]:
    def operate(self: "Datafile", *operands: Any) -> Any:
        if all(isinstance(operand, int | float | np.number) for operand in operands):
            return self.queued(_Operation(method, operands))
        return getattr(Dataset, method)(self, *operands)

    return operate


class Datafile(Dataset):
    """Labelled images that are read only when their numbers are needed; see ``prdatafile``.

    Its size and the names of its features are those of its first object.
    """

    is_lazy = True
    source: ImageSource

    @staticmethod
    def holding(objects: Dataset, source: ImageSource) -> "Datafile":
        """These objects, with the source in place of their features."""
        a = object.__new__(Datafile)
        vars(a).update(vars(objects.with_values(np.empty((len(objects), 0)))), source=source)
        vars(a).pop("classified", None)
        return a

    @property
    def _objects(self) -> Dataset:
        """The labels and identifiers, in a dataset without features."""
        a = object.__new__(Dataset)
        vars(a).update({key: value for key, value in vars(self).items() if key != "source"})
        return a

    def _with(self, values: Values, rows: np.ndarray | slice = slice(None)) -> Dataset:
        a = self._objects[rows].with_values(values, self.featlab)
        return a.replace(featsize=self.featsize, featdom=self.featdom)

    def loaded(self) -> Dataset:
        return self._with(vars(self.source).get("values") or Values(self.source.matrix()))

    def queued(self, step: Callable[[Dataset], Any]) -> Dataset:
        """After one more step, which waits if the images are in files."""
        source = self.source.then(step)
        b: Datafile = self.replace(source=source)
        return b if source.reader or not len(self) else b.in_memory()

    def in_memory(self) -> Dataset:
        """As ``loaded``, but images of several sizes stay a datafile."""
        return with_any_images(self._objects, self.source.images(), self.featlab)

    def mapped(self, w: Mapping) -> Dataset:
        """The outputs of a trained mapping, which gets a part of the objects at a time."""
        parts = []
        blocks = self.source.blocks(_BLOCK_SIZE // max(self.shape[1], 1))
        if len(blocks) < 2:
            return w(self.loaded())
        for rows in with_progress(blocks, len(blocks)):
            d = w(self._with(Values(self.source.matrix(rows)), rows))
            parts.append(_materialize(d.values))
        values, order = concatenated(parts, 0), np.concatenate(blocks).argsort()
        values = values.take(order, slice(None))
        if isinstance(parts[0], LazyConfidences):  # which break ties in their own way
            winners = np.concatenate([one.winners() for one in parts])
            values = _confidences(values.array, winners[order])
        b = self._objects.with_values(values, d.featlab)
        return b.replace(featsize=d.featsize, classified=d.classified)

    def joined(self, parts: Sequence[Any]) -> Dataset:
        """These datafiles below each other; they stay unread if they share their queue."""
        sources = [part.source for part in parts]
        objects = vertcat([part._objects for part in parts])
        if source := self.source.joined(sources):
            return Datafile.holding(objects, source)
        if len({part.featsize for part in parts}) == 1 and len(self.featsize) == 1:
            return vertcat([part.loaded() for part in parts])
        images = [image for source in sources for image in source.images()]
        return with_any_images(objects, images, self.featlab)

    def replace(self, **fields: Any) -> Any:
        if fields.keys() >= _FEATURE_FIELDS:
            return self._objects.replace(**fields)
        if fields.keys() & {*_FEATURE_FIELDS, "featdom"}:
            return self._with(fields.get("values") or self.values).replace(**fields)
        return super().replace(**fields)

    @property
    def values(self) -> Values:  # type: ignore[override]
        return self.source.values

    @property
    def featlab(self) -> np.ndarray:  # type: ignore[override]
        return self.source.first.featlab

    @property
    def featsize(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.source.first.images[0].shape

    @property
    def featdom(self) -> tuple[np.ndarray | None, ...]:  # type: ignore[override]
        return self.source.featdom

    @property
    def featsets(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.shape[1:]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.source.first.images[0].size

    def __len__(self) -> int:
        return len(self.source.items)

    def __getitem__(self, key: Any) -> Any:
        rows, *columns = key if isinstance(key, tuple) and key else (key,)
        if not all(
            one is ... or (isinstance(one, slice) and one == slice(None)) for one in columns
        ):
            return self[rows].loaded()[:, *columns]
        with on_behalf_of("Datafile"):
            rows = as_indices(rows, len(self), "object")
        return Datafile.holding(self._objects[rows, *columns], self.source.take(rows))

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._objects.__setstate__({})

    def _extent(self) -> str:
        waiting = len(self.source.steps)
        queue = f" and {counted(waiting, 'queued step')}" if waiting else ""
        noun = "image" if self.source.positions is None else "object"
        return f"datafile of {counted(len(self), noun)}{queue}"

    __add__, __radd__ = map(_queuing, ("__add__", "__radd__"))
    __sub__, __rsub__ = map(_queuing, ("__sub__", "__rsub__"))
    __truediv__, __pow__, _times = map(_queuing, ("__truediv__", "__pow__", "_times"))
    __lt__, __le__, __gt__, __ge__ = map(_queuing, ("__lt__", "__le__", "__gt__", "__ge__"))
    __eq__, __ne__ = map(_queuing, ("__eq__", "__ne__"))
    __neg__, __abs__, __invert__ = map(_queuing, ("__neg__", "__abs__", "__invert__"))


def _confidences(array: np.ndarray, winners: np.ndarray) -> Values:
    return LazyConfidences((len(array), array.shape[1]), lambda: array, lambda: winners)


def _materialize(values: Values) -> Values:
    """Outputs that no longer hold on to the images they came from."""
    if isinstance(values, LazyConfidences):
        return _confidences(values.array, values.winners())
    return concatenated([values], 0)


def with_any_images(a: Dataset, images: Any, featlab: np.ndarray) -> Dataset:
    """The objects with these images: a dataset, or a datafile in memory if their sizes differ."""
    if isinstance(images, np.ndarray) or len({image.shape for image in images}) == 1:
        return with_images(a, np.asarray(images), featlab)
    return Datafile.holding(a, ImageSource(np.fromiter(images, object, len(images)), None))


def isdatafile(a: object) -> bool:
    """Whether this is a datafile, whose images may differ in size.

    See Also
    --------
    isdataset, isobjim

    Examples
    --------
    >>> isdatafile(mnist8())
    False
    """
    return isinstance(a, Datafile)


def isobjim(a: object) -> bool:
    """Whether this is a datafile, or a dataset whose objects are images.

    See Also
    --------
    isdatafile, getfeatsize

    Examples
    --------
    >>> isobjim(mnist8()), isobjim(gendatb())
    (True, False)
    """
    return isinstance(a, Datafile) or (isinstance(a, Dataset) and len(a.featsize) > 1)
