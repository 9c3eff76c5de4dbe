"""A class's marks are what the checks found in the lessons that count, with the marker's corrections."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from guiapp.files.problems import FileProblem, quoted
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.definition.lesson import Lesson, Step
from guiapp.lessons.marking.accounts import Account
from guiapp.lessons.marking.corrections import Corrections
from guiapp.lessons.marking.marking_file import Correction, ReplacedValue, StepCorrection
from guiapp.lessons.work.grading import Marks
from guiapp.lessons.work.hand_in import HandIn
from guiapp.lessons.work.outlines import digest
from guiapp.lessons.work.summaries import ReportLine, StepSummary
from guiapp.session.text.phrases import counted


def rounded(marks: float) -> float:
    """Round to two decimal places. A whole number becomes an integer, so that it prints without a point."""
    marks = round(marks, 2)
    return int(marks) if marks == int(marks) else marks


@dataclass(frozen=True, eq=False)
class Student:
    key: str
    """The corrections are kept under this key."""
    marks: Marks
    file: str
    account: Account | None
    shares_name: bool
    """Another account handed in work with the same name inside."""
    file_notes: list[str]
    summaries: dict[str, dict[str, StepSummary]]
    """These are by the lesson's id, and then by the step's."""

    @property
    def hand_in(self) -> HandIn:
        return self.marks.hand_in

    @property
    def name(self) -> str:
        return self.hand_in.student

    @property
    def label(self) -> str:
        """Return a name that tells namesakes apart."""
        return f"{self.name} ({self.account.id})" if self.shares_name and self.account else self.name

    def work_digest(self, place: str) -> str:
        lesson_id, _, step_id = place.partition("/")
        work = self.hand_in.lessons[lesson_id].step(step_id)
        return digest([work.changes, work.answer, work.words, *filter(None, [work.added])])


class ClassQuestion(NamedTuple):
    """A question is a step that the class answered."""

    lesson: Lesson
    position: int

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    @property
    def place(self) -> str:
        return f"{self.lesson.id}/{self.step.id}"

    @property
    def title(self) -> str:
        return f"{self.step.title} ({self.lesson.id}, step {self.position + 1})"


def questions_of(lesson: Lesson) -> list[ClassQuestion]:
    return [ClassQuestion(lesson, position) for position in range(len(lesson.steps))]


def _steps_of(student: Student, lesson_id: str) -> set[str]:
    """Return the ids of a lesson's steps that a student worked on, or that count for them."""
    if lesson_id not in student.marks.lessons:
        return set()
    return {*student.hand_in.lessons[lesson_id].steps, *(step.id for step in student.marks.lessons[lesson_id].steps)}


class StudentAnswer(NamedTuple):
    student: Student
    summary: StepSummary
    mark: float
    correction: StepCorrection


def asked(answers: Sequence[StudentAnswer]) -> list[ReportLine]:
    """Return a step's questions, with the numbers of the first student who got furthest."""
    if not answers:
        return []
    return max((answer.summary for answer in answers), key=lambda each: (each.passed, len(each.entries))).entries


class Hardness(NamedTuple):
    question: ClassQuestion
    students: int
    """This many worked on it."""
    unsolved: int
    wrong_tries: int

    @property
    def text(self) -> str:
        tries = counted(self.wrong_tries, "wrong try", "wrong tries")
        return f"{self.question.title}. Unsolved by {self.unsolved} of the {self.students} who tried; {tries}."


@dataclass
class Grades:
    source: Path
    known: Mapping[str, Lesson]
    assigned: Sequence[str]
    """These are the ids of the lessons that were set. With none, every lesson counts."""
    students: list[Student]
    problems: list[str]
    """There is a sentence for each file that was not marked."""
    corrections: Corrections

    @property
    def lessons(self) -> list[Lesson]:
        """Return the lessons that were set or, if none are named, those that anybody started.

        A lesson has its present steps, unless all who started it are marked out of the same other steps.
        """
        lessons = []
        for key, present in self.known.items():
            editions = [self.edition_of(each, key) for each in self.students if key in each.marks.editions]
            if key in self.assigned or (editions and not self.assigned):
                lessons.append(editions[0] if editions and all(each == editions[0] for each in editions) else present)
        return lessons

    def edition_of(self, student: Student, lesson_id: str) -> Lesson:
        """Return a started lesson with the steps that count, which are those that give the student the best share."""
        return max(student.marks.editions[lesson_id], key=lambda each: self._sum(student, each) / len(each.steps))

    def lessons_of(self, student: Student) -> list[Lesson]:
        """Return the lessons that count for a student. One that was shipped after their work counts only if set."""
        course, lessons = student.hand_in.course, []
        for key in self.assigned or self.known:
            if key in student.marks.editions:
                lessons.append(self.edition_of(student, key))
            elif self.assigned or not course or key in course or key not in shipped():
                lessons.append(self.known[key])
        return lessons

    def lesson_out_of(self, student: Student, lesson: Lesson) -> int:
        """Return a lesson's full marks. One that was not started has as many steps as it had for this student."""
        if lesson.id in student.marks.editions:
            return len(self.edition_of(student, lesson.id).steps)
        return student.hand_in.course.get(lesson.id, len(lesson.steps))

    def full_marks(self, student: Student) -> int:
        """Return what a student's marks are out of. It never depends on what another student opened."""
        return sum(self.lesson_out_of(student, lesson) for lesson in self.lessons_of(student))

    @property
    def out_of(self) -> int:
        """Return the full marks that all the students share or, if they differ, those of the present lessons."""
        totals = {self.full_marks(student) for student in self.students}
        return (
            totals.pop() if len(totals) == 1 else sum(len(self.known[key].steps) for key in self.assigned or self.known)
        )

    @property
    def scope(self) -> str:
        if self.assigned:
            return f"The marks are out of {self.out_of}, for these lessons: {', '.join(self.assigned)}."
        return f"No lessons are named, so the marks are out of all {self.out_of} steps."

    @property
    def lesson_notes(self) -> list[str]:
        """Return a sentence for each choice of lessons that was replaced in another window."""
        earlier = (ids for ids in self.corrections.replaced_lessons if set(ids) != set(self.assigned))
        return [f"The earlier choice of lessons ({', '.join(ids)}) was replaced." for ids in earlier]

    @property
    def questions(self) -> list[ClassQuestion]:
        """Return the steps of the lessons that count, followed by those of each other edition that was worked on."""
        by_place: dict[str, ClassQuestion] = {}
        for lesson in self.lessons:
            for question in questions_of(lesson):
                by_place.setdefault(question.place, question)
            for student in self.students:
                step_ids = _steps_of(student, lesson.id)
                for edition in student.marks.editions.get(lesson.id, ()):
                    for question in questions_of(edition):
                        if question.step.id in step_ids:
                            by_place.setdefault(question.place, question)
        return list(by_place.values())

    def assign(self, lesson_ids: Iterable[str]) -> None:
        self.assigned = tuple(lesson_ids)
        self.corrections.assign(self.assigned)

    def started(self) -> Counter[str]:
        """Count the students who started each lesson."""
        return Counter(key for key in self.known for student in self.students if key in student.marks.solved)

    def reload(self) -> bool:
        """Take in what other markers have saved, and tell whether there was anything."""
        changed = self.corrections.reload()
        if self.corrections.assigned:
            need_known(self.corrections.assigned, self.known, self.corrections)
            self.assigned = self.corrections.assigned
        return changed

    def correction(self, student: Student) -> Correction:
        return self.corrections.of(student.key)

    def correct_step(self, student: Student, question: ClassQuestion, **fields: Any) -> None:
        self.corrections.correct(student.key, question.place, seen=student.work_digest(question.place), **fields)

    def _counted(self, student: Student) -> list[Lesson]:
        return [lesson for lesson in self.lessons_of(student) if lesson.id in student.marks.passed]

    def step_mark(self, student: Student, question: ClassQuestion) -> float:
        changed = self.correction(student).steps.get(question.place, StepCorrection()).mark
        if changed is not None:
            return rounded(changed)
        return 1 if question.step.id in student.marks.solved[question.lesson.id] else 0

    def _sum(self, student: Student, lesson: Lesson) -> float:
        return rounded(sum(self.step_mark(student, each) for each in questions_of(lesson)))

    def score(self, student: Student, lesson: Lesson) -> float:
        if lesson.id not in student.marks.editions:
            return 0
        return self._sum(student, self.edition_of(student, lesson.id))

    def total(self, student: Student) -> float:
        """Return the marks. An adjustment takes them neither below zero nor above full marks."""
        earned = sum(self.score(student, lesson) for lesson in self._counted(student))
        return rounded(min(max(earned + self.correction(student).adjustment, 0), max(earned, self.full_marks(student))))

    def notes(self, student: Student) -> list[str]:
        notes, steps = [*student.marks.notes, *student.file_notes], self.correction(student).steps
        places = [each.place for lesson in self._counted(student) for each in questions_of(lesson)]
        corrected = {place: steps[place] for place in places if place in steps}
        if self.full_marks(student) != sum(len(self.known[key].steps) for key in self.assigned or self.known):
            notes.append(f"The lessons had other steps then, so the marks are out of {self.full_marks(student)}.")
        if changed := [place for place, step in corrected.items() if step.mark is not None]:
            notes.append(f"You set the mark for {', '.join(changed)}.")
        if stale := [place for place, step in corrected.items() if step.seen not in ("", student.work_digest(place))]:
            notes.append(f"The work on {', '.join(stale)} has changed since you marked it, so read it again.")
        return notes + [_replaced_note(each) for each in self.correction(student).replaced]

    def answer(self, student: Student, question: ClassQuestion) -> StudentAnswer:
        summary = student.summaries[question.lesson.id][question.step.id]
        correction = self.correction(student).steps.get(question.place, StepCorrection())
        return StudentAnswer(student, summary, self.step_mark(student, question), correction)

    def answers(self, question: ClassQuestion) -> list[StudentAnswer]:
        """Return the answers of everybody who worked on the step, or for whom it counts."""
        students = (each for each in self.students if question.step.id in _steps_of(each, question.lesson.id))
        return [self.answer(each, question) for each in students]

    def explanations(self, student: Student) -> int:
        lessons = student.hand_in.lessons
        works = (work for key, work in lessons.items() if not self.assigned or key in self.assigned)
        return sum(bool(step.words.strip()) for work in works for step in work.steps.values())

    @property
    def header(self) -> list[str]:
        lessons = (f"{lesson.id} (of {len(lesson.steps)})" for lesson in self.lessons)
        return ["student", "marks", "out of", *lessons, "explanations", "file", "notes", "adjustment", "comment"]

    @property
    def rows(self) -> list[list[object]]:
        lessons = self.lessons
        return [
            [
                student.name,
                self.total(student),
                self.full_marks(student),
                *(self.score(student, lesson) for lesson in lessons),
                self.explanations(student),
                student.file,
                " ".join(self.notes(student)),
                rounded(self.correction(student).adjustment),
                self.correction(student).comment,
            ]
            for student in self.students
        ]

    def hardest(self, count: int = 5) -> list[Hardness]:
        """Return the hardest steps, by the share who left them unsolved and then by wrong tries a student."""
        found = []
        for question in self.questions:
            key, step_id = question.lesson.id, question.step.id
            tried = [
                (step_id in student.marks.solved[key], work.steps[step_id].wrong_tries)
                for student in self.students
                if (work := student.hand_in.lessons.get(key)) and step_id in work.steps
                if key not in student.marks.foreign
            ]
            unsolved, wrong = sum(not passed for passed, _ in tried), sum(tries for _, tries in tried)
            if unsolved or wrong:
                found.append(Hardness(question, len(tried), unsolved, wrong))
        found.sort(key=lambda each: (-each.unsolved / each.students, -each.wrong_tries / each.students))
        return found[:count]


def _replaced_note(replaced: ReplacedValue) -> str:
    value = f"“{replaced.value}”" if isinstance(replaced.value, str) else f"{replaced.value:g}".replace("-", "−")
    if replaced.place:
        return f"The earlier {replaced.name} {value} for {replaced.place} was replaced."
    return f"The earlier {replaced.name} {value} was replaced."


def need_known(assigned: Sequence[str], lessons: Mapping[str, Lesson], corrections: Corrections) -> None:
    if unknown := [key for key in assigned if key not in lessons]:
        raise FileProblem(
            f"{quoted(corrections.path.name)} counts the unknown lesson {quoted(unknown[0])}. "
            "Open its lesson file first, or give that with --lessons."
        )
