"""Jobs in processes of their own: their outcomes, stopping them, and leaving none behind."""

import multiprocessing
import os
import subprocess
import sys
import time
from functools import partial

import pytest

from prpy.core.errors import PrpyError
from prpy.core.parameters import refuse
from prpy.workbench.app.worker import Pool, Stopped

ENDLESS = partial(time.sleep, 3600)
# The worker inherits the pipe of the output, which therefore ends only when the worker does.
ABANDONING = """
import functools, os, time
from prpy.workbench.app.worker import Pool

pool = Pool(int)
pool.submit(int).future.result()
pool.submit(functools.partial(time.sleep, 3600))
time.sleep(0.2)
os._exit(7)
"""


@pytest.fixture
def pool():
    pool = Pool(int)
    yield pool
    pool.close()


def outcome(pool, call):
    return pool.submit(call).future.result(120)


def children():
    return {child.pid for child in multiprocessing.active_children()}


def test_one_warm_process_serves_job_after_job_and_outlives_their_errors(pool):
    pool.keep_warm()
    waiting = children()
    assert (first := outcome(pool, os.getpid)) in waiting
    with pytest.raises(PrpyError, match="x must be even"):
        outcome(pool, partial(refuse, "x", "even", 1))
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        outcome(pool, partial(divmod, 1, 0))
    assert outcome(pool, os.getpid) == first


def test_a_job_waits_for_no_other_and_stop_ends_its_process(pool):
    first = outcome(pool, os.getpid)
    endless = pool.submit(ENDLESS)
    finished = pool.submit(os.getpid)
    second = finished.future.result(120)
    assert second != first and pool.running == 1
    endless.stop("enough")
    finished.stop()
    assert first not in children() and pool.running == 0
    with pytest.raises(Stopped, match="enough"):
        endless.future.result()
    assert outcome(pool, os.getpid) == second
    pool.close()
    assert second not in children()


def test_a_process_that_dies_gives_a_message_and_is_replaced(pool):
    with pytest.raises(PrpyError, match="lack of memory"):
        outcome(pool, partial(os._exit, 1))
    assert outcome(pool, int) == 0


def test_a_busy_process_ends_with_a_server_that_crashes():
    done = subprocess.run([sys.executable, "-c", ABANDONING], capture_output=True, timeout=120)
    assert done.returncode == 7, done.stderr
