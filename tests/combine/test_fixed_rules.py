import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from prpy import *
from prpy.core.values import LogValues
from tests.classify.helpers import splitting_at

OBVIOUS = {meanc: np.mean, prodc: np.prod, maxc: np.max, minc: np.min, medianc: np.median}
RULES = [*OBVIOUS, votec, averagec]


@pytest.mark.parametrize("rule", OBVIOUS)
@given(count=st.integers(1, 5), seed=st.integers(0, 99))
def test_rules_match_classes_by_name_on_values_and_on_logarithms(rule, count, seed):
    rng = np.random.default_rng(seed)
    outputs, order = rng.random((4, count, 3)), rng.permutation(3 * count)
    d = prdataset(outputs.reshape(4, -1), featlab=["x", "y", "z"] * count)[:, order]
    for joined in (d, d.replace(values=LogValues(np.log(+d)))):
        assert_allclose(+(joined * rule), OBVIOUS[rule](outputs, axis=1))
        assert (joined * rule).featlab.tolist() == ["x", "y", "z"]


@pytest.mark.parametrize("rule", RULES)
def test_densities_that_underflow_still_decide(rule):
    a = prdataset([0, 1, 2, 10, 11, 12], ["x"] * 3 + ["y"] * 3)
    assert ([-1e3, 1e3] * ([ldc(a), qdc(a)] * rule) * labeld).tolist() == ["x", "y"]


def test_a_density_that_underflows_keeps_its_vote_beside_plain_outputs():
    a = prdataset([0, 1, 2, 10, 11, 12], ["x"] * 3 + ["y"] * 3)
    assert_allclose(+([1e3] * ([qdc(a), knnc(a, 3)] * votec)), [[1 / 4, 3 / 4]])


@pytest.mark.parametrize("rule", [prodc, minc, averagec], ids=repr)
@pytest.mark.parametrize("unit", [1, 1e-3], ids=["underflow", "overflow"])
def test_densities_out_of_range_decide_beside_plain_outputs(rule, unit):
    labels = np.repeat([0, 1], 20)
    x = np.random.default_rng(0).normal(labels[:, None], size=(40, 784)) * unit
    a, t = prdataset(x[::2], labels[::2]), x[1::2]
    d = t * (a * ([udc, knnc(3)] * rule)) * classc
    assert_allclose((+d).sum(axis=1), 1)
    assert_array_equal(d * labeld, labels[1::2])


def test_a_long_product_still_decides():
    d = prdataset([[0.1, 0.11] * 1000], featlab=["x", "y"] * 1000)
    assert_allclose(+(d * prodc * classc), [[0, 1]], atol=1e-12)


def test_a_zero_vetoes_a_product_and_a_negative_output_is_refused():
    assert_allclose(+(prdataset([[0, 1, 0.9, 0.1]], featlab=[1, 2, 1, 2]) * prodc), [[0, 0.1]])
    with pytest.raises(PrpyError, match="prodc: some outputs are negative"):
        prdataset([[-1, 2]], featlab=[1, 2]) * prodc


def test_votes_are_smoothed():
    w = [splitting_at(1), splitting_at(2), splitting_at(3)] * votec
    assert_allclose(+([0, 1.5, 4] * w), np.array([[4, 1], [3, 2], [1, 4]]) / 5)


@given(st.lists(st.sets(st.integers(1, 4), min_size=2), min_size=1, max_size=5))
def test_each_voter_chooses_among_its_own_classes(subsets):
    labels = np.arange(40) % 4 + 1
    a = prdataset(np.random.default_rng(0).normal(labels), labels)
    members = [ldc(selclass(a, sorted(classes))) for classes in [*subsets, {1, 2, 3, 4}]]
    votes = np.array([(a * w * labeld)[:, None] == a.lablist for w in members])
    expected = (votes.sum(axis=0) + 1) / (len(members) + 4)
    for d in (a * (members * votec), a * stacked(members) * votec, a * members * votec):
        assert_allclose(+d, expected)
    weights = np.arange(len(members)) + 1
    weighted = np.average(votes, axis=0, weights=weights)
    assert_allclose(+(a * wvotec(stacked(members), weights)), weighted)


def test_one_vs_one_voting():
    pairs = [selclass(iris(), pair) for pair in ([1, 2], [2, 3], [1, 3])]
    v = stacked([ldc(pair) for pair in pairs])
    assert iris() * (v * votec) * testc == pytest.approx(3 / 150)
    assert horzcat(iris() * v, np.empty((150, 0))) * votec * testc == pytest.approx(3 / 150)
    errors = np.array([max(pair * ldc(pair) * testc("soft"), 1e-10) for pair in pairs])
    odds = np.log((1 - errors) / errors)
    assert_allclose(wvotec(iris(), v).alf, odds / odds.sum())
    with pytest.raises(PrpyError, match="averagec: the classifiers have different classes"):
        iris() * v * averagec


@pytest.mark.parametrize("rule", RULES)
def test_a_member_that_is_no_classifier_is_refused(a, rule):
    with pytest.raises(PrpyError, match="one member have no class names"):
        a * ([ldc(a), pcam(a, 2) * sigm] * rule)


def test_votes_that_cannot_be_counted_are_refused():
    with pytest.raises(PrpyError, match=r"votec: .* not known where the outputs of each begin"):
        prdataset(np.eye(6), featlab=[1, 2, 2, 3, 1, 3]) * votec
    with pytest.raises(PrpyError, match="votec: one classifier shares no class"):
        [0] * ([splitting_at(0), nmc(prdataset([0, 1], ["X", "Y"]))] * votec)


def test_averagec_averages_the_coefficients(a, t):
    b = selclass(a, [1, 2])
    hyperplanes = [nmc(b), nmc(b[::2])]
    decisions = np.mean([(+t - w.point) @ w.normal for w in hyperplanes], axis=0)
    assert_allclose(
        +(t * (hyperplanes * averagec)), expit(np.column_stack([decisions, -decisions]))
    )


def test_a_trained_combiner_learns_from_the_outputs_of_trained_members(a, t):
    members = stacked([ldc(a), qdc(a)]) * classc
    whole = a * (stacked([ldc, qdc]) * classc * nmc)
    assert_allclose(+(t * whole), +(t * members * nmc(a * members)))


def test_single_outputs_vote_together_beside_other_classifiers():
    a = gendatm(200, rng=1)
    w, v = fisherc(a), qdc(a)
    apart = [w[:, j] for j in range(w.size_out)]
    expected = +(a * ([w, v, w] * votec))
    assert_array_equal(+(a * ([*apart, v, stacked(apart)] * votec)), expected)
