"""Gives each student their own data: the first of their seeds for which the whole lesson is true and solvable."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from guiapp.files.problems import FileProblem, quoted
from guiapp.lessons.definition.lesson import Fault, Lesson
from guiapp.lessons.exercises.exercise import Exercise, Solution
from guiapp.model.outside.learner_file import NotAllowed
from guiapp.model.progress import checkpoint

MOST_SEEDS = 200


def student_key(name: str) -> str:
    """Return a key that is the same however the name is spaced, capitalised or composed."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) not in ("Cf", "Cs"))
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def seeds_of(student: str, lesson_id: str) -> Iterator[int]:
    key = student_key(student)
    for attempt in range(MOST_SEEDS):
        yield int.from_bytes(hashlib.sha256(f"{key}\n{lesson_id}\n{attempt}".encode()).digest()[:4]) >> 1


def exercises(lesson: Lesson, seed: int) -> list[Exercise]:
    return [Exercise(lesson, step, seed) for step in lesson.steps]


@dataclass(frozen=True)
class Assignment:
    seed: int
    exercises: list[Exercise]
    solutions: list[Solution]
    passed_over: Counter[str]
    """This counts why earlier seeds would not do, as "step …, field …"."""


def where(lesson: Lesson, index: int) -> str:
    return f"step {index + 1} ({quoted(lesson.steps[index].id)})"


def assign(lesson: Lesson, student: str, file_name: str = "") -> Assignment:
    """Find the student's seed and solve every step. A closing question is solved on one example of its data."""
    assigned = assign_seed(lesson, student, file_name)
    for index, exercise in enumerate(assigned.exercises):
        if exercise.step.closing:
            try:
                assigned.exercises[index], assigned.solutions[index] = exercise.fresh(1 + assigned.seed % 1000)
            except ValueError as error:
                raise FileProblem(f"{quoted(file_name or lesson.title)}, {where(lesson, index)}, {error}.") from None
    return assigned


def assign_seed(lesson: Lesson, student: str, file_name: str = "") -> Assignment:
    """Find the student's seed. Closing questions are left unsolved."""
    passed_over: Counter[str] = Counter()
    causes: dict[str, str] = {}
    for seed in seeds_of(student, lesson.id):
        assigned, solutions = exercises(lesson, seed), []
        try:
            for exercise in assigned:
                checkpoint()
                solutions.append(Solution({}, "") if exercise.step.closing else exercise.solve())
        except NotAllowed:
            raise FileProblem(
                f"{quoted(file_name or lesson.title)}, {where(lesson, len(solutions))}: the scene carries a learner "
                "file, and code from a lesson is never run to check or mark a step. Use a built-in learner, or one of "
                "scikit-learn's."
            ) from None
        except ValueError as error:
            fault = error if isinstance(error, Fault) else Fault("scene", error)
            place = f"{where(lesson, len(solutions))}, field `{fault.field}`"
            causes[place] = f"{place}: {fault.cause}"
            if fault.field == "claims":  # Each false claim is counted apart.
                place = causes[place]
            passed_over[place] += 1
        else:
            return Assignment(seed, assigned, solutions, passed_over)
    place, count = passed_over.most_common(1)[0]
    raise FileProblem(
        f"{quoted(file_name or lesson.title)}, {causes.get(place, place)}. "
        f"That was so for {count} of {MOST_SEEDS} seeds, and no seed gave a lesson that works."
    )
