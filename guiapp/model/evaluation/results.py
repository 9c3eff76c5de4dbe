"""What a row of fits gives on some examples, or in a world. Every metric is a formula of one of these results.

There are three kinds, from the quickest to the fullest: mean errors, confusion matrices and scores. A result does not
depend on the metric's own settings, so a new cost or threshold is measured without fitting anything again.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.worlds.distribution import Distribution
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World

_PROBES = 1 << 14
"""Scores in a world are read at this many evenly spread points."""


class Fits(Protocol):
    """Classifiers in a row, by size or by step, answer these questions together. Each answer has a row for each."""

    def errors(self, X: Floats, y: Bools) -> Floats: ...
    def disagreements(self, world: World) -> Floats: ...
    def scores(self, X: Floats) -> Floats: ...


class MeanErrors(NamedTuple):
    """Each classifier has a share of mistakes, and each regression curve has a mean squared error."""

    values: Floats

    @classmethod
    def on_examples(cls, fits: Any, X: Floats, y: Any) -> "MeanErrors":
        return cls(fits.errors(X, y))

    @classmethod
    def in_world(cls, fits: Any, world: World | CurveWorld) -> "MeanErrors":
        if isinstance(world, CurveWorld):
            return cls(world.true_errors(fits.at))
        return cls(world.with_noise(fits.disagreements(world)))


class Confusion(NamedTuple):
    """Each cell of the confusion matrix has a value for each fit: a count of examples, or a probability in a world."""

    true_positive: Floats
    false_negative: Floats
    false_positive: Floats
    true_negative: Floats

    @classmethod
    def of_mistakes(cls, misses: Floats, false_alarms: Floats, positives: Any, negatives: Any) -> "Confusion":
        return cls(positives - misses, misses, false_alarms, negatives - false_alarms)

    @classmethod
    def on_examples(cls, fits: Fits, X: Floats, y: Bools) -> "Confusion":
        """Count the mistakes on each class in turn, which keeps each learner's own quick way of counting them."""

        def mistakes(rows: Bools) -> Any:
            return np.rint(fits.errors(X[rows], y[rows]) * rows.sum()) if rows.any() else 0.0

        misses, false_alarms = np.broadcast_arrays(mistakes(y), mistakes(~y))
        return cls.of_mistakes(misses, false_alarms, y.sum(), (~y).sum())

    @classmethod
    def in_world(cls, fits: Fits, world: World) -> "Confusion":
        """Solve for the cells from the true error and P(h = +), so that they are as exact as the true error is.

        P(h = +) is the error in a world whose truth is − everywhere. The misses and the false alarms add up to the
        error, and the false alarms exceed the misses by P(h = +) − P(y = +).
        """
        error = world.with_noise(fits.disagreements(world))
        says_positive = fits.disagreements(replace(world, distribution=_all_negative(world.distribution)))
        positives = world.with_noise(world.positive_share)
        misses = np.clip((error - says_positive + positives) / 2, 0, np.minimum(error, positives))
        return cls.of_mistakes(misses, error - misses, positives, 1 - positives)

    @property
    def total(self) -> Floats:
        return self.true_positive + self.false_negative + self.false_positive + self.true_negative


@lru_cache(maxsize=2)
def _all_negative(distribution: Distribution) -> Distribution:
    return replace(distribution, field=lambda u, v: np.full_like(u + v, -1.0), lines=())


class Scores(NamedTuple):
    """Each fit gives each point a score, from 0 for surely − to 1 for surely +."""

    values: Floats
    """(fits, points)."""
    positive: Floats
    """(points,): the chance that the point's label is +. It is 0 or 1 for an example."""

    @classmethod
    def on_examples(cls, fits: Fits, X: Floats, y: Bools) -> "Scores":
        return cls(fits.scores(X), y.astype(np.float64))

    @classmethod
    def in_world(cls, fits: Fits, world: World) -> "Scores":
        probes = world.probes(_PROBES)
        return cls(fits.scores(probes), world.with_noise(world.truth(probes).astype(np.float64)))

    def confusion(self, threshold: float) -> Confusion:
        """Return the confusion matrices of saying + where the score is above the threshold."""
        said, positive, negative = self.values > threshold, self.positive, 1 - self.positive
        return Confusion(said @ positive, ~said @ positive, said @ negative, ~said @ negative)


Results = MeanErrors | Confusion | Scores
