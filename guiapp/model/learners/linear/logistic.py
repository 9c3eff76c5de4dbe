"""Logistic regression descends the mean log loss of a weighted sum, from weights of zero."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_examples, as_whole
from guiapp.model.core.learner import CannotFit, Card
from guiapp.model.core.scaling import STANDARDISE, Scaling
from guiapp.model.learners.linear.descent import BATCH, LOG_LOSS, MOMENTUM, RATE, Descent
from guiapp.model.learners.linear.weighted_sum import LinearLearner, WeightedSum, terms_of, tie_width
from guiapp.model.progress import checkpoint
from guiapp.model.settings import Setting

EPOCHS = Setting("Epochs", "Each epoch is one pass downhill through all the training points.", 1, 5000, log=True)
MOST_STEPS, MOST_WORK = 3_000_000, 10**10
"""Each of these limits, on steps and on examples × weights × epochs, is about half a minute of work."""

_SURE = 40.0
"""These log odds round to a probability of 1."""


class TrainedLogistic(WeightedSum):
    """The weighted sum is the log odds of +."""

    title = "Logistic regression"

    @cached_property
    def losses(self) -> Floats:
        """Return the mean log loss of the training points at the start and after each epoch."""
        return self.losses_on(self.training, self.labels)

    def loss_on(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the mean log loss of these examples. With none, it is 0."""
        return float(replace(self, history=self.history[-1:]).losses_on(X, y)[0])

    def losses_on(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the mean log loss of these examples at the start and after each epoch. With none, it is 0."""
        X, y = as_examples(X, y, self.feature_count)
        terms, targets, totals = terms_of(X, self.scaling), y.astype(np.float64), np.empty(len(self.history))
        for epoch, weights in enumerate(self.history):
            checkpoint(epoch / len(self.history))
            totals[epoch] = LOG_LOSS.value(terms @ weights, targets).sum()
        return totals / max(len(y), 1)


class Logistic(LinearLearner, frozen=True, tag="logistic"):
    title = "Logistic regression"
    activities = ("fit_logistic",)

    learning_rate: Annotated[float, RATE] = 0.5
    epochs: Annotated[int, EPOCHS] = 200
    batch: Annotated[int | None, replace(BATCH, rare=True)] = None
    momentum: Annotated[float, replace(MOMENTUM, rare=True)] = 0.0
    standardise: Annotated[bool, STANDARDISE] = True
    seed: int = 0
    """This seeds the mini-batches. It has no control, because on the command line --seed is that of the split."""

    def __post_init__(self) -> None:
        super().__post_init__()
        as_whole(self.seed, "seed", 0)

    @property
    def card(self) -> Card:
        search = "Gradient descent in mini-batches, from zero" if self.batch else "Gradient descent, from zero"
        return Card("Straight lines, with a probability at each place", search, "Log loss")

    @property
    def descent(self) -> Descent:
        return Descent(self.learning_rate, self.batch, self.momentum, self.seed)

    def sweep_seconds(self, m: int) -> float:
        return self.epochs * (1e-5 * self.descent.steps_per_epoch(m) + 1e-8 * m)

    def learn(self, X: Floats, y: Bools) -> TrainedLogistic:
        X, y = self.checked(X, y)
        scaling, start = Scaling.for_training(X, self.standardise), np.zeros(X.shape[1] + 1)
        if y.all() or not y.any():
            start[-1] = _SURE if y.any() else -_SURE
            return TrainedLogistic(scaling, X.copy(), y.copy(), np.tile(start, (self.epochs + 1, 1)), 0.0)
        steps = self.descent.steps_per_epoch(len(y))
        if steps * self.epochs > MOST_STEPS or len(y) * len(start) * self.epochs > MOST_WORK:
            raise CannotFit(
                f"Descending to epoch {self.epochs:,} on {len(y):,} points would take too long. "
                "Use fewer epochs, larger batches or fewer points."
            )
        history = self.descent.path(LOG_LOSS, terms_of(X, scaling), y.astype(np.float64), start, self.epochs, steps)
        return TrainedLogistic(scaling, X.copy(), y.copy(), history, tie_width(scaling) * min(self.learning_rate, 1))
