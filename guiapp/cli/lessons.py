"""The instructor's commands are lessons, answers, check-lesson, grade and paper."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from guiapp.cli.terminal import complain, progress
from guiapp.files.problems import FileProblem, Unclear, printable, quoted

if TYPE_CHECKING:
    from guiapp.lessons.marking.gradebook import Gradebook
    from guiapp.lessons.marking.grades import Grades


def add_commands(subparsers: Any) -> None:
    def command(name: str, summary: str, run: Any, own: bool = True) -> Any:
        parser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        parser.set_defaults(run=run)
        if own:
            tip = "a file or folder of your own lessons; may be repeated"
            parser.add_argument("--lessons", type=Path, action="append", default=[], metavar="PATH", help=tip)
        return parser

    command("lessons", "list the lessons", _list).add_argument("--json", action="store_true", help="as JSON")

    grade = command("grade", "mark every hand-in in a folder or a ZIP archive", _grade)
    grade.add_argument("source", type=Path, metavar="FOLDER|ZIP", help="such as the download of Canvas or Moodle")
    grade.add_argument("--assigned", metavar="ID,ID,...", help="the lessons that were set; only they count")
    grade.add_argument("--marking", default="", metavar="FILE|new", help="whether earlier marking applies, if asked")
    grade.add_argument("--gradebook", type=Path, metavar="IN.csv", help="a gradebook to fill in; --csv writes it")
    grade.add_argument("--column", default="", metavar="NAME", help="the gradebook's column; a plain list gains it")
    grade.add_argument("--points", type=float, metavar="N", help="what full marks are worth in the gradebook")
    grade.add_argument("--csv", type=Path, metavar="OUT", help="write a row for each student, or the filled gradebook")
    grade.add_argument("--answers", type=Path, metavar="OUT.html", help="write all the answers, question by question")
    grade.add_argument("--feedback", type=Path, metavar="FOLDER", help="write a feedback page for each student")

    paper = command("paper", "make an exam paper and its key from the lessons that were set", _paper)
    paper.add_argument("out", type=Path, metavar="OUT.pdf", help="the paper; its key goes in OUT-key.pdf")
    paper.add_argument("--assigned", required=True, metavar="ID,ID,...", help="each lesson gives one question")
    paper.add_argument("--versions", type=int, default=1, metavar="N", help="each has its own data (default: 1)")
    paper.add_argument("--seed", type=int, metavar="N", help="from a key, to make its paper again (default: a new one)")

    answers = command("answers", "print one student's answers", _answers)
    answers.add_argument("student", metavar="NAME", help="the name or id, as the student types it")
    answers.add_argument("ids", nargs="*", metavar="LESSON", help="ids of lessons (default: all)")

    check = command("check-lesson", "check that lesson files are right and solvable", _check, own=False)
    check.add_argument("files", type=Path, nargs="+", metavar="FILE")
    check.add_argument("--students", type=int, default=20, metavar="N", help="how many names to try (default: 20)")


def _list(arguments: argparse.Namespace) -> int:
    from guiapp.lessons.catalogue.library import library

    lessons = library(arguments.lessons).values()
    if arguments.json:
        fields = ("id", "title", "summary", "minutes", "track")
        rows = [{name: getattr(lesson, name) for name in fields} | {"steps": len(lesson.steps)} for lesson in lessons]
        print(json.dumps(rows, indent=2))
        return 0
    width = max(len(lesson.id) for lesson in lessons)
    for lesson in lessons:
        print(f"{lesson.id:{width}}  {lesson.minutes:2} min  {printable(lesson.title)}")
    return 0


def _paper(arguments: argparse.Namespace) -> int:
    from guiapp.cli.paper import run

    return run(arguments)


def _grade(arguments: argparse.Namespace) -> int:
    from guiapp.lessons.catalogue.library import library
    from guiapp.lessons.marking import saving
    from guiapp.lessons.marking.download import WhichMarking, describe_marking
    from guiapp.lessons.marking.download_grading import grade
    from guiapp.lessons.marking.matching import MatchStatus, fill

    assigned = (arguments.assigned or "").replace(",", " ").split()
    if arguments.assigned is not None and not assigned:
        raise ValueError("--assigned names no lesson. `overfit-lab lessons` lists their ids.")
    for path in filter(None, (arguments.csv, arguments.answers)):
        saving.need_free(path)
    target = _gradebook_column(arguments)  # This comes before the slow part, so that a mistake is told at once.
    try:
        with progress("Grading"):
            summarise = bool(arguments.answers or arguments.feedback)
            grades = grade(arguments.source, library(arguments.lessons), assigned, summarise, arguments.marking)
    except WhichMarking as doubt:
        files = [f"{quoted(path.name)}. {describe_marking(marking)}" for path, marking in doubt.markings.items()]
        _print_list("Earlier marking", files)
        raise ValueError(f"{doubt} If so, name its file with --marking. If not, give --marking new.") from None
    if not grades.students:
        _print_grades(grades)
        raise ValueError("No hand-in could be marked.")
    try:
        filling = fill(grades, *target, arguments.points) if target else None
    except Unclear as doubt:
        raise ValueError(f"{doubt} Answer with --{doubt.topic}.") from None
    # The files come first, since a reader such as `head` may cut the printing short.
    if arguments.csv and filling:
        saving.save_gradebook(arguments.csv, filling)
    elif arguments.csv:
        saving.save_marks(arguments.csv, grades)
    if arguments.answers:
        saving.save_answers(arguments.answers, grades)
    if arguments.feedback:
        with progress("Writing feedback"):
            saving.save_feedback(arguments.feedback, grades)
    _print_grades(grades)
    if filling:
        for outcome in MatchStatus:
            matches = [each for each in filling.matches if each.outcome == outcome and each.reason]
            _print_list(outcome.value, [f"{each.who}: {each.reason}" for each in matches])
        print(f"\nGradebook: {filling.summary}")
        if not arguments.csv:
            print("Add --csv to write it.")
    return 0


def _print_grades(grades: "Grades") -> None:
    width = max((len(student.label) for student in grades.students), default=0)
    for student in grades.students:
        marks = f"{grades.total(student):3} of {grades.full_marks(student)}"
        line = f"{student.label:{width}}  {marks}  {' '.join(grades.notes(student))}"
        print(printable(line).rstrip())
    if grades.students:
        print(f"\n{grades.scope}")
        if not grades.assigned:
            print("Name those that you set with --assigned.")
        if grades.corrections.students:
            print(f"Your comments and changed marks are from {quoted(grades.corrections.path.name)}.")
    _print_list("Lessons", grades.lesson_notes)
    _print_list("Hardest steps", [each.text for each in grades.hardest()])
    _print_list("Not marked", grades.problems)
    if any(key not in student.marks.passed for student in grades.students for key in student.hand_in.lessons):
        complain("Some lessons are unknown. Name the folder of your own with --lessons.")


def _gradebook_column(arguments: argparse.Namespace) -> "tuple[Gradebook, int] | None":
    from guiapp.lessons.marking.gradebook import MOST_POINTS, read_gradebook

    if not arguments.gradebook:
        if arguments.column or arguments.points is not None:
            raise ValueError("--column and --points need --gradebook.")
        return None
    if arguments.points is not None and not 0 < arguments.points <= MOST_POINTS:
        raise ValueError(f"--points must be above 0 and at most {MOST_POINTS:,}.")
    book = read_gradebook(arguments.gradebook).including(arguments.column)
    try:
        return book, book.column(arguments.column)
    except Unclear as doubt:
        raise ValueError(f"{doubt} Name it with --column.") from None


def _print_list(heading: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{heading}:", *(f"  {printable(line)}" for line in lines), sep="\n")


def _answers(arguments: argparse.Namespace) -> int:
    from guiapp.lessons.catalogue.library import library
    from guiapp.lessons.exercises.student_seeds import assign, student_key
    from guiapp.lessons.exercises.wording import answer_lines

    lessons = library(arguments.lessons)
    if not student_key(arguments.student):
        raise ValueError("The name is empty.")
    if unknown := [key for key in arguments.ids if key not in lessons]:
        raise ValueError(f"There is no lesson “{unknown[0]}”. Choose from {', '.join(lessons)}.")
    print(f"Answers for {printable(arguments.student)}. A task may have other solutions, which change its numbers.")
    for key in arguments.ids or lessons:
        print(f"\n{printable(lessons[key].title)} ({key})")
        print(*map(printable, answer_lines(assign(lessons[key], arguments.student))), sep="\n")
    return 0


def _check(arguments: argparse.Namespace) -> int:
    from guiapp.lessons.catalogue.library import load_lesson
    from guiapp.lessons.exercises.student_seeds import assign

    if not 1 <= arguments.students <= 10_000:
        raise ValueError("--students must be from 1 to 10,000.")
    status = 0
    for path in arguments.files:
        passed_over: Counter[str] = Counter()
        try:
            lesson = load_lesson(path)
            for count in range(arguments.students):
                passed_over += assign(lesson, f"student {count + 1}", path.name).passed_over
        except FileProblem as problem:
            complain(printable(problem))
            status = 1
            continue
        tried = arguments.students + passed_over.total()
        print(f"{quoted(path.name)} works for all {arguments.students} students tried, from {tried} seeds.")
        for place, count in passed_over.most_common():
            print(printable(f"  {count} passed over at {place}"))
    return status
