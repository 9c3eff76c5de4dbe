"""A metric says how good a fit is. The read-outs, the curves, the folds and the test all take one as a value.

To add a metric, write a subclass here and put it in `METRICS`. A formula of the confusion matrix is a
`ConfusionMetric`. A metric that ranks the points, such as AUC, is a `Metric` that needs `Scores`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.sweep import Size, scaled_scores, simplest_within
from guiapp.model.evaluation.intervals import Interval, wilson_interval
from guiapp.model.evaluation.results import Confusion, MeanErrors, Results, Scores
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World


@dataclass(frozen=True)
class Metric(ABC):
    """A metric turns the results of a row of fits into one number for each fit, or NaN where it is undefined."""

    name: ClassVar[str]
    """As it stands in a sentence, such as "balanced error"."""
    is_share: ClassVar[bool] = True
    """Its values are shown as percentages."""
    larger_is_better: ClassVar[bool] = False

    threshold: float | None = None
    """A point is called + if its score, from 0 to 1, is above this. None leaves that to the hypothesis."""

    @property
    @abstractmethod
    def needs(self) -> type[Results]:
        """Return the kind of results that `formula` takes."""

    @abstractmethod
    def formula(self, results: Any) -> Floats:
        """Return the metric of each fit."""

    def interval(self, value: float, count: int) -> Interval | None:
        """Return the 95 % interval of a value on this many fresh examples, if those two numbers fix one."""
        return None

    def of(self, results: Results) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(results)

    def on_examples(self, fits: Any, X: Floats, y: Any) -> Floats:
        """Return the metric of each fit. There must be at least one example."""
        return self.of(self.needs.on_examples(fits, X, y))

    def in_world(self, fits: Any, world: World | CurveWorld) -> Floats:
        """Return the true value of the metric for each fit, noise included."""
        return self.of(self.needs.in_world(fits, world))  # type: ignore[arg-type]

    def decide(self, hypothesis: Hypothesis, X: Floats) -> Bools:
        """Return the labels that this metric judges: the hypothesis's own, or those at the threshold."""
        return hypothesis.decide(X) if self.threshold is None else scaled_scores(hypothesis, X) > self.threshold

    def loss(self, values: Any) -> Any:
        """Return the values with the sign that makes the least one the best."""
        return -values if self.larger_is_better else values

    def best_size(self, sizes: NDArray[Any], values: Floats | None, larger_is_simpler: bool) -> Size:
        """Return the simplest size with the best value, or None if there are no values."""
        if values is None or np.isnan(values).all():
            return None
        losses = self.loss(values)
        return simplest_within(sizes, losses, np.nanmin(losses), larger_is_simpler)


class ConfusionMetric(Metric):
    """This kind of metric is a formula of the confusion matrix, so it follows the threshold."""

    @abstractmethod
    def of_confusion(self, matrix: Confusion) -> Floats: ...

    @property
    def needs(self) -> type[Results]:
        return Confusion if self.threshold is None else Scores

    def formula(self, results: Any) -> Floats:
        return self.of_confusion(results if self.threshold is None else results.confusion(self.threshold))


class ErrorRate(ConfusionMetric):
    """The error is the share of mistakes. Without a threshold, each learner counts it in its own quickest way."""

    name = "error"

    def of_confusion(self, matrix: Confusion) -> Floats:
        return (matrix.false_negative + matrix.false_positive) / matrix.total

    @property
    def needs(self) -> type[Results]:
        return MeanErrors if self.threshold is None else Scores

    def formula(self, results: Any) -> Floats:
        return results.values if self.threshold is None else super().formula(results)

    def interval(self, value: float, count: int) -> Interval:
        return wilson_interval(round(value * count), count)


class SquaredError(Metric):
    """A regression is measured by the mean of its squared residuals."""

    name = "error"
    is_share = False
    needs = MeanErrors

    def formula(self, results: MeanErrors) -> Floats:
        return results.values


ERROR, SQUARED_ERROR = ErrorRate(), SquaredError()

METRICS: dict[str, Metric] = {"error": ERROR}
"""The metrics for classifiers, by the names that scripts, sessions and the command line use."""


def as_metric(metric: str | Metric, regression: bool = False) -> Metric:
    """Return the metric that a caller means, or raise ValueError. A regression's "error" is its squared error."""
    if regression:
        if metric not in ("error", SQUARED_ERROR):
            raise ValueError(f'the metric of a regression must be "error", the mean squared error, not {metric!r}')
        return SQUARED_ERROR
    if isinstance(metric, Metric):
        return metric
    if not isinstance(metric, str) or metric not in METRICS:
        raise ValueError(f"there is no metric called {metric!r}; choose from {', '.join(METRICS)}")
    return METRICS[metric]
