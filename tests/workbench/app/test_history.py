"""Which results a session remembers, and which of them need no training."""

from dataclasses import replace

import pytest

from prpy.workbench.app import history as module
from prpy.workbench.app.history import History
from prpy.workbench.app.source import Source
from prpy.workbench.study import *

IRIS = Source("iris")
STUDY = Study(by="species", task=Task("virginica"), classifier=Logistic(), shuffles=0)


@pytest.fixture(scope="module")
def iris():
    return IRIS.read()


def test_a_study_is_known_only_for_the_source_that_it_ran_on(iris):
    history = History()
    assert history.find(IRIS, STUDY) is None
    entry = history.add(IRIS, run_study(iris, STUDY))
    assert history.find(Source("iris"), STUDY) is entry
    assert history.find(Source("cells"), STUDY) is None
    assert history.find(IRIS, replace(STUDY, seed=1)) is None


def test_the_folds_of_one_metric_serve_the_others(iris):
    history = History()
    untuned = history.add(IRIS, run_study(iris, STUDY))
    study = replace(STUDY, tune="f1")
    assert history.find(IRIS, study) is None
    assert history.reusable(IRIS, study) is untuned.result
    tuned = history.add(IRIS, run_study(iris, study))
    other = history.find(IRIS, study := replace(STUDY, tune="balanced_accuracy"))
    assert other.number == 3 and other.result.training is tuned.result.training
    assert other.result.metrics.equals(run_study(iris, study).metrics)


def test_another_positive_class_or_breakdown_is_no_new_result(iris):
    history = History()
    history.add(IRIS, run_study(iris, STUDY))
    entry = history.find(IRIS, replace(STUDY, positive="the rest", results_by="species"))
    assert entry.result.positive == "the rest" and len(entry.result.by_group) == 3
    assert list(history.entries) == [1]


def test_the_results_seen_longest_ago_are_forgotten(iris, monkeypatch):
    monkeypatch.setattr(module, "MAX_ENTRIES", 2)
    history = History()
    for seed in range(3):
        history.add(IRIS, run_study(iris, replace(STUDY, seed=seed)))
        history.find(IRIS, replace(STUDY, seed=0))
    assert [entry.number for entry in history.newest_first()] == [3, 1]
