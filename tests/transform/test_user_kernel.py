import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from tests.io.matlab.learner_cases import A, assert_as_in_prtools


def polynomial(x, y, degree, constant=1):
    return (x @ y.T + constant) ** degree


def test_outputs_are_those_of_prtools():
    assert_as_in_prtools("userkernel([], a(1:4, :), 'distm')", userkernel([], A[:4], "distm"))


def test_all_forms_give_the_matrix(a, t):
    for k in [
        userkernel(t, a, polynomial, 2, 1),
        userkernel(t, r=a, func=polynomial, pars=[2]),
        t * userkernel([], a, polynomial, 2),
        t * userkernel(a, [], polynomial, 2),
        t * (a * userkernel([], [], polynomial, 2)),
        t * (a * userkernel(polynomial, 2)),
    ]:
        assert_allclose(+k, +(t * proxm(a, "p", 2)))
        assert_array_equal(k.featlab, a.labels)
        assert_array_equal(k.labels, t.labels)


def test_it_is_a_kernel_and_can_be_saved(a, t, tmp_path):
    save(tmp_path / "w.prpy", svc(a, userkernel(polynomial, 2)), own=[polynomial])
    w = load(tmp_path / "w.prpy", own=[polynomial])
    assert_allclose(+(t * w), +(t * svc(a, "p", 2)), atol=1e-3)


def test_bad_functions_are_refused(a):
    for func, message in (lambda x, y: np.ones(3), "func gave"), ("mine", "func must be"):
        with pytest.raises(PrpyError, match=rf"^userkernel: {message}"):
            userkernel(a, a, func)
    with pytest.raises(PrpyError, match=r"^userkernel: func is missing"):
        userkernel(a, a)
