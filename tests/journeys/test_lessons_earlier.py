"""A hand-in can be read in the window although its lessons have been rewritten."""

from tests.lessons.solved import SAMPLES
from tests.lessons.student import Student


def test_steps_that_have_left_a_lesson_are_read_under_their_questions(user):
    student = Student(user)
    student.open(SAMPLES / "version-1.handin")
    assert "Choosing a tree's depth" in student.listed() and "3 of 3 ✓" in student.listed()
    student.click("start")
    student.come_back()
    assert "These steps have left the lesson" in student.reads and student.reads.count("Because.") == 3
    assert "10 training points" in student.reads and student.sees("cover")
