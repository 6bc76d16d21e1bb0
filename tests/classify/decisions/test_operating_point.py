import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import *
from tests.io.matlab.learner_cases import CLASSES, TWO, A, assert_as_in_prtools

EVEN = remclass(A[np.flatnonzero(CLASSES[:30] < 3)])
RECIPES = {
    "two * (udc * shiftop(0.2))": (TWO, udc * shiftop(0.2)),
    "two * (udc * classc * shiftop(0.4, 2))": (TWO, udc * classc * shiftop(0.4, "pear")),
    "two * (fisherc * shiftop)": (TWO, fisherc * shiftop),
    "even * (udc * shiftop('minerr'))": (EVEN, udc * shiftop("minerr")),
    "two * (fisherc * shiftop('eer', 2))": (TWO, fisherc * shiftop("eer", 2)),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_outputs_are_those_of_prtools(recipe):
    a, u = RECIPES[recipe]
    assert_as_in_prtools(recipe, a * u, 1e-5)


@pytest.mark.parametrize("c", [1, 2])
@pytest.mark.parametrize("e", [0, 0.01, 0.29, 1])
def test_the_class_gets_the_error_also_where_densities_underflow(e, c):
    a = gendats([100, 100], rng=1)
    d = a * 100 * qdc(a)
    assert np.mean((d[:, ::-1] * shiftop(d, e, c) * labeld)[a.nlab == c] != c) == e


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from([1, 2]), st.floats(0.05, 0.95))
def test_no_threshold_has_a_lower_error_also_with_ties(seed, c, prior):
    p, labels = np.random.default_rng(seed).integers(0, 6, 12) / 5, np.repeat([1, 2], [4, 8])
    d = setprior(prdataset(np.c_[p, 1 - p], labels, featlab=[1, 2]), [prior, 1 - prior])
    errors = [
        prior * np.mean(p[:4] < t) + (1 - prior) * np.mean(p[4:] >= t)
        for t in np.arange(0.1, 1, 0.2)
    ]
    assert d * shiftop(d, "minerr", c) * testc <= min(errors) + 1e-12


def test_bad_input_is_refused():
    d = TWO * ldc(TWO)
    for attempt, message in [
        (lambda: A * (ldc * shiftop), "two classes, but got 3 columns"),
        (lambda: shiftop(-d), "negative"),
        (lambda: shiftop(d, 0.1, 3), "c must be"),
        (lambda: shiftop(d[d.nlab == 2]), "no objects"),
        (lambda: shiftop(setfeatlab(d, ["x", "y"])), "no column is named after"),
    ]:
        with pytest.raises(PrpyError, match=rf"^shiftop: .*{message}"):
            attempt()
