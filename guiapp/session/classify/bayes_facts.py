"""Lessons may check and quote naive Bayes's product for the first validation point, on the Classify page."""

import math
from typing import Any

from guiapp.model.learners.naive_bayes import NormalCurves
from guiapp.session.facts import NUMBER, SHARE, Fact


def _model(reading: Any) -> NormalCurves | None:
    model = reading.shown.scorer
    return model if isinstance(model, NormalCurves) and len(reading.validation) else None


def _height(reading: Any, axis: int, positive: bool) -> float | None:
    """Return the height of one class's bell curve for the feature along an axis of the plane."""
    if not (model := _model(reading)):
        return None
    feature = reading.owner.axes[axis]
    return math.exp(model.log_densities(feature, reading.validation.X[:1, feature])[int(positive), 0])


def _probability(reading: Any) -> float | None:
    model = _model(reading)
    return float(model.decision_function(reading.validation.X[:1])[0]) if model else None


FACTS = {
    "positive_x_height": Fact(NUMBER, lambda r: _height(r, 0, positive=True)),
    "positive_y_height": Fact(NUMBER, lambda r: _height(r, 1, positive=True)),
    "negative_x_height": Fact(NUMBER, lambda r: _height(r, 0, positive=False)),
    "negative_y_height": Fact(NUMBER, lambda r: _height(r, 1, positive=False)),
    "point_probability": Fact(SHARE, _probability),
}
