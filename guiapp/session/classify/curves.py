"""The Classify page's three errors against model size, training examples and step."""

from collections.abc import Mapping

import numpy as np

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import ErrorCurve, error_curve, errors_along, learning_curve
from guiapp.model.worlds.world import World
from guiapp.session.cache import cached
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.fitting import Errors
from guiapp.session.classify.stage import Run
from guiapp.session.classify.state import is_one_run
from guiapp.session.data.points import Examples
from guiapp.session.document import Document

Question = tuple[Learner, Examples, Examples, World | None]
"""All that a curve depends on. While it stays equal, there is nothing to recompute."""


def example_question(document: Document) -> Question:
    return document.classify.learner, document.data.training, document.data.validation, document.known_world


def size_question(document: Document) -> Question:
    learner, training, validation, world = example_question(document)
    # The curve covers every size, so the chosen one is no part of the question.
    if learner.size_setting and not is_one_run(learner):
        learner = learner.with_size(learner.sizes(1)[0])
    return learner, training, validation, world


@cached(2)
def by_size(learner: Learner, training: Examples, validation: Examples, world: World | None) -> ErrorCurve | None:
    """None if the learner has no size setting, or there are no training points."""
    if not (learner.size_setting and len(training)):
        return None
    return error_curve(learner, training.X, training.y, validation.X, validation.y, world)


@cached(2)
def by_examples(learner: Learner, training: Examples, validation: Examples, world: World | None) -> ErrorCurve | None:
    if not len(training):
        return None
    return learning_curve(learner, training.X, training.y, validation.X, validation.y, world)


@cached(2)
def by_step(stages: Run, training: Examples, validation: Examples, world: World | None) -> ErrorCurve | None:
    """Over every step, from 0."""
    if not len(training):
        return None
    steps = np.arange(stages.last + 1)
    return errors_along(stages, steps, (training.X, training.y), (validation.X, validation.y), world)


def step_curve(analysis: Analysis) -> ErrorCurve | None:
    """None unless the activity has steps."""
    steps = analysis.detail.steps
    return by_step(steps.run, *example_question(analysis.document)[1:]) if steps else None


def edit_curve(trail: Mapping[int, Errors], document: Document) -> ErrorCurve:
    """The errors after each of the user's edits, from the first that is remembered. NaN marks a gap."""
    positions = sorted(trail)
    training, validation, true = np.array([trail[at] for at in positions], dtype=np.float64).reshape(-1, 3).T
    edits = np.array(positions, dtype=np.intp) - min(positions, default=0)
    return ErrorCurve(edits, training, validation, true if document.known_world else None, best=None)
