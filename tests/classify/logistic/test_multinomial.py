import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import log_softmax

from prpy import *
from prpy.classify.logistic.softmax_solver import FeatureLogits, FreeLogits
from tests.io.matlab.learner_cases import ANSWERS, CLASSES, SKEW, TWO, A, X, assert_as_in_prtools

FAR = prdataset(X + 9 * np.array([[0, 0, 0], [2, 1, 0], [0, 1, 2]])[CLASSES - 1], CLASSES)
SITES = changelablist(setprior(addlabels(A, 1 + (X[:, 2] > 2), "site"), [0.8, 0.2]), 1)
RECIPES = {
    "logmlc(a)": (A,),
    "logmlc(two)": (TWO,),
    "logmlc(skew)": (SKEW,),
    "logmlc(far)": (FAR,),
    "logmlc(a(1:4, :))": (A[:4],),
    "logmlc(a([1:4 1 2], :))": (A[[0, 1, 2, 3, 0, 1]],),
    "logmlc(a, struct('platt_reg', 1))": (A, {"platt_reg": 1}),
    "logmlc(a, struct('wahba_reg', 0.1, 'acc', 1e-3, 't0', 4, 'beta', 0.3, 'alpha', 0.1))": (
        A,
        {"wahba_reg": 0.1, "acc": 1e-3, "t0": 4, "beta": 0.3, "alpha": 0.1},
    ),
    "logmlc(sites, struct('reweighing_lablist_names', 'site'))": (SITES, "site"),
    "logmlc(prdataset([x, 3 * x(:, 1), ones(36, 1)], classes))": (
        prdataset(np.c_[X, 3 * X[:, 0], np.ones(36)], CLASSES),
    ),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_posteriors_are_those_of_prtools(recipe):
    assert_as_in_prtools(recipe, logmlc(*RECIPES[recipe]))


def test_score_scaling_is_that_of_prtools():
    recipe = "a * (fisherc * invsigm * logmlc([], struct('mode', 'score_scaling')))"
    assert_as_in_prtools(recipe, A * (fisherc * invsigm * logmlc({"mode": "score_scaling"})), 1e-4)


def test_the_report_is_that_of_prtools():
    res = logmlc(FAR, full_output=True).res
    keys = "L_start", "L_end", "crit", "num_iter", "num_indep_feat"
    assert_allclose([res[key] for key in keys], ANSWERS["logmlc"].ravel(), rtol=1e-6)


def test_the_likelihood_is_the_highest():
    z, weights = np.c_[X, np.ones(36)], (SKEW.prior / classsizes(SKEW))[CLASSES - 1]

    def logs(w):
        return log_softmax(z @ w.reshape(4, 3), axis=1)

    best = minimize(lambda w: -weights @ logs(w)[range(36), CLASSES - 1], np.zeros(12), tol=1e-9).x
    w = logmlc(SKEW, {"wahba_reg": 0, "acc": 1e-14})
    assert_allclose(+(X * w), np.exp(logs(best)), atol=1e-4)
    assert_allclose(+(X * w), np.exp(log_softmax(X @ w.rot + w.offset, axis=1)))


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(2, 4))
def test_free_logits_take_the_step_of_the_full_hessian(seed, n_classes):
    rng = np.random.default_rng(seed)
    scales, nu, p = rng.random(5) + 0.1, rng.random(5), rng.dirichlet(np.ones(n_classes), 5)
    arguments = p, nu, rng.normal(size=(5, n_classes - 1)), 1e-3, 0
    expected = FeatureLogits(np.diag(scales), n_classes).solve(*arguments)
    assert_allclose(FreeLogits(scales, n_classes).solve(*arguments), expected)


def test_the_penalty_does_not_shrink_the_posteriors_of_a_large_set():
    a = prdataset(np.repeat([0, 1], 200_000), np.repeat(list("xyxy"), [180_000, 20_000] * 2))
    assert_allclose(+([0, 1] * logmlc(a)), [[0.9, 0.1]] * 2, atol=2e-3)


def test_separable_classes_need_no_penalty():
    for a in FAR, A[:4]:
        assert a * logmlc(a, {"wahba_reg": 0, "acc": 0}) * testc == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("farm", "labelling must be one of 'default'"),
        ({"lambda": 1}, "an option must be one of"),
        ({"beta": 1}, "beta must be"),
        ({"mode": "score_scaling"}, "one column named after each class"),
        (3, "the name of a labelling"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(PrpyError, match=message):
        logmlc(A, options)
