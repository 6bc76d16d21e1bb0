import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *


def test_a_number_is_a_class_number_and_a_string_a_name():
    a = prdataset([1, 2, 3, 4], [0, 1, 10, None])
    assert getlab(oc_set(a, 1)).tolist() == ["target", "outlier", "outlier", ""]
    assert getlab(oc_set(a, "1")).tolist() == ["outlier", "target", "outlier", ""]
    assert oc_set(a, ["10", 1], full_output=True).i.tolist() == [1, 2, 1, 0]
    assert [one.tolist() for one in find_target(oc_set(a), full_output=True)] == [[0], [1, 2]]
    assert oc_set(a, "7").lablist.tolist() == ["outlier"]


def test_a_name_is_matched_whole():
    a = prdataset([1, 2, 3], ["pea", "pear", "plum"])
    assert istarget(oc_set(a, "pea")).tolist() == [True, False, False]


def test_the_priors_of_joined_classes_are_added(a):
    assert_allclose(oc_set(setprior(a, [0.1, 0.2, 0.7]), [1, 2]).prior, [0.7, 0.3])


def test_identifiers_and_feature_names_stay(a):
    b, c = target_class(a, "pear", full_output=True)
    assert_array_equal(b.ident, np.flatnonzero(a.labels == "pear"))
    assert (b.lablist.tolist(), c.lablist.tolist()) == (["target"], ["outlier"])
    assert_array_equal(+gendatoc(b, c[:, ::-1]), np.vstack([+b, +c]))
    assert gendatoc([], c).featlab.tolist() == list("wxyz")


def test_isocset(a):
    assert isocset(oc_set(+a)) and isocset(gendatoc(None, a))
    assert not isocset(a) and not isocset(+a) and not isocset(prdataset(+a))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda a: oc_set(a, 4), "^oc_set: clnr must be class numbers from 1 to 3"),
        (lambda a: oc_set(a, 0), "class numbers from 1 to 3"),
        (lambda a: oc_set(oc_set(a), {}), "clnr must be"),
        (lambda a: target_class(a), "no object is of the class 'target'.*'fig'"),
        (lambda a: gendatoc(), "no objects"),
        (lambda a: gendatoc(a, a[:, :2]), "4 features and the outliers 2"),
        (lambda a: istarget(+a), "a matrix has no labels"),
        (lambda a: dd_threshold([1, np.nan], 0.5), "no NaN"),
        (lambda a: dd_threshold([1, 2], 2), "from 0 to 1"),
    ],
)
def test_bad_input(a, attempt, message):
    with pytest.raises(PrpyError, match=message):
        attempt(a)
