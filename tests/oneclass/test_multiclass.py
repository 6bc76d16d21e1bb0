import numpy as np
import pytest
from numpy.testing import assert_array_equal

from prpy import *


def agrees_with_its_members(w, x):
    accepted = np.array([istarget(x * member * labeld) for member in w.members]).T
    winners = (x * w).values.winners()
    assert accepted.any() and not accepted.any(axis=1).all()
    assert_array_equal(winners < len(w.members), accepted.any(axis=1))
    assert np.c_[accepted, np.ones(len(x))][np.arange(len(x)), winners].all()


@pytest.mark.parametrize("u", [gauss_dd(0.7), gauss_dd * dd_normc, knndd], ids=repr)
def test_a_class_wins_only_if_its_description_accepts(u, a, t):
    agrees_with_its_members(multic(a, u), t)


def test_example_outliers_do_not_turn_a_class_inside_out(a, t):
    w = multic(vertcat(a, prdataset(+a + 20, "outlier", featlab=a.featlab)))
    assert w.labels.tolist() == ["fig", "pear", "plum", "outlier"]
    agrees_with_its_members(w, t)


def test_densities_may_underflow(a, t):
    w = multic(a * 1e100, parzen_dd(0.2, 1e100))
    assert not (+(t * 1e100 * w.members[0])).any()
    assert_array_equal(t * 1e100 * w * labeld, t * multic(a, parzen_dd(0.2, 1)) * labeld)


def test_the_outlier_gets_a_number_that_is_no_class(a):
    assert multic(prdataset(+a, a.nlab)).labels.tolist() == [1, 2, 3, 0]
    assert multic(prdataset(+a, a.nlab - 1)).labels.tolist() == [0, 1, 2, -1]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda a: multic(a, [gauss_dd, knndd]), "2 descriptions for 3 classes"),
        (lambda a: multic(a, pcam), "does not give the outputs 'target'"),
        (lambda a: multic(a, gauss_dd(+a)), "must be untrained"),
        (lambda a: multic(a, gauss_dd, gauss_dd), "must be a trained multic"),
        (lambda a: multic(selclass(a, 1), multic(a), gauss_dd), "one class, which v lacks"),
        (lambda a: multic(gendatoc(None, a)), "only outliers"),
    ],
)
def test_bad_input(a, attempt, message):
    with pytest.raises(PrpyError, match=message):
        attempt(a)
