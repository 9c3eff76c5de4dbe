"""Doing what a lesson warns against does not solve it, and no caption gives away a hidden answer."""

import pytest

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.progress import load_progress
from tests.lessons.student import Student

DEPTH = "classify.learner.max_depth"


def at_step(user, key, number):
    student = Student(user)
    student.start("Mei Lin", key)
    student.click(f"step={number}")
    student.predict(1)
    return student


def test_the_test_set_must_be_opened_after_choosing(user):
    student = at_step(user, "cross-validation", 3)
    solution = student.exercise.solve()
    student.carry_out({DEPTH: solution.changes[DEPTH]})
    student.answer(solution.answer)
    student.check()
    assert "Now press “Open the test set”" in student.hint
    student.click("open_test")
    student.check()
    assert "✓ Solved" in student.reads and "Test error, fair: 1 look" in student.text()
    student.click("leave_lesson")
    assert mark(load_progress("Mei Lin")[0], shipped()).solved == {"cross-validation": {"test"}}


@pytest.mark.parametrize("way_back", [["reset_scene"], ["step=1", "step=3"]])
def test_a_test_set_that_was_opened_first_is_spent(user, way_back):
    student = at_step(user, "cross-validation", 3)
    spent, solution = student.document.data.test, student.exercise.solve()
    student.click("open_test")
    student.carry_out({DEPTH: solution.changes[DEPTH]})
    student.answer(solution.answer)
    student.check()
    assert "no longer fair" in student.hint and "✓ Solved" not in student.reads
    for name in way_back:
        student.click(name)
    assert "Test error, sealed: 90 points" in student.text() and student.document.data.test != spent
    student.solve()
    assert "✓ Solved" in student.reads and "Test error, fair: 1 look" in student.text()


def test_wrong_verdicts_do_not_solve_pruning(user):
    student = at_step(user, "pruning", 3)
    solution = student.exercise.solve()
    student.carry_out({"classify.answers": [(at, not prune) for at, prune in solution.changes["classify.answers"]]})
    student.answer(solution.answer)
    student.check()
    assert "agrees with 0 of your 3 verdicts" in student.hint
    student.click("reset_scene")
    student.solve()
    assert "✓ Solved" in student.reads


def test_the_caption_does_not_point_at_the_best_tree_of_the_path(user):
    student = at_step(user, "cost-complexity", 3)
    for _ in range(student.exercise.solve().changes["classify.link_step"] + 1):
        student.click("forward")
        assert "Validation, optimistic" in student.text()
