"""Five infinite hypothesis spaces: the labellings that each gives some points, and a hypothesis for each labelling."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.contours import rings_above_zero
from guiapp.model.geometry import Rect
from guiapp.model.theory.shattering.linear import SeparatingCurves, Terms, curves_through


def labels_of(labellings: Ints | int, m: int) -> Bools:
    """Unpack each labelling into the labels of its m points, along a new last axis."""
    return (np.asarray(labellings)[..., None] >> np.arange(m) & 1).astype(bool)


@dataclass(frozen=True, eq=False)
class Labellings:
    """It holds the labellings that one space can give to some points."""

    X: Floats
    possible: Ints
    """They are in rising order."""

    def regions(self, labellings: Ints, view: Rect, lines: int) -> list[list[Floats]]:
        """Return, for each of these possible labellings, rings around the + region of a hypothesis that gives it.

        They are cut to the view, and filled by the even-odd rule. Curves are traced on that many lines each way.
        """
        raise NotImplementedError


class _Rectangular(Labellings):
    def regions(self, labellings: Ints, view: Rect, lines: int) -> list[list[Floats]]:
        boxes = self.boxes(labels_of(labellings, len(self.X))).clip(view.low.repeat(2), view.high.repeat(2))
        return [[Rect(*box).corners()] if labelling else [] for box, labelling in zip(boxes, labellings, strict=True)]

    def boxes(self, labels: Bools) -> Floats:
        """Return the left, right, bottom and top of a box that gives each labelling."""
        raise NotImplementedError

    def _extent(self, chosen: Bools) -> tuple[Floats, Floats]:
        """Return for each labelling the least and the greatest coordinates of the chosen points."""
        return np.where(chosen[..., None], self.X, np.inf).min(1), np.where(chosen[..., None], self.X, -np.inf).max(1)


class _Boxes(_Rectangular):
    def boxes(self, labels: Bools) -> Floats:
        """Return the tightest box, grown halfway to the nearest − point."""
        low, high = self._extent(labels)
        away = np.maximum(low[:, None] - self.X, self.X - high[:, None]).max(2)
        margin = np.minimum(np.where(labels, np.inf, away).min(1, keepdims=True) / 2, np.ptp(self.X) / 8 or 1)
        return np.stack([low - margin, high + margin], axis=2).reshape(-1, 4)


class _Stumps(_Rectangular):
    @np.errstate(invalid="ignore")
    def boxes(self, labels: Bools) -> Floats:
        """Return a box with one finite side, in the middle of the widest gap between the classes."""
        (low, high), (other_low, other_high) = self._extent(labels), self._extent(~labels)
        gaps = np.stack([low - other_high, other_low - high], axis=2).reshape(-1, 4)
        middles = np.stack([low + other_high, other_low + high], axis=2).reshape(-1, 4) / 2
        return np.where(np.arange(4) == gaps.argmax(1)[:, None], middles, [-np.inf, np.inf] * 2)


@dataclass(frozen=True, eq=False)
class _Curved(Labellings):
    curves: SeparatingCurves
    terms: Terms

    def regions(self, labellings: Ints, view: Rect, lines: int) -> list[list[Floats]]:
        if not len(labellings):
            return []
        across, up = np.linspace(view.low, view.high, lines).T
        nodes = np.stack(np.meshgrid(across, up)).reshape(2, -1).T
        scaled = (nodes - self.curves.centre) / self.curves.scale
        scores = self.curves.giving(labellings) @ np.array(self.terms(*scaled.T))
        # The pictures are traced at once, one above another, with a row of − between them that takes no room.
        stacked = np.full((len(labellings), lines + 1, lines), -1e30)
        stacked[:, :lines] = scores.reshape(-1, lines, lines)
        regions: list[list[Floats]] = [[] for _ in labellings]
        rows_per_picture, row_height = lines + 1, up[1] - up[0]
        for ring in rings_above_zero(across, np.arange(stacked.size / lines), stacked.reshape(-1, lines)):
            # A ring's heights count the rows of the stack, so they tell its picture and its place in the view.
            rows = ring[:, 1]
            picture = int((rows[0] + 0.5) // rows_per_picture)
            ring[:, 1] = view.bottom + (rows - picture * rows_per_picture) * row_height
            regions[picture].append(ring)
        return regions


def _at_most(values: Floats) -> Ints:
    """Return the points at or below each distinct value, after the empty set."""
    return np.append(0, (values <= np.unique(values)[:, None]) @ (1 << np.arange(len(values))))


def _stumps(X: Floats) -> Labellings:
    below = np.concatenate([_at_most(values) for values in X.T])
    return _Stumps(X, np.union1d(below, below ^ (1 << len(X)) - 1))


def _boxes(X: Floats) -> Labellings:
    across, up = (np.unique(below[:, None] ^ below) for below in map(_at_most, X.T))
    return _Boxes(X, np.unique(across[:, None] & up))


def _curved(terms: Terms, bounded: bool = False) -> Callable[[Floats], Labellings]:
    def label(X: Floats) -> Labellings:
        curves = curves_through(X, terms, bounded)
        return _Curved(X, curves.labellings(), curves, terms)

    return label


def quadratic_terms(x: Floats, y: Floats) -> list[Floats]:
    return [x * 0 + 1, x, y, x * x, x * y, y * y]


def _subsets(m: int, most: int) -> int:
    return sum(math.comb(m, size) for size in range(most + 1))


_MOST_BY_BOXES = (1, 2, 4, 8, 16, 28, 49, 77, 121, 176, 256)
"""These are for 0 to 10 points. They come from trying every order of the points, as the tests do again for up to 8."""


class Space(NamedTuple):
    vc_dimension: int
    label: Callable[[Floats], Labellings]
    """It finds the labellings of one or more points."""
    growth: Callable[[int], int]
    """The most labellings of any m points, for m from 1 to 10."""
    most_points: int
    """`label` takes at most this many points, and then needs a few seconds at most."""


SPACES = {
    "stump": Space(3, _stumps, lambda m: min(2**m, 4 * m - 2), 60),
    "line": Space(3, _curved(lambda x, y: [x * 0 + 1, x, y]), lambda m: m * m - m + 2, 60),
    "disc": Space(3, _curved(lambda x, y: [x * 0 + 1, x, y, x * x + y * y], True), lambda m: _subsets(m, 3), 30),
    "box": Space(4, _boxes, _MOST_BY_BOXES.__getitem__, 60),
    "quadratic": Space(6, _curved(quadratic_terms), lambda m: 2 * _subsets(m - 1, 5), 16),
}
