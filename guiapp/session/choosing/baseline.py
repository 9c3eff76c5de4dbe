"""This module tells when a model does no better than always saying the commoner class, and words that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Ints
from guiapp.model.evaluation.folds import fold_numbers
from guiapp.model.evaluation.metrics import ConfusionMetric, ErrorRate, Metric
from guiapp.model.evaluation.results import Confusion
from guiapp.session.choosing.folds import Folds
from guiapp.session.text.metrics import metric_text
from guiapp.session.text.phrases import counted

_RARE = 0.25
"""Below this share, a class is rare enough for the error to flatter a rule that ignores it."""

_NO_BETTER = "On the {points}, {subject} no better than always saying {sign}, whose {metric} is {value}."
_IGNORES_RARE = "That rule never finds a {other}, so judge by balanced error."
TRY_THRESHOLD = "One class is rare, so try moving the threshold too."


class Baseline(NamedTuple):
    """The baseline always says the class that is the commoner among some points. In a tie it says −."""

    role: str
    """The points are the "training", "validation", "test" or "cross-validated" ones."""
    points: int
    positives: int
    metric: Metric
    value: float
    """This is the baseline's own metric on those points. It is NaN if the metric is undefined there."""

    @classmethod
    def on(cls, role: str, y: Bools, metric: Metric, folds: Ints | None = None) -> "Baseline":
        """Measure the baseline on these labels. Given each label's fold, take the mean over the folds."""
        folds = np.zeros(len(y), dtype=np.intp) if folds is None else folds
        positives, negatives = np.bincount(folds, y), np.bincount(folds, ~y)
        values = _constant_values(metric, 2 * y.sum() > len(y), positives, negatives)
        return cls(role, len(y), int(y.sum()), metric, float(np.mean(values)))

    @property
    def sign(self) -> str:
        return "+" if 2 * self.positives > self.points else "−"

    @property
    def has_rare_class(self) -> bool:
        return 0 < min(self.positives, self.points - self.positives) < _RARE * self.points

    @property
    def calls_for_threshold(self) -> bool:
        """Tell whether the user has left the error for a rare class's sake, but still has the usual threshold."""
        return self.has_rare_class and not isinstance(self.metric, ErrorRate) and self.metric.threshold is None

    def is_as_good_as(self, value: float | None) -> bool:
        return value is not None and bool(self.metric.loss(value) >= self.metric.loss(self.value) - 1e-12)

    def remark(self, subject: str = "this model does") -> str:
        """Say that a model does no better. The subject comes with its verb."""
        remark = _NO_BETTER.format(
            points=counted(self.points, f"{self.role} point"),
            subject=subject,
            sign=self.sign,
            metric=self.metric.name,
            value=metric_text(self.metric, self.value),
        )
        if isinstance(self.metric, ErrorRate) and self.has_rare_class:
            return f"{remark} {_IGNORES_RARE.format(other='−' if self.sign == '+' else '+')}"
        return f"{remark} {TRY_THRESHOLD}" if self.calls_for_threshold else remark


def _constant_values(metric: Metric, label: bool, positives: Any, negatives: Any) -> Any:
    if not isinstance(metric, ConfusionMetric):
        return 0.5  # All its scores tie, so its ROC curve is the diagonal.
    none = np.zeros_like(positives)
    misses, false_alarms = (none, negatives) if label else (positives, none)
    with np.errstate(divide="ignore", invalid="ignore"):
        return metric.of_confusion(Confusion.of_mistakes(misses, false_alarms, positives, negatives))


class Measured(NamedTuple):
    """A model has this value of the metric on the points with these labels."""

    y: Bools
    value: float | None


def unbeaten_baseline(
    metric: Metric, training: Measured, validation: Measured, test: Measured | None = None
) -> Baseline | None:
    """Return the baseline on the first points where the model does no better: the validation or the test points.

    Only when there are neither do the training points count. With one class in all, there is nothing to beat.
    """
    held_out = {role: each for role, each in (("validation", validation), ("test", test)) if each and len(each.y)}
    if not len(training.y) or _is_one_class([training.y, *(each.y for each in held_out.values())]):
        return None
    for role, (y, value) in (held_out or {"training": training}).items():
        if (baseline := Baseline.on(role, y, metric)).is_as_good_as(value):
            return baseline
    return None


def _is_one_class(labels: Sequence[Bools]) -> bool:
    return all(y.all() for y in labels) or not any(y.any() for y in labels)


def baseline_of_folds(folds: Folds) -> Baseline | None:
    """Return the baseline on the same folds, or None for a regression or for one class."""
    y, question = folds.question.points.y, folds.question
    if _is_one_class([y]):  # A regression's points all have the same label.
        return None
    return Baseline.on("cross-validated", y, question.metric, fold_numbers(y, question.folds, question.seed))
