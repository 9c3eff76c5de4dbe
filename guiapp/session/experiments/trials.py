"""Gathers the results of many trials, and lays one trial out on the fruit plane."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.model.theory.experiments.learning import BoxLearning
from guiapp.model.theory.experiments.real_valued import RealValuedLearning

SWEEP_TRIALS = 200
"""A chart of an experiment at many sizes runs this many trials at each size."""
REPORT_SECONDS = 0.06
"""Partial results come this often. A shorter run arrives whole, so a dragged slider does not flicker."""


@dataclass(frozen=True, eq=False)
class Trial:
    number: int
    X: Floats
    y: Bools
    wrong: Bools
    """(m,): the examples that the box gets wrong. With many boxes, none is marked."""
    truth: Floats
    """(corners, 2): the outline of the true + region."""
    boxes: tuple[Rect, ...]
    """The learned box, unless it is empty; the one bad box; or the survivors among many."""
    true_error: float
    ruled_out: tuple[Rect, ...] = ()
    """With many bad boxes, these are the ones that made a mistake."""
    grid: int | None = None
    unseen: Rect | None = None
    """The part of the plane that no training example can come from."""
    strips: tuple[tuple[Rect, int], ...] = ()
    """Each strip comes with the number of examples in it."""

    @property
    def mistakes(self) -> int:
        return int(self.wrong.sum())

    @property
    def training_error(self) -> float:
        return self.mistakes / len(self.y)


def so_far(chunks: Iterator[np.ndarray], trials: int) -> Iterator[np.ndarray]:
    """Yield all the chunks so far, joined together, every REPORT_SECONDS and at the end."""
    seen, done, reported = [], 0, time.monotonic()
    for chunk in chunks:
        seen.append(chunk)
        done += len(chunk)
        if done == trials or time.monotonic() - reported > REPORT_SECONDS:
            yield np.concatenate(seen)
            reported = time.monotonic()


def learning_trial(learning: BoxLearning | RealValuedLearning, number: int) -> Trial:
    """Draw one trial's examples again from its seed, and learn its hypothesis."""
    one = range(number, number + 1)
    (x, y, positive), learned = learning.examples(one), learning.learn(one)
    X = on_plane(np.column_stack([x[0], y[0]]))
    boxes = rects(learned.boxes[learned.boxes.any(1)])
    return Trial(
        number,
        X,
        positive[0],
        positive[0] != (boxes[0].contains(X) if boxes else False),
        on_plane(learning.truth.outline()),
        boxes,
        float(learned.true[0]),
        grid=learning.grid,
        unseen=rects(np.array([[learning.coverage, 1, 0, 1]]))[0] if learning.coverage < 1 else None,
    )


def on_plane(points: Floats) -> Floats:
    """Move points from the unit square to the fruit plane."""
    return FRUIT_PLANE.low + points * FRUIT_PLANE.span


def rects(boxes: Floats) -> tuple[Rect, ...]:
    """Move boxes, as rows of left, right, bottom and top, from the unit square to the fruit plane."""
    edges = FRUIT_PLANE.low.repeat(2) + boxes * FRUIT_PLANE.span.repeat(2)
    return tuple(Rect(*box) for box in edges.tolist())
