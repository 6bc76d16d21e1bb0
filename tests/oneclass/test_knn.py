import math

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

from prpy import *
from prpy.oneclass.knn import _ranked_lower_bounds
from prpy.oneclass.threshold import upper_threshold
from tests.oneclass.scores import distances, normal, squared
from tests.strategies import matrices


def naive_scores(z, x, k, method, skip=0):
    d = squared(z, x)
    rows = d.argsort(axis=1, kind="stable")[:, skip : k + skip]
    if method == "delta":
        return np.square((x[rows] - z[:, None]).mean(axis=1)).sum(axis=1)
    least = np.take_along_axis(d, rows, axis=1)
    return least[:, -1] if method == "kappa" else least.mean(axis=1)


def naive_k(x):
    half = x.shape[1] / 2
    volumes = (math.pi * np.sort(squared(x, x))[:, 1:]) ** half / math.gamma(half + 1)
    return np.log(np.arange(1, len(x)) / np.where(volumes, volumes, 1e-20)).sum(0).argmax() + 1


@pytest.mark.parametrize("method", ["kappa", "delta", "gamma"])
@settings(max_examples=15)
@given(x=matrices(8, kinds=("normal", "whole", "duplicates", "far", "flat")))
def test_against_sorting(method, x):
    z, x = x[:3], x[3:]
    w = knndd(x, 0.2, 3, method)
    assert_allclose(distances(w, z), naive_scores(z, x, 3, method), atol=1e-13)
    assert_allclose(w.threshold, upper_threshold(naive_scores(x, x, 3, method, 1), 0.2), atol=1e-13)
    if method != "delta":
        v = dknndd(squared(x, x), 0.2, 3, method)
        assert_allclose(+(squared(z, x) * v), +(z * w), atol=1e-13)


GRID = np.indices((25, 25)).reshape(2, -1).T + normal(625, 2) / 30


@pytest.mark.parametrize(
    ("x", "k"),
    [
        (normal(600, 2), 1),
        (normal(30, 3), 1),
        (GRID, 8),
        (GRID[:300], 4),
        (normal(40, 2).repeat(15, axis=0), 14),
    ],
)
def test_the_default_k_is_that_of_trying_all(x, k):
    assert knndd(x).k == naive_k(x) == k


@pytest.mark.parametrize("method", ["kappa", "delta", "gamma"])
def test_a_chosen_k_gives_the_threshold_of_a_given_one(method):
    x = GRID[:300]
    assert_allclose(knndd(x, 0.1, None, method).threshold, knndd(x, 0.1, 4, method).threshold)


@pytest.mark.parametrize("scale", [1e-140, 1, 1e140])
def test_the_histogram_bounds_sorted_distances_closely(scale):
    x, ranks = normal(200, 2).round(1) * scale, np.arange(200)
    d = squared(x[:9], x)
    bounds, exact = _ranked_lower_bounds(d, ranks), np.sort(d)
    assert (bounds <= exact).all()
    assert_allclose(bounds, exact, rtol=1 / 64)


def test_volumes_that_overflow_do_not_decide_k():
    assert knndd(np.c_[GRID[:100], np.zeros(100)] * 1e140).k == naive_k(
        np.c_[GRID[:100], np.zeros(100)]
    )


def test_limits_of_k():
    x = normal(7, 2)
    assert knndd(x, 0.1, 0).k == knndd(x, 0.1, -1).k == dknndd(squared(x, x), 0.1, 0).k == 3
    with pytest.raises(PrpyError, match=r"knndd: k = 7 needs at least 8 targets.*Lower k"):
        knndd(x, 0.1, 7)


@pytest.mark.parametrize("routine", [dknndd, dnndd])
def test_negative_dissimilarities_are_refused(routine):
    d = squared(normal(7, 2), normal(7, 2))
    for call in (lambda: routine(-d), lambda: -d * routine(d)):
        with pytest.raises(PrpyError, match="below 0"):
            call()


def test_a_target_that_is_no_prototype_keeps_its_nearest():
    d = np.array([[0, 4], [4, 0], [1, 3], [6, 2], [9, 5]])
    assert dknndd(d, 0).threshold == 5
    assert dknndd(d, 0.6).threshold == 3  # between 2 and the prototypes' 4
