"""A histogram of trials in which each bar is wholly within a limit or wholly past it."""

import math
from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints

BARS = 40


@dataclass(frozen=True, eq=False)
class Histogram:
    values: Floats
    """(trials,): the value of each trial."""
    limit: float
    edges: Floats
    counts: Ints
    past: Bools
    """(bars,): which lie past the limit."""

    @classmethod
    def of(cls, values: Floats, limit: float, grain: float = 0.0, *, ties_fail: bool = False) -> "Histogram":
        """Count the values into bars, of which none straddles the limit.

        Values that differ by multiples of `grain` get bars whole grains wide; other bars would show a comb.
        """
        low, high = min(0.0, values.min()), max(values.max(), min(limit, 1.0))
        width = (high - low) / BARS
        cut = limit + (-1e-10 if ties_fail else 1e-10)
        if grain:
            width = math.ceil(width / grain) * grain
            # Midway between two values that can occur, so that each bar stands over its values.
            midway = values[0] + (math.floor((cut - values[0]) / grain) + 0.5) * grain
            # Absolute values lie on two such series, and the cut must not pass any of the other's.
            cut = midway if np.array_equal(values >= midway, values >= cut) else cut
        steps = np.arange(math.floor((low - cut) / width), math.floor((high - cut) / width) + 2)
        edges = cut + steps * width
        return cls(values, limit, edges, np.histogram(values, edges)[0], steps[:-1] >= 0)

    @property
    def shares(self) -> Floats:
        return self.counts / len(self.values)

    @property
    def failures(self) -> int:
        return int(self.counts[self.past].sum())

    @property
    def failure_rate(self) -> float:
        return self.failures / len(self.values)

    @property
    def worst_trial(self) -> int:
        return int(self.values.argmax())

    def bar_of(self, value: float) -> int:
        return int(self.edges.searchsorted(value, "right")) - 1

    def trial_near(self, value: float, after: int = -1) -> int:
        """Return a trial from the nearest bar that has any. Asking again, after that trial, gives the bar's next."""
        filled = np.flatnonzero(self.counts)
        middles = (self.edges[filled] + self.edges[filled + 1]) / 2
        return next_trial(self.trials_in(int(filled[np.abs(middles - value).argmin()])), after)

    def trial_beside(self, trial: int, step: int) -> int:
        """Return a trial from the bar that many filled bars along."""
        filled = np.flatnonzero(self.counts)
        place = filled.searchsorted(self.bar_of(self.values[trial])) + step
        return next_trial(self.trials_in(int(filled.take(place, mode="clip"))), trial)

    def trials_in(self, bar: int) -> Ints:
        return np.flatnonzero((self.edges[bar] <= self.values) & (self.values < self.edges[bar + 1]))


def next_trial(trials: Ints, after: int) -> int:
    """Return the first of some trials that comes after a given one, going round at the end."""
    return int(trials[trials.searchsorted(after, "right") % len(trials)])
