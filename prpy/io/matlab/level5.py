"""The variables of a MAT file of version 5 to 7, which MathWorks calls Level 5."""

import bisect
import io
import itertools
import mmap
import os
import struct
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from zlib_ng import zlib_ng

from prpy.core.file_errors import deprecations_ignored
from prpy.io.matlab.codes import COMPRESSED, MATRIX
from prpy.io.matlab.elements import HEADER_SIZE, Bytes, Transcoder, require
from prpy.io.matlab.limits import Budget
from prpy.io.matlab.objects import Objects
from prpy.io.matlab.values import or_unreadable

_NAME_WITHIN = 4096  # bytes from the start of a variable
_LARGE = 2**20  # bytes that are worth not copying
_TINY = 512  # bytes of an array whose tags take longer to read than its data


class _Pieces(io.RawIOBase):
    """Byte strings as one stream, without a copy of the large ones."""

    def __init__(self, pieces: list[Bytes]) -> None:
        self.pieces: list[Bytes] = []
        for is_large, run in itertools.groupby(pieces, lambda piece: len(piece) >= _LARGE):
            parts = list(run)
            self.pieces += parts if is_large else [b"".join(parts)]
        self.ends = list(itertools.accumulate(map(len, self.pieces)))
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = (0, self.position, self.ends[-1])[whence] + offset
        return self.position

    def readinto(self, buffer: Any) -> int:
        index = bisect.bisect_right(self.ends, self.position)
        if index == len(self.ends):
            return 0
        part = memoryview(self.pieces[index])[self.position - self.ends[index] :][: len(buffer)]
        buffer[: len(part)] = part
        self.position += len(part)
        return len(part)


class _Reader:
    def __init__(self, file: BinaryIO) -> None:
        self.file, self.length = file, os.fstat(file.fileno()).st_size
        self.header = file.read(HEADER_SIZE)
        self.order = "<" if self.header[-2:] == b"IM" else ">"
        self.budget = Budget()
        # Where each variable starts, its bytes there and unpacked, and whether it is compressed.
        self.places: dict[str, tuple[int, int, int, bool]] = {}
        while (start := file.tell()) < self.length:
            prefix = file.read(_NAME_WITHIN)
            require(len(prefix) >= 8, "it ends in the middle of a variable")
            data_type, n_bytes = struct.unpack_from(self.order + "II", prefix)
            require(data_type in (MATRIX, COMPRESSED), "a variable is missing")
            require(start + 8 + n_bytes <= self.length, "it ends in the middle of a variable")
            if data_type == COMPRESSED:
                prefix = zlib_ng.decompressobj().decompress(prefix[8 : 8 + n_bytes], _NAME_WITHIN)
            transcoder = Transcoder(memoryview(prefix), self.order)
            size = struct.unpack(self.order + "II", transcoder.take(8))[1]
            name = transcoder.array_header()[2].decode("latin-1")
            self.places[name] = start, n_bytes, size, data_type == COMPRESSED
            file.seek(start + 8 + n_bytes)

    def stored(self, start: int, count: int) -> memoryview:
        if count < _LARGE:
            self.file.seek(start)
            return memoryview(self.file.read(count))
        skip = start % mmap.ALLOCATIONGRANULARITY
        offset, number = start - skip, self.file.fileno()
        mapped = mmap.mmap(number, skip + count, access=mmap.ACCESS_READ, offset=offset)
        return memoryview(mapped)[skip:]

    def unpacked(self, name: str) -> memoryview:
        start, n_bytes, size, is_compressed = self.places[name]
        if not is_compressed:
            return self.stored(start, 8 + n_bytes)
        stream = zlib_ng.decompressobj()
        data = stream.decompress(self.stored(start + 8, n_bytes), size + _NAME_WITHIN)
        require(stream.eof, "compressed data does not end where it should")
        return memoryview(data)

    def checked(self, data: memoryview) -> Callable[[], Any]:
        """Checks the elements of a variable, and returns the call by which SciPy reads them."""
        from scipy.io import loadmat

        transcoder = Transcoder(data, self.order, self.budget)
        pieces = transcoder.array()
        self.budget.check_memory()
        if len(data) < _TINY * transcoder.n_small:
            # SciPy reads zlib's format, here without compression, with no call to Python per tag.
            packer = zlib_ng.compressobj(0)
            pieces = [*map(packer.compress, pieces), packer.flush()]
            pieces.insert(0, struct.pack(self.order + "II", COMPRESSED, sum(map(len, pieces))))
        stream = io.BufferedReader(_Pieces([self.header, *pieces]))
        mat_dtype = transcoder.needs_mat_dtype  # which costs a copy

        def read() -> Any:
            with stream, deprecations_ignored():
                return loadmat(stream, mat_dtype=mat_dtype, chars_as_strings=False)["x"]

        return read

    def subsystem(self) -> Any:
        """The variable without a name holds the bytes of a struct, after a short header."""
        require("" in self.places, "the file lacks the data of its objects")
        self.budget.add(self.places[""][2])
        self.budget.check_memory()
        transcoder = Transcoder(self.unpacked(""), self.order, offset=8)
        transcoder.array_header()
        return self.checked(transcoder.element()[1][8:])()[0, 0]["MCOS"][0, 0]["wrapped"]

    def variable(self, name: str, objects: Objects, convert: Callable[..., Any]) -> Any:
        # If its checksum is right, a variable that breaks a rule is no sign of a damaged file.
        data, has_checksum = self.unpacked(name), self.places[name][3]
        read = or_unreadable(self.checked, data) if has_checksum else self.checked(data)
        return or_unreadable(lambda: convert(read(), objects.load)) if callable(read) else read


def read_variables(
    file: BinaryIO, wanted: Callable[[str], bool], convert: Callable[..., Any]
) -> Iterator[tuple[str, Any]]:
    """The wanted variables, as ``convert`` makes them from SciPy's forms."""
    reader = _Reader(file)
    budget, objects = reader.budget, Objects(reader.subsystem, reader.budget, reader.order)
    sizes = {name: place[2] for name, place in reader.places.items() if name and wanted(name)}
    for name, size in sizes.items():
        budget.start(name)
        budget.add(size)
    budget.check_memory()
    for name, size in sizes.items():
        budget.start(name, size)
        yield name, reader.variable(name, objects, convert)


def copy_variables(source: BinaryIO, target: BinaryIO, wanted: Callable[[str], bool]) -> None:
    """Add the wanted variables, byte for byte, to a file in this machine's byte order."""
    reader = _Reader(source)
    for name, (start, n_bytes, _, _) in reader.places.items():
        if wanted(name):
            target.write(reader.stored(start, 8 + n_bytes))
