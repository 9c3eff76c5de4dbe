"""Marks one hand-in by rebuilding each step's scene and running its checks again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from guiapp.lessons.catalogue.library import with_earlier
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import seeds_of
from guiapp.lessons.work.closing import needed
from guiapp.lessons.work.evidence import Difference, difference, passes_here, passes_on_record, version_1_reference
from guiapp.lessons.work.hand_in import HandIn, LessonWork, StepWork, edition
from guiapp.model.outside.learner_file import nothing_allowed
from guiapp.model.progress import checkpoint
from guiapp.session.text.phrases import counted


@dataclass(frozen=True)
class Marks:
    hand_in: HandIn
    passed: dict[str, list[bool]]
    """For each lesson that was started, each step."""
    scores: dict[str, int]
    """For each lesson that was started. Steps that were solved and have since left the lesson count too."""
    notes: list[str]
    foreign: list[str]
    """The lessons that were done on another name's data."""

    @property
    def total(self) -> int:
        return sum(self.scores.values())


@nothing_allowed()
def mark(hand_in: HandIn, lessons: Mapping[str, Lesson]) -> Marks:
    marks, lessons = Marks(hand_in, {}, {}, [], []), with_earlier(lessons, hand_in.lessons)
    unchecked: dict[Difference, list[str]] = {}
    for key, work in hand_in.lessons.items():
        if (lesson := lessons.get(key)) is None:
            marks.notes.append(f"Lesson {key} is unknown here, so it is not marked.")
        elif _seeds(work) <= set(seeds_of(hand_in.student, key)):
            with nothing_allowed():
                marks.passed[key] = _mark_steps(lesson, work, marks.notes, unchecked)
            marks.scores[key] = _score(lesson, work, sum(marks.passed[key]), unchecked)
        else:
            marks.passed[key], marks.scores[key] = [False] * len(lesson.steps), 0
            marks.foreign.append(key)
    for cause, places in unchecked.items():
        kept = f"Kept on the hand-in's own record, which cannot be checked here: {counted(len(places), 'mark')}"
        marks.notes.append(f"{cause.value}. {kept} ({', '.join(places)})." if places else f"{cause.value}.")
    if marks.foreign:
        marks.notes.append(f"No marks for {', '.join(marks.foreign)}: the work was done on another name's data.")
    return marks


def _seeds(work: LessonWork) -> set[int]:
    attempts = (attempt for step in work.steps.values() for attempt in step.streak)
    return {work.seed, *map(work.seed_of, work.steps), *(attempt.evidence.seed for attempt in attempts)}


def _mark_steps(
    lesson: Lesson, work: LessonWork, notes: list[str], unchecked: dict[Difference, list[str]]
) -> list[bool]:
    """Adds to `unchecked` each step whose mark rests on the hand-in's record alone."""
    passed = [False] * len(lesson.steps)
    if work.edition != edition(lesson):
        unchecked.setdefault(Difference.LESSON, [])
    for index, exercise in enumerate(work.exercises(lesson)):
        checkpoint()
        if not (done := work.steps.get(exercise.step.id)):
            continue
        fault = "it is saved as solved, but does not pass its checks" * done.passed
        try:
            tries = _tries(exercise, done)
            passed[index] = bool(tries) and all(_passes(*each, unchecked) for each in tries)
        except ValueError as error:
            fault = str(error)
        if fault and not passed[index]:
            notes.append(f"Lesson {lesson.id}, step {index + 1} gets no mark: {fault}.")
    return passed


def _tries(exercise: Exercise, done: StepWork) -> list[tuple[Exercise, StepWork]]:
    """What must all pass. For a closing question that is a long enough run, each on other data."""
    lesson, step = exercise.lesson, exercise.step
    if not step.closing:
        return [(exercise, done)]
    if len({attempt.draw for attempt in done.streak}) < needed(step, done.misses):
        return []
    return [(Exercise(lesson, step, each.evidence.seed, each.draw), each.work) for each in done.streak]


def _passes(exercise: Exercise, done: StepWork, unchecked: dict[Difference, list[str]]) -> bool:
    """ValueError says why the work could not be checked."""
    problem, passed = None, False
    try:
        passed = passes_here(exercise, done)
    except ValueError as error:
        problem = error
    with suppress(ValueError):
        if cause := difference(exercise, done, thorough=not passed):
            places, place = unchecked.setdefault(cause, []), f"{exercise.lesson.id}/{exercise.step.id}"
            if not passed and passes_on_record(exercise, done):
                passed = True
                places += [place] * (place not in places)
    if problem and not passed:
        raise problem
    return passed


def _score(lesson: Lesson, work: LessonWork, passed: int, unchecked: dict[Difference, list[str]]) -> int:
    """With the solved steps that have since left the lesson, up to the most that the lesson is known to have had."""
    now, ids = edition(lesson), {step.id for step in lesson.steps}
    solved = {key: then for key, step in work.steps.items() if (then := step.valid_evidence)}
    removed = [f"{lesson.id}/{key}" for key, then in solved.items() if key not in ids and then.edition != now]
    if not removed:
        return passed
    unchecked.setdefault(Difference.LESSON, []).extend(removed)
    reference = version_1_reference().lessons.get(lesson.id)
    return min(passed + len(removed), max(len(ids), len(reference.steps) if reference else 0))
