"""Runs a call in a process of its own, which can be stopped. One process waits, already warm."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from prpy.core.errors import PrpyError


class Stopped(Exception):
    """The job was ended before it had a result."""


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _serve(connection: Any, warm_up: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this one
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    warm_up()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(_outcome(connection.recv()))


def _outcome(call: Callable[[], Any]) -> Any:
    """The call's value, or its error. Not every error pickles, so only the text travels."""
    try:
        return call()
    except PrpyError as error:
        return PrpyError(error.args[0])
    except Exception:
        return RuntimeError(traceback.format_exc())


class _Worker:
    def __init__(self, warm_up: Callable[[], object]) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, warm_up), daemon=True)
        self.process.start()
        theirs.close()
        self._killing = threading.Lock()

    def call(self, call: Callable[[], Any]) -> Any:
        try:
            self.connection.send(call)
            return self.connection.recv()
        except (EOFError, OSError):
            self.kill()  # its pipe closes a moment before it counts as dead
            return PrpyError(
                "the process that trained was ended from outside, perhaps for lack of memory. "
                "Try fewer rows or features, or another classifier."
            )

    def kill(self) -> None:
        with self._killing:
            self.process.kill()
            self.process.join()


class Job:
    """A running call. ``future`` gets its value, its error, or ``Stopped``."""

    def __init__(self, worker: _Worker) -> None:
        self.future: Future[Any] = Future()
        self.started = time.monotonic()
        self._worker = worker
        self._lock = threading.Lock()

    def _settle(self, outcome: Any) -> bool:
        """Only the first outcome counts, so a late Stop cannot hit the worker's next job."""
        with self._lock:
            if self.future.done():
                return False
            if isinstance(outcome, Stopped):
                self._worker.kill()
            is_error = isinstance(outcome, Exception)
            (self.future.set_exception if is_error else self.future.set_result)(outcome)
            return True

    def stop(self, reason: str = "") -> None:
        """End the process, and return when it is gone."""
        self._settle(Stopped(reason))


class Pool:
    """Every job has a process to itself, so that none waits for another."""

    def __init__(self, warm_up: Callable[[], object]) -> None:
        self._warm_up = warm_up
        self._lock = threading.Lock()
        self._idle: _Worker | None = None
        self._jobs: set[Job] = set()

    @property
    def running(self) -> int:
        with self._lock:
            return sum(not job.future.done() for job in self._jobs)

    def _live_worker(self) -> _Worker:
        is_alive = self._idle is not None and self._idle.process.is_alive()
        return self._idle if self._idle and is_alive else _Worker(self._warm_up)

    def keep_warm(self) -> None:
        """Have a process ready for the next job, unless one will be free after its own."""
        with self._lock:
            if all(job.future.done() for job in self._jobs):
                self._idle = self._live_worker()

    def submit(self, call: Callable[[], Any]) -> Job:
        """Start a call that pickles."""
        with self._lock:
            worker, self._idle = self._live_worker(), None
            self._jobs.add(job := Job(worker))
        threading.Thread(target=self._run, args=(job, worker, call), daemon=True).start()
        return job

    def _run(self, job: Job, worker: _Worker, call: Callable[[], Any]) -> None:
        try:
            outcome = worker.call(call)
        except Exception as error:  # of pickling
            outcome = error
        with self._lock:
            self._jobs.remove(job)
            if job._settle(outcome) and self._idle is None:
                self._idle = worker
                return
        worker.kill()
        worker.connection.close()

    def close(self) -> None:
        """End all processes."""
        with self._lock:
            for job in self._jobs:
                job.stop()
            if self._idle is not None:
                self._idle.kill()
                self._idle.connection.close()
            self._idle = None
