"""How long bad boxes survive: how many random examples they get right before their first mistake."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.streams import Stream
from guiapp.model.theory.experiments.draws import chunks, uniforms
from guiapp.model.theory.experiments.truths import BoxTruth, true_errors

TRUTH = BoxTruth()
BLOCK = 20


def bad_boxes(epsilon: float, count: int) -> Floats:
    """Return (count, 4) boxes of true error ε. They are fixed in advance, so no run's seed moves them."""
    if not 0 < epsilon < 0.25:
        raise ValueError(f"epsilon must be between 0 and 0.25, the error of the empty box, not {epsilon!r}")
    # Each box moves the truth's edges at its own speeds; bisection finds when the error is ε.
    speeds = Stream.BAD_BOXES.generator(2).normal(size=(count, 4))
    early, late = np.zeros((count, 1)), np.full((count, 1), 1e6)
    for _ in range(70):
        time = (early + late) / 2
        boxes = (np.array([TRUTH.low, TRUTH.high] * 2) + time * speeds).clip(0, 1)
        too_good = (true_errors(TRUTH, boxes) < epsilon)[:, None]
        early, late = np.where(too_good, time, early), np.where(too_good, late, time)
    return boxes


@dataclass(frozen=True, eq=False)
class Survival:
    boxes: Floats
    horizon: int
    """A trial has this many examples. A sample of m is the first m of them."""
    seed: int = 0

    def examples(self, trials: range) -> tuple[Floats, Floats, Bools]:
        """Return the examples' x, y and label, each (trials, horizon)."""
        x, y = uniforms(self.seed, trials, 2, self.horizon).swapaxes(0, 1)
        return x, y, TRUTH.contains(x, y)

    def mistakes(self, trial: int) -> Bools:
        """Return a (horizon, boxes) array of which boxes get each example of one trial wrong."""
        wrong = self._wrong(*self.examples(range(trial, trial + 1)))[0]
        return np.unpackbits(wrong.view(np.uint8), -1, len(self.boxes)).astype(bool)

    def lifetimes(self, trials: range) -> Ints:
        """Return for each trial the most examples that any of the boxes survives."""
        examples = self.examples(trials)
        lifetimes, alive = np.zeros(len(trials), np.intp), np.arange(len(trials))
        ruled_out = np.zeros((len(trials), 1, self._every_box.size), np.uint64)
        # Most trials are over early, so they go a block of examples at a time and drop out.
        for start in range(0, self.horizon, BLOCK):
            wrong = self._wrong(*(values[alive, start : start + BLOCK] for values in examples))
            # (alive, block, words): a bit for each box that has made a mistake so far.
            ruled_out = ruled_out | np.bitwise_or.accumulate(wrong, axis=1)
            survives = np.logical_or.reduce(ruled_out != self._every_box, axis=2)
            lifetimes[alive] += survives.sum(1)
            alive, ruled_out = alive[survives[:, -1]], ruled_out[survives[:, -1], -1:]
        return lifetimes

    def run(self, count: int) -> Iterator[Ints]:
        return map(self.lifetimes, chunks(count, self.horizon))

    def _wrong(self, x: np.ndarray, y: np.ndarray, positive: np.ndarray) -> np.ndarray:
        """Return for each example one bit for each box, which is set if that box gets it wrong."""
        (x_edges, across), (y_edges, up) = self._spans
        inside = across[x_edges.searchsorted(x, "right")] & up[y_edges.searchsorted(y, "right")]
        return inside ^ np.where(positive[..., None], self._every_box, np.uint64(0))

    @cached_property
    def _every_box(self) -> np.ndarray:
        return _as_bits(np.ones((1, len(self.boxes)), bool))

    @cached_property
    def _spans(self) -> list[tuple[Floats, np.ndarray]]:
        """For each axis, the sorted edges and (edges + 1, words) the boxes that span each gap between them."""
        spans = []
        for low, high in (self.boxes.T[:2], self.boxes.T[2:]):
            edges = np.unique([low, high])
            starts = np.append(-np.inf, edges)[:, None]
            spans.append((edges, _as_bits((low <= starts) & (starts < high))))
        return spans


def _as_bits(flags: Bools) -> np.ndarray:
    return np.packbits(np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64))), axis=1).view(np.uint64)


def surviving_share(lifetimes: Ints, horizon: int) -> Floats:
    """Return the share of trials with a survivor after 0, 1, …, `horizon` examples."""
    return np.bincount(lifetimes, minlength=horizon + 1)[::-1].cumsum()[::-1] / len(lifetimes)
