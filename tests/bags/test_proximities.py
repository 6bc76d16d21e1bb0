"""Bag distances, kernels and statistics against their definitions, pair by pair."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist

import prpy as pr
from prpy import PrpyError
from prpy.bags import tiles
from tests.bags.data import bag_labels, random_bags


def squared(x, y):
    return cdist(x, y, "sqeuclidean")


def assignment(d):
    return d[linear_sum_assignment(d)].sum()


def covariance(x):
    return np.atleast_2d(np.cov(x.T)) if len(x) > 1 else np.zeros((x.shape[1],) * 2)


def mahalanobis(x, y):
    d = x.mean(axis=0) - y.mean(axis=0)
    return d @ np.linalg.pinv(covariance(x) + covariance(y), 1e-13) @ d / 2


def graph_sum(x, y, threshold, gamma):
    u, v = (1 / (squared(z, z) < threshold**2).sum(axis=1) for z in (x, y))
    return u @ np.exp(-gamma * squared(x, y)) @ v


def normalised(k):
    return lambda x, y, *p: k(x, y, *p) / np.sqrt(k(x, x, *p) * k(y, y, *p))


def rbf_mean(x, y, width):
    return np.exp(-squared(x, y) / width**2).mean()


def random_walks(x, y, threshold, width, decay):
    k = np.exp(-squared(x, y) / width).ravel()
    edges = np.kron(squared(x, x) < threshold**2, squared(y, y) < threshold**2)
    return np.linalg.inv(np.eye(len(k)) - decay * np.outer(k, k) * edges).sum()


def shortest_paths(x, y, threshold, width, edge_width, alpha):
    k = np.exp(-squared(x, y) / width)
    p, q = (floyd_warshall((squared(z, z) < threshold**2) * 1.0) for z in (x, y))
    return sum(
        (k[i, j] * k[m, n]) ** alpha * np.exp(-abs(p[i, m] - q[j, n]) / edge_width) ** (1 - alpha)
        for (i, m), (j, n) in product(np.argwhere(p < np.inf), np.argwhere(q < np.inf))
    )


OF_MATRIX = {
    "minmin": np.min,
    "summin": lambda d: (d.min(0).sum() + d.min(1).sum()) / 2,
    "meanmin": lambda d: (d.min(0).mean() + d.min(1).mean()) / 2,
    "meanmean": np.mean,
    "hausdorff": lambda d: max(d.min(0).max(), d.min(1).max()),
    "linass": assignment,
    "emd": lambda d: assignment(d.repeat(d.shape[1], 0).repeat(len(d), 1)) / d.size,
}
OF_BAGS = {
    "mahalanobis": (mahalanobis, []),
    "miRBF": (normalised(rbf_mean), [1.5]),
    "mmd": (lambda x, y, w: rbf_mean(x, x, w) - 2 * rbf_mean(x, y, w) + rbf_mean(y, y, w), [2]),
    "miGraph": (normalised(graph_sum), [1.5, 0.4]),
    "rwk": (random_walks, [1.5, 2, 0.02]),
    "spk": (shortest_paths, [1.5, 2, 3, 0.3]),
}


def pair_by_pair(function, a, b):
    return np.array([[function(x, y) for y in pr.getbags(b)] for x in pr.getbags(a)])


@pytest.mark.parametrize("ktype", [*OF_MATRIX, *OF_BAGS])
@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(1, 5), st.booleans(), st.sampled_from([2, 9, 512]))
def test_against_the_definition(ktype, seed, width, tied, side):
    largest = 6 if ktype in ("rwk", "spk") else 12
    a, b = random_bags(5, width, largest, rng=seed), random_bags(4, width, largest, rng=seed + 1)
    a, b = (pr.setdat(one, np.round(+one)) if tied else one for one in (a, b))
    function, kpar = OF_BAGS.get(ktype, (lambda x, y: OF_MATRIX[ktype](squared(x, y)), []))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tiles, "_TILE_SIDE", side)
        d = a * pr.milproxm(b, ktype, kpar)
    assert_allclose(+d, pair_by_pair(lambda x, y: function(x, y, *kpar), a, b), 1e-8, 1e-10)
    assert (d.labels.tolist(), d.featlab.tolist()) == ([*bag_labels(a)], [*bag_labels(b)])


@pytest.mark.parametrize("ktype", OF_MATRIX)
def test_other_distances_between_instances(ktype):
    a = random_bags(6, 3, rng=1)
    expected = pair_by_pair(lambda x, y: OF_MATRIX[ktype](cdist(x, y, "cityblock")), a, a)
    assert_allclose(+pr.milkernel(a, None, ktype, "c"), expected, atol=1e-12)


def test_memory_is_not_that_of_all_pairs_of_instances():
    a = pr.genmil(np.random.default_rng(0).normal(size=(2, 2000, 2)))
    pr.milkernel(a[:9])  # so that nothing is imported or compiled below
    tracemalloc.start()
    for ktype, kpar in ("hausdorff", None), ("miGraph", [1, 1]):
        pr.milkernel(a, None, ktype, kpar)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2000**2


def test_statistics_of_each_bag():
    a = pr.setfeatlab(random_bags(8, rng=3), ["x", "y"])
    expected = [
        [*x.mean(0), *x.sum(0), *x.min(0), *x.max(0), *covariance(x).ravel()[[0, 1, 3]], len(x)]
        for x in pr.getbags(a)
    ]
    d = a * pr.milvector(a, ["m", "s", "e", "c", "n"])
    assert_allclose(+d, expected, atol=1e-12)
    assert d.featlab[[0, 6, 9, 11]].tolist() == ["mean x", "max x", "cov x y", "nr.inst"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["near"], "ktype must be one of"),
        (["miGraph", 1], r"\[threshold, gamma\]"),
        (["miRBF", 0], "the width in kpar must be"),
        (["rwk", [9, 9, 0.9]], "sum over all walks is infinite"),
    ],
)
def test_bad_parameters(arguments, message):
    with pytest.raises(PrpyError, match=message):
        pr.milkernel(random_bags(5, rng=1), None, *arguments)
