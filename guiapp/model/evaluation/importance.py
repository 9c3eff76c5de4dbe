"""A feature's permutation importance is how much worse a fitted model does when that feature's column is shuffled."""

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.metrics import ERROR, Metric
from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream


def permutation_importance(
    hypothesis: Hypothesis, X: Floats, y: Bools, repeats: int = 10, seed: int = 0, metric: Metric = ERROR
) -> Floats:
    """Return the (features, repeats) rises in the metric's loss on at least one example. Nothing is fitted again."""
    fits = SizeSweep.of_one(hypothesis)

    def loss(points: Floats) -> float:
        return float(metric.loss(metric.of(metric.needs.on_examples(fits, points, y)))[0])

    rng = Stream.IMPORTANCE.generator(seed)
    orders = [rng.permutation(len(y)) for _ in range(repeats)]
    losses = np.empty((X.shape[1], repeats))
    for feature, values in enumerate(X.T):
        for repeat, order in enumerate(orders):
            checkpoint(feature / X.shape[1])
            shuffled = X.copy()
            shuffled[:, feature] = values[order]
            losses[feature, repeat] = loss(shuffled)
    return losses - loss(X)
