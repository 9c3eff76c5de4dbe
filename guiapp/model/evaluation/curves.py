"""A metric on the training examples, on the validation examples and in the world: for one fit, or along a curve."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.learner import FitStopped
from guiapp.model.core.sweep import Size, size_array
from guiapp.model.evaluation.inputs import Data, checked_inputs, fit_once, size_axis
from guiapp.model.evaluation.metrics import ERROR, Metric
from guiapp.model.evaluation.results import Results
from guiapp.model.processes.parallel import in_parallel
from guiapp.model.progress import part
from guiapp.model.streams import Stream
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World

AnyWorld = World | CurveWorld

_ORDERS = 3
"""A learning curve is the mean over this many random orders of the examples."""


class Errors(NamedTuple):
    """One fit has a value of the metric in each role. It is None when there is nothing to measure it on."""

    training: float | None
    validation: float | None
    true: float | None


def _defined(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """A curve holds the metric at each size. With no training examples the arrays are empty."""

    complexity: NDArray[Any]
    training: Floats
    validation: Floats | None
    """None without validation examples."""
    true: Floats | None
    """None without a world."""
    best: float | None
    """The simplest size with the best validation value."""
    metric: Metric = ERROR
    larger_is_simpler: bool = False

    @classmethod
    def empty(cls, metric: Metric = ERROR) -> "ErrorCurve":
        return cls(np.zeros(0, dtype=np.intp), np.zeros(0), None, None, None, metric)

    @property
    def by_role(self) -> dict[str, Floats]:
        """Return the values of each of "training", "validation" and "true" that could be measured."""
        return {role: values for role in Errors._fields if (values := getattr(self, role)) is not None}

    def best_by(self, role: str) -> Size:
        """Return the simplest size with the best value in this role, or None if that was not measured."""
        return self.metric.best_size(self.complexity, getattr(self, role), self.larger_is_simpler)

    def with_best(self, larger_is_simpler: bool) -> "ErrorCurve":
        best = self.metric.best_size(self.complexity, self.validation, larger_is_simpler)
        return replace(self, best=best, larger_is_simpler=larger_is_simpler)

    def at(self, size: Size) -> Errors:
        """Return the values at one of the curve's sizes."""
        index = self.complexity.tolist().index(size)
        roles = self.training, self.validation, self.true
        return Errors(*(None if values is None else _defined(values[index]) for values in roles))

    def joined(self, other: "ErrorCurve") -> "ErrorCurve":
        """Return this curve with the other one's sizes too, in rising order."""
        sizes = np.concatenate([self.complexity, other.complexity])
        order = sizes.argsort()
        values: Any = {role: np.append(own, other.by_role[role])[order] for role, own in self.by_role.items()}
        return replace(self, complexity=sizes[order], **values).with_best(self.larger_is_simpler)


class RoleResults(NamedTuple):
    """A row of fits has results in each role. They serve every metric that needs their kind."""

    training: Results | None
    validation: Results | None
    true: Results | None

    def curve(self, sizes: NDArray[Any], metric: Metric) -> ErrorCurve:
        """Return the curve of a metric over these sizes. It has no `best` yet."""
        training, validation, true = (None if results is None else metric.of(results) for results in self)
        return ErrorCurve(
            sizes, np.full(len(sizes), np.nan) if training is None else training, validation, true, None, metric
        )

    def errors(self, metric: Metric) -> Errors:
        """Return the values of a metric for a row of one fit."""
        return Errors(*(None if results is None else _defined(metric.of(results)[0]) for results in self))


def results_by_role(fits: Any, training: Data, validation: Data, world: Any, needs: type[Results]) -> RoleResults:
    """Run the fits on the training examples, on the validation examples and in the world, where there are any."""
    on_training, on_validation = (needs.on_examples(fits, X, y) if len(y) else None for X, y in (training, validation))
    return RoleResults(on_training, on_validation, needs.in_world(fits, world) if world else None)


def errors_along(
    fits: Any, sizes: NDArray[Any], training: Data, validation: Data, world: AnyWorld | None, metric: Metric = ERROR
) -> ErrorCurve:
    """Return the curve of a row of fits, one for each size. It has no `best` yet."""
    return results_by_role(fits, training, validation, world, metric.needs).curve(sizes, metric)


def error_curve(
    learner: Any,
    X: ArrayLike,
    y: ArrayLike,
    X_val: ArrayLike | None = None,
    y_val: ArrayLike | None = None,
    world: AnyWorld | None = None,
    setting: str | None = None,
    values: Iterable[Any] | None = None,
    metric: str | Metric = "error",
    miss_cost: float = 1.0,
) -> ErrorCurve:
    """Return the metric at each size of a learner, or at these values of any setting. The others stay as they are."""
    learner, training, validation, metric = checked_inputs(learner, X, y, X_val, y_val, metric, miss_cost)
    axis = size_axis(learner, setting, values)
    if not len(training[1]):
        return ErrorCurve.empty(metric)
    with part(0, 2):
        fits = axis.fit(*training)
    with part(1, 2):
        curve = errors_along(fits, size_array(fits.sizes), training, validation, world, metric)
    return curve.with_best(axis.larger_is_simpler)


class LearningResults(NamedTuple):
    """Each number of training examples has the results of a few fits, each to another subset of that size."""

    by_count: dict[int, list[RoleResults]]

    def curve(self, metric: Metric) -> ErrorCurve:
        if not self.by_count:
            return ErrorCurve.empty(metric)
        # A value that is missing becomes NaN, which leaves a gap in the curve.
        errors = [np.array([fit.errors(metric) for fit in fits], dtype=np.float64) for fits in self.by_count.values()]
        training, *others = np.array([each.mean(axis=0) for each in errors]).T
        validation, true = (None if np.isnan(values).all() else values for values in others)
        return ErrorCurve(np.array(list(self.by_count)), training, validation, true, None, metric)


def learning_results(
    learner: Any, training: Data, validation: Data, world: AnyWorld | None, seed: int, needs: type[Results]
) -> LearningResults:
    """Fit to more and more of the examples. A number that the learner refuses as too few is left out."""
    X, y = training
    counts = np.unique(np.ceil(len(y) * np.arange(2, 12) ** 2 / 121).astype(np.intp)).tolist() if len(y) else []
    # Each example keeps its draws as others are added, so the curve holds still under the brush.
    orders = Stream.LEARNING_CURVE.generator(seed).random((len(y), _ORDERS)).T.argsort(axis=1)

    def results(rows: Ints) -> RoleResults | None:
        subset = X[rows], y[rows]
        try:
            return results_by_role(fit_once(learner, *subset), subset, validation, world, needs)
        except ValueError as refusal:
            if len(rows) == len(y) or isinstance(refusal, FitStopped):
                raise
            return None

    # With all the examples, every order gives the same subset.
    subsets = [np.sort(order[:count]) for count in counts for order in (orders if count < len(y) else orders[:1])]
    by_count, refused = defaultdict(list), set()
    for rows, found in zip(subsets, in_parallel(results, subsets, learner.sharing), strict=True):
        if found is None:
            refused.add(len(rows))
        else:
            by_count[len(rows)].append(found)
    return LearningResults({count: found for count, found in by_count.items() if count not in refused})


def learning_curve(
    learner: Any,
    X: ArrayLike,
    y: ArrayLike,
    X_val: ArrayLike | None = None,
    y_val: ArrayLike | None = None,
    world: AnyWorld | None = None,
    seed: int = 0,
    metric: str | Metric = "error",
    miss_cost: float = 1.0,
) -> ErrorCurve:
    """Return the metric after more and more of the examples, ending with all of them. The curve has no `best`.

    The subsets are nested, and each figure is the mean over three random orders of the examples. A number of examples
    that is too small for the learner, such as fewer than its neighbours, is left out.
    """
    learner, training, validation, metric = checked_inputs(learner, X, y, X_val, y_val, metric, miss_cost)
    return learning_results(learner, training, validation, world, seed, metric.needs).curve(metric)
