import numpy as np
import pytest

from prpy import *


def held_out(a, count):
    state, rows = count, []
    for _ in range(count):
        *_, state, _, tested = dd_crossval(a, state, full_output=True)
        rows.append(tested)
    with pytest.raises(PrpyError, match=f"all {count} folds have been used"):
        dd_crossval(a, state)
    return rows


def test_each_labelled_object_is_tested_once(a):
    a = setnlab(a, np.where(np.arange(60) < 55, a.nlab, 0))
    assert sorted(np.concatenate(held_out(a, 7))) == list(range(55))


def test_groups_stay_whole(a):
    groups = np.arange(60) % 12
    assert sum(len(set(groups[rows])) for rows in held_out(setgroups(a, groups), 3)) == 12


def test_consistent_occ_works_on_dissimilarities(a):
    x = +target_class(a, 1)
    w = consistent_occ(np.sqrt(distm(x)), dknndd, 0.2, [9, 5, 1], 5, "kappa")
    v = consistent_occ(x, knndd, 0.2, [9, 5, 1], 5, "kappa")
    assert (w.optval, w.size_in) == (v.optval, len(x))


def test_the_default_values_are_reversed_if_the_first_is_inconsistent(a):
    x = +target_class(a, 1)
    assert consistent_occ(np.tile(x, (5, 1))).optval == 0.5
    singular = np.tile(np.c_[x, np.zeros(len(x))], (5, 1))
    down = np.linspace(0.5, 0.05, 10)
    assert consistent_occ(singular).optval == pytest.approx(
        consistent_occ(singular, values=down).optval
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda a: dd_crossval(a, 26), "folds would be empty"),
        (lambda a: dd_crossval(a[:9], dd_crossval(a, 3, full_output=True).i), "the same set"),
        (lambda a: consistent_occ(+a, "ldc"), "must be a data description"),
        (lambda a: consistent_occ(+a, gauss_dd, 0.1, [1]), "two or more values"),
        (lambda a: consistent_occ(+a, parzen_dd, 0.1, [0.01, 0.001]), "even the first value"),
        (lambda a: consistent_occ(gendatoc(a[:1], a)), "^consistent_occ: .*two targets"),
        (lambda a: consistent_occ(a), "not a one-class set"),
    ],
)
def test_bad_input(a, attempt, message):
    with pytest.raises(PrpyError, match=message):
        attempt(a)
