"""Fits and their errors. Recent fits are remembered, so a step, a zoom or another metric does not refit."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import Learner
from guiapp.model.core.sweep import SizeSweep, scaled_scores
from guiapp.model.evaluation.curves import AnyWorld, ErrorCurve, Errors, errors_along, results_by_role
from guiapp.model.evaluation.inputs import AnyModel, Data
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.evaluation.results import Results
from guiapp.session.cache import cached
from guiapp.session.data.points import Examples, Points


class Evaluation(NamedTuple):
    """An evaluation says what a fit is measured on, and by which metric. While it stays equal, so do the results."""

    training: Examples
    validation: Examples
    world: AnyWorld | None
    """None if there is no world, or if its truth is hidden."""
    metric: Metric

    def along(self, classifiers: Any, sizes: NDArray[Any]) -> ErrorCurve:
        """Return the curve of a row of classifiers, one for each size. It has no `best` yet."""
        training, validation = ((each.X, each.y) for each in (self.training, self.validation))
        return errors_along(classifiers, sizes, training, validation, self.world, self.metric)


def data_for(learner: AnyModel, examples: Examples | Points) -> Data:
    """Return the inputs and the targets. A regression's points are (x, t) pairs, and their labels mean nothing."""
    if isinstance(learner, Learner):
        return examples.X, examples.y
    x, t = np.ascontiguousarray(examples.X.T)
    return x, t


@cached(8)
def fitted(learner: Learner, training: Examples) -> Hypothesis:
    return learner.learn(training.X, training.y)


class Measurement(NamedTuple):
    """A hypothesis has its errors, and an answer for each point. The training points come first."""

    errors: Errors
    X: Floats
    y: Bools
    said: Bools

    @property
    def wrong(self) -> Floats:
        """Return the points that are labelled wrongly."""
        return self.X.compress(self.said != self.y, axis=0)


class _Answers:
    """This row of one fit asks its hypothesis about all the points at once. Row numbers then stand for the points."""

    def __init__(self, hypothesis: Hypothesis, X: Floats, metric: Metric) -> None:
        self._hypothesis, self._X = hypothesis, X
        self.said = hypothesis.decide(X) if metric.threshold is None else self._scores > metric.threshold

    @cached_property
    def _scores(self) -> Floats:
        return scaled_scores(self._hypothesis, self._X)

    def errors(self, rows: Ints, y: Bools) -> Floats:
        return (self.said[rows] != y).mean(keepdims=True)

    def scores(self, rows: Ints) -> Floats:
        return self._scores[None, rows]


def measure(hypothesis: Hypothesis, evaluation: Evaluation) -> Measurement:
    training, validation, world, metric = evaluation
    X, y = np.concatenate([training.X, validation.X]), np.concatenate([training.y, validation.y])
    answers, rows, split = _Answers(hypothesis, X, metric), np.arange(len(y)), len(training)
    results = results_by_role(answers, (rows[:split], training.y), (rows[split:], validation.y), None, metric.needs)
    if world:
        results = results._replace(true=_results_in_world(hypothesis, world, metric.needs))
    return Measurement(results.errors(metric), X, y, answers.said)


@cached(8)
def _results_in_world(hypothesis: Hypothesis, world: Any, needs: type[Results]) -> Results:
    return needs.in_world(SizeSweep.of_one(hypothesis), world)
