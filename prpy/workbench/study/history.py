"""A cache of one session's results, so that nothing is trained twice and two can be compared."""

import threading
from dataclasses import replace

from prpy.workbench.study.config import Study
from prpy.workbench.study.result import Result
from prpy.workbench.study.running import can_reuse, run_study
from prpy.workbench.study.table import Table
from prpy.workbench.study.training import same_training

_MAX_TRAININGS = 6
# Training records warnings and limits threads for the whole process, so only one may run at a time.
_TRAINING_LOCK = threading.Lock()


class History:
    """``current`` is the result on show, and ``previous`` the one that it replaced."""

    def __init__(self) -> None:
        self.current: Result | None = None
        self.previous: Result | None = None
        self._results: list[Result] = []

    def _with_same_training(self, table: Table, study: Study) -> list[Result]:
        return [r for r in self._results if r.table is table and same_training(r.study, study)]

    def _remember(self, result: Result) -> Result:
        results = [result, *self._results]
        kept = list(dict.fromkeys(one.training for one in results))[:_MAX_TRAININGS]
        self._results = [one for one in results if one.training in kept]
        return result

    def cached(self, table: Table, study: Study) -> Result | None:
        """The study's result, if that takes no training."""
        candidates = self._with_same_training(table, study)
        if same := next((one for one in candidates if one.study == study), None):
            return same
        ready = next((one for one in candidates if can_reuse(one, study)), None)
        return ready and self._remember(run_study(table, study, ready))

    def run(self, table: Table, study: Study) -> Result:
        """The study's result, with as little training as it takes."""
        with _TRAINING_LOCK:
            if cached := self.cached(table, study):
                return cached
            earlier = next(iter(self._with_same_training(table, study)), None)
            return self._remember(run_study(table, study, earlier))

    def show(self, result: Result) -> None:
        if result is not self.current:
            self.previous, self.current = self.current, result
            self._results = [result, *(one for one in self._results if one is not result)]

    def ungrouped(self, result: Result) -> Result | None:
        """What a grouped study gave when it was split row by row, if that was tried."""
        study = result.study
        return self.cached(result.table, replace(study, groups=None)) if study.groups else None
