import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

from prpy import *
from tests.dissimilarity.conftest import objects, tied_objects


def sig(x):
    return getsig(x).tolist()


@settings(max_examples=15)
@given(tied_objects())
def test_all_axes_give_back_the_dissimilarities_with_duplicates_too(a):
    d = lpdistm(a, 0.6)
    for origin in (-1, 2):
        x = d * pe_em(d, None, origin)
        assert_allclose(+pe_distm(x), +(d**2), atol=1e-7)
    assert_allclose(+x[2], 0, atol=1e-9)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_euclidean_distances_have_no_axes_of_rounding(a, dtype):
    d = (+eudistm(a)).astype(dtype)
    assert sig(pe_em(d)) == sig(pe_em(d, [6, 2])) == [4, 0]
    assert nef(pe_em(d)) == checkeucl(d) == checkeucl(d, 9) == 0
    assert_allclose(+(d * pe_em(d, 2)), +(d * mds_cs(d, 2)), atol=1e-5)


@pytest.mark.parametrize("alf", [7, [5, 2], [1, 4], [3, 0], [0, 2]], ids=str)
def test_a_few_axes_are_those_of_the_whole_spectrum(alf):
    d = lpdistm(objects(210), 0.5)
    few, reduced = pe_em(d, alf), pe_em(pe_em(d), alf)
    assert sig(few) == sig(reduced)
    assert_allclose(+(d * few), +(d * reduced), atol=1e-6)


def test_a_few_axes_beyond_the_rank_are_left_out():
    d = eudistm(objects(210))
    assert [sig(pe_em(d, alf)) for alf in (9, [6, 2], [3, 1])] == [[4, 0], [4, 0], [3, 0]]


def test_asymmetry_is_averaged_and_the_diagonal_is_zero(d):
    skew = np.triu(+d) / 3
    assert_allclose(pe_em(d + skew - skew.T + np.eye(30)).eigenvalues, pe_em(d).eigenvalues)


def test_the_signature_follows_rows_columns_and_mappings(d, tmp_path):
    w = d * (disnorm * pe_em([3, 2]))
    x = d * w
    save(tmp_path / "x.prpy", [x, w])
    same = [w, x[::2], gendat(x, 0.5)[0], vertcat(x, x), x - x.mean(axis=0), x * scalem(x), +d * w]
    same += [*load(tmp_path / "x.prpy"), pickle.loads(pickle.dumps(x))]
    assert [sig(one) for one in same] == [[3, 2]] * len(same)
    for part in (x[:, [4, 0]], w[:, [4, 0]], x * featsel([4, 0])):
        assert sig(part) == [1, 1]
    assert_allclose(+pe_distm(x[:, [4, 0]]), distm(+x[:, 0]) - distm(+x[:, 4]))
    ranked = featseli(x, "eucl-m", 4)
    assert_allclose(+pe_distm(x * ranked), +pe_distm(x[:, ranked.selected]))
    assert sig(horzcat(x, +x[:, :2], x)) == [8, 4]
    assert [sig(x * pcam(x, 2)), sig(x * ldc(x)), sig(pe_distm(x))] == [[2, 0], [3, 0], [30, 0]]


def test_nef_is_that_of_the_axes_that_are_left(d):
    w = pe_em(d, [3, 2])
    x, values = d * w, np.abs(w.eigenvalues)
    assert nef(x[:, [0, 3]]) == pytest.approx(values[3] / (values[0] + values[3]))
    assert nef(setsig(+x, [3, 2])) == pytest.approx(nef(w))
    assert nef(x * euspace) == nef(w * euspace) == 0


def test_euspace(d):
    w = pe_em(d)
    x, (p, q) = d * w, sig(w)
    for type, expected in [("ass", x), ("pos", x[:, :p]), ("neg", x[:, p:])]:
        for y in (x * euspace(type), d * euspace(w, type), d * (d * (pe_em * euspace(type)))):
            assert sig(y) == [expected.shape[1], 0]
            assert_allclose(+y, +expected)
    constant = -2 * w.eigenvalues.min() * (1 - np.eye(30))
    assert_allclose(+distm(euspace(x, "dec")), +(d**2) + constant, atol=1e-7)
    assert q > 0


def test_pe_knnc_is_knndc_on_the_squared_distances(a, d):
    w = pe_em(d, [2, 3])
    x, z = d * w, lpdistm(objects(12, 1), a, 0.7) * w
    assert (+pe_distm(z, x)).min() < 0
    for k in (1, 2, None):
        expected = +(pe_distm(z, x) * knndc(pe_distm(x), k))
        assert_allclose(+(z * pe_knnc(x, k)), expected)
        assert_allclose(+(z * (x * (pe_distm * knndc(k)))), expected)


def test_checkeucl_on_subsets(d):
    fractions, _, sizes = checkeucl(d, "all", rng=1, full_output=True)
    assert sizes.tolist() == [3, 4, 5, 7, 10, 15, 20, 30]
    assert fractions[-1] == pytest.approx(checkeucl(d))
    assert fractions[0] < fractions[3] < fractions[-1]


def test_bad_input(a, d):
    x = d * pe_em(d, [3, 2])
    for call, message in [
        (lambda: pe_em(a), "pe_em: .*below 0"),
        (lambda: pe_em(d[:9]), "pe_em: the matrix must be square"),
        (lambda: pe_em(d * 0), "are all 0"),
        (lambda: pe_em(eudistm(a), "n"), "no axes of that sign"),
        (lambda: pe_em(d, 31), "asks for 31 axes, but there are 30 objects"),
        (lambda: pe_em(d, "3p2p"), "alf must be"),
        (lambda: pe_em(d, 2.5), "alf must be"),
        (lambda: pe_em(d, 2, 30), "out of range"),
        (lambda: pe_em(ldc(a), 2), "takes dissimilarities or an embedding"),
        (lambda: pe_distm(x, setsig(x, [4, 1])), r"signatures \[3, 2\] and \[4, 1\]"),
        (lambda: setsig(x, [3, 3]), "not for 5 features"),
        (lambda: nef(d), "use checkeucl"),
        (lambda: getsig(pe_em), "Train it first"),
        (lambda: pe_em * euspace("dec"), "cannot place new objects"),
        (lambda: euspace(a, "neg"), "leaves no axes"),
    ]:
        with pytest.raises(PrpyError, match=message):
            call()


def test_only_a_dataset_with_a_signature_is_stored_with_that_field(a, tmp_path):
    for data in (a, setsig(a, [3, 1])):
        save(path := tmp_path / "a.prpy", data)
        with zipfile.ZipFile(path) as archive:
            assert (b'"signature"' in archive.read("prpy.json")) == (data is not a)
        assert sig(load(path)) == sig(data)
