import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.io.matlab.learner_cases import ANSWERS, X

DS, D = np.sqrt(distm(X[:7])), np.sqrt(distm(X[:7, :2]))


@pytest.mark.parametrize("q", range(-2, 3))
def test_the_stress_is_that_of_prtools(q):
    gaps = DS[:4, 4:].copy()
    gaps[1, 2] = np.nan
    scaled = mds_stress(q, gaps, D[:4, 4:], 1, full_output=True)
    ours = [mds_stress(q, DS, D), mds_stress(q, gaps, D[:4, 4:]), *scaled]
    assert_allclose(ours, ANSWERS["stress"][q + 2])


@pytest.mark.parametrize("q", [-2, 0, 1])
def test_proportional_distances_have_no_stress_also_with_duplicates(q):
    ds = np.sqrt(distm(X[[0, 1, 2, 0]]))
    assert_allclose(mds_stress(q, ds, 3 * ds, True, full_output=True), [0, 3], atol=1e-20)


def test_it_is_what_mds_minimises():
    w = mds(DS, 2, {"q": -1})
    assert mds_stress(-1, DS, np.sqrt(distm(w.y))) == pytest.approx(w.stress[-1])


def test_bad_matrices_are_refused():
    for ds, message in (DS[:3], "3 x 7"), (-DS, "negative"), (0 * DS, "no stress"):
        with pytest.raises(PrpyError, match=rf"^mds_stress: .*{message}"):
            mds_stress(0, ds, D)
