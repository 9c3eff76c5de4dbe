"""A metric says how good a fit is. The read-outs, the curves, the folds and the test all take one as a value.

To add a metric, write a subclass here and put it in `METRICS`. A formula of the confusion matrix is a
`ConfusionMetric`. A metric that ranks the points, such as AUC, is a `Metric` that needs `Scores`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.sweep import Size, simplest_within
from guiapp.model.evaluation.intervals import Interval, wilson_interval
from guiapp.model.evaluation.ranking import Ranking
from guiapp.model.evaluation.results import Confusion, MeanErrors, Results, Scores, ThresholdScores
from guiapp.model.settings import Setting
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World

MISS_COST = Setting(
    "Cost of a miss", "A missed + costs as much as this many false alarms.", 0.1, 100, 0.1, log=True, any_positive=True
)


@dataclass(frozen=True)
class Metric(ABC):
    """A metric turns the results of a row of fits into one number for each fit, or NaN where it is undefined."""

    name: ClassVar[str]
    """As it stands in a sentence, such as "balanced error"."""
    is_share: ClassVar[bool] = True
    """Its values are shown as percentages."""
    larger_is_better: ClassVar[bool] = False

    threshold: float | None = None
    """A point is called + if its score is above this. None leaves that to the hypothesis."""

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

    @property
    def at_usual_threshold(self) -> Self:
        return replace(self, threshold=None)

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
        if self.threshold is None or hypothesis.score is None:
            return hypothesis.decide(X)
        return hypothesis.score.at(X) > self.threshold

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
        return Confusion if self.threshold is None else ThresholdScores

    def formula(self, results: Any) -> Floats:
        return self.of_confusion(results if self.threshold is None else results.confusion(self.threshold))

    def by_cut(self, ranking: Ranking) -> Floats:
        """Return the metric at each of a ranking's cuts."""
        return self.of_confusion(Confusion(*ranking.cells))

    def best_threshold(self, ranking: Ranking, usual: float) -> float | None:
        """Return the threshold with the least value, or None if the metric is undefined.

        Of equally good thresholds it takes the nearest to the usual one, which may be that one itself.
        """
        values = self.by_cut(ranking)
        if np.isnan(values).any():
            return None
        best, usual_cut = np.flatnonzero(values <= values.min() * (1 + 1e-9)), ranking.cut_at(usual)
        cut = int(best[abs(best - usual_cut).argmin()])
        return usual if cut == usual_cut else ranking.threshold_at(cut)


class ErrorRate(ConfusionMetric):
    """The error is the share of mistakes. Without a threshold, each learner counts it in its own quickest way."""

    name = "error"

    def of_confusion(self, matrix: Confusion) -> Floats:
        return (matrix.false_negative + matrix.false_positive) / matrix.total

    @property
    def needs(self) -> type[Results]:
        return MeanErrors if self.threshold is None else ThresholdScores

    def formula(self, results: Any) -> Floats:
        return results.values if self.threshold is None else super().formula(results)

    def interval(self, value: float, count: int) -> Interval:
        return wilson_interval(round(value * count), count)


class BalancedError(ConfusionMetric):
    """The balanced error is the mean of the errors on the two classes, so a rare class counts as much as the other."""

    name = "balanced error"

    def of_confusion(self, matrix: Confusion) -> Floats:
        return (1 - matrix.recall + matrix.false_alarm_rate) / 2


@dataclass(frozen=True)
class Cost(ConfusionMetric):
    """The cost is the mean over the points, where a false alarm costs 1."""

    name = "cost"
    is_share = False

    miss_cost: float = 1.0

    def of_confusion(self, matrix: Confusion) -> Floats:
        return (self.miss_cost * matrix.false_negative + matrix.false_positive) / matrix.total


class AreaUnderRoc(Metric):
    """AUC is the area under the ROC curve. It measures the order of the scores, so no threshold changes it."""

    name = "AUC"
    is_share = False
    larger_is_better = True
    needs = Scores

    def formula(self, results: Scores) -> Floats:
        return np.array([ranking.auc for ranking in results.rankings])


class SquaredError(Metric):
    """A regression is measured by the mean of its squared residuals."""

    name = "error"
    is_share = False
    needs = MeanErrors

    def formula(self, results: MeanErrors) -> Floats:
        return results.values


ERROR, SQUARED_ERROR = ErrorRate(), SquaredError()

METRICS: dict[str, Metric] = {"error": ERROR, "balanced_error": BalancedError(), "cost": Cost(), "auc": AreaUnderRoc()}
"""The metrics for classifiers, by the names that scripts, sessions and the command line use."""


def as_metric(metric: str | Metric, regression: bool = False, miss_cost: float = 1.0) -> Metric:
    """Return the metric that a caller means, or raise ValueError. A regression's "error" is its squared error."""
    if regression:
        if metric not in ("error", SQUARED_ERROR):
            raise ValueError(f'the metric of a regression must be "error", the mean squared error, not {metric!r}')
        return SQUARED_ERROR
    if isinstance(metric, Metric):
        return metric
    if not isinstance(metric, str) or metric not in METRICS:
        raise ValueError(f"there is no metric called {metric!r}; choose from {', '.join(METRICS)}")
    MISS_COST.check("miss_cost", miss_cost)
    named = METRICS[metric]
    return replace(named, miss_cost=float(miss_cost)) if isinstance(named, Cost) else named
