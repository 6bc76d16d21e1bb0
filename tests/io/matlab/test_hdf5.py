"""Files of version 7.3 give what those of version 7 give, within the limits."""

import subprocess
import sys
import zlib

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from prpy import Dataset, PrpyError, loadmat, prload
from prpy.io.matlab import level5, variables
from prpy.io.matlab.variables import read_plain
from tests.io.mat73_files import HEADER, library, marked, mat73, put, save73
from tests.io.matlab_files import (
    FILES,
    assert_same,
    assert_same_dataset,
    cell,
    chars,
    quietly,
    record,
)

ONE = np.ones((1, 1))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.mat"


def rewrite(source, path):
    """The variables of a file of version 7, in version 7.3."""
    with source.open("rb") as file:
        reader = level5._Reader(file)
        save73(path, {name: reader.checked(reader.unpacked(name))() for name in reader.places})


@pytest.mark.parametrize("name", ["datasets.mat", "mappings.mat"])
def test_prtools_objects(path, name):
    rewrite(FILES / name, path)
    assert_same(read_plain(path), dict(sorted(read_plain(FILES / name).items())))


def test_datasets_and_mappings_are_ready_for_use(path):
    rewrite(FILES / "mappings.mat", path)
    old, new = quietly(FILES / "mappings.mat"), quietly(path)
    mappings = [name for name in old if hasattr(old[name], "size_in")]
    for name in mappings:
        x = np.random.default_rng(0).normal(size=(4, old[name].size_in))
        assert_same_dataset(x * new[name], x * old[name])
    rewrite(FILES / "datasets.mat", path)
    assert isinstance(prload(path, "soft"), Dataset) and mappings
    assert_same_dataset(prload(path, "soft"), prload(FILES / "datasets.mat", "soft"))


TYPES = st.sampled_from(
    ["f8", "f4", "c16", "c8", "?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
)
SHAPES = arrays.array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=3)
NUMBERS = arrays.arrays(TYPES, SHAPES).filter(lambda x: x.size or x.dtype.kind != "c")
SPARSE = arrays.arrays(st.sampled_from(["f8", "c16", "?"]), (2, 3), elements=st.booleans())


def containers(inner):
    pairs = st.tuples(inner, inner)
    return st.one_of(
        st.lists(inner, max_size=3).map(lambda items: cell(*items, shape=(1, len(items)))),
        pairs.map(lambda two: cell(*two, *two, *two, shape=(3, 2))),
        pairs.map(lambda two: record(z=two[0], a=two[1])),
        pairs.map(lambda two: record("thing", z=two[0], a=two[1])),
        pairs.map(lambda two: np.block([[record(z=x, a=y) for x in two] for y in two])),
    )


@settings(max_examples=60)
@given(
    st.recursive(
        NUMBERS | SPARSE.filter(np.any).map(scipy.sparse.csc_matrix), containers, max_leaves=5
    )
)
def test_any_value_is_as_in_version_7(tmp_path_factory, value):
    old, new = (tmp_path_factory.getbasetemp() / name for name in ("old.mat", "new.mat"))
    scipy.io.savemat(old, {"x": value})
    save73(new, {"x": value})
    assert_same(read_plain(new), read_plain(old))


def test_text(path):
    pages = np.dstack([chars("😀a", "bcd"), chars("é  ", "x🚀")])
    empty = np.zeros((0, 0), "U1")
    save73(path, {"a": chars("é水😀 "), "b": chars("fig ", "pear"), "c": pages, "d": empty})
    a, b, c, d = loadmat(path).values()
    assert (a, b.tolist(), d) == ("é水😀 ", ["fig", "pear"], "")
    assert c.tolist() == [["😀a", "é"], ["bcd", "x🚀"]]


def test_a_function_handle_is_its_text(path):
    stored = record(function=chars("sf%0@(x)x.^2"), type=chars("anonymous"))
    save73(path, {"f": record("function_handle", sentinel=chars("@"), function_handle=stored)})
    (handle,) = read_plain(path).values()
    assert (handle.classname, handle) == ("function_handle", {"function": "@(x)x.^2"})


def test_what_other_programs_write(path):
    x = np.arange(6000.0).reshape(2000, 3)
    with mat73(path) as file:
        file.create_dataset("a", data=x.T.astype(">f8")).attrs["MATLAB_class"] = "double"
        file["b/bare"] = x.T
        put(file, "c", x, compression="gzip", shuffle=True, fletcher32=True)
    assert_same(loadmat(path), {"a": x, "b": {"bare": x}, "c": x})
    assert list(loadmat(path, "[ac]")) == ["a", "c"]
    with pytest.raises(PrpyError, match=r"no variable 'z'\. It has: a, b, c"):
        loadmat(path, "z")


def test_an_unreadable_variable_spares_the_others(path):
    with mat73(path) as file:
        put(file, "sound", ONE)
        marked(file.create_dataset("odd", data=ONE), "quaternion")
        marked(file.create_dataset("void", (1, 1), library("h5py").ref_dtype), "cell")
        put(file, "astray", scipy.sparse.csc_matrix(ONE))["ir"][0] = 7
        put(file, "cut", np.ones((50, 50)), compression="gzip").id.write_direct_chunk((0, 0), b"?")
    with pytest.warns(UserWarning) as caught:
        assert loadmat(path)["sound"] == 1
    assert [str(one.message).split()[1] for one in caught] == ["astray", "cut", "odd", "void"]
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(PrpyError, match="cut off or corrupt"):
        loadmat(path)


def refer(file, name, targets):
    references = np.array([[target.ref for target in targets]], library("h5py").ref_dtype)
    return marked(file.create_dataset(name, data=references), "cell")


def unwritten(file, name="x", shape=(2**15, 2**14), dtype="f8", classname="double", **storage):
    return marked(file.create_dataset(name, shape, dtype, **storage), classname)


def doubling(file, levels=60):
    inner = put(file, "#refs#/core", ONE)
    for level in range(levels - 1):
        inner = refer(file, f"#refs#/{level}", [inner, inner])
    refer(file, "x", [inner, inner])


def chain(file, levels):
    """Its lower half is met first at a depth that is allowed."""
    links = [put(file, "#refs#/core", ONE)]
    for level in range(levels - 1):
        links.append(refer(file, f"#refs#/{level}", links[-1:]))
    refer(file, "x", [links[levels // 2], links[-1]])


def cell_in_itself(file):
    node = refer(file, "x", [file])
    node[0, 0] = node.ref


def struct_in_itself(file):
    node = marked(file.create_group("x"), "struct")
    node["again"] = node


def huge_subsystem(file):
    library("matio")
    numbers = np.array([[0xDD000000, 2, 1, 1, 1, 1]], np.uint32)
    marked(file.create_dataset("x", data=numbers), "string", object_decode=3)
    marked(refer(file, "#subsystem#/MCOS", [unwritten(file, "#refs#/a")]), "FileWrapper__")


TOO_LARGE = {
    "unwritten": unwritten,
    "compressed": lambda file: unwritten(file, compression="gzip"),
    "widened": lambda file: unwritten(file, dtype="u1"),
    "text": lambda file: unwritten(file, shape=(2**15, 2**15), dtype="u2", classname="char"),
    "chunk": lambda file: unwritten(file, shape=(1,), maxshape=(None,), chunks=(2**28 + 8,)),
    "chunks": lambda file: unwritten(file, shape=(2**24,), chunks=(1,)),
    "cells": lambda file: unwritten(
        file, shape=(2**24, 1), dtype=library("h5py").ref_dtype, classname="cell"
    ),
    "structs": lambda file: marked(file.create_dataset("x", data=[2**20] * 2), "struct", empty=1),
    "repeated": lambda file: refer(file, "x", [unwritten(file, "#refs#/a", (2**13, 2**14))] * 3),
    "doubling": doubling,
    "variables": lambda file: [unwritten(file, f"x{n}", (2**13, 2**14)) for n in range(17)],
    "subsystem": huge_subsystem,
}
UNDER_A_CAP = """
import resource, sys, h5py, matio, scipy.io
from prpy import PrpyError, loadmat
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28,) * 2)
for path in sys.argv[1:]:
    try:
        loadmat(path)
    except PrpyError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_what_is_too_large_is_refused_before_it_is_unpacked(tmp_path):
    for name, fill in TOO_LARGE.items():
        with mat73(tmp_path / f"{name}.mat") as file:
            fill(file)
    command = [sys.executable, "-c", UNDER_A_CAP, *(tmp_path / name for name in TOO_LARGE)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for name, line in zip(TOO_LARGE, lines, strict=True):
        assert f"larger than the limit of {16 if name == 'variables' else 2} GiB" in line, name


def test_a_chunk_may_not_inflate_past_its_size(path):
    x = np.random.default_rng(0).normal(size=(1000, 300))
    with mat73(path) as file:
        put(file, "sound", x, chunks=x.T.shape, compression="gzip", fletcher32=True)
        node = unwritten(file, shape=(128, 128), chunks=(128, 128), compression="gzip")
        node.id.write_direct_chunk((0, 0), zlib.compress(x.tobytes(), 0))
    assert_same(prload(path, "sound"), x)
    with pytest.raises(PrpyError, match="a chunk is larger than it states"):
        prload(path, "x")


def test_a_larger_file_may_hold_a_larger_variable(path):
    with mat73(path) as file:
        unwritten(file, shape=(2**15, 2**14))
        unwritten(file, "y", shape=(2**16, 2**16))
    with path.open("r+b") as file:
        file.truncate(2**26)
    with pytest.raises(PrpyError, match=r"y is larger than the limit of 6\.25 GiB"):
        loadmat(path)


@pytest.mark.parametrize("fill", [cell_in_itself, struct_in_itself, lambda file: chain(file, 101)])
def test_nesting_has_a_limit(path, fill):
    with mat73(path) as file:
        chain(file, 100)
    assert len(prload(path, "x")) == 2
    with mat73(path) as file:
        fill(file)
    with pytest.raises(PrpyError, match="x is nested more than 100 levels"):
        loadmat(path)


@pytest.mark.parametrize("name", ["x", "x/field"])
@pytest.mark.parametrize("way", ["link", "soft link", "storage", "virtual"])
def test_no_other_file_is_read(path, way, name):
    h5py, other = library("h5py"), str(path.with_name("other.mat"))
    save73(other, {"secret": ONE})
    with mat73(path) as file:
        put(file, "sound", ONE)
        if way == "link":
            file[name] = h5py.ExternalLink(other, "secret")
        elif way == "soft link":
            file["#refs#/out"] = h5py.ExternalLink(other, "/")
            file[name] = h5py.SoftLink("/#refs#/out/secret")
        elif way == "storage":
            unwritten(file, name, (1, 1), external=[(other, 0, 8)])
        else:
            layout = h5py.VirtualLayout((1, 1), "f8")
            layout[:] = h5py.VirtualSource(other, "secret", (1, 1))
            marked(file.create_virtual_dataset(name, layout), "double")
    with pytest.raises(PrpyError, match=r"^loadmat: x has .*another file"):
        loadmat(path)
    assert prload(path, "sound") == 1


def test_without_h5py_the_error_says_what_to_install(path, monkeypatch):
    monkeypatch.setattr(variables, "find_spec", lambda _: None)
    path.write_bytes(HEADER + bytes(1000))
    with pytest.raises(PrpyError, match=r"version 7\.3, which needs h5py.*pip install -U h5py"):
        loadmat(path)
