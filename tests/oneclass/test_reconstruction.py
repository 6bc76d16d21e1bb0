from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.oneclass.scores import distances, normal, squared

X, Z = normal(20, 2), normal(5, 2, seed=1)


def test_centroids_are_the_means_of_their_nearest_targets():
    w = kmeans_dd(X, 0.1, 3, 0, rng=0)
    nearest = squared(X, w.w).argmin(axis=1)
    assert_allclose(w.w, [X[nearest == one].mean(axis=0) for one in range(3)])
    assert_allclose(distances(w, Z), squared(Z, w.w).min(axis=1) ** 0.5)


def test_two_centres_are_the_best_pair():
    w, d = kcenter_dd(X, 0, 2, rng=0), squared(X, X) ** 0.25
    assert_allclose(
        w.threshold, min(d[:, pair].min(1).max() for pair in combinations(range(20), 2))
    )
    assert_allclose(distances(w, Z), squared(Z, w.w).min(axis=1) ** 0.25)


@pytest.mark.parametrize("routine", [kmeans_dd, kcenter_dd])
def test_fewer_targets_than_prototypes(routine):
    assert sorted(routine(np.array([[1], [1], [3]])).w.ravel()) == [1, 3]


def test_the_map_is_that_of_som():
    w, grid = som_dd(X, 0.1, [2, 3], 4, rng=0), som(X, [2, 3], 4, rng=0)
    assert_allclose(distances(w, Z), -(Z * grid).data.max(axis=1))
    assert len(prplotsom(w)) == 5


@pytest.mark.parametrize("shape", [(30, 5), (6, 20)])
def test_pca_against_the_svd(shape):
    x, z = normal(*shape), normal(4, shape[1], seed=1)
    minor = np.linalg.svd(x - x.mean(axis=0))[2][2:]
    expected = np.square((z - x.mean(axis=0)) @ minor.T).sum(axis=1)
    assert_allclose(distances(pca_dd(x, 0.1, 2), z), expected)


@pytest.mark.parametrize(("x", "dim"), [(X, 1), (X[:, [0, 1, 1]], 1), (X[:, :1], 0), (X.T, 0)])
def test_a_fraction_leaves_a_direction_to_measure_in(x, dim):
    w = pca_dd(x, 0.1, 0.999)
    assert w.dim == dim
    assert w.threshold > 0.01


def test_rounding_rejects_nothing_in_the_subspace():
    mixing = normal(2, 4)
    assert istarget(Z @ mixing * pca_dd(X @ mixing, 0.1, 2) * labeld).all()


def test_a_timestamp_leaves_the_other_features_their_digits():
    x = np.c_[X, 1e10 * normal(20, seed=2)]
    times, others = x[:, 2] - x[:, 2].mean(), X - X.mean(axis=0)
    residuals = others - np.outer(times, times @ others / (times @ times))
    assert_allclose(distances(pca_dd(x, 0.1, 1), x), np.square(residuals).sum(axis=1), rtol=1e-8)


@pytest.mark.parametrize("n", [0, 1.5, 3, np.inf])
def test_other_numbers_of_components_are_refused(n):
    with pytest.raises(PrpyError, match="pca_dd: n must be"):
        pca_dd(X, 0.1, n)
