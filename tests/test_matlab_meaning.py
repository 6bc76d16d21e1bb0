"""Lines that run in both MATLAB and Python mean the same in both."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *


@pytest.mark.parametrize("count", [2, 3])
def test_two_lists_nest_with_the_data_outside(count):
    sets, untrained = [iris(), iris()[::10]], [nmc, knnc(1), ldc][:count]
    w = prmap(sets, untrained)
    expected = [[a * (a * u) * testc for u in untrained] for a in sets]
    assert_allclose(testc(sets, w), expected)
    assert_allclose(prmap(sets, w[0]) * testc, testc(sets, w[0]))


def test_two_lists_of_mappings_nest_with_the_first_outside():
    chains = prmap([scalem, pcam(2)], [ldc, qdc])
    assert chains[0][1].name == (scalem * qdc).name


@pytest.mark.parametrize("objects", [[0, 1, 2], (0, 1, 2), np.arange(3), range(3), [[0, 1, 2]]])
def test_seldat_takes_one_list_of_objects_from_the_first_class(objects):
    assert seldat(iris(), [], [], objects, full_output=True).rows.tolist() == [0, 1, 2]


def test_seldat_takes_a_list_for_each_class():
    assert_array_equal(
        seldat(iris(), [], [], [1, [], [0, 2]], full_output=True).rows, [1, 100, 102]
    )
    assert_array_equal(seldat(iris(), [1, 3], [], [4, 5], full_output=True).rows, [4, 105])


X = np.array([[1, 2.5, -3], [4, -0.5, 6], [0, 9, 1.5]])
HOLED = np.array([[1, np.nan], [4, 2], [0, 8]])


@pytest.mark.parametrize(
    ("x", "call", "expected"),
    [
        (X, ["mean"], [[5 / 3, 11 / 3, 1.5]]),
        (X, ["mean", 2], [[1 / 6], [19 / 6], [3.5]]),
        (X, ["sum", 1], [[5, 11, 4.5]]),
        (X, ["sum", "all"], [[20.5]]),
        (X[:1], ["sum"], [[0.5]]),
        (X, ["prod"], [[0, -11.25, -27]]),
        (X, ["median"], [[1, 2.5, 1.5]]),
        (X, ["var"], [[13 / 3, 283 / 12, 20.25]]),
        (X, ["var", 1], [[26 / 9, 283 / 18, 13.5]]),
        (X[:, 2:], ["std"], [[4.5]]),
        (X[:, 2:], ["std", 0, 2], [[0], [0], [0]]),
        (X, ["max"], [[4, 9, 6]]),
        (X, ["max", 1], [[1, 2.5, 1], [4, 1, 6], [1, 9, 1.5]]),
        (X, ["min", [], 2], [[-3], [-0.5], [0]]),
        (X, ["sort"], [[0, -0.5, -3], [1, 2.5, 1.5], [4, 9, 6]]),
        (X[:2], ["sort", "descend"], [[4, 2.5, 6], [1, -0.5, -3]]),
        (X[:2], ["sort", 2, "descend"], [[2.5, 1, -3], [6, 4, -0.5]]),
        (X[:2], ["cumsum"], [[1, 2.5, -3], [5, 2, 3]]),
        (X[:2], ["flip"], X[1::-1]),
        (X, ["diff"], [[3, -3, 9], [-4, 9.5, -4.5]]),
        (X, ["diff", 2, 2], [[-7], [11], [-16.5]]),
        (X, ["round"], [[1, 3, -3], [4, -1, 6], [0, 9, 2]]),
        (X, ["mod", 0], X),
        (X, ["all"], [[0, 1, 1]]),
        (X[:2, :2], ["cov"], [[4.5, -4.5], [-4.5, 4.5]]),
        (HOLED, ["max"], [[4, 8]]),
        (HOLED, ["mean"], [[5 / 3, np.nan]]),
        (HOLED, ["nanvar"], [[13 / 3, 18]]),
    ],
)
def test_a_function_s_name_means_what_it_does_in_matlab(x, call, expected):
    for result in (mapm(x, *call), prdataset(x) * mapm(*call)):
        assert result.shape == np.shape(expected)
        assert_allclose(result, expected)


def test_a_name_sees_an_object_as_a_row_or_an_image():
    assert_allclose(filtm(X, "std"), X.std(axis=1, ddof=1, keepdims=True))
    assert_allclose(filtm(X, "sum", 1), X)
    assert filtm(prdataset(X), "sort").featsize == (3,)
    assert_allclose(filtm(im2obj(X), "mean"), [X.mean(axis=0)])
    assert_allclose(filtim(X, "cumsum"), X.cumsum(axis=0))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (["unique"], r"'unique' does not mean the same.*np\.unique"),
        (["sum", 0], "the dimension must be a whole number from 1"),
        (["sum", 3], "no dimension 3"),
        (["mean", 1, "omitnan"], "'mean' cannot take the arguments"),
        (["max", 0, 2], "both a second matrix and a dimension"),
        (["std", [1, 2, 3]], "got the weights"),
        (["sort", "up"], "got the direction"),
    ],
)
def test_other_uses_of_a_name_are_refused(call, message):
    with pytest.raises(PrpyError, match=f"mapm: .*{message}"):
        mapm(X, *call)


def test_a_function_itself_keeps_its_own_meaning():
    assert mapm(X, np.mean) == X.mean()


def test_a_named_function_keeps_its_meaning_when_stored(tmp_path):
    save(tmp_path / "w.prpy", pickle.loads(pickle.dumps(mapm("std"))))
    assert_allclose(X * load(tmp_path / "w.prpy"), [X.std(axis=0, ddof=1)])


def test_minus_infinity_is_no_label():
    nlab, lablist = renumlab([3, -np.inf, np.nan, 1])
    assert (nlab.tolist(), lablist.tolist()) == ([2, 0, 0, 1], [1, 3])


def test_a_rule_keeps_the_outputs_for_several_sets_apart():
    sets, v = [iris()[::2], iris()[1::2]], stacked([ldc(iris()), nmc(iris())])
    assert_allclose(sets * v * maxc, [a * v * maxc for a in sets])
    assert_allclose(prmap(sets, list(+v)) * maxc, [a * v * maxc for a in sets])
