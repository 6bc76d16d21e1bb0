"""Lines that run in both MATLAB and Python mean the same in both."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *


@pytest.mark.parametrize("count", [2, 3])
def test_two_lists_nest_with_the_data_outside(count):
    sets, untrained = [iris(), iris()[::10]], [nmc, knnc(1), ldc][:count]
    w = prmap(sets, untrained)
    expected = [[a * (a * u) * testc for u in untrained] for a in sets]
    assert_allclose(testc(sets, w), expected)
    assert_allclose(prmap(sets, w[0]) * testc, testc(sets, w[0]))


def test_two_lists_of_mappings_nest_with_the_first_outside():
    chains = prmap([scalem, pcam(2)], [ldc, qdc])
    assert chains[0][1].name == (scalem * qdc).name


@pytest.mark.parametrize("objects", [[0, 1, 2], (0, 1, 2), np.arange(3), range(3), [[0, 1, 2]]])
def test_seldat_takes_one_list_of_objects_from_the_first_class(objects):
    assert seldat(iris(), [], [], objects, full_output=True).rows.tolist() == [0, 1, 2]


def test_seldat_takes_a_list_for_each_class():
    assert_array_equal(
        seldat(iris(), [], [], [1, [], [0, 2]], full_output=True).rows, [1, 100, 102]
    )
    assert_array_equal(seldat(iris(), [1, 3], [], [4, 5], full_output=True).rows, [4, 105])
