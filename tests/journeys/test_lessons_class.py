"""Around the lessons: the student's own work, restarts, hand-ins and an instructor's own files."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from guiapp.lessons.catalogue.library import load_lesson, shipped
from guiapp.lessons.definition.scenes import first_difference
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import load_hand_in, save_hand_in
from guiapp.lessons.work.progress import load_progress, save_progress
from guiapp.session.paths import put
from guiapp.ui.theme import apply_theme
from tests.journeys.user import settle
from tests.lessons.solved import OWN_LESSON, dealt, reworded, solved, with_step
from tests.lessons.student import Student

pytestmark = pytest.mark.usefixtures("fixed_lessons")


@pytest.fixture
def student(user):
    return Student(user)


def test_a_lesson_leaves_the_students_own_work_and_its_undo_alone(student):
    before, own = student.document, student.paint()
    student.start("Ada", "depth")
    student.keys("Ctrl+Z")
    student.click("step=2")
    student.predict(1)
    assert not (student.sees("tool=brush") or student.sees("classify.activity=prune") or student.sees("data.noise"))
    assert not (student.find("reveal").isEnabled() or student.find("page=bounds").isEnabled())
    scene = student.document
    student.keys("B")
    assert student.paint() == scene

    student.click("leave_lesson")
    assert student.document == own and student.modified and student.sees("classify.activity=prune")
    assert len(student.paint().data.points) > len(own.data.points)
    student.keys("Ctrl+Z", "Ctrl+Z")
    assert student.document == before


def test_progress_survives_a_restart_even_half_way_through_a_step(new_user):
    student = Student(new_user())
    student.start("Ada", "errors")
    student.predict(2)
    student.carry_out(dealt("errors", "Ada").solutions[0].changes)
    student.click("check")
    student.type("words", "It only memorised.")
    student.click("explain")
    student.click("next_step")
    student.predict(3)
    student.slide("classify.learner.max_depth", 5)
    student.type("answer", "12")
    student.click("check")
    assert "Go deeper" in student.hint
    student.keys("Ctrl+Q")

    student = Student(new_user())
    student.keys("Ctrl+L")
    assert student.find("student").text() == "Ada" and "true error 8 1 of 3" in student.listed()
    student.keys("Return", on=student.find("lesson_list"))
    student.come_back()
    assert student.document.classify.learner.max_depth == 5 and student.find("answer").text() == "12"
    student.click("step=1")
    assert student.find("kept_words").text() == "It only memorised." and len(student.document.data.points) == 10
    assert load_progress("Ada")[0].lessons["errors"].steps["true"].wrong_tries == 1

    student.start("Bob", "errors")
    assert student.sees("predict=1") and not len(student.document.data.points)


def test_a_step_from_the_keyboard_alone(student):
    student.keys("Ctrl+L")
    student.keys("Return", on=student.find("student"))
    assert "Type your name or id first" in student.text()
    student.type("student", "Ada")
    student.keys(*["Down"] * 7, "Return", on=student.find("lesson_list"))
    student.come_back()
    student.keys("Down", "Return", *["Right"] * 14, "Tab")
    QTest.keyClicks(QApplication.focusWidget(), dealt("stopping", "Ada").solutions[0].answer.rstrip("\u00a0%"))
    student.keys("Return")
    assert "✓ Solved" in student.reads and "as you predicted" in student.reads
    QTest.keyClicks(QApplication.focusWidget(), "Noise gets outvoted by 0 or more")
    student.keys("Tab", "Ctrl+Return", "Return")
    assert "Pure enough" in student.reads


def test_changing_what_a_step_keeps_fixed_is_named_and_can_be_reset(student):
    student.start("Ada", "errors")
    student.click("step=3")
    student.predict(1)
    scene = student.document
    student.drag(student.find("size_plot"), (3, 0.2))
    assert student.document == scene and "keeps that setting fixed" in student.news
    student.window.workspace.edit(put(scene, "classify.learner.max_depth", 3), "A change that no lock saw")
    student.slide("data.validation_share", 0.3)
    student.click("check")
    assert "changed “Maximum depth”" in student.hint
    student.click("reset_scene")
    assert student.document == scene and student.hint.startswith("Last check")


def test_a_button_that_the_page_brings_out_later_stays_away_until_the_lesson_is_left(student):
    student.start("Ada", "versions")
    student.click("step=3")
    student.predict(1)
    student.carry_out(dealt("versions", "Ada").solutions[2].changes)
    emptied = student.document
    assert "the version space is empty" in student.text(student.window.page) and not student.sees("true_box")

    student.click("leave_lesson")
    student.window.workspace.load(emptied)
    settle()
    assert student.sees("true_box") and student.find("true_box").isEnabled()


def test_export_a_hand_in(student, tmp_path):
    student.lesson_menu("Export my hand-in…")
    assert "nothing to hand in yet" in student.dismiss()
    student.start("Ada", "pruning")
    student.predict(1)
    student.answer(dealt("pruning", "Ada").solutions[0].answer)
    student.click("check")
    student.type("words", "They <b>made</b> it.")
    with student.answering(tmp_path / "mine"):
        student.lesson_menu("Export my hand-in…")
    assert mark(load_hand_in(tmp_path / "mine.handin"), shipped()).passed == {"pruning": [True, False, False, False]}
    assert "They &lt;b&gt;made" in (tmp_path / "mine.handin.html").read_text(encoding="utf-8")


def test_look_through_a_hand_in_and_then_carry_on_from_it(student, tmp_path):
    hand_in = with_step(solved("<b>Ada</b>", "parts"), "parts", "larger", answer="77")
    save_hand_in(path := tmp_path / "ada.handin", hand_in)
    student.open(path)
    assert student.listed().endswith("2 of 3")
    student.click("start")
    student.come_back()
    assert "Hand-in of <b>Ada</b>" in student.reads and student.document.classify.box == (0.3, 0.8, 50, 150)
    assert student.find("kept_words").text() == "Because." and not student.sees("added")
    student.click("step=3")
    assert "✗ Not solved: 77" in student.reads
    student.click("next_step")
    assert not load_progress(hand_in.student)[0].lessons
    student.click("carry_on")
    student.click("close_picker")
    assert load_progress(hand_in.student)[0].lessons == hand_in.lessons

    path.write_bytes(path.read_bytes()[:99])
    student.come_back()
    student.open(path)
    assert "“ada.handin” is damaged" in student.dismiss()


def test_a_note_added_on_a_second_computer_comes_back_to_the_first(new_user, tmp_path, monkeypatch, home):
    path, student = tmp_path / "ada.handin", Student(new_user())
    student.start("Ada", "pruning")
    student.predict(1)
    student.answer(dealt("pruning", "Ada").solutions[0].answer)
    student.click("check")
    student.type("words", "First thoughts.")
    student.click("explain")
    with student.answering(path):
        student.lesson_menu("Export my hand-in…")
    student.keys("Ctrl+Q")

    monkeypatch.setenv("OVERFIT_LAB_HOME", str(tmp_path / "second"))
    student = Student(new_user())
    student.open(path)
    student.click("carry_on")
    student.click("close_picker")
    student.come_back()
    student.start("Ada", "pruning")
    student.click("step=1")
    student.type("added", "Second thoughts.")
    with student.answering(path, "&Yes"):
        student.lesson_menu("Export my hand-in…")
    student.keys("Ctrl+Q")

    monkeypatch.setenv("OVERFIT_LAB_HOME", str(home))
    student = Student(new_user())
    student.open(path)
    student.click("carry_on")
    with student.answering(again := tmp_path / "again.handin"):
        student.click("export_hand_in")
    for work in (load_hand_in(again), load_progress("Ada")[0]):
        assert [(step.words, step.added) for step in work.lessons["pruning"].steps.values()] == [
            ("First thoughts.", "Second thoughts.")
        ]


def test_a_second_window_does_not_bring_back_older_text(new_user):
    save_progress(solved("Ada", "errors"))
    second = Student(new_user())
    second.start("Ada", "depth")
    first = Student(new_user())
    first.start("Ada", "errors")
    first.type("added", "Newer.")
    first.keys("Ctrl+Q")
    second.come_back()
    second.predict(1)
    second.click("check")
    second.keys("Ctrl+Q")
    lessons = load_progress("Ada")[0].lessons
    assert lessons["errors"].steps["paint"].added == "Newer." and lessons["depth"].steps


def test_export_in_a_fresh_window_asks_whose_work_and_adds_to_the_file(student, tmp_path):
    save_progress(solved("Bob", "parts"))
    save_progress(solved("Ada", "errors"))
    save_hand_in(path := tmp_path / "bob.handin", reworded(solved("Bob", "depth"), "depth", "choose", "Week 1."))
    student.lesson_menu("Export my hand-in…")
    assert student.find("student").text() == ""
    student.type("student", "Bob")
    with student.answering(path, "&Yes"):
        student.click("start")
    hand_in = load_hand_in(path)
    assert (hand_in.student, set(hand_in.lessons)) == ("Bob", {"parts", "depth"}) and "is included" in student.news


def test_an_instructors_own_lesson(student, new_user, tmp_path):
    (path := tmp_path / "own.toml").write_text(OWN_LESSON.replace("leaves <=", "leafs <="), encoding="utf-8")
    with student.answering(path):
        student.lesson_menu("Open a lesson file…")
    assert "“own.toml”, step 1 (“shallow”), field `try.goals.1.need`" in student.dismiss()
    path.write_text(OWN_LESSON, encoding="utf-8")
    student.open(path)
    student.type("student", "Ada")
    student.click("start")
    student.come_back()
    assert "<img src='x.png'>" in student.reads
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in student.find("lesson").findChildren(QLabel))
    solution = assign(load_lesson(path), "Ada").solutions[0]
    student.carry_out(solution.changes)
    student.answer(solution.answer)
    student.click("check")
    student.keys("Ctrl+Q")

    student = Student(new_user())
    student.click("lessons")
    assert student.listed().endswith("<b>Mine</b> 5 1 of 1 ✓")


def test_save_scenes_as_steps(student, tmp_path):
    painted, path = student.paint(), tmp_path / "week 3.toml"
    with student.answering("New lesson…", path):
        student.lesson_menu("Save scene as lesson step…")
    student.click("page=bounds")
    with student.answering("Add to a lesson…", path):
        student.lesson_menu("Save scene as lesson step…")
    first, second = assign(load_lesson(path), "Ada").exercises
    assert first_difference(first.scene, painted) is None and second.scene.page == "bounds" and "step 2" in student.news


def test_opening_other_work_ends_the_lesson_and_keeps_its_progress(student):
    student.start("Ada", "errors")
    student.predict(2)
    student.keys("Ctrl+N")
    assert not student.sees("lesson") and student.find("page=bounds").isEnabled()
    assert load_progress("Ada")[0].lessons["errors"].steps["paint"].prediction == 2


def test_progress_that_cannot_be_saved_holds_the_window_open_and_can_be_exported(student, home, tmp_path):
    (home / "lessons").write_text("in the way", encoding="utf-8")
    student.start("Ada", "errors")
    student.predict(2)
    with student.answering("Cancel") as asked:
        student.keys("Ctrl+Q")
    assert "could not be saved" in asked[0] and student.window.isVisible()
    with student.answering(tmp_path / "a.handin"):
        student.lesson_menu("Export my hand-in…")
    assert load_hand_in(tmp_path / "a.handin").lessons["errors"].steps["paint"].prediction == 2


@pytest.mark.parametrize("key", ["errors", "challenge"])
def test_whole_on_a_small_projector(student, key):
    apply_theme("projector")
    student.start("Ada", key)
    for number in (1, 2, 3):
        student.click(f"step={number}")
        student.predict(1)
        assert student.window.size().toTuple() == (1280, 680)
        assert student.window.lessons.classroom.run.panel.card.scroller.verticalScrollBar().maximum() == 0


def test_a_restart_offers_to_continue_until_the_lesson_is_left(new_user):
    student = Student(new_user())
    assert not student.sees("continue")
    student.start("Ada & Co", "errors")
    student.predict(2)
    student.keys("Ctrl+Q")
    student = Student(new_user())
    assert "as Ada && Co" in student.find("continue").text()
    student.click("continue")
    assert student.sees("check") and not student.sees("continue") and student.window.size().toTuple() == (1280, 680)
    student.click("leave_lesson")
    assert not Student(new_user()).sees("continue")


def test_quitting_asks_only_about_own_work_and_shows_that_work(student, new_user):
    own = student.paint()
    student.start("Ada", "errors")
    with student.answering("Cancel"):
        student.keys("Ctrl+Q")
    assert student.document == own and not student.sees("lesson") and "progress is saved" in student.news
    assert Student(new_user()).sees("continue")


def test_an_empty_explanation_cannot_be_filled_in_after_reading_ours(student):
    student.start("Ada", "pruning")
    student.predict(1)
    student.answer(f"about {dealt('pruning', 'Ada').solutions[0].answer} points")
    student.click("check")
    student.click("explain")
    assert "Write your own answer first" in student.hint and "WHY" not in student.reads
    student.click("explain")
    student.type("added", "Copied.")
    student.click("leave_lesson")
    work = load_progress("Ada")[0].lessons["pruning"].steps["count"]
    assert (work.words, work.added) == ("", "Copied.") and not student.sees("words")


def test_a_right_number_passes_wherever_the_slider_is_and_the_step_can_then_be_played_with(student):
    student.start("Ada", "errors")
    student.click("step=2")
    student.predict(1)
    student.answer(dealt("errors", "Ada").solutions[1].answer)
    student.click("check")
    assert "✓ Solved" in student.reads and student.document.classify.learner.max_depth is None
    student.type("words", "Noise.")
    student.click("explain")
    student.slide("classify.learner.max_depth", 3)
    student.click("leave_lesson")
    assert mark(load_progress("Ada")[0], shipped()).passed["errors"] == [False, True, False]


def test_the_guessing_game_refunds_no_question(student):
    student.start("Ada", "versions")
    student.click("step=2")
    student.predict(1)
    scene = student.document
    student.carry_out({"data.ask": [[0.2, 50], [0.6, 120]]})
    student.keys("Ctrl+Z", "Ctrl+Z")
    assert student.document.data.questions == scene.data.questions + 2
    student.click("reset_scene")
    assert student.document.data.questions == scene.data.questions and student.document.data.seed != scene.data.seed
    student.solve()
    student.click("leave_lesson")
    assert mark(load_progress("Ada")[0], shipped()).passed["versions"] == [False, True, False]


def test_step_forward_stays_put_when_prune_and_keep_appear(student):
    student.start("Ada", "pruning")
    student.click("step=3")
    student.predict(1)
    places = set()
    for name in ("first", "forward", "answer=prune", "forward", "answer=keep"):
        student.click(name)
        forward = student.find("forward")
        places.add((forward.mapTo(student.window, forward.rect().topLeft()).toTuple(), forward.width()))
    assert len(places) == 1


def test_a_step_saved_from_a_pruning_scene_has_step_buttons(student, tmp_path):
    student.click("classify.activity=prune")
    with student.answering("New lesson…", path := tmp_path / "own.toml"):
        student.lesson_menu("Save scene as lesson step…")
    student.open(path)
    student.type("student", "Ada")
    student.click("start")
    student.come_back()
    student.click("forward")
    student.answer("1")
    student.click("check")
    assert "✓ Solved" in student.reads
