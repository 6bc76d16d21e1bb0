"""The data elements of a Level 5 MAT file, validated and re-encoded on their way to and from SciPy.

An element is a tag, with its data type and size, and then its bytes. A variable is one element of
type miMATRIX, which may be compressed. It holds elements for its flags, dimensions, name and data.

SciPy's compiled reader trusts the sizes, types and nesting that a file states, and a damaged
file can crash the interpreter. The pass that checks them also re-encodes what SciPy would misread.
"""

import math
import os
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Any, BinaryIO

import numpy as np
from zlib_ng import zlib_ng

from prpy.core.errors import PrpyError
from prpy.core.file_errors import deprecations_ignored
from prpy.io.record import DamageError

MAX_VARIABLE_SIZE = 2**31  # bytes, unpacked; MATLAB's own limit for this format
MAX_FILE_SIZE = 2**34  # bytes, compressed or not
MAX_DEPTH = 100  # cells, structs and objects inside each other

_HEADER_SIZE = 128
_NAME_WITHIN = 4096  # bytes from the start of a variable
_COMPRESSION_LEVEL = 2  # the fastest with dynamic Huffman codes; at 1, measurements grow
_MAX_DIMENSIONS = 32
_TAGS = {order: struct.Struct(order + "II") for order in "<>="}
_MAX_EMPTY_ELEMENTS = 2**20  # in an array that has a size but stores nothing
# The data types of elements (miINT8 and so on), with their codes in the struct module.
_INT8, _UINT8, _INT32, _UINT32, _DOUBLE = 1, 2, 5, 6, 9
_MATRIX, _COMPRESSED, _UTF8, _UTF16, _UTF32 = 14, 15, 16, 17, 18
_NUMBERS = dict(zip([1, 2, 3, 4, 5, 6, 7, 9, 12, 13], "bBhHiIfdqQ", strict=True))
_CHARACTERS = {1: "B", 2: "B", 4: "H", 16: "B", 17: "H", 18: "I"}
# The classes of arrays (mxCELL_CLASS and so on), and the data type of each numeric class.
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 5, 16, 17
_DATA_TYPE_OF_CLASS = dict(zip(range(6, 16), [9, 7, 1, 2, 3, 4, 5, 6, 12, 13], strict=True))
_LOGICAL, _COMPLEX = 0x200, 0x800  # array flags

Bytes = bytes | memoryview


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise DamageError(fault)


def too_large(what: str, limit: int) -> PrpyError:
    """The error for something past a limit on size."""
    return PrpyError(f"{what} is larger than the limit of {limit / 2**30:g} GiB. Save it in parts.")


def too_deep(what: str) -> PrpyError:
    """The error for something past the limit on nesting."""
    return PrpyError(f"{what} is nested more than {MAX_DEPTH} levels deep. Save its parts apart.")


@dataclass
class _Transcoder:
    """Parses one variable, and re-encodes it as a list of byte strings that SciPy can trust."""

    data: memoryview
    order: str
    name: bytes = b"x"  # what the variable is called in those pieces
    label: str = "a variable"  # and in messages
    offset: int = 0
    flags_seen: int = 0

    def take(self, count: int) -> memoryview:
        _require(self.offset + count <= len(self.data), "an element runs past the variable's end")
        self.offset += count
        return self.data[self.offset - count : self.offset]

    def element(self) -> tuple[int, memoryview]:
        tag = self.take(8)
        data_type, size = _TAGS[self.order].unpack(tag)
        if data_type >> 16:  # up to four bytes fit in the tag
            return data_type & 0xFFFF, tag[4 : 4 + (data_type >> 16)]
        content = self.take(size)
        self.offset += -size % 8
        return data_type, content

    def numbers(self) -> np.ndarray:
        data_type, content = self.element()
        _require(data_type in _NUMBERS, "numbers are of no known type")
        return np.frombuffer(content, self.order + _NUMBERS[data_type])

    def encode(self, data_type: int, *pieces: Bytes) -> list[Bytes]:
        size = sum(map(len, pieces))
        if 0 < size <= 4:  # Octave insists on the short form
            return [struct.pack(self.order + "I", size << 16 | data_type), *pieces, bytes(4 - size)]
        return [_TAGS[self.order].pack(data_type, size), *pieces, bytes(-size % 8)]

    def encode_numbers(self, values: Any, data_type: int) -> list[Bytes]:
        array = np.asarray(values, self.order + _NUMBERS[data_type])
        return self.encode(data_type, array.view(np.uint8).data)

    def array_header(self) -> tuple[tuple[int, ...], list[int], bytes]:
        """An array's flags, dimensions and name."""
        flags = self.numbers()[:3].tolist()
        _require(len(flags) == 2 and isinstance(flags[0], int), "an array has no class")
        is_opaque = flags[0] & 0xFF == _OPAQUE
        shape = [1, 1] if is_opaque else self.numbers()[: _MAX_DIMENSIONS + 1].tolist()
        is_valid = all(isinstance(length, int) and 0 <= length < 2**31 for length in shape)
        _require(is_valid and 0 < len(shape) <= _MAX_DIMENSIONS, "an array has an impossible size")
        return (flags[0] % 2**32, flags[1] % 2**32), shape, bytes(self.element()[1])

    def array(self, depth: int = 0) -> list[Bytes]:
        if depth > MAX_DEPTH:
            raise too_deep(self.label)
        data_type, size = _TAGS[self.order].unpack(self.take(8))
        _require(data_type == _MATRIX, "an array is missing")
        if not size:
            return self.encode(_MATRIX)
        end = self.offset + size
        flags, shape, _ = self.array_header()
        array_class, count = flags[0] & 0xFF, math.prod(shape)
        parts = 2 if flags[0] & _COMPLEX else 1
        self.flags_seen |= flags[0]
        body: list[Bytes] = []
        if array_class in (_FUNCTION, _OPAQUE):
            # These wrap one array. They become objects of the same class, with that as their field.
            name: Bytes = b"function_handle"
            if array_class == _OPAQUE:
                self.element()  # the type system, which precedes the class
                name = self.element()[1]
            body = self.encode(_INT8, name) + self.encode_numbers([8], _INT32)
            body += self.encode(_INT8, b"wrapped\0") + self.array(depth + 1)
            flags, shape, self.offset = (_OBJECT, 0), [1, 1], end
        elif array_class in (_CELL, _STRUCT, _OBJECT):
            body, fields = ([], 1) if array_class == _CELL else self.field_names(array_class)
            _require(fields or count <= _MAX_EMPTY_ELEMENTS, "a struct has an impossible size")
            for _ in range(count * fields):
                body += self.array(depth + 1)
        elif array_class == _CHAR:
            shape, body = self.text(shape)
        elif array_class == _SPARSE:
            body = self.sparse(parts, bool(flags[0] & _LOGICAL))
        else:
            _require(array_class in _DATA_TYPE_OF_CLASS, "an array is of no known class")
            for _ in range(parts):
                values = self.numbers()
                _require(len(values) == count, "an array does not have the size that it states")
                body += self.encode_numbers(values, _DATA_TYPE_OF_CLASS[array_class])
        dimensions = self.encode(_INT32, struct.pack(f"{self.order}{len(shape)}i", *shape))
        header = [struct.pack(self.order + "4I", _UINT32, 8, *flags), *dimensions]
        pieces = [*header, *self.encode(_INT8, b"" if depth else self.name), *body]
        if sum(map(len, pieces)) >= 2**32:  # whole numbers are stored in fewer bytes than they take
            raise too_large(self.label, MAX_VARIABLE_SIZE)
        return self.encode(_MATRIX, *pieces)

    def sparse(self, parts: int, logical: bool) -> list[Bytes]:
        rows = self.numbers()
        body = [*self.encode_numbers(rows, _INT32), *self.encode_numbers(self.numbers(), _INT32)]
        if logical:  # MATLAB misstates the type of the values, which are all true
            self.element()
            return body + self.encode_numbers(np.ones(len(rows)), _UINT8)
        for _ in range(parts):
            body += self.encode_numbers(self.numbers(), _DOUBLE)
        return body

    def field_names(self, array_class: int) -> tuple[list[Bytes], int]:
        body = self.encode(_INT8, self.element()[1]) if array_class == _OBJECT else []
        width, names = self.numbers(), self.element()[1]
        _require(len(width) == 1 and width[0] >= 1, "field names have no length")
        _require(not len(names) or names[-1] == 0, "a field name has no end")
        body += [*self.encode_numbers(width, _INT32), *self.encode(_INT8, names)]
        return body, len(names) // int(width[0])

    def text(self, shape: list[int]) -> tuple[list[int], list[Bytes]]:
        """Sizes count UTF-16 units in MATLAB and UTF-8 units in Octave, but characters in SciPy."""
        data_type, content = self.element()
        _require(data_type in _CHARACTERS, "text is in no known encoding")
        units, count = np.frombuffer(content, self.order + _CHARACTERS[data_type]), math.prod(shape)
        _require(count <= (len(units) or _MAX_EMPTY_ELEMENTS), "text is shorter than it states")
        if data_type == _UTF32:
            _require(units.max(initial=0) <= 0x10FFFF, "text is in no known encoding")
        if len(units) != count or len(shape) != 2 or units.max(initial=0) < 128:
            return shape, self.encode(data_type, content)
        ending = "le" if self.order == "<" else "be"
        codecs = {"B": "utf-8" if data_type == _UTF8 else "latin-1", "H": f"utf-16-{ending}"}
        codec = codecs.get(_CHARACTERS[data_type], f"utf-32-{ending}")
        rows = [row.tobytes().decode(codec, "replace") for row in units.reshape(shape, order="F")]
        width = max(map(len, rows))
        columns = zip(*(row.ljust(width) for row in rows), strict=True)
        return [len(rows), width], self.encode(_UTF8, "".join(map("".join, columns)).encode())


@dataclass
class _WritingTranscoder(_Transcoder):
    """Re-encodes SciPy's text as MATLAB writes it, or as Octave does: their matrices differ."""

    octave: bool = False

    def text(self, shape: list[int]) -> tuple[list[int], list[Bytes]]:
        data_type, content = self.element()
        if len(content) == math.prod(shape):
            return shape, self.encode(data_type, content)
        as_utf8 = self.octave and shape[0] > 1
        data_type, codec = (_UTF8, "utf-8") if as_utf8 else (_UTF16, "utf-16-le")
        text, blank = str(content, "utf-8"), " ".encode(codec)
        rows = [text[row :: shape[0]].encode(codec) for row in range(shape[0])]
        length = max(map(len, rows))
        filled = b"".join(row + blank * ((length - len(row)) // len(blank)) for row in rows)
        unit = _CHARACTERS[data_type]
        units = np.frombuffer(filled, "<" + unit).reshape(len(rows), -1)
        return list(units.shape), self.encode(data_type, units.astype(unit).tobytes("F"))


def write_variable(file: BinaryIO, name: str, value: Any, octave: bool) -> None:
    """Add a compressed variable to a file in this machine's byte order."""
    from scipy.io import savemat

    stream, compressor = BytesIO(), zlib_ng.compressobj(_COMPRESSION_LEVEL)
    savemat(stream, {name: value}, long_field_names=True)
    data = stream.getbuffer()[_HEADER_SIZE:]
    transcoder = _WritingTranscoder(data, "=", name.encode(), name, octave=octave)
    compressed = [*map(compressor.compress, transcoder.array()), compressor.flush()]
    file.writelines([struct.pack("=II", _COMPRESSED, sum(map(len, compressed))), *compressed])


def _decompress(compressed: bytes, size: int) -> bytes:
    stream = zlib_ng.decompressobj()
    data = stream.decompress(compressed, size + _NAME_WITHIN)
    _require(stream.eof, "compressed data does not end where it should")
    return data


def _load_with_scipy(header: bytes, transcoder: _Transcoder) -> Any:
    from scipy.io import loadmat

    stream = BytesIO(b"".join([header, *transcoder.array()]))
    transcoder.data = memoryview(b"")  # frees the bytes, of which the stream has a copy
    # mat_dtype tells truth values from bytes, but drops imaginary parts.
    mat_dtype = transcoder.flags_seen & (_LOGICAL | _COMPLEX) == _LOGICAL
    with deprecations_ignored():
        return loadmat(stream, mat_dtype=mat_dtype, chars_as_strings=False)["x"]


def read_variables(file: BinaryIO, wanted: Callable[[str], bool]) -> Iterator[tuple[str, Any]]:
    """The wanted variables of a file in the format of MATLAB 5 to 7, as SciPy gives them."""
    length, header, total = os.fstat(file.fileno()).st_size, file.read(_HEADER_SIZE), 0
    order = "<" if header[-2:] == b"IM" else ">"
    while (start := file.tell()) < length:
        prefix = file.read(_NAME_WITHIN)
        _require(len(prefix) >= 8, "it ends in the middle of a variable")
        data_type, n_bytes = struct.unpack_from(order + "II", prefix)
        _require(data_type in (_MATRIX, _COMPRESSED), "a variable is missing")
        _require(start + 8 + n_bytes <= length, "it ends in the middle of a variable")
        if data_type == _COMPRESSED:
            prefix = zlib_ng.decompressobj().decompress(prefix[8 : 8 + n_bytes], _NAME_WITHIN)
        transcoder = _Transcoder(memoryview(prefix), order)
        size = struct.unpack(order + "II", transcoder.take(8))[1]
        name = transcoder.array_header()[2].decode("latin-1")
        if name and wanted(name):  # the nameless one holds MATLAB's data for its newer classes
            if size > MAX_VARIABLE_SIZE:
                raise too_large(name, MAX_VARIABLE_SIZE)
            if (total := total + size) > MAX_FILE_SIZE:
                raise too_large("the content of the file", MAX_FILE_SIZE)
            if data_type == _COMPRESSED:
                file.seek(start + 8)
                transcoder.data = memoryview(_decompress(file.read(n_bytes), size))
            else:
                file.seek(start)
                transcoder.data = memoryview(file.read(8 + n_bytes))
            transcoder.label, transcoder.offset = name, 0
            yield name, _load_with_scipy(header, transcoder)
        file.seek(start + 8 + n_bytes)
