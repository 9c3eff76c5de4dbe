"""The Classify page's errors against the step of an activity, and against the user's edits."""

from collections.abc import Mapping

import numpy as np

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import ErrorCurve, Errors
from guiapp.session.cache import cached
from guiapp.session.choosing.curves import by_size
from guiapp.session.choosing.evaluation import Evaluation
from guiapp.session.choosing.procedure import evaluation_of, metric_of
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.stage import Run
from guiapp.session.document import Document

CurveQuestion = tuple[Learner, Evaluation]
"""A curve depends on nothing else. While this stays equal, there is nothing to recompute."""


def curve_question(document: Document) -> CurveQuestion:
    return document.classify.learner, evaluation_of(document)


def size_result(learner: Learner, evaluation: Evaluation) -> tuple[ErrorCurve | None, Learner]:
    """Return the curve by size, with the learner that it belongs to."""
    return by_size(learner, evaluation), learner


@cached(2)
def by_step(stages: Run, evaluation: Evaluation) -> ErrorCurve | None:
    """Return the errors at every step from 0, or None if there are no training points."""
    return evaluation.along(stages, np.arange(stages.last + 1)) if len(evaluation.training) else None


def step_curve(analysis: Analysis) -> ErrorCurve | None:
    """Return the errors by step, or None if the activity has no steps."""
    steps = analysis.detail.steps
    return by_step(steps.run, evaluation_of(analysis.document)) if steps else None


def edit_curve(trail: Mapping[int, Errors], document: Document) -> ErrorCurve:
    """Return the errors after each of the user's edits, from the first that is remembered. NaN marks a gap."""
    positions = sorted(trail)
    training, validation, true = np.array([trail[at] for at in positions], dtype=np.float64).reshape(-1, 3).T
    edits = np.array(positions, dtype=np.intp) - min(positions, default=0)
    return ErrorCurve(edits, training, validation, true if document.known_world else None, None, metric_of(document))
