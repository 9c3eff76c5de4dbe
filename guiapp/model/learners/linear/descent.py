"""This module does gradient descent on a mean loss of a weighted sum. A line and logistic regression both use it."""

from collections.abc import Callable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.progress import checkpoint
from guiapp.model.settings import Setting
from guiapp.model.streams import Stream

RATE = Setting(
    "Learning rate",
    "Each step is this many times the gradient of the mean loss.",
    0.0001,
    100,
    0.0001,
    log=True,
    open_ended=True,
    any_positive=True,
)
BATCH = Setting(
    "Batch size",
    "Each step follows the gradient on this many training points. Fewer points give a noisier step.",
    1,
    200,
    log=True,
    open_ended=True,
    none="all",
)
MOMENTUM = Setting("Momentum", "Each step also repeats this share of the step before it.", 0, 0.99, 0.01)

FARTHEST = 1e120
"""A descent that diverges stops before its weights pass this size, so that they stay finite."""


class Loss(NamedTuple):
    """A loss is a function of each example's weighted sum and its target."""

    value: Callable[[Floats, Floats], Floats]
    derivative: Callable[[Floats, Floats], Floats]
    """This is the derivative with respect to the sum."""

    def gradient(self, weights: Floats, terms: Floats, targets: Floats) -> Floats:
        """Return the gradient of the mean loss on examples that have these (m, weights) terms."""
        return self.derivative(terms.dot(weights), targets).dot(terms) / len(targets)


def sigmoid(sums: Floats) -> Floats:
    """Return 1 / (1 + e^−sum), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


SQUARED_LOSS = Loss(lambda sums, t: (sums - t) ** 2, lambda sums, t: 2 * (sums - t))
LOG_LOSS = Loss(lambda sums, y: np.logaddexp(0, (1 - 2 * y) * sums), lambda sums, y: sigmoid(sums) - y)
"""Its targets are 1 for + and 0 for −."""


class Descent(NamedTuple):
    """These settings say how to go downhill."""

    learning_rate: float
    batch: int | None = None
    momentum: float = 0.0
    seed: int = 0
    """This seeds the order in which mini-batches take the examples."""

    def steps_per_epoch(self, m: int) -> int:
        return -(-m // self.batch) if self.batch else 1

    def _batches(self, terms: Floats, targets: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Yield each step's examples, without end. Each epoch deals them out in a new random order."""
        if self.batch is None or self.batch >= len(targets):
            yield from repeat((np.asfortranarray(terms), targets))
            return
        random = Stream.MINI_BATCHES.generator(self.seed)
        while True:
            order = random.permutation(len(targets))
            shuffled_terms, shuffled_targets = terms[order], targets[order]
            for first in range(0, len(targets), self.batch):
                yield shuffled_terms[first : first + self.batch], shuffled_targets[first : first + self.batch]

    @np.errstate(over="ignore", invalid="ignore")
    def path(self, loss: Loss, terms: Floats, targets: Floats, start: Floats, count: int, every: int = 1) -> Floats:
        """Return the weights at the start, and `count` more rows that are `every` steps apart.

        A descent that is about to pass FARTHEST stays where it is for the remaining rows.
        """
        path = np.empty((count + 1, len(start)))
        path[0] = weights = start
        step, batches = np.zeros(len(start)), self._batches(terms, targets)
        for row in range(1, count + 1):
            for _ in range(every):
                checkpoint(row / count)
                step = self.momentum * step - self.learning_rate * loss.gradient(weights, *next(batches))
                weights = weights + step
            path[row] = weights
        within = abs(path[1:]).max(axis=1) < FARTHEST
        if not within.all():
            path[within.argmin() :] = path[within.argmin()]
        return path
