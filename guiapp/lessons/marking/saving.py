"""Marking writes the table of marks, the filled gradebook, the answers and the feedback pages."""

import re
from pathlib import Path

from guiapp.files.problems import FileProblem, cause_of, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.tables.writing import CSV_ENCODING, csv_text
from guiapp.files.templates import html_page
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.marking.grades import Grades, Student, asked, questions_of, rounded
from guiapp.lessons.marking.marking_file import FILE_NAME
from guiapp.lessons.marking.matching import Filling
from guiapp.lessons.marking.submissions import ARCHIVE
from guiapp.lessons.work.hand_in import is_hand_in
from guiapp.model.progress import part


def need_free(path: Path) -> None:
    """Refuse a name under which a result would replace what it was made from."""
    if is_hand_in(path) or path.name.lower().endswith((ARCHIVE, FILE_NAME)):
        raise FileProblem(f"{quoted(path.name)} is a name for hand-ins or their marking. Choose another name.")


def _write(path: Path, data: bytes) -> None:
    need_free(path)
    write_atomically(path, data)


def save_marks(path: Path, grades: Grades) -> None:
    _write(path, csv_text(grades.header, grades.rows).encode(CSV_ENCODING))


def save_gradebook(path: Path, filling: Filling) -> None:
    _write(path, filling.data())


def save_answers(path: Path, grades: Grades) -> None:
    questions = [(question.title, answers) for question in grades.questions if (answers := grades.answers(question))]
    _write(path, html_page("answers.html", questions=questions, asked=asked).encode())


def feedback_page(grades: Grades, student: Student) -> str:
    """Return one student's page. It gives a total only if the lessons that count are known."""
    started = student.summaries
    lessons = [
        {
            "title": lesson.title,
            "marks": grades.score(student, lesson),
            "out_of": grades.lesson_out_of(student, lesson),
            "answers": [grades.answer(student, each) for each in questions_of(lesson) if lesson.id in started],
        }
        for lesson in grades.lessons_of(student)
        if grades.assigned or lesson.id in started
    ]
    correction = grades.correction(student)
    return html_page(
        "feedback.html",
        student=student.name,
        total=grades.total(student),
        out_of=grades.full_marks(student) if grades.assigned else None,
        adjustment=rounded(correction.adjustment),
        comment=correction.comment,
        notes=student.marks.notes,
        lessons=lessons,
    )


def save_feedback(folder: Path, grades: Grades) -> None:
    """Write a page for each student, in a folder that is made if need be."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise FileProblem(f"The folder {quoted(folder.name)} cannot be made: {cause_of(error)}.") from None
    taken: set[str] = set()
    for index, student in enumerate(grades.students):
        words = re.sub(r"[^\w-]+", " ", student.name)[:50].split()
        if student.account:
            words.append(student.account.id[:20])
        name = stem = " ".join(["Feedback", *words])
        copy = 1
        while student_key(name) in taken:
            copy += 1
            name = f"{stem} ({copy})"
        taken.add(student_key(name))
        with part(index, len(grades.students)):
            _write(folder / f"{name}.html", feedback_page(grades, student).encode())
