"""Marks one hand-in by rebuilding each step's scene and running its checks again."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import asdict, replace

from guiapp.lessons.definition.lesson import Lesson, Step
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import seeds_of
from guiapp.lessons.work.closing import needed
from guiapp.lessons.work.conversion import passes_in_first_release
from guiapp.lessons.work.evidence import Difference, difference, passes_here, passes_on_record
from guiapp.lessons.work.hand_in import HandIn, LessonWork, StepWork
from guiapp.lessons.work.outlines import edition
from guiapp.model.outside.learner_file import nothing_allowed
from guiapp.model.progress import checkpoint
from guiapp.session.text.phrases import counted

_MOST_NAMED = 12
"""A note names up to this many steps. Beyond that, it names their lessons."""
_DOES_NOT_PASS = "it is saved as solved, but does not pass its checks"

Unchecked = dict[Difference, list[str]]
"""For each cause, this lists the "lesson/step" whose marks rest on the hand-in's own record."""


@dataclass(frozen=True)
class Marks:
    """These are one hand-in's marks. Each mapping has the id of every known lesson that was started."""

    hand_in: HandIn
    solved: dict[str, set[str]] = field(default_factory=dict)
    """These are the ids of the steps that earn a mark, including those that have since left the lesson."""
    editions: dict[str, list[Lesson]] = field(default_factory=dict)
    """The work may count on any of these lists of steps. The best share counts, and the first wins a tie."""
    notes: list[str] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)
    """These lessons were done on another name's data."""

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        """Return each lesson with the steps that the student is marked out of."""

        def share(lesson: Lesson) -> float:
            return sum(step.id in self.solved[lesson.id] for step in lesson.steps) / len(lesson.steps)

        return {key: max(editions, key=share) for key, editions in self.editions.items()}

    @cached_property
    def passed(self) -> dict[str, list[bool]]:
        return {key: [step.id in self.solved[key] for step in lesson.steps] for key, lesson in self.lessons.items()}

    @property
    def scores(self) -> dict[str, int]:
        return {key: sum(passed) for key, passed in self.passed.items()}

    @property
    def total(self) -> int:
        return sum(self.scores.values())


@nothing_allowed()
def mark(hand_in: HandIn, lessons: Mapping[str, Lesson]) -> Marks:
    marks = Marks(hand_in)
    unchecked: Unchecked = {}
    for key, work in hand_in.lessons.items():
        if key not in lessons:
            marks.notes.append(f"Lesson {key} is unknown here, so it is not marked.")
            continue
        lesson = lessons[key]
        if _seeds(work) <= set(seeds_of(hand_in.student, key)):
            solved = _solved_steps(lesson, work, marks.notes, unchecked)
            solved |= _solved_former_steps(lesson, work, marks.notes, unchecked)
        else:
            solved = set()
            marks.foreign.append(key)
        marks.solved[key], marks.editions[key] = solved, editions_of(lesson, work, solved)
    for cause, places in unchecked.items():
        note = cause.value
        if places:
            named = places if len(places) <= _MOST_NAMED else dict.fromkeys(each.partition("/")[0] for each in places)
            kept = f"{counted(len(places), 'mark')} ({', '.join(named)})"
            note += f" These rest on the hand-in's own record, which cannot be checked here: {kept}."
        marks.notes.append(note)
    if marks.foreign:
        marks.notes.append(f"No marks for {', '.join(marks.foreign)}: the work was done on another name's data.")
    return marks


def with_steps(lesson: Lesson, work: LessonWork, step_ids: Iterable[str]) -> Lesson:
    """Return the lesson with just these steps. One that has left the lesson has only its id and its title."""
    present = {step.id: step for step in lesson.steps}
    titles = {step.id: step.title for outline in work.outlines.values() for step in outline}
    steps = (present.get(key) or Step(id=key, title=titles.get(key, key), text="") for key in dict.fromkeys(step_ids))
    return replace(lesson, steps=tuple(steps))


def editions_of(lesson: Lesson, work: LessonWork, solved: set[str]) -> list[Lesson]:
    """Return the lesson with each list of steps that the work may count on, in order of preference."""
    present = [step.id for step in lesson.steps]
    step_lists = [present] if edition(lesson) in work.outlines else []
    step_lists += [[step.id for step in outline] for outline in work.outlines.values()]
    step_lists.append(present)
    # With no outline, nothing says how long the lesson was. So a solved step stands in for one that is not solved.
    if unlisted := [key for key in work.steps if key in solved and key not in present and not work.asked(key)]:
        solved_first = sorted([*present, *unlisted], key=lambda key: key not in solved)
        step_lists.append(solved_first[: len(present)])
    return [with_steps(lesson, work, step_ids) for step_ids in step_lists]


def _seeds(work: LessonWork) -> set[int]:
    attempts = (attempt for step in work.steps.values() for attempt in step.streak)
    return {work.seed, *map(work.seed_of, work.steps), *(attempt.evidence.seed for attempt in attempts)}


def _solved_steps(lesson: Lesson, work: LessonWork, notes: list[str], unchecked: Unchecked) -> set[str]:
    """Return the ids of the present steps that earn a mark, and add to the notes why any other lost one."""
    solved = set()
    if work.edition != edition(lesson):
        unchecked.setdefault(Difference.LESSON, [])
    for number, exercise in enumerate(work.exercises(lesson), 1):
        checkpoint()
        if not (done := work.steps.get(exercise.step.id)):
            continue
        passes = _closing_passes if exercise.step.closing else _passes
        try:
            if passes(exercise, done, unchecked):
                solved.add(exercise.step.id)
            elif done.passed:
                raise ValueError(_DOES_NOT_PASS)
        except ValueError as error:
            notes.append(f"Lesson {lesson.id}, step {number} gets no mark: {error}.")
    return solved


def _solved_former_steps(lesson: Lesson, work: LessonWork, notes: list[str], unchecked: Unchecked) -> set[str]:
    """Return the ids of the steps that were solved and have since left the lesson."""
    present = {step.id for step in lesson.steps}
    solved = set()
    for step_id, step in work.steps.items():
        evidence = step.valid_evidence
        if step_id not in present and step.passed and not evidence and (asked := work.asked(step_id)):
            notes.append(f"Lesson {lesson.id}, step “{asked.title}” gets no mark: {_DOES_NOT_PASS}.")
        if step_id in present or not evidence or evidence.edition == edition(lesson):
            continue
        if work.asked(step_id) or evidence.edition not in work.outlines:
            solved.add(step_id)
            unchecked.setdefault(Difference.LESSON, [])
            checkpoint()
            if not passes_in_first_release(lesson.id, step_id, evidence.seed, asdict(step)):
                _note_unchecked(unchecked, Difference.LESSON, f"{lesson.id}/{step_id}")
    return solved


def _note_unchecked(unchecked: Unchecked, cause: Difference, place: str) -> None:
    if place not in unchecked.setdefault(cause, []):
        unchecked[cause].append(place)


def _closing_passes(exercise: Exercise, done: StepWork, unchecked: Unchecked) -> bool:
    """Return whether a closing question has a long enough run of right answers, each on other data."""
    lesson, step = exercise.lesson, exercise.step
    length = len({attempt.draw for attempt in done.streak})
    cause = None
    if length < needed(step):
        if not done.valid_evidence:
            return False
        if done.valid_evidence.edition != edition(lesson):
            cause = Difference.LESSON
        elif 0 < done.run_length <= length:
            cause = Difference.RULE
        else:
            return False
    if not all(_passes(Exercise(lesson, step, a.evidence.seed, a.draw), a.work, unchecked) for a in done.streak):
        return False
    if cause:
        _note_unchecked(unchecked, cause, f"{lesson.id}/{step.id}")
    return True


def _passes(exercise: Exercise, done: StepWork, unchecked: Unchecked) -> bool:
    """Return whether the work passes, here or on its record. A ValueError says why it could not be checked."""
    problem, passed = None, False
    try:
        passed = passes_here(exercise, done)
    except ValueError as error:
        problem = error
    with suppress(ValueError):
        if cause := difference(exercise, done, compare_results=not passed):
            unchecked.setdefault(cause, [])
            if not passed and passes_on_record(exercise, done):
                passed = True
                _note_unchecked(unchecked, cause, f"{exercise.lesson.id}/{exercise.step.id}")
    if problem and not passed:
        raise problem
    return passed
