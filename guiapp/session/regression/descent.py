"""This module runs gradient descent on the Regression page's training points, and says how it went."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.geometry import Rect
from guiapp.model.learners.linear.descent import Descent
from guiapp.model.learners.linear.line import Valley
from guiapp.session.cache import cached
from guiapp.session.data.points import Examples
from guiapp.session.ranges import log_range
from guiapp.session.regression.state import DescentState, RegressionState

NEAR = 0.05
"""A descent has arrived once it stays within this share of its first distance from the best line."""
_CRAWL = 0.97
"""A descent crawls if a step leaves more than this share of the distance. It then needs over 100 steps."""
_CONTOURS = 10


class Outcome(Enum):
    STAYS = "stays"
    CONVERGES = "converges"
    DESCENDS = "descends"
    CRAWLS = "crawls"
    OVERSHOOTS = "overshoots"
    ZIGZAGS = "zigzags"
    WANDERS = "wanders"
    DIVERGES = "diverges"


@dataclass(frozen=True, eq=False)
class DescentRun:
    valley: Valley
    descent: Descent
    path: Floats
    """These are the (steps + 1, 2) places in the valley."""

    @property
    def last(self) -> int:
        return len(self.path) - 1

    @property
    def uses_mini_batches(self) -> bool:
        return self.descent.steps_per_epoch(len(self.valley.t)) > 1

    @property
    def rate_limit(self) -> float:
        return self.valley.rate_limit(self.descent.momentum)

    @cached_property
    def losses(self) -> Floats:
        return self.valley.losses(self.path)

    @cached_property
    def _offsets(self) -> Floats:
        offsets, (gentle, steep) = self.valley.offsets(self.path), self.valley.curvatures()[0]
        if gentle < steep * (1 - 1e-9):
            return offsets
        # A round valley has no direction of its own, so "across" is the line from the start through the bottom.
        turn = np.arctan2(*offsets[0])
        return offsets @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])

    @cached_property
    def _rounding(self) -> float:
        """Return the distance below which two places may differ only by rounding."""
        return 1e-9 * float(max(abs(self.valley.bottom).max(), abs(self.valley.t).max(), 1e-100))

    @property
    def starts_at_bottom(self) -> bool:
        return bool(np.hypot(*self._offsets[0]) <= self._rounding)

    @cached_property
    def remaining(self) -> Floats:
        """Return each step's distance from the best line, as a share of the first."""
        distances = np.hypot(*self._offsets.T)
        return distances / max(distances[0], self._rounding)

    @cached_property
    def arrival(self) -> int | None:
        """Return the step from which it stays near the best line, both on the map and in its loss."""
        excess = self.valley.excess(self.path)
        far = np.flatnonzero((self.remaining > NEAR) | (excess > NEAR**2 * excess[0]))
        step = int(far[-1]) + 1 if len(far) else 0
        return step if step <= self.last else None

    @cached_property
    def _crosses(self) -> Bools:
        """Mark the steps that cross the valley's floor from far enough away to matter."""
        across = self._offsets[:, 1]
        clear = abs(across[:-1]) > max(NEAR * abs(across[0]), self._rounding)
        return (np.sign(across[:-1]) * np.sign(across[1:]) < 0) & clear

    @property
    def crossings(self) -> int:
        return int(np.count_nonzero(self._crosses))

    @cached_property
    def rises(self) -> int:
        """Count the steps at which the loss rose by more than rounding."""
        return int(np.count_nonzero(self.losses[1:] > self.losses[:-1] * (1 + 1e-9) + self._rounding**2))

    def _diverges(self) -> bool:
        if self.uses_mini_batches:  # No formula covers their noise, so only what was seen counts.
            return bool(self.losses[-1] > 1000 * max(self.losses[0], np.mean(self.valley.t**2), self._rounding**2))
        # It diverges along each direction whose own limit the rate passes, unless it never moves that way.
        gentle, steep = self.valley.curvatures()[0]
        unstable = self.descent.learning_rate * np.array([gentle / steep, 1]) > self.rate_limit * (1 + 1e-9)
        return bool((unstable & (abs(self._offsets).max(axis=0) > self._rounding)).any())

    def _is_slow(self) -> bool:
        half = self.last // 2
        return bool(self.remaining[-1] > self.remaining[half] * _CRAWL ** (self.last - half))

    @cached_property
    def outcome(self) -> Outcome:
        if self._diverges():
            return Outcome.DIVERGES
        if self.uses_mini_batches and self.rises and self.arrival is None:
            return Outcome.WANDERS
        if self.starts_at_bottom:
            return Outcome.STAYS
        turns_straight_back = (self._crosses[1:] & self._crosses[:-1]).any()
        if self.crossings >= 3 and turns_straight_back and not self.uses_mini_batches:
            return Outcome.ZIGZAGS
        if self.rises and self.descent.momentum and not self.uses_mini_batches:
            return Outcome.OVERSHOOTS
        if self.arrival is not None:
            return Outcome.CONVERGES
        return Outcome.CRAWLS if self._is_slow() else Outcome.DESCENDS

    def step_of(self, settings: DescentState) -> int:
        """Return the step that is on show."""
        return self.last if settings.step is None else min(settings.step, self.last)

    def frame(self) -> Rect:
        """Return a view around the best line that holds (0, 0) and the start."""
        bottom, start = self.valley.bottom, self.path[0]
        size = float(max(abs(bottom).max(), self.valley.t.std(), 1e-100) if self.valley.t.any() else 1.0)
        across, up = np.maximum(2 * size, 1.05 * abs(start - bottom)).tolist()
        return Rect(bottom[0] - across, bottom[0] + across, bottom[1] - up, bottom[1] + up)

    def loss_range(self) -> tuple[float, float]:
        """Return the ends of a log axis for the losses. It leaves off the heights that a divergence reaches."""
        first = float(np.clip(self.losses[0], 1e-200, 1e250))
        highest = min(float(self.losses.max()), 100 * first)
        return log_range(max(self.valley.least_loss, first * 1e-6), max(highest, first))


@cached(2)
def _valley(training: Examples, standardise: bool) -> Valley:
    x, t = np.ascontiguousarray(training.X.T)
    return Valley.of(x, t, standardise)


@cached(2)
def _run(training: Examples, settings: DescentState) -> DescentRun:
    valley = _valley(training, settings.standardise)
    descent = Descent(settings.learning_rate, settings.batch, settings.momentum)
    start = valley.place(np.array([settings.intercept, settings.slope]))
    return DescentRun(valley, descent, valley.path(descent, start, settings.steps))


def descent_run(state: RegressionState) -> DescentRun:
    """Return the whole descent, whichever step is on show. There must be a training point."""
    return _run(state.training, state.descent.but(step=None))


def contours(valley: Valley, view: Rect) -> list[tuple[float, Floats]]:
    """Return evenly spaced contours that fill a view, from the outermost inwards, each with its loss."""
    highest, reach = float(valley.excess(view.corners()).max()), 2 * float(np.hypot(*view.span))
    excesses = [highest * (ring / (_CONTOURS + 1)) ** 2 for ring in range(_CONTOURS, 0, -1)]
    return [(valley.least_loss + excess, valley.contour(excess, reach)) for excess in excesses]


def starting_at(settings: DescentState, valley: Valley, place: Floats) -> DescentState:
    """Return the settings with their start at a place in the valley."""
    intercept, slope = np.clip(valley.lines(place), -1e18, 1e18).tolist()
    return settings.but(intercept=intercept, slope=slope)
