"""The MAT files of the tests. make.m beside them says how most were made."""

import warnings
import zlib
from pathlib import Path
from struct import pack

import numpy as np
from scipy.io.matlab import MatlabObject

from prpy import loadmat

FILES = Path(__file__).parent / "matfiles"


def quietly(path, *names):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "loadmat: .* was not converted")
        return loadmat(path, *names)


def assert_same_dataset(one, other):
    for field in ("shape", "featsize", "featsets", "objsize", "name", "lablistname"):
        assert getattr(one, field) == getattr(other, field), field
    np.testing.assert_equal([one.data, one.featlab], [other.data, other.featlab])
    np.testing.assert_equal([one.idents, one.user], [other.idents, other.user])
    assert list(one.labellings) == list(other.labellings)
    for name, labelling in one.labellings.items():
        np.testing.assert_equal(vars(labelling), vars(other.labellings[name]))


def assert_same(one, other):
    """Plain values, with their types, their shapes and the order of their fields."""
    assert type(one) is type(other)
    if isinstance(one, dict):
        assert (list(one), vars_of(one)) == (list(other), vars_of(other))
        one, other = list(one.values()), list(other.values())
    if isinstance(one, list):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    elif hasattr(one, "toarray"):
        assert_same(one.toarray(), other.toarray())
    else:
        np.testing.assert_array_equal(one, other, strict=True)


def vars_of(value):
    return getattr(value, "__dict__", {})


def cell(*items, shape=(1, -1)):
    return np.fromiter(items, object, len(items)).reshape(shape)


def chars(*rows):
    """A character matrix with one item for each UTF-16 unit, as MATLAB has it."""
    units = [np.frombuffer(row.encode("utf-16-le"), "<u2") for row in rows]
    return np.array(units, np.uint32).view("U1")


def record(classname="", **fields):
    struct = np.empty((1, 1), [(name, object) for name in fields])
    for name, value in fields.items():
        struct[name][0, 0] = value
    return MatlabObject(struct, classname) if classname else struct


def element(data_type, content):
    return pack("<II", data_type, len(content)) + content + bytes(-len(content) % 8)


def matrix(array_class, shape, *body, name=b""):
    """An array of a Level 5 file."""
    flags = element(6, pack("<II", array_class, 0))
    dimensions = element(5, pack(f"<{len(shape)}i", *shape))
    return element(14, b"".join([flags, dimensions, element(1, name), *body]))


def save7(path, *arrays):
    packed = [pack("<II", 15, len(data)) + data for data in map(zlib.compress, arrays)]
    path.write_bytes(b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + b"".join(packed))
