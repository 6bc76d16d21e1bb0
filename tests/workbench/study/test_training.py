import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import prpy
from prpy.workbench.study import *
from prpy.workbench.study.evaluation import fitting, training
from tests.workbench.study.tables import DOSES, frame, quick


def test_a_librarys_deprecation_is_no_note(monkeypatch):
    def nagging(*arguments, usual=fitting.fit):
        warnings.warn("this call is deprecated", FutureWarning, stacklevel=1)
        return usual(*arguments)

    monkeypatch.setattr(fitting, "fit", nagging)
    assert "deprecated" not in summary_text(quick(frame()))


def test_cross_validation_is_that_of_the_library_and_narrows_the_interval():
    result = quick(frame({"a": 160, "b": 40}), repeats=4)
    a, found = result.sample.a, result.validation["accuracy"]
    folds = training.CrossValidator.of(a, 5, 4, 42)
    assert found.value == pytest.approx(1 - folds.validate(a, prpy.logregc()).err)
    once = result.score("accuracy")
    assert found.low < found.value < found.high < found.low + once.high - once.low


def test_every_tuning_is_cross_validated_as_by_a_loop_over_the_folds():
    result = quick(frame(DOSES), tune="f1", repeats=2, folds=3)
    a = result.sample.a
    for tune in TUNINGS:
        accuracies, areas = [], []
        for folds in training.CrossValidator.of(a, 3, 2, 42).folds:
            outputs = np.empty((len(a), 3))
            for is_test in (folds == fold for fold in range(3)):
                w = a[~is_test] * fitting.untrained(replace(result.study, tune=tune))
                outputs[is_test] = +(a[is_test] * w)
            accuracies.append(np.mean(outputs.argmax(axis=1) + 1 == a.nlab))
            areas.append(roc_auc_score(a.nlab, outputs, multi_class="ovr"))
        found = retune(result, tune).validation
        assert found["accuracy"].value == pytest.approx(np.mean(accuracies))
        assert found["auc"].value == pytest.approx(np.mean(areas))
    assert list(result.training.validated) == list(TUNINGS)


def test_retuning_trains_nothing_and_equals_a_fresh_run(monkeypatch):
    choices = {"classifier": Forest(trees=4), "sampling": "oversample", "repeats": 1, "folds": 2}
    first = quick(frame(DOSES), tune="balanced_accuracy", shuffles=2, **choices)
    fresh = [run_study(first.table, replace(first.study, tune=tune)) for tune in ("none", "f1")]
    assert retune(fresh[0], "f1").metrics.equals(fresh[1].metrics)
    assert not run_study(first.table, replace(first.study, seed=1), first).metrics.equals(
        first.metrics
    )
    monkeypatch.setattr(fitting, "fit", None)
    for expected in fresh:
        again = retune(first, expected.study.tune)
        for part in ("metrics", "predictions", "importances"):
            assert getattr(again, part).equals(getattr(expected, part))


def test_permutation_sees_through_continuous_noise():
    content = frame({"a": 400, "b": 400})[["y", "kind"]]
    content["bit"] = ((content["kind"] == "a") ^ (np.arange(800) % 4 == 0)).astype(int)
    found = quick(content, classifier=Forest(trees=20), shuffles=3).importances
    assert found["impurity"].idxmax() == "y" and found.index[0] == "bit"
    assert list(quick(content, shuffles=1).importances) == ["permutation", "std"]


def test_a_solver_that_stops_early_gets_a_note():
    assert "did not converge" in quick(frame(), classifier=Logistic(iterations=1)).notes[0]
