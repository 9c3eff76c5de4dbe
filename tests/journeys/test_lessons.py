"""A student completes every shipped lesson, by mouse and key on what is visible.

With LESSON_PICTURES=FOLDER, a screenshot of every card is saved there.
"""

import os
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.progress import load_progress
from tests.journeys.user import settle
from tests.lessons.student import Student

NAME = os.environ.get("LESSON_STUDENT", "Zoë O'Neil")


def look(student, name):
    if folder := os.environ.get("LESSON_PICTURES"):
        QTest.qWait(300)
        settle()
        Path(folder).mkdir(parents=True, exist_ok=True)
        student.window.grab().save(str(Path(folder) / f"{name}.png"))
    assert "{" not in student.reads and student.window.size().toTuple() == (1280, 680)
    for label in student.find("lesson").findChildren(QLabel):
        assert not (label.isVisible() and label.wordWrap()) or label.height() >= label.heightForWidth(label.width())


def take_step(student, step, name):
    assert step.title in student.reads and student.document == student.exercise.scene
    if step.predict:
        covered = step.predict.cover + step.cover
        assert len(student.visible("cover")) == (1 if "page" in covered else len(covered))
        look(student, f"{name}-a-predict")
        student.predict(1)
    assert len(student.visible("cover")) == len(step.cover) + step.closing
    assert not step.point or student.ringed() is student.called(step.point)
    assert all(map(student.called, step.shows))
    look(student, f"{name}-b-try")
    if step.closing:
        missed = student.exercise
        student.miss()
        assert "✗ Not right" in student.reads and not student.visible("cover")
        look(student, f"{name}-c-miss")
        student.click("new_data")
        assert student.exercise.draw != missed.draw
    else:
        student.check()
        assert student.hint and not student.sees("words")
        look(student, f"{name}-c-miss")
    student.solve()
    assert "✓ Solved" in student.reads, student.hint
    assert not student.visible("cover")
    if step.explain and step.explain.ask:
        student.type("words", f"Because of {step.id}.")
        student.keys("Ctrl+Return")
    look(student, f"{name}-d-solved")
    student.click("next_step")


@pytest.mark.parametrize("key", shipped())
def test_complete_a_lesson(user, key):
    lesson, student = shipped()[key], Student(user)
    student.start(NAME, key)
    for at, step in enumerate(lesson.steps, 1):
        take_step(student, step, f"{key}-{at}")
    assert "Lesson finished" in student.reads
    look(student, f"{key}-finish")
    progress = load_progress(NAME)[0]
    assert mark(progress, shipped()).passed == {key: [True] * len(lesson.steps)}
    assert [progress.lessons[key].steps[step.id].words for step in lesson.steps] == [
        f"Because of {step.id}." * bool(step.explain and step.explain.ask) for step in lesson.steps
    ]
