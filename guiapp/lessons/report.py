"""The readable report that goes with a hand-in: one page of HTML that loads nothing."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from guiapp.files.atomic import write_atomically
from guiapp.files.templates import html_page
from guiapp.lessons.dealing import exercises
from guiapp.lessons.exercise import Exercise
from guiapp.lessons.grading import mark
from guiapp.lessons.hand_in import HandIn, StepWork, save_hand_in
from guiapp.lessons.lesson import Lesson
from guiapp.lessons.wording import explanation, wording, work_text


def _step(exercise: Exercise, work: StepWork, passed: bool) -> dict[str, object]:
    words, predict = wording(exercise), exercise.step.predict
    done = asked = ""
    with suppress(ValueError):  # the marks' notes say what is wrong with the work
        done, asked = work_text(exercise, work.changes), explanation(exercise, work.changes)[0] if passed else ""
    guess = words.prediction_text(work.prediction)
    if predict and guess and passed:
        guess += " (as it turned out)" if work.prediction == predict.answer else " (it turned out otherwise)"
    entries = [
        ("Predict", words.predict, guess),
        ("Try", words.task, done),
        ("Answer", words.question, words.answer_text(work.answer)),
        ("Explain", asked or ("In your own words" if work.words else ""), work.words),
    ]
    entries = [entry for entry in entries if entry[1]]
    return {"title": exercise.step.title, "passed": passed, "wrong_tries": work.wrong_tries, "entries": entries}


def report(hand_in: HandIn, lessons: Mapping[str, Lesson]) -> str:
    marks, sections = mark(hand_in, lessons), []
    for key, lesson in lessons.items():
        if work := hand_in.lessons.get(key):
            pairs = zip(exercises(lesson, work.seed), marks.passed[key], strict=True)
            steps = [_step(each, work.steps.get(each.step.id, StepWork()), passed) for each, passed in pairs]
            sections.append({"title": lesson.title, "marks": sum(marks.passed[key]), "steps": steps})
    out_of = sum(map(len, marks.passed.values()))
    return html_page("hand_in.html", student=hand_in.student, marks=marks, out_of=out_of, lessons=sections)


def export(path: Path, hand_in: HandIn, lessons: Mapping[str, Lesson]) -> Path:
    """Write the hand-in, and beside it the report, whose path is returned."""
    save_hand_in(path, hand_in)
    beside = path.with_name(f"{path.name}.html")
    write_atomically(beside, report(hand_in, lessons).encode())
    return beside
