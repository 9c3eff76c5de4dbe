"""A feature's permutation importance is how much worse a fitted model does when that feature's column is shuffled."""

from itertools import product

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import sharing_of
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.metrics import ERROR, Metric
from guiapp.model.processes.parallel import in_parallel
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

    def loss_if_shuffled(shuffle: tuple[int, int]) -> float:
        feature, repeat = shuffle
        shuffled = X.copy()
        shuffled[:, feature] = X[orders[repeat], feature]
        return loss(shuffled)

    shuffles = list(product(range(X.shape[1]), range(repeats)))
    losses = list(in_parallel(loss_if_shuffled, shuffles, sharing_of(hypothesis)))
    return np.reshape(losses, (X.shape[1], repeats)) - loss(X)
