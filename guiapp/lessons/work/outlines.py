"""A hand-in carries an outline of each edition of a lesson that it was done on, so it needs no old lesson files."""

import hashlib
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, structs

from guiapp.files.formats.records import encode
from guiapp.lessons.definition.facts import QUOTE
from guiapp.lessons.definition.lesson import Changes, Id, Lesson, Step
from guiapp.lessons.definition.markup import MarkedText


class Record(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


class StepOutline(Record, frozen=True, kw_only=True, omit_defaults=True):
    """This is what a step asked, as plain text. Each of the student's own numbers is written as “…”."""

    id: Id
    title: str
    checks: str = ""
    """This digest changes with the step's scene and checks."""
    predict: str = ""
    predictions: tuple[str, ...] = ()
    task: str = ""
    question: str = ""
    choices: tuple[str, ...] = ()
    explain: str = ""


Outline = Annotated[tuple[StepOutline, ...], Meta(min_length=1, max_length=50)]


def digest(value: object) -> str:
    """Return twelve hexadecimal digits that change with the value."""
    return hashlib.sha256(encode(value)).hexdigest()[:12]


def solution_digest(seed: int, changes: Changes, answer: str, draw: int) -> str:
    """Return a digest of one piece of work on one set of data."""
    return digest([seed, changes, answer, draw] if draw else [seed, changes, answer])


def edition(lesson: Lesson) -> str:
    """Return a digest that changes with the lesson's scenes and checks, but not with its wording."""
    return digest([lesson.scene, lesson.vary, *(part for step in lesson.steps for part in _checked_parts(step))])


def checks_digest(lesson: Lesson, step: Step) -> str:
    """Return a digest that changes with one step's scene and checks, but not with the other steps."""
    return digest([lesson.scene, lesson.vary, *_checked_parts(step)])


def _checked_parts(step: Step) -> list[object]:
    # Hand-ins hold digests of these parts. So a new field may join them only for the steps that use it.
    goals = [goal.need for goal in step.task.goals] if step.task else []
    answers, accepted = None, []
    if question := step.question:
        answers = (question.answer, question.within, [choice.right for choice in question.choices])
        accepted = [choice.accept for choice in question.choices if choice.accept]
    parts: list[object] = [(step.id, step.scene, step.vary, step.what_if, step.free, goals, answers)]
    optional = (step.numbers, step.cases, step.closing, step.in_a_row or step.right_answers, accepted)
    if any(optional):
        parts.append(optional)
    if step.code:
        parts.append((step.code.starter, step.code.function))
    return parts


def outline_of(lesson: Lesson) -> Outline:
    return tuple(step_outline(lesson, step) for step in lesson.steps)


def step_outline(lesson: Lesson, step: Step) -> StepOutline:
    def plain(text: str) -> str:
        text = QUOTE.sub("…", text).strip()
        return str(MarkedText.of(text)) if lesson.format > 1 else text

    outline = StepOutline(id=step.id, title=step.title, checks=checks_digest(lesson, step))
    if step.predict:
        outline = outline.but(predict=plain(step.predict.ask), predictions=tuple(map(plain, step.predict.choices)))
    if step.task:
        outline = outline.but(task=plain(step.task.text))
    if step.question:
        choices = tuple(plain(choice.text) for choice in step.question.choices)
        outline = outline.but(question=plain(step.question.ask), choices=choices)
    if step.explain:
        outline = outline.but(explain=plain(step.explain.ask))
    return outline
