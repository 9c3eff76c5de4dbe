"""Fits and their errors. Recent fits are remembered, so a step, a zoom or another metric does not refit."""

from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import Learner
from guiapp.model.core.sweep import SizeSweep, scores_of
from guiapp.model.evaluation.curves import AnyWorld, ErrorCurve, Errors, RoleResults, errors_along, results_by_role
from guiapp.model.evaluation.inputs import AnyModel, Data
from guiapp.model.evaluation.metrics import ERROR, ErrorRate, Metric
from guiapp.model.evaluation.results import Confusion, Results, Scores, ThresholdScores
from guiapp.session.cache import cached
from guiapp.session.data.points import Examples, Points


class Evaluation(NamedTuple):
    """An evaluation says what a fit is measured on, and by which metric. While it stays equal, so do the results."""

    training: Examples
    validation: Examples
    world: AnyWorld | None
    """None if there is no world, or if its truth is hidden."""
    metric: Metric

    @property
    def without_metric(self) -> "Evaluation":
        """Return a cache key for the results that neither the metric nor its threshold changes."""
        return self._replace(metric=ERROR)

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

    def __init__(self, hypothesis: Hypothesis, training: Examples, validation: Examples) -> None:
        self._hypothesis = hypothesis
        self.X, self.y = np.concatenate([training.X, validation.X]), np.concatenate([training.y, validation.y])
        rows, split = np.arange(len(self.y)), len(training)
        self._roles = (rows[:split], training.y), (rows[split:], validation.y)
        self._results: dict[type[Results], RoleResults] = {}

    @cached_property
    def _labels(self) -> Bools:
        return self._hypothesis.decide(self.X)

    @cached_property
    def _scores(self) -> Floats:
        return scores_of(self._hypothesis, self.X)

    def said(self, threshold: float | None) -> Bools:
        return self._labels if threshold is None else self._scores > threshold

    def errors(self, rows: Ints, y: Bools) -> Floats:
        return (self._labels[rows] != y).mean(keepdims=True)

    def scores(self, rows: Ints) -> Floats:
        return self._scores[None, rows]

    def results(self, needs: type[Results]) -> RoleResults:
        if needs not in self._results:
            self._results[needs] = results_by_role(self, *self._roles, None, needs)
        return self._results[needs]


_answers = cached(8)(_Answers)


def results_of(hypothesis: Hypothesis, evaluation: Evaluation, needs: type[Results]) -> RoleResults:
    """Return one kind of results in each role. They do not depend on the metric or its threshold."""
    training, validation, world, _ = evaluation
    results = _answers(hypothesis, training, validation).results(needs)
    return results._replace(true=_results_in_world(hypothesis, world, needs)) if world else results


def measure(hypothesis: Hypothesis, evaluation: Evaluation) -> Measurement:
    training, validation, _, metric = evaluation
    answers = _answers(hypothesis, training, validation)
    errors = results_of(hypothesis, evaluation, metric.needs).errors(metric)
    return Measurement(errors, answers.X, answers.y, answers.said(metric.threshold))


def error_rates(hypothesis: Hypothesis, evaluation: Evaluation) -> Errors:
    """Return the shares of mistakes at the evaluation's threshold, whatever its metric is."""
    metric = ErrorRate(evaluation.metric.threshold)
    return results_of(hypothesis, evaluation, metric.needs).errors(metric)


@cached(20)
def _results_in_world(hypothesis: Hypothesis, world: Any, needs: type[Results]) -> Results:
    fits = SizeSweep.of_one(hypothesis)
    if needs is ThresholdScores:  # Both parts are known before a drag of the threshold starts.
        scores, own = (cast(Any, _results_in_world(hypothesis, world, part)) for part in (Scores, Confusion))
        return ThresholdScores.joining(scores, own, fits, world)
    return needs.in_world(fits, world)
