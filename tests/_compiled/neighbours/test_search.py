import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy._compiled.neighbours import search
from tests import naive
from tests.strategies import KINDS, points

QUANTISED = "tree", "quantised"


@pytest.fixture(params=["tree", "quantised", "feature tree", "insertion", "selection"])
def method(request, monkeypatch):
    monkeypatch.setattr(search, "_feature_tree_pays", lambda *_: request.param == "feature tree")
    monkeypatch.setattr(search, "_quantisation_pays", lambda *_: request.param in QUANTISED)
    monkeypatch.setattr(search, "_tree_pays", lambda *_: request.param == "tree")
    monkeypatch.setattr(search, "_insertion_pays", lambda *_: request.param == "insertion")


def check(queries, references, k):
    found = search.nearest(queries, references, k)
    distances, indices = naive.neighbours(queries, references, k)
    assert_allclose(found.distances, distances, rtol=1e-13)
    # The twin adds in another order, so distances that differ by rounding may swap.
    other = found.indices != indices
    reached = np.take_along_axis(naive.distances(queries, references), found.indices, axis=1)
    assert_allclose(reached[other], distances[other], rtol=1e-13)
    assert all(len(set(row)) == k for row in found.indices)
    return other.sum()


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize("n_features", [1, 3, 16, 17, 97])
@pytest.mark.parametrize("kind", KINDS)
def test_search_is_exact(kind, n_features):
    x = points(kind, 1200, n_features)
    swapped = check(x[:500], x[500:], 1) + check(x[:131], x, 7) + check(x[:300], x[:300], 300)
    assert swapped == 0 or kind == "outlier"


@pytest.mark.usefixtures("method")
def test_differences_that_float32_cannot_see():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20, 30))[rng.integers(20, size=900)] + 1e-9 * rng.normal(size=(900, 30))
    assert check(x, x, 3) == 0


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_tight_clusters_far_from_the_centre(dtype):
    x = points("normal", 900, 9)
    x[:, 0] = np.arange(900) % 3 * 1e5
    assert check(x.astype(dtype), x[:850].astype(dtype), 3) == 0


@pytest.mark.parametrize("k", [1, 4, 700, 1100])
def test_of_many_equal_objects_the_first_are_found(k):
    x = points("whole", 1100, 2)
    x[::2] = 0
    assert check(x + np.array([0.25, 0]), x, k) == 0


@pytest.mark.parametrize(("queries", "duplicates"), [(4000, 200), (500, 2000)])
def test_a_few_percent_of_duplicates_or_few_queries_leave_the_spare_ones_out(queries, duplicates):
    x = points("normal", 4000, 2)
    x[:duplicates] = 0
    assert len(search._without_spare_duplicates(x, 3, queries)) == len(x) - duplicates + 3
    assert check(x[: min(queries, 800)], x, 3) == 0


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize(("queries", "references"), [(1, 1), (1, 33), (33, 1), (65, 64), (129, 97)])
def test_sizes_round_a_panel(queries, references):
    assert check(points("whole", queries, 20, 1), points("whole", references, 20), 1) == 0


@pytest.mark.usefixtures("method")
def test_nearest_per_group(digits):
    x, sizes = +digits, np.array([700, 1, 299])
    expected = [
        naive.distances(x[1000:1200], g).min(axis=1) for g in np.split(x[:1000], [700, 701])
    ]
    assert_allclose(search.nearest_per_group(x[1000:1200], x[:1000], sizes).T, expected)


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize("kind", ["normal", "whole", "duplicates"])
@pytest.mark.parametrize("k", [5, 16, 17, 48])
@pytest.mark.parametrize("references", [48, 49, 200])
def test_ties_stay_in_order(kind, k, references):
    x = points(kind, references, 2)
    assert check(x, x, k) == 0
