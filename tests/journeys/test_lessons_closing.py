"""The closing question, the coding labs and the work of 1.0.2, in the window."""

import shutil

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QRegion

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.lesson_run import begin
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import HandIn, StepWork, load_hand_in, save_hand_in
from guiapp.lessons.work.progress import load_progress, progress_path, save_progress
from guiapp.lessons.work.report import report
from guiapp.ui.features.learners.dialogs import StarterDialog
from tests.journeys.user import settle
from tests.lessons.solved import SAMPLES, solved
from tests.lessons.student import Student

COUNTING = """
format = 2
id = "own"
title = "Own"

[[step]]
id = "count"
title = "Count"
closing = true
shows = ["plane"]
text = "Look at the *plane*. <b>1</b>"
scene.data = { world_name = "disc", examples = 40 }
scene.classify.learner = { model = "sklearn.svm.SVC", C = 10 }
question = { ask = "How many training mistakes?", answer = "training_mistakes" }
"""


@pytest.fixture
def student(user):
    return Student(user)


def at_closing(student):
    student.start("Ada", "depth")
    student.click("step=4")
    return student


def export_menu(student):
    menu = student.find("export").menu()
    menu.aboutToShow.emit()
    return [action for action in menu.actions() if action.isEnabled() and not action.isSeparator()]


def test_neither_undo_nor_a_crash_refunds_or_replays_a_try(new_user):
    student = at_closing(Student(new_user()))
    first = student.exercise.draw
    student = at_closing(Student(new_user()))
    assert student.exercise.draw == first  # nor does it skip a question
    student.answer(student.exercise.solve().answer)
    student.check()
    student.click("new_data")
    second = student.exercise.draw
    assert "1 of 5" in student.reads
    student.miss()
    student.keys("Ctrl+Z")
    assert not student.sees("check")

    student = at_closing(Student(new_user()))  # the other windows were never closed
    assert student.exercise.draw not in (first, second) and "0 of 5" in student.reads
    student.miss()
    assert "0 of 5" in student.reads and "Make two comparisons" in student.hint
    assert "WORKING" in student.reads.upper() and "The gap is" in student.reads
    student.click("new_data")
    student.solve()
    assert mark(load_progress("Ada")[0], shipped()).passed["depth"] == [False, False, False, True]


def test_only_what_a_closing_question_shows_is_uncovered(student, tmp_path):
    (path := tmp_path / "own.toml").write_text(COUNTING, encoding="utf-8")
    student.open(path)
    student.type("student", "Ada")
    student.click("start")
    student.come_back()
    for name, shown in (("plane", True), ("figure=training", False), ("size_plot", False)):
        widget = student.called(name)
        widget = widget.viewport() if name != "figure=training" else widget
        assert widget.visibleRegion() == QRegion(widget.rect() if shown else QRect())
    assert not student.page.middle.legend.visibleRegion().isEmpty()
    assert "Look at the plane. <b>1</b>" in student.reads and "training and" not in student.text()
    assert [action.text() for action in export_menu(student)] == ["My lesson hand-in…"]
    student.solve()
    assert "✓ Solved" in student.reads and len(export_menu(student)) > 3
    assert not student.called("size_plot").viewport().visibleRegion().isEmpty()


def test_the_hand_in_is_under_export_and_its_page_has_pictures_and_our_explanations(student, tmp_path):
    student.start("Ada", "depth")
    student.predict(1)
    student.solve()
    with student.answering(tmp_path / "a.handin"):
        export_menu(student)[0].trigger()
        settle()
    page = (tmp_path / "a.handin.html").read_text(encoding="utf-8")
    assert page.count("data:image/jpeg;base64,/9j/") == 1 and "2<sup>" in page
    assert "In fact: “Up to four times smaller”" in page and "the right labels outnumber" in page


def test_a_students_code_draws_the_plane_and_a_mistake_is_quoted(student):
    student.start("Ada", "code-pruning")
    student.predict(1)
    head = "def should_prune(subtree_mistakes, leaf_mistakes):\n    return "
    for line, said in (
        ("leef <= 1", "Line 2 of your code: NameError"),
        ("leaf_mistakes > subtree_mistakes", "differs from ours"),
    ):
        student.find("code").setPlainText(head + line)
        student.click("run")
        assert said in student.hint
    assert "leaf_mistakes > subtree" in student.document.classify.learner.code
    assert "Pruned from" in student.find("output").toPlainText() and not student.sees("tool=brush")
    student.click("step=2")
    student.click("step=1")
    assert student.find("code").toPlainText().endswith("> subtree_mistakes")


def test_read_the_algorithm_hides_what_a_coding_lab_asks_for_after_it_is_left(student):
    student.start("Ada", "code-gain")
    student.click("leave_lesson")
    student.click("learner_starter")
    code = student.window.findChild(StarterDialog).code.toPlainText()
    assert code.count("You write this in “Code it: information gain”") == 2 and "def grow" in code


def test_looking_through_a_coding_lab_shows_the_code_and_runs_nothing(student, tmp_path):
    save_hand_in(path := tmp_path / "a.handin", solved("Ada", "code-pruning"))
    student.open(path)
    student.click("start")
    student.come_back()
    assert "def should_prune" in student.called("The student's code").toPlainText()
    assert student.document.classify.learner.code is None and not student.sees("run")


def test_progress_from_1_0_2_stays_beside_work_on_the_new_lesson(student):
    old = load_hand_in(SAMPLES / "version-1.handin")
    progress_path(old.student).parent.mkdir()
    shutil.copy(SAMPLES / "version-1.handin", progress_path(old.student))
    student.click("lessons")
    assert "Choosing a tree's depth 10 3 of 3 ✓" in student.listed()
    student.click("close_picker")
    student.come_back()
    student.start(old.student, "depth")
    student.predict(1)
    student.solve()
    student.click("leave_lesson")
    marks = mark(load_progress(old.student)[0], shipped())
    assert marks.passed["depth"] == [True] * 3 and "room" in marks.solved["depth"] and marks.total == 45


def test_an_edit_to_the_code_of_a_solved_step_is_kept_beside_the_code_that_passed(student):
    student.start("Ada", "code-pruning")
    student.predict(1)
    student.solve()
    passing = student.find("code").toPlainText()
    student.type("code", "# my idea")
    student.click("step=2")
    student.click("step=1")
    assert student.find("code").toPlainText() == "# my idea"
    student.click("passing_code")
    assert student.find("code").toPlainText() == passing
    student.type("code", "# my next idea")
    student.click("leave_lesson")
    progress = load_progress("Ada")[0]
    assert mark(progress, shipped()).total == 1 and "# my next idea" in report(progress, shipped())


def test_unfinished_code_comes_from_another_computer_and_code_that_it_replaces_is_shown(student, tmp_path):
    work = begin(shipped()["code-pruning"], "Ada", None)

    def carry_on_from(code):
        step = StepWork(prediction=1).typed("code", code, typist=code)
        save_hand_in(path, HandIn(student="Ada", lessons={"code-pruning": work.but(steps={"rule": step})}))
        save_progress(load_hand_in(path))
        student.start("Ada", "code-pruning")

    path = tmp_path / "a.handin"
    student.start("Ada", "code-pruning")
    student.predict(2)
    student.click("leave_lesson")
    carry_on_from("# from home")
    assert student.find("code").toPlainText() == "# from home" and "was replaced" not in student.reads
    student.click("leave_lesson")
    carry_on_from("# from the library")
    assert student.find("code").toPlainText() == "# from the library" and "# from home" in student.reads
