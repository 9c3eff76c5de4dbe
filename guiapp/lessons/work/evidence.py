"""Records what a solved step was checked on, so that its mark outlasts a change of numpy, a learner or the lesson."""

import math
from enum import Enum

from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.work.hand_in import Evidence, StepWork
from guiapp.lessons.work.outlines import edition
from guiapp.lessons.work.repeating import passes_on_facts, points_digest, repeats_data, repeats_results, streams_digest


class Difference(Enum):
    """Each member says why a check cannot be repeated here."""

    LESSON = "The lesson has changed since this work was done."
    RULE = "Closing questions needed fewer right answers when this work was done."
    DATA = "This computer draws different data from the student's."
    RESULTS = "This computer gets different results from the student's."
    UNRECORDED = "The hand-in does not record its results, and a learner may have changed since."


def record(exercise: Exercise, work: StepWork) -> Evidence:
    """Return the evidence for work that has just passed."""
    facts = exercise.facts(work.changes)
    exercise.verdict(facts, work.answer)
    finite = {name: value for name, value in facts.values.items() if value is None or math.isfinite(value)}
    return Evidence(
        seed=exercise.seed,
        edition=edition(exercise.lesson),
        work=work.digest(exercise.seed),
        streams=streams_digest(),
        points=points_digest(exercise),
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
    if not repeats_data(exercise, then.streams, then.points):
        return Difference.DATA
    if compare_results and not repeats_results(exercise, work.changes, then.facts):
        return Difference.RESULTS
    return None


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
    return passes_on_facts(exercise, work.changes, work.answer, work.evidence.facts)
