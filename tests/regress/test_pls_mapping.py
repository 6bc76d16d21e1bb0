import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import ANSWERS, A, X, assert_as_in_prtools

Y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2] / 9
BOTH = gendatr(X, np.c_[Y, X[:, 0] - Y])
RECIPES = {
    "plsm(a)": (A,),
    "plsm(both, 2, 'NIPALS')": (BOTH, 2, "NIPALS"),
    "plsm(a, 3, 'NIPALS')": (A, 3, "NIPALS"),
    "plsm(r, 2)": (gendatr(X, Y), 2),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_outputs_are_those_of_prtools(recipe):
    assert_as_in_prtools(recipe, plsm(*RECIPES[recipe]), any_sign=recipe != "plsm(r, 2)")


@pytest.mark.parametrize("method", ["simpls", "nipals"])
def test_the_second_output_is_that_of_prtools(method):
    inform, expected = plsm(BOTH, 3, method, full_output=True).inform, ANSWERS[method]
    signs = np.sign(np.sum(inform.XRes.R * expected["XRes"]["R"], axis=0))
    for part, fields in expected.items():
        for name, theirs in fields.items():
            ours = getattr(getattr(inform, part), name)
            if ours is None:
                assert not theirs.size
            else:
                assert_allclose(ours * signs if ours.ndim == 2 else [ours], theirs, atol=1e-9)


def test_it_stops_at_the_rank():
    assert plsm(prdataset(np.c_[X, X], A.labels), 99).n == 3
    with pytest.raises(PrpyError, match="no feature covaries"):
        plsm(gendatr([1, -1], [1, 1]))
