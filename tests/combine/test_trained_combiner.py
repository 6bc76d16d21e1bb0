from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import CASES, TRIO, A, assert_as_in_prtools


def test_outputs_are_those_of_prtools():
    assert_as_in_prtools("traincc(a, trio, maxc)", traincc(A, TRIO, maxc))
    theirs = CASES["traincc(a, a(1:18, :) * trio, nmc)"]  # whose densities are off by a factor
    d = theirs["inputs"] * traincc(A, A[:18] * TRIO, nmc)
    assert_allclose(+classc(d), classc(theirs["outputs"]), atol=1e-8)


def test_costs_are_applied_once_to_the_combined_outputs():
    cost = [[0, 1, 4], [2, 0, 1], [1, 3, 0]]
    expected = -(+(A * traincc(A, TRIO, meanc))) @ cost
    assert_allclose(+(A * traincc(setcost(A, cost), TRIO, meanc)), expected)
