import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest

from prpy import *
from tests.evaluate.contingency.tables import table


@pytest.mark.parametrize("hits", [0, 3, 41, 50])
def test_intervals_are_wilsons(hits):
    wanted = binomtest(hits, 50).proportion_ci(0.9, "wilson")
    assert_allclose(table(hits, 50 - hits, 4, 9, level=0.9).interval("sensitivity"), wanted)


def test_youdens_interval_is_newcombes_published_one():
    c = table(56, 14, 48, 32)  # 56/70 - 48/80, in table II of Newcombe (1998)
    assert_allclose(c.interval("youden"), [0.0524, 0.3339], atol=5e-5)
    assert_allclose(c.mean("youden"), c.estimate("youden"))
    assert_allclose(c.interval("balanced_accuracy"), (1 + np.array(c.interval("youden"))) / 2)


def test_only_intervals_that_know_the_groups_cover_the_truth():
    rng, groups, covered = np.random.default_rng(0), np.arange(480) // 30, []
    true = groups % 2
    for _ in range(200):
        right = rng.random(480) < rng.beta(4, 1, 16)[groups]
        tables = (contingency(true, true ^ ~right, groups=g) for g in (None, groups))
        ends = [c.interval("balanced_accuracy") for c in tables]
        covered.append([low <= 0.8 <= high for low, high in ends])
    plain, grouped = np.mean(covered, axis=0)
    assert plain < 0.75 and 0.92 < grouped < 0.995


def test_groups_come_with_the_dataset_and_one_gives_no_interval():
    a = setgroups(prdataset(np.arange(12), np.repeat(["x", "y"], 6)), [0] * 6 + [1, 2] * 3)
    c = a * nmc(a) * contingency
    assert np.isnan(c.interval("sensitivity")).all() and "3 groups" in repr(c)
    assert_allclose(c.interval("specificity"), binomtest(2, 2).proportion_ci(method="wilson"))


def test_two_groups_give_no_narrow_interval_for_a_mean():
    true, predicted = np.repeat(["a", "b"], 40), np.repeat(["a", "b", "a", "b"], [39, 1, 9, 31])
    grouped, single = (contingency(true, predicted, groups=groups) for groups in (true, None))
    for name in ("f1", "ppv"):
        assert grouped.mean(name).low < single.mean(name).low < single.mean(name).high
        assert grouped.mean(name).high - grouped.mean(name).low > 0.5


@pytest.mark.parametrize("recall", [1 / 24, 0.95])
def test_a_mean_over_many_small_classes_covers_the_truth(recall):
    rng, true, covered = np.random.default_rng(0), np.repeat(np.arange(24), 6), 0
    for _ in range(200):
        wrong = (true + rng.integers(1, 24, len(true))) % 24
        table = contingency(true, np.where(rng.random(len(true)) < recall, true, wrong))
        low, high = table.interval("balanced_accuracy")
        covered += low < recall < high
    assert 186 <= covered < 200
