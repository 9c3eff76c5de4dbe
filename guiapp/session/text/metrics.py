"""Words the values of a metric, as percentages or as plain numbers."""

import math

from guiapp.model.core.hypothesis import Score
from guiapp.model.evaluation.intervals import Interval
from guiapp.model.evaluation.metrics import SQUARED_ERROR, BalancedError, Metric
from guiapp.model.notation import written
from guiapp.session.text.phrases import number, percent


def metric_text(metric: Metric, value: float | None) -> str:
    if value is None or math.isnan(value):
        return "–"
    if metric.is_share:
        return percent(value)
    return number(value) if metric == SQUARED_ERROR or value >= 100 else f"{value:.3f}"


def difference_text(metric: Metric, difference: float) -> str:
    """Word a spread or a gap between two values. That of two shares is in percentage points, and has no sign %."""
    return f"{100 * difference:.1f}" if metric.is_share else number(difference, 2)


def interval_text(metric: Metric, interval: Interval) -> str:
    low, high = interval
    return f"{100 * low:.1f} to {percent(high)}" if metric.is_share else f"{number(low)} to {number(high)}"


def best_word(metric: Metric) -> str:
    return "greatest" if metric.larger_is_better else "least"


def metric_title(metric: Metric) -> str:
    """Return the metric's name as it begins a title, such as "Balanced error"."""
    return metric.name[:1].upper() + metric.name[1:]


def figure_caption(role: str, metric: Metric) -> str:
    """Return a caption, such as "Training error", that is short enough to stand over a large number."""
    if isinstance(metric, BalancedError):
        return f"{role.capitalize()}, balanced"
    return f"{role.capitalize()} {metric.name}"


def threshold_text(score: Score | None, threshold: float) -> str:
    """Say in a sentence what a threshold does."""
    if score is None:
        return f"The threshold of {written(threshold)} does nothing, because this model has no score."
    return f"The model says + where the {score.name[:1].lower()}{score.name[1:]} is above {written(threshold)}."
