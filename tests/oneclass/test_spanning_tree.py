import numpy as np
import pytest
from hypothesis import assume, given, settings
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path

from prpy import *
from tests.oneclass.scores import distances, normal, squared
from tests.strategies import matrices


def to_segment(z, a, b):
    along = np.clip((z - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
    return np.linalg.norm(z - a - along[:, None] * (b - a), axis=1)


@settings(max_examples=30)
@given(matrices(8, kinds=("normal", "whole", "duplicates", "far", "flat")))
def test_against_projecting_on_each_edge(x):
    z, x = x[:4], x[4:]
    distinct = np.unique(x, axis=0)
    assume(len(distinct) > 1)
    w, tree = mst_dd(x, 0, full_output=True)
    lengths = minimum_spanning_tree(np.sqrt(squared(distinct, distinct))).data
    assert_allclose(
        np.sort(np.linalg.norm(x[tree[:, 0]] - x[tree[:, 1]], axis=1)), np.sort(lengths)
    )
    assert_allclose(w.threshold, lengths.max())
    expected = np.min([to_segment(z, *x[edge]) for edge in tree], axis=0)
    assert_allclose(distances(w, z), expected, atol=1e-12)


@pytest.mark.parametrize("n", [1, 2, 5, 100])
def test_the_longest_paths_are_kept(n):
    x = normal(30, 2)
    graph, kept = minimum_spanning_tree(np.sqrt(squared(x, x))).toarray(), set()
    for _ in range(n):
        lengths, before = shortest_path(graph, directed=False, return_predecessors=True)
        start, end = divmod(np.nan_to_num(lengths, posinf=0).argmax(), len(x))
        while end != start:
            end, last = before[start, end], end
            graph[end, last] = graph[last, end] = 0
            kept.add((min(end, last), max(end, last)))
    assert set(map(tuple, mst_dd(x, 0.1, n).tree)) == kept


def test_with_few_paths_the_threshold_is_on_the_targets():
    x = normal(50, 2)
    assert istarget(x * mst_dd(x, 0.2, 1) * labeld).sum() == 40
