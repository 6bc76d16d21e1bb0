"""The default split, and a test set that the user chose."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import prpy
from prpy import PrpyError
from prpy.io.writing import csv_bytes
from prpy.workbench.study import *
from tests.workbench.study.tables import dishes, frame, quick, table


def test_the_default_finds_no_effect_where_only_the_dishes_differ():
    above = dict.fromkeys(OVERALL, 0)
    for seed in range(50):
        content = dishes([2, 3, 2, 4, 8][seed % 5], spread=[0.5, 1, 3][seed % 3], seed=seed)
        result = run_study(table(content), Study(shuffles=0))
        assert result.sample.groups == ("dish",)
        for metric in above:
            assert not np.isnan(result.score(metric).low)
            above[metric] += result.score(metric).low > 0.5
    assert max(above.values()) <= 5, above


def test_a_split_by_rows_does_find_one_and_says_why():
    result = quick(dishes(spread=3), classifier=Forest(trees=20), groups="none")
    assert result.score("accuracy").low > 0.5 and "dish" in " ".join(result.caveats)
    assert summary_text(result).index("Caution") < summary_text(result).index("Accuracy")


@pytest.mark.parametrize("per_class", [2, 4])
def test_a_real_effect_is_found_in_few_dishes(per_class):
    result = quick(dishes(per_class, cells=60, spread=0.1, gap=4))
    assert result.verdict.startswith("Better than chance") and result.score("auc").low > 0.5


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(2, 35), st.integers(0, 99), st.sampled_from([None, 0.5]))
def test_no_dish_is_on_both_sides(per_class, seed, share):
    content = dishes(per_class, cells=4, seed=seed)
    study = Study(by="kind", groups="dish", train_share=share, seed=seed)
    sample = draw_sample(table(content), study)
    assert (content.assign(fold=sample.folds).groupby("dish")["fold"].nunique() == 1).all()
    assert sample.in_turn == (share is None and per_class < 30)
    for fold in range(sample.folds.max() + 1):
        assert content["kind"][sample.folds != fold].nunique() == 2


def test_each_dish_is_predicted_by_a_classifier_that_never_saw_it():
    result = quick(dishes(3))
    a, folds = result.sample.a, result.sample.folds
    for is_test in (folds == fold for fold in range(3)):
        expected = +(a[is_test] * prpy.logregc(a[~is_test]))
        assert result.predictions[["p(ctl)", "p(drug)"]][is_test].to_numpy() == pytest.approx(
            expected
        )
    assert +(a * result.model) == pytest.approx(+(a * prpy.logregc(a)))
    assert f"on all {len(a)} rows" in result.model_description


@pytest.mark.parametrize("classifier", [Svm(), Knn(), Logistic()], ids=repr)
def test_two_dishes_rule_out_neither_a_classifier_nor_tuning(classifier):
    result = quick(dishes(2, spread=0.2, gap=5), classifier=classifier, tune="f1", repeats=1)
    assert result.sample.in_turn and result.score("accuracy").low > 0
    assert result.score("auc").value > 0.9 and result.validation["auc"].value > 0.9
    assert "The test still keeps each group whole" in result.notes[-1]


def test_the_headline_says_what_was_tested():
    content = dishes(3)
    result = quick(content, filters=[Drop("dish", "d0"), Condition("x1", ">", -9)])
    n = (content["dish"] != "d0").sum()
    assert result.headline == (
        "table.csv: ctl vs drug, by kind",
        f"Rows: {n} of {len(content)}, where dish is not d0 and x1 > -9.0",
        "Classifier: Logistic regression on 4 features",
        f"Split: by dish; each of 5 groups is held out in turn, in 2 folds, so all {n} rows are "
        "tested",
        "Held out: d1, d2, d3, d4, d5",
    )


def test_rows_without_a_group_are_left_out_and_counted():
    content = dishes().sample(frac=1, random_state=0, ignore_index=True)
    content.loc[[3, 40], "dish"] = None
    result = quick(content, groups="dish")
    assert len(result.predictions) == len(content) - 2
    assert "Left out 2 rows without a group in 'dish', first row 5." in result.notes


def lines():
    return frame({"a": 40, "b": 40, "c": 40}, line=["MCF7", "Panc1"] * 60)


def test_a_value_or_a_file_is_the_test_set():
    content = lines()
    by_value = quick(content, test=Keep("line", "Panc1"))
    assert by_value.predictions["row"].tolist() == list(range(3, 122, 2))
    assert "60 rows to train and 60 to test, where line is Panc1" in by_value.headline[3]
    first, second = (content[k::2].drop(columns="line") for k in (0, 1))
    both = table(first, test=io.BytesIO(csv_bytes(second.iloc[:, ::-1])))
    by_file = run_study(both, Study(by="kind", classifier=Logistic(), shuffles=0))
    assert by_file.metrics.equals(by_value.metrics)
    with pytest.raises(PrpyError, match="is the test set already"):
        run_study(both, Study(by="kind", train_share=0.5))


def test_classes_that_are_on_one_side_only():
    content = lines()
    content.loc[80:, "line"] = "Panc1"
    unlearned = quick(content, test=Keep("line", "Panc1"), groups="none")
    assert unlearned.classes == ("a", "b") and "40 test rows of it" in unlearned.caveats[-1]
    untested = quick(content, test=Keep("line", "MCF7"), groups="none", shuffles=1)
    assert np.isnan(untested.score("sensitivity", "c").value) and "'c'" in untested.caveats[-1]
    recalls = [untested.score("sensitivity", name).value for name in "ab"]
    assert untested.score("balanced_accuracy").value == pytest.approx(np.mean(recalls))
    assert np.asarray(untested.confusion).sum(axis=1).tolist() == [20, 20, 0]
    assert "undefined" in report_html(untested)


def test_a_test_set_of_one_class():
    content = frame(line=["new"] * 20 + ["old"] * 80)
    result = quick(content, test=Keep("line", "new"), groups="none", shuffles=1, permutations=3)
    assert "only one class" in result.verdict and result.score("accuracy").value > 0.5
    assert "undefined" in report_html(result)
    with pytest.raises(PrpyError, match="the classes to train on are 'a'"):
        quick(content, test=Keep("line", "old"), groups="none")


def test_a_group_on_both_sides_of_a_chosen_split_is_pointed_out():
    content = dishes()
    content["day"] = np.where(np.arange(len(content)) % 2, "Monday", "Friday")
    assert "both have rows of 'd0'" in quick(content, test=Keep("day", "Friday")).caveats[-1]


def test_results_for_each_group():
    result = quick(dishes(gap=2))
    found = result.predictions
    expected = (found["true"] == found["predicted"]).groupby(found["dish"]).mean()
    assert result.by_group.set_index("group")["accuracy"].to_dict() == expected.to_dict()
    assert result.by_group["auc"].isna().all() and "For each dish" in summary_text(result)
    assert quick(frame()).by_group is None
    result = quick(lines(), results_by="line", groups="none")
    found, (first, _) = result.predictions, result.by_group.to_dict("records")
    part = found[found["line"] == first["group"]]
    expected = prpy.contingency(part["true"], part["predicted"]).estimate("balanced_accuracy")
    value, low, high = (first["balanced_accuracy" + end] for end in ("", "_low", "_high"))
    assert value == expected.value and expected.low - 0.1 < low <= expected.low
    assert expected.high <= high < expected.high + 0.1


def test_of_many_groups_the_worst_and_the_best_are_shown():
    result = quick(dishes(100, cells=3), groups="dish")
    rows = group_table(result).rows
    assert len(rows) == 52 and float(rows[1][3]) == result.by_group["accuracy"].min()
    assert groups_csv(result).count(b"\n") == len(result.sample.held_out) + 1


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (frame(seed=1).rename(columns={"x": "width"}), r"no value of 'x'.*without=\['x'\]"),
        (frame(seed=1).drop(columns="kind"), "from new.csv, have no class in 'kind'"),
        (frame(), "none of the test rows.*A copy of a training row"),
    ],
)
def test_a_test_file_that_cannot_be_used_says_why(second, message):
    both = table(frame(), test=io.BytesIO(csv_bytes(second)), test_name="new.csv")
    with pytest.raises(PrpyError, match=message):
        draw_sample(both, Study(by="kind"))


def test_the_headline_names_the_test_file():
    second = io.BytesIO(csv_bytes(frame(seed=1).drop(columns="x")))
    both = table(frame(), test=second, test_name="new.csv")
    sample = draw_sample(both, Study(by="kind", without="x"))
    assert sample.description == "100 rows to train and 100 to test, from new.csv"
