"""The readable report that goes with a hand-in: one page of HTML that loads nothing."""

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.disk import reading
from guiapp.files.templates import html_page
from guiapp.lessons.catalogue.library import with_earlier
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.exercises.wording import explanation, wording, work_text
from guiapp.lessons.work.grading import Marks, mark
from guiapp.lessons.work.hand_in import HandIn, StepWork, load_hand_in, save_hand_in
from guiapp.lessons.work.merging import merged, replaced_texts
from guiapp.lessons.work.progress import picture_of
from guiapp.model.outside.learner_file import nothing_allowed
from guiapp.session.text.phrases import counted


class Entry(NamedTuple):
    label: str
    asked: str
    given: str


class StepSummary(NamedTuple):
    """One student's work on one step, in words. The report, the feedback and the marker's pages all show it."""

    title: str
    passed: bool
    wrong_tries: int
    entries: list[Entry]
    explanation: str
    """The lesson's own, once the step is solved."""
    text: str = ""
    outcome: str = ""
    """Of the prediction, or of the closing question's tries."""


def _summary(exercise: Exercise, work: StepWork, passed: bool) -> StepSummary:
    try:
        words, predict = wording(exercise), exercise.step.predict
    except ValueError:  # the lesson does not work on this data; one such hand-in must not stop a whole class
        entries = [Entry("Answer", "As it was saved", work.answer), Entry("Explain", "In your own words", work.words)]
        return StepSummary(exercise.step.title, passed, work.wrong_tries, [each for each in entries if each.given], "")
    done = asked = ours = ""
    with suppress(ValueError):  # the marks' notes say what is wrong with the work
        done = work_text(exercise, work.changes)
        if passed:
            asked, ours = explanation(exercise, work.changes)
    step, guess, outcome = exercise.step, words.prediction_text(work.prediction), ""
    if predict and guess and passed:
        outcome = words.prediction_outcome(work.prediction, predict.answer)
    if step.closing:
        outcome = (
            f"{counted(len(work.streak), 'right answer')} in a row, after {counted(work.misses, 'miss', 'misses')}."
        )
        if not passed:  # its data is used up, or is still to be answered
            return StepSummary(step.title, False, work.wrong_tries, [Entry("Tries", "Closing question", outcome)], "")
    entries = [
        Entry("Predict", words.predict, guess),
        Entry("Code" if step.code else "Try", words.task, done),
        Entry("Answer", words.question, words.answer_text(work.answer)),
        Entry("Explain", asked or ("In your own words" if work.words else ""), work.words),
        Entry("Added", "After reading our explanation" * bool(work.added), work.added),
    ]
    entries = [each for each in entries if each.asked]
    return StepSummary(step.title, passed, work.wrong_tries, entries, ours, words.text, outcome)


def summaries(marks: Marks, lesson: Lesson) -> list[StepSummary]:
    """For each step of a lesson that was started."""
    work = marks.hand_in.lessons[lesson.id]
    pairs = zip(work.exercises(lesson), marks.passed[lesson.id], strict=True)
    with nothing_allowed():
        return [_summary(exercise, work.step(exercise.step.id), passed) for exercise, passed in pairs]


def report(hand_in: HandIn, lessons: Mapping[str, Lesson]) -> str:
    marks, lessons = mark(hand_in, lessons), with_earlier(lessons, hand_in.lessons)
    sections = [
        {
            "title": lesson.title,
            "summary": lesson.summary,
            "marks": marks.scores[key],
            "steps": summaries(marks, lesson),
            "pictures": [b64encode(picture_of(hand_in.lessons[key].step(step.id))).decode() for step in lesson.steps],
        }
        for key, lesson in lessons.items()
        if key in marks.passed
    ]
    shown = {f"{key}/{step.id}" for key, lesson in lessons.items() for step in lesson.steps}
    others = {place: words for place, words in hand_in.explanations.items() if words and place not in shown}
    return html_page("hand_in.html", student=hand_in.student, marks=marks, lessons=sections, others=others)


def export(path: Path, hand_in: HandIn, lessons: Mapping[str, Lesson]) -> str:
    """Write the hand-in and, beside it, the report. Work that the file already holds is kept. Returns the news."""
    news = ""
    if path.is_file() and (old := _replaceable(path, hand_in.student)):
        ours, hand_in = hand_in, merged(hand_in, old)
        news = " The work that was in the file is included." * (hand_in.lessons != ours.lessons)
        if places := [place for copy in (ours, old) for place in replaced_texts(copy, hand_in)]:
            news += f" It has the newer of two explanations for {', '.join(places)}."
    save_hand_in(path, hand_in)
    beside = path.with_name(f"{path.name}.html")
    write_atomically(beside, report(hand_in, lessons).encode())
    return f"Exported. Hand in {quoted(path.name)}; to read it, open {quoted(beside.name)}.{news}"


def _replaceable(path: Path, student: str) -> HandIn | None:
    """The student's own work in a file, or None if the file is empty."""
    try:
        with reading(path):
            old = load_hand_in(path) if path.stat().st_size else None
        if old and student_key(old.student) != student_key(student):
            raise FileProblem(f"{quoted(path.name)} holds the work of {quoted(old.student)}.")
    except FileProblem as problem:
        raise FileProblem(f"{problem} It has not been replaced. Export again, with another file name.") from None
    return old
