"""A user's fitted model has a score if it has `predict_proba` or `decision_function`."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from guiapp.model.arrays import Floats

ScoreMethod = Literal["predict_proba", "decision_function"]
_METHODS: tuple[ScoreMethod, ...] = ("predict_proba", "decision_function")


class ModelScores(NamedTuple):
    method: ScoreMethod
    at: Callable[[Any], Floats]
    """This gives one checked score for each point. A larger one is more +."""

    def after(self, prepare: Callable[[Any], Any]) -> "ModelScores":
        """Return the scores of points that must first be prepared for the model, for example by scaling."""
        return self._replace(at=lambda points: self.at(prepare(points)))


def model_scores(fitted: Any, positive: Any = True) -> ModelScores | None:
    """Return a fitted model's scores, or None if it has none. `positive` is the label that the model knows + by."""
    method = next((name for name in _METHODS if callable(getattr(fitted, name, None))), None)
    if method is None:
        return None
    classes = list(getattr(fitted, "classes_", ()))
    column = 0 if len(classes) == 2 and classes[0] == positive else 1

    def at(points: Any) -> Floats:
        if not (count := np.shape(points)[0]):
            return np.zeros(0)
        scores = np.asarray(getattr(fitted, method)(points.copy()), dtype=np.float64)
        if scores.shape not in ((count,), (count, 2)):
            raise ValueError(
                f"{method} must return shape ({count},) or ({count}, 2). It returned shape {scores.shape}."
            )
        if np.isnan(scores).any():
            raise ValueError(f"{method} returned NaN.")
        if method == "predict_proba":
            if (abs(scores - 0.5) > 0.5 + 1e-6).any():
                raise ValueError("predict_proba must return numbers from 0 to 1.")
            return (scores[:, column] if scores.ndim == 2 else scores).clip(0, 1)
        # A single decision value is positive for the model's second class.
        values = scores[:, 1] - scores[:, 0] if scores.ndim == 2 else scores
        return values if column == 1 else -values

    return ModelScores(method, at)
