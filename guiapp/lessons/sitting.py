"""What the window asks for as a student works through a lesson. All of it runs off the interface thread."""

from contextlib import suppress
from typing import NamedTuple

from guiapp.lessons.dealing import deal, exercises, seeds_of
from guiapp.lessons.exercise import Exercise, Verdict
from guiapp.lessons.hand_in import LessonWork, StepWork, edition
from guiapp.lessons.lesson import Changes, Lesson
from guiapp.lessons.wording import Wording, explanation, wording
from guiapp.session.document import Document


def begin(lesson: Lesson, student: str, earlier: LessonWork | None) -> LessonWork:
    """Earlier work carries on with its own data. If the lesson has changed since, it is checked afresh."""
    if earlier is None or earlier.seed not in seeds_of(student, lesson.id):
        return LessonWork(seed=deal(lesson, student).seed, edition=edition(lesson))
    if earlier.edition == edition(lesson):
        return earlier
    try:
        for exercise in exercises(lesson, earlier.seed):
            exercise.solve()
    except ValueError:
        earlier = earlier.but(seed=deal(lesson, student).seed)
    return rechecked(lesson, earlier).but(edition=edition(lesson))


def rechecked(lesson: Lesson, work: LessonWork) -> LessonWork:
    """With what the checks say now in place of what the file says."""
    steps = dict(work.steps)
    for exercise in exercises(lesson, work.seed):
        if done := steps.get(exercise.step.id):
            passed = False
            with suppress(ValueError):
                passed = exercise.check(done.changes, done.answer).passed
            steps[exercise.step.id] = done.but(passed=passed)
    return work.but(steps=steps)


class Opened(NamedTuple):
    exercise: Exercise
    words: Wording
    state: Document
    explanation: tuple[str, str]


def open_step(exercise: Exercise, work: StepWork) -> Opened:
    try:
        state, changes = exercise.state(work.changes), work.changes
    except ValueError:  # the work is from another edition of the lesson
        state, changes = exercise.scene, {}
    return Opened(exercise, wording(exercise), state, explanation(exercise, changes) if work.passed else ("", ""))


class Checked(NamedTuple):
    changes: Changes
    answer: str
    verdict: Verdict
    explanation: tuple[str, str]


def check_step(exercise: Exercise, document: Document, answer: str) -> Checked:
    changes, verdict = exercise.check_live(document, answer)
    return Checked(changes, answer, verdict, explanation(exercise, changes) if verdict.passed else ("", ""))
