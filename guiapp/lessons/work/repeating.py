"""Finds out whether this computer repeats the data and the results that a step was solved on."""

import math
from collections.abc import Mapping

import numpy as np

from guiapp.lessons.definition.lesson import Changes
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.work.outlines import digest
from guiapp.session.facts import Reading

RecordedFacts = Mapping[str, float | None]


def streams_digest() -> str:
    """Return a digest of each kind of draw that scenes and experiments use. numpy may change any of them."""
    rng = np.random.Generator(np.random.PCG64([0, 1]))
    draws = [rng.random(50), rng.uniform(-1, 1, 50), rng.standard_normal(50), rng.permutation(50)]
    return digest([each.astype(np.float32).tolist() for each in draws])


def points_digest(exercise: Exercise) -> str:
    """Return a digest of the scene's points, without the last digits, in which processors differ."""
    reading = Reading(exercise.scene, exercise.scene)
    parts = (reading.training, reading.validation) if exercise.scene.spec.points else ()
    return digest([np.column_stack([part.X, part.y]).astype(np.float32).tolist() for part in parts])


def repeats_data(exercise: Exercise, streams: str, points: str) -> bool:
    return (streams, points) == (streams_digest(), points_digest(exercise))


def repeats_results(exercise: Exercise, changes: Changes, recorded: RecordedFacts) -> bool:
    try:
        now = exercise.facts(changes)
        return all(_same(value, now.value(name)) for name, value in recorded.items())
    except ValueError:
        return False


def _same(a: float | None, b: float | None) -> bool:
    return a is b if a is None or b is None else math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-9)


def passes_on_facts(exercise: Exercise, changes: Changes, answer: str, recorded: RecordedFacts) -> bool:
    """Return whether the work passes when the recorded facts stand in for this computer's."""
    try:
        facts = exercise.facts(changes)
    except ValueError:  # The work may name a node or a setting that is not in the scene as it is drawn here.
        facts = exercise.facts({})
    facts.values.update(recorded)
    return exercise.verdict(facts, answer).passed
