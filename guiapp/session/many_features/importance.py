"""Which features matter? This module measures each one on the training and on the validation points."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.hypothesis import Axes, Hypothesis, Names
from guiapp.model.evaluation.importance import permutation_importance
from guiapp.model.evaluation.metrics import ERROR, Metric
from guiapp.model.progress import part
from guiapp.session.cache import cached
from guiapp.session.data.points import Examples
from guiapp.session.many_features.average import evenly_spaced
from guiapp.session.text.phrases import shortened

SHUFFLES = 10
MOST_ROWS = 1000


class Importances(NamedTuple):
    """Each array has the mean rise in the metric's loss for each feature. It is None if that cannot be measured."""

    training: Floats | None
    validation: Floats | None
    metric: Metric

    def largest(self, most: int) -> Ints:
        """Return the features that matter most on either kind of points, in falling order."""
        measured = [each for each in (self.training, self.validation) if each is not None]
        return np.argsort(-np.max(measured, axis=0), kind="stable")[:most] if measured else np.empty(0, dtype=int)

    def best_two(self) -> Axes | None:
        """Return the two features that matter most on the validation points. The training points break ties."""
        keys = [-each.round(12) for each in (self.training, self.validation) if each is not None]
        if not np.any(keys):
            return None
        ignored = ~np.any(keys, axis=0)  # A feature that the model ignores would give a blank picture.
        first, second = sorted(np.lexsort([*keys, ignored])[:2].tolist())
        return first, second

    @property
    def method(self) -> str:
        change = "fall" if self.metric.larger_is_better else "rise"
        return f"A feature's importance is the {change} in the {self.metric.name} when its values are shuffled."

    def remark(self, names: Names) -> tuple[str, str]:
        if self.training is None and self.validation is None:
            return "There is nothing to measure", "Paint some points of both classes."
        if self.validation is None:
            return (
                "The training points cannot say which features matter",
                f"{self.method} Hold out more validation points.",
            )
        body = f"{self.method} Importance on the training points alone is a sign of overfitting."
        if self.validation.max() <= 0:
            return "No feature helps on the validation points", body
        name = shortened(names[int(self.validation.argmax())], 30)
        return f"“{name}” has the longest bar on the validation points", body


def _mean_rise(hypothesis: Hypothesis, examples: Examples, metric: Metric) -> Floats | None:
    if not len(examples):
        return None
    some = evenly_spaced(examples, MOST_ROWS)
    rises = permutation_importance(hypothesis, some.X, some.y, SHUFFLES, metric=metric).mean(axis=1)
    return rises if np.isfinite(rises).all() else None


@cached(2)
def importances(
    hypothesis: Hypothesis, training: Examples, validation: Examples, metric: Metric = ERROR
) -> Importances:
    """Measure every feature. Test rows never come here, since what is found may guide a choice."""
    if not len(training):
        return Importances(None, None, metric)
    with part(0, 2):
        on_training = _mean_rise(hypothesis, training, metric)
    with part(1, 2):
        return Importances(on_training, _mean_rise(hypothesis, validation, metric), metric)
