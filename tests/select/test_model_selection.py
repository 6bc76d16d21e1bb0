import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import A, assert_as_in_prtools


def test_of_trained_classifiers_it_selects_as_prtools_does():
    w = modselc(A, stacked([udc(A[:9]), udc(A), nmc(A[:6])]))
    assert_as_in_prtools("modselc(a, [udc(a(1:9, :)) udc(a) nmc(a(1:6, :))])", w)


def test_untrained_ones_are_cross_validated_and_the_best_is_trained(a):
    us = [onec, knnc(1), ldc, ldc]
    w = a * (stacked(us) * modselc(len(a)))
    assert_allclose(w.errors, prcrossval(a, us))
    assert w.best == np.argmin(w.errors.round(9))
    assert_allclose(+(a * w), +(a * (a * us[w.best])))


@pytest.mark.parametrize("trained", [False, True])
def test_a_parallel_classifier_keeps_its_own_features(a, trained):
    b, u = a[:, ::-1], parallel([ldc, ldc], [1, 3])
    w = modselc(b, b * u if trained else u, rng=1)
    assert (w.best, w.shape) == (1, (4, 3))
    assert_allclose(+(a * w), +(a[:, :3] * ldc(a[:, :3])))


def test_bad_sets_of_classifiers_are_refused(a):
    with pytest.raises(PrpyError, match=r"^modselc: .*Train all or none"):
        modselc(a, [ldc, ldc(a)])
    with pytest.raises(PrpyError, match=r"^modselc: w must be classifiers side by side"):
        ldc * modselc
    with pytest.raises(PrpyError, match=r"^modselc: w is missing"):
        a * modselc(5)
