"""Draw m examples, learn a box, and measure its true error: many times over."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.theory.experiments.draws import chunks, uniforms
from guiapp.model.theory.experiments.trial_boxes import best_grid_boxes, tightest_boxes
from guiapp.model.theory.experiments.truths import BoxTruth, DiscTruth, Truth, true_errors


class Learned(NamedTuple):
    boxes: Floats
    """(trials, 4) on the unit square."""
    training: Floats
    true: Floats


@dataclass(frozen=True)
class BoxLearning:
    m: int
    grid: int | None = 20
    """The cells on a side of the grid. None lets edges lie anywhere, which needs a true box and no noise."""
    disc: bool = False
    noise: float = 0.0
    coverage: float = 1.0
    """Training examples come from this share of the plane, on the left. True error is always over all of it."""
    distinct: int | None = None
    """Only this many examples are drawn, and then repeated."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.grid is None and not self.realisable:
            raise ValueError("real-valued boxes need a box for the truth and no label noise")

    @property
    def realisable(self) -> bool:
        """Whether some box is sure to be consistent."""
        return not (self.disc or self.noise)

    @property
    def truth(self) -> Truth:
        if self.disc:
            return DiscTruth()
        return BoxTruth.on_grid(self.grid) if self.grid else BoxTruth()

    def examples(self, trials: range) -> tuple[Floats, Floats, Bools]:
        """Return the examples' x, y and label, each (trials, m)."""
        drawn = uniforms(self.seed, trials, 3 if self.noise else 2, min(self.distinct or self.m, self.m))
        if drawn.shape[2] < self.m:
            drawn = drawn[:, :, np.arange(self.m) % drawn.shape[2]]
        x, y = drawn[:, 0] * self.coverage, drawn[:, 1]
        positive = self.truth.contains(x, y)
        return x, y, positive ^ (drawn[:, 2] < self.noise) if self.noise else positive

    def learn(self, trials: range) -> Learned:
        x, y, positive = self.examples(trials)
        if self.grid and not self.realisable:
            boxes, mistakes = best_grid_boxes(x, y, positive, self.grid)
        else:
            # The tightest box lies within the truth, so it holds every positive and no negative.
            boxes, mistakes = tightest_boxes(x, y, positive, self.grid), np.zeros(len(trials), np.intp)
        return Learned(boxes, mistakes / self.m, true_errors(self.truth, boxes, self.noise))

    def run(self, count: int) -> Iterator[Learned]:
        search = self.grid**2 // 2 if self.grid and not self.realisable else 0
        return map(self.learn, chunks(count, self.m + search))
