import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from prpy import *


@pytest.mark.parametrize(
    "labels",
    [
        ["b", None, "a"],
        ["b", np.nan, "a"],
        np.array(["b", "", "a"]),
        [["b"], [None], ["a"]],
        [[7, np.nan, 0]],
        [7, None, 0],
        [True, None, False],
        np.array([b"b", b"", b"a"]),
        pd.Series(["b", pd.NA, "a"], dtype="string"),
        pd.Series([7, pd.NA, 0], dtype="Int64"),
        pd.Categorical(["b", None, "a"]),
    ],
    ids=repr,
)
def test_labels_in_any_form(labels):
    a = prdataset(np.eye(3), labels)
    assert a.nlab.tolist() == [2, 0, 1]
    assert prdataset(np.eye(3), getlab(a)).nlab.tolist() == [2, 0, 1]


def test_large_whole_names_stay_apart():
    a = prdataset(np.eye(3), [2**60, None, 2**60 + 1])
    assert getlab(a)[[0, 2]].tolist() == [2**60, 2**60 + 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.eye(3), [1, 2]), "got 2 labels for 3 objects"),
        ((np.eye(3), [1]), "got 1 label for 3 objects"),
        ((np.eye(2), [1, "a"]), "mix strings"),
        ((np.eye(2), np.eye(2)), "a row or a column"),
        (([[1, 2], [3]],), "rows of equal length"),
        (([["1", "2"]],), "real numbers"),
        ((np.eye(2) * 1j,), "real numbers"),
        ((np.zeros((2, 2, 2)),), r"reshape\(len"),
        ((pd.DataFrame({"x": [1], "kind": ["a"]}),), "column 'kind' is not numeric"),
        ((np.eye(2), [1, 2], "prior", [1, 2, 3]), "2 shares"),
        ((np.eye(2), [1, 2], "prior", [-1, 2]), "shares of 0 or more"),
        ((np.eye(2), [1, 2], "featsize", [2, 2]), "does not fit 2 features"),
        ((np.eye(2), [1, 2], "colour", 3), "one of 'labtype'"),
    ],
)
def test_bad_construction(arguments, message):
    with pytest.raises(PrpyError, match=f"^prdataset: .*{message}"):
        prdataset(*arguments)


def test_a_dataset_is_a_value():
    x, labels = np.eye(2), np.array([1, 2])
    a = prdataset(x, labels)
    x[0, 0] = labels[0] = 9
    for copy in (+a, getnlab(a), getlab(a), getlablist(a), getident(a), getprior(a), np.array(a)):
        copy[0] = 9
    for b in (a, pickle.loads(pickle.dumps(a))):
        assert_array_equal(b, np.eye(2))
        assert b.labels.tolist() == [1, 2]
        for shared in (b.data, b.nlab, b.lablist, b.ident, np.asarray(b)):
            with pytest.raises(ValueError, match="read-only"):
                shared[0] = 9
    assert x.flags.writeable


def test_frames_and_masks():
    a = prdataset(pd.DataFrame({"area": [1, 2], "mass": [0.5, None]}, index=["p", "q"]))
    assert (a.featlab.tolist(), a.ident.tolist()) == (["area", "mass"], ["p", "q"])
    assert np.isnan(a.data[1, 1])
    assert np.isnan(prdataset(np.ma.masked_equal([[1, -9]], -9)).data[0, 1])
    assert prdataset(np.eye(2, dtype=np.float32)).data.dtype == np.float32


@given(st.lists(st.integers(-6, 5)), st.lists(st.integers(0, 2), min_size=1))
def test_everything_follows_its_row(rows, columns):
    x = np.arange(18).reshape(6, 3)
    a = prdataset(x, list("abcabc"), featlab=list("xyz"))
    a = addtargets(addlabels(setident(a, x[:, 0] * 10, "tag"), x[:, 0], "group"), x[:, :2], "y")
    b = vertcat(a[rows, columns] * 1, a[:2, columns])
    expected = np.vstack([x[rows], x[:2]])
    assert_array_equal(b, expected[:, columns])
    assert b.featlab.tolist() == ["xyz"[column] for column in columns]
    assert_array_equal(gettargets(b), expected[:, :2])
    assert_array_equal(getlab(changelablist(b, "group")), expected[:, 0])
    assert_array_equal(getident(b, "tag"), expected[:, 0] * 10)
    assert getlab(changelablist(b)).tolist() == ["abc"[row // 3 % 3] for row in expected[:, 0]]


def test_indexing_forms(a):
    assert a[3].shape == a[3, :].shape == (1, 4)
    assert a[:, 1].shape == a[..., 1].shape == (len(a), 1)
    assert a[np.array([[0], [2]]), [1, 3]].shape == (2, 2)
    assert_array_equal(a[a[:, 0] > 0, :], a.data[a.data[:, 0] > 0])
    assert a[[]].shape == (0, 4)
    with pytest.raises(IndexError, match=r"index 60 is out of range for 60 objects.*start at 0"):
        a[[1, 60], :]
    with pytest.raises(IndexError, match="mask of length 2"):
        a[[True, False]]
    with pytest.raises(PrpyError, match="whole numbers"):
        a[0.5]


def test_image_size_survives_only_with_all_pixels():
    a = mnist8()
    assert a[:5].featsize == (a[:5] * 2).featsize == (a[:5] * scalem(a[:9])).featsize == (8, 8)
    assert a[:5, :8].featsize == (8,)


@pytest.mark.parametrize(
    "operation",
    [
        lambda a: a + 1,
        lambda a: 2 - a,
        lambda a: a * 2,
        lambda a: np.float64(2) * a,
        lambda a: a / a,
        lambda a: a**2,
        lambda a: -a,
        lambda a: np.sqrt(abs(a)),
        lambda a: np.round(a, 1),
        lambda a: np.clip(a, 0, 1),
        lambda a: np.maximum(0, a),
        lambda a: np.ones(4) - a,
        lambda a: a - np.mean(a, axis=0),
        lambda a: np.multiply(a, np.ones((60, 4))),
        lambda a: (a > 0) | ~(a > -1),
        lambda a: a @ np.ones((4, 2)),
    ],
)
def test_elementwise_work_keeps_the_labels(operation, a):
    # In NumPy 2.0, x**2 and np.power(x, 2) can differ in the last bit.
    result = operation(a)
    np.testing.assert_array_max_ulp(+result * 1.0, operation(+a) * 1.0, 1)
    assert_array_equal(result.labels, a.labels)


def test_reductions_give_arrays(a):
    assert type(np.sum(a, axis=0)) is type(np.max(a, axis=1, keepdims=True)) is np.ndarray
    assert np.mean(a) == a.mean() == a.data.mean()
    assert (+((a > 0) + (a > 0))).max() == 2


def test_transpose_swaps_labels_and_feature_names(a):
    assert (a.T.labels.tolist(), a.T.featlab.tolist()) == (list("wxyz"), a.labels.tolist())


def test_vertcat_matches_classes_and_features_by_name():
    first = prdataset([[1, 2]], "pear", featlab=["x", "y"], prior=1)
    second = prdataset([[4, 3]], "fig", featlab=["y", "x"])
    both = vertcat([], prdataset([]), first, second, [5, 6])
    assert both.data.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert both.labels.tolist() == ["pear", "fig", ""]
    assert both.prior.tolist() == [0.5, 0.5]


def test_vertcat_keeps_priors_and_aligns_soft_labels(a):
    assert vertcat(setprior(a, [0.5, 0.3, 0.2]), selclass(a, 2)).prior.tolist() == [0.5, 0.3, 0.2]
    soft = [setlabtype(prdataset([0], name), "soft") for name in "ba"]
    assert vertcat(soft).targets.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(("names", "shift"), [(list("wxyz"), 2), ([1, 2, 3, 4], 1)])
def test_other_features_go_by_position(a, names, shift):
    a = setfeatlab(a, names)
    left, right = a[:, :2], a[:, shift : shift + 2]
    assert_array_equal(vertcat(left, right), np.vstack([+left, +right]))
    assert_array_equal(distm(left, right), distm(+left, +right))
    assert_array_equal(a - a[:, ::-1], +a - (+a)[:, ::-1])


def test_joined_mappings_are_stacked_or_parallel():
    a, w = iris(), []
    for u in (ldc, qdc, nmc):
        w = horzcat(w, a * u)
    flat = a * stacked([ldc, qdc, nmc])
    assert_array_equal(+(a * (w * classc)), +(a * (flat * classc)))
    assert repr(horzcat([ldc, qdc])) == repr(stacked([ldc, qdc]))
    w = vertcat(a[:, :3] * parallel([ldc, qdc], [1, 2]), nmc(a[:, 3:]))
    assert_array_equal(+(a * w), +(a * (a * parallel([ldc, qdc, nmc], [1, 2, 1]))))
    assert vertcat(parallel([ldc, qdc], [1, 2]), parallel([nmc], [1])).sizes == (1, 2, 1)


def test_bad_joins(a):
    with pytest.raises(PrpyError, match=r"^horzcat: got the mapping"):
        horzcat(a, ldc)
    with pytest.raises(PrpyError, match="the feature 'w' is missing"):
        vertcat(a[:, :2], a[:, 1:3])
    with pytest.raises(PrpyError, match=r"^vertcat: .*same number of features.*\[4, 2\]"):
        vertcat(a, a[:, :2])
    with pytest.raises(PrpyError, match=r"^horzcat: .*same number of objects"):
        horzcat(a, a[:2])
    with pytest.raises(PrpyError, match="strings on both sides"):
        vertcat(a, prdataset(+a, 1))
    with pytest.raises(PrpyError, match="type 'crisp' with those of type 'soft'"):
        vertcat(a, setlabtype(a, "soft"))


def test_horzcat(a):
    both = horzcat(np.zeros(len(a)), a)
    assert both.featlab.tolist() == ["", *"wxyz"]
    assert_array_equal(both.labels, a.labels)
    assert type(horzcat(+a, +a)) is np.ndarray


def test_repr_stays_short():
    assert repr(prdataset(np.eye(50), range(50))).endswith("8: 1, 9: 1, ...}")


def test_repr_names_the_groups():
    a = prdataset([1, 2], "x")
    dish = addlabels(a, [7, 8], "dish")
    assert repr(changelablist(dish)) == f"{a!r}; group 'dish'"
    assert repr(dish).endswith("{7: 1, 8: 1}")
    both = addtargets(addlabels(dish, ["p", "q"], "day"), [0.5, 0.7], "mass")
    assert repr(changelablist(both)) == f"{a!r}; groups 'dish', 'day'"
    for number in range(20):
        a = addlabels(a, number, f"g{number}")
    assert repr(changelablist(a)).endswith("'g11' and 8 more")
