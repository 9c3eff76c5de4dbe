"""This module descends a line's mean squared error, which is a valley over its intercept and its slope."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Floats, as_numbers, as_whole
from guiapp.model.learners.linear.descent import BATCH, FARTHEST, MOMENTUM, RATE, SQUARED_LOSS, Descent
from guiapp.model.learners.regression import as_pairs

_MOST_STEPS = 10_000_000


def gradient_descent(
    x: ArrayLike,
    t: ArrayLike,
    learning_rate: float = 0.1,
    steps: int = 50,
    *,
    batch: int | None = None,
    momentum: float = 0.0,
    start: ArrayLike = (0.0, 0.0),
    standardise: bool = False,
    seed: int = 0,
) -> Floats:
    """Return the (steps + 1, 2) intercepts and slopes of a descent of the mean squared error, with the start first.

    They are always in the units of x and t, even if the descent works on standardised x.
    """
    x, t = as_pairs(x, t)
    if not len(x):
        raise ValueError("gradient descent needs at least one example")
    RATE.check("learning_rate", learning_rate)
    BATCH.check("batch", batch)
    MOMENTUM.check("momentum", momentum)
    if as_whole(steps, "steps", 0) > _MOST_STEPS:
        raise ValueError(f"steps must be at most {_MOST_STEPS:,}, not {steps:,}")
    line = as_numbers(start, "start")
    if line.shape != (2,) or abs(line).max() > FARTHEST:
        raise ValueError(f"start must be an intercept and a slope within ±{FARTHEST:g}")
    valley = Valley.of(x, t, standardise)
    descent = Descent(learning_rate, batch, momentum, as_whole(seed, "seed", 0))
    return valley.lines(valley.path(descent, valley.place(line), steps))


@dataclass(frozen=True, eq=False)
class Valley:
    """A valley is the mean squared error of every line on some examples.

    A place in it is an intercept and a slope in u = (x − centre) / spread. Without standardising, u is x.
    """

    u: Floats
    t: Floats
    centre: float
    spread: float
    mean: float
    variance: float
    """The mean and the variance of u fix the valley's shape."""
    bottom: Floats
    """This is the least-squares line. If u never varies, it is the level one of many."""
    least_loss: float

    @classmethod
    def of(cls, x: Floats, t: Floats, standardise: bool = False) -> Self:
        """Return the valley of these examples. With `standardise`, u has a mean of 0 and a variance of 1."""
        varies = np.ptp(x) > 0 and x.var() > 1 / FARTHEST**2
        if not standardise:
            centre, spread = 0.0, 1.0
        elif varies:
            centre, spread = float(x.mean()), float(x.std())
        else:
            centre, spread = float(x[0]), 1.0
        u = (x - centre) / spread

        # The least-squares line passes through the two means, and its slope is covariance / variance.
        mean_u, mean_t = float(u.mean()), t.mean()
        centred_u, centred_t = u - mean_u, t - mean_t
        variance = slope = 0.0
        if varies:
            variance = float(u.var())
            slope = float(np.mean(centred_u * centred_t)) / variance
        intercept = mean_t - slope * mean_u
        least_loss = float(np.mean((centred_t - slope * centred_u) ** 2))
        return cls(u, t, centre, spread, mean_u, variance, np.array([intercept, slope]), least_loss)

    def place(self, line: Floats) -> Floats:
        """Convert an intercept and a slope in x to those in u."""
        return np.array([line[0] + line[1] * self.centre, line[1] * self.spread])

    def lines(self, places: Floats) -> Floats:
        """Convert (..., 2) intercepts and slopes in u to those in x."""
        slopes = places[..., 1] / self.spread
        return np.stack([places[..., 0] - slopes * self.centre, slopes], axis=-1)

    def path(self, descent: Descent, start: Floats, steps: int) -> Floats:
        terms = np.column_stack([np.ones(len(self.u)), self.u])
        return descent.path(SQUARED_LOSS, terms, self.t, start, steps)

    @np.errstate(over="ignore")
    def excess(self, places: Floats) -> Floats:
        """Return how far the loss at (..., 2) places is above the least. It stops at 1e300."""
        intercepts, slopes = np.moveaxis(places - self.bottom, -1, 0)
        return np.minimum((intercepts + slopes * self.mean) ** 2 + (slopes * math.sqrt(self.variance)) ** 2, 1e300)

    def losses(self, places: Floats) -> Floats:
        return self.least_loss + self.excess(places)

    def curvatures(self) -> tuple[Floats, Floats]:
        """Return the eigenvalues of the loss's second derivatives, and their directions as rows.

        The first runs along the valley, and the second runs steeply across it.
        """
        values, vectors = np.linalg.eigh(2 * np.array([[1, self.mean], [self.mean, self.mean**2 + self.variance]]))
        # Rounding would swamp the smaller one in a narrow valley, so it comes from the determinant.
        return np.array([4 * self.variance / values[1], values[1]]), vectors.T

    def rate_limit(self, momentum: float = 0.0) -> float:
        """Return the learning rate above which a descent on all the examples diverges."""
        return 2 * (1 + momentum) / float(self.curvatures()[0][1])

    def offsets(self, places: Floats) -> Floats:
        """Return how far (n, 2) places lie from the nearest best line, along the valley and across it."""
        offsets = (places - self.bottom) @ self.curvatures()[1].T
        if not self.variance:  # The whole floor of the valley is best.
            offsets[:, 0] = 0
        return offsets

    def contour(self, excess: float, reach: float) -> Floats:
        """Return the ellipse on which the loss is this far above the least, cut off at `reach` from the bottom."""
        (gentle, steep), directions = self.curvatures()
        length = min(math.sqrt(2 * excess) / math.sqrt(gentle), reach) if gentle else reach
        turns = np.linspace(0, 2 * np.pi, 96, endpoint=False)
        along = length * np.cos(turns)
        across = np.sqrt(np.maximum(2 * excess - gentle * along**2, 0) / steep)
        return self.bottom + np.column_stack([along, np.copysign(across, np.sin(turns))]) @ directions
