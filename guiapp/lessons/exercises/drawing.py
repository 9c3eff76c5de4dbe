"""Draws a lesson's closing question on data that no student is marked on, and works out its solution."""

import hashlib
from typing import NamedTuple

from msgspec import structs

from guiapp.lessons.definition.lesson import Lesson, Step
from guiapp.lessons.exercises.exercise import Exercise, Solution
from guiapp.lessons.exercises.wording import StepTexts, WorkedSolution, wording, worked_solution

_FIRST_UNMARKED_SEED = 2**31
"""Every student's seed is below this."""


class DrawnQuestion(NamedTuple):
    exercise: Exercise
    words: StepTexts
    solution: Solution
    worked: WorkedSolution


def closing_step(lesson: Lesson) -> Step | None:
    """Return the lesson's last closing question, if it has one."""
    return next((step for step in reversed(lesson.steps) if step.closing), None)


def paper_step(lesson: Lesson) -> Step | None:
    """Return the lesson's question for an exam paper, or None if it has none that works without the window."""
    step, form = closing_step(lesson), lesson.paper
    if form and form.question:
        step = Step(id="paper", title=lesson.title, text=form.text, closing=True)
    if step is None or step.task or step.free:
        return None
    given = {name: value for name, value in structs.asdict(form).items() if value is not None} if form else {}
    return structs.replace(step, **given)


def draw_question(lesson: Lesson, key: str, step: Step | None = None) -> DrawnQuestion:
    """Return the step, or else the closing question, on the data that the key decides.

    It is a ValueError if no draw works.
    """
    step = step or closing_step(lesson)
    if step is None:
        raise ValueError(f"“{lesson.title}” has no closing question")
    digest = hashlib.sha256(f"{key}\n{lesson.id}".encode(errors="replace")).digest()
    seed, start = _FIRST_UNMARKED_SEED + int.from_bytes(digest[:8]), 1 + int.from_bytes(digest[8:11])
    exercise, solution = Exercise(lesson, step, seed).fresh(start)
    return DrawnQuestion(exercise, wording(exercise), solution, worked_solution(exercise, solution))
