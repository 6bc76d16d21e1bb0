"""The variables of a MAT file of version 7.3, which is HDF5 with attributes for MATLAB's classes.

A first pass follows all references, and checks sizes, nesting and storage. Only then are large
arrays read. Values take SciPy's forms, so that they go the same way as those of version 7.
h5py's low-level calls are used because they take a fraction of the time for each small array.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
from h5py import h5a, h5d, h5l, h5o, h5r, h5s, h5t, h5z
from scipy.io.matlab import MatlabObject
from scipy.sparse import csc_matrix
from zlib_ng import zlib_ng

from prpy.io.matlab.elements import require
from prpy.io.matlab.limits import (
    ARRAY_OVERHEAD,
    MAX_FILE_SIZE,
    MAX_VARIABLE_SIZE,
    Budget,
    LimitError,
)
from prpy.io.matlab.objects import Objects
from prpy.io.matlab.text import characters_of
from prpy.io.matlab.values import as_cell, or_unreadable

MAX_COMPRESSION = 100  # for a variable of more than MAX_VARIABLE_SIZE, against the file's size
_CHUNK_OVERHEAD = 4096  # bytes that HDF5 needs for each chunk that it reads
_LARGE_CHUNK = MAX_VARIABLE_SIZE // 1032  # bytes that can inflate to that limit
_SMALL = 1024  # bytes of an array that is read in the first pass
_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_TYPES = {name: np.dtype(name) for name in ("double", "single", *_INTEGERS)}
_TYPES |= {"logical": np.dtype(bool), "char": np.dtype("U1"), "canonical empty": np.dtype(float)}
_FILTERS = {h5z.FILTER_DEFLATE, h5z.FILTER_SHUFFLE, h5z.FILTER_FLETCHER32}
_CLASS_NAME = h5t.py_create(np.dtype("S256"))
_NEW_CLASS = 3  # as the value of MATLAB_object_decode

Read = Callable[[], Any]


class _Checked(NamedTuple):
    """A value that has passed the first pass, with the bytes and the levels that it takes."""

    read: Read
    size: int
    height: int


def _number(node: Any, name: bytes) -> int | None:
    if not h5a.exists(node, name):
        return None
    attribute = h5a.open(node, name)
    value = np.zeros(attribute.shape, np.int64)
    attribute.read(value, h5t.NATIVE_INT64)
    return int(value.item())


def _class_of(node: Any) -> str:
    if not h5a.exists(node, b"MATLAB_class"):
        return ""
    attribute, value = h5a.open(node, b"MATLAB_class"), np.zeros((), "S256")
    try:
        attribute.read(value, _CLASS_NAME)
    except (OSError, TypeError):  # other programs write strings of variable length
        value = np.zeros(attribute.shape, attribute.dtype)
        attribute.read(value)
    return str(value.item().decode())


def _read(node: Any, shape: tuple[int, ...], dtype: np.dtype, memory_type: Any) -> np.ndarray:
    """A dataset with its axes in MATLAB's order."""
    array = np.zeros(shape, dtype)
    node.read(h5s.ALL, h5s.ALL, array, memory_type)
    return (array if array.ndim > 1 else array.reshape(1, -1)).T


def _check_large_chunks(node: Any, chunk_size: int) -> None:
    """HDF5 inflates a chunk to its end, however far that is past the size that it states."""

    def check(chunk: Any) -> None:
        if chunk.size > _LARGE_CHUNK and not chunk.filter_mask:
            stream, size = zlib_ng.decompressobj(), 0
            stored = memoryview(node.read_direct_chunk(chunk.chunk_offset)[1])
            for start in range(0, len(stored), 2**16):
                size += len(stream.decompress(stored[start : start + 2**16]))
                require(size <= chunk_size + 4, "a chunk is larger than it states")  # 4: a checksum

    if node.get_storage_size() > _LARGE_CHUNK:
        node.chunk_iter(check)


def _record(fields: dict[str, list[Read]], shape: tuple[int, ...], classname: str) -> np.ndarray:
    record = np.empty(math.prod(shape), [(name, object) for name in fields] or object)
    for name, reads in fields.items():
        record[name] = as_cell([read() for read in reads], record.shape)
    record = record.reshape(shape)
    return record if classname in ("struct", "") else MatlabObject(record, classname)


def _sparse(n_rows: int, starts: Read, rows: Read, values: Read) -> Any:
    pointers = starts().ravel()
    parts = values().ravel(), rows().ravel(), pointers
    return csc_matrix(parts, shape=(n_rows, len(pointers) - 1))


class _Reader:
    def __init__(self, file: h5py.File, budget: Budget) -> None:
        self.root, self.budget = file["/"].id, budget
        self.checked: dict[int, _Checked] = {}  # by the address that references hold
        self.memory_types: dict[np.dtype, Any] = {}
        self.deepest = 0

    def foreign(self, how: str) -> LimitError:
        return LimitError(
            f"{self.budget.name} {how}, which MATLAB never writes and prpy does not follow. Give "
            "the names of the other variables, or read it with h5py if you trust the file."
        )

    def member(self, group: Any, name: str) -> Any:
        require("/" not in name and group.links.exists(name.encode()), f"{name} is missing")
        if group.links.get_info(name.encode()).type != h5l.TYPE_HARD:
            raise self.foreign("has a link to another file or place")
        return h5o.open(group, name.encode())

    def shape(self, node: Any, itemsize: int) -> tuple[int, ...]:
        """The shape of a dataset, once its storage has been checked and its bytes counted."""
        storage = node.get_create_plist()
        layout = storage.get_layout()
        # Asking for the shape of a virtual dataset can open its sources.
        if layout == h5d.VIRTUAL or storage.get_external_count():
            raise self.foreign("has its data in another file")
        shape: tuple[int, ...] = node.shape
        size, filters = math.prod(shape) * itemsize, []
        if layout == h5d.CHUNKED:
            filters = [storage.get_filter(n)[0] for n in range(storage.get_nfilters())]
            is_plain = len(filters) == len(_FILTERS.intersection(filters))
            require(is_plain, "it is compressed in a way that MATLAB does not know")
            chunk = storage.get_chunk()
            n_chunks = math.prod(-(-side // step) for side, step in zip(shape, chunk, strict=True))
            chunk_size = math.prod(chunk) * node.get_type().get_size()
            size = max(size, chunk_size, n_chunks * _CHUNK_OVERHEAD)
        self.budget.add(size)
        if h5z.FILTER_DEFLATE in filters:
            _check_large_chunks(node, chunk_size)
        return shape

    def numbers(self, node: Any, dtype: np.dtype | None) -> Read:
        stored_type = node.get_type()
        if dtype is None:
            dtype = stored_type.dtype.newbyteorder("=")
            require(dtype.kind in "biufc", "it is of no class that MATLAB knows")
        in_memory = dtype
        if stored_type.get_class() == h5t.COMPOUND:
            names = tuple(map(stored_type.get_member_name, range(stored_type.get_nmembers())))
            require(names in ((b"real", b"imag"), (b"r", b"i")), "numbers are of no known type")
            part = "f4" if dtype.char in "fF" else "f8"
            in_memory = np.dtype([(name.decode(), part) for name in names])
            dtype = np.result_type(part, np.complex64)
        elif dtype.kind == "b":
            in_memory = np.dtype(np.uint8)
        if in_memory not in self.memory_types:
            self.memory_types[in_memory] = h5t.py_create(in_memory)
        shape = self.shape(node, dtype.itemsize)
        how = shape, dtype, self.memory_types[in_memory]
        if math.prod(shape) * dtype.itemsize <= _SMALL:
            return partial(_read(node, *how).copy, "K")
        reference = h5r.create(node, b".", h5r.OBJECT)  # an open dataset takes much memory
        return lambda: _read(h5r.dereference(reference, self.root), *how)

    def text(self, node: Any) -> Read:
        width = node.get_type().get_size()
        before, units = self.budget.size, self.numbers(node, np.dtype(f"u{min(width, 4)}"))
        self.budget.add(self.budget.size - before)  # NumPy's characters take four bytes
        return lambda: characters_of(units(), utf8=True)

    def empty(self, node: Any, classname: str) -> Read:
        """An array that stores only its dimensions."""
        require(math.prod(self.shape(node, 8)) <= 32, "an array has an impossible size")
        shape = tuple(self.numbers(node, np.dtype(np.int64))().ravel().tolist())
        if classname in _TYPES:
            require(0 in shape, "an empty array has an impossible size")
            return partial(np.zeros, shape, _TYPES[classname])
        self.budget.add(math.prod(shape) * ARRAY_OVERHEAD if min(shape) > 0 else 0)
        return partial(_record, {}, shape, "" if classname == "cell" else classname)

    def references(self, node: Any, depth: int) -> tuple[list[Read], tuple[int, ...]]:
        """What a dataset of references points to, row by row, and its shape."""
        require(node.get_type() == h5t.STD_REF_OBJ, "a cell holds no references")
        shape = self.shape(node, ARRAY_OVERHEAD)
        addresses = _read(node, shape, np.dtype(np.uint64), h5t.STD_REF_OBJ)
        references = _read(node, shape, h5py.ref_dtype, None)
        reads = []
        for address, reference in zip(addresses.ravel().tolist(), references.flat, strict=True):
            if checked := self.checked.get(address):
                self.budget.add(checked.size)
            else:
                require(reference, "a reference points nowhere")
                size, deepest, self.deepest = self.budget.size, self.deepest, depth
                read = self.value(h5r.dereference(reference, self.root), depth)
                checked = _Checked(read, self.budget.size - size, self.deepest - depth)
                self.checked[address], self.deepest = checked, deepest
            self.reach(depth + checked.height)
            reads.append(checked.read)
        return reads, addresses.shape

    def reach(self, depth: int) -> None:
        self.budget.check_depth(depth)
        self.deepest = max(self.deepest, depth)

    def field_names(self, group: Any) -> list[str]:
        """The members of a group, in the order of the struct's fields."""
        names = [name.decode() for name in group]
        if len(names) < 2 or not h5a.exists(group, b"MATLAB_fields"):
            return names
        order = h5py.Group(group).attrs["MATLAB_fields"]
        if isinstance(order, h5py.Reference):  # a long list is a dataset
            node = h5r.dereference(order, self.root)
            require(self.shape(node, ARRAY_OVERHEAD) == (len(names),), "a field is missing")
            order = h5py.Dataset(node)[()]
        places = {b"".join(name).decode(): place for place, name in enumerate(order)}
        return sorted(names, key=lambda name: places.get(name, len(places)))

    def struct(self, group: Any, classname: str, depth: int) -> Read:
        """In an array of structs, each field is a dataset of references that has no class."""
        fields, shapes = {}, set[tuple[int, ...]]()
        for name in self.field_names(group):
            node = self.member(group, name)
            if (
                isinstance(node, h5d.DatasetID)
                and not h5a.exists(node, b"MATLAB_class")
                and node.get_type().get_class() == h5t.REFERENCE
            ):
                fields[name], shape = self.references(node, depth)
            else:
                self.budget.add(ARRAY_OVERHEAD)
                fields[name], shape = [self.value(node, depth)], (1, 1)
            shapes.add(shape)
        require(len(shapes) < 2, "the fields of a struct differ in size")
        return partial(_record, fields, shapes.pop() if shapes else (1, 1), classname)

    def sparse(self, group: Any, n_rows: int, dtype: np.dtype) -> Read:
        index = np.dtype(np.int64)
        starts = self.numbers(self.member(group, "jc"), index)
        if not group.links.exists(b"data"):  # all zeros
            return partial(
                _sparse, n_rows, starts, np.zeros(0, index).copy, np.zeros(0, dtype).copy
            )
        rows = self.numbers(self.member(group, "ir"), index)
        return partial(
            _sparse, n_rows, starts, rows, self.numbers(self.member(group, "data"), dtype)
        )

    def value(self, node: Any, depth: int = 0) -> Read:
        self.reach(depth)
        classname, is_group = _class_of(node), not isinstance(node, h5d.DatasetID)
        if is_group and (n_rows := _number(node, b"MATLAB_sparse")) is not None:
            return self.sparse(node, n_rows, _TYPES[classname])
        if not is_group and _number(node, b"MATLAB_empty"):
            return self.empty(node, classname)
        if classname == "char":
            return self.text(node)
        if classname in _TYPES or not (classname or is_group):
            return self.numbers(node, _TYPES.get(classname))
        if classname in ("cell", "FileWrapper__"):
            reads, shape = self.references(node, depth + 1)
            return lambda: as_cell([read() for read in reads], shape)
        if classname == "function_handle":
            return partial(
                _record, {"wrapped": [self.struct(node, "", depth + 1)]}, (1, 1), classname
            )
        if _number(node, b"MATLAB_object_decode") == _NEW_CLASS:
            is_pointer = not is_group and node.get_type().get_class() == h5t.INTEGER
            pointer = self.numbers(node, None) if is_pointer else partial(np.zeros, (0, 0))
            return partial(_record, {"wrapped": [pointer]}, (1, 1), f"MCOS:{classname}")
        require(is_group, f"its class, {classname}, is not known")
        return self.struct(node, classname, depth + 1)

    def subsystem(self) -> Any:
        group = self.member(self.root, "#subsystem#")
        read = self.value(self.member(group, "MCOS"))
        self.budget.check_memory()
        return read()

    def variable(self, name: str, objects: Objects, convert: Callable[..., Any]) -> Read:
        self.budget.start(name)
        read, size = self.value(self.member(self.root, name)), self.budget.size

        def plain() -> Any:
            self.budget.start(name, size)
            return convert(read(), objects.load)

        return plain


def read_variables(
    path: Path, wanted: Callable[[str], bool], convert: Callable[..., Any]
) -> Iterator[tuple[str, Any]]:
    """The wanted variables, as ``convert`` makes them from SciPy's forms."""
    limit = min(max(MAX_VARIABLE_SIZE, MAX_COMPRESSION * path.stat().st_size), MAX_FILE_SIZE)
    with h5py.File(path, "r", rdcc_nbytes=0) as file:
        reader = _Reader(file, Budget(limit))
        objects = Objects(reader.subsystem, reader.budget, "<" if np.little_endian else ">")
        names = [name for name in file if not name.startswith("#") and wanted(name)]
        reads = {name: or_unreadable(reader.variable, name, objects, convert) for name in names}
        reader.budget.check_memory()
        for name, read in reads.items():
            yield name, or_unreadable(read) if callable(read) else read
