"""Where MATLAB's documentation differs from Octave, or Octave lacks the form."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

import prpy
from prpy import matlab as ml
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import as_array, as_cell

CUBE = np.arange(12.0).reshape(2, 3, 2)
BYTES = np.array([[200, 100]], np.uint8)
WITH_SHORTCUT = "sqrt log exp asin abs sign floor ceil fix round isnan double"
vectors = st.lists(st.integers(0, 5).map(float), min_size=1, max_size=8)
quickly = settings(max_examples=30, derandomize=True, deadline=None)

CASES = {
    "sum_of_all": ("sum", (CUBE, "all"), [[66]]),
    "sum_over_two_dimensions": ("sum", (CUBE, [1, 3]), [CUBE.sum((0, 2))]),
    "max_over_two_dimensions": ("max", (CUBE, [], [2, 3]), [[5], [11]]),
    "sum_of_no_rows": ("sum", ([], 1), np.empty((1, 0))),
    "mean_of_no_rows": ("mean", (np.empty((0, 2)),), [[nan, nan]]),
    "mean_omitting_nan": ("mean", ([1, nan, 4], "omitnan"), [[2.5]]),
    "nanstd": ("nanstd", ([[1, nan], [3, 5]],), [[2**0.5, 0]]),
    "nanmedian": ("nanmedian", ([[1, nan], [4, nan]],), [[2.5, nan]]),
    "median_of_nothing": ("median", ([],), [[nan]]),
    "median_of_bytes": ("median", (BYTES,), [[150]]),
    "max_including_nan": ("max", ([1, nan], [], "includenan"), [[nan]]),
    "cumsum_saturates": ("cumsum", (BYTES,), [[200, 255]]),
    "cumsum_reversed": ("cumsum", ([1, 2, 3], "reverse"), [[6, 5, 3]]),
    "diff_goes_on_in_the_next_dimension": ("diff", ([[1, 2], [4, 9]], 2), [[4]]),
    "round_to_decimals": ("round", ([1.25, 1234], 1), [[1.3, 1234]]),
    "round_to_digits": ("round", ([1234, 0], 2, "significant"), [[1200, 0]]),
    "cov_of_two_vectors": ("cov", ([1, 2, 3], [2, 4, 9]), [[1, 3.5], [3.5, 13]]),
    "corrcoef_of_a_constant": ("corrcoef", ([[1, 1], [2, 1]],), [[1, nan], [nan, nan]]),
    "spearman": ("corr", ([[1], [2], [9]], [[1], [3], [2]], "type", "Spearman"), [[0.5]]),
    "kendall": ("corr", ([[1], [2], [9]], [[1], [3], [2]], "type", "Kendall"), [[1 / 3]]),
    "evenly_spaced_quantiles": ("quantile", ([1, 2, 3, 4], 3), [[1.5, 2.5, 3.5]]),
    "union_with_empty_is_a_column": ("union", ([], [2, 1]), [[1], [2]]),
    "histcounts_closes_the_last_bin": ("histcounts", ([0, 1, 2, 3], [0, 1, 2]), [[1, 2]]),
    "maxk_puts_nan_last": ("maxk", ([1, nan, 3], 2), [[3, 1]]),
    "pdist_keeps_nan": ("pdist", ([[0, nan], [1, 1], [4, 2]], "chebychev"), [[nan, nan, 3]]),
    "pdist2_smallest": ("pdist2", ([[0], [5], [2]], 3, "cityblock", "Smallest", 2), [[1], [2]]),
    "knnsearch": ("knnsearch", ([[0], [5], [2]], [[3], [0]], "K", 2), [[3, 2], [1, 3]]),
    "smallest_magnitude": ("norm", ([inf, -2], -inf), [[2]]),
    "gamma_at_its_poles": ("gamma", ([-1, 0],), [[inf, inf]]),
}


@pytest.mark.parametrize("case", CASES)
def test_value(case):
    name, args, expected = CASES[case]
    result = as_array(getattr(ml, name)(*args))
    assert_allclose(result.astype(float), np.array(expected, float), strict=True)


@pytest.mark.parametrize(
    ("name", "args", "error", "message"),
    [
        ("sqrt", (BYTES,), MatlabError, "not defined for uint8"),
        ("zeros", (1e7,), MatlabError, "does not fit in memory"),
        ("zeros", (1.5,), MatlabError, "whole number"),
        ("perms", (list(range(30)),), MatlabError, "does not fit in memory"),
        ("sum", (1, 0), MatlabError, "dimension must be 1 or more"),
        ("max", ([1, 2], [1, 2, 3]), MatlabError, "1 x 2 and 1 x 3"),
        ("sort", (as_cell([1, 2]),), MatlabError, "nothing but text"),
        ("unique", (1, "legacy"), UnsupportedError, "'legacy'"),
        ("histcounts", ([1, 2], 5), UnsupportedError, "edges"),
        ("cast", (1, "int64"), UnsupportedError, "int64"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal(name, args, error, message):
    with pytest.raises(error, match=message):
        getattr(ml, name)(*args)


def test_old_and_new_class_names():
    a = prpy.iris()
    assert [ml.isa(a, name) for name in ("dataset", "prdataset", "datafile", "double")] == [
        1,
        1,
        0,
        0,
    ]
    assert ml.isa(prpy.ldc, "mapping") and not ml.isa(prpy.ldc, "function_handle")


def test_datasets_are_equal_by_their_fields():
    a = prpy.iris()
    assert ml.isequal(as_cell([a]), as_cell([prpy.iris()]))
    assert not ml.isequal(a, a * 2) and not ml.isequal(a, prpy.setprior(a, [0.5, 0.25, 0.25]))


@pytest.mark.parametrize("name", WITH_SHORTCUT.split())
def test_shortcut_for_scalars_agrees_with_arrays(name):
    values = [-inf, -2.5, -1.0, 0.0, 0.49999999999999994, 0.5, 3, 2.0**52 + 1, 1e308, inf, nan]
    function = getattr(ml, name)
    assert_allclose([function(one) for one in values], function(values)[0], rtol=1e-15)


@quickly
@given(vectors, vectors)
def test_sets_agree_with_python(a, b):
    values, first, inverse = (as_array(one) for one in ml.unique(a, "stable", nargout=3))
    distinct = list(dict.fromkeys(a))
    assert values.tolist() == [distinct]
    assert first.tolist() == [[a.index(one) + 1] for one in distinct]
    assert inverse.tolist() == [[distinct.index(one) + 1] for one in a]
    places = [b.index(one) + 1 if one in b else 0 for one in a]
    assert as_array(ml.ismember(a, b, nargout=2)[1]).tolist() == [places]
    for name, result in {
        "union": {*a, *b},
        "intersect": {*a} & {*b},
        "setxor": {*a} ^ {*b},
    }.items():
        assert as_array(getattr(ml, name)(a, b)).tolist() == [sorted(result)]


@quickly
@given(vectors)
def test_descending_sort_is_stable(a):
    order = sorted(range(1, len(a) + 1), key=lambda k: -a[k - 1])
    assert_array_equal(ml.sort(a, "descend", nargout=2)[1], np.array([order]).squeeze()[None])


def test_pca_diagonalises_the_covariance():
    x = +prpy.iris()
    coefficients, scores, variances, t_squared, explained, mean = ml.statistics_pca(x, nargout=6)
    assert_allclose(coefficients * variances.T @ coefficients.T, np.cov(x.T))
    assert_allclose(scores @ coefficients.T + mean, x)
    assert_allclose(t_squared, ml.mahal(x, x))
    assert_allclose(explained, 100 * variances / x.var(axis=0, ddof=1).sum())
    assert (coefficients.max(axis=0) == np.abs(coefficients).max(axis=0)).all()
    assert (
        ml.statistics_pca(x[:3]).shape == ml.statistics_pca(x, "NumComponents", 2).shape == (4, 2)
    )


@pytest.mark.parametrize(("metric", "middle"), [("sqeuclidean", 2), ("cityblock", 1)])
def test_kmeans(metric, middle):
    x = np.array([[0.0], [1], [5], [nan], [100], [102]])
    options = "Distance", metric, "Start", [[-50], [-60]]  # the second cluster starts empty
    clusters, centres, sums, d = ml.statistics_kmeans(x, 2, *options, nargout=4)
    assert_array_equal(clusters[:, 0], [1, 1, 1, nan, 2, 2])
    assert_array_equal(centres, [[middle], [101]])
    assert_array_equal(sums[:, 0], [d[:3, 0].sum(), 2])
    ml.rng(1)
    assert sorted(ml.statistics_kmeans(x, 2, "Replicates", 3, nargout=2)[1].flat) == [2, 101]


@pytest.mark.parametrize("name", ["sum", "any", "all", "max", "min", "find", "norm"])
def test_shortcut_for_vectors_agrees_with_the_general_function(name):
    function = general = getattr(ml, name)
    while hasattr(general.__wrapped__, "__wrapped__"):
        general = general.__wrapped__
    rows = [[3, 0, 3, -1, -1], [0, 0], [nan, 2, 1], [0, 5], [inf, 1], [1e-200, 1e-200], [1e200, 1]]
    for row in rows:
        for x in (np.array([row], float), np.array([row]).T > 0, np.array([row], float).T):
            for nargout in (1, 2)[: 1 + (name in ("max", "min", "find"))]:
                found, expected = (one(x, nargout=nargout) for one in (function, general))
                assert type(found) is type(expected)
                np.testing.assert_equal(found, expected)


def test_fminunc_takes_no_more_iterations_than_its_evaluations_allow():
    def rosenbrock(x):
        return 100 * (x[0, 1] - x[0, 0] ** 2) ** 2 + (1 - x[0, 0]) ** 2

    *_, flag, report = ml.fminunc(rosenbrock, [-1.2, 1], ml.optimset("MaxFunEvals", 9), nargout=4)
    assert (flag, report.iterations) == (0, 3)
