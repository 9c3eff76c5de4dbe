"""Words the values of a metric, as percentages or as plain numbers."""

from guiapp.model.evaluation.intervals import Interval
from guiapp.model.evaluation.metrics import Metric
from guiapp.session.text.phrases import number, percent


def metric_text(metric: Metric, value: float | None) -> str:
    return percent(value) if metric.is_share else number(value)


def difference_text(metric: Metric, difference: float) -> str:
    """Word a spread or a gap between two values. That of two shares is in percentage points, and has no sign %."""
    return f"{100 * difference:.1f}" if metric.is_share else number(difference, 2)


def interval_text(metric: Metric, interval: Interval) -> str:
    low, high = interval
    return f"{100 * low:.1f} to {percent(high)}" if metric.is_share else f"{number(low)} to {number(high)}"


def best_word(metric: Metric) -> str:
    return "greatest" if metric.larger_is_better else "least"
