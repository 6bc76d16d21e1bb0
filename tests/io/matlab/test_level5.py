"""Text, many small cells and unreadable variables in files of version 7."""

import zlib
from struct import pack

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from prpy import PrpyError, loadmat, prload, savemat
from prpy.io.matlab import elements
from prpy.io.matlab.vectorised_check import check_arrays
from tests.io.matlab_files import assert_same, cell, element, matrix, save7

CELL, STRUCT, CHAR, DOUBLE = 1, 2, 4, 6
SEVEN = matrix(DOUBLE, (1, 1), element(2, b"\7"), name=b"seven")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.mat"


@pytest.mark.parametrize(
    ("data_type", "codec", "unit"),
    [
        (4, "utf-16-le", "<u2"),
        (17, "utf-16-le", "<u2"),
        (16, "utf-8", "u1"),
        (18, "utf-32-le", "<u4"),
    ],
)
def test_three_dimensions_of_text_with_emoji(path, data_type, codec, unit):
    words = np.array([["😀a", "é水"], ["plain", "🚀🧬"], ["", "b😀"]])
    rows = [np.frombuffer(word.encode(codec), unit) for word in words.flat]
    units = np.array([np.pad(row, (0, 8 - len(row)), constant_values=32) for row in rows])
    units = units.reshape(3, 2, 8).transpose(0, 2, 1)
    text = matrix(CHAR, units.shape, element(data_type, units.tobytes("F")), name=b"text")
    save7(path, text, SEVEN)
    text, seven = loadmat(path).values()
    assert (text.tolist(), seven) == (words.tolist(), 7)


@pytest.mark.parametrize("length", [3, 4, 7], ids=["characters", "utf-16", "utf-8"])
def test_any_way_to_count_utf8_text(path, length):
    save7(path, matrix(CHAR, (1, length), element(16, "é😀a".encode()), name=b"text"))
    assert loadmat(path) == {"text": "é😀a"}


def test_an_unreadable_variable_spares_the_others(path):
    save7(path, matrix(99, (1, 1), element(2, b"\1"), name=b"odd"), SEVEN)
    with pytest.warns(UserWarning, match="odd was not converted: .*no known class"):
        assert loadmat(path)["seven"] == 7
    with pytest.raises(PrpyError, match="odd was not converted"):
        prload(path, "odd")


def test_truth_values_beside_complex_numbers(path):
    mask = scipy.sparse.csc_matrix(np.eye(2, dtype=bool))
    values = {"yes": np.array([[True, False]]), "z": np.complex64(1 + 2j), "mask": mask}
    scipy.io.savemat(path, {"s": values})
    assert_same(prload(path, "s"), values)


def test_numbers_count_at_the_size_of_their_class(path):
    count = 2**28 + 8
    save7(path, matrix(DOUBLE, (1, count), element(2, bytes(count)), name=b"narrow"))
    with pytest.raises(PrpyError, match="narrow is larger than the limit of 2 GiB"):
        loadmat(path)


@pytest.mark.parametrize("compressed", [False, True])
def test_large_arrays_are_their_own(path, compressed):
    x = np.arange(300_000.0).reshape(-1, 3)
    scipy.io.savemat(path, {"a": 1, "x": cell("before", x, x, "after")}, do_compression=compressed)
    loaded = prload(path, "x")
    path.write_bytes(b"")
    loaded[1] += 1
    assert_same(loaded, ["before", x + 1, x, "after"])


def numbers(array_class, data_type, dtype, values):
    return matrix(
        array_class, (1, len(values)), element(data_type, np.array(values, dtype).tobytes())
    )


def struct(width, *items):
    names = b"".join((b"f%d" % n).ljust(width, b"\0") for n in range(len(items)))
    return matrix(STRUCT, (1, 1), pack("<HHi", 5, 4, width), element(1, names), *items)


SMALL = st.lists(st.integers(0, 1), max_size=2)
LOOKS_LIKE_ARRAYS = [14, 0, 14, 16, 6, 8, 6, 0]
LEAVES = st.one_of(
    st.builds(numbers, st.sampled_from([6, 7, 9, 0x209]), st.just(2), st.just("u1"), SMALL),
    st.builds(numbers, st.sampled_from([6, 7]), st.just(9), st.just("<f8"), SMALL),
    st.sampled_from(["abcd", "éé", "😀"]).map(
        lambda t: matrix(CHAR, (1, 4), element(16, t.encode()))
    ),
    st.sampled_from(["abc", "ab水", "😀a"]).map(
        lambda t: matrix(CHAR, (1, 3), element(4, t.encode("utf-16-le")))
    ),
    st.sampled_from(
        [
            element(14, b""),
            matrix(CELL, (0, 0)),
            numbers(13, 6, "<u4", LOOKS_LIKE_ARRAYS),
            matrix(DOUBLE, (1, 1), pack("<HH4B", 2, 1, 9, 0, 0, 0)),
            matrix(DOUBLE, (1, 2, 3), element(2, bytes(range(6)))),
            matrix(DOUBLE | 0x800, (1, 1), element(2, b"\1"), element(2, b"\2")),
        ]
    ),
)
ARRAYS = st.recursive(
    LEAVES,
    lambda arrays: st.lists(arrays, min_size=1, max_size=3).flatmap(
        lambda items: st.sampled_from([matrix(CELL, (1, len(items)), *items), struct(8, *items)])
    ),
    max_leaves=6,
)


def read_with(many, path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(elements, "_MANY", many)
        try:
            return prload(path, "cells")
        except PrpyError:
            return "refused"


@given(st.lists(ARRAYS, min_size=1, max_size=10))
def test_many_cells_are_read_as_few_are(tmp_path_factory, arrays):
    path = tmp_path_factory.getbasetemp() / "cells.mat"
    save7(path, matrix(CELL, (1, len(arrays)), *arrays, name=b"cells"))
    assert check_arrays(memoryview(b"".join(arrays)), "<", len(arrays))
    at_once = read_with(1, path)
    assert isinstance(at_once, list)
    assert_same(at_once, read_with(10**9, path))


@given(st.lists(ARRAYS, min_size=1, max_size=3), st.integers(0, 999), st.integers(0, 255))
def test_no_fault_passes_among_many_cells_that_is_noticed_among_few(
    tmp_path_factory, arrays, index, byte
):
    path, data = tmp_path_factory.getbasetemp() / "cells.mat", bytearray(b"".join(arrays))
    data[index % len(data)] = byte
    save7(path, matrix(CELL, (1, len(arrays)), data, name=b"cells"))
    if isinstance(at_once := read_with(1, path), list):
        assert_same(at_once, read_with(10**9, path))


def test_nesting_is_limited_among_many_cells(path):
    deep = seven = numbers(DOUBLE, 9, "<f8", [7])
    for _ in range(99):
        deep = matrix(CELL, (1, 1), deep)
    save7(path, matrix(CELL, (1, 100), *[seven] * 99, deep, name=b"cells"))
    assert len(prload(path, "cells")) == 100
    save7(path, matrix(CELL, (1, 100), *[seven] * 99, matrix(CELL, (1, 1), deep), name=b"cells"))
    with pytest.raises(PrpyError, match="nested more than 100 levels"):
        loadmat(path)


def test_empty_cells_count_towards_the_limit(path):
    save7(path, matrix(CELL, (1, 2**23), element(14, b"") * 2**23, name=b"cells"))
    with pytest.raises(PrpyError, match="cells is larger than the limit of 2 GiB"):
        loadmat(path)


def test_what_this_computer_cannot_hold_is_refused(path, monkeypatch):
    scipy.io.savemat(path, {"a": np.zeros(2**17), "b": 7}, do_compression=True)
    monkeypatch.setattr("prpy.core.memory.memory_size", lambda: 2**20)
    with pytest.raises(PrpyError, match=r"the limit here is .* fewer variables"):
        loadmat(path)
    assert prload(path, "b") == 7


def test_savemat_states_true_sizes_around_text_that_it_encodes_again(path):
    savemat(path, {"cells": [{"name": "é水"}] * 50})
    data = zlib.decompress(path.read_bytes()[136:])
    assert check_arrays(memoryview(data[56:]), "=", 50)


def test_a_fault_among_many_cells_is_noticed(path):
    sound = numbers(DOUBLE, 9, "<f8", [1, 2])
    overlong = sound[:52] + (2**20).to_bytes(4, "little") + sound[56:]
    save7(path, matrix(CELL, (1, 1000), *[sound] * 998, overlong, sound, name=b"cells"))
    with pytest.raises(PrpyError, match="runs past the variable's end"):
        prload(path, "cells")
