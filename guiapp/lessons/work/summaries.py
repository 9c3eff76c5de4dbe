"""Puts a student's work on each step into words, for the report, the feedback and the marker's pages."""

from contextlib import suppress
from typing import NamedTuple

from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.coding import CODE
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.wording import StepTexts, explanation, saved_work_text, wording, work_text
from guiapp.lessons.work.grading import Marks
from guiapp.lessons.work.hand_in import TYPED_FIELDS, StepWork
from guiapp.lessons.work.outlines import StepOutline, checks_digest, step_outline
from guiapp.model.outside.learner_file import nothing_allowed
from guiapp.session.text.phrases import counted


class ReportLine(NamedTuple):
    label: str
    asked: str
    given: str


class StepSummary(NamedTuple):
    title: str
    passed: bool
    wrong_tries: int
    entries: list[ReportLine]
    explanation: str
    """This is the lesson's own explanation, once the step is solved."""
    text: str = ""
    outcome: str = ""
    """This says how the prediction or the closing question went."""


@nothing_allowed()
def summaries(marks: Marks, lesson: Lesson) -> dict[str, StepSummary]:
    """Return a summary, by id, of each step that a started lesson has, or had when it was worked on."""
    work = marks.hand_in.lessons[lesson.id]
    exercises = {exercise.step.id: exercise for exercise in work.exercises(lesson)}
    found = {}
    editions = [marks.lessons[lesson.id], *marks.editions[lesson.id]]
    for step_id in dict.fromkeys([*(step.id for each in editions for step in each.steps), *work.steps]):
        done, passed = work.step(step_id), step_id in marks.solved[lesson.id]
        exercise, asked = exercises.get(step_id), work.asked(step_id)
        if exercise and not (asked and step_id in work.steps and asked.checks != checks_digest(lesson, exercise.step)):
            found[step_id] = _summary(exercise, done, passed)
        else:
            found[step_id] = _summary_from_outline(asked or StepOutline(id=step_id, title=step_id), done, passed)
    return found


def _summary(exercise: Exercise, work: StepWork, passed: bool) -> StepSummary:
    step = exercise.step
    try:
        words = wording(exercise)
    except ValueError:  # The lesson does not work on this data. One such hand-in must not stop a whole class.
        return _summary_from_outline(step_outline(exercise.lesson, step), work, passed)
    done = asked = ours = outcome = ""
    with suppress(ValueError):  # The marks' notes say what is wrong with the work.
        done = work_text(exercise, work.changes)
        if passed:
            asked, ours = explanation(exercise, work.changes)
    if step.predict and words.prediction_text(work.prediction) and passed:
        outcome = words.prediction_outcome(work.prediction, step.predict.answer)
    if step.closing:
        outcome = _closing_outcome(work)
        if not passed:  # Its data is used up, or is still to be answered.
            entries = [ReportLine("Tries", "Closing question", outcome), *_typed_entries("", work)]
            return StepSummary(step.title, False, work.wrong_tries, entries, "")
    entries = _entries(words, done, asked, work, is_code=bool(step.code))
    return StepSummary(step.title, passed, work.wrong_tries, entries, ours, words.text, outcome)


def _summary_from_outline(step: StepOutline, work: StepWork, passed: bool) -> StepSummary:
    """Return the summary of a step whose scene cannot be rebuilt, under the questions that it asked."""
    question = step.question or ("As it was saved" if work.answer else "")
    words = StepTexts("", step.predict, list(step.predictions), step.task, question, list(step.choices), False)
    done = saved_work_text(work.changes)
    entries = _entries(words, done, step.explain if passed else "", work, is_code=work.code is not None)
    outcome = _closing_outcome(work) if work.tries else ""
    return StepSummary(step.title, passed, work.wrong_tries, entries, "", outcome=outcome)


def _closing_outcome(work: StepWork) -> str:
    return f"{counted(len(work.streak), 'right answer')} counted, with {counted(work.misses, 'miss', 'misses')}."


def _entries(words: StepTexts, done: str, explain: str, work: StepWork, is_code: bool) -> list[ReportLine]:
    entries = [ReportLine("Predict", words.predict, words.prediction_text(work.prediction))]
    if not is_code:
        entries.append(ReportLine("Try", words.task, done))
    elif work.passed or work.code is None:
        passing_code = str(work.changes.get(CODE, ""))
        entries.append(ReportLine("Code", words.task or "As it passed", passing_code))
        if work.code not in (None, passing_code):
            entries.append(ReportLine("Code", "As it was edited after it passed", work.code or ""))
    else:
        entries.append(ReportLine("Code", words.task or "As it was saved", work.code))
    entries.append(ReportLine("Answer", words.question, words.answer_text(work.answer)))
    return [entry for entry in entries if entry.asked] + _typed_entries(explain, work)


def _typed_entries(explain: str, work: StepWork) -> list[ReportLine]:
    entries = []
    if explain or work.words:
        entries.append(ReportLine("Explain", explain or "In your own words", work.words))
    if work.added:
        entries.append(ReportLine("Added", "After reading our explanation", work.added))
    for replaced in work.replaced:
        asked = f"This {TYPED_FIELDS[replaced.field]} was replaced from another window or computer."
        entries.append(ReportLine("Replaced", asked, replaced.text))
    return entries
