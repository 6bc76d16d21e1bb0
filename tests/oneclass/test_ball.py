import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import linprog

from prpy import *
from tests.oneclass.boundary_cases import FRACTIONS, cloud, rejected, rounded_clouds, scores


@pytest.mark.parametrize("p", [0.5, 1, 2])
@pytest.mark.parametrize("units", [1, [1, 2, 1e3, 1, 3, 1]])
def test_row_generation_gives_the_weights_of_the_whole_programme(p, units):
    x = cloud(1500, 6) * units
    terms = np.abs(x - x.mean(axis=0)) ** p
    rows, sums = np.c_[terms, -np.ones(1500)], [[1] * 6 + [0]]
    expected = linprog(np.eye(7)[6], rows, np.zeros(1500), sums, 1).x[:6]
    w = ball_dd(x, 0.1, p)
    assert w.w == pytest.approx(expected, abs=1e-7)
    assert scores(x, w) == pytest.approx(terms @ expected, abs=1e-6)
    assert rejected(x, w) == pytest.approx(0.1)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_a_common_unit_and_a_constant_feature_change_no_weight(unit):
    x = cloud(50)
    assert ball_dd(np.c_[x, np.full(50, 0.1)] * unit).w == pytest.approx([*ball_dd(x).w, 0])


def test_a_power_that_overflows_is_refused():
    with pytest.raises(PrpyError, match=r"^ball_dd: deviations .* Lower p"):
        ball_dd(100 * cloud(20), 0.1, 500)


def test_one_target_accepts_only_itself():
    w = ball_dd(np.array([[1.0, 2]]))
    assert (np.array([[1, 2], [1, 3]]) * w * labeld).tolist() == ["target", "outlier"]


@settings(max_examples=25)
@given(rounded_clouds(), FRACTIONS)
def test_ties_give_weights_that_sum_to_one(x, fracrej):
    w = ball_dd(x, fracrej, 2)
    assert w.w.min() >= 0 and w.w.sum() == pytest.approx(1)
    assert rejected(x, w) <= fracrej + 0.5 / len(x) + 1e-12
