from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings

from prpy import *
from tests.dissimilarity.conftest import objects, tied_objects


def nearest_classes(d, row, drawn):
    drawn = np.array(drawn)
    return d.nlab[drawn[d.data[row, drawn] == d.data[row, drawn].min()]]


def over_all_sets(d, n):
    errors = []
    for row, drawn in product(range(len(d)), combinations(range(len(d)), n)):
        others = [one for one in drawn if one != row] or [row]
        errors.append(np.mean(nearest_classes(d, row, others) != d.nlab[row]))
    return np.mean(errors)


def over_all_sets_per_class(d, n):
    errors = []
    for row in range(len(d)):
        members = [np.setdiff1d(np.flatnonzero(d.nlab == c), row) for c in np.unique(d.nlab)]
        sets = product(*(combinations(rows, n) for rows in members))
        wrong = (nearest_classes(d, row, np.ravel(one)) != d.nlab[row] for one in sets)
        errors.append(np.mean([(1 + one.all()) / 2 * one.any() for one in wrong]))
    return np.mean(errors)


@settings(max_examples=8)
@given(tied_objects(8))
def test_they_are_the_means_over_all_training_sets(a):
    d = lpdistm(a)
    assert nnerror1(d, [1, 3]) == pytest.approx([over_all_sets(d, n) for n in (1, 3)])
    assert nnerror2(d, 1) == pytest.approx(over_all_sets_per_class(d, 1))


def test_rows_are_the_objects_of_an_asymmetric_matrix():
    d = np.multiply(eudistm(objects(9)), 1 + 3 * np.random.default_rng(0).random((9, 9)))
    assert nnerror2(d).error[0] == pytest.approx([over_all_sets_per_class(d, n) for n in (1, 2)])
    assert nnerror1(d).error[0, 4] == pytest.approx(over_all_sets(d, 5))


def test_unlabelled_objects_are_left_out(a):
    partly = eudistm(setnlab(a, 0, [2, 7]))
    known = eudistm(a[np.delete(np.arange(30), [2, 7])])
    assert (nnerror1(partly, 5), nnerror2(partly, 5)) == (nnerror1(known, 5), nnerror2(known, 5))


def test_bad_input(d):
    with pytest.raises(PrpyError, match="nnerror1: a training set must be smaller than the data"):
        nnerror1(d, 30)
    with pytest.raises(PrpyError, match="smaller than the smallest class, of 10 objects"):
        nnerror2(d, [2, 10])
    with pytest.raises(PrpyError, match="groups cannot be kept apart"):
        nnerror1(setgroups(d, np.arange(30) % 5))
