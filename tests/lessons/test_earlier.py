"""Hand-ins keep their marks, their totals and their text, however the lessons are rewritten."""

import json
import shutil

import pytest
from msgspec.structs import replace

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.definition.facts import FACTS
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.lessons.lesson_run import begin
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.marking.saving import feedback_page
from guiapp.lessons.work import conversion, grading
from guiapp.lessons.work.hand_in import HandIn, load_hand_in, save_hand_in
from guiapp.lessons.work.merging import merged
from guiapp.lessons.work.outlines import solution_digest
from guiapp.lessons.work.progress import load_progress, progress_path, save_progress
from guiapp.lessons.work.report import report
from tests.lessons.solved import SAMPLES, solved, solved_lesson, with_step

OLD = SAMPLES / "version-1.handin"
MIXED = SAMPLES / "mixed" / "version-2.handin"
"""Version 2.0.0 wrote this. It has a test set, closing questions, two coding labs and two lessons of 1.0.2."""
SCORES = {"cross-validation": (4, 4), "depth": (4, 4), "code-gain": (4, 4), "code-pruning": (0, 3), "errors": (3, 3)}


def totals(grades):
    return [(grades.total(each), grades.full_marks(each)) for each in grades.students]


def test_the_sample_of_format_3_keeps_its_marks():
    lessons = ["errors", "pruning", "perceptron", "rare-classes", "code-gain"]
    assert totals(grade(SAMPLES / "outlined", shipped(), lessons)) == [(23, 23)]


def test_marks_stay_out_of_the_same_total(tmp_path):
    shutil.copy(OLD, tmp_path)
    assert totals(grade(tmp_path, shipped())) == [(45, 45)]
    grades = grade(tmp_path, shipped(), ["depth"], summarise=True)
    assert grades.header[:4] == ["student", "marks", "out of", "depth (of 3)"] and grades.rows[0][1:4] == [3, 3, 3]
    assert "3 out of 3" in feedback_page(grades, grades.students[0])

    save_hand_in(tmp_path / "ada.handin", solved("Ada", "depth"))
    grades = grade(tmp_path, shipped(), ["depth"])
    steps = len(shipped()["depth"].steps)
    assert totals(grades) == [(steps, steps), (3, 3)] and grades.header[3] == f"depth (of {steps})"
    assert "so the marks are out of 3" in grades.notes(grades.students[1])[-1]


def test_partly_solved_work_keeps_its_marks(tmp_path):
    shutil.copy(SAMPLES / "partly-solved" / "version-1.handin", tmp_path)
    assert totals(grade(tmp_path, shipped())) == [(8, 45)]


def test_a_start_on_the_new_lesson_lowers_no_mark(tmp_path):
    old = load_hand_in(OLD)
    new = solved(old.student, "depth").lessons["depth"]
    begun = old.but(lessons={"depth": new.but(steps={"room": new.steps["room"]})})
    save_hand_in(tmp_path / "a.handin", merged(begun, old))
    assert totals(grade(tmp_path, shipped(), ["depth"])) == [(3, 3)]


def test_a_step_that_the_lesson_never_had_earns_nothing(tmp_path):
    saved = json.loads(OLD.read_bytes())
    saved["lessons"]["depth"]["steps"]["noise"] |= {"passed": False, "answer": "999"}
    saved["lessons"]["depth"]["steps"]["invented"] = {"passed": True}
    (tmp_path / "a.handin").write_text(json.dumps(saved), encoding="utf-8")
    grades = grade(tmp_path, shipped(), ["depth"])
    assert totals(grades) == [(2, 3)]


def test_a_note_names_only_the_marks_of_1_0_2_that_cannot_be_checked():
    old = load_hand_in(OLD)
    assert grading.mark(old, shipped()).notes == ["The lesson has changed since this work was done."]
    # A file of today's format is not converted, so an edit to it rests on its record alone.
    step = old.lessons["depth"].steps["noise--1-0-2"].but(answer="999")
    evidence = step.evidence.but(work=step.digest(step.evidence.seed))
    edited = with_step(old, "depth", "noise--1-0-2", answer="999", evidence=evidence)
    assert grading.mark(edited, shipped()).notes[0].endswith("cannot be checked here: 1 mark (depth/noise--1-0-2).")


def old_depth(tmp_path, step_id, **fields):
    saved = json.loads(OLD.read_bytes())
    saved["lessons"] = {"depth": saved["lessons"]["depth"]}
    saved["lessons"]["depth"]["steps"][step_id] = saved["lessons"]["depth"]["steps"].get(step_id, {}) | fields
    (path := tmp_path / "a.handin").write_text(json.dumps(saved), encoding="utf-8")
    return path


def test_a_claim_of_passed_earns_nothing_even_after_it_is_saved_again(tmp_path):
    path = old_depth(tmp_path, "noise", answer="999")
    for _ in range(2):
        grades = grade(tmp_path, shipped(), ["depth"])
        assert totals(grades) == [(2, 3)] and "does not pass its checks" in " ".join(grades.notes(grades.students[0]))
        save_hand_in(path, load_hand_in(path))


def test_a_claim_of_passed_with_no_work_earns_nothing(tmp_path):
    assert shares(load_hand_in(old_depth(tmp_path, "noise", answer="", changes={})), shipped()) == {"depth": (2, 3)}


def test_an_edited_step_of_1_0_2_earns_nothing_in_a_file_of_2_0_0(tmp_path):
    saved = json.loads(MIXED.read_bytes())
    step = saved["lessons"]["errors--1-0-2"]["steps"]["true"]
    step["answer"] = "99"
    step["evidence"]["work"] = solution_digest(step["evidence"]["seed"], step["changes"], "99", 0)
    (path := tmp_path / "a.handin").write_text(json.dumps(saved), encoding="utf-8")
    assert shares(load_hand_in(path), shipped())["errors"] == (2, 3)


def test_honest_work_from_1_0_2_outlasts_a_changed_learner(monkeypatch):
    monkeypatch.setitem(FACTS["classify"], "true_error", FACTS["classify"]["true_error"]._replace(read=lambda r: 0.99))
    assert grading.mark(load_hand_in(OLD), shipped()).total == 45


def test_the_stored_lessons_give_the_data_and_results_of_1_0_2():
    for key, work in conversion._reference_work().items():
        lesson = conversion._first_lessons()[key]
        for step in lesson.steps:
            assert conversion._is_repeated(Exercise(lesson, step, work["seed"]), work["steps"][step.id]), (key, step.id)


def test_its_text_stands_under_the_old_questions():
    page = report(load_hand_in(OLD), shipped())
    assert "What were the other leaves for?" in page and page.count("Because.") == 45


def each_step(change):
    return lambda lesson: replace(lesson, steps=tuple(map(change, lesson.steps)))


REWRITINGS = {
    "none": lambda lesson: lesson,
    "other data": each_step(lambda step: replace(step, scene=step.scene | {"data.seed": 5, "data.examples": 30})),
    "other ids": each_step(lambda step: replace(step, id=f"new-{step.id}")),
    "longer runs": each_step(lambda step: replace(step, in_a_row=9) if step.closing else step),
    "no controls": each_step(lambda step: replace(step, controls=(), uses=())),
    "a step more": lambda lesson: replace(lesson, steps=(replace(lesson.steps[0], id="new"), *lesson.steps)),
    "one step left": lambda lesson: replace(lesson, steps=lesson.steps[-1:]),
}


def shares(hand_in, lessons):
    return {key: (sum(each), len(each)) for key, each in grading.mark(hand_in, lessons).passed.items()}


@pytest.mark.parametrize("rewriting", REWRITINGS)
def test_work_from_2_0_0_outlasts_any_rewriting(rewriting, tmp_path):
    lessons = {key: REWRITINGS[rewriting](lesson) for key, lesson in shipped().items()}
    shutil.copy(MIXED, tmp_path)
    grades = grade(tmp_path, lessons, summarise=True)
    (student,) = grades.students
    assert {key: (sum(each), len(each)) for key, each in student.marks.passed.items()} == SCORES
    assert totals(grades) == [(15, 105 - 1)]  # The first lesson was done on its edition of three steps.
    answers = [entry.given for each in grades.questions for a in grades.answers(each) for entry in a.summary.entries]
    assert sum(text.startswith(("My words on", "My note on")) for text in answers) == 24
    assert answers.count("Because.") == 6 and "def unfinished(" in answers
    assert any(text.startswith("def entropy") for text in answers)


def test_work_from_2_0_0_outlasts_another_rule_and_other_test_points(monkeypatch):
    monkeypatch.setattr(grading, "needed", lambda step: 12)
    monkeypatch.setitem(FACTS["classify"], "test_error", FACTS["classify"]["test_error"]._replace(read=lambda r: 0.99))
    assert shares(load_hand_in(MIXED), shipped()) == SCORES


def test_progress_from_2_0_0_carries_on_in_a_rewritten_lesson():
    old = load_hand_in(MIXED)
    progress_path(old.student).parent.mkdir()
    shutil.copy(MIXED, progress_path(old.student))
    lessons = shipped() | {"depth": REWRITINGS["a step more"](shipped()["depth"])}
    save_progress(old.but(lessons={"depth": begin(lessons["depth"], old.student, old.lessons["depth"])}))
    progress = load_progress(old.student)[0]
    assert shares(progress, lessons) == SCORES and "My note on depth, room." in report(progress, lessons)


def test_work_from_today_needs_no_old_lesson_file():
    depth = shipped()["depth"]
    mine = replace(depth, steps=(replace(depth.steps[0], id="mine", title="A step of today"), *depth.steps[1:3]))
    assigned = assign(mine, "Ada")
    work = solved_lesson(assigned).but(outlines=begin(mine, "Ada", None).outlines)
    hand_in = HandIn(student="Ada", lessons={"depth": work})
    assert shares(hand_in, shipped()) == {"depth": (3, 3)} and "A step of today" in report(hand_in, shipped())


def test_an_answer_stands_under_the_question_that_it_was_given_to():
    depth = shipped()["depth"]
    step = next(step for step in depth.steps if step.question and not step.closing)
    asks_more = replace(step, question=replace(step.question, ask="And now?"), scene=step.scene | {"data.seed": 5})
    assert "And now?" not in report(solved("Ada", "depth"), {"depth": replace(depth, steps=(asks_more,))})
    reworded = replace(asks_more, scene=step.scene)
    assert "And now?" in report(solved("Ada", "depth"), {"depth": replace(depth, steps=(reworded,))})


def test_a_markers_comment_from_2_0_0_stays_with_its_step(tmp_path):
    for path in MIXED.parent.iterdir():
        shutil.copy(path, tmp_path)
    grades = grade(tmp_path, shipped(), ["depth", "errors"], summarise=True, marking=tmp_path / "marking.json")
    comments = [each.correction.comment for question in grades.questions for each in grades.answers(question)]
    assert totals(grades) == [(6.5, 7)] and {"On 1.0.2.", "On 2.0.0."} < set(comments)
