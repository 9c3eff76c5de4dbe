"""Records what a solved step was checked on, so that its mark outlasts a change of numpy, a learner or the lesson."""

import math
from contextlib import suppress
from enum import Enum
from functools import cache
from importlib.resources import files

import numpy as np

from guiapp.files.formats.records import decode
from guiapp.lessons.definition.lesson import Lesson, present_id
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.work.hand_in import Evidence, HandIn, StepWork, digest, edition
from guiapp.session.facts import Reading


class Difference(Enum):
    """Why a check cannot be repeated here."""

    LESSON = "The lesson has changed since this work was done"
    DATA = "This computer draws different data from the student's"
    RESULTS = "This computer gets different results from the student's"
    UNKNOWN = "Overfit Lab 1.0.2 did not record its results, and a learner may have changed since"


def _streams() -> str:
    """A digest of each kind of draw that scenes and experiments use. numpy may change any of them."""
    rng = np.random.default_rng([0, 1])
    draws = [rng.random(50), rng.uniform(-1, 1, 50), rng.standard_normal(50), rng.permutation(50)]
    return digest([each.astype(np.float32).tolist() for each in draws])


def _points(exercise: Exercise) -> str:
    """A digest of the scene's points, without the last digits, in which processors differ."""
    reading = Reading(exercise.scene, exercise.scene)
    parts = (reading.training, reading.validation) if exercise.scene.spec.points else ()
    return digest([np.column_stack([part.X, part.y]).astype(np.float32).tolist() for part in parts])


def record(exercise: Exercise, work: StepWork) -> Evidence:
    facts = exercise.facts(work.changes)
    exercise.verdict(facts, work.answer)
    finite = {name: value for name, value in facts.values.items() if value is None or math.isfinite(value)}
    return Evidence(
        seed=exercise.seed,
        edition=edition(exercise.lesson),
        work=work.digest(exercise.seed),
        streams=_streams(),
        points=_points(exercise),
        facts=finite,
    )


def difference(exercise: Exercise, work: StepWork, thorough: bool = True) -> Difference | None:
    """What differs from the computer on which the step was solved. Results are compared only if `thorough`."""
    if not (then := work.valid_evidence):
        return None
    if not then.streams:
        return _difference_from_version_1(exercise.lesson, then.edition, thorough)
    if then.edition != edition(exercise.lesson):
        return Difference.LESSON
    if (then.streams, then.points) != (_streams(), _points(exercise)):
        return Difference.DATA
    if not thorough:
        return None
    with suppress(ValueError):
        now = exercise.facts(work.changes)
        if all(_same(value, now.value(name)) for name, value in then.facts.items()):
            return None
    return Difference.RESULTS


def _same(a: float | None, b: float | None) -> bool:
    return a is b if a is None or b is None else math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-9)


@cache
def version_1_reference() -> HandIn:
    """One student's solution of every lesson, with the evidence that Overfit Lab 1.0.2 would have recorded."""
    return decode((files("guiapp_resources") / "lessons" / "reference-1.0.2.json").read_bytes(), HandIn)


def _difference_from_version_1(lesson: Lesson, their_edition: str, thorough: bool) -> Difference | None:
    """A version-1 hand-in recorded no data or results, so the reference student's are compared in their place."""
    lessons = version_1_reference().lessons
    reference = lessons.get(present_id(lesson.id))
    if their_edition != edition(lesson):
        return Difference.LESSON if reference and reference.edition == their_edition else None
    if thorough and reference and reference.edition == their_edition:
        found = (difference(each, reference.step(each.step.id)) for each in reference.exercises(lesson))
        return next(filter(None, found), None)
    streams = {step.evidence.streams for work in lessons.values() for step in work.steps.values() if step.evidence}
    if _streams() not in streams:
        return Difference.DATA
    return Difference.UNKNOWN if thorough else None


def passes_here(exercise: Exercise, work: StepWork) -> bool:
    """ValueError if the work changes what the step keeps fixed."""
    if exercise.step.closing and not work.draw:
        return False
    touched = bool(work.changes) or exercise.step.task is None
    return touched and exercise.check(work.changes, work.answer).passed


def passes_on_record(exercise: Exercise, work: StepWork) -> bool:
    """For a step that has a `difference`. The checks run on the recorded facts, if they are still the same checks."""
    assert work.evidence
    if work.evidence.edition != edition(exercise.lesson):
        return True
    facts = exercise.facts(work.changes)
    facts.values.update(work.evidence.facts)
    return not work.evidence.streams or exercise.verdict(facts, work.answer).passed
