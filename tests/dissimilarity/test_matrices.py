"""Computing, preparing, checking and splitting dissimilarity matrices."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from prpy import *
from tests.dissimilarity.conftest import objects, tied_objects


@pytest.mark.parametrize(
    ("measure", "metric", "factor"),
    [
        (eudistm, "euclidean", 1),
        (lpdistm, "cityblock", 1),
        (cosdistm, "cosine", 1),
        (corrdistm, "correlation", 0.5),
    ],
)
def test_measures(a, measure, metric, factor):
    t, d = objects(6, 1), measure(a)
    assert_allclose(+measure(t, a), factor * cdist(+t, +a, metric))
    assert_array_equal(d.featlab, a.labels)
    assert issym(d, 0)
    assert not (+d).diagonal().any()
    assert_allclose(+(t * (a * (measure * knndc(3)))), +(measure(t, a) * knndc(d, 3)))


def test_objects_without_a_direction():
    x = np.array([[0, 0, 0], [0, 0, 0], [1, 2, 3], [0.1, 0.1, 0.1]])
    assert_allclose(cosdistm(x)[0], [0, 0, 1, 1])
    assert_allclose(corrdistm(x)[0], [0, 0, 0.5, 0])


@settings(max_examples=10)
@given(tied_objects())
def test_shortest_paths_and_violations_with_duplicates(a):
    x = distm(+a)
    count, shortest = len(x), x.copy()
    for via in range(count):
        shortest = np.minimum(shortest, shortest[:, [via]] + shortest[via])
    assert_array_equal(makemetric(x), shortest)
    length, path = dspath(x, 0, count - 1, full_output=True)
    assert length == shortest[0, -1] == x[path[:-1], path[1:]].sum()
    excess = np.array([x[j, k] - x[j] - x[k] for j, k in combinations(range(count), 2)])
    assert nmf(x, full_output=True) == pytest.approx((np.mean(excess > 0), excess.max()))


def test_the_constant_of_nmf_and_makemetric_give_a_metric():
    d = lpdistm(objects(70), 0.5)
    f, c = nmf(d, full_output=True)
    off_diagonal = 1 - np.eye(70)
    assert nmf(d + c * off_diagonal) == nmf(makemetric(d)) == 0 < nmf(d + 0.99 * c * off_diagonal)
    assert nmf(d, 40, rng=1) == pytest.approx(f, rel=0.3)
    assert nmf(eudistm(np.random.default_rng(0).random((30, 1)) * 1e6)) == 0


def test_infinity_is_no_edge():
    x = np.array([[0, 1, np.inf], [np.inf, 0, 2], [np.inf, np.inf, 0]])
    assert (dspath(x, 0, 2), makemetric(x)[2, 0], dspath(x, 1, 1)) == (3, 3, 0)
    length, path = dspath(x, 2, 0, full_output=True)
    assert (length, len(path)) == (np.inf, 0)


def test_disnorm_makes_the_mean_between_different_objects_one(d):
    for part in (d, d[:, 10:20], lpdistm(objects(6, 1), objects())):
        x = +(part * disnorm(part))
        assert x[x > 0].mean() == pytest.approx(1)


def test_issym():
    assert not issym(np.ones((2, 3)))
    assert not issym(np.array([[0, np.nan], [1, 0]]))
    assert issym(np.array([[0, 1], [1.05, 0]]), 0.1)
    assert issym(np.array([[0, np.inf], [np.inf, 0]]))


def test_the_columns_of_a_frame_go_by_name(d):
    names = [f"p{n}" for n in range(30)]
    frame = pd.DataFrame(+d, names, names).iloc[:, ::-1]
    assert issym(frame)
    for routine in (makesym, makemetric, asymmetry, nmf, intrdim, checkeucl, dissimt("dis2sim")):
        assert_allclose(routine(frame), routine(d))
    assert dspath(frame, 1, 8) == dspath(d, 1, 8)


def test_genddat(d):
    train, test, i, j, r = genddat(d, 0.6, [2, 1, 3], [1, 1, 0], "ex", full_output=True)
    assert_array_equal(+train, (+d)[np.ix_(i, r)])
    assert_array_equal(+test, (+d)[np.ix_(j, r)])
    assert [len(i), len(j), np.isin(r, i).sum(), np.isin(r, j).sum()] == [18, 10, 6, 0]
    assert train.featlab.tolist() == test.featlab.tolist() == d.labels[r].tolist()
    *_, i, j, r = genddat(d, 0.6, 0, 3, full_output=True)
    assert np.isin(r, j).tolist() == [True] * 3
    assert [x.shape for x in genddat(+d, 20)] == [(20, 20), (10, 20)]
    assert [x.shape for x in genddat(d, None, 5)] == [(30, 5), (0, 5)]
    assert testkd(genddat(setfeatlab(d, None), 0.5, rng=1)[1]) == testkd(genddat(d, 0.5, rng=1)[1])


@pytest.mark.parametrize("names", [[f"p{n}" for n in range(30)], np.arange(100, 130)])
def test_a_split_frame_keeps_the_names_and_the_classes_of_its_prototypes(d, names):
    frame = pd.DataFrame(+d, names, names).iloc[:, ::-1]
    train, test, *_, r = genddat(prdataset(frame, d.labels), 0.5, None, 4, rng=1, full_output=True)
    plain_train, plain_test = genddat(d, 0.5, None, 4, rng=1)
    assert testkd(test[:, 2:], 3) == testkd(plain_test[:, 2:], 3)
    new = frame[np.array(names)[r[::-1]]]
    assert_allclose(+(new * knndc(train, 1)), +(d[:, r] * knndc(plain_train, 1)))


def test_genddat_keeps_groups_whole(d):
    *_, i, j, _ = genddat(setgroups(d, np.arange(30) // 3), 0.5, full_output=True)
    assert not set(i // 3) & set(j // 3)


def test_seldclass_in_a_chain_keeps_the_columns_of_new_objects(d):
    w, part = d * (seldclass(["pear", "fig"]) * knndc(3)), seldclass(d, [3, 2], full_output=True)
    assert_allclose(+(d * w), +(d[:, part.rows] * knndc(part.d, 3)))


def test_bad_input(a, d):
    for call, message in [
        *(
            (
                lambda routine=routine: routine(d[:9]),
                f"{routine.__name__}: the matrix must be square",
            )
            for routine in (makesym, makemetric, asymmetry, nmf, checkeucl, genddat, seldclass)
        ),
        (lambda: dspath(d[:9], 0, 1), "must be square"),
        (lambda: dspath(d, 0, 30), "out of range"),
        (lambda: dspath(d - 1, 0, 1), "dspath: .*below 0"),
        (lambda: makemetric(d - 1), "makemetric: .*below 0"),
        (lambda: genddat(d, 0.5, 0), "no prototypes are left"),
        (lambda: disnorm(d * 0), "all dissimilarities are 0"),
        (lambda: intrdim(1 - np.eye(4)), "all distances are equal"),
        (lambda: dissimt(d, "d2s"), "needs values from 0 to 1"),
        (lambda: dissimt(-d, "pow", 0.5), "'pow' is undefined for -"),
        (lambda: d * (dissimt("dis2sim") * ldc), "cannot map new ones"),
        (lambda: lpdistm(a, 0), "p must be above 0"),
        (lambda: eudistm(a, a[:, :2]), "have 4 and 2 features"),
    ]:
        with pytest.raises(PrpyError, match=message):
            call()


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(1, 2), (5, 3), (37, 19)])
def test_minkowski_distances_for_sizes_that_fill_no_whole_vector(shape, dtype, p):
    x, y = np.random.default_rng(0).normal(size=(2, *shape)).astype(dtype)
    assert_allclose(lpdistm(x, y, p), cdist(x, y, "minkowski", p=p), rtol=1e-13)
    assert issym(d := lpdistm(x, p), 0) and not d.diagonal().any()
