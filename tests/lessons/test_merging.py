"""Two copies of one student's work."""

from datetime import timedelta

import pytest

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.exercises.student_seeds import Assignment, exercises, seeds_of
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import HandIn, StepWork, load_hand_in, save_hand_in
from guiapp.lessons.work.merging import merged
from guiapp.lessons.work.report import export
from tests.lessons.solved import WHEN, dealt, reworded, solved, solved_lesson, with_step

pytestmark = pytest.mark.usefixtures("fixed_lessons")


def words(hand_in):
    return hand_in.lessons["errors"].steps["true"].words


def only(hand_in, *step_ids):
    work = hand_in.lessons["errors"]
    return hand_in.but(lessons={"errors": work.but(steps={key: work.steps[key] for key in step_ids})})


def test_the_newer_text_wins_either_way_round_even_from_a_copy_that_is_behind():
    old = solved("Ada", "errors")
    new = with_step(reworded(old, "errors", "true", "Newer."), "errors", "true", explained=False)
    assert merged(old, new).lessons == merged(new, old).lessons and words(merged(old, new)) == "Newer."
    assert merged(new, old).lessons["errors"].steps["true"].explained


def test_an_edit_beats_the_text_it_was_made_from_on_a_computer_whose_clock_is_behind():
    ahead = with_step(solved("Ada", "errors"), "errors", "true", written=WHEN + timedelta(days=90_000))
    assert words(merged(ahead, reworded(ahead, "errors", "true", "Newer."))) == "Newer."


def test_a_later_try_elsewhere_takes_neither_the_mark_nor_the_text():
    whole = solved("Ada", "errors")
    tried = whole.lessons["errors"].but(steps={"true": StepWork().edited(prediction=2, answer="1")})
    joined = merged(whole.but(lessons={"errors": tried}), whole)
    assert mark(joined, shipped()).total == 3 and words(joined) == "Because."


def test_steps_solved_on_different_seeds_add_up():
    lesson, first = shipped()["errors"], dealt("errors", "Ada").seed
    for seed in (seed for seed in seeds_of("Ada", "errors") if seed != first):
        steps = exercises(lesson, seed)
        try:
            other = solved_lesson(Assignment(seed, steps, [each.solve() for each in steps], None))
            break
        except ValueError:
            continue
    elsewhere = only(HandIn(student="Ada", lessons={"errors": other}), "validation")
    marks = mark(merged(only(solved("Ada", "errors"), "paint", "true"), elsewhere), shipped())
    assert (marks.total, marks.notes) == (3, [])


def test_a_neighbours_renamed_file_neither_adds_nor_spoils():
    copied, own = solved("Bob", "errors").but(student="Ada"), only(solved("Ada", "errors"), "true")
    assert mark(merged(copied, own), shipped()).total == 1


def test_two_weeks_from_two_computers_are_graded_together(tmp_path):
    save_hand_in(tmp_path / "a.handin", reworded(solved("Ada", "errors", "parts"), "errors", "true", "Newer."))
    save_hand_in(tmp_path / "b.handin", solved("ada", "errors", "depth"))
    grades = grade(tmp_path, shipped())
    (student,) = grades.students
    assert grades.total(student) == 9 and words(student.hand_in) == "Newer."
    assert "“b.handin” has an older text for errors/true." in grades.notes(student)


def test_export_keeps_what_the_file_holds(tmp_path):
    path = tmp_path / "a.handin"
    export(path, reworded(solved("Ada", "errors", "parts"), "errors", "true", "Newer."), shipped())
    news = export(path, solved("Ada", "errors", "depth"), shipped())
    assert mark(load_hand_in(path), shipped()).total == 9 and "errors/true" in news
    assert "Newer." in (tmp_path / "a.handin.html").read_text(encoding="utf-8")


def test_export_does_not_replace_another_students_file_or_one_that_does_not_open(tmp_path):
    save_hand_in(path := tmp_path / "a.handin", solved("Bob", "errors"))
    for data, cause in ((path.read_bytes(), "work of “Bob”"), (path.read_bytes()[:99], "damaged")):
        path.write_bytes(data)
        with pytest.raises(FileProblem, match=cause):
            export(path, solved("Ada", "errors"), shipped())
        assert path.read_bytes() == data


def test_opening_a_lesson_that_was_not_set_lowers_nobodys_mark(tmp_path):
    for name in ("Ada", "Bob"):
        save_hand_in(tmp_path / f"{name}.handin", solved(name, "errors"))
    before = [row[:3] for row in grade(tmp_path, shipped()).rows]
    curious = solved("Bob", "errors", "depth")
    opened = curious.lessons["depth"].but(steps={"choose": StepWork(prediction=1)})
    save_hand_in(tmp_path / "Bob.handin", curious.but(lessons=curious.lessons | {"depth": opened}))
    assert [row[:3] for row in grade(tmp_path, shipped()).rows] == before
