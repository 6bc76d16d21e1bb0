"""Studies that are being run in a worker process, for as long as a page is watching."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import replace
from functools import partial

from prpy.workbench.app.history import History
from prpy.workbench.app.source import Source
from prpy.workbench.app.worker import Pool
from prpy.workbench.study import Result, Study, Table, example_table, run_study

GRACE_SECONDS = 30.0  # for a page that reloads or reconnects


def _warm_up() -> None:
    """Imports the libraries and loads the compiled loops that the default study needs."""
    run_study(example_table("iris"), Study(shuffles=1))


POOL = Pool(_warm_up)


def _run_all(table: Table, studies: Sequence[tuple[Study, Result | None]]) -> list[Result]:
    return [run_study(reuse.table if reuse else table, study, reuse) for study, reuse in studies]


class Training:
    """``watchers`` say, for each page that has shown the training, whether it is still open."""

    def __init__(
        self, source: Source, table: Table, studies: Sequence[Study], history: History
    ) -> None:
        self.source, self.table, self.studies = source, table, studies
        self.watchers: dict[str, Callable[[], bool]] = {}
        work = [(study, history.reusable(source, study)) for study in studies]
        self.job = POOL.submit(partial(_run_all, table, work))
        threading.Thread(target=self._stop_when_abandoned, daemon=True).start()

    def _stop_when_abandoned(self) -> None:
        seen = time.monotonic()
        while not self.wait(GRACE_SECONDS / 10):
            if any(is_open() for is_open in list(self.watchers.values())):
                seen = time.monotonic()
            elif time.monotonic() - seen > GRACE_SECONDS:
                self.job.stop("The training was stopped, since its page was not connected.")

    def wait(self, seconds: float = 0) -> bool:
        """Whether it has ended within so long."""
        return bool(wait([self.job.future], seconds).done)

    def results(self) -> list[Result]:
        """Each with the page's own table, and not with the copy that came back."""
        return [replace(result, table=self.table) for result in self.job.future.result()]
