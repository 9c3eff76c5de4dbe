import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QObject

from guiapp.model.core.learner import CannotFit
from guiapp.model.progress import checkpoint
from guiapp.session.document import Document
from guiapp.ui.jobs import job
from guiapp.ui.jobs.runner import JobRunner
from tests.journeys.user import settle


@pytest.fixture
def shown():
    return []


@pytest.fixture
def runner(qapp, shown):
    owner = QObject()
    yield JobRunner(owner, shown.append)
    settle()


def test_jobs_never_run_on_the_interface_thread(runner, shown):
    runner.request(threading.current_thread)
    settle()
    assert shown != [threading.main_thread()] and len(shown) == 1


def test_only_the_newest_waiting_request_is_kept(runner, shown, monkeypatch):
    monkeypatch.setattr(job, "PATIENCE", 600)
    for number in range(4):
        runner.request(str, number)
    settle()
    assert shown == ["0", "3"]


def test_a_generator_gives_each_of_its_results(runner, shown):
    runner.request(lambda: (number for number in range(3)))
    settle()
    assert shown == [0, 1, 2]


def test_a_replaced_job_is_cancelled_at_a_checkpoint(runner, shown, monkeypatch):
    monkeypatch.setattr(job, "PATIENCE", 0.01)

    def endless():
        while True:
            checkpoint()

    runner.request(endless)
    runner.request(str, 1)
    settle()
    assert shown == ["1"]


def test_a_forgotten_request_is_never_shown(runner, shown):
    runner.request(str, 1)
    runner.forget()
    runner.request(str, 2)
    settle()
    assert shown == ["2"]


def test_a_refusal_is_told_and_not_raised(runner, shown):
    def refuse():
        raise CannotFit("Too many points.")

    runner.refused.connect(shown.append)
    runner.request(refuse)
    settle()
    assert shown == ["Too many points."]


def test_closed_work_is_let_go(user):
    user.slide("data.examples", 2000)
    for page in ("compare", "classify"):
        user.click(f"page={page}")
    workspace = user.window.workspace  # The user object would hold on to the document that it is asked for.
    kept = [weakref.ref(each) for each in (workspace.document.data.points, user.page.result.analysis.hypothesis)]
    user.start_from(Document())
    for page in ("compare", "classify"):
        user.click(f"page={page}")
    gc.collect()
    assert [each() for each in kept] == [None, None]


def test_a_job_that_is_cancelled_while_it_runs_is_never_shown(runner, shown, qtbot):
    running, may_end = threading.Event(), threading.Event()

    def work_with_no_checkpoint():
        running.set()
        may_end.wait(30)
        return "stale"

    runner.finished.connect(lambda: shown.append("finished"))
    runner.request(work_with_no_checkpoint)
    qtbot.waitUntil(running.is_set)
    runner.stop()
    may_end.set()
    settle()
    assert shown == []
