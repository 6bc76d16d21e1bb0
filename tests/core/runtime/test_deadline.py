"""The routines that stop on the clock are those that the help of prtime lists."""

import re

import numpy as np
import pytest

from prpy import *
from prpy.core.runtime import deadline, progress
from tests.contract.test_laws import ROUTINES, cases

LISTED = set(re.findall(r"``(\w+)``", prtime.__doc__.split("Parameters")[0]))
CASES = [case.values[0] for case in cases()]


@pytest.mark.parametrize("routine", ROUTINES, ids=lambda routine: routine.__name__)
def test_the_listed_routines_ask_the_clock_and_no_others(routine, monkeypatch):
    asking, start = set(), deadline.Deadline.__init__
    monkeypatch.setattr("prpy.core.runtime.threads.thread_count", lambda: 1)  # workers have no name
    monkeypatch.setattr(
        deadline.Deadline,
        "__init__",
        lambda self: asking.add(progress.task_name.get()) or start(self),
    )
    for case in CASES:
        if case.routine is routine:
            case.data * routine(None, *case.parameters)
    assert asking <= LISTED
    # Only some methods of the first two cluster, and these classes are too small for the search.
    if routine.__name__ in LISTED - {"kernelm", "kernelc", "rblibsvc"}:
        assert asking


@pytest.mark.parametrize("u", [gboostc(5, rng=1), forestc(5, rng=1)], ids=repr)
def test_no_time_leaves_scikit_learns_trees_whole(u, a, monkeypatch):
    monkeypatch.setattr("prpy.classify.trees.random_forest._WORK_PER_REPORT", 1)
    whole = a * (a * u)
    monkeypatch.setattr("prpy.core.settings.settings.time_limit", 0)
    assert np.array_equal(a * (a * u), whole)
