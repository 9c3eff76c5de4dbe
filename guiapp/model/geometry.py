"""This module describes rectangles on the plane."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats


class Rect(NamedTuple):
    """This is a closed, axis-parallel rectangle in the user's units."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def low(self) -> Floats:
        return np.array([self.left, self.bottom])

    @property
    def high(self) -> Floats:
        return np.array([self.right, self.top])

    @property
    def span(self) -> Floats:
        return self.high - self.low

    def corners(self) -> Floats:
        """Return the (4, 2) corners, anticlockwise from the bottom left."""
        left, right, bottom, top = self
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], dtype=np.float64)

    def centres(self, count: int) -> Floats:
        """Return the (count², 2) centres of a grid's cells, row by row from the bottom left, without overflow."""
        steps = (np.arange(count) + 0.5) / count
        shares = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        return self.low * (1 - shares) + self.high * shares

    def contains(self, X: Floats) -> Bools:
        return (X[:, 0] >= self.left) & (X[:, 0] <= self.right) & (X[:, 1] >= self.bottom) & (X[:, 1] <= self.top)

    @classmethod
    def around(cls, X: Floats) -> "Rect":
        """Return the tightest rectangle around at least one point."""
        return cls(float(X[:, 0].min()), float(X[:, 0].max()), float(X[:, 1].min()), float(X[:, 1].max()))


FRUIT_PLANE = Rect(0.0, 1.0, 0.0, 200.0)
"""Colour runs across from green to red, and weight runs up in grams."""
