"""cat2real on categorical features and on groups, alone and in trained chains."""

import io
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prpy import *

NAN, H = np.nan, np.sqrt(2) / 2
COLOURS = ["red", "green", "blue"]


def with_groups(a, **groups):
    for name, labels in groups.items():
        a = addlabels(a, labels, name)
    return changelablist(a, "default")


def birds(islands="PQRPQR", sexes="ffmmfm"):
    a = prdataset(np.arange(len(islands)), ["ab"[one == "P"] for one in islands], featlab=["mass"])
    return with_groups(a, island=list(islands), sex=list(sexes))


def coloured(codes, colours=COLOURS):
    return setfeatdom(prdataset(codes, [colours[code - 1] for code in codes]), [colours])


def test_the_numbers_of_prtools_in_every_call_form():
    x = [[1, 0.5, 2, 4, 2], [3, 0.7, 1, NAN, 4], [2, 0.1, NAN, 1, 8], [NAN, 0.2, 2, 2, 2]]
    a = setfeatdom(x, [COLOURS, None, ["no", "yes"], list("pqrs"), [2, 4, 8]])
    expected = [
        [0.5, 2, 2, H, 0, 0, 0, 0, 0, H],
        [0.7, 1, 4, 0, 0, H, NAN, NAN, NAN, NAN],
        [0.1, NAN, 8, 0, H, 0, H, 0, 0, 0],
        [0.2, 2, 2, NAN, NAN, NAN, 0, H, 0, 0],
    ]
    for b in cat2real(a), a * cat2real, a * cat2real(), a * cat2real([]), cat2real(cat2real(a)):
        np.testing.assert_array_equal(+b, expected)
        assert b.featlab[3] == "feature 0=red" and getfeatdom(b)[1].tolist() == ["no", "yes"]
    assert cat2real(np.eye(2)).tolist() == [[1, 0], [0, 1]]


def test_groups_become_named_features():
    a, names = birds("PQR", ["f", None, "m"]), ["island", "sex"]
    for b in cat2real(a, names), a * cat2real(names), a * cat2real([], names):
        assert b.featlab.tolist() == ["mass", "island=P", "island=Q", "island=R", "sex=m"]
        np.testing.assert_array_equal(+b, [[0, H, 0, 0, 0], [1, 0, H, 0, NAN], [2, 0, 0, H, 1]])
        assert getlablistnames(b) == ["default"] and b.labels.tolist() == a.labels.tolist()
    assert repr(cat2real(a, "sex")).endswith("; group 'island'")


def test_the_columns_of_a_table():
    text = b"x,ripe,farm,kind\n1,TRUE,p,a\n2,FALSE,q,b\n3,TRUE,q,b\n"
    a = cat2real(read_table(io.BytesIO(text), "kind"), ["ripe", "farm"])
    assert a.data.tolist() == [[1, 1, 0], [2, 0, 1], [3, 1, 1]]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12))
def test_different_categories_are_at_a_distance_of_1(labels):
    b = cat2real(with_groups(prdataset(np.zeros(len(labels))), g=labels), "g")
    np.testing.assert_allclose(distm(+b), np.not_equal.outer(labels, labels), atol=1e-12)


def test_no_group_is_taken_unasked():
    with pytest.raises(PrpyError, match=r"as in cat2real\(a, \['island', 'sex'\]\)"):
        cat2real(birds())
    assert cat2real(with_groups(coloured([1, 2, 3]), dish=list("ppq"))).shape == (3, 3)
    assert cat2real(with_groups(prdataset([1, 2]), dish=[7, 7], name=["p", "q"])).shape == (2, 1)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("isle", "no group 'isle'. Its groups are: 'name', 'blank'"),
        ("x", "'x' is a feature already"),
        ("default", "holds the classes"),
        ("name", "3,000 names for 3,000 objects"),
        ("blank", "no object has a name"),
        ([0], "the name of a group"),
    ],
)
def test_groups_that_are_refused(groups, message):
    a = prdataset(np.arange(3000), np.arange(3000) % 2, featlab=["x"])
    a = with_groups(a, name=[f"n{n}" for n in range(3000)], blank=[None] * 3000)
    for mapping in normm, ldc:  # only the second chain is trained
        with pytest.raises(PrpyError, match=f"^cat2real: .*{message}"):
            a * (cat2real(groups) * mapping)


def test_a_trained_chain_keeps_the_columns_of_its_training_set(tmp_path):
    train, test, names = birds(), birds("RQ", "mm"), ["island", "sex"]
    expected = [[0, 0, 0, H, 1], [1, 0, H, 0, 1]]
    np.testing.assert_array_equal(+cat2real(test, names, like=train), expected)
    w = train * (cat2real(names) * nmc)
    save(tmp_path / "w.prpy", w)
    for copy in w, load(tmp_path / "w.prpy"), pickle.loads(pickle.dumps(w)):
        np.testing.assert_array_equal(+(test * copy), +(np.array(expected) * (+w)[1]))
    with pytest.raises(PrpyError, match=r"object 1 has 'S' for 'island'.*'P', 'Q', 'R'"):
        birds("PS", "fm") * w
    with pytest.raises(PrpyError, match="no group 'island'"):
        +test * w


def test_sets_that_were_encoded_apart_are_not_confused():
    w = nmc(cat2real(birds(), "island"))
    with pytest.raises(PrpyError, match="'island=P' is missing"):
        cat2real(birds("QRS", "ffm"), "island") * w


@pytest.mark.parametrize("colours", [COLOURS, COLOURS[:2]])
def test_a_trained_chain_matches_the_categories_of_features_by_name(colours):
    codes = list(range(1, len(colours) + 1))
    w = coloured(codes, colours) * (cat2real * knnc(1))
    assert coloured(codes, colours[::-1]) * w * testc == 0
    assert coloured([2], ["pink", "red"]) * w * testc == 0
    assert (np.array([[2]]) * w * labeld).tolist() == ["green"]
    with pytest.raises(PrpyError, match="has 'pink'"):
        coloured([1], ["pink", "red"]) * w


def test_numbers_that_are_no_codes_are_refused():
    w = coloured([1, 2, 3]) * (cat2real * nmc)
    with pytest.raises(PrpyError, match=r"1\.5 .* before misval"):
        np.array([[1.5]]) * w
    with pytest.raises(PrpyError, match="has 1 feature, but the data has 2"):
        np.ones((1, 2)) * w


def test_cross_validation_with_a_rare_category_and_a_missing_one():
    a = birds([*"PQR" * 8, "S"], [*"fm" * 12, None])
    assert prcrossval(a, cat2real(["island", "sex"]) * misval("mean") * ldc, 5, rng=0) <= 1 / 25
