"""Cancel stops the work, whichever library is doing it, and no process outlives the program."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from guiapp.model import SupportVectors, world
from guiapp.model.core.registry import LEARNERS
from guiapp.model.learners.support_vectors import learner as support_vectors
from guiapp.model.processes import allowing_processes, child
from guiapp.model.processes.pool import call_in_child
from guiapp.model.progress import Cancelled
from guiapp.session.cache import Cache
from guiapp.ui.jobs.job import Job
from tests.model.slow_learners import SLOW_LEARNERS, WORLD, slow_learner


def cancel_soon(learner, m):
    """Fit and draw as the window does, and cancel. Return the processor time that this thread has used."""
    X, y = WORLD.sample(m)
    job = Job(lambda: learner.learn(X, y).regions(WORLD.plane), False, Cache())
    timer, started = threading.Timer(0.2, job.cancel), time.thread_time()
    timer.start()
    with suppress(Cancelled):
        job.advance()
    timer.cancel()
    return time.thread_time() - started


def children_end():
    for _ in range(1000):
        if not multiprocessing.active_children():
            return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize("name", sorted({*LEARNERS, *SLOW_LEARNERS}))
def test_cancel_stops_the_work(name, monkeypatch):
    monkeypatch.setattr(child, "GRACE", 0.05)
    child.kill_children()
    SupportVectors().fit(*WORLD.sample(20))  # Otherwise Cancel would come while scikit-learn is being imported.
    learner, m = slow_learner(name) if name in SLOW_LEARNERS else (LEARNERS[name](), 30_000)
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(cancel_soon, learner, m).result() < 5  # An unstoppable fit takes half a minute.
    assert children_end()


PROGRAM = """
import multiprocessing, sys, time
from guiapp.session.cache import Cache
from guiapp.ui.jobs.job import Job
from tests.model.slow_learners import WORLD, slow_learner
from threading import Thread

learner, m = slow_learner(sys.argv[1])
Thread(target=Job(lambda: learner.learn(*WORLD.sample(m)), False, Cache()).advance).start()
while not (children := multiprocessing.active_children()):
    time.sleep(0.01)
print(children[0].pid, flush=True)
"""


@pytest.mark.parametrize("name", ["svm", "endless C call"])
def test_nothing_outlives_a_killed_program(name, pytestconfig):
    command = [sys.executable, "-c", PROGRAM, name]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=pytestconfig.rootpath
    ) as program:
        pid = int(program.stdout.readline())
        if name == "endless C call":
            assert program.stderr.readline().strip() == b"spinning"
        program.kill()
        try:
            program.communicate(timeout=15)  # The pipes close only when every process that inherited them has ended.
        except subprocess.TimeoutExpired:
            os.kill(pid, signal.SIGTERM)
            raise


def test_support_vectors_are_the_same_from_a_child_and_plain_calls_start_none(monkeypatch):
    X, y = world("disc", 0.2).sample(200)
    child.kill_children()
    # The fit is expected to be quick, but runs out of steps in this process.
    monkeypatch.setattr(support_vectors, "_QUICK_SHARE", 1e-3)
    here = SupportVectors(c=10_000.0).fit(X, y)
    assert not multiprocessing.active_children()
    with allowing_processes():
        there = SupportVectors(c=10_000.0).fit(X, y)
    assert multiprocessing.active_children()
    assert np.array_equal(here.coefficients, there.coefficients) and here.intercept == there.intercept


def test_the_pool_passes_on_errors_survives_a_crash_and_reuses_its_children():
    with pytest.raises(ValueError, match="invalid literal"):
        call_in_child(int, "x")
    with pytest.raises(ChildProcessError):
        call_in_child(os._exit, 1)
    assert call_in_child(os.getpid) == call_in_child(os.getpid) != os.getpid()
