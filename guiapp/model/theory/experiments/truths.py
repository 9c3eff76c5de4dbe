"""Ground truths on the unit square whose overlap with a box is known exactly.

Boxes are (n, 4) arrays of left, right, bottom, top. The empty box is all zeros.
"""

from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.geometry import Rect


@dataclass(frozen=True)
class BoxTruth:
    low: float = 0.25
    high: float = 0.75

    @classmethod
    def on_grid(cls, g: int) -> "BoxTruth":
        """Return a square on the lines of a g×g grid, about half as wide as the plane."""
        first = (g + 1) // 4
        return cls(first / g, (first + g // 2) / g)

    def contains(self, x: Floats, y: Floats) -> Bools:
        return (x >= self.low) & (x < self.high) & (y >= self.low) & (y < self.high)

    def overlap(self, boxes: Floats) -> Floats:
        return areas(boxes.clip(self.low, self.high))

    def outline(self) -> Floats:
        return Rect(self.low, self.high, self.low, self.high).corners()


@dataclass(frozen=True)
class DiscTruth:
    """It is centred on the plane, and no box matches it."""

    radius: float = 0.35

    def contains(self, x: Floats, y: Floats) -> Bools:
        return (x - 0.5) ** 2 + (y - 0.5) ** 2 <= self.radius**2

    def overlap(self, boxes: Floats) -> Floats:
        left, right, bottom, top = ((boxes - 0.5) / self.radius).clip(-1, 1).T
        inside = _corner(right, top) - _corner(left, top) - _corner(right, bottom) + _corner(left, bottom)
        return inside * self.radius**2

    def outline(self) -> Floats:
        angle = np.linspace(0, 2 * np.pi, 180, endpoint=False)
        return 0.5 + self.radius * np.column_stack([np.cos(angle), np.sin(angle)])


Truth = BoxTruth | DiscTruth


def areas(boxes: Floats) -> Floats:
    return (boxes[:, 1] - boxes[:, 0]).clip(0) * (boxes[:, 3] - boxes[:, 2]).clip(0)


def true_errors(truth: Truth, boxes: Floats, noise: float = 0.0) -> Floats:
    """Return each box's true error under uniform points, rounded so that 40 cells of 400 is exactly 0.1."""
    positive = truth.overlap(np.array([[0.0, 1.0, 0.0, 1.0]]))
    disagreement = areas(boxes) + positive - 2 * truth.overlap(boxes)
    return np.round(noise + (1 - 2 * noise) * disagreement.clip(0), 12)


def _corner(x: Floats, y: Floats) -> Floats:
    """Return the signed area of the unit disc within the rectangle from its centre to (x, y)."""

    def under_arc(t: Floats) -> Floats:
        return (t * np.sqrt(1 - t**2) + np.arcsin(t)) / 2

    width, height = np.abs(x), np.abs(y)
    flat = np.minimum(width, np.sqrt(1 - height**2))
    return np.sign(x * y) * (flat * height + under_arc(width) - under_arc(flat))
