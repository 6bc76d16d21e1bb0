import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import SKEW, TWO, A, assert_as_in_prtools

RECIPES = {
    "fdsc(a)": (A,),
    "fdsc(a, a(1:6, :))": (A, A[:6]),
    "fdsc(skew, a(1:5, :), [], 'p', 2, fisherc)": (SKEW, A[:5], None, "p", 2, fisherc),
    "fdsc(two, a(1:4, :), scalem([], 'variance'), 'm', 1, nmc)": (
        *(TWO, A[:4], scalem("variance")),
        *("m", 1, nmc),
    ),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_outputs_are_those_of_prtools(recipe):
    assert_as_in_prtools(recipe, fdsc(*RECIPES[recipe]), 1e-5)


def test_a_drawn_representation_set_is_left_out_of_training():
    r, rest = gendat(A, 0.25, rng=3)
    assert_allclose(+(A * fdsc(A, 0.25, rng=3)), +(A * fdsc(rest, r)), atol=1e-8)
    with pytest.raises(PrpyError, match="leaves none to train on"):
        fdsc(A, 36)


def test_the_mean_dissimilarity_is_one_unless_it_cancels():
    assert (+(A * fdsc(A).kernel)).sum() == pytest.approx(36 * 35)
    centred = +A - np.mean(+A, axis=0)
    assert_allclose(+(A * fdsc(A, type="h").kernel), centred @ centred.T)


def test_the_classifier_may_come_first():
    assert_allclose(+(A * (A * fdsc(nmc))), +(A * fdsc(A, classf=nmc)))
