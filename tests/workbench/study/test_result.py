import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from prpy import PrpyError
from prpy.workbench.study import *
from tests.workbench.study.tables import DOSES, frame, quick, table

FOUR = [Forest(trees=10), Boosting(stages=10), Svm(), Logistic(solver="liblinear")]


@pytest.mark.parametrize(
    ("sizes", "positive"),
    [({"0": 60, "1": 40}, "1"), ({"False": 60, "True": 40}, "True"), ({"1": 60, "2": 40}, "1")],
)
def test_the_default_positive_class(sizes, positive):
    result = run_study(table(frame(sizes), categories=["kind"]), Study(by="kind", shuffles=0))
    assert result.positive == positive


def test_metrics_are_those_of_the_predictions():
    content = frame(DOSES)
    result = quick(content, tune="f1")
    assert result.classes == ("dose 0.5", "dose 2", "dose 10")
    found, names = result.predictions, list(result.classes)
    true, predicted = found["true"], found["predicted"]
    assert true.tolist() == content["kind"][found["row"] - 2].tolist()
    assert np.array_equal(result.confusion, metrics.confusion_matrix(true, predicted, labels=names))
    each = metrics.precision_recall_fscore_support(true, predicted, labels=names, average=None)
    areas = [metrics.roc_auc_score(true == name, found[f"p({name})"]) for name in names]
    for metric, expected in zip(
        ["ppv", "sensitivity", "f1", "auc"], [*each[:3], areas], strict=True
    ):
        assert [result.score(metric, name).value for name in names] == pytest.approx(expected)
        assert result.score(metric).value == pytest.approx(np.mean(expected))
    assert result.score("accuracy").value == pytest.approx((true == predicted).mean())
    assert [np.trapezoid(roc[2][::-1], roc[1][::-1]) for roc in result.rocs] == pytest.approx(areas)
    outputs = found[[f"p({name})" for name in names]].to_numpy()
    assert np.array(names)[outputs.argmax(axis=1)].tolist() == predicted.tolist()
    ratios = retune(result, "none").predictions.iloc[:, -3:].to_numpy() / result.thresholds
    assert outputs == pytest.approx(ratios / ratios.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("classifier", FOUR, ids=repr)
@pytest.mark.parametrize("tune", ["none", "balanced_accuracy"])
def test_the_operating_point_lies_on_the_curve_at_the_stated_threshold(classifier, tune):
    content = frame({"a": 180, "b": 20})
    result = quick(content, classifier=classifier, tune=tune, balanced=True, positive="b")
    (roc,), found = result.rocs, result.predictions
    assert roc.name == "b" and roc.point[1] == result.contingency.sensitivity
    assert np.isclose(np.c_[roc[1], roc[2]], roc.point).all(axis=1).any()
    untuned = retune(result, "none").predictions["p(b)"]
    clear = ~np.isclose(untuned, roc.threshold)
    assert ((untuned > roc.threshold) == (found["predicted"] == "b"))[clear].all()


def test_all_classifiers_leave_out_the_same_incomplete_rows():
    content = frame(DOSES)
    content.loc[[0, 1, 60], "x"], content.loc[[1, 2], "y"] = np.nan, np.inf
    results = [quick(content, classifier=classifier) for classifier in FOUR]
    assert len({tuple(result.predictions["row"]) for result in results}) == 1
    assert results[0].notes == (
        "Left out 4 of 160 rows with missing or infinite values in 'x' (3), 'y' (2). "
        "By class: 1 of 'dose 2', 3 of 'dose 10'.",
    )
    assert quick(content, features="z").sample.missing == 0


@pytest.mark.parametrize("first", [50, 33, 35, 97])
def test_seventy_of_a_hundred_rows_train(first):
    result = quick(frame({"a": first, "b": 100 - first}))
    assert len(result.sample.train) == 70 and result.test.labelling.sizes.all()


def test_tasks_drop_or_pool_the_other_rows():
    content = frame({"a": 20, "b": 30, "the rest": 50})
    assert len(quick(content, task=Task(("a", "the rest"))).sample.rows) == 70
    pooled = quick(content, task=Task("the rest"))
    assert pooled.sample.a.labelling.sizes.tolist() == [50, 50] and pooled.positive == "the rest"
    assert len(quick(frame(dict.fromkeys("abcdefghijkl", 6))).rocs) == 12


def test_a_grouped_split_does_not_reward_recognising_the_dish():
    rng, dish = np.random.default_rng(0), np.repeat(np.arange(20), 30)
    x = rng.normal(size=(600, 10)) + rng.normal(size=(20, 10))[dish]
    content = pd.DataFrame(x).add_prefix("x").assign(kind=np.array(["a", "b"])[dish % 2], dish=dish)
    leaky = quick(content, classifier=Forest(trees=15), groups="none")
    fair = quick(content, classifier=Forest(trees=15), train_share=0.7, repeats=1)
    assert not set(dish[fair.sample.train]) & set(dish[fair.sample.test])
    for found in (fair.score("accuracy"), fair.score("auc"), fair.validation["accuracy"]):
        assert found.low < 0.5 < leaky.score("accuracy").low


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"filters": [Condition("x", ">", 99)]}, "no rows are left where x > 99"),
        ({"filters": [Keep("kind", "q")]}, "no row has 'q'"),
        ({"filters": [Condition("kind", ">", 1)]}, "does not hold numbers"),
        ({"filters": [Keep("kind", "a")]}, "only one class"),
        ({"by": "sort"}, "there is no column 'sort'"),
        ({"by": "x"}, "limit is 50"),
        ({"features": ()}, "no feature is chosen"),
        ({"features": "hole"}, "0 usable rows.*'hole' \\(99\\)"),
        ({"task": Task("q")}, "there is no class 'q'"),
        ({"positive": "q"}, "positive class must be one of"),
        ({"groups": "kind"}, "only one group"),
        ({"groups": "copy"}, "only one group"),
    ],
)
def test_wrong_choices(choices, message):
    content = frame(hole=[np.nan] * 99 + [1], copy=["p"] * 60 + ["q"] * 40)
    with pytest.raises(PrpyError, match=message):
        quick(content, **{"features": ["x", "y"]} | choices)


def test_a_table_without_categories_and_a_failed_fit():
    with pytest.raises(PrpyError, match="no column has two or more categories"):
        run_study(table(frame()[["x", "y"]]), Study())
    with pytest.raises(PrpyError, match="Lower gamma"):
        quick(frame(), classifier=Svm(kernel="poly", gamma=1e6, degree=8))
