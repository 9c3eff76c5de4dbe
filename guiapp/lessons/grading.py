"""Marks hand-ins by rebuilding each step's scene and running its checks again."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from guiapp.files.atomic import write_atomically
from guiapp.files.disk import reading
from guiapp.files.opening import storable
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.tables.writing import CSV_ENCODING, csv_text
from guiapp.lessons.dealing import exercises, seeds_of, student_key
from guiapp.lessons.hand_in import SUFFIX, HandIn, edition, is_hand_in, load_hand_in
from guiapp.lessons.lesson import Lesson, Step
from guiapp.model.progress import checkpoint, part
from guiapp.session.phrases import counted

MOST_FILES = 20_000
_BYSTANDERS = (".html", ".csv", ".toml")
"""Reports, marks and lessons belong in the folder, and are passed over in silence."""


@dataclass(frozen=True)
class Marks:
    hand_in: HandIn
    file: str
    passed: dict[str, list[bool]]
    """For each lesson that was started, each step."""
    notes: list[str]
    foreign: list[str]
    """The lessons that were done on another name's data."""

    @property
    def total(self) -> int:
        return sum(map(sum, self.passed.values()))


def mark(hand_in: HandIn, lessons: Mapping[str, Lesson], file: str = "") -> Marks:
    passed: dict[str, list[bool]] = {}
    notes: list[str] = []
    foreign = []
    for key, work in hand_in.lessons.items():
        if (lesson := lessons.get(key)) is None:
            notes.append(f"Lesson {key} is unknown here, so it is not marked.")
            continue
        passed[key] = [False] * len(lesson.steps)
        if work.seed not in seeds_of(hand_in.student, key):
            foreign.append(key)
            continue
        if work.edition != edition(lesson):
            notes.append(f"Lesson {key} has changed since this work was done.")
        for index, exercise in enumerate(exercises(lesson, work.seed)):
            checkpoint()
            if done := work.steps.get(exercise.step.id):
                try:
                    touched = bool(done.changes) or exercise.step.task is None
                    passed[key][index] = touched and exercise.check(done.changes, done.answer).passed
                except ValueError as error:
                    notes.append(f"Lesson {key}, step {index + 1} gets no mark: {error}.")
    if foreign:
        notes.append(f"No marks for {', '.join(foreign)}: the work was done on another name's data.")
    return Marks(hand_in, file, passed, notes, foreign)


class Hardness(NamedTuple):
    lesson: Lesson
    step: Step
    students: int
    """Who worked on it."""
    unsolved: int
    wrong_tries: int

    @property
    def text(self) -> str:
        tries = counted(self.wrong_tries, "wrong try", "wrong tries")
        unsolved = f"Unsolved by {self.unsolved} of the {self.students} who tried"
        return (
            f"{self.step.title} ({self.lesson.id}, step {self.lesson.steps.index(self.step) + 1}). {unsolved}; {tries}."
        )


@dataclass(frozen=True)
class Grades:
    lessons: list[Lesson]
    """Those that anybody started."""
    students: list[Marks]
    problems: list[str]
    """A sentence for each file that was not marked."""

    @property
    def out_of(self) -> int:
        return sum(len(lesson.steps) for lesson in self.lessons)

    @property
    def header(self) -> list[str]:
        lessons = (f"{lesson.id} (of {len(lesson.steps)})" for lesson in self.lessons)
        return ["student", "marks", "out of", *lessons, "explanations", "file", "notes"]

    @property
    def rows(self) -> list[list[object]]:
        return [
            [
                marks.hand_in.student,
                marks.total,
                self.out_of,
                *(sum(marks.passed.get(lesson.id, ())) for lesson in self.lessons),
                sum(
                    bool(step.words.strip()) for work in marks.hand_in.lessons.values() for step in work.steps.values()
                ),
                marks.file,
                " ".join(marks.notes),
            ]
            for marks in self.students
        ]

    def hardest(self, count: int = 5) -> list[Hardness]:
        """By the share who left it unsolved, then by wrong tries a student."""
        found = []
        for lesson in self.lessons:
            for index, step in enumerate(lesson.steps):
                tried = [
                    (marks.passed[lesson.id][index], work.steps[step.id].wrong_tries)
                    for marks in self.students
                    if (work := marks.hand_in.lessons.get(lesson.id)) and step.id in work.steps
                    if lesson.id not in marks.foreign
                ]
                unsolved, wrong = sum(not passed for passed, _ in tried), sum(tries for _, tries in tried)
                if unsolved or wrong:
                    found.append(Hardness(lesson, step, len(tried), unsolved, wrong))
        found.sort(key=lambda each: (-each.unsolved / each.students, -each.wrong_tries / each.students))
        return found[:count]

    def save_csv(self, path: Path) -> None:
        if is_hand_in(path):
            raise FileProblem(f"{quoted(path.name)} is a hand-in's name. Save the marks as a .csv file.")
        write_atomically(path, csv_text(self.header, self.rows).encode(CSV_ENCODING))


def grade(folder: Path, lessons: Mapping[str, Lesson]) -> Grades:
    """Every hand-in in a folder or below it. Of several from one student, the last saved is marked."""
    problems: list[str] = []
    by_student: dict[str, list[tuple[HandIn, str]]] = defaultdict(list)
    for path in _files_in(folder):
        checkpoint()
        file = storable(path.relative_to(folder).as_posix())
        try:
            if is_hand_in(path):
                hand_in = load_hand_in(path)
                by_student[student_key(hand_in.student)].append((hand_in, file))
            elif path.suffix.lower() not in _BYSTANDERS:
                raise FileProblem(
                    f"{quoted(path.name)} is not a hand-in{'; unpack it first' * (path.suffix == '.zip')}."
                )
        except FileProblem as problem:
            problems.append(
                storable(f"{problem} It is in {quoted(Path(file).parent)}." if "/" in file else str(problem))
            )
    if not by_student and not problems:
        raise FileProblem(f"There is no hand-in ({SUFFIX}) in {quoted(folder.name or folder)}.")
    students = []
    for index, key in enumerate(sorted(by_student)):
        (hand_in, file), *others = sorted(by_student[key], key=lambda each: each[0].saved, reverse=True)
        with part(index, len(by_student)):
            students.append(marks := mark(hand_in, lessons, file))
        for _, other in others:
            problems.append(f"{quoted(other)} is a duplicate: {quoted(hand_in.student)} is marked from {quoted(file)}.")
            marks.notes.append(f"{quoted(other)} has this name too, and is not marked.")
    started = [lesson for key, lesson in lessons.items() if any(key in marks.passed for marks in students)]
    return Grades(started, students, problems)


def _files_in(folder: Path) -> list[Path]:
    found = []
    with reading(folder):
        if not folder.is_dir():
            raise FileProblem(
                f"{quoted(folder.name or folder)} {'is not a folder' if folder.exists() else 'does not exist'}."
            )
        for count, path in enumerate(folder.rglob("*")):
            checkpoint()
            if count == MOST_FILES:
                raise FileProblem(
                    f"{quoted(folder.name or folder)} holds more than {MOST_FILES:,} files, which is the limit."
                )
            if not path.is_dir() and not any(name.startswith(".") for name in path.relative_to(folder).parts):
                found.append(path)
    return sorted(found)
