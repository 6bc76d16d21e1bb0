import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from tests.dissimilarity.conftest import objects, tied_objects


@settings(max_examples=15)
@given(tied_objects())
def test_on_squared_distances_it_is_knnc_with_its_ties(a):
    d = distm(a)
    for k in (1, 3, 4):
        assert_allclose(+(d * knndc(d, k)), +(a * knnc(a, k)))
        assert testkd(d, k, "loo") == pytest.approx(testk(a, k))
    assert knndc(d).k == knnc(a).k
    assert_array_equal(nne(d, full_output=True).labels, testk(a, full_output=True).labels)


def test_many_neighbours_and_groups_are_as_in_knnc():
    a = setgroups(objects(150), np.arange(150) // 5)
    d = eudistm(a)
    assert (knndc(d).k, testkd(d, 3, "loo"), nne(d)) == (knnc(a).k, testk(a, 3), testk(a))
    assert_allclose(+(d * knndc(d, 140)), +(a * knnc(a, 140)))


def test_two_neighbours_decide_as_one_and_the_error_says_so(d):
    assert knndc(d, 2).e == nne(d)


def test_negative_dissimilarities_keep_their_order(d):
    lowered = d - 5 * (1 - np.eye(len(d)))
    assert nne(lowered) == nne(d)
    outputs = +(lowered * knndc(lowered, 1))
    assert outputs.min() >= 0
    assert_allclose(outputs.sum(axis=1), 1)


def test_a_diagonal_plays_no_part(d):
    assert nne(d + 0.3 * np.eye(len(d))) == nne(d)
    assert knndc(d + 0.3 * np.eye(len(d))).k == knndc(d).k


def test_the_prototypes_are_found_wherever_they_are_among_the_rows(d):
    chosen = np.array([17, 3, 29, 8, 11, 20, 4])
    first = d[np.r_[chosen, np.delete(np.arange(30), chosen)], chosen]
    for scattered in (d[:, chosen], setfeatlab(d[:, chosen], None)):
        assert testkd(scattered, 1, "loo") == testkd(first, 1, "loo") > testkd(scattered)
        assert knndc(scattered, 3).e == knndc(first, 3).e


@pytest.mark.parametrize("names", [["pear", "apple", "fig"], [3, 1, 2], [2, 0, 1]])
def test_one_prototype_to_a_class(names):
    a = prdataset([0, 10, 20, 1, 11, 21], names * 2)
    d = eudistm(a, a[:3])
    for test in (d, +d, d[:, ::-1], d.to_frame(None)):
        assert (test * knndc(d, 1) * labeld).tolist() == names * 2
        assert (test * parzenddc(d, 1) * labeld).tolist() == names * 2
    assert testkd(eudistm(prdataset([2, 9], names[:2]), a[:3])) == 0


@pytest.mark.parametrize("names", [[f"p{n}" for n in range(30)], np.arange(30), np.arange(1, 31)])
@pytest.mark.parametrize("u", [knndc, parzenddc, pe_em([3, 1], 4) * pe_knnc, protselfd("loo", 4)])
def test_a_frame_goes_by_the_names_of_its_objects(d, names, u):
    frame = pd.DataFrame(+d, names, names)
    expected = np.abs(+(d * (d * u)))
    for train in (frame, frame.iloc[:, ::-1]):
        w = prdataset(train, d.labels) * u
        for test in (frame, frame.iloc[:, ::-1], frame.iloc[:, np.roll(np.arange(30), 7)]):
            assert_allclose(np.abs(+(test * w)), expected, atol=1e-9)
    assert nne(prdataset(frame.iloc[:, ::-1], d.labels)) == nne(d)


def test_a_square_matrix_needs_no_feature_labels_and_unlabelled_objects_do_not_vote(a):
    labels = np.where(np.arange(30) % 4, a.labels, "")
    d, known = eudistm(setlabels(a, labels)), a[labels != ""]
    for given_as in (d, setfeatlab(d, None)):
        assert_allclose(+(given_as * knndc(given_as, 3)), +(a * knnc(known, 3)))
        assert nne(given_as) == testk(known)
    assert nne(setfeatlab(d, np.arange(1, 31))) == testk(known)


def test_a_class_without_prototypes_is_never_chosen(d):
    part = d[:, d.featlab != "apple"]
    assert not (+(part * knndc(part, 3)))[:, 0].any()
    assert testkd(part, full_output=True).c.featlab.tolist() == ["fig", "pear"]


def test_editing_keeps_the_prototypes_of_edicon(d):
    w = knndc(d, None, None, "DANDK", 0, rng=1)
    assert_array_equal(w.selected, edicon(d, 0, rng=1))
    assert (w.k, d * w * testd) == (1, 0)


def test_soft_labels_come_back_from_nne(a):
    soft = setlabels(setlabtype(a, "soft"), a * ldc(a) * classc)
    d = +eudistm(a) + 99 * np.eye(30)
    assert_allclose(nne(eudistm(soft), full_output=True).labels, soft.targets[d.argmin(axis=1)])


def test_bad_input(a, d):
    independent = lpdistm(objects(9, 1), a)
    for call, message in [
        (lambda: nne(independent), "nne: the matrix must be square, but is 9 x 30"),
        (lambda: nne(d[::-1]), "nne: the columns are not the objects of the rows"),
        (lambda: nne(setfeatlab(d, None)[::-1]), "the columns are not the objects of the rows"),
        (lambda: nne(+d), "the data has no labels"),
        (lambda: knndc(np.exp(-d)), "knndc: the diagonal is larger than the rest"),
        (lambda: knndc(a), "knndc: the classes of the columns are unknown.*eudistm"),
        (lambda: testkd(setfeatlab(independent, None)), "feature labels are missing.*setfeatlab"),
        (lambda: testkd(independent, 1, "loo"), "nothing to leave out"),
        (lambda: testkd(d, 30, "loo"), "k is 30, but an object has only 29"),
        (lambda: knndc(d, 31), "k is 31, but there are only 30"),
        (lambda: knndc(d, 1, "loo", "org"), "edit must be one of"),
        (lambda: d[:, ::-1] * knndc(d), "in another order"),
    ]:
        with pytest.raises(PrpyError, match=message):
            call()


@pytest.mark.parametrize(
    "u", [knndc(1), parzenddc(1), protselfd, pe_em, disnorm * knndc(1)], ids=lambda u: u.name
)
def test_prototypes_of_other_numbered_classes_are_refused(u):
    d = eudistm(prdataset(np.arange(8) ** 2, [1, 1, 2, 2, 2, 2, 1, 2]))
    w = d[:4, :4] * u
    with pytest.raises(PrpyError, match="other prototypes than in training"):
        d[:, 4:] * w
    assert np.array_equal(+(setfeatlab(d[:, :4], None) * w), +(d[:, :4] * w))
