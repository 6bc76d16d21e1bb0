import pytest
from numpy.testing import assert_allclose

from prpy import *


def test_all_forms_train_and_apply(a):
    expected = +(a * proxm(a, "m", 1))
    for w in proxm("m", 1) * mapex, mapex(proxm, "m", 1), mapex("proxm", "m", 1):
        assert_allclose(+(a * w), expected)
    assert_allclose(mapex(+a, "proxm", "m", 1), expected)


def test_before_a_classifier_it_stays_as_it_was_trained(a, t):
    expected = t * (a * (scalem("variance") * nmc))
    assert_allclose(+(t * (a * (mapex(scalem, "variance") * nmc))), +expected)


def test_other_mappings_are_refused(a):
    for arguments in (scalem(a),), ("distm",), ("nothing",), (pcam * ldc, 2):
        with pytest.raises(PrpyError, match=r"^mapex: "):
            mapex(*arguments)


def test_a_chain_that_starts_with_it_takes_the_mapping_on_its_left(a):
    assert a * (nmc * (mapex * testc)) == a * nmc(a) * testc
    both = stacked([nmc, ldc])
    assert_allclose(+(a * (a * (both * (dcsc * sigm)))), +(a * dcsc(a, both) * sigm))
