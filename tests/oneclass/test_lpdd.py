import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import linprog

from prpy import *
from prpy.oneclass.lp import column_generation, subproblem
from tests.oneclass.boundary_cases import (
    FRACTIONS,
    cloud,
    rejected,
    rounded_clouds,
    scores,
    squares,
    with_outliers,
)


def least_cost(d, y, fracrej):
    """The whole primal programme, in rho, w and the slacks."""
    count, width = d.shape
    costs = np.r_[1, np.zeros(width), np.full(count, 1 / (count * fracrej) if fracrej else 1e3)]
    sums = np.r_[0, np.ones(width), np.zeros(count)][None]
    bounds = [(None, None)] + [(0, None)] * (width + count)
    rows = np.c_[-y, y[:, None] * d, -np.eye(count)]
    return linprog(costs, rows, np.zeros(count), sums, 1, bounds).fun


def cost_of(w, data, y, fracrej):
    assert w.w.min() > 0 and w.w.sum() == pytest.approx(1)
    slacks = np.maximum(y * (scores(data, w) - w.threshold), 0)
    return w.sc * (w.threshold + (slacks.mean() / fracrej if fracrej else 1e3 * slacks.sum()))


@pytest.fixture
def small_working_sets(monkeypatch):
    sizes = {"_MIN_OBJECTS": 5, "_MIN_PROTOTYPES": 3, "_MAX_FIRST_PROTOTYPES": 4}
    for name, size in (sizes | {"_SAMPLE_FROM": 50}).items():
        monkeypatch.setattr(column_generation, name, size)


@pytest.mark.usefixtures("small_working_sets")
@pytest.mark.parametrize("dense_from", [1, 10**9], ids=["interior point", "simplex"])
@pytest.mark.parametrize(("fracrej", "s"), [(0.1, 1), (0.3, 10), (0.05, 0.2), (0.1, 1e-4)])
def test_column_generation_finds_the_optimum_of_the_whole(monkeypatch, dense_from, fracrej, s):
    monkeypatch.setattr(subproblem, "_DENSE_FROM", dense_from)
    a, y = with_outliers(110, 2)
    d = 4 * s / (1 + np.exp(-squares(+a, +a) / s)) - 2 * s
    w = lpdd(a, fracrej, s)
    assert cost_of(w, a, y, fracrej) == pytest.approx(least_cost(d, y, fracrej), 1e-6)
    assert w.sc == pytest.approx(d.mean())


def test_the_interior_point_method_needs_no_help_and_agrees_with_the_simplex():
    from scipy.sparse import csr_array

    rng, y = np.random.default_rng(0), np.where(np.arange(60) % 5, 1.0, -1.0)
    problem = subproblem.Subproblem(csr_array(rng.random((25, 60)) * y), rng.random(25), y, 6.5, 1)
    found, expected = subproblem.by_interior_point(problem), subproblem.by_simplex(problem)
    for ours, theirs in zip(found, expected, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-7)
    assert np.array_equal(found.weights > 0, expected.weights > 0)


@settings(max_examples=30)
@given(rounded_clouds(), FRACTIONS)
def test_ties_and_duplicates_give_an_optimum_that_rejects_at_most_fracrej(x, fracrej):
    d, y = np.sqrt(squares(x, x[::2])), np.ones(len(x))
    w = dlpdd(d, fracrej)
    assert cost_of(w, d, y, fracrej) == pytest.approx(least_cost(d, y, fracrej), abs=1e-6)
    assert max(rejected(d, w), rejected(x, lpdd(x, fracrej))) <= fracrej + 1e-12


@pytest.mark.parametrize("fracrej", [0, 1])
def test_the_extreme_fractions_on_a_large_dense_block(fracrej):
    x, y = np.tile(cloud(60), (2, 1)), np.ones(120)
    d = np.sqrt(squares(x, x))
    assert cost_of(dlpdd(d, fracrej), d, y, fracrej) == pytest.approx(least_cost(d, y, fracrej))


def test_no_errors_are_made_on_outliers_that_need_a_large_cost():
    a, y = with_outliers(110, 2)
    w = lpdd(a, 0, 0.3)
    assert (y * (scores(a, w) - w.threshold)).max() < 1e-7
    d = 0.6 * np.tanh(squares(+a, +a) / 0.6)
    assert w.sc * w.threshold == pytest.approx(least_cost(d, y, 0))


def test_a_prototype_far_away_costs_no_accuracy():
    x = cloud(100)
    d = np.sqrt(squares(x, x))
    w, expected = dlpdd(np.c_[d, 1e9 + d[:, 0]]), dlpdd(d)
    assert np.array_equal(w.support, expected.support)
    assert w.w == pytest.approx(expected.w, abs=1e-6)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_the_unit_of_the_dissimilarities_does_not_matter(unit):
    d = np.sqrt(squares(cloud(40), cloud(15, seed=1)))
    assert +((d * unit) * dlpdd(d * unit)) == pytest.approx(+(d * dlpdd(d)))


def test_a_saturated_sigmoid_accepts_the_targets_and_nothing_else():
    x = 1e4 * cloud(1100)
    w = lpdd(x)
    assert len(w.support) == 1100 and (rejected(x, w), rejected(x[:50] + 9, w)) == (0, 1)


def test_a_dense_solution_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(subproblem, "MAX_DENSE", 100)
    monkeypatch.setattr(subproblem, "MAX_NONZEROS", 100)
    with pytest.raises(PrpyError, match=r"^lpdd: the solution needs a block .* a larger s"):
        lpdd(cloud(50))


def test_programmes_without_a_solution_are_refused():
    a = prdataset([[1], [2], [1.5]], ["target", "target", "outlier"])
    with pytest.raises(PrpyError, match=r"^dlpdd: no hyperplane .* fracrej above 0"):
        dlpdd(a, 0)
    with pytest.raises(PrpyError, match=r"^lpdd: fracrej is a fraction of all 3 .* below 0.667"):
        lpdd(a, 0.9)
