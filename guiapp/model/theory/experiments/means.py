"""Training error as a sample mean: hypotheses that each err on an example, independently, with the same chance."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.theory.experiments.draws import chunks, uniforms


@dataclass(frozen=True)
class SampleMeans:
    m: int
    true_error: float
    hypotheses: int = 1
    seed: int = 0

    def training_errors(self, trials: range) -> Floats:
        """Return the training errors, (trials, hypotheses)."""
        return self._training_error(uniforms(self.seed, trials, self.hypotheses))

    def best_gaps(self, trials: range) -> Floats:
        """Return each trial's true error less its lowest training error, rounded so that 0.5 − 0.4 reaches 0.1."""
        lowest = uniforms(self.seed, trials, self.hypotheses).min(1)
        return np.round(self.true_error - self._training_error(lowest), 12)

    def run(self, count: int) -> Iterator[Floats]:
        return map(self.best_gaps, chunks(count, 1 + self.hypotheses // 8))

    def _training_error(self, uniform: Floats) -> Floats:
        """Turn uniform numbers into training errors, through the quantile function of the binomial distribution."""
        return self._at_most.searchsorted(uniform, "right") / self.m

    @cached_property
    def _at_most(self) -> Floats:
        """(m,): the chance of at most 0, 1, … m − 1 mistakes."""
        k = np.arange(self.m)
        ln_ways = np.append(0, np.log((self.m - k) / (k + 1)).cumsum()[:-1])
        return np.exp(ln_ways + k * np.log(self.true_error) + (self.m - k) * np.log1p(-self.true_error)).cumsum()


def tail(values: Floats, thresholds: Floats) -> Floats:
    """Return the share of the values at or above each threshold."""
    return (len(values) - np.sort(values).searchsorted(thresholds)) / len(values)
