"""The four strips inside the true box, and how soon the examples reach them all."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.streams import Stream
from guiapp.model.theory.experiments.draws import chunks
from guiapp.model.theory.experiments.truths import BoxTruth

TRUTH = BoxTruth()
_WIDTH = TRUTH.high - TRUTH.low


@dataclass(frozen=True)
class Strips:
    epsilon: float
    seed: int = 0

    @property
    def depth(self) -> float:
        """The depth of a strip of probability ε/4."""
        return self.epsilon / 4 / _WIDTH

    @property
    def boxes(self) -> Floats:
        """(4, 4): the left, right, bottom and top strips."""
        boxes = np.tile([TRUTH.low, TRUTH.high], (4, 2))
        boxes[range(4), [1, 0, 3, 2]] = [TRUTH.low + self.depth, TRUTH.high - self.depth] * 2
        return boxes

    def examples(self, trials: range, m: int) -> tuple[Floats, Floats, Bools]:
        """Return the examples' x, y and label, each (trials, m). A larger m adds to the same examples."""
        drawn = np.array([Stream.STRIP_TRIALS.generator(self.seed, trial).random((m, 2)) for trial in trials])
        x, y = drawn[..., 0], drawn[..., 1]
        return x, y, TRUTH.contains(x, y)

    def hits(self, trial: int, m: int) -> Bools:
        """Return a (4, m) array of which examples lie in each strip."""
        return _distances(*self.examples(range(trial, trial + 1), m))[:, 0] < self.depth

    def waits(self, trials: range, horizon: int) -> Ints:
        """Return for each trial the most examples that leave a strip empty, and that leave the error over ε."""
        left, right, bottom, top = gaps = np.minimum.accumulate(_distances(*self.examples(trials, horizon)), axis=2)
        error = _WIDTH**2 - (_WIDTH - left - right).clip(0) * (_WIDTH - bottom - top).clip(0)
        return np.column_stack([(gaps >= self.depth).any(axis=0).sum(axis=1), (error > self.epsilon).sum(axis=1)])

    def run(self, count: int, horizon: int) -> Iterator[Ints]:
        return (self.waits(trials, horizon) for trials in chunks(count, 4 * horizon))


def _distances(x: Floats, y: Floats, positive: Bools) -> Floats:
    """Return the (4, trials, m) distances from the true box's sides. A − example counts as far from them all."""
    return np.where(positive, [x - TRUTH.low, TRUTH.high - x, y - TRUTH.low, TRUTH.high - y], 1.0)
