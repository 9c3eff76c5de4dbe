"""Outside learners in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from guiapp.lessons.catalogue.library import load_lesson
from guiapp.model.outside import learner_file
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.session.text.phrases import percent
from guiapp.ui.features.learners import editor
from tests.journeys.filing_user import FilingUser
from tests.journeys.user import LEFT, pixel_of, send_mouse, settle


@pytest.fixture
def user(new_user):
    return FilingUser(new_user(put(first_scene(), "data.examples", 60)))


def in_dialog(name):
    return QApplication.activeModalWidget().findChild(QWidget, name)


def test_a_classifier_is_found_by_name_and_gets_controls(user):
    user.click("learner=ask:sklearn")
    dialog = QApplication.activeModalWidget()
    QTest.keyClicks(dialog.search, "voting")
    assert not dialog.main.isEnabled() and "built around other models" in user.text(dialog)
    dialog.search.selectAll()
    QTest.keyClicks(dialog.search, "svc")
    user.keys("Return", on=dialog.search)
    user.come_back()
    user.slide("classify.learner.C", 10)
    data = user.document.data
    model = make_pipeline(StandardScaler(), SVC(C=10)).fit(data.training.X, data.training.y)
    error = np.mean(model.predict(data.validation.X) != data.validation.y)
    assert user.find("figure=validation").value.text() == percent(error)
    user.choose("classify.learner.size_by", "gamma")
    user.drag(user.find("size_plot"), (10, 0.3))
    user.click("classify.learner.standardise")
    user.unfold()
    QTest.keyClicks(user.find("classify.learner.others"), "class_weight={1: 3}\r")
    settings = user.document.classify.learner.settings
    assert (settings["gamma"], settings["standardise"], settings["class_weight"]) == (10, False, {1: 3})

    user.click("page=bias_variance")
    user.click("bias_variance.task=classifier")
    user.slide("bias_variance.repeats", 2)
    user.click("learner=sklearn.svm.SVC")
    assert user.page.result.plan.learner.C == 10 and user.page.result.study.repeats == 2


def test_a_starter_is_edited_broken_mended_checked_saved_and_reopened(user, qtbot, tmp_path, monkeypatch):
    opened, file = [], tmp_path / "mine.py"
    monkeypatch.setattr(editor, "open_in_editor", lambda path: not opened.append(path))
    monkeypatch.setattr(learner_file, "_allowed", set())

    def save(text):
        file.write_text(text, encoding="utf-8")
        qtbot.waitUntil(lambda: user.document.classify.learner.code == text)
        settle()

    user.click("learner=neighbours")
    user.click("learner_starter")
    assert "def fit(X, y, k=5, " in QApplication.activeModalWidget().code.toPlainText()
    with user.answering(file):
        user.click(in_dialog("accept"))
    assert opened == [file]
    user.slide("classify.learner.k", 3)
    user.click("check")
    assert "It agrees with ours with k = 3" in user.text()

    starter = file.read_text(encoding="utf-8")
    save(starter.replace("votes > k / 2", "votes > 0").replace("    k = min", "    print('<b>k</b>', k)\n    k = min"))
    assert "It differs from ours" in user.text() and user.find("plane").marks("disagreements")
    assert user.find("output").toPlainText() == "<b>k</b> 3\n"
    regions = user.find("plane").marks("regions")
    save(starter.replace("min(k,", "min(kk,"))
    assert "mine.py, line 12: NameError" in user.text() and user.find("plane").marks("last_good") == regions != []
    save(starter)
    assert "It agrees" in user.text() and not user.find("plane").marks("last_good")
    errors = user.page.result.analysis.errors

    user.click("page=compare")
    user.choose("compare.entries.0.learner", "mine.py")
    assert user.page.panels[0].outcome.errors == errors
    user.click("page=classify")

    with user.answering(tmp_path / "a.lab"):
        user.keys("Ctrl+S")
    learner_file._allowed.clear()
    user.keys("Ctrl+N")
    user.open(tmp_path / "a.lab")
    assert "has not been run" in user.text() and user.page.result is None
    user.click("learner_review")
    assert "def fit" in QApplication.activeModalWidget().code.toPlainText()
    user.click(in_dialog("accept"))
    assert user.page.result.analysis.errors == errors and user.sees("learner_edit")


def cut_at(place):
    return f"def fit(X, y):\n    return lambda points: points[:, 0] > {place}\n"


def open_learner_file(user, file, path="classify.learner"):
    file.parent.mkdir(exist_ok=True)
    file.write_text(cut_at(0.5))
    user.window.learners.outside.use_file(path, file)
    settle()


def save_and_let_it_be_seen(file, text):
    file.write_text(text)
    QTest.qWait(500)


@pytest.mark.parametrize("other_work", ["lesson", "scene"])
def test_a_file_that_is_saved_while_other_work_is_on_show_is_there_on_going_back(user, qtbot, tmp_path, other_work):
    file, window = tmp_path / "mine.py", user.window
    open_learner_file(user, file)
    if other_work == "lesson":
        window.lessons.classroom.start("Ada", "errors")
        settle()
    else:
        window.filing.set_aside()
        window.workspace.load(first_scene())
    save_and_let_it_be_seen(file, cut_at(0.7))
    assert window.filing.save_state.aside
    if other_work == "lesson":
        window.lessons.classroom.leave()
    else:
        window.filing.take_back()
    qtbot.waitUntil(lambda: user.document.classify.learner.code == cut_at(0.7))


def test_undo_and_an_opened_session_keep_their_text_until_the_next_save(user, qtbot, tmp_path):
    file = tmp_path / "mine.py"
    open_learner_file(user, file)
    first = user.document
    for go_back in (lambda: None, user.window.workspace.undo, lambda: user.window.workspace.load(first)):
        go_back()
        QTest.qWait(400)
        assert user.document.classify.learner.code == cut_at(0.5)
        file.write_text(cut_at(0.7))
        qtbot.waitUntil(lambda: user.document.classify.learner.code == cut_at(0.7))


def test_of_two_files_with_one_name_and_one_text_each_learner_follows_its_own(user, qtbot, tmp_path):
    ada, bob, eve = (tmp_path / folder / "mine.py" for folder in ("ada", "bob", "eve"))
    open_learner_file(user, ada)
    open_learner_file(user, bob)
    open_learner_file(user, eve, "compare.entries.0.learner")
    save_and_let_it_be_seen(ada, cut_at(0.1))
    save_and_let_it_be_seen(bob, cut_at(0.2))
    eve.write_text(cut_at(0.3))
    qtbot.waitUntil(lambda: user.document.compare.entries[0].learner.code == cut_at(0.3))
    qtbot.waitUntil(lambda: user.document.classify.learner.code == cut_at(0.2))


def test_the_arrow_keys_step_through_the_list_and_open_no_dialog(user):
    learners = user.find("classify.learner")
    user.keys("Up", on=learners)
    assert user.document.classify.learner.key() == "polynomial"
    user.keys("End", on=learners)
    assert learners.currentData() == "polynomial" and not QApplication.activeModalWidget()


LESSON = """
id = "own"
title = "A circle"
summary = "It carries a learner."
minutes = 2

[[step]]
id = "grow"
title = "Grow it"
text = "Its training error is {training_error}."
controls = ["classify.learner.k"]
scene.classify.learner.model = "circle.py"
scene.classify.learner.source = '''
open(MARK, "w").close()
def fit(X, y, k=1):
    return lambda points: ((points - [0.5, 100]) ** 2 / [1, 40000]).sum(axis=1) < k / 100
'''
scene.data.world_name = "disc"

[step.try]
text = "Grow the circle."
goals = [{ need = "training_error < 25%", hint = "Raise k." }]
solution."classify.learner.k" = 10
"""


def test_a_lesson_that_carries_code_asks_before_it_runs(user, tmp_path):
    mark, file = tmp_path / "ran", tmp_path / "own.toml"
    file.write_text(LESSON.replace("MARK", repr(str(mark))), encoding="utf-8")
    classroom = user.window.lessons.classroom
    classroom.lessons |= {"own": load_lesson(file)}
    classroom.start("Ada", "own")
    settle()
    assert "def fit" in QApplication.activeModalWidget().code.toPlainText() and not mark.exists()
    user.click(in_dialog("accept"))
    user.slide("classify.learner.k", 10)
    assert mark.exists() and user.page.result.analysis.errors.training < 0.25


def test_a_slow_learner_trails_a_long_stroke(user, tmp_path, qtbot):
    file = tmp_path / "slow.py"
    file.write_text(
        "import time\ndef fit(X, y):\n    time.sleep(0.5 * (len(y) > 42))\n    return lambda p: p[:, 0] > 0.5\n"
    )
    with user.answering(file):
        user.click("learner=ask:open")
    user.choose("classify.second_plot", "edits")
    plane, first, place = user.find("plane"), user.page.result, np.array([0.5, 100])
    send_mouse(plane, QEvent.Type.MouseButtonPress, pixel_of(plane, place), LEFT, LEFT)
    steps = iter(np.random.default_rng(0).uniform(0.2, 1.8, (10_000, 2)))

    def paint_until_refitted():
        send_mouse(plane, QEvent.Type.MouseMove, pixel_of(plane, place * next(steps)), held=LEFT)
        result = user.page.result
        return bool(result) and result is not first and len(result.analysis.document.data.training) > 42

    qtbot.waitUntil(paint_until_refitted, timeout=20_000)
    user.release(plane, place)
