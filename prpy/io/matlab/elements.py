"""The data elements of a Level 5 MAT file, validated and re-encoded on their way to and from SciPy.

An element is a tag, with its data type and size, and then its bytes. A variable is one element of
type miMATRIX, which may be compressed. It holds elements for its flags, dimensions, name and data.

SciPy's compiled reader trusts the sizes, types and nesting that a file states, and a damaged
file can crash the interpreter. The pass that checks them also re-encodes what SciPy would misread.
"""

import math
import struct
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from zlib_ng import zlib_ng

from prpy.io.matlab.limits import LOAD_OTHERS, MAX_DEPTH, MAX_VARIABLE_SIZE, Budget, too_large
from prpy.io.matlab.text import characters_of
from prpy.io.matlab.values import COMPLEX_PARTS
from prpy.io.record import DamageError

HEADER_SIZE = 128
_COMPRESSION_LEVEL = 2  # the fastest with dynamic Huffman codes; at 1, measurements grow
_MAX_DIMENSIONS = 32
_MANY = 256  # arrays in a variable
_ARRAY_START = struct.Struct("52s4s")  # of a matrix, up to the type and the size of its data
_TAGS = {order: struct.Struct(order + "II") for order in "<>="}
_MAX_EMPTY_ELEMENTS = 2**20  # in an array that has a size but stores nothing
# The data types of elements (miINT8 and so on), with their codes in the struct module.
_INT8, _UINT8, _INT32, _UINT32, _DOUBLE = 1, 2, 5, 6, 9
MATRIX, COMPRESSED, _UTF8, _UTF16 = 14, 15, 16, 17
_NUMBERS = dict(zip([1, 2, 3, 4, 5, 6, 7, 9, 12, 13], "bBhHiIfdqQ", strict=True))
_CHARACTERS = {1: "B", 2: "B", 4: "H", 16: "B", 17: "H", 18: "I"}
# The classes of arrays (mxCELL_CLASS and so on), and the data type of each numeric class.
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _DOUBLE_CLASS = range(1, 7)
_FUNCTION, _OPAQUE = 16, 17
_DATA_TYPE_OF_CLASS = dict(zip(range(6, 16), [9, 7, 1, 2, 3, 4, 5, 6, 12, 13], strict=True))
_LOGICAL, _COMPLEX = 0x200, 0x800  # array flags

Bytes = bytes | memoryview


def require(condition: object, fault: str) -> None:
    """Refuse contents that break a rule of the format."""
    if not condition:
        raise DamageError(fault)


def _item_size(data_type: int) -> int:
    return struct.calcsize("=" + _NUMBERS[data_type])


class _Sound(NamedTuple):
    n_bytes: bytes | None  # as the tag of its data states them, unless the data is in that tag
    size: int
    growth: int  # in bytes, when its numbers take the type of their class
    text: int  # where its characters start, or 0


@dataclass
class Transcoder:
    """Parses one variable, and re-encodes it as a list of byte strings that SciPy can trust."""

    data: memoryview
    order: str
    budget: Budget = field(default_factory=Budget)
    name: bytes = b"x"  # what the variable is called in those pieces
    offset: int = 0
    needs_mat_dtype: bool = False  # whether SciPy has to give any array its class
    n_arrays: int = 0
    sound: dict[bytes, _Sound] = field(default_factory=dict)  # by their first bytes

    def take(self, count: int) -> memoryview:
        require(self.offset + count <= len(self.data), "an element runs past the variable's end")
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
        require(data_type in _NUMBERS, "numbers are of no known type")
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
        require(len(flags) == 2 and isinstance(flags[0], int), "an array has no class")
        is_opaque = flags[0] & 0xFF == _OPAQUE
        shape = [1, 1] if is_opaque else self.numbers()[: _MAX_DIMENSIONS + 1].tolist()
        is_valid = all(isinstance(length, int) and 0 <= length < 2**31 for length in shape)
        require(is_valid and 0 < len(shape) <= _MAX_DIMENSIONS, "an array has an impossible size")
        return (flags[0] % 2**32, flags[1] % 2**32), shape, bytes(self.element()[1])

    def encode_array(
        self, flags: tuple[int, ...], shape: list[int], body: list[Bytes], name: bytes = b""
    ) -> list[Bytes]:
        dimensions = self.encode(_INT32, struct.pack(f"{self.order}{len(shape)}i", *shape))
        header = [struct.pack(self.order + "4I", _UINT32, 8, *flags), *dimensions]
        pieces = [*header, *self.encode(_INT8, name), *body]
        if sum(map(len, pieces)) >= 2**32:
            raise too_large(self.budget.name, MAX_VARIABLE_SIZE, LOAD_OTHERS)
        return self.encode(MATRIX, *pieces)

    def wrap(self, classname: bytes, array: list[Bytes], name: bytes) -> list[Bytes]:
        """An object with this array in its field ``wrapped``, for what SciPy has no form for."""
        body = self.encode(_INT8, classname) + self.encode_numbers([8], _INT32)
        body += self.encode(_INT8, b"wrapped\0") + array
        return self.encode_array((_OBJECT, 0), [1, 1], body, name)

    def array(self, depth: int = 0) -> list[Bytes]:
        self.budget.check_depth(depth)
        data_type, size = _TAGS[self.order].unpack(self.take(8))
        require(data_type == MATRIX, "an array is missing")
        name, end = b"" if depth else self.name, self.offset + size
        if not size:
            return self.encode_array((_DOUBLE_CLASS, 0), [0, 0], self.encode(_DOUBLE), name)
        flags, shape, _ = self.array_header()
        array_class, count = flags[0] & 0xFF, math.prod(shape)
        self.needs_mat_dtype |= bool(flags[0] & _LOGICAL)
        if array_class in (_FUNCTION, _OPAQUE):
            classname = b"function_handle"
            if array_class == _OPAQUE:  # its type system, and its class
                classname = b":".join([self.element()[1], self.element()[1]])
            wrapped = self.array(depth + 1)
            self.offset = end
            return self.wrap(classname, wrapped, name)
        if array_class in (_CELL, _STRUCT, _OBJECT):
            body, fields = ([], 1) if array_class == _CELL else self.field_names(array_class)
            require(fields or count <= _MAX_EMPTY_ELEMENTS, "a struct has an impossible size")
            body += self.arrays(count * fields, depth + 1)
        elif array_class == _CHAR:
            shape, body = self.text(shape)
        elif array_class == _SPARSE:
            body = self.sparse(2 if flags[0] & _COMPLEX else 1, bool(flags[0] & _LOGICAL))
        elif flags[0] & _COMPLEX:
            return self.complex_array(array_class, shape, name)
        else:
            body = self.values(array_class, count)
        return self.encode_array(flags, shape, body, name)

    def arrays(self, count: int, depth: int) -> list[Bytes]:
        """Among many arrays, one that starts as a sound one did is passed on as it is."""
        self.n_arrays += count
        if self.n_arrays < _MANY or depth > MAX_DEPTH:
            return [piece for _ in range(count) for piece in self.array(depth)]
        pieces: list[Bytes] = []
        data, last = self.data, len(self.data) - _ARRAY_START.size
        start = offset = self.offset
        for _ in range(count):
            key, n_bytes = _ARRAY_START.unpack_from(data, offset) if offset <= last else (b"", b"")
            known = self.sound.get(key)
            if known and known.n_bytes in (n_bytes, None):
                _, size, growth, text = known
                if not text or data[offset + text : offset + size].tobytes().isascii():
                    offset += size
                    if growth:
                        self.needs_mat_dtype = True
                        self.budget.add(growth)
                    continue
            self.offset = offset
            pieces += [data[start:offset], *self.array(depth)]
            if key:
                self.remember(key, n_bytes, self.offset - offset)
            start = offset = self.offset
        self.offset = start
        return [*pieces, self.take(offset - start)]

    def remember(self, key: bytes, n_bytes: bytes, size: int) -> None:
        """Keep the start of an array that was sound, if it is a plain matrix of numbers or text."""
        words = struct.unpack(self.order + "13I", key)
        if (*words[1:4], *words[6:8], *words[10:12]) != (size - 8, _UINT32, 8, _INT32, 8, _INT8, 0):
            return
        array_class, count = words[4] & (0xFF | _COMPLEX), words[8] * words[9]
        short_size, data_type = divmod(words[12], 2**16)
        stored = short_size or struct.unpack(self.order + "I", n_bytes)[0]
        expected = None if short_size else n_bytes
        if array_class in _DATA_TYPE_OF_CLASS:
            growth = count * _item_size(_DATA_TYPE_OF_CLASS[array_class]) - stored
            if growth > 0 or data_type == _DATA_TYPE_OF_CLASS[array_class]:
                self.sound[key] = _Sound(expected, size, growth, 0)
        elif (array_class, data_type, stored) == (_CHAR, _UTF8, count):
            self.sound[key] = _Sound(expected, size, 0, len(key) + (0 if short_size else 4))

    def values(self, array_class: int, count: int) -> list[Bytes]:
        require(array_class in _DATA_TYPE_OF_CLASS, "an array is of no known class")
        values, data_type = self.numbers(), _DATA_TYPE_OF_CLASS[array_class]
        require(len(values) == count, "an array does not have the size that it states")
        # Whole numbers are stored in fewer bytes than they take.
        self.budget.add(count * _item_size(data_type) - values.nbytes)
        return self.encode_numbers(values, data_type)

    def complex_array(self, array_class: int, shape: list[int], name: bytes) -> list[Bytes]:
        """A cell of the two parts, since SciPy keeps either truth values or imaginary parts."""
        parts: list[Bytes] = []
        for _ in range(2):
            values = self.values(array_class, math.prod(shape))
            parts += self.encode_array((array_class, 0), shape, values)
        return self.wrap(COMPLEX_PARTS.encode(), self.encode_array((_CELL, 0), [1, 2], parts), name)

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
        require(len(width) == 1 and width[0] >= 1, "field names have no length")
        require(not len(names) or names[-1] == 0, "a field name has no end")
        body += [*self.encode_numbers(width, _INT32), *self.encode(_INT8, names)]
        return body, len(names) // int(width[0])

    def text(self, shape: list[int]) -> tuple[list[int], list[Bytes]]:
        """Sizes count UTF-16 units in MATLAB and UTF-8 units in Octave, but characters in SciPy."""
        data_type, content = self.element()
        require(data_type in _CHARACTERS, "text is in no known encoding")
        units, count = np.frombuffer(content, self.order + _CHARACTERS[data_type]), math.prod(shape)
        require(count <= (len(units) or _MAX_EMPTY_ELEMENTS), "text is shorter than it states")
        if not count or not len(units) or units.max() < 128:
            return shape, self.encode(data_type, content)
        if data_type == _UTF8 and len(units) > count:  # the size is not in bytes
            text = str(content, "utf-8", "replace")
            codec, unit = ("utf-32-le", "<I") if len(text) == count else ("utf-16-le", "<H")
            units = np.frombuffer(text.encode(codec), unit)
            require(len(units) >= count, "text is shorter than it states")
        units = units[:count].reshape(shape if len(shape) > 1 else [1, count], order="F")
        characters = characters_of(units, utf8=data_type == _UTF8)
        text = str(characters.astype("<U1").tobytes("F"), "utf-32-le")
        return list(characters.shape), self.encode(_UTF8, text.encode())


@dataclass
class _WritingTranscoder(Transcoder):
    """Re-encodes SciPy's text as MATLAB writes it, or as Octave does: their matrices differ."""

    octave: bool = False

    def complex_array(self, array_class: int, shape: list[int], name: bytes) -> list[Bytes]:
        parts = [piece for _ in range(2) for piece in self.values(array_class, math.prod(shape))]
        return self.encode_array((array_class | _COMPLEX, 0), shape, parts, name)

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
    data = stream.getbuffer()[HEADER_SIZE:]
    transcoder = _WritingTranscoder(data, "=", Budget(name=name), name.encode(), octave=octave)
    compressed = [*map(compressor.compress, transcoder.array()), compressor.flush()]
    file.writelines([struct.pack("=II", COMPRESSED, sum(map(len, compressed))), *compressed])
