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
from typing import Any, BinaryIO, ClassVar

import numpy as np
from zlib_ng import zlib_ng

from prpy.io.matlab import codes
from prpy.io.matlab.limits import ARRAY_OVERHEAD, MAX_VARIABLE_SIZE, Budget, too_large
from prpy.io.matlab.text import characters_of
from prpy.io.matlab.values import COMPLEX_PARTS
from prpy.io.matlab.vectorised_check import check_arrays
from prpy.io.record import DamageError

HEADER_SIZE = 128
_COMPRESSION_LEVEL = 2  # the fastest with dynamic Huffman codes; at 1, measurements grow
_MAX_DIMENSIONS = 32
_MANY = 32  # arrays that are worth checking at once
_SMALL = 2**16  # bytes of an array that take less time to pass over than its tags to parse
_TAGS = {order: struct.Struct(order + "II") for order in "<>="}
_MAX_EMPTY_ELEMENTS = 2**20  # in an array that has a size but stores nothing

Bytes = bytes | memoryview


def require(condition: object, fault: str) -> None:
    """Refuse contents that break a rule of the format."""
    if not condition:
        raise DamageError(fault)


@dataclass
class Transcoder:
    """Parses one variable, and re-encodes it as a list of byte strings that SciPy can trust."""

    data: memoryview
    order: str
    budget: Budget = field(default_factory=Budget)
    name: bytes = b"x"  # what the variable is called in those pieces
    offset: int = 0
    needs_mat_dtype: bool = False  # whether SciPy has to give any array its class
    has_true_sizes: bool = True  # as far as is known
    n_small: int = 0  # arrays that were checked at once
    # Arrays that are passed on keep their stated size, though one inside them is re-encoded.
    needs_true_sizes: ClassVar[bool] = False  # SciPy ignores it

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
        require(data_type in codes.NUMBERS, "numbers are of no known type")
        return np.frombuffer(content, self.order + codes.NUMBERS[data_type])

    def encode(self, data_type: int, *pieces: Bytes) -> list[Bytes]:
        size = sum(map(len, pieces))
        if 0 < size <= 4:  # Octave insists on the short form
            return [struct.pack(self.order + "I", size << 16 | data_type), *pieces, bytes(4 - size)]
        return [_TAGS[self.order].pack(data_type, size), *pieces, bytes(-size % 8)]

    def encode_numbers(self, values: Any, data_type: int) -> list[Bytes]:
        array = np.asarray(values, self.order + codes.NUMBERS[data_type])
        return self.encode(data_type, array.view(np.uint8).data)

    def array_header(self) -> tuple[tuple[int, ...], list[int], bytes]:
        """An array's flags, dimensions and name."""
        flags = self.numbers()[:3].tolist()
        require(len(flags) == 2 and isinstance(flags[0], int), "an array has no class")
        is_opaque = flags[0] & 0xFF == codes.OPAQUE
        shape = [1, 1] if is_opaque else self.numbers()[: _MAX_DIMENSIONS + 1].tolist()
        is_valid = all(isinstance(length, int) and 0 <= length < 2**31 for length in shape)
        require(is_valid and 0 < len(shape) <= _MAX_DIMENSIONS, "an array has an impossible size")
        return (flags[0] % 2**32, flags[1] % 2**32), shape, bytes(self.element()[1])

    def encode_array(
        self, flags: tuple[int, ...], shape: list[int], body: list[Bytes], name: bytes = b""
    ) -> list[Bytes]:
        dimensions = self.encode(codes.INT32, struct.pack(f"{self.order}{len(shape)}i", *shape))
        header = [struct.pack(self.order + "4I", codes.UINT32, 8, *flags), *dimensions]
        pieces = [*header, *self.encode(codes.INT8, name), *body]
        if (size := sum(map(len, pieces))) >= 2**32:
            raise too_large(self.budget.name, MAX_VARIABLE_SIZE, self.budget.remedy)
        pieces = self.encode(codes.MATRIX, *pieces)
        return [b"".join(pieces)] if size < _SMALL else pieces  # a piece takes memory too

    def empty_array(self, name: bytes = b"") -> list[Bytes]:
        """For an element without bytes, which SciPy would read as 1 x 0."""
        return self.encode_array((codes.DOUBLE_CLASS, 0), [0, 0], self.encode(codes.DOUBLE), name)

    def wrap(self, classname: bytes, array: list[Bytes], name: bytes) -> list[Bytes]:
        """An object with this array in its field ``wrapped``, for what SciPy has no form for."""
        body = self.encode(codes.INT8, classname) + self.encode_numbers([8], codes.INT32)
        body += self.encode(codes.INT8, b"wrapped\0") + array
        return self.encode_array((codes.OBJECT, 0), [1, 1], body, name)

    def array(self, depth: int = 0) -> list[Bytes]:
        self.budget.check_depth(depth)
        data_type, size = _TAGS[self.order].unpack(self.take(8))
        require(data_type == codes.MATRIX, "an array is missing")
        name, end = b"" if depth else self.name, self.offset + size
        if not size:
            return self.empty_array(name)
        flags, shape, _ = self.array_header()
        array_class, count = flags[0] & 0xFF, math.prod(shape)
        self.needs_mat_dtype |= bool(flags[0] & codes.LOGICAL)
        if array_class in (codes.FUNCTION, codes.OPAQUE):
            classname = b"function_handle"
            if array_class == codes.OPAQUE:  # its type system, and its class
                classname = b":".join([self.element()[1], self.element()[1]])
            wrapped = self.array(depth + 1)
            self.offset = end
            return self.wrap(classname, wrapped, name)
        if array_class in (codes.CELL, codes.STRUCT, codes.OBJECT):
            body, fields = ([], 1) if array_class == codes.CELL else self.field_names(array_class)
            require(fields or count <= _MAX_EMPTY_ELEMENTS, "a struct has an impossible size")
            body += self.arrays(count * fields, depth + 1, end)
        elif array_class == codes.CHAR:
            shape, body = self.text(shape)
        elif array_class == codes.SPARSE:
            body = self.sparse(2 if flags[0] & codes.COMPLEX else 1, bool(flags[0] & codes.LOGICAL))
        elif flags[0] & codes.COMPLEX:
            return self.complex_array(array_class, shape, name)
        else:
            body = self.values(array_class, count)
        return self.encode_array(flags, shape, body, name)

    def arrays(self, count: int, depth: int, end: int) -> list[Bytes]:
        """The items of a cell array or a struct, which states that it goes on to ``end``."""
        self.budget.allocate(count * ARRAY_OVERHEAD)
        data, first, checked = self.data[self.offset : end], self.offset, None
        if self.has_true_sizes and count >= _MANY and len(data) < count * _SMALL:
            checked = check_arrays(data, self.order, count)
            self.has_true_sizes = checked is not None
        if checked is None or (self.needs_true_sizes and any(checked.others[2])):
            return [piece for _ in range(count) for piece in self.array(depth)]
        self.budget.check_depth(depth + checked.depth)
        self.budget.add(checked.n_nested * ARRAY_OVERHEAD + checked.growth)
        self.needs_mat_dtype |= checked.needs_mat_dtype
        self.n_small += count + checked.n_nested
        pieces: list[Bytes] = []
        done, empty = 0, self.empty_array()
        for start, stop, below in zip(*checked.others, strict=True):
            if start > done:
                pieces.append(data[done:start])
            self.offset, done = first + start, stop
            if stop == start + 8:  # as are all items of a new cell array
                pieces += empty
                continue
            pieces += self.array(depth + below)
            require(self.offset == first + stop, "an array does not have the size that it states")
        self.offset = first + len(data)
        return [*pieces, data[done:]]

    def values(self, array_class: int, count: int) -> list[Bytes]:
        require(array_class in codes.DATA_TYPE_OF_CLASS, "an array is of no known class")
        values, data_type = self.numbers(), codes.DATA_TYPE_OF_CLASS[array_class]
        require(len(values) == count, "an array does not have the size that it states")
        # Whole numbers are stored in fewer bytes than they take.
        self.budget.allocate(count * codes.ITEM_SIZES[data_type] - values.nbytes)
        return self.encode_numbers(values, data_type)

    def complex_array(self, array_class: int, shape: list[int], name: bytes) -> list[Bytes]:
        """A cell of the two parts, since SciPy keeps either truth values or imaginary parts."""
        parts: list[Bytes] = []
        for _ in range(2):
            values = self.values(array_class, math.prod(shape))
            parts += self.encode_array((array_class, 0), shape, values)
        return self.wrap(
            COMPLEX_PARTS.encode(), self.encode_array((codes.CELL, 0), [1, 2], parts), name
        )

    def sparse(self, parts: int, logical: bool) -> list[Bytes]:
        rows = self.numbers()
        body = [
            *self.encode_numbers(rows, codes.INT32),
            *self.encode_numbers(self.numbers(), codes.INT32),
        ]
        if logical:  # MATLAB misstates the type of the values, which are all true
            self.element()
            return body + self.encode_numbers(np.ones(len(rows)), codes.UINT8)
        for _ in range(parts):
            body += self.encode_numbers(self.numbers(), codes.DOUBLE)
        return body

    def field_names(self, array_class: int) -> tuple[list[Bytes], int]:
        body = self.encode(codes.INT8, self.element()[1]) if array_class == codes.OBJECT else []
        width, names = self.numbers(), self.element()[1]
        require(len(width) == 1 and width[0] >= 1, "field names have no length")
        require(not len(names) or names[-1] == 0, "a field name has no end")
        body += [*self.encode_numbers(width, codes.INT32), *self.encode(codes.INT8, names)]
        return body, len(names) // int(width[0])

    def text(self, shape: list[int]) -> tuple[list[int], list[Bytes]]:
        """Sizes count UTF-16 units in MATLAB and UTF-8 units in Octave, but characters in SciPy."""
        data_type, content = self.element()
        require(data_type in codes.CHARACTERS, "text is in no known encoding")
        units, count = (
            np.frombuffer(content, self.order + codes.CHARACTERS[data_type]),
            math.prod(shape),
        )
        require(count <= (len(units) or _MAX_EMPTY_ELEMENTS), "text is shorter than it states")
        self.budget.allocate(4 * count - len(content))  # NumPy's characters take four bytes
        if not count or not len(units) or units.max() < 128:
            return shape, self.encode(data_type, content)
        if data_type == codes.UTF8 and len(units) > count:  # the size is not in bytes
            text = str(content, "utf-8", "replace")
            codec, unit = ("utf-32-le", "<I") if len(text) == count else ("utf-16-le", "<H")
            units = np.frombuffer(text.encode(codec), unit)
            require(len(units) >= count, "text is shorter than it states")
        units = units[:count].reshape(shape if len(shape) > 1 else [1, count], order="F")
        characters = characters_of(units, utf8=data_type == codes.UTF8)
        text = str(characters.astype("<U1").tobytes("F"), "utf-32-le")
        return list(characters.shape), self.encode(codes.UTF8, text.encode())


@dataclass
class _WritingTranscoder(Transcoder):
    """Re-encodes SciPy's text as MATLAB writes it, or as Octave does: their matrices differ."""

    octave: bool = False
    needs_true_sizes: ClassVar[bool] = True

    def complex_array(self, array_class: int, shape: list[int], name: bytes) -> list[Bytes]:
        parts = [piece for _ in range(2) for piece in self.values(array_class, math.prod(shape))]
        return self.encode_array((array_class | codes.COMPLEX, 0), shape, parts, name)

    def text(self, shape: list[int]) -> tuple[list[int], list[Bytes]]:
        data_type, content = self.element()
        if len(content) == math.prod(shape):
            return shape, self.encode(data_type, content)
        as_utf8 = self.octave and shape[0] > 1
        data_type, codec = (codes.UTF8, "utf-8") if as_utf8 else (codes.UTF16, "utf-16-le")
        text, blank = str(content, "utf-8"), " ".encode(codec)
        rows = [text[row :: shape[0]].encode(codec) for row in range(shape[0])]
        length = max(map(len, rows))
        filled = b"".join(row + blank * ((length - len(row)) // len(blank)) for row in rows)
        unit = codes.CHARACTERS[data_type]
        units = np.frombuffer(filled, "<" + unit).reshape(len(rows), -1)
        return list(units.shape), self.encode(data_type, units.astype(unit).tobytes("F"))


def write_variable(file: BinaryIO, name: str, value: Any, octave: bool) -> None:
    """Add a compressed variable to a file in this machine's byte order."""
    from scipy.io import savemat

    stream, compressor = BytesIO(), zlib_ng.compressobj(_COMPRESSION_LEVEL)
    savemat(stream, {name: value}, long_field_names=True)
    data = stream.getbuffer()[HEADER_SIZE:]
    budget = Budget(name=name, remedy="Save it in parts.")
    transcoder = _WritingTranscoder(data, "=", budget, name.encode(), octave=octave)
    compressed = [*map(compressor.compress, transcoder.array()), compressor.flush()]
    file.writelines([struct.pack("=II", codes.COMPRESSED, sum(map(len, compressed))), *compressed])
