"""A histogram of trials that has a limit on one of its edges, so each bar is wholly within it or wholly past it."""

import math
from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints

BARS = 48


@dataclass(frozen=True, eq=False)
class Histogram:
    values: Floats
    """(trials,)"""
    limit: float
    edges: Floats
    shares: Floats
    """(bars,) of the trials."""
    past: Bools
    """(bars,)"""
    failures: int
    """Trials past the limit."""

    @classmethod
    def of(cls, values: Floats, limit: float, grain: float = 0.0, *, ties_fail: bool = False) -> "Histogram":
        """Values that are multiples of `grain` get bars a whole number of grains wide; others would show a comb."""
        low, high = min(0.0, values.min()), max(values.max(), min(limit, 1.0))
        width = (high - low) / BARS
        if grain:
            width = math.ceil(width / grain) * grain
        cut = limit + (-1e-10 if ties_fail else 1e-10)
        steps = np.arange(math.floor((low - cut) / width), math.floor((high - cut) / width) + 2)
        edges = cut + steps * width
        counts = np.histogram(values, edges)[0]
        past = steps[:-1] >= 0
        return cls(values, limit, edges, counts / len(values), past, int(counts[past].sum()))

    @property
    def failure_rate(self) -> float:
        return self.failures / len(self.values)

    @property
    def worst_trial(self) -> int:
        return int(self.values.argmax())

    def trial_near(self, value: float, after: int = -1) -> int:
        """A trial from the nearest bar that has any. Asking again, after that trial, gives the bar's next."""
        bars = self.edges.searchsorted(self.values, "right") - 1
        middles = (self.edges[bars] + self.edges[bars + 1]) / 2
        return next_trial(np.flatnonzero(bars == bars[np.abs(middles - value).argmin()]), after)


def next_trial(trials: Ints, after: int) -> int:
    """The first of some trials that comes after a given one, going round at the end."""
    return int(trials[trials.searchsorted(after, "right") % len(trials)])
