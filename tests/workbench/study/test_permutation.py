import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy.workbench.study import *
from prpy.workbench.study.evaluation.permutation import PermutationTest, relabeller
from prpy.workbench.study.output.headline import verdict
from tests.workbench.study.tables import dishes, frame, quick, table


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.sampled_from(["dish", "patient"]))
def test_a_relabelling_keeps_the_design(seed, groups):
    content = dishes(5, cells=4)
    number = content["dish"].str[1:].astype(int)
    content["patient"] = np.where(number < 6, "both " + (number // 2).astype(str), content["dish"])
    sample = draw_sample(table(content), Study(by="kind", groups=groups))
    old, new = (content.assign(nlab=one) for one in (sample.a.nlab, relabeller(sample)(seed)))
    assert (new.groupby("dish")["nlab"].nunique() == 1).all()
    assert new.groupby(groups)["nlab"].nunique().equals(old.groupby(groups)["nlab"].nunique())
    assert new.groupby("nlab")["dish"].nunique().tolist() == [5, 5]


def test_a_chosen_test_set_keeps_its_own_labels():
    content = frame(line=["new"] * 10 + ["old"] * 60 + ["new"] * 30)
    sample = draw_sample(table(content), Study(by="kind", groups="none", test=Keep("line", "new")))
    nlab = relabeller(sample)(0)
    assert np.bincount(nlab[sample.test]).tolist() == [0, 10, 30] and (nlab != sample.a.nlab).any()


def test_a_real_effect_gets_the_smallest_p():
    result = quick(frame(gap=3), permutations=19, classifier=Ldc())
    assert result.p_values == dict.fromkeys(OVERALL, 0.05) and "p = 0.05" in result.verdict
    assert metric_tables(result)[0].rows[1][4] == "0.05"


def test_dishes_alone_fool_only_the_test_that_ignores_them():
    def p(seed, groups):
        content = dishes(4, cells=9, spread=3, seed=seed)
        return quick(content, groups=groups, permutations=9, classifier=Knn(k=1)).p_values["auc"]

    assert sum(p(seed, "none") <= 0.1 for seed in range(8)) >= 7
    assert sum(p(seed, "dish") <= 0.1 for seed in range(8)) <= 2


def test_two_dishes_of_each_class_have_five_other_labellings():
    result = quick(dishes(2, spread=0.1, gap=9), permutations=99, classifier=Ldc())
    assert result.p_values["accuracy"] == pytest.approx(2 / 6)  # the mirror image does as well
    assert "cannot give less than 0.333" in result.verdict and "only 5 other" in result.notes[-1]


def test_three_dishes_of_each_class_are_too_few_to_contradict_the_interval():
    text = quick(dishes(3, spread=0.1, gap=9), permutations=99, classifier=Ldc()).verdict
    assert text.startswith("Better than chance") and text.endswith("cannot give less than 0.1.")


@pytest.mark.parametrize("is_paired", [False, True])
def test_a_class_with_fewer_cells_in_each_dish_is_no_effect(is_paired):
    def p_values(seed):
        dish = np.append(np.repeat(range(4), 40), np.repeat(range(4), 5) + 4 * (not is_paired))
        content = frame({"ctl": 160, "drug": 20}, gap=0, seed=seed, dish=[f"d{n}" for n in dish])
        result = quick(content, groups="dish", permutations=9, classifier=Ldc(), seed=seed)
        return list(result.p_values.values())

    assert np.mean([p_values(seed) for seed in range(8)], axis=0).min() > 0.35


@pytest.mark.parametrize(
    ("gap", "p", "relabellings", "start"),
    [
        (3, 0.01, 99, "Better than chance"),
        (3, 0.2, 99, "Undecided, as the interval and the permutation test disagree"),
        (3, 0.1, 9, "Better than chance"),
        (0, 0.01, 99, "Undecided"),
        (0, 0.4, 99, "Not shown"),
    ],
)
def test_the_verdict_needs_the_interval_and_the_p_value_to_agree(gap, p, relabellings, start):
    scores = quick(frame(gap=gap), classifier=Ldc()).scores
    test = PermutationTest({"balanced_accuracy": p}, 1 / (1 + relabellings), relabellings)
    assert verdict(scores, test, has_caveats=False, is_tuned=False).startswith(start)


def test_few_groups_are_not_blamed_on_the_thresholds():
    content = dishes(4, spread=0.3, gap=3)
    content["line"] = np.where(content["dish"] < "d4", "old", "new")
    text = quick(content, test=Keep("line", "new"), classifier=Ldc()).verdict
    assert "only 2 groups in the test set" in text and "thresholds" not in text
