import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from tests.conftest import three_classes
from tests.io.matlab.learner_cases import TRIO, A, assert_as_in_prtools

RECIPES = {
    "dcsc(a, trio)": lambda: dcsc(A, TRIO),
    "dcsc(a, trio, 20, 'crisp')": lambda: A * dcsc(None, TRIO, 20, "crisp"),
    "a * ((a(1:18, :) * trio) * dcsc)": lambda: A * ((A[:18] * TRIO) * dcsc),
    "dcsc(a, [udc(a(:, 1)); udc(a(:, 2:3))])": lambda: dcsc(A, parallel([udc, udc], [1, 2])),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_outputs_are_those_of_prtools(recipe):
    assert_as_in_prtools(recipe, RECIPES[recipe]())


def naive_dcsc(a, ws, k, type, x):
    scores = np.column_stack([(+(a * w * classc))[range(len(a)), a.nlab - 1] for w in ws])
    scores = np.eye(len(ws))[scores.argmax(axis=1)] if type == "crisp" else scores
    nearest = np.argsort(((+a - x) ** 2).sum(axis=1))
    for size in range(k, 0, -1):
        totals = scores[nearest[:size]].sum(axis=0)
        if np.sum(totals == totals.max()) == 1:
            break
    return (+(x * ws[totals.argmax()]))[0]


@settings(max_examples=6)
@given(st.integers(0, 99), st.integers(1, 50), st.sampled_from(["soft", "crisp"]))
def test_it_equals_a_loop_over_the_objects(seed, k, type):
    a, t = three_classes(seed, 10), three_classes(seed + 1, 6)[:8]
    ws = a * [ldc, udc, knnc(3)]
    expected = [naive_dcsc(a, ws, k, type, x) for x in +t]
    assert_allclose(+(t * (a * (stacked(ws) * dcsc(k, type)))), expected)


def test_trained_classifiers_are_matched_by_name(a, t):
    ws = [ldc(t), udc(t)]
    turned = [ldc(t[:, ::-1]), udc(t)[:, [2, 0, 1]]]
    assert_allclose(+(t * dcsc(a, turned)), +(t * dcsc(a, ws)))
    assert dcsc(remclass(selclass(a, [1, 3])), ws).labels.tolist() == ["fig", "pear", "plum"]
    with pytest.raises(PrpyError, match="Train all classifiers on the classes of the data"):
        dcsc(a, [ldc(t), ldc(remclass(selclass(t, [1, 2])))])


def test_decisions_survive_underflow(a):
    far = +a[:5] * 1e3
    assert_array_equal(far * dcsc(a, [ldc, ldc]) * labeld, far * ldc(a) * labeld)
