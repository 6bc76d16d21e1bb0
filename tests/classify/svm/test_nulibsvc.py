"""nulibsvc, and the forms of libsvc that choose their kernel."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import NuSVC

from prpy import *
from prpy.classify.svm.nulibsvc import _cross_validate
from prpy.io.matlab.mappings import mapping_from
from prpy.svm.svc_dual import SVCSolver
from tests.io.matlab.learner_cases import ANSWERS, CASES, TWO, A, X

RECIPES = {
    "pklibsvc(a)": (A, pklibsvc),
    "pklibsvc(two, 2)": (TWO, pklibsvc(2)),
    "rblibsvc(a, 2)": (A, rblibsvc(2)),
    "rblibsvc(a)": (A, rblibsvc),
    "nulibsvc(a)": (A, nulibsvc),
    "nulibsvc(two, proxm([], 'r', 2), 0.3)": (TWO, nulibsvc("r", 2, 0.3)),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_decision_values_are_those_of_prtools(recipe):
    """The sigmoids come from random folds, and LIBSVM orders the classes as they first occur."""
    (a, u), theirs = RECIPES[recipe], mapping_from(CASES[recipe]["w"])
    sizes = [np.sort(np.abs(w.discriminants.decision_values(X))) for w in (a * u, theirs)]
    assert_allclose(*sizes, atol=0.01 * sizes[1].max())


def test_the_other_outputs_are_those_of_prtools():
    _, support, nu = nulibsvc(A, full_output=True)
    assert_array_equal(support + 1, np.sort(ANSWERS["support"].ravel()))
    assert nu == pytest.approx(ANSWERS["nu"])


def test_each_fold_is_a_nu_svm_of_its_own():
    x, positive, folds = +TWO, TWO.nlab == 1, np.arange(len(TWO)) % 5
    solver = SVCSolver(x, proxm("r", 2), centred=False)
    values = _cross_validate(x, solver, positive, solver.solve_nu_svc(positive, 0.4), folds)
    for test in (folds == fold for fold in range(5)):
        peer = NuSVC(nu=0.4, gamma=0.25, tol=1e-7).fit(x[~test], positive[~test])
        assert_allclose(values[test], peer.decision_function(x[test]), atol=1e-3)


def test_an_infeasible_nu_is_lowered_for_each_pair():
    assert_allclose(nulibsvc(A, "r", 2, 1).nu, [20 / 24, 20 / 22, 24 / 26], rtol=1e-5)


def test_a_kernel_matrix_gives_what_its_kernel_gives():
    k = A * proxm(A, "r", 2)
    assert_allclose(
        +(k * nulibsvc(k, 0, 0.4, rng=1)), +(A * nulibsvc(A, "r", 2, 0.4, rng=1)), atol=1e-3
    )


def test_the_kernel_that_is_returned_gives_the_same_classifier():
    a = gendatb([25, 25], rng=1)
    w, kernel = rblibsvc(a, rng=1, full_output=True)
    distances = np.sqrt(distm(+a))
    assert np.sort(distances)[:, 1].max() <= kernel.parameters["p"] <= distances.max(axis=1).min()
    assert_array_equal(w.support, libsvc(a, kernel).support)


@pytest.mark.parametrize("u", [pksvc, pklibsvc, rblibsvc])
def test_classes_far_apart_get_a_kernel_that_reaches_between_the_objects(u):
    a = prdataset(np.r_[0:10, 20:30, 40:50], np.repeat(["out", "in", "out"], 10))
    assert ([4.5, 24.5, 44.5] * u(a) * labeld).tolist() == ["out", "in", "out"]


@pytest.mark.parametrize("u", [pksvc, pklibsvc])
@pytest.mark.parametrize("copies", [1, 2])
def test_many_features_get_a_kernel_that_reaches_between_the_objects(u, copies):
    a, t = gendat(mnist8()[::150] * im_resize([24, 24]), [10] * 10, rng=0)
    a, t = (b + np.random.default_rng(len(b)).normal(0, 0.1, b.shape) for b in (a, t))
    assert np.mean(t * u(vertcat([a] * copies), rng=0) * labeld != t.labels) < 0.4
