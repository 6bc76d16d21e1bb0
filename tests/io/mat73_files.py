"""Writes MAT files of version 7.3 in MATLAB's layout, from values in the forms that SciPy reads."""

import itertools
import sys
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest
import scipy.sparse

from prpy.io.matlab.objects import import_matio

HEADER = b"MATLAB 7.3 MAT-file, HDF5 schema 1.00 .".ljust(116) + bytes(8) + b"\0\2IM"
CLASSES = {"float64": "double", "float32": "single", "bool": "logical"}
NUMBERS = itertools.count()


def library(name):
    """h5py and mat-io are dependencies, except where they have no wheels."""
    if sys.version_info >= (3, 15) and not (find_spec("h5py") and find_spec(name)):
        pytest.skip(f"{name} has no wheel for this Python")
    return import_matio() if name == "matio" else import_module(name)


@contextmanager
def mat73(path):
    with library("h5py").File(path, "w", userblock_size=512) as file:
        yield file
    with open(path, "r+b") as file:
        file.write(HEADER)


def marked(node, classname, **numbers):
    node.attrs["MATLAB_class"] = np.bytes_(classname)
    for key, number in numbers.items():
        node.attrs[f"MATLAB_{key}"] = number
    return node


def put_references(group, name, items):
    store = group.file.require_group("#refs#")
    references = np.empty(items.shape, library("h5py").ref_dtype)
    for place in np.ndindex(items.shape):
        references[place] = put(store, str(next(NUMBERS)), items[place]).ref
    return group.create_dataset(name, data=references.T)


def as_stored(numbers):
    if numbers.dtype.kind == "c":
        parts = [("real", numbers.real.dtype), ("imag", numbers.real.dtype)]
        return np.ascontiguousarray(numbers).view(parts)
    return numbers.astype(np.uint8) if numbers.dtype == bool else numbers


def class_of(value):
    if getattr(value, "classname", None):
        return value.classname
    if value.dtype.names or (value.dtype == object and value.size and value.flat[0] is None):
        return "struct"
    if value.dtype.kind in "OU":
        return "cell" if value.dtype == object else "char"
    return CLASSES.get(value.real.dtype.name, value.real.dtype.name)


def put(group, name, value, **storage):
    classname = class_of(value)
    if scipy.sparse.issparse(value):
        node, value = group.create_group(name), value.tocsc()
        node["jc"] = value.indptr.astype(np.uint64)
        if value.nnz:
            node["ir"], node["data"] = value.indices.astype(np.uint64), as_stored(value.data)
        return marked(node, classname, sparse=np.uint64(value.shape[0]))
    if not value.size or (classname == "struct" and not value.dtype.names):
        node = group.create_dataset(name, data=np.array(value.shape, np.uint64))
        return marked(node, classname, empty=np.uint8(1))
    if classname == "cell":
        return marked(put_references(group, name, value), classname)
    if classname == "char":
        units = np.ascontiguousarray(value).view(np.uint32).astype(np.uint16)
        return marked(group.create_dataset(name, data=units.T), classname, int_decode=2)
    if not value.dtype.names:
        return marked(group.create_dataset(name, data=as_stored(value.T), **storage), classname)
    node = group.create_group(name)
    names = np.empty(len(value.dtype.names), library("h5py").vlen_dtype(np.dtype("S1")))
    for place, field in enumerate(value.dtype.names):
        names[place] = np.frombuffer(field.encode(), "S1")
        if value.size == 1:
            put(node, field, value[field].item(), **storage)
        else:
            put_references(node, field, value[field])
    node.attrs["MATLAB_fields"] = names
    return marked(node, classname, **({} if classname == "struct" else {"object_decode": 2}))


def save73(path, variables, **storage):
    with mat73(path) as file:
        for name, value in variables.items():
            put(file, name, value, **storage)
