import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *


def test_genclass_is_multinomial():
    source = np.random.default_rng(0)
    sizes = np.array([genclass(100, [0.2, 0, 0.8], rng=source) for _ in range(400)])
    assert set(sizes.sum(axis=1)) == {100}
    assert_allclose([*sizes.mean(axis=0), sizes[:, 0].std()], [20, 0, 80, 4], atol=0.6)
    assert genclass(7).tolist() == genclass(7, 1).tolist() == [7]
    for n, p, message in [(9, [0.5, 0.6], "sum to 1"), ([1, 2], [0.2, 0.3, 0.5], "2 sizes")]:
        with pytest.raises(PrpyError, match=message):
            genclass(n, p)


def test_gendatmm_has_the_means_of_prtools_and_the_sizes_asked_for():
    a = gendatmm([4000] * 4, rng=0)
    prtools = [[1.0, 3.04], [3.68, -0.19], [4.46, 2.3], [3.33, 4.99]]
    assert_allclose(+meancov(a)[0], prtools, atol=0.2)
    assert (a.lablist.tolist(), a.prior.tolist()) == (list("abcd"), [0.25] * 4)
    assert (len(gendatmm(37)), classsizes(gendatmm()).tolist()) == (37, [50] * 4)
    assert classsizes(gendatmm([0, 1, 0, 9])).tolist() == [0, 1, 0, 9]
