import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *

X = np.array([[1.0, 2], [3, 4]])


def test_filtm_gets_images_in_column_order():
    a = prdataset([[1, 2, 3, 4, 5, 6]], ["x"], featsize=(2, 3))
    b = a * filtm(np.transpose)
    assert (b.featsize, (+b).tolist()) == ((3, 2), [[1, 3, 5, 2, 4, 6]])
    assert (+filtm(a, "sum", 1)).tolist() == [[3, 7, 11]]
    assert (+filtm(a, np.max)).tolist() == [[6]]
    assert_array_equal(filtm(X, normm), normm(X))


def test_mapm_takes_any_number_of_arguments(a):
    for b in (a * mapm(np.clip, None, 0), mapm(a, "clip", None, 0)):
        assert_array_equal(b, np.minimum(+a, 0))
        assert_array_equal(b.labels, a.labels)
    assert (a * mapm(setprior, [0.2, 0.3, 0.5])).prior.tolist() == [0.2, 0.3, 0.5]
    assert_allclose(a * mapm(lambda x: x.sum(axis=0)), (+a).sum(axis=0))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: mapm("bwlabel"), "mapm: command must be a function"),
        (lambda: filtm(X, lambda x: x[x > 1]), r"size \(1,\) for object 0, but \(2,\)"),
        (lambda: filtm(X, lambda x: None), "gave None for object 0"),
    ],
)
def test_errors(attempt, message):
    with pytest.raises(PrpyError, match=message):
        attempt()
