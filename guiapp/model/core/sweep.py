"""Fits at several sizes, and to many training sets."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.worlds.world import World

Size = Any
"""The value of a size setting: a whole or a real number, or None for no limit."""


def size_array(sizes: Sequence[Size]) -> NDArray[Any]:
    return np.array(sizes) if all(isinstance(size, Real) for size in sizes) else np.fromiter(sizes, dtype=object)


def simplest_within(sizes: NDArray[Any], errors: Floats, limit: float, larger_is_simpler: bool) -> Size:
    """Return the simplest size whose error is at most the limit.

    None means no limit, so it is the largest size. Values such as names have no order of simplicity. Of those, this
    returns the first with the least error.
    """
    if sizes.dtype == object and not all(size is None or isinstance(size, Real) for size in sizes.tolist()):
        return sizes[errors.argmin()]
    allowed = sizes[errors <= limit + abs(limit) * 1e-9].tolist()
    simplest = max if larger_is_simpler else min
    return simplest(allowed, key=lambda size: math.inf if size is None else size)


def scores_of(hypothesis: Hypothesis, X: Floats) -> Floats:
    """Return the points' scores. A hypothesis that has no score gives ±∞, so no threshold changes its answers."""
    if (score := hypothesis.score) is None:
        return np.where(hypothesis.decide(X), np.inf, -np.inf)
    return score.at(X)


class SizeSweep:
    """A sweep holds one hypothesis for each model size, all fitted to the same examples.

    Learners that can share work between sizes subclass this.
    """

    def __init__(self, sizes: Sequence[Size], hypotheses: Sequence[Hypothesis]) -> None:
        self.sizes = tuple(sizes)
        self.hypotheses = hypotheses

    @staticmethod
    def of_one(hypothesis: Hypothesis) -> "SizeSweep":
        """Return a sweep of one hypothesis, so that it can be measured just as a curve is."""
        return SizeSweep([0], [hypothesis])

    def predictions(self, X: Floats) -> Bools:
        """Return the (sizes, points) labels that the hypotheses give."""
        return np.array([hypothesis.decide(X) for hypothesis in self.hypotheses])

    def scores(self, X: Floats) -> Floats:
        """Return the (sizes, points) scores."""
        return np.array([scores_of(hypothesis, X) for hypothesis in self.hypotheses])

    def errors(self, X: Floats, y: Bools) -> Floats:
        """Return each size's share of mistakes. There must be at least one example."""
        return (self.predictions(X) != y).mean(axis=1)

    def disagreements(self, world: World) -> Floats:
        """Return each size's P(h ≠ f)."""
        return np.array([hypothesis.disagreement(world) for hypothesis in self.hypotheses])


class Tally(NamedTuple):
    """A tally sums up what fits to many training sets say, for each model size."""

    votes: Floats
    """(sizes, probes): the share of fits that say +."""
    training_error: Floats
    """(sizes,): the mean over the training sets."""
