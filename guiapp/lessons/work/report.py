"""Exports a hand-in, with a report that a person can read: one page of HTML that loads nothing."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.disk import reading
from guiapp.files.templates import html_page
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.work.grading import Marks, mark
from guiapp.lessons.work.hand_in import HandIn, load_hand_in, save_hand_in
from guiapp.lessons.work.merging import merged, replaced_texts
from guiapp.lessons.work.progress import picture_of
from guiapp.lessons.work.summaries import summaries


def report(hand_in: HandIn, lessons: Mapping[str, Lesson]) -> str:
    marks = mark(hand_in, lessons)
    sections = [_section(marks, lesson) for key, lesson in lessons.items() if key in marks.lessons]
    others = [
        (f"{key}/{step_id}", text)
        for key, work in hand_in.lessons.items()
        if key not in lessons
        for step_id, step in work.steps.items()
        for text in (step.words, step.added, step.code, *(each.text for each in step.replaced))
        if text
    ]
    return html_page("hand_in.html", student=hand_in.student, marks=marks, lessons=sections, others=others)


def _section(marks: Marks, lesson: Lesson) -> dict[str, object]:
    work = marks.hand_in.lessons[lesson.id]
    counted = [step.id for step in marks.lessons[lesson.id].steps]
    steps = {key: each for key, each in summaries(marks, lesson).items() if key in counted or key in work.steps}
    return {
        "title": lesson.title,
        "summary": lesson.summary,
        "marks": marks.scores[lesson.id],
        "out_of": len(counted),
        "steps": list(steps.values()),
        "pictures": [b64encode(picture_of(step_id, work.step(step_id))).decode() for step_id in steps],
    }


def export(path: Path, hand_in: HandIn, lessons: Mapping[str, Lesson]) -> str:
    """Write the hand-in and its report, and return the news. Work that the file already holds is kept."""
    news = []
    if path.is_file() and (old := _work_in_file(path, hand_in.student)):
        ours, hand_in = hand_in, merged(hand_in, old)
        if hand_in.lessons != ours.lessons:
            news.append("The work that was in the file is included.")
        if places := replaced_texts(ours, hand_in) | replaced_texts(old, hand_in):
            news.append(f"There were two texts for {', '.join(places)}.")
    save_hand_in(path, hand_in)
    beside = path.with_name(f"{path.name}.html")
    write_atomically(beside, report(hand_in, lessons).encode())
    return " ".join([f"Exported. Hand in {quoted(path.name)}; to read it, open {quoted(beside.name)}.", *news])


def _work_in_file(path: Path, student: str) -> HandIn | None:
    """Return the student's own work in a file, or None if the file is empty."""
    try:
        with reading(path):
            old = load_hand_in(path) if path.stat().st_size else None
        if old and student_key(old.student) != student_key(student):
            raise FileProblem(f"{quoted(path.name)} holds the work of {quoted(old.student)}.")
    except FileProblem as problem:
        raise FileProblem(f"{problem} It has not been replaced. Export again, with another file name.") from None
    return old
