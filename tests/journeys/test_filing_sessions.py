import errno
import os
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtWidgets import QApplication

from guiapp.files.formats import lab
from guiapp.files.formats.autosave import autosaves
from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.files.importing.opening import with_columns
from guiapp.files.storage.recent import note_recent, recent_files
from guiapp.lessons.work.progress import load_progress, save_progress
from guiapp.model.progress import checkpoint
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import put
from guiapp.ui.features.files import autosaver
from tests.files.make_sample import sample_document
from tests.journeys.filing_user import FilingUser
from tests.journeys.user import settle
from tests.lessons.solved import solved


@pytest.fixture
def user(user):
    return FilingUser(user)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my wörk.lab"


@pytest.fixture
def autosaved(qtbot, monkeypatch):
    """Waits until a user's autosave has caught up, and gives all the autosaved documents."""
    monkeypatch.setattr(autosaver, "DELAY", 1)

    def wait(user):
        qtbot.waitUntil(lambda: not user.filing.save_state.autosaver.timer.isActive(), timeout=60_000)
        settle()
        return [load_lab(autosave.path) for autosave in autosaves()]

    return wait


def test_the_untouched_first_scene_asks_nothing_and_runs_no_timer(user):
    user.click("page=bounds")
    assert not user.modified and not user.filing.save_state.autosaver.timer.isActive()
    with user.answering():
        assert user.window.close()


def test_looking_round_the_compare_page_is_no_change(user):
    user.click("page=compare")
    user.click("compare.selected=2")
    user.click("matrix0=false_positive")
    assert (user.document.compare.selected, user.document.compare.lit) == (2, "false_positive")
    assert not user.modified
    user.click("remove=0")
    assert user.modified


def test_save_change_undo_and_reopen_from_the_recent_files(user, path):
    painted = user.paint()
    assert user.modified
    with user.answering(path.with_suffix("")):
        user.keys("Ctrl+S")
    assert load_lab(path) == painted and not user.modified and "my wörk.lab" in user.window.windowTitle()
    user.paint()
    assert user.modified
    user.keys("Ctrl+Z")
    assert not user.modified
    painted = user.paint()
    with user.answering():
        user.keys("Ctrl+S", "Ctrl+N")
    assert not len(user.document.data.points) and "Untitled" in user.window.windowTitle()
    user.menu("Open recent", path.name)
    assert user.document == painted and not user.modified


def test_a_dot_in_a_name_is_not_a_suffix(user, tmp_path):
    with user.answering(tmp_path / "noise 0.2"):
        user.menu("Save as…")
    assert [file.name for file in tmp_path.iterdir()] == ["noise 0.2.lab"]


def test_nothing_unsaved_is_discarded_without_a_question(user, path, tmp_path):
    save_lab(path, sample_document())
    painted = user.paint()
    for act in (lambda: user.keys("Ctrl+N"), user.window.close, lambda: user.filing.open_path(path)):
        with user.answering("Cancel"):
            act()
        assert user.document is painted and user.window.isVisible()
    with user.answering(path, "Save", tmp_path / "first.lab"):
        user.keys("Ctrl+O")
    assert load_lab(tmp_path / "first.lab") == painted and user.document == sample_document()


def test_saving_into_the_file_being_opened_keeps_the_newer_work(user, path):
    save_lab(path, first_scene())
    user.open(path)
    painted = user.paint()
    with user.answering(path, "Save"):
        user.keys("Ctrl+O")
    assert user.document == load_lab(path) == painted


def test_a_damaged_file_leaves_the_work_untouched(user, path):
    save_lab(path, Document())
    path.write_bytes(path.read_bytes()[:300])
    painted = user.paint()
    user.open(path)
    assert "damaged" in user.dismiss() and user.document is painted and user.modified


def test_a_full_disk_keeps_the_window_open_and_the_old_file_whole(user, path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    save_lab(path, first_scene())
    user.open(path)
    user.paint()
    monkeypatch.setattr(os, "fsync", full)
    with user.answering("Save"):
        assert not user.window.close()
    assert "the disk is full" in user.dismiss() and user.modified and load_lab(path) == first_scene()


def test_changes_from_another_window_are_not_overwritten_unasked(user, path):
    save_lab(path, first_scene())
    user.open(path)
    painted = user.paint()
    save_lab(path, Document())
    with user.answering("Cancel"):
        user.keys("Ctrl+S")
    assert load_lab(path) == Document()
    with user.answering("Replace"):
        user.keys("Ctrl+S")
    assert load_lab(path) == painted


def test_a_long_save_can_be_cancelled_and_edits_made_during_one_stay_unsaved(user, path, monkeypatch, qtbot):
    go, encode = threading.Event(), lab.encode

    def slowly(value):
        while not go.wait(0.005):
            checkpoint()
        return encode(value)

    save_lab(path, first_scene())
    user.open(path)
    painted = user.paint()
    monkeypatch.setattr(lab, "encode", slowly)
    try:
        user.filing.save_state.save()
        qtbot.waitUntil(lambda: user.sees("cancel"), timeout=60_000)
        user.click("cancel")
        assert user.modified and load_lab(path) == first_scene() and "cancelled" in user.news
        user.filing.save_state.save()
        user.window.workspace.set("data.noise", 0.3, "Noise")
    finally:
        go.set()
    settle()
    assert user.modified and load_lab(path) == painted


def test_the_autosave_follows_the_work_and_goes_when_it_is_saved_or_given_up(user, path, autosaved, home):
    assert [user.paint()] == autosaved(user)
    with user.answering(path):
        user.keys("Ctrl+S")
    assert autosaved(user) == []
    painted = user.paint()
    user.window.close_guards.append(lambda: False)
    with user.answering("Don't save"):
        assert not user.window.close()
    assert autosaved(user) == [painted]
    user.window.close_guards.pop()
    with user.answering("Don't save"):
        assert user.window.close()
    assert not list((home / "autosave").iterdir())


def test_an_autosave_that_fails_says_so(user, autosaved, home):
    (home / "autosave").write_text("in the way", encoding="utf-8")
    user.paint()
    assert autosaved(user) == [] and "Autosave failed" in user.news and not user.filing.autosave_now()


def test_an_open_windows_work_is_not_offered_to_another(user, new_user):
    painted = user.paint()
    assert user.filing.autosave_now()
    other = FilingUser(new_user())
    with other.answering():
        other.filing.offer_recovery()
        other.window.close()
    assert [load_lab(autosave.path) for autosave in autosaves()] == [painted]


TWO_WINDOWS = """
from PySide6.QtCore import QTimer
from guiapp.files.formats.autosave import autosaves
from guiapp.ui.application import open_window
from guiapp.ui.shell.qt import application

windows = [open_window(), open_window()]
for window, noise in zip(windows, (0.31, 0.32)):
    window.workspace.set("data.noise", noise, "Noise")
timer = QTimer(interval=50)
timer.timeout.connect(lambda: sum(bool(each.written) for each in autosaves()) == 2 and print("written", flush=True))
timer.start()
QTimer.singleShot(60_000, lambda: application().exit())
application().exec()
"""


def test_work_is_recovered_after_a_process_with_two_windows_is_killed(user, new_user, path, home):
    with subprocess.Popen([sys.executable, "-c", TWO_WINDOWS], stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert process.stdout.readline() == "written\n"
            with user.answering():
                user.filing.offer_recovery()
        finally:
            process.kill()
    with user.answering("Decide later"):
        user.filing.offer_recovery()
    with user.answering("Recover"):
        user.filing.offer_recovery()
    other = FilingUser(new_user())
    with other.answering("Recover"):
        other.menu("Recover unsaved work…")
    lost = [put(first_scene(), "data.noise", noise) for noise in (0.31, 0.32)]
    assert sorted([user.document, other.document], key=lambda document: document.data.noise) == lost
    assert user.modified and other.modified and len(autosaves()) == 2
    with user.answering("Save", path):
        user.window.close()
    with other.answering("Don't save"):
        other.window.close()
    assert load_lab(path) == user.document and not list((home / "autosave").iterdir())


def test_a_damaged_autosave_is_explained_and_can_be_discarded(user, home):
    (home / "autosave" / "left").mkdir(parents=True)
    (home / "autosave" / "left" / "work.lab").write_text('{"format":', encoding="utf-8")
    with user.answering("Recover"):
        user.filing.offer_recovery()
    assert "damaged" in user.dismiss()
    with user.answering("Discard"):
        user.filing.offer_recovery()
    assert not list((home / "autosave").iterdir())


def start_lesson(user):
    history = user.filing.set_aside()
    user.start_from(put(first_scene(), "data.seed", 5))
    user.paint()
    return history


def test_a_lessons_scene_is_neither_modified_nor_autosaved(user, autosaved):
    start_lesson(user)
    assert not user.modified and autosaved(user) == []
    with user.answering():
        assert user.window.close()


def test_work_set_aside_stays_protected_and_comes_back_whole(user, path, autosaved):
    save_lab(path, first_scene())
    user.open(path)
    painted = user.paint()
    assert start_lesson(user).document is painted and autosaved(user) == [painted]
    user.filing.take_back()
    assert user.document is painted and user.modified and path.name in user.window.windowTitle()
    user.keys("Ctrl+Z")
    assert user.document == first_scene() and not user.modified
    user.keys("Ctrl+Y")
    start_lesson(user)
    with user.answering("Save"):
        assert user.window.close()
    assert load_lab(path) == painted


def test_opening_ends_the_lesson_first(user, qtbot):
    painted = user.paint()
    start_lesson(user)
    with qtbot.waitSignal(user.filing.leaving, timeout=60_000):
        user.menu("Examples", "Iris flowers")
    user.keys("Ctrl+Z")
    assert user.document is painted


TABLES = ["a,b,label\n1,2,yes\n3,4,no\n5,1,yes\n", "a,b,label\n7,2,yes\n8,5,no\n9,9,yes\n"]


@pytest.mark.parametrize("pasted", [True, False])
def test_another_table_of_the_same_name_is_not_saved_over_the_first(user, tmp_path, pasted):
    for week, text in enumerate(TABLES):
        if pasted:
            QApplication.clipboard().setText(text)
            user.keys("Ctrl+V")
        else:
            (tmp_path / str(week)).mkdir()
            (table := tmp_path / str(week) / "data.csv").write_text(text, encoding="utf-8")
            user.open(table)
        with user.answering(tmp_path / f"week{week}.lab"):
            user.keys("Ctrl+S")
    assert [load_lab(tmp_path / f"week{week}.lab").data.points.X[0, 0] for week in (0, 1)] == [1, 7]


def test_a_painting_that_a_table_replaces_is_autosaved_and_asked_about(user, path, autosaved, home):
    painted = user.paint()
    user.menu("Examples", "Iris flowers")
    assert user.filing.autosave_now() and painted in autosaved(user) and len(autosaves()) == 2
    user.keys("Ctrl+Z")
    assert autosaved(user) == [painted]
    user.keys("Ctrl+Y")
    with user.answering("Don't save", "Cancel"):
        assert not user.window.close()
    with user.answering("Don't save", "Save", path) as asked:
        assert user.window.close()
    assert "Iris" in asked[0] and "“Untitled”" in asked[1] and "earlier work" in asked[1]
    assert load_lab(path) == painted and not list((home / "autosave").iterdir())


def test_tables_that_were_only_looked_at_leave_nothing_to_ask_about(user):
    for text in TABLES:
        QApplication.clipboard().setText(text)
        user.keys("Ctrl+V")
    with user.answering("Don't save"):
        assert user.window.close()


def test_another_computers_copy_is_offered_once_its_lock_is_no_longer_renewed(user, home):
    (folder := home / "autosave" / "theirs").mkdir(parents=True)
    save_lab(folder / "work.lab", sample_document())
    (lock := folder.with_suffix(".lock")).write_text("4242\npython\nanother-computer\n", encoding="utf-8")
    with user.answering():
        user.filing.offer_recovery()
    os.utime(lock, (time.time() - 120,) * 2)
    with user.answering("Recover"):
        user.filing.offer_recovery()
    assert user.document == sample_document() and [load_lab(each.path) for each in autosaves()] == [user.document]


def test_an_open_window_renews_its_lock_and_rewrites_a_copy_that_was_taken(new_user, monkeypatch, qtbot):
    monkeypatch.setattr(autosaver, "RENEWAL", 20)
    user = FilingUser(new_user())
    painted = user.paint()
    user.filing.autosave_now()
    (copy,) = autosaves()
    os.utime(copy.lock_path, (1000, 1000))
    qtbot.waitUntil(lambda: copy.lock_path.stat().st_mtime > 1000, timeout=60_000)
    if os.name != "nt":  # Windows does not let an open lock be deleted
        copy.remove()
        copy.lock_path.unlink()
        qtbot.waitUntil(copy.path.exists, timeout=60_000)
        assert load_lab(copy.path) == painted and copy.lock_path.exists()


def test_a_second_system_user_of_one_home_folder_can_save(user, home, monkeypatch, path):
    theirs, access = [home / "autosave", home / "lessons", home / "recent.json"], os.access
    theirs[0].mkdir()
    theirs[1].mkdir()
    theirs[2].write_text('["secret.csv"]', encoding="utf-8")
    # An administrator may enter any folder, so the refusal is simulated.
    monkeypatch.setattr(os, "access", lambda place, mode: place not in theirs and access(place, mode))
    painted = user.paint()
    assert user.filing.autosave_now() and [load_lab(each.path) for each in autosaves()] == [painted]
    save_progress(solved("Ada", "errors"))
    note_recent(path)
    assert load_progress("Ada")[0].lessons and recent_files() == [path]
    assert not [*theirs[0].iterdir(), *theirs[1].iterdir()] and "secret" in theirs[2].read_text(encoding="utf-8")


def test_switching_an_axis_is_still_the_same_session(user, path):
    QApplication.clipboard().setText("a,b,c,label\n1,2,7,yes\n3,4,1,no\n5,1,4,yes\n")
    user.keys("Ctrl+V")
    user.click("accept")
    user.come_back()
    with user.answering(path):
        user.keys("Ctrl+S")
    user.window.workspace.set("data", with_columns(user.document.data, (2, 0)), "Switch column")
    with user.answering():
        user.keys("Ctrl+S")
    assert load_lab(path).data.features == ("c", "a")


def test_another_regression_table_of_the_same_name_is_not_saved_over_the_first(user, tmp_path):
    for week in (0, 1):
        table = user.document.regression.with_columns([1, 2, 3], [week, 5, 6], ["x", "t"], "data.csv")
        user.window.workspace.set("regression", table, "Open table")
        with user.answering(tmp_path / f"week{week}.lab"):
            user.keys("Ctrl+S")
    assert load_lab(tmp_path / "week0.lab").regression.points.X[0, 1] == 0
