"""Marks a download: it groups the hand-ins by student, checks their work, and finds the marker's corrections."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path

from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.disk import reading
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.marking.accounts import anonymous_code
from guiapp.lessons.marking.corrections import Corrections
from guiapp.lessons.marking.download import Download
from guiapp.lessons.marking.grades import Grades, Student, need_known
from guiapp.lessons.marking.submissions import Submission, read_submissions
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.merging import merged, replaced_texts
from guiapp.lessons.work.outlines import digest
from guiapp.lessons.work.summaries import summaries
from guiapp.model.progress import part
from guiapp.session.cache import Cache


def grade(
    source: Path,
    lessons: Mapping[str, Lesson],
    assigned: Sequence[str] = (),
    summarise: bool = False,
    marking: Path | str = "",
) -> Grades:
    """Mark every hand-in in a folder or an archive. Answers and feedback need `summarise`.

    With no lessons `assigned`, those that the marker chose earlier count. `marking` is the answer to WhichMarking.
    """
    if unknown := [key for key in assigned if key not in lessons]:
        raise FileProblem(f"There is no lesson {quoted(unknown[0])}. Choose from {', '.join(lessons)}.")
    found, problems = read_submissions(source)
    groups, students = _by_student(found), []
    with reading(source):
        files = [source] if source.is_file() else [path for each in found if (path := source / each.file).exists()]
        modified = max((path.stat().st_mtime for path in files), default=math.inf)
    download = Download(source, {key: digest(sorted(each.digest for each in own)) for key, own, _ in groups}, modified)
    corrections = Corrections(download, download.find_marking(assigned, marking))
    assigned = tuple(dict.fromkeys(assigned or corrections.assigned))
    need_known(assigned, lessons, corrections)
    for index, (key, copies, shares_name) in enumerate(groups):
        with part(index, len(groups)), Cache().in_use():
            students.append(_student(key, copies, shares_name, lessons, summarise))
    _move_from_questions(corrections, students)
    absent = sorted(corrections.students.keys() - {student.key for student in students})
    problems += [f"Your comments and marks for {quoted(key)} are kept, but that hand-in is not here." for key in absent]
    return Grades(source, lessons, assigned, students, problems, corrections)


def _move_from_questions(corrections: Corrections, students: list[Student]) -> None:
    """Convert the keys for a Canvas quiz in an old marking file, which have the question's number for the account's."""
    for student in students:
        question = re.search("_question_([0-9]+)_", student.file)
        if question and not student.shares_name:
            old = f"{student_key(student.name)} ({question[1]})"
            if old in corrections.students:
                corrections.rename(old, student.key)


def _by_student(found: list[Submission]) -> list[tuple[str, list[Submission], bool]]:
    """Group the files that have one name inside, unless they come from different accounts."""
    by_name: dict[str, list[Submission]] = defaultdict(list)
    for each in found:
        by_name[student_key(each.hand_in.student)].append(each)
    groups = []
    for name, copies in sorted(by_name.items()):
        ids = {each.account.id for each in copies if each.account}
        only_id = min(ids) if len(ids) == 1 else ""
        # With anonymous grading, only Canvas's codes tell namesakes apart.
        has_anonymous_namesakes = len({anonymous_code(each.file) for each in copies} - {""}) > 1
        by_id: dict[str, list[Submission]] = defaultdict(list)
        for each in copies:
            if each.account:
                by_id[each.account.id].append(each)
            elif has_anonymous_namesakes:
                by_id[anonymous_code(each.file)].append(each)
            else:
                by_id[only_id].append(each)
        groups += [(f"{name} ({key})" if key else name, own, len(by_id) > 1) for key, own in sorted(by_id.items())]
    return groups


def _student(
    key: str, copies: list[Submission], shares_name: bool, lessons: Mapping[str, Lesson], summarise: bool
) -> Student:
    copies = sorted(copies, key=lambda each: each.hand_in.saved, reverse=True)
    marks = mark(reduce(merged, (copy.hand_in for copy in copies)), lessons)
    accounts = [copy.account for copy in copies if copy.account]
    notes = [f"{quoted(copy.file)} has this name too, and its work is added." for copy in copies[1:]]
    for copy in copies:
        if older := replaced_texts(copy.hand_in, marks.hand_in):
            notes.append(f"{quoted(copy.file)} has an older text for {', '.join(older)}.")
    if any(account.late for account in accounts):
        notes.append("It was handed in late.")
    if shares_name:
        notes.append("Another account handed in work with this name too. The two are marked apart.")
    texts = {each: summaries(marks, lessons[each]) for each in marks.passed} if summarise else {}
    return Student(key, marks, copies[0].file, next(iter(accounts), None), shares_name, notes, texts)
