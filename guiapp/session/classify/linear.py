"""This module works out where the user stands in a run of the perceptron or of logistic regression."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.learner import Learner
from guiapp.model.geometry import Rect
from guiapp.model.learners.linear.logistic import TrainedLogistic
from guiapp.model.learners.linear.mistake_bound import mistake_bound
from guiapp.model.learners.linear.perceptron import TrainedPerceptron, Update
from guiapp.model.learners.linear.weighted_sum import WeightedSum
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, fitted
from guiapp.session.classify.runs import TRUE_ERRORS, RunCurves, RunStage, curve_of_run, place_in_run
from guiapp.session.document import Document

_PROBABILITIES = (0.1, 0.25, 0.75, 0.9)


@dataclass(frozen=True, eq=False)
class PerceptronStage(RunStage[TrainedPerceptron]):
    """The document's `run_step` counts updates, while `done` counts the epochs that have begun."""

    update: Update | None
    """This is the latest update, if there has been one."""
    before: TrainedPerceptron
    """This is the hypothesis that made that mistake."""

    @property
    def unfinished(self) -> bool:
        return self.shown.updates < self.run.updates

    @property
    def description(self) -> str:
        return f"stopped at update {self.shown.updates:,} of {self.run.updates:,}" if self.unfinished else ""

    @property
    def figures(self) -> dict[str, Any]:
        return super().figures | _weights(self.shown) | {"updates": self.shown.updates, "settled": self.shown.settled}


@dataclass(frozen=True, eq=False)
class LogisticStage(RunStage[TrainedLogistic]):
    loss: float
    """This is the mean log loss of the training points."""
    separates: bool
    """Every training point is strictly on its own side of the line."""

    @property
    def figures(self) -> dict[str, Any]:
        return super().figures | _weights(self.shown) | {"log_loss": self.loss}


def _weights(hypothesis: WeightedSum) -> dict[str, Any]:
    return {"weights": hypothesis.weights.tolist(), "bias": hypothesis.bias}


@cached(3)
def _after_update(run: TrainedPerceptron, number: int) -> TrainedPerceptron:
    """Return the same object for an update each time, so that its shading and its true error are kept."""
    return run.after_update(number)


def perceptron_stage(document: Document) -> PerceptronStage:
    learner, step = document.classify.learner, document.classify.run_step
    run = cast(TrainedPerceptron, fitted(learner, document.data.training))
    number = run.updates if step is None else min(step, run.updates)
    update, before = run.update(number) if number else None, _after_update(run, max(number - 1, 0))
    return PerceptronStage(_after_update(run, number), run, learner.size_name, update, before)


def logistic_stage(document: Document) -> LogisticStage:
    shown, run, name = place_in_run(document)
    X, y = document.data.training.X, document.data.training.y
    margins = shown.values(X) * np.where(y, 1, -1)
    return LogisticStage(shown, run, name, shown.loss_on(X, y), bool((margins > 0).all()))


@cached(2)
def perceptron_curves(learner: Learner, evaluation: Evaluation) -> RunCurves:
    run = cast(TrainedPerceptron, fitted(learner, evaluation.training))
    return RunCurves(curve_of_run(run, evaluation), mistake_bound=mistake_bound(run) if run.has_both_classes else None)


@cached(2)
def logistic_curves(learner: Learner, evaluation: Evaluation) -> RunCurves:
    run = cast(TrainedLogistic, fitted(learner, evaluation.training))
    sides = {"training": evaluation.training, "validation": evaluation.validation} if run.has_both_classes else {}
    losses = {role: run.losses_on(each.X, each.y) for role, each in sides.items() if len(each)}
    return RunCurves(curve_of_run(run, evaluation, TRUE_ERRORS), losses=losses)


def probability_lines(hypothesis: TrainedLogistic, view: Rect) -> dict[float, Floats]:
    """Return the lines in a view on which the probability of + has a few round values."""
    lines = {p: hypothesis.level_line(view, np.log(p / (1 - p))) for p in _PROBABILITIES}
    return {p: line for p, line in lines.items() if line is not None}


def slopes_of(hypothesis: WeightedSum) -> Floats:
    """Return how much w·x + b rises with each feature, in the user's units."""
    with np.errstate(over="ignore"):
        return np.nan_to_num(hypothesis.weights / hypothesis.scaling.spread)
