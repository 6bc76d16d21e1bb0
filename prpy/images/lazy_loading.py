"""Lazy evaluation for a datafile: its files are read, and its queued steps run, batch by batch."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, on_behalf_of
from prpy.core.memory import check_memory
from prpy.core.names import NO_NAMES
from prpy.core.routine import Step
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.core.values import Values, as_doubles, double_type
from prpy.images.files import Reader, read
from prpy.images.multi_object_files import MultiObjectReader, object_at
from prpy.images.stacks import as_rows, as_stack, size_text

_BATCH_PIXELS = 2**20  # what a thread reads before it works on them
_BATCH_FILES = 512
_LARGE_IMAGE = 2**18  # pixels, from which an image is copied in strips
_STRIP_ROWS = 64


class Batch(NamedTuple):
    """Some objects after the last step."""

    rows: list[int]
    images: list[np.ndarray]
    featlab: np.ndarray


@dataclass(frozen=True)
class Branches:
    """A step that runs several queues on each object, and makes one object of their results."""

    queues: tuple[tuple[Any, ...], ...]
    combine: Callable[..., np.ndarray]


@dataclass(frozen=True, eq=False)
class ImageSource:
    """Paths and their reader or, without a reader, images of several sizes.

    With ``positions``, the reader gives all objects of a file, and these say which one is meant.
    ``features`` has the names and domains of the features before the first step.
    """

    items: np.ndarray
    reader: Reader | None
    steps: tuple[Any, ...] = ()
    positions: np.ndarray | None = None
    features: Dataset | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return ImageSource, (self.items, self.reader, self.steps, self.positions, self.features)

    def take(self, rows: np.ndarray | slice) -> "ImageSource":
        positions = None if self.positions is None else self.positions[rows]
        return replace(self, items=self.items[rows], positions=positions)

    def then(self, step: Any) -> "ImageSource":
        return replace(self, steps=(*self.steps, step))

    def joined(self, sources: Sequence["ImageSource"]) -> "ImageSource | None":
        """The objects of all these, if they are read and processed as this one's are."""
        if any((one.reader, one.steps) != (self.reader, self.steps) for one in sources):
            return None
        if len({tuple(one._featlab.tolist()) for one in sources}) > 1:
            return None
        items = np.concatenate([one.items for one in sources])
        positions = [one.positions for one in sources if one.positions is not None]
        return replace(
            self, items=items, positions=np.concatenate(positions) if positions else None
        )

    @property
    def _featlab(self) -> np.ndarray:
        return NO_NAMES if self.features is None else self.features.featlab

    @property
    def featdom(self) -> tuple[np.ndarray | None, ...]:
        """The domains of the features, which no step keeps."""
        domains = () if self.features is None or self.steps else self.features.featdom
        return domains if domains and len(domains) == self.first.images[0].size else ()

    @cached_property
    def first(self) -> Batch:
        """The first object, which tells the size of a dataset's objects."""
        if not len(self.items):
            return Batch([], [np.empty(0)], NO_NAMES)
        return next(self._batches([0]))

    @cached_property
    def values(self) -> Values:
        """The matrix, kept for a routine that asks a datafile for it more than once."""
        return Values(self.matrix())

    def matrix(self, rows: np.ndarray | None = None) -> np.ndarray:
        """A row for each of these objects, or all. Besides that, each thread holds one batch."""
        rows = np.arange(len(self.items)) if rows is None else rows
        size = self.first.images[0].shape
        what = f"{counted(len(rows), 'object')} of size {size_text(size)}"
        remedy = "Make them smaller first, as in a * im_resize([16, 16]), or take some with gendat."
        check_memory(len(rows) * self.first.images[0].size, what, remedy)
        matrix = np.empty((len(rows), self.first.images[0].size), double_type(self.first.images[0]))
        places = np.empty(len(self.items), np.intp)
        places[rows] = np.arange(len(rows))

        def store(batch: Batch) -> None:
            for row, image in zip(batch.rows, batch.images, strict=True):
                if image.shape != size:
                    raise self._size_error(row, image.shape)
            if matrix.shape[1] < _LARGE_IMAGE:
                matrix[places[batch.rows]] = as_rows(np.array(batch.images))
                return
            for place, image in zip(places[batch.rows], batch.images, strict=True):
                for top in range(0, len(image), _STRIP_ROWS):  # transposed within the cache
                    strip = slice(top, top + _STRIP_ROWS)
                    as_stack(matrix, size)[place, strip] = image[strip]

        def fill(part: list[int]) -> None:
            if (stack := self._unprocessed(part, size)) is not None:
                matrix[places[part]] = stack
                return
            for batch in self._batches(part):
                store(batch)

        run_all(fill, self._parts(rows.tolist()))
        return matrix

    def _unprocessed(self, rows: list[int], size: tuple[int, ...]) -> np.ndarray | None:
        """These objects of one file at once, if it holds a matrix and there is no queue."""
        has_stacks = isinstance(self.reader, MultiObjectReader) and self.reader.gives_stacks
        if self.steps or not has_stacks or self.reader is None or self.positions is None:
            return None
        objects, positions = self.reader(self.items[rows[0]]), self.positions[rows]
        fits = objects.shape[1:] in (size, (*size, 1)) and positions.max() < len(objects)
        return as_rows(objects)[positions] if fits else None

    def images(self) -> list[np.ndarray]:
        """All objects, whatever their sizes."""
        rows, found = list(range(len(self.items))), dict[int, np.ndarray]()
        for batches in run_all(lambda part: list(self._batches(part)), self._parts(rows)):
            for batch in batches:
                found.update(zip(batch.rows, batch.images, strict=True))
        return [found[row] for row in rows]

    def blocks(self, size: int) -> list[np.ndarray]:
        """All rows, at most so many at a time, and such that no file has to be read twice."""
        rows = np.arange(len(self.items))
        if self.positions is None:
            return [rows[part] for part in batch_slices(len(rows), size)]
        blocks: list[list[int]] = []
        room = 0
        for group in self._by_file(rows.tolist()):
            if len(group) <= room:
                blocks[-1] += group
                room -= len(group)
            else:  # the parts of a large file follow each other, so they find it in the cache
                blocks += [group[part] for part in batch_slices(len(group), size)]
                room = size - len(group)
        return list(map(np.array, blocks))

    def _size_error(self, row: int, other: tuple[int, ...]) -> PrpyError:
        size = self.first.images[0].shape
        remedy = "im_resize([16, 16])" if size[:2] != other[:2] else "im_gray"
        return PrpyError(
            f"{self._name(0)} gives size {size_text(size)}, but {self._name(row)} gives "
            f"{size_text(other)}. A dataset has one size for all: write a * {remedy} first."
        )

    def _name(self, row: int) -> str:
        if self.positions is not None:
            return f"object {self.positions[row]} of {self.items[row]}"
        return self.items[row] if self.reader else f"image {row}"

    def _by_file(self, rows: list[int]) -> list[list[int]]:
        groups = defaultdict(list)
        for row in rows:
            groups[self.items[row]].append(row)
        return list(groups.values())

    def _read(self, rows: list[int]) -> Iterator[np.ndarray]:
        """These objects, which are in one file if files hold several."""
        if self.reader is None:
            return (self.items[row] for row in rows)
        if self.positions is None:
            return (self._read_file(row, self.reader) for row in rows)
        path = self.items[rows[0]]
        objects = self.reader(path)
        return (object_at(objects, position, path) for position in self.positions[rows].tolist())

    def _read_file(self, row: int, reader: Reader) -> np.ndarray:
        """Without a queue, the first image is at hand once it has told the size."""
        is_at_hand = row == 0 and not self.steps and "first" in vars(self)
        return self.first.images[0] if is_at_hand else read(self.items[row], reader)

    def _parts(self, rows: list[int]) -> list[list[int]]:
        """What a thread takes at a time."""
        if self.positions is not None or not rows:
            return self._by_file(rows)
        largest = max(next(self._read(rows[:1])).size, self.first.images[0].size)
        size = min(_BATCH_PIXELS // largest, _BATCH_FILES)
        return [rows[part] for part in batch_slices(len(rows), size)]

    def _batches(self, rows: list[int]) -> Iterator[Batch]:
        images, pixels = [], 0
        for done, image in enumerate(self._read(rows), 1):
            images.append(image)
            pixels += image.size
            if pixels >= _BATCH_PIXELS or done == len(rows):
                yield self._process(rows[done - len(images) : done], images)
                images, pixels = [], 0

    def _process(self, rows: list[int], images: list[np.ndarray]) -> Batch:
        featlab = self._featlab if len(self._featlab) == images[0].size else NO_NAMES
        try:
            return Batch(rows, *_run_steps(self.steps, images, featlab))
        except Exception as error:
            if len(images) > 1:
                for row, image in zip(rows, images, strict=True):  # to find the one at fault
                    self._process([row], [image])
            elif isinstance(error, PrpyError):
                error.args = (f"in {self._name(rows[0])}, {error.args[0]}",)
            else:
                error.add_note(f"This happened in {self._name(rows[0])}.")
            raise


def _run_steps(
    steps: Sequence[Any], images: list[np.ndarray], featlab: np.ndarray = NO_NAMES
) -> tuple[list[np.ndarray], np.ndarray]:
    """Each step works on all images of one size at once."""
    images = list(images)
    for step in steps:
        if isinstance(step, Branches):
            branches = [_run_steps(queue, images)[0] for queue in step.queues]
            images, featlab = list(map(step.combine, *branches)), NO_NAMES
            continue
        groups, names_in = defaultdict(list), featlab
        for index, image in enumerate(images):
            groups[image.shape].append(index)
        for indices in groups.values():
            results, featlab = _run_step(step, np.array([images[j] for j in indices]), names_in)
            for index, result in zip(indices, results, strict=True):
                images[index] = result
    return images, featlab


def _run_step(step: Any, stack: np.ndarray, featlab: np.ndarray) -> tuple[Any, np.ndarray]:
    run = step.routine.traits.run if isinstance(step, Step) else None
    if stack.ndim > 2 and run is not None and hasattr(run, "on_stack"):
        with on_behalf_of(step.routine.__name__):
            return run.on_stack(step, stack)
    b = step(Dataset.of(Values(as_rows(stack))).replace(featsize=stack.shape[1:], featlab=featlab))
    return as_stack(as_doubles(b.data), b.featsize), b.featlab
