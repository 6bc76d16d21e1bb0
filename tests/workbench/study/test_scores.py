"""Chance levels, paired differences, and the intervals for few groups."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import prpy
from prpy.workbench.study import *
from prpy.workbench.study.evaluation.scores import Scores
from tests.workbench.study.tables import DOSES, dishes, frame, quick, table


def guessed(true, rng, signal=1.0, noise=None):
    count = true.max() + 1
    noise = rng.normal(size=(len(true), count)) if noise is None else noise
    outputs = np.exp(signal * np.eye(count)[true] + noise)
    return Scores(prpy.prdataset(np.zeros(len(true)), true), outputs / outputs.sum(1)[:, None])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.integers(2, 30), min_size=2, max_size=4), st.integers(0, 99))
def test_the_residuals_are_the_derivatives_in_the_objects_weights(sizes, seed):
    true = np.repeat(np.arange(len(sizes)), sizes)
    scores = guessed(true, rng := np.random.default_rng(seed))
    predicted, outputs = scores.predicted, scores.probabilities
    twins = {
        "accuracy": lambda w: metrics.accuracy_score(true, predicted, sample_weight=w),
        "balanced_accuracy": lambda w: metrics.recall_score(
            true, predicted, sample_weight=w, average="macro"
        ),
        "f1": lambda w: metrics.f1_score(true, predicted, sample_weight=w, average="macro"),
        "auc": lambda w: np.mean(
            [metrics.roc_auc_score(true == k, p, sample_weight=w) for k, p in enumerate(outputs.T)]
        ),
    }
    step = 1e-6 * rng.normal(size=len(true))
    for metric, twin in twins.items():
        value, residuals = scores.linearised(metric)
        assert value == pytest.approx(twin(None)) == pytest.approx(scores.estimate(metric).value)
        assert residuals @ step == pytest.approx(twin(1 + step) - value, abs=1e-10)


def test_chance_is_the_mean_score_of_shuffled_predictions():
    rng, true = np.random.default_rng(0), np.repeat([0, 1, 2], [150, 100, 50])
    scores = guessed(true, rng)
    shuffled = [Scores(scores.a, rng.permutation(scores.probabilities)) for _ in range(60)]
    for metric in PER_CLASS:
        for index in (None, 2):
            mean = np.mean([one.estimate(metric, index).value for one in shuffled])
            assert scores.chance(metric, index) == pytest.approx(mean, abs=0.02)
    assert scores.chance("accuracy") == 0.5
    assert scores.chance("balanced_accuracy") == pytest.approx(1 / 3)


def test_the_paired_interval_covers_the_difference_and_is_narrower_than_the_unpaired():
    rng, true, covered, widths = np.random.default_rng(0), np.repeat([0, 1], 60), 0, []
    truth = 0.76025 - 0.66431  # Phi(1 / sqrt 2) - Phi(0.6 / sqrt 2)
    for _ in range(200):
        noise = rng.normal(size=(120, 2))
        other = 0.9 * noise + np.sqrt(0.19) * rng.normal(size=(120, 2))
        first, second = guessed(true, rng, 1, noise), guessed(true, rng, 0.6, other)
        _, low, high = first.minus(second, "accuracy")
        covered += low < truth < high
        widths.append(
            (high - low) / np.hypot(*(np.ptp(s.estimate("accuracy")) for s in (first, second)))
        )
    assert 180 <= covered < 200 and np.mean(widths) < 0.7


def test_many_cells_do_not_make_up_for_few_dishes():
    alike, unlike = (quick(dishes(3, 90, spread, gap=30), features="x0") for spread in (0, 3))
    assert alike.score("accuracy").value == unlike.score("accuracy").value == 1
    assert unlike.score("accuracy").low < 0.7 and alike.score("accuracy").low > 0.9


def test_the_chance_level_stands_beside_each_metric():
    result = quick(frame({"a": 80, "b": 20}))
    overall, per_class, _, rates = metric_tables(result)
    assert [row[3] for row in overall.rows[:3]] == ["Chance", "0.800", "0.500"]
    assert [row[2] for row in per_class.rows if row[1] == "chance"] == ["0.800", "0.200", "0.500"]
    assert rates.rows[3][2] == "0.800"
    assert result.metrics.query("metric == 'auc'")["chance"].tolist() == [0.5] * 3


def test_all_classifiers_are_tested_on_the_same_splits():
    result = quick(dishes(3, gap=3), classifier="all")
    assert set(result.by_classifier) == set(CLASSIFIERS)
    values = result.metrics.query("metric == 'auc' and `class` == ''").set_index("part")["value"]
    for name in ("ldc", "knnc", "svm"):
        alone = quick(dishes(3, gap=3), classifier=CLASSIFIERS[name]())
        assert values[name] == alone.score("auc").value
    assert values["svm - ldc"] == pytest.approx(values["svm"] - values["ldc"])
    _, best, *others = classifier_table(result).rows
    assert best[-1] == "" and all("[" in row[-1] and row[2] <= best[2] for row in others)


@pytest.mark.parametrize(
    ("classifier", "u"),
    [
        (Ldc(), prpy.ldc * prpy.classc),
        (Qdc(), prpy.qdc * prpy.classc),
        (Knn(k=3), prpy.scalem("variance") * prpy.knnc(3)),
    ],
    ids=["ldc", "qdc", "knnc"],
)
def test_prtools_classifiers_are_the_librarys(classifier, u):
    result = quick(frame(DOSES), classifier=classifier)
    expected = result.test * (result.sample.a[result.sample.train] * u)
    assert result.predictions.iloc[:, -3:].to_numpy() == pytest.approx(+expected)


def test_class_weights_work_for_prtools_classifiers_too():
    content = frame({"a": 360, "b": 40}, gap=1)
    plain, balanced = (quick(content, classifier=Ldc(), balanced=flag) for flag in (False, True))
    assert balanced.score("sensitivity", "b").value > plain.score("sensitivity", "b").value + 0.3


def test_a_comparison_is_paired_only_on_the_same_rows():
    first = quick(frame())
    assert "[" in comparison(first, quick(frame(), without="x")).rows[1][3]
    assert "[" not in comparison(first, quick(frame(), seed=1)).rows[1][3]


def test_many_small_classes_are_seldom_above_chance_by_chance():
    rng, labels = np.random.default_rng(0), np.repeat(np.arange(24), 4)
    a, above = prpy.prdataset(np.zeros((len(labels), 1)), labels), 0
    for _ in range(60):
        scores = Scores(a, rng.random((len(a), 24)))
        found = scores.estimate("balanced_accuracy")
        above += found.low > scores.chance("balanced_accuracy")
        # Of equal classes it is the accuracy, and can be no more precise.
        assert found.low <= scores.estimate("accuracy").low + 1e-9
    assert above <= 4 and scores.estimate("sensitivity") == found


@pytest.mark.parametrize("spread", [0, 0.5, 2])
def test_the_intraclass_correlation_is_the_dishes_share_of_the_variance(spread):
    sample = draw_sample(table(dishes(100, spread=spread)), Study(by="kind", groups="dish"))
    assert sample.icc == pytest.approx(spread**2 / (1 + spread**2), abs=0.05)


@pytest.mark.parametrize("constant", [False, True])
def test_groups_of_one_row_get_the_intervals_of_rows(constant):
    content = frame({"a": 20, "b": 20}, mouse=[f"m{n}" for n in range(40)])
    result = quick(content.assign(z=1) if constant else content, groups="mouse")
    by_rows = Scores(prpy.setgroups(result.test, None), result.scores.probabilities)
    assert result.score("accuracy") == pytest.approx(by_rows.estimate("accuracy"), abs=0.01)
