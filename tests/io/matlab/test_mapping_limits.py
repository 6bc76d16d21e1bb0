"""A small file cannot make the loading of a mapping take much memory or time."""

import tracemalloc

import numpy as np
import pytest
import scipy.io
from scipy import sparse

from prpy import *
from prpy.io.matlab.mappings import mapping_from
from prpy.io.matlab.values import Fields, as_cell

WIDE = 2.0**24


def cells(*items):
    return as_cell(list(items), (1, len(items)))


def node(routine, data, inputs=0.0, outputs=0.0, kind="trained", **more):
    sizes = {"size_in": inputs, "size_out": outputs}
    return {"mapping_file": routine, "mapping_type": kind, "data": data} | sizes | more


def svm(kernel):
    return node("svc", cells([], np.eye(2), np.ones((3, 1)), kernel, [1.0, 2]), 2.0, 2.0)


@pytest.fixture
def loaded(tmp_path):
    def within_memory(w):
        scipy.io.savemat(tmp_path / "w.mat", {"w": w})
        tracemalloc.start()
        try:
            return prload(tmp_path / "w.mat", "w")
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert peak < 2**26

    return within_memory


ALL_BUT_ONE = node("featsel", cells(1.0, 1.0), WIDE, WIDE - 1)
SPARSE = node("affine", {"rot": sparse.csc_array((2**18, 2**9)), "offset": 0.0}, 2.0**18, 2.0**9)
SLOW = node("tsnem", cells(2.0, 2.0, 5.0, 1e12), kind="untrained")
OLD = {"m": "exp", "d": 0.0, "k": 1e9, "c": 1e9, "l": [], "v": 1.0, "p": [], "s": 0.0}


@pytest.mark.parametrize(
    ("w", "reason"),
    [
        (node("onec", 1.0, 2 * WIDE, 2.0), "its size_in"),
        (node("stacked", cells(*[ALL_BUT_ONE] * 50)), "its parts state"),
        (OLD, "its parts state"),
        (node("stacked", cells(*[SPARSE] * 3)), "with the zeros filled in"),
        (svm(SLOW), "not run while a file loads"),
        (svm(node("kernelm", cells(SLOW), kind="untrained")), "not run while a file loads"),
    ],
)
def test_what_would_be_costly_is_refused_first(loaded, w, reason):
    with pytest.raises(PrpyError, match=reason):
        loaded(w)


@pytest.mark.parametrize(("routine", "data"), [("onec", 3.0), ("randomforestc", cells(3.0))])
def test_memory_does_not_grow_with_the_square_of_a_stated_size(loaded, routine, data):
    w = loaded(node(routine, data, 30_000.0, 30_000.0))
    assert np.flatnonzero(+(np.zeros((1, 30_000)) * w)).tolist() == [2]


def test_a_tree_that_shares_its_nodes_counts_as_its_expansion():
    w = Fields(node("onec", 1.0, 2.0, 2.0))
    for _ in range(40):
        w = Fields(node("stacked", [w, w], None, None))
    with pytest.raises(PrpyError, match="more than 131,072 parts"):
        mapping_from(w)
