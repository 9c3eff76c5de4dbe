"""Records what a solved step was checked on, so that its mark outlasts a change of numpy, a learner or the lesson."""

import math
from contextlib import suppress
from enum import Enum

import numpy as np

from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.work.hand_in import Evidence, StepWork
from guiapp.lessons.work.outlines import digest, edition
from guiapp.session.facts import Reading


class Difference(Enum):
    """Each member says why a check cannot be repeated here."""

    LESSON = "The lesson has changed since this work was done."
    RULE = "Closing questions needed fewer right answers when this work was done."
    DATA = "This computer draws different data from the student's."
    RESULTS = "This computer gets different results from the student's."
    UNRECORDED = "The hand-in does not record its results, and a learner may have changed since."


def _streams() -> str:
    """Return a digest of each kind of draw that scenes and experiments use. numpy may change any of them."""
    rng = np.random.default_rng([0, 1])
    draws = [rng.random(50), rng.uniform(-1, 1, 50), rng.standard_normal(50), rng.permutation(50)]
    return digest([each.astype(np.float32).tolist() for each in draws])


def _points(exercise: Exercise) -> str:
    """Return a digest of the scene's points, without the last digits, in which processors differ."""
    reading = Reading(exercise.scene, exercise.scene)
    parts = (reading.training, reading.validation) if exercise.scene.spec.points else ()
    return digest([np.column_stack([part.X, part.y]).astype(np.float32).tolist() for part in parts])


def record(exercise: Exercise, work: StepWork) -> Evidence:
    """Return the evidence for work that has just passed."""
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


def difference(exercise: Exercise, work: StepWork, compare_results: bool = True) -> Difference | None:
    """Return what differs from the computer and the lesson on which the step was solved, if anything does."""
    if not (then := work.valid_evidence):
        return None
    if then.edition != edition(exercise.lesson):
        return Difference.LESSON
    if not then.streams:
        return Difference.UNRECORDED if compare_results else None
    if (then.streams, then.points) != (_streams(), _points(exercise)):
        return Difference.DATA
    if not compare_results:
        return None
    with suppress(ValueError):
        now = exercise.facts(work.changes)
        if all(_same(value, now.value(name)) for name, value in then.facts.items()):
            return None
    return Difference.RESULTS


def _same(a: float | None, b: float | None) -> bool:
    return a is b if a is None or b is None else math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-9)


def passes_here(exercise: Exercise, work: StepWork) -> bool:
    """Return whether the work passes its checks now. It is a ValueError to change what the step keeps fixed."""
    if exercise.step.closing and not work.draw:
        return False
    touched = bool(work.changes) or exercise.step.task is None
    return touched and exercise.check(work.changes, work.answer).passed


def passes_on_record(exercise: Exercise, work: StepWork) -> bool:
    """Return whether a step that has a `difference` passes on the facts that were recorded when it was solved.

    If the checks have changed or no facts were recorded, the record that it was solved has to do.
    """
    assert work.evidence
    if work.evidence.edition != edition(exercise.lesson) or not work.evidence.streams:
        return True
    try:
        facts = exercise.facts(work.changes)
    except ValueError:  # The work may name a node or a setting that is not in the scene as it is drawn here.
        facts = exercise.facts({})
    facts.values.update(work.evidence.facts)
    return exercise.verdict(facts, work.answer).passed
