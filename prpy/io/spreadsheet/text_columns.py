"""Columns of text that cost no Python object for each cell, and index like arrays of strings."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np

from prpy.core.runtime.threads import run_all

_MAX_WIDTH = 100  # characters; NumPy pads all strings to the longest
_MAX_DIGITS = 15  # a float holds these


class TextColumn:
    """What the two kinds share with a NumPy array of objects."""

    dtype: np.dtype = np.dtype(object)

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        raise NotImplementedError

    def __iter__(self) -> Iterator[str]:
        return iter(self.tolist())

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == other

    def __ne__(self, other: object) -> Any:
        return np.asarray(self) != other

    __hash__ = None  # type: ignore[assignment]

    def tolist(self) -> list[str]:
        return np.asarray(self).tolist()


class Factor(TextColumn):
    """Cells that recur, as ``codes`` into an array of ``levels``. Each level occurs."""

    def __init__(self, codes: np.ndarray, levels: np.ndarray) -> None:
        self.codes, self.levels, self.dtype = codes, levels, levels.dtype

    @classmethod
    def of(cls, cells: "np.ndarray | TextColumn") -> "Factor":
        """With the levels in the order in which they occur."""
        import pandas as pd

        if isinstance(cells, Factor):
            return cells
        if isinstance(cells, Strings):
            return cls.joined(cells.array.dictionary_encode().chunks)
        return cls(*pd.factorize(np.asarray(cells), use_na_sentinel=False))

    @classmethod
    def joined(cls, parts: Sequence[Any]) -> "Factor":
        """From Arrow's dictionary arrays."""
        import pyarrow as pa

        whole = pa.chunked_array(parts).combine_chunks()
        return cls(whole.indices.to_numpy(), whole.dictionary.to_numpy(zero_copy_only=False))

    def __len__(self) -> int:
        return len(self.codes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.levels[self.codes], dtype)

    def __getitem__(self, index: Any) -> Any:
        codes = self.codes[index]
        if not codes.ndim or 2 * len(codes) < len(self):
            return self.levels[codes]
        occurs = np.bincount(codes, minlength=len(self.levels)) > 0
        if not occurs.all():
            codes = (occurs.cumsum(dtype=np.int32) - 1)[codes]
        return Factor(codes, self.levels[occurs])


class Strings(TextColumn):
    """Cells that mostly differ, such as identifiers, in Arrow's chunked ``array``."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.array.to_numpy(), dtype)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int | np.integer):
            return self.array[int(index)].as_py()
        if isinstance(index, slice):
            part = self.array[index]
        elif (index := np.asarray(index)).dtype == bool:
            part = self.array.filter(index)
        elif len(index) < 100:  # Arrow would first join the chunks
            return np.array([self[i] for i in index.tolist()], object)
        else:
            part = self.array.take(index % len(self))
        return part.to_numpy() if 2 * len(part) < len(self) else Strings(part)

    def sample(self, size: int) -> list[str]:
        """Cells from all over the column, and the same ones each time."""
        return [self[row] for row in np.random.default_rng(0).integers(len(self), size=size)]

    def _filled(self, out: np.ndarray, fill: Callable[[Any, np.ndarray], bool]) -> bool:
        """Whether ``fill`` succeeds for each chunk and its part of ``out``."""
        chunks = [chunk for chunk in self.array.chunks if len(chunk)]
        parts = np.split(out, np.cumsum(list(map(len, chunks)))[:-1])
        return all(run_all(lambda k: fill(chunks[k], parts[k]), range(len(chunks))))

    def whole_numbers(self) -> np.ndarray | None:
        """As integers, if all cells are digits without a leading zero."""

        def fill(chunk: Any, out: np.ndarray) -> bool:
            offsets, characters = _buffers(chunk)
            lengths = np.diff(offsets)
            if lengths.min() < 1 or lengths.max() > _MAX_DIGITS:
                return False
            if characters.min() < ord("0") or characters.max() > ord("9"):
                return False
            out[:] = chunk.cast("int64")
            return not np.any((characters[offsets[:-1]] == ord("0")) & (lengths > 1))

        numbers = np.empty(len(self), np.int64)
        return numbers if self[0].isdecimal() and self._filled(numbers, fill) else None

    def distinct_text(self) -> np.ndarray | None:
        """As NumPy's strings, if all differ, and are short ASCII with nothing to strip."""
        import pyarrow.compute as pc

        chunks = filter(len, self.array.chunks)
        width = max(int(np.diff(_buffers(chunk)[0]).max()) for chunk in chunks)

        def fill(chunk: Any, out: np.ndarray) -> bool:
            offsets, characters = _buffers(chunk)
            if not np.diff(offsets).all() or characters.max() > ord("~"):
                return False
            if characters.min() <= ord("'"):
                first, last = characters[offsets[:-1]], characters[offsets[1:] - 1]
                if np.any((first <= ord(" ")) | (first == ord("'")) | (last <= ord(" "))):
                    return False
            if len(characters) < out.size:
                _, characters = _buffers(pc.ascii_rpad(chunk, width, "\0"))
            out[:] = characters.reshape(out.shape)
            return True

        if not 0 < width <= _MAX_WIDTH:
            return None
        points = np.empty((len(self), width), np.uint32)
        is_distinct = self._filled(points, fill) and _hashes_differ(points)
        return points.view(f"U{width}")[:, 0] if is_distinct else None

    def distinct_times(self) -> np.ndarray | None:
        """As ``distinct_text``, if all are like 2024-03-15 09:30:00, or all have a T in between."""
        import pyarrow as pa

        if len(self[0]) != len("2024-03-15 09:30:00") or (text := self.distinct_text()) is None:
            return None
        try:
            seconds = self.array.cast(pa.timestamp("s")).cast("int64").to_numpy()
        except pa.ArrowInvalid:
            return None
        points = text.view(np.uint32).reshape(len(text), -1)
        if not points[:, -1].all() or np.ptp(points[:, 10]) or not np.any(seconds % 86400):
            return None
        points[:, 10] = ord(" ")
        return text


def containing(cells: np.ndarray | TextColumn, part: str) -> Collection[str]:
    """The different cells in which this occurs."""
    if isinstance(cells, Strings):
        texts = (_buffers(chunk)[1].tobytes() for chunk in cells.array.chunks if len(chunk))
        if not any(part.encode() in text for text in texts):
            return ()
    distinct = cells.levels if isinstance(cells, Factor) else cells
    return {cell for cell in distinct.tolist() if part in cell}


def _buffers(chunk: Any) -> tuple[np.ndarray, np.ndarray]:
    """Where each string starts and the last one ends, and the bytes of all."""
    _, offsets, characters = chunk.buffers()
    offsets = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
    first, last = int(offsets[0]), int(offsets[-1])
    return offsets - first if first else offsets, np.frombuffer(characters, np.uint8)[first:last]


def _hashes_differ(points: np.ndarray) -> bool:
    """Of the rows of a matrix. If so, the rows differ too."""
    weights = np.random.default_rng(0).integers(2**64, size=points.shape[1], dtype=np.uint64)
    parts = np.array_split(points, 1 + points.size // 2**18)
    hashes = np.concatenate(run_all(lambda part: part.astype(np.uint64) @ weights, parts))
    hashes.sort()
    return bool(np.all(hashes[1:] != hashes[:-1]))
