"""This module works out where the user stands in a learner's run of rounds or epochs, and the errors along it."""

from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.evaluation.metrics import ERROR
from guiapp.model.learners.boosting.stumps import BoostedStumps
from guiapp.model.learners.linear.mistake_bound import MistakeBound
from guiapp.model.learners.network.trained import TrainedNetwork
from guiapp.model.learners.stepwise import StepSweep, Stepwise
from guiapp.model.progress import part
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, fitted
from guiapp.session.classify.stage import Stage
from guiapp.session.document import Document

Kind = TypeVar("Kind", bound=Stepwise)

TRUE_ERRORS = 60
"""A network's true error is slow to measure, so its plot has it at about this many epochs."""


@dataclass(frozen=True, eq=False)
class RunStage(Stage, Generic[Kind]):
    hypothesis: Kind
    run: Kind
    """This is the whole run, with all its steps."""
    step_name: str

    @property
    def shown(self) -> Kind:
        return self.hypothesis

    @property
    def done(self) -> int:
        return self.shown.last

    @property
    def unfinished(self) -> bool:
        return self.done < self.run.last

    @property
    def description(self) -> str:
        return f"stopped at {self.step_name} {self.done:,} of {self.run.last:,}" if self.unfinished else ""

    @property
    def figures(self) -> dict[str, Any]:
        return {f"{self.step_name}s": self.done}


@dataclass(frozen=True, eq=False)
class BoostingStage(RunStage[BoostedStumps]):
    weights: Floats
    """These are the weights of the training points after this round."""
    margins: Floats
    """These are the margins of the training points, in rising order."""

    @property
    def least_margin(self) -> float | None:
        return float(self.margins[0]) if self.done else None

    @property
    def weighted_error(self) -> float | None:
        return float(self.shown.weighted_errors[-1]) if self.done else None

    @property
    def vote(self) -> float | None:
        return float(self.shown.votes[-1]) if self.done else None

    @property
    def bound(self) -> float:
        return float(self.shown.bounds[-1]) if self.done else 1.0

    @property
    def figures(self) -> dict[str, Any]:
        return super().figures | {"training_error_bound": self.bound, "least_margin": self.least_margin}


@cached(2)
def _after(run: Stepwise, step: int) -> Stepwise:
    """Return the same object for a step each time, so that its shading and its true error are kept."""
    return run.after(step)


def place_in_run(document: Document) -> tuple[Any, Any, str]:
    """Return the hypothesis on show, the whole run and the name of a step, which start every RunStage."""
    learner, step = document.classify.learner, document.classify.run_step
    run = cast(Stepwise, fitted(learner, document.data.training))
    shown = run if step is None else _after(run, step)
    return shown, run, learner.size_name


def boosting_stage(document: Document) -> BoostingStage:
    shown, run, name = place_in_run(document)
    X, y = document.data.training.X, document.data.training.y
    return BoostingStage(shown, run, name, shown.weights(X, y), np.sort(shown.margins(X, y)))


def network_stage(document: Document) -> RunStage[TrainedNetwork]:
    return RunStage(*place_in_run(document))


class RunCurves(NamedTuple):
    errors: ErrorCurve
    """These are the errors at every step from 1. The true error is NaN where it was not measured."""
    bounds: Floats | None = None
    """These are boosting's bounds on the training error."""
    first_perfect: int | None = None
    """This is boosting's first round with no training mistakes."""
    margins_then: Floats | None = None
    losses: dict[str, Floats] | None = None
    """These are the mean losses by role, at the start and after every step."""
    mistake_bound: MistakeBound | None = None


def curve_of_run(run: Stepwise, evaluation: Evaluation, most_true: int | None = None) -> ErrorCurve:
    """Return the errors at every step. With `most_true`, the true error is measured at only about that many."""
    steps, world, metric = np.arange(1, run.last + 1), evaluation.world, evaluation.metric
    if not (run.last and len(evaluation.training)):
        return ErrorCurve.empty(metric)
    with part(0, 2):
        curve = evaluation._replace(world=None).along(StepSweep(run, steps.tolist()), steps).with_best(False)
    if not world:
        return curve
    measured = np.union1d(np.rint(np.geomspace(1, run.last, most_true)), curve.best or 1) if most_true else steps
    measured, true = measured.astype(np.intp), np.full(run.last, np.nan)
    with part(1, 2):
        true[measured - 1] = metric.in_world(StepSweep(run, measured.tolist()), world)
    return replace(curve, true=true)


@cached(2)
def boosting_curves(learner: Learner, evaluation: Evaluation) -> RunCurves:
    X, y = evaluation.training.X, evaluation.training.y
    run = cast(BoostedStumps, fitted(learner, evaluation.training))
    errors = curve_of_run(run, evaluation)
    # Only the plain error tells in which round the mistakes end.
    if evaluation.metric != ERROR or errors.training.all():
        return RunCurves(errors, run.bounds)
    first = int(errors.training.argmin()) + 1
    return RunCurves(errors, run.bounds, first, np.sort(run.after(first).margins(X, y)))


@cached(2)
def network_curves(learner: Learner, evaluation: Evaluation) -> RunCurves:
    run = cast(TrainedNetwork, fitted(learner, evaluation.training))
    return RunCurves(curve_of_run(run, evaluation, TRUE_ERRORS))


def margin_shares(margins: Floats) -> tuple[Floats, Floats]:
    """Return the corners of a staircase: the share of the margins that are at most x, for x from −1 to 1."""
    values, counts = np.unique(margins.round(3), return_counts=True)
    return np.concatenate([[-1], values.repeat(2), [1]]), np.append(0, counts.cumsum() / len(margins)).repeat(2)
