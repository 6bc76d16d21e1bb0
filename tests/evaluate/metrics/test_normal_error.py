import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import ANSWERS, TWO, A

U, G = meancov(TWO)


def test_errors_are_those_of_prtools():
    errors = [
        testn(fisherc(TWO), U, G),
        testn(nmc(TWO), setprior(U, [0.2, 0.8]), G[:, :, 0]),
        testn(loglc(TWO), U),
    ]
    assert_allclose(errors, ANSWERS["testn"].ravel(), rtol=1e-4)


@pytest.mark.parametrize("u", [ldc * classc, logmlc, scalem("variance") * pcam(2) * nmc, nmsc])
def test_the_exact_error_is_that_on_many_objects(u):
    w = TWO * u
    assert testn(w, U, G, rng=1) == testn(w, U, G, rng=2)
    assert testn(w, U, G) == pytest.approx(testn(w, U, G, 100_000), abs=0.005)


def test_other_classifiers_are_tested_on_generated_objects():
    u, g = meancov(A)
    w = qdc(A)
    assert testn(w, u, g) == pytest.approx(gauss(50_000, u, g) * w * testc, abs=0.02)


def test_classes_and_features_go_by_name():
    a = setfeatlab(TWO, ["p", "q", "r"])
    w, (u, g), (turned, h) = fisherc(a), meancov(a), meancov(a[:, [1, 2, 0]])
    assert testn(w, turned[::-1], h[:, :, ::-1]) == pytest.approx(testn(w, u, g))
    with pytest.raises(PrpyError, match=r"^testn: .*pass \+u"):
        testn(w, prdataset(+u, [1, 2]))


def test_equal_means_and_classes_without_spread():
    assert testn(fisherc(TWO)) == pytest.approx(0.5)
    assert testn(nmc(TWO), +U[::-1], np.zeros((3, 3))) == 1
    assert testn(affine([[1, -1], [0, 0]]), [[1, 0], [-1, 0]]) == pytest.approx(0.158655, abs=1e-6)
