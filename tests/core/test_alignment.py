"""What has names goes by name, or is refused."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.testing import assert_same
from tests.conftest import three_classes

PLAIN = three_classes()
TABLE = PLAIN.to_frame().assign(dish=np.arange(60) % 6).set_axis([f"c{i}" for i in range(60)])
X, A = TABLE[list("wxyz")], prdataset(TABLE.drop(columns="dish"), "label")
LABEL, DISH = TABLE["label"].astype(str), TABLE["dish"]
GUESS = pd.Series(A * nmc(A) * labeld, TABLE.index)
LABC = clustk(A, [3, 9], rng=0)

PER_OBJECT = {
    "prdataset": (lambda v: prdataset(X, v), LABEL),
    "array with named labels": (lambda v: addlabels(prdataset(+A, LABEL), v), DISH),
    "identifiers": (lambda v: addlabels(prdataset(+A, ident=X.index), v), DISH),
    "setlabels": (lambda v: setlabels(A, v), GUESS),
    "soft labels": (lambda v: setlabtype(A, "soft", v), pd.get_dummies(GUESS)),
    "setnlab": (lambda v: setnlab(A, v), DISH % 3 + 1),
    "setident": (lambda v: getident(setident(A, v, "dish"), "dish"), DISH),
    "setdata": (lambda v: setdata(A, v), X * 2),
    "gendatr": (lambda v: gendatr(X, v), DISH * 0.5),
    "mask": (lambda v: A[v], DISH > 2),
    "mask of rows": (lambda v: setlabels(A, "fig", v), DISH > 2),
    "horzcat": (lambda v: horzcat(A, v), DISH),
    "horzcat of frames": (lambda v: horzcat(X, v), TABLE[["dish"]]),
    "arithmetic": (lambda v: A - v, X * 2),
    "setgroups": (lambda v: prcrossval(setgroups(A, v), None, 3, rng=0), DISH),
    "prcrossval": (lambda v: prcrossval(X, None, 3, groups=v, rng=0), DISH),
    "gendat": (lambda v: gendat(A, 0.5, groups=v, rng=0).test, DISH),
    "loso": (lambda v: loso(A, nmc, v, full_output=True).c, DISH),
    "gendatw": (lambda v: gendatw(A, v, rng=0), DISH),
    "confmat": (lambda v: confmat(LABEL, v), GUESS),
    "matchlab": (lambda v: matchlab(LABEL, v), DISH),
    "contingency": (lambda v: contingency(LABEL, v).tp, GUESS),
    "contingency of a dataset": (lambda v: contingency(A, v).tp, GUESS),
    "its groups": (lambda v: contingency(LABEL, GUESS, groups=v).interval("accuracy"), DISH),
    "clustcerr": (lambda v: clustcerr(LABC[:, ::-1], v), GUESS),
    "clustering in a frame": (lambda v: clustcerr(pd.DataFrame(LABC[:], X.index), v), GUESS),
    "clustc": (lambda v: clustc(LABC, v), DISH % 4),
    "prclustering": (lambda v: prclustering(v, A), DISH),
}
PER_CLASS = pd.Series([2, 3, 5], ["fig", "pear", "plum"])
COSTS = pd.DataFrame([[0, 1, 9], [4, 0, 1], [1, 7, 0]], PER_CLASS.index, PER_CLASS.index)
BY_NAME = {
    "setprior": (lambda v: setprior(A, v).prior, PER_CLASS),
    "setprior with lablist": (lambda v: setprior(A, v, A.lablist).prior, PER_CLASS),
    "prior=": (lambda v: prdataset(A, prior=v).prior, PER_CLASS),
    "gendat": (lambda v: gendat(A, v, rng=0).train, PER_CLASS),
    "gendatk": (lambda v: gendatk(A, v, rng=0), PER_CLASS),
    "gendatp": (lambda v: gendatp(A, v, rng=0), PER_CLASS),
    "bayesc": (lambda v: A * bayesc(udc(A), v), PER_CLASS),
    "setlablist": (lambda v: setlablist(A, v), PER_CLASS),
    "setfeatlab": (lambda v: setfeatlab(A, v), X.mean()),
    "setcost": (lambda v: setcost(A, v).cost, COSTS),
    "setcost with a reject": (lambda v: setcost(A, v).cost, COSTS.assign(reject=[1, 2, 3])),
    "costm": (lambda v: A * ldc(A) * costm(v), COSTS),
    "proxm": (lambda v: A * proxm(A, "d", 1, v), X.std()),
    "a - Series": (lambda v: A - v, X.mean()),
    "a @ frame": (lambda v: A @ v.sort_index(axis=1) if hasattr(v, "index") else A @ v, X.cov()),
    "mask": (lambda v: A[:, v], X.mean() > 0.3),
}


@pytest.mark.parametrize(("call", "value"), PER_OBJECT.values(), ids=PER_OBJECT)
def test_values_for_objects_go_by_index(call, value):
    shuffled = value.sample(frac=1, random_state=0)
    assert_same(call(shuffled), call(value))
    with pytest.raises(PrpyError, match="lacks the object 'c7'"):
        call(shuffled.rename({"c7": "d7"}))


@pytest.mark.parametrize(("call", "value"), BY_NAME.values(), ids=BY_NAME)
def test_values_for_classes_and_features_go_by_name(call, value):
    turned = value[::-1] if value.ndim == 1 else value.iloc[::-1, ::-1]
    assert_same(call(turned), call(value.to_numpy()))
    with pytest.raises(PrpyError, match="lacks the"):
        call(turned.rename({"fig": "Fig", "w": "W"}))


def test_the_labels_follow_their_index():
    assert_array_equal(prdataset(X, LABEL.sort_values()).labels, PLAIN.labels)
    part = A[[5, 2, 5]]
    assert addlabels(part, DISH).labels.tolist() == [5, 2, 5]


@pytest.mark.parametrize("names", [[0, 1], [1, 2], [False, True], ["a", "b"]])
def test_priors_from_value_counts(names):
    y = pd.Series(np.repeat(names, [1, 9]))
    assert_allclose(setprior(prdataset(np.arange(10), y), y.value_counts()).prior, [0.1, 0.9])
    assert_allclose(setprior(prdataset(np.arange(10), y), pd.Series([1, 3])).prior, [0.25, 0.75])


@given(st.permutations(range(6)).filter(lambda order: order != sorted(order)))
def test_row_numbers_in_another_order_are_refused(order):
    frame, y = pd.DataFrame({"p": np.arange(6.0) * 2}), pd.Series(list("aabbcc"))
    calls = [
        lambda: prdataset(frame, y.iloc[order]),
        lambda: prdataset(frame.iloc[order], y),
        lambda: setgroups(prdataset(frame.to_numpy()), y.iloc[order]),
        lambda: confmat(y, y.iloc[order]),
    ]
    for call in calls:
        with pytest.raises(PrpyError, match=r"in another order.*to_numpy"):
            call()
    shuffled = prdataset(frame.iloc[order].to_numpy(), y.iloc[order])
    assert addlabels(shuffled, y.iloc[order]).labels.tolist() == y.iloc[order].tolist()


def test_values_without_names_go_by_position():
    assert_array_equal(setlabels(A, pd.Series(GUESS.to_numpy())).labels, GUESS)
    assert_array_equal(prdataset(X.reset_index(drop=True), GUESS).labels, GUESS)
    twice = pd.concat([TABLE, TABLE])
    assert len(prdataset(twice[["w"]], twice["label"])) == 120
    with pytest.raises(PrpyError, match="has repeats"):
        prdataset(twice[["w"]], twice["label"][::-1])


def test_a_series_that_cannot_be_aligned_is_refused():
    with pytest.raises(PrpyError, match=r"read by position.*to_numpy"):
        gendatb(PER_CLASS[:2])


def test_datasets_with_one_index_in_two_orders_are_not_joined():
    with pytest.raises(PrpyError, match="same index in another order"):
        horzcat(A, prdataset(X[::-1]))


def test_answers_go_by_their_index():
    result = activelabel(X, 12, lambda rows: LABEL.iloc[rows].sort_values(), rng=0)
    assert_array_equal(result.labels[result.asked], PLAIN.labels[result.asked])


def test_a_frame_of_coefficients_names_inputs_and_outputs():
    r = pd.DataFrame({"sum": 1.0, "first": [0, 0, 0, 1]}, list("zyxw"))
    d = X * affine(r, pd.Series({"first": 10, "sum": 0}))
    assert_allclose(+d, np.c_[X.sum(axis=1), X["w"] + 10])


def test_targets_are_matched_by_name():
    y = pd.DataFrame({"p": X["w"] + 1, "q": 10 * X["x"]})
    assert gendatr(X, y[["q", "p"]]) * linearr(gendatr(X, y)) * testr < 1e-20


def test_the_column_of_the_labels_is_no_feature():
    frame = X.assign(dish=DISH)
    for a in (
        prdataset(frame, frame["dish"]),
        prdataset(frame, frame["dish"][::-1]),
        prdataset(frame, frame[["dish"]]),
        gendatr(frame, frame["dish"]),
    ):
        assert a.featlab.tolist() == list("wxyz")
    unnamed = pd.DataFrame(frame.to_numpy())
    assert prdataset(unnamed, unnamed[4]).shape == (60, 4)
    for call in (
        lambda: prdataset(frame, frame["dish"].to_numpy()),
        lambda: prdataset(frame, frame["dish"] > 2),
        lambda: setlabels(frame, frame["dish"]),
        lambda: setlabels(frame, "dish"),
        lambda: gendatr(frame, frame["dish"].to_numpy()),
    ):
        with pytest.raises(PrpyError, match="'dish', which is also among the features"):
            call()


def test_a_misspelt_column_is_no_class():
    with pytest.raises(PrpyError, match=r"no column 'Label'.*'label'"):
        prdataset(TABLE, "Label")
    with pytest.raises(PrpyError, match=r"Pass frame\[3\]"):
        prdataset(pd.DataFrame(+A), 3)


@pytest.mark.parametrize("labels", [[3, 7, 3], [0.5, 7, 0.5], ["a", "b", "a"], [True, False, True]])
def test_masked_labels_are_unlabelled(labels):
    a = prdataset([1, 2, 3], np.ma.array(labels, mask=[0, 1, 0]))
    assert (a.nlab.tolist(), a.lablist.tolist()) == ([1, 0, 1], labels[:1])
    image = np.ma.array([labels, labels], mask=[[0, 1, 0]] * 2)
    assert setlabels(setobjsize(np.zeros(6), [2, 3]), image).nlab.tolist() == [1, 1, 0, 0, 1, 1]


@pytest.mark.parametrize("names", [["p", "q", "r", ""], ["", "q", "r", "s"], [1, 2, np.nan, 4]])
def test_one_blank_name_leaves_the_features_matched(names):
    frame = X.set_axis(names, axis=1)
    w = ldc(prdataset(frame, LABEL))
    for order in ([3, 2, 1, 0], [0, 1, 3, 2], [1, 0, 2, 3]):
        assert_same(frame.iloc[:, order] * w, frame * w)


@pytest.mark.parametrize("names", [["p", "q", "r", "p"], ["", "q", "r", ""], [0, 1, 2, 0]])
def test_repeated_names_must_be_in_their_order(names):
    frame = X.set_axis(names, axis=1)
    w = ldc(prdataset(frame, LABEL))
    assert_allclose(+(frame * w), +(+A * w))
    with pytest.raises(PrpyError, match="stands for several features"):
        frame.iloc[:, ::-1] * w


@pytest.mark.parametrize("ident", [None, np.arange(1, 61)])
def test_a_dataset_aligns_with_its_own_frame(ident):
    labels = LABEL.set_axis(np.random.default_rng(0).permutation(60) + 1)
    for data in (+A, X.set_axis(labels.index)):
        a = prdataset(data, labels, ident=ident)
        for part in (a, a[::-2]):
            assert {*part[part.to_frame()["label"] == "fig"].labels} == {"fig"}


def test_an_index_that_fits_in_two_ways_is_refused():
    a = prdataset(+A, LABEL.set_axis(np.arange(60)[::-1]))
    with pytest.raises(PrpyError, match="in another order"):
        setlabels(a[:50], a.to_frame()["label"])


def test_whole_numbers_identify_the_objects_of_a_frame():
    ids = np.arange(60) + 1000
    for frame in (X, X.reset_index(drop=True)):
        a = prdataset(frame, ident=ids)
        assert_array_equal(addlabels(a, DISH.set_axis(ids)[::-1]).labels, DISH)


def test_joined_frames_take_labels_by_position():
    frame = pd.concat([pd.DataFrame(+A[:25]), pd.DataFrame(+A[25:])])
    assert_array_equal(prdataset(frame, pd.Series(A.labels)).labels, A.labels)


def test_what_only_resembles_a_feature_is_a_label():
    assert gendatr(X, X["w"].shift(-1)).shape == addlabels(A, X["w"] > 0).shape == (60, 4)
    with pytest.raises(PrpyError, match="'w', which is also among the features"):
        gendatr(X, np.exp(-X["w"]))


def test_labels_with_any_index_can_be_saved(tmp_path):
    save(tmp_path / "a", prdataset(+A, LABEL.set_axis(pd.period_range("2020", periods=60))))
    assert_array_equal(load(tmp_path / "a").labels, A.labels)


@pytest.mark.parametrize("routine", [hclust("complete", 3), dclusth(3), modeseek(5), edicon(rng=0)])
def test_a_frame_of_distances_goes_by_its_names(routine):
    d = pd.DataFrame(np.sqrt(distm(+A)), X.index, X.index)
    assert_same(prdataset(d.iloc[:, ::-1], LABEL) * routine, prdataset(d, LABEL) * routine)
    for scaling in (mds, mds_cs):
        with pytest.raises(PrpyError, match=r"frame\[frame.index\]"):
            scaling(d.iloc[:, ::-1])
