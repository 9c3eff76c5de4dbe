"""Draw m examples, learn the real-valued box or stump with the fewest mistakes, and measure it: many times over."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.box.search import best_box
from guiapp.model.theory.experiments.draws import chunks, uniforms
from guiapp.model.theory.experiments.learning import Learned
from guiapp.model.theory.experiments.trial_boxes import tightest_boxes
from guiapp.model.theory.experiments.truths import BoxTruth, true_errors


@dataclass(frozen=True)
class RealValuedLearning:
    space: str
    """Either "box" or "stump"."""
    m: int
    noise: float = 0.0
    seed: int = 0

    truth = BoxTruth(0.05, 0.7)
    """It lies near a corner, so that a stump does better than one label for all."""
    grid = None
    coverage = 1.0

    def examples(self, trials: range) -> tuple[Floats, Floats, Bools]:
        """Return the examples' x, y and label, each (trials, m)."""
        x, y, flips = uniforms(self.seed, trials, 3, self.m).swapaxes(0, 1)
        return x, y, self.truth.contains(x, y) ^ (flips < self.noise)

    def learn(self, trials: range) -> Learned:
        x, y, positive = self.examples(trials)
        if self.space == "stump":
            boxes = best_stumps(x, y, positive)
        elif self.noise:
            samples = zip(np.stack([x, y], axis=2), positive, strict=True)
            boxes = np.array([best_box(*sample) or (0.0,) * 4 for sample in samples])
        else:
            boxes = tightest_boxes(x, y, positive, None)
        left, right, bottom, top = boxes.T[..., None]
        inside = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
        return Learned(boxes, (inside != positive).mean(axis=1), true_errors(self.truth, boxes, self.noise))

    def run(self, count: int) -> Iterator[Learned]:
        searches = self.space == "box" and self.noise
        return map(self.learn, chunks(count, self.m + 20_000 if searches else self.m))


def best_stumps(x: Floats, y: Floats, positive: Bools) -> Floats:
    """Return the + side of each trial's stump with the fewest mistakes, as a box on the unit square."""
    trials = np.arange(len(x))
    gains: list[Ints] = []
    cuts = []
    for values in (x, y):
        order = values.argsort(axis=1)
        ordered = np.take_along_axis(values, order, axis=1)
        # (trials, m + 1): each threshold, and the positives less the negatives below it.
        thresholds = np.pad((ordered[:, 1:] + ordered[:, :-1]) / 2, ((0, 0), (1, 1)), constant_values=(0, 1))
        below = np.pad(np.where(np.take_along_axis(positive, order, axis=1), 1, -1).cumsum(axis=1), ((0, 0), (1, 0)))
        for gain in (below[:, -1:] - below, below):
            gains.append(gain.max(axis=1))
            cuts.append(thresholds[trials, gain.argmax(axis=1)])
    side = np.argmax(gains, axis=0)
    boxes = np.tile([0.0, 1.0], (len(x), 2))
    boxes[trials, side] = np.array(cuts)[side, trials]
    return boxes
