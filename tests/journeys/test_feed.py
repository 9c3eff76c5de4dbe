import threading

import pytest
from PySide6.QtCore import QObject

from guiapp.model.progress import checkpoint
from guiapp.ui import feed as feeds
from guiapp.ui import run as runs
from guiapp.ui.feed import Feed
from tests.journeys.user import settle


@pytest.fixture
def shown():
    return []


@pytest.fixture
def feed(qapp, shown):
    owner = QObject()
    yield Feed(owner, shown.append)
    settle()


def is_in_place(_):
    return threading.current_thread() is threading.main_thread()


def test_only_small_jobs_that_follow_a_brief_one_run_on_the_interface_thread(feed, shown, monkeypatch):
    for module in (feeds, runs):
        monkeypatch.setattr(module, "BRIEF", 60)
    for index, small in enumerate((False, True, False)):
        feed.small = small
        feed.request(is_in_place, index)
        settle()
    assert shown == [False, True, False]


def test_a_job_that_proves_long_moves_to_a_worker(feed, shown, monkeypatch):
    monkeypatch.setattr(feeds, "BRIEF", 60)
    tries = []

    def endless_in_place():
        tries.append(is_in_place(None))
        monkeypatch.setattr(runs, "BRIEF", 0.001)
        while tries[-1]:
            checkpoint()
        return "done"

    feed.small = True
    for job in (str, endless_in_place):
        feed.request(job)
        settle()
    assert tries == [True, False] and shown == ["", "done"]


def test_a_resting_feed_skips_to_the_newest_request_and_wakes_when_the_drag_ends(feed, shown):
    feed.request(str, 0)
    settle()
    feed.pace(600)
    for number in (1, 2, 3):
        feed.request(str, number)
    feed.pace(0)
    settle()
    assert shown == ["0", "3"]


def test_the_end_of_a_drag_abandons_a_job_that_is_out_of_date(feed, shown, qtbot, monkeypatch):
    monkeypatch.setattr(runs, "PATIENCE", 600)
    begun = threading.Event()

    def endless():
        begun.set()
        while True:
            checkpoint()

    feed.pace(0.001)
    feed.request(endless)
    qtbot.waitUntil(begun.is_set)
    feed.request(str, 1)
    feed.pace(0)
    settle()
    assert shown == ["1"]


def test_a_feed_that_gives_way_to_another_is_delayed_but_not_starved(qapp, shown, qtbot):
    owner, begun, finish = QObject(), threading.Event(), threading.Event()
    first, second = (Feed(owner, shown.append, slow=True) for _ in range(2))
    second.give_way_to(first)
    first.request(lambda: begun.set() or finish.wait())
    qtbot.waitUntil(begun.is_set)
    second.request(str, "second")
    qtbot.waitUntil(lambda: bool(shown))
    finish.set()
    settle()
    assert shown == ["second", True]


def test_a_feed_serves_its_owners_and_no_others(qapp):
    window, other = QObject(), QObject()
    feed = Feed(page := QObject(window), print)
    assert [feed.serves(owner) for owner in (page, window, other)] == [True, True, False]


def test_a_forgotten_request_is_never_shown(feed, shown):
    feed.request(str, 1)
    feed.forget()
    feed.request(str, 2)
    settle()
    assert shown == ["2"]
